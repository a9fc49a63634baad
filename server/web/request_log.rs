//! Gives each request an id, writes a line for it to the log, and counts it for `/metrics`.

use std::sync::Arc;
use std::time::Instant;

use axum::extract::{MatchedPath, Request, State};
use axum::http::{HeaderName, HeaderValue, Method, StatusCode};
use axum::middleware::Next;
use axum::response::Response;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use tracing::Instrument;

use crate::model::limits::is_plain_name;

const REQUEST_ID: HeaderName = HeaderName::from_static("x-request-id");
const MAX_REQUEST_ID_BYTES: usize = 64;
const MAX_LOGGED_PATH_CHARS: usize = 200;
/// All other methods share one label. A client can invent methods, and Prometheus would keep a series for each.
const LABELLED_METHODS: [Method; 5] = [Method::GET, Method::HEAD, Method::POST, Method::PUT, Method::DELETE];

pub(super) type PrometheusLabels<const N: usize> = [(&'static str, String); N];

pub(super) struct HttpTelemetry {
    /// The labels are the method, the route and the status.
    pub requests: Family<PrometheusLabels<3>, Counter>,
    /// The label is the route.
    pub durations: Family<PrometheusLabels<1>, Histogram>,
}

impl Default for HttpTelemetry {
    fn default() -> HttpTelemetry {
        HttpTelemetry { requests: Family::default(), durations: Family::new_with_constructor(duration_histogram) }
    }
}

/// The buckets reach from a millisecond to about a minute.
fn duration_histogram() -> Histogram {
    const FIRST_BUCKET_SECONDS: f64 = 0.001;
    const FACTOR: f64 = 4.0;
    const BUCKETS: u16 = 9;
    Histogram::new(exponential_buckets(FIRST_BUCKET_SECONDS, FACTOR, BUCKETS))
}

/// Keeps the id that a proxy has sent, if that id is safe to log. Otherwise makes a random id.
fn request_id(request: &Request) -> String {
    match request.headers().get(REQUEST_ID).and_then(|id| id.to_str().ok()) {
        Some(id) if id.len() <= MAX_REQUEST_ID_BYTES && is_plain_name(id) => id.to_owned(),
        _ => format!("{:016x}", getrandom::u64().unwrap_or_default()),
    }
}

/// Workers and monitors send these requests every few seconds, so they are logged only at the debug level.
fn is_routine(route: &str, status: StatusCode) -> bool {
    (status == StatusCode::NO_CONTENT && route.starts_with("/api/v1/leases"))
        || (status == StatusCode::OK && ["/healthz", "/metrics"].contains(&route))
}

/// Logs neither the query nor any header, since both may hold a token.
pub(super) async fn log_request(State(telemetry): State<Arc<HttpTelemetry>>, request: Request, next: Next) -> Response {
    let start = Instant::now();
    let id = request_id(&request);
    let path = format!("{:.MAX_LOGGED_PATH_CHARS$}", request.uri().path());
    let route = request.extensions().get::<MatchedPath>().map_or("other", MatchedPath::as_str).to_owned();
    let method =
        if LABELLED_METHODS.contains(request.method()) { request.method().to_string() } else { "other".into() };
    let span = tracing::error_span!("request", id);
    let mut response = next.run(request).instrument(span.clone()).await;

    let status = response.status();
    let seconds = start.elapsed().as_secs_f64();
    // The log shows milliseconds with one decimal.
    let ms = (seconds * 1e4).round() / 10.0;
    if is_routine(&route, status) {
        tracing::debug!(parent: &span, method, path, status = status.as_u16(), ms, "answered");
    } else {
        tracing::info!(parent: &span, method, path, status = status.as_u16(), ms, "answered");
    }
    telemetry.durations.get_or_create(&[("route", route.clone())]).observe(seconds);
    telemetry.requests.get_or_create(&[("method", method), ("route", route), ("status", status.as_str().into())]).inc();
    if let Ok(id) = HeaderValue::try_from(id) {
        response.headers_mut().append(REQUEST_ID, id);
    }
    response
}
