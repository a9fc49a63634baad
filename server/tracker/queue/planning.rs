//! Keeping the queue equal to what the schedule would choose now, for each pool.

use std::collections::{BTreeSet, HashSet};

use anyhow::Result;

use super::branches::share_waiting_branches;
use super::sql::{self, PendingWork};
use super::survey::{PlannedJob, Survey, locate_steps};
use crate::db::{Connection, Outage, outage};
use crate::model::{ChangeKind, ProjectId};
use crate::settings::ProjectSettings;
use crate::tracker::changes::StoredChange;
use crate::tracker::commits::{self, Mainline};
use crate::tracker::context::Tracker;
use crate::tracker::jobs::{self, JobEvent};
use crate::tracker::projects::{self, Project};
use crate::tracker::{changes, explanations, runs};

/// A write may make the queue stale again right after it was planned, so a reader plans it up to this many times.
const PLANNINGS_PER_READ: usize = 3;

/// The server plans a queue for a project once it has polled the project's repository.
fn planning_settings<'a>(tracker: &'a Tracker, project: &Project) -> Option<&'a ProjectSettings> {
    if project.is_polled { tracker.settings.projects.get(&project.name) } else { None }
}

/// Brings the queue up to date with all that has happened.
pub(crate) async fn plan_if_stale(tracker: &Tracker, project: &Project) -> Result<()> {
    let Some(settings) = planning_settings(tracker, project) else { return Ok(()) };
    if !sql::is_stale(tracker.reader(), project.id).await? {
        return Ok(());
    }
    match Box::pin(plan(tracker, project.id, settings)).await {
        // Reading goes on while nothing can be written.
        Err(error) if outage(&error) == Some(Outage::DiskFull) => Ok(()),
        outcome => outcome,
    }
}

/// Plans the queue, and counts what is unfinished in the project.
pub(crate) async fn pending_work(tracker: &Tracker, project: &Project) -> Result<PendingWork> {
    let mut plannings = 0;
    loop {
        plan_if_stale(tracker, project).await?;
        plannings += 1;
        let mut pending = sql::pending_work(tracker.reader(), project.id).await?;
        pending.is_stale &= planning_settings(tracker, project).is_some();
        if !pending.is_stale || plannings == PLANNINGS_PER_READ {
            return Ok(pending);
        }
    }
}

async fn plan(tracker: &Tracker, project: ProjectId, settings: &ProjectSettings) -> Result<()> {
    let (transaction, project) = projects::lock(tracker, project).await?;
    if !sql::is_stale(&transaction, project.id).await? {
        // Another task has planned it while this one waited for the lock.
        return Ok(());
    }
    let now = tracker.now();
    let live_pools = jobs::live_pools(tracker, &transaction, project.id).await?;
    share_waiting_branches(&transaction, project.id, &live_pools, &settings.plan.regular_configs(), now).await?;
    let mainline = commits::read_mainline(&transaction, project.id).await?;
    let changes = watched_changes(&transaction, settings, &mainline).await?;
    let survey = take_survey(&transaction, &project, settings, mainline, &changes).await?;
    if settings.explain {
        explanations::enqueue_pinned(tracker, &transaction, &project, &survey.pinned(&changes)).await?;
    }

    let mut wanted = HashSet::new();
    let mut bisections = 0;
    let mut backlog = 0;
    for pool in jobs::pools_or_unassigned(&live_pools) {
        let choice = survey.choose(pool);
        for planned in survey.planned_jobs(pool, &choice) {
            wanted.insert(match planned {
                PlannedJob::Keep(id) => id,
                PlannedJob::Write { job, reused } => jobs::insert_or_requeue(&transaction, job, reused, now).await?,
            });
        }
        bisections += choice.bisections;
        backlog += choice.backlog;
    }
    for job in jobs::sql::queued_summaries(&transaction, project.id).await? {
        if job.purpose.is_background() && !wanted.contains(&job.id) {
            jobs::apply(&transaction, job.id, JobEvent::Skipped, now).await?;
        }
    }
    sql::mark_planned(&transaction, project.id, bisections, backlog).await?;
    transaction.commit().await
}

async fn take_survey(
    db: &Connection,
    project: &Project,
    settings: &ProjectSettings,
    mainline: Mainline,
    changes: &[StoredChange],
) -> Result<Survey> {
    let regular_configs = settings.plan.regular_configs();
    let horizon = mainline.len().saturating_sub(settings.horizon);
    let mut steps = Vec::new();
    if !changes.is_empty() {
        steps = locate_steps(changes, &mainline, &sql::latest_setups(db, project.id).await?, &project.catalog);
    }
    steps.retain(|step| regular_configs.contains(&step.stream.config));
    let first = steps.iter().map(|step| step.from).fold(horizon, usize::min);

    let mut verifiable_ends = BTreeSet::new();
    if settings.plan.build.is_some() {
        for step in steps.iter().filter(|step| step.can_be_verified) {
            verifiable_ends.extend([mainline[step.from], mainline[step.to]]);
        }
    }
    Ok(Survey {
        project: project.id,
        measure_every: settings.measure_every,
        incremental_runs: runs::sql::incremental_runs(db, &Vec::from_iter(verifiable_ends)).await?,
        jobs: jobs::summaries_by_commit(db, &mainline[first..]).await?,
        runs: sql::run_summaries(db, &mainline[first..]).await?,
        regular_configs,
        mainline,
        first,
        horizon,
        steps,
    })
}

/// Returns the new failures within the horizon, and the steps there that are larger than the minimum of a watched metric.
async fn watched_changes(
    db: &Connection,
    settings: &ProjectSettings,
    mainline: &Mainline,
) -> Result<Vec<StoredChange>> {
    // A failure has no metric.
    let mut steps = changes::sql::ending_at(db, mainline.newest(settings.horizon), "").await?;
    steps.retain(|stored| stored.change.kind == ChangeKind::Failure);
    for (pattern, &minimum) in &settings.watch {
        let mut changes = changes::sql::ending_at(db, mainline.newest(settings.horizon), pattern).await?;
        changes.retain(|stored| stored.change.kind == ChangeKind::Step && stored.change.exceeds(minimum));
        steps.append(&mut changes);
    }
    Ok(steps)
}
