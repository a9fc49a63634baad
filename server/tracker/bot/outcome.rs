//! What one step of a bot task leads to: the next step, and replies.

use anyhow::Result;

use super::sql;
use crate::model::{BotReply, BotTask, ProjectId};
use crate::tracker::context::Tracker;

pub(super) struct StepOutcome {
    /// It is `None` when the task has ended.
    pub next: Option<BotTask>,
    pub replies: Vec<BotReply>,
}

impl StepOutcome {
    pub(super) fn end(replies: Vec<BotReply>) -> StepOutcome {
        StepOutcome { next: None, replies }
    }

    pub(super) fn go_on(next: BotTask, replies: Vec<BotReply>) -> StepOutcome {
        StepOutcome { next: Some(next), replies }
    }
}

/// Does nothing if the task has ended meanwhile.
pub(super) async fn store_outcome(
    tracker: &Tracker,
    project: ProjectId,
    task_name: &str,
    outcome: StepOutcome,
) -> Result<()> {
    let transaction = tracker.db.begin().await?;
    if sql::set_step(&transaction, project, task_name, outcome.next.as_ref()).await? {
        sql::upsert_replies(&transaction, project, &outcome.replies, tracker.now()).await?;
    }
    transaction.commit().await
}
