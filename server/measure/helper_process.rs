//! Starts this program again as a helper process: a launcher, or the process that holds the host lock.

use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::process::ExitStatusExt;
use std::path::PathBuf;
use std::process::ExitStatus;

use anyhow::Result;
use tokio::net::UnixStream;
use tokio::process::{Child, Command};

use crate::secrets;

/// A helper exits with this status when it cannot do its work.
pub(super) const ERROR_STATUS: u8 = 2;

/// Returns the exit code that a shell would report for a command that ended with `status`.
pub(super) fn shell_exit_code(status: ExitStatus) -> u8 {
    const SIGNAL_BASE: i32 = 128;
    match (status.code(), status.signal()) {
        (Some(code), _) => code as u8,
        (None, Some(signal)) => (SIGNAL_BASE + signal) as u8,
        (None, None) => ERROR_STATUS,
    }
}

/// The path by which a script can start this program. It stays valid when an upgrade replaces the executable.
pub(crate) fn own_executable() -> Result<PathBuf> {
    let running = PathBuf::from(format!("/proc/{}/exe", std::process::id()));
    Ok(if running.exists() { running } else { std::env::current_exe()? })
}

/// Returns a command that runs this program as the leader of a new process group.
pub(super) fn helper_command(subcommand: &str) -> Result<Command> {
    // This path stays valid when an upgrade replaces the executable.
    let program: PathBuf = if cfg!(target_os = "linux") { "/proc/self/exe".into() } else { std::env::current_exe()? };
    let mut command = Command::new(program);
    command.arg(subcommand).process_group(0);
    for variable in secrets::VARIABLES {
        command.env_remove(variable);
    }
    Ok(command)
}

/// Starts a helper whose standard input is a socket, its [`parent_socket`], and returns the other end of the socket.
/// Each process reads the end of the file when the other process is gone, even after SIGKILL.
pub(super) fn spawn(mut helper_command: Command) -> Result<(Child, UnixStream)> {
    let (parent_end, child_end) = std::os::unix::net::UnixStream::pair()?;
    parent_end.set_nonblocking(true)?;
    Ok((helper_command.stdin(OwnedFd::from(child_end)).spawn()?, UnixStream::from_std(parent_end)?))
}

pub(super) fn parent_socket() -> io::Result<std::os::unix::net::UnixStream> {
    Ok(io::stdin().as_fd().try_clone_to_owned()?.into())
}
