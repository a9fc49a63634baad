//! A comparison's verdict in a sentence.

use std::cmp::Reverse;
use std::collections::HashSet;

use super::failures;
use super::words::{self, Notation, count, percent, short_names, subject};
use crate::analysis::OverallMove;
use crate::analysis::worst::size_of_change;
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

/// What one table did, as a part of a sentence.
struct Clause {
    verb: &'static str,
    rest: String,
}

/// Returns the size and the name of the table's largest regression of a benchmark, as in `by 10.0% in sqlite3`.
fn worst_benchmark(table: &Table) -> Option<String> {
    let regressed =
        table.rows.iter().zip(short_names(table)).filter(|(row, _)| row.delta.verdict == Verdict::Regressed);
    let (row, name) = regressed.max_by(|a, b| size_of_change(a.0).total_cmp(&size_of_change(b.0)))?;
    Some(match row.delta.change {
        Some(change) => format!("by {} in {name}", percent(&table.metric_name, Some(change.abs()), Verdict::Regressed)),
        None => format!("in {name}"),
    })
}

fn clause(table: &Table) -> Clause {
    let verdict = table.geomean.verdict;
    let stream = subject(table);
    let rows = count(OverallMove::of(table).moved, "benchmark");
    let size = table.geomean.change.map(f64::abs).filter(|&size| size > 0.0);
    match (&table.totals, size, worst_benchmark(table)) {
        (.., Some(worst)) if !verdict.moved() => {
            Clause { verb: "regressed", rest: format!("{worst} of {stream} (but not in its geomean)") }
        }
        _ if !verdict.moved() => {
            Clause { verb: "moved", rest: format!("in {rows} of {stream} (but not in its geomean)") }
        }
        (Some(totals), ..) if totals.from != totals.to => {
            let [from, to] = words::totals(totals, Notation::Grouped);
            let geomean =
                if size.is_some() { format!(" (geomean {})", Notation::Grouped.geomean(table)) } else { String::new() };
            Clause { verb: "went", rest: format!("from {from} to {to} in {stream}{geomean}") }
        }
        (Some(_), ..) | (_, None, _) => Clause { verb: "changed", rest: format!("in {rows} of {stream}") },
        (None, size, worst) => {
            let mut rest = format!("by {} in {stream}", percent(&table.metric_name, size, verdict));
            if verdict == Verdict::Improved
                && let Some(worst) = worst
            {
                rest += &format!(" (but regressed {worst})");
            }
            Clause { verb: verdict.as_str(), rest }
        }
    }
}

/// Says what new failures there are, and what the metric of the most severe table did. Also returns the verdict that
/// colours the text.
pub(crate) fn headline(comparison: &Comparison) -> (Verdict, String) {
    let (verdict, sentence) = of_metric(comparison);
    if comparison.new_failures().next().is_none() {
        return (verdict, sentence);
    }
    let failing = format!("Newly failing: {}.", failures::extent(comparison.new_failures()));
    (Verdict::Regressed, if verdict.moved() { format!("{failing} {sentence}") } else { failing })
}

/// Returns the tables that moved, with the most severe first.
fn moved_tables<'a>(tables: impl Iterator<Item = &'a Table>) -> Vec<&'a Table> {
    let mut moved = Vec::from_iter(tables.filter(|table| table.severity().has_moved()));
    moved.sort_by_cached_key(|table| Reverse(table.severity()));
    moved
}

fn of_metric(comparison: &Comparison) -> (Verdict, String) {
    let mut moved = moved_tables(comparison.tables.iter());
    let Some(metric_name) = moved.first().copied().or(comparison.tables.first()).map(|table| &table.metric_name) else {
        return (Verdict::Unknown, "There are no values to compare.".into());
    };
    let tables = Vec::from_iter(comparison.tables.iter().filter(|table| table.metric_name == *metric_name));
    moved.retain(|table| table.metric_name == *metric_name);
    if let Some(first) = moved.first() {
        let mut parts = Vec::new();
        let mut last_verb = None;
        for Clause { verb, rest } in moved.iter().map(|table| clause(table)) {
            // Neighbouring clauses with the same verb say it once.
            parts.push(if last_verb == Some(verb) { rest } else { format!("{verb} {rest}") });
            last_verb = Some(verb);
        }
        return (OverallMove::of(first).verdict(), format!("{metric_name} {}.", list(parts)));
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
    let mut named = HashSet::new();
    let mut moved = Vec::new();
    for table in moved_tables(all.iter().filter(is_other)) {
        if named.insert(&table.metric_name) {
            let has_figure = table.geomean.verdict.moved() && table.geomean.change.is_some_and(|change| change != 0.0);
            let figure = if has_figure { format!(" {}", Notation::Grouped.geomean(table)) } else { String::new() };
            moved.push(format!("{}{figure}", table.metric_name));
        }
    }
    all.iter().find(is_other)?;
    Some(if moved.is_empty() {
        "No other metric is known to have moved.".into()
    } else {
        format!("Also moved: {}.", list(moved))
    })
}

/// The words under a cell's figure. They give the verdict, and what the geomean hides.
pub(crate) fn remarks(moves: &OverallMove) -> Vec<(Verdict, String)> {
    let OverallMove { geomean, moved, regressed, fell_to_zero, left_zero, .. } = *moves;
    let mut remarks = Vec::new();
    let is_at_zero = fell_to_zero + left_zero > 0;
    if geomean.verdict.moved() && !(is_at_zero && geomean.verdict == Verdict::Changed) {
        remarks.push((geomean.verdict, geomean.verdict.as_str().to_owned()));
    }
    if regressed > 0 && geomean.verdict != Verdict::Regressed {
        remarks.push((Verdict::Regressed, format!("{regressed} regressed")));
    }
    for (benchmarks, what) in [(fell_to_zero, "fell to 0"), (left_zero, "rose from 0")] {
        if benchmarks > 0 {
            remarks.push((moves.verdict(), format!("{benchmarks} {what}")));
        }
    }
    if remarks.is_empty() && moved > 0 {
        remarks.push((Verdict::Changed, format!("{moved} moved")));
    } else if remarks.is_empty() && geomean.verdict == Verdict::Unknown && geomean.change.is_some() {
        remarks.push((Verdict::Unknown, "no verdict".into()));
    }
    remarks
}
