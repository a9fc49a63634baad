//! The conditions under which a compiler is measured.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

use super::host::Stage;
use super::log::Log;
use super::process::Environment;
use super::rounds::Rounds;
use super::suite::Suite;
use super::{ChosenMeter, Keeper, Toolchain, fill, processor, selection, short_digest, valgrind};
use crate::analysis::Goal;
use crate::model::{Catalog, Commit, Config, Meter, Plan, Run, Setup, setup_key};

/// What every compiler inherits: what it takes to find programs and libraries.
const INHERITED: [&str; 6] = ["PATH", "HOME", "LD_LIBRARY_PATH", "CARGO_HOME", "RUSTUP_HOME", "RUSTUP_TOOLCHAIN"];
const FIXED: [(&str, &str); 3] = [("LC_ALL", "C"), ("TZ", "UTC"), ("SOURCE_DATE_EPOCH", "0")];
/// Part of every setup. Change it with anything here that may change a value, such as a path or a variable.
const CONDITIONS: &str = "fixed paths and environment";
pub(super) const WAITING: &str = "waiting for the host";

/// Where and how measurements take place. Dropping one of its futures kills whatever that has running.
pub(crate) struct Bench<'a> {
    /// A folder of the caller's for outputs and the unpacked suite.
    pub scratch: &'a Path,
    pub machine: &'a str,
    pub meter: ChosenMeter,
    /// As it was before anything was built.
    pub toolchain: &'a Toolchain,
    /// Globs for the benchmarks to measure. None means all.
    pub benchmarks: &'a [String],
    /// Globs for the files to measure, within their benchmarks. None means all.
    pub files: &'a [String],
    /// What the project declares of its metrics.
    pub catalog: Arc<Catalog>,
    /// Takes the outputs and remarks of the last side of each group.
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

impl Bench<'_> {
    /// A run for each side of each group. A group of two is measured until it reaches the `goal`, whose time the groups
    /// share.
    pub(crate) async fn measure(&self, plan: &Plan, groups: &[Vec<Side<'_>>], goal: &Goal) -> Result<Vec<Run>> {
        (self.progress)(WAITING, 0, 0);
        let mut stage = Stage::take().await?;
        let started = Instant::now();
        let mut runs = Vec::new();
        for (index, sides) in groups.iter().enumerate() {
            let waiting = groups[index..].iter().filter(|sides| sides.len() > 1).count().max(1);
            let time = Duration::from_secs(goal.seconds).saturating_sub(started.elapsed()) / waiting as u32;
            let measured = self.measure_group(plan, sides, goal, time, &mut stage);
            let name = sides.last().map(|side| side.name).unwrap_or_default();
            runs.extend(measured.await.with_context(|| format!("cannot measure config {name}"))?);
        }
        stage.check()?;
        ensure!(
            self.toolchain.find_again(plan).await?.list() == self.toolchain.list(),
            "the toolchain changed during the measurement"
        );
        Ok(runs)
    }

    async fn measure_group(
        &self,
        plan: &Plan,
        sides: &[Side<'_>],
        goal: &Goal,
        time: Duration,
        stage: &mut Stage,
    ) -> Result<Vec<Run>> {
        match Rounds::prepare(self, self.meter.meter, plan, sides).await?.measure(goal, time, stage).await {
            Err(error) if self.meter.is_automatic && valgrind::has_given_up(&error) => {
                tracing::warn!("measuring with the meter `time`, since {error:#}");
                Rounds::prepare(self, Meter::Time, plan, sides).await?.measure(goal, time, stage).await
            }
            measured => measured,
        }
    }

    /// All of a setup that is known before the measurement.
    pub(super) fn setup(plan: &Plan, meter: Meter, Side { config, arguments, .. }: &Side, suite: &Suite) -> Setup {
        let builds = [&plan.build, &config.build].map(|build| build.as_deref().unwrap_or_default());
        let variables = config.env.iter().flat_map(|(name, value)| [name, value]).chain(&config.inherit);
        let words = config.command.iter().chain(*arguments).chain(variables).map(String::as_str);
        let parts = [
            (setup_key::METER, meter.label(config.repeats)),
            (setup_key::CPU, processor::name()),
            (setup_key::SUITE, suite.digest.clone()),
            (setup_key::COMMANDS, short_digest(builds.into_iter().chain(words).chain([CONDITIONS]))),
        ];
        let others = suite.digest_of_others.clone().map(|digest| (setup_key::SUITE_FILES, digest));
        parts.into_iter().chain(others).map(|(key, value)| (key.to_owned(), value)).collect()
    }
}
