//! `/{project}/commit?hash=`: one commit's job with its log, and its runs with their setups and failures.

use askama::Template;
use axum::body::Body;
use axum::extract::State;
use axum::http::StatusCode;

use super::{Page, read_form, redirect, render};
use crate::model::short_hash;
use crate::protocol::Invalidation;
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

pub(super) async fn invalidate(State(app): State<App>, Segments(project): Segments<String>, body: Body) -> Page {
    let (holder, form) = read_form(&app, body).await?;
    let commit = form.required("hash")?;
    let back = format!("/commit{}", Params::default().with("hash", &commit).encode());
    let request = Invalidation {
        commit,
        config: form.get("config")?,
        machine: form.get("machine")?,
        reason: form.get("reason")?,
    };
    app.service.invalidate(holder, &project, request).await?;
    redirect(&project, &back)
}
