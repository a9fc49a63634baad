//! `/{project}`: the tracked branch's commits, each with what it did to one metric.

use askama::Template;
use axum::extract::State;
use axum::http::StatusCode;

use super::{Page, render};
use crate::model::{Geomean, JobState, short_hash};
use crate::report::words;
use crate::service::HistoryPage;
use crate::web::App;
use crate::web::extract::{Params, Segments};

#[derive(Template)]
#[template(path = "history.html")]
struct History {
    project: String,
    stat: String,
    page: HistoryPage,
}

impl History {
    fn percent(&self, geomean: &Geomean) -> String {
        words::percent(&self.stat, geomean.change, geomean.verdict)
    }
}

pub(super) async fn page(State(app): State<App>, Segments(project): Segments<String>, params: Params) -> Page {
    let (stat, skip) = (params.get("stat")?, params.count("skip")?.unwrap_or(0));
    let page = app.service.history(&project, stat.as_deref(), skip).await?;
    render(StatusCode::OK, || Ok(History { project, stat: page.stat.clone().unwrap_or_default(), page })).await
}
