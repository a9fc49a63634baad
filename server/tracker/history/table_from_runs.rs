//! The slow way to fill the history table, which works for any runs: a whole comparison for each cell.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use anyhow::Result;

use super::table::{HistoryCell, HistoryTable, nearby_ranges};
use crate::analysis::{self, LEAST_HISTORY_RUNS, NoiseHistory, Pair};
use crate::model::{CommitId, Results, RunId, RunStatus, Stream};
use crate::tracker::comparisons::prefer_comparable_runs;
use crate::tracker::context::{Tracker, compute};
use crate::tracker::runs::{self, Detail, RunHeader, RunLayout};

/// What is compared for one cell.
struct CellComparison {
    /// Either run may be one that was set aside, if that has the other's setup.
    old: RunHeader,
    new: RunHeader,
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
    let with_files =
        comparisons.iter().flatten().filter(|cell| cell.needs_files).flat_map(|cell| [cell.old.id, cell.new.id]);
    let files =
        runs::load_readable(tracker, &Vec::from_iter(BTreeSet::from_iter(with_files)), Detail::Files, &patterns)
            .await?;

    let [metric_name] = patterns;
    compute(move || {
        let geomean_of = |cell: &CellComparison| {
            let results = if cell.needs_files { &files } else { &totals };
            let history = NoiseHistory {
                totals: cell.noise_window.iter().map(|id| &totals[id] as _).collect(),
                files: Vec::new(),
            };
            let pair = Pair {
                from: cell.old.with_results(results),
                to: cell.new.with_results(results),
                history,
                listed: Vec::new(),
            };
            analysis::geomean(&metric_name, &pair)
        };
        let cells = shown_runs.into_iter().zip(&comparisons).map(|(run, comparison)| {
            let cell = HistoryCell {
                has_base: comparison.is_some(),
                geomean: comparison.as_ref().and_then(geomean_of),
                failed_benchmarks: totals[&run.id].failures.len(),
            };
            (run, cell)
        });
        Ok(cells.collect())
    })
    .await
}

/// Returns `None` if none of the `earlier` runs can be the base of `run`.
fn plan_cell(
    earlier: &[RunHeader],
    run: &RunHeader,
    aside: &[RunHeader],
    totals: &HashMap<RunId, Results>,
) -> Option<CellComparison> {
    let mut old = [earlier.iter().rfind(|candidate| candidate.can_be_base_of(run))?.clone()];
    let mut new = [run.clone()];
    prefer_comparable_runs(&mut old, &mut new, aside);
    let ([old], [new]) = (old, new);
    let noise_window = runs::noise_window(earlier, &old);
    let [old_layout, new_layout] = [&old, &new].map(|run| RunLayout::of(run.shape, &totals[&run.id]));
    let needs_files = !runs::totals_suffice(old_layout, new_layout, noise_window.len() >= LEAST_HISTORY_RUNS);
    Some(CellComparison { old, new, noise_window, needs_files })
}
