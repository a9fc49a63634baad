//! Asking for an explanation, reporting one, and downloading its reproducer.

use axum::Json;
use axum::body::Body;
use axum::extract::State;
use axum::http::StatusCode;
use axum::response::Response;

use super::reply::ApiResult;
use crate::model::{Attempt, Explanation};
use crate::protocol::{ExplanationRequest, ListedJob};
use crate::tracker::auth::Principal;
use crate::tracker::queue;
use crate::web::app::App;
use crate::web::download::artifact_as_attachment;
use crate::web::extract::{PathParams, read_json_body, upload};
use crate::web::params::Params;

/// Ask for an explanation
///
/// A worker profiles and reduces the comparison's worst file, when nothing more urgent waits. The job's `link` leads to the
/// result.
#[utoipa::path(
    post, path = "/api/v1/projects/{project}/explanations", operation_id = "explain", security(("token" = ["queue"])),
    request_body = ExplanationRequest,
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
    let (job, is_new) =
        queue::request_explanation(&app.tracker, principal, &project, read_json_body(body).await?).await?;
    Ok((if is_new { StatusCode::CREATED } else { StatusCode::OK }, Json(job)))
}

/// Download a reproducer
///
/// The `cause` of a change has the whole URL. The reply is 404 once the reproducer has expired.
#[utoipa::path(
    get, path = "/api/v1/projects/{project}/reproducers/{digest}", operation_id = "reproducer",
    responses((status = 200, description = "The reduced input.", content((String = "application/octet-stream"))))
)]
pub(super) async fn reproducer(
    State(app): State<App>,
    PathParams((project, digest)): PathParams<(String, String)>,
) -> ApiResult<Response> {
    Ok(artifact_as_attachment(&app, &project, &digest).await?)
}

/// Report what explains a regression
///
/// Upload the profiles and the reproducer first, like outputs. Each report replaces the report before it.
#[utoipa::path(
    post, path = "/api/v1/leases/{job}/{number}/explanation", operation_id = "report_explanation",
    security(("token" = ["work"])), request_body = Explanation,
    params(("more" = Option<String>, Query, description = "`true` if another report follows. Otherwise the job ends.")),
    responses((status = 204, description = "It is stored."))
)]
pub(super) async fn report(
    State(app): State<App>,
    principal: Principal,
    PathParams(attempt): PathParams<Attempt>,
    params: Params,
    body: Body,
) -> ApiResult<StatusCode> {
    let has_more = params.flag("more")?;
    let (body, _permit) = upload(&app, body).await?;
    queue::report_explanation(&app.tracker, principal, attempt, has_more, body).await?;
    Ok(StatusCode::NO_CONTENT)
}
