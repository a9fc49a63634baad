//! Rejects a request before any work is done, if there are too many requests or its body is announced as too large.

use std::net::IpAddr;
use std::num::NonZeroU32;
use std::sync::Arc;

use anyhow::Result;
use axum::extract::{Request, State};
use axum::http::header;
use axum::middleware::Next;
use axum::response::Response;
use governor::{DefaultKeyedRateLimiter, Quota};
use tokio::sync::{Semaphore, SemaphorePermit};

use super::concurrency_limit::ConcurrencyLimit;
use super::error::HttpError;
use crate::model::{ErrorCode, limits};

const MAX_REQUESTS_IN_PROGRESS: usize = 512;
const MAX_CONCURRENT_READS: usize = 8;
/// When the rate limiter knows more addresses than this, it forgets those that have been quiet.
const MAX_REMEMBERED_ADDRESSES: usize = 10_000;

/// The address that a request came from. The listener adds it to each request's extensions.
#[derive(Clone, Copy)]
pub(super) struct ClientAddress(pub IpAddr);

pub(super) struct Throttle {
    rate_limit: NonZeroU32,
    rate_limiter: DefaultKeyedRateLimiter<IpAddr>,
    in_progress: Semaphore,
    reads: ConcurrencyLimit,
}

impl Throttle {
    pub(super) fn new(rate_limit: NonZeroU32) -> Throttle {
        Throttle {
            rate_limit,
            rate_limiter: DefaultKeyedRateLimiter::keyed(Quota::per_second(rate_limit)),
            in_progress: Semaphore::new(MAX_REQUESTS_IN_PROGRESS),
            // More concurrent reads would hold more memory, and no read would finish sooner.
            reads: ConcurrencyLimit::new(MAX_CONCURRENT_READS.min(limits::cores() + 1)),
        }
    }

    /// The request counts as in progress until the permit is dropped.
    fn admit(&self, request: &Request) -> Result<SemaphorePermit<'_>> {
        if self.rate_limiter.len() > MAX_REMEMBERED_ADDRESSES {
            self.rate_limiter.retain_recent();
        }
        if let Some(ClientAddress(address)) = request.extensions().get()
            && self.rate_limiter.check_key(address).is_err()
        {
            let message = format!("an address may send {} requests a second; slow down", self.rate_limit);
            return Err(ErrorCode::Busy.with_message(message));
        }
        self.in_progress.try_acquire().map_err(|_| {
            let message = format!("{MAX_REQUESTS_IN_PROGRESS} requests are under way; send it again later");
            ErrorCode::Busy.with_message(message)
        })
    }
}

fn check_content_length(request: &Request) -> Result<()> {
    let limit = if request.uri().path().ends_with("/import") { limits::IMPORT_BYTES } else { limits::BODY_BYTES };
    let header = request.headers().get(header::CONTENT_LENGTH);
    let length = header.and_then(|value| value.to_str().ok()?.parse::<u64>().ok());
    if length.is_some_and(|length| length > limit as u64) {
        return Err(ErrorCode::TooLarge.with_message(format!("the body is over {limit} bytes; send it in parts")));
    }
    Ok(())
}

/// A flood of readers must neither cost a worker its lease, nor make a load balancer give up on the server.
fn is_never_throttled(path: &str) -> bool {
    path == "/healthz" || (path.starts_with("/api/v1/leases/") && path.ends_with("/heartbeat"))
}

fn is_expensive_read(request: &Request) -> bool {
    let path = request.uri().path();
    request.method().is_safe() && !path.starts_with("/static/") && path != "/metrics"
}

pub(super) async fn throttle_request(
    State(throttle): State<Arc<Throttle>>,
    request: Request,
    next: Next,
) -> Result<Response, HttpError> {
    check_content_length(&request)?;
    if is_never_throttled(request.uri().path()) {
        return Ok(next.run(request).await);
    }
    let _permit = throttle.admit(&request)?;
    if is_expensive_read(&request) {
        return Ok(throttle.reads.run(request, |request| next.run(request)).await?);
    }
    Ok(next.run(request).await)
}
