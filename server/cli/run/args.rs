//! The flags of `optrack run`.

use crate::cli::flags::MeterFlag;
use crate::cli::local::{LocalFlags, ProjectFlags};

#[derive(clap::Args)]
pub(crate) struct RunArgs {
    #[command(flatten)]
    pub project: ProjectFlags,
    /// The revision to measure, in a checkout of its own [default: the working tree, edits included]
    #[arg(long)]
    pub rev: Option<String>,
    /// Measure this revision too, in interleaved rounds, and print the comparison with it
    #[arg(long, value_name = "REV")]
    pub base: Option<String>,
    /// Further arguments for the compiler, split as a shell would
    #[arg(long, value_name = "ARGS", allow_hyphen_values = true)]
    pub args: Option<String>,
    /// The same for the base; without --base, the same compiler is the base
    #[arg(long, value_name = "ARGS", allow_hyphen_values = true)]
    pub base_args: Option<String>,
    /// Use the working tree as it is built. A revision is built only if the last run did not leave it so
    #[arg(long)]
    pub no_build: bool,
    #[command(flatten)]
    pub meter: MeterFlag,
    #[command(flatten)]
    pub local: LocalFlags,
}

impl RunArgs {
    /// With `--args` alone, the compiler without those arguments is the base as soon as anything needs a base.
    pub(super) fn has_base(&self) -> bool {
        let is_named = self.base.is_some() || self.project.base_config.is_some() || self.base_args.is_some();
        is_named || (self.args.is_some() && self.needs_base())
    }

    pub(super) fn needs_base(&self) -> bool {
        self.local.gate_flags.gate().is_set() || self.local.base_output.is_some()
    }
}
