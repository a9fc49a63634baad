//! One compiler command of a build, run so that the build notices nothing but the time it takes.

use std::ffi::OsString;
use std::fs::File;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::Path;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::unit::Unit;
use crate::formats::write_runs;
use crate::measure::execution::{Execution, Method, Metrics};
use crate::measure::process::{Failure, Outcome};
use crate::measure::{processor, selection};
use crate::model::{
    COUNTS_IF_VARYING, Commit, DEFAULT_NAME, INSTRUCTIONS, Meter, ResultsBuilder, Run, Setup, Stream,
    are_the_same_count, digest, limits, setup_key,
};

/// Is in every folder of results.
pub(crate) const LOCK_FILE: &str = ".optrack-measure";
/// Holds what went wrong with the machine, which the build would otherwise blame on the compiler.
pub(super) const FAULT_FILE: &str = ".fault";
/// Takes what the compiler runs and loads for the first file.
pub(super) const TRACE_FILE: &str = ".traced";

#[derive(Serialize, Deserialize)]
pub(crate) struct Recipe {
    pub method: Method,
    /// Added to each command that is measured.
    pub arguments: Vec<String>,
    /// Globs; the other benchmarks are only compiled.
    pub benchmarks: Vec<String>,
    /// Globs for further benchmarks that are only compiled.
    pub exclude: Vec<String>,
}

/// Returns the status to exit with. The recipe is asked for only if the command is one to measure.
pub(crate) async fn run(results: &Path, command: &[OsString], recipe: impl FnOnce() -> Result<Recipe>) -> Result<u8> {
    let (program, arguments) = command.split_first().context("name the compiler after `--`")?;
    let become_compiler = || {
        let error = std::process::Command::new(program).args(arguments).exec();
        Err(error).with_context(|| format!("cannot start {}", program.display()))
    };
    let folder = std::env::current_dir()?;
    let Some(unit) = Unit::of(arguments, &folder)? else { return become_compiler() };
    let recipe = recipe()?;
    std::fs::create_dir_all(results).with_context(|| format!("cannot make {}", results.display()))?;
    // One compiler at a time, however parallel the build is.
    let turn =
        File::create(results.join(LOCK_FILE)).with_context(|| format!("cannot write in {}", results.display()))?;
    turn.lock()?;
    let is_excluded = !recipe.exclude.is_empty() && selection(&recipe.exclude)?(&unit.name.benchmark);
    if is_excluded || !selection(&recipe.benchmarks)?(&unit.name.benchmark) {
        let status = std::process::Command::new(program).args(arguments).status()?;
        return Ok(exit_code(Some(status)));
    }
    let outcome = measure(results, command, &folder, &unit, &recipe).await;
    if let Err(error) = &outcome {
        // If this fails too, the status is all that is left to tell of it.
        let _ = std::fs::write(results.join(FAULT_FILE), format!("{error:#}"));
    }
    outcome
}

async fn measure(results: &Path, command: &[OsString], folder: &Path, unit: &Unit, recipe: &Recipe) -> Result<u8> {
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
    // By a rename, so that a reader never finds half a file.
    let unfinished = scratch.join("result");
    std::fs::write(&unfinished, write_runs(&[as_run(results, unit, &recipe.method, &outcome, &counts)?])?)?;
    std::fs::rename(unfinished, results.join(format!("{:.24}.json", digest([&unit.identity]))))?;
    let Err(Failure { text, status }) = outcome else { return Ok(0) };
    if status.is_none() {
        eprintln!("optrack: the compiler {text}");
    }
    Ok(exit_code(status))
}

/// Adds to the one count of a file that has any: for the first few files of a build, for one in several after them, and
/// for all once any two counts have differed. No process sees the whole build, so the folder keeps the tally.
async fn count_again(results: &Path, unit: &Unit, execution: &Execution<'_>, counts: &mut Vec<f64>) -> Outcome<()> {
    const SAMPLED_FIRST: usize = 3;
    const SAMPLED_ONE_IN: u32 = 16;
    let (tally, varying) = (results.join(".recounted"), results.join(".varying"));
    let recounted = std::fs::read(&tally).unwrap_or_default().len();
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
    std::fs::write(tally, "+".repeat(SAMPLED_FIRST.min(recounted + 1)))?;
    Ok(Ok(()))
}

/// Only where the folder's maker has asked for it, by leaving the file empty.
async fn trace_once(results: &Path, execution: &Execution<'_>) -> Result<()> {
    let file = results.join(TRACE_FILE);
    if file.metadata().is_ok_and(|metadata| metadata.len() == 0) {
        std::fs::write(file, serde_json::to_vec(&execution.trace().await?)?)?;
    }
    Ok(())
}

fn exit_code(status: Option<std::process::ExitStatus>) -> u8 {
    status.and_then(|status| status.code().or(status.signal().map(|signal| 128 + signal))).unwrap_or(2) as u8
}

/// The folder's name stands for the commit, until `submit` is told a better one.
fn as_run(
    results: &Path,
    unit: &Unit,
    method: &Method,
    outcome: &Result<Metrics, Failure>,
    counts: &[f64],
) -> Result<Run> {
    let name = unit.name.to_string();
    limits::check_name(&name).map_err(|problem| anyhow::anyhow!("a file's name {problem}"))?;
    let mut builder = ResultsBuilder::default();
    let row = builder.row(unit.name.clone());
    match outcome {
        Ok(metrics) => metrics.iter().for_each(|(metric, value)| builder.add(row, metric, &[*value])),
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
