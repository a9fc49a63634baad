//! Takes one or two compilers through their suites, round after round. Two compilers are interleaved at every input, so
//! that the machine's noise affects both alike.

use std::collections::{BTreeMap, HashSet};
use std::ffi::OsString;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use super::artifacts::{ArtifactCollector, MeasuredInput};
use super::execution::Method;
use super::files::{recreate_folder, remove};
use super::fixed_paths::FixedPaths;
use super::harness::Harness;
use super::host::MeasurementLock;
use super::process::CommandFailure;
use super::setup::initial_setup;
use super::side::BuiltCompiler;
use super::suite::Suite;
use super::{file, recount, whole_build};
use crate::analysis::{self, Goal, Pair};
use crate::model::{
    COUNTS_IF_VARYING, CompareOptions, INSTRUCTIONS, Meter, Plan, Repeatability, Results, ResultsBuilder, RowName, Run,
    Setup, Stream, are_the_same_count, limits, setup_key,
};

/// A comparison takes longer with every round. So the goal is checked again only when the number of rounds has grown by
/// one part in this many.
const CHECKED_EVERY: u64 = 16;

/// A side, with the values that have been measured for it so far.
struct SideState<'a> {
    side: &'a BuiltCompiler<'a>,
    suite: Suite,
    setup: Setup,
    results: ResultsBuilder,
    /// The steps that have failed, which later rounds skip.
    failed: HashSet<usize>,
    /// The instruction counts so far, by the input's index.
    counts: BTreeMap<usize, Vec<f64>>,
}

impl SideState<'_> {
    /// A step is one input, or a whole build.
    fn steps(&self) -> usize {
        if self.side.config.build.is_some() { 1 } else { self.suite.inputs.len() }
    }

    fn add(&mut self, step: usize, metric_name: &str, value: f64) {
        let row = self.results.row(self.suite.inputs[step].clone());
        self.results.add(row, metric_name, &[value]);
        if metric_name == INSTRUCTIONS {
            self.counts.entry(step).or_default().push(value);
        }
    }

    fn fail(&mut self, step: usize, failure: &CommandFailure) {
        let row = self.results.row(self.suite.inputs[step].clone());
        self.results.fail(row, format!("The compiler {}", failure.text));
        self.failed.insert(step);
    }

    /// Returns the inputs to trace: for each file extension, the smallest input that has not failed. Each extension is
    /// traced because compilers start different programs for different languages, such as C and C++.
    fn to_trace(&self) -> Vec<&RowName> {
        const MAX_KINDS: usize = 4;
        let mut smallest = BTreeMap::new();
        for (_, name) in self.suite.inputs.iter().enumerate().filter(|(step, _)| !self.failed.contains(step)) {
            let path = self.suite.folder.join(name.to_string());
            let bytes = path.metadata().map_or(u64::MAX, |metadata| metadata.len());
            let known = smallest.entry(path.extension().map(OsString::from)).or_insert((bytes, name));
            *known = (bytes, name).min(*known);
        }
        smallest.into_values().take(MAX_KINDS).map(|(_, name)| name).collect()
    }

    fn counts_vary(&self) -> bool {
        if self.side.config.build.is_some() {
            return matches!(self.results.clone().finish().repeatability(), Some(Repeatability::Varying(_)));
        }
        !self.counts.values().all(|counts| are_the_same_count(counts))
    }
}

/// The measurement of one config.
pub(super) struct Rounds<'a> {
    harness: &'a Harness<'a>,
    meter: Meter,
    plan: &'a Plan,
    /// The base comes first, if there is a base. The new side comes last.
    states: Vec<SideState<'a>>,
    /// A random id that marks the two runs as measured in interleaved rounds.
    interleaved: Option<String>,
    counts_vary: bool,
}

impl<'a> Rounds<'a> {
    pub(super) async fn prepare(
        harness: &'a Harness<'a>,
        meter: Meter,
        plan: &'a Plan,
        sides: &'a [BuiltCompiler<'a>],
    ) -> Result<Rounds<'a>> {
        recreate_folder(&harness.scratch.join("work/tmp"))?;
        let mut states = Vec::new();
        for side in sides {
            let config = side.config.clone();
            let scratch = harness.scratch.to_owned();
            let benchmarks = harness.benchmarks.to_vec();
            let files = harness.files.to_vec();
            let suite =
                tokio::task::spawn_blocking(move || Suite::open(&config, &scratch, &benchmarks, &files)).await??;
            let is_expected = side.config.suite_digest.as_ref().is_none_or(|digest| *digest == suite.digest);
            ensure!(is_expected, "this worker's suite differs from the server's");
            let setup = initial_setup(plan, meter, side, &suite);
            states.push(SideState {
                side,
                suite,
                setup,
                results: ResultsBuilder::default(),
                failed: HashSet::new(),
                counts: BTreeMap::new(),
            });
        }
        let interleaved = if sides.len() == 2 { Some(format!("{:016x}", getrandom::u64()?)) } else { None };
        Ok(Rounds { harness, meter, plan, states, interleaved, counts_vary: false })
    }

    /// Takes at least `repeats` rounds. With two sides, the rounds continue until the `goal` is reached or `time` has
    /// passed.
    pub(super) async fn measure(
        mut self,
        goal: &Goal,
        time: Duration,
        host_lock: &mut MeasurementLock,
    ) -> Result<Vec<Run>> {
        let started = Instant::now();
        let min_rounds = self.states.iter().map(|state| state.side.config.repeats).max().unwrap_or(1);
        // Counting again may add samples of its own.
        let max_rounds = if self.interleaved.is_some() {
            (limits::SAMPLES_PER_VALUE - COUNTS_IF_VARYING) as u64
        } else {
            min_rounds
        };
        let mut next_check = min_rounds;
        // Each round covers the whole suite, so that a busy moment on the machine cannot spoil every sample of one
        // file.
        for done in 1..=max_rounds {
            self.take_round(done - 1, min_rounds, host_lock).await?;
            if done == 1 {
                self.note_toolchain(host_lock).await?;
            }
            if done == 1 && self.meter.counts_instructions() {
                self.count_again(host_lock).await?;
            }
            if done >= min_rounds && (done == max_rounds || started.elapsed() >= time) {
                break;
            }
            if done >= next_check {
                if self.has_reached(goal) {
                    break;
                }
                next_check = done + 1 + done / CHECKED_EVERY;
            }
        }
        if let Some(collector) = self.harness.collector {
            self.collect_artifacts(collector, host_lock).await?;
        }
        self.finish().await
    }

    fn name(&self) -> &'a str {
        self.states.last().map_or("", |state| state.side.name)
    }

    async fn take_round(&mut self, round: u64, min_rounds: u64, host_lock: &mut MeasurementLock) -> Result<()> {
        let steps = self.states.iter().map(SideState::steps).max().unwrap_or(0);
        for step in 0..steps {
            if round < min_rounds {
                let activity = format!("measuring {}", self.name());
                (self.harness.progress)(&activity, round * steps as u64 + step as u64, min_rounds * steps as u64);
            } else {
                let activity = format!("measuring {}, round {}", self.name(), round + 1);
                (self.harness.progress)(&activity, step as u64, steps as u64);
            }
            // The second side finds the input in the cache, so the sides alternate in going first.
            for offset in 0..self.states.len() {
                let side = (offset + step + round as usize) % self.states.len();
                if step < self.states[side].steps() && !self.states[side].failed.contains(&step) {
                    self.take_step(side, round, step, host_lock).await?;
                }
            }
        }
        Ok(())
    }

    async fn take_step(&mut self, side: usize, round: u64, step: usize, host_lock: &mut MeasurementLock) -> Result<()> {
        let fixed_paths = self.link_fixed_paths(side, host_lock)?;
        let is_last_side = side + 1 == self.states.len();
        let keeps_counting = self.counts_vary && self.interleaved.is_some();
        let state = &mut self.states[side];
        let method = Method::of(state.side.config, self.meter, round, keeps_counting);
        if state.side.config.build.is_some() {
            let results = whole_build::measure(self.harness, self.plan, state.side, &fixed_paths, method).await?;
            state.results.add_all(&results);
            if !results.failures.is_empty() {
                state.failed.insert(step);
            }
            return Ok(());
        }
        let kept = match self.harness.collector {
            Some(collector) if round == 0 && is_last_side => Some(collector.pending_output(step)),
            _ => None,
        };
        match file::measure(state.side, &fixed_paths, &method, &state.suite.inputs[step], kept.as_deref()).await? {
            Ok(metrics) => {
                for (metric_name, value) in metrics {
                    state.add(step, &metric_name, value);
                }
            }
            Err(failure) => state.fail(step, &failure),
        }
        Ok(())
    }

    /// Counts a few files a second time. If any count differs, all files are counted again. A whole build does this in
    /// `whole_build::step`.
    async fn count_again(&mut self, host_lock: &mut MeasurementLock) -> Result<()> {
        let sampled = self.states.last().map(|state| recount::sample(&state.suite.inputs, &state.counts));
        self.count_up_to(&sampled.unwrap_or_default(), 2, host_lock).await?;
        self.counts_vary = self.states.iter().any(SideState::counts_vary);
        if self.counts_vary {
            let all = Vec::from_iter(0..self.states.iter().map(SideState::steps).max().unwrap_or(0));
            self.count_up_to(&all, COUNTS_IF_VARYING, host_lock).await?;
        }
        Ok(())
    }

    /// Counts each of `steps` until it has `times` counts. A side that has no count for a step is skipped.
    async fn count_up_to(&mut self, steps: &[usize], times: usize, host_lock: &mut MeasurementLock) -> Result<()> {
        for (&step, done) in steps.iter().zip(0..) {
            (self.harness.progress)(&format!("counting {} again", self.name()), done, steps.len() as u64);
            for side in 0..self.states.len() {
                let fixed_paths = self.link_fixed_paths(side, host_lock)?;
                let state = &mut self.states[side];
                let method = Method::of(state.side.config, self.meter, 0, true);
                while state.counts.get(&step).is_some_and(|counts| counts.len() < times)
                    && !state.failed.contains(&step)
                {
                    match file::count(state.side, &fixed_paths, &method, &state.suite.inputs[step]).await? {
                        Ok(count) => state.add(step, INSTRUCTIONS, count),
                        Err(failure) => state.fail(step, &failure),
                    }
                }
            }
        }
        Ok(())
    }

    /// Adds to each side's setup what its compiler takes from outside the checkout and the suite.
    async fn note_toolchain(&mut self, host_lock: &mut MeasurementLock) -> Result<()> {
        for side in 0..self.states.len() {
            let fixed_paths = self.link_fixed_paths(side, host_lock)?;
            let state = &mut self.states[side];
            let method = Method::of(state.side.config, Meter::Time, 0, false);
            let mut traced =
                if state.side.config.build.is_some() { whole_build::traced(&fixed_paths) } else { Vec::new() };
            for input in state.to_trace() {
                traced.extend(file::trace(state.side, &fixed_paths, &method, input).await?);
            }
            // valgrind counts as part of the toolchain, because it decides which of the C library's routines run.
            if self.meter == Meter::Cachegrind
                && let Ok(valgrind) = which::which("valgrind")
            {
                traced.push(valgrind.display().to_string());
            }
            let own = [fixed_paths.checkout, fixed_paths.suite, fixed_paths.scratch];
            let toolchain = self.harness.toolchain.clone();
            let config = state.side.config.clone();
            let read = move || {
                [
                    (setup_key::TOOLCHAIN.into(), toolchain.list_for(&config)),
                    (setup_key::LOADED.into(), toolchain.list_loaded(&traced, &own)),
                ]
            };
            state.setup.extend(tokio::task::spawn_blocking(read).await?);
        }
        Ok(())
    }

    fn has_reached(&self, goal: &Goal) -> bool {
        let [old, new] = &self.states[..] else { return true };
        let new = self.as_run(new, new.results.clone().finish());
        // The old run gets the new run's setup, because the differences between the two sides are what is being judged.
        let old = Run { results: self.as_run(old, old.results.clone().finish()).results, ..new.clone() };
        let pair = Pair::without_history((&old).into(), (&new).into());
        // The caller reports runs that cannot be compared. More rounds would not make them comparable.
        analysis::compare("", "", &[pair], &CompareOptions::default())
            .map_or(true, |comparison| goal.is_reached(&comparison))
    }

    fn as_run(&self, state: &SideState, results: Results) -> Run {
        Run {
            commit: state.side.commit.clone(),
            stream: Stream { config: state.side.name.into(), machine: self.harness.machine.into() },
            setup: state.setup.clone(),
            results: Results {
                catalog: self.harness.catalog.clone(),
                interleaved: self.interleaved.clone(),
                ..results
            },
        }
    }

    async fn collect_artifacts(&self, collector: &ArtifactCollector, host_lock: &mut MeasurementLock) -> Result<()> {
        let side = self.states.len() - 1;
        let fixed_paths = self.link_fixed_paths(side, host_lock)?;
        let state = &self.states[side];
        for (step, name) in state.suite.inputs.iter().enumerate() {
            (self.harness.progress)("collecting outputs and remarks", step as u64, state.suite.inputs.len() as u64);
            if !state.failed.contains(&step) {
                collector
                    .collect(&MeasuredInput { side: state.side, fixed_paths: &fixed_paths, index: step, name })
                    .await;
            }
            // The next config must not find this output. An error is ignored, because it must not fail the measurement.
            let _ = remove(&collector.pending_output(step));
        }
        Ok(())
    }

    fn link_fixed_paths(&self, side: usize, host_lock: &mut MeasurementLock) -> Result<FixedPaths> {
        Ok(FixedPaths {
            checkout: host_lock.link("checkout", self.states[side].side.checkout)?,
            suite: host_lock.link("suite", &self.states[side].suite.folder)?,
            scratch: host_lock.link("scratch", &self.harness.scratch.join("work"))?,
        })
    }

    async fn finish(mut self) -> Result<Vec<Run>> {
        let mut runs = Vec::new();
        for mut state in std::mem::take(&mut self.states) {
            // A size or a counter that was the same in hundreds of rounds need not be stored that often.
            let count = |metric_name: &str, samples: &[f64]| {
                let is_constant = self.harness.catalog.metric(metric_name).is_exact()
                    && samples.iter().all(|&sample| sample == samples[0]);
                if is_constant { state.side.config.repeats as usize } else { samples.len() }
            };
            let results = std::mem::take(&mut state.results).finish().with_first_samples(count);
            let asks_for_counters = state.side.config.command.iter().any(|word| word.contains("{stats}"));
            if asks_for_counters && !results.columns.is_empty() && !results.has_counters() {
                tracing::warn!(
                    "in config {}, {{stats}} stayed empty for every file. LLVM writes counters only with both -stats \
                     and -stats-json, and in a release build only with LLVM_FORCE_ENABLE_STATS",
                    state.side.name
                );
            }
            runs.push(self.as_run(&state, results));
            tokio::task::spawn_blocking(move || state.suite.check_is_unchanged()).await??;
        }
        Ok(runs)
    }
}
