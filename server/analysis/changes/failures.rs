//! Finds the runs of a history in which benchmarks begin to fail.

use std::collections::BTreeSet;

use super::types::{DetectedChange, Observation};
use crate::analysis::comparable::SetupGroups;
use crate::analysis::history::HISTORY_RUNS;
use crate::analysis::programs::{OutputVerdict, judge_output};
use crate::model::{BUILD_ROW, Change, Results, RowName};

/// Returns a change for each commit at which a benchmark fails that worked in the last run of the same setup.
pub(super) fn new_failures(history: &[Observation]) -> Vec<DetectedChange> {
    if history.iter().all(|run| run.totals.failures.is_empty() && run.totals.programs.is_empty()) {
        return Vec::new();
    }
    let mut groups = SetupGroups::new(true);
    let setups = Vec::from_iter(history.iter().map(|run| groups.number(run.setup)));
    let mut changes: Vec<DetectedChange> = Vec::new();
    for (index, new) in history.iter().enumerate() {
        let is_alike = |&other: &usize| setups[other] == setups[index] && history[other].commit != new.commit;
        let mut earlier = Vec::from_iter((0..index).rev().filter(is_alike).take(HISTORY_RUNS));
        earlier.reverse();
        let Some((&last, before)) = earlier.split_last() else { continue };
        let old = &history[last];
        let mut from = last;
        let mut failing = BTreeSet::new();
        for &row in new.totals.failures.keys() {
            let name = &new.totals.names[row as usize];
            // A run of another setup may lie between the two. If it already fails, this commit is not to blame.
            if has_worked(old.totals, name) && has_worked(history[index - 1].totals, name) {
                failing.insert(name.benchmark.as_str());
            }
        }
        let programs_before = Vec::from_iter(before.iter().map(|&run| &history[run].totals.programs));
        for benchmark in new.totals.programs.keys() {
            if let OutputVerdict::Wrong { runs_back, .. } =
                judge_output(benchmark, &programs_before, old.totals, new.totals)
            {
                failing.insert(benchmark);
                // Any commit since the last right output may be the cause.
                from = from.min(earlier[before.len() - runs_back]);
            }
        }
        let is_listed = changes.last().is_some_and(|last| last.to == new.commit);
        if !failing.is_empty() && !is_listed {
            let change = Change::of_failure(new.setup, &Vec::from_iter(failing));
            changes.push(DetectedChange { from: history[from].commit, to: new.commit, change });
        }
    }
    changes
}

fn has_worked(totals: &Results, benchmark: &RowName) -> bool {
    match totals.row(benchmark) {
        Some(row) => !totals.failures.contains_key(&row),
        // A whole build has this benchmark only when it has failed before its first file.
        None => benchmark.benchmark == BUILD_ROW && totals.failures.len() < totals.names.len(),
    }
}
