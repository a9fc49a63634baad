//! Runs the old and the new compiler on one file of a suite, or on another text in that file's place.
//!
//! Each execution has a folder of its own, so any number can run at once. The caller takes the host lock.

use std::collections::BTreeMap;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use tempfile::TempDir;
use tokio::sync::Semaphore;

use super::command::StepCommand;
use super::execution::Method;
use super::files::read_with_limit;
use super::fixed_paths::FixedPaths;
use super::harness::Harness;
use super::parallel::{Capacity, Demand};
use super::patterns::fill_placeholders;
use super::side::BuiltCompiler;
use super::steps::{self, Step};
use super::suite::Suite;
use super::valgrind;
use crate::git::TrackedFiles;
use crate::model::{Meter, Profile, RowName, limits, literal_glob};

/// The inner error is the compiler's failure, worded to follow "the compiler". The outer error is a fault of the machine.
pub(crate) type TrialResult<T> = Result<Result<T, String>>;

/// One execution of a compiler.
#[derive(Clone, Copy)]
pub(crate) struct Trial<'a> {
    /// 0 is the old side, and 1 is the new side.
    pub side: usize,
    pub input: &'a [u8],
    pub seconds: u64,
}

pub(crate) struct FileTrials<'a> {
    pub sides: [&'a BuiltCompiler<'a>; 2],
    pub original: Vec<u8>,
    step: Step,
    suite: PathBuf,
    /// The folder that holds the executions' folders.
    folder: PathBuf,
}

/// The folder into which callgrind has written the profile of one execution.
pub(crate) struct RecordedCalls(TempDir);

impl Harness<'_> {
    /// Lists the inputs of the side's suite that the harness's globs select.
    pub(crate) fn inputs(&self, side: &BuiltCompiler) -> Result<Vec<RowName>> {
        Ok(Suite::open(side.config, self.scratch, self.benchmarks, self.files)?.inputs)
    }

    pub(crate) fn trials<'a>(&self, sides: [&'a BuiltCompiler<'a>; 2], name: &RowName) -> Result<FileTrials<'a>> {
        let config = sides[1].config;
        let benchmarks = [literal_glob(&name.benchmark)];
        let files = [literal_glob(name.file.as_deref().unwrap_or_default())];
        let suite = Suite::open(config, self.scratch, &benchmarks, &files)?;
        let step = steps::list(config, &suite, &benchmarks, &files)?.into_iter().find(|step| step.name == *name);
        let path = suite.folder.join(name.to_string());
        let folder = self.scratch.join("trials");
        std::fs::create_dir_all(&folder)?;
        Ok(FileTrials {
            sides,
            original: read_with_limit(&path, limits::OUTPUT_BYTES).with_context(|| format!("cannot read {name}"))?,
            step: step.with_context(|| format!("{name} is not an input of the suite"))?,
            suite: suite.folder.canonicalize()?,
            folder,
        })
    }
}

/// Returns a permit for each execution that may run at once, if one takes `max_rss_kib` without valgrind.
pub(crate) fn execution_slots(max_rss_kib: u64) -> Semaphore {
    Semaphore::new(Capacity::of_host().slots_for(Demand { max_rss_kib, ..Demand::default() }))
}

impl FileTrials<'_> {
    pub(crate) fn name(&self) -> &RowName {
        &self.step.name
    }

    pub(crate) fn original_path(&self) -> PathBuf {
        self.suite.join(self.name().to_string())
    }

    /// The config's time limit for one execution.
    pub(crate) fn timeout_seconds(&self) -> u64 {
        self.sides[1].config.timeout_seconds
    }

    pub(crate) fn new_folder(&self) -> Result<TempDir> {
        TempDir::new_in(&self.folder).with_context(|| format!("cannot write in {}", self.folder.display()))
    }

    /// Makes an execution's folder, in which the suite has the trial's input in place of the original. All the paths are
    /// equally long for both sides and for every execution.
    fn prepare(&self, trial: Trial) -> Result<(TempDir, FixedPaths)> {
        let folder = self.new_folder()?;
        let [checkout, suite, scratch] = ["checkout", "suite", "scratch"].map(|name| folder.path().join(name));
        symlink(std::path::absolute(self.sides[trial.side].checkout)?, &checkout)?;
        std::fs::create_dir_all(scratch.join("tmp"))?;
        let mut source = self.suite.clone();
        let mut copy = suite.clone();
        for part in Path::new(&self.name().to_string()) {
            std::fs::create_dir(&copy)?;
            for entry in std::fs::read_dir(&source)? {
                let entry = entry?;
                if entry.file_name() != part {
                    symlink(entry.path(), copy.join(entry.file_name()))?;
                }
            }
            source.push(part);
            copy.push(part);
        }
        std::fs::write(copy, trial.input)?;
        Ok((folder, FixedPaths { checkout, suite, kept: scratch.clone(), scratch }))
    }

    fn command(&self, trial: Trial, paths: &FixedPaths, meter: Meter, times_passes: bool) -> Result<StepCommand<'_>> {
        let side = self.sides[trial.side];
        let mut method = Method::of(side.config, meter, 0);
        method.limits.seconds = trial.seconds;
        if !times_passes {
            method.timings.clear();
        }
        StepCommand::new(side, &self.step, &[], paths, &method)
    }

    /// Returns the metrics of one execution.
    pub(crate) async fn measure(
        &self,
        trial: Trial<'_>,
        meter: Meter,
        times_passes: bool,
    ) -> TrialResult<BTreeMap<String, f64>> {
        let (_folder, paths) = self.prepare(trial)?;
        Ok(self
            .command(trial, &paths, meter, times_passes)?
            .execution()
            .measure()
            .await?
            .map_err(|failure| failure.text))
    }

    /// Counts the instructions of an input that the compiler has accepted before.
    pub(crate) async fn count(&self, trial: Trial<'_>, meter: Meter) -> TrialResult<f64> {
        let (_folder, paths) = self.prepare(trial)?;
        Ok(self.command(trial, &paths, meter, false)?.execution().count().await?.map_err(|failure| failure.text))
    }

    /// Runs the compiler under callgrind, on an input that it has accepted before.
    pub(crate) async fn record_calls(&self, trial: Trial<'_>) -> TrialResult<RecordedCalls> {
        let (_folder, paths) = self.prepare(trial)?;
        let recorded = self.new_folder()?;
        let ended = self.command(trial, &paths, Meter::Time, false)?.execution().record_calls(recorded.path()).await?;
        Ok(ended.map(|()| RecordedCalls(recorded)).map_err(|failure| failure.text))
    }

    /// Returns a shell command that compiles `input` as the side does, with the words of `prefix` before the compiler.
    pub(crate) fn shell_command(&self, side: usize, prefix: &str, files: &CommandFiles) -> Result<String> {
        let BuiltCompiler { checkout, config, arguments, .. } = self.sides[side];
        let benchmark = self.suite.join(&self.name().benchmark);
        let paths = [
            ("{checkout}", *checkout),
            ("{suite}", &self.suite),
            ("{benchmark}", &benchmark),
            ("{input}", &files.input),
            ("{output}", &files.output),
            ("{stats}", &files.stats),
        ]
        .map(|(name, path)| (name, path.to_string_lossy().into_owned()));
        let paths = paths.each_ref().map(|(name, path)| (*name, path.as_str()));
        let quote = |word: &str| anyhow::Ok(shlex::try_quote(&fill_placeholders(word, &paths))?.into_owned());
        let mut words = Vec::new();
        for (name, value) in &config.env {
            words.push(format!("export {name}={} &&", quote(value)?));
        }
        words.extend(prefix.split_whitespace().map(String::from));
        for word in config.command.iter().chain(*arguments) {
            let expanded = if word == "{flags}" { &self.step.flags[..] } else { std::slice::from_ref(word) };
            for word in expanded {
                words.push(quote(word)?);
            }
        }
        Ok(format!("(cd {} && {})", quote("{checkout}")?, words.join(" ")))
    }
}

/// The absolute paths for a command that the user runs.
pub(crate) struct CommandFiles {
    pub input: PathBuf,
    pub output: PathBuf,
    pub stats: PathBuf,
}

/// Adds up the executions of the compiler that was built in `checkout`.
pub(crate) async fn read_recorded(executions: Vec<RecordedCalls>, checkout: &Path) -> Result<Profile> {
    let sources = TrackedFiles::of(checkout).await;
    let read = move || {
        valgrind::read_profile(&Vec::from_iter(executions.iter().map(|calls| calls.0.path().to_owned())), &sources)
    };
    tokio::task::spawn_blocking(read).await?
}
