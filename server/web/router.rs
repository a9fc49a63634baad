//! Joins the pages and the API, and wraps them in the middleware that every request passes through.

use std::sync::Arc;

use axum::Router;
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::{from_fn_with_state, map_response};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use tower_http::catch_panic::CatchPanicLayer;
use tower_http::compression::{CompressionLayer, CompressionLevel};
use tower_http::decompression::RequestDecompressionLayer;
use tower_http::set_header::SetResponseHeaderLayer;
use tower_http::timeout::RequestBodyTimeoutLayer;

use super::app::App;
use super::budget::{MemoryBudget, charge_reply};
use super::error::HttpError;
use super::options::HttpOptions;
use super::request_log::log_request;
use super::throttle::{Throttle, throttle_request};
use super::{api, monitoring, pages};
use crate::model::ErrorCode;

/// Pages may load only this server's own files, and nothing inline. So markup that slips into a page can do no harm.
const CONTENT_SECURITY_POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
     connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'";

/// A request meets the layers from the last to the first.
pub(super) fn router(app: App, options: HttpOptions) -> Router {
    let set_header = |name, value| SetResponseHeaderLayer::overriding(name, HeaderValue::from_static(value));
    pages::routes(&app)
        .route("/healthz", get(monitoring::health))
        .route("/metrics", get(monitoring::metrics))
        .merge(api::routes(&app))
        .layer(RequestDecompressionLayer::new())
        .layer(RequestBodyTimeoutLayer::new(options.client_timeout))
        .layer(map_response(explain_unsupported_encoding))
        .layer(from_fn_with_state(Arc::new(MemoryBudget::for_replies()), charge_reply))
        .layer(CompressionLayer::new().quality(CompressionLevel::Fastest))
        .layer(CatchPanicLayer::new())
        .layer(from_fn_with_state(Arc::new(Throttle::new(options.rate_limit)), throttle_request))
        .layer(from_fn_with_state(app.telemetry.clone(), log_request))
        // Any reply may change with the next run, or be meant for one reader only.
        .layer(SetResponseHeaderLayer::if_not_present(
            header::CACHE_CONTROL,
            HeaderValue::from_static("private, no-cache"),
        ))
        .layer(set_header(header::REFERRER_POLICY, "same-origin"))
        .layer(set_header(header::X_FRAME_OPTIONS, "DENY"))
        .layer(set_header(header::CONTENT_SECURITY_POLICY, CONTENT_SECURITY_POLICY))
        .layer(set_header(header::X_CONTENT_TYPE_OPTIONS, "nosniff"))
        .with_state(app)
}

/// The decompression layer rejects an unknown encoding with an empty reply. This function adds the message.
async fn explain_unsupported_encoding(response: Response) -> Response {
    if response.status() != StatusCode::UNSUPPORTED_MEDIA_TYPE {
        return response;
    }
    let error = ErrorCode::Malformed.with_message("Content-Encoding: send the body as it is, or compressed with gzip");
    (StatusCode::UNSUPPORTED_MEDIA_TYPE, HttpError::from(error)).into_response()
}
