//! Sending the bot's replies, one at a time.

use std::time::Duration;

use anyhow::Result;
use jiff::{SignedDuration, Timestamp};

use super::Setbacks;
use crate::forge::ForgeError;
use crate::service::Service;

/// GitHub asks for this much between writes.
const WRITE_PAUSE: Duration = Duration::from_secs(1);
const PATIENCE: SignedDuration = SignedDuration::from_hours(7 * 24);

impl Service {
    pub(crate) async fn send_replies(&self, project: &str, setbacks: &mut Setbacks) -> Result<()> {
        let (id, hub) = (self.project(project).await?.id, self.hub(project)?);
        if !self.store.replies(id).await?.iter().any(|(_, reply)| setbacks.is_due(&reply.name())) {
            return Ok(());
        }
        let send_all = async {
            // Read again for each, since another server may have sent some, and a later status replaces an earlier.
            while let Some((created, reply)) =
                self.store.replies(id).await?.into_iter().find(|(_, reply)| setbacks.is_due(&reply.name()))
            {
                let outcome = hub.send(&reply).await;
                let is_hopeless = Timestamp::now().duration_since(Timestamp::from_microsecond(created)?) > PATIENCE
                    || outcome.as_ref().is_err_and(|error| error.downcast_ref().is_some_and(ForgeError::is_final));
                match &outcome {
                    Err(error) if is_hopeless => tracing::error!("the bot gives up `{}`: {error:#}", reply.name()),
                    _ => setbacks.note(&reply.name(), &outcome),
                }
                if outcome.is_ok() || is_hopeless {
                    self.store.remove_reply(id, created, &reply).await?;
                }
                tokio::time::sleep(WRITE_PAUSE).await;
            }
            Ok(())
        };
        self.on_duty(&format!("reply {project}"), Duration::ZERO, send_all).await
    }
}
