//! Sending runs, reading them back, and marking them invalid.

use axum::Json;
use axum::body::Body;
use axum::extract::State;
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;

use super::reply::{ApiResult, acknowledge};
use crate::model::{Merge, Scope};
use crate::protocol::{Invalidation, Receipt, Remeasuring, RunDocument, Submission};
use crate::tracker::auth::{self, Principal};
use crate::tracker::{queue, runs};
use crate::web::app::App;
use crate::web::extract::{PathParams, read_json_body, upload};
use crate::web::params::Params;

/// Store runs, all of them or none
///
/// The same body again changes nothing, so a retry is safe. Other values for a stored run add samples, if its setup is
/// the same; if not, the reply is 409.
#[utoipa::path(
    post, path = "/api/v1/projects/{project}/runs", security(("token" = ["submit"])), request_body = Submission,
    params(("merge" = Option<Merge>, Query, description = "`replace` replaces a stored run whole.")),
    responses(
        (status = 201, description = "They are durable, and every later reply shows them.", body = Receipt),
        (status = 200, description = "All of them were sent before.", body = Receipt),
    )
)]
pub(super) async fn submit(
    State(app): State<App>,
    principal: Principal,
    PathParams(project): PathParams<String>,
    params: Params,
    body: Body,
) -> ApiResult<(StatusCode, Json<Receipt>)> {
    let writer = auth::authorize(&app.tracker, principal, &project, Scope::Submit).await?;
    let merge = params.choice("merge")?.unwrap_or_default();
    let (body, _permit) = upload(&app, body).await?;
    Ok(acknowledge(runs::submit(&app.tracker, writer, body, merge).await?))
}

/// Read a commit's runs, with every sample
#[utoipa::path(
    get, path = "/api/v1/projects/{project}/runs", operation_id = "runs",
    params(
        ("commit" = String, Query, description = "A hash, a unique prefix or a branch."),
        ("config" = Option<String>, Query), ("machine" = Option<String>, Query),
    ),
    responses((status = 200, description = "As in a result file.", body = Vec<RunDocument>))
)]
pub(super) async fn read(
    State(app): State<App>,
    PathParams(project): PathParams<String>,
    params: Params,
) -> ApiResult<impl IntoResponse> {
    let config = params.get("config")?;
    let machine = params.get("machine")?;
    let runs = runs::runs_as_json(&app.tracker, &project, &params.required("commit")?, &config, &machine).await?;
    Ok(([(header::CONTENT_TYPE, "application/json")], runs))
}

/// Mark a commit's runs invalid
///
/// They stay stored, but leave every comparison and series.
#[utoipa::path(
    post, path = "/api/v1/projects/{project}/runs/invalidate", security(("token" = ["queue"])),
    request_body = Invalidation, responses((status = 200, description = "They are marked.", body = Remeasuring))
)]
pub(super) async fn invalidate(
    State(app): State<App>,
    principal: Principal,
    PathParams(project): PathParams<String>,
    body: Body,
) -> ApiResult<Json<Remeasuring>> {
    let jobs = queue::invalidate_runs(&app.tracker, principal, &project, read_json_body(body).await?, None).await?;
    Ok(Json(Remeasuring { jobs }))
}
