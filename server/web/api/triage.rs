//! The state and the note of a commit's changes.

use axum::Json;
use axum::body::Body;
use axum::extract::State;

use super::Reply;
use crate::model::Scope;
use crate::protocol::{TriageList, TriageRequest};
use crate::service::Holder;
use crate::web::App;
use crate::web::extract::{Segments, message};

/// List the commits whose changes have been triaged
#[utoipa::path(
    get, path = "/api/v1/projects/{project}/triage", operation_id = "triage",
    responses((status = 200, description = "All of them, the latest first.", body = TriageList))
)]
pub(super) async fn list(State(app): State<App>, Segments(project): Segments<String>) -> Reply<Json<TriageList>> {
    Ok(Json(TriageList { triage: app.service.triage(&project).await? }))
}

/// Set the state or the note of the changes at some commits
#[utoipa::path(
    post, path = "/api/v1/projects/{project}/triage", operation_id = "set_triage", security(("token" = ["triage"])),
    request_body = TriageRequest, responses((status = 200, description = "What they have now.", body = TriageList))
)]
pub(super) async fn set(
    State(app): State<App>,
    holder: Holder,
    Segments(project): Segments<String>,
    body: Body,
) -> Reply<Json<TriageList>> {
    app.service.writer(holder, &project, Scope::Triage).await?;
    let request = message(body).await?;
    Ok(Json(TriageList { triage: app.service.set_triage(holder, &project, request).await? }))
}
