//! `/{project}/commit?hash=`: one commit's job with its log, and its runs with their setups and failures.

use askama::Template;
use axum::body::Body;
use axum::extract::State;
use axum::http::StatusCode;

use super::session::read_form;
use super::{Frame, Page, render};
use crate::model::short_hash;
use crate::protocol::Invalidation;
use crate::service::CommitDetail;
use crate::web::App;
use crate::web::params::Params;

#[derive(Template)]
#[template(path = "commit.html")]
struct Commit {
    frame: Frame,
    detail: CommitDetail,
}

pub(super) async fn page(State(app): State<App>, frame: Frame, params: Params) -> Page {
    show(&app, frame, &params.required("hash")?, StatusCode::OK).await
}

pub(super) async fn show(app: &App, frame: Frame, revision: &str, status: StatusCode) -> Page {
    let detail = app.service.commit(&frame.project, revision).await?;
    render(status, || Ok(Commit { frame, detail })).await
}

pub(super) async fn invalidate(State(app): State<App>, frame: Frame, body: Body) -> Page {
    let (principal, form) = read_form(&app, &frame, body).await?;
    let commit = form.required("hash")?;
    let back = format!("/commit{}", Params::default().with("hash", &commit).encode());
    let request = Invalidation {
        commit,
        config: form.get("config")?,
        machine: form.get("machine")?,
        reason: form.get("reason")?,
    };
    app.service.invalidate(principal, &frame.project, request).await?;
    frame.redirect(&back)
}
