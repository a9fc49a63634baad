//! The JSON of `hyperfine --export-json`. Each command is a benchmark.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use serde::Deserialize;
use serde_json::Value;

use super::Omissions;
use super::draft::{Draft, Problem};
use crate::model::limits::SAMPLES_PER_VALUE;
use crate::model::{Results, ResultsBuilder, RowName, Run};

/// How far a command's peak memory must be above that of earlier commands to count as its own. Without a margin,
/// commands that use the same memory would have a value in one file and none in the next.
const PEAK_MARGIN: f64 = 1.05;

#[derive(Deserialize)]
pub(super) struct HyperfineReport {
    results: Vec<HyperfineResult>,
}

#[derive(Deserialize)]
struct HyperfineResult {
    command: String,
    times: Vec<f64>,
    /// `user` and `system` are means over the executions, in seconds.
    user: Option<f64>,
    system: Option<f64>,
    #[serde(default)]
    memory_usage_byte: Vec<f64>,
    /// An element is `null` if a signal ended the execution.
    #[serde(default)]
    exit_codes: Vec<Option<i64>>,
    #[serde(default)]
    parameters: BTreeMap<String, Value>,
}

/// Reduces the samples to the allowed number, since hyperfine runs a quick command thousands of times. Evenly spaced
/// quantiles keep the least, the median and the greatest sample.
fn thinned(mut samples: Vec<f64>) -> Vec<f64> {
    if samples.len() <= SAMPLES_PER_VALUE {
        return samples;
    }
    samples.sort_by(f64::total_cmp);
    (0..SAMPLES_PER_VALUE).map(|rank| samples[rank * (samples.len() - 1) / (SAMPLES_PER_VALUE - 1)]).collect()
}

impl HyperfineResult {
    fn add_to(self, draft: &mut Draft, name: &str) -> Result<(), Problem> {
        if let Some(code) = self.exit_codes.iter().find(|&&code| code != Some(0)) {
            let error = code.map_or("a signal ended it".into(), |code| format!("it exited with status {code}"));
            return draft.fail(name, None, &error);
        }
        let metrics = [
            ("wall-time", self.times),
            ("user_time", Vec::from_iter(self.user)),
            ("system_time", Vec::from_iter(self.system)),
            ("max-rss", self.memory_usage_byte.iter().map(|bytes| bytes / 1024.0).collect()),
        ];
        for (metric_name, samples) in metrics {
            for value in thinned(samples) {
                draft.add(name, None, metric_name, value)?;
            }
        }
        Ok(())
    }
}

impl HyperfineReport {
    pub fn into_draft(mut self, omissions: &mut Omissions) -> Result<Draft, Problem> {
        let names = self.names();
        self.drop_inherited_memory(&names, omissions);
        let mut draft = Draft::default();
        for (index, (command, name)) in self.results.into_iter().zip(&names).enumerate() {
            command.add_to(&mut draft, name).map_err(|problem| format!("results[{index}]: {problem}"))?;
        }
        Ok(draft)
    }

    /// A distinct name for each result. One command may appear several times, as when only `--prepare` uses a
    /// parameter. The parameters that differ then tell the results apart. If they do not, a number is added.
    fn names(&self) -> Vec<String> {
        let mut first_of_command: HashMap<&str, &HyperfineResult> = HashMap::new();
        let mut varied: HashMap<&str, BTreeSet<&String>> = HashMap::new();
        for result in &self.results {
            let first = *first_of_command.entry(&result.command).or_insert(result);
            let differing = result.parameters.iter().filter(|&(key, value)| first.parameters.get(key) != Some(value));
            varied.entry(&result.command).or_default().extend(differing.map(|(key, _)| key));
        }
        let mut counts: HashMap<String, usize> = HashMap::new();
        let name = |result: &HyperfineResult| {
            let parameters = result.parameters.iter().filter(|(key, _)| varied[result.command.as_str()].contains(key));
            let parameters = Vec::from_iter(parameters.map(|(key, value)| match value {
                Value::String(text) => format!("{key} = {text}"),
                other => format!("{key} = {other}"),
            }));
            let mut name = result.command.clone();
            if !parameters.is_empty() {
                name += &format!(" ({})", parameters.join(", "));
            }
            let name = name.replace(char::is_control, " ");
            let count = counts.entry(name.clone()).or_default();
            *count += 1;
            if *count == 1 { name } else { format!("{name} #{count}") }
        };
        self.results.iter().map(name).collect()
    }

    /// hyperfine asks the system for the peak of all its children so far, so a light command inherits the peak of a
    /// heavy one before it. If the figures ever fall, they are from a version that measures each command alone.
    fn drop_inherited_memory(&mut self, names: &[String], omissions: &mut Omissions) {
        // On Windows, hyperfine writes 0.
        for result in &mut self.results {
            result.memory_usage_byte.retain(|&bytes| bytes != 0.0);
        }
        if !self.results.iter().flat_map(|result| &result.memory_usage_byte).is_sorted() {
            return;
        }
        let mut earlier_peak = 0.0;
        for (result, name) in self.results.iter_mut().zip(names) {
            let samples = &mut result.memory_usage_byte;
            let (Some(&least), Some(&greatest)) = (samples.first(), samples.last()) else { continue };
            if least <= earlier_peak * PEAK_MARGIN {
                samples.clear();
                omissions.add("hyperfine's peak memory of an earlier command", format!("max-rss of {name}"));
            }
            earlier_peak = greatest;
        }
    }
}

/// The command and the parameters in a name that [`HyperfineReport::names`] has made.
fn split_parameters(name: &str) -> Option<(&str, &str)> {
    name.strip_suffix(')')?.rsplit_once(" (").filter(|(_, parameters)| parameters.contains(" = "))
}

/// Pairs the rows of a command whose parameters the user has changed between two runs. That is the case if each run has
/// exactly one set of parameters that the other run lacks. Both rows get one name, which shows the change: `make (jobs
/// = 4 → jobs = 8)`.
pub(crate) fn pair_changed_parameters(old: &mut Run, new: &mut Run) {
    // By command, the parameters that only the old run has, and those that only the new one has.
    let mut unpaired: BTreeMap<&str, [Vec<&str>; 2]> = BTreeMap::new();
    for (side, (own, other)) in [(&old.results, &new.results), (&new.results, &old.results)].into_iter().enumerate() {
        let lone = own.names.iter().filter(|name| other.row(name).is_none());
        for (command, parameters) in lone.filter_map(|name| split_parameters(&name.benchmark)) {
            unpaired.entry(command).or_default()[side].push(parameters);
        }
    }
    let mut renames = HashMap::new();
    for (command, [from, to]) in unpaired {
        if let ([from], [to]) = (&from[..], &to[..]) {
            for parameters in [from, to] {
                renames.insert(format!("{command} ({parameters})"), format!("{command} ({from} → {to})"));
            }
        }
    }
    if !renames.is_empty() {
        old.results = renamed(&old.results, &renames);
        new.results = renamed(&new.results, &renames);
    }
}

fn renamed(results: &Results, renames: &HashMap<String, String>) -> Results {
    let rename = |name: &RowName| renames.get(&name.benchmark).map_or(name.clone(), |new| RowName::of_benchmark(new));
    let unsorted = Results { names: results.names.iter().map(rename).collect(), ..results.clone() };
    let mut builder = ResultsBuilder::default();
    builder.add_all(&unsorted);
    builder.finish()
}
