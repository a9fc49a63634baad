//! Runs a config's `command` on one input.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::execution::{Execution, Method, MetricValues};
use super::fixed_paths::FixedPaths;
use super::launcher::LaunchMode;
use super::log::OutputLog;
use super::patterns::fill_placeholders;
use super::process::{CommandResult, Environment, Launch, ProcessLimits};
use super::side::BuiltCompiler;
use crate::model::RowName;

const REMARK_LOG_BYTES: usize = 400;

/// The paths that replace the placeholders in a command.
struct Placeholders {
    checkout: PathBuf,
    input: PathBuf,
    output: PathBuf,
    stats: PathBuf,
}

impl Placeholders {
    fn of(fixed_paths: &FixedPaths, name: &RowName) -> Placeholders {
        Placeholders {
            checkout: fixed_paths.checkout.clone(),
            input: fixed_paths.suite.join(name.to_string()),
            output: fixed_paths.scratch.join("output"),
            stats: fixed_paths.scratch.join("stats.json"),
        }
    }

    fn fill_placeholders(&self, word: &str) -> String {
        let placeholders = [&self.checkout, &self.input, &self.output, &self.stats];
        let [checkout, input, output, stats] = placeholders.map(|path| path.to_string_lossy());
        fill_placeholders(
            word,
            &[("{checkout}", &checkout), ("{input}", &input), ("{output}", &output), ("{stats}", &stats)],
        )
    }
}

fn words<'a>(side: &BuiltCompiler<'a>) -> impl Iterator<Item = &'a String> {
    side.config.command.iter().chain(side.arguments)
}

/// A config's command for one input.
struct InputCommand {
    name: RowName,
    placeholders: Placeholders,
    command: Vec<OsString>,
    has_output: bool,
    method: Method,
    environment: Environment,
}

impl InputCommand {
    fn of(side: &BuiltCompiler, fixed_paths: &FixedPaths, method: &Method, name: &RowName) -> Result<InputCommand> {
        let placeholders = Placeholders::of(fixed_paths, name);
        Ok(InputCommand {
            name: name.clone(),
            command: words(side).map(|word| placeholders.fill_placeholders(word).into()).collect(),
            has_output: words(side).any(|word| word.contains("{output}")),
            method: Method {
                timings: method.timings.iter().map(|word| placeholders.fill_placeholders(word)).collect(),
                ..method.clone()
            },
            environment: fixed_paths.environment(side.config, &fixed_paths.checkout)?,
            placeholders,
        })
    }

    fn execution<'a>(&'a self, fixed_paths: &'a FixedPaths, kept_output: Option<&'a Path>) -> Execution<'a> {
        Execution {
            name: &self.name,
            method: &self.method,
            command: &self.command,
            folder: &fixed_paths.checkout,
            environment: Some(&self.environment),
            is_passed_through: false,
            output: if self.has_output { Some(&self.placeholders.output) } else { None },
            kept_output,
            stats: Some(&self.placeholders.stats),
            scratch: &fixed_paths.scratch,
        }
    }
}

pub(super) async fn measure(
    side: &BuiltCompiler<'_>,
    fixed_paths: &FixedPaths,
    method: &Method,
    name: &RowName,
    kept_output: Option<&Path>,
) -> CommandResult<MetricValues> {
    let invocation = InputCommand::of(side, fixed_paths, method, name)?;
    let measured = invocation.execution(fixed_paths, kept_output).measure().await?;
    Ok(measured.and_then(|metrics| match metrics.get("size-file") {
        None if invocation.has_output => Err("exited with status 0, but wrote no output.".to_owned().into()),
        Some(0.0) if std::fs::metadata(&invocation.placeholders.input).is_ok_and(|input| input.len() > 0) => {
            Err("exited with status 0, but its output is empty.".to_owned().into())
        }
        _ => Ok(metrics),
    }))
}

/// Counts the command's instructions once more.
pub(super) async fn count(
    side: &BuiltCompiler<'_>,
    fixed_paths: &FixedPaths,
    method: &Method,
    name: &RowName,
) -> CommandResult<f64> {
    InputCommand::of(side, fixed_paths, method, name)?.execution(fixed_paths, None).count().await
}

/// Runs the command once more, to learn what it runs and loads.
pub(super) async fn trace(
    side: &BuiltCompiler<'_>,
    fixed_paths: &FixedPaths,
    method: &Method,
    name: &RowName,
) -> Result<Vec<String>> {
    InputCommand::of(side, fixed_paths, method, name)?.execution(fixed_paths, None).trace().await
}

/// Runs the command once more, unmeasured, so that the compiler writes its remarks to the file `remarks`.
pub(super) async fn write_remarks(
    side: &BuiltCompiler<'_>,
    fixed_paths: &FixedPaths,
    name: &RowName,
    remarks: &Path,
) -> CommandResult<()> {
    let placeholders = Placeholders::of(fixed_paths, name);
    let remarks = remarks.to_string_lossy();
    let extra_arguments = side
        .config
        .remarks
        .iter()
        .map(|word| fill_placeholders(&placeholders.fill_placeholders(word), &[("{remarks}", &remarks)]));
    let command: Vec<OsString> = words(side)
        .map(|word| placeholders.fill_placeholders(word))
        .chain(extra_arguments)
        .map(OsString::from)
        .collect();
    let launch = Launch {
        command: &command,
        folder: &fixed_paths.checkout,
        environment: Some(&fixed_paths.environment(side.config, &fixed_paths.checkout)?),
        limits: ProcessLimits { seconds: side.config.timeout_seconds, memory_mib: Some(side.config.memory_mib) },
        mode: LaunchMode::Steady,
        log: Some(&OutputLog::new(REMARK_LOG_BYTES)),
    };
    Ok(launch.run().await?.map(drop))
}
