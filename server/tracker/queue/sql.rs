//! The queries that planning needs, besides those of the `jobs` feature.

use std::collections::{HashMap, HashSet};

use anyhow::Result;

use super::survey::RunSummary;
use crate::db::{Connection, Json, query};
use crate::model::{CommitId, ProjectId, RunStatus, Setup, Stream};

pub(super) async fn is_stale(db: &Connection, project: ProjectId) -> Result<bool> {
    query("SELECT stale FROM projects WHERE id = $1").bind(project).fetch_one(db).await
}

pub(super) async fn mark_planned(db: &Connection, project: ProjectId, bisections: usize, backlog: usize) -> Result<()> {
    let update = query("UPDATE projects SET stale = 0, bisections = $2, backlog = $3 WHERE id = $1");
    update.bind(project).bind(bisections).bind(backlog).execute(db).await
}

/// What is unfinished in a project.
pub(crate) struct PendingWork {
    /// Whether the next two counts may be out of date.
    pub is_stale: bool,
    pub bisections: i64,
    pub backlog: i64,
    /// The runs that wait for change detection, for the series, or for new totals.
    pub new_runs: i64,
}

/// This is one statement, so that work which passes from one count to another is in at least one of them.
pub(crate) async fn pending_work(db: &Connection, project: ProjectId) -> Result<PendingWork> {
    let select = query(
        "SELECT stale, bisections, backlog, (SELECT COUNT(*) FROM runs JOIN streams ON streams.id = stream
             WHERE streams.project = $1 AND unexamined > 0)
             + (SELECT COUNT(*) FROM runs JOIN streams ON streams.id = stream
                WHERE streams.project = $1 AND analysed = 0 AND unexamined = 0)
             + CASE WHEN outdated_through = 0 THEN 0 ELSE (SELECT COUNT(*) FROM runs JOIN streams ON streams.id = stream
                WHERE streams.project = $1 AND runs.id <= outdated_through AND analysed = 1 AND unexamined = 0) END
         FROM projects WHERE id = $1",
    );
    let (is_stale, bisections, backlog, new_runs) = select.bind(project).fetch_one(db).await?;
    Ok(PendingWork { is_stale, bisections, backlog, new_runs })
}

pub(super) async fn run_summaries(db: &Connection, commits: &[CommitId]) -> Result<HashMap<CommitId, Vec<RunSummary>>> {
    let select = query(
        "SELECT commit_id, config, machine, standing, unexamined FROM runs JOIN streams ON streams.id = stream
         WHERE commit_id IN ({ids})",
    );
    let rows: Vec<(CommitId, Stream, RunStatus, bool)> = select.fetch_for_ids(db, commits).await?;
    let mut runs: HashMap<CommitId, Vec<RunSummary>> = HashMap::new();
    for (commit, stream, status, is_unsearched) in rows {
        runs.entry(commit).or_default().push(RunSummary {
            stream,
            is_current: status == RunStatus::Current,
            is_unsearched,
        });
    }
    Ok(runs)
}

/// Returns the setup of the last run that a worker added to each stream.
pub(super) async fn latest_setups(db: &Connection, project: ProjectId) -> Result<HashMap<Stream, Setup>> {
    let select = query(
        "SELECT config, machine, (SELECT setup FROM runs WHERE stream = streams.id AND by_job = 1 AND standing <> 'invalid'
             ORDER BY runs.id DESC LIMIT 1)
         FROM streams WHERE project = $1",
    );
    let rows: Vec<(Stream, Option<Json<Setup>>)> = select.bind(project).fetch_all(db).await?;
    Ok(rows.into_iter().filter_map(|(stream, setup)| Some((stream, setup?.0))).collect())
}

/// Returns the setups of the runs with values that `commits` have in `stream`.
pub(super) async fn setups_with_values(
    db: &Connection,
    commits: &[CommitId],
    stream: &Stream,
) -> Result<Vec<(CommitId, String)>> {
    let select = query(
        "SELECT commit_id, setup FROM runs JOIN streams ON streams.id = stream
         WHERE commit_id IN ({ids}) AND config = $1 AND machine = $2 AND standing IN ('current', 'aside') AND has_values = 1",
    );
    select.bind(&stream.config).bind(&stream.machine).fetch_for_ids(db, commits).await
}

/// Returns the commits and machines with a current run in which every file failed.
pub(super) async fn runs_without_values(
    db: &Connection,
    commits: &[CommitId],
) -> Result<HashSet<(CommitId, Option<String>)>> {
    let select = query(
        "SELECT commit_id, machine FROM runs JOIN streams ON streams.id = stream
         WHERE commit_id IN ({ids}) AND has_values = 0 AND standing = 'current'",
    );
    Ok(HashSet::from_iter(select.fetch_for_ids(db, commits).await?))
}
