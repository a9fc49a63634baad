//! `/{project}/file`: all that differs for one file, and how to measure it again.

use askama::Template;
use axum::extract::State;
use axum::http::StatusCode;

use super::Trail;
use crate::analysis::ir::{ChangedFunction, function_key};
use crate::model::{Catalog, Delta, Remark, Verdict, short_hash};
use crate::report::words;
use crate::report::words::count;
use crate::service::{Comparable, FileMetrics, Functions, Written};
use crate::web::App;
use crate::web::pages::table::noise;
use crate::web::pages::{Frame, Page, render};
use crate::web::params::Params;

/// How many functions are listed, and how many remarks.
const LISTED: usize = 1000;

#[derive(Template)]
#[template(path = "file.html")]
struct File {
    frame: Frame,
    trail: Trail,
    metrics: FileMetrics,
    /// Those of the whole process, the passes' that moved, and the passes' others.
    groups: [Vec<MetricRow>; 3],
    written: Written,
    functions: Comparable<Functions>,
    remarks: Comparable<Vec<(Remark, i64)>>,
    command: Option<String>,
}

struct MetricRow {
    metric_name: String,
    unit: String,
    values: [String; 2],
    change: String,
    noise: String,
    verdict: Verdict,
    remark: &'static str,
}

impl MetricRow {
    fn of(metric_name: &str, delta: &Delta, catalog: &Catalog) -> MetricRow {
        let decimals = words::decimals_for(&Vec::from_iter([delta.from, delta.to].into_iter().flatten()));
        MetricRow {
            metric_name: metric_name.into(),
            unit: catalog.unit(metric_name).unwrap_or_default().into(),
            values: [delta.from, delta.to]
                .map(|value| value.map_or("n/a".into(), |value| format!("{value:.decimals$}"))),
            change: match delta.change {
                None if delta.verdict.moved() => "from 0".into(),
                change => words::percent(metric_name, change, delta.verdict),
            },
            noise: noise(metric_name, delta),
            verdict: delta.verdict,
            remark: match delta.verdict {
                Verdict::Unknown => "no verdict",
                Verdict::Unchanged if delta.from != delta.to => "noise",
                verdict => words::remark(verdict),
            },
        }
    }
}

fn has_noise(rows: &[MetricRow]) -> bool {
    rows.iter().any(|row| !row.noise.is_empty())
}

fn groups(metrics: &FileMetrics) -> [Vec<MetricRow>; 3] {
    let mut deltas = Vec::from_iter(&metrics.deltas);
    // Pass times go by how much time they gained or lost, so that a large share of nothing does not lead.
    let gain = |(metric_name, delta): &(String, Delta)| {
        metric_name.starts_with("time.").then(|| (delta.to.unwrap_or(0.0) - delta.from.unwrap_or(0.0)).abs())
    };
    deltas.sort_by(|a, b| gain(b).unwrap_or(-1.0).total_cmp(&gain(a).unwrap_or(-1.0)));
    let mut groups: [Vec<MetricRow>; 3] = Default::default();
    for (metric_name, delta) in deltas {
        let is_counter = metrics.catalog.metric(metric_name).is_counter();
        let has_moved = delta.verdict.moved() || (is_counter && delta.from != delta.to);
        groups[if !metrics.catalog.metric(metric_name).is_of_a_pass(metric_name) {
            0
        } else if has_moved {
            1
        } else {
            2
        }]
        .push(MetricRow::of(metric_name, delta, &metrics.catalog));
    }
    groups
}

impl File {
    fn diff(&self, function: &str) -> String {
        format!("diff{}", self.trail.of_file().with("function", &function_key(function)).encode())
    }

    fn size(&self, function: &ChangedFunction) -> String {
        match function.lines {
            [Some(old), Some(new)] => format!("{old} → {new} lines"),
            [None, new] => format!("added, {}", count(new.unwrap_or(0), "line")),
            [Some(old), None] => format!("removed, {}", count(old, "line")),
        }
    }
}

pub(in crate::web::pages) async fn page(State(app): State<App>, frame: Frame, params: Params) -> Page {
    let trail = Trail::of(&app, &frame, &params).await?;
    show(&app, frame, trail).await
}

pub(super) async fn show(app: &App, frame: Frame, trail: Trail) -> Page {
    let (service, Trail { pair, name, options, .. }) = (&app.service, &trail);
    let metrics = service.file_metrics(pair, name, options.clone()).await?;
    let written = service.written(pair, name).await?;
    let functions = service.changed_functions(pair, &written).await?;
    let remarks = service.moved_remarks(pair, &written).await?;
    let command = service.reproduction(&frame.project, pair, name);
    render(StatusCode::OK, || {
        Ok(File { groups: groups(&metrics), frame, trail, metrics, written, functions, remarks, command })
    })
    .await
}
