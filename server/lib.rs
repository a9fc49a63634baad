//! The optrack service and its command line. `docs/architecture.md` gives the layers that these modules form.

mod analysis;
mod cli;
mod client;
mod db;
mod explain;
mod forge;
mod formats;
mod git;
mod measure;
mod model;
mod protocol;
mod report;
mod secrets;
mod settings;
mod tracker;
mod web;
mod worker;

use std::ffi::OsString;
use std::process::ExitCode;

/// Runs the command line. `args` starts with the program's name, as `std::env::args_os` does.
pub fn run(args: impl IntoIterator<Item = OsString>) -> ExitCode {
    let args: Vec<OsString> = args.into_iter().collect();
    // These processes are measured or run once per file, so they start no argument parser, runtime or logger.
    match args.get(1).and_then(|word| word.to_str()) {
        Some("opt") => optrack_opt::run(std::iter::once("optrack opt".into()).chain(args.into_iter().skip(2))),
        Some(measure::launcher::SUBCOMMAND) => measure::launcher::main(&args[2..]),
        Some(measure::host::SUBCOMMAND) => measure::host::main(&args[2..]),
        Some(measure::capture::wrapper::SUBCOMMAND) => measure::capture::wrapper::main(&args[2..]),
        Some(explain::reduce::handover::SUBCOMMAND) => explain::reduce::handover::main(&args[2..]),
        _ => cli::main(args),
    }
}
