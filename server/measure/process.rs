//! Runs a command through the launcher, within limits of time and memory, and leaves none of its processes behind.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::{ExitStatus, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use rustix::process::{Pid, Signal, kill_process_group};
use serde::{Deserialize, Serialize};
use tokio::io::AsyncReadExt;
use tokio::net::UnixStream;
use tokio::process::{Child, Command};
use tokio::time::{sleep, timeout};

use super::huge_pages;
use super::launcher::{self, Mode, Usage};
use super::log::Log;
use crate::git;

/// What is measured has no business knowing these.
const SECRETS: [&str; 7] = [
    "OPTRACK_TOKEN",
    "OPTRACK_WORKER_TOKEN",
    "OPTRACK_DATABASE",
    "PGPASSWORD",
    "GITHUB_TOKEN",
    "GITHUB_WEBHOOK_SECRET",
    "GITLAB_TOKEN",
];
/// A daemon that left the group, such as a compiler cache's, may hold the pipe open for ever.
const LAST_OUTPUT_WAIT: Duration = Duration::from_millis(200);
const MEMORY_CHECK_PAUSE: Duration = Duration::from_millis(200);

pub(super) type Environment = BTreeMap<OsString, OsString>;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Limits {
    pub seconds: u64,
    /// For what all its processes have in memory together. Address space is not limited, since allocators and
    /// sanitizers reserve far more of that than they use.
    pub memory_mib: Option<u64>,
}

#[derive(Clone, Copy)]
pub(super) struct Launch<'a> {
    pub command: &'a [OsString],
    pub folder: &'a Path,
    /// In place of ours.
    pub environment: Option<&'a Environment>,
    pub limits: Limits,
    pub mode: Mode,
    /// Takes its standard error, and its standard output is dropped. Without one it writes to ours.
    pub log: Option<&'a Log>,
}

/// What a command did wrong.
pub(super) struct Failure {
    /// Worded to follow the command's name, and ending with its standard error.
    pub text: String,
    /// Set if it ended by itself.
    pub status: Option<ExitStatus>,
}

impl From<String> for Failure {
    fn from(text: String) -> Failure {
        Failure { text, status: None }
    }
}

/// The inner error is the command's failure; the outer one is the machine's.
pub(super) type Outcome<T> = Result<Result<T, Failure>>;

/// Kills the group when dropped, so that a cancelled job stops too.
struct Group(Pid);

impl Drop for Group {
    fn drop(&mut self) {
        // It fails only when no member is left.
        let _ = kill_process_group(self.0, Signal::KILL);
    }
}

impl Launch<'_> {
    pub(super) async fn run(self) -> Outcome<Usage> {
        let (mut child, mut line) =
            self.start().with_context(|| format!("cannot start a process in {}", self.folder.display()))?;
        let group = Group(child.id().and_then(|id| Pid::from_raw(id as i32)).context("the launcher has no id")?);
        let mut stderr = child.stderr.take();
        let mut read_log = async || {
            if let Some((log, stderr)) = self.log.zip(stderr.as_mut()) {
                log.read(stderr).await;
            }
        };
        let Limits { seconds, memory_mib } = self.limits;
        let over_memory = format!("passed the memory limit of {} MiB", memory_mib.unwrap_or_default());
        let mut report = Vec::new();
        let cut_short = tokio::select! {
            biased;
            _ = line.read_to_end(&mut report) => None,
            () = sleep(Duration::from_secs(seconds)) => Some(format!("was killed after the time limit of {seconds} s")),
            () = outgrows(group.0, memory_mib) => Some(over_memory.clone()),
            never = async { read_log().await; std::future::pending().await } => never,
        };
        // Until the launcher is reaped, no other group can have its id.
        drop(group);
        let launcher = child.wait().await?;
        let _ = timeout(LAST_OUTPUT_WAIT, read_log()).await;

        let (failure, status) = match (cut_short, serde_json::from_slice::<Usage>(&report)) {
            (Some(reason), _) => (reason, None),
            (None, Ok(usage)) if memory_mib.is_some_and(|limit| usage.max_rss_kib > limit << 10) => (over_memory, None),
            (None, Ok(usage)) if usage.wait_status == 0 => return Ok(Ok(usage)),
            (None, Ok(usage)) => {
                let status = ExitStatus::from_raw(usage.wait_status);
                (format!("ended with {status}"), Some(status))
            }
            // As when a service manager stops every process at once, which says nothing of the commit.
            (None, Err(_)) if launcher.signal().is_some() => {
                bail!("the process group of the build or the compiler was ended by {launcher}")
            }
            (None, Err(_)) => ("did not run to its end".into(), None),
        };
        let log = self.log.map(Log::text).unwrap_or_default();
        Ok(Err(Failure { text: format!("{failure}.\n{log}").trim_end().into(), status }))
    }

    fn start(&self) -> Result<(Child, UnixStream)> {
        let mut launcher = helper(launcher::SUBCOMMAND)?;
        launcher.arg(self.mode.as_str()).args(self.command).current_dir(self.folder);
        if let Some(environment) = self.environment {
            launcher.env_clear().envs(environment);
        }
        for variable in SECRETS.iter().chain(&git::INHERITED_VARIABLES) {
            launcher.env_remove(variable);
        }
        launcher.env(launcher::SMALL_HEAP_VARIABLE, "1");
        // Even so, chance would give the allocator's own tables a huge page, and a small compiler 2 MiB more.
        launcher.envs(huge_pages::are_allowed().then_some(huge_pages::OFF_VARIABLE));
        if self.log.is_some() {
            launcher.stdout(Stdio::null()).stderr(Stdio::piped());
        }
        spawn(launcher)
    }
}

/// This program again, as the leader of a new process group.
pub(super) fn helper(subcommand: &str) -> Result<Command> {
    // This name stays good when the file is replaced by an upgrade.
    let program: PathBuf = if cfg!(target_os = "linux") { "/proc/self/exe".into() } else { std::env::current_exe()? };
    let mut command = Command::new(program);
    command.arg(subcommand).process_group(0);
    Ok(command)
}

/// Starts a helper whose standard input is a socket, its [`lifeline`], and returns the other end. Either side reads
/// the end of the file when the other is gone, even by SIGKILL.
pub(super) fn spawn(mut helper: Command) -> Result<(Child, UnixStream)> {
    let (ours, its) = std::os::unix::net::UnixStream::pair()?;
    ours.set_nonblocking(true)?;
    Ok((helper.stdin(OwnedFd::from(its)).spawn()?, UnixStream::from_std(ours)?))
}

pub(super) fn lifeline() -> io::Result<std::os::unix::net::UnixStream> {
    Ok(io::stdin().as_fd().try_clone_to_owned()?.into())
}

/// Completes when the group is seen to hold more than the limit.
async fn outgrows(group: Pid, limit_mib: Option<u64>) {
    let Some(limit_mib) = limit_mib else { return std::future::pending().await };
    loop {
        sleep(MEMORY_CHECK_PAUSE).await;
        if resident_bytes(group) > limit_mib << 20 {
            return;
        }
    }
}

/// Of the group's members other than the launcher.
fn resident_bytes(group: Pid) -> u64 {
    let group = group.as_raw_nonzero().to_string();
    let pages = |entry: std::fs::DirEntry| {
        let id = entry.file_name().into_string().ok().filter(|id| *id != group && id.parse::<u32>().is_ok())?;
        let stat = std::fs::read(format!("/proc/{id}/stat")).ok()?;
        // After the program's name, the third field is the group and the 22nd the pages in memory.
        let mut fields = std::str::from_utf8(stat.rsplit(|&byte| byte == b')').next()?).ok()?.split_whitespace();
        fields.nth(2).filter(|field| *field == group).and(fields.nth(18))?.parse::<u64>().ok()
    };
    let processes = std::fs::read_dir("/proc").into_iter().flatten().flatten();
    processes.filter_map(pages).sum::<u64>() * rustix::param::page_size() as u64
}
