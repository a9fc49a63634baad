//! Waits for child processes, always with a deadline. The benchmarks use this file too.

use std::io::{BufRead, BufReader, Error, ErrorKind, Result};
use std::process::{Child, ChildStdout, Command, ExitStatus, Output, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process};

const POLL_INTERVAL: Duration = Duration::from_millis(5);

fn timed_out(what: &str, timeout: Duration) -> Error {
    Error::new(ErrorKind::TimedOut, format!("{what} within {} s", timeout.as_secs()))
}

/// Works like [`Command::output`], but kills the process if it has not ended and closed its output in time.
pub fn output_within(command: &mut Command, stdin: Stdio, timeout: Duration) -> Result<Output> {
    let child = command.stdin(stdin).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
    let pid = Pid::from_child(&child);
    let (sender, receiver) = channel();
    std::thread::spawn(move || _ = sender.send(child.wait_with_output()));
    receiver.recv_timeout(timeout).unwrap_or_else(|_| {
        _ = kill_process(pid, Signal::KILL);
        Err(timed_out(&format!("{:?} did not end", command.get_program()), timeout))
    })
}

pub fn wait_within(child: &mut Child, timeout: Duration) -> Result<ExitStatus> {
    let deadline = Instant::now() + timeout;
    loop {
        if let Some(status) = child.try_wait()? {
            return Ok(status);
        }
        if Instant::now() >= deadline {
            return Err(timed_out("the process did not end", timeout));
        }
        std::thread::sleep(POLL_INTERVAL);
    }
}

/// The lines that a process prints. A thread reads them, because a read from a pipe cannot have a timeout.
pub struct OutputLines(std::sync::Mutex<Receiver<Result<String>>>);

impl OutputLines {
    pub fn new(stdout: ChildStdout) -> OutputLines {
        let (sender, receiver) = channel();
        std::thread::spawn(move || {
            for line in BufReader::new(stdout).lines() {
                if sender.send(line).is_err() {
                    break;
                }
            }
        });
        // The mutex lets a test share its server among threads.
        OutputLines(receiver.into())
    }

    /// Returns `None` if the process has closed its output.
    pub fn next_before(&mut self, deadline: Instant) -> Result<Option<String>> {
        let timeout = deadline.saturating_duration_since(Instant::now());
        match self.0.get_mut().unwrap().recv_timeout(timeout) {
            Ok(line) => line.map(Some),
            Err(RecvTimeoutError::Disconnected) => Ok(None),
            Err(RecvTimeoutError::Timeout) => Err(timed_out("the process printed no further line", timeout)),
        }
    }
}
