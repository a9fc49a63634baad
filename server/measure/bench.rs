//! Building a checkout, and taking one or two compilers through their suites in turns.

use std::collections::HashSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::execution::Method;
use super::host::{Stage, Turn};
use super::launcher::Mode;
use super::log::Log;
use super::process::{Environment, Launch, Limits};
use super::suite::Suite;
use super::{Keeper, cpu_model, file, fill, renew_folder, selection, short_digest, whole};
use crate::model::{Commit, Config, Meter, Plan, ResultsBuilder, Run, Setup, Stream, setup_key};

/// What every compiler inherits: what it takes to find programs and libraries.
const INHERITED: [&str; 6] = ["PATH", "HOME", "LD_LIBRARY_PATH", "CARGO_HOME", "RUSTUP_HOME", "RUSTUP_TOOLCHAIN"];
const FIXED: [(&str, &str); 3] = [("LC_ALL", "C"), ("TZ", "UTC"), ("SOURCE_DATE_EPOCH", "0")];
/// Part of every setup. Change it with anything here that may change a value, such as a path or a variable.
const CONDITIONS: &str = "fixed paths and environment";
const WAITING: &str = "waiting for the host";

/// The commit does not build; the message is the log.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub(crate) struct BuildFailure(pub String);

/// Where and how measurements take place. Dropping one of its futures kills whatever that has running.
pub(crate) struct Bench<'a> {
    /// A folder of the caller's for outputs and the unpacked suite.
    pub scratch: &'a Path,
    pub machine: &'a str,
    pub meter: Meter,
    /// Globs for the benchmarks to measure. None means all.
    pub benchmarks: &'a [String],
    /// Globs for the files to measure, within their benchmarks. None means all.
    pub files: &'a [String],
    /// Takes the outputs and remarks. With one, each group has one side.
    pub keeper: Option<&'a Keeper>,
    /// Told what is going on, how many steps of that are done, and their number.
    pub progress: &'a (dyn Fn(&str, u64, u64) + Sync),
    /// Takes the output of builds.
    pub log: &'a Log,
}

/// A compiler that has been built, in one config.
pub(crate) struct Side<'a> {
    pub checkout: &'a Path,
    pub commit: &'a Commit,
    pub name: &'a str,
    pub config: &'a Config,
    /// Added to the config's own.
    pub arguments: &'a [String],
}

/// The fixed paths, while they lead to one side's folders.
pub(super) struct Places {
    pub checkout: PathBuf,
    pub suite: PathBuf,
    pub scratch: PathBuf,
}

impl Places {
    pub(super) fn environment(&self, config: &Config, folder: &Path) -> Result<Environment> {
        let is_inherited = selection(&[&INHERITED.map(String::from)[..], &config.inherit].concat())?;
        let inherited = std::env::vars_os().filter(|(name, _)| name.to_str().is_some_and(&is_inherited));
        let mut environment: Environment =
            inherited.chain(FIXED.map(|(name, value)| (name.into(), value.into()))).collect();
        // Compilers prefer `PWD` to the real path when they record their folder.
        environment.extend([("PWD".into(), folder.into()), ("TMPDIR".into(), self.scratch.join("tmp").into())]);
        let checkout = self.checkout.to_string_lossy();
        environment.extend(
            config.env.iter().map(|(name, value)| (name.into(), fill(value, &[("{checkout}", &checkout)]).into())),
        );
        Ok(environment)
    }
}

/// A side with what has been measured of it so far.
struct Tally<'a> {
    side: &'a Side<'a>,
    suite: Suite,
    results: ResultsBuilder,
    /// The steps that are not repeated.
    failed: HashSet<usize>,
}

impl Tally<'_> {
    /// A step is one input, or a whole build.
    fn steps(&self) -> usize {
        if self.side.config.build.is_some() { 1 } else { self.suite.inputs.len() }
    }
}

impl Bench<'_> {
    pub(crate) async fn build(&self, plan: &Plan, checkout: &Path) -> Result<()> {
        let Some(build) = &plan.build else { return Ok(()) };
        (self.progress)(WAITING, 0, 0);
        let _turn = Turn::to_build().await?;
        (self.progress)("building", 0, 0);
        self.log.clear();
        let launch = Launch {
            command: &["sh", "-c", &format!("exec >&2; {build}")].map(OsString::from),
            folder: checkout,
            environment: None,
            limits: Limits { seconds: plan.build_timeout_seconds, memory_mib: None },
            mode: Mode::Plain,
            log: Some(self.log),
        };
        launch.run().await?.map(drop).map_err(|failure| BuildFailure(format!("The build {}", failure.text)).into())
    }

    /// A run for each side of each group. The sides of a group take turns at every input, so that the machine's mood
    /// is the same for all.
    pub(crate) async fn measure(&self, plan: &Plan, groups: &[Vec<Side<'_>>]) -> Result<Vec<Run>> {
        (self.progress)(WAITING, 0, 0);
        let mut stage = Stage::take().await?;
        let mut runs = Vec::new();
        for sides in groups {
            let name = sides.last().map(|side| side.name).unwrap_or_default();
            runs.extend(
                self.measure_group(plan, name, sides, &mut stage)
                    .await
                    .with_context(|| format!("cannot measure config {name}"))?,
            );
        }
        stage.check()?;
        Ok(runs)
    }

    async fn measure_group(&self, plan: &Plan, name: &str, sides: &[Side<'_>], stage: &mut Stage) -> Result<Vec<Run>> {
        renew_folder(&self.scratch.join("work/tmp"))?;
        let mut tallies = Vec::new();
        for side in sides {
            let (config, scratch) = (side.config.clone(), self.scratch.to_owned());
            let (benchmarks, files) = (self.benchmarks.to_vec(), self.files.to_vec());
            let suite =
                tokio::task::spawn_blocking(move || Suite::open(&config, &scratch, &benchmarks, &files)).await??;
            let is_expected = side.config.suite_digest.as_ref().is_none_or(|digest| *digest == suite.digest);
            ensure!(is_expected, "this worker's suite differs from the server's");
            tallies.push(Tally { side, suite, results: ResultsBuilder::default(), failed: HashSet::new() });
        }
        let rounds = sides.iter().map(|side| side.config.repeats).max().unwrap_or(0);
        let steps = tallies.iter().map(Tally::steps).max().unwrap_or(0);
        let doing = format!("measuring {name}");
        // Whole rounds, so that a busy moment of the machine cannot spoil every sample of one file.
        for done in 0..rounds * steps as u64 {
            (self.progress)(&doing, done, rounds * steps as u64);
            let (round, step) = (done / steps as u64, done as usize % steps);
            // Whoever goes second finds the input in the cache, so the sides alternate in that too.
            for turn in 0..tallies.len() {
                let tally = &mut tallies[(turn + step + round as usize) % sides.len()];
                if round < tally.side.config.repeats && step < tally.steps() && !tally.failed.contains(&step) {
                    self.take_step(plan, tally, round, step, stage).await?;
                }
            }
        }
        if let Some((keeper, tally)) = self.keeper.zip(tallies.last()) {
            self.gather(keeper, tally, stage).await?;
        }
        let mut runs = Vec::new();
        for tally in tallies {
            runs.push(self.finish(plan, tally).await?);
        }
        Ok(runs)
    }

    async fn gather(&self, keeper: &Keeper, tally: &Tally<'_>, stage: &mut Stage) -> Result<()> {
        let (places, inputs) = (self.places(tally, stage)?, &tally.suite.inputs);
        for (step, name) in inputs.iter().enumerate() {
            (self.progress)("collecting outputs and remarks", step as u64, inputs.len() as u64);
            if !tally.failed.contains(&step) {
                keeper.gather(tally.side, &places, step, name).await;
            }
            // The next config must not find it, and a measurement must not fail for it.
            let _ = super::remove(&keeper.waiting(step));
        }
        Ok(())
    }

    fn places(&self, tally: &Tally, stage: &mut Stage) -> Result<Places> {
        Ok(Places {
            checkout: stage.link("checkout", tally.side.checkout)?,
            suite: stage.link("suite", &tally.suite.folder)?,
            scratch: stage.link("scratch", &self.scratch.join("work"))?,
        })
    }

    async fn finish(&self, plan: &Plan, Tally { side, suite, results, .. }: Tally<'_>) -> Result<Run> {
        let digest = tokio::task::spawn_blocking(move || suite.check_is_unchanged().map(|()| suite.digest)).await??;
        Ok(Run {
            commit: side.commit.clone(),
            stream: Stream { config: side.name.into(), machine: self.machine.into() },
            setup: self.setup(plan, side, digest),
            results: results.finish(),
        })
    }

    async fn take_step(
        &self,
        plan: &Plan,
        tally: &mut Tally<'_>,
        round: u64,
        step: usize,
        stage: &mut Stage,
    ) -> Result<()> {
        let (side, places) = (tally.side, self.places(tally, stage)?);
        let method = Method::of(side.config, self.meter, round);
        if side.config.build.is_some() {
            let results = whole::measure(self, plan, side, &places, method).await?;
            tally.results.add_all(&results);
            tally.failed.extend((!results.failures.is_empty()).then_some(step));
            return Ok(());
        }
        let name = &tally.suite.inputs[step];
        let row = tally.results.row(name.clone());
        let kept = self.keeper.filter(|_| round == 0).map(|keeper| keeper.waiting(step));
        match file::measure(side, &places, &method, name, kept.as_deref()).await? {
            Ok(metrics) => metrics.iter().for_each(|(metric, value)| tally.results.add(row, metric, &[*value])),
            Err(failure) => {
                tally.failed.insert(step);
                tally.results.fail(row, format!("The compiler {}", failure.text));
            }
        }
        Ok(())
    }

    fn setup(&self, plan: &Plan, Side { config, arguments, .. }: &Side, suite: String) -> Setup {
        let builds = [&plan.build, &config.build].map(|build| build.as_deref().unwrap_or_default());
        let variables = config.env.iter().flat_map(|(name, value)| [name, value]).chain(&config.inherit);
        let words = config.command.iter().chain(*arguments).chain(variables).map(String::as_str);
        let parts = [
            (setup_key::METER, self.meter.label(config.repeats)),
            (setup_key::CPU, cpu_model()),
            (setup_key::SUITE, suite),
            (setup_key::COMMANDS, short_digest(builds.into_iter().chain(words).chain([CONDITIONS]))),
        ];
        parts.into_iter().map(|(key, value)| (key.to_owned(), value)).collect()
    }
}
