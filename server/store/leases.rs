//! A job in a worker's hands. The worker holds it by a lease, not by a lock, and the attempt's number is its right
//! to report.

use anyhow::Result;
use sqlx::{AnyConnection, AssertSqlSafe};

use super::enqueue::is_untrusted;
use super::jobs::{self, split_names};
use super::saving::{self, Saved, Source};
use super::{EncodedRun, Store, clean_builds, commits, declarations, now, remeasure, with_ids};
use crate::model::{Attempt, AttemptFailure, ErrorCode, JobState, Purpose, WorkerStatus};
use crate::protocol::{Heartbeat, Receipt, ReportFlags};
use crate::schedule::TRIES;

#[derive(Clone, Copy)]
pub(crate) struct NextJob {
    job: i64,
    pub project: i64,
}

pub(crate) struct Leased {
    pub attempt: Attempt,
    pub commit: Whereabouts,
    pub configs: Vec<String>,
    /// What a request is to be compared with.
    pub base: Option<Whereabouts>,
    pub is_clean: bool,
}

/// Where to fetch a commit.
pub(crate) struct Whereabouts {
    pub id: i64,
    pub hash: String,
    pub fork: Option<String>,
}

async fn whereabouts(connection: &mut AnyConnection, id: i64) -> Result<Whereabouts> {
    let query = sqlx::query_as(
        "SELECT hash, CASE WHEN commits.branch <> COALESCE(projects.branch, '') THEN fork END
         FROM commits JOIN projects ON projects.id = project WHERE commits.id = $1",
    );
    let (hash, fork) = query.bind(id).fetch_one(connection).await?;
    Ok(Whereabouts { id, hash, fork })
}

pub(super) fn superseded(attempt: Attempt) -> anyhow::Error {
    ErrorCode::Conflict
        .with_message(format!("attempt {} no longer holds job {}; drop its work", attempt.number, attempt.job))
}

/// Counts a try against running jobs, which are queued again or given up. `rest` ends the statement.
fn count_try(rest: &str) -> AssertSqlSafe<String> {
    AssertSqlSafe(format!(
        "UPDATE jobs SET state = CASE WHEN tries + 1 < {TRIES} THEN 'queued' ELSE 'failed' END,
             tries = tries + 1, log = $1, finished = $2 {rest} AND state = 'running'"
    ))
}

impl Store {
    /// The most urgent job that `projects` have for the worker.
    pub(crate) async fn next_job(&self, projects: &[i64], worker: &WorkerStatus) -> Result<Option<NextJob>> {
        const QUEUED: &str = "SELECT id, project, commit_id FROM jobs
             WHERE state = 'queued' AND project IN ({ids}) AND machine = $1 ORDER BY priority, created, id LIMIT $2";
        if projects.is_empty() {
            return Ok(None);
        }
        // Idle workers ask often, and should not wait in line with the writers to hear that there is nothing.
        let connection = &mut *self.readers.acquire().await?;
        let query = sqlx::query_as(with_ids(QUEUED, projects)).bind(&worker.machine);
        for (job, project, commit) in
            query.bind(if worker.in_server { i64::MAX } else { 1 }).fetch_all(&mut *connection).await?
        {
            if !(worker.in_server && is_untrusted(connection, project, commit).await?) {
                return Ok(Some(NextJob { job, project }));
            }
        }
        Ok(None)
    }

    /// Hands the job out, unless it is no longer queued.
    pub(crate) async fn lease(&self, next: NextJob, worker: &WorkerStatus, seconds: i64) -> Result<Option<Leased>> {
        let NextJob { job, project } = next;
        let (mut transaction, _) = self.begin_change(project).await?;
        let take = sqlx::query_as(
            "UPDATE jobs SET state = 'running', attempt = attempt + 1, worker = $2, started = $3, lease_until = $4,
                 progress = NULL, output = NULL
             WHERE id = $1 AND state = 'queued' RETURNING attempt, configs, purpose, commit_id, base",
        );
        let take = take.bind(job).bind(&worker.worker).bind(now()).bind(now() + seconds);
        let taken: Option<(i64, String, String, i64, Option<i64>)> = take.fetch_optional(&mut *transaction).await?;
        let Some((number, configs, purpose, commit, base)) = taken else { return Ok(None) };
        let (purpose, configs) = (Purpose::parse(&purpose), split_names(&configs));
        let mut leased_base = None;
        if let Some(base) = base.filter(|_| purpose == Some(Purpose::Request))
            && !(worker.in_server && is_untrusted(&mut transaction, project, base).await?)
        {
            leased_base = Some(whereabouts(&mut transaction, base).await?);
        }
        // A base is always built clean, so what it is compared with must be too.
        let is_clean = leased_base.is_some() || [Some(Purpose::Verify), Some(Purpose::Base)].contains(&purpose);
        let commit = whereabouts(&mut transaction, commit).await?;
        transaction.commit().await?;
        Ok(Some(Leased { attempt: Attempt { job, number }, commit, configs, base: leased_base, is_clean }))
    }

    pub(crate) async fn project_of_job(&self, job: i64) -> Result<Option<i64>> {
        Ok(sqlx::query_scalar("SELECT project FROM jobs WHERE id = $1").bind(job).fetch_optional(&self.readers).await?)
    }

    /// Extends a lease, even one that ran out, as long as no other worker has taken the job. The try that was
    /// counted for the silence is then given back.
    pub(crate) async fn renew(&self, project: i64, attempt: Attempt, seconds: i64, news: &Heartbeat) -> Result<()> {
        let update = |sql| {
            let update = sqlx::query_as(sql).bind(attempt.job).bind(attempt.number).bind(now() + seconds);
            update.bind(&news.progress).bind(&news.output)
        };
        let extend = update(
            "UPDATE jobs SET lease_until = $3, progress = $4, output = $5
             WHERE id = $1 AND attempt = $2 AND state = 'running' RETURNING machine, worker",
        );
        let mut holder: Option<(Option<String>, Option<String>)> = extend.fetch_all(&self.writer).await?.pop();
        if holder.is_none() {
            let (mut transaction, _) = self.begin_change(project).await?;
            // A setback clears `lease_until`, so a heartbeat that it overtook revives nothing. Nor has an attempt
            // that was never handed out a holder who knows its number.
            let revive = update(
                "UPDATE jobs SET lease_until = $3, progress = $4, output = $5, state = 'running', log = NULL,
                     tries = CASE WHEN state <> 'running' AND tries > 0 THEN tries - 1 ELSE tries END
                 WHERE id = $1 AND attempt = $2 AND lease_until IS NOT NULL
                     AND state IN ('running', 'queued', 'skipped', 'failed')
                 RETURNING machine, worker",
            );
            holder = revive.fetch_optional(&mut *transaction).await?;
            transaction.commit().await?;
        }
        let (machine, worker) = holder.ok_or_else(|| superseded(attempt))?;
        let seen = sqlx::query("UPDATE workers SET seen = $3 WHERE machine = $1 AND name = $2");
        seen.bind(machine).bind(worker).bind(now()).execute(&self.writer).await?;
        Ok(())
    }

    pub(crate) async fn expire_leases(&self) -> Result<()> {
        let query =
            sqlx::query_scalar("SELECT DISTINCT project FROM jobs WHERE state = 'running' AND lease_until < $1");
        let projects: Vec<i64> = query.bind(now()).fetch_all(&self.readers).await?;
        for project in projects {
            let (mut transaction, _) = self.begin_change(project).await?;
            let expire = sqlx::query(count_try("WHERE lease_until < $2 AND project = $3"));
            expire.bind("The worker stopped answering.").bind(now()).bind(project).execute(&mut *transaction).await?;
            transaction.commit().await?;
        }
        Ok(())
    }

    /// Stores the runs, and unless more follow ends the job in the same transaction. Once it has ended, no report changes anything.
    pub(crate) async fn complete(
        &self,
        project: i64,
        attempt: Attempt,
        runs: &[EncodedRun],
        flags: ReportFlags,
    ) -> Result<Receipt> {
        let (mut transaction, project) = self.begin_change(project).await?;
        let query = sqlx::query_as(
            "SELECT purpose, state, commit_id, base, hash, branch FROM jobs JOIN commits ON commits.id = commit_id
             WHERE jobs.id = $1 AND attempt = $2 AND state <> 'cancelled'",
        );
        let job = query.bind(attempt.job).bind(attempt.number).fetch_optional(&mut *transaction).await?;
        let (purpose, state, commit, base, hash, branch): (String, String, i64, Option<i64>, String, String) =
            job.ok_or_else(|| superseded(attempt))?;
        let (purpose, state) = jobs::parse(attempt.job, &purpose, &state)?;
        let base_hash = sqlx::query_scalar("SELECT hash FROM commits WHERE id = $1").bind(base);
        let base_hash: Option<String> = base_hash.fetch_optional(&mut *transaction).await?;
        let is_of_base = |run: &&EncodedRun| run.rounds.is_some() && base_hash.as_ref() == Some(&run.commit.hash);
        let (of_base, runs): (Vec<&EncodedRun>, Vec<&EncodedRun>) = runs.iter().partition(is_of_base);
        if let Some(run) = runs.iter().find(|run| run.commit.hash != hash && run.rounds.is_none()) {
            return Err(
                ErrorCode::Invalid.with_message(format!("commit.hash: the job is for {hash}, not {}", run.commit.hash))
            );
        }
        if state == JobState::Done {
            return Ok(Receipt { stored: 0, unchanged: runs.len() });
        }

        // A later request may have given the job another base, and then the rounds of the first are of no use.
        let runs = Vec::from_iter(runs.into_iter().filter(|run| run.commit.hash == hash));
        if runs.is_empty() {
            return Err(ErrorCode::Invalid
                .with_message(format!("commit.hash: the job is for {hash}, of which there is no run")));
        }
        let outdates_totals = declarations::adopt(&mut transaction, &project, &runs).await?;
        for (base, run) in base.iter().cycle().zip(of_base) {
            saving::save_rounds(&mut transaction, project.id, *base, run).await?;
        }
        let (mut receipt, mut notes) = (Receipt::default(), Vec::new());
        for run in &runs {
            saving::save_rounds(&mut transaction, project.id, commit, run).await?;
            commits::save(&mut transaction, project.id, project.branch.as_ref().unwrap_or(&branch), &run.commit)
                .await?;
            let stream = saving::stream_id(&mut transaction, project.id, &run.stream).await?;
            // A request adds samples, unless they show the run that is there to be stale.
            let replaces = flags.clean
                && ([Purpose::Verify, Purpose::Base].contains(&purpose)
                    || clean_builds::contradicts_current(&mut transaction, commit, stream, run).await?);
            if replaces {
                clean_builds::retire_incremental_run(&mut transaction, commit, stream, &run.setup).await?;
            }
            let saved = saving::save(&mut transaction, project.id, commit, run, Source::Job).await?;
            if matches!(saved, Saved::Stored) {
                clean_builds::note_build(&mut transaction, commit, stream, flags.clean).await?;
            }
            match saved {
                Saved::Stored => receipt.stored += 1,
                Saved::Unchanged => receipt.unchanged += 1,
                Saved::Aside => {
                    notes.push(format!("The run in {} was set aside: one of another setup was submitted.", run.stream))
                }
            }
        }
        if outdates_totals {
            declarations::outdate_totals(&mut transaction, project.id).await?;
        }
        if !flags.more {
            finish(&mut transaction, attempt.job, notes).await?;
        }
        // Else one change of setup would have the whole history measured again, a commit at a time.
        if ![Purpose::Setup, Purpose::Base].contains(&purpose) {
            remeasure::give_like_bases(&mut transaction, project.id, commit, base, &runs).await?;
        }
        transaction.commit().await?;
        Ok(receipt)
    }

    /// Ends an attempt without runs. For an attempt that is already over it does nothing, so a retry is safe.
    pub(crate) async fn set_back(&self, project: i64, attempt: Attempt, setback: &AttemptFailure) -> Result<()> {
        let update = match setback {
            AttemptFailure::Error { log } => {
                sqlx::query(count_try(", lease_until = NULL WHERE id = $3 AND attempt = $4")).bind(log).bind(now())
            }
            AttemptFailure::BuildFailed { log } => sqlx::query(
                "UPDATE jobs SET state = 'build failed', log = $1, finished = $2, lease_until = NULL
                 WHERE state IN ('running', 'queued', 'skipped', 'failed') AND id = $3 AND attempt = $4",
            )
            .bind(log)
            .bind(now()),
            AttemptFailure::Released { log } => sqlx::query(
                "UPDATE jobs SET state = 'queued', lease_until = NULL, log = COALESCE($1, log)
                 WHERE state = 'running' AND id = $2 AND attempt = $3",
            )
            .bind(log),
        };
        let (mut transaction, _) = self.begin_change(project).await?;
        update.bind(attempt.job).bind(attempt.number).execute(&mut *transaction).await?;
        Ok(transaction.commit().await?)
    }
}

async fn finish(connection: &mut AnyConnection, job: i64, notes: Vec<String>) -> Result<()> {
    let update = sqlx::query(
        "UPDATE jobs SET state = 'done', log = $2, finished = $3, progress = NULL, output = NULL WHERE id = $1",
    );
    let log = (!notes.is_empty()).then(|| notes.join("\n"));
    update.bind(job).bind(log).bind(now()).execute(connection).await?;
    Ok(())
}
