//! The sentence that leads a comment or an overview.

use anyhow::Result;

use super::failures;
use super::passes::PassWeights;
use super::words::{self, signed_percent};
use crate::model::{Comparison, Table, Verdict};

/// A difference whose noise is unknown matters if it is at least this large.
pub(super) const NOTABLE_CHANGE: f64 = 0.01;

pub(super) fn has_one_stream(comparison: &Comparison) -> bool {
    comparison.tables.windows(2).all(|pair| pair[0].stream() == pair[1].stream())
}

/// The table's metric, with its config unless the comparison has only one stream.
pub(super) fn metric(table: &Table, has_one_stream: bool) -> String {
    if has_one_stream {
        table.metric_name.clone()
    } else {
        format!("{} ({})", table.metric_name, words::subject(table))
    }
}

/// How much worse the geomean is; for a metric without a direction, how far it moved.
fn worsening(table: &Table) -> f64 {
    let change = table.geomean.change.unwrap_or_default();
    table.lower_is_better().map_or(change.abs(), |lower| if lower { change } else { -change })
}

/// Chooses the table for a headline that gives no verdict. Among the geomeans whose noise is unknown, it is the one
/// that has worsened most, so any loss comes before any gain. If none has moved notably, it is the first table, unless
/// some metric has a verdict.
fn without_verdict(comparison: &Comparison) -> Option<&Table> {
    let judged = comparison.tables.iter().filter(|table| table.judged && !table.is_counter());
    let compared = Vec::from_iter(judged.filter(|table| table.geomean.change.is_some()));
    let is_unknown = |table: &&Table| table.geomean.verdict == Verdict::Unknown;
    let notable = compared.iter().copied().filter(is_unknown).filter(|table| worsening(table).abs() >= NOTABLE_CHANGE);
    match notable.max_by(|a, b| worsening(a).total_cmp(&worsening(b))) {
        Some(table) => Some(table),
        None if compared.iter().all(is_unknown) => compared.first().copied(),
        None => None,
    }
}

pub(super) fn sentence(comparison: &Comparison, gate: &Result<Vec<String>>) -> String {
    let has_one_stream = has_one_stream(comparison);
    let weights = PassWeights::of(comparison);
    let measures = || comparison.tables.iter().filter(|table| table.judged && table.lower_is_better().is_some());
    let largest = |verdict| {
        let tables = measures().filter(|table| table.geomean.verdict == verdict && table.geomean.change.is_some());
        let size = |table| worsening(table).abs() * weights.of_table(table);
        let table = tables.max_by(|a, b| size(a).total_cmp(&size(b)))?;
        Some((metric(table, has_one_stream), signed_percent(&table.metric_name, table.geomean.change, verdict)))
    };
    let rows = |verdict| measures().flat_map(|table| &table.rows).filter(|row| row.delta.verdict == verdict).count();
    if comparison.new_failures().count() > 0 {
        format!("Newly failing: {}.", failures::extent(comparison.new_failures()))
    } else if let Some((metric, change)) = largest(Verdict::Regressed) {
        format!("The geomean of {metric} regressed: {change}.")
    } else if rows(Verdict::Regressed) > 0 {
        format!("No geomean regressed, but {} did.", words::count(rows(Verdict::Regressed), "row"))
    } else if let Ok([reason, others @ ..]) = gate.as_deref() {
        let more = if others.is_empty() { String::new() } else { format!("; and {} more", others.len()) };
        format!("The gate fails: {reason}{more}.")
    } else if let Some(table) = measures().find(|table| !table.mismatched.is_empty()) {
        format!("No verdict: the runs differ in {}.", table.mismatched.join(", "))
    } else if let Err(error) = gate {
        format!("No verdict: {error}.")
    } else if let Some(table) = without_verdict(comparison) {
        let change = signed_percent(&table.metric_name, table.geomean.change, Verdict::Unknown);
        format!(
            "No verdict: the geomean of {} moved by {change}, and its noise is not known.",
            metric(table, has_one_stream)
        )
    } else if let Some((metric, change)) = largest(Verdict::Improved) {
        format!("The geomean of {metric} improved: {change}.")
    } else {
        match comparison.tables.iter().filter(|table| table.geomean.verdict == Verdict::Changed).count() {
            _ if comparison.tables.iter().all(|table| table.geomean.verdict == Verdict::Unknown) => {
                "No verdict: nothing could be compared.".into()
            }
            0 if measures().any(|table| table.geomean.verdict == Verdict::Unknown) => {
                "No geomean is known to have changed.".into()
            }
            0 => "No geomean changed by more than noise.".into(),
            changed => {
                format!(
                    "Nothing regressed; {} without a better or worse direction changed.",
                    words::count(changed, "metric")
                )
            }
        }
    }
}
