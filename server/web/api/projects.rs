//! The routes under `/api/v1/projects/{project}`.

use axum::Json;
use axum::body::Body;
use axum::extract::State;
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;

use super::Reply;
use crate::model::RowName;
use crate::protocol::{ChangeList, CommitList, Receipt, Series};
use crate::report::Format;
use crate::service::{Holder, SeriesQuery, compute};
use crate::web::App;
use crate::web::extract::{DEFAULT_LIMIT, Params, Segments, upload};

pub(super) async fn submit(
    State(app): State<App>,
    holder: Holder,
    Segments(project): Segments<String>,
    params: Params,
    body: Body,
) -> Reply<(StatusCode, Json<Receipt>)> {
    let writer = app.service.writer(holder, &project).await?;
    let merge = params.choice("merge")?.unwrap_or_default();
    let (body, _permit) = upload(&app, body).await?;
    Ok(acknowledge(app.service.submit(writer, body, merge).await?))
}

pub(super) fn acknowledge(receipt: Receipt) -> (StatusCode, Json<Receipt>) {
    (if receipt.stored > 0 { StatusCode::CREATED } else { StatusCode::OK }, Json(receipt))
}

pub(super) async fn commits(
    State(app): State<App>,
    Segments(project): Segments<String>,
    params: Params,
) -> Reply<Json<CommitList>> {
    Ok(Json(app.service.commits(&project, params.count("limit")?.unwrap_or(DEFAULT_LIMIT)).await?))
}

pub(super) async fn compare(
    State(app): State<App>,
    Segments(project): Segments<String>,
    params: Params,
) -> Reply<impl IntoResponse> {
    let format = params.choice("format")?.unwrap_or(Format::Json);
    let comparison = app.service.compare(&project, &params.compare_query()?).await?;
    Ok(([(header::CONTENT_TYPE, format.media_type())], compute(move || format.render(&comparison)).await?))
}

pub(super) async fn series(
    State(app): State<App>,
    Segments(project): Segments<String>,
    params: Params,
) -> Reply<Json<Series>> {
    let query = SeriesQuery {
        stat: params.required("stat")?,
        name: RowName { benchmark: params.required("benchmark")?, file: params.get("file")? },
        config: params.get("config")?,
        machine: params.get("machine")?,
    };
    Ok(Json(app.service.series(&project, &query).await?))
}

pub(super) async fn changes(
    State(app): State<App>,
    Segments(project): Segments<String>,
    params: Params,
) -> Reply<Json<ChangeList>> {
    Ok(Json(app.service.changes(&project, &params.changes_query()?).await?))
}
