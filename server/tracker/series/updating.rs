//! Adding pending runs to the series.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use anyhow::Result;
use rustc_hash::FxHashSet;

use super::chunk::{PackedChunk, SeriesRun, update_chunk};
use super::fingerprint::Fingerprint;
use super::sql::{self, ChunkKey, PendingRun};
use crate::db::Connection;
use crate::db::blob::series::{COUNTER_ZEROS, chunk_of, unpack};
use crate::model::{CommitId, ProjectId, RunStatus, StreamId};
use crate::tracker::context::{Tracker, compute};
use crate::tracker::projects;
use crate::tracker::runs::{self, Detail};

/// These three limits bound how long one batch keeps submissions waiting. Shapes count because each may bring names, and
/// so series, of its own.
const RUNS_PER_BATCH: usize = 2048;
const STORED_BYTES_PER_BATCH: usize = 2 << 20;
const SHAPES_PER_BATCH: usize = 32;
/// Looking a series up by its name costs about twice as much as reading it along with the others.
const COST_OF_LOOKUP: usize = 2;

/// Adds one batch of the stream's pending runs. Returns whether there were any.
pub(crate) async fn update_series(tracker: &Tracker, project: ProjectId, stream: StreamId) -> Result<bool> {
    let (transaction, _) = projects::lock(tracker, project).await?;
    let batch = batch_by_chunk(sql::oldest_pending_runs(&transaction, stream, RUNS_PER_BATCH).await?);
    for (&chunk, pending) in &batch {
        add_to_chunk(tracker, &transaction, ChunkKey { stream, chunk }, pending).await?;
    }
    transaction.commit().await?;
    Ok(!batch.is_empty())
}

fn batch_by_chunk(pending: Vec<PendingRun>) -> BTreeMap<i64, Vec<PendingRun>> {
    let mut batch: BTreeMap<i64, Vec<PendingRun>> = BTreeMap::new();
    let mut bytes = 0;
    let mut shapes = FxHashSet::default();
    for run in pending {
        bytes += run.bytes;
        shapes.insert(run.shape);
        batch.entry(chunk_of(run.commit)).or_default().push(run);
        if bytes >= STORED_BYTES_PER_BATCH || shapes.len() >= SHAPES_PER_BATCH {
            break;
        }
    }
    batch
}

async fn add_to_chunk(tracker: &Tracker, db: &Connection, key: ChunkKey, pending: &[PendingRun]) -> Result<()> {
    let commits = FxHashSet::from_iter(pending.iter().map(|run| run.commit));
    let runs = load_current_runs(tracker, db, key.stream, &Vec::from_iter(commits.iter().copied())).await?;
    let stored = affected_series(db, key, &commits, &runs).await?;
    let update = compute(move || update_chunk(&stored, &commits, &runs)).await?;
    sql::write(db, key, update).await?;
    sql::mark_as_added(db, &Vec::from_iter(pending.iter().map(|run| run.id))).await
}

async fn load_current_runs(
    tracker: &Tracker,
    db: &Connection,
    stream: StreamId,
    commits: &[CommitId],
) -> Result<Vec<SeriesRun>> {
    let headers = runs::headers_with_status(db, commits, &[RunStatus::Current], Some(stream)).await?;
    let mut loaded =
        HashMap::<_, _>::from_iter(runs::load(tracker, db, &runs::ids_of(&headers), Detail::Totals, &[]).await?);
    let mut runs = Vec::new();
    for header in headers {
        // A damaged run gets no points. If it stayed pending, it would hold up every run after it.
        let mut totals = loaded.remove(&header.id).and_then(Result::ok).unwrap_or_default();
        let fingerprint = Fingerprint::of(&serde_json::to_string(&header.setup)?, header.shape, &totals);
        let is_wide = totals.is_wide();
        if is_wide {
            totals.columns.retain(|name, _| !totals.catalog.metric(name).is_of_a_pass(name));
        }
        runs.push(SeriesRun { commit: header.commit, fingerprint, is_wide, totals });
    }
    Ok(runs)
}

/// Reads the stored series of the chunk that may change when `commits` have these `runs`.
///
/// If the commits are in the chunk already, any series may lose a point. Otherwise only the series that the runs name can
/// change. Those are few among many in a project whose names come and go, and are then looked up by name.
async fn affected_series(
    db: &Connection,
    key: ChunkKey,
    commits: &FxHashSet<CommitId>,
    runs: &[SeriesRun],
) -> Result<Vec<PackedChunk>> {
    let mut stored = sql::run_series(db, key).await?;
    for chunk in &stored {
        if unpack(&chunk.blob)?.iter().any(|(commit, _)| commits.contains(commit)) {
            return sql::all_series(db, key).await;
        }
    }
    let mut metric_names = BTreeSet::from([COUNTER_ZEROS]);
    let mut benchmarks = BTreeSet::new();
    for run in runs {
        metric_names.extend(run.totals.columns.keys().map(String::as_str));
        benchmarks.extend(run.totals.names.iter().map(|name| name.benchmark.as_str()));
    }
    let cost_of_lookups = COST_OF_LOOKUP * metric_names.len() * benchmarks.len();
    if sql::count_series(db, key, cost_of_lookups).await? < cost_of_lookups {
        return sql::all_series(db, key).await;
    }
    stored.extend(sql::named_series(db, key, &Vec::from_iter(metric_names), &Vec::from_iter(benchmarks)).await?);
    Ok(stored)
}
