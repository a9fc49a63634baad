//! A comparison's verdict in a sentence.

use super::words::{count, percent, subject};
use crate::model::{Comparison, Table, Verdict};

/// A list names this many configs or metrics, and only counts the rest.
const NAMED: usize = 3;

fn list(mut names: Vec<String>) -> String {
    let rest = names.split_off(names.len().min(NAMED)).len();
    if rest > 0 {
        names.push(format!("{rest} more"));
    }
    match names.pop() {
        Some(last) if !names.is_empty() => format!("{} and {last}", names.join(", ")),
        only => only.unwrap_or_default(),
    }
}

pub(crate) fn moved_rows(table: &Table) -> usize {
    table.rows.iter().filter(|row| row.delta.verdict.moved()).count()
}

pub(crate) fn has_moved(table: &Table) -> bool {
    table.geomean.verdict.moved() || moved_rows(table) > 0
}

/// What one table did, as a part of a sentence.
struct Clause {
    verb: &'static str,
    rest: String,
}

fn clause(table: &Table) -> Clause {
    let verdict = table.geomean.verdict;
    let stream = subject(table);
    let rows = count(moved_rows(table), "benchmark");
    match (&table.totals, table.geomean.change.map(f64::abs)) {
        _ if !verdict.moved() => {
            Clause { verb: "moved", rest: format!("in {rows} of {stream}, but not in its geomean") }
        }
        (Some(totals), _) if totals.from != totals.to => {
            Clause { verb: "went", rest: format!("from {} to {} in {stream}", totals.from, totals.to) }
        }
        (Some(_), _) | (_, None) => Clause { verb: "changed", rest: format!("in {rows} of {stream}") },
        (None, size) => {
            let mut rest = format!("by {} in {stream}", percent(&table.metric_name, size, verdict));
            let worse = table.rows.iter().filter(|row| row.delta.verdict == Verdict::Regressed).count();
            if verdict == Verdict::Improved && worse > 0 {
                rest += &format!(" ({} regressed)", count(worse, "benchmark"));
            }
            Clause { verb: verdict.as_str(), rest }
        }
    }
}

/// A sentence about the first metric of `comparison`, with the verdict that colours it. New failures take precedence.
pub(crate) fn headline(comparison: &Comparison) -> (Verdict, String) {
    match comparison.new_failures().count() {
        0 => {}
        1 => return (Verdict::Regressed, "1 result newly fails.".into()),
        failing => return (Verdict::Regressed, format!("{failing} results newly fail.")),
    }
    let Some(metric_name) = comparison.tables.first().map(|table| &table.metric_name) else {
        return (Verdict::Unknown, "There are no values to compare.".into());
    };
    let tables = Vec::from_iter(comparison.tables.iter().filter(|table| table.metric_name == *metric_name));
    let mut moved = Vec::from_iter(tables.iter().filter(|table| has_moved(table)));
    moved.sort_by_key(|table| (table.geomean.verdict != Verdict::Regressed, !table.geomean.verdict.moved()));
    if let Some(first) = moved.first() {
        let verdict = if first.geomean.verdict.moved() { first.geomean.verdict } else { Verdict::Changed };
        let mut parts = Vec::new();
        let mut last_verb = None;
        for Clause { verb, rest } in moved.iter().map(|table| clause(table)) {
            // Neighbouring clauses with the same verb say it once.
            parts.push(if last_verb == Some(verb) { rest } else { format!("{verb} {rest}") });
            last_verb = Some(verb);
        }
        return (verdict, format!("{metric_name} {}.", list(parts)));
    }
    let (unknown, known): (Vec<&Table>, Vec<&Table>) =
        tables.iter().partition(|table| table.geomean.verdict == Verdict::Unknown && table.totals.is_none());
    let reason = match unknown.iter().find(|table| !table.mismatched.is_empty() || table.geomean.change.is_none()) {
        Some(table) if table.mismatched.is_empty() => "a side has no values",
        Some(_) => "the runs' setups differ",
        None => "too little is known of its noise",
    };
    let streams = list(unknown.iter().map(|table| subject(table)).collect());
    let has_no_verdict = known.iter().all(|table| table.geomean.verdict == Verdict::Unknown);
    match (has_no_verdict, unknown.is_empty()) {
        (true, true) => (Verdict::Unknown, format!("No verdict on {metric_name}: the runs cannot be compared in it.")),
        (true, false) => (Verdict::Unknown, format!("No verdict on {metric_name}: {reason}.")),
        (false, true) => (Verdict::Unchanged, format!("{metric_name} did not change beyond its noise.")),
        (false, false) => (
            Verdict::Unchanged,
            format!("{metric_name} did not change beyond its noise, but has no verdict in {streams}."),
        ),
    }
}

/// A sentence about the metrics in `all` that `comparison` does not show, or `None` if there are no such metrics.
pub(crate) fn of_others(comparison: &Comparison, all: &[Table]) -> Option<String> {
    let is_other = |table: &&Table| comparison.tables.iter().all(|shown| shown.metric_name != table.metric_name);
    let mut moved = Vec::from_iter(
        all.iter().filter(is_other).filter(|table| has_moved(table)).map(|table| table.metric_name.clone()),
    );
    moved.dedup();
    all.iter().find(is_other)?;
    Some(if moved.is_empty() {
        "No other metric is known to have moved.".into()
    } else {
        format!("Also moved: {}.", list(moved))
    })
}
