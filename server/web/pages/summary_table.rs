//! The summary at the top of a comparison, which has a row for each metric and a column for each config. The worst row
//! and the worst column come first.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::analysis::{OverallMove, Severity};
use crate::model::{PASS_TIME, Table, Verdict};
use crate::report::summary;
use crate::report::words::{self, Notation};
use crate::web::params::Params;

/// Of the passes' times and counters that moved, so many are in view, and so many more are folded.
const OPEN_PASS_METRICS: usize = 10;
const FOLDED_PASS_METRICS: usize = 200;

pub(super) struct SummaryTable {
    pub columns: Vec<String>,
    pub whole_compilation: Vec<SummaryRow>,
    pub passes: Vec<SummaryRow>,
    pub folded_passes: Vec<SummaryRow>,
    /// How many of the passes' metrics are left out because they moved least, and because they did not move.
    pub unlisted: usize,
    pub unmoved: usize,
}

pub(super) struct SummaryRow {
    pub metric_name: String,
    /// There is one entry for each column.
    pub cells: Vec<Option<SummaryCell>>,
}

#[derive(Clone)]
pub(super) struct SummaryCell {
    pub figure: String,
    /// A counter's old and new total, if they differ.
    pub totals: Option<String>,
    pub remarks: Vec<(Verdict, String)>,
    pub is_noise: bool,
    pub verdict: Verdict,
    pub link: String,
}

impl SummaryCell {
    fn new(table: &Table, params: &Params) -> SummaryCell {
        let moves = OverallMove::of(table);
        let differing_totals = table.totals.as_ref().filter(|totals| totals.from != totals.to);
        let mut params = params.clone().with("stat", &table.metric_name).with("machine", &table.machine);
        if table.from_config.is_none() {
            params = params.without_any(&["from_config", "to_config"]).with("config", &table.config);
        }
        SummaryCell {
            figure: if table.geomean.change.is_some() { Notation::Grouped.geomean(table) } else { "–".into() },
            totals: differing_totals.map(|totals| words::totals(totals, Notation::Grouped).join(" → ")),
            remarks: summary::remarks(&moves),
            is_noise: words::is_noise(table) && moves.moved == 0,
            verdict: moves.verdict(),
            link: params.encode(),
        }
    }
}

impl SummaryTable {
    /// The tables of one metric must be next to each other in `tables`. `chosen` are the tables that the page shows in
    /// full, which give the order of the columns.
    pub(super) fn new(tables: &[Table], chosen: &[Table], params: &Params) -> SummaryTable {
        let mut whole_compilation: Vec<(Severity, &[Table])> = Vec::new();
        let mut passes = Vec::new();
        let mut unmoved = 0;
        for tables in tables.chunk_by(|a, b| a.metric_name == b.metric_name) {
            let severity = tables.iter().map(Table::severity).max().unwrap_or_default();
            if !tables[0].is_counter() && !tables[0].metric_name.starts_with(PASS_TIME) {
                whole_compilation.push((severity, tables));
            } else if severity.has_moved() {
                passes.push((severity, tables));
            } else {
                unmoved += 1;
            }
        }
        let listed = whole_compilation.iter().chain(&passes).flat_map(|(_, tables)| *tables);
        let mut severities = BTreeMap::from_iter(listed.map(|table| (words::subject(table), Severity::default())));
        for table in chosen {
            severities.entry(words::subject(table)).and_modify(|worst| *worst = table.severity().max(*worst));
        }
        let mut columns = Vec::from_iter(severities.keys().cloned());
        columns.sort_by_key(|name| Reverse(severities[name]));
        whole_compilation.sort_by_key(|(severity, _)| Reverse(*severity));
        passes.sort_by_key(|(severity, _)| Reverse(*severity));

        let row = |(_, tables): &(Severity, &[Table])| {
            let subjects = Vec::from_iter(tables.iter().map(words::subject));
            let table_of = |column: &String| Some(&tables[subjects.iter().position(|subject| subject == column)?]);
            let cells = columns.iter().map(|column| table_of(column).map(|table| SummaryCell::new(table, params)));
            SummaryRow { metric_name: tables[0].metric_name.clone(), cells: cells.collect() }
        };
        SummaryTable {
            whole_compilation: whole_compilation.iter().map(row).collect(),
            passes: passes.iter().take(OPEN_PASS_METRICS).map(row).collect(),
            folded_passes: passes.iter().skip(OPEN_PASS_METRICS).take(FOLDED_PASS_METRICS).map(row).collect(),
            unlisted: passes.len().saturating_sub(OPEN_PASS_METRICS + FOLDED_PASS_METRICS),
            unmoved,
            columns,
        }
    }
}
