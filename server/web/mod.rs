//! HTTP: the JSON API, the pages, and what they share.

mod api;
mod budget;
mod error;
mod extract;
mod listen;
mod observe;
mod pages;
mod params;
mod throttle;
mod turns;

use std::num::NonZeroU32;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::{from_fn_with_state, map_response};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
pub(crate) use listen::serve;
use tokio::sync::Semaphore;
use tower_http::catch_panic::CatchPanicLayer;
use tower_http::compression::{CompressionLayer, CompressionLevel};
use tower_http::decompression::RequestDecompressionLayer;
use tower_http::set_header::SetResponseHeaderLayer;
use tower_http::timeout::RequestBodyTimeoutLayer;

use crate::model::ErrorCode;
use crate::service::Service;

/// Pages need nothing but this server's own files, and nothing inline, so markup that slipped into one could do no harm.
const CONTENT_POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
     connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'";

#[derive(Clone, Copy, clap::Args)]
#[group(id = "web")]
pub(crate) struct Options {
    /// How many requests a second one address may send
    #[arg(long, value_name = "N", env = "OPTRACK_RATE_LIMIT", default_value_t = Options::DEFAULT.rate_limit)]
    rate_limit: NonZeroU32,
    /// How long a client may be silent in the middle of a request, or leave its reply unread
    #[arg(long, value_name = "N", default_value_t = Options::DEFAULT.client_timeout_seconds)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=3600))]
    client_timeout_seconds: u64,
}

impl Options {
    pub(crate) const DEFAULT: Options =
        Options { rate_limit: NonZeroU32::new(5000).unwrap(), client_timeout_seconds: 30 };

    fn silence(self) -> Duration {
        Duration::from_secs(self.client_timeout_seconds)
    }
}

#[derive(Clone)]
struct App {
    service: Arc<Service>,
    uploads: Arc<Semaphore>,
    throttle: Arc<throttle::Throttle>,
    replies: Arc<budget::Budget>,
    downloads: Arc<budget::Budget>,
    meters: Arc<observe::Meters>,
    /// The path that browsers find the site under, without a closing slash. Every link in a page starts from it.
    root: Arc<str>,
}

fn router(service: Arc<Service>, root: Arc<str>, options: Options) -> Router {
    let always = |name, value| SetResponseHeaderLayer::overriding(name, HeaderValue::from_static(value));
    let app = App {
        service,
        uploads: Arc::new(Semaphore::new(extract::UPLOADS_AT_ONCE)),
        throttle: throttle::Throttle::new(options.rate_limit).into(),
        replies: budget::Budget::for_replies().into(),
        downloads: budget::Budget::for_downloads().into(),
        meters: Arc::default(),
        root,
    };
    pages::routes(&app)
        .route("/healthz", get(api::health))
        .route("/metrics", get(observe::metrics))
        .merge(api::routes(&app))
        .layer(RequestDecompressionLayer::new())
        .layer(RequestBodyTimeoutLayer::new(options.silence()))
        .layer(map_response(name_the_encoding))
        .layer(from_fn_with_state(app.clone(), budget::count_reply))
        .layer(CompressionLayer::new().quality(CompressionLevel::Fastest))
        .layer(CatchPanicLayer::new())
        .layer(from_fn_with_state(app.clone(), throttle::throttle))
        .layer(from_fn_with_state(app.clone(), observe::observe))
        // Any reply may change with the next run, or be for one reader only.
        .layer(SetResponseHeaderLayer::if_not_present(
            header::CACHE_CONTROL,
            HeaderValue::from_static("private, no-cache"),
        ))
        .layer(always(header::REFERRER_POLICY, "same-origin"))
        .layer(always(header::X_FRAME_OPTIONS, "DENY"))
        .layer(always(header::CONTENT_SECURITY_POLICY, CONTENT_POLICY))
        .layer(always(header::X_CONTENT_TYPE_OPTIONS, "nosniff"))
        .with_state(app)
}

/// The layer that decompresses refuses other encodings without a word.
async fn name_the_encoding(response: Response) -> Response {
    if response.status() != StatusCode::UNSUPPORTED_MEDIA_TYPE {
        return response;
    }
    let refusal =
        ErrorCode::Malformed.with_message("Content-Encoding: send the body as it is, or compressed with gzip");
    (StatusCode::UNSUPPORTED_MEDIA_TYPE, error::HttpError::from(refusal)).into_response()
}
