//! Marking where the conditions of the runs changed.

use std::collections::BTreeSet;

use super::{Found, Observation};
use crate::analysis::noise::describe_unlike;
use crate::model::{Change, RowName, setup_key, some_of};

/// Conditions that one of so many earlier runs had are not new: a pool's machines may take turns.
const REMEMBERED_RUNS: usize = 8;

pub(super) fn marks(history: &[Observation]) -> Vec<Found> {
    let current: Vec<&Observation> = history.chunk_by(|a, b| a.commit == b.commit).filter_map(<[_]>::last).collect();
    let mark = |index: usize| {
        let (from, to) = (current[index - 1], current[index]);
        let is_same =
            |run: &&Observation| run.setup == to.setup && (std::ptr::eq(run.rows, to.rows) || run.rows == to.rows);
        if current[..index].iter().rev().take(REMEMBERED_RUNS).any(is_same) {
            return None;
        }
        let keys: BTreeSet<&String> = from.setup.keys().chain(to.setup.keys()).collect();
        let keys = keys.into_iter().filter(|key| from.setup.get(*key) != to.setup.get(*key));
        let mut differs: Vec<String> = keys.map(|key| describe_unlike(key, from.setup, to.setup)).collect();
        if from.setup.get(setup_key::SUITE) == to.setup.get(setup_key::SUITE) {
            let [old, new] = [from, to].map(|run| BTreeSet::<&RowName>::from_iter(run.rows));
            let benchmarks = BTreeSet::from_iter(old.symmetric_difference(&new).map(|row| &row.benchmark));
            differs.extend((!benchmarks.is_empty()).then(|| format!("the inputs of {}", some_of(benchmarks))));
        }
        Some(Found { from: from.commit, to: to.commit, change: Change::of_setup(to.setup, differs) })
    };
    (1..current.len()).filter_map(mark).collect()
}
