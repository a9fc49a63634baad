//! The static files, which are embedded in the binary.

use axum::Router;
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::IntoResponse;
use axum::routing::{MethodRouter, get};

use crate::web::app::App;

const JAVASCRIPT: &str = "text/javascript; charset=utf-8";

pub(super) fn routes() -> Router<App> {
    Router::new()
        .route("/static/style.css", asset("text/css; charset=utf-8", include_str!("../../../static/style.css")))
        .route("/static/icon.svg", asset("image/svg+xml", include_str!("../../../static/icon.svg")))
        .route("/static/controls.js", asset(JAVASCRIPT, include_str!("../../../static/controls.js")))
        .route("/static/fetching.js", asset(JAVASCRIPT, include_str!("../../../static/fetching.js")))
        .route("/static/job.js", asset(JAVASCRIPT, include_str!("../../../static/job.js")))
        .route("/static/view.js", asset(JAVASCRIPT, include_str!("../../../static/view.js")))
        .route("/static/graphs.js", asset(JAVASCRIPT, include_str!("../../../static/graphs.js")))
}

/// A browser caches the file for five minutes, and then asks whether the file has changed.
fn asset(media_type: &'static str, text: &'static str) -> MethodRouter<App> {
    let etag = format!("W/\"{:08x}\"", crc32fast::hash(text.as_bytes()));
    get(async move |request: HeaderMap| {
        let is_cached = request.get(header::IF_NONE_MATCH).is_some_and(|cached| *cached == etag);
        let headers =
            [(header::CONTENT_TYPE, media_type), (header::CACHE_CONTROL, "public, max-age=300"), (header::ETAG, &etag)];
        if is_cached { (StatusCode::NOT_MODIFIED, headers).into_response() } else { (headers, text).into_response() }
    })
}
