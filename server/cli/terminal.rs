//! The process's connections to its user: standard output, progress bars, signals and the exit status.

use std::io::{ErrorKind, Write};

use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressStyle};
use tokio::signal::unix::{SignalKind, signal};

pub(super) const GATE_FAILED: u8 = 1;

pub(super) const ERROR: u8 = 2;

/// Writes to standard output. It is not an error if the reader closes the pipe early, as `head` does.
pub(super) fn print(bytes: impl AsRef<[u8]>) -> Result<()> {
    let mut stdout = std::io::stdout();
    match stdout.write_all(bytes.as_ref()).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        other => other.context("cannot write to standard output"),
    }
}

/// The bar is drawn on standard error, and only if standard error is a terminal.
pub(super) fn progress_bar(what: String) -> Result<ProgressBar> {
    let style = ProgressStyle::with_template("{msg} [{bar:30}] {pos}/{len} {elapsed}")?.progress_chars("=> ");
    Ok(ProgressBar::new(0).with_style(style).with_message(what))
}

/// Returns a future that completes at SIGINT or SIGTERM. After this call, those signals no longer end the process.
pub(super) fn interruption() -> Result<impl Future<Output = ()>> {
    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut terminate = signal(SignalKind::terminate())?;
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}
