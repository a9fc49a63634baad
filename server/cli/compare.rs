//! `optrack compare`.

use std::process::ExitCode;

use anyhow::Result;

use super::sides::{Compared, Sides, status};
use super::{name, print};
use crate::model::{Comparison, Table, some_of};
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
    #[arg(long, value_enum, default_value = "text")]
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
    let mut stats: Vec<String> = comparison.tables.iter().map(|table| table.stat.clone()).collect();
    stats.dedup();
    let usual = USUAL_METRICS.iter().find_map(|usual| stats.iter().find(|stat| stat == usual));
    let is_timer = |stat: &str| stat.starts_with("time.");
    let is_counter = |stat: &String| comparison.tables.iter().any(|table| table.stat == *stat && table.is_counter());
    let first = || stats.iter().find(|stat| !is_counter(stat) && !is_timer(stat));
    let has_counters = comparison.tables.iter().any(Table::is_counter);
    let shown = usual.or_else(first);
    let is_shown = |stat: &String| shown.map_or(!has_counters || !is_timer(stat), |shown| shown == stat);
    comparison.tables.retain(|table| is_shown(&table.stat));
    if !stats.iter().all(is_shown) {
        let others = some_of(stats.iter().filter(|stat| !is_shown(stat)));
        comparison.warnings.push(format!("Not shown without -m or --all: {others}."));
    }
}
