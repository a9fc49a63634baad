//! The background work on new runs: renewing totals, updating the series and detecting changes.

use std::sync::atomic::Ordering;
use std::time::Duration;

use anyhow::Result;

use super::sql;
use crate::tracker::context::{Progress, Tracker};
use crate::tracker::{changes, projects, runs, series, task_leases};

const TASK_NAME: &str = "analyse";
/// Each stage does at most this many batches before the next stage gets its share, so that a steady flow of runs cannot keep
/// changes from being found.
const BATCHES_PER_PASS: usize = 16;
/// A shorter backlog of runs does not mislead PostgreSQL's planner, or not at much cost.
const LONG_BACKLOG_RUNS: usize = 5000;

/// Works through all new runs, unless another server is doing so.
pub(super) async fn process_new_runs(tracker: &Tracker) -> Result<()> {
    if !sql::has_new_runs(tracker.reader()).await? {
        return Ok(());
    }
    task_leases::run_exclusively(tracker, TASK_NAME, Duration::ZERO, Box::pin(process_until_done(tracker))).await
}

async fn process_until_done(tracker: &Tracker) -> Result<()> {
    loop {
        let mut progress = Progress::default();
        for project in projects::sql::with_outdated_totals(tracker.reader()).await? {
            progress.record(in_batches(|| runs::renew_totals(tracker, project)).await);
        }
        // The series go before the changes, because pages are slow over runs that are not in the series.
        for (project, stream) in series::sql::streams_with_pending_runs(tracker.reader()).await? {
            progress.record(in_batches(|| series::update_series(tracker, project, stream)).await);
        }
        progress.merge(changes::detect_changes(tracker, None, usize::MAX).await?);
        if !progress.has_advanced {
            refresh_statistics_after_backlog(tracker).await?;
            changes::log_watch_warnings(tracker).await?;
            return progress.into_result();
        }
    }
}

/// `do_batch` returns whether it found anything to do.
async fn in_batches<F: Future<Output = Result<bool>>>(do_batch: impl Fn() -> F) -> Result<()> {
    for _ in 0..BATCHES_PER_PASS {
        if !do_batch().await? {
            break;
        }
    }
    Ok(())
}

/// Statistics that PostgreSQL took during an import say that most runs are new. Once none are, it would read every run
/// only to find none.
async fn refresh_statistics_after_backlog(tracker: &Tracker) -> Result<()> {
    if tracker.searched_runs.load(Ordering::Relaxed) >= LONG_BACKLOG_RUNS {
        tracker.searched_runs.store(0, Ordering::Relaxed);
        sql::refresh_statistics_of_new_runs(&tracker.db).await?;
    }
    Ok(())
}
