//! Makes the command of one step from the config, and runs it.

use std::ffi::OsString;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::execution::{Execution, Method, MetricValues};
use super::fixed_paths::FixedPaths;
use super::patterns::fill_placeholders;
use super::printed::Printed;
use super::process::{CommandResult, Environment};
use super::side::BuiltCompiler;
use super::steps::{Step, StepKind};
use super::{program, sizes, whole_build};
use crate::model::RUN;

/// This much of an output tells what kind of file it is.
const START_BYTES: u64 = 4096;

/// Where the output of the step with this index is kept for later steps.
pub(super) fn kept_output(fixed_paths: &FixedPaths, index: usize) -> PathBuf {
    fixed_paths.kept.join(format!("output-{index}"))
}

/// Gives a compiler's output the extension by which a linker's driver knows what to do with it, and returns its path.
pub(super) fn name_for_linking(output: &Path) -> Result<PathBuf> {
    let mut start = Vec::new();
    std::fs::File::open(output)?.take(START_BYTES).read_to_end(&mut start)?;
    let is_ir =
        |line: &str| ["; ModuleID", "source_filename", "target ", "define "].iter().any(|word| line.starts_with(word));
    let extension = if start.contains(&0) {
        "o"
    } else if String::from_utf8_lossy(&start).lines().any(is_ir) {
        "ll"
    } else {
        "s"
    };
    let named = output.with_extension(extension);
    std::fs::rename(output, &named)?;
    Ok(named)
}

pub(super) struct StepCommand<'a> {
    step: &'a Step,
    command: Vec<OsString>,
    folder: PathBuf,
    environment: Environment,
    method: Method,
    scratch: PathBuf,
    input: Option<PathBuf>,
    output: Option<PathBuf>,
    stats: Option<PathBuf>,
    /// What a program printed in its latest execution.
    pub printed: Printed,
}

impl<'a> StepCommand<'a> {
    /// `needed` are the outputs of the steps that `step` needs.
    pub(super) fn new(
        side: &BuiltCompiler,
        step: &'a Step,
        needed: &[&Path],
        fixed_paths: &FixedPaths,
        method: &Method,
    ) -> Result<StepCommand<'a>> {
        let config = side.config;
        let benchmark = &step.name.benchmark;
        let input = fixed_paths.suite.join(step.name.to_string());
        let output = fixed_paths.scratch.join("output");
        let stats = fixed_paths.scratch.join("stats.json");
        let paths = [
            ("{checkout}", fixed_paths.checkout.as_path()),
            ("{suite}", &fixed_paths.suite),
            ("{benchmark}", &fixed_paths.suite.join(benchmark)),
            ("{input}", &input),
            ("{output}", &output),
            ("{stats}", &stats),
            ("{program}", if step.kind == StepKind::Run { needed.first().unwrap_or(&&*output) } else { &output }),
        ]
        .map(|(name, path)| (name, path.to_string_lossy().into_owned()));
        let paths = paths.each_ref().map(|(name, path)| (*name, path.as_str()));
        let fill = |word: &String| fill_placeholders(word, &paths);

        let (words, folder) = match (step.kind, config.programs.get(benchmark)) {
            (StepKind::Run, Some(built)) => (built.run.clone(), whole_build::folder(fixed_paths)),
            (StepKind::Run, None) => (config.run.clone(), program::prepare_folder(fixed_paths, benchmark)?),
            // An experiment's arguments are for the compiler, so another program that links does not get them.
            (StepKind::Link, _) if config.link.first() != config.command.first() => {
                (config.link.clone(), fixed_paths.checkout.clone())
            }
            (StepKind::Link, _) => ([&config.link, side.arguments].concat(), fixed_paths.checkout.clone()),
            _ => ([&config.command, side.arguments].concat(), fixed_paths.checkout.clone()),
        };
        let mut command = Vec::new();
        for word in &words {
            match word.as_str() {
                "{flags}" => command.extend(step.flags.iter().map(|flag| OsString::from(fill(flag)))),
                "{outputs}" => command.extend(needed.iter().map(OsString::from)),
                _ => command.push(fill(word).into()),
            }
        }
        let is_compile = step.kind == StepKind::Compile;
        let only_for_compile =
            |words: &[String]| if is_compile { words.iter().map(fill).collect() } else { Vec::new() };
        let method = Method {
            timings: only_for_compile(&method.timings),
            remarks: only_for_compile(&method.remarks),
            ..method.clone()
        };
        let has_output = step.kind == StepKind::Link || words.iter().any(|word| word.contains("{output}"));
        Ok(StepCommand {
            step,
            command,
            environment: fixed_paths.environment(config, &folder)?,
            folder,
            method,
            scratch: fixed_paths.scratch.clone(),
            input: if is_compile { Some(input) } else { None },
            output: if has_output { Some(output) } else { None },
            stats: if is_compile { Some(stats) } else { None },
            printed: Printed::default(),
        })
    }

    pub(super) fn on_core(mut self, core: Option<usize>) -> StepCommand<'a> {
        self.method.limits.core = core;
        self
    }

    pub(super) fn execution(&self) -> Execution<'_> {
        Execution {
            name: &self.step.name,
            method: &self.method,
            command: &self.command,
            folder: &self.folder,
            environment: Some(&self.environment),
            is_passed_through: false,
            output: self.output.as_deref(),
            kept_output: None,
            stats: self.stats.as_deref(),
            printed: if self.step.kind == StepKind::Run { Some(&self.printed) } else { None },
            scratch: &self.scratch,
        }
    }

    /// Measures the command, and moves its output to `kept_output`.
    pub(super) async fn measure(&self, kept_output: Option<&Path>) -> CommandResult<MetricValues> {
        let measured = Execution { kept_output, ..self.execution() }.measure().await?;
        let is_input_empty =
            || self.input.as_ref().is_some_and(|input| input.metadata().is_ok_and(|file| file.len() == 0));
        Ok(measured.and_then(|metrics| match (metrics.get("size-file"), self.step.kind) {
            (None, _) if self.output.is_some() => Err("exited with status 0, but wrote no output.".to_owned().into()),
            (Some(0.0), _) if !is_input_empty() => {
                Err("exited with status 0, but its output is empty.".to_owned().into())
            }
            (_, StepKind::Link) => Ok(sizes::as_of_program(metrics)),
            (_, StepKind::Run) => {
                Ok(metrics.into_iter().map(|(name, value)| (format!("{RUN}{name}"), value)).collect())
            }
            _ => Ok(metrics),
        }))
    }
}
