//! Which workers and pools are alive, and which attempt a worker may report on.

use std::time::Duration;

use anyhow::Result;
use jiff::Timestamp;

use super::{rules, sql};
use crate::db::Connection;
use crate::model::{Attempt, ErrorCode, ProjectId, Scope, WorkerStatus};
use crate::tracker::auth::{AuthorizedProject, Principal};
use crate::tracker::context::Tracker;
use crate::tracker::projects;

/// An idle worker's sign of life is written no more often than this.
const SIGN_OF_LIFE_INTERVAL: Duration = Duration::from_secs(5);
/// A pool gets no new work when none of its workers has been seen for the length of this many leases.
const LEASES_UNTIL_POOL_IS_GONE: u32 = 20;
/// Containers come back under new names, so a silent worker is forgotten after this long.
const WORKER_RETENTION: Duration = Duration::from_secs(30 * 24 * 3600);

/// A worker that was last seen before this time is neither at a job nor asking for one.
fn answering_cutoff(tracker: &Tracker) -> Timestamp {
    tracker.now() - 2 * tracker.options.lease().max(SIGN_OF_LIFE_INTERVAL)
}

/// A pool that was last seen before this time is taken to be gone.
fn live_cutoff(tracker: &Tracker) -> Timestamp {
    tracker.now() - LEASES_UNTIL_POOL_IS_GONE * tracker.options.lease()
}

/// Whether a worker has been seen recently enough to hold a job.
pub(crate) fn is_answering(tracker: &Tracker, worker: &WorkerStatus) -> bool {
    worker.seen.as_second() >= answering_cutoff(tracker).as_second()
}

/// Returns the pools that could start a job now, or else the pool that was seen last.
pub(crate) async fn answering_pools(tracker: &Tracker, db: &Connection, project: ProjectId) -> Result<Vec<String>> {
    Ok(rules::pools_seen_since(sql::pools(db, project).await?, answering_cutoff(tracker)))
}

/// Returns the pools that the queue is planned for: those that are not gone, or else the pool that was seen last.
pub(crate) async fn live_pools(tracker: &Tracker, db: &Connection, project: ProjectId) -> Result<Vec<String>> {
    Ok(rules::pools_seen_since(sql::pools(db, project).await?, live_cutoff(tracker)))
}

pub(crate) async fn known_pools(db: &Connection, project: ProjectId) -> Result<Vec<String>> {
    Ok(rules::pools_seen_since(sql::pools(db, project).await?, Timestamp::MIN))
}

/// Records a sign of life.
pub(crate) async fn record_worker(tracker: &Tracker, project: ProjectId, worker: &WorkerStatus) -> Result<()> {
    if let Some(last_seen) = sql::last_seen(tracker.reader(), project, worker).await? {
        if worker.seen < last_seen + SIGN_OF_LIFE_INTERVAL {
            return Ok(());
        }
        if last_seen.as_second() >= live_cutoff(tracker).as_second() {
            return sql::upsert_worker(tracker.db.writer(), project, worker).await;
        }
    }
    // A worker that is new or has come back may mean a new pool, which needs a queue of its own.
    let (transaction, _) = projects::lock_and_replan(tracker, project).await?;
    sql::upsert_worker(&transaction, project, worker).await?;
    sql::assign_jobs_without_pool(&transaction, project, &worker.machine).await?;
    sql::delete_workers_seen_before(&transaction, project, tracker.now() - WORKER_RETENTION).await?;
    transaction.commit().await
}

/// Checks that the principal may work for the project of the attempt's job.
pub(crate) async fn authorize_attempt(
    tracker: &Tracker,
    principal: Principal,
    attempt: Attempt,
) -> Result<AuthorizedProject> {
    match sql::project_of(tracker.reader(), attempt.job).await? {
        // A job that nobody has leased has the attempt number 0, which therefore gives no right to report.
        Some(project) if attempt.number > 0 => principal.authorize(project, Scope::Work),
        _ => {
            Err(ErrorCode::NotFound
                .with_message(format!("there is no attempt {} of job {}", attempt.number, attempt.job)))
        }
    }
}

/// The error for a worker whose job has been cancelled or leased again.
pub(crate) fn superseded(attempt: Attempt) -> anyhow::Error {
    let message = format!("attempt {} no longer holds job {}; drop its work", attempt.number, attempt.job);
    ErrorCode::Conflict.with_message(message)
}
