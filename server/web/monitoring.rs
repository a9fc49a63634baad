//! The routes for an operator's monitoring: `/healthz`, and `/metrics` for Prometheus.

use axum::extract::State;
use axum::http::header;
use axum::response::IntoResponse;
use prometheus_client::encoding::text::{encode_eof, encode_registry};
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::registry::Registry;

use super::app::App;
use super::error::HttpError;
use super::request_log::PrometheusLabels;
use crate::tracker::operation::{self, ProjectLoad};

const MEDIA_TYPE: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

pub(super) async fn health(State(app): State<App>) -> Result<&'static str, HttpError> {
    operation::check_health(&app.tracker).await?;
    Ok("ok\n")
}

pub(super) async fn metrics(State(app): State<App>) -> Result<impl IntoResponse, HttpError> {
    let mut registry = Registry::with_prefix("optrack");
    let telemetry = &app.telemetry;
    registry.register("http_requests", "Requests answered", telemetry.requests.clone());
    registry.register("http_request_duration_seconds", "The time until a reply's head", telemetry.durations.clone());

    // A database error does not fail this route, because the figures above matter most during an outage.
    let loads = operation::project_loads(&app.tracker).await;
    let database_up = Gauge::<i64>::default();
    database_up.set(loads.is_ok().into());
    registry.register("database_up", "Whether the database answers", database_up);

    let loads = loads.unwrap_or_default();
    let mut project_gauge = |name, help, read: fn(&ProjectLoad) -> i64| {
        let family = Family::<PrometheusLabels<1>, Gauge>::default();
        for load in &loads {
            family.get_or_create(&[("project", load.project.clone())]).set(read(load));
        }
        registry.register(name, help, family);
    };
    project_gauge("jobs_queued", "Jobs that wait for a worker", |load| load.queued);
    project_gauge("jobs_running", "Jobs in a worker's hands", |load| load.running);
    project_gauge("workers", "Workers that are answering", |load| load.workers);
    project_gauge("runs_pending", "Runs not yet searched for changes", |load| load.pending_runs);
    project_gauge("replies_unsent", "What the bot has yet to tell the forge", |load| load.replies);
    project_gauge("poll_failing", "Whether the last look at the repository failed", |load| load.is_poll_failing.into());

    let mut text = String::new();
    encode_registry(&mut text, &registry).map_err(anyhow::Error::from)?;
    encode_eof(&mut text).map_err(anyhow::Error::from)?;
    Ok(([(header::CONTENT_TYPE, MEDIA_TYPE)], text))
}
