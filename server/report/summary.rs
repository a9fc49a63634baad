//! A comparison's verdict in a sentence.

use super::words::{count, percent, subject};
use crate::model::{Comparison, Table, Verdict};

/// How many configs, and how many other metrics, are named.
const NAMED: usize = 3;

fn list(mut names: Vec<String>) -> String {
    let rest = names.split_off(names.len().min(NAMED)).len();
    names.extend((rest > 0).then(|| format!("{rest} more")));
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

/// The verb, and the rest.
fn clause(table: &Table) -> (&'static str, String) {
    let (verdict, place, rows) = (table.geomean.verdict, subject(table), count(moved_rows(table), "benchmark"));
    match (&table.totals, table.geomean.change.map(f64::abs)) {
        _ if !verdict.moved() => ("moved", format!("in {rows} of {place}, but not in its geomean")),
        (Some(totals), _) if totals.from != totals.to => {
            ("went", format!("from {} to {} in {place}", totals.from, totals.to))
        }
        (Some(_), _) | (_, None) => ("changed", format!("in {rows} of {place}")),
        (None, size) => {
            let worse = table.rows.iter().filter(|row| row.delta.verdict == Verdict::Regressed).count();
            let but = (verdict == Verdict::Improved && worse > 0)
                .then(|| format!(" ({} regressed)", count(worse, "benchmark")));
            (
                verdict.as_str(),
                format!("by {} in {place}{}", percent(&table.metric_name, size, verdict), but.unwrap_or_default()),
            )
        }
    }
}

/// The verdict that the sentence deserves, and the sentence. It is about the first metric of `comparison`.
pub(crate) fn headline(comparison: &Comparison) -> (Verdict, String) {
    let failing = comparison.new_failures().count();
    let Some(metric_name) = comparison.tables.first().map(|table| &table.metric_name).filter(|_| failing == 0) else {
        return match failing {
            0 => (Verdict::Unknown, "There are no values to compare.".into()),
            1 => (Verdict::Regressed, "1 result newly fails.".into()),
            _ => (Verdict::Regressed, format!("{failing} results newly fail.")),
        };
    };
    let tables = Vec::from_iter(comparison.tables.iter().filter(|table| table.metric_name == *metric_name));
    let mut moved = Vec::from_iter(tables.iter().filter(|table| has_moved(table)));
    moved.sort_by_key(|table| (table.geomean.verdict != Verdict::Regressed, !table.geomean.verdict.moved()));
    if let Some(first) = moved.first() {
        let verdict = if first.geomean.verdict.moved() { first.geomean.verdict } else { Verdict::Changed };
        let clauses = Vec::from_iter(moved.iter().map(|table| clause(table)));
        let like = clauses.chunk_by(|a, b| a.0 == b.0).flat_map(|like| {
            [format!("{} {}", like[0].0, like[0].1)].into_iter().chain(like[1..].iter().map(|clause| clause.1.clone()))
        });
        return (verdict, format!("{metric_name} {}.", list(like.collect())));
    }
    let (unknown, known): (Vec<&Table>, Vec<&Table>) =
        tables.iter().partition(|table| table.geomean.verdict == Verdict::Unknown && table.totals.is_none());
    let reason = match unknown.iter().find(|table| !table.mismatched.is_empty() || table.geomean.change.is_none()) {
        Some(table) if table.mismatched.is_empty() => "a side has no values",
        Some(_) => "the runs' setups differ",
        None => "too little is known of its noise",
    };
    let places = list(unknown.iter().map(|table| subject(table)).collect());
    match (known.is_empty() || known.iter().all(|table| table.geomean.verdict == Verdict::Unknown), unknown.is_empty())
    {
        (true, true) => (Verdict::Unknown, format!("No verdict on {metric_name}: the runs cannot be compared in it.")),
        (true, false) => (Verdict::Unknown, format!("No verdict on {metric_name}: {reason}.")),
        (false, true) => (Verdict::Unchanged, format!("{metric_name} did not change beyond its noise.")),
        (false, false) => (
            Verdict::Unchanged,
            format!("{metric_name} did not change beyond its noise, but has no verdict in {places}."),
        ),
    }
}

/// What the metrics in `all` did, other than those that `comparison` shows.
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
