//! The worker protocol, under `/api/v1/leases`.

use axum::Json;
use axum::body::Body;
use axum::extract::State;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};

use super::Reply;
use super::projects::acknowledge;
use crate::formats::read_json;
use crate::model::Attempt;
use crate::protocol::{Heartbeat, LeaseRequest};
use crate::service::Holder;
use crate::web::App;
use crate::web::extract::{MESSAGE_BYTES, Segments, read_body, upload};

pub(super) async fn take(State(app): State<App>, holder: Holder, body: Body) -> Reply<Response> {
    let request: LeaseRequest = read_json(&read_body(body, MESSAGE_BYTES).await?)?;
    Ok(match app.service.lease(holder, request).await? {
        Some(lease) => Json(lease).into_response(),
        None => StatusCode::NO_CONTENT.into_response(),
    })
}

pub(super) async fn heartbeat(
    State(app): State<App>,
    holder: Holder,
    Segments(attempt): Segments<Attempt>,
    body: Body,
) -> Reply<StatusCode> {
    let body = read_body(body, MESSAGE_BYTES).await?;
    let news: Option<Heartbeat> = if body.trim_ascii().is_empty() { None } else { read_json(&body)? };
    app.service.heartbeat(holder, attempt, news.unwrap_or_default()).await?;
    Ok(StatusCode::NO_CONTENT)
}

pub(super) async fn runs(
    State(app): State<App>,
    holder: Holder,
    Segments(attempt): Segments<Attempt>,
    body: Body,
) -> Reply<impl IntoResponse> {
    let (body, _permit) = upload(&app, body).await?;
    Ok(acknowledge(app.service.report_runs(holder, attempt, body).await?))
}

pub(super) async fn setback(
    State(app): State<App>,
    holder: Holder,
    Segments(attempt): Segments<Attempt>,
    body: Body,
) -> Reply<StatusCode> {
    app.service.report_setback(holder, attempt, read_json(&read_body(body, MESSAGE_BYTES).await?)?).await?;
    Ok(StatusCode::NO_CONTENT)
}
