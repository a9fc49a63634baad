//! Marking where the conditions of the runs changed, and telling a step once although several setups show it.

use std::collections::{BTreeSet, HashMap};

use super::entries::Entry;
use super::{Found, Observation};
use crate::analysis::likeness::{are_interchangeable, describe_unlike, differing_keys};
use crate::model::{BenchmarkChange, Change, ChangeKind, RowName, abridged_list, setup_key};

/// Conditions that one of so many earlier runs had are not new: a pool's machines may take turns.
const REMEMBERED_RUNS: usize = 8;
/// What another setup's steps may leave unexplained of a benchmark's: this share, or so many standard errors.
const ECHO_REST: f64 = 0.1;
const ECHO_ERRORS: f64 = 4.0;

pub(super) fn marks(history: &[Observation]) -> Vec<Found> {
    let current: Vec<&Observation> = history.chunk_by(|a, b| a.commit == b.commit).filter_map(<[_]>::last).collect();
    let mark = |index: usize| {
        let (from, to) = (current[index - 1], current[index]);
        let is_same = |run: &&Observation| {
            are_interchangeable(run.setup, to.setup) && (std::ptr::eq(run.rows, to.rows) || run.rows == to.rows)
        };
        if current[..index].iter().rev().take(REMEMBERED_RUNS).any(is_same) {
            return None;
        }
        let keys = BTreeSet::from_iter(differing_keys(from.setup, to.setup)).into_iter();
        let mut differs: Vec<String> = keys.map(|key| describe_unlike(key, from.setup, to.setup)).collect();
        if from.setup.get(setup_key::SUITE) == to.setup.get(setup_key::SUITE) {
            let [old, new] = [from, to].map(|run| BTreeSet::<&RowName>::from_iter(run.rows));
            let benchmarks = BTreeSet::from_iter(old.symmetric_difference(&new).map(|row| &row.benchmark));
            differs.extend((!benchmarks.is_empty()).then(|| format!("the inputs of {}", abridged_list(benchmarks))));
        }
        Some(Found { from: from.commit, to: to.commit, change: Change::of_setup(to.setup, differs) })
    };
    (1..current.len()).filter_map(mark).collect()
}

/// A setup that returns shows again, as one step, what others saw in its absence. Of such steps the narrowest stay.
pub(super) fn drop_echoes(history: &[Observation], entries: &mut Vec<Entry>) {
    let first_of_commit =
        |run: usize| (0..=run).rev().take_while(|&at| history[at].commit == history[run].commit).last();
    let span = |entry: &Entry| [entry.start, entry.run].map(|run| first_of_commit(run).unwrap_or(run));
    let log = |moved: &BenchmarkChange| moved.delta.change.map_or(f64::NAN, f64::ln_1p);
    let mut steps = Vec::from_iter((0..entries.len()).filter(|&at| entries[at].found.change.kind == ChangeKind::Step));
    steps.sort_by_cached_key(|&at| span(&entries[at])[1] - span(&entries[at])[0]);
    // By their starts.
    let (mut kept, mut echoes) = (BTreeSet::new(), BTreeSet::new());
    for at in steps {
        let ([start, end], own) = (span(&entries[at]), &entries[at].found.change);
        let overlapping =
            kept.range((start.saturating_sub(end - start), 0)..(end, 0)).map(|&(_, other)| &entries[other]);
        let others =
            overlapping.filter(|other: &&Entry| span(other)[1] > start && other.found.change.setup != own.setup);
        let mut seen = HashMap::<&str, f64>::new();
        for moved in others.flat_map(|other| &other.found.change.benchmarks) {
            *seen.entry(&moved.benchmark).or_default() += log(moved);
        }
        let is_seen = |(moved, score): (&BenchmarkChange, &f64)| {
            let rest = ECHO_REST.max(if *score == 0.0 { 0.0 } else { ECHO_ERRORS / score.abs() });
            seen.get(&moved.benchmark[..]).is_some_and(|seen| (log(moved) - seen).abs() <= rest * log(moved).abs())
        };
        let is_echo = own.benchmarks.iter().zip(&entries[at].scores).all(is_seen);
        _ = if is_echo { echoes.insert(at) } else { kept.insert((start, at)) };
    }
    let mut indices = 0..;
    entries.retain(|_| indices.next().is_some_and(|at| !echoes.contains(&at)));
}
