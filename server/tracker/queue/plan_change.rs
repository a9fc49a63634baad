//! What follows from a change of a project's plan, which the server notices when it starts.

use std::collections::BTreeSet;

use anyhow::Result;
use jiff::Timestamp;

use super::bases::LOOKBACK_COMMITS;
use super::policy::{self, PlanChange};
use super::sql;
use crate::db::Connection;
use crate::model::{CommitId, ProjectId, Purpose};
use crate::settings::ProjectSettings;
use crate::tracker::context::Tracker;
use crate::tracker::jobs::{self, JobEvent, NewJob};
use crate::tracker::{commits, projects};

/// Records the project's plan. If the plan is new, each pool measures its last commit again, so that the next commit has a
/// base of the new setup. The recent jobs that the old plan may have made fail get another chance.
pub(crate) async fn adopt_plan(tracker: &Tracker, project: ProjectId, settings: &ProjectSettings) -> Result<()> {
    let (transaction, _) = projects::lock_and_replan(tracker, project).await?;
    let digests = settings.plan.digests()?;
    let change = policy::plan_change(&projects::sql::plan_digests(&transaction, project).await?, &digests);
    projects::sql::set_plan_digests(&transaction, project, &digests).await?;
    if change == PlanChange::None {
        return transaction.commit().await;
    }
    let now = tracker.now();
    let begun = jobs::sql::begun_and_unfinished(&transaction, project).await?;
    jobs::apply_to_each(&transaction, &begun, JobEvent::PlanChanged, now).await?;
    let mainline = commits::read_mainline(&transaction, project).await?;
    give_another_chance(&transaction, project, mainline.newest(settings.horizon), change, now).await?;

    let configs = settings.plan.regular_configs();
    let live_pools = jobs::live_pools(tracker, &transaction, project).await?;
    let recent = mainline.newest(LOOKBACK_COMMITS);
    let recent_jobs = jobs::summaries_by_commit(&transaction, recent).await?;
    for (pool, commit) in policy::last_measured_by_pool(recent, &recent_jobs) {
        if !configs.is_empty() && (live_pools.is_empty() || live_pools.contains(&pool)) {
            let job = NewJob::measuring(project, commit, Purpose::Setup, Some(&pool), configs.clone());
            jobs::enqueue(&transaction, job, now).await?;
        }
    }
    transaction.commit().await
}

/// This covers the `recent` commits of the mainline, and the heads of the followed branches. Apart from the tip's, the jobs
/// wait until there is nothing else to do.
async fn give_another_chance(
    db: &Connection,
    project: ProjectId,
    recent: &[CommitId],
    change: PlanChange,
    now: Timestamp,
) -> Result<()> {
    let mut commits = BTreeSet::from_iter(commits::sql::followed_heads(db, project).await?);
    commits.extend(recent);
    let commits = Vec::from_iter(commits);
    let failed_runs = sql::runs_without_values(db, &commits).await?;
    for job in jobs::sql::summaries(db, &commits).await? {
        if policy::deserves_another_chance(&job, change, failed_runs.contains(&(job.commit, job.machine.clone()))) {
            let urgency = if recent.last() == Some(&job.commit) { Purpose::Head } else { Purpose::Gap };
            jobs::apply(db, job.id, JobEvent::GivenAnotherChance { priority: urgency.priority() }, now).await?;
        }
    }
    Ok(())
}
