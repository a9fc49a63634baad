//! Taking the bot's tasks from step to step.

use std::time::Duration;

use anyhow::Result;
use jiff::SignedDuration;

use super::announcements::announce;
use super::backoff::{Backoffs, is_hopeless};
use super::commands::{consider, report_result, start_measuring};
use super::explaining::report_explanation;
use super::outcome::{StepOutcome, store_outcome};
use super::sql::{self, OpenTask};
use crate::model::{ApiError, BotTask, ProjectId};
use crate::report::bot::{self as texts, FinishedJob};
use crate::tracker::context::Tracker;
use crate::tracker::projects::{self, Project};
use crate::tracker::{jobs, task_leases};

/// A command that cannot be carried out is tried again for this long. Then its author is told.
const RETRY_COMMANDS_FOR: SignedDuration = SignedDuration::from_mins(10);

/// Does every step that can be done now.
pub(crate) async fn run_tasks(tracker: &Tracker, project: &str, backoffs: &mut Backoffs) -> Result<()> {
    let project = projects::get(tracker, project).await?;
    if next_ready_task(tracker, project.id, backoffs).await?.is_none() {
        return Ok(());
    }
    let run_all = async {
        while let Some(task) = next_ready_task(tracker, project.id, backoffs).await? {
            let outcome = do_step(tracker, &project, &task).await;
            backoffs.record(&task.name, &outcome, tracker.now());
        }
        Ok(())
    };
    task_leases::run_exclusively(tracker, &format!("bot {}", project.name), Duration::ZERO, Box::pin(run_all)).await
}

/// New commands go first, so that the heads of their pull requests are noted before anything slow is done.
async fn next_ready_task(tracker: &Tracker, project: ProjectId, backoffs: &Backoffs) -> Result<Option<OpenTask>> {
    let mut due = sql::open_tasks(tracker.reader(), project).await?;
    due.retain(|task| backoffs.is_due(&task.name, tracker.now()));
    if due.is_empty() {
        return Ok(None);
    }
    due.sort_by_key(|task| !matches!(task.step, BotTask::Received(_)));
    let pending_jobs = jobs::sql::pending(tracker.reader(), project).await?;
    for task in due {
        let (job, base) = match &task.step {
            BotTask::Measuring { job, base, .. } => (job, base.as_ref()),
            BotTask::Explaining { job, .. } => (job, None),
            _ => return Ok(Some(task)),
        };
        let pool = jobs::sql::by_id(tracker.reader(), project, *job).await?.and_then(|job| job.machine);
        let must_wait = pending_jobs.iter().any(|pending| {
            pending.id == *job
                || (Some(&pending.commit) == base && pending.machine == pool && pending.explains.is_none())
        });
        if !must_wait {
            return Ok(Some(task));
        }
    }
    Ok(None)
}

async fn do_step(tracker: &Tracker, project: &Project, task: &OpenTask) -> Result<()> {
    let outcome = match &task.step {
        BotTask::Received(command) => consider(tracker, project, command).await,
        BotTask::Granted { command, head, onto } => start_measuring(tracker, project, command, head, onto).await,
        BotTask::Measuring { pull, job, head, base, explains } => {
            report_result(
                tracker,
                project,
                FinishedJob { pull: *pull, job: *job, head, link: None },
                base.as_deref(),
                *explains,
            )
            .await
        }
        BotTask::Explaining { pull, job } => report_explanation(tracker, project, *pull, *job).await,
        BotTask::Announcing { commit, text } => announce(tracker, &project.name, commit, text).await,
    };
    let age = tracker.now().duration_since(task.created);
    let outcome = match (outcome, &task.step) {
        (Ok(outcome), _) => outcome,
        (Err(error), BotTask::Received(command) | BotTask::Granted { command, .. })
            if age > RETRY_COMMANDS_FOR || error.is::<ApiError>() =>
        {
            StepOutcome::end(vec![texts::error_reply(command, &error)])
        }
        (Err(error), BotTask::Announcing { .. }) if is_hopeless(&error, age) => {
            tracing::error!("the bot gives up `{}`: {error:#}", task.name);
            StepOutcome::end(Vec::new())
        }
        (Err(error), _) => return Err(error),
    };
    store_outcome(tracker, project.id, &task.name, outcome).await
}
