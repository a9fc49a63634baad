//! What is refused before any work is done: too many requests, and a body that is announced as too large.

use std::net::IpAddr;
use std::num::NonZeroU32;

use anyhow::Result;
use axum::extract::{Request, State};
use axum::http::header;
use axum::middleware::Next;
use axum::response::Response;
use governor::{DefaultKeyedRateLimiter, Quota};
use tokio::sync::{Semaphore, SemaphorePermit};

use super::App;
use super::error::HttpError;
use super::listen::Peer;
use super::turns::Turns;
use crate::model::{ErrorCode, limits};

const REQUESTS_AT_ONCE: usize = 512;
const MOST_READERS: usize = 8;
/// With more, the addresses that have been quiet are forgotten.
const REMEMBERED_ADDRESSES: usize = 10_000;

pub(super) struct Throttle {
    rate: NonZeroU32,
    clients: DefaultKeyedRateLimiter<IpAddr>,
    under_way: Semaphore,
    /// More readers at once would hold more memory, and none of them would be done sooner.
    turns: Turns,
}

impl Throttle {
    pub(super) fn new(rate: NonZeroU32) -> Throttle {
        let clients = DefaultKeyedRateLimiter::keyed(Quota::per_second(rate));
        let turns = Turns::new(MOST_READERS.min(limits::cores() + 1));
        Throttle { rate, clients, under_way: Semaphore::new(REQUESTS_AT_ONCE), turns }
    }

    fn admit(&self, request: &Request) -> Result<Option<SemaphorePermit<'_>>> {
        let length = request.headers().get(header::CONTENT_LENGTH).and_then(|it| it.to_str().ok()?.parse::<u64>().ok());
        let path = request.uri().path();
        let limit = if path.ends_with("/import") { limits::IMPORT_BYTES } else { limits::BODY_BYTES };
        if length > Some(limit as u64) {
            return Err(ErrorCode::TooLarge.with_message(format!("the body is over {limit} bytes; send it in parts")));
        }
        // A flood of readers must not cost a worker its lease, nor have a load balancer give the server up.
        if path == "/healthz" || (path.starts_with("/api/v1/leases/") && path.ends_with("/heartbeat")) {
            return Ok(None);
        }
        if self.clients.len() > REMEMBERED_ADDRESSES {
            self.clients.retain_recent();
        }
        if request.extensions().get().is_some_and(|Peer(address)| self.clients.check_key(address).is_err()) {
            return Err(
                ErrorCode::Busy.with_message(format!("an address may send {} requests a second; slow down", self.rate))
            );
        }
        let busy =
            |_| ErrorCode::Busy.with_message(format!("{REQUESTS_AT_ONCE} requests are under way; send it again later"));
        self.under_way.try_acquire().map(Some).map_err(busy)
    }
}

pub(super) async fn throttle(State(app): State<App>, request: Request, next: Next) -> Result<Response, HttpError> {
    let permit = app.throttle.admit(&request)?;
    let is_cheap = request.uri().path().starts_with("/static/") || request.uri().path() == "/metrics";
    if permit.is_some() && request.method().is_safe() && !is_cheap {
        return Ok(app.throttle.turns.take(request, |request| next.run(request)).await?);
    }
    Ok(next.run(request).await)
}
