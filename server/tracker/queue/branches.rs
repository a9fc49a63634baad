//! The jobs for followed branches.

use std::collections::BTreeSet;

use anyhow::Result;
use jiff::Timestamp;

use super::bases::enqueue_base;
use super::policy;
use crate::db::Connection;
use crate::model::{JobState, ProjectId, Purpose};
use crate::tracker::commits::{self, BranchHead, SavedHead};
use crate::tracker::context::Tracker;
use crate::tracker::jobs::{self, JobEvent, NewJob};
use crate::tracker::{projects, runs};

/// Queues those of `configs` that the pool lacks at a branch's head, and at its base.
async fn enqueue_head(
    db: &Connection,
    project: ProjectId,
    head: SavedHead,
    pool: Option<&str>,
    configs: &[String],
    now: Timestamp,
) -> Result<()> {
    let missing = policy::unmeasured_configs(configs, &runs::sql::measured_configs(db, head.commit, pool).await?);
    if missing.is_empty() {
        return Ok(());
    }
    jobs::enqueue(
        db,
        NewJob::measuring(project, head.commit, Purpose::Branch, pool, missing).with_base(head.base),
        now,
    )
    .await?;
    if let Some(base) = head.base {
        enqueue_base(db, project, base, pool, configs, now).await?;
    }
    Ok(())
}

/// Stops following the branch. Its job is skipped if it has not started and no other branch has the same head.
async fn unfollow(db: &Connection, project: ProjectId, name: &str, now: Timestamp) -> Result<()> {
    let Some(head) = commits::sql::unfollow_branch(db, project, name).await? else { return Ok(()) };
    if commits::sql::followed_heads(db, project).await?.contains(&head) {
        return Ok(());
    }
    for job in jobs::sql::summaries(db, &[head]).await? {
        if job.purpose == Purpose::Branch && job.state == JobState::Queued {
            jobs::apply(db, job.id, JobEvent::Skipped, now).await?;
        }
    }
    Ok(())
}

/// Moves a followed branch to a new head, which every pool then measures in these `configs`.
pub(super) async fn move_branch(
    tracker: &Tracker,
    project: ProjectId,
    name: &str,
    head: &BranchHead,
    configs: &[String],
) -> Result<()> {
    let (transaction, project) = projects::lock_and_replan(tracker, project).await?;
    let now = tracker.now();
    let head = commits::save_branch_head(&transaction, &project, head, now).await?;
    unfollow(&transaction, project.id, name, now).await?;
    commits::sql::follow_branch(&transaction, project.id, name, head.commit).await?;
    let live_pools = jobs::live_pools(tracker, &transaction, project.id).await?;
    for pool in jobs::pools_or_unassigned(&live_pools) {
        enqueue_head(&transaction, project.id, head, pool, configs, now).await?;
    }
    transaction.commit().await
}

pub(super) async fn remove_branch(tracker: &Tracker, project: ProjectId, name: &str) -> Result<()> {
    let (transaction, _) = projects::lock_and_replan(tracker, project).await?;
    unfollow(&transaction, project, name, tracker.now()).await?;
    transaction.commit().await
}

/// Gives each of `pools` the branches that wait for another pool.
pub(super) async fn share_waiting_branches(
    db: &Connection,
    project: ProjectId,
    pools: &[String],
    configs: &[String],
    now: Timestamp,
) -> Result<()> {
    let mut waiting = BTreeSet::new();
    for job in jobs::sql::queued_summaries(db, project).await? {
        if job.purpose == Purpose::Branch {
            waiting.insert(SavedHead { commit: job.commit, base: job.payload.base });
        }
    }
    let jobs = jobs::summaries_by_commit(db, &Vec::from_iter(waiting.iter().map(|head| head.commit))).await?;
    for (head, pool) in policy::pools_without_job(&waiting, &jobs, pools) {
        enqueue_head(db, project, head, Some(pool), configs, now).await?;
    }
    Ok(())
}
