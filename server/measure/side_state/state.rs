//! A side's steps, the values that they have given so far, and the run that these make.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Result, ensure};
use tokio::sync::OnceCell;

use crate::git::TrackedFiles;
use crate::measure::artifacts::ArtifactCollector;
use crate::measure::command::StepCommand;
use crate::measure::execution::{Method, MetricValues, NO_REMARKS};
use crate::measure::fixed_paths::FixedPaths;
use crate::measure::harness::Harness;
use crate::measure::parallel::Demand;
use crate::measure::setup::initial_setup;
use crate::measure::side::BuiltCompiler;
use crate::measure::steps::{self, Step, StepKind};
use crate::measure::suite::Suite;
use crate::model::{INSTRUCTIONS, Meter, Metric, Plan, Program, REMARKS, Results, ResultsBuilder, Run, Setup, Stream};

#[derive(Default)]
pub(super) struct StepState {
    /// Later rounds skip a step that has failed, or that needs such a step.
    pub(super) has_failed: bool,
    /// The output of the first round, if a later step needs it.
    pub(super) output: Option<PathBuf>,
    pub(super) demand: Demand,
    pub(super) needs_several_cores: bool,
    pub(super) counts: Vec<f64>,
    /// What a program's executions have shown.
    pub(super) program: Option<Program>,
}

pub(in crate::measure) struct SideState<'a> {
    pub(super) harness: &'a Harness<'a>,
    pub(super) plan: &'a Plan,
    pub(super) meter: Meter,
    pub side: &'a BuiltCompiler<'a>,
    pub suite: Suite,
    pub steps: Vec<Step>,
    pub(super) states: Vec<StepState>,
    /// This is set for the side whose artifacts are kept.
    pub(super) collector: Option<&'a ArtifactCollector>,
    /// The checkout's files, which are listed when the first profile is kept.
    pub(super) sources: OnceCell<Arc<TrackedFiles>>,
    pub(super) setup: Setup,
    pub(super) results: ResultsBuilder,
    pub(super) is_build_unfinished: bool,
    /// When the first round last ran a program.
    pub(super) programs_ran: Option<Instant>,
}

impl<'a> SideState<'a> {
    pub(in crate::measure) async fn new(
        harness: &'a Harness<'a>,
        plan: &'a Plan,
        meter: Meter,
        side: &'a BuiltCompiler<'a>,
        collector: Option<&'a ArtifactCollector>,
    ) -> Result<SideState<'a>> {
        let config = side.config.clone();
        let scratch = harness.scratch.to_owned();
        let benchmarks = harness.benchmarks.to_vec();
        let files = harness.files.to_vec();
        let suite = tokio::task::spawn_blocking(move || Suite::open(&config, &scratch, &benchmarks, &files)).await??;
        let is_expected = side.config.suite_digest.as_ref().is_none_or(|digest| *digest == suite.digest);
        ensure!(is_expected, "this worker's suite differs from the server's");
        let steps = steps::list(side.config, &suite, harness.benchmarks, harness.files)?;
        Ok(SideState {
            harness,
            plan,
            meter,
            side,
            setup: initial_setup(plan, meter, side, &suite),
            suite,
            states: steps.iter().map(|_| StepState::default()).collect(),
            steps,
            collector,
            sources: OnceCell::new(),
            results: ResultsBuilder::default(),
            is_build_unfinished: false,
            programs_ran: None,
        })
    }

    /// The steps of these `kinds` that have not failed.
    pub(in crate::measure) fn working_steps(&self, kinds: &[StepKind]) -> Vec<usize> {
        let is_wanted = |&index: &usize| kinds.contains(&self.steps[index].kind) && !self.states[index].has_failed;
        (0..self.steps.len()).filter(is_wanted).collect()
    }

    pub(super) fn command(&self, index: usize, fixed_paths: &FixedPaths, meter: Meter) -> Result<StepCommand<'_>> {
        let step = &self.steps[index];
        let needed = Vec::from_iter(step.needs.iter().filter_map(|&other| self.states[other].output.as_deref()));
        StepCommand::new(self.side, step, &needed, fixed_paths, &Method::of(self.side.config, meter, 0))
    }

    pub(super) fn add(&mut self, index: usize, metrics: MetricValues) {
        let row = self.results.row(self.steps[index].name.clone());
        for (metric_name, value) in metrics {
            self.results.add(row, &metric_name, &[value]);
            self.states[index].note(&metric_name, value);
        }
    }

    pub(super) fn fail(&mut self, index: usize, text: &str) {
        let step = &self.steps[index];
        let row = self.results.row(step.name.clone());
        self.results.fail(row, format!("{} {text}", step.subject()));
        self.states[index].has_failed = true;
    }

    /// The run with all the samples so far.
    pub(in crate::measure) fn as_run(&self, interleaved: Option<String>) -> Run {
        let mut builder = self.results.clone();
        for (step, state) in self.steps.iter().zip(&self.states) {
            if let Some(program) = state.program.as_ref().filter(|_| !state.has_failed) {
                builder.add_program(&step.name.benchmark, program);
            }
        }
        Run {
            commit: self.side.commit.clone(),
            stream: Stream { config: self.side.name.into(), machine: self.harness.machine.into() },
            setup: self.setup.clone(),
            results: Results { catalog: self.harness.catalog.clone(), interleaved, ..builder.finish() },
        }
    }

    pub(in crate::measure) async fn finish(self, interleaved: Option<String>) -> Result<Run> {
        let config = self.side.config;
        let run = self.as_run(interleaved);
        let has_remarks = run.results.columns.keys().any(|name| name.starts_with(REMARKS) && name != NO_REMARKS);
        // A size or a counter that was the same in hundreds of rounds need not be stored that often.
        let count = |metric_name: &str, samples: &[f64]| {
            let is_constant =
                run.results.metric(metric_name).is_exact() && samples.iter().all(|&sample| sample == samples[0]);
            if is_constant { config.repeats as usize } else { samples.len() }
        };
        let mut results = run.results.with_first_samples(count);
        if has_remarks {
            results.columns.remove(NO_REMARKS);
        }
        let is_statistic = |name: &String| results.metric(name).is_counter() && !name.starts_with(REMARKS);
        let asks_for_counters = config.command.iter().any(|word| word.contains("{stats}"));
        if asks_for_counters && !results.columns.is_empty() && !results.columns.keys().any(is_statistic) {
            tracing::warn!(
                "in config {}, {{stats}} stayed empty for every file. LLVM writes counters only with both -stats and \
                 -stats-json, and in a release build only with LLVM_FORCE_ENABLE_STATS",
                self.side.name
            );
        }
        let suite = self.suite;
        tokio::task::spawn_blocking(move || suite.check_is_unchanged()).await??;
        let Results { catalog, interleaved, .. } = run.results;
        Ok(Run { results: Results { catalog, interleaved, ..results }, ..run })
    }
}

impl StepState {
    pub(super) fn note(&mut self, metric_name: &str, value: f64) {
        match Metric::split_prefix(metric_name).1 {
            INSTRUCTIONS => self.counts.push(value),
            "task-clock" => self.demand.cpu_milliseconds = value as u64,
            "max-rss" => self.demand.max_rss_kib = self.demand.max_rss_kib.max(value as u64),
            _ => {}
        }
    }
}
