//! The JSON API.

mod jobs;
mod leases;
mod projects;

use axum::Router;
use axum::extract::{OriginalUri, State};
use axum::http::Method;
use axum::routing::{get, post};

use super::App;
use super::error::ApiError;
use crate::model::Reason;

type Reply<T> = Result<T, ApiError>;

pub(super) fn routes() -> Router<App> {
    Router::new()
        .route("/v1/projects/{project}/runs", post(projects::submit))
        .route("/v1/projects/{project}/commits", get(projects::commits))
        .route("/v1/projects/{project}/compare", get(projects::compare))
        .route("/v1/projects/{project}/series", get(projects::series))
        .route("/v1/projects/{project}/changes", get(projects::changes))
        .route("/v1/projects/{project}/jobs", get(jobs::list).post(jobs::request))
        .route("/v1/projects/{project}/jobs/{id}", get(jobs::show).delete(jobs::cancel))
        .route("/v1/projects/{project}/jobs/{id}/retry", post(jobs::retry))
        .route("/v1/projects/{project}/runs/invalidate", post(jobs::invalidate))
        .route("/v1/leases", post(leases::take))
        .route("/v1/leases/{job}/{number}/heartbeat", post(leases::heartbeat))
        .route("/v1/leases/{job}/{number}/runs", post(leases::runs))
        .route("/v1/leases/{job}/{number}/setback", post(leases::setback))
        .method_not_allowed_fallback(wrong_method)
        .fallback(no_route)
}

pub(super) async fn health(State(app): State<App>) -> Reply<&'static str> {
    app.service.check_health().await?;
    Ok("ok\n")
}

async fn no_route(OriginalUri(uri): OriginalUri) -> ApiError {
    Reason::NotFound.because(format!("the API has no route {}", uri.path())).into()
}

async fn wrong_method(method: Method, OriginalUri(uri): OriginalUri) -> ApiError {
    Reason::WrongMethod.because(format!("{} does not take {method}", uri.path())).into()
}
