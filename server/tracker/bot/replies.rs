//! Sending the bot's replies, one at a time.

use std::time::Duration;

use anyhow::Result;
use jiff::Timestamp;

use super::backoff::{Backoffs, is_hopeless};
use super::sql::{self, UnsentReply};
use super::webhook::github_repository;
use crate::model::ProjectId;
use crate::tracker::context::Tracker;
use crate::tracker::{projects, task_leases};

/// GitHub asks for this much time between two writes.
const PAUSE_BETWEEN_WRITES: Duration = Duration::from_secs(1);

/// The replies are read again for each one that is sent. Another server may have sent some, or a later status may have
/// replaced an earlier status.
async fn next_due_reply(tracker: &Tracker, project: ProjectId, backoffs: &Backoffs) -> Result<Option<UnsentReply>> {
    let replies = sql::unsent_replies(tracker.reader(), project).await?;
    Ok(replies.into_iter().find(|unsent| backoffs.is_due(&unsent.reply.name(), tracker.now())))
}

pub(crate) async fn send_replies(tracker: &Tracker, project: &str, backoffs: &mut Backoffs) -> Result<()> {
    let id = projects::get(tracker, project).await?.id;
    let github = github_repository(tracker, project)?;
    if next_due_reply(tracker, id, backoffs).await?.is_none() {
        return Ok(());
    }
    let send_all = async {
        while let Some(unsent) = next_due_reply(tracker, id, backoffs).await? {
            let name = unsent.reply.name();
            let mut outcome = github.send(&unsent.reply).await;
            let age = tracker.now().duration_since(Timestamp::from_microsecond(unsent.created)?);
            if let Err(error) = &outcome
                && is_hopeless(error, age)
            {
                tracing::error!("the bot gives up `{name}`: {error:#}");
                outcome = Ok(());
            }
            backoffs.record(&name, &outcome, tracker.now());
            if outcome.is_ok() {
                sql::delete_reply(tracker.db.writer(), id, &unsent).await?;
            }
            tokio::time::sleep(PAUSE_BETWEEN_WRITES).await;
        }
        Ok(())
    };
    task_leases::run_exclusively(tracker, &format!("reply {project}"), Duration::ZERO, Box::pin(send_all)).await
}
