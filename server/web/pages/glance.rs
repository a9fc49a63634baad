//! Every metric of a comparison at a glance: a row for each, and a column for each config.

use crate::model::{PASS_TIME, Table, Verdict};
use crate::report::{summary, words};

pub(super) struct Glance {
    pub columns: Vec<String>,
    pub groups: [Group; 2],
}

pub(super) struct Group {
    pub id: &'static str,
    pub title: &'static str,
    pub rows: Vec<(String, Vec<Option<Cell>>)>,
    /// The metrics that are left out for not having moved.
    pub still: usize,
}

#[derive(Clone)]
pub(super) struct Cell {
    pub figure: String,
    pub remark: String,
    pub verdict: Verdict,
    pub notes: String,
}

impl Cell {
    fn of(table: &Table) -> Cell {
        let (verdict, moved) = (table.geomean.verdict, summary::moved_rows(table));
        let figure = match &table.totals {
            Some(totals) if totals.from != totals.to => format!("{} → {}", totals.from, totals.to),
            Some(totals) => totals.to.to_string(),
            None => words::geomean(table),
        };
        let remark = match verdict {
            Verdict::Unchanged | Verdict::Unknown if moved > 0 => format!("{moved} moved"),
            Verdict::Unknown => "no verdict".into(),
            Verdict::Unchanged if words::is_noise(table) => "noise".into(),
            _ => words::remark(verdict).into(),
        };
        let verdict = if moved > 0 && !verdict.moved() { Verdict::Changed } else { verdict };
        Cell { figure, remark, verdict, notes: words::table_notes(table).join(" ") }
    }
}

impl Glance {
    /// `tables` has those of each metric together.
    pub(super) fn of(tables: &[Table]) -> Glance {
        let mut columns = Vec::from_iter(tables.iter().map(words::subject));
        columns.sort();
        columns.dedup();
        let mut groups = [("metrics", "Metric"), ("passes", "Pass time or counter")].map(|(id, title)| Group {
            id,
            title,
            rows: Vec::new(),
            still: 0,
        });
        for tables in tables.chunk_by(|a, b| a.metric_name == b.metric_name) {
            let is_pass = tables[0].is_counter() || tables[0].metric_name.starts_with(PASS_TIME);
            let group = &mut groups[usize::from(is_pass)];
            if is_pass && !tables.iter().any(summary::has_moved) {
                group.still += 1;
                continue;
            }
            let mut cells = vec![None; columns.len()];
            for table in tables {
                columns
                    .binary_search(&words::subject(table))
                    .into_iter()
                    .for_each(|at| cells[at] = Some(Cell::of(table)));
            }
            group.rows.push((tables[0].metric_name.clone(), cells));
        }
        Glance { columns, groups }
    }
}
