//! What an operator sees of the server: a line in the log for each request, and `/metrics`.

use std::time::Instant;

use axum::extract::{MatchedPath, Request, State};
use axum::http::{HeaderName, HeaderValue, Method, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use prometheus_client::encoding::text::{encode_eof, encode_registry};
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;
use tracing::Instrument;

use super::App;
use super::error::HttpError;
use crate::model::limits::is_plain_name;
use crate::service::Load;

const REQUEST_ID: HeaderName = HeaderName::from_static("x-request-id");
const ID_BYTES: usize = 64;
const MEDIA_TYPE: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

type Labels<const N: usize> = [(&'static str, String); N];

pub(super) struct Meters {
    requests: Family<Labels<3>, Counter>,
    seconds: Family<Labels<1>, Histogram>,
}

impl Default for Meters {
    fn default() -> Meters {
        let seconds =
            Family::new_with_constructor((|| Histogram::new(exponential_buckets(0.001, 4.0, 9))) as fn() -> _);
        Meters { requests: Family::default(), seconds }
    }
}

/// A proxy's id is kept, if it is fit for a log.
fn request_id(request: &Request) -> String {
    let given = request.headers().get(REQUEST_ID).and_then(|id| id.to_str().ok());
    let given = given.filter(|id| id.len() <= ID_BYTES && is_plain_name(id));
    given.map_or_else(|| format!("{:016x}", getrandom::u64().unwrap_or_default()), String::from)
}

/// Neither the query nor a header is logged, since both may hold a token.
pub(super) async fn observe(State(app): State<App>, request: Request, next: Next) -> Response {
    let (start, id, path) = (Instant::now(), request_id(&request), format!("{:.200}", request.uri().path()));
    let route = request.extensions().get::<MatchedPath>().map_or("other", MatchedPath::as_str).to_owned();
    // A client can make up methods, and each would be a series of its own.
    let method = [Method::GET, Method::HEAD, Method::POST, Method::PUT, Method::DELETE].contains(request.method());
    let method = if method { request.method().to_string() } else { "other".into() };
    let span = tracing::error_span!("request", id);
    let mut response = next.run(request).instrument(span.clone()).await;

    let (status, seconds) = (response.status(), start.elapsed().as_secs_f64());
    let is_routine = (status == StatusCode::NO_CONTENT && route.starts_with("/api/v1/leases"))
        || (status == StatusCode::OK && ["/healthz", "/metrics"].contains(&route.as_str()));
    let ms = (seconds * 1e4).round() / 10.0;
    if is_routine {
        tracing::debug!(parent: &span, method, path, status = status.as_u16(), ms, "answered");
    } else {
        tracing::info!(parent: &span, method, path, status = status.as_u16(), ms, "answered");
    }
    let Meters { requests, seconds: durations } = &*app.meters;
    durations.get_or_create(&[("route", route.clone())]).observe(seconds);
    requests.get_or_create(&[("method", method), ("route", route), ("status", status.as_str().into())]).inc();
    response.headers_mut().extend(HeaderValue::try_from(id).ok().map(|id| (REQUEST_ID, id)));
    response
}

pub(super) async fn metrics(State(app): State<App>) -> Result<impl IntoResponse, HttpError> {
    let mut registry = Registry::with_prefix("optrack");
    registry.register("http_requests", "Requests answered", app.meters.requests.clone());
    registry.register("http_request_duration_seconds", "The time until a reply's head", app.meters.seconds.clone());
    // The requests' figures matter most while the database is away.
    let (loads, is_up) = (app.service.loads().await, Gauge::<i64>::default());
    is_up.set(loads.is_ok().into());
    registry.register("database_up", "Whether the database answers", is_up);
    let loads = loads.unwrap_or_default();
    let mut gauge = |name, help, read: fn(&Load) -> i64| {
        let family = Family::<Labels<1>, Gauge>::default();
        loads.iter().for_each(|load| _ = family.get_or_create(&[("project", load.project.clone())]).set(read(load)));
        registry.register(name, help, family);
    };
    gauge("jobs_queued", "Jobs that wait for a worker", |load| load.queued);
    gauge("jobs_running", "Jobs in a worker's hands", |load| load.running);
    gauge("workers", "Workers that are answering", |load| load.workers);
    gauge("runs_pending", "Runs not yet searched for changes", |load| load.pending_runs);
    gauge("replies_unsent", "What the bot has yet to tell the forge", |load| load.replies);
    gauge("poll_failing", "Whether the last look at the repository failed", |load| load.is_poll_failing.into());
    let mut text = String::new();
    encode_registry(&mut text, &registry).and_then(|()| encode_eof(&mut text)).map_err(anyhow::Error::from)?;
    Ok(([(header::CONTENT_TYPE, MEDIA_TYPE)], text))
}
