//! The state and the note of a commit's changes.

use axum::Json;
use axum::body::Body;
use axum::extract::State;

use super::reply::ApiResult;
use crate::model::Scope;
use crate::protocol::{TriageList, TriageRequest};
use crate::tracker::auth::{self, Principal};
use crate::tracker::triage;
use crate::web::app::App;
use crate::web::extract::{PathParams, read_json_body};

/// List the commits whose changes have been triaged
#[utoipa::path(
    get, path = "/api/v1/projects/{project}/triage", operation_id = "triage",
    responses((status = 200, description = "All of them, the latest first.", body = TriageList))
)]
pub(super) async fn list(
    State(app): State<App>,
    PathParams(project): PathParams<String>,
) -> ApiResult<Json<TriageList>> {
    Ok(Json(TriageList { triage: triage::list_triage(&app.tracker, &project).await? }))
}

/// Set the state or the note of the changes at some commits
#[utoipa::path(
    post, path = "/api/v1/projects/{project}/triage", operation_id = "set_triage", security(("token" = ["triage"])),
    request_body = TriageRequest, responses((status = 200, description = "What they have now.", body = TriageList))
)]
pub(super) async fn set(
    State(app): State<App>,
    principal: Principal,
    PathParams(project): PathParams<String>,
    body: Body,
) -> ApiResult<Json<TriageList>> {
    auth::authorize(&app.tracker, principal, &project, Scope::Triage).await?;
    let request = read_json_body(body).await?;
    Ok(Json(TriageList { triage: triage::set_triage(&app.tracker, principal, &project, request).await? }))
}
