//! What the server does unasked: polling repositories, processing new runs, expiring leases and artifacts, and the bot's work.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use tokio::task::JoinSet;
use tokio::time::sleep;

use super::new_runs::process_new_runs;
use crate::tracker::bot::{self, Backoffs};
use crate::tracker::context::Tracker;
use crate::tracker::{artifacts, queue};

/// Runs that arrive within this time are processed together.
const NEW_RUNS_PAUSE: Duration = Duration::from_secs(2);
const ARTIFACT_EXPIRY_PAUSE: Duration = Duration::from_secs(3600);
const BOT_PAUSE: Duration = Duration::from_millis(500);
const RESTART_PAUSE: Duration = Duration::from_secs(1);
/// How often the leases are checked within the length of one lease.
const CHECKS_PER_LEASE: u32 = 6;

/// Starts the tasks, which stop when the set is dropped. Each writes in transactions, so it may be cut off anywhere.
pub(crate) fn spawn_background_tasks(tracker: &Arc<Tracker>) -> JoinSet<()> {
    let mut tasks = JoinSet::new();
    for (name, settings) in &tracker.settings.projects {
        let pause = Duration::from_secs(settings.poll_seconds);
        let state = (tracker.clone(), name.clone());
        tasks.spawn(keep_running(state.clone(), move |(tracker, name)| poll(tracker, name, pause)));
        if settings.announce {
            tasks.spawn(keep_running(state.clone(), move |(tracker, name)| announce(tracker, name, pause)));
        }
        if settings.github.is_some() {
            tasks.spawn(keep_running(state.clone(), |(tracker, name)| run_bot_tasks(tracker, name)));
            tasks.spawn(keep_running(state, |(tracker, name)| send_bot_replies(tracker, name)));
        }
    }
    tasks.spawn(keep_running(tracker.clone(), process_runs));
    tasks.spawn(keep_running(tracker.clone(), expire_leases));
    tasks.spawn(keep_running(tracker.clone(), expire_artifacts));
    tasks
}

/// Runs a task until it ends by itself, and starts it again whenever it panics.
pub(crate) async fn keep_running<S: Clone, F: Future<Output = ()> + Send + 'static>(state: S, task: impl Fn(S) -> F) {
    loop {
        // Unlike a handle, a set ends its task when it is dropped.
        let mut running = JoinSet::new();
        running.spawn(Box::pin(task(state.clone())) as futures_util::future::BoxFuture<()>);
        match running.join_next().await {
            Some(Err(error)) if error.is_panic() => tracing::error!("a background task will start again: {error}"),
            _ => return,
        }
        sleep(RESTART_PAUSE).await;
    }
}

/// Logs the error, if there is one, and waits for the next time.
async fn pause_after(outcome: Result<()>, activity: &str, pause: Duration) {
    if let Err(error) = outcome {
        tracing::error!("cannot {activity}, and will try again in {} s: {error:#}", pause.as_secs());
    }
    sleep(pause).await;
}

async fn poll(tracker: Arc<Tracker>, project: String, pause: Duration) {
    // The settings may be new, so the first poll happens however recently another server has polled.
    let mut interval = Duration::ZERO;
    loop {
        pause_after(queue::poll_if_due(&tracker, &project, interval).await, &format!("poll {project}"), pause).await;
        interval = pause;
    }
}

async fn process_runs(tracker: Arc<Tracker>) {
    loop {
        pause_after(process_new_runs(&tracker).await, "analyse runs", NEW_RUNS_PAUSE).await;
    }
}

async fn announce(tracker: Arc<Tracker>, project: String, pause: Duration) {
    loop {
        pause_after(bot::find_announcements(&tracker, &project).await, "look for regressions to announce", pause).await;
    }
}

async fn run_bot_tasks(tracker: Arc<Tracker>, project: String) {
    let mut backoffs = Backoffs::default();
    loop {
        pause_after(bot::run_tasks(&tracker, &project, &mut backoffs).await, "run the bot's tasks", BOT_PAUSE).await;
    }
}

async fn send_bot_replies(tracker: Arc<Tracker>, project: String) {
    let mut backoffs = Backoffs::default();
    loop {
        pause_after(bot::send_replies(&tracker, &project, &mut backoffs).await, "send the bot's replies", BOT_PAUSE)
            .await;
    }
}

/// While the server or its database was away, no worker could be heard. So after a start or an error, the workers get the
/// length of a lease to send their heartbeats.
async fn expire_leases(tracker: Arc<Tracker>) {
    let lease = tracker.options.lease();
    sleep(lease).await;
    loop {
        let outcome = queue::expire_leases(&tracker).await;
        let pause = if outcome.is_ok() { lease / CHECKS_PER_LEASE } else { lease };
        pause_after(outcome, "expire leases", pause).await;
    }
}

async fn expire_artifacts(tracker: Arc<Tracker>) {
    loop {
        pause_after(artifacts::expire_artifacts(&tracker).await, "delete expired outputs", ARTIFACT_EXPIRY_PAUSE).await;
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering};

    use super::*;

    #[tokio::test(start_paused = true)]
    async fn a_task_that_panics_starts_again() {
        let starts = Arc::new(AtomicUsize::new(0));
        keep_running(starts.clone(), |starts| async move { assert!(starts.fetch_add(1, Ordering::Relaxed) > 0) }).await;
        assert_eq!(starts.load(Ordering::Relaxed), 2);
    }
}
