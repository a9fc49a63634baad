//! A run that is being read from another tool's file. It is held to the limits of our own format.

use std::collections::HashMap;

use crate::model::{Commit, DEFAULT_NAME, Declaration, ResultsBuilder, RowName, Run, Setup, Stream, limits};
use crate::protocol::Overrides;

/// What is wrong with a file. The caller adds where in the file the problem is.
pub(super) type Problem = String;

/// The commit, config and machine that a file names.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Identity {
    pub commit: Option<String>,
    pub config: Option<String>,
    pub machine: Option<String>,
}

#[derive(Default)]
pub(super) struct Draft {
    pub identity: Identity,
    /// What the file says of its commit, apart from the hash.
    pub about: Commit,
    pub setup: Setup,
    results: ResultsBuilder,
    /// The number of samples, by metric and row.
    counts: HashMap<String, HashMap<u32, usize>>,
    has_failures: bool,
}

pub(super) fn checked_name(what: &str, name: &str) -> Result<String, Problem> {
    limits::check_name(name.trim()).map(|()| name.trim().to_owned()).map_err(|problem| format!("the {what} {problem}"))
}

impl Draft {
    pub fn new(identity: Identity) -> Draft {
        Draft { identity, ..Draft::default() }
    }

    fn row(&mut self, benchmark: &str, file: Option<&str>) -> Result<u32, Problem> {
        let file = file.map(|file| checked_name("file's name", file)).transpose()?;
        let row = self.results.row(RowName { benchmark: checked_name("benchmark's name", benchmark)?, file });
        if row as usize >= limits::RESULTS_PER_RUN {
            return Err(format!("a run has at most {} results", limits::RESULTS_PER_RUN));
        }
        Ok(row)
    }

    /// A value that is given again is another sample.
    pub fn add(&mut self, benchmark: &str, file: Option<&str>, metric_name: &str, value: f64) -> Result<(), Problem> {
        let row = self.row(benchmark, file)?;
        let metric_name = checked_name("metric's name", metric_name)?;
        crate::model::check_value(&metric_name, value).map_err(|problem| format!("{metric_name} {problem}"))?;
        self.results.add(row, &metric_name, &[value]);
        let count = self.counts.entry(metric_name).or_default().entry(row).or_default();
        *count += 1;
        if *count > limits::SAMPLES_PER_VALUE {
            return Err(format!("a value has at most {} samples", limits::SAMPLES_PER_VALUE));
        }
        if self.counts.len() > limits::METRICS_PER_RUN {
            return Err(format!("a run has at most {} metrics", limits::METRICS_PER_RUN));
        }
        Ok(())
    }

    pub fn fail(&mut self, benchmark: &str, file: Option<&str>, error: &str) -> Result<(), Problem> {
        limits::check_text(error).map_err(|problem| format!("the error {problem}"))?;
        let row = self.row(benchmark, file)?;
        self.results.fail(row, error.to_owned());
        self.has_failures = true;
        Ok(())
    }

    pub fn declare(&mut self, metric_name: &str, declaration: Declaration) {
        self.results.declare(metric_name, declaration);
    }

    pub fn is_empty(&self) -> bool {
        self.counts.is_empty() && !self.has_failures
    }

    /// `unnamed` is the commit to use if neither the file nor `overrides` names one.
    pub fn finish(self, overrides: &Overrides, unnamed: Option<&str>) -> Result<Run, Problem> {
        if self.is_empty() {
            return Err("it holds no measurements".into());
        }
        let Identity { commit, config, machine } = self.identity;
        let name = |what, given: &Option<String>, own: Option<String>, otherwise: Option<&str>| {
            given.as_deref().or(own.as_deref()).or(otherwise).map(|name| checked_name(what, name)).transpose()
        };
        // The file's description belongs to the file's commit, so it is dropped if `overrides` names another commit.
        let is_replaced = commit.is_some() && overrides.commit.is_some() && commit != overrides.commit;
        let about = if is_replaced { Commit::default() } else { self.about };
        let hash = name("commit", &overrides.commit, commit, unnamed)?;
        let hash = hash.ok_or(
            "it does not say which commit was measured; name that with --commit, or in a table's column `commit`",
        )?;
        let config = name("config", &overrides.config, config, Some(DEFAULT_NAME))?.unwrap_or_default();
        let machine = name("machine", &overrides.machine, machine, Some(DEFAULT_NAME))?.unwrap_or_default();
        let commit = Commit { hash, ..about };
        let stream = Stream { config, machine };
        Ok(Run { commit, stream, setup: self.setup, results: self.results.finish() })
    }
}
