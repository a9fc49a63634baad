//! The geomeans along a stretch of runs that are all of one kind. They are those of [`super::geomean`], but each run's
//! logarithms are taken once, and not once for every comparison whose noise it is part of.

use super::counts;
use super::history::{self, HISTORY_RUNS};
use super::judge::{ROUNDING, verdict};
use super::noise::{LEAST_SIGMA, is_our_memory};
use crate::model::{Geomean, Metric, MetricKind, Setup};

/// Runs that follow each other and are all of one kind.
pub(crate) struct Stretch<'a> {
    pub setup: &'a Setup,
    /// Whether each counted some files twice, with the same result.
    pub has_steady_counts: bool,
    /// Each has a value for each run, or NaN for none.
    pub benchmarks: &'a [Vec<f64>],
}

/// For each run from `first` on, its geomean against the one before, without an interval. The result is `None` wherever
/// only a whole comparison can tell.
pub(crate) fn steady_geomeans(
    metric_name: &str,
    metric: Metric,
    stretch: &Stretch,
    first: usize,
) -> Vec<Option<Geomean>> {
    let Stretch { setup, has_steady_counts, benchmarks } = *stretch;
    let length = benchmarks.first().map_or(0, Vec::len);
    let is_positive = |values: &&Vec<f64>| values.iter().all(|&value| value > 0.0);
    let is_blank = |values: &&Vec<f64>| !values.iter().any(|&value| value > 0.0);
    if metric.kind == MetricKind::Growth
        || is_our_memory(metric, setup)
        || (metric.is_counter() && metric.lower_is_better().is_some())
        || benchmarks.iter().any(|values| metric.given(values) != metric)
        || !(metric.is_exact() || benchmarks.iter().all(|it| is_positive(&it) || is_blank(&it)))
    {
        return vec![None; length.saturating_sub(first)];
    }
    let step = |to: usize| {
        let pairs =
            benchmarks.iter().map(|values| (values[to - 1], values[to])).filter(|(old, new)| *old > 0.0 && *new > 0.0);
        let (sum, count) = pairs.fold((0.0, 0), |(sum, count), (old, new)| (sum + (new / old).ln(), count + 1));
        (sum / count as f64, count)
    };
    // The step to run `index` is `steps[index - 1]`.
    let (steps, counts): (Vec<f64>, Vec<usize>) = (1..length).map(step).unzip();
    let meter_sigma = counts::assumed_sigma(metric_name, setup);
    let geomean = |to: usize| {
        let (mean, count) = (*steps.get(to.checked_sub(1)?)?, counts[to - 1]);
        let is_real = if metric.is_counter() {
            benchmarks.iter().any(|values| values[to - 1] != values[to])
        } else if count == 0 {
            return None;
        } else if metric.is_exact() {
            mean.abs() > ROUNDING
        } else {
            let window = &steps[to.saturating_sub(HISTORY_RUNS)..to - 1];
            let spread = match meter_sigma {
                Some(_) if has_steady_counts => counts::of_sigma(LEAST_SIGMA),
                Some(meter_sigma) => counts::assumed(meter_sigma, window).0,
                None => history::spread(window, metric, mean)?,
            };
            spread.is_exceeded_by(mean, 1)
        };
        let (change, verdict) = ((count > 0).then(|| mean.exp_m1()), verdict(metric, Some(is_real), mean > 0.0));
        Some(Geomean { change, verdict, excluded: benchmarks.len() - count, interval: None, noise: None, basis: None })
    };
    (first..length).map(geomean).collect()
}
