//! What the server does unasked: polling repositories, analysing new runs, and expiring leases and outputs.

use std::sync::Arc;
use std::time::Duration;

use tokio::task::JoinSet;
use tokio::time::sleep;

use crate::service::Service;

/// Runs that arrive within this time are analysed together.
const ANALYSIS_PAUSE: Duration = Duration::from_secs(2);
const EXPIRY_PAUSE: Duration = Duration::from_secs(3600);

/// Starts the tasks, which stop when the set is dropped. Each writes in transactions, so it may be cut off anywhere.
pub(crate) fn spawn(service: &Arc<Service>) -> JoinSet<()> {
    let mut tasks = JoinSet::new();
    for (name, project) in &service.settings.projects {
        tasks.spawn(poll(service.clone(), name.clone(), Duration::from_secs(project.poll_seconds)));
    }
    tasks.spawn(analyse(service.clone()));
    tasks.spawn(expire_leases(service.clone()));
    tasks.spawn(expire_outputs(service.clone()));
    tasks
}

async fn poll(service: Arc<Service>, project: String, pause: Duration) {
    // The settings may be new, so the first poll does not wait for its time.
    let mut rest = Duration::ZERO;
    loop {
        if let Err(error) = service.poll_if_due(&project, rest).await {
            complain(&format!("poll {project}"), pause, &error);
        }
        rest = pause;
        sleep(pause).await;
    }
}

async fn analyse(service: Arc<Service>) {
    loop {
        if let Err(error) = service.analyse().await {
            complain("analyse runs", ANALYSIS_PAUSE, &error);
        }
        sleep(ANALYSIS_PAUSE).await;
    }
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
