//! The queries that read runs.

use std::collections::HashSet;
use std::sync::Arc;

use anyhow::Result;

use crate::db::PackedColumn::Plain;
use crate::db::blob::series::WIDE_RUNS;
use crate::db::{Connection, FromRow, Json, PackedRows, RowReader, composed_query, query};
use crate::model::{CommitId, ProjectId, RunId, RunStatus, Setup, ShapeId, Stream, StreamId, digest};
use crate::tracker::projects::Declarations;
use crate::tracker::runs::encoding::PackedFiles;
use crate::tracker::runs::header::RunHeader;
use crate::tracker::runs::merge_rules::{CurrentRun, PastSubmission};

/// Runs that share a stream, a setup, a status and a note.
struct HeaderGroup {
    stream: Arc<Stream>,
    setup: Arc<Setup>,
    status: RunStatus,
    note: Option<String>,
    packed_runs: String,
}

impl FromRow for HeaderGroup {
    fn from_row(row: &mut RowReader) -> Result<HeaderGroup> {
        Ok(HeaderGroup {
            stream: Arc::new(row.read()?),
            setup: row.read::<Json<_>>()?.0,
            status: row.read()?,
            note: row.read()?,
            packed_runs: row.read()?,
        })
    }
}

/// Returns the runs of `commits` that have one of the `statuses`, in any order.
pub(crate) async fn headers(
    db: &Connection,
    commits: &[CommitId],
    statuses: &[RunStatus],
    stream: Option<StreamId>,
) -> Result<Vec<RunHeader>> {
    const RUNS: PackedRows = PackedRows(&[Plain("id"), Plain("commit_id"), Plain("shape"), Plain("has_values")]);
    let select = composed_query(format!(
        "SELECT config, machine, setup, standing, note, packed_runs FROM (
             SELECT stream, setup, standing, note, {} AS packed_runs FROM runs
             WHERE commit_id IN ({{ids}}) AND stream = COALESCE($1, stream) AND standing IN ({{statuses}})
             GROUP BY stream, setup, note, standing
         ) alike JOIN streams ON streams.id = stream",
        RUNS.aggregate()
    ));
    let groups: Vec<HeaderGroup> =
        select.bind(stream).bind_list("{statuses}", statuses).fetch_for_ids(db, commits).await?;
    let mut headers = Vec::new();
    for HeaderGroup { stream, setup, status, note, packed_runs } in groups {
        for (id, commit, shape, has_values) in RUNS.unpack(&packed_runs)? {
            let (stream, setup, note) = (stream.clone(), setup.clone(), note.clone());
            headers.push(RunHeader { id, commit, stream, setup, status, shape, has_values, note });
        }
    }
    Ok(headers)
}

pub(crate) struct RunBlob {
    pub run: RunId,
    pub shape: ShapeId,
    pub blob: Vec<u8>,
}

impl FromRow for RunBlob {
    fn from_row(row: &mut RowReader) -> Result<RunBlob> {
        Ok(RunBlob { run: row.read()?, shape: row.read()?, blob: row.read()? })
    }
}

pub(crate) async fn totals_blobs(db: &Connection, runs: &[RunId]) -> Result<Vec<RunBlob>> {
    query("SELECT id, shape, totals FROM runs WHERE id IN ({ids})").fetch_for_ids(db, runs).await
}

pub(crate) async fn files_blobs(db: &Connection, runs: &[RunId]) -> Result<Vec<RunBlob>> {
    query("SELECT id, shape, columns FROM runs WHERE id IN ({ids})").fetch_for_ids(db, runs).await
}

pub(in crate::tracker::runs) async fn packed_files(db: &Connection, run: RunId) -> Result<PackedFiles> {
    let select = query("SELECT names, columns FROM runs JOIN shapes ON shapes.id = shape WHERE runs.id = $1");
    let (shape, files) = select.bind(run).fetch_one(db).await?;
    Ok(PackedFiles { shape, files })
}

/// Returns the hash of the run's commit, and the run's stream.
pub(crate) async fn commit_and_stream(db: &Connection, run: RunId) -> Result<(String, Stream)> {
    let select = query(
        "SELECT hash, config, machine FROM runs JOIN commits ON commits.id = commit_id JOIN streams ON streams.id = stream
         WHERE runs.id = $1",
    );
    select.bind(run).fetch_one(db).await
}

/// Returns the declarations of the project that `run` belongs to.
pub(crate) async fn declarations_for(db: &Connection, run: RunId) -> Result<Declarations> {
    let select = query(
        "SELECT declared_by_settings, declared_by_runs FROM projects
         WHERE id = (SELECT project FROM streams WHERE id = (SELECT stream FROM runs WHERE id = $1))",
    );
    select.bind(run).fetch_one(db).await
}

/// Whether a run of the project may have values of the metric. A wide run, or a run that is not yet in the series, may have
/// any metric.
pub(crate) async fn may_have_metric(db: &Connection, project: ProjectId, metric_name: &str) -> Result<bool> {
    let select = query(
        "SELECT id FROM streams WHERE project = $1
             AND (EXISTS (SELECT 1 FROM series WHERE stream = streams.id AND metric IN ($2, $3))
                 OR EXISTS (SELECT 1 FROM runs WHERE stream = streams.id AND analysed = 0))
         LIMIT 1",
    );
    select.bind(project).bind(metric_name).bind(WIDE_RUNS).exists(db).await
}

/// Returns the newest runs with ids up to `through`, each with the stored size of its files.
pub(crate) async fn sizes_through(
    db: &Connection,
    project: ProjectId,
    through: RunId,
    limit: usize,
) -> Result<Vec<(RunId, usize)>> {
    let select = query(
        "SELECT runs.id, CAST(LENGTH(columns) AS BIGINT) FROM runs CROSS JOIN streams
         WHERE streams.id = stream AND streams.project = $1 AND runs.id <= $2 ORDER BY runs.id DESC LIMIT $3",
    );
    select.bind(project).bind(through).bind(limit).fetch_all(db).await
}

/// The commit and the stream that a run belongs to.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct RunSlot {
    pub commit: CommitId,
    pub stream: StreamId,
}

impl FromRow for RunSlot {
    fn from_row(row: &mut RowReader) -> Result<RunSlot> {
        Ok(RunSlot { commit: row.read()?, stream: row.read()? })
    }
}

pub(crate) async fn occupied_slots(db: &Connection, commits: &[CommitId]) -> Result<Vec<RunSlot>> {
    query("SELECT commit_id, stream FROM runs WHERE commit_id IN ({ids})").fetch_for_ids(db, commits).await
}

pub(in crate::tracker::runs) async fn current_run(db: &Connection, slot: RunSlot) -> Result<Option<CurrentRun>> {
    let select = query(
        "SELECT id, setup, has_values, by_job FROM runs WHERE commit_id = $1 AND stream = $2 AND standing = 'current'",
    );
    let row = select.bind(slot.commit).bind(slot.stream).fetch_optional(db).await?;
    Ok(row.map(|(id, setup, has_values, is_by_job)| CurrentRun { id, setup, has_values, is_by_job }))
}

pub(in crate::tracker::runs) async fn past_submissions(db: &Connection, slot: RunSlot) -> Result<Vec<PastSubmission>> {
    let select = query(
        "SELECT id, standing, digest FROM runs JOIN submissions ON run = runs.id WHERE commit_id = $1 AND stream = $2",
    );
    let rows = select.bind(slot.commit).bind(slot.stream).fetch_all(db).await?;
    Ok(rows.into_iter().map(|(run, run_status, digest)| PastSubmission { run, run_status, digest }).collect())
}

const IS_INCREMENTAL: &str = "standing = 'current' AND by_job = 1 AND clean = 0";

/// Returns the id and the setup of the current run, if a worker measured it on an incremental build.
pub(crate) async fn incremental_run(db: &Connection, slot: RunSlot) -> Result<Option<(RunId, String)>> {
    let select =
        composed_query(format!("SELECT id, setup FROM runs WHERE commit_id = $1 AND stream = $2 AND {IS_INCREMENTAL}"));
    select.bind(slot.commit).bind(slot.stream).fetch_optional(db).await
}

/// Returns the commits and streams whose current run a worker measured on an incremental build.
pub(crate) async fn incremental_runs(db: &Connection, commits: &[CommitId]) -> Result<HashSet<(CommitId, Stream)>> {
    let select = composed_query(format!(
        "SELECT commit_id, config, machine FROM runs JOIN streams ON streams.id = stream
         WHERE commit_id IN ({{ids}}) AND {IS_INCREMENTAL}"
    ));
    Ok(HashSet::from_iter(select.fetch_for_ids(db, commits).await?))
}

/// Returns the configs in which `commit` has a current run, in one pool or in any.
pub(crate) async fn measured_configs(db: &Connection, commit: CommitId, machine: Option<&str>) -> Result<Vec<String>> {
    let select = query(
        "SELECT config FROM runs JOIN streams ON streams.id = stream
         WHERE commit_id = $1 AND standing = 'current' AND machine = COALESCE($2, machine)",
    );
    select.bind(commit).bind(machine).fetch_all(db).await
}

/// Returns a text that differs between runs, and that changes when a run's values are replaced or gain samples.
pub(crate) async fn version(db: &Connection, run: RunId) -> Result<String> {
    let select = query("SELECT digest FROM submissions WHERE run = $1 ORDER BY digest");
    let digests: Vec<String> = select.bind(run).fetch_all(db).await?;
    Ok(digest([run.to_string(), digests.concat()]))
}
