//! The slow way to fill the history table, which works for any runs: a whole comparison for each cell.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use anyhow::Result;

use super::table::{HistoryCell, HistoryTable, nearby_ranges};
use crate::analysis::{self, LEAST_HISTORY_RUNS, NoiseHistory, Pair, share_a_series};
use crate::model::{CommitId, FailureState, Results, RowName, RunId, RunStatus, Stream};
use crate::tracker::comparisons::prefer_comparable_runs;
use crate::tracker::context::{Tracker, compute};
use crate::tracker::runs::{self, Detail, RunHeader, RunLayout};

/// What is compared for one cell.
struct CellComparison {
    /// Either run may be one that was set aside, if that has the other's setup.
    old: RunHeader,
    new: RunHeader,
    /// The run before, which tells new failures from inherited ones. It is usually the same as `old`.
    previous: RunHeader,
    is_base_before_failure: bool,
    noise_window: Vec<RunId>,
    needs_files: bool,
}

/// Fills the cells that `table` lacks at these ascending `positions` of `history`.
pub(super) async fn fill_from_runs(
    tracker: &Tracker,
    table: &mut HistoryTable,
    history: &[CommitId],
    positions: &[usize],
    metric_name: &str,
) -> Result<()> {
    for range in nearby_ranges(positions) {
        let shown = &history[range.clone()];
        let positions: HashMap<CommitId, usize> = shown.iter().copied().zip(range.clone()).collect();
        for (run, cell) in compare_runs(tracker, &history[..*range.start()], shown, metric_name).await? {
            table.entry(Stream::clone(&run.stream)).or_default().entry(positions[&run.commit]).or_insert(cell);
        }
    }
    Ok(())
}

/// Returns a cell for each run of the `shown` commits, which follow the `earlier` commits.
async fn compare_runs(
    tracker: &Tracker,
    earlier: &[CommitId],
    shown: &[CommitId],
    metric_name: &str,
) -> Result<Vec<(RunHeader, HistoryCell)>> {
    let shown_runs = runs::current_headers(tracker, shown).await?;
    let oldest_of_each_stream = BTreeMap::from_iter(shown_runs.iter().rev().map(|run| (&*run.stream, run)));
    let mut all_runs =
        runs::recent_headers(tracker, earlier, &Vec::from_iter(oldest_of_each_stream.into_values())).await?;
    let first_shown = all_runs.len();
    all_runs.extend(shown_runs.iter().cloned());
    let commits = Vec::from_iter(BTreeSet::from_iter(all_runs.iter().map(|run| run.commit)));
    let aside = runs::headers_with_status(tracker.reader(), &commits, &[RunStatus::Aside], None).await?;

    let patterns = [metric_name.to_owned()];
    let totals =
        runs::load_readable(tracker, &runs::ids_of(all_runs.iter().chain(&aside)), Detail::Totals, &patterns).await?;
    let comparisons = Vec::from_iter(
        (first_shown..all_runs.len()).map(|index| plan_cell(&all_runs[..index], &all_runs[index], &aside, &totals)),
    );
    let with_files = comparisons
        .iter()
        .flatten()
        .filter(|cell| cell.needs_files)
        .flat_map(|cell| [cell.old.id, cell.previous.id, cell.new.id]);
    let files =
        runs::load_readable(tracker, &Vec::from_iter(BTreeSet::from_iter(with_files)), Detail::Files, &patterns)
            .await?;

    let [metric_name] = patterns;
    compute(move || {
        let cells = shown_runs.into_iter().zip(&comparisons).map(|(run, comparison)| {
            let cell = match comparison {
                Some(comparison) => comparison.cell(&metric_name, &totals, &files),
                None => HistoryCell { still_failing: totals[&run.id].failures.len(), ..HistoryCell::default() },
            };
            (run, cell)
        });
        Ok(cells.collect())
    })
    .await
}

impl CellComparison {
    fn cell(
        &self,
        metric_name: &str,
        totals: &HashMap<RunId, Results>,
        files: &HashMap<RunId, Results>,
    ) -> HistoryCell {
        let results = if self.needs_files { files } else { totals };
        let history =
            NoiseHistory { totals: self.noise_window.iter().map(|id| &totals[id] as _).collect(), files: Vec::new() };
        let pair = Pair {
            from: self.old.with_results(results),
            to: self.new.with_results(results),
            history,
            listed: Vec::new(),
        };
        let moves = analysis::overall_move(metric_name, &pair);
        let failures = analysis::failures(&Pair { from: self.previous.with_results(results), ..pair });
        let benchmarks = |state| {
            let failures = failures.iter().filter(|failure| failure.state == state);
            BTreeSet::from_iter(failures.map(|failure| &failure.name.benchmark))
        };
        let newly_failing = benchmarks(FailureState::New);
        HistoryCell {
            base: Some(self.old.commit),
            is_base_before_failure: self.is_base_before_failure,
            moves,
            newly_failing: newly_failing.len(),
            still_failing: benchmarks(FailureState::Persistent).difference(&newly_failing).count(),
        }
    }
}

/// If `run` fixes benchmarks that failed in the `previous` run, returns the last of the `earlier` runs in which they
/// worked. Only that run can show a slowdown that arrives with the fix.
fn last_good_run<'a>(
    earlier: &'a [RunHeader],
    previous: &RunHeader,
    run: &RunHeader,
    totals: &HashMap<RunId, Results>,
) -> Option<&'a RunHeader> {
    let works = |run: &RunHeader, benchmark: &RowName| {
        let totals = &totals[&run.id];
        totals.row(benchmark).is_some_and(|row| !totals.failures.contains_key(&row))
    };
    let failed = &totals[&previous.id];
    let failed = failed.failures.keys().map(|&row| &failed.names[row as usize]);
    let fixed = Vec::from_iter(failed.filter(|benchmark| works(run, benchmark)));
    if fixed.is_empty() {
        return None;
    }
    let is_alike = |other: &&RunHeader| other.stream == run.stream && share_a_series(&other.setup, &run.setup);
    earlier.iter().filter(is_alike).rfind(|other| fixed.iter().all(|benchmark| works(other, benchmark)))
}

/// Returns `None` if none of the `earlier` runs can be the base of `run`.
fn plan_cell(
    earlier: &[RunHeader],
    run: &RunHeader,
    aside: &[RunHeader],
    totals: &HashMap<RunId, Results>,
) -> Option<CellComparison> {
    let previous = earlier.iter().rfind(|candidate| candidate.stream == run.stream)?;
    let good_run = last_good_run(earlier, previous, run, totals);
    let base = good_run.or_else(|| earlier.iter().rfind(|candidate| candidate.can_be_base_of(run)))?;
    let mut old = [base.clone()];
    let mut new = [run.clone()];
    prefer_comparable_runs(&mut old, &mut new, aside);
    let ([old], [new]) = (old, new);
    let previous = if previous.commit == old.commit { old.clone() } else { previous.clone() };
    let noise_window = runs::noise_window(earlier, &old);
    let [old_layout, new_layout] = [&old, &new].map(|run| RunLayout::of(run.shape, &totals[&run.id]));
    let needs_files = previous.id != old.id
        || !runs::totals_suffice(old_layout, new_layout, noise_window.len() >= LEAST_HISTORY_RUNS);
    Some(CellComparison { old, new, previous, is_base_before_failure: good_run.is_some(), noise_window, needs_files })
}
