//! Marks where the setup of the runs changed, and reports a step only once although several setups show it.

use std::collections::{BTreeSet, HashMap};

use super::merge::LocatedChange;
use super::types::{DetectedChange, Observation};
use crate::analysis::comparable::{are_interchangeable, describe_mismatch, differing_keys};
use crate::model::{BenchmarkChange, Change, ChangeKind, RowName, abridged_list, setup_key};

/// A setup is not new if one of this many earlier runs had it, since the workers of a pool may alternate.
const REMEMBERED_RUNS: usize = 8;
/// A step repeats the steps of other setups if they explain all but this share of it, or all but this many standard
/// errors.
const DUPLICATE_REST: f64 = 0.1;
const DUPLICATE_ERRORS: f64 = 4.0;

/// The rows for linking and running are left out, because a benchmark lacks them when one of its files fails.
fn inputs<'a>(run: &Observation<'a>) -> impl Iterator<Item = &'a RowName> {
    run.rows.iter().filter(|row| !row.is_link_or_run())
}

/// A whole build that has failed lacks its later files, which says nothing about its inputs.
fn have_same_inputs(a: &Observation, b: &Observation) -> bool {
    let is_unfinished = |run: &Observation| run.rows.iter().any(RowName::is_unfinished_build);
    std::ptr::eq(a.rows, b.rows) || inputs(a).eq(inputs(b)) || is_unfinished(a) || is_unfinished(b)
}

/// A change of the kind `Setup` for each commit at which a new setup or new files appear.
pub(super) fn marks(history: &[Observation]) -> Vec<DetectedChange> {
    let current: Vec<&Observation> = history.chunk_by(|a, b| a.commit == b.commit).filter_map(<[_]>::last).collect();
    let mark = |index: usize| {
        let from = current[index - 1];
        let to = current[index];
        let is_same = |run: &&Observation| are_interchangeable(run.setup, to.setup) && have_same_inputs(run, to);
        if current[..index].iter().rev().take(REMEMBERED_RUNS).any(is_same) {
            return None;
        }
        let keys = BTreeSet::from_iter(differing_keys(from.setup, to.setup)).into_iter();
        let mut differs: Vec<String> = keys.map(|key| describe_mismatch(key, from.setup, to.setup)).collect();
        if from.setup.get(setup_key::SUITE) == to.setup.get(setup_key::SUITE) {
            let [old, new] = [from, to].map(|run| BTreeSet::<&RowName>::from_iter(inputs(run)));
            let benchmarks = BTreeSet::from_iter(old.symmetric_difference(&new).map(|row| &row.benchmark));
            if !benchmarks.is_empty() {
                differs.push(format!("the inputs of {}", abridged_list(benchmarks)));
            }
        }
        Some(DetectedChange { from: from.commit, to: to.commit, change: Change::of_setup(to.setup, differs) })
    };
    (1..current.len()).filter_map(mark).collect()
}

/// Drops the steps that only repeat others. When a setup returns, its series shows as one step what other setups saw in
/// its absence. Of such steps, those that span the fewest runs stay.
pub(super) fn drop_duplicate_steps(history: &[Observation], changes: &mut Vec<LocatedChange>) {
    let first_of_commit =
        |run: usize| (0..=run).rev().take_while(|&at| history[at].commit == history[run].commit).last();
    let span = |located: &LocatedChange| [located.start, located.run].map(|run| first_of_commit(run).unwrap_or(run));
    let log = |moved: &BenchmarkChange| moved.delta.change.map_or(f64::NAN, f64::ln_1p);
    let mut steps = Vec::from_iter((0..changes.len()).filter(|&at| changes[at].found.change.kind == ChangeKind::Step));
    steps.sort_by_cached_key(|&at| span(&changes[at])[1] - span(&changes[at])[0]);
    // The steps that stay, ordered by their starts.
    let mut kept = BTreeSet::new();
    let mut duplicates = BTreeSet::new();
    for at in steps {
        let [start, end] = span(&changes[at]);
        let own = &changes[at].found.change;
        let overlapping =
            kept.range((start.saturating_sub(end - start), 0)..(end, 0)).map(|&(_, other)| &changes[other]);
        let others = overlapping
            .filter(|other: &&LocatedChange| span(other)[1] > start && other.found.change.setup != own.setup);
        let mut seen = HashMap::<&str, f64>::new();
        for moved in others.flat_map(|other| &other.found.change.benchmarks) {
            *seen.entry(&moved.benchmark).or_default() += log(moved);
        }
        let is_seen = |(moved, score): (&BenchmarkChange, &f64)| {
            let rest = DUPLICATE_REST.max(if *score == 0.0 { 0.0 } else { DUPLICATE_ERRORS / score.abs() });
            seen.get(&moved.benchmark[..]).is_some_and(|seen| (log(moved) - seen).abs() <= rest * log(moved).abs())
        };
        let is_duplicate = own.benchmarks.iter().zip(&changes[at].scores).all(is_seen);
        if is_duplicate {
            duplicates.insert(at);
        } else {
            kept.insert((start, at));
        }
    }
    let mut indices = 0..;
    changes.retain(|_| indices.next().is_some_and(|at| !duplicates.contains(&at)));
}
