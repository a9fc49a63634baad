//! The routes through which a worker uploads artifacts: outputs and files of remarks. Both routes need a lease.

use axum::Json;
use axum::body::Body;
use axum::extract::State;
use axum::http::StatusCode;

use super::reply::ApiResult;
use crate::model::{Attempt, JobId};
use crate::protocol::{OutputOffer, WantedOutputs};
use crate::tracker::artifacts;
use crate::tracker::auth::Principal;
use crate::web::app::App;
use crate::web::extract::{PathParams, upload};

/// List the outputs of a run, and hear which to upload
///
/// It goes before the job's runs. The reply is 409 once the attempt no longer holds the job.
#[utoipa::path(
    post, path = "/api/v1/leases/{job}/{number}/outputs", operation_id = "offer_outputs", security(("token" = ["work"])),
    request_body = OutputOffer, responses((status = 200, description = "The list is stored.", body = WantedOutputs))
)]
pub(super) async fn offer(
    State(app): State<App>,
    principal: Principal,
    PathParams(attempt): PathParams<Attempt>,
    body: Body,
) -> ApiResult<Json<WantedOutputs>> {
    let (body, _permit) = upload(&app, body).await?;
    Ok(Json(artifacts::offer_artifacts(&app.tracker, principal, attempt, body).await?))
}

/// Upload an output or a file of remarks
#[utoipa::path(
    put, path = "/api/v1/leases/{job}/{number}/outputs/{digest}", operation_id = "upload_output", security(("token" = ["work"])),
    request_body(content = String, content_type = "application/octet-stream", description = "Compressed with zstd."),
    responses((status = 204, description = "It is stored."))
)]
pub(super) async fn store(
    State(app): State<App>,
    principal: Principal,
    PathParams((job, number, digest)): PathParams<(JobId, i64, String)>,
    body: Body,
) -> ApiResult<StatusCode> {
    let (body, _permit) = upload(&app, body).await?;
    artifacts::upload_artifact(&app.tracker, principal, Attempt { job, number }, digest, body).await?;
    Ok(StatusCode::NO_CONTENT)
}
