//! Counting a command's instructions under valgrind.

use std::ffi::OsString;
use std::path::Path;

use anyhow::{Context, bail, ensure};

use super::log::Log;
use super::native;
use super::process::{Launch, Limits, Outcome, without_sccache};

/// What valgrind is allowed on top of a compiler's limits.
pub(super) const SLOWDOWN: u64 = 50;
const EXTRA_MIB: u64 = 2048;
const LOG_BYTES: usize = 8 << 10;
/// The first option keeps `.valgrindrc` and `VALGRIND_OPTS` out. The cache is not simulated, but valgrind sets up one
/// as large as the machine's unless it is told a size.
const COMMAND: &str = "valgrind --command-line-only=yes --quiet --tool=cachegrind --cache-sim=no --branch-sim=no \
     --trace-children=yes --vgdb=no --sigill-diagnostics=yes --I1=32768,8,64 --D1=32768,8,64 --LL=262144,8,64";
/// What valgrind prints when a program is beyond it, each with the advice to give.
const LAST_WORDS: [(&str, &str); 3] = [
    ("debuginfo reader", "it cannot read the debug information; install valgrind 3.20 or later, or use -gdwarf-4"),
    ("Unrecognised instruction", "it does not know an instruction; build the compiler without -march=native"),
    ("the 'impossible' happened", "it has crashed; try a later valgrind"),
];
/// The error is known by its text, since in a whole build it comes from another process.
const CANNOT_RUN: &str = "valgrind cannot run this compiler";

pub(super) fn has_given_up(error: &anyhow::Error) -> bool {
    error.chain().any(|cause| cause.to_string().contains(CANNOT_RUN))
}

/// The instructions of all the processes of a command that has run well before. `folder` is made anew, for the counts.
pub(super) async fn count(launch: Launch<'_>, folder: &Path) -> Outcome<f64> {
    super::renew_folder(folder)?;
    let files = format!("--cachegrind-out-file={}/%p", folder.to_string_lossy().replace('%', "%%"));
    let own = native::spelled_out(Launch { command: without_sccache(launch.command), ..launch }).await;
    let words = COMMAND.split_whitespace().chain([files.as_str(), "--"]).map(OsString::from);
    let command: Vec<OsString> = words.chain(own).collect();
    let Limits { seconds, memory_mib } = launch.limits;
    let limits = Limits { seconds: seconds * SLOWDOWN, memory_mib: memory_mib.map(|mib| 2 * mib + EXTRA_MIB) };
    let log = Log::new(LOG_BYTES);
    if let Err(failure) = (Launch { command: &command, limits, log: Some(&log), ..launch }).run().await? {
        if let Some((_, advice)) = LAST_WORDS.iter().find(|(words, _)| failure.text.contains(words)) {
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
