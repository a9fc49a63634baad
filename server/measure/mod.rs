//! Building a checkout, and running its compiler over a suite.

mod cache;
pub(crate) mod capture;
mod file;
pub(crate) mod launcher;
mod process;
pub(crate) mod real;
mod suite;

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use suite::Suite;
pub(crate) use suite::suite_digest;

use crate::model::{Commit, Config, Plan, ResultsBuilder, Run, Setup, Stream, digest, setup_key};

/// How much of a build's output is kept.
const BUILD_LOG_BYTES: usize = 64 << 10;

/// The commit does not build; the message is the log.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub(crate) struct BuildFailure(pub String);

/// Where a measurement takes place.
pub(crate) struct Bench<'a> {
    pub checkout: &'a Path,
    /// A folder of the caller's for outputs and the unpacked suite.
    pub scratch: &'a Path,
    pub machine: &'a str,
    /// Told the executions done, and their number, for the config at hand.
    pub progress: &'a (dyn Fn(u64, u64) + Sync),
}

impl Bench<'_> {
    /// Builds, then gives one run for each config. Dropping the future kills whatever is running.
    pub(crate) async fn measure(&self, plan: &Plan, commit: &Commit) -> Result<Vec<Run>> {
        std::fs::create_dir_all(self.scratch).with_context(|| format!("cannot make {}", self.scratch.display()))?;
        self.build(plan).await?;
        let mut runs = Vec::new();
        for (name, config) in &plan.configs {
            let run = self.run(plan, name, config, commit).await;
            runs.push(run.with_context(|| format!("cannot measure config {name}"))?);
        }
        Ok(runs)
    }

    async fn build(&self, plan: &Plan) -> Result<()> {
        let Some(build) = &plan.build else { return Ok(()) };
        let command = ["sh", "-c", &format!("exec >&2; {build}")];
        let limit = Duration::from_secs(plan.build_timeout_seconds);
        let ended = process::run(&command, self.checkout, limit, BUILD_LOG_BYTES).await?;
        ended.map(drop).map_err(|failure| BuildFailure(format!("The build {failure}")).into())
    }

    async fn run(&self, plan: &Plan, name: &str, config: &Config, commit: &Commit) -> Result<Run> {
        let (for_suite, scratch) = (config.clone(), self.scratch.to_owned());
        let suite = tokio::task::spawn_blocking(move || Suite::open(&for_suite, &scratch)).await??;
        ensure!(
            config.suite_digest.as_ref().is_none_or(|digest| *digest == suite.digest),
            "this worker's suite differs from the server's"
        );

        let mut builder = ResultsBuilder::default();
        let mut has_failed = vec![false; suite.inputs.len()];
        let executions = config.repeats * suite.inputs.len() as u64;
        // Whole rounds, so that a busy moment of the machine cannot spoil every sample of one file.
        let rounds = (0..config.repeats).flat_map(|_| suite.inputs.iter().enumerate());
        for ((index, (name, path)), done) in rounds.zip(0..) {
            (self.progress)(done, executions);
            if has_failed[index] {
                continue;
            }
            let row = builder.row(name.clone());
            match file::measure(self, config, path).await? {
                Ok(metrics) => metrics.iter().for_each(|(metric, value)| builder.add(row, metric, &[*value])),
                Err(failure) => {
                    has_failed[index] = true;
                    builder.fail(row, format!("The compiler {failure}"));
                }
            }
        }
        Ok(Run {
            commit: commit.clone(),
            stream: Stream { config: name.into(), machine: self.machine.into() },
            setup: setup(plan, config, suite.digest),
            results: builder.finish(),
        })
    }
}

fn setup(plan: &Plan, config: &Config, suite: String) -> Setup {
    // The least of more samples is lower, so their number is part of how a value was got.
    let repeats = config.repeats.to_string();
    let commands =
        [plan.build.as_deref().unwrap_or_default()].into_iter().chain(config.command.iter().map(String::as_str));
    let parts = [
        (setup_key::METER, format!("time, {repeats}×")),
        (setup_key::CPU, cpu_model()),
        (setup_key::SUITE, suite),
        (setup_key::COMMANDS, short_digest(commands)),
    ];
    parts.into_iter().map(|(key, value)| (key.to_owned(), value)).collect()
}

/// Long enough to tell two setups apart, and short enough to show.
fn short_digest<T: AsRef<[u8]>>(parts: impl IntoIterator<Item = T>) -> String {
    format!("{:.16}", digest(parts))
}

fn cpu_model() -> String {
    let info = std::fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let model = info.lines().find_map(|line| line.strip_prefix("model name")?.split_once(':'));
    model.map_or(std::env::consts::ARCH, |(_, model)| model.trim()).into()
}
