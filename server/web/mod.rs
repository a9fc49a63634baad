//! HTTP: the JSON API, the pages, and what they share.

mod api;
mod error;
mod extract;
mod pages;

use std::sync::Arc;

use axum::Router;
use axum::http::{HeaderValue, header};
use axum::routing::get;
use tokio::sync::Semaphore;
use tower_http::catch_panic::CatchPanicLayer;
use tower_http::set_header::SetResponseHeaderLayer;

use crate::service::Service;

/// Pages need nothing but their own style sheet, so markup that slipped into one could do no harm.
const CONTENT_POLICY: &str =
    "default-src 'none'; style-src 'self'; img-src 'self'; form-action 'self'; base-uri 'none'";

#[derive(Clone)]
struct App {
    service: Arc<Service>,
    uploads: Arc<Semaphore>,
}

pub(crate) fn router(service: Arc<Service>) -> Router {
    let always = |name, value| SetResponseHeaderLayer::overriding(name, HeaderValue::from_static(value));
    pages::routes()
        .route("/healthz", get(api::health))
        .nest("/api", api::routes())
        .layer(CatchPanicLayer::new())
        .layer(always(header::CONTENT_SECURITY_POLICY, CONTENT_POLICY))
        .layer(always(header::X_CONTENT_TYPE_OPTIONS, "nosniff"))
        .with_state(App { service, uploads: Arc::new(Semaphore::new(extract::UPLOADS_AT_ONCE)) })
}
