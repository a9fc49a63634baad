//! Importing and exporting a project's history.

use axum::Json;
use axum::body::Body;
use axum::extract::State;
use axum::http::{StatusCode, header};
use axum::response::Response;

use super::reply::{ApiResult, acknowledge, paginated};
use crate::model::{Scope, limits};
use crate::protocol::{PieceList, Receipt};
use crate::tracker::auth::{self, Principal};
use crate::tracker::transfer;
use crate::web::app::App;
use crate::web::extract::{PathParams, upload_up_to};
use crate::web::params::Params;

/// Store lines of an export, all of them or none
///
/// This is what `optrack import` sends. Jobs and branches also need the scope `queue`, and tokens `admin`.
#[utoipa::path(
    post, path = "/api/v1/projects/{project}/import", security(("token" = ["submit"])),
    request_body(content = String, content_type = "text/plain"),
    responses(
        (status = 201, description = "They are durable.", body = Receipt),
        (status = 200, description = "They held no new run.", body = Receipt),
    )
)]
pub(super) async fn import(
    State(app): State<App>,
    principal: Principal,
    PathParams(project): PathParams<String>,
    body: Body,
) -> ApiResult<(StatusCode, Json<Receipt>)> {
    auth::authorize(&app.tracker, principal, &project, Scope::Submit).await?;
    let (body, _permit) = upload_up_to(&app, body, limits::IMPORT_BYTES).await?;
    Ok(acknowledge(transfer::import(&app.tracker, principal, &project, body).await?))
}

/// List the pieces of imports that are stored
#[utoipa::path(
    get, path = "/api/v1/projects/{project}/import", security(("token" = ["submit"])),
    responses((status = 200, description = "Their digests, in no order.", body = PieceList))
)]
pub(super) async fn pieces(
    State(app): State<App>,
    principal: Principal,
    PathParams(project): PathParams<String>,
) -> ApiResult<Json<PieceList>> {
    Ok(Json(PieceList { pieces: transfer::imported_pieces(&app.tracker, principal, &project).await? }))
}

/// Read all that a project holds, as JSON Lines
///
/// The `Link` header leads from page to page. With a token of the scope `admin`, the last has the tokens' digests.
#[utoipa::path(
    get, path = "/api/v1/projects/{project}/export", params(("cursor" = Option<String>, Query)),
    responses((status = 200, description = "Some lines.", body = String, content_type = "application/jsonl"))
)]
pub(super) async fn export(
    State(app): State<App>,
    principal: Option<Principal>,
    PathParams(project): PathParams<String>,
    params: Params,
) -> ApiResult<Response> {
    let page = transfer::export(&app.tracker, principal, &project, params.get("cursor")?.as_deref()).await?;
    Ok(paginated(([(header::CONTENT_TYPE, "application/jsonl")], page.lines), page.next.as_deref(), params))
}
