//! What the server does unasked: polling repositories, analysing new runs, expiring leases and outputs, and the bot's work.

use std::sync::Arc;
use std::time::Duration;

use tokio::task::JoinSet;
use tokio::time::sleep;

use crate::service::{Service, Setbacks};

/// Runs that arrive within this time are analysed together.
const ANALYSIS_PAUSE: Duration = Duration::from_secs(2);
const EXPIRY_PAUSE: Duration = Duration::from_secs(3600);
const BOT_PAUSE: Duration = Duration::from_millis(500);
const RESTART_PAUSE: Duration = Duration::from_secs(1);

/// Starts the tasks, which stop when the set is dropped. Each writes in transactions, so it may be cut off anywhere.
pub(crate) fn spawn(service: &Arc<Service>) -> JoinSet<()> {
    let mut tasks = JoinSet::new();
    for (name, project) in &service.settings.projects {
        let pause = Duration::from_secs(project.poll_seconds);
        let own = (service.clone(), name.clone());
        tasks.spawn(keep_running(own.clone(), move |(service, name)| poll(service, name, pause)));
        if project.announce {
            tasks.spawn(keep_running(own.clone(), move |(service, name)| announce(service, name, pause)));
        }
        if project.github.is_some() {
            tasks.spawn(keep_running(own.clone(), |(service, name)| run_errands(service, name)));
            tasks.spawn(keep_running(own, |(service, name)| send_replies(service, name)));
        }
    }
    tasks.spawn(keep_running(service.clone(), analyse));
    tasks.spawn(keep_running(service.clone(), expire_leases));
    tasks.spawn(keep_running(service.clone(), expire_outputs));
    tasks
}

/// Runs a task until it ends by itself, and starts it again whenever it panics.
pub(crate) async fn keep_running<S: Clone, F: Future<Output = ()> + Send + 'static>(state: S, task: impl Fn(S) -> F) {
    loop {
        // A set ends its task when it is dropped.
        let mut running = JoinSet::new();
        running.spawn(task(state.clone()));
        match running.join_next().await {
            Some(Err(error)) if error.is_panic() => tracing::error!("a background task will start again: {error}"),
            _ => return,
        }
        sleep(RESTART_PAUSE).await;
    }
}

async fn poll(service: Arc<Service>, project: String, pause: Duration) {
    // The settings may be new, so the first poll does not wait for its time.
    let mut since_last = Duration::ZERO;
    loop {
        rest(&format!("poll {project}"), pause, service.poll_if_due(&project, since_last).await).await;
        since_last = pause;
    }
}

async fn analyse(service: Arc<Service>) {
    loop {
        rest("analyse runs", ANALYSIS_PAUSE, service.analyse().await).await;
    }
}

async fn announce(service: Arc<Service>, project: String, pause: Duration) {
    loop {
        rest("look for regressions to announce", pause, service.find_announcements(&project).await).await;
    }
}

async fn run_errands(service: Arc<Service>, project: String) {
    let mut setbacks = Setbacks::default();
    loop {
        rest("run the bot's errands", BOT_PAUSE, service.run_errands(&project, &mut setbacks).await).await;
    }
}

async fn send_replies(service: Arc<Service>, project: String) {
    let mut setbacks = Setbacks::default();
    loop {
        rest("send the bot's replies", BOT_PAUSE, service.send_replies(&project, &mut setbacks).await).await;
    }
}

async fn rest(what: &str, pause: Duration, outcome: anyhow::Result<()>) {
    if let Err(error) = outcome {
        complain(what, pause, &error);
    }
    sleep(pause).await;
}

/// While the server or its database was away, no worker could be heard. So they all get time to speak first.
async fn expire_leases(service: Arc<Service>) {
    let lease = Duration::from_secs(service.options.lease_seconds);
    let mut pause = lease;
    loop {
        sleep(pause).await;
        pause = match service.expire_leases().await {
            Ok(()) => lease / 6,
            Err(error) => {
                complain("expire leases", lease, &error);
                lease
            }
        };
    }
}

async fn expire_outputs(service: Arc<Service>) {
    loop {
        if let Err(error) = service.expire_outputs().await {
            complain("delete expired outputs", EXPIRY_PAUSE, &error);
        }
        sleep(EXPIRY_PAUSE).await;
    }
}

fn complain(what: &str, pause: Duration, error: &anyhow::Error) {
    tracing::error!("cannot {what}, and will try again in {} s: {error:#}", pause.as_secs());
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering};

    use super::*;

    #[tokio::test]
    async fn a_task_that_panics_starts_again() {
        let starts = Arc::new(AtomicUsize::new(0));
        keep_running(starts.clone(), |starts| async move { assert!(starts.fetch_add(1, Ordering::Relaxed) > 0) }).await;
        assert_eq!(starts.load(Ordering::Relaxed), 2);
    }
}
