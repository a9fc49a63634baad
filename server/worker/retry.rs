//! The worker's retry policies.

use std::time::Duration;

use anyhow::Result;
use backon::{ConstantBuilder, ExponentialBuilder, Retryable};

use crate::client::is_transient;

/// The pause before the worker asks for a job again, after the server has not answered.
pub(super) const LEASE_REQUEST_PAUSE: Duration = Duration::from_secs(2);

/// The pauses after jobs that fail one after another. They double, so that one broken machine does not use up the
/// attempts of every job.
pub(super) const AFTER_FAILED_JOB: ExponentialBuilder = ExponentialBuilder::new()
    .with_min_delay(Duration::from_secs(2))
    .with_max_delay(Duration::from_secs(300))
    .without_max_times();

/// The pauses while a repository does not answer. [`REPOSITORY_OUTAGE_LIMIT`] ends the retries.
pub(super) const REPOSITORY_OUTAGE: ExponentialBuilder = ExponentialBuilder::new()
    .with_min_delay(Duration::from_secs(2))
    .with_max_delay(Duration::from_secs(30))
    .without_max_times();

/// How long one attempt waits for a repository that does not answer.
pub(super) const REPOSITORY_OUTAGE_LIMIT: Duration = Duration::from_secs(600);

/// Artifacts are worth less than runs, so an upload gets only three tries.
pub(super) const ARTIFACT_UPLOAD: ConstantBuilder =
    ConstantBuilder::new().with_delay(Duration::from_secs(2)).with_max_times(2);

/// The result of a job must not be lost, so a report has no limit on its retries.
const REPORT: ConstantBuilder = ConstantBuilder::new().with_delay(Duration::from_secs(1)).without_max_times();

/// Calls `send` until a server has accepted or rejected the report.
pub(super) async fn report_until_answered<F: Future<Output = Result<()>>>(send: impl FnMut() -> F) -> Result<()> {
    send.retry(REPORT)
        .when(is_transient)
        .notify(|error, _| tracing::warn!("cannot report, and will try again: {error:#}"))
        .await
}
