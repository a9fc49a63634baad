//! Links a step to the earlier step that it undoes.

use std::collections::BTreeMap;

use super::merge::LocatedChange;
use crate::model::{Change, ChangeKind, Metric, Verdict};

/// How many runs back the reverted change is looked for. A change that near lies in the same window, so it is marked as
/// reverted too.
const FARTHEST: usize = 128;
/// How many earlier changes of the metric are considered.
const CANDIDATES: usize = 32;
/// The share of a change that may remain after its revert, if the values are exact and if they are not.
const EXACT_REST: f64 = 0.02;
const NOISY_REST: f64 = 0.35;

/// `changes` must belong to one metric, and be in the order of their ends.
pub(super) fn link(changes: &mut [LocatedChange], metric: Metric) {
    for later in 0..changes.len() {
        let is_near = |&earlier: &usize| changes[later].run - changes[earlier].run <= FARTHEST;
        let mut candidates = (0..later).rev().take(CANDIDATES).take_while(is_near);
        let undone =
            candidates.find(|&earlier| undoes(&changes[later].found.change, &changes[earlier].found.change, metric));
        if let Some(earlier) = undone {
            changes[earlier].found.change.reverted_by = Some(changes[later].found.to);
            changes[later].found.change.reverts = Some(changes[earlier].found.to);
        }
    }
}

fn undoes(later: &Change, earlier: &Change, metric: Metric) -> bool {
    let are_steps = later.kind == ChangeKind::Step && earlier.kind == ChangeKind::Step;
    let leads = later.benchmarks.iter().any(|moved| moved.benchmark == earlier.benchmarks[0].benchmark);
    if !are_steps
        || !leads
        || earlier.reverted_by.is_some()
        || earlier.verdict == Verdict::Improved
        || later.verdict == Verdict::Regressed
    {
        return false;
    }
    // For each benchmark, this holds a scale for its values, and how far it has moved in all, relative to that scale.
    let mut rests: BTreeMap<&str, (f64, f64)> = BTreeMap::new();
    let [whole, rest] = [earlier, later].map(|change| {
        for moved in &change.benchmarks {
            let (old, new) = moved.delta.from.zip(moved.delta.to).unwrap_or_default();
            let (scale, rest) = rests.entry(&moved.benchmark).or_insert((old.abs().max(new.abs()), 0.0));
            *rest += (new - old) / *scale;
        }
        rests.values().map(|(_, rest)| rest.abs()).sum::<f64>()
    });
    rest <= whole * if metric.is_exact() { EXACT_REST } else { NOISY_REST }
}
