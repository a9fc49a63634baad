//! The cells and notes of one stream's overview.

use std::collections::{BTreeMap, BTreeSet};

use super::columns::{self, OverviewColumn};
use crate::model::{Basis, Comparison, Delta, MetricKind, PASS_TIME, Table, Verdict, abridged_list};
use crate::report::passes;
use crate::report::words::{self, signed_percent};

/// With more benchmarks than this, the table would not fit a screen.
const MOST_ROWS: usize = 20;
pub(super) const LEGEND: &str =
    "= is the same, ~ is within the noise, and ? marks a difference whose noise is not known.";

pub(super) struct GridCell {
    pub text: String,
    pub has_regressed: bool,
}

pub(super) struct GridRow {
    pub name: String,
    pub cells: Vec<GridCell>,
}

pub(super) struct Grid {
    /// The config and the machine.
    pub subject: String,
    pub headings: Vec<[String; 2]>,
    /// The largest change comes first.
    pub rows: Vec<GridRow>,
    pub geomeans: GridRow,
    pub notes: Vec<String>,
    /// The largest regression of a geomean.
    worst: f64,
}

fn cell(table: &Table, delta: Option<&Delta>, has_failed: bool) -> GridCell {
    let verdict = delta.map_or(Verdict::Unknown, |delta| delta.verdict);
    let text = match delta.and_then(|delta| Some((delta.from?, delta.to?, delta.change))) {
        None if has_failed => "failed".into(),
        None => String::new(),
        Some((from, to, _)) if from == to => "=".into(),
        Some(_) if verdict == Verdict::Unchanged => "~".into(),
        Some((from, to, change)) if table.is_counter() || change.is_none() => format!("{from} → {to}"),
        Some((.., change)) => {
            signed_percent(&table.metric_name, change, verdict) + if verdict.moved() { "" } else { "?" }
        }
    };
    GridCell { text, has_regressed: verdict == Verdict::Regressed }
}

fn geomean_cell(table: &Table) -> GridCell {
    let geomean = table.geomean;
    let decimals = if table.kind == MetricKind::Events { 2 } else { 1 };
    let change = signed_percent(&table.metric_name, geomean.change, geomean.verdict);
    let with_interval = match table.precision() {
        Some(precision) => format!("{change} ±{:.decimals$}%", precision * 100.0),
        None => change,
    };
    let text = match (&table.totals, geomean.verdict) {
        (Some(totals), _) => format!("{} → {}", totals.from, totals.to),
        _ if geomean.change.is_none() => String::new(),
        (_, Verdict::Unchanged) if geomean.basis == Some(Basis::SameProgram) => "~".into(),
        (_, Verdict::Unchanged) if !words::is_noise(table) => "=".into(),
        (_, Verdict::Unchanged) => format!("~ {with_interval}"),
        (_, Verdict::Unknown) => format!("{with_interval}?"),
        _ => with_interval,
    };
    GridCell { text, has_regressed: geomean.verdict == Verdict::Regressed }
}

fn rows(columns: &[OverviewColumn]) -> Vec<GridRow> {
    let by_benchmark = |column: &OverviewColumn<'_>| {
        BTreeMap::from_iter(column.table.rows.iter().map(|row| (row.benchmark.clone(), (row.delta, row.failed > 0))))
    };
    let deltas = Vec::from_iter(columns.iter().map(by_benchmark));
    let mut ranked = Vec::new();
    for benchmark in BTreeSet::from_iter(deltas.iter().flat_map(BTreeMap::keys)) {
        let mut cells = Vec::new();
        // A failure comes first, then the largest move of a cost, and then a moved counter.
        let mut rank = (false, 0.0, false);
        for (column, deltas) in columns.iter().zip(&deltas) {
            let found = deltas.get(benchmark);
            let has_failed = found.is_some_and(|(_, has_failed)| *has_failed);
            cells.push(cell(column.table, found.map(|(delta, _)| delta), has_failed));
            let Some((delta, _)) = found else { continue };
            let is_moved_cost = delta.verdict.moved() && !column.table.is_counter();
            let size = if is_moved_cost { delta.change.map_or(f64::MAX, f64::abs) } else { 0.0 };
            let own = (has_failed, size, delta.verdict.moved());
            if own > rank {
                rank = own;
            }
        }
        ranked.push((rank, GridRow { name: benchmark.clone(), cells }));
    }
    ranked.sort_by(|(a, _), (b, _)| b.0.cmp(&a.0).then(b.1.total_cmp(&a.1)).then(b.2.cmp(&a.2)));
    ranked.into_iter().map(|(_, row)| row).collect()
}

fn notes(tables: &[&Table], columns: &[OverviewColumn], hidden_rows: usize) -> Vec<String> {
    let mut notes = Vec::new();
    if hidden_rows > 0 {
        notes.push(format!("The last row also covers {} that moved less.", words::count(hidden_rows, "benchmark")));
    }
    if let Some(column) = columns.iter().find(|column| !column.table.mismatched.is_empty()) {
        notes.push(format!("No verdict: the runs differ in {}.", column.table.mismatched.join(", ")));
    }
    let missing = BTreeSet::from_iter(columns.iter().flat_map(|column| &column.table.missing));
    if !missing.is_empty() {
        notes.push(format!("Left out, having no value on the new side: {}.", abridged_list(missing)));
    }
    notes.extend(passes::sentence(tables));
    let is_hidden = |table: &&&Table| !columns.iter().any(|column| std::ptr::eq(column.table, **table));
    let moved = tables.iter().filter(is_hidden).filter(|table| table.severity().has_moved());
    let (counters, others): (Vec<&&Table>, Vec<_>) = moved.partition(|table| table.is_counter());
    let others = others.iter().map(|table| table.metric_name.clone()).filter(|name| !name.starts_with(PASS_TIME));
    let mut names = Vec::from_iter(others);
    if !counters.is_empty() {
        names.insert(0, words::count(counters.len(), "other counter"));
    }
    if !names.is_empty() {
        notes.push(format!("Also moved: {}.", abridged_list(names)));
    }
    notes
}

/// Returns a grid for each stream, with the largest regression first.
pub(super) fn grids(comparison: &Comparison) -> Vec<Grid> {
    let mut by_stream = BTreeMap::<_, Vec<&Table>>::new();
    for table in &comparison.tables {
        by_stream.entry(table.stream()).or_default().push(table);
    }
    let mut grids = Vec::new();
    for tables in by_stream.values() {
        let columns = columns::choose(tables);
        if columns.is_empty() {
            continue;
        }
        let mut rows = rows(&columns);
        let hidden_rows = rows.split_off(rows.len().min(MOST_ROWS)).len();
        let geomeans = columns.iter().map(|column| column.table.geomean);
        let regressions = geomeans.filter(|geomean| geomean.verdict == Verdict::Regressed);
        grids.push(Grid {
            subject: words::subject(tables[0]),
            headings: columns.iter().map(|column| column.heading.clone()).collect(),
            rows,
            geomeans: GridRow {
                name: "Geomean".into(),
                cells: columns.iter().map(|column| geomean_cell(column.table)).collect(),
            },
            notes: notes(tables, &columns, hidden_rows),
            worst: regressions.filter_map(|geomean| geomean.change).map(f64::abs).fold(0.0, f64::max),
        });
    }
    grids.sort_by(|a, b| b.worst.total_cmp(&a.worst));
    grids
}
