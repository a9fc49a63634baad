//! Finding runs by their commits.

use std::collections::BTreeSet;

use anyhow::Result;
use rustc_hash::FxHashMap;

use super::header::{RunHeader, noise_window};
use super::sql;
use crate::analysis::HISTORY_RUNS;
use crate::db::Connection;
use crate::db::blob::results::Shape;
use crate::model::{CommitId, RunStatus, StreamId};
use crate::tracker::context::Tracker;
use crate::tracker::projects::Project;

/// How many commits back the runs for an estimate of noise are looked for.
pub(crate) const NOISE_LOOKBACK_COMMITS: usize = 2048;
/// How many commits one step back through the history takes in.
const COMMITS_PER_STEP: usize = HISTORY_RUNS;
/// How many of a stream's latest runs say which metrics it has.
const RECENT_RUNS: usize = 20;

/// Returns the runs in the order of `commits`, and then by stream. A run that is set aside comes before the current run.
pub(crate) async fn headers_with_status(
    db: &Connection,
    commits: &[CommitId],
    statuses: &[RunStatus],
    stream: Option<StreamId>,
) -> Result<Vec<RunHeader>> {
    let mut headers = sql::headers(db, commits, statuses, stream).await?;
    let positions: FxHashMap<CommitId, usize> = commits.iter().copied().zip(0..).collect();
    headers.sort_unstable_by(|a, b| {
        let [a, b] = [a, b].map(|run| (positions[&run.commit], &run.stream, run.status == RunStatus::Current, run.id));
        a.cmp(&b)
    });
    Ok(headers)
}

/// Returns the current runs in the order of `commits`, and then by stream.
pub(crate) async fn current_headers(tracker: &Tracker, commits: &[CommitId]) -> Result<Vec<RunHeader>> {
    headers_with_status(tracker.reader(), commits, &[RunStatus::Current], None).await
}

/// Returns the last of `commits` that has a wanted run.
pub(crate) async fn last_measured(
    tracker: &Tracker,
    commits: &[CommitId],
    is_wanted: &(dyn Fn(&RunHeader) -> bool + Sync),
) -> Result<Option<CommitId>> {
    let mut remaining = commits;
    // It is nearly always the very last commit.
    let mut step = 1;
    while !remaining.is_empty() {
        let batch;
        (remaining, batch) = remaining.split_at(remaining.len().saturating_sub(step));
        if let Some(run) = current_headers(tracker, batch).await?.into_iter().rfind(is_wanted) {
            return Ok(Some(run.commit));
        }
        step = COMMITS_PER_STEP;
    }
    Ok(None)
}

/// Returns the runs at the end of `commits`, oldest first. They are enough to fill the noise window of each of `runs`.
pub(crate) async fn recent_headers(
    tracker: &Tracker,
    commits: &[CommitId],
    runs: &[&RunHeader],
) -> Result<Vec<RunHeader>> {
    let mut headers = Vec::new();
    for batch in commits[commits.len().saturating_sub(NOISE_LOOKBACK_COMMITS)..].rchunks(COMMITS_PER_STEP) {
        let older = current_headers(tracker, batch).await?;
        headers.splice(..0, older);
        if runs.iter().all(|run| noise_window(&headers, run).len() == HISTORY_RUNS) {
            break;
        }
    }
    Ok(headers)
}

/// Returns the metrics that the latest runs of the project's streams have, in the order in which metrics are listed.
pub(crate) async fn recent_metric_names(tracker: &Tracker, project: &Project) -> Result<Vec<String>> {
    let mut names = BTreeSet::new();
    for (_, stream) in sql::streams(tracker.reader(), project.id).await? {
        for blob in sql::recent_shape_blobs(tracker.reader(), stream, RECENT_RUNS).await? {
            names.extend(Shape::unpack_metrics(&blob).unwrap_or_default());
        }
    }
    let mut names = Vec::from_iter(names);
    names.sort_by_cached_key(|name| project.catalog.listing_order(name));
    Ok(names)
}
