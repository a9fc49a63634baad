//! The flags that say what to measure on this machine, how precisely, and how to report it.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::analysis::Goal;
use crate::cli::flags::{GateFlags, one_of, parse_name};
use crate::measure::glob_matcher;
use crate::model::{DEFAULT_NAME, DEFAULT_PRECISION_SECONDS, Percent};
use crate::report::Format;

#[derive(clap::Args)]
pub(crate) struct SuiteFlags {
    /// Only the benchmarks that match this glob; may be repeated
    #[arg(long = "benchmark", visible_alias = "filter", value_name = "GLOB")]
    pub benchmarks: Vec<String>,
    /// Only the files that match this glob, by their paths within a benchmark; may be repeated. Nothing is then linked
    #[arg(long = "file", value_name = "GLOB")]
    pub files: Vec<String>,
}

impl SuiteFlags {
    pub(crate) fn check(&self) -> Result<()> {
        glob_matcher(&self.benchmarks).map(drop).context("--benchmark")?;
        glob_matcher(&self.files).map(drop).context("--file")
    }
}

#[derive(clap::Args)]
pub(crate) struct LocalFlags {
    #[command(flatten)]
    pub suite: SuiteFlags,
    /// A metric to show with its values and to judge, or a prefix that ends in `*`; may be repeated [default: one table
    /// shows the metrics that matter most, and the steadiest measure of each cost is judged]
    #[arg(long = "stat", value_name = "METRIC")]
    pub metric_names: Vec<String>,
    /// Show every metric with its values
    #[arg(long, short)]
    pub all: bool,
    /// Measure the two sides in interleaved rounds until the geomean is known to within this much
    /// [default: 1%, or --fail-above if that is less]
    #[arg(long, value_name = "PERCENT")]
    precision: Option<Percent>,
    /// Begin no further round after this time, unless `repeats` demands it
    #[arg(long, default_value_t = DEFAULT_PRECISION_SECONDS)]
    seconds: u64,
    /// How to print the comparison
    #[arg(long, value_parser = one_of::<Format>(), default_value = "text")]
    pub format: Format,
    /// The label to give the runs
    #[arg(long, value_name = "NAME", default_value = DEFAULT_NAME, value_parser = parse_name)]
    pub machine: String,
    /// Where to write the new side's runs [default: standard output, unless a comparison is printed there]
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Where to write the base's runs
    #[arg(long, value_name = "FILE")]
    pub base_output: Option<PathBuf>,
    #[command(flatten)]
    pub gate_flags: GateFlags,
}

impl LocalFlags {
    /// Reports a mistake now, and not after an hour's work.
    pub(crate) fn check(&self) -> Result<()> {
        let outputs = self.output.iter().chain(&self.base_output).map(PathBuf::as_path);
        for folder in outputs.filter_map(Path::parent).filter(|folder| !folder.as_os_str().is_empty()) {
            ensure!(folder.is_dir(), "cannot write the runs: there is no folder {}", folder.display());
        }
        self.suite.check()
    }

    pub(crate) fn goal(&self) -> Goal {
        let gate = self.gate_flags.gate();
        Goal {
            precision: self.precision,
            seconds: self.seconds,
            metric_names: self.metric_names.clone(),
            wants_run_time: !gate.is_set(),
            gate,
            ..Goal::default()
        }
    }
}
