//! `/{project}/file`: all that differs for one file, and how to measure it again.

use askama::Template;
use axum::extract::State;
use axum::http::StatusCode;

use super::drilldown::Drilldown;
use super::explanation::ExplanationTemplate;
use super::functions::sizes;
use crate::analysis::output::{ChangedFunctions, function_key};
use crate::model::{ArtifactKind, Catalog, Delta, Remark, Verdict, demangle, short_hash};
use crate::report::words;
use crate::report::words::count;
use crate::tracker::artifacts::{self, ArtifactDifference, ArtifactPair};
use crate::tracker::comparisons::{self, FileMetrics};
use crate::tracker::explanations;
use crate::web::app::App;
use crate::web::pages::context::PageContext;
use crate::web::pages::prose::{Inline, split_code};
use crate::web::pages::response::{PageResult, render};
use crate::web::pages::table::format_noise;
use crate::web::params::Params;

/// The page lists at most this many functions, and this many remarks.
const MAX_LISTED: usize = 1000;

#[derive(Template)]
#[template(path = "file.html")]
struct FileTemplate {
    context: PageContext,
    drilldown: Drilldown,
    metrics: FileMetrics,
    groups: MetricGroups,
    artifacts: ArtifactPair,
    functions: ArtifactDifference<ChangedFunctions>,
    remarks: ArtifactDifference<Vec<(Remark, i64)>>,
    command: Option<String>,
    explanation_html: String,
    has_profile: bool,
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
    fn new(metric_name: &str, delta: &Delta, catalog: &Catalog) -> MetricRow {
        let decimals = words::decimals_for(&Vec::from_iter([delta.from, delta.to].into_iter().flatten()));
        MetricRow {
            metric_name: metric_name.into(),
            unit: catalog.unit(metric_name).unwrap_or_default().into(),
            values: [delta.from, delta.to]
                .map(|value| value.map_or("n/a".into(), |value| words::grouped(value, decimals))),
            change: match delta.change {
                None if delta.verdict.moved() => "from 0".into(),
                change => words::signed_percent(metric_name, change, delta.verdict),
            },
            noise: format_noise(metric_name, delta),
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

#[derive(Default)]
struct MetricGroups {
    whole_compilation: Vec<MetricRow>,
    moved_passes: Vec<MetricRow>,
    other_passes: Vec<MetricRow>,
}

impl MetricGroups {
    fn new(metrics: &FileMetrics) -> MetricGroups {
        let mut deltas = Vec::from_iter(&metrics.deltas);
        deltas.sort_by(|(a_name, a), (b_name, b)| sort_weight(b_name, b).total_cmp(&sort_weight(a_name, a)));
        let mut groups = MetricGroups::default();
        for (metric_name, delta) in deltas {
            let metric = metrics.catalog.metric(metric_name);
            let has_moved = delta.verdict.moved() || (metric.is_counter() && delta.from != delta.to);
            let group = if !metric.is_of_a_pass(metric_name) {
                &mut groups.whole_compilation
            } else if has_moved {
                &mut groups.moved_passes
            } else {
                &mut groups.other_passes
            };
            group.push(MetricRow::new(metric_name, delta, &metrics.catalog));
        }
        groups
    }
}

/// Pass times are sorted by the seconds gained or lost, so that a large ratio of a tiny time does not come first. All
/// other metrics follow, and keep their order.
fn sort_weight(metric_name: &str, delta: &Delta) -> f64 {
    if metric_name.starts_with("time.") {
        (delta.to.unwrap_or(0.0) - delta.from.unwrap_or(0.0)).abs()
    } else {
        f64::NEG_INFINITY
    }
}

impl FileTemplate {
    fn diff_link(&self, function: &str) -> String {
        format!("diff{}", self.drilldown.file_params().with("function", &function_key(function)).encode())
    }
}

pub(in crate::web::pages) async fn page(State(app): State<App>, context: PageContext, params: Params) -> PageResult {
    let drilldown = Drilldown::load(&app, &context, &params).await?;
    show(&app, context, drilldown).await
}

pub(super) async fn show(app: &App, context: PageContext, drilldown: Drilldown) -> PageResult {
    let Drilldown { pair, name, options, .. } = &drilldown;
    let metrics = comparisons::file_metrics(&app.tracker, pair, name, options.clone()).await?;
    let artifacts = artifacts::artifact_pair(&app.tracker, pair, name).await?;
    let functions = artifacts::changed_functions(&app.tracker, pair, &artifacts).await?;
    let remarks = artifacts::moved_remarks(&app.tracker, pair, &artifacts).await?;
    let command = comparisons::reproduce_command(&app.tracker, pair, name);
    let explanation = explanations::file_explanation(&app.tracker, pair, name).await?;
    render(StatusCode::OK, move || {
        Ok(FileTemplate {
            explanation_html: ExplanationTemplate::new(&context, &drilldown, &explanation).render()?,
            has_profile: explanation.profile.is_some(),
            groups: MetricGroups::new(&metrics),
            context,
            drilldown,
            metrics,
            artifacts,
            functions,
            remarks,
            command,
        })
    })
    .await
}
