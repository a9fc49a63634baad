//! The retry policy for forges. A request is sent again after a rate limit, a server error or a network error.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use backon::{BackoffBuilder, ExponentialBackoff, ExponentialBuilder, Retryable};
use reqwest::header::HeaderMap;
use reqwest::{Client, Request, RequestBuilder, Response, StatusCode};

use super::error::ForgeError;

const MAX_RETRIES: usize = 5;
/// The pauses are 1, 2, 4, 8 and 16 seconds, unless a rate limit asks for another pause.
const POLICY: ExponentialBuilder =
    ExponentialBuilder::new().with_min_delay(Duration::from_secs(1)).with_max_times(MAX_RETRIES);
/// A rate limit that does not say when it ends makes the pause this many times as long.
const RATE_LIMIT_FACTOR: u64 = 60;
/// GitHub asks for at least a second between writes.
const MIN_PAUSE_SECONDS: u64 = 1;
const MAX_PAUSE_SECONDS: u64 = 15 * 60;

/// Whether the forge may safely carry out a request twice.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Idempotent {
    Yes,
    No,
}

/// A request that is not idempotent has failed, but the forge may have carried it out. The pause before the retry is
/// already over. The caller must check the request's effect before it sends the request again.
#[derive(Debug, thiserror::Error)]
#[error("the request may have been carried out")]
pub(super) struct OutcomeUnknown;

/// The retries that are left. All the requests for one comment share one budget.
pub(super) struct RetryBudget {
    pauses: ExponentialBackoff,
}

impl RetryBudget {
    pub(super) fn new() -> RetryBudget {
        RetryBudget { pauses: POLICY.build() }
    }

    pub(super) async fn send(&mut self, request: RequestBuilder, idempotent: Idempotent) -> Result<Response> {
        let (http, request) = request.build_split();
        let request = request.context("the token cannot be sent in a header")?;
        let may_be_carried_out = AtomicBool::new(false);
        let try_once = || async {
            if idempotent == Idempotent::No && may_be_carried_out.load(Ordering::Relaxed) {
                return Err(FailedTry { kind: FailureKind::Permanent, cause: OutcomeUnknown.into() });
            }
            send_once(&http, &request).await
        };
        let mut excessive_seconds = None;
        let choose_pause = |failure: &FailedTry, planned: Option<Duration>| {
            // A rate limit that is too long is reported as such, even when no retry is left.
            let seconds = failure.pause_seconds(planned.map_or(1 << MAX_RETRIES, |pause| pause.as_secs()));
            if seconds > MAX_PAUSE_SECONDS {
                excessive_seconds = Some(seconds);
                return None;
            }
            planned.and(Some(Duration::from_secs(seconds)))
        };
        let before_pause = |failure: &FailedTry, pause: Duration| {
            tracing::warn!("{:#}; trying again in {} s", failure.cause, pause.as_secs());
            may_be_carried_out.store(failure.kind == FailureKind::Outage, Ordering::Relaxed);
        };
        let result = try_once
            .retry(&mut self.pauses)
            .when(FailedTry::is_transient)
            .adjust(choose_pause)
            .notify(before_pause)
            .await;
        result.map_err(|FailedTry { kind, cause }| match (kind, excessive_seconds) {
            (FailureKind::Permanent, _) => cause,
            (_, Some(seconds)) => {
                cause.context(format!("the rate limit lasts another {seconds} s, which is too long to wait"))
            }
            (_, None) => cause.context(format!("gave up after {MAX_RETRIES} retries")),
        })
    }
}

struct FailedTry {
    kind: FailureKind,
    cause: anyhow::Error,
}

#[derive(Clone, Copy, PartialEq)]
enum FailureKind {
    Permanent,
    /// The forge could not be reached, or answered with a server error. It may have carried out the request.
    Outage,
    /// The forge has not carried out the request. `seconds` is how long the limit lasts, if the forge says so.
    RateLimit {
        seconds: Option<u64>,
    },
}

impl FailedTry {
    fn is_transient(&self) -> bool {
        self.kind != FailureKind::Permanent
    }

    fn pause_seconds(&self, planned_seconds: u64) -> u64 {
        match self.kind {
            FailureKind::RateLimit { seconds: Some(seconds) } => seconds.max(MIN_PAUSE_SECONDS),
            FailureKind::RateLimit { seconds: None } => planned_seconds * RATE_LIMIT_FACTOR,
            FailureKind::Outage | FailureKind::Permanent => planned_seconds,
        }
    }
}

async fn send_once(http: &Client, request: &Request) -> Result<Response, FailedTry> {
    let Some(request) = request.try_clone() else {
        return Err(FailedTry { kind: FailureKind::Permanent, cause: anyhow!("the request cannot be repeated") });
    };
    let response = http.execute(request).await.context("cannot reach the forge");
    let response = response.map_err(|cause| FailedTry { kind: FailureKind::Outage, cause })?;
    let status = response.status();
    if status.is_success() {
        return Ok(response);
    }
    let headers = response.headers().clone();
    let message = response.text().await.unwrap_or_default();
    let kind = classify(status, &headers, &message);
    let cause = match kind {
        FailureKind::Permanent => ForgeError { status, message }.into(),
        _ => anyhow!("the forge answered HTTP {}", status.as_u16()),
    };
    Err(FailedTry { kind, cause })
}

/// A 403 is a rate limit only if its headers or its message say so. Any other 403 means a lack of permission.
fn classify(status: StatusCode, headers: &HeaderMap, message: &str) -> FailureKind {
    if status.is_server_error() {
        return FailureKind::Outage;
    }
    let seconds = seconds_until_limit_ends(headers);
    let mentions_limit = seconds.is_some() || message.to_lowercase().contains("rate limit");
    if status == StatusCode::TOO_MANY_REQUESTS || (status == StatusCode::FORBIDDEN && mentions_limit) {
        FailureKind::RateLimit { seconds }
    } else {
        FailureKind::Permanent
    }
}

/// GitHub's headers about rate limits start with `x-`, and GitLab's do not.
fn seconds_until_limit_ends(headers: &HeaderMap) -> Option<u64> {
    let number = |name: &str| headers.get(name)?.to_str().ok()?.trim().parse::<u64>().ok();
    let until_reset = |prefix: &str| {
        if number(&format!("{prefix}ratelimit-remaining")) != Some(0) {
            return None;
        }
        let reset = number(&format!("{prefix}ratelimit-reset"))?;
        Some(reset.saturating_add(1).saturating_sub(jiff::Timestamp::now().as_second() as u64))
    };
    number("retry-after").or_else(|| until_reset("x-")).or_else(|| until_reset(""))
}
