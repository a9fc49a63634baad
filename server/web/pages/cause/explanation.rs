//! The part of a file's page that explains the file, and `/{project}/explain`, the form that asks for an explanation.

use askama::Template;
use axum::body::Body;
use axum::extract::State;

use super::drilldown::Drilldown;
use crate::model::{FunctionChange, SourceLine};
use crate::protocol::ExplanationRequest;
use crate::report::cause::reproducer_name;
use crate::report::flame::{self, FlameBox};
use crate::report::{profile, words};
use crate::tracker::explanations::FileExplanation;
use crate::tracker::queue;
use crate::web::app::App;
use crate::web::pages::context::PageContext;
use crate::web::pages::form::read_form;
use crate::web::pages::prose::{Inline, split_code};
use crate::web::pages::response::PageResult;
use crate::web::params::Params;

/// The other functions are folded away.
const OPEN_FUNCTIONS: usize = 8;

#[derive(Template)]
#[template(path = "explanation.html")]
pub(super) struct ExplanationTemplate<'a> {
    context: &'a PageContext,
    drilldown: &'a Drilldown,
    explanation: &'a FileExplanation,
    flame_boxes: Vec<FlameBox>,
}

impl<'a> ExplanationTemplate<'a> {
    pub(super) fn new(context: &'a PageContext, drilldown: &'a Drilldown, explanation: &'a FileExplanation) -> Self {
        let stored = explanation.profile.as_ref().and_then(|profile| profile.stored.as_ref());
        let flame_boxes = stored.map(|(_, root)| flame::layout(root)).unwrap_or_default();
        ExplanationTemplate { context, drilldown, explanation, flame_boxes }
    }

    fn source_link(&self, source: &SourceLine) -> Option<String> {
        self.context.forge_line(&self.drilldown.pair.commits[1].hash, source)
    }

    fn flame_height(&self) -> usize {
        self.flame_boxes.iter().map(|frame| frame.y + flame::ROW_HEIGHT).max().unwrap_or(0)
    }

    fn download_name(&self) -> String {
        reproducer_name(self.drilldown.name.file.as_deref().unwrap_or_default())
    }
}

fn open_and_folded(functions: &[FunctionChange]) -> (&[FunctionChange], &[FunctionChange]) {
    functions.split_at(functions.len().min(OPEN_FUNCTIONS))
}

/// The query names the comparison, and perhaps a file. The form leads to the job.
pub(in crate::web::pages) async fn request(
    State(app): State<App>,
    context: PageContext,
    params: Params,
    body: Body,
) -> PageResult {
    let (principal, _) = read_form(&app, &context, body).await?;
    let query = params.compare_query()?;
    let request = ExplanationRequest {
        from: params.required("from")?,
        to: params.required("to")?,
        metric_name: params.get("stat")?,
        config: query.to_config,
        from_config: query.from_config,
        machine: query.machine,
        benchmark: params.get("benchmark")?,
        file: params.get("file")?,
    };
    let (listed, _) = queue::request_explanation(&app.tracker, principal, &context.project, request).await?;
    context.redirect(&format!("/job?id={}", listed.job.id))
}
