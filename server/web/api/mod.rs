//! The JSON API. One registration gives both a route and its part of the OpenAPI description.

mod jobs;
mod leases;
mod lnt;
mod moving;
mod projects;
mod runs;
mod spec;
mod tokens;

use std::sync::LazyLock;

use axum::extract::{OriginalUri, State};
use axum::http::{HeaderValue, Method, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{any, get};
use axum::{Json, Router};
use serde::Serialize;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::App;
use super::error::ApiError;
use super::extract::Params;
use crate::model::Reason;

type Reply<T> = Result<T, ApiError>;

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
        .routes(routes!(jobs::list, jobs::request))
        .routes(routes!(jobs::show, jobs::cancel))
        .routes(routes!(jobs::retry))
        .routes(routes!(tokens::list))
        .routes(routes!(tokens::revoke))
        .routes(routes!(leases::take))
        .routes(routes!(leases::heartbeat))
        .routes(routes!(leases::runs))
        .routes(routes!(leases::setback))
}

pub(super) fn routes() -> Router<App> {
    Router::from(described())
        .route("/api/openapi.json", get(async || Json(&*SPEC)))
        .method_not_allowed_fallback(wrong_method)
        .route("/api/{*rest}", any(no_route))
        .route("/api/", any(no_route))
        .route("/api", any(no_route))
}

pub(super) async fn health(State(app): State<App>) -> Reply<&'static str> {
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

async fn no_route(OriginalUri(uri): OriginalUri) -> ApiError {
    Reason::NotFound.because(format!("the API has no route {}; /api/docs lists them", uri.path())).into()
}

async fn wrong_method(method: Method, OriginalUri(uri): OriginalUri) -> ApiError {
    Reason::WrongMethod.because(format!("{} does not take {method}", uri.path())).into()
}
