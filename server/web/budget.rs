//! Bounds the memory of replies that wait for slow clients.
//!
//! The concurrency limit covers a reply only while the server builds it. From then on, the reply counts against a
//! budget.

use std::sync::Arc;

use anyhow::Result;
use axum::body::{Bytes, HttpBody, to_bytes};
use axum::extract::{Request, State};
use axum::middleware::Next;
use axum::response::Response;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::error::HttpError;
use crate::model::ErrorCode;

const REPLY_BUDGET_BYTES: usize = 128 << 20;
const DOWNLOAD_BUDGET_BYTES: usize = 96 << 20;
/// A reply up to this size fits in the socket's buffer at once, so it is not counted.
const SMALL_REPLY_BYTES: u64 = 128 << 10;

pub(super) struct MemoryBudget {
    /// Each permit stands for one byte.
    free: Arc<Semaphore>,
    total_bytes: usize,
}

impl MemoryBudget {
    fn new(total_bytes: usize) -> MemoryBudget {
        MemoryBudget { free: Arc::new(Semaphore::new(total_bytes)), total_bytes }
    }

    pub(super) fn for_replies() -> MemoryBudget {
        MemoryBudget::new(REPLY_BUDGET_BYTES)
    }

    /// Downloads have a budget of their own, so that they cannot keep pages from being served.
    pub(super) fn for_downloads() -> MemoryBudget {
        MemoryBudget::new(DOWNLOAD_BUDGET_BYTES)
    }

    /// Reserves `bytes` until the permit is dropped. More than the whole budget is granted if nothing else is reserved.
    pub(super) fn reserve(&self, bytes: usize) -> Result<OwnedSemaphorePermit> {
        let permit = self.free.clone().try_acquire_many_owned(bytes.min(self.total_bytes) as u32);
        permit.map_err(|_| ErrorCode::Busy.with_message("too many large replies are under way; ask again later"))
    }
}

/// A reply's body, which returns its share of the budget when its last byte has been sent or compressed.
struct BudgetedBytes {
    bytes: Bytes,
    _permit: OwnedSemaphorePermit,
}

impl AsRef<[u8]> for BudgetedBytes {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}

/// Counts a large reply to a read against the budget.
pub(super) async fn charge_reply(
    State(budget): State<Arc<MemoryBudget>>,
    request: Request,
    next: Next,
) -> Result<Response, HttpError> {
    let is_read = request.method().is_safe();
    let response = next.run(request).await;
    let Some(length) = response.body().size_hint().exact() else { return Ok(response) };
    if !is_read || length <= SMALL_REPLY_BYTES {
        return Ok(response);
    }
    let permit = budget.reserve(length as usize)?;
    let (head, body) = response.into_parts();
    let bytes = to_bytes(body, usize::MAX).await.map_err(anyhow::Error::from)?;
    Ok(Response::from_parts(head, Bytes::from_owner(BudgetedBytes { bytes, _permit: permit }).into()))
}
