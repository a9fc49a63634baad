//! The pages: one typed struct and one template each, rendered here and complete without JavaScript.
//!
//! Every link starts from [`Frame::root`] or [`Frame::base`], or is relative, so the site can move under a prefix.

mod cause;
mod changes;
mod commit;
mod compare;
mod error;
mod frame;
mod glance;
mod graphs;
mod help;
mod history;
mod private;
mod queue;
mod reference;
mod session;
mod table;

use askama::Template;
use axum::Router;
use axum::extract::State;
use axum::http::{HeaderMap, StatusCode, header};
use axum::middleware::from_fn_with_state;
use axum::response::{Html, IntoResponse, Response};
use axum::routing::{MethodRouter, get, post};
use error::PageError;
use frame::Frame;

use super::App;
use super::params::Params;
use crate::model::{ErrorCode, abridged_list};
use crate::service::compute;

type Page = Result<Response, PageError>;

const SCRIPT: &str = "text/javascript; charset=utf-8";

pub(super) fn routes(app: &App) -> Router<App> {
    Router::new()
        .route("/", get(index))
        .route("/api/docs", get(reference::page))
        .route("/compare.php", get(tracker_link))
        .route("/static/style.css", asset("text/css; charset=utf-8", include_str!("../../../static/style.css")))
        .route("/static/icon.svg", asset("image/svg+xml", include_str!("../../../static/icon.svg")))
        .route("/static/controls.js", asset(SCRIPT, include_str!("../../../static/controls.js")))
        .route("/static/graphs.js", asset(SCRIPT, include_str!("../../../static/graphs.js")))
        .route("/{project}", get(history::page))
        .route("/{project}/", get(async |frame: Frame| frame.redirect("")))
        .route("/{project}/compare", get(compare::page))
        .route("/{project}/benchmark", get(cause::benchmark))
        .route("/{project}/file", get(cause::file))
        .route("/{project}/diff", get(cause::diff))
        .route("/{project}/output", get(cause::download))
        .route("/{project}/graphs", get(graphs::page))
        .route("/{project}/commit", get(commit::page).post(commit::invalidate))
        .route("/{project}/changes", get(changes::page).post(changes::triage))
        .route("/{project}/changes.atom", get(changes::feed))
        .route("/{project}/queue", get(queue::page).post(queue::act))
        .route("/{project}/job", get(queue::job_page))
        .route("/{project}/help", get(help::page))
        .route("/{project}/sign-in", get(session::page).post(session::sign_in))
        .route("/{project}/sign-out", post(session::sign_out))
        .route_layer(from_fn_with_state(app.clone(), private::guard))
        .fallback(async || PageError::from(ErrorCode::NotFound.with_message("there is no such page")))
        .layer(from_fn_with_state(app.clone(), error::dress))
}

/// A browser keeps it for some minutes, and then asks whether it has changed.
fn asset(media_type: &'static str, text: &'static str) -> MethodRouter<App> {
    let tag = format!("W/\"{:08x}\"", crc32fast::hash(text.as_bytes()));
    get(async move |request: HeaderMap| {
        let is_known = request.get(header::IF_NONE_MATCH).is_some_and(|known| *known == tag);
        let headers =
            [(header::CONTENT_TYPE, media_type), (header::CACHE_CONTROL, "public, max-age=300"), (header::ETAG, &tag)];
        if is_known { (StatusCode::NOT_MODIFIED, headers).into_response() } else { (headers, text).into_response() }
    })
}

/// Builds and renders a page away from the threads that serve requests.
async fn render<T: Template>(status: StatusCode, page: impl FnOnce() -> anyhow::Result<T> + Send + 'static) -> Page {
    Ok((status, Html(compute(|| Ok(page()?.render()?)).await?)).into_response())
}

#[derive(Template)]
#[template(path = "index.html")]
struct Index {
    frame: Frame,
    projects: Vec<String>,
}

async fn index(State(app): State<App>) -> Page {
    let (frame, projects) = (Frame::of_site(&app), app.service.project_names().await?);
    render(StatusCode::OK, || Ok(Index { frame, projects })).await
}

/// Links written for the LLVM compile-time tracker lead to the same comparison here.
async fn tracker_link(State(app): State<App>, params: Params) -> Page {
    let project = match (params.get("project")?, app.service.project_names().await?.as_slice()) {
        (Some(project), _) => project,
        (None, [only]) => only.clone(),
        (None, all) => {
            return Err(ErrorCode::Invalid
                .with_message(format!("project: add `project=`, with one of {}", abridged_list(all)))
                .into());
        }
    };
    Frame::of_project(&app, &project).redirect(&format!("/compare{}", params.without("project").encode()))
}
