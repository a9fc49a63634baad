//! The worker protocol, under `/api/v1/leases`.

use axum::Json;
use axum::body::Body;
use axum::extract::State;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};

use super::reply::{ApiResult, acknowledge};
use crate::formats::read_json;
use crate::model::{Attempt, AttemptFailure};
use crate::protocol::{Heartbeat, Lease, LeaseRequest, Receipt, ReportFlags, Submission};
use crate::tracker::auth::Principal;
use crate::tracker::queue;
use crate::web::app::App;
use crate::web::extract::{PathParams, SMALL_BODY_BYTES, read_body, read_json_body, upload};
use crate::web::params::Params;

/// Take the next job of the projects that the token covers
#[utoipa::path(
    post, path = "/api/v1/leases", operation_id = "lease", security(("token" = ["work"])), request_body = LeaseRequest,
    responses(
        (status = 200, description = "A job, with all that is needed to do it.", body = Lease),
        (status = 204, description = "There is nothing to do."),
    )
)]
pub(super) async fn take(State(app): State<App>, principal: Principal, body: Body) -> ApiResult<Response> {
    let request: LeaseRequest = read_json_body(body).await?;
    Ok(match queue::lease(&app.tracker, principal, request).await? {
        Some(lease) => Json(lease).into_response(),
        None => StatusCode::NO_CONTENT.into_response(),
    })
}

/// Keep a lease
///
/// The reply is 409 once the job has been leased again or cancelled, and when an explaining job gives way to an urgent job.
#[utoipa::path(
    post, path = "/api/v1/leases/{job}/{number}/heartbeat", security(("token" = ["work"])),
    request_body = Option<Heartbeat>, responses((status = 204, description = "It lasts another `seconds`."))
)]
pub(super) async fn heartbeat(
    State(app): State<App>,
    principal: Principal,
    PathParams(attempt): PathParams<Attempt>,
    body: Body,
) -> ApiResult<StatusCode> {
    let body = read_body(body, SMALL_BODY_BYTES).await?;
    let heartbeat: Option<Heartbeat> = if body.trim_ascii().is_empty() { None } else { read_json(&body)? };
    queue::heartbeat(&app.tracker, principal, attempt, heartbeat.unwrap_or_default()).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Report a job's runs
///
/// Unless more follow, the job ends in the same transaction. The reply is 409 once it has been leased again or cancelled.
#[utoipa::path(
    post, path = "/api/v1/leases/{job}/{number}/runs", operation_id = "report", security(("token" = ["work"])),
    request_body = Submission,
    params(
        ("more" = Option<String>, Query, description = "`true` if the runs of further configs follow."),
        ("clean" = Option<String>, Query, description = "`true` if the commit was built from a clean checkout."),
    ),
    responses(
        (status = 201, description = "They are durable.", body = Receipt),
        (status = 200, description = "The job had ended already.", body = Receipt),
    )
)]
pub(super) async fn runs(
    State(app): State<App>,
    principal: Principal,
    PathParams(attempt): PathParams<Attempt>,
    params: Params,
    body: Body,
) -> ApiResult<impl IntoResponse> {
    let flags = ReportFlags { more: params.flag("more")?, clean: params.flag("clean")? };
    let (body, _permit) = upload(&app, body).await?;
    Ok(acknowledge(queue::report_runs(&app.tracker, principal, attempt, flags, body).await?))
}

/// Report that an attempt gave no runs
#[utoipa::path(
    post, path = "/api/v1/leases/{job}/{number}/setback", operation_id = "setback", security(("token" = ["work"])),
    request_body = AttemptFailure, responses((status = 204, description = "It is noted, unless the lease has passed on."))
)]
pub(super) async fn report_failure(
    State(app): State<App>,
    principal: Principal,
    PathParams(attempt): PathParams<Attempt>,
    body: Body,
) -> ApiResult<StatusCode> {
    queue::report_failure(&app.tracker, principal, attempt, read_json_body(body).await?).await?;
    Ok(StatusCode::NO_CONTENT)
}
