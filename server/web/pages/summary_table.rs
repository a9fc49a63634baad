//! The summary at the top of a comparison, which has a row for each metric and a column for each config.

use crate::model::{PASS_TIME, Table, Verdict};
use crate::report::{summary, words};

pub(super) struct SummaryTable {
    pub columns: Vec<String>,
    /// The metrics of the whole compilation come first, and the passes' times and counters second.
    pub groups: [SummaryGroup; 2],
}

pub(super) struct SummaryGroup {
    pub id: &'static str,
    pub title: &'static str,
    /// Each metric's name, with a cell for each column.
    pub rows: Vec<(String, Vec<Option<SummaryCell>>)>,
    /// How many metrics are left out because they did not move.
    pub unmoved: usize,
}

impl SummaryGroup {
    fn new(id: &'static str, title: &'static str) -> SummaryGroup {
        SummaryGroup { id, title, rows: Vec::new(), unmoved: 0 }
    }
}

#[derive(Clone)]
pub(super) struct SummaryCell {
    pub figure: String,
    pub remark: String,
    pub verdict: Verdict,
    pub notes: String,
}

impl SummaryCell {
    fn new(table: &Table) -> SummaryCell {
        let verdict = table.geomean.verdict;
        let moved_rows = summary::moved_rows(table);
        let figure = match &table.totals {
            Some(totals) if totals.from != totals.to => format!("{} → {}", totals.from, totals.to),
            Some(totals) => totals.to.to_string(),
            None => words::geomean(table),
        };
        let remark = match verdict {
            Verdict::Unchanged | Verdict::Unknown if moved_rows > 0 => format!("{moved_rows} moved"),
            Verdict::Unknown => "no verdict".into(),
            Verdict::Unchanged if words::is_noise(table) => "noise".into(),
            _ => words::remark(verdict).into(),
        };
        let verdict = if moved_rows > 0 && !verdict.moved() { Verdict::Changed } else { verdict };
        SummaryCell { figure, remark, verdict, notes: words::table_notes(table).join(" ") }
    }
}

impl SummaryTable {
    /// The tables of one metric must be next to each other in `tables`.
    pub(super) fn new(tables: &[Table]) -> SummaryTable {
        let mut columns = Vec::from_iter(tables.iter().map(words::subject));
        columns.sort();
        columns.dedup();
        let mut whole_compilation = SummaryGroup::new("metrics", "Metric");
        let mut passes = SummaryGroup::new("passes", "Pass time or counter");
        for tables in tables.chunk_by(|a, b| a.metric_name == b.metric_name) {
            let metric_name = &tables[0].metric_name;
            let is_pass_metric = tables[0].is_counter() || metric_name.starts_with(PASS_TIME);
            if is_pass_metric && !tables.iter().any(summary::has_moved) {
                passes.unmoved += 1;
                continue;
            }
            let mut cells = vec![None; columns.len()];
            for table in tables {
                if let Ok(column) = columns.binary_search(&words::subject(table)) {
                    cells[column] = Some(SummaryCell::new(table));
                }
            }
            let group = if is_pass_metric { &mut passes } else { &mut whole_compilation };
            group.rows.push((metric_name.clone(), cells));
        }
        SummaryTable { columns, groups: [whole_compilation, passes] }
    }
}
