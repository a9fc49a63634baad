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

/// Starts the tasks, which stop when the set is dropped. Each writes in transactions, so it may be cut off anywhere.
pub(crate) fn spawn(service: &Arc<Service>) -> JoinSet<()> {
    let mut tasks = JoinSet::new();
    for (name, project) in &service.settings.projects {
        tasks.spawn(poll(service.clone(), name.clone(), Duration::from_secs(project.poll_seconds)));
        if project.announce {
            tasks.spawn(announce(service.clone(), name.clone(), Duration::from_secs(project.poll_seconds)));
        }
        if project.github.is_some() {
            tasks.spawn(run_errands(service.clone(), name.clone()));
            tasks.spawn(send_replies(service.clone(), name.clone()));
        }
    }
    tasks.spawn(analyse(service.clone()));
    tasks.spawn(expire_leases(service.clone()));
    tasks.spawn(expire_outputs(service.clone()));
    tasks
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
