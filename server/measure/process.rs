//! Runs a command through the launcher, within limits of time and memory, and leaves none of its processes behind.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::{ExitStatus, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use rustix::process::{Pid, Signal, kill_process_group};
use serde::{Deserialize, Serialize};
use tokio::io::AsyncReadExt;
use tokio::net::UnixStream;
use tokio::process::Child;
use tokio::time::{sleep, timeout};

use super::helper_process::{helper_command, spawn};
use super::launcher::{self, LaunchMode, Usage};
use super::log::OutputLog;
use super::printed::Printed;
use super::{affinity, descendants, disk, huge_pages};
use crate::git::INHERITED_VARIABLES;
use crate::model::limits;
use crate::secrets;

/// A measured compiler must do its work, and not take the result from a compiler cache. A config's `env` can override
/// these variables.
const CACHES_OFF: [&str; 3] = ["CCACHE_DISABLE", "BUILDCACHE_DISABLE", "SCCACHE_RECACHE"];
/// The wait for output is limited, because a daemon that was handed the command's pipe may keep the pipe open forever.
const LAST_OUTPUT_WAIT: Duration = Duration::from_millis(200);
const MEMORY_CHECK_PAUSE: Duration = Duration::from_millis(200);
const KIB_PER_MIB: u64 = 1 << 10;
const BYTES_PER_MIB: u64 = 1 << 20;

pub(super) type Environment = BTreeMap<OsString, OsString>;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct ProcessLimits {
    pub seconds: u64,
    /// The limit on the resident memory of all the command's processes together. Address space is not limited, since
    /// allocators and sanitizers reserve far more address space than they use.
    pub memory_mib: Option<u64>,
    /// The only core that the command may use.
    pub core: Option<usize>,
}

impl ProcessLimits {
    pub(crate) fn new(seconds: u64, memory_mib: Option<u64>) -> ProcessLimits {
        ProcessLimits { seconds, memory_mib, core: None }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Launch<'a> {
    pub command: &'a [OsString],
    pub folder: &'a Path,
    /// If this is set, it replaces our own environment.
    pub environment: Option<&'a Environment>,
    pub limits: ProcessLimits,
    pub mode: LaunchMode,
    /// With a log, standard error goes to the log and standard output is dropped. Without a log, the command inherits
    /// both.
    pub log: Option<&'a OutputLog>,
    /// If this is set, it receives the standard output.
    pub printed: Option<&'a Printed>,
}

/// Why a command failed.
pub(super) struct CommandFailure {
    /// The text is worded to follow the command's name, and ends with the command's standard error.
    pub text: String,
    /// The status is set if the command ended by itself, and was not killed for exceeding a limit.
    pub status: Option<ExitStatus>,
}

impl From<String> for CommandFailure {
    fn from(text: String) -> CommandFailure {
        CommandFailure { text, status: None }
    }
}

/// The inner error is a failure of the command. The outer error is a fault of the machine.
pub(super) type CommandResult<T> = Result<Result<T, CommandFailure>>;

/// Kills a launcher and all its descendants when dropped, so that a cancelled job stops too.
struct ProcessGroup {
    launcher: Pid,
    /// This is set once the launcher has cleaned up by itself.
    has_ended: bool,
}

impl Drop for ProcessGroup {
    fn drop(&mut self) {
        if !self.has_ended {
            descendants::kill_all(self.launcher);
        }
        // The call fails only when the group has no process left.
        let _ = kill_process_group(self.launcher, Signal::KILL);
    }
}

impl Launch<'_> {
    pub(super) async fn run(self) -> CommandResult<Usage> {
        let (mut child, mut socket) =
            self.start().with_context(|| format!("cannot start a process in {}", self.folder.display()))?;
        let launcher = child.id().and_then(|id| Pid::from_raw(id as i32)).context("the launcher has no id")?;
        let mut group = ProcessGroup { launcher, has_ended: false };
        let mut stderr = child.stderr.take();
        let mut read_log = async || {
            if let Some((log, stderr)) = self.log.zip(stderr.as_mut()) {
                log.read(stderr).await;
            }
        };
        let mut stdout = child.stdout.take();
        let mut read_printed = async || {
            if let Some((printed, stdout)) = self.printed.zip(stdout.as_mut()) {
                printed.read(stdout).await;
            }
        };
        let has_printed_too_much = || self.printed.is_some_and(Printed::is_too_long);
        let too_much = format!("printed more than {} MiB", limits::OUTPUT_BYTES >> 20);
        let until_too_much_is_printed = async {
            read_printed().await;
            if !has_printed_too_much() {
                std::future::pending().await
            }
        };
        let ProcessLimits { seconds, memory_mib, .. } = self.limits;
        let over_memory = format!("passed the memory limit of {} MiB", memory_mib.unwrap_or_default());
        let mut report = Vec::new();
        let cut_short = tokio::select! {
            biased;
            _ = socket.read_to_end(&mut report) => None,
            () = sleep(Duration::from_secs(seconds)) => Some(format!("was killed after the time limit of {seconds} s")),
            () = wait_until_over_memory(launcher, memory_mib) => Some(over_memory.clone()),
            () = until_too_much_is_printed => Some(too_much.clone()),
            never = async { read_log().await; std::future::pending().await } => never,
        };
        group.has_ended = cut_short.is_none();
        // Until the launcher is reaped, no other group can have its id.
        drop(group);
        let launcher = child.wait().await?;
        let _ = timeout(LAST_OUTPUT_WAIT, read_log()).await;
        let _ = timeout(LAST_OUTPUT_WAIT, read_printed()).await;

        self.check_disk("")?;
        let (failure, status) = match (cut_short, serde_json::from_slice::<Usage>(&report)) {
            (Some(reason), _) => (reason, None),
            (None, _) if has_printed_too_much() => (too_much, None),
            (None, Ok(usage)) if memory_mib.is_some_and(|limit| usage.max_rss_kib > limit * KIB_PER_MIB) => {
                (over_memory, None)
            }
            (None, Ok(usage)) if usage.wait_status == 0 => return Ok(Ok(usage)),
            (None, Ok(usage)) => {
                let status = ExitStatus::from_raw(usage.wait_status);
                (format!("ended with {status}"), Some(status))
            }
            // This happens when a service manager stops every process at once, which is no fault of the commit.
            (None, Err(_)) if launcher.signal().is_some() => {
                bail!("the process group of the build or the compiler was ended by {launcher}")
            }
            (None, Err(_)) => ("did not run to its end".into(), None),
        };
        let log = self.log.map(OutputLog::text).unwrap_or_default();
        self.check_disk(&log)?;
        Ok(Err(CommandFailure { text: format!("{failure}.\n{log}").trim_end().into(), status }))
    }

    /// A full disk is the machine's fault, whether it made the command fail or only truncated the command's output.
    fn check_disk(&self, log: &str) -> Result<()> {
        if disk::is_full(self.folder) || (disk::is_reported_full(log) && disk::is_nearly_full(self.folder)) {
            let message = format!("the disk of {} is full ({}).\n{log}", self.folder.display(), disk::MESSAGES[0]);
            bail!("{}", message.trim_end());
        }
        // A build may write to other disks too, for example to its user's caches.
        let is_build = self.mode == LaunchMode::Plain;
        ensure!(!(is_build && disk::is_reported_full(log)), "the build says that a disk is full.\n{}", log.trim_end());
        Ok(())
    }

    /// sccache compiles in a daemon, where nothing is measured, and no variable turns that off.
    fn without_cache(&self) -> &[OsString] {
        if self.mode == LaunchMode::Plain { self.command } else { without_sccache(self.command) }
    }

    fn start(&self) -> Result<(Child, UnixStream)> {
        let mut launcher = helper_command(launcher::SUBCOMMAND)?;
        launcher.arg(self.mode.as_str()).args(self.without_cache()).current_dir(self.folder);
        if let Some(environment) = self.environment {
            launcher.env_clear().envs(environment);
        }
        for variable in secrets::VARIABLES.iter().chain(&INHERITED_VARIABLES) {
            launcher.env_remove(variable);
        }
        if self.mode != LaunchMode::Plain {
            for variable in CACHES_OFF {
                if !self.environment.is_some_and(|given| given.contains_key(OsStr::new(variable))) {
                    launcher.env(variable, "1");
                }
            }
        }
        if let Some(core) = self.limits.core {
            launcher.env(affinity::CORE_VARIABLE, core.to_string());
        }
        launcher.env(launcher::SMALL_HEAP_VARIABLE, "1");
        // Even with a small heap, the allocator's own tables sometimes get a huge page, which adds 2 MiB to a small
        // compiler.
        if huge_pages::are_allowed() {
            launcher.env(huge_pages::OFF_VARIABLE, "0");
        }
        if self.log.is_some() {
            launcher.stdout(Stdio::null()).stderr(Stdio::piped());
        }
        if let Some(printed) = self.printed {
            printed.bytes().clear();
            launcher.stdout(Stdio::piped());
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

/// Completes when the launcher's descendants are seen to hold more than the limit.
async fn wait_until_over_memory(launcher: Pid, limit_mib: Option<u64>) {
    let Some(limit_mib) = limit_mib else { return std::future::pending().await };
    loop {
        sleep(MEMORY_CHECK_PAUSE).await;
        if descendants::resident_bytes(launcher) > limit_mib * BYTES_PER_MIB {
            return;
        }
    }
}
