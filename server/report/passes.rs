//! Ranks passes by the time that they gained or lost. A percentage would put a pass of microseconds first.

use super::words::signed_percent;
use crate::model::{Comparison, PASS_TIME, Table, Verdict};

const LISTED: usize = 5;
/// A pass is listed if it gained or lost this share of the longest time. Without a verdict, it needs the larger share.
const LEAST_SHARE: f64 = 0.001;
const LEAST_SHARE_IF_UNKNOWN: f64 = 0.01;
/// These timers of LLVM only enclose others, so they move whenever any pass does.
const ENCLOSING: [&str; 11] = [
    "ExecuteCompiler",
    "Backend",
    "Optimizer",
    "CodeGenPasses",
    "OptModule",
    "OptFunction",
    "RunPass",
    "RunLoopPass",
    "ModuleInlinerWrapperPass",
    "DevirtSCCRepeatedPass",
    "opt and generate",
];

/// The seconds of the old side and of the new side, over the benchmarks that both have.
fn total_seconds(table: &Table) -> [f64; 2] {
    let mut totals = [0.0; 2];
    for (old, new) in table.rows.iter().filter_map(|row| row.delta.from.zip(row.delta.to)) {
        totals[0] += old;
        totals[1] += new;
    }
    totals
}

/// The name of the pass, if `table` has a pass's time.
fn pass_of(table: &Table) -> Option<&str> {
    let rest = table.metric_name.strip_prefix(PASS_TIME)?;
    Some(rest.split_once('.').map_or(rest, |(_, name)| name).trim_end_matches(".wall"))
}

fn longest_seconds<'a>(tables: impl Iterator<Item = &'a Table>) -> f64 {
    tables.filter(|table| pass_of(table).is_some()).flat_map(total_seconds).fold(f64::MIN_POSITIVE, f64::max)
}

/// Scales the relative change of a pass's time by how much time the pass takes.
pub(super) struct PassWeights {
    longest_seconds: f64,
}

impl PassWeights {
    pub(super) fn of(comparison: &Comparison) -> PassWeights {
        PassWeights { longest_seconds: longest_seconds(comparison.tables.iter()) }
    }

    /// Returns 1 for any table that is not of a pass.
    pub(super) fn of_table(&self, table: &Table) -> f64 {
        if pass_of(table).is_some() { total_seconds(table)[0] / self.longest_seconds } else { 1.0 }
    }
}

/// Names the passes of one stream that gained or lost the most time.
pub(super) fn sentence(tables: &[&Table]) -> Option<String> {
    let longest = longest_seconds(tables.iter().copied());
    let mut passes = Vec::new();
    for table in tables.iter().filter(|table| table.mismatched.is_empty()) {
        let Some(name) = pass_of(table) else { continue };
        if ENCLOSING.contains(&name) || name.contains("PassManager") || name.contains("PassAdaptor") {
            continue;
        }
        let [old, new] = total_seconds(table);
        let verdict = table.geomean.verdict;
        // A coarse timer now and then reports a short pass for one benchmark, so a new pass must show in most of them.
        let with_time = table.rows.iter().filter(|row| row.delta.from > Some(0.0) || row.delta.to > Some(0.0)).count();
        let is_on_one_side = (old == 0.0 || new == 0.0) && 2 * with_time > table.rows.len();
        let (least_share, remark) = match verdict {
            _ if is_on_one_side => (LEAST_SHARE, if old == 0.0 { "new" } else { "gone" }.into()),
            Verdict::Unchanged => continue,
            Verdict::Unknown => (LEAST_SHARE_IF_UNKNOWN, "noise unknown".into()),
            _ => (LEAST_SHARE, signed_percent(&table.metric_name, Some(new / old - 1.0), verdict)),
        };
        if (new - old).abs() >= least_share * longest {
            passes.push((new - old, name, remark));
        }
    }
    passes.sort_by(|a, b| b.0.abs().total_cmp(&a.0.abs()));
    let listed =
        passes.iter().take(LISTED).map(|(gain, name, remark)| format!("{name} {:+.1} ms ({remark})", gain * 1e3));
    let listed = Vec::from_iter(listed).join(", ");
    if listed.is_empty() { None } else { Some(format!("Passes that gained or lost the most time: {listed}.")) }
}
