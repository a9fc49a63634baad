//! Tells a full disk apart from a failure that the commit has caused.

use std::io::{ErrorKind, Write};
use std::path::Path;

/// The C library's messages for a full disk. Our own errors include the first message, so that they are recognized in a
/// build's log too.
pub(super) const MESSAGES: [&str; 2] = ["No space left on device", "Disk quota exceeded"];
/// With less free space than this, a command may have failed or truncated its output without any message.
const FULL_BYTES: u64 = 64 << 10;
/// A compiler removes its unfinished output, so a disk that it found full may have this much free again.
const NEARLY_FULL_BYTES: u64 = 512 << 20;

pub(crate) fn is_reported_full(log: &str) -> bool {
    MESSAGES.iter().any(|message| log.contains(message))
}

pub(super) fn is_full(folder: &Path) -> bool {
    free_bytes(folder).is_some_and(|bytes| bytes < FULL_BYTES)
}

pub(crate) fn is_nearly_full(folder: &Path) -> bool {
    // A quota shows only when something is written.
    const TRIAL_BYTES: usize = 16 << 20;
    let trial = || tempfile::tempfile_in(folder)?.write_all(&vec![0; TRIAL_BYTES]);
    free_bytes(folder).is_some_and(|bytes| bytes < NEARLY_FULL_BYTES)
        || trial().is_err_and(|error| [ErrorKind::QuotaExceeded, ErrorKind::StorageFull].contains(&error.kind()))
}

/// Returns `None` for a file system that does not report its free space.
fn free_bytes(folder: &Path) -> Option<u64> {
    let disk = rustix::fs::statvfs(folder).ok().filter(|disk| disk.f_blocks > 0)?;
    if disk.f_files > 0 && disk.f_ffree == 0 {
        return Some(0);
    }
    let blocks = if rustix::process::geteuid().is_root() { disk.f_bfree } else { disk.f_bavail };
    Some(blocks.saturating_mul(disk.f_frsize))
}
