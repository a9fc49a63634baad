//! Runs a command through the launcher, within limits of time and memory, and leaves none of its processes behind.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::{ExitStatus, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use rustix::process::{Pid, Signal, kill_process_group};
use serde::{Deserialize, Serialize};
use tokio::io::AsyncReadExt;
use tokio::net::UnixStream;
use tokio::process::{Child, Command};
use tokio::time::{sleep, timeout};

use super::launcher::{self, Mode, Usage};
use super::log::Log;
use super::{descendants, disk, huge_pages};
use crate::git::INHERITED_VARIABLES;
use crate::secrets;

/// What is measured must do its work, and not fetch it from a compiler cache. A config's `env` can overrule these.
const CACHES_OFF: [&str; 3] = ["CCACHE_DISABLE", "BUILDCACHE_DISABLE", "SCCACHE_RECACHE"];
/// A daemon that ran before the command, and was handed its pipe, may hold that open for ever.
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

/// Kills a launcher and all below it when dropped, so that a cancelled job stops too.
struct Group {
    launcher: Pid,
    /// Set once the launcher has cleared up by itself.
    has_ended: bool,
}

impl Drop for Group {
    fn drop(&mut self) {
        if !self.has_ended {
            descendants::kill_all(self.launcher);
        }
        // It fails only when no member is left.
        let _ = kill_process_group(self.launcher, Signal::KILL);
    }
}

impl Launch<'_> {
    pub(super) async fn run(self) -> Outcome<Usage> {
        let (mut child, mut line) =
            self.start().with_context(|| format!("cannot start a process in {}", self.folder.display()))?;
        let launcher = child.id().and_then(|id| Pid::from_raw(id as i32)).context("the launcher has no id")?;
        let mut group = Group { launcher, has_ended: false };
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
            () = outgrows(launcher, memory_mib) => Some(over_memory.clone()),
            never = async { read_log().await; std::future::pending().await } => never,
        };
        group.has_ended = cut_short.is_none();
        // Until the launcher is reaped, no other group can have its id.
        drop(group);
        let launcher = child.wait().await?;
        let _ = timeout(LAST_OUTPUT_WAIT, read_log()).await;

        self.check_disk("")?;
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
        self.check_disk(&log)?;
        Ok(Err(Failure { text: format!("{failure}.\n{log}").trim_end().into(), status }))
    }

    /// A full disk is the machine's fault, whether the command has failed of it or only written less.
    fn check_disk(&self, log: &str) -> Result<()> {
        if disk::is_full(self.folder) || (disk::is_reported_full(log) && disk::is_nearly_full(self.folder)) {
            let message = format!("the disk of {} is full ({}).\n{log}", self.folder.display(), disk::MESSAGES[0]);
            bail!("{}", message.trim_end());
        }
        // A build may write to other disks too, as to its user's caches.
        let is_build = self.mode == Mode::Plain;
        ensure!(!(is_build && disk::is_reported_full(log)), "the build says that a disk is full.\n{}", log.trim_end());
        Ok(())
    }

    /// sccache compiles in a daemon, where nothing is measured, and no variable turns that off.
    fn without_cache(&self) -> &[OsString] {
        if self.mode == Mode::Plain { self.command } else { without_sccache(self.command) }
    }

    fn start(&self) -> Result<(Child, UnixStream)> {
        let mut launcher = helper(launcher::SUBCOMMAND)?;
        launcher.arg(self.mode.as_str()).args(self.without_cache()).current_dir(self.folder);
        if let Some(environment) = self.environment {
            launcher.env_clear().envs(environment);
        }
        for variable in secrets::VARIABLES.iter().chain(&INHERITED_VARIABLES) {
            launcher.env_remove(variable);
        }
        for variable in CACHES_OFF.into_iter().filter(|_| self.mode != Mode::Plain) {
            if !self.environment.is_some_and(|given| given.contains_key(OsStr::new(variable))) {
                launcher.env(variable, "1");
            }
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

pub(super) fn without_sccache(command: &[OsString]) -> &[OsString] {
    match command {
        [first, rest @ ..] if Path::new(first).ends_with("sccache") && !rest.is_empty() => rest,
        _ => command,
    }
}

/// This program again, as the leader of a new process group.
pub(super) fn helper(subcommand: &str) -> Result<Command> {
    // This name stays good when the file is replaced by an upgrade.
    let program: PathBuf = if cfg!(target_os = "linux") { "/proc/self/exe".into() } else { std::env::current_exe()? };
    let mut command = Command::new(program);
    command.arg(subcommand).process_group(0);
    for variable in secrets::VARIABLES {
        command.env_remove(variable);
    }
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

/// Completes when the launcher's descendants are seen to hold more than the limit.
async fn outgrows(launcher: Pid, limit_mib: Option<u64>) {
    let Some(limit_mib) = limit_mib else { return std::future::pending().await };
    loop {
        sleep(MEMORY_CHECK_PAUSE).await;
        if descendants::resident_bytes(launcher) > limit_mib << 20 {
            return;
        }
    }
}
