//! The pages outside any project: the list of projects, and `/compare.php`.

use askama::Template;
use axum::extract::State;
use axum::http::StatusCode;

use super::context::PageContext;
use super::response::{PageResult, render};
use crate::model::{ErrorCode, abridged_list};
use crate::tracker::projects;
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
    let project = match (params.get("project")?, projects::public_names(&app.tracker).await?.as_slice()) {
        (Some(project), _) => project,
        (None, [only]) => only.clone(),
        (None, all) => {
            let message = format!("project: add `project=`, with one of {}", abridged_list(all));
            return Err(ErrorCode::Invalid.with_message(message).into());
        }
    };
    PageContext::for_project(&app, &project).redirect(&format!("/compare{}", params.without("project").encode()))
}
