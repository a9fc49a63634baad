//! Measuring a commit again: because the setup has changed, a value stood out, or its run was bad.

use std::collections::{BTreeMap, HashMap};

use anyhow::Result;
use sqlx::AnyConnection;

use super::enqueue::NewJob;
use super::{EncodedRun, Examination, Store, fleet, jobs, line, now, with_ids};
use crate::model::{JobState, Purpose, Stream};

/// How far back the last measured commit is looked for, and in what steps.
const LOOK_BACK: usize = 4096;
const STRIDE: usize = 64;

/// Queues the commit that these new runs of `commit` will be compared with, where it has no run of their setup.
pub(super) async fn give_like_bases(
    connection: &mut AnyConnection,
    project: i64,
    commit: i64,
    base: Option<i64>,
    runs: &[&EncodedRun],
) -> Result<()> {
    let earlier = match base {
        Some(base) => vec![base],
        None => {
            let mut line = line::read(connection, project).await?;
            line.truncate(line.iter().rposition(|&id| id == commit).unwrap_or(0));
            line
        }
    };
    for run in runs.iter().filter(|run| run.has_values()) {
        if let Some((base, setups)) = last_setups(connection, &earlier, &run.stream).await?
            && !setups.contains(&run.setup)
        {
            let configs = vec![run.stream.config.clone()];
            NewJob::new(project, base, Purpose::Setup, Some(&run.stream.machine), configs).add(connection).await?;
        }
    }
    Ok(())
}

/// The last of `commits` with values in `stream`, and the setups that it has them in.
async fn last_setups(
    connection: &mut AnyConnection,
    commits: &[i64],
    stream: &Stream,
) -> Result<Option<(i64, Vec<String>)>> {
    const SQL: &str = "SELECT commit_id, setup FROM runs JOIN streams ON streams.id = stream
         WHERE commit_id IN ({ids}) AND config = $1 AND machine = $2 AND standing IN ('current', 'aside') AND has_values = 1";
    for batch in commits.rchunks(STRIDE).take(LOOK_BACK / STRIDE) {
        let query = sqlx::query_as(with_ids(SQL, batch)).persistent(false).bind(&stream.config).bind(&stream.machine);
        let rows: Vec<(i64, String)> = query.fetch_all(&mut *connection).await?;
        if let Some(&last) = batch.iter().rfind(|&&id| rows.iter().any(|row| row.0 == id)) {
            return Ok(Some((last, rows.into_iter().filter(|row| row.0 == last).map(|row| row.1).collect())));
        }
    }
    Ok(None)
}

/// The states of the jobs that measure any of `commits` again in `stream` because a value stood out.
pub(super) async fn confirmations(
    connection: &mut AnyConnection,
    commits: &[i64],
    stream: &Stream,
) -> Result<HashMap<i64, JobState>> {
    let of_commits = jobs::outlines(connection, commits).await?.into_iter().filter_map(|(commit, jobs)| {
        let mut jobs = jobs.into_iter().filter(|job| job.machine.as_ref() == Some(&stream.machine));
        let job = jobs.rfind(|job| job.purpose == Purpose::Confirm && job.configs.contains(&stream.config))?;
        Some((commit, job.state))
    });
    Ok(of_commits.collect())
}

impl Store {
    /// Queues those of `commits` that have not had a second chance, where it would add samples to a worker's run.
    pub(crate) async fn confirm(&self, examination: &Examination, commits: &[i64], alive_since: i64) -> Result<()> {
        let Examination { project, stream_id, ref stream, .. } = *examination;
        let (mut transaction, _) = self.begin_change(project).await?;
        if !fleet::pools(&mut transaction, project, alive_since).await?.contains(&stream.machine) {
            return Ok(());
        }
        let known = confirmations(&mut transaction, commits, stream).await?;
        for &commit in commits.iter().filter(|commit| !known.contains_key(commit)) {
            let of_todays_setup = sqlx::query(
                "SELECT id FROM runs WHERE commit_id = $1 AND stream = $2 AND standing = 'current' AND by_job = 1
                     AND setup = (SELECT setup FROM runs WHERE stream = $2 AND by_job = 1 ORDER BY id DESC LIMIT 1)",
            );
            if of_todays_setup.bind(commit).bind(stream_id).fetch_optional(&mut *transaction).await?.is_some() {
                let job =
                    NewJob::new(project, commit, Purpose::Confirm, Some(&stream.machine), vec![stream.config.clone()]);
                job.add(&mut transaction).await?;
            }
        }
        Ok(transaction.commit().await?)
    }

    /// Notes the digest of the project's plan. A new one has each pool measure its last commit again, and gives
    /// another chance to the jobs that failed, or in which every file of a config did, since the old plan may be why.
    /// Attempts under way are shut out, or they could still fail for that reason.
    pub(crate) async fn adopt_plan(
        &self,
        project: i64,
        plan: &str,
        regular: &[String],
        alive_since: i64,
    ) -> Result<()> {
        let (mut transaction, _) = self.begin_change(project).await?;
        let update = sqlx::query("UPDATE projects SET plan = $2 WHERE id = $1 AND plan <> $2").bind(project).bind(plan);
        if update.execute(&mut *transaction).await?.rows_affected() > 0 {
            let shut_out = sqlx::query(
                "UPDATE jobs SET state = CASE WHEN state = 'running' THEN 'queued' ELSE state END, tries = 0,
                     attempt = attempt + 1, lease_until = NULL
                 WHERE project = $1 AND attempt > 0 AND state IN ('running', 'queued', 'skipped')",
            );
            shut_out.bind(project).execute(&mut *transaction).await?;
            let requeue = sqlx::query(
                "UPDATE jobs SET state = 'queued', tries = 0, attempt = attempt + 1, created = $2,
                     purpose = CASE WHEN state = 'done' THEN 'setup' ELSE purpose END
                 WHERE project = $1 AND (state IN ('failed', 'build failed') OR (state = 'done' AND EXISTS (
                     SELECT 1 FROM runs JOIN streams ON streams.id = stream
                     WHERE commit_id = jobs.commit_id AND streams.machine = jobs.machine
                         AND has_values = 0 AND standing = 'current')))",
            );
            requeue.bind(project).bind(now()).execute(&mut *transaction).await?;
            let pools = fleet::pools(&mut transaction, project, alive_since).await?;
            for (machine, commit) in last_done(&mut transaction, project).await? {
                if !regular.is_empty() && (pools.is_empty() || pools.contains(&machine)) {
                    let job = NewJob::new(project, commit, Purpose::Setup, Some(&machine), regular.to_vec());
                    job.add(&mut transaction).await?;
                }
            }
        }
        Ok(transaction.commit().await?)
    }

    /// Marks the runs of `commit` in `streams` invalid, and queues those that `can_measure` again. Returns the jobs.
    pub(crate) async fn invalidate(
        &self,
        project: i64,
        commit: i64,
        streams: &[(Stream, i64)],
        note: &str,
        can_measure: &(impl Fn(&Stream) -> bool + Sync),
    ) -> Result<Vec<i64>> {
        let (mut transaction, _) = self.begin_change(project).await?;
        let pools = fleet::pools(&mut transaction, project, 0).await?;
        let mut queued = Vec::new();
        for (stream, id) in streams {
            let update = sqlx::query_scalar(
                "UPDATE runs SET standing = 'invalid', note = $3, analysed = 0, unexamined = unexamined + 1
                 WHERE commit_id = $1 AND stream = $2 AND standing <> 'invalid' RETURNING by_job",
            );
            let by_job: Vec<i64> = update.bind(commit).bind(id).bind(note).fetch_all(&mut *transaction).await?;
            if can_measure(stream) && (by_job.contains(&1) || (!by_job.is_empty() && pools.contains(&stream.machine))) {
                let job =
                    NewJob::new(project, commit, Purpose::Request, Some(&stream.machine), vec![stream.config.clone()]);
                queued.push(job.add(&mut transaction).await?.job);
            }
        }
        transaction.commit().await?;
        queued.sort_unstable();
        queued.dedup();
        Ok(queued)
    }
}

/// The newest commit of the line that each pool has measured.
async fn last_done(connection: &mut AnyConnection, project: i64) -> Result<BTreeMap<String, i64>> {
    let line = line::read(connection, project).await?;
    let recent = &line[line.len().saturating_sub(LOOK_BACK)..];
    let mut jobs = jobs::outlines(connection, recent).await?;
    let mut last = BTreeMap::new();
    for commit in recent {
        let done = jobs.remove(commit).into_iter().flatten().filter(|job| job.state == JobState::Done);
        last.extend(done.filter_map(|job| Some((job.machine?, *commit))));
    }
    Ok(last)
}
