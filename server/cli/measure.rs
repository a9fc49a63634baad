//! `optrack measure`, which a build uses as the launcher of its compiler.

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;

use super::flags::MeterFlag;
use crate::formats::read_json;
use crate::measure::whole_build::step::{self, Recipe};
use crate::measure::{Method, ProcessLimits};
use crate::model::{DEFAULT_MEMORY_MIB, DEFAULT_TIMEOUT_SECONDS};

#[derive(clap::Args)]
#[command(after_help = "For CMake: -DCMAKE_C_COMPILER_LAUNCHER='optrack;measure;--out;/absolute/DIR;--'")]
pub(super) struct MeasureArgs {
    /// The folder to leave the result in, which `compare` and `submit` read as one run
    #[arg(long, value_name = "DIR", env = OUT_VARIABLE)]
    out: PathBuf,
    #[command(flatten)]
    meter: MeterFlag,
    /// Kill the compiler after this long
    #[arg(long, value_name = "N", default_value_t = DEFAULT_TIMEOUT_SECONDS, value_parser = clap::value_parser!(u64).range(1..=MAX_TIMEOUT_SECONDS))]
    timeout_seconds: u64,
    /// Kill the compiler when it holds more memory than this
    #[arg(long, value_name = "N", default_value_t = DEFAULT_MEMORY_MIB, value_parser = clap::value_parser!(u64).range(1..=MAX_MEMORY_MIB))]
    memory_mib: u64,
    /// An argument for a further execution that times the passes, such as '-ftime-trace={timings}'; may be repeated
    #[arg(long, value_name = "ARG", allow_hyphen_values = true)]
    timings: Vec<String>,
    /// An argument for a further execution whose remarks are counted, such as '-foptimization-record-file={remarks}';
    /// may be repeated
    #[arg(long, value_name = "ARG", allow_hyphen_values = true)]
    remarks: Vec<String>,
    /// In place of the options above; a config's `build` passes it
    #[arg(long, hide = true)]
    recipe: Option<PathBuf>,
    /// The compiler and its arguments
    #[arg(value_name = "COMPILER", required = true, trailing_var_arg = true, allow_hyphen_values = true)]
    command: Vec<OsString>,
}

const OUT_VARIABLE: &str = "OPTRACK_MEASURE_OUT";
const MAX_TIMEOUT_SECONDS: u64 = 7 * 24 * 3600;
const MAX_MEMORY_MIB: u64 = 1 << 30;

/// `RUSTC_WRAPPER` can name a program but no arguments. So if `OPTRACK_MEASURE_OUT` is set, `optrack rustc …` is read
/// as `optrack measure -- rustc …`.
pub(super) fn complete_for_cargo(args: &mut Vec<OsString>) {
    let is_rustc =
        args.get(1).is_some_and(|word| std::path::Path::new(word).file_stem().is_some_and(|stem| stem == "rustc"));
    if is_rustc && std::env::var_os(OUT_VARIABLE).is_some() {
        args.splice(1..1, ["measure".into(), "--".into()]);
    }
}

pub(super) async fn main(options: MeasureArgs) -> Result<ExitCode> {
    let recipe = || {
        if let Some(file) = &options.recipe {
            return read_json(&std::fs::read(file)?);
        }
        // The meter is announced once for a build, and not for each of its files.
        let is_first = std::fs::read_dir(&options.out).map_or(true, |mut entries| entries.next().is_none());
        let chosen = if is_first { options.meter.announce()? } else { options.meter.choice.resolve()?.0 };
        let limits = ProcessLimits::new(options.timeout_seconds, Some(options.memory_mib));
        Ok(Recipe {
            method: Method {
                meter: chosen.meter,
                limits,
                timings: options.timings.clone(),
                remarks: options.remarks.clone(),
                recounts: true,
                may_go_uncounted: chosen.is_automatic,
            },
            counting_slots: None,
            arguments: Vec::new(),
            benchmarks: Vec::new(),
            exclude: Vec::new(),
            profiled: Vec::new(),
        })
    };
    step::run(&options.out, &options.command, recipe).await.map(ExitCode::from)
}
