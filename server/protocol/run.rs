//! A run as JSON, and the rules that span more than one of its fields.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::fields::{AtMost, Metrics, Name, Samples, Text, Time, Values};
use crate::model::{
    Commit, DEFAULT_NAME, Declaration, Program, RUN_ROW, Results, ResultsBuilder, RowName, Run, Stream, limits,
};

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
    /// Any text. Two runs with the same text were measured in interleaved rounds, so that their samples form pairs.
    #[serde(skip_serializing_if = "Option::is_none")]
    interleaved: Option<Name>,
    /// The generated programs that were run, by benchmark.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<BTreeMap<String, Program>>)]
    programs: Option<BTreeMap<Name, Program>>,
    #[serde(skip_serializing_if = "AtMost::is_empty")]
    #[schema(value_type = Vec<ResultDocument>, required = true)]
    results: AtMost<ResultDocument, { limits::RESULTS_PER_RUN }>,
    /// Values by metric, in place of the results' own `metrics`. With many metrics, that takes far less room.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<Vec<ColumnDocument>>)]
    columns: Option<AtMost<ColumnDocument, { limits::METRICS_PER_RUN }>>,
}

#[derive(Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields, expecting = "a column: an object with `metric` and `values`")]
#[schema(as = Column)]
struct ColumnDocument {
    metric: Name,
    /// The index of each value's result, in ascending order. By default 0, 1, 2 and so on.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<Vec<u32>>)]
    results: Option<AtMost<u32, { limits::RESULTS_PER_RUN }>>,
    #[schema(value_type = Vec<Values>)]
    values: AtMost<Samples, { limits::RESULTS_PER_RUN }>,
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
#[expect(dead_code, reason = "it only describes what `read_runs` reads")]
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
        let mut is_filled = Vec::new();
        for (result, index) in self.results.0.into_iter().zip(0..) {
            is_filled
                .push(result.add_to(&mut builder, index).map_err(|problem| format!("results[{index}].{problem}"))?);
        }
        for (index, column) in self.columns.into_iter().flat_map(|columns| columns.0).enumerate() {
            column.add_to(&mut builder, &mut is_filled).map_err(|problem| format!("columns[{index}].{problem}"))?;
        }
        if let Some(index) = is_filled.iter().position(|is_filled| !is_filled) {
            return Err(format!("results[{index}].metrics: a result needs at least one, or an `error`"));
        }
        let declarations = self.metrics.unwrap_or_default();
        if declarations.len() > limits::METRICS_PER_RUN {
            return Err(format!("metrics: declares {}; the limit is {}", declarations.len(), limits::METRICS_PER_RUN));
        }
        for (Name(metric), declaration) in declarations {
            declaration.check().map_err(|problem| format!("metrics.{metric}.{problem}"))?;
            builder.declare(&metric, declaration);
        }
        for (Name(benchmark), program) in self.programs.unwrap_or_default() {
            builder.add_program(&benchmark, &program);
        }
        let results = Results { interleaved: self.interleaved.map(|name| name.0), ..builder.finish() };
        for (benchmark, program) in &results.programs {
            check_program(&results, benchmark, program)
                .map_err(|problem| format!("programs.{benchmark}: {problem}"))?;
        }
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

fn check_program(results: &Results, benchmark: &str, program: &Program) -> Result<(), String> {
    if results.row(&RowName::new(benchmark, RUN_ROW)).is_none() {
        return Err(format!("the benchmark has no result whose file is `{RUN_ROW}`"));
    }
    for digest in program.digest.iter().chain(program.output.iter().map(|output| &output.digest)) {
        limits::check_name(digest).map_err(|problem| format!("a digest {problem}"))?;
    }
    let text = program.output.as_ref().map_or("", |output| &output.text);
    limits::check_text(text).map_err(|problem| format!("the output {problem}"))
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
    /// Returns whether it has a value or an error.
    fn add_to(self, builder: &mut ResultsBuilder, index: u32) -> Result<bool, String> {
        let name = RowName { benchmark: self.benchmark.0, file: self.file.map(|name| name.0) };
        let row = builder.row(name.clone());
        if row != index {
            return Err(format!("benchmark: `{name}` is already results[{row}]; give repeated samples as a list"));
        }
        let metrics = self.metrics.map(|metrics| metrics.0).unwrap_or_default();
        let is_filled = self.error.is_some() || !metrics.is_empty();
        match self.error {
            Some(error) if error.0.is_empty() => return Err("error: is empty; leave it out unless it failed".into()),
            Some(error) => builder.fail(row, error.0),
            None => {}
        }
        for (Name(metric), Samples(samples)) in &metrics {
            let checked = samples.iter().try_for_each(|&value| crate::model::check_value(metric, value));
            checked.map_err(|problem| format!("metrics.{metric}: {problem}"))?;
            builder.add(row, metric, samples);
        }
        Ok(is_filled)
    }
}

impl RunDocument {
    /// Returns the document of the run without its results.
    pub(super) fn head_of(Run { commit, stream, setup, results }: &Run) -> RunDocument {
        let declared = results.catalog.of_metrics(results.columns.keys());
        let declared = BTreeMap::from_iter(
            declared.declarations().map(|(name, declaration)| (Name(name.clone()), declaration.clone())),
        );
        let programs = results.programs.iter().map(|(benchmark, program)| (Name(benchmark.clone()), program.clone()));
        RunDocument {
            programs: if results.programs.is_empty() { None } else { Some(programs.collect()) },
            metrics: Some(declared).filter(|declared| !declared.is_empty()),
            interleaved: results.interleaved.clone().map(Name),
            commit: Some(commit.into()),
            config: Some(Name(stream.config.clone())),
            machine: Some(Name(stream.machine.clone())),
            setup: Some(setup.iter().map(|(key, value)| (Name(key.clone()), Text(value.clone()))).collect()),
            results: AtMost(Vec::new()),
            columns: None,
        }
    }
}

impl ColumnDocument {
    /// `has_values` has an entry for each result.
    fn add_to(self, builder: &mut ResultsBuilder, has_values: &mut [bool]) -> Result<(), String> {
        let (Name(metric), AtMost(values)) = (self.metric, self.values);
        let rows = self.results.map_or_else(|| Vec::from_iter(0..values.len() as u32), |rows| rows.0);
        if rows.len() != values.len() || !rows.is_sorted_by(|a, b| a < b) {
            return Err("results: must ascend, and be as many as the values".into());
        }
        for (row, Samples(samples)) in rows.into_iter().zip(values) {
            *has_values.get_mut(row as usize).ok_or_else(|| format!("results: there is no result {row}"))? = true;
            let checked = samples.iter().try_for_each(|&value| crate::model::check_value(&metric, value));
            checked.map_err(|problem| format!("values: {problem}"))?;
            builder.add(row, &metric, &samples);
        }
        Ok(())
    }
}
