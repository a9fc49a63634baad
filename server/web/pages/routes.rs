//! The pages' routes.

use axum::Router;
use axum::middleware::from_fn_with_state;
use axum::routing::{get, post};

use super::context::PageContext;
use super::response::PageError;
use super::{
    assets, cause, changes, commit, compare, error_page, graphs, help, history, index, private, queue, reference,
    sign_in,
};
use crate::model::ErrorCode;
use crate::web::app::App;

pub(in crate::web) fn routes(app: &App) -> Router<App> {
    Router::new()
        .route("/", get(index::page))
        .route("/api/docs", get(reference::page))
        .route("/compare.php", get(index::redirect_tracker_link))
        .merge(assets::routes())
        .route("/{project}", get(history::page))
        .route("/{project}/", get(async |context: PageContext| context.redirect("")))
        .route("/{project}/compare", get(compare::page))
        .route("/{project}/benchmark", get(cause::benchmark))
        .route("/{project}/file", get(cause::file))
        .route("/{project}/diff", get(cause::diff))
        .route("/{project}/functions", get(cause::functions))
        .route("/{project}/explain", post(cause::explain))
        .route("/{project}/output", get(cause::download))
        .route("/{project}/graphs", get(graphs::page))
        .route("/{project}/commit", get(commit::page).post(commit::submit_form))
        .route("/{project}/changes", get(changes::page).post(changes::triage))
        .route("/{project}/changes.atom", get(changes::feed))
        .route("/{project}/queue", get(queue::page).post(queue::submit_form))
        .route("/{project}/job", get(queue::job_page))
        .route("/{project}/help", get(help::page))
        .route("/{project}/sign-in", get(sign_in::page).post(sign_in::sign_in))
        .route("/{project}/sign-out", post(sign_in::sign_out))
        .route_layer(from_fn_with_state(app.clone(), private::guard))
        .fallback(async || PageError::from(ErrorCode::NotFound.with_message("there is no such page")))
        .layer(from_fn_with_state(app.clone(), error_page::render_errors))
}
