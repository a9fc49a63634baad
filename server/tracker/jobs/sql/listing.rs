//! Reading jobs in the form that users see.

use anyhow::Result;

use super::rows::read_configs;
use crate::db::{Connection, FromRow, Json, RowReader, composed_query, query};
use crate::model::{CommitId, Job, JobId, JobState, ProjectId, Subject};

const COLUMNS: &str = "jobs.id, commits.hash, commits.subject, bases.hash, purpose, state, machine, configs, jobs.subject, \
                       worker, tries, \
                       created, started, finished, progress, output, log, commits.fork";
const TABLES: &str = "jobs JOIN commits ON commits.id = commit_id LEFT JOIN commits bases ON bases.id = jobs.base";

impl FromRow for Job {
    fn from_row(row: &mut RowReader) -> Result<Job> {
        let mut job = Job {
            id: row.read()?,
            commit: row.read()?,
            subject: row.read()?,
            base: row.read()?,
            purpose: row.read()?,
            state: row.read()?,
            machine: row.read()?,
            configs: read_configs(row)?,
            explains: row.read::<Option<Json<Subject>>>()?.map(|subject| subject.0),
            worker: row.read()?,
            tries: row.read()?,
            created: row.read()?,
            started: row.read()?,
            finished: row.read()?,
            progress: row.read()?,
            output: row.read()?,
            log: row.read()?,
            is_untrusted: row.read::<Option<String>>()?.is_some(),
        };
        // These columns may be left over from an earlier attempt.
        if job.state.is_pending() {
            job.finished = None;
        }
        if job.state != JobState::Running {
            job.progress = None;
            job.output = None;
        }
        Ok(job)
    }
}

pub(crate) async fn by_id(db: &Connection, project: ProjectId, id: JobId) -> Result<Option<Job>> {
    let select = composed_query(format!("SELECT {COLUMNS} FROM {TABLES} WHERE jobs.project = $1 AND jobs.id = $2"));
    select.bind(project).bind(id).fetch_optional(db).await
}

pub(crate) async fn page(db: &Connection, project: ProjectId, after: JobId, limit: usize) -> Result<Vec<Job>> {
    let select = composed_query(format!(
        "SELECT {COLUMNS} FROM {TABLES} WHERE jobs.project = $1 AND jobs.id > $2 ORDER BY jobs.id LIMIT $3"
    ));
    select.bind(project).bind(after).bind(limit).fetch_all(db).await
}

/// Returns the jobs that measure `commits` and are not skipped. Those of one commit come oldest first.
pub(crate) async fn of_commits(db: &Connection, commits: &[CommitId]) -> Result<Vec<(CommitId, Job)>> {
    let select = composed_query(format!(
        "SELECT commit_id, {COLUMNS} FROM {TABLES} WHERE commit_id IN ({{ids}}) AND state <> 'skipped' AND kind = 'measure'
         ORDER BY jobs.id"
    ));
    select.fetch_for_ids(db, commits).await
}

/// Returns the running jobs, then the queued jobs in their order, then the last `ended` jobs that have ended. With
/// `before`, it returns only jobs that ended before that job.
pub(crate) async fn queue(
    db: &Connection,
    project: ProjectId,
    ended: usize,
    before: Option<JobId>,
) -> Result<Vec<Job>> {
    // This is one statement, so that a job which ends meanwhile is listed once.
    let select = composed_query(format!(
        "SELECT {COLUMNS} FROM {TABLES} WHERE jobs.id IN (
             SELECT id FROM jobs WHERE state IN ('running', 'queued') AND project = $1 AND $3 = 0
             UNION SELECT id FROM (
                 SELECT id FROM jobs
                 WHERE project = $1 AND finished IS NOT NULL AND state NOT IN ('running', 'queued', 'skipped')
                     AND ($3 = 0 OR (finished, id) < (SELECT finished, id FROM jobs WHERE id = $3))
                 ORDER BY finished DESC, id DESC LIMIT $2) latest)
         ORDER BY priority, created, jobs.id"
    ));
    let mut jobs: Vec<Job> = select.bind(project).bind(ended).bind(before.unwrap_or_default()).fetch_all(db).await?;
    jobs.sort_by_key(|job| {
        let latest_first = job.finished.map(|finished| std::cmp::Reverse((finished, job.id)));
        (job.state != JobState::Running, job.state != JobState::Queued, latest_first)
    });
    Ok(jobs)
}

/// Returns the jobs that are running or queued.
pub(crate) async fn pending(db: &Connection, project: ProjectId) -> Result<Vec<Job>> {
    queue(db, project, 0, None).await
}

/// Returns how many seconds each of the pool's latest jobs took.
pub(crate) async fn recent_durations(db: &Connection, project: ProjectId, machine: &str) -> Result<Vec<i64>> {
    let select = query(
        "SELECT finished - started FROM jobs
         WHERE project = $1 AND machine = $2 AND state = 'done' AND started IS NOT NULL AND finished IS NOT NULL
             AND kind = 'measure' ORDER BY finished DESC LIMIT 21",
    );
    select.bind(project).bind(machine).fetch_all(db).await
}

/// Returns, for each of these jobs, the configs in which every file of its commit fails in its pool.
pub(crate) async fn configs_without_values(db: &Connection, jobs: &[JobId]) -> Result<Vec<(JobId, String)>> {
    let select = query(
        "SELECT jobs.id, streams.config FROM jobs JOIN runs ON runs.commit_id = jobs.commit_id
             JOIN streams ON streams.id = runs.stream AND streams.machine = jobs.machine
         WHERE jobs.id IN ({ids}) AND runs.standing = 'current' AND runs.has_values = 0 ORDER BY streams.config",
    );
    select.fetch_for_ids(db, jobs).await
}
