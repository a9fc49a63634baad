//! The steps from a command in a comment, through its job, to the result.

use anyhow::{Result, ensure};

use super::explaining::{is_measured, start_explaining};
use super::outcome::{StepOutcome, store_outcome};
use super::sql;
use super::webhook::github_repository;
use crate::analysis::Gate;
use crate::forge::{Forge, MARKER_ROOM};
use crate::git::is_hash;
use crate::model::{ApiError, BotAction, BotCommand, BotTask, JobState, PULL_PREFIX, ProjectId};
use crate::report::bot::{self as texts, FinishedJob};
use crate::tracker::comparisons::{self, CompareQuery};
use crate::tracker::context::Tracker;
use crate::tracker::projects::Project;
use crate::tracker::queue::{self, MeasurementRequest};
use crate::tracker::{commits, explanations};

const HEAD_MAY_HAVE_MOVED: &str = "The pull request may have been pushed to since that comment, so nothing is built. \
                                   Look at its head, and comment `@optrack run` again.";

/// Checks that the author may give the command, and for a run notes the head of the pull request.
pub(super) async fn consider(tracker: &Tracker, project: &Project, command: &BotCommand) -> Result<StepOutcome> {
    let github = github_repository(tracker, &project.name)?;
    let reply = match command.verb {
        BotAction::Help => texts::help(command),
        _ if !github.may_write(&command.login).await? => texts::permission_denied(command),
        BotAction::Cancel => texts::answer(command, cancel_earlier_runs(tracker, project.id, command).await?),
        BotAction::Run | BotAction::Explain => {
            let pull = github.pull(command.pull).await?;
            if pull.is_as_of(command) {
                ensure!(is_hash(&pull.head.sha), "GitHub gives no hash for the head");
                let granted =
                    BotTask::Granted { command: command.clone(), head: pull.head.sha, onto: pull.base.branch };
                return Ok(StepOutcome::go_on(granted, Vec::new()));
            }
            texts::answer(command, HEAD_MAY_HAVE_MOVED)
        }
    };
    Ok(StepOutcome::end(vec![reply]))
}

/// Ends the tasks for the pull request's earlier commands to run, and returns the answer to `cancel`.
async fn cancel_earlier_runs(tracker: &Tracker, project: ProjectId, cancel: &BotCommand) -> Result<&'static str> {
    let mut answer = "Nothing is being measured for this pull request.";
    for task in sql::open_tasks(tracker.reader(), project).await? {
        let replies = match &task.step {
            BotTask::Received(command) | BotTask::Granted { command, .. }
                if command.pull == cancel.pull
                    && matches!(command.verb, BotAction::Run | BotAction::Explain)
                    && command.comment < cancel.comment =>
            {
                Vec::new()
            }
            BotTask::Measuring { pull, job, head, .. } if *pull == cancel.pull => {
                queue::cancel(tracker, project, *job).await?;
                vec![texts::cancelled(head)]
            }
            BotTask::Explaining { pull, job } if *pull == cancel.pull => {
                queue::cancel(tracker, project, *job).await?;
                Vec::new()
            }
            _ => continue,
        };
        store_outcome(tracker, project, &task.name, StepOutcome::end(replies)).await?;
        answer = "Cancelled.";
    }
    Ok(answer)
}

/// Fetches the `head` of the pull request, which is for the branch `onto`, and queues it.
pub(super) async fn start_measuring(
    tracker: &Tracker,
    project: &Project,
    command: &BotCommand,
    head: &str,
    onto: &str,
) -> Result<StepOutcome> {
    let mirror = commits::open_mirror(tracker, &project.name).await?;
    let regular_configs = &mirror.settings.plan.regular_configs();
    let fetched = mirror.fetch_pull_request(head, &format!("{PULL_PREFIX}{}", command.pull), onto).await?;
    drop(mirror);
    let saved = queue::save_head(tracker, project.id, &fetched).await?;
    let base = fetched.base.map(|base| base.hash);
    let explains = command.verb == BotAction::Explain;
    if explains
        && let Some(base) = &base
        && is_measured(tracker, project, [base, head]).await?
    {
        return start_explaining(tracker, project, command.pull, [base, head]).await;
    }
    let request = MeasurementRequest { head: saved, config: None, machine: None, regular_configs };
    let job = queue::enqueue_request(tracker, project.id, request).await?.job;

    let listed = queue::get_job(tracker, &project.name, job).await?;
    let replies = texts::queued(command, &listed, tracker.public_link(&format!("/{}/queue", project.name)));
    Ok(StepOutcome::go_on(BotTask::Measuring { pull: command.pull, job, head: head.into(), base, explains }, replies))
}

/// Reports on a job that has ended, unless its `base` must first be measured from a clean build.
pub(super) async fn report_result(
    tracker: &Tracker,
    project: &Project,
    mut finished: FinishedJob<'_>,
    base: Option<&str>,
    explains: bool,
) -> Result<StepOutcome> {
    let job = queue::get_job(tracker, &project.name, finished.job).await?.job;
    finished.link = tracker.public_link(&format!("/{}/job?id={}", project.name, job.id));
    if job.state != JobState::Done {
        return Ok(StepOutcome::end(finished.unmeasured(job.state)));
    }
    let Some(base) = base else {
        return Ok(StepOutcome::end(finished.uncompared("the pull request has no merge base")));
    };
    let query = CompareQuery {
        from: Some(base.into()),
        to: Some(job.commit.clone()),
        machine: job.machine,
        ..CompareQuery::default()
    };
    let mut comparison = match comparisons::compare(tracker, &project.name, &query).await {
        Ok(comparison) => comparison,
        Err(error) => return Ok(StepOutcome::end(finished.uncompared(&error.downcast::<ApiError>()?.message))),
    };
    if queue::verify_base(tracker, project, &comparison).await? {
        let waiting = BotTask::Measuring {
            pull: finished.pull,
            job: job.id,
            head: finished.head.into(),
            base: Some(base.into()),
            explains,
        };
        return Ok(StepOutcome::go_on(waiting, Vec::new()));
    }
    finished.link = tracker.public_link(&format!("/{}/compare?from={base}&to={}", project.name, job.commit));
    let gate = Gate::judge_watched(&comparison, &tracker.settings_of(&project.name)?.watch, &project.catalog);
    comparison.cause = explanations::worst_cause(tracker, &project.name, &comparison).await?;
    let mut outcome = StepOutcome::end(Vec::new());
    if explains {
        outcome = start_explaining(tracker, project, finished.pull, [base, &job.commit]).await?;
    }
    outcome.replies.splice(..0, finished.compared(&comparison, &gate, Forge::Github.comment_limit() - MARKER_ROOM));
    Ok(outcome)
}
