//! Leases on background tasks, so that only one of the servers on a database does a task at a time.
//!
//! These leases only save work. Every write is safe against a server that carries on after it has lost its lease.

pub(super) mod sql;

use std::time::Duration;

use anyhow::Result;
use futures_util::future::BoxFuture;
use tokio::time::sleep;

use super::context::Tracker;

/// How often a lease is renewed within its length.
const RENEWALS_PER_LEASE: u32 = 3;
const STORED_ERROR_CHARACTERS: usize = 4000;

/// Takes or renews the lease. It is refused if another server holds it, or if the task last ended within `interval`.
pub(super) async fn claim(tracker: &Tracker, task: &str, interval: Duration) -> Result<bool> {
    let now = tracker.now();
    let claim =
        sql::TaskClaim { task, server: &tracker.server_id, now, until: now + tracker.options.lease(), interval };
    sql::claim(tracker.db.writer(), claim).await
}

/// Does `work` under the lease of `task`. Does nothing if another server is doing the task, or has within `interval`.
pub(super) async fn run_exclusively(
    tracker: &Tracker,
    task: &str,
    interval: Duration,
    work: BoxFuture<'_, Result<()>>,
) -> Result<()> {
    if !claim(tracker, task, interval).await? {
        return Ok(());
    }
    let outcome = tokio::select! {
        outcome = work => outcome,
        () = renew_until_lost(tracker, task) => return Ok(()),
    };
    let error = outcome.as_ref().err().map(|error| {
        format!("{error:#}")
            .chars()
            .filter(|&character| character != '\0')
            .take(STORED_ERROR_CHARACTERS)
            .collect::<String>()
    });
    sql::finish(tracker.db.writer(), task, &tracker.server_id, tracker.now(), error.as_deref()).await?;
    outcome
}

async fn renew_until_lost(tracker: &Tracker, task: &str) {
    loop {
        sleep(tracker.options.lease() / RENEWALS_PER_LEASE).await;
        // An error does not count as a loss. It may only mean that the task itself is keeping the database busy.
        if matches!(claim(tracker, task, Duration::ZERO).await, Ok(false)) {
            return;
        }
    }
}

/// Returns why the task failed the last time, if it did.
pub(super) async fn last_error(tracker: &Tracker, task: &str) -> Result<Option<String>> {
    sql::last_error(tracker.reader(), task).await
}

/// Lets the other servers take over at once.
pub(crate) async fn release_all(tracker: &Tracker) -> Result<()> {
    sql::release_all(tracker.db.writer(), &tracker.server_id).await
}
