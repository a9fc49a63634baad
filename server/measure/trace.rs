//! Traces a command with `ptrace`, to learn which programs, scripts and libraries it runs. A traced execution is never
//! measured. If the kernel refuses to trace, the command just runs and nothing is learned.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

/// An interpreter's script is expected among this many leading arguments.
const SCRIPT_ARGUMENTS: usize = 3;
const SCRIPT_EXTENSIONS: [&str; 5] = ["sh", "py", "pl", "js", "jar"];

#[derive(Default)]
pub(super) struct Tracer {
    /// The real paths of the files that were seen.
    pub files: BTreeSet<String>,
    has_started: bool,
}

#[cfg(target_os = "linux")]
macro_rules! ptrace {
    ($request:ident, $process:expr, $data:expr) => {{
        // SAFETY: none of our requests takes a pointer. A request fails only if its process is gone.
        #[allow(unsafe_code)]
        unsafe {
            libc::ptrace(libc::$request, $process, 0_usize, $data as usize)
        };
    }};
}

/// The child calls this between `fork` and `exec`.
pub(super) fn ask_to_be_traced() {
    #[cfg(target_os = "linux")]
    ptrace!(PTRACE_TRACEME, 0, 0);
}

impl Tracer {
    /// Looks at a process that has stopped with this wait status, and lets it go on.
    #[cfg(target_os = "linux")]
    pub(super) fn resume(&mut self, process: libc::pid_t, status: i32) {
        const OPTIONS: i32 = libc::PTRACE_O_TRACEFORK
            | libc::PTRACE_O_TRACEVFORK
            | libc::PTRACE_O_TRACECLONE
            | libc::PTRACE_O_TRACEEXEC
            | libc::PTRACE_O_TRACEEXIT
            | libc::PTRACE_O_EXITKILL;
        let folder = PathBuf::from(format!("/proc/{process}"));
        let signal = libc::WSTOPSIG(status);
        // ptrace(2) puts the event above the 16 bits of an ordinary wait status.
        let event = status >> 16;
        if !self.has_started {
            self.has_started = true;
            ptrace!(PTRACE_SETOPTIONS, process, OPTIONS);
            self.note_program(&folder);
        } else if event == libc::PTRACE_EVENT_EXEC {
            self.note_program(&folder);
        } else if event == libc::PTRACE_EVENT_EXIT {
            self.note_libraries(&folder);
        }
        let is_from_tracing = [libc::SIGTRAP, libc::SIGSTOP].contains(&signal);
        ptrace!(PTRACE_CONT, process, if is_from_tracing { 0 } else { signal });
    }

    #[cfg(not(target_os = "linux"))]
    pub(super) fn resume(&mut self, _process: libc::pid_t, _status: i32) {}

    fn note_program(&mut self, folder: &Path) {
        self.note(&folder.join("exe"));
        let line = std::fs::read_to_string(folder.join("cmdline")).unwrap_or_default();
        for argument in line.split('\0').skip(1).take(SCRIPT_ARGUMENTS) {
            let path = folder.join("cwd").join(argument);
            if is_script(&path) {
                self.note(&path);
            }
        }
    }

    fn note_libraries(&mut self, folder: &Path) {
        let maps = std::fs::read_to_string(folder.join("maps")).unwrap_or_default();
        for line in maps.lines() {
            let is_code = line.split(' ').nth(1).is_some_and(|permissions| permissions.contains('x'));
            if is_code && let Some(start) = line.find('/') {
                self.note(Path::new(&line[start..]));
            }
        }
    }

    fn note(&mut self, path: &Path) {
        self.files.extend(path.canonicalize().ok().and_then(|path| path.into_os_string().into_string().ok()));
    }
}

pub(super) fn is_script(path: &Path) -> bool {
    let has_extension = path.extension().is_some_and(|own| SCRIPT_EXTENSIONS.iter().any(|known| own == *known));
    let mut start = [0; 2];
    path.is_file()
        && (has_extension
            || (File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok() && start == *b"#!"))
}
