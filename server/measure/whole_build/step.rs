//! Measures one compiler command of a build. The build notices nothing except that the command takes longer.

use std::ffi::OsString;
use std::fs::File;
use std::os::unix::process::CommandExt;
use std::path::Path;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::unit::BuildUnit;
use crate::formats::write_runs;
use crate::measure::execution::{Execution, Method, MetricValues};
use crate::measure::helper_process::{ERROR_STATUS, shell_exit_code};
use crate::measure::patterns::glob_matcher;
use crate::measure::process::{CommandFailure, CommandResult};
use crate::measure::processor;
use crate::model::{
    COUNTS_IF_VARYING, Commit, DEFAULT_NAME, INSTRUCTIONS, Meter, ResultsBuilder, Run, Setup, Stream,
    are_the_same_count, digest, limits, setup_key,
};

/// Every folder of results has this file.
pub(crate) const LOCK_FILE: &str = ".optrack-measure";
/// This file describes a fault of the machine, which the build would otherwise blame on the compiler.
pub(super) const FAULT_FILE: &str = ".fault";
/// This file lists what the compiler ran and loaded for the first file.
pub(super) const TRACE_FILE: &str = ".traced";

#[derive(Serialize, Deserialize)]
pub(crate) struct Recipe {
    pub method: Method,
    /// These arguments are appended to each measured command.
    pub arguments: Vec<String>,
    /// Globs for the benchmarks to measure. The other benchmarks are only compiled.
    pub benchmarks: Vec<String>,
    /// Globs for further benchmarks that are only compiled.
    pub exclude: Vec<String>,
}

/// Returns the status to exit with. `recipe` is called only if the command is to be measured.
pub(crate) async fn run(results: &Path, command: &[OsString], recipe: impl FnOnce() -> Result<Recipe>) -> Result<u8> {
    let (program, arguments) = command.split_first().context("name the compiler after `--`")?;
    let become_compiler = || {
        let error = std::process::Command::new(program).args(arguments).exec();
        Err(error).with_context(|| format!("cannot start {}", program.display()))
    };
    let folder = std::env::current_dir()?;
    let Some(unit) = BuildUnit::of(arguments, &folder)? else { return become_compiler() };
    let recipe = recipe()?;
    std::fs::create_dir_all(results).with_context(|| format!("cannot make {}", results.display()))?;
    // The lock lets only one compiler run at a time, however parallel the build is.
    let lock =
        File::create(results.join(LOCK_FILE)).with_context(|| format!("cannot write in {}", results.display()))?;
    lock.lock()?;
    let is_excluded = !recipe.exclude.is_empty() && glob_matcher(&recipe.exclude)?(&unit.name.benchmark);
    if is_excluded || !glob_matcher(&recipe.benchmarks)?(&unit.name.benchmark) {
        let status = std::process::Command::new(program).args(arguments).status()?;
        return Ok(shell_exit_code(status));
    }
    let outcome = measure(results, command, &folder, &unit, &recipe).await;
    if let Err(error) = &outcome {
        // If this write fails too, only the exit status reports the error.
        let _ = std::fs::write(results.join(FAULT_FILE), format!("{error:#}"));
    }
    outcome
}

async fn measure(results: &Path, command: &[OsString], folder: &Path, unit: &BuildUnit, recipe: &Recipe) -> Result<u8> {
    let scratch = std::path::absolute(results.join(".scratch"))?;
    std::fs::create_dir_all(&scratch)?;
    let command: Vec<OsString> = command.iter().cloned().chain(recipe.arguments.iter().map(OsString::from)).collect();
    let execution = Execution {
        name: &unit.name,
        method: &recipe.method,
        command: &command,
        folder,
        environment: None,
        is_passed_through: true,
        output: unit.output.as_deref(),
        kept_output: None,
        stats: unit.stats.as_deref(),
        scratch: &scratch,
    };
    let mut outcome = execution.measure().await?;
    let mut counts = Vec::from_iter(outcome.as_mut().ok().and_then(|metrics| metrics.remove(INSTRUCTIONS)));
    if recipe.method.recounts
        && let Err(failure) = count_again(results, unit, &execution, &mut counts).await?
    {
        outcome = Err(failure);
    }
    if outcome.is_ok() && recipe.method.recounts {
        trace_once(results, &execution).await?;
    }
    let has_further_executions = recipe.method.meter == Meter::Cachegrind || !recipe.method.timings.is_empty();
    if outcome.is_ok()
        && has_further_executions
        && let Err(failure) = execution.restore_outputs().await?
    {
        outcome = Err(failure);
    }
    // The file is renamed into place, so that a reader never finds half a file.
    let unfinished = scratch.join("result");
    std::fs::write(&unfinished, write_runs(&[as_run(results, unit, &recipe.method, &outcome, &counts)?])?)?;
    std::fs::rename(unfinished, results.join(format!("{:.24}.json", digest([&unit.identity]))))?;
    let Err(CommandFailure { text, status }) = outcome else { return Ok(0) };
    if status.is_none() {
        eprintln!("optrack: the compiler {text}");
    }
    Ok(status.map_or(ERROR_STATUS, shell_exit_code))
}

/// Adds more counts to a file that has been counted once. This is done for the first few files of a build, for a sample
/// of the later files, and for all files once any two counts have differed. No process sees the whole build, so that
/// state is kept in files in the folder of results.
async fn count_again(
    results: &Path,
    unit: &BuildUnit,
    execution: &Execution<'_>,
    counts: &mut Vec<f64>,
) -> CommandResult<()> {
    const SAMPLED_FIRST: usize = 3;
    const SAMPLED_ONE_IN: u32 = 16;
    let recount_file = results.join(".recounted");
    let varying = results.join(".varying");
    let recounted = std::fs::read(&recount_file).unwrap_or_default().len();
    let is_sampled =
        recounted < SAMPLED_FIRST || crc32fast::hash(unit.name.to_string().as_bytes()).is_multiple_of(SAMPLED_ONE_IN);
    if counts.is_empty() || !(is_sampled || varying.exists()) {
        return Ok(Ok(()));
    }
    while counts.len() < if varying.exists() { COUNTS_IF_VARYING } else { 2 } {
        match execution.count().await? {
            Ok(count) => counts.push(count),
            Err(failure) => return Ok(Err(failure)),
        }
        if !are_the_same_count(counts) {
            std::fs::write(&varying, "")?;
        }
    }
    std::fs::write(recount_file, "+".repeat(SAMPLED_FIRST.min(recounted + 1)))?;
    Ok(Ok(()))
}

/// Traces the command only if the trace file exists and is empty, which is how the folder's creator asks for a trace.
async fn trace_once(results: &Path, execution: &Execution<'_>) -> Result<()> {
    let file = results.join(TRACE_FILE);
    if file.metadata().is_ok_and(|metadata| metadata.len() == 0) {
        std::fs::write(file, serde_json::to_vec(&execution.trace().await?)?)?;
    }
    Ok(())
}

/// The folder's name serves as the commit's hash, until the user gives `submit` the real hash.
fn as_run(
    results: &Path,
    unit: &BuildUnit,
    method: &Method,
    outcome: &Result<MetricValues, CommandFailure>,
    counts: &[f64],
) -> Result<Run> {
    let name = unit.name.to_string();
    limits::check_name(&name).map_err(|problem| anyhow::anyhow!("a file's name {problem}"))?;
    let mut builder = ResultsBuilder::default();
    let row = builder.row(unit.name.clone());
    match outcome {
        Ok(metrics) => {
            for (metric, value) in metrics {
                builder.add(row, metric, &[*value]);
            }
        }
        Err(failure) => builder.fail(row, format!("The compiler {}", failure.text)),
    }
    if outcome.is_ok() && !counts.is_empty() {
        builder.add(row, INSTRUCTIONS, counts);
    }
    let hash = results.canonicalize()?.file_name().map_or("build".into(), |name| name.to_string_lossy().into_owned());
    Ok(Run {
        commit: Commit { hash, ..Commit::default() },
        stream: Stream { config: DEFAULT_NAME.into(), machine: DEFAULT_NAME.into() },
        setup: Setup::from([
            (setup_key::METER.into(), method.meter.label(1)),
            (setup_key::CPU.into(), processor::name()),
        ]),
        results: builder.finish(),
    })
}
