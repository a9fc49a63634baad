//! `optrack compare`.

use std::process::ExitCode;

use anyhow::Result;

use super::flags::{one_of, parse_name};
use super::sides::{Compared, SidesArgs, gate_exit_code};
use super::terminal::print;
use crate::model::{Comparison, Table, abridged_list};
use crate::report::Format;

/// Unless the user names a metric, a comparison of another tool's files shows only one metric. That is the first of
/// these metrics that the files have, or else the files' first metric.
const USUAL_METRICS: [&str; 5] =
    ["exec_time", "execution_time", "wall-time", "wall_time", "time.trace.ExecuteCompiler"];

#[derive(clap::Args)]
pub(super) struct CompareArgs {
    /// Show every metric of another tool's files, not just the usual one
    #[arg(long, short)]
    all: bool,
    /// What to call the old side
    #[arg(long, value_name = "NAME", value_parser = parse_name)]
    lhs_name: Option<String>,
    /// What to call the new side
    #[arg(long, value_name = "NAME", value_parser = parse_name)]
    rhs_name: Option<String>,
    /// How to print the comparison
    #[arg(long, value_parser = one_of::<Format>(), default_value = "text")]
    format: Format,
    #[command(flatten)]
    sides: SidesArgs,
}

pub(super) async fn main(options: CompareArgs) -> Result<ExitCode> {
    let compared = options.sides.compare().await?;
    // The gate also sees the metrics that are not shown.
    let reasons = options.sides.judge(&compared);
    let Compared { mut comparison, is_unselected, .. } = compared;
    if is_unselected && !options.all && matches!(options.format, Format::Text | Format::Markdown) {
        keep_usual_metric(&mut comparison);
    }
    comparison.labels = [options.lhs_name, options.rhs_name];
    print(options.format.render(&comparison)?)?;
    gate_exit_code(reasons)
}

/// If the comparison has only counters and timers, all the counters are shown.
fn keep_usual_metric(comparison: &mut Comparison) {
    let mut metric_names: Vec<String> = comparison.tables.iter().map(|table| table.metric_name.clone()).collect();
    metric_names.dedup();
    let usual = USUAL_METRICS.iter().find_map(|usual| metric_names.iter().find(|metric_name| metric_name == usual));
    let is_timer = |metric_name: &str| metric_name.starts_with("time.");
    let is_counter = |metric_name: &String| {
        comparison.tables.iter().any(|table| table.metric_name == *metric_name && table.is_counter())
    };
    let first = || metric_names.iter().find(|metric_name| !is_counter(metric_name) && !is_timer(metric_name));
    let has_counters = comparison.tables.iter().any(Table::is_counter);
    let shown = usual.or_else(first);
    let is_shown =
        |metric_name: &String| shown.map_or(!has_counters || !is_timer(metric_name), |shown| shown == metric_name);
    comparison.tables.retain(|table| is_shown(&table.metric_name));
    if !metric_names.iter().all(is_shown) {
        let others = abridged_list(metric_names.iter().filter(|metric_name| !is_shown(metric_name)));
        comparison.warnings.push(format!("Not shown without -m or --all: {others}."));
    }
}
