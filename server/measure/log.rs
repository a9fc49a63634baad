//! Keeps the start and the end of an output of any length, which hold the first error and the lines before a crash.

use std::collections::VecDeque;
use std::sync::{Mutex, MutexGuard, PoisonError};

use tokio::io::{AsyncRead, AsyncReadExt};

use crate::secrets;

/// A log can be read while it is being written.
pub(crate) struct OutputLog {
    half: usize,
    kept: Mutex<Excerpt>,
}

#[derive(Default)]
struct Excerpt {
    head: Vec<u8>,
    tail: VecDeque<u8>,
    skipped: usize,
}

impl OutputLog {
    pub(super) fn new(bytes: usize) -> OutputLog {
        OutputLog { half: bytes / 2, kept: Mutex::default() }
    }

    pub(crate) fn for_builds() -> OutputLog {
        OutputLog::new(64 << 10)
    }

    fn kept(&self) -> MutexGuard<'_, Excerpt> {
        self.kept.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn clear(&self) {
        *self.kept() = Excerpt::default();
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
