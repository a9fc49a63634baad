//! Renders one metric of one config as a table beside its chart.

use anyhow::Result;
use askama::Template;

use super::table_view::{ColumnHeading, TableView};
use crate::model::{Delta, Geomean, Table, Verdict};
use crate::report::chart;
use crate::report::words::{self, Notation};

pub(super) const ROWS_PER_PAGE: usize = 20_000;
/// Noise is shown as this many standard deviations, which is also the width of a graph's band.
const NOISE_DEVIATIONS: f64 = 3.0;

pub(super) struct RenderedRow {
    pub line: words::FormattedRow,
    /// The link is already escaped for HTML.
    link: String,
    /// The benchmark's name, if the line shows only a part of it. The filter goes by the whole name.
    whole_name: Option<String>,
    noise: String,
    pub tag: Option<&'static str>,
}

#[derive(Clone, Copy)]
pub(super) struct TableLabels {
    /// The heading of the column of names.
    pub rows: &'static str,
    /// The name of the table's last row.
    pub total: &'static str,
    /// The name of the last row's bar in the chart.
    pub bar: &'static str,
}

#[derive(Template)]
#[template(path = "table.html")]
pub(super) struct TableTemplate {
    /// It tells the tables of a page apart, so that sorting can lead back to this one.
    pub number: usize,
    title: String,
    pub notes: Vec<String>,
    has_mismatched_setups: bool,
    pub graph_link: Option<String>,
    headings: Vec<ColumnHeading>,
    pub rows: Vec<RenderedRow>,
    /// How many rows the view has filtered out.
    hidden: usize,
    has_noise: bool,
    total_name: &'static str,
    total: String,
    geomean: Geomean,
    chart: Option<String>,
}

/// Returns an empty text if the noise is zero or unknown.
pub(super) fn format_noise(metric_name: &str, delta: &Delta) -> String {
    match delta.noise {
        Some(noise) if noise > 0.0 => {
            format!("±{}", words::percent(metric_name, Some(NOISE_DEVIATIONS * noise), Verdict::Changed))
        }
        _ => String::new(),
    }
}

/// Returns whether any row was left out. Benchmarks get their rows first, and files get the rest.
fn truncate_to_page(table: &mut Table) -> bool {
    let mut is_truncated = table.rows.len() > ROWS_PER_PAGE;
    table.rows.truncate(ROWS_PER_PAGE);
    let mut rows_left = ROWS_PER_PAGE - table.rows.len();
    for files in table.rows.iter_mut().filter_map(|row| row.files.as_mut()) {
        is_truncated |= files.len() > rows_left;
        files.truncate(rows_left);
        rows_left -= files.len();
    }
    is_truncated
}

impl TableTemplate {
    /// `link` returns the address of a benchmark's page, or of a file's page, already escaped for HTML.
    pub(super) fn new(
        mut table: Table,
        view: &TableView,
        labels: TableLabels,
        link: impl Fn(&str, Option<&str>) -> String,
    ) -> Result<TableTemplate> {
        // The notes and the chart cover all rows, so they are made before the view filters any out.
        let mut notes = words::table_notes(&table, Notation::Grouped);
        let chart = chart(&table, labels.bar)?;
        let all_rows = table.rows.len();
        view.filter_and_sort(&mut table);
        let hidden = all_rows - table.rows.len();
        if truncate_to_page(&mut table) {
            notes.push(format!(
                "Only the first {ROWS_PER_PAGE} rows are shown. The filter and the CSV reach the others."
            ));
        }

        // `words::lines` uses the same order: each benchmark is followed by its files.
        let sources = table.rows.iter().flat_map(|row| {
            let files = row.files.iter().flatten().map(|file| (&row.benchmark, Some(file.file.as_str()), &file.delta));
            std::iter::once((&row.benchmark, None, &row.delta)).chain(files)
        });
        // `words::lines` shortens the names of benchmarks. In a table of one benchmark's files, the names stay whole.
        let keeps_whole_names = labels.total != words::GEOMEAN;
        let lines = words::lines(&table, Notation::Grouped);
        let mut rows = Vec::with_capacity(lines.len());
        for (mut line, (benchmark, file, delta)) in lines.into_iter().zip(sources) {
            if keeps_whole_names {
                line.name = benchmark.clone();
            }
            let noise = format_noise(&table.metric_name, delta);
            let whole_name = if file.is_none() && line.name != *benchmark { Some(benchmark.clone()) } else { None };
            rows.push(RenderedRow { line, whole_name, link: link(benchmark, file), noise, tag: None });
        }
        Ok(TableTemplate {
            number: 1,
            title: words::title(&table),
            has_mismatched_setups: !table.mismatched.is_empty(),
            graph_link: None,
            headings: view.headings(labels.rows),
            hidden,
            has_noise: rows.iter().any(|row| !row.noise.is_empty()),
            total_name: labels.total,
            total: Notation::Grouped.geomean(&table),
            geomean: table.geomean,
            notes,
            rows,
            chart,
        })
    }
}
