//! Starts the launcher's command with `fork` and `exec`.
//!
//! Every page that the child touches before `exec` counts towards the command's `max-rss`, and Linux may map up to 2 MiB
//! around each. `std::process::Command` runs code from all over this executable there, so this module does not use it.

use std::ffi::{CString, OsString};
use std::fs::File;
use std::io::{self, Read};
use std::os::fd::AsRawFd;
use std::os::unix::ffi::OsStrExt;

/// Starts `command` without standard input, and returns its process id. The calling process must have only one thread.
/// If `is_traced` is set, the child asks to be traced.
#[allow(unsafe_code)]
pub(super) fn start(command: &[OsString], removed_variables: &[&str], is_traced: bool) -> io::Result<libc::pid_t> {
    let words = command.iter().map(|word| CString::new(word.as_bytes())).collect::<Result<Vec<_>, _>>()?;
    let pointers = Vec::from_iter(words.iter().map(|word| word.as_ptr()).chain([std::ptr::null()]));
    let program = pointers[0];
    let arguments = pointers.as_ptr();
    let nothing = File::open("/dev/null")?;
    // A successful `exec` closes this pipe. Otherwise the child writes the error's number to it.
    let (mut errors, error_writer) = io::pipe()?;
    let [nothing_fd, error_fd] = [nothing.as_raw_fd(), error_writer.as_raw_fd()];

    // SAFETY: no other thread can read the environment or hold a lock. The pointers lead to strings and to an array that
    // end with null and outlive the calls. The child makes only system calls, and never returns.
    let process = unsafe {
        for name in removed_variables {
            std::env::remove_var(name);
        }
        let process = libc::fork();
        if process == 0 {
            libc::dup2(nothing_fd, libc::STDIN_FILENO);
            // Rust programs ignore this signal, and a command must not inherit that.
            libc::signal(libc::SIGPIPE, libc::SIG_DFL);
            if is_traced {
                super::trace::ask_to_be_traced();
            }
            libc::execvp(program, arguments);
            let number = io::Error::last_os_error().raw_os_error().unwrap_or_default().to_ne_bytes();
            libc::write(error_fd, number.as_ptr().cast(), number.len());
            libc::_exit(libc::EXIT_FAILURE);
        }
        process
    };
    if process < 0 {
        return Err(io::Error::last_os_error());
    }
    drop(error_writer);
    let mut number = [0; size_of::<i32>()];
    match errors.read_exact(&mut number) {
        Ok(()) => Err(io::Error::from_raw_os_error(i32::from_ne_bytes(number))),
        Err(_) => Ok(process),
    }
}
