//! The API's routes. One registration gives both a route and its part of the OpenAPI description.

use std::sync::LazyLock;

use axum::extract::{OriginalUri, State};
use axum::http::Method;
use axum::middleware::from_fn_with_state;
use axum::routing::{any, get};
use axum::{Json, Router};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::{
    artifacts, explanations, import_export, jobs, leases, lnt, private, projects, runs, spec, tokens, triage, webhook,
};
use crate::model::ErrorCode;
use crate::web::app::App;
use crate::web::error::HttpError;

/// The OpenAPI description.
pub(in crate::web) static SPEC: LazyLock<serde_json::Value> =
    LazyLock::new(|| spec::complete(documented_routes().into_openapi()));

fn documented_routes() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .routes(routes!(projects::list))
        .routes(routes!(runs::submit, runs::read))
        .routes(routes!(runs::invalidate))
        .routes(routes!(lnt::submit))
        .routes(routes!(import_export::import, import_export::pieces))
        .routes(routes!(import_export::export))
        .routes(routes!(projects::commits))
        .routes(routes!(projects::compare))
        .routes(routes!(projects::series))
        .routes(routes!(projects::changes))
        .routes(routes!(triage::list, triage::set))
        .routes(routes!(jobs::list, jobs::request))
        .routes(routes!(jobs::show, jobs::cancel))
        .routes(routes!(jobs::retry))
        .routes(routes!(explanations::request))
        .routes(routes!(explanations::reproducer))
        .routes(routes!(webhook::deliver))
        .routes(routes!(tokens::list))
        .routes(routes!(tokens::revoke))
        .routes(routes!(leases::take))
        .routes(routes!(leases::heartbeat))
        .routes(routes!(artifacts::offer))
        .routes(routes!(artifacts::store))
        .routes(routes!(leases::runs))
        .routes(routes!(explanations::report))
        .routes(routes!(leases::report_failure))
}

pub(in crate::web) fn routes(app: &App) -> Router<App> {
    Router::from(documented_routes())
        .route_layer(from_fn_with_state(app.clone(), private::guard))
        .route("/api/openapi.json", get(description))
        .method_not_allowed_fallback(wrong_method)
        .route("/api/{*rest}", any(no_route))
        .route("/api/", any(no_route))
        .route("/api", any(no_route))
}

async fn description(State(app): State<App>) -> Json<serde_json::Value> {
    let mut description = SPEC.clone();
    if let Some(url) = app.tracker.public_link("") {
        description["servers"] = serde_json::json!([{"url": url}]);
    }
    Json(description)
}

async fn no_route(OriginalUri(uri): OriginalUri) -> HttpError {
    ErrorCode::NotFound.with_message(format!("the API has no route {}; /api/docs lists them", uri.path())).into()
}

async fn wrong_method(method: Method, OriginalUri(uri): OriginalUri) -> HttpError {
    ErrorCode::WrongMethod.with_message(format!("{} does not take {method}", uri.path())).into()
}
