//! `optrack compare`.

use std::process::ExitCode;

use anyhow::Result;

use super::sides::{Compared, Sides, status};
use super::{name, print};
use crate::cli::flags::one_of;
use crate::model::{Comparison, Table, abridged_list};
use crate::report::Format;

/// What is shown of another tool's files unless a metric is named: the first of these, else the first listed.
const USUAL_METRICS: [&str; 5] =
    ["exec_time", "execution_time", "wall-time", "wall_time", "time.trace.ExecuteCompiler"];

#[derive(clap::Args)]
pub(super) struct Options {
    /// Show every metric of another tool's files, not just the usual one
    #[arg(long, short)]
    all: bool,
    /// What to call the old side
    #[arg(long, value_name = "NAME", value_parser = name)]
    lhs_name: Option<String>,
    /// What to call the new side
    #[arg(long, value_name = "NAME", value_parser = name)]
    rhs_name: Option<String>,
    /// How to print the comparison
    #[arg(long, value_parser = one_of::<Format>(), default_value = "text")]
    format: Format,
    #[command(flatten)]
    sides: Sides,
}

pub(super) async fn main(options: Options) -> Result<ExitCode> {
    let compared = options.sides.compare().await?;
    // The gate also sees the metrics that are not shown.
    let reasons = options.sides.judge(&compared);
    let Compared { mut comparison, is_unselected, .. } = compared;
    if is_unselected && !options.all && matches!(options.format, Format::Text | Format::Markdown) {
        keep_usual_metric(&mut comparison);
    }
    comparison.labels = [options.lhs_name, options.rhs_name];
    print(options.format.render(&comparison)?)?;
    status(reasons)
}

/// Counters are shown all together, if there is nothing else.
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
