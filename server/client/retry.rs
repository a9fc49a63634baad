//! The client's retry policy: which errors are worth another try, and how long to pause before each try.

use std::time::Duration;

use backon::ExponentialBuilder;
use reqwest::StatusCode;

/// The pauses before this many retries add up to about half a minute.
pub(crate) const DEFAULT_RETRIES: u32 = 6;

/// The server has rejected a request, and would reject the same request again.
#[derive(Debug, thiserror::Error)]
#[error("{message} (HTTP {})", status.as_u16())]
pub(crate) struct RequestRejected {
    pub status: StatusCode,
    pub(super) message: String,
}

/// Whether the request that failed with `error` may succeed if it is sent again.
pub(crate) fn is_transient(error: &anyhow::Error) -> bool {
    !error.is::<RequestRejected>()
}

/// The policy for requests about a project. The pause doubles after each try.
pub(super) fn project_request_policy(retries: u32) -> ExponentialBuilder {
    ExponentialBuilder::new()
        .with_min_delay(Duration::from_millis(500))
        .with_max_delay(Duration::from_secs(30))
        .with_max_times(retries as usize)
}
