//! `/{project}/help`: what the metrics and the verdicts mean.

use askama::Template;
use axum::extract::State;
use axum::http::StatusCode;

use super::context::PageContext;
use super::response::{PageResult, render};
use crate::tracker::history;
use crate::web::app::App;

#[derive(Template)]
#[template(path = "help.html")]
struct HelpTemplate {
    context: PageContext,
    /// Each watched metric, with the smallest change that counts, in percent.
    watched: Vec<(String, f32)>,
}

pub(super) async fn page(State(app): State<App>, context: PageContext) -> PageResult {
    // This call fails if there is no such project.
    history::config_names(&app.tracker, &context.project).await?;
    let watch = app.tracker.settings.projects.get(&context.project).into_iter().flat_map(|settings| &settings.watch);
    let watched = watch.map(|(metric_name, minimum)| (metric_name.clone(), (minimum.0 * 100.0) as f32)).collect();
    render(StatusCode::OK, || Ok(HelpTemplate { context, watched })).await
}
