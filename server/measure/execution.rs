//! The executions of one compiler command: the one that is timed, and those that count instructions and time passes.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};

use super::launcher::Mode;
use super::log::Log;
use super::process::{Environment, Failure, Launch, Limits, Outcome};
use super::{fill, remove};
use crate::formats::{read_stats, read_timings};
use crate::model::{Config, INSTRUCTIONS, Meter};

pub(super) type Metrics = BTreeMap<String, f64>;

pub(super) const MULTIPLEXED: &str = "the counters are shared with something else, so their counts would be estimates; stop \
     other profilers, run `sysctl kernel.nmi_watchdog=0`, and on a processor with two kinds of cores use `taskset`";
/// How much of a failed compiler's standard error is kept.
const STDERR_BYTES: usize = 8 << 10;
const STATS_BYTES: u64 = 1 << 20;
const TIMINGS_BYTES: u64 = 256 << 20;
/// How often an execution is tried whose counts were multiplexed.
const COUNTING_TRIES: usize = 3;
/// What valgrind is allowed on top of a compiler's limits.
pub(super) const VALGRIND_SLOWDOWN: u64 = 50;
const VALGRIND_MIB: u64 = 2048;
/// The cache is not simulated, but valgrind sets up one as large as the machine's unless it is told a size.
const VALGRIND: &str = "valgrind --quiet --tool=cachegrind --cache-sim=no --branch-sim=no --trace-children=yes --vgdb=no \
     --I1=32768,8,64 --D1=32768,8,64 --LL=262144,8,64";

/// How each file is measured.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Method {
    pub meter: Meter,
    pub limits: Limits,
    /// The arguments for the execution that times the passes.
    pub timings: Vec<String>,
    /// Whether a whole build counts some of its files twice.
    pub recounts: bool,
}

impl Method {
    /// Counting under valgrind is expensive, so only the first round does it, unless `goes_on_counting`.
    pub(super) fn of(config: &Config, meter: Meter, round: u64, goes_on_counting: bool) -> Method {
        Method {
            meter: if meter == Meter::Cachegrind && round > 0 && !goes_on_counting { Meter::Time } else { meter },
            recounts: round == 0,
            limits: Limits { seconds: config.timeout_seconds, memory_mib: Some(config.memory_mib) },
            timings: config.timings.clone(),
        }
    }
}

pub(super) struct Execution<'a> {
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
    /// For the files of the further executions.
    pub scratch: &'a Path,
}

impl Execution<'_> {
    pub(super) async fn measure(&self) -> Outcome<Metrics> {
        let mut metrics = match self.time(self.is_passed_through).await? {
            Ok(metrics) => metrics,
            failed => return Ok(failed),
        };
        if let Some((output, kept)) = self.output.zip(self.kept_output) {
            // A missing output is the caller's to report, and one that cannot be kept is no reason to fail.
            let _ = std::fs::rename(output, kept);
        }
        if self.method.meter == Meter::Cachegrind {
            match self.count().await? {
                Ok(instructions) => metrics.insert(INSTRUCTIONS.into(), instructions),
                Err(failure) => return Ok(Err(failure)),
            };
        }
        if !self.method.timings.is_empty() {
            match self.time_passes().await? {
                Ok(timings) => metrics.extend(timings),
                Err(failure) => {
                    return Ok(Err(format!("ran well, but with the `timings` arguments it {}", failure.text).into()));
                }
            }
        }
        Ok(Ok(metrics))
    }

    /// Its instructions alone, for a command that has run well before.
    pub(super) async fn count(&self) -> Outcome<f64> {
        if self.method.meter == Meter::Cachegrind {
            let count = self.count_under_valgrind().await?;
            return Ok(
                count.map_err(|failure| format!("ran well alone, but under valgrind it {}", failure.text).into())
            );
        }
        match self.time(false).await? {
            Ok(metrics) => Ok(Ok(*metrics.get(INSTRUCTIONS).context("the processor counted no instructions")?)),
            Err(failure) => Ok(Err(failure)),
        }
    }

    /// What an earlier execution left must not pass for this one's, and LLVM appends to its statistics file.
    fn launch<'a>(&'a self, command: &'a [OsString], log: Option<&'a Log>) -> Result<Launch<'a>> {
        for leftover in self.output.filter(|_| !self.is_passed_through).into_iter().chain(self.stats) {
            remove(leftover)?;
        }
        let (folder, environment, limits) = (self.folder, self.environment, self.method.limits);
        Ok(Launch { command, folder, environment, limits, mode: Mode::Steady, log })
    }

    async fn time(&self, is_passed_through: bool) -> Outcome<Metrics> {
        let mode = if self.method.meter == Meter::Hardware { Mode::Counted } else { Mode::Steady };
        for attempt in 0..COUNTING_TRIES {
            let log = Log::new(STDERR_BYTES);
            let log = Some(&log).filter(|_| !is_passed_through || attempt > 0);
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
            metrics.extend(self.output.map(super::sizes::of).unwrap_or_default());
            return Ok(Ok(metrics));
        }
        bail!(MULTIPLEXED)
    }

    /// The instructions of all its processes.
    async fn count_under_valgrind(&self) -> Outcome<f64> {
        let folder = self.scratch.join("counts");
        super::renew_folder(&folder)?;
        let files = format!("--cachegrind-out-file={}/%p", folder.to_string_lossy().replace('%', "%%"));
        let words = VALGRIND.split_whitespace().chain([files.as_str(), "--"]).map(OsString::from);
        let command: Vec<OsString> = words.chain(self.command.iter().cloned()).collect();
        let Limits { seconds, memory_mib } = self.method.limits;
        let limits =
            Limits { seconds: seconds * VALGRIND_SLOWDOWN, memory_mib: memory_mib.map(|mib| 2 * mib + VALGRIND_MIB) };
        let log = Log::new(STDERR_BYTES);
        if let Err(failure) = (Launch { limits, ..self.launch(&command, Some(&log))? }).run().await? {
            return Ok(Err(failure));
        }
        let mut total = 0;
        for entry in std::fs::read_dir(&folder)? {
            let bytes = std::fs::read(entry?.path())?;
            let text = String::from_utf8_lossy(&bytes);
            let count = text
                .lines()
                .rev()
                .find_map(|line| line.strip_prefix("summary:")?.split_whitespace().next()?.parse::<u64>().ok());
            total += count.context("valgrind left a count unfinished; is the disk full?")?;
        }
        ensure!(total > 0, "valgrind counted nothing");
        Ok(Ok(total as f64))
    }

    async fn time_passes(&self) -> Outcome<Metrics> {
        let file = self.scratch.join("timings.json");
        remove(&file)?;
        let arguments =
            self.method.timings.iter().map(|word| fill(word, &[("{timings}", &file.to_string_lossy())]).into());
        let command: Vec<OsString> = self.command.iter().cloned().chain(arguments).collect();
        let log = Log::new(STATS_BYTES as usize);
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
        Ok(find().map_err(|error| Failure::from(format!("wrote no timings that can be read: {error:#}"))))
    }
}

/// Empty for a missing file, since LLVM writes none when it has nothing to say.
fn read(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let Ok(metadata) = std::fs::metadata(path) else { return Ok(Vec::new()) };
    ensure!(metadata.len() <= limit, "the file is larger than {limit} bytes");
    Ok(std::fs::read(path)?)
}
