//! The queries for series. A run that is not yet in the series has `analysed = 0`.

use std::ops::RangeInclusive;

use anyhow::Result;

use super::chunk::{ChunkUpdate, PackedChunk};
use crate::db::blob::series::{FINGERPRINTS, WIDE_RUNS};
use crate::db::{BulkInsert, Connection, FromRow, Parameter, RowReader, query};
use crate::model::{CommitId, ProjectId, RunId, ShapeId, StreamId};

const NAMES_PER_QUERY: usize = 200;

/// One chunk of all the series of a stream.
#[derive(Clone, Copy)]
pub(super) struct ChunkKey {
    pub stream: StreamId,
    pub chunk: i64,
}

impl FromRow for PackedChunk {
    fn from_row(row: &mut RowReader) -> Result<PackedChunk> {
        Ok(PackedChunk { metric_name: row.read()?, benchmark: row.read()?, blob: row.read()? })
    }
}

pub(crate) async fn streams_with_pending_runs(db: &Connection) -> Result<Vec<(ProjectId, StreamId)>> {
    query(
        "SELECT project, id FROM streams WHERE EXISTS (SELECT 1 FROM runs WHERE stream = streams.id AND analysed = 0)",
    )
    .fetch_all(db)
    .await
}

pub(super) struct PendingRun {
    pub id: RunId,
    pub commit: CommitId,
    pub shape: ShapeId,
    /// The stored size of its totals.
    pub bytes: usize,
}

pub(super) async fn oldest_pending_runs(db: &Connection, stream: StreamId, limit: usize) -> Result<Vec<PendingRun>> {
    let select = query(
        "SELECT id, commit_id, shape, LENGTH(totals) FROM runs WHERE stream = $1 AND analysed = 0 ORDER BY id LIMIT $2",
    );
    let rows = select.bind(stream).bind(limit).fetch_all(db).await?;
    Ok(rows.into_iter().map(|(id, commit, shape, bytes)| PendingRun { id, commit, shape, bytes }).collect())
}

pub(super) async fn mark_as_added(db: &Connection, runs: &[RunId]) -> Result<()> {
    query("UPDATE runs SET analysed = 1 WHERE id IN ({ids})").execute_for_ids(db, runs).await
}

/// Returns the two series that describe the runs themselves.
pub(super) async fn run_series(db: &Connection, key: ChunkKey) -> Result<Vec<PackedChunk>> {
    let select = query(
        "SELECT metric, benchmark, points FROM series WHERE stream = $1 AND metric IN ($3, $4) AND benchmark = '' AND chunk = $2",
    );
    select.bind(key.stream).bind(key.chunk).bind(FINGERPRINTS).bind(WIDE_RUNS).fetch_all(db).await
}

/// Counts the series in the chunk, but no further than `limit`.
pub(super) async fn count_series(db: &Connection, key: ChunkKey, limit: usize) -> Result<usize> {
    let select =
        query("SELECT COUNT(*) FROM (SELECT 1 FROM series WHERE stream = $1 AND chunk = $2 LIMIT $3) first_ones");
    select.bind(key.stream).bind(key.chunk).bind(limit).fetch_one(db).await
}

pub(super) async fn all_series(db: &Connection, key: ChunkKey) -> Result<Vec<PackedChunk>> {
    let select = query("SELECT metric, benchmark, points FROM series WHERE stream = $1 AND chunk = $2");
    select.bind(key.stream).bind(key.chunk).fetch_all(db).await
}

/// Returns the series of each of these metrics for each of these benchmarks.
pub(super) async fn named_series(
    db: &Connection,
    key: ChunkKey,
    metric_names: &[&str],
    benchmarks: &[&str],
) -> Result<Vec<PackedChunk>> {
    let mut series = Vec::new();
    for metric_names in metric_names.chunks(NAMES_PER_QUERY) {
        for benchmarks in benchmarks.chunks(NAMES_PER_QUERY) {
            // `chunk + 0` keeps the database from choosing the index that lists all the series of the chunk.
            let select = query(
                "SELECT metric, benchmark, points FROM series
                 WHERE stream = $1 AND chunk + 0 = $2 AND metric IN ({metrics}) AND benchmark IN ({benchmarks})",
            );
            let select = select.bind(key.stream).bind(key.chunk).bind_list("{metrics}", metric_names);
            series.extend(select.bind_list("{benchmarks}", benchmarks).fetch_all::<PackedChunk>(db).await?);
        }
    }
    Ok(series)
}

pub(super) async fn write(db: &Connection, key: ChunkKey, update: ChunkUpdate) -> Result<()> {
    let mut upsert = BulkInsert::new(
        "series (stream, metric, benchmark, chunk, points)",
        "ON CONFLICT (stream, metric, benchmark, chunk) DO UPDATE SET points = excluded.points",
    );
    for PackedChunk { metric_name, benchmark, blob } in update.written {
        upsert.add([key.stream.to_sql(), metric_name.to_sql(), benchmark.to_sql(), key.chunk.to_sql(), blob.to_sql()]);
    }
    upsert.execute(db).await?;
    for (metric_name, benchmark) in update.emptied {
        let delete = query("DELETE FROM series WHERE stream = $1 AND metric = $2 AND benchmark = $3 AND chunk = $4");
        delete.bind(key.stream).bind(metric_name).bind(benchmark).bind(key.chunk).execute(db).await?;
    }
    Ok(())
}

/// A commit, and its current run in some stream if it has one.
pub(super) type CommitAndRun = (CommitId, Option<RunId>);

/// Returns the commits that have pending runs in the stream. A commit may come more than once.
pub(super) async fn pending_commits(db: &Connection, stream: StreamId) -> Result<Vec<CommitAndRun>> {
    let select = query(
        "SELECT commit_id, (SELECT id FROM runs others WHERE others.commit_id = runs.commit_id
             AND others.stream = runs.stream AND others.standing = 'current') AS current_run
         FROM runs WHERE stream = $1 AND analysed = 0",
    );
    select.bind(stream).fetch_all(db).await
}

pub(super) async fn current_runs_of(
    db: &Connection,
    stream: StreamId,
    commits: &[CommitId],
) -> Result<Vec<CommitAndRun>> {
    let select =
        query("SELECT commit_id, id FROM runs WHERE commit_id IN ({ids}) AND stream = $1 AND standing = 'current'");
    select.bind(stream).fetch_for_ids(db, commits).await
}

pub(super) async fn all_current_runs(db: &Connection, stream: StreamId) -> Result<Vec<CommitAndRun>> {
    query("SELECT commit_id, id FROM runs WHERE stream = $1 AND standing = 'current'").bind(stream).fetch_all(db).await
}

/// Returns the chunks that one benchmark has in the two series `zeros` and `metric_name`, in that order.
pub(super) async fn chunks_of_benchmark(
    db: &Connection,
    stream: StreamId,
    zeros: &str,
    metric_name: &str,
    benchmark: &str,
    chunks: &RangeInclusive<i64>,
) -> Result<Vec<Vec<u8>>> {
    let select = query(
        "SELECT points FROM series WHERE stream = $1 AND metric IN ($2, $3) AND benchmark = $4
             AND chunk >= $5 AND chunk <= $6 ORDER BY metric",
    );
    let select = select.bind(stream).bind(zeros).bind(metric_name).bind(benchmark);
    select.bind(chunks.start()).bind(chunks.end()).fetch_all(db).await
}

/// Returns the chunks that all benchmarks have of one metric, each with its benchmark.
pub(super) async fn chunks_of_metric(
    db: &Connection,
    stream: StreamId,
    metric_name: &str,
    chunks: &RangeInclusive<i64>,
) -> Result<Vec<(String, Vec<u8>)>> {
    let select =
        query("SELECT benchmark, points FROM series WHERE stream = $1 AND metric = $2 AND chunk >= $3 AND chunk <= $4");
    select.bind(stream).bind(metric_name).bind(chunks.start()).bind(chunks.end()).fetch_all(db).await
}

pub(super) async fn has_series(db: &Connection, stream: StreamId, metric_name: &str) -> Result<bool> {
    query("SELECT chunk FROM series WHERE stream = $1 AND metric = $2 LIMIT 1")
        .bind(stream)
        .bind(metric_name)
        .exists(db)
        .await
}

/// `streams` must not be empty.
pub(super) async fn pending_in_streams(db: &Connection, streams: &[StreamId]) -> Result<Vec<(StreamId, CommitId)>> {
    let select = query("SELECT stream, commit_id FROM runs WHERE stream IN ({ids}) AND analysed = 0");
    select.with_ids(streams).keep_prepared().fetch_all(db).await
}

/// `streams` must not be empty.
pub(super) async fn fingerprint_chunks(
    db: &Connection,
    streams: &[StreamId],
    chunks: &RangeInclusive<i64>,
) -> Result<Vec<(StreamId, Vec<u8>)>> {
    let select = query(
        "SELECT stream, points FROM series
         WHERE stream IN ({ids}) AND metric = $1 AND benchmark = '' AND chunk >= $2 AND chunk <= $3",
    );
    select
        .with_ids(streams)
        .keep_prepared()
        .bind(FINGERPRINTS)
        .bind(chunks.start())
        .bind(chunks.end())
        .fetch_all(db)
        .await
}
