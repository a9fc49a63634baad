//! The small process between a worker and what it measures.
//!
//! Linux counts the memory that a process had before `exec` towards its `max-rss`, so a compiler started by the
//! server itself would never seem smaller than the server. The launcher starts afresh and has almost none. It also
//! kills all that the command has left running, and the command too when the worker dies.

use std::ffi::OsString;
use std::io::{self, Write};
use std::process::ExitCode;
use std::time::Instant;

use rustix::process::{Signal, getpid, kill_process_group};
use serde::{Deserialize, Serialize};

use super::counters::{Counts, PerfCounters};
use super::helper_process::{ERROR_STATUS, parent_socket};
use super::trace::Tracer;
use super::{affinity, descendants, fork_exec, huge_pages};

pub(crate) const SUBCOMMAND: &str = "__launch";
/// This variable is set for the launcher only. It keeps the allocator from reserving an arena, which would add several
/// MiB to the smallest `max-rss` that can be measured.
pub(super) const SMALL_HEAP_VARIABLE: &str = "MIMALLOC_DISALLOW_ARENA_ALLOC";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum LaunchMode {
    Plain,
    /// Address randomization is off, if the kernel allows that.
    Steady,
    /// Like `Steady`, and the processor's counters are read.
    Counted,
    /// The command is traced, to learn which files it runs and loads.
    Traced,
}

impl LaunchMode {
    pub(super) fn as_str(self) -> &'static str {
        match self {
            LaunchMode::Plain => "plain",
            LaunchMode::Steady => "steady",
            LaunchMode::Counted => "counted",
            LaunchMode::Traced => "traced",
        }
    }
}

/// The launcher sends this to its parent as JSON when the program has ended.
#[derive(Serialize, Deserialize)]
pub(super) struct Usage {
    pub wait_status: i32,
    pub wall_microseconds: u64,
    /// The user and system time of the program and of the children that it waited for.
    pub cpu_microseconds: u64,
    pub max_rss_kib: u64,
    pub counts: Result<Counts, String>,
    /// The programs, scripts and libraries of a traced execution.
    pub files: Vec<String>,
}

pub(crate) fn main(command: &[OsString]) -> ExitCode {
    let [mode, program, ..] = command else { return ExitCode::from(ERROR_STATUS) };
    let mode = [LaunchMode::Steady, LaunchMode::Counted, LaunchMode::Traced]
        .into_iter()
        .find(|known| mode == known.as_str())
        .unwrap_or(LaunchMode::Plain);
    match launch(mode, &command[1..]).and_then(|usage| parent_socket()?.write_all(&serde_json::to_vec(&usage)?)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("cannot start {}: {error}", program.display());
            ExitCode::from(ERROR_STATUS)
        }
    }
}

fn launch(mode: LaunchMode, command: &[OsString]) -> io::Result<Usage> {
    if mode != LaunchMode::Plain {
        fix_addresses();
    }
    if std::env::var_os(huge_pages::OFF_VARIABLE).is_some() {
        huge_pages::allow(true);
    }
    affinity::stay_on_named_core();
    descendants::adopt_orphans();
    let counters = if mode == LaunchMode::Counted { Some(PerfCounters::open()) } else { None };
    let start = Instant::now();
    let pid = fork_exec::start(
        command,
        &[SMALL_HEAP_VARIABLE, huge_pages::OFF_VARIABLE, affinity::CORE_VARIABLE],
        mode == LaunchMode::Traced,
    )?;
    std::thread::spawn(|| {
        // The worker never writes, so this call returns only when the worker is gone, even after SIGKILL.
        let _ = io::copy(&mut io::stdin(), &mut io::sink());
        descendants::kill_all(getpid());
        let _ = kill_process_group(getpid(), Signal::KILL);
    });
    let mut tracer = Tracer::default();
    let (wait_status, usage) = loop {
        match wait(0)? {
            (process, status, _) if libc::WIFSTOPPED(status) => tracer.resume(process, status),
            (process, status, usage) if process == pid => break (status, usage),
            // An orphan has ended.
            _ => {}
        }
    };
    let wall_microseconds = start.elapsed().as_micros() as u64;
    let has_children = wait(libc::WNOHANG).is_ok();
    if has_children {
        descendants::kill_all(getpid());
    }
    let microseconds = |time: libc::timeval| time.tv_sec as u64 * 1_000_000 + time.tv_usec as u64;
    Ok(Usage {
        wait_status,
        wall_microseconds,
        files: tracer.files.into_iter().collect(),
        cpu_microseconds: microseconds(usage.ru_utime) + microseconds(usage.ru_stime),
        max_rss_kib: usage.ru_maxrss as u64 / if cfg!(target_os = "macos") { 1024 } else { 1 },
        counts: counters.map_or(Ok(Counts::default()), |counters| counters?.read()).map_err(|error| error.to_string()),
    })
}

/// Turns address randomization off for this process's children. A container may refuse, which only adds a little noise.
fn fix_addresses() {
    // SAFETY: the call takes and returns integers only. The inner call reads the current flags.
    #[cfg(target_os = "linux")]
    #[allow(unsafe_code)]
    unsafe {
        const READ_PERSONALITY: libc::c_ulong = 0xFFFF_FFFF;
        libc::personality((libc::personality(READ_PERSONALITY).max(0) | libc::ADDR_NO_RANDOMIZE) as libc::c_ulong);
    }
}

/// Waits for any child. `wait4` is the one call that gives a single child's resource usage, and neither std nor rustix
/// wraps it.
#[allow(unsafe_code)]
fn wait(options: i32) -> io::Result<(libc::pid_t, i32, libc::rusage)> {
    let mut status = 0;
    // SAFETY: `rusage` holds only integers, so zeros are valid, and both pointers are to live locals.
    let (process, usage) = unsafe {
        let mut usage = std::mem::zeroed();
        (libc::wait4(-1, &mut status, options, &mut usage), usage)
    };
    if process >= 0 { Ok((process, status, usage)) } else { Err(io::Error::last_os_error()) }
}
