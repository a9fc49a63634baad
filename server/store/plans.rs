//! What follows from a change of a project's plan.

use std::collections::BTreeMap;

use anyhow::Result;
use sqlx::AnyConnection;

use super::enqueue::NewJob;
use super::remeasure::LOOK_BACK;
use super::{BATCH, Store, fleet, jobs, line, now, with_ids};
use crate::model::{JobState, Purpose};
use crate::settings::ProjectSettings;

impl Store {
    /// Notes the digests of the project's plan. A new one has each pool measure its last commit again, and gives
    /// another chance to the recent jobs that the old one may have made fail.
    pub(crate) async fn adopt_plan(&self, project: i64, settings: &ProjectSettings, alive_since: i64) -> Result<()> {
        let (mut transaction, _) = self.begin_change(project).await?;
        let query = sqlx::query_scalar("SELECT plan FROM projects WHERE id = $1").bind(project);
        let old: String = query.fetch_one(&mut *transaction).await?;
        let new = settings.plan.digests()?;
        sqlx::query("UPDATE projects SET plan = $2 WHERE id = $1")
            .bind(project)
            .bind(&new)
            .execute(&mut *transaction)
            .await?;
        let has_changed = |part: usize| old.split(' ').nth(part) != new.split(' ').nth(part);
        if has_changed(0) {
            shut_out_attempts(&mut transaction, project).await?;
            let line = line::read(&mut transaction, project).await?;
            let recent = &line[line.len().saturating_sub(settings.horizon)..];
            give_another_chance(&mut transaction, project, recent, has_changed(1)).await?;
            let regular = settings.plan.regular_configs();
            let pools = fleet::pools(&mut transaction, project, alive_since).await?;
            for (machine, commit) in last_done(&mut transaction, &line).await? {
                if !regular.is_empty() && (pools.is_empty() || pools.contains(&machine)) {
                    let job = NewJob::new(project, commit, Purpose::Setup, Some(&machine), regular.clone());
                    job.add(&mut transaction).await?;
                }
            }
        }
        Ok(transaction.commit().await?)
    }
}

/// Those under way could still fail because of the old plan.
async fn shut_out_attempts(connection: &mut AnyConnection, project: i64) -> Result<()> {
    let update = sqlx::query(
        "UPDATE jobs SET state = CASE WHEN state = 'running' THEN 'queued' ELSE state END, tries = 0,
             attempt = attempt + 1, lease_until = NULL
         WHERE project = $1 AND attempt > 0 AND state IN ('running', 'queued', 'skipped')",
    );
    update.bind(project).execute(connection).await?;
    Ok(())
}

/// For the jobs of the `recent` commits and of the branches' tips that were given up, or in which every file of a config
/// failed, and with a new build for those that did not build. They wait until nothing else is to be done.
async fn give_another_chance(
    connection: &mut AnyConnection,
    project: i64,
    recent: &[i64],
    is_build_new: bool,
) -> Result<()> {
    const SQL: &str = "UPDATE jobs SET state = 'queued', tries = 0, attempt = attempt + 1, created = $1, priority = $2,
             purpose = CASE WHEN state = 'done' OR purpose IN ('bisect', 'verify', 'head', 'gap') THEN 'setup' ELSE purpose END
         WHERE commit_id IN ({ids}) AND (state IN ('failed', $3) OR (state = 'done' AND EXISTS (
             SELECT 1 FROM runs JOIN streams ON streams.id = stream
             WHERE commit_id = jobs.commit_id AND streams.machine = jobs.machine AND has_values = 0 AND standing = 'current')))";
    let query = sqlx::query_scalar("SELECT commit_id FROM branches WHERE project = $1").bind(project);
    let mut commits: Vec<i64> = query.fetch_all(&mut *connection).await?;
    let (tip, older) = recent.split_last().unzip();
    commits.extend(older.into_iter().flatten());
    let further_state = if is_build_new { JobState::BuildFailed } else { JobState::Failed };
    let of_tip = tip.map(|tip| (std::slice::from_ref(tip), Purpose::Head.priority()));
    for (batch, priority) in
        commits.chunks(BATCH).map(|batch| (batch, Purpose::Gap.priority())).chain(of_tip).collect::<Vec<_>>()
    {
        let update = sqlx::query(with_ids(SQL, batch)).persistent(false).bind(now()).bind(priority);
        update.bind(further_state.as_str()).execute(&mut *connection).await?;
    }
    Ok(())
}

/// The newest commit of the line that each pool has measured.
async fn last_done(connection: &mut AnyConnection, line: &[i64]) -> Result<BTreeMap<String, i64>> {
    let recent = &line[line.len().saturating_sub(LOOK_BACK)..];
    let mut jobs = jobs::outlines(connection, recent).await?;
    let mut last = BTreeMap::new();
    for commit in recent {
        let done = jobs.remove(commit).into_iter().flatten().filter(|job| job.state == JobState::Done);
        last.extend(done.filter_map(|job| Some((job.machine?, *commit))));
    }
    Ok(last)
}
