//! Adding jobs and applying events to them. The caller holds the project's lock.

use std::collections::HashMap;

use anyhow::Result;
use jiff::Timestamp;

use super::transitions::{JobEvent, transition};
use super::types::{JobSummary, NewJob, StoredJob};
use super::{rules, sql};
use crate::db::Connection;
use crate::model::{CommitId, JobId};

/// Returns the job as it is after `event`, or `None` if the event does not apply to the job.
pub(crate) async fn apply(
    db: &Connection,
    id: JobId,
    event: JobEvent<'_>,
    now: Timestamp,
) -> Result<Option<StoredJob>> {
    // A heartbeat extends a lease without the project's lock, so the job's own row is locked too.
    let Some(job) = transition(&sql::lock(db, id).await?, event, now) else { return Ok(None) };
    sql::update(db, id, &job).await?;
    Ok(Some(job))
}

pub(crate) async fn apply_to_each(db: &Connection, ids: &[JobId], event: JobEvent<'_>, now: Timestamp) -> Result<()> {
    for &id in ids {
        apply(db, id, event, now).await?;
    }
    Ok(())
}

/// Queues `job` in place of the `reused` job, or else as a new job.
pub(crate) async fn insert_or_requeue(
    db: &Connection,
    job: NewJob,
    reused: Option<JobId>,
    now: Timestamp,
) -> Result<JobId> {
    let Some(id) = reused else { return sql::insert(db, &job.into_queued(now)).await };
    apply(db, id, JobEvent::Requeued(&job), now).await?;
    Ok(id)
}

pub(crate) struct Enqueued {
    pub job: JobId,
    /// It is false if a job that was queued or running already does the work.
    pub is_new: bool,
}

/// Queues `job`, or lets a job that is already under way for the commit do the work.
pub(crate) async fn enqueue(db: &Connection, mut job: NewJob, now: Timestamp) -> Result<Enqueued> {
    let existing = sql::summaries(db, &[job.commit]).await?;
    let reused = rules::merge_with_existing(&mut job, &existing);
    let id = insert_or_requeue(db, job, reused.map(|job| job.id), now).await?;
    Ok(Enqueued { job: id, is_new: !reused.is_some_and(|job| job.state.is_pending()) })
}

/// Returns the jobs that measure each of `commits`, oldest first.
pub(crate) async fn summaries_by_commit(
    db: &Connection,
    commits: &[CommitId],
) -> Result<HashMap<CommitId, Vec<JobSummary>>> {
    let mut by_commit: HashMap<CommitId, Vec<JobSummary>> = HashMap::new();
    for job in sql::summaries(db, commits).await? {
        by_commit.entry(job.commit).or_default().push(job);
    }
    Ok(by_commit)
}
