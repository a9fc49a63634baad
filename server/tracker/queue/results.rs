//! Taking a job's runs. The runs are stored, and the job ends, in one transaction.

use anyhow::Result;
use jiff::Timestamp;

use super::bases::{enqueue_base_of_same_setup, verify_base_of_job};
use crate::db::Connection;
use crate::model::{Attempt, ErrorCode, JobPayload, JobState, MeasurePayload, ProjectId, Purpose};
use crate::protocol::{Receipt, ReportFlags};
use crate::tracker::auth::Principal;
use crate::tracker::changes;
use crate::tracker::commits::{self, IncomingCommit};
use crate::tracker::context::{Progress, Tracker};
use crate::tracker::jobs::{self, JobEvent, StoredJob};
use crate::tracker::projects::{self, Project};
use crate::tracker::runs::{self, EncodedRun, JobRuns};

/// What came of storing a result.
struct StoredResult {
    receipt: Receipt,
    /// It is false if further parts of the result follow.
    ends_job: bool,
    /// What the job's log should say.
    log: Option<String>,
}

pub(crate) async fn report_runs(
    tracker: &Tracker,
    principal: Principal,
    attempt: Attempt,
    flags: ReportFlags,
    body: Vec<u8>,
) -> Result<Receipt> {
    let project = jobs::authorize_attempt(tracker, principal, attempt).await?.id;
    let runs = runs::encode_body(tracker, project, body).await?;
    let receipt = store_result(tracker, project, attempt, &runs, flags).await?;
    if flags.more {
        return Ok(receipt);
    }
    // The runs are safe now, so what fails from here on is only logged.
    if let Err(error) = verify_base_of_job(tracker, project, attempt.job).await {
        tracing::error!("cannot tell whether the base of job {} needs a clean build: {error:#}", attempt.job);
    }
    // This is done at once, so that the worker's next job can be the next step of a bisection.
    if let Err(error) = changes::detect_changes(tracker, Some(project), 1).await.and_then(Progress::into_result) {
        tracing::error!("cannot look for changes: {error:#}");
    }
    Ok(receipt)
}

/// Once the job has ended, no result changes anything.
async fn store_result(
    tracker: &Tracker,
    project: ProjectId,
    attempt: Attempt,
    runs: &[EncodedRun],
    flags: ReportFlags,
) -> Result<Receipt> {
    let (transaction, project) = projects::lock_and_replan(tracker, project).await?;
    let job = jobs::sql::lock(&transaction, attempt.job).await?;
    if job.attempt != attempt.number || job.state == JobState::Cancelled {
        return Err(jobs::superseded(attempt));
    }
    let now = tracker.now();
    let JobPayload::Measure(payload) = &job.payload else {
        return Err(
            ErrorCode::Invalid.with_message(format!("job {} explains a regression, so it takes no runs", attempt.job))
        );
    };
    let stored = store_runs(&transaction, &project, &job, payload, runs, flags, now).await?;
    if stored.ends_job {
        let event = JobEvent::Completed { attempt: attempt.number, log: stored.log.as_deref() };
        jobs::apply(&transaction, attempt.job, event, now).await?;
    }
    transaction.commit().await?;
    Ok(stored.receipt)
}

async fn store_runs(
    db: &Connection,
    project: &Project,
    job: &StoredJob,
    payload: &MeasurePayload,
    reported: &[EncodedRun],
    flags: ReportFlags,
    now: Timestamp,
) -> Result<StoredResult> {
    let commit = commits::commit_by_id(db, job.commit).await?.commit;
    let base_hash = commits::commits_by_id(db, payload.base.as_slice()).await?.pop().map(|base| base.commit.hash);
    let is_of_base = |run: &&EncodedRun| run.rounds.is_some() && base_hash.as_ref() == Some(&run.commit.hash);
    let (base_runs, mut runs): (Vec<_>, Vec<_>) = reported.iter().partition(is_of_base);
    if let Some(run) = runs.iter().find(|run| run.commit.hash != commit.hash && run.rounds.is_none()) {
        let message = format!("commit.hash: the job is for {}, not {}", commit.hash, run.commit.hash);
        return Err(ErrorCode::Invalid.with_message(message));
    }
    if job.state == JobState::Done {
        return Ok(StoredResult { receipt: Receipt { stored: 0, unchanged: runs.len() }, ends_job: false, log: None });
    }
    // A later request may have given the job another base. The rounds of the first base are then of no use.
    runs.retain(|run| run.commit.hash == commit.hash);
    if runs.is_empty() {
        let message = format!("commit.hash: the job is for {}, of which there is no run", commit.hash);
        return Err(ErrorCode::Invalid.with_message(message));
    }

    let tracked = project.branch.as_deref().or(commit.branch.as_deref()).unwrap_or_default();
    for run in &runs {
        commits::save_commit(db, project.id, tracked, IncomingCommit { commit: &run.commit, arrived: now }).await?;
    }
    let was_for_clean_build = matches!(job.purpose, Purpose::Verify | Purpose::Base);
    let job_runs =
        JobRuns { commit: job.commit, runs, base: payload.base, base_runs, is_clean: flags.clean, was_for_clean_build };
    let (receipt, stored_aside) = runs::save_job_runs(db, project, &job_runs).await?;
    // A job that makes a base gets no base itself. Otherwise one change of setup would have the whole history measured
    // again, one commit at a time.
    if !matches!(job.purpose, Purpose::Setup | Purpose::Base) {
        enqueue_bases(db, project.id, &job_runs, now).await?;
    }

    let notes = stored_aside
        .iter()
        .map(|stream| format!("The run in {stream} was set aside: one of another setup was submitted."));
    let log = if stored_aside.is_empty() { None } else { Some(Vec::from_iter(notes).join("\n")) };
    Ok(StoredResult { receipt, ends_job: !flags.more, log })
}

async fn enqueue_bases(db: &Connection, project: ProjectId, job: &JobRuns<'_>, now: Timestamp) -> Result<()> {
    let earlier = match job.base {
        Some(base) => vec![base],
        None => {
            let mainline = commits::read_mainline(db, project).await?;
            mainline[..mainline.position(job.commit).unwrap_or(0)].to_vec()
        }
    };
    for run in &job.runs {
        if run.blobs.has_values {
            enqueue_base_of_same_setup(db, project, &earlier, run, now).await?;
        }
    }
    Ok(())
}
