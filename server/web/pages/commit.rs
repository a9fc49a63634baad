//! `/{project}/commit?hash=`: one commit's job with its log, and its runs with their setups and failures.

use askama::Template;
use axum::extract::State;
use axum::http::StatusCode;

use super::{Page, render};
use crate::model::short_hash;
use crate::service::CommitDetail;
use crate::web::App;
use crate::web::extract::{Params, Segments};

#[derive(Template)]
#[template(path = "commit.html")]
struct Commit {
    project: String,
    detail: CommitDetail,
}

pub(super) async fn page(State(app): State<App>, Segments(project): Segments<String>, params: Params) -> Page {
    show(&app, project, &params.required("hash")?, StatusCode::OK).await
}

pub(super) async fn show(app: &App, project: String, revision: &str, status: StatusCode) -> Page {
    let detail = app.service.commit(&project, revision).await?;
    render(status, || Ok(Commit { project, detail })).await
}
