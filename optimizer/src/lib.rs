//! An optimizer for LLVM IR text.

use std::ffi::OsString;
use std::process::ExitCode;

/// Runs the command line. `args` starts with the program's name, as `std::env::args_os` does.
pub fn run(_args: impl IntoIterator<Item = OsString>) -> ExitCode {
    eprintln!("optrack-opt {} has no passes", env!("CARGO_PKG_VERSION"));
    ExitCode::from(2)
}
