//! The JSON API. One registration gives both a route and its part of the OpenAPI description.

mod jobs;
mod leases;
mod lnt;
mod moving;
mod outputs;
mod projects;
mod runs;
mod spec;
mod tokens;
mod triage;
mod webhook;

use std::sync::LazyLock;

use axum::extract::{MatchedPath, OriginalUri, Request, State};
use axum::http::{HeaderValue, Method, header};
use axum::middleware::{Next, from_fn_with_state};
use axum::response::{IntoResponse, Response};
use axum::routing::{any, get};
use axum::{Json, Router};
use serde::Serialize;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::App;
use super::error::HttpError;
use super::extract::{NamedProject, bearer};
use super::params::Params;
use crate::model::ErrorCode;

type ApiResult<T> = Result<T, HttpError>;

pub(super) static SPEC: LazyLock<serde_json::Value> = LazyLock::new(|| spec::complete(described().into_openapi()));

fn described() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .routes(routes!(projects::list))
        .routes(routes!(runs::submit, runs::read))
        .routes(routes!(runs::invalidate))
        .routes(routes!(lnt::submit))
        .routes(routes!(moving::import, moving::pieces))
        .routes(routes!(moving::export))
        .routes(routes!(projects::commits))
        .routes(routes!(projects::compare))
        .routes(routes!(projects::series))
        .routes(routes!(projects::changes))
        .routes(routes!(triage::list, triage::set))
        .routes(routes!(jobs::list, jobs::request))
        .routes(routes!(jobs::show, jobs::cancel))
        .routes(routes!(jobs::retry))
        .routes(routes!(webhook::deliver))
        .routes(routes!(tokens::list))
        .routes(routes!(tokens::revoke))
        .routes(routes!(leases::take))
        .routes(routes!(leases::heartbeat))
        .routes(routes!(outputs::offer))
        .routes(routes!(outputs::store))
        .routes(routes!(leases::runs))
        .routes(routes!(leases::setback))
}

pub(super) fn routes(app: &App) -> Router<App> {
    Router::from(described())
        .route_layer(from_fn_with_state(app.clone(), guard_private))
        .route("/api/openapi.json", get(async || Json(&*SPEC)))
        .method_not_allowed_fallback(wrong_method)
        .route("/api/{*rest}", any(no_route))
        .route("/api/", any(no_route))
        .route("/api", any(no_route))
}

/// Keeps a private project from readers without a token. The routes that write, and two more, ask for their own scopes.
async fn guard_private(
    State(app): State<App>,
    (route, NamedProject(project)): (MatchedPath, NamedProject),
    request: Request,
    next: Next,
) -> ApiResult<Response> {
    let is_reading =
        request.method().is_safe() && !["/tokens", "/import"].iter().any(|end| route.as_str().ends_with(end));
    if let Some(project) = project.filter(|_| is_reading)
        && app.service.is_private(&project).await?
    {
        let principal = match bearer(request.headers()) {
            Some(token) => Some(app.service.authenticate(Some(token)).await?),
            None => None,
        };
        app.service.admit_reader(principal, &project).await?;
    }
    Ok(next.run(request).await)
}

pub(super) async fn health(State(app): State<App>) -> ApiResult<&'static str> {
    app.service.check_health().await?;
    Ok("ok\n")
}

fn paged(list: &impl Serialize, next: Option<&str>, params: Params) -> Response {
    linked(Json(list), next, params)
}

/// A page with its link to the next. That is relative, so it holds behind any proxy.
fn linked(page: impl IntoResponse, next: Option<&str>, params: Params) -> Response {
    let link = next.map(|cursor| format!("<{}>; rel=\"next\"", params.with("cursor", cursor).encode()));
    let mut response = page.into_response();
    response.headers_mut().extend(link.and_then(|link| Some((header::LINK, HeaderValue::try_from(link).ok()?))));
    response
}

async fn no_route(OriginalUri(uri): OriginalUri) -> HttpError {
    ErrorCode::NotFound.with_message(format!("the API has no route {}; /api/docs lists them", uri.path())).into()
}

async fn wrong_method(method: Method, OriginalUri(uri): OriginalUri) -> HttpError {
    ErrorCode::WrongMethod.with_message(format!("{} does not take {method}", uri.path())).into()
}
