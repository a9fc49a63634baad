//! `/{project}/commit?hash=`: one commit's job with its log, and its runs with their setups and failures.

use askama::Template;
use axum::body::Body;
use axum::extract::State;
use axum::http::StatusCode;

use super::context::PageContext;
use super::failure_list::FailureList;
use super::form::read_form;
use super::response::{PageResult, render};
use crate::model::{RunId, RunStatus, short_hash};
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
    failures: FailureList,
    /// Whether the page stands in for the comparison of a commit that has no measured ancestor.
    lacks_base: bool,
}

pub(super) async fn page(State(app): State<App>, context: PageContext, params: Params) -> PageResult {
    show(&app, context, &params.required("hash")?, false).await
}

pub(super) async fn show(app: &App, context: PageContext, revision: &str, lacks_base: bool) -> PageResult {
    let detail = history::commit_detail(&app.tracker, &context.project, revision).await?;
    render(StatusCode::OK, move || {
        Ok(CommitTemplate { failures: FailureList::of_commit(&detail.failures), context, detail, lacks_base })
    })
    .await
}

/// Marks a run invalid or restores one, depending on which button was pressed.
pub(super) async fn submit_form(State(app): State<App>, context: PageContext, body: Body) -> PageResult {
    let (principal, form) = read_form(&app, &context, body).await?;
    let commit = form.required("hash")?;
    let commit_page = format!("/commit{}", Params::default().with("hash", &commit).encode());
    if let Some(run) = form.count("restore")? {
        queue::restore_run(&app.tracker, principal, &context.project, &commit, RunId(run as i64)).await?;
        return context.redirect(&commit_page);
    }
    let request = Invalidation {
        commit,
        config: form.get("config")?,
        machine: form.get("machine")?,
        reason: form.get("reason")?,
    };
    queue::invalidate_runs(&app.tracker, principal, &context.project, request, form.get("version")?.as_deref()).await?;
    context.redirect(&commit_page)
}
