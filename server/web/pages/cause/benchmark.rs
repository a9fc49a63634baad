//! `/{project}/benchmark`: one metric of a benchmark's files.

use askama::Template;
use axum::extract::State;
use axum::http::StatusCode;

use super::drilldown::Drilldown;
use crate::model::{BenchmarkRow, CompareOptions, FileRow, GROWTH, Table, short_hash};
use crate::tracker::{artifacts, comparisons};
use crate::web::app::App;
use crate::web::pages::context::PageContext;
use crate::web::pages::response::{PageResult, render};
use crate::web::pages::table::{TableLabels, TableTemplate};
use crate::web::pages::table_view::TableView;
use crate::web::params::{Params, encode_value};

const LABELS: TableLabels = TableLabels { rows: "File", total: "Whole benchmark", bar: "Whole" };

#[derive(Template)]
#[template(path = "benchmark.html")]
struct BenchmarkTemplate {
    context: PageContext,
    drilldown: Drilldown,
    view: TableView,
    hidden_fields: Vec<(String, String)>,
    table: TableTemplate,
}

/// Makes a table whose rows are the benchmark's files, with the benchmark's own difference in place of the geomean.
/// Returns `None` if the benchmark has no files.
fn table_of_files(mut table: Table, mut row: BenchmarkRow) -> Option<Table> {
    let files = row.files.take().filter(|files| !files.is_empty())?;
    let to_row = |FileRow { file, delta, failed, .. }| BenchmarkRow { benchmark: file, delta, failed, ..row.clone() };
    table.rows = files.into_iter().map(to_row).collect();
    table.totals = None;
    table.too_short = 0;
    table.geomean.change = row.delta.change;
    table.geomean.verdict = row.delta.verdict;
    table.geomean.excluded = 0;
    table.geomean.interval = None;
    Some(table)
}

pub(in crate::web::pages) async fn page(State(app): State<App>, context: PageContext, params: Params) -> PageResult {
    let drilldown = Drilldown::load(&app, &context, &params).await?;
    let view = TableView::from_params(&params)?;
    // A single file has no growth exponent, so the page shows the metric from which the exponent is computed.
    let metric_name = match params.get("stat")? {
        Some(name) => Some(name.trim_start_matches(GROWTH).to_owned()),
        None => comparisons::default_metric_of(&app.tracker, &context.project, &drilldown.pair).await?,
    };
    let options =
        CompareOptions { metric_names: Vec::from_iter(metric_name), details: true, ..drilldown.options.clone() };
    let comparison = comparisons::compare(&app.tracker, &context.project, &drilldown.pair.query(options)).await?;
    let found = comparison.tables.into_iter().find_map(|mut table| {
        let position = table.rows.iter().position(|row| row.benchmark == drilldown.name.benchmark)?;
        Some((table.rows.swap_remove(position), table))
    });
    let Some(table) = found.and_then(|(row, table)| table_of_files(table, row)) else {
        return super::file::show(&app, context, drilldown).await;
    };
    let rewritten =
        artifacts::files_with_changed_output(&app.tracker, &drilldown.pair, &drilldown.name.benchmark).await?;
    render(StatusCode::OK, move || {
        let [_, new_stream] = drilldown.pair.streams();
        let graph_params = Params::default()
            .with("stat", &table.metric_name)
            .with("config", &new_stream.config)
            .with("machine", &new_stream.machine)
            .with("benchmark", &drilldown.name.benchmark);
        let has_mismatched_setups = !table.mismatched.is_empty();
        let query = drilldown.benchmark_params().encode().replace('&', "&amp;");
        let file_link = |file: &str, _: Option<&str>| format!("file{query}&amp;file={}", encode_value(file));
        let mut table = TableTemplate::new(table, &view, LABELS, file_link)?;
        table.graph_link = Some(format!("graphs{}", graph_params.encode()));
        // Only the note on mismatched setups, which comes first, also applies to a table of files.
        table.notes.truncate(if has_mismatched_setups { 1 } else { 0 });
        for row in &mut table.rows {
            if rewritten.contains(&row.line.name) {
                row.tag = Some("output differs");
            }
        }
        let hidden_fields = params.hidden_fields(&["q", "moved"]);
        Ok(BenchmarkTemplate { context, drilldown, view, hidden_fields, table })
    })
    .await
}
