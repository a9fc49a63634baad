//! HTTP: the JSON API, the pages, and what they share.

mod api;
mod error;
mod extract;
mod pages;

use std::sync::Arc;

use axum::Router;
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::map_response;
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use tokio::sync::Semaphore;
use tower_http::catch_panic::CatchPanicLayer;
use tower_http::compression::{CompressionLayer, CompressionLevel};
use tower_http::decompression::RequestDecompressionLayer;
use tower_http::set_header::SetResponseHeaderLayer;

use crate::model::Reason;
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
        .merge(api::routes())
        .layer(RequestDecompressionLayer::new())
        .layer(map_response(name_the_encoding))
        .layer(CompressionLayer::new().quality(CompressionLevel::Fastest))
        .layer(CatchPanicLayer::new())
        .layer(always(header::CONTENT_SECURITY_POLICY, CONTENT_POLICY))
        .layer(always(header::X_CONTENT_TYPE_OPTIONS, "nosniff"))
        .with_state(App { service, uploads: Arc::new(Semaphore::new(extract::UPLOADS_AT_ONCE)) })
}

/// The layer that decompresses refuses other encodings without a word.
async fn name_the_encoding(response: Response) -> Response {
    if response.status() != StatusCode::UNSUPPORTED_MEDIA_TYPE {
        return response;
    }
    let refusal = Reason::Malformed.because("Content-Encoding: send the body as it is, or compressed with gzip");
    (StatusCode::UNSUPPORTED_MEDIA_TYPE, error::ApiError::from(refusal)).into_response()
}
