//! The route that LNT's own client, `lnt submit`, posts its reports to.

use axum::Json;
use axum::body::Body;
use axum::extract::State;
use axum::http::{HeaderMap, header};
use serde::Serialize;
use utoipa::ToSchema;

use super::reply::ApiResult;
use crate::model::{ErrorCode, Merge, Scope};
use crate::protocol::Overrides;
use crate::tracker::auth::{self, Principal};
use crate::tracker::runs;
use crate::web::app::App;
use crate::web::extract::{PathParams, upload};
use crate::web::params::Params;

#[derive(ToSchema)]
#[expect(dead_code, reason = "it describes a form, which is read as parameters")]
struct LntForm {
    /// A report in LNT's format 1 or 2.
    input_data: String,
    /// By default `replace`, as in LNT.
    merge: Option<Merge>,
}

#[derive(Serialize, ToSchema)]
pub(super) struct LntReply {
    success: bool,
    /// The commit's page, or the project's if the report holds no measurements.
    result_url: String,
    /// A sentence for each kind of thing that was left out of the report.
    left_out: Vec<String>,
}

/// Store a report from `lnt submit`
///
/// That client sends no credentials, so here the token may be in the query. It is never logged.
#[utoipa::path(
    post, path = "/api/v1/projects/{project}/lnt", operation_id = "lnt", security(("token" = ["submit"])),
    params(
        ("token" = Option<String>, Query, description = "In place of the header."),
        ("config" = Option<String>, Query, description = "The run's config."),
        ("machine" = Option<String>, Query, description = "In place of the report's own."),
    ),
    request_body(content = LntForm, content_type = "application/x-www-form-urlencoded"),
    responses((status = 200, description = "It is durable.", body = LntReply))
)]
pub(super) async fn submit(
    State(app): State<App>,
    principal: Option<Principal>,
    PathParams(project): PathParams<String>,
    params: Params,
    headers: HeaderMap,
    body: Body,
) -> ApiResult<Json<LntReply>> {
    let missing_token = || ErrorCode::Unauthorized.with_message("token: add ?token=TOKEN to the address");
    let principal = match params.unchecked("token") {
        Some(token) => auth::authenticate(&app.tracker, Some(token)).await?,
        None => principal.ok_or_else(missing_token)?,
    };
    let writer = auth::authorize(&app.tracker, principal, &project, Scope::Submit).await?;
    let overrides = Overrides { commit: None, config: params.get("config")?, machine: params.get("machine")? };
    let (body, _permit) = upload(&app, body).await?;
    let form = Params::parse(&body);
    let report = form
        .unchecked("input_data")
        .ok_or_else(|| ErrorCode::Invalid.with_message("input_data: is missing from the form"))?;
    let merge = form.choice("merge")?.unwrap_or(Merge::Replace);
    let (hash, omissions) = runs::submit_report(&app.tracker, writer, report.into(), overrides, merge).await?;

    let host = headers.get(header::HOST).and_then(|host| host.to_str().ok()).unwrap_or("localhost");
    let page = match hash {
        Some(hash) => format!("/{project}/commit{}", Params::default().with("hash", &hash).encode()),
        None => format!("/{project}"),
    };
    let result_url = app.tracker.public_link(&page).unwrap_or_else(|| format!("http://{host}{page}"));
    Ok(Json(LntReply { success: true, result_url, left_out: omissions.sentences("the report") }))
}
