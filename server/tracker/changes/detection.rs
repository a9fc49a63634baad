//! Detecting changes around new runs, one window at a time.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use anyhow::{Context, Result};
use rustc_hash::{FxHashMap, FxHashSet};

use super::confirmation::{confirm_outliers, confirmations};
use super::sql::{self, ChangeKey};
use super::types::{MetricSelection, PendingStream, UnsearchedRun};
use crate::analysis::{self, DetectedChange, Detection, DetectionWindow, Observation};
use crate::db::IDS_PER_QUERY;
use crate::db::blob::results::Shape;
use crate::model::{CommitId, JobState, ProjectId, RunStatus};
use crate::tracker::commits::{self, Mainline};
use crate::tracker::context::{Progress, Tracker, compute};
use crate::tracker::projects;
use crate::tracker::runs::{self, Detail};

/// How many new runs of a stream one call starts from.
const MOST_NEW_RUNS: usize = 200_000;
/// How many bytes of stored totals the new runs of one window may have.
const BYTES_PER_WINDOW: usize = 16 << 20;
/// A change in a counter of a wide run lists only this many of the benchmarks that moved.
const BENCHMARKS_PER_WIDE_CHANGE: usize = 20;

/// Searches up to `most_windows` windows in each stream that has new runs, in one project or in all.
pub(crate) async fn detect_changes(
    tracker: &Tracker,
    project: Option<ProjectId>,
    most_windows: usize,
) -> Result<Progress> {
    let mut progress = Progress::default();
    for pending in sql::pending_streams(tracker.reader(), project).await? {
        let name = format!("{} of {}", pending.stream, pending.project_name);
        let outcome = detect_in_stream(tracker, pending, most_windows).await;
        progress.record(outcome.with_context(|| format!("cannot detect changes in {name}")));
    }
    Ok(progress)
}

async fn detect_in_stream(tracker: &Tracker, mut pending: PendingStream, most_windows: usize) -> Result<()> {
    // The new runs are read before the mainline and the values, so that a later write is searched again.
    let mut new_runs = sql::unsearched_runs(tracker.reader(), pending.id, MOST_NEW_RUNS).await?;
    let mainline = commits::cached_mainline(tracker, pending.project).await?;
    let history = history_around(tracker, &pending, &mainline, &new_runs).await?;
    let positions: FxHashMap<CommitId, usize> = history.iter().copied().zip(0..).collect();
    let runs_per_window = BYTES_PER_WINDOW / new_runs.iter().map(|run| run.bytes).fold(1, usize::max);

    // The runs of other branches have no position. They sort first, and are marked as searched with the first window.
    new_runs.sort_by_cached_key(|run| positions.get(&run.commit));
    let new_positions = Vec::from_iter(new_runs.iter().filter_map(|run| positions.get(&run.commit).copied()));
    let (wide_counters, metrics) = split_metrics(tracker, &pending, new_runs.last()).await?;

    let mut runs_left = new_runs.as_slice();
    let mut positions_left = new_positions.as_slice();
    for _ in 0..most_windows {
        let window = DetectionWindow::around(positions_left, history.len(), runs_per_window);
        let window_positions;
        (window_positions, positions_left) = positions_left.split_at(window.taken);
        let searched_runs;
        (searched_runs, runs_left) = runs_left.split_at(runs_left.len() - positions_left.len());

        if let Some(counters) = &wide_counters
            && !detect_in_wide_counters(tracker, &mut pending, &history, window_positions, counters).await?
        {
            break;
        }
        let detection = detect_in_window(tracker, &pending, &history, &window, &metrics).await?;
        confirm_outliers(tracker, &pending, &mainline, &detection.outliers).await?;
        let result = WindowResult {
            commits: &history[window.judged],
            metrics: &metrics,
            changes: &detection.changes,
            searched_runs,
        };
        if !store_window(tracker, &mut pending, result).await? || runs_left.is_empty() {
            break;
        }
    }
    Ok(())
}

/// Returns the commits of the mainline that have runs, from far enough before the first new run on.
async fn history_around(
    tracker: &Tracker,
    pending: &PendingStream,
    mainline: &Mainline,
    new_runs: &[UnsearchedRun],
) -> Result<Vec<CommitId>> {
    let mut wanted = FxHashSet::from_iter(new_runs.iter().map(|run| run.commit));
    let Some(first_new) = mainline.iter().position(|commit| wanted.contains(commit)) else { return Ok(Vec::new()) };
    for batch in mainline[first_new..].chunks(IDS_PER_QUERY) {
        if !batch.iter().all(|commit| wanted.contains(commit)) {
            wanted.extend(sql::commits_with_runs(tracker.reader(), pending.id, batch).await?);
        }
    }
    let count_from_first_new = wanted.len();
    let mut start = first_new;
    for batch in mainline[..first_new].rchunks(IDS_PER_QUERY) {
        wanted.extend(sql::commits_with_runs(tracker.reader(), pending.id, batch).await?);
        start -= batch.len();
        if wanted.len() - count_from_first_new >= DetectionWindow::BEHIND {
            break;
        }
    }
    Ok(mainline[start..].iter().copied().filter(|commit| wanted.contains(commit)).collect())
}

/// The counters of wide runs are too many for a window of the usual size, and are searched separately. If the `latest` new
/// run is wide, this returns its counters and its other metrics. Otherwise it returns no counters, and all metrics.
async fn split_metrics(
    tracker: &Tracker,
    pending: &PendingStream,
    latest: Option<&UnsearchedRun>,
) -> Result<(Option<MetricSelection>, MetricSelection)> {
    let Some(latest) = latest else { return Ok((None, MetricSelection::All)) };
    let totals = runs::load_names(tracker, &[latest.id]).await?.remove(&latest.id).unwrap_or_default();
    if !totals.is_wide() {
        return Ok((None, MetricSelection::All));
    }
    let setup_changes = String::new();
    let mut names = BTreeSet::from([setup_changes]);
    for blob in sql::shapes_around_new_runs(tracker.reader(), pending.id).await? {
        names.extend(Shape::unpack_metrics(&blob).unwrap_or_default());
    }
    let (counters, others): (Vec<_>, Vec<_>) = names.into_iter().partition(|name| totals.metric(name).is_counter());
    let counters = if counters.is_empty() { None } else { Some(MetricSelection::Only(counters.into())) };
    Ok((counters, MetricSelection::Only(others.into())))
}

/// Searches narrow windows around the `new_positions` in `history`. Returns false if another server has got ahead.
async fn detect_in_wide_counters(
    tracker: &Tracker,
    pending: &mut PendingStream,
    history: &[CommitId],
    mut new_positions: &[usize],
    counters: &MetricSelection,
) -> Result<bool> {
    while !new_positions.is_empty() {
        let window = DetectionWindow::closely_around(new_positions, history.len());
        new_positions = &new_positions[window.taken..];
        let mut changes = detect_in_window(tracker, pending, history, &window, counters).await?.changes;
        for detected in &mut changes {
            detected.change.benchmarks.truncate(BENCHMARKS_PER_WIDE_CHANGE);
        }
        let result =
            WindowResult { commits: &history[window.judged], metrics: counters, changes: &changes, searched_runs: &[] };
        if !store_window(tracker, pending, result).await? {
            return Ok(false);
        }
    }
    Ok(true)
}

async fn detect_in_window(
    tracker: &Tracker,
    pending: &PendingStream,
    history: &[CommitId],
    window: &DetectionWindow,
    metrics: &MetricSelection,
) -> Result<Detection> {
    let db = tracker.reader();
    let commits = &history[window.evidence.clone()];
    let headers =
        runs::headers_with_status(db, commits, &[RunStatus::Aside, RunStatus::Current], Some(pending.id)).await?;
    let confirmations = confirmations(db, commits, &pending.stream).await?;
    let catalog = Arc::new(projects::catalog(tracker, pending.project).await?);
    let selection = metrics.clone();
    let is_wanted = Arc::new(move |name: &str| selection.contains(name));
    let mut totals =
        runs::load_selected_metrics(tracker, &runs::ids_of(&headers), Detail::Totals, catalog, is_wanted).await?;

    let mut runs = Vec::new();
    for header in headers {
        // A damaged run has no totals, and is stepped over.
        if let Some(totals) = totals.remove(&header.id) {
            let shape = runs::shape(tracker, db, header.shape).await??;
            runs.push((header, totals, shape.of_files));
        }
    }
    let detection = compute(move || {
        let observations = runs.iter().map(|(header, totals, shape)| Observation {
            commit: header.commit,
            setup: &header.setup,
            totals,
            rows: &shape.rows,
            is_confirmed: confirmations.get(&header.commit) == Some(&JobState::Done),
        });
        Ok(analysis::detect(&Vec::from_iter(observations)))
    });
    let mut detection = detection.await?;
    let judged = FxHashSet::from_iter(&history[window.judged.clone()]);
    detection
        .changes
        .retain(|detected| judged.contains(&detected.to) && metrics.contains(&detected.change.metric_name));
    detection.outliers.retain(|outlier| judged.contains(&outlier.commit));
    Ok(detection)
}

/// The `changes` replace all stored changes of these `metrics` that end at one of these `commits`.
pub(crate) struct WindowResult<'a> {
    pub commits: &'a [CommitId],
    pub metrics: &'a MetricSelection,
    pub changes: &'a [DetectedChange],
    pub searched_runs: &'a [UnsearchedRun],
}

/// Returns false, and stores nothing, if another server has stored its findings for the stream meanwhile.
pub(crate) async fn store_window(
    tracker: &Tracker,
    pending: &mut PendingStream,
    result: WindowResult<'_>,
) -> Result<bool> {
    let (transaction, _) = projects::lock_and_replan(tracker, pending.project).await?;
    if !sql::increase_version(&transaction, pending).await? {
        return Ok(false);
    }
    pending.version += 1;
    let mut obsolete = sql::bodies(&transaction, pending.id, result.commits, result.metrics).await?;
    let mut new_or_different = Vec::new();
    for DetectedChange { from, to, change } in result.changes {
        let key = ChangeKey { from: *from, to: *to, metric_name: change.metric_name.clone() };
        let body = serde_json::to_string(change)?;
        if obsolete.remove(&key).as_ref() != Some(&body) {
            new_or_different.push((key, body));
        }
    }
    sql::upsert_all(&transaction, pending.id, new_or_different).await?;
    for key in obsolete.into_keys() {
        sql::delete(&transaction, pending.id, key).await?;
    }
    sql::mark_searched(&transaction, result.searched_runs).await?;
    transaction.commit().await?;
    tracker.searched_runs.fetch_add(result.searched_runs.len(), Ordering::Relaxed);
    Ok(true)
}
