//! A worker's signs of life during a job. The reply tells the worker whether it still holds the job.

use anyhow::Result;

use super::leases::{covered_projects, next_job};
use super::planning::plan_if_stale;
use crate::model::{Attempt, ErrorCode, ProjectId, Purpose};
use crate::protocol::Heartbeat;
use crate::secrets;
use crate::tracker::auth::Principal;
use crate::tracker::context::{Tracker, check_text};
use crate::tracker::jobs::{self, JobEvent};
use crate::tracker::projects;

/// Extends a lease. Even a lease that has expired is extended, as long as no other worker has taken the job.
pub(crate) async fn heartbeat(
    tracker: &Tracker,
    principal: Principal,
    attempt: Attempt,
    mut heartbeat: Heartbeat,
) -> Result<()> {
    let project = jobs::authorize_attempt(tracker, principal, attempt).await?.id;
    check_text("progress", heartbeat.progress.as_deref())?;
    check_text("output", heartbeat.output.as_deref())?;
    heartbeat.output = heartbeat.output.as_deref().map(secrets::mask);

    let until = || tracker.now() + tracker.options.lease();
    // The usual heartbeat changes no state, and so need not wait for the project's lock.
    let (machine, worker) = match jobs::sql::extend_lease(tracker.db.writer(), attempt, until(), &heartbeat).await? {
        Some(machine_and_worker) => machine_and_worker,
        None => {
            let (transaction, _) = projects::lock_and_replan(tracker, project).await?;
            let event = JobEvent::HeardFrom { attempt: attempt.number, until: until(), heartbeat: &heartbeat };
            let job = jobs::apply(&transaction, attempt.job, event, tracker.now()).await?;
            let job = job.ok_or_else(|| jobs::superseded(attempt))?;
            transaction.commit().await?;
            (job.machine, job.worker)
        }
    };
    jobs::sql::set_seen(tracker.db.writer(), machine, worker, tracker.now()).await?;
    give_way_if_needed(tracker, principal, project, attempt).await
}

/// Takes an explaining job away from its worker if a more urgent job waits for that worker. The error tells the worker so.
async fn give_way_if_needed(
    tracker: &Tracker,
    principal: Principal,
    project: ProjectId,
    attempt: Attempt,
) -> Result<()> {
    let Some(job) =
        jobs::sql::by_id(tracker.reader(), project, attempt.job).await?.filter(|job| job.explains.is_some())
    else {
        return Ok(());
    };
    let mut workers = jobs::sql::workers(tracker.reader(), project).await?.into_iter();
    let Some(worker) = workers
        .find(|worker| job.machine.as_ref() == Some(&worker.machine) && job.worker.as_ref() == Some(&worker.worker))
    else {
        return Ok(());
    };
    // While its only worker is busy, nothing else would plan the queue.
    let projects = covered_projects(tracker, principal).await?;
    for project in &projects {
        plan_if_stale(tracker, project).await?;
    }
    if next_job(tracker, &projects, &worker).await?.is_none_or(|next| next.priority >= Purpose::Explain.priority()) {
        return Ok(());
    }
    let (transaction, _) = projects::lock(tracker, project).await?;
    if jobs::sql::lock(&transaction, attempt.job).await?.attempt == attempt.number {
        jobs::apply(&transaction, attempt.job, JobEvent::GaveWay, tracker.now()).await?;
    }
    transaction.commit().await?;
    Err(ErrorCode::Conflict.with_message(format!("job {} gives way to a more urgent job; drop its work", attempt.job)))
}
