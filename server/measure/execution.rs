//! Measures one command. One execution is timed. Extra executions count instructions, time the passes and write remarks.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};

use super::files::remove;
use super::launcher::LaunchMode;
use super::log::OutputLog;
use super::patterns::fill_placeholders;
use super::printed::Printed;
use super::process::{CommandFailure, CommandResult, Environment, Launch, ProcessLimits};
use super::{sizes, valgrind};
use crate::formats::{count_remarks, read_stats, read_timings};
use crate::model::{Config, INSTRUCTIONS, Meter, RowName};

pub(super) type MetricValues = BTreeMap<String, f64>;

pub(super) const MULTIPLEXED: &str = "the counters are shared with something else, so their counts would be estimates; stop \
     other profilers, run `sysctl kernel.nmi_watchdog=0`, and on a processor with two kinds of cores use `taskset`";
/// How much of a failed compiler's standard error is kept.
const STDERR_BYTES: usize = 8 << 10;
/// gcc's statistics have lines for every function.
const STATS_BYTES: u64 = 64 << 20;
/// How much of the standard error is searched for the times of passes.
const TIMINGS_LOG_BYTES: usize = 1 << 20;
const REMARK_LOG_BYTES: usize = 400;
/// A file without remarks has this counter at zero, which shows that its remarks were counted.
pub(super) const NO_REMARKS: &str = "remarks.none.passed";
const TIMINGS_BYTES: u64 = 256 << 20;
/// cachegrind leaves its files in this folder, within the scratch folder.
pub(super) const COUNTS_FOLDER: &str = "counts";
/// How often an execution is tried when its counts come out multiplexed.
const COUNTING_TRIES: usize = 3;

/// How each file is measured.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Method {
    pub meter: Meter,
    pub limits: ProcessLimits,
    /// The arguments for the execution that times the passes.
    pub timings: Vec<String>,
    /// The arguments for the execution that writes remarks.
    pub remarks: Vec<String>,
    /// This is set in the first round, in which a whole build counts some of its files twice and traces one file.
    pub recounts: bool,
    /// If this is set, a file that valgrind cannot run is only timed. Otherwise such a file is an error.
    pub may_go_uncounted: bool,
}

impl Method {
    pub(super) fn of(config: &Config, meter: Meter, round: u64) -> Method {
        Method {
            meter,
            remarks: if round == 0 { config.remarks.clone() } else { Vec::new() },
            recounts: round == 0,
            may_go_uncounted: false,
            limits: ProcessLimits::new(config.timeout_seconds, Some(config.memory_mib)),
            timings: config.timings.clone(),
        }
    }
}

pub(super) struct Execution<'a> {
    pub name: &'a RowName,
    pub method: &'a Method,
    pub command: &'a [OsString],
    pub folder: &'a Path,
    pub environment: Option<&'a Environment>,
    /// Whether the timed execution writes to our own output, as a build expects of its compiler.
    pub is_passed_through: bool,
    pub output: Option<&'a Path>,
    /// Where the timed execution's output is moved to.
    pub kept_output: Option<&'a Path>,
    pub stats: Option<&'a Path>,
    /// This receives the standard output of a generated program.
    pub printed: Option<&'a Printed>,
    /// The folder for the files that the extra executions write.
    pub scratch: &'a Path,
}

impl Execution<'_> {
    pub(super) async fn measure(&self) -> CommandResult<MetricValues> {
        let mut metrics = match self.time(self.is_passed_through).await? {
            Ok(metrics) => metrics,
            failed => return Ok(failed),
        };
        if let Some((output, kept)) = self.output.zip(self.kept_output) {
            // The caller reports a missing output. An output that cannot be kept must not fail the measurement.
            let _ = std::fs::rename(output, kept);
        }
        if self.method.meter == Meter::Cachegrind {
            match self.count().await {
                Ok(Ok(instructions)) => _ = metrics.insert(INSTRUCTIONS.into(), instructions),
                Ok(Err(failure)) => return Ok(Err(failure)),
                Err(error) if self.method.may_go_uncounted && valgrind::cannot_run_compiler(&error) => {
                    tracing::warn!("{} is only timed, since {error:#}", self.name)
                }
                Err(error) => return Err(error),
            }
        }
        if !self.method.timings.is_empty() {
            match self.time_passes().await? {
                Ok(timings) => metrics.extend(timings),
                Err(failure) => tracing::warn!(
                    "{} has no times of passes, since with the `timings` arguments the compiler {}",
                    self.name,
                    failure.text
                ),
            }
        }
        Ok(Ok(metrics))
    }

    /// Counts only the instructions. The command must have succeeded before.
    pub(super) async fn count(&self) -> CommandResult<f64> {
        if self.method.meter == Meter::Cachegrind {
            return valgrind::count(self.launch(self.command, None)?, &self.scratch.join(COUNTS_FOLDER)).await;
        }
        match self.time(false).await? {
            Ok(metrics) => Ok(Ok(*metrics.get(INSTRUCTIONS).context("the processor counted no instructions")?)),
            Err(failure) => Ok(Err(failure)),
        }
    }

    /// Has callgrind write its files to `folder`. The command must have succeeded before.
    pub(super) async fn record_calls(&self, folder: &Path) -> CommandResult<()> {
        valgrind::record_calls(self.launch(self.command, None)?, folder).await
    }

    /// Removes the files of an earlier execution first. They must not be mistaken for new results, and LLVM appends to
    /// its statistics file.
    fn launch<'a>(&'a self, command: &'a [OsString], log: Option<&'a OutputLog>) -> Result<Launch<'a>> {
        if let Some(output) = self.output
            && !self.is_passed_through
        {
            remove(output)?;
        }
        if let Some(stats) = self.stats {
            remove(stats)?;
        }
        let Execution { folder, environment, printed, .. } = *self;
        Ok(Launch { command, folder, environment, limits: self.method.limits, mode: LaunchMode::Steady, log, printed })
    }

    async fn time(&self, is_passed_through: bool) -> CommandResult<MetricValues> {
        let mode = if self.method.meter == Meter::Hardware { LaunchMode::Counted } else { LaunchMode::Steady };
        for attempt in 0..COUNTING_TRIES {
            let log = OutputLog::new(STDERR_BYTES);
            // The build must see the compiler's messages only once, so a repeated execution writes to the log.
            let log = if is_passed_through && attempt == 0 { None } else { Some(&log) };
            let usage = match (Launch { mode, ..self.launch(self.command, log)? }).run().await? {
                Ok(usage) => usage,
                Err(failure) => return Ok(Err(failure)),
            };
            let counts = usage.counts.map_err(anyhow::Error::msg).context("cannot use the processor's counters")?;
            if counts.is_multiplexed {
                continue;
            }
            let counters = self.stats.map(|path| read_stats(&read(path, STATS_BYTES)?)).transpose();
            let mut metrics = match counters {
                Ok(counters) => counters.unwrap_or_default(),
                Err(error) => return Ok(Err(format!("wrote statistics that cannot be read: {error:#}").into())),
            };
            metrics.extend(counts.events.into_iter().map(|(name, count)| (name, count as f64)));
            metrics.insert("task-clock".into(), usage.cpu_microseconds as f64 / 1e3);
            metrics.insert("wall-time".into(), usage.wall_microseconds as f64 / 1e6);
            metrics.insert("max-rss".into(), usage.max_rss_kib as f64);
            metrics.extend(self.output.map(sizes::of).unwrap_or_default());
            return Ok(Ok(metrics));
        }
        bail!(MULTIPLEXED)
    }

    /// Returns the programs, scripts and libraries that one execution of the command runs.
    pub(super) async fn trace(&self) -> Result<Vec<String>> {
        let log = OutputLog::new(STDERR_BYTES);
        let traced = Launch { mode: LaunchMode::Traced, ..self.launch(self.command, Some(&log))? }.run().await?;
        Ok(traced.map(|usage| usage.files).unwrap_or_default())
    }

    /// Runs the unchanged command once more, so that the build gets normal outputs and not those of an extra execution.
    pub(super) async fn restore_outputs(&self) -> CommandResult<()> {
        Ok(self.launch(self.command, Some(&OutputLog::new(STDERR_BYTES)))?.run().await?.map(drop))
    }

    /// Runs the command unmeasured, with the build's own standard output and error.
    pub(super) async fn pass_through(&self) -> CommandResult<()> {
        Ok(self.launch(self.command, None)?.run().await?.map(drop))
    }

    /// Runs the command unmeasured, and at random addresses.
    pub(super) async fn run_randomized(&self) -> CommandResult<()> {
        let log = OutputLog::new(STDERR_BYTES);
        Ok(Launch { mode: LaunchMode::Plain, ..self.launch(self.command, Some(&log))? }.run().await?.map(drop))
    }

    /// Returns the command with further `arguments`, in which `placeholder` stands for `file`.
    fn command_with(&self, arguments: &[String], placeholder: &str, file: &Path) -> Vec<OsString> {
        let file = file.to_string_lossy();
        let arguments = arguments.iter().map(|word| fill_placeholders(word, &[(placeholder, &file)]).into());
        self.command.iter().cloned().chain(arguments).collect()
    }

    /// Has the compiler write its remarks to `file`, and counts them.
    pub(super) async fn count_remarks(&self, file: &Path) -> CommandResult<MetricValues> {
        // A compiler that has no remarks may write no file.
        std::fs::write(file, "")?;
        let command = self.command_with(&self.method.remarks, "{remarks}", file);
        if let Err(failure) = self.launch(&command, Some(&OutputLog::new(REMARK_LOG_BYTES)))?.run().await? {
            return Ok(Err(failure));
        }
        let count = || count_remarks(std::io::BufReader::new(std::fs::File::open(file)?));
        Ok(match count() {
            Ok(counts) if counts.is_empty() => Ok([(NO_REMARKS.into(), 0.0)].into()),
            Ok(counts) => Ok(counts),
            Err(error) => Err(format!("wrote remarks that cannot be read: {error:#}").into()),
        })
    }

    async fn time_passes(&self) -> CommandResult<MetricValues> {
        let file = self.scratch.join("timings.json");
        remove(&file)?;
        let command = self.command_with(&self.method.timings, "{timings}", &file);
        let log = OutputLog::new(TIMINGS_LOG_BYTES);
        if let Err(failure) = self.launch(&command, Some(&log))?.run().await? {
            return Ok(Err(format!("{:.STDERR_BYTES$}", failure.text).into()));
        }
        let find = || {
            let stats = self.stats.map(|path| read(path, TIMINGS_BYTES)).transpose()?.unwrap_or_default();
            for report in [read(&file, TIMINGS_BYTES)?, stats, log.text().into_bytes()] {
                let timings = read_timings(&report)?;
                if !timings.is_empty() {
                    return Ok(timings);
                }
            }
            bail!("there are none in {{timings}}, {{stats}} or its standard error")
        };
        Ok(find().map_err(|error| CommandFailure::from(format!("wrote no timings that can be read: {error:#}"))))
    }
}

/// Returns no bytes for a missing file, since LLVM writes no file when it has nothing to report.
fn read(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let Ok(metadata) = std::fs::metadata(path) else { return Ok(Vec::new()) };
    ensure!(metadata.len() <= limit, "the file is larger than {limit} bytes");
    Ok(std::fs::read(path)?)
}
