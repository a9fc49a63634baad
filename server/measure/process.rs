//! Runs a command through the launcher, within a time limit, and leaves none of its processes behind.

use std::collections::VecDeque;
use std::ffi::OsStr;
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::{ExitStatus, Stdio};
use std::time::Duration;

use anyhow::{Context, Result};
use rustix::process::{Pid, Signal, kill_process_group};
use tokio::io::{AsyncRead, AsyncReadExt};
use tokio::process::Command;
use tokio::time::timeout;

use super::launcher::{self, Usage};
use crate::git;

/// What is measured has no business knowing these.
const SECRETS: [&str; 2] = ["OPTRACK_TOKEN", "OPTRACK_DATABASE"];
/// A daemon that left the group, such as a compiler cache's, may hold the pipe open for ever.
const LAST_OUTPUT_WAIT: Duration = Duration::from_millis(200);

/// Kills the group when dropped, so that a cancelled job stops too.
struct Group(Pid);

impl Drop for Group {
    fn drop(&mut self) {
        // It fails only when no member is left.
        let _ = kill_process_group(self.0, Signal::KILL);
    }
}

/// The inner error says how the command failed, worded to follow its subject, and ends with its standard error.
pub(super) async fn run(
    command: &[impl AsRef<OsStr>],
    folder: &Path,
    limit: Duration,
    log_bytes: usize,
) -> Result<Result<Usage, String>> {
    let mut launcher = Command::new(own_executable()?);
    launcher.arg(launcher::SUBCOMMAND).args(command).current_dir(folder).process_group(0);
    launcher
        .env(launcher::SMALL_HEAP_VARIABLE, "1")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    for variable in SECRETS.iter().chain(&git::INHERITED_VARIABLES) {
        launcher.env_remove(variable);
    }
    let mut child = launcher.spawn().with_context(|| format!("cannot start a process in {}", folder.display()))?;
    let group = child.id().and_then(|id| Pid::from_raw(id as i32)).map(Group);
    let (_lifeline, mut stdout, mut stderr) = match (child.stdin.take(), child.stdout.take(), child.stderr.take()) {
        (Some(stdin), Some(stdout), Some(stderr)) => (stdin, stdout, stderr),
        _ => anyhow::bail!("the launcher has no pipes"),
    };

    let (mut report, mut log) = (Vec::new(), Log::new(log_bytes));
    let read_report = timeout(limit, stdout.read_to_end(&mut report));
    let keep_logging = async {
        log.read(&mut stderr).await;
        std::future::pending().await
    };
    let in_time = tokio::select! {
        ended = read_report => ended.is_ok(),
        never = keep_logging => never,
    };
    // Until the launcher is reaped, no other group can have its id.
    drop(group);
    child.wait().await?;
    let _ = timeout(LAST_OUTPUT_WAIT, log.read(&mut stderr)).await;

    let failure = match serde_json::from_slice::<Usage>(&report) {
        _ if !in_time => format!("was killed after the time limit of {} s", limit.as_secs()),
        Ok(usage) if usage.wait_status == 0 => return Ok(Ok(usage)),
        Ok(usage) => format!("ended with {}", ExitStatus::from_raw(usage.wait_status)),
        Err(_) => "did not run to its end".into(),
    };
    Ok(Err(format!("{failure}.\n{}", log.into_text()).trim_end().into()))
}

fn own_executable() -> Result<PathBuf> {
    // This name stays good when the file is replaced by an upgrade.
    if cfg!(target_os = "linux") { Ok("/proc/self/exe".into()) } else { Ok(std::env::current_exe()?) }
}

/// The start and the end of an output of any length: the first error, and the last words before a crash.
struct Log {
    half: usize,
    head: Vec<u8>,
    tail: VecDeque<u8>,
    skipped: usize,
}

impl Log {
    fn new(bytes: usize) -> Log {
        Log { half: bytes / 2, head: Vec::new(), tail: VecDeque::new(), skipped: 0 }
    }

    async fn read(&mut self, source: &mut (impl AsyncRead + Unpin)) {
        let mut buffer = vec![0; 16 << 10];
        while let Ok(count @ 1..) = source.read(&mut buffer).await {
            let (head, tail) = buffer[..count].split_at(count.min(self.half - self.head.len()));
            self.head.extend(head);
            self.tail.extend(tail);
            self.skipped += self.tail.drain(..self.tail.len().saturating_sub(self.half)).len();
        }
    }

    fn into_text(mut self) -> String {
        if self.skipped > 0 {
            self.head.extend(format!("\n[{} bytes left out]\n", self.skipped).bytes());
        }
        self.head.extend(self.tail);
        String::from_utf8_lossy(&self.head).replace('\0', "\u{FFFD}")
    }
}
