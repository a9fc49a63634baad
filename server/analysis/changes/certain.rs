//! The steps that two neighbouring runs prove by themselves.

use super::signal::Reading;
use crate::analysis::counts;
use crate::analysis::history::HISTORY_RUNS;
use crate::analysis::noise::GROWTH_SIGMA;
use crate::model::{Basis, Metric, MetricKind};

/// How far samples that disagree keep an exact metric from being taken as exact.
const UNSTEADY_REACH: usize = 16;

/// The steps in one of our own counts, by the very rule by which a comparison judges two runs. Also says for each index
/// whether the count is as steady as its meter there, so that no smaller step can be found either.
pub(super) fn counted_steps(metric: Metric, meter_sigma: f64, readings: &[Reading]) -> (Vec<usize>, Vec<bool>) {
    // The step to `readings[at]` is `steps[at - 1]`.
    let steps = Vec::from_iter(readings.windows(2).map(|pair| (pair[1].best / pair[0].best).ln()));
    let mut certain = Vec::new();
    let mut is_settled = vec![false; readings.len()];
    for at in 1..readings.len() {
        let (old, new) = (readings[at - 1], readings[at]);
        let start = at.saturating_sub(HISTORY_RUNS);
        let (spread, basis) = if metric.kind == MetricKind::Growth {
            (counts::of_sigma(GROWTH_SIGMA / old.best.min(new.best)), Basis::Meter)
        } else {
            let earlier = || readings[start..at].iter().filter_map(|reading| reading.recount).collect();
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

pub(super) fn exact_steps(readings: &[Reading]) -> Vec<usize> {
    let is_step = |&at: &usize| {
        let around = &readings[at.saturating_sub(UNSTEADY_REACH)..readings.len().min(at + UNSTEADY_REACH)];
        readings[at - 1].best != readings[at].best && around.iter().all(|reading| reading.is_steady)
    };
    (1..readings.len()).filter(is_step).collect()
}
