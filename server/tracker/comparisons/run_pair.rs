//! The two runs behind one table of a comparison, and all the metrics of one of their files.

use std::sync::Arc;

use anyhow::Result;

use super::loaded::{compare, load_comparison};
use super::selection::{CompareQuery, SelectedRuns, select_runs};
use crate::analysis::metric_names_of;
use crate::model::{Catalog, Commit, CompareOptions, Delta, ErrorCode, Results, RowName, Setup, Stream};
use crate::tracker::context::Tracker;
use crate::tracker::projects::{self, Project};
use crate::tracker::runs::{self, Detail, RunHeader};

/// In each array, the old side comes first.
pub(crate) struct RunPair {
    pub(in crate::tracker) project: Project,
    pub commits: [Commit; 2],
    pub(in crate::tracker) runs: [RunHeader; 2],
}

impl RunPair {
    pub(crate) fn streams(&self) -> [&Stream; 2] {
        self.runs.each_ref().map(|run| &*run.stream)
    }

    /// The setup of the new run.
    pub(crate) fn setup(&self) -> &Setup {
        &self.runs[1].setup
    }

    /// Returns the query that compares exactly these two runs.
    pub(crate) fn query(&self, options: CompareOptions) -> CompareQuery {
        let [from, to] = self.commits.each_ref().map(|commit| Some(commit.hash.clone()));
        let [from_config, to_config] = self.streams().map(|stream| Some(stream.config.clone()));
        CompareQuery { from, to, from_config, to_config, machine: Some(self.runs[1].stream.machine.clone()), options }
    }
}

/// The query must name both commits. If it leaves the config or the machine open, the first pair of runs is taken.
pub(crate) async fn run_pair(tracker: &Tracker, project: &str, query: &CompareQuery) -> Result<RunPair> {
    Ok(run_pairs(tracker, project, query).await?.swap_remove(0))
}

/// Returns a pair for each config and machine that the query selects. There is at least one.
pub(crate) async fn run_pairs(tracker: &Tracker, project: &str, query: &CompareQuery) -> Result<Vec<RunPair>> {
    if query.from.is_none() || query.to.is_none() {
        projects::get(tracker, project).await?;
        return Err(ErrorCode::Invalid.with_message("from, to: name both commits, or follow a comparison's link"));
    }
    let SelectedRuns { project, from, to, pairs, .. } = select_runs(tracker, project, query).await?;
    let commits = [from.commit, to.commit];
    Ok(pairs.into_iter().map(|runs| RunPair { project: project.clone(), commits: commits.clone(), runs }).collect())
}

/// Returns the metric that a page shows of these runs unless it is asked for another.
pub(crate) async fn default_metric_of(tracker: &Tracker, project: &str, pair: &RunPair) -> Result<Option<String>> {
    let loaded = load_comparison(tracker, project, &pair.query(CompareOptions::default()), &[]).await?;
    Ok(projects::default_metric(tracker, project, &loaded.steadiest_first()).map(String::from))
}

pub(crate) struct FileMetrics {
    /// Every metric, apart from the counters that are the same on both sides.
    pub deltas: Vec<(String, Delta)>,
    pub catalog: Arc<Catalog>,
    /// How many counters other than zero are left out because they are the same on both sides.
    pub equal_counters: usize,
    pub failures: [Option<String>; 2],
    /// The parts of the setup that differ.
    pub mismatched: Vec<String>,
}

/// Returns the metrics to judge for one row, and how many counters are left out because they are equal.
fn metrics_to_judge(runs: [&Results; 2], name: &RowName) -> (Vec<String>, usize) {
    let mut metric_names = Vec::new();
    let mut equal_counters = 0;
    for metric_name in metric_names_of(runs) {
        let [old, new] = runs.map(|run| run.row(name).map_or(&[][..], |row| run.view(metric_name).samples(row)));
        let are_all_equal = old.iter().chain(new).all(|value| old.first() == Some(value) && new.first() == Some(value));
        if runs[1].metric(metric_name).is_counter() && are_all_equal {
            equal_counters += usize::from(old.iter().any(|&value| value != 0.0));
        } else if !old.is_empty() || !new.is_empty() {
            metric_names.push(metric_name.to_owned());
        }
    }
    (metric_names, equal_counters)
}

/// Compares every metric of a file, or of a benchmark's own result.
pub(crate) async fn file_metrics(
    tracker: &Tracker,
    pair: &RunPair,
    name: &RowName,
    options: CompareOptions,
) -> Result<FileMetrics> {
    let loaded = runs::load_all(tracker, &runs::ids_of(&pair.runs), Detail::Files, &[]).await?;
    let runs = pair.runs.each_ref().map(|run| &loaded[&run.id]);
    if runs.iter().all(|run| run.row(name).is_none()) {
        return Err(ErrorCode::NotFound.with_message(format!("neither run has `{name}`")));
    }
    let (metric_names, equal_counters) = metrics_to_judge(runs, name);
    let mut metrics = FileMetrics {
        deltas: Vec::new(),
        catalog: runs[1].catalog.clone(),
        equal_counters,
        failures: runs.map(|run| run.failures.get(&run.row(name)?).cloned()),
        mismatched: Vec::new(),
    };
    if metric_names.is_empty() {
        return Ok(metrics);
    }
    let filter = Some(format!("^{}$", regex_lite::escape(&name.benchmark)).parse()?);
    let options = CompareOptions { metric_names, details: name.file.is_some(), filter, shortest: None, ..options };
    for table in compare(tracker, &pair.project.name, &pair.query(options)).await?.tables {
        let Some(row) = table.rows.iter().find(|row| row.benchmark == name.benchmark) else { continue };
        let file = row.files.iter().flatten().find(|file| name.file.as_ref() == Some(&file.file));
        metrics.deltas.push((table.metric_name, file.map_or(row.delta, |file| file.delta)));
        for part in table.mismatched {
            if !metrics.mismatched.contains(&part) {
                metrics.mismatched.push(part);
            }
        }
    }
    Ok(metrics)
}
