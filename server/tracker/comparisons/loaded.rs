//! Loading what a comparison needs, and judging it. A page loads once and then judges in more than one way.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use anyhow::Result;
use rustc_hash::FxHashMap;

use super::rules::{end_of_noise_history, latest_rounds};
use super::selection::{CompareQuery, SelectedRuns, select_runs};
use crate::analysis::{self, NoiseHistory, Pair};
use crate::db::blob::results::PackedTotals;
use crate::model::{
    Aggregate, Catalog, Change, ChangeKind, CompareOptions, Comparison, Results, RunId, RunStatus, Table, limits,
};
use crate::tracker::changes::{self, StoredChange};
use crate::tracker::commits;
use crate::tracker::context::{Tracker, compute};
use crate::tracker::runs::{self, Detail, RunHeader, RunLayout};

pub(crate) struct LoadedComparison {
    pub(in crate::tracker) selected: SelectedRuns,
    /// If the base was left to the server, the hashes of the unmeasured commits between the two.
    hashes_between: Vec<String>,
    /// The totals of the compared runs.
    totals: HashMap<RunId, Results>,
    /// For each pair, the earlier runs that its noise is estimated from.
    noise_windows: Vec<Vec<RunId>>,
    earlier_totals: FxHashMap<RunId, PackedTotals>,
    /// The changes that were detected between the two commits.
    detected: Vec<StoredChange>,
    /// The project's catalog, with the reader's declarations on top.
    catalog: Arc<Catalog>,
}

impl LoadedComparison {
    pub(crate) fn metric_names(&self) -> Vec<String> {
        let totals = self.selected.pairs.iter().flatten().map(|run| &self.totals[&run.id]);
        analysis::metric_names_of(totals).into_iter().map(String::from).collect()
    }

    /// Returns the names of the metrics, with the steadiest measure of each cost before the others.
    pub(crate) fn steadiest_first(&self) -> Vec<String> {
        let mut steadiest = HashSet::new();
        for pair in &self.selected.pairs {
            steadiest.extend(analysis::steadiest(pair.each_ref().map(|run| &self.totals[&run.id])));
        }
        let mut names = self.metric_names();
        names.sort_by_key(|name| !steadiest.contains(name.as_str()));
        names
    }

    /// Returns the entry that the list of changes has for this table, if it has one.
    pub(crate) fn listed_change(&self, table: &Table) -> Option<&Change> {
        let is_of_table = |stored: &&StoredChange| {
            stored.change.metric_name == table.metric_name
                && stored.stream == table.stream()
                && table.from_config.is_none()
        };
        self.detected.iter().find(is_of_table).map(|stored| &stored.change)
    }

    /// Whether the files of the two runs must be read, or their stored totals are enough.
    fn needs_files(&self, pair: &[RunHeader; 2], options: &CompareOptions) -> bool {
        let project = &self.selected.project;
        let needs_samples = options.details
            || options.aggregate != Aggregate::Best
            || pair.iter().any(|run| run.status == RunStatus::Paired);
        let are_totals_outdated =
            self.catalog != project.catalog || pair.iter().any(|run| run.id <= project.outdated_through);
        let [old, new] = pair.each_ref().map(|run| RunLayout::of(run.shape, &self.totals[&run.id]));
        // Only the files have the text of a program's output.
        let needs_outputs = analysis::outputs_differ(&self.totals[&pair[0].id], &self.totals[&pair[1].id]);
        needs_samples || needs_outputs || are_totals_outdated || !runs::totals_suffice(old, new, false)
    }
}

pub(crate) async fn compare(tracker: &Tracker, project: &str, query: &CompareQuery) -> Result<Comparison> {
    let loaded = load_comparison(tracker, project, query, &query.options.metric_names).await?;
    judge(tracker, loaded, query.options.clone()).await
}

/// The result can be judged in the metrics that `patterns` select, or in all if there are no patterns.
pub(crate) async fn load_comparison(
    tracker: &Tracker,
    project: &str,
    query: &CompareQuery,
    patterns: &[String],
) -> Result<Arc<LoadedComparison>> {
    let mut selected = select_runs(tracker, project, query).await?;
    let SelectedRuns { project, mainline, from, to, pairs, .. } = &mut selected;

    let history = &mainline[..end_of_noise_history(mainline, from.id, to.id)];
    let old_runs = Vec::from_iter(pairs.iter().map(|[old, _]| old));
    let earlier = runs::recent_headers(tracker, history, &old_runs).await?;
    let noise_windows = Vec::from_iter(old_runs.iter().map(|old| runs::noise_window(&earlier, old)));
    let hashes_between = match query.from {
        Some(_) => Vec::new(),
        None => commits::hashes_between(tracker, project.id, mainline, from, to).await?,
    };

    let both_commits = [from.id, to.id];
    let (paired, detected) = tokio::try_join!(
        runs::headers_with_status(tracker.reader(), &both_commits, &[RunStatus::Paired], None),
        changes::sql::between(tracker.reader(), from.id, to.id)
    )?;
    for pair in pairs.iter_mut() {
        if let Some(rounds) = latest_rounds(&pair[0], &pair[1], &paired) {
            *pair = rounds;
        }
    }

    let compared_ids = runs::ids_of(pairs.iter().flatten());
    let earlier_ids = noise_windows.concat();
    let (mut totals, earlier_totals) = tokio::try_join!(
        runs::load_readable(tracker, &compared_ids, Detail::Totals, patterns),
        runs::load_packed_totals(tracker, &earlier_ids)
    )?;
    let catalog = Arc::new(project.catalog.under(&query.options.declared));
    for results in totals.values_mut() {
        results.catalog = catalog.clone();
    }
    Ok(Arc::new(LoadedComparison {
        selected,
        hashes_between,
        totals,
        noise_windows,
        earlier_totals,
        detected,
        catalog,
    }))
}

pub(crate) async fn judge(
    tracker: &Tracker,
    loaded: Arc<LoadedComparison>,
    options: CompareOptions,
) -> Result<Comparison> {
    let options = CompareOptions { most_rows: Some(limits::SERVED_ROWS), ..options };
    let mut detailed_metrics = Vec::new();
    if options.details {
        detailed_metrics = loaded.metric_names();
        detailed_metrics.retain(|name| analysis::is_selected(&options.metric_names, name));
        check_size_of_details(tracker, &loaded, detailed_metrics.len(), &options).await?;
    }
    let with_files =
        runs::ids_of(loaded.selected.pairs.iter().filter(|pair| loaded.needs_files(pair, &options)).flatten());
    let (mut files, earlier_files) = tokio::try_join!(
        runs::load_all(tracker, &with_files, Detail::Files, &options.metric_names),
        load_earlier_files(tracker, &loaded, detailed_metrics)
    )?;
    for run in loaded.selected.pairs.iter().flatten() {
        if let Some(results) = files.get_mut(&run.id) {
            results.catalog = loaded.catalog.clone();
            results.interleaved = run.note.clone();
        }
    }

    compute(move || {
        let SelectedRuns { from, to, pairs, pairing, .. } = &loaded.selected;
        let mut compared = Vec::new();
        for ([old, new], window) in pairs.iter().zip(&loaded.noise_windows) {
            let results = if files.contains_key(&old.id) { &files } else { &loaded.totals };
            let history = NoiseHistory {
                totals: window.iter().filter_map(|id| Some(loaded.earlier_totals.get(id)? as _)).collect(),
                files: window.iter().filter_map(|id| Some(earlier_files.get(id)? as _)).collect(),
            };
            let steps = loaded.detected.iter().filter(|step| {
                step.change.kind == ChangeKind::Step && step.stream == *old.stream && step.stream == *new.stream
            });
            let listed = steps.map(|step| &step.change).collect();
            compared.push(Pair { from: old.with_results(results), to: new.with_results(results), history, listed });
        }
        let mut comparison = analysis::compare(&from.commit.hash, &to.commit.hash, &compared, &options)?;
        pairing.note_in(&mut comparison);
        Ok(Comparison { between: loaded.hashes_between.clone(), ..comparison })
    })
    .await
}

/// Loads these metrics for the files of the earlier runs, from which the noise of each file is estimated.
async fn load_earlier_files(
    tracker: &Tracker,
    loaded: &LoadedComparison,
    mut metric_names: Vec<String>,
) -> Result<HashMap<RunId, Results>> {
    // A counter has no noise to learn from the earlier runs.
    metric_names.retain(|name| !loaded.catalog.metric(name).is_counter());
    if metric_names.is_empty() {
        return Ok(HashMap::new());
    }
    let metric_names = BTreeSet::from_iter(metric_names);
    let is_wanted = Arc::new(move |name: &str| metric_names.contains(name));
    let load = |ids| runs::load_selected_metrics(tracker, ids, Detail::Files, Arc::default(), is_wanted.clone());
    // A connection reads on one core, so two connections read a half each.
    let ids = loaded.noise_windows.concat();
    let (first_half, second_half) = ids.split_at(ids.len() / 2);
    let (mut files, rest) = tokio::try_join!(load(first_half), load(second_half))?;
    files.extend(rest);
    Ok(files)
}

/// Refuses too large a comparison before its files are read.
async fn check_size_of_details(
    tracker: &Tracker,
    loaded: &LoadedComparison,
    metric_count: usize,
    options: &CompareOptions,
) -> Result<()> {
    let mut result_count = 0;
    // It is not yet known how many results a filter leaves, so a filtered comparison is checked only later.
    if options.filter.is_none() {
        for [_, new] in &loaded.selected.pairs {
            let shape = runs::shape(tracker, tracker.reader(), new.shape).await?;
            result_count += shape.map_or(0, |shape| shape.of_files.rows.len());
        }
    }
    analysis::check_size(result_count, 0, metric_count, options)
}
