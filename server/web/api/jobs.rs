//! The queue, under `/api/v1/projects/{project}`.

use axum::Json;
use axum::body::Body;
use axum::extract::State;
use axum::http::StatusCode;
use serde_json::{Value, json};

use super::Reply;
use crate::formats::read_json;
use crate::protocol::{JobList, ListedJob};
use crate::service::Holder;
use crate::web::App;
use crate::web::extract::{DEFAULT_LIMIT, MESSAGE_BYTES, Params, Segments, read_body};

type JobPath = Segments<(String, i64)>;

pub(super) async fn list(
    State(app): State<App>,
    Segments(project): Segments<String>,
    params: Params,
) -> Reply<Json<JobList>> {
    Ok(Json(app.service.jobs(&project, params.count("limit")?.unwrap_or(DEFAULT_LIMIT)).await?))
}

pub(super) async fn show(State(app): State<App>, Segments((project, id)): JobPath) -> Reply<Json<ListedJob>> {
    Ok(Json(app.service.job(&project, id).await?))
}

pub(super) async fn request(
    State(app): State<App>,
    holder: Holder,
    Segments(project): Segments<String>,
    body: Body,
) -> Reply<(StatusCode, Json<ListedJob>)> {
    let (job, is_new) =
        app.service.request(holder, &project, read_json(&read_body(body, MESSAGE_BYTES).await?)?).await?;
    Ok((if is_new { StatusCode::CREATED } else { StatusCode::OK }, Json(job)))
}

pub(super) async fn cancel(
    State(app): State<App>,
    holder: Holder,
    Segments((project, id)): JobPath,
) -> Reply<Json<ListedJob>> {
    Ok(Json(app.service.cancel(holder, &project, id).await?))
}

pub(super) async fn retry(
    State(app): State<App>,
    holder: Holder,
    Segments((project, id)): JobPath,
) -> Reply<Json<ListedJob>> {
    Ok(Json(app.service.retry(holder, &project, id).await?))
}

pub(super) async fn invalidate(
    State(app): State<App>,
    holder: Holder,
    Segments(project): Segments<String>,
    body: Body,
) -> Reply<Json<Value>> {
    let jobs = app.service.invalidate(holder, &project, read_json(&read_body(body, MESSAGE_BYTES).await?)?).await?;
    Ok(Json(json!({"jobs": jobs})))
}
