//! The bot on GitHub. A delivery only stores an errand; tasks then take it from step to step and send the replies, so
//! that a restart at any point loses nothing.

mod announce;
mod errands;
mod replies;

use std::collections::HashMap;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::Service;
use crate::forge::{GithubRepository, is_signed, read_command};
use crate::model::{BotTask, ErrorCode};

const FIRST_PAUSE: Duration = Duration::from_secs(5);
const LONGEST_PAUSE: Duration = Duration::from_secs(15 * 60);

/// What has failed, with its last pause and the end of that. After a restart all is tried at once.
#[derive(Default)]
pub(crate) struct Setbacks(HashMap<String, (Duration, Instant)>);

impl Setbacks {
    fn is_due(&self, name: &str) -> bool {
        self.0.get(name).is_none_or(|(_, until)| *until <= Instant::now())
    }

    fn note(&mut self, name: &str, outcome: &Result<()>) {
        let pause = self.0.remove(name).map_or(FIRST_PAUSE, |(pause, _)| LONGEST_PAUSE.min(2 * pause));
        if let Err(error) = outcome {
            tracing::error!("the bot cannot finish `{name}`, and will try again in {} s: {error:#}", pause.as_secs());
            self.0.insert(name.into(), (pause, Instant::now() + pause));
        }
    }
}

impl Service {
    fn hub(&self, project: &str) -> Result<GithubRepository<'_>> {
        let repository = self.settings.projects.get(project).and_then(|settings| settings.github.as_deref());
        let hub = self
            .options
            .github
            .as_ref()
            .zip(repository)
            .map(|(account, repository)| GithubRepository { account, repository });
        hub.ok_or_else(|| {
            ErrorCode::NotFound.with_message(format!("{project} has no bot; `github` in its settings gives it one"))
        })
    }

    /// Takes a webhook's delivery. Returns whether it held an order that is new.
    pub(crate) async fn deliver(&self, project: &str, event: &str, signature: &str, body: &[u8]) -> Result<bool> {
        let (id, hub) = (self.project(project).await?.id, self.hub(project)?);
        if !is_signed(&hub.account.webhook_secret, body, signature) {
            return Err(ErrorCode::Unauthorized
                .with_message("X-Hub-Signature-256: is not that of the body; give the webhook the server's secret"));
        }
        let order = if event == "issue_comment" { read_command(body, hub.repository)? } else { None };
        let Some(order) = order else { return Ok(false) };
        // The signature covers the comment's id, unlike the delivery's, so a replay under a new one is known too.
        self.store.add_errand(id, &format!("comment {:020}", order.comment), &BotTask::Received(order)).await
    }
}
