//! Taking one or two compilers through their suites, round after round. Two take turns at every input, so that what the
//! machine does to one it does to the other.

use std::collections::{BTreeMap, HashSet};
use std::ffi::OsString;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use super::execution::Method;
use super::host::Stage;
use super::process::Failure;
use super::suite::Suite;
use super::{Bench, Keeper, Places, Side, file, recount, renew_folder, whole};
use crate::analysis::{self, Goal, Pair};
use crate::model::{
    COUNTS_IF_VARYING, CompareOptions, INSTRUCTIONS, Meter, Plan, Repeatability, Results, ResultsBuilder, RowName, Run,
    Setup, Stream, are_the_same_count, limits, setup_key,
};

/// A comparison takes longer with every round, so the goal is checked again only when they have grown by this share.
const CHECKED_EVERY: u64 = 16;

/// A side with what has been measured of it so far.
struct Tally<'a> {
    side: &'a Side<'a>,
    suite: Suite,
    setup: Setup,
    results: ResultsBuilder,
    /// The steps that are not repeated.
    failed: HashSet<usize>,
    /// By input, the instructions counted so far.
    counts: BTreeMap<usize, Vec<f64>>,
}

impl Tally<'_> {
    /// A step is one input, or a whole build.
    fn steps(&self) -> usize {
        if self.side.config.build.is_some() { 1 } else { self.suite.inputs.len() }
    }

    fn add(&mut self, step: usize, metric: &str, value: f64) {
        let row = self.results.row(self.suite.inputs[step].clone());
        self.results.add(row, metric, &[value]);
        if metric == INSTRUCTIONS {
            self.counts.entry(step).or_default().push(value);
        }
    }

    fn fail(&mut self, step: usize, failure: &Failure) {
        let row = self.results.row(self.suite.inputs[step].clone());
        self.results.fail(row, format!("The compiler {}", failure.text));
        self.failed.insert(step);
    }

    /// The inputs to trace: of each kind of file the smallest that has not failed, since C and C++ start other programs.
    fn to_trace(&self) -> Vec<&RowName> {
        const MOST_KINDS: usize = 4;
        let mut smallest = BTreeMap::new();
        for (_, name) in self.suite.inputs.iter().enumerate().filter(|(step, _)| !self.failed.contains(step)) {
            let path = self.suite.folder.join(name.to_string());
            let bytes = path.metadata().map_or(u64::MAX, |metadata| metadata.len());
            let known = smallest.entry(path.extension().map(OsString::from)).or_insert((bytes, name));
            *known = (bytes, name).min(*known);
        }
        smallest.into_values().take(MOST_KINDS).map(|(_, name)| name).collect()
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
    bench: &'a Bench<'a>,
    meter: Meter,
    plan: &'a Plan,
    /// The base, if there is one, and then the other side.
    tallies: Vec<Tally<'a>>,
    /// Names the two runs as a pair.
    interleaved: Option<String>,
    counts_vary: bool,
}

impl<'a> Rounds<'a> {
    pub(super) async fn prepare(
        bench: &'a Bench<'a>,
        meter: Meter,
        plan: &'a Plan,
        sides: &'a [Side<'a>],
    ) -> Result<Rounds<'a>> {
        renew_folder(&bench.scratch.join("work/tmp"))?;
        let mut tallies = Vec::new();
        for side in sides {
            let (config, scratch) = (side.config.clone(), bench.scratch.to_owned());
            let (benchmarks, files) = (bench.benchmarks.to_vec(), bench.files.to_vec());
            let suite =
                tokio::task::spawn_blocking(move || Suite::open(&config, &scratch, &benchmarks, &files)).await??;
            let is_expected = side.config.suite_digest.as_ref().is_none_or(|digest| *digest == suite.digest);
            ensure!(is_expected, "this worker's suite differs from the server's");
            let (results, failed, counts) = Default::default();
            let setup = Bench::setup(plan, meter, side, &suite);
            tallies.push(Tally { side, suite, setup, results, failed, counts });
        }
        let interleaved = if sides.len() == 2 { Some(format!("{:016x}", getrandom::u64()?)) } else { None };
        Ok(Rounds { bench, meter, plan, tallies, interleaved, counts_vary: false })
    }

    /// Takes `repeats` rounds. Two sides go on until the `goal` is reached or `time` has passed.
    pub(super) async fn measure(mut self, goal: &Goal, time: Duration, stage: &mut Stage) -> Result<Vec<Run>> {
        let started = Instant::now();
        let least = self.tallies.iter().map(|tally| tally.side.config.repeats).max().unwrap_or(1);
        // Counting again may add samples of its own.
        let most =
            if self.interleaved.is_some() { (limits::SAMPLES_PER_VALUE - COUNTS_IF_VARYING) as u64 } else { least };
        let mut next_check = least;
        // Whole rounds, so that a busy moment of the machine cannot spoil every sample of one file.
        for done in 1..=most {
            self.take_round(done - 1, least, stage).await?;
            if done == 1 {
                self.note_toolchain(stage).await?;
            }
            if done == 1 && self.meter.counts_instructions() {
                self.count_again(stage).await?;
            }
            if done >= least && (done == most || started.elapsed() >= time) {
                break;
            }
            if done >= next_check {
                if self.has_reached(goal) {
                    break;
                }
                next_check = done + 1 + done / CHECKED_EVERY;
            }
        }
        if let Some(keeper) = self.bench.keeper {
            self.gather(keeper, stage).await?;
        }
        self.finish().await
    }

    fn name(&self) -> &'a str {
        self.tallies.last().map_or("", |tally| tally.side.name)
    }

    async fn take_round(&mut self, round: u64, least: u64, stage: &mut Stage) -> Result<()> {
        let steps = self.tallies.iter().map(Tally::steps).max().unwrap_or(0);
        for step in 0..steps {
            if round < least {
                let doing = format!("measuring {}", self.name());
                (self.bench.progress)(&doing, round * steps as u64 + step as u64, least * steps as u64);
            } else {
                let doing = format!("measuring {}, round {}", self.name(), round + 1);
                (self.bench.progress)(&doing, step as u64, steps as u64);
            }
            // Whoever goes second finds the input in the cache, so the sides alternate in that too.
            for turn in 0..self.tallies.len() {
                let side = (turn + step + round as usize) % self.tallies.len();
                if step < self.tallies[side].steps() && !self.tallies[side].failed.contains(&step) {
                    self.take_step(side, round, step, stage).await?;
                }
            }
        }
        Ok(())
    }

    async fn take_step(&mut self, side: usize, round: u64, step: usize, stage: &mut Stage) -> Result<()> {
        let places = self.places(side, stage)?;
        let is_last_side = side + 1 == self.tallies.len();
        let goes_on_counting = self.counts_vary && self.interleaved.is_some();
        let tally = &mut self.tallies[side];
        let method = Method::of(tally.side.config, self.meter, round, goes_on_counting);
        if tally.side.config.build.is_some() {
            let results = whole::measure(self.bench, self.plan, tally.side, &places, method).await?;
            tally.results.add_all(&results);
            if !results.failures.is_empty() {
                tally.failed.insert(step);
            }
            return Ok(());
        }
        let kept = self.bench.keeper.filter(|_| round == 0 && is_last_side).map(|keeper| keeper.waiting(step));
        match file::measure(tally.side, &places, &method, &tally.suite.inputs[step], kept.as_deref()).await? {
            Ok(metrics) => metrics.iter().for_each(|(metric, &value)| tally.add(step, metric, value)),
            Err(failure) => tally.fail(step, &failure),
        }
        Ok(())
    }

    /// Counts a few files a second time, and all of them again if any count differs. A whole build does that itself.
    async fn count_again(&mut self, stage: &mut Stage) -> Result<()> {
        let sampled = self.tallies.last().map(|tally| recount::sample(&tally.suite.inputs, &tally.counts));
        self.count_up_to(&sampled.unwrap_or_default(), 2, stage).await?;
        self.counts_vary = self.tallies.iter().any(Tally::counts_vary);
        if self.counts_vary {
            let all = Vec::from_iter(0..self.tallies.iter().map(Tally::steps).max().unwrap_or(0));
            self.count_up_to(&all, COUNTS_IF_VARYING, stage).await?;
        }
        Ok(())
    }

    /// Counts each of `steps` until it has `times` counts on every side where it has any.
    async fn count_up_to(&mut self, steps: &[usize], times: usize, stage: &mut Stage) -> Result<()> {
        for (&step, done) in steps.iter().zip(0..) {
            (self.bench.progress)(&format!("counting {} again", self.name()), done, steps.len() as u64);
            for side in 0..self.tallies.len() {
                let places = self.places(side, stage)?;
                let tally = &mut self.tallies[side];
                let method = Method::of(tally.side.config, self.meter, 0, true);
                while tally.counts.get(&step).is_some_and(|counts| counts.len() < times)
                    && !tally.failed.contains(&step)
                {
                    match file::count(tally.side, &places, &method, &tally.suite.inputs[step]).await? {
                        Ok(count) => tally.add(step, INSTRUCTIONS, count),
                        Err(failure) => tally.fail(step, &failure),
                    }
                }
            }
        }
        Ok(())
    }

    /// Adds to each side's setup what its compiler takes from outside the checkout and the suite.
    async fn note_toolchain(&mut self, stage: &mut Stage) -> Result<()> {
        for side in 0..self.tallies.len() {
            let places = self.places(side, stage)?;
            let tally = &mut self.tallies[side];
            let method = Method::of(tally.side.config, Meter::Time, 0, false);
            let mut traced = if tally.side.config.build.is_some() { whole::traced(&places) } else { Vec::new() };
            for input in tally.to_trace() {
                traced.extend(file::trace(tally.side, &places, &method, input).await?);
            }
            // It decides which of the C library's routines run.
            let valgrind = (self.meter == Meter::Cachegrind).then(|| which::which("valgrind").ok()).flatten();
            traced.extend(valgrind.map(|path| path.display().to_string()));
            let own = [places.checkout, places.suite, places.scratch];
            let toolchain = self.bench.toolchain.clone();
            let config = tally.side.config.clone();
            let read = move || {
                [
                    (setup_key::TOOLCHAIN.into(), toolchain.list_for(&config)),
                    (setup_key::LOADED.into(), toolchain.list_loaded(&traced, &own)),
                ]
            };
            tally.setup.extend(tokio::task::spawn_blocking(read).await?);
        }
        Ok(())
    }

    fn has_reached(&self, goal: &Goal) -> bool {
        let [old, new] = &self.tallies[..] else { return true };
        let new = self.as_run(new, new.results.clone().finish());
        // Whatever differs between the two sides is what is being judged.
        let old = Run { results: self.as_run(old, old.results.clone().finish()).results, ..new.clone() };
        let pair = Pair::without_history((&old).into(), (&new).into());
        // Runs that cannot be compared are the caller's to report, and more rounds would not mend them.
        analysis::compare("", "", &[pair], &CompareOptions::default()).map_or(true, |it| goal.is_reached(&it))
    }

    fn as_run(&self, tally: &Tally, results: Results) -> Run {
        Run {
            commit: tally.side.commit.clone(),
            stream: Stream { config: tally.side.name.into(), machine: self.bench.machine.into() },
            setup: tally.setup.clone(),
            results: Results { catalog: self.bench.catalog.clone(), interleaved: self.interleaved.clone(), ..results },
        }
    }

    async fn gather(&self, keeper: &Keeper, stage: &mut Stage) -> Result<()> {
        let side = self.tallies.len() - 1;
        let (places, tally) = (self.places(side, stage)?, &self.tallies[side]);
        for (step, name) in tally.suite.inputs.iter().enumerate() {
            (self.bench.progress)("collecting outputs and remarks", step as u64, tally.suite.inputs.len() as u64);
            if !tally.failed.contains(&step) {
                keeper.gather(tally.side, &places, step, name).await;
            }
            // The next config must not find it, and a measurement must not fail for it.
            let _ = super::remove(&keeper.waiting(step));
        }
        Ok(())
    }

    fn places(&self, side: usize, stage: &mut Stage) -> Result<Places> {
        Ok(Places {
            checkout: stage.link("checkout", self.tallies[side].side.checkout)?,
            suite: stage.link("suite", &self.tallies[side].suite.folder)?,
            scratch: stage.link("scratch", &self.bench.scratch.join("work"))?,
        })
    }

    async fn finish(mut self) -> Result<Vec<Run>> {
        let mut runs = Vec::new();
        for mut tally in std::mem::take(&mut self.tallies) {
            // A size or a counter that was the same in hundreds of rounds need not be stored that often.
            let count = |metric: &str, samples: &[f64]| {
                let is_constant =
                    self.bench.catalog.metric(metric).is_exact() && samples.iter().all(|&it| it == samples[0]);
                if is_constant { tally.side.config.repeats as usize } else { samples.len() }
            };
            let results = std::mem::take(&mut tally.results).finish().with_first_samples(count);
            let asks_for_counters = tally.side.config.command.iter().any(|word| word.contains("{stats}"));
            if asks_for_counters && !results.columns.is_empty() && !results.has_counters() {
                tracing::warn!(
                    "in config {}, {{stats}} stayed empty for every file. LLVM writes counters only with both -stats \
                     and -stats-json, and in a release build only with LLVM_FORCE_ENABLE_STATS",
                    tally.side.name
                );
            }
            runs.push(self.as_run(&tally, results));
            tokio::task::spawn_blocking(move || tally.suite.check_is_unchanged()).await??;
        }
        Ok(runs)
    }
}
