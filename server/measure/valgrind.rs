//! Runs a command under valgrind, to count its instructions or to profile it.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::files::recreate_folder;
use super::log::OutputLog;
use super::native;
use super::process::{CommandResult, Launch, ProcessLimits, without_sccache};
use crate::formats::ProfileReader;
use crate::git::TrackedFiles;
use crate::model::Profile;

/// Under valgrind, a compiler's time limit is this many times as long.
pub(super) const SLOWDOWN: u64 = 50;
const EXTRA_MIB: u64 = 2048;
const LOG_BYTES: usize = 8 << 10;
/// The first option makes valgrind ignore `.valgrindrc` and `VALGRIND_OPTS`.
const COMMAND: &str =
    "valgrind --command-line-only=yes --quiet --trace-children=yes --vgdb=no --sigill-diagnostics=yes --demangle=no";
/// The cache is not simulated, but without explicit sizes cachegrind still allocates a cache as large as the machine's.
const CACHEGRIND_OPTIONS: &str = "--cache-sim=no --branch-sim=no --I1=32768,8,64 --D1=32768,8,64 --LL=262144,8,64";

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

pub(crate) fn cannot_run_compiler(error: &anyhow::Error) -> bool {
    error.chain().any(|cause| cause.to_string().contains(CANNOT_RUN))
}

/// Runs the command under one of valgrind's tools. `folder` is emptied, and receives a file for each process.
async fn run(launch: Launch<'_>, tool: &str, options: &str, folder: &Path) -> CommandResult<()> {
    recreate_folder(folder)?;
    let files = format!("--{tool}-out-file={}/%p", folder.to_string_lossy().replace('%', "%%"));
    let own = native::expand_native_flags(Launch { command: without_sccache(launch.command), ..launch }).await;
    let tool = format!("--tool={tool}");
    let words = COMMAND.split_whitespace().chain(options.split_whitespace()).chain([&tool, &files, "--"]);
    let command: Vec<OsString> = words.map(OsString::from).chain(own).collect();
    let ProcessLimits { seconds, memory_mib, .. } = launch.limits;
    let limits = ProcessLimits::new(seconds * SLOWDOWN, memory_mib.map(|mib| 2 * mib + EXTRA_MIB));
    let log = OutputLog::new(LOG_BYTES);
    if let Err(failure) = (Launch { command: &command, limits, log: Some(&log), ..launch }).run().await? {
        if let Some((_, advice)) = FATAL_MESSAGES.iter().find(|(words, _)| failure.text.contains(words)) {
            bail!("{CANNOT_RUN}: {advice}");
        }
        return Ok(Err(format!("ran well alone, but under valgrind it {}", failure.text).into()));
    }
    Ok(Ok(()))
}

/// Records the calls and the instructions of all the processes of a command in `folder`.
pub(super) async fn record_calls(launch: Launch<'_>, folder: &Path) -> CommandResult<()> {
    run(launch, "callgrind", "", folder).await
}

/// Adds up the files that [`count`] or [`record_calls`] has left in `folders`.
pub(super) fn read_profile(folders: &[PathBuf], sources: &TrackedFiles) -> Result<Profile> {
    let locate = |file: &str| sources.locate(file);
    let mut reader = ProfileReader::new(&locate);
    for folder in folders {
        for entry in walkdir::WalkDir::new(folder).min_depth(1).sort_by_file_name() {
            reader.add(&String::from_utf8_lossy(&std::fs::read(entry?.path())?))?;
        }
    }
    Ok(reader.finish())
}

/// Counts the instructions of all the processes of a command, which must have succeeded before. `folder` is emptied,
/// and receives valgrind's files.
pub(super) async fn count(launch: Launch<'_>, folder: &Path) -> CommandResult<f64> {
    if let Err(failure) = run(launch, "cachegrind", CACHEGRIND_OPTIONS, folder).await? {
        return Ok(Err(failure));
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
