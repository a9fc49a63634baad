//! Reading and writing whole jobs, and finding the jobs that an event is for.

use anyhow::{Result, bail};
use jiff::Timestamp;

use crate::db::{Connection, FromRow, Json, Query, RowReader, composed_query, query};
use crate::model::{Attempt, CommitId, JobId, JobKind, JobPayload, MeasurePayload, ProjectId, Subject, WorkerStatus};
use crate::protocol::Heartbeat;
use crate::tracker::jobs::types::{JobSummary, NewJob, StoredJob};

/// [`bind_changeable_columns`] binds these, and the [`FromRow`] of a [`StoredJob`] reads them, in this order.
const CHANGEABLE_COLUMNS: &str = "kind, configs, base, subject, purpose, priority, state, attempt, tries, worker, created, \
                                  started, finished, lease_until, progress, output, log";
const CHANGEABLE_VALUES: &str = "$1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17";

/// Configs are stored one to a line.
pub(super) fn read_configs(row: &mut RowReader) -> Result<Vec<String>> {
    Ok(row.read::<String>()?.lines().map(String::from).collect())
}

impl FromRow for MeasurePayload {
    fn from_row(row: &mut RowReader) -> Result<MeasurePayload> {
        Ok(MeasurePayload { configs: read_configs(row)?, base: row.read()? })
    }
}

impl FromRow for JobPayload {
    fn from_row(row: &mut RowReader) -> Result<JobPayload> {
        let (kind, measured, subject): (JobKind, MeasurePayload, Option<Json<Subject>>) = row.read()?;
        match (kind, measured.base, subject) {
            (JobKind::Measure, ..) => Ok(JobPayload::Measure(measured)),
            (JobKind::Explain, Some(base), Some(Json(subject))) => Ok(JobPayload::Explain { base, subject }),
            (JobKind::Explain, ..) => bail!("the database holds a job that lacks what it is to explain"),
        }
    }
}

impl FromRow for StoredJob {
    fn from_row(row: &mut RowReader) -> Result<StoredJob> {
        Ok(StoredJob {
            project: row.read()?,
            commit: row.read()?,
            machine: row.read()?,
            payload: row.read()?,
            purpose: row.read()?,
            priority: row.read()?,
            state: row.read()?,
            attempt: row.read()?,
            tries: row.read()?,
            worker: row.read()?,
            created: row.read()?,
            started: row.read()?,
            finished: row.read()?,
            lease_until: row.read()?,
            progress: row.read()?,
            output: row.read()?,
            log: row.read()?,
        })
    }
}

/// Binds the columns `configs`, `base` and `subject`.
fn bind_payload(statement: Query, payload: &JobPayload) -> Result<Query> {
    Ok(match payload {
        JobPayload::Measure(payload) => {
            statement.bind(payload.configs.join("\n")).bind(payload.base).bind(None::<String>)
        }
        JobPayload::Explain { base, subject } => {
            statement.bind(&subject.config).bind(*base).bind(serde_json::to_string(subject)?)
        }
    })
}

fn bind_changeable_columns(statement: Query, job: &StoredJob) -> Result<Query> {
    Ok(bind_payload(statement.bind(job.payload.kind()), &job.payload)?
        .bind(job.purpose)
        .bind(job.priority)
        .bind(job.state)
        .bind(job.attempt)
        .bind(job.tries)
        .bind(&job.worker)
        .bind(job.created)
        .bind(job.started)
        .bind(job.finished)
        .bind(job.lease_until)
        .bind(&job.progress)
        .bind(&job.output)
        .bind(&job.log))
}

/// Reads the job, and locks its row until the transaction ends.
pub(crate) async fn lock(db: &Connection, id: JobId) -> Result<StoredJob> {
    let select =
        composed_query(format!("SELECT project, commit_id, machine, {CHANGEABLE_COLUMNS} FROM jobs WHERE id = $1"));
    select.bind(id).lock_rows().fetch_one(db).await
}

pub(crate) async fn insert(db: &Connection, job: &StoredJob) -> Result<JobId> {
    let insert = composed_query(format!(
        "INSERT INTO jobs ({CHANGEABLE_COLUMNS}, project, commit_id, machine)
         VALUES ({CHANGEABLE_VALUES}, $18, $19, $20) RETURNING id"
    ));
    bind_changeable_columns(insert, job)?.bind(job.project).bind(job.commit).bind(&job.machine).fetch_one(db).await
}

/// This is the only statement that changes a job's state. Other features change a job through `jobs::apply`.
pub(in crate::tracker::jobs) async fn update(db: &Connection, id: JobId, job: &StoredJob) -> Result<()> {
    let update =
        composed_query(format!("UPDATE jobs SET ({CHANGEABLE_COLUMNS}) = ({CHANGEABLE_VALUES}) WHERE id = $18"));
    bind_changeable_columns(update, job)?.bind(id).execute(db).await
}

/// Whether an import has stored this job before.
pub(crate) async fn has_copy_of(db: &Connection, job: &StoredJob) -> Result<bool> {
    let select = query(
        "SELECT id FROM jobs WHERE configs = $1 AND COALESCE(base, 0) = COALESCE($2, 0)
             AND COALESCE(subject, '') = COALESCE($3, '') AND commit_id = $4 AND created = $5 AND purpose = $6
             AND COALESCE(machine, '') = COALESCE($7, '') AND COALESCE(finished, 0) = COALESCE($8, 0) LIMIT 1",
    );
    let select = bind_payload(select, &job.payload)?.bind(job.commit).bind(job.created).bind(job.purpose);
    select.bind(&job.machine).bind(job.finished).exists(db).await
}

/// Returns the job that is queued or running with the same commit, pool and payload as `job`.
pub(crate) async fn pending_twin(db: &Connection, job: &NewJob) -> Result<Option<JobId>> {
    let select = query(
        "SELECT id FROM jobs WHERE configs = $1 AND base = $2 AND subject = $3 AND commit_id = $4 AND machine = $5
             AND state IN ('queued', 'running') LIMIT 1",
    );
    bind_payload(select, &job.payload)?.bind(job.commit).bind(&job.machine).fetch_optional(db).await
}

/// Extends the lease of an attempt that is running, and returns the job's pool and worker.
pub(crate) async fn extend_lease(
    db: &Connection,
    attempt: Attempt,
    until: Timestamp,
    heartbeat: &Heartbeat,
) -> Result<Option<(Option<String>, Option<String>)>> {
    query(
        "UPDATE jobs SET lease_until = $3, progress = $4, output = $5
         WHERE id = $1 AND attempt = $2 AND state = 'running' RETURNING machine, worker",
    )
    .bind(attempt.job)
    .bind(attempt.number)
    .bind(until)
    .bind(&heartbeat.progress)
    .bind(&heartbeat.output)
    .fetch_optional(db)
    .await
}

impl FromRow for JobSummary {
    fn from_row(row: &mut RowReader) -> Result<JobSummary> {
        Ok(JobSummary {
            id: row.read()?,
            commit: row.read()?,
            purpose: row.read()?,
            state: row.read()?,
            priority: row.read()?,
            machine: row.read()?,
            payload: row.read()?,
        })
    }
}

const SELECT_SUMMARIES: &str =
    "SELECT id, commit_id, purpose, state, priority, machine, configs, base FROM jobs WHERE kind = 'measure'";

/// Returns the jobs that measure any of `commits`. Those of one commit come oldest first.
pub(crate) async fn summaries(db: &Connection, commits: &[CommitId]) -> Result<Vec<JobSummary>> {
    composed_query(format!("{SELECT_SUMMARIES} AND commit_id IN ({{ids}}) ORDER BY id"))
        .fetch_for_ids(db, commits)
        .await
}

pub(crate) async fn queued_summaries(db: &Connection, project: ProjectId) -> Result<Vec<JobSummary>> {
    let select = composed_query(format!("{SELECT_SUMMARIES} AND state = 'queued' AND project = $1 ORDER BY id"));
    select.bind(project).fetch_all(db).await
}

/// Whether a job that is under way or done has `base` as its base.
pub(crate) async fn is_needed_as_base(db: &Connection, project: ProjectId, base: CommitId) -> Result<bool> {
    let select = query(
        "SELECT id FROM jobs WHERE state IN ('queued', 'running', 'done') AND project = $1 AND base = $2
             AND kind = 'measure' LIMIT 1",
    );
    select.bind(project).bind(base).exists(db).await
}

/// Returns the jobs that have been leased at some time and have not ended.
pub(crate) async fn begun_and_unfinished(db: &Connection, project: ProjectId) -> Result<Vec<JobId>> {
    let select =
        query("SELECT id FROM jobs WHERE state IN ('running', 'queued', 'skipped') AND project = $1 AND attempt > 0");
    select.bind(project).fetch_all(db).await
}

pub(crate) async fn with_expired_leases(db: &Connection, now: Timestamp) -> Result<Vec<(ProjectId, JobId)>> {
    query("SELECT project, id FROM jobs WHERE state = 'running' AND lease_until < $1").bind(now).fetch_all(db).await
}

pub(crate) struct QueuedJob {
    pub id: JobId,
    pub project: ProjectId,
    pub commit: CommitId,
    pub priority: i64,
    pub payload: JobPayload,
}

impl FromRow for QueuedJob {
    fn from_row(row: &mut RowReader) -> Result<QueuedJob> {
        Ok(QueuedJob {
            id: row.read()?,
            project: row.read()?,
            commit: row.read()?,
            priority: row.read()?,
            payload: row.read()?,
        })
    }
}

/// Returns the most urgent jobs that `projects`, which must not be empty, have for the worker.
pub(crate) async fn most_urgent(
    db: &Connection,
    projects: &[ProjectId],
    worker: &WorkerStatus,
    limit: usize,
) -> Result<Vec<QueuedJob>> {
    let select = query(
        "SELECT id, project, commit_id, priority, kind, configs, base, subject FROM jobs
         WHERE state = 'queued' AND project IN ({ids}) AND machine = $1 AND (kind = 'measure' OR $2 = 1)
         ORDER BY priority, created, id LIMIT $3",
    );
    select
        .with_ids(projects)
        .keep_prepared()
        .bind(&worker.machine)
        .bind(worker.explains)
        .bind(limit)
        .fetch_all(db)
        .await
}

pub(crate) async fn project_of(db: &Connection, job: JobId) -> Result<Option<ProjectId>> {
    query("SELECT project FROM jobs WHERE id = $1").bind(job).fetch_optional(db).await
}

/// Returns the base that `commit` was last asked to be compared with.
pub(crate) async fn requested_base(db: &Connection, commit: CommitId) -> Result<Option<CommitId>> {
    let select = query(
        "SELECT base FROM jobs WHERE commit_id = $1 AND base IS NOT NULL AND kind = 'measure' ORDER BY id DESC LIMIT 1",
    );
    select.bind(commit).fetch_optional(db).await
}
