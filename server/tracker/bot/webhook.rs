//! Receiving the deliveries of GitHub's webhook.

use anyhow::Result;

use super::sql;
use crate::forge::{GithubRepository, is_signed, read_command};
use crate::model::{BotTask, ErrorCode};
use crate::tracker::context::Tracker;
use crate::tracker::projects;

pub(super) fn github_repository<'a>(tracker: &'a Tracker, project: &str) -> Result<GithubRepository<'a>> {
    let repository = tracker.settings.projects.get(project).and_then(|settings| settings.github.as_deref());
    match (&tracker.options.github, repository) {
        (Some(account), Some(repository)) => Ok(GithubRepository { account, repository }),
        _ => {
            Err(ErrorCode::NotFound
                .with_message(format!("{project} has no bot; `github` in its settings gives it one")))
        }
    }
}

/// Returns whether the delivery held a command that is new.
pub(crate) async fn receive_delivery(
    tracker: &Tracker,
    project: &str,
    event: &str,
    signature: &str,
    body: &[u8],
) -> Result<bool> {
    let id = projects::get(tracker, project).await?.id;
    let github = github_repository(tracker, project)?;
    if !is_signed(&github.account.webhook_secret, body, signature) {
        let message = "X-Hub-Signature-256: is not that of the body; give the webhook the server's secret";
        return Err(ErrorCode::Unauthorized.with_message(message));
    }
    if event != "issue_comment" {
        return Ok(false);
    }
    let Some(command) = read_command(body, github.repository)? else { return Ok(false) };
    // The signature covers the comment's id but not the delivery's id. So the task is named after the comment, and a replay
    // under a new delivery id is recognized too.
    let name = format!("comment {:020}", command.comment);
    sql::insert_task(tracker.db.writer(), id, &name, &BotTask::Received(command), tracker.now()).await
}
