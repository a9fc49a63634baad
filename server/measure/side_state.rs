//! One side of a measurement: its steps, and the values that they have given so far.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Result, ensure};

use super::artifacts::{ArtifactCollector, MeasuredInput};
use super::command::{self, StepCommand};
use super::execution::{Method, MetricValues, NO_REMARKS};
use super::fixed_paths::FixedPaths;
use super::harness::Harness;
use super::parallel::{Capacity, Demand};
use super::process::CommandResult;
use super::program::{self, ExpectedOutput};
use super::setup::initial_setup;
use super::side::BuiltCompiler;
use super::side_folders::SideFolders;
use super::steps::{self, Step, StepKind};
use super::suite::Suite;
use super::{recount, whole_build};
use crate::model::{
    ArtifactKind, INSTRUCTIONS, Meter, Metric, Plan, Program, REMARKS, Results, ResultsBuilder, Run, Setup, Stream,
    are_the_same_count, setup_key,
};

#[derive(Default)]
struct StepState {
    /// Later rounds skip a step that has failed, or that needs such a step.
    has_failed: bool,
    /// The output of the first round, if a later step needs it.
    output: Option<PathBuf>,
    demand: Demand,
    counts: Vec<f64>,
    /// For a program without an expected output, what its executions have shown.
    program: Option<Program>,
}

pub(super) struct SideState<'a> {
    harness: &'a Harness<'a>,
    plan: &'a Plan,
    meter: Meter,
    pub side: &'a BuiltCompiler<'a>,
    pub suite: Suite,
    pub steps: Vec<Step>,
    states: Vec<StepState>,
    /// This is set for the side whose artifacts are kept.
    collector: Option<&'a ArtifactCollector>,
    setup: Setup,
    results: ResultsBuilder,
    /// When the first round last ran a program.
    programs_ran: Option<Instant>,
}

impl<'a> SideState<'a> {
    pub(super) async fn new(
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
            results: ResultsBuilder::default(),
            programs_ran: None,
        })
    }

    /// The steps of these `kinds` that have not failed.
    pub(super) fn working_steps(&self, kinds: &[StepKind]) -> Vec<usize> {
        let is_wanted = |&index: &usize| kinds.contains(&self.steps[index].kind) && !self.states[index].has_failed;
        (0..self.steps.len()).filter(is_wanted).collect()
    }

    fn command(&self, index: usize, fixed_paths: &FixedPaths, meter: Meter) -> Result<StepCommand<'_>> {
        let step = &self.steps[index];
        let needed = Vec::from_iter(step.needs.iter().filter_map(|&other| self.states[other].output.as_deref()));
        StepCommand::new(self.side, step, &needed, fixed_paths, &Method::of(self.side.config, meter, 0))
    }

    fn add(&mut self, index: usize, metrics: MetricValues) {
        let row = self.results.row(self.steps[index].name.clone());
        for (metric_name, value) in metrics {
            self.results.add(row, &metric_name, &[value]);
            self.states[index].note(&metric_name, value);
        }
    }

    fn fail(&mut self, index: usize, text: &str) {
        let step = &self.steps[index];
        let row = self.results.row(step.name.clone());
        self.results.fail(row, format!("{} {text}", step.subject()));
        self.states[index].has_failed = true;
    }

    /// Times a step, unless it has failed or cannot be reached. Returns whether there is anything to count.
    pub(super) async fn time(&mut self, index: usize, round: u64, fixed_paths: &FixedPaths) -> Result<bool> {
        self.states[index].has_failed |= self.steps[index].needs.iter().any(|&other| self.states[other].has_failed);
        if self.states[index].has_failed {
            return Ok(false);
        }
        // Instructions under valgrind are counted apart from the timed executions.
        let meter = if self.meter == Meter::Cachegrind { Meter::Time } else { self.meter };
        let kind = self.steps[index].kind;
        if kind == StepKind::Build {
            self.build(index, fixed_paths, Method::of(self.side.config, meter, round), None).await?;
            return Ok(true);
        }
        let config = self.side.config;
        let is_needed = round == 0 && !if kind == StepKind::Link { &config.run } else { &config.link }.is_empty();
        let collector = self.collector.filter(|_| round == 0 && kind == StepKind::Compile);
        let artifact = collector.map(|collector| collector.pending(ArtifactKind::Output, index));
        let kept = if is_needed { Some(command::kept_output(fixed_paths, index)) } else { artifact.clone() };

        let command = self.command(index, fixed_paths, meter)?;
        let measured = command.measure(kept.as_deref()).await?;
        let printed = std::mem::take(&mut *command.printed.bytes());
        match measured {
            Ok(metrics) => self.add(index, metrics),
            Err(failure) => {
                self.fail(index, &failure.text);
                return Ok(false);
            }
        }
        match (kind, kept) {
            (StepKind::Run, _) => self.check_output(index, &printed)?,
            (StepKind::Compile, Some(kept)) if is_needed => {
                if let Some(artifact) = artifact {
                    // An output that cannot be kept must not fail the measurement.
                    let _ = std::fs::hard_link(&kept, artifact);
                }
                self.states[index].output = Some(command::name_for_linking(&kept)?);
            }
            (_, kept) if is_needed => self.states[index].output = kept,
            _ => {}
        }
        if kind == StepKind::Run && round == 0 {
            self.programs_ran = Some(Instant::now());
        }
        Ok(!self.states[index].has_failed)
    }

    /// With `counting_slots`, the build only counts instructions, in that many compilers at once.
    async fn build(
        &mut self,
        index: usize,
        fixed_paths: &FixedPaths,
        method: Method,
        counting_slots: Option<usize>,
    ) -> Result<()> {
        let results =
            whole_build::measure(self.harness, self.plan, self.side, fixed_paths, method, counting_slots).await?;
        self.results.add_all(&results);
        self.states[index].has_failed |= !results.failures.is_empty();
        for &value in results.columns.get("max-rss").iter().flat_map(|column| &column.values) {
            self.states[index].note("max-rss", value);
        }
        Ok(())
    }

    fn check_output(&mut self, index: usize, printed: &[u8]) -> Result<()> {
        let benchmark = &self.steps[index].name.benchmark;
        let output = match ExpectedOutput::find(self.side.config, &self.suite.folder, benchmark)? {
            Some(expected) => {
                if let Err(text) = expected.check(printed) {
                    self.fail(index, &text);
                }
                None
            }
            None => Some(program::record(printed)),
        };
        match &mut self.states[index].program {
            Some(known) => known.merge(&Program { digest: known.digest.clone(), output }),
            unknown => *unknown = Some(Program { digest: None, output }),
        }
        Ok(())
    }

    /// Counts the instructions of each of `steps` once more. `on_done` is called after each step.
    pub(super) async fn count(
        &mut self,
        steps: &[usize],
        round: u64,
        folders: &SideFolders<'_>,
        fixed_paths: &FixedPaths,
        on_done: &(dyn Fn() + Sync),
    ) -> Result<()> {
        let capacity = Capacity::of_host();
        let mut single = Vec::new();
        for &index in steps {
            let demand = self.states[index].demand;
            if self.steps[index].kind == StepKind::Build {
                let method = Method::of(self.side.config, self.meter, round);
                self.build(index, fixed_paths, method, Some(capacity.slots_for(demand))).await?;
                on_done();
            } else if !self.states[index].has_failed {
                single.push((index, demand));
            }
        }
        let this = &*self;
        let count = |index| async move {
            let folder = folders.private(fixed_paths, index)?;
            let count = this.count_one(index, &folder.fixed_paths).await;
            on_done();
            count
        };
        for (index, mut count) in capacity.run(single, count).await? {
            // The command may write a file of a fixed name, and so may have clashed with another.
            if count.is_err() {
                count = self.count_one(index, &folders.private(fixed_paths, index)?.fixed_paths).await?;
            }
            match count {
                Ok(count) => self.add(index, [(self.steps[index].count_name().into(), count)].into()),
                Err(failure) => self.fail(index, &failure.text),
            }
        }
        Ok(())
    }

    async fn count_one(&self, index: usize, fixed_paths: &FixedPaths) -> CommandResult<f64> {
        self.command(index, fixed_paths, self.meter)?.execution().count().await
    }

    /// The steps that show whether counts repeat: a few files, and every program.
    pub(super) fn steps_to_recount(&self) -> Vec<usize> {
        let compiled = self.working_steps(&[StepKind::Compile]).into_iter();
        let counts = BTreeMap::from_iter(compiled.map(|index| (index, self.states[index].counts.clone())));
        [recount::sample(&self.suite.inputs, &counts), self.working_steps(&[StepKind::Run])].concat()
    }

    /// Those of `steps` that work and have fewer than `times` counts. A whole build counts its files again by itself.
    pub(super) fn counted_less_than(&self, steps: &[usize], times: usize) -> Vec<usize> {
        let lacks_counts = |state: &StepState| !state.has_failed && (1..times).contains(&state.counts.len());
        steps.iter().copied().filter(|&index| self.states.get(index).is_some_and(lacks_counts)).collect()
    }

    pub(super) fn counts_vary(&self, kinds: &[StepKind]) -> bool {
        self.working_steps(kinds).into_iter().any(|index| match self.steps[index].kind {
            StepKind::Build => self.results.clone().finish().has_varying_counts_of(INSTRUCTIONS),
            _ => !are_the_same_count(&self.states[index].counts),
        })
    }

    /// Returns the steps to trace. A compiler starts different programs for different languages, so there is one for
    /// each file extension: the smallest input that has not failed. One link and all the programs follow.
    fn to_trace(&self) -> Vec<usize> {
        const MAX_KINDS: usize = 4;
        let mut smallest = BTreeMap::new();
        for index in self.working_steps(&[StepKind::Compile]) {
            let path = self.suite.folder.join(self.steps[index].name.to_string());
            let bytes = path.metadata().map_or(u64::MAX, |metadata| metadata.len());
            let known = smallest.entry(path.extension().map(OsString::from)).or_insert((bytes, index));
            *known = (bytes, index).min(*known);
        }
        let compiles = smallest.into_values().take(MAX_KINDS).map(|(_, index)| index);
        let link = self.working_steps(&[StepKind::Link]).into_iter().take(1);
        compiles.chain(link).chain(self.working_steps(&[StepKind::Run])).collect()
    }

    /// Adds to the setup what the steps take from outside the checkout and the suite, and gives each program its digest.
    pub(super) async fn trace(&mut self, fixed_paths: FixedPaths) -> Result<()> {
        let config = self.side.config;
        let mut traced = BTreeSet::from_iter(whole_build::traced(&fixed_paths));
        for index in self.to_trace() {
            let command = self.command(index, &fixed_paths, Meter::Time)?;
            let files = command.execution().trace().await?;
            if self.states[index].program.is_some() {
                let digest = program::digest(&command, &files, &fixed_paths, config);
                self.states[index].program.get_or_insert_default().digest = digest;
            }
            traced.extend(files);
        }
        // valgrind counts as part of the toolchain, because it decides which of the C library's routines run.
        if self.meter == Meter::Cachegrind
            && let Ok(valgrind) = which::which("valgrind")
        {
            traced.insert(valgrind.display().to_string());
        }
        let own = [fixed_paths.checkout, fixed_paths.suite, fixed_paths.scratch];
        let toolchain = self.harness.toolchain.clone();
        let config = config.clone();
        let read = move || {
            [
                (setup_key::TOOLCHAIN.into(), toolchain.list_for(&config)),
                (setup_key::LOADED.into(), toolchain.list_loaded(&Vec::from_iter(traced), &own)),
            ]
        };
        self.setup.extend(tokio::task::spawn_blocking(read).await?);
        Ok(())
    }

    /// Runs each program without an expected output once more, to learn whether its output repeats. That happens in
    /// another second and at other addresses, because a program may print either.
    pub(super) async fn check_that_outputs_repeat(&mut self, fixed_paths: &FixedPaths) -> Result<()> {
        for index in self.working_steps(&[StepKind::Run]) {
            let output = self.states[index].program.as_ref().and_then(|program| program.output.as_ref());
            let Some(ran) = self.programs_ran.filter(|_| output.is_some_and(|output| output.repeats)) else { continue };
            tokio::time::sleep_until((ran + std::time::Duration::from_secs(1)).into()).await;
            let command = self.command(index, fixed_paths, Meter::Time)?;
            let ended = command.execution().run_randomized().await?;
            let printed = std::mem::take(&mut *command.printed.bytes());
            match ended {
                Ok(()) => self.check_output(index, &printed)?,
                Err(failure) => self.fail(index, &failure.text),
            }
        }
        Ok(())
    }

    /// Counts each input's remarks, and collects the artifacts.
    pub(super) async fn collect_remarks_and_artifacts(
        &mut self,
        folders: &SideFolders<'_>,
        fixed_paths: &FixedPaths,
    ) -> Result<()> {
        let compiled = self.working_steps(&[StepKind::Compile]);
        let mut problems = BTreeMap::new();
        if !self.side.config.remarks.is_empty() {
            let this = &*self;
            let count = |index| async move {
                let folder = folders.private(fixed_paths, index)?;
                let file = folder.fixed_paths.scratch.join("remarks.yaml");
                let counts =
                    this.command(index, &folder.fixed_paths, Meter::Time)?.execution().count_remarks(&file).await?;
                if let Some(collector) = this.collector {
                    // Remarks that cannot be kept must not fail the measurement.
                    let _ = std::fs::rename(file, collector.pending(ArtifactKind::Remarks, index));
                }
                anyhow::Ok(counts)
            };
            let steps = compiled.iter().map(|&index| (index, self.states[index].demand)).collect();
            for (index, counts) in Capacity::of_host().run(steps, count).await? {
                match counts {
                    Ok(counts) => self.add(index, counts),
                    Err(failure) => {
                        let problem = format!("with the `remarks` arguments, the compiler {}", failure.text);
                        tracing::warn!("{} has no counts of remarks, since {problem}", self.steps[index].name);
                        problems.insert(index, problem);
                    }
                }
            }
        }
        let Some(collector) = self.collector else { return Ok(()) };
        for index in compiled {
            let remarks_problem = problems.get(&index).map(String::as_str);
            let name = &self.steps[index].name;
            collector.collect(&MeasuredInput { config: self.side.name, index, name, remarks_problem }).await;
        }
        for index in 0..self.steps.len() {
            collector.discard(index);
        }
        Ok(())
    }

    /// The run with all the samples so far.
    pub(super) fn as_run(&self, interleaved: Option<String>) -> Run {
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

    pub(super) async fn finish(self, interleaved: Option<String>) -> Result<Run> {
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
    fn note(&mut self, metric_name: &str, value: f64) {
        match Metric::split_prefix(metric_name).1 {
            INSTRUCTIONS => self.counts.push(value),
            "task-clock" => self.demand.cpu_milliseconds = value as u64,
            "max-rss" => self.demand.max_rss_kib = self.demand.max_rss_kib.max(value as u64),
            _ => {}
        }
    }
}
