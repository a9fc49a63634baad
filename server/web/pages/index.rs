//! The pages outside any project: the list of projects, and `/compare.php`.

use anyhow::Result;
use askama::Template;
use axum::extract::State;
use axum::http::StatusCode;

use super::context::PageContext;
use super::response::{PageResult, render};
use crate::model::{ErrorCode, abridged_list};
use crate::tracker::{history, projects};
use crate::web::app::App;
use crate::web::params::Params;

#[derive(Template)]
#[template(path = "index.html")]
struct IndexTemplate {
    context: PageContext,
    projects: Vec<String>,
}

pub(super) async fn page(State(app): State<App>) -> PageResult {
    let context = PageContext::for_site(&app);
    let projects = projects::public_names(&app.tracker).await?;
    render(StatusCode::OK, || Ok(IndexTemplate { context, projects })).await
}

/// Redirects a link that was written for the LLVM compile-time tracker to the same comparison on this server.
pub(super) async fn redirect_tracker_link(State(app): State<App>, params: Params) -> PageResult {
    let project = match params.get("project")? {
        Some(project) => project,
        None => project_with_commits(&app, &[params.get("from")?, params.get("to")?]).await?,
    };
    PageContext::for_project(&app, &project).redirect(&format!("/compare{}", params.without("project").encode()))
}

/// Returns the only public project, or else the first that has the named commits.
async fn project_with_commits(app: &App, revisions: &[Option<String>]) -> Result<String> {
    let all = projects::public_names(&app.tracker).await?;
    let revisions = Vec::from_iter(revisions.iter().flatten().map(String::as_str));
    for project in &all {
        if all.len() == 1 || (!revisions.is_empty() && history::has_commits(&app.tracker, project, &revisions).await?) {
            return Ok(project.clone());
        }
    }
    let message = format!("no public project has these commits; add `project=`, with one of {}", abridged_list(all));
    Err(ErrorCode::NotFound.with_message(message))
}
