//! `/{project}/benchmark`: one metric of a benchmark's files.

use askama::Template;
use axum::extract::State;
use axum::http::StatusCode;

use super::Trail;
use crate::model::{BenchmarkRow, CompareOptions, ErrorCode, FileRow, GROWTH, Table, short_hash};
use crate::web::App;
use crate::web::pages::table::{Naming, Section, View, encode};
use crate::web::pages::{Frame, Page, render};
use crate::web::params::Params;

const NAMING: Naming = Naming { rows: "File", total: "Whole benchmark", bar: "Whole" };

#[derive(Template)]
#[template(path = "benchmark.html")]
struct Benchmark {
    frame: Frame,
    trail: Trail,
    view: View,
    /// What the form must carry along.
    carried: Vec<(String, String)>,
    section: Section,
}

/// The benchmark's files as the rows, and its own difference in place of the geomean. None if it has no files.
fn of_files(mut table: Table, mut row: BenchmarkRow) -> Option<Table> {
    let files = row.files.take().filter(|files| !files.is_empty())?;
    let of_file = |FileRow { file, delta, failed, .. }| BenchmarkRow { benchmark: file, delta, failed, ..row.clone() };
    (table.rows, table.totals, table.too_short) = (files.into_iter().map(of_file).collect(), None, 0);
    let geomean = &mut table.geomean;
    (geomean.change, geomean.verdict, geomean.excluded, geomean.interval) =
        (row.delta.change, row.delta.verdict, 0, None);
    Some(table)
}

pub(in crate::web::pages) async fn page(State(app): State<App>, frame: Frame, params: Params) -> Page {
    let (trail, view) = (Trail::of(&app, &frame, &params).await?, View::of(&params)?);
    // An exponent belongs to the whole probe, and comes from its files' values of the metric itself.
    let metric_name = params.required("stat")?.trim_start_matches(GROWTH).to_owned();
    let options = CompareOptions { metric_names: vec![metric_name], details: true, ..trail.options.clone() };
    let comparison = app.service.compare(&frame.project, &trail.pair.query(options)).await?;
    let found = comparison.tables.into_iter().find_map(|mut table| {
        let at = table.rows.iter().position(|row| row.benchmark == trail.name.benchmark)?;
        Some((table.rows.swap_remove(at), table))
    });
    let (row, table) = found.ok_or_else(|| {
        ErrorCode::NotFound.with_message(format!("benchmark: neither run has values for `{}`", trail.name))
    })?;
    let Some(table) = of_files(table, row) else { return super::file::show(&app, frame, trail).await };
    let rewritten = app.service.rewritten_files(&trail.pair, &trail.name.benchmark).await?;
    render(StatusCode::OK, move || {
        let (query, stream) = (trail.of_file().without("file").encode(), trail.pair.streams()[1]);
        let graph = Params::default()
            .with("stat", &table.metric_name)
            .with("config", &stream.config)
            .with("machine", &stream.machine);
        let (is_unlike, escaped) = (!table.mismatched.is_empty(), query.replace('&', "&amp;"));
        let mut section =
            Section::of(table, &view, NAMING, |file, _| format!("file{escaped}&amp;file={}", encode(file)))?;
        section.graph_link = Some(format!("graphs{}", graph.with("benchmark", &trail.name.benchmark).encode()));
        section.notes.truncate(usize::from(is_unlike));
        section
            .rows
            .iter_mut()
            .for_each(|row| row.tag = rewritten.contains(&row.line.name).then_some("output differs"));
        let carried = url::form_urlencoded::parse(&query.as_bytes()[1..]).into_owned().collect();
        Ok(Benchmark { frame, trail, view, carried, section })
    })
    .await
}
