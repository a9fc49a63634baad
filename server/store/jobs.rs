//! Reading jobs.

use std::collections::HashMap;

use anyhow::{Context, Result};
use jiff::Timestamp;
use sqlx::{AnyConnection, AssertSqlSafe};

use super::{BATCH, Store, with_ids};
use crate::model::{Job, JobState, Purpose};
use crate::schedule::JobOutline;

const SELECT: &str = "SELECT jobs.id, commit_id, commits.hash, commits.subject, bases.hash AS base, purpose, state,
                          machine, configs, worker, tries, created, started, finished, progress, output, log,
                          commits.fork
                      FROM jobs JOIN commits ON commits.id = commit_id LEFT JOIN commits bases ON bases.id = jobs.base";

#[derive(sqlx::FromRow)]
struct Row {
    id: i64,
    commit_id: i64,
    hash: String,
    subject: Option<String>,
    base: Option<String>,
    purpose: String,
    state: String,
    machine: Option<String>,
    configs: String,
    worker: Option<String>,
    tries: i64,
    created: i64,
    started: Option<i64>,
    finished: Option<i64>,
    progress: Option<String>,
    output: Option<String>,
    log: Option<String>,
    fork: Option<String>,
}

impl Row {
    fn into_job(self) -> Result<Job> {
        let time = |seconds: Option<i64>| Timestamp::from_second(seconds?).ok();
        let (purpose, state) = parse(self.id, &self.purpose, &self.state)?;
        let is_running = state == JobState::Running;
        Ok(Job {
            id: self.id,
            commit: self.hash,
            subject: self.subject,
            base: self.base,
            purpose,
            state,
            machine: self.machine,
            configs: split_names(&self.configs),
            worker: self.worker,
            tries: self.tries,
            created: time(Some(self.created)),
            started: time(self.started),
            finished: time(self.finished).filter(|_| !state.is_pending()),
            progress: self.progress.filter(|_| is_running),
            output: self.output.filter(|_| is_running),
            log: self.log,
            is_untrusted: self.fork.is_some(),
        })
    }
}

pub(super) fn parse(id: i64, purpose: &str, state: &str) -> Result<(Purpose, JobState)> {
    let parsed = Purpose::parse(purpose).zip(JobState::parse(state));
    parsed.with_context(|| format!("job {id} has an unknown purpose or state: {purpose}, {state}"))
}

pub(super) fn split_names(lines: &str) -> Vec<String> {
    lines.lines().map(String::from).collect()
}

/// The jobs of each of `commits`, oldest first.
pub(super) async fn outlines(connection: &mut AnyConnection, commits: &[i64]) -> Result<HashMap<i64, Vec<JobOutline>>> {
    const SQL: &str = "SELECT commit_id, id, purpose, state, priority, machine, configs FROM jobs WHERE commit_id IN ({ids}) ORDER BY id";
    let mut jobs: HashMap<i64, Vec<JobOutline>> = HashMap::new();
    for batch in commits.chunks(BATCH) {
        for row in sqlx::query_as(with_ids(SQL, batch)).persistent(false).fetch_all(&mut *connection).await? {
            let (commit, id, purpose, state, priority, machine, configs): (_, _, String, String, _, _, String) = row;
            let ((purpose, state), configs) = (parse(id, &purpose, &state)?, split_names(&configs));
            jobs.entry(commit).or_default().push(JobOutline { id, purpose, state, priority, machine, configs });
        }
    }
    Ok(jobs)
}

impl Store {
    pub(crate) async fn job(&self, project: i64, id: i64) -> Result<Option<Job>> {
        let query = sqlx::query_as(AssertSqlSafe(format!("{SELECT} WHERE jobs.project = $1 AND jobs.id = $2")));
        query.bind(project).bind(id).fetch_optional(&self.readers).await?.map(Row::into_job).transpose()
    }

    /// Up to `count` jobs, by their ids from `after` on.
    pub(super) async fn jobs_from(&self, project: i64, after: i64, count: i64) -> Result<Vec<Job>> {
        let sql = format!("{SELECT} WHERE jobs.project = $1 AND jobs.id > $2 ORDER BY jobs.id LIMIT $3");
        let query = sqlx::query_as(AssertSqlSafe(sql)).bind(project).bind(after).bind(count);
        query.fetch_all(&self.readers).await?.into_iter().map(Row::into_job).collect()
    }

    /// The running jobs, the queued ones in their order, and the last `ended` that have ended. With `before`, only
    /// those that ended before that job.
    pub(crate) async fn queue(&self, project: i64, ended: usize, before: Option<i64>) -> Result<Vec<Job>> {
        // One statement, so that a job which ends meanwhile is listed once.
        let sql = format!(
            "{SELECT} WHERE jobs.id IN (
                 SELECT id FROM jobs WHERE state IN ('running', 'queued') AND project = $1 AND $3 = 0
                 UNION SELECT id FROM (
                     SELECT id FROM jobs
                     WHERE project = $1 AND finished IS NOT NULL AND state NOT IN ('running', 'queued', 'skipped')
                         AND ($3 = 0 OR (finished, id) < (SELECT finished, id FROM jobs WHERE id = $3))
                     ORDER BY finished DESC, id DESC LIMIT $2) latest)
             ORDER BY priority, created, jobs.id"
        );
        let query = sqlx::query_as(AssertSqlSafe(sql)).bind(project).bind(i64::try_from(ended).unwrap_or(i64::MAX));
        let query = query.bind(before.unwrap_or(0));
        let mut jobs =
            query.fetch_all(&self.readers).await?.into_iter().map(Row::into_job).collect::<Result<Vec<_>>>()?;
        jobs.sort_by_key(|job| {
            let ending = job.finished.map(|finished| std::cmp::Reverse((finished, job.id)));
            (job.state != JobState::Running, job.state != JobState::Queued, ending)
        });
        Ok(jobs)
    }

    /// The median time that the pool's latest jobs took.
    pub(crate) async fn typical_seconds(&self, project: i64, machine: &str) -> Result<Option<i64>> {
        let query = sqlx::query_scalar(
            "SELECT finished - started FROM jobs
             WHERE project = $1 AND machine = $2 AND state = 'done' AND started IS NOT NULL AND finished IS NOT NULL
             ORDER BY finished DESC LIMIT 21",
        );
        let mut seconds: Vec<i64> = query.bind(project).bind(machine).fetch_all(&self.readers).await?;
        seconds.sort_unstable();
        Ok(seconds.get(seconds.len() / 2).copied())
    }

    /// The job that says most of each of `commits`: of each pool's latest, one under way, or else one without a result.
    pub(crate) async fn jobs(&self, commits: &[i64]) -> Result<HashMap<i64, Job>> {
        let sql = format!("{SELECT} WHERE commit_id IN ({{ids}}) AND state <> 'skipped' ORDER BY jobs.id");
        let mut latest: HashMap<(i64, Option<String>), Job> = HashMap::new();
        for batch in commits.chunks(BATCH) {
            let rows: Vec<Row> =
                sqlx::query_as(with_ids(&sql, batch)).persistent(false).fetch_all(&self.readers).await?;
            for row in rows {
                let key = (row.commit_id, row.machine.clone());
                if !latest.get(&key).is_some_and(|job| job.state.is_pending()) {
                    latest.insert(key, row.into_job()?);
                }
            }
        }
        let mut jobs = Vec::from_iter(latest.into_iter().map(|((commit, _), job)| (commit, job)));
        jobs.sort_by_key(|(_, job)| (job.state.is_pending(), job.state != JobState::Done, job.id));
        Ok(jobs.into_iter().collect())
    }

    /// The base that `commit` was last asked to be compared with.
    pub(crate) async fn requested_base(&self, commit: i64) -> Result<Option<i64>> {
        let query = sqlx::query_scalar(
            "SELECT base FROM jobs WHERE commit_id = $1 AND base IS NOT NULL ORDER BY id DESC LIMIT 1",
        );
        Ok(query.bind(commit).fetch_optional(&self.readers).await?)
    }
}
