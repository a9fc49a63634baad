//! Measures one command of a build that compiles or links. The build notices nothing except that the command takes longer.

use std::ffi::OsString;
use std::fs::{File, TryLockError};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};

use super::unit::BuildUnit;
use crate::formats::write_runs;
use crate::measure::execution::{Execution, Method, MetricValues};
use crate::measure::helper_process::{ERROR_STATUS, shell_exit_code};
use crate::measure::patterns::glob_matcher;
use crate::measure::process::{CommandFailure, CommandResult};
use crate::measure::{processor, sizes};
use crate::model::{
    COUNTS_IF_VARYING, Commit, DEFAULT_NAME, INSTRUCTIONS, Meter, ResultsBuilder, RowName, Run, Setup, Stream,
    are_the_same_count, digest, limits, setup_key,
};

/// Every folder of results has this file.
pub(crate) const LOCK_FILE: &str = ".optrack-measure";
/// This file describes a fault of the machine, which the build would otherwise blame on the compiler.
pub(super) const FAULT_FILE: &str = ".fault";
/// This file lists what the compiler ran and loaded for the first file.
pub(super) const TRACE_FILE: &str = ".traced";
/// callgrind's files are in this folder.
pub(super) const CALLS_FOLDER: &str = ".calls";
const SLOT_POLL_INTERVAL: Duration = Duration::from_millis(20);

#[derive(Serialize, Deserialize)]
pub(crate) struct Recipe {
    pub method: Method,
    /// If this is set, nothing is timed. The commands are only counted, and this many of them at once.
    pub counting_slots: Option<usize>,
    /// These arguments are appended to each measured command.
    pub arguments: Vec<String>,
    /// Globs for the benchmarks to measure. The other benchmarks are only compiled.
    pub benchmarks: Vec<String>,
    /// Globs for further benchmarks that are only compiled.
    pub exclude: Vec<String>,
    /// If there are any, nothing is measured. These files are compiled under callgrind, and the others as usual.
    pub profiled: Vec<RowName>,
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
    if !recipe.profiled.is_empty() && !recipe.profiled.contains(&unit.name) {
        return become_compiler();
    }
    std::fs::create_dir_all(results).with_context(|| format!("cannot make {}", results.display()))?;
    let slot = take_slot(results, recipe.counting_slots).await;
    let (slot, _lock) = slot.with_context(|| format!("cannot write in {}", results.display()))?;
    let is_excluded = !recipe.exclude.is_empty() && glob_matcher(&recipe.exclude)?(&unit.name.benchmark);
    if is_excluded || !glob_matcher(&recipe.benchmarks)?(&unit.name.benchmark) {
        let status = std::process::Command::new(program).args(arguments).status()?;
        return Ok(shell_exit_code(status));
    }
    let outcome = measure(results, slot, command, &folder, &unit, &recipe).await;
    if let Err(error) = &outcome {
        // If this write fails too, only the exit status reports the error.
        let _ = std::fs::write(results.join(FAULT_FILE), format!("{error:#}"));
    }
    outcome
}

/// Waits until the command may run, however parallel the build is. A timed command runs alone. Returns the number of a
/// slot, and the file whose lock holds it.
async fn take_slot(results: &Path, counting_slots: Option<usize>) -> Result<(usize, File)> {
    let Some(slots) = counting_slots else {
        let lock = File::create(results.join(LOCK_FILE))?;
        lock.lock()?;
        return Ok((0, lock));
    };
    loop {
        for slot in 0..slots {
            let lock = File::create(results.join(format!(".slot-{slot}")))?;
            match lock.try_lock() {
                Ok(()) => return Ok((slot, lock)),
                Err(TryLockError::WouldBlock) => {}
                Err(TryLockError::Error(error)) => return Err(error.into()),
            }
        }
        tokio::time::sleep(SLOT_POLL_INTERVAL).await;
    }
}

async fn measure(
    results: &Path,
    slot: usize,
    command: &[OsString],
    folder: &Path,
    unit: &BuildUnit,
    recipe: &Recipe,
) -> Result<u8> {
    let scratch = std::path::absolute(results.join(format!(".scratch-{slot}")))?;
    std::fs::create_dir_all(&scratch)?;
    let command: Vec<OsString> = command.iter().cloned().chain(recipe.arguments.iter().map(OsString::from)).collect();
    let mut method = recipe.method.clone();
    if unit.is_link() {
        method.timings.clear();
        method.remarks.clear();
    }
    let execution = Execution {
        name: &unit.name,
        method: &method,
        command: &command,
        folder,
        environment: None,
        is_passed_through: true,
        output: unit.output.as_deref(),
        kept_output: None,
        stats: unit.stats.as_deref(),
        printed: None,
        scratch: &scratch,
    };
    if !recipe.profiled.is_empty() {
        let folder = results.join(format!("{CALLS_FOLDER}/{:.24}", digest([&unit.identity])));
        if let Err(failure) = execution.record_calls(&folder).await? {
            bail!("{} cannot be profiled, because the compiler {}", unit.name, failure.text);
        }
        return Ok(if execution.pass_through().await?.is_ok() { 0 } else { ERROR_STATUS });
    }
    let mut counts = Vec::new();
    let mut outcome = match recipe.counting_slots {
        Some(_) => only_count(results, &execution, &mut counts).await?.map(|()| MetricValues::new()),
        None => measure_all(results, &execution, &mut counts).await?,
    };
    if unit.is_link() {
        outcome = outcome.map(sizes::as_of_program);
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

/// Returns all the metrics except the instructions, which go to `counts`.
async fn measure_all(results: &Path, execution: &Execution<'_>, counts: &mut Vec<f64>) -> CommandResult<MetricValues> {
    let method = execution.method;
    let mut metrics = match execution.measure().await? {
        Ok(metrics) => metrics,
        failed => return Ok(failed),
    };
    counts.extend(metrics.remove(INSTRUCTIONS));
    if method.recounts {
        if let Err(failure) = count_again(results, execution, counts).await? {
            return Ok(Err(failure));
        }
        trace_once(results, execution).await?;
    }
    if !method.remarks.is_empty() {
        match execution.count_remarks(&execution.scratch.join("remarks.yaml")).await? {
            Ok(remarks) => metrics.extend(remarks),
            Err(failure) => tracing::warn!(
                "{} has no counts of remarks, since with the `remarks` arguments, the compiler {}",
                execution.name,
                failure.text
            ),
        }
    }
    if method.meter == Meter::Cachegrind || !method.timings.is_empty() || !method.remarks.is_empty() {
        return Ok(execution.restore_outputs().await?.map(|()| metrics));
    }
    Ok(Ok(metrics))
}

/// The execution that the build sees comes last. cargo starts the crates that depend on a file as soon as rustc reports
/// it, so no later execution may write that file again while they run.
async fn only_count(results: &Path, execution: &Execution<'_>, counts: &mut Vec<f64>) -> CommandResult<()> {
    let mut counted = execution.count().await?.map(|count| counts.push(count));
    if counted.is_ok() && execution.method.recounts {
        counted = count_again(results, execution, counts).await?;
    }
    Ok(execution.pass_through().await?.and(counted))
}

/// Adds more counts to a file that has been counted once. This is done for the first few files of a build, for a sample
/// of the later files, and for all files once any two counts have differed. No process sees the whole build, so that
/// state is kept in files in the folder of results.
async fn count_again(results: &Path, execution: &Execution<'_>, counts: &mut Vec<f64>) -> CommandResult<()> {
    const SAMPLED_FIRST: usize = 3;
    const SAMPLED_ONE_IN: u32 = 16;
    let recount_file = results.join(".recounted");
    let varying = results.join(".varying");
    let recounted = std::fs::read(&recount_file).unwrap_or_default().len();
    let is_sampled = recounted < SAMPLED_FIRST
        || crc32fast::hash(execution.name.to_string().as_bytes()).is_multiple_of(SAMPLED_ONE_IN);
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
        Err(failure) if unit.is_link() => builder.fail(row, format!("The linker {}", failure.text)),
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
