//! The queries for changes. A run that has yet to be searched for changes has `unexamined > 0`.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use anyhow::{Context, Result};

use super::types::{MetricSelection, PendingStream, StoredChange, UnsearchedRun};
use crate::db::PackedColumn::Plain;
use crate::db::{BulkInsert, Connection, FromRow, Json, PackedRows, Parameter, RowReader, composed_query, query};
use crate::model::{CommitId, ProjectId, RunId, StreamId};
use crate::tracker::context::compute;

const NAMES_PER_QUERY: usize = 200;
const CHANGES: PackedRows =
    PackedRows(&[Plain("config"), Plain("machine"), Plain("from_commit"), Plain("to_commit"), Plain("body")]);

impl FromRow for StoredChange {
    fn from_row(row: &mut RowReader) -> Result<StoredChange> {
        Ok(StoredChange { stream: row.read()?, from: row.read()?, to: row.read()?, change: row.read::<Json<_>>()?.0 })
    }
}

async fn unpack_changes(texts: Vec<String>) -> Result<Vec<StoredChange>> {
    compute(move || CHANGES.unpack(&texts.concat())).await.context("a stored change is damaged")
}

/// Returns the changes that end at one of `commits`, in the metrics that `pattern` selects, and the new setups there.
pub(crate) async fn ending_at(db: &Connection, commits: &[CommitId], pattern: &str) -> Result<Vec<StoredChange>> {
    let select = composed_query(format!(
        "SELECT {} FROM changes JOIN streams ON streams.id = stream
         WHERE to_commit IN ({{ids}}) AND (metric = '' OR (metric >= $1 AND metric <= $2))",
        CHANGES.aggregate()
    ));
    let select = match pattern.strip_suffix('*') {
        Some(prefix) => select.bind(prefix).bind(format!("{prefix}{}", char::MAX)),
        None => select.bind(pattern).bind(pattern),
    };
    unpack_changes(select.fetch_for_ids(db, commits).await?).await
}

/// Returns the changes between exactly these two commits.
pub(crate) async fn between(db: &Connection, from: CommitId, to: CommitId) -> Result<Vec<StoredChange>> {
    let select = query(
        "SELECT config, machine, from_commit, to_commit, body FROM changes JOIN streams ON streams.id = stream
         WHERE to_commit = $2 AND from_commit = $1",
    );
    select.bind(from).bind(to).fetch_all(db).await
}

/// Returns the changes of one metric, and the new setups, that end at a commit whose id is within `commits`.
pub(crate) async fn within(
    db: &Connection,
    stream: StreamId,
    metric_name: &str,
    commits: RangeInclusive<CommitId>,
) -> Result<Vec<StoredChange>> {
    let select = composed_query(format!(
        "SELECT {} FROM changes CROSS JOIN streams
         WHERE streams.id = $3 AND to_commit >= $1 AND to_commit <= $2 AND stream = $3 AND metric IN ($4, '')",
        CHANGES.aggregate()
    ));
    let select = select.bind(commits.start()).bind(commits.end()).bind(stream).bind(metric_name);
    unpack_changes(select.fetch_all(db).await?).await
}

impl FromRow for PendingStream {
    fn from_row(row: &mut RowReader) -> Result<PendingStream> {
        Ok(PendingStream {
            project: row.read()?,
            project_name: row.read()?,
            id: row.read()?,
            stream: row.read()?,
            version: row.read()?,
        })
    }
}

/// Returns the streams with new runs, in one project or in all.
pub(crate) async fn pending_streams(db: &Connection, project: Option<ProjectId>) -> Result<Vec<PendingStream>> {
    let select = query(
        "SELECT project, name, streams.id, config, machine, examinations FROM streams JOIN projects ON projects.id = project
         WHERE project = COALESCE($1, project) AND EXISTS (SELECT 1 FROM runs WHERE stream = streams.id AND unexamined > 0)",
    );
    select.bind(project).fetch_all(db).await
}

pub(crate) async fn unsearched_runs(db: &Connection, stream: StreamId, limit: usize) -> Result<Vec<UnsearchedRun>> {
    let select = query(
        "SELECT id, commit_id, unexamined, LENGTH(totals) FROM runs WHERE stream = $1 AND unexamined > 0 ORDER BY id LIMIT $2",
    );
    let rows = select.bind(stream).bind(limit).fetch_all(db).await?;
    Ok(rows.into_iter().map(|(id, commit, writes, bytes)| UnsearchedRun { id, commit, writes, bytes }).collect())
}

/// Returns the blobs of the shapes of the new runs. The latest other runs count too, because a counter that they have may
/// have fallen to zero.
pub(super) async fn shapes_around_new_runs(db: &Connection, stream: StreamId) -> Result<Vec<Vec<u8>>> {
    let select = query(
        "SELECT names FROM shapes WHERE id IN (SELECT shape FROM runs WHERE stream = $1 AND unexamined > 0)
             OR id IN (SELECT shape FROM runs WHERE stream = $1 ORDER BY id DESC LIMIT 500)",
    );
    select.bind(stream).fetch_all(db).await
}

/// Returns those of `commits` that have a run in the stream.
pub(super) async fn commits_with_runs(
    db: &Connection,
    stream: StreamId,
    commits: &[CommitId],
) -> Result<Vec<CommitId>> {
    let select = query(
        "SELECT commit_id FROM runs WHERE commit_id IN ({ids}) AND stream = $1 AND standing IN ('current', 'aside')",
    );
    select.bind(stream).fetch_for_ids(db, commits).await
}

/// Increases the stream's version, and returns whether it still had the expected one.
pub(super) async fn increase_version(db: &Connection, stream: &PendingStream) -> Result<bool> {
    let update = query("UPDATE streams SET examinations = examinations + 1 WHERE id = $1 AND examinations = $2");
    update.bind(stream.id).bind(stream.version).changes_any_row(db).await
}

/// What tells a change from the other changes of its stream.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct ChangeKey {
    pub from: CommitId,
    pub to: CommitId,
    pub metric_name: String,
}

impl FromRow for ChangeKey {
    fn from_row(row: &mut RowReader) -> Result<ChangeKey> {
        Ok(ChangeKey { from: row.read()?, to: row.read()?, metric_name: row.read()? })
    }
}

/// Returns the JSON of each change that ends at one of `commits`.
pub(super) async fn bodies(
    db: &Connection,
    stream: StreamId,
    commits: &[CommitId],
    metrics: &MetricSelection,
) -> Result<HashMap<ChangeKey, String>> {
    const SELECT: &str =
        "SELECT from_commit, to_commit, metric, body FROM changes WHERE to_commit IN ({ids}) AND stream = $1";
    let mut bodies: Vec<(ChangeKey, String)> = Vec::new();
    match metrics {
        MetricSelection::All => bodies = query(SELECT).bind(stream).fetch_for_ids(db, commits).await?,
        MetricSelection::Only(names) => {
            for names in names.chunks(NAMES_PER_QUERY) {
                let select = composed_query(format!("{SELECT} AND metric IN ({{metrics}})"));
                bodies.append(&mut select.bind(stream).bind_list("{metrics}", names).fetch_for_ids(db, commits).await?);
            }
        }
    }
    Ok(HashMap::from_iter(bodies))
}

pub(super) async fn upsert_all(db: &Connection, stream: StreamId, changes: Vec<(ChangeKey, String)>) -> Result<()> {
    let mut upsert = BulkInsert::new(
        "changes (to_commit, stream, metric, from_commit, body)",
        "ON CONFLICT (to_commit, stream, metric, from_commit) DO UPDATE SET body = excluded.body",
    );
    for (key, body) in changes {
        upsert.add([key.to.to_sql(), stream.to_sql(), key.metric_name.to_sql(), key.from.to_sql(), body.to_sql()]);
    }
    upsert.execute(db).await
}

pub(super) async fn delete(db: &Connection, stream: StreamId, key: ChangeKey) -> Result<()> {
    let delete = query("DELETE FROM changes WHERE to_commit = $1 AND stream = $2 AND metric = $3 AND from_commit = $4");
    delete.bind(key.to).bind(stream).bind(key.metric_name).bind(key.from).execute(db).await
}

/// Marks the runs as searched, unless they have been written again since they were read.
pub(super) async fn mark_searched(db: &Connection, runs: &[UnsearchedRun]) -> Result<()> {
    let mut by_writes: HashMap<i64, Vec<RunId>> = HashMap::new();
    for run in runs {
        by_writes.entry(run.writes).or_default().push(run.id);
    }
    for (writes, ids) in by_writes {
        let update = query("UPDATE runs SET unexamined = 0 WHERE id IN ({ids}) AND unexamined = $1");
        update.bind(writes).execute_for_ids(db, &ids).await?;
    }
    Ok(())
}

/// Whether a worker measured the commit's current run, with the setup that the stream's latest job had.
pub(super) async fn has_run_of_latest_setup(db: &Connection, commit: CommitId, stream: StreamId) -> Result<bool> {
    let select = query(
        "SELECT id FROM runs WHERE commit_id = $1 AND stream = $2 AND standing = 'current' AND by_job = 1
             AND setup = (SELECT setup FROM runs WHERE stream = $2 AND by_job = 1 ORDER BY id DESC LIMIT 1)",
    );
    select.bind(commit).bind(stream).exists(db).await
}
