//! The memory of replies that wait for slow clients. A reader's turn ends when its reply is made, so this is what bounds
//! them from then on.

use std::sync::Arc;

use anyhow::Result;
use axum::body::{Bytes, HttpBody, to_bytes};
use axum::extract::{Request, State};
use axum::middleware::Next;
use axum::response::Response;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::App;
use super::error::HttpError;
use crate::model::ErrorCode;

const REPLY_BYTES: usize = 128 << 20;
const DOWNLOAD_BYTES: usize = 96 << 20;
/// A socket takes a smaller reply at once.
const SMALL_BYTES: u64 = 128 << 10;

pub(super) struct Budget {
    free: Arc<Semaphore>,
    bytes: usize,
}

impl Budget {
    pub(super) fn for_replies() -> Budget {
        Budget { free: Semaphore::new(REPLY_BYTES).into(), bytes: REPLY_BYTES }
    }

    /// Apart from that of the replies, so that downloads cannot keep pages from being served.
    pub(super) fn for_downloads() -> Budget {
        Budget { free: Semaphore::new(DOWNLOAD_BYTES).into(), bytes: DOWNLOAD_BYTES }
    }

    /// What is larger than the whole budget may go alone.
    pub(super) fn take(&self, bytes: usize) -> Result<OwnedSemaphorePermit> {
        let permit = self.free.clone().try_acquire_many_owned(bytes.min(self.bytes) as u32);
        permit.map_err(|_| ErrorCode::Busy.with_message("too many large replies are under way; ask again later"))
    }
}

/// Gives its part of the budget back when the last of its bytes has been sent or compressed.
struct Counted {
    bytes: Bytes,
    _permit: OwnedSemaphorePermit,
}

impl AsRef<[u8]> for Counted {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}

pub(super) async fn count_reply(State(app): State<App>, request: Request, next: Next) -> Result<Response, HttpError> {
    let is_reading = request.method().is_safe();
    let response = next.run(request).await;
    let Some(length) = response.body().size_hint().exact().filter(|&length| is_reading && length > SMALL_BYTES) else {
        return Ok(response);
    };
    let permit = app.replies.take(length as usize)?;
    let (head, body) = response.into_parts();
    let bytes = to_bytes(body, usize::MAX).await.map_err(anyhow::Error::from)?;
    Ok(Response::from_parts(head, Bytes::from_owner(Counted { bytes, _permit: permit }).into()))
}
