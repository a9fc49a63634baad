//! The steps of `@optrack explain` once the pull request is measured.

use anyhow::Result;

use super::outcome::StepOutcome;
use crate::model::{ApiError, BotTask, JobId, JobState};
use crate::protocol::ExplanationRequest;
use crate::report::bot as texts;
use crate::tracker::comparisons::{self, CompareQuery};
use crate::tracker::context::Tracker;
use crate::tracker::projects::Project;
use crate::tracker::{explanations, queue};

/// Whether the base and the head have runs to compare.
pub(super) async fn is_measured(tracker: &Tracker, project: &Project, [base, head]: [&str; 2]) -> Result<bool> {
    let query = CompareQuery { from: Some(base.into()), to: Some(head.into()), ..CompareQuery::default() };
    match comparisons::run_pair(tracker, &project.name, &query).await {
        Err(error) if error.is::<ApiError>() => Ok(false),
        found => found.map(|_| true),
    }
}

pub(super) async fn start_explaining(
    tracker: &Tracker,
    project: &Project,
    pull: u64,
    [base, head]: [&str; 2],
) -> Result<StepOutcome> {
    let job = match queue::enqueue_explanation(tracker, project, ExplanationRequest::of_commits(base, head)).await {
        Ok(enqueued) => enqueued.job,
        Err(error) => {
            return Ok(StepOutcome::end(vec![texts::unexplained(pull, head, &error.downcast::<ApiError>()?.message)]));
        }
    };
    let subject = queue::get_job(tracker, &project.name, job).await?.job.explains;
    let replies = Vec::from_iter(subject.map(|subject| texts::explaining(pull, job, &subject)));
    Ok(StepOutcome::go_on(BotTask::Explaining { pull, job }, replies))
}

/// Reports on a job that has ended.
pub(super) async fn report_explanation(
    tracker: &Tracker,
    project: &Project,
    pull: u64,
    id: JobId,
) -> Result<StepOutcome> {
    let job = queue::get_job(tracker, &project.name, id).await?.job;
    let cause =
        if job.state == JobState::Done { explanations::cause_of_job(tracker, project, &job).await? } else { None };
    let link = tracker.public_link(&format!("/{}/job?id={id}", project.name));
    Ok(StepOutcome::end(vec![texts::explained(pull, id, cause.as_ref(), link)]))
}
