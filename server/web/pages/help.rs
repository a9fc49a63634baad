//! `/{project}/help`: what the metrics and the verdicts mean.

use askama::Template;
use axum::extract::State;
use axum::http::StatusCode;

use super::{Frame, Page, render};
use crate::web::App;

#[derive(Template)]
#[template(path = "help.html")]
struct Help {
    frame: Frame,
    /// Each metric with its least change, in percent.
    watched: Vec<(String, f32)>,
}

pub(super) async fn page(State(app): State<App>, frame: Frame) -> Page {
    app.service.configs(&frame.project).await?;
    let watch = app.service.settings.projects.get(&frame.project).into_iter().flat_map(|settings| &settings.watch);
    let watched = watch.map(|(metric_name, least)| (metric_name.clone(), (least.0 * 100.0) as f32)).collect();
    render(StatusCode::OK, || Ok(Help { frame, watched })).await
}
