//! The steps that two neighbouring runs prove by themselves.

use super::point::SeriesPoint;
use crate::analysis::counts;
use crate::analysis::history::HISTORY_RUNS;
use crate::analysis::noise::GROWTH_SIGMA;
use crate::model::{Basis, Metric, MetricKind};

/// A run whose samples disagree keeps an exact metric from being taken as exact for this many runs on each side.
const UNSTEADY_REACH: usize = 16;

/// Finds the steps in one of our own counts, by the same rule that a comparison of two runs uses. The second result
/// says for each index whether the count is as steady as its meter there, in which case no smaller step can be found.
pub(super) fn counted_steps(metric: Metric, meter_sigma: f64, points: &[SeriesPoint]) -> (Vec<usize>, Vec<bool>) {
    // The step to `readings[at]` is `steps[at - 1]`.
    let steps = Vec::from_iter(points.windows(2).map(|pair| (pair[1].best / pair[0].best).ln()));
    let mut certain = Vec::new();
    let mut is_settled = vec![false; points.len()];
    for at in 1..points.len() {
        let old = points[at - 1];
        let new = points[at];
        let start = at.saturating_sub(HISTORY_RUNS);
        let (spread, basis) = if metric.kind == MetricKind::Growth {
            (counts::of_sigma(GROWTH_SIGMA / old.best.min(new.best)), Basis::Meter)
        } else {
            let earlier = || points[start..at].iter().filter_map(|point| point.recount).collect();
            let measured = counts::measured([old.recount, new.recount], earlier);
            measured.unwrap_or_else(|| counts::assumed(meter_sigma, &steps[start..at - 1]))
        };
        is_settled[at] = basis == Basis::Meter;
        if spread.is_exceeded_by(steps[at - 1], 1) {
            certain.push(at);
        }
    }
    (certain, is_settled)
}

pub(super) fn exact_steps(points: &[SeriesPoint]) -> Vec<usize> {
    let is_step = |&at: &usize| {
        let around = &points[at.saturating_sub(UNSTEADY_REACH)..points.len().min(at + UNSTEADY_REACH)];
        points[at - 1].best != points[at].best && around.iter().all(|point| point.is_steady)
    };
    (1..points.len()).filter(is_step).collect()
}
