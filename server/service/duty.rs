//! Background tasks that only one of the servers on a database does at a time.

use std::time::Duration;

use anyhow::Result;

use super::Service;

const ANALYSIS: &str = "analyse";
/// A steady stream of runs must not keep changes from being found.
const FOLDS_AT_ONCE: usize = 16;

pub(super) fn poll_task(project: &str) -> String {
    format!("poll {project}")
}

impl Service {
    /// Polls, unless another server is doing so or has within `rest`.
    pub(crate) async fn poll_if_due(&self, project: &str, rest: Duration) -> Result<()> {
        self.on_duty(&poll_task(project), rest, self.poll(project)).await
    }

    /// Folds all new runs into the series and looks for changes around them, unless another server is doing so.
    pub(crate) async fn analyse(&self) -> Result<()> {
        if !self.store.has_new_runs().await? {
            return Ok(());
        }
        let work = async {
            // Folding goes first, since pages are slow over runs that wait for it.
            while self.renew_totals().await? | self.fold().await? | self.look_for_changes(None, usize::MAX).await? {}
            self.store.refresh_statistics().await?;
            self.log_watch_warnings().await
        };
        self.on_duty(ANALYSIS, Duration::ZERO, work).await
    }

    /// Returns whether any totals were outdated.
    async fn renew_totals(&self) -> Result<bool> {
        let mut batches = 0;
        while batches < FOLDS_AT_ONCE && self.store.renew_totals().await? {
            batches += 1;
        }
        Ok(batches > 0)
    }

    /// Returns whether there was anything to fold.
    async fn fold(&self) -> Result<bool> {
        let mut batches = 0;
        while batches < FOLDS_AT_ONCE && self.store.fold().await? {
            batches += 1;
        }
        Ok(batches > 0)
    }

    /// Does `work` under the task's lease. The lease only spares the other servers the same work: every write is
    /// safe against a server that carries on after losing it.
    pub(super) async fn on_duty(
        &self,
        task: &str,
        rest: Duration,
        work: impl Future<Output = Result<()>>,
    ) -> Result<()> {
        let lease = Duration::from_secs(self.options.lease_seconds);
        let claim = |rest: Duration| {
            self.store.claim_task(task, &self.identity, lease.as_millis() as i64, rest.as_millis() as i64)
        };
        if !claim(rest).await? {
            return Ok(());
        }
        let keep = async {
            loop {
                tokio::time::sleep(lease / 3).await;
                // An error may only mean that the work itself is keeping the database busy.
                if matches!(claim(Duration::ZERO).await, Ok(false)) {
                    return;
                }
            }
        };
        let outcome = tokio::select! {
            outcome = work => outcome,
            () = keep => return Ok(()),
        };
        let error = outcome.as_ref().err().map(|error| format!("{:.4000}", format!("{error:#}").replace('\0', "")));
        self.store.finish_task(task, &self.identity, error.as_deref()).await?;
        outcome
    }

    /// Lets the other servers take over at once.
    pub(crate) async fn leave_duties(&self) -> Result<()> {
        self.store.release_tasks(&self.identity).await
    }
}
