//! The pages: one typed struct and one template each, rendered here and complete without JavaScript.

mod changes;
mod commit;
mod compare;
mod history;
mod queue;
mod reference;

use askama::Template;
use axum::Router;
use axum::body::Body;
use axum::extract::State;
use axum::http::{StatusCode, header};
use axum::response::{Html, IntoResponse, Redirect, Response};
use axum::routing::get;

use super::App;
use super::error::ApiError;
use super::extract::{MESSAGE_BYTES, Params, Segments, read_body};
use crate::model::{Reason, limits, some_of};
use crate::service::{Holder, compute};

type Page = Result<Response, PageError>;

pub(super) fn routes() -> Router<App> {
    let asset =
        |media_type, text: &'static str| get(move || async move { ([(header::CONTENT_TYPE, media_type)], text) });
    Router::new()
        .route("/", get(index))
        .route("/api/docs", get(reference::page))
        .route("/compare.php", get(tracker_link))
        .route("/static/style.css", asset("text/css; charset=utf-8", include_str!("../../../static/style.css")))
        .route("/static/icon.svg", asset("image/svg+xml", include_str!("../../../static/icon.svg")))
        .route("/{project}", get(history::page))
        .route("/{project}/", get(without_slash))
        .route("/{project}/compare", get(compare::page))
        .route("/{project}/commit", get(commit::page).post(commit::invalidate))
        .route("/{project}/changes", get(changes::page))
        .route("/{project}/queue", get(queue::page).post(queue::act))
        .route("/{project}/job", get(queue::job_page))
        .fallback(async || PageError::from(Reason::NotFound.because("there is no such page")))
}

/// Builds and renders a page away from the threads that serve requests.
async fn render<T: Template>(status: StatusCode, page: impl FnOnce() -> anyhow::Result<T> + Send + 'static) -> Page {
    Ok((status, Html(compute(|| Ok(page()?.render()?)).await?)).into_response())
}

/// A posted form, with the holder of the token typed into it. No cookie stands in for that, so no other site can
/// post one in a visitor's name.
async fn read_form(app: &App, body: Body) -> anyhow::Result<(Holder, Params)> {
    let form = Params::parse(&read_body(body, MESSAGE_BYTES).await?);
    let missing = || Reason::Unauthorized.because("enter a token from `optrack token create` first");
    Ok((app.service.authenticate(Some(&form.get("token")?.ok_or_else(missing)?)).await?, form))
}

#[derive(Template)]
#[template(path = "index.html")]
struct Index {
    projects: Vec<String>,
}

async fn index(State(app): State<App>) -> Page {
    let projects = app.service.project_names().await?;
    render(StatusCode::OK, || Ok(Index { projects })).await
}

/// Links written for the LLVM compile-time tracker lead to the same comparison here.
async fn tracker_link(State(app): State<App>, params: Params) -> Page {
    let project = match (params.get("project")?, app.service.project_names().await?.as_slice()) {
        (Some(project), _) => project,
        (None, [only]) => only.clone(),
        (None, all) => {
            return Err(Reason::Invalid
                .because(format!("project: add `project=`, with one of {}", some_of(all)))
                .into());
        }
    };
    redirect(&project, &format!("/compare{}", params.without("project").encode()))
}

async fn without_slash(Segments(project): Segments<String>) -> Page {
    redirect(&project, "")
}

fn redirect(project: &str, rest: &str) -> Page {
    // The check also keeps the redirect on this site.
    limits::check_project_name(project).map_err(|problem| Reason::NotFound.because(problem))?;
    Ok(Redirect::to(&format!("/{project}{rest}")).into_response())
}

#[derive(Template)]
#[template(path = "error.html")]
struct PageError {
    error: ApiError,
}

impl From<anyhow::Error> for PageError {
    fn from(error: anyhow::Error) -> PageError {
        PageError { error: error.into() }
    }
}

impl IntoResponse for PageError {
    fn into_response(self) -> Response {
        match self.render() {
            Ok(html) => (self.error.status, Html(html)).into_response(),
            Err(_) => self.error.into_response(),
        }
    }
}
