//! `optrack measure`: standing in front of a build's compiler.

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;

use super::MeterOption;
use crate::formats::read_json;
use crate::measure::whole::step::{self, Recipe};
use crate::measure::{Limits, Method};
use crate::model::{DEFAULT_MEMORY_MIB, DEFAULT_TIMEOUT_SECONDS};

#[derive(clap::Args)]
#[command(after_help = "For CMake: -DCMAKE_C_COMPILER_LAUNCHER='optrack;measure;--out;/absolute/DIR;--'")]
pub(super) struct Options {
    /// The folder to leave the result in, which `compare` and `submit` read as one run
    #[arg(long, value_name = "DIR", env = OUT_VARIABLE)]
    out: PathBuf,
    #[command(flatten)]
    meter: MeterOption,
    /// Kill the compiler after this long
    #[arg(long, value_name = "N", default_value_t = DEFAULT_TIMEOUT_SECONDS, value_parser = clap::value_parser!(u64).range(1..=604_800))]
    timeout_seconds: u64,
    /// Kill the compiler when it holds more memory than this
    #[arg(long, value_name = "N", default_value_t = DEFAULT_MEMORY_MIB, value_parser = clap::value_parser!(u64).range(1..=1 << 30))]
    memory_mib: u64,
    /// An argument for a further execution that times the passes, such as '-ftime-trace={timings}'; may be repeated
    #[arg(long, value_name = "ARG", allow_hyphen_values = true)]
    timings: Vec<String>,
    /// In place of the options above; a config's `build` passes it
    #[arg(long, hide = true)]
    recipe: Option<PathBuf>,
    /// The compiler and its arguments
    #[arg(value_name = "COMPILER", required = true, trailing_var_arg = true, allow_hyphen_values = true)]
    command: Vec<OsString>,
}

const OUT_VARIABLE: &str = "OPTRACK_MEASURE_OUT";

/// `RUSTC_WRAPPER` can name a program but no arguments. So where the folder is in the environment, a command line
/// that starts with `rustc` is one to measure.
pub(super) fn complete_for_cargo(args: &mut Vec<OsString>) {
    let is_rustc =
        args.get(1).is_some_and(|word| std::path::Path::new(word).file_stem().is_some_and(|stem| stem == "rustc"));
    if is_rustc && std::env::var_os(OUT_VARIABLE).is_some() {
        args.splice(1..1, ["measure".into(), "--".into()]);
    }
}

pub(super) async fn main(options: Options) -> Result<ExitCode> {
    let recipe = || {
        if let Some(file) = &options.recipe {
            return read_json(&std::fs::read(file)?);
        }
        // Said once for a build, not for each of its files.
        let is_first = std::fs::read_dir(&options.out).map_or(true, |mut entries| entries.next().is_none());
        let chosen = if is_first { options.meter.announce()? } else { options.meter.choice.resolve()?.0 };
        let limits = Limits { seconds: options.timeout_seconds, memory_mib: Some(options.memory_mib) };
        Ok(Recipe {
            method: Method {
                meter: chosen.meter,
                limits,
                timings: options.timings.clone(),
                recounts: true,
                may_go_uncounted: chosen.is_automatic,
            },
            arguments: Vec::new(),
            benchmarks: Vec::new(),
            exclude: Vec::new(),
        })
    };
    step::run(&options.out, &options.command, recipe).await.map(ExitCode::from)
}
