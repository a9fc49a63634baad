//! Putting jobs into the queue, and what users do to them there: asking for one, cancelling and retrying.

use std::collections::BTreeSet;

use anyhow::Result;
use sqlx::AnyConnection;

use super::jobs::outlines;
use super::{Store, fleet, line, now};
use crate::model::{ErrorCode, JobState, Purpose, abridged_list};
use crate::schedule::JobOutline;

pub(super) struct NewJob<'a> {
    pub project: i64,
    pub commit: i64,
    pub purpose: Purpose,
    pub priority: i64,
    pub machine: Option<&'a str>,
    pub configs: Vec<String>,
    pub base: Option<i64>,
}

impl<'a> NewJob<'a> {
    pub(super) fn new(
        project: i64,
        commit: i64,
        purpose: Purpose,
        machine: Option<&'a str>,
        configs: Vec<String>,
    ) -> Self {
        NewJob { project, commit, purpose, priority: purpose.priority(), machine, configs, base: None }
    }

    /// Queues it, in the row of an earlier job if there is one to reuse.
    pub(super) async fn write(&self, connection: &mut AnyConnection, reused: Option<i64>) -> Result<i64> {
        // A late result for other configs than the job now has must not end it, hence the new attempt number.
        const UPDATE: &str = "UPDATE jobs SET purpose = $2, priority = $3, configs = $4, base = COALESCE($5, base),
                 created = CASE WHEN purpose = $2 AND state <> 'skipped' THEN created ELSE $6 END,
                 attempt = CASE WHEN attempt > 0 AND configs <> $4 THEN attempt + 1 ELSE attempt END,
                 log = CASE WHEN state = 'skipped' AND tries = 0 THEN NULL ELSE log END,
                 state = CASE WHEN state = 'running' AND configs = $4 THEN state ELSE 'queued' END
             WHERE id = $1 RETURNING id";
        const INSERT: &str =
            "INSERT INTO jobs (commit_id, purpose, priority, configs, base, created, project, machine, state)
             VALUES ($1, $2, $3, $4, $5, $6, $7, $8, 'queued') RETURNING id";
        let query = |sql, first: i64| {
            let query = sqlx::query_scalar(sql).bind(first).bind(self.purpose.as_str()).bind(self.priority);
            query.bind(self.configs.join("\n")).bind(self.base).bind(now())
        };
        let query = match reused {
            Some(id) => query(UPDATE, id),
            None => query(INSERT, self.commit).bind(self.project).bind(self.machine),
        };
        Ok(query.fetch_one(connection).await?)
    }

    /// Queues it, or has a job that is already under way for the commit stand for it.
    pub(super) async fn add(mut self, connection: &mut AnyConnection) -> Result<Queued> {
        let jobs = outlines(connection, &[self.commit]).await?.remove(&self.commit).unwrap_or_default();
        let will_do = |job: &&JobOutline| match job.state {
            JobState::Running => self.configs.iter().all(|config| job.configs.contains(config)),
            state => [JobState::Queued, JobState::Skipped].contains(&state),
        };
        let candidates = jobs.iter().filter(|job| job.machine.as_deref() == self.machine).filter(will_do);
        let existing = candidates.max_by_key(|job| job.state.is_pending());
        let pending = existing.filter(|job| job.state.is_pending());
        if let Some(job) = pending {
            self.configs = BTreeSet::from_iter(self.configs.iter().chain(&job.configs).cloned()).into_iter().collect();
            if job.priority <= self.priority && self.purpose != Purpose::Request {
                (self.purpose, self.priority) = (job.purpose, job.priority);
            }
        }
        Ok(Queued { job: self.write(connection, existing.map(|job| job.id)).await?, is_new: pending.is_none() })
    }
}

pub(crate) struct Queued {
    pub job: i64,
    pub is_new: bool,
}

/// Whether the commit comes from a pull request or a fork, and has not been merged.
pub(super) async fn is_untrusted(connection: &mut AnyConnection, project: i64, commit: i64) -> Result<bool> {
    let query = sqlx::query("SELECT id FROM commits WHERE id = $1 AND fork IS NOT NULL").bind(commit);
    Ok(query.fetch_optional(&mut *connection).await?.is_some()
        && !line::read(connection, project).await?.contains(&commit))
}

/// Those of `configs` in which the pool has no run of `commit`.
pub(super) async fn missing(
    connection: &mut AnyConnection,
    commit: i64,
    machine: Option<&str>,
    configs: &[String],
) -> Result<Vec<String>> {
    let query = sqlx::query_scalar(
        "SELECT config FROM runs JOIN streams ON streams.id = stream
         WHERE commit_id = $1 AND standing = 'current' AND machine = COALESCE($2, machine)",
    );
    let present: Vec<String> = query.bind(commit).bind(machine).fetch_all(connection).await?;
    Ok(configs.iter().filter(|config| !present.contains(config)).cloned().collect())
}

/// Queues what the pool lacks of `base`, unless that is known not to build there.
pub(super) async fn add_base(
    connection: &mut AnyConnection,
    project: i64,
    base: Option<i64>,
    machine: Option<&str>,
    regular: &[String],
) -> Result<()> {
    let Some(base) = base else { return Ok(()) };
    let configs = missing(connection, base, machine, regular).await?;
    let jobs = outlines(connection, &[base]).await?.remove(&base).unwrap_or_default();
    let is_broken = jobs.iter().any(|job| job.state == JobState::BuildFailed && job.machine.as_deref() == machine);
    if !configs.is_empty() && !is_broken {
        NewJob::new(project, base, Purpose::Base, machine, configs).add(connection).await?;
    }
    Ok(())
}

pub(crate) struct Request<'a> {
    pub commit: i64,
    pub base: Option<i64>,
    pub config: Option<&'a str>,
    pub machine: Option<&'a str>,
    pub regular: &'a [String],
    /// Workers that have been silent since before this time are taken for gone.
    pub alive_since: i64,
}

impl Store {
    pub(crate) async fn request(&self, project: i64, request: &Request<'_>) -> Result<Queued> {
        let (mut transaction, _) = self.begin_change(project).await?;
        let mut pools = fleet::pools(&mut transaction, project, request.alive_since).await?;
        if is_untrusted(&mut transaction, project, request.commit).await? {
            let outside = fleet::outside_pools(&mut transaction, project).await?;
            let best = pools.iter().find(|pool| outside.contains(pool)).or(outside.first()).or(pools.first());
            pools = Vec::from_iter(best.cloned());
        }
        let machine = request.machine.or(pools.first().map(String::as_str));
        let known = fleet::pools(&mut transaction, project, 0).await?;
        if machine.is_some_and(|machine| !known.is_empty() && !known.iter().any(|known| known == machine)) {
            return Err(
                ErrorCode::Invalid.with_message(format!("machine: the project's pools are {}", abridged_list(known)))
            );
        }
        let mut configs = request.regular.to_vec();
        if let Some(config) = request.config {
            configs = missing(&mut transaction, request.commit, machine, request.regular).await?;
            configs.retain(|other| other != config);
            configs.push(config.into());
            configs.sort();
        }
        let job =
            NewJob { base: request.base, ..NewJob::new(project, request.commit, Purpose::Request, machine, configs) };
        let queued = job.add(&mut transaction).await?;
        add_base(&mut transaction, project, request.base, machine, request.regular).await?;
        transaction.commit().await?;
        Ok(queued)
    }

    /// Cancels the job, if it has not ended, and drops its base unless another job waits for that too.
    pub(crate) async fn cancel(&self, project: i64, job: i64) -> Result<()> {
        let (mut transaction, _) = self.begin_change(project).await?;
        let cancel = sqlx::query(
            "UPDATE jobs SET state = 'cancelled', finished = $2 WHERE id = $1 AND state IN ('queued', 'running', 'skipped')",
        );
        cancel.bind(job).bind(now()).execute(&mut *transaction).await?;
        let drop_base = sqlx::query(
            "UPDATE jobs SET state = 'skipped'
             WHERE state = 'queued' AND purpose = 'base'
                 AND commit_id = (SELECT base FROM jobs WHERE id = $1 AND state = 'cancelled')
                 AND NOT EXISTS (SELECT 1 FROM jobs others WHERE others.state IN ('queued', 'running', 'done')
                     AND others.project = jobs.project AND others.base = jobs.commit_id)",
        );
        drop_base.bind(job).execute(&mut *transaction).await?;
        Ok(transaction.commit().await?)
    }

    /// Queues the job again as a request, with all its tries, if it has ended without runs.
    pub(crate) async fn retry(&self, project: i64, job: i64, regular: &[String]) -> Result<()> {
        let (mut transaction, _) = self.begin_change(project).await?;
        let retry = sqlx::query_as(
            "UPDATE jobs SET state = 'queued', purpose = 'request', priority = $3, tries = 0, attempt = attempt + 1, created = $2
             WHERE id = $1 AND state IN ('failed', 'build failed', 'cancelled', 'skipped') RETURNING base, machine",
        );
        let retry = retry.bind(job).bind(now()).bind(Purpose::Request.priority());
        let retried: Option<(Option<i64>, Option<String>)> = retry.fetch_optional(&mut *transaction).await?;
        if let Some((base, machine)) = retried {
            add_base(&mut transaction, project, base, machine.as_deref(), regular).await?;
        }
        Ok(transaction.commit().await?)
    }
}
