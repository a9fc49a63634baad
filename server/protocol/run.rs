//! A run as JSON, and the rules that span more than one of its fields.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::fields::{AtMost, Metrics, Name, Samples, Text, Time, Values};
use crate::model::{Commit, DEFAULT_NAME, Declaration, Results, ResultsBuilder, RowName, Run, Stream, limits};

#[derive(Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields, expecting = "a run: an object with `commit` and `results`")]
#[schema(as = Run)]
pub(crate) struct RunDocument {
    #[schema(value_type = CommitDocument)]
    commit: Option<CommitDocument>,
    /// By default `default`.
    config: Option<Name>,
    /// A label for a kind of machine, by default `default`.
    machine: Option<Name>,
    /// The conditions of the run. Runs whose setups differ get no verdict.
    #[schema(value_type = Option<BTreeMap<String, Text>>)]
    setup: Option<BTreeMap<Name, Text>>,
    /// Declarations, by the name of a metric.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<BTreeMap<String, Declaration>>)]
    metrics: Option<BTreeMap<Name, Declaration>>,
    /// Any text that is the same for two runs which took turns at every file, so that their samples form pairs.
    #[serde(skip_serializing_if = "Option::is_none")]
    interleaved: Option<Name>,
    #[schema(value_type = Vec<ResultDocument>)]
    results: AtMost<ResultDocument, { limits::RESULTS_PER_RUN }>,
}

#[derive(Clone, Default, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields, expecting = "an object with a `hash`")]
#[schema(as = Commit)]
pub(crate) struct CommitDocument {
    /// Any name of a revision.
    #[schema(value_type = Name)]
    hash: Option<Name>,
    #[serde(skip_serializing_if = "Option::is_none")]
    parent: Option<Name>,
    #[serde(skip_serializing_if = "Option::is_none")]
    branch: Option<Name>,
    #[serde(skip_serializing_if = "Option::is_none")]
    time: Option<Time>,
    #[serde(skip_serializing_if = "Option::is_none")]
    author: Option<Text>,
    #[serde(skip_serializing_if = "Option::is_none")]
    subject: Option<Text>,
}

#[derive(Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields, expecting = "a result: an object with `benchmark` and `metrics`")]
#[schema(as = Result)]
struct ResultDocument {
    benchmark: Name,
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<Name>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<BTreeMap<String, Values>>)]
    metrics: Option<Metrics>,
    /// In place of `metrics`, for a result that failed.
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<Text>,
}

/// A run, or an array of them.
#[derive(Serialize, ToSchema)]
#[serde(untagged)]
pub(crate) enum Submission {
    One(Box<RunDocument>),
    Many(Vec<RunDocument>),
}

/// Names given on the command line, which take the place of a file's own.
#[derive(Default)]
pub(crate) struct Overrides {
    pub commit: Option<String>,
    pub config: Option<String>,
    pub machine: Option<String>,
}

impl RunDocument {
    /// An error starts with the path of the field at fault. `unnamed` is the commit of a run that names none.
    pub(crate) fn into_run(self, overrides: &Overrides, unnamed: Option<&str>) -> Result<Run, String> {
        let commit = self.commit.unwrap_or_default();
        let given = overrides.commit.as_deref().or(unnamed.filter(|_| commit.hash.is_none()));
        let commit = commit.into_commit(given)?;
        let setup = self.setup.unwrap_or_default();
        if setup.len() > limits::SETUP_KEYS {
            return Err(format!("setup: has {} keys; the limit is {}", setup.len(), limits::SETUP_KEYS));
        }
        if self.results.0.is_empty() {
            return Err("results: is empty; a run needs at least one".into());
        }
        let mut builder = ResultsBuilder::default();
        for (result, index) in self.results.0.into_iter().zip(0..) {
            result.add_to(&mut builder, index).map_err(|problem| format!("results[{index}].{problem}"))?;
        }
        let declarations = self.metrics.unwrap_or_default();
        if declarations.len() > limits::METRICS_PER_RUN {
            return Err(format!("metrics: declares {}; the limit is {}", declarations.len(), limits::METRICS_PER_RUN));
        }
        for (Name(metric), declaration) in declarations {
            declaration.check().map_err(|problem| format!("metrics.{metric}.{problem}"))?;
            builder.declare(&metric, declaration);
        }
        let results = Results { interleaved: self.interleaved.map(|name| name.0), ..builder.finish() };
        if results.columns.len() > limits::METRICS_PER_RUN {
            let (count, limit) = (results.columns.len(), limits::METRICS_PER_RUN);
            return Err(format!("results: name {count} different metrics; the limit is {limit}"));
        }
        let name = |given: &Option<String>, own: Option<Name>| {
            given.clone().or(own.map(|name| name.0)).unwrap_or_else(|| DEFAULT_NAME.into())
        };
        Ok(Run {
            commit,
            stream: Stream {
                config: name(&overrides.config, self.config),
                machine: name(&overrides.machine, self.machine),
            },
            setup: setup.into_iter().map(|(key, value)| (key.0, value.0)).collect(),
            results,
        })
    }
}

impl From<&Commit> for CommitDocument {
    fn from(commit: &Commit) -> CommitDocument {
        CommitDocument {
            hash: Some(Name(commit.hash.clone())),
            parent: commit.parent.clone().map(Name),
            branch: commit.branch.clone().map(Name),
            time: commit.time.map(Time),
            author: commit.author.clone().map(Text),
            subject: commit.subject.clone().map(Text),
        }
    }
}

impl CommitDocument {
    pub(crate) fn into_commit(self, given: Option<&str>) -> Result<Commit, String> {
        let hash = match (given, self.hash) {
            // The parent, subject and the rest describe the file's commit, not the given one.
            (Some(given), Some(own)) if given != own.0 => {
                return Ok(Commit { hash: given.into(), ..Commit::default() });
            }
            (_, Some(own)) => own.0,
            (Some(given), None) => given.into(),
            (None, None) => return Err("commit.hash: is missing; name the revision that was measured".into()),
        };
        let parent = self.parent.map(|name| name.0);
        if parent.as_ref() == Some(&hash) {
            return Err("commit.parent: a commit cannot be its own parent".into());
        }
        Ok(Commit {
            hash,
            parent,
            branch: self.branch.map(|name| name.0),
            time: self.time.map(|time| time.0),
            author: self.author.map(|text| text.0),
            subject: self.subject.map(|text| text.0),
        })
    }
}

impl ResultDocument {
    fn add_to(self, builder: &mut ResultsBuilder, index: u32) -> Result<(), String> {
        let name = RowName { benchmark: self.benchmark.0, file: self.file.map(|name| name.0) };
        let row = builder.row(name.clone());
        if row != index {
            return Err(format!("benchmark: `{name}` is already results[{row}]; give repeated samples as a list"));
        }
        let metrics = self.metrics.map(|metrics| metrics.0).unwrap_or_default();
        match self.error {
            Some(error) if error.0.is_empty() => return Err("error: is empty; leave it out unless it failed".into()),
            Some(error) => builder.fail(row, error.0),
            None if metrics.is_empty() => return Err("metrics: a result needs at least one, or an `error`".into()),
            None => {}
        }
        for (Name(metric), Samples(samples)) in &metrics {
            let checked = samples.iter().try_for_each(|&value| limits::check_value(metric, value));
            checked.map_err(|problem| format!("metrics.{metric}: {problem}"))?;
            builder.add(row, metric, samples);
        }
        Ok(())
    }
}

impl From<&Run> for RunDocument {
    fn from(Run { commit, stream, setup, results }: &Run) -> RunDocument {
        let documents = results.names.iter().zip(0..).map(|(name, row)| ResultDocument {
            benchmark: Name(name.benchmark.clone()),
            file: name.file.clone().map(Name),
            metrics: None,
            error: results.failures.get(&row).cloned().map(Text),
        });
        let mut documents: Vec<ResultDocument> = documents.collect();
        for (metric, column) in &results.columns {
            for (row, samples) in column.cells() {
                let metrics = documents[row as usize].metrics.get_or_insert_default();
                metrics.0.push((Name(metric.clone()), Samples(samples.to_vec())));
            }
        }
        let declared = results.catalog.of_metrics(results.columns.keys());
        let declared = BTreeMap::from_iter(declared.declarations().map(|(name, it)| (Name(name.clone()), it.clone())));
        RunDocument {
            metrics: Some(declared).filter(|declared| !declared.is_empty()),
            interleaved: results.interleaved.clone().map(Name),
            commit: Some(commit.into()),
            config: Some(Name(stream.config.clone())),
            machine: Some(Name(stream.machine.clone())),
            setup: Some(setup.iter().map(|(key, value)| (Name(key.clone()), Text(value.clone()))).collect()),
            results: AtMost(documents),
        }
    }
}
