//! Counts a command's instructions under valgrind.

use std::ffi::OsString;
use std::path::Path;

use anyhow::{Context, bail, ensure};

use super::files::recreate_folder;
use super::log::OutputLog;
use super::native;
use super::process::{CommandResult, Launch, ProcessLimits, without_sccache};

/// Under valgrind, a compiler's time limit is this many times as long.
pub(super) const SLOWDOWN: u64 = 50;
const EXTRA_MIB: u64 = 2048;
const LOG_BYTES: usize = 8 << 10;
/// The first option makes valgrind ignore `.valgrindrc` and `VALGRIND_OPTS`. The cache is not simulated, but without
/// explicit sizes valgrind still allocates a cache as large as the machine's.
const COMMAND: &str = "valgrind --command-line-only=yes --quiet --tool=cachegrind --cache-sim=no --branch-sim=no \
     --trace-children=yes --vgdb=no --sigill-diagnostics=yes --I1=32768,8,64 --D1=32768,8,64 --LL=262144,8,64";
/// The messages that valgrind prints when it cannot run a program, each with our advice to the user.
const FATAL_MESSAGES: [(&str, &str); 3] = [
    ("debuginfo reader", "it cannot read the debug information; install valgrind 3.20 or later, or use -gdwarf-4"),
    (
        "Unrecognised instruction",
        "it does not know an instruction; build the compiler and its programs without -march=native",
    ),
    ("the 'impossible' happened", "it has crashed; try a later valgrind"),
];
/// The error is recognized by its text, since in a whole build it comes from another process.
const CANNOT_RUN: &str = "valgrind cannot run this compiler";

pub(super) fn cannot_run_compiler(error: &anyhow::Error) -> bool {
    error.chain().any(|cause| cause.to_string().contains(CANNOT_RUN))
}

/// Counts the instructions of all the processes of a command, which must have succeeded before. `folder` is emptied,
/// and receives valgrind's files.
pub(super) async fn count(launch: Launch<'_>, folder: &Path) -> CommandResult<f64> {
    recreate_folder(folder)?;
    let files = format!("--cachegrind-out-file={}/%p", folder.to_string_lossy().replace('%', "%%"));
    let own = native::expand_native_flags(Launch { command: without_sccache(launch.command), ..launch }).await;
    let words = COMMAND.split_whitespace().chain([files.as_str(), "--"]).map(OsString::from);
    let command: Vec<OsString> = words.chain(own).collect();
    let ProcessLimits { seconds, memory_mib, .. } = launch.limits;
    let limits = ProcessLimits::new(seconds * SLOWDOWN, memory_mib.map(|mib| 2 * mib + EXTRA_MIB));
    let log = OutputLog::new(LOG_BYTES);
    if let Err(failure) = (Launch { command: &command, limits, log: Some(&log), ..launch }).run().await? {
        if let Some((_, advice)) = FATAL_MESSAGES.iter().find(|(words, _)| failure.text.contains(words)) {
            bail!("{CANNOT_RUN}: {advice}");
        }
        return Ok(Err(format!("ran well alone, but under valgrind it {}", failure.text).into()));
    }
    let mut total = 0;
    for entry in std::fs::read_dir(folder)? {
        let bytes = std::fs::read(entry?.path())?;
        let text = String::from_utf8_lossy(&bytes);
        let summary = |line: &str| line.strip_prefix("summary:")?.split_whitespace().next()?.parse::<u64>().ok();
        total += text.lines().rev().find_map(summary).context("valgrind left a count unfinished; is the disk full?")?;
    }
    ensure!(total > 0, "valgrind counted nothing");
    Ok(Ok(total as f64))
}
