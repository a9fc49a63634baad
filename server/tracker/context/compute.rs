//! Keeping work that grows with the data off the threads that serve requests.

use std::sync::Arc;

use anyhow::Result;
use tokio::sync::OwnedSemaphorePermit;

tokio::task_local! {
    static PERMIT: Arc<OwnedSemaphorePermit>;
}

/// Does `work` while holding the permit of a concurrency limit. If the client hangs up and `work` is dropped, what it has
/// handed to [`compute`] goes on, and keeps the permit until it ends.
pub(crate) async fn with_permit<T>(permit: OwnedSemaphorePermit, work: impl Future<Output = T>) -> T {
    PERMIT.scope(permit.into(), work).await
}

/// Runs `work` on a thread that may block.
pub(crate) async fn compute<T: Send + 'static>(work: impl FnOnce() -> Result<T> + Send + 'static) -> Result<T> {
    let (sender, receiver) = tokio::sync::oneshot::channel();
    run_blocking(Box::new(move || drop(sender.send(work())))).await?;
    receiver.await?
}

/// The work is boxed so that tokio's machinery for a task is compiled once, and not for every caller.
fn run_blocking(work: Box<dyn FnOnce() + Send>) -> tokio::task::JoinHandle<()> {
    let permit = PERMIT.try_with(Arc::clone).ok();
    tokio::task::spawn_blocking(move || {
        let _permit = permit;
        work();
    })
}
