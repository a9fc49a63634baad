//! What the server does unasked: polling repositories, folding runs into series, and expiring leases.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use tokio::task::JoinSet;

use crate::schedule::LEASE_SECONDS;
use crate::service::Service;

/// Runs that arrive within this time are folded together.
const FOLD_PAUSE: Duration = Duration::from_secs(2);

/// Starts the tasks, which stop when the set is dropped. Each writes in transactions, so it may be cut off anywhere.
pub(crate) fn spawn(service: &Arc<Service>, folder: &Path) -> JoinSet<()> {
    let mut tasks = JoinSet::new();
    for (name, project) in &service.settings.projects {
        let (name, mirror) = (name.clone(), mirror_folder(folder, name));
        let pause = Duration::from_secs(project.poll_seconds);
        tasks.spawn(repeat(format!("poll {name}"), pause, service.clone(), move |service| {
            let (name, mirror) = (name.clone(), mirror.clone());
            async move { service.poll(&name, &mirror).await }
        }));
    }
    tasks.spawn(repeat("analyse runs".into(), FOLD_PAUSE, service.clone(), |service| async move {
        while service.analyse().await? {}
        Ok(())
    }));
    let pause = Duration::from_secs(LEASE_SECONDS) / 6;
    tasks.spawn(repeat("expire leases".into(), pause, service.clone(), |service| async move {
        service.expire_leases().await
    }));
    tasks
}

pub(crate) fn mirror_folder(folder: &Path, project: &str) -> std::path::PathBuf {
    folder.join("mirrors").join(project)
}

async fn repeat<F>(what: String, pause: Duration, service: Arc<Service>, step: impl Fn(Arc<Service>) -> F)
where
    F: Future<Output = Result<()>>,
{
    loop {
        if let Err(error) = step(service.clone()).await {
            tracing::error!("cannot {what}, and will try again in {} s: {error:#}", pause.as_secs());
        }
        tokio::time::sleep(pause).await;
    }
}
