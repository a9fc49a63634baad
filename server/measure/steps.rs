//! Lists the steps in which a config is measured: compiling each input, and then linking and running each benchmark.

use std::collections::HashMap;

use anyhow::{Context, Result};

use super::capture::invocation::is_cxx;
use super::manifest::{self, Linkage, Manifest};
use super::patterns::glob_matcher;
use super::suite::Suite;
use crate::model::{BUILD_ROW, Config, INSTRUCTIONS, LINK_ROW, RUN_INSTRUCTIONS, RUN_ROW, RowName};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum StepKind {
    Compile,
    Link,
    Run,
    /// A whole build, which gives many rows.
    Build,
}

pub(super) struct Step {
    pub kind: StepKind,
    pub name: RowName,
    /// The indices of the steps whose outputs this step reads.
    pub needs: Vec<usize>,
    /// What `{flags}` stands for.
    pub flags: Vec<String>,
}

impl Step {
    /// What a failure's text starts with.
    pub(super) fn subject(&self) -> &'static str {
        match self.kind {
            StepKind::Compile | StepKind::Build => "The compiler",
            StepKind::Link => "The linker",
            StepKind::Run => "The program",
        }
    }

    /// The name of the step's count of instructions.
    pub(super) fn count_name(&self) -> &'static str {
        if self.kind == StepKind::Run { RUN_INSTRUCTIONS } else { INSTRUCTIONS }
    }
}

/// `benchmarks` and `files` are the globs that have selected the suite's inputs.
pub(super) fn list(config: &Config, suite: &Suite, benchmarks: &[String], files: &[String]) -> Result<Vec<Step>> {
    let is_selected = glob_matcher(benchmarks)?;
    if config.build.is_some() {
        let build =
            Step { kind: StepKind::Build, name: RowName::of_benchmark(BUILD_ROW), needs: vec![], flags: vec![] };
        let programs = config.programs.keys().filter(|benchmark| is_selected(benchmark));
        return Ok([build].into_iter().chain(programs.map(|benchmark| run_step(benchmark, 0))).collect());
    }
    let mut steps = Vec::new();
    for name in &suite.inputs {
        let flags = suite.manifests.get(&name.benchmark).and_then(|manifest| manifest.files.get(name.file.as_ref()?));
        let flags = flags.cloned().unwrap_or_default();
        steps.push(Step { kind: StepKind::Compile, name: name.clone(), needs: Vec::new(), flags });
    }
    // Some files of a benchmark make no program.
    if config.link.is_empty() || !files.is_empty() {
        return Ok(steps);
    }
    let index_of: HashMap<String, usize> = suite.inputs.iter().map(RowName::to_string).zip(0..).collect();
    let takes_flags = config.link.iter().any(|word| word == "{flags}");
    let mut runs = Vec::new();
    for inputs in suite.inputs.chunk_by(|a, b| a.benchmark == b.benchmark) {
        let benchmark = &inputs[0].benchmark;
        let manifest = suite.manifests.get(benchmark).cloned().unwrap_or_else(|| default_manifest(inputs));
        let is_linked = manifest.link == Linkage::Program || (manifest.link == Linkage::Library && takes_flags);
        if !is_linked || !is_selected(benchmark) {
            continue;
        }
        let mut needs = Vec::new();
        for path in inputs.iter().map(RowName::to_string).chain(manifest.uses) {
            let unknown = || format!("{benchmark}/{}: uses: {path} is not among the inputs", manifest::FILE_NAME);
            needs.push(*index_of.get(&path).with_context(unknown)?);
        }
        if manifest.link == Linkage::Program && !config.run.is_empty() {
            runs.push(run_step(benchmark, steps.len()));
        }
        let name = RowName::new(benchmark, LINK_ROW);
        steps.push(Step { kind: StepKind::Link, name, needs, flags: manifest.link_flags });
    }
    steps.append(&mut runs);
    Ok(steps)
}

fn run_step(benchmark: &str, needed: usize) -> Step {
    Step { kind: StepKind::Run, name: RowName::new(benchmark, RUN_ROW), needs: vec![needed], flags: Vec::new() }
}

fn default_manifest(inputs: &[RowName]) -> Manifest {
    let has_cxx = inputs.iter().flat_map(|name| &name.file).any(|file| is_cxx(file.as_ref()));
    Manifest { link_flags: if has_cxx { vec!["-lstdc++".into()] } else { Vec::new() }, ..Manifest::default() }
}
