//! The start and the end of an output of any length: the first error, and the last words before a crash.

use std::collections::VecDeque;
use std::sync::{Mutex, MutexGuard, PoisonError};

use tokio::io::{AsyncRead, AsyncReadExt};

use crate::secrets;

/// It can be read while it is being written.
pub(crate) struct Log {
    half: usize,
    kept: Mutex<Kept>,
}

#[derive(Default)]
struct Kept {
    head: Vec<u8>,
    tail: VecDeque<u8>,
    skipped: usize,
}

impl Log {
    pub(super) fn new(bytes: usize) -> Log {
        Log { half: bytes / 2, kept: Mutex::default() }
    }

    pub(crate) fn for_builds() -> Log {
        Log::new(64 << 10)
    }

    fn kept(&self) -> MutexGuard<'_, Kept> {
        self.kept.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn clear(&self) {
        *self.kept() = Kept::default();
    }

    pub(super) async fn read(&self, source: &mut (impl AsyncRead + Unpin)) {
        let mut buffer = vec![0; 16 << 10];
        while let Ok(count @ 1..) = source.read(&mut buffer).await {
            let kept = &mut *self.kept();
            let (head, tail) = buffer[..count].split_at(count.min(self.half - kept.head.len()));
            kept.head.extend(head);
            kept.tail.extend(tail);
            kept.skipped += kept.tail.drain(..kept.tail.len().saturating_sub(self.half)).len();
        }
    }

    pub(crate) fn text(&self) -> String {
        let kept = self.kept();
        let mut bytes = kept.head.clone();
        if kept.skipped > 0 {
            bytes.extend(format!("\n[{} bytes left out]\n", kept.skipped).bytes());
        }
        bytes.extend(&kept.tail);
        secrets::mask(&String::from_utf8_lossy(&bytes).replace('\0', "\u{FFFD}"))
    }
}
