//! The queue. A worker holds a job by a lease, not by a lock, and its attempt number is its right to report.

use std::collections::HashMap;

use anyhow::{Context, Result};
use sqlx::{AnyConnection, AssertSqlSafe};

use super::{BATCH, EncodedRun, Store, intake, now, with_ids};
use crate::model::{Attempt, Job, JobState, Merge, Reason, Refusal, Setback};
use crate::protocol::Receipt;
use crate::schedule::TRIES;

pub(crate) struct Leased {
    pub attempt: Attempt,
    pub project: i64,
    pub commit: String,
}

/// Queues each commit that has no job yet, or only a cancelled one.
pub(super) async fn enqueue(connection: &mut AnyConnection, project: i64, commits: &[i64]) -> Result<()> {
    for commit in commits {
        let insert = sqlx::query(
            "INSERT INTO jobs (project, commit_id, state, created) SELECT $1, $2, 'queued', $3
             WHERE NOT EXISTS (SELECT 1 FROM jobs WHERE commit_id = $2 AND state <> 'cancelled')",
        );
        insert.bind(project).bind(commit).bind(now()).execute(&mut *connection).await?;
    }
    Ok(())
}

pub(super) async fn cancel(connection: &mut AnyConnection, commits: &[i64]) -> Result<()> {
    const SQL: &str = "UPDATE jobs SET state = 'cancelled', log = 'The commit has left the branch.'
                       WHERE state = 'queued' AND commit_id IN ({ids})";
    for batch in commits.chunks(BATCH) {
        sqlx::query(with_ids(SQL, batch)).persistent(false).execute(&mut *connection).await?;
    }
    Ok(())
}

fn superseded(attempt: Attempt) -> anyhow::Error {
    Reason::Conflict.because(format!("attempt {} no longer holds job {}; drop its work", attempt.number, attempt.job))
}

/// Counts a try against the running jobs that `condition` picks; they are queued again, or given up.
fn count_try(condition: &str) -> AssertSqlSafe<String> {
    AssertSqlSafe(format!(
        "UPDATE jobs SET state = CASE WHEN tries + 1 < {TRIES} THEN 'queued' ELSE 'failed' END,
             tries = tries + 1, log = $1
         WHERE state = 'running' AND {condition}"
    ))
}

impl Store {
    /// Hands out the job of `projects` that has waited longest.
    pub(crate) async fn lease(&self, projects: &[i64], machine: &str, seconds: i64) -> Result<Option<Leased>> {
        const NEXT: &str = "SELECT id FROM jobs WHERE state = 'queued' AND project IN ({ids}) ORDER BY id LIMIT 1";
        // Idle workers ask often, and should not wait in line with the writers to hear that there is nothing.
        if projects.is_empty() || sqlx::query(with_ids(NEXT, projects)).fetch_optional(&self.readers).await?.is_none() {
            return Ok(None);
        }
        let sql = format!(
            "UPDATE jobs SET state = 'running', attempt = attempt + 1, machine = $1, lease_until = $2
             WHERE id = ({NEXT} {})
             RETURNING id, attempt, project, (SELECT hash FROM commits WHERE commits.id = commit_id)",
            self.dialect.lock_or_skip()
        );
        let mut transaction = self.begin().await?;
        let query = sqlx::query_as(with_ids(&sql, projects)).bind(machine).bind(now() + seconds);
        let row = query.fetch_optional(&mut *transaction).await?;
        transaction.commit().await?;
        Ok(row.map(|(job, number, project, commit)| Leased { attempt: Attempt { job, number }, project, commit }))
    }

    /// Notes the digest of the project's plan. A new one gives another chance to the jobs that failed, or in which
    /// every file of a config did, since the old plan may be why.
    pub(crate) async fn adopt_plan(&self, project: i64, plan: &str) -> Result<()> {
        let mut transaction = self.begin().await?;
        let update = sqlx::query("UPDATE projects SET plan = $2 WHERE id = $1 AND plan <> $2").bind(project).bind(plan);
        if update.execute(&mut *transaction).await?.rows_affected() > 0 {
            let requeue = sqlx::query(
                "UPDATE jobs SET state = 'queued', tries = 0, attempt = attempt + 1
                 WHERE project = $1 AND (state IN ('failed', 'build failed')
                     OR (state = 'done' AND EXISTS (SELECT 1 FROM runs WHERE commit_id = jobs.commit_id AND has_values = 0)))",
            );
            requeue.bind(project).execute(&mut *transaction).await?;
        }
        Ok(transaction.commit().await?)
    }

    pub(crate) async fn project_of_job(&self, job: i64) -> Result<Option<i64>> {
        Ok(sqlx::query_scalar("SELECT project FROM jobs WHERE id = $1").bind(job).fetch_optional(&self.readers).await?)
    }

    /// Extends a lease, even one that ran out, as long as no other worker has taken the job.
    pub(crate) async fn renew(&self, attempt: Attempt, seconds: i64) -> Result<()> {
        let update = sqlx::query(
            "UPDATE jobs SET state = 'running', lease_until = $3
             WHERE id = $1 AND attempt = $2 AND state IN ('running', 'queued')",
        );
        let done = update.bind(attempt.job).bind(attempt.number).bind(now() + seconds).execute(&self.writer).await?;
        if done.rows_affected() == 0 { Err(superseded(attempt)) } else { Ok(()) }
    }

    pub(crate) async fn expire_leases(&self) -> Result<()> {
        let update = sqlx::query(count_try("lease_until < $2")).bind("The worker stopped answering.").bind(now());
        update.execute(&self.writer).await?;
        Ok(())
    }

    /// Stores the runs and ends the job in one transaction. The same report again changes nothing.
    pub(crate) async fn complete(&self, project: i64, attempt: Attempt, runs: &[EncodedRun]) -> Result<Receipt> {
        let (mut transaction, project) = self.begin_in(project).await?;
        let update = sqlx::query_scalar(
            "UPDATE jobs SET state = 'done', log = NULL WHERE id = $1 AND attempt = $2 AND state <> 'cancelled'
             RETURNING (SELECT hash FROM commits WHERE commits.id = commit_id)",
        );
        let hash: Option<String> =
            update.bind(attempt.job).bind(attempt.number).fetch_optional(&mut *transaction).await?;
        let hash = hash.ok_or_else(|| superseded(attempt))?;
        if let Some(run) = runs.iter().find(|run| run.commit.hash != hash) {
            return Err(Reason::Invalid.because(format!("commit.hash: the job is for {hash}, not {}", run.commit.hash)));
        }
        let query = sqlx::query_as(
            "SELECT config, streams.machine FROM jobs JOIN runs USING (commit_id) JOIN streams ON streams.id = stream
             WHERE jobs.id = $1 AND has_values = 0",
        );
        let void_runs: Vec<(String, String)> = query.bind(attempt.job).fetch_all(&mut *transaction).await?;
        let (mut receipt, mut clashes) = (Receipt::default(), Vec::new());
        for run in runs {
            // A run in which everything failed is why the job was queued again, and has no samples to keep.
            let is_void = void_runs
                .iter()
                .any(|(config, machine)| (config, machine) == (&run.stream.config, &run.stream.machine));
            let merge = if is_void { Merge::Replace } else { Merge::Append };
            match intake::save_all(&mut transaction, &project, std::slice::from_ref(run), merge).await {
                Ok(saved) => {
                    (receipt.stored, receipt.unchanged) =
                        (receipt.stored + saved.stored, receipt.unchanged + saved.unchanged)
                }
                // A stored run of another setup stays, and must not cost the job its other configs.
                Err(error)
                    if error.downcast_ref::<Refusal>().is_some_and(|refusal| refusal.reason == Reason::Conflict) =>
                {
                    clashes.push(format!("The run in {} was dropped: one of another setup is stored.", run.stream));
                }
                Err(error) => return Err(error),
            }
        }
        if !clashes.is_empty() {
            let update = sqlx::query("UPDATE jobs SET log = $2 WHERE id = $1").bind(attempt.job);
            update.bind(clashes.join("\n")).execute(&mut *transaction).await?;
        }
        transaction.commit().await?;
        Ok(receipt)
    }

    /// Ends an attempt without runs. For an attempt that is already over it does nothing, so a retry is safe.
    pub(crate) async fn set_back(&self, attempt: Attempt, setback: &Setback) -> Result<()> {
        let update = match setback {
            Setback::Error { log } => sqlx::query(count_try("id = $2 AND attempt = $3")).bind(log),
            Setback::BuildFailed { log } => sqlx::query(
                "UPDATE jobs SET state = 'build failed', log = $1
                 WHERE state IN ('running', 'queued') AND id = $2 AND attempt = $3",
            )
            .bind(log),
            Setback::Released => {
                sqlx::query("UPDATE jobs SET state = 'queued' WHERE state = 'running' AND id = $1 AND attempt = $2")
            }
        };
        update.bind(attempt.job).bind(attempt.number).execute(&self.writer).await?;
        Ok(())
    }

    /// The latest job of each of `commits` that has one.
    pub(crate) async fn jobs(&self, commits: &[i64]) -> Result<HashMap<i64, Job>> {
        const SQL: &str = "SELECT commit_id, id, state, log FROM jobs WHERE commit_id IN ({ids}) ORDER BY id";
        let mut jobs = HashMap::new();
        for batch in commits.chunks(BATCH) {
            let rows: Vec<(i64, i64, String, Option<String>)> =
                sqlx::query_as(with_ids(SQL, batch)).persistent(false).fetch_all(&self.readers).await?;
            for (commit, id, state, log) in rows {
                let state =
                    JobState::parse(&state).with_context(|| format!("job {id} has the unknown state {state}"))?;
                jobs.insert(commit, Job { id, state, log });
            }
        }
        Ok(jobs)
    }
}
