//! The jobs that explain a regression: asking for one, and taking its results.

use anyhow::Result;

use super::requests::job_as_seen_by;
use crate::formats::read_json;
use crate::git::is_hash;
use crate::model::{Attempt, ErrorCode, Explanation, JobPayload, JobState, Scope};
use crate::protocol::{ExplanationRequest, ListedJob};
use crate::secrets;
use crate::tracker::auth::Principal;
use crate::tracker::context::{Tracker, compute};
use crate::tracker::explanations::{self, ExplanationKey};
use crate::tracker::jobs::{self, Enqueued, JobEvent};
use crate::tracker::projects::{self, Project};
use crate::tracker::{artifacts, commits};

/// Returns the job, and whether it is a new job.
pub(crate) async fn request_explanation(
    tracker: &Tracker,
    principal: Principal,
    project: &str,
    request: ExplanationRequest,
) -> Result<(ListedJob, bool)> {
    let project = projects::get(tracker, project).await?;
    principal.authorize(project.id, Scope::Queue)?;
    let enqueued = enqueue_explanation(tracker, &project, request).await?;
    Ok((job_as_seen_by(tracker, principal, &project.name, enqueued.job).await?, enqueued.is_new))
}

pub(crate) async fn enqueue_explanation(
    tracker: &Tracker,
    project: &Project,
    request: ExplanationRequest,
) -> Result<Enqueued> {
    let configs = &tracker.settings_of(&project.name)?.plan.configs;
    let key = explanations::choose_subject(tracker, &project.name, request).await?;
    if let Some(config) = key.subject.configs().into_iter().find(|config| !configs.contains_key(*config)) {
        return Err(ErrorCode::Invalid
            .with_message(format!("config: `{config}` is not in the settings, so its command is not known")));
    }
    let commits = commits::commits_by_id(tracker.reader(), &key.commits).await?;
    if let Some(stored) = commits.iter().find(|stored| !is_hash(&stored.commit.hash)) {
        return Err(
            ErrorCode::Invalid.with_message(format!("{:?} is only the name of a submitted run", stored.commit.hash))
        );
    }
    let (transaction, _) = projects::lock(tracker, project.id).await?;
    let enqueued = explanations::enqueue_asked(tracker, &transaction, project.id, &key).await?;
    transaction.commit().await?;
    Ok(enqueued)
}

/// Stores what the worker has found so far. Unless `has_more` is set, the job ends in the same transaction.
pub(crate) async fn report_explanation(
    tracker: &Tracker,
    principal: Principal,
    attempt: Attempt,
    has_more: bool,
    body: Vec<u8>,
) -> Result<()> {
    let project = jobs::authorize_attempt(tracker, principal, attempt).await?.id;
    let mut explanation: Explanation = compute(move || read_json(&body)).await?;
    explanations::check_explanation(&explanation)?;
    explanation.problems = explanation.problems.iter().map(|problem| secrets::mask(problem)).collect();
    let (transaction, _) = projects::lock(tracker, project).await?;
    let job = jobs::sql::lock(&transaction, attempt.job).await?;
    if job.attempt != attempt.number || job.state == JobState::Cancelled {
        return Err(jobs::superseded(attempt));
    }
    let (JobPayload::Explain { base, subject }, Some(machine)) = (job.payload, job.machine) else {
        return Err(ErrorCode::Invalid.with_message(format!("job {} measures, so it takes runs", attempt.job)));
    };
    if job.state == JobState::Done {
        return Ok(());
    }
    let now = tracker.now();
    explanations::sql::upsert(
        &transaction,
        &ExplanationKey { commits: [base, job.commit], machine, subject },
        &explanation,
    )
    .await?;
    // An equal artifact may have been stored long ago, and must not expire before this explanation's time is up.
    artifacts::sql::mark_used(&transaction, project, &explanation.digests(), now, now).await?;
    if !has_more {
        let log = if explanation.problems.is_empty() { None } else { Some(explanation.problems.join("\n")) };
        jobs::apply(
            &transaction,
            attempt.job,
            JobEvent::Completed { attempt: attempt.number, log: log.as_deref() },
            now,
        )
        .await?;
    }
    transaction.commit().await
}
