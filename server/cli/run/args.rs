//! The flags of `optrack run`.

use std::path::PathBuf;

use crate::analysis::Goal;
use crate::cli::flags::{GateFlags, MeterFlag, one_of, parse_name};
use crate::model::{DEFAULT_NAME, DEFAULT_PRECISION_SECONDS, Percent};
use crate::report::Format;
use crate::settings::DEFAULT_FILE;

#[derive(clap::Args)]
pub(crate) struct RunArgs {
    /// The settings that say how to build and measure
    #[arg(long, value_name = "FILE", default_value = DEFAULT_FILE)]
    pub settings: PathBuf,
    /// Needed if the settings have several
    #[arg(long, env = "OPTRACK_PROJECT")]
    pub project: Option<String>,
    /// Only this config [default: all that are not measured on request only]
    #[arg(long, value_name = "NAME")]
    pub config: Option<String>,
    /// The revision to measure, in a checkout of its own [default: the working tree, edits included]
    #[arg(long)]
    pub rev: Option<String>,
    /// Measure this revision too, in interleaved rounds, and print the comparison with it
    #[arg(long, value_name = "REV")]
    pub base: Option<String>,
    /// Measure the base in this config; without --base, the same compiler is the base
    #[arg(long, value_name = "NAME", requires = "config")]
    pub base_config: Option<String>,
    /// Further arguments for the compiler, split as a shell would
    #[arg(long, value_name = "ARGS", allow_hyphen_values = true)]
    pub args: Option<String>,
    /// The same for the base; without --base, the same compiler is the base
    #[arg(long, value_name = "ARGS", allow_hyphen_values = true)]
    pub base_args: Option<String>,
    /// Use the working tree as it is built. A revision is built only if the last run did not leave it so
    #[arg(long)]
    pub no_build: bool,
    /// Only the benchmarks that match this glob; may be repeated
    #[arg(long = "benchmark", visible_alias = "filter", value_name = "GLOB")]
    pub benchmarks: Vec<String>,
    /// Only the files that match this glob, by their paths within a benchmark; may be repeated
    #[arg(long = "file", value_name = "GLOB")]
    pub files: Vec<String>,
    /// A metric to compare and to judge, or a prefix that ends in `*`; may be repeated [default: all are shown, and the
    /// steadiest measure of each cost is judged]
    #[arg(long = "stat", value_name = "METRIC")]
    pub metric_names: Vec<String>,
    /// Measure the two sides in interleaved rounds until the geomean is known to within this much
    /// [default: 1%, or --fail-above if that is less]
    #[arg(long, value_name = "PERCENT")]
    pub precision: Option<Percent>,
    /// Begin no further round after this time, unless `repeats` demands it
    #[arg(long, default_value_t = DEFAULT_PRECISION_SECONDS)]
    pub seconds: u64,
    /// How to print the comparison
    #[arg(long, value_parser = one_of::<Format>(), default_value = "text")]
    pub format: Format,
    #[command(flatten)]
    pub meter: MeterFlag,
    /// The label to give the runs
    #[arg(long, value_name = "NAME", default_value = DEFAULT_NAME, value_parser = parse_name)]
    pub machine: String,
    /// Where to write the runs [default: standard output, unless a comparison is printed there]
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Where to write the base's runs
    #[arg(long, value_name = "FILE", requires = "base")]
    pub base_output: Option<PathBuf>,
    #[command(flatten)]
    pub gate_flags: GateFlags,
}

impl RunArgs {
    pub(super) fn has_base(&self) -> bool {
        self.base.is_some() || self.base_config.is_some() || self.base_args.is_some()
    }

    pub(super) fn goal(&self) -> Goal {
        let RunArgs { precision, seconds, .. } = *self;
        Goal {
            precision,
            seconds,
            metric_names: self.metric_names.clone(),
            gate: self.gate_flags.gate(),
            ..Goal::default()
        }
    }
}
