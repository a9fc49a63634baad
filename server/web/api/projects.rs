//! What can be read of a project: its commits, comparisons, series and changes.

use axum::Json;
use axum::extract::State;
use axum::http::header;
use axum::response::{IntoResponse, Response};

use super::reply::{ApiResult, paginated};
use crate::model::{Aggregate, Comparison, RowName};
use crate::protocol::{ChangeList, CommitList, ProjectList, Series};
use crate::report::Format;
use crate::tracker::series::{self, SeriesQuery};
use crate::tracker::{comparisons, compute, explanations, history, projects};
use crate::web::app::App;
use crate::web::extract::PathParams;
use crate::web::params::Params;
use crate::web::site_url::SiteUrl;

/// List the projects that are not private
#[utoipa::path(
    get, path = "/api/v1/projects", operation_id = "projects",
    responses((status = 200, description = "By name.", body = ProjectList))
)]
pub(super) async fn list(State(app): State<App>) -> ApiResult<Json<ProjectList>> {
    Ok(Json(ProjectList { projects: projects::public_names(&app.tracker).await? }))
}

/// List the tracked branch's commits
#[utoipa::path(
    get, path = "/api/v1/projects/{project}/commits",
    params(("limit" = Option<usize>, Query), ("cursor" = Option<String>, Query)),
    responses((status = 200, description = "Newest first, unmeasured ones too.", body = CommitList))
)]
pub(super) async fn commits(
    State(app): State<App>,
    PathParams(project): PathParams<String>,
    params: Params,
) -> ApiResult<Response> {
    let limit = params.limit()?;
    let cursor = params.get("cursor")?;
    let list = history::list_commits(&app.tracker, &project, limit, cursor.as_deref()).await?;
    Ok(paginated(Json(&list), list.next.as_deref(), params))
}

/// Compare two commits, or two configs
///
/// A commit is named by its hash, a unique prefix or a branch.
#[utoipa::path(
    get, path = "/api/v1/projects/{project}/compare",
    params(
        ("from" = Option<String>, Query, description = "By default the nearest measured ancestor of `to`."),
        ("to" = Option<String>, Query, description = "By default the newest measured commit."),
        ("stat" = Option<Vec<String>>, Query, description = "A metric, or a prefix that ends in `*`. By default all."),
        ("config" = Option<String>, Query), ("machine" = Option<String>, Query),
        ("from_config" = Option<String>, Query, description = "The old side's config, in an experiment."),
        ("to_config" = Option<String>, Query, description = "The new side's."),
        ("details" = Option<String>, Query, description = "`1` adds each benchmark's files."),
        ("aggregate" = Option<Aggregate>, Query, description = "Which of several samples is compared."),
        ("filter" = Option<String>, Query, description = "A regular expression to find in benchmarks' names."),
        ("filter_short" = Option<f64>, Query, description = "Leaves out times of fewer seconds than this."),
        ("declare" = Option<Vec<String>>, Query, description = "Declares a metric, as in `latency.p99=lower,unit=ms`."),
        ("cause" = Option<String>, Query, description = "`1` adds the worst file, and what is known of its functions."),
        ("format" = Option<Format>, Query, description = "By default `json`."),
    ),
    responses((
        status = 200, description = "One table for each metric, config and machine.",
        content((Comparison = "application/json"), (String = "text/plain"), (String = "text/markdown"), (String = "text/csv"))
    ))
)]
pub(super) async fn compare(
    State(app): State<App>,
    PathParams(project): PathParams<String>,
    site: SiteUrl,
    params: Params,
) -> ApiResult<impl IntoResponse> {
    let format = params.choice("format")?.unwrap_or(Format::Json);
    let mut comparison = comparisons::compare(&app.tracker, &project, &params.compare_query()?).await?;
    if params.flag("cause")? {
        comparison.cause = explanations::worst_cause(&app.tracker, &project, &comparison).await?;
        comparison.cause.iter_mut().for_each(|cause| site.complete(cause));
    }
    Ok(([(header::CONTENT_TYPE, format.media_type())], compute(move || format.render(&comparison)).await?))
}

/// Read one benchmark's values along the tracked branch
///
/// `config` and `machine` are needed where there are several. A counter that no run has gives 404.
#[utoipa::path(
    get, path = "/api/v1/projects/{project}/series",
    params(
        ("stat" = String, Query, description = "The metric."),
        ("benchmark" = String, Query, description = "The benchmark."),
        ("file" = Option<String>, Query, description = "One of its files."),
        ("config" = Option<String>, Query), ("machine" = Option<String>, Query),
    ),
    responses((status = 200, description = "The best sample of every run, oldest first.", body = Series))
)]
pub(super) async fn series(
    State(app): State<App>,
    PathParams(project): PathParams<String>,
    params: Params,
) -> ApiResult<Json<Series>> {
    let query = SeriesQuery {
        metric_name: params.required("stat")?,
        name: RowName { benchmark: params.required("benchmark")?, file: params.get("file")? },
        config: params.get("config")?,
        machine: params.get("machine")?,
    };
    Ok(Json(series::read_series(&app.tracker, &project, &query).await?))
}

/// List the changes that were found
#[utoipa::path(
    get, path = "/api/v1/projects/{project}/changes",
    params(
        ("stat" = Option<String>, Query, description = "A metric, or a prefix that ends in `*`."),
        ("config" = Option<String>, Query), ("machine" = Option<String>, Query),
        ("limit" = Option<usize>, Query), ("cursor" = Option<String>, Query),
    ),
    responses((status = 200, description = "One entry for each range of commits and metric.", body = ChangeList))
)]
pub(super) async fn changes(
    State(app): State<App>,
    PathParams(project): PathParams<String>,
    site: SiteUrl,
    params: Params,
) -> ApiResult<Response> {
    let mut list =
        history::page_of_changes(&app.tracker, &project, &params.changes_query()?, params.get("cursor")?.as_deref())
            .await?;
    list.changes.iter_mut().flat_map(|change| &mut change.cause).for_each(|cause| site.complete(cause));
    Ok(paginated(Json(&list), list.next.as_deref(), params))
}
