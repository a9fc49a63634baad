//! Background tasks that only one of the servers on a database does at a time.

use std::time::Duration;

use anyhow::Result;

use super::Service;

const ANALYSIS: &str = "analyse";
/// A steady stream of runs must not keep changes from being found.
const FOLDS_AT_ONCE: usize = 16;

/// What came of working on several streams or projects. One that fails must not hold up the others.
#[derive(Default)]
pub(super) struct Progress {
    has_advanced: bool,
    first_error: Option<anyhow::Error>,
}

impl Progress {
    pub(super) fn note(&mut self, outcome: Result<()>) {
        self.join(Progress { has_advanced: outcome.is_ok(), first_error: outcome.err() });
    }

    fn join(&mut self, other: Progress) {
        self.has_advanced |= other.has_advanced;
        self.first_error = self.first_error.take().or(other.first_error);
    }

    pub(super) fn into_result(self) -> Result<()> {
        self.first_error.map_or(Ok(()), Err)
    }
}

/// Does a few batches of some work. Each returns whether it found anything to do.
async fn in_batches<F: Future<Output = Result<bool>>>(batch: impl Fn() -> F) -> Result<()> {
    for _ in 0..FOLDS_AT_ONCE {
        if !batch().await? {
            break;
        }
    }
    Ok(())
}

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
            loop {
                // Folding goes first, since pages are slow over runs that wait for it.
                let mut progress = self.renew_totals().await?;
                progress.join(self.fold().await?);
                progress.join(self.look_for_changes(None, usize::MAX).await?);
                if !progress.has_advanced {
                    self.store.refresh_statistics().await?;
                    self.log_watch_warnings().await?;
                    return progress.into_result();
                }
            }
        };
        self.on_duty(ANALYSIS, Duration::ZERO, work).await
    }

    async fn renew_totals(&self) -> Result<Progress> {
        let mut progress = Progress::default();
        for project in self.store.outdated_projects().await? {
            progress.note(in_batches(|| self.store.renew_totals(project)).await);
        }
        Ok(progress)
    }

    async fn fold(&self) -> Result<Progress> {
        let mut progress = Progress::default();
        for (project, stream) in self.store.unfolded_streams().await? {
            progress.note(in_batches(|| self.store.fold(project, stream)).await);
        }
        Ok(progress)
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
