//! Takes one or two compilers through their steps, round after round. Two compilers are interleaved at every step, so
//! that the machine's noise affects both alike.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use anyhow::Result;

use super::affinity;
use super::fixed_paths::FixedPaths;
use super::harness::Harness;
use super::host::MeasurementLock;
use super::side::BuiltCompiler;
use super::side_folders::SideFolders;
use super::side_state::SideState;
use super::steps::StepKind;
use crate::analysis::{self, Goal, Pair};
use crate::model::{COUNTS_IF_VARYING, CompareOptions, Meter, Plan, RUN, Run, limits};

/// A comparison takes longer with every round. So the goal is checked again only when the number of rounds has grown by
/// one part in this many.
const CHECKED_EVERY: u64 = 16;
/// The steps that measure the compiler's work, and those that measure its programs' work.
const OF_COMPILER: &[StepKind] = &[StepKind::Compile, StepKind::Link, StepKind::Build];
const OF_PROGRAMS: &[StepKind] = &[StepKind::Run];

pub(super) struct MeasuredGroup {
    /// The base's run comes first, if there is a base.
    pub runs: Vec<Run>,
    /// The time that counts towards the goal's limit.
    pub time_of_rounds: Duration,
}

/// The measurement of one config.
pub(super) struct Rounds<'a> {
    harness: &'a Harness<'a>,
    meter: Meter,
    /// The base comes first, if there is a base. The new side comes last.
    sides: Vec<SideState<'a>>,
    folders: SideFolders<'a>,
    /// A random id that marks the two runs as measured in interleaved rounds.
    interleaved: Option<String>,
    /// The kinds of steps whose counts differ from one execution to the next.
    varying: Vec<StepKind>,
}

impl<'a> Rounds<'a> {
    pub(super) async fn prepare(
        harness: &'a Harness<'a>,
        meter: Meter,
        plan: &'a Plan,
        compilers: &'a [BuiltCompiler<'a>],
        host_lock: &'a mut MeasurementLock,
    ) -> Result<Rounds<'a>> {
        let folders = SideFolders::new(harness.scratch, host_lock, compilers.len())?;
        let mut sides = Vec::new();
        for compiler in compilers {
            let is_last = sides.len() + 1 == compilers.len();
            let collector = if is_last { harness.collector } else { None };
            sides.push(SideState::new(harness, plan, meter, compiler, collector).await?);
        }
        let interleaved = if sides.len() == 2 { Some(format!("{:016x}", getrandom::u64()?)) } else { None };
        Ok(Rounds { harness, meter, sides, folders, interleaved, varying: Vec::new() })
    }

    /// Takes at least `repeats` rounds. With two sides, the rounds continue until the `goal` is reached or `time` has
    /// passed. The first round's counting is not part of that time, because under valgrind it could leave none.
    pub(super) async fn measure(mut self, goal: &Goal, time: Duration) -> Result<MeasuredGroup> {
        let mut started = Instant::now();
        let min_rounds = self.sides.iter().map(|state| state.side.config.repeats).max().unwrap_or(1);
        // Counting again may add samples of its own.
        let max_rounds = if self.interleaved.is_some() {
            (limits::SAMPLES_PER_VALUE - COUNTS_IF_VARYING) as u64
        } else {
            min_rounds
        };
        let mut next_check = min_rounds;
        let mut wanted = [OF_COMPILER, OF_PROGRAMS].concat();
        // Each round covers the whole suite, so that a busy moment on the machine cannot spoil every sample of one
        // file.
        for done in 1..=max_rounds {
            let mut timed = self.time_round(done - 1, min_rounds, &wanted).await?;
            if done == 1 {
                let paused = Instant::now();
                self.finish_first_round(timed).await?;
                started += paused.elapsed();
            } else if self.meter == Meter::Cachegrind && self.interleaved.is_some() {
                for (steps, side) in timed.iter_mut().zip(&self.sides) {
                    steps.retain(|&step| self.varying.contains(&side.steps[step].kind));
                }
                self.count(timed, done - 1, "counting").await?;
            }
            if done >= min_rounds && (done == max_rounds || started.elapsed() >= time) {
                break;
            }
            if done >= next_check {
                wanted = self.kinds_to_refine(goal);
                if wanted.is_empty() {
                    break;
                }
                next_check = done + 1 + done / CHECKED_EVERY;
            }
        }
        let time_of_rounds = started.elapsed();
        Ok(MeasuredGroup { runs: self.finish().await?, time_of_rounds })
    }

    fn name(&self) -> &'a str {
        self.sides.last().map_or("", |state| state.side.name)
    }

    fn switch_to(&mut self, side: usize) -> Result<FixedPaths> {
        let state = &self.sides[side];
        self.folders.switch_to(side, state.side.checkout, &state.suite.folder)
    }

    /// Times the steps of the wanted `kinds`. Returns for each side the steps that can be counted.
    async fn time_round(&mut self, round: u64, min_rounds: u64, kinds: &[StepKind]) -> Result<Vec<Vec<usize>>> {
        let mut timed = vec![Vec::new(); self.sides.len()];
        let steps = self.sides.iter().map(|side| side.steps.len()).max().unwrap_or(0);
        for step in 0..steps {
            if round < min_rounds {
                let activity = format!("measuring {}", self.name());
                (self.harness.progress)(&activity, round * steps as u64 + step as u64, min_rounds * steps as u64);
            } else {
                let activity = format!("measuring {}, round {}", self.name(), round + 1);
                (self.harness.progress)(&activity, step as u64, steps as u64);
            }
            // The first `repeats` rounds join the history, so they are measured like any other run.
            let fits_one_core = round >= min_rounds && !self.sides.iter().any(|side| side.needs_several_cores(step));
            let core = if fits_one_core { affinity::current_core() } else { None };
            // The second side finds the input in the cache, so the sides alternate in going first.
            for offset in 0..self.sides.len() {
                let side = (offset + step + round as usize) % self.sides.len();
                if self.sides[side].steps.get(step).is_some_and(|step| kinds.contains(&step.kind)) {
                    let fixed_paths = self.switch_to(side)?;
                    if self.sides[side].time(step, round, core, &fixed_paths).await? {
                        timed[side].push(step);
                    }
                }
            }
        }
        Ok(timed)
    }

    async fn finish_first_round(&mut self, timed: Vec<Vec<usize>>) -> Result<()> {
        for side in 0..self.sides.len() {
            let fixed_paths = self.switch_to(side)?;
            self.sides[side].trace(fixed_paths).await?;
        }
        if self.meter == Meter::Cachegrind {
            self.count(timed, 0, "counting").await?;
        }
        if self.meter.counts_instructions() {
            self.count_again().await?;
        }
        Ok(())
    }

    /// Counts some `steps` of each side once.
    async fn count(&mut self, steps: Vec<Vec<usize>>, round: u64, activity: &str) -> Result<()> {
        let activity = format!("{activity} {}", self.name());
        let all = steps.iter().map(Vec::len).sum::<usize>() as u64;
        let done = AtomicU64::new(0);
        let progress = self.harness.progress;
        for (side, steps) in steps.iter().enumerate().filter(|(_, steps)| !steps.is_empty()) {
            progress(&activity, done.load(Ordering::Relaxed), all);
            let on_done = || progress(&activity, done.fetch_add(1, Ordering::Relaxed) + 1, all);
            let fixed_paths = self.switch_to(side)?;
            self.sides[side].count(steps, round, &self.folders, &fixed_paths, &on_done).await?;
        }
        Ok(())
    }

    /// Counts a few files and every program a second time. If a file's count differs, all files are counted again, and
    /// likewise for the programs.
    async fn count_again(&mut self) -> Result<()> {
        let sampled = self.sides.last().map(SideState::steps_to_recount).unwrap_or_default();
        self.count(self.sides.iter().map(|side| side.counted_less_than(&sampled, 2)).collect(), 0, "recounting")
            .await?;
        for kinds in [OF_COMPILER, OF_PROGRAMS] {
            if self.sides.iter().any(|side| side.counts_vary(kinds)) {
                self.varying.extend(kinds);
            }
        }
        for _ in 1..COUNTS_IF_VARYING {
            let lacking =
                |side: &SideState| side.counted_less_than(&side.working_steps(&self.varying), COUNTS_IF_VARYING);
            self.count(self.sides.iter().map(lacking).collect(), 0, "recounting").await?;
        }
        Ok(())
    }

    /// The kinds of steps that need further rounds to reach the `goal`.
    fn kinds_to_refine(&self, goal: &Goal) -> Vec<StepKind> {
        let [old, new] = &self.sides[..] else { return Vec::new() };
        let new = new.as_run(self.interleaved.clone());
        // The old run gets the new run's setup, because the differences between the two sides are what is being judged.
        let old = Run { results: old.as_run(self.interleaved.clone()).results, ..new.clone() };
        let pair = Pair::without_history((&old).into(), (&new).into());
        // The caller reports runs that cannot be compared. More rounds would not make them comparable.
        let Ok(comparison) = analysis::compare("", "", &[pair], &CompareOptions::default()) else { return Vec::new() };
        let mut kinds = Vec::new();
        for table in goal.unreached(&comparison) {
            let is_of_running = table.metric_name.starts_with(RUN) && !table.metric_name.starts_with("run:size-");
            kinds.extend(if is_of_running { OF_PROGRAMS } else { OF_COMPILER });
        }
        kinds
    }

    async fn finish(mut self) -> Result<Vec<Run>> {
        for side in 0..self.sides.len() {
            (self.harness.progress)("collecting outputs and remarks", side as u64, self.sides.len() as u64);
            let fixed_paths = self.switch_to(side)?;
            self.sides[side].collect_remarks_and_artifacts(&self.folders, &fixed_paths).await?;
            self.sides[side].check_that_outputs_repeat(&fixed_paths).await?;
        }
        let mut runs = Vec::new();
        for side in self.sides {
            runs.push(side.finish(self.interleaved.clone()).await?);
        }
        Ok(runs)
    }
}
