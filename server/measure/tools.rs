//! Finds and runs the tools that optrack uses where they are installed.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::launcher::LaunchMode;
use super::log::OutputLog;
use super::printed::Printed;
use super::process::{Launch, ProcessLimits};

/// The versions of LLVM that are looked for, as distributions append them to a tool's name.
const LLVM_VERSIONS: std::ops::RangeInclusive<u32> = 14..=40;
const LOG_BYTES: usize = 1000;

/// Finds the newest version of one of LLVM's tools on `PATH`, since that reads the files of all older versions.
pub(crate) fn find_llvm_tool(name: &str) -> Option<PathBuf> {
    let versioned = LLVM_VERSIONS.rev().map(|version| format!("{name}-{version}"));
    versioned.chain([name.to_owned()]).find_map(|name| which::which(name).ok())
}

/// Runs a tool in `folder`, which also takes its temporary files. Returns its standard output, or else the text of its
/// failure. The tool sees only `PATH` of our environment, and none of its processes outlives this call.
pub(crate) async fn run_tool(
    command: &[OsString],
    folder: &Path,
    limits: ProcessLimits,
) -> Result<Result<Vec<u8>, String>> {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let environment = [("PATH".into(), path), ("TMPDIR".into(), folder.into())].into();
    let printed = Printed::default();
    let launch = Launch {
        command,
        folder,
        environment: Some(&environment),
        limits,
        mode: LaunchMode::Steady,
        log: Some(&OutputLog::new(LOG_BYTES)),
        printed: Some(&printed),
    };
    Ok(launch.run().await?.map(|_| std::mem::take(&mut *printed.bytes())).map_err(|failure| failure.text))
}
