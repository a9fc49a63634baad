//! Projects: finding and creating them, locking them for a write, and what they declare and watch.

mod project;
pub(super) mod sql;

use anyhow::Result;
pub(super) use project::{Declarations, Project};

use super::context::Tracker;
use crate::analysis::is_selected;
use crate::db::Transaction;
use crate::model::{Catalog, ErrorCode, ProjectId, abridged_list, limits};

async fn find(tracker: &Tracker, name: &str) -> Result<Option<Project>> {
    if limits::check_project_name(name).is_err() {
        return Ok(None);
    }
    sql::by_name(tracker.reader(), name).await
}

/// Returns the project called `name`, or an API error that lists the projects.
pub(super) async fn get(tracker: &Tracker, name: &str) -> Result<Project> {
    if let Some(project) = find(tracker, name).await? {
        return Ok(project);
    }
    let known = abridged_list(public_names(tracker).await?);
    Err(ErrorCode::NotFound.with_message(format!("there is no project {name:?}; the projects are: {known}")))
}

pub(crate) async fn exists(tracker: &Tracker, name: &str) -> bool {
    find(tracker, name).await.is_ok_and(|project| project.is_some())
}

/// A project that does not exist is not private. The use case that is asked about it says that it is missing.
pub(crate) async fn is_private(tracker: &Tracker, name: &str) -> Result<bool> {
    Ok(find(tracker, name).await?.is_some_and(|project| project.is_private))
}

/// Lists the projects that anybody may read.
pub(crate) async fn public_names(tracker: &Tracker) -> Result<Vec<String>> {
    let projects = sql::all(tracker.reader()).await?;
    Ok(projects.into_iter().filter(|project| !project.is_private).map(|project| project.name).collect())
}

pub(crate) async fn create_if_new(tracker: &Tracker, name: &str) -> Result<ProjectId> {
    limits::check_project_name(name).map_err(anyhow::Error::msg)?;
    sql::insert_if_new(tracker.db.writer(), name).await
}

/// Begins a transaction that has the project to itself.
pub(super) async fn lock(tracker: &Tracker, id: ProjectId) -> Result<(Transaction, Project)> {
    let transaction = tracker.db.begin().await?;
    let project = sql::lock(&transaction, id).await?;
    Ok((transaction, project))
}

/// Like [`lock`], for a write that may change what should be measured next. The queue is marked stale, and so it is
/// planned again before it is next read.
pub(super) async fn lock_and_replan(tracker: &Tracker, id: ProjectId) -> Result<(Transaction, Project)> {
    let transaction = tracker.db.begin().await?;
    let project = sql::mark_queue_stale(&transaction, id).await?;
    Ok((transaction, project))
}

/// Returns the project's catalog as it is now.
pub(super) async fn catalog(tracker: &Tracker, id: ProjectId) -> Result<Catalog> {
    Ok(sql::declarations(tracker.reader(), id).await?.catalog())
}

/// Replaces what the settings declare of the project's metrics.
pub(super) async fn declare_metrics(tracker: &Tracker, id: ProjectId, declared: &Catalog) -> Result<()> {
    let (transaction, project) = lock(tracker, id).await?;
    sql::set_declared_by_settings(&transaction, id, declared).await?;
    if !sql::declarations(&transaction, id).await?.catalog().agrees_with(&project.catalog) {
        sql::outdate_all_totals(&transaction, id).await?;
    }
    transaction.commit().await
}

/// Whether the project watches the metric, and a relative change of `size` is above the minimum that it has set.
pub(super) fn is_watched(tracker: &Tracker, project: &str, metric_name: &str, size: f64) -> bool {
    let Some(settings) = tracker.settings.projects.get(project) else { return false };
    settings
        .watch
        .iter()
        .any(|(pattern, minimum)| is_selected(std::slice::from_ref(pattern), metric_name) && size > minimum.0)
}

/// Returns the first of `metric_names` that the project watches, or else the first of all.
pub(crate) fn default_metric<'a>(tracker: &Tracker, project: &str, metric_names: &'a [String]) -> Option<&'a str> {
    let watched = metric_names.iter().find(|name| is_watched(tracker, project, name, f64::INFINITY));
    watched.or(metric_names.first()).map(String::as_str)
}

/// Whether the server builds the project's compiler itself, so that a build can be clean or incremental.
pub(super) fn has_build(tracker: &Tracker, project: &str) -> bool {
    tracker.settings.projects.get(project).is_some_and(|settings| settings.plan.build.is_some())
}
