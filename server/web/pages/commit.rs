//! `/{project}/commit?hash=`: one commit's job with its log, and its runs with their setups and failures.

use askama::Template;
use axum::body::Body;
use axum::extract::State;
use axum::http::StatusCode;

use super::context::PageContext;
use super::form::read_form;
use super::response::{PageResult, render};
use crate::model::short_hash;
use crate::protocol::Invalidation;
use crate::tracker::history::{self, CommitDetail};
use crate::tracker::queue;
use crate::web::app::App;
use crate::web::params::Params;

#[derive(Template)]
#[template(path = "commit.html")]
struct CommitTemplate {
    context: PageContext,
    detail: CommitDetail,
}

pub(super) async fn page(State(app): State<App>, context: PageContext, params: Params) -> PageResult {
    show(&app, context, &params.required("hash")?, StatusCode::OK).await
}

pub(super) async fn show(app: &App, context: PageContext, revision: &str, status: StatusCode) -> PageResult {
    let detail = history::commit_detail(&app.tracker, &context.project, revision).await?;
    render(status, || Ok(CommitTemplate { context, detail })).await
}

pub(super) async fn invalidate(State(app): State<App>, context: PageContext, body: Body) -> PageResult {
    let (principal, form) = read_form(&app, &context, body).await?;
    let commit = form.required("hash")?;
    let commit_page = format!("/commit{}", Params::default().with("hash", &commit).encode());
    let request = Invalidation {
        commit,
        config: form.get("config")?,
        machine: form.get("machine")?,
        reason: form.get("reason")?,
    };
    queue::invalidate_runs(&app.tracker, principal, &context.project, request).await?;
    context.redirect(&commit_page)
}
