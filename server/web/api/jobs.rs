//! The queue, under `/api/v1/projects/{project}`.

use axum::Json;
use axum::body::Body;
use axum::extract::State;
use axum::http::StatusCode;
use axum::response::Response;

use super::reply::{ApiResult, paginated};
use crate::protocol::{JobList, JobRequest, ListedJob};
use crate::tracker::auth::Principal;
use crate::tracker::queue;
use crate::web::app::App;
use crate::web::extract::{PathParams, read_json_body};
use crate::web::params::Params;

use crate::model::JobId;

type JobPath = PathParams<(String, JobId)>;

/// List the queue
///
/// The first page has every job that runs or waits; `limit` counts those that have ended. Logs are cut to their last
/// 2,000 bytes.
#[utoipa::path(
    get, path = "/api/v1/projects/{project}/jobs", operation_id = "jobs",
    params(
        ("for" = Option<String>, Query, description = "Only the jobs that run or wait for this commit and its base."),
        ("limit" = Option<usize>, Query), ("cursor" = Option<String>, Query),
    ),
    responses((status = 200, description = "With the workers and the followed branches.", body = JobList))
)]
pub(super) async fn list(
    State(app): State<App>,
    PathParams(project): PathParams<String>,
    params: Params,
) -> ApiResult<Response> {
    let limit = params.limit()?;
    let cursor = params.get("cursor")?;
    let list = match params.get("for")? {
        Some(revision) => queue::list_jobs_for(&app.tracker, &project, &revision).await?,
        None => queue::list_jobs(&app.tracker, &project, limit, cursor.as_deref()).await?,
    };
    Ok(paginated(Json(&list), list.next.as_deref(), params))
}

/// Read a job
#[utoipa::path(
    get, path = "/api/v1/projects/{project}/jobs/{id}", operation_id = "job",
    responses((status = 200, description = "With its whole log.", body = ListedJob))
)]
pub(super) async fn show(State(app): State<App>, PathParams((project, id)): JobPath) -> ApiResult<Json<ListedJob>> {
    Ok(Json(queue::get_job(&app.tracker, &project, id).await?))
}

/// Ask for a measurement
///
/// Its base is measured too, if need be. A commit that is measured already gains samples.
#[utoipa::path(
    post, path = "/api/v1/projects/{project}/jobs", security(("token" = ["queue"])), request_body = JobRequest,
    responses(
        (status = 201, description = "It is queued.", body = ListedJob),
        (status = 200, description = "It was under way.", body = ListedJob),
    )
)]
pub(super) async fn request(
    State(app): State<App>,
    principal: Principal,
    PathParams(project): PathParams<String>,
    body: Body,
) -> ApiResult<(StatusCode, Json<ListedJob>)> {
    let (job, is_new) = queue::request_job(&app.tracker, principal, &project, read_json_body(body).await?).await?;
    let status = if is_new { StatusCode::CREATED } else { StatusCode::OK };
    Ok((status, Json(job)))
}

/// Cancel a job
///
/// Its worker stops at the next heartbeat. The reply is 409 if it has ended otherwise.
#[utoipa::path(
    delete, path = "/api/v1/projects/{project}/jobs/{id}", security(("token" = ["queue"])),
    responses((status = 200, description = "It is cancelled.", body = ListedJob))
)]
pub(super) async fn cancel(
    State(app): State<App>,
    principal: Principal,
    PathParams((project, id)): JobPath,
) -> ApiResult<Json<ListedJob>> {
    Ok(Json(queue::cancel_job(&app.tracker, principal, &project, id).await?))
}

/// Queue a job again
///
/// The reply is 409 if it is done.
#[utoipa::path(
    post, path = "/api/v1/projects/{project}/jobs/{id}/retry", security(("token" = ["queue"])),
    responses((status = 200, description = "It is queued, as a request.", body = ListedJob))
)]
pub(super) async fn retry(
    State(app): State<App>,
    principal: Principal,
    PathParams((project, id)): JobPath,
) -> ApiResult<Json<ListedJob>> {
    Ok(Json(queue::retry_job(&app.tracker, principal, &project, id).await?))
}
