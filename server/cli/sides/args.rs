//! The flags that `compare` and `comment` share.

use crate::cli::column_flags::ColumnFlags;
use crate::cli::flags::{GateFlags, one_of};
use crate::cli::request::WaitFlag;
use crate::model::{Aggregate, CompareOptions, NamedDeclaration};

#[derive(clap::Args)]
pub(crate) struct SidesArgs {
    /// OLD NEW, or OLD… vs NEW…: result files or folders. With --server, two commits, or one to compare with its
    /// nearest measured ancestor
    #[arg(required = true, num_args = 1.., value_name = "SIDES")]
    pub sides: Vec<String>,
    /// A metric, or a prefix that ends in `*`; may be repeated
    #[arg(long = "stat", short = 'm', alias = "metric", value_name = "METRIC")]
    pub metric_names: Vec<String>,
    /// Says what a metric is, as in latency.p99=lower,unit=ms; the words are lower, higher, neither, exact, noisy, sum,
    /// max and unit=UNIT. May be repeated
    #[arg(long = "declare", value_name = "METRIC=WORDS")]
    pub declarations: Vec<NamedDeclaration>,
    /// Only the benchmarks in whose names this regular expression is found
    #[arg(long, value_name = "REGEX")]
    pub filter: Option<regex_lite::Regex>,
    /// Leave out of tables of times the benchmarks that take less than this on both sides [default: 1]
    #[arg(long, value_name = "SECONDS", value_parser = CompareOptions::seconds)]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "1")]
    pub filter_short: Option<f64>,
    /// Show each benchmark's files
    #[arg(long)]
    pub details: bool,
    /// What to compare where there are several samples
    #[arg(long, visible_alias = "merge", value_parser = one_of::<Aggregate>(), default_value = "best")]
    pub aggregate: Aggregate,
    /// Only this config
    #[arg(long, value_name = "NAME")]
    pub config: Option<String>,
    /// The old side's config, to compare two configs; the sides may then be the same
    #[arg(long, value_name = "NAME", requires = "to_config", conflicts_with = "config")]
    pub from_config: Option<String>,
    /// The new side's config
    #[arg(long, value_name = "NAME", requires = "from_config")]
    pub to_config: Option<String>,
    /// Only this machine
    #[arg(long, value_name = "NAME")]
    pub machine: Option<String>,
    /// The server to ask, unless all sides are files
    #[arg(long, env = "OPTRACK_SERVER", value_name = "URL")]
    pub server: Option<String>,
    /// The project on the server
    #[arg(long, env = "OPTRACK_PROJECT")]
    pub project: Option<String>,
    /// A token, for a private project
    #[arg(long, env = "OPTRACK_TOKEN", hide_env_values = true)]
    pub token: Option<String>,
    #[command(flatten)]
    pub wait: WaitFlag,
    #[command(flatten)]
    pub gate_flags: GateFlags,
    #[command(flatten)]
    pub columns: ColumnFlags,
}
