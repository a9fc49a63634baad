//! The geomeans along a stretch of runs that are all of one kind. They are those of [`super::geomean`], but each run's
//! logarithms are taken once, and not once for every comparison whose noise it is part of.

use super::judge::{ROUNDING, verdict};
use super::noise::{HISTORY_RUNS, LEAST_SIGMA, Spread};
use crate::model::{Geomean, Kind, Metric, Setup};

/// For each run from `first` on, its geomean against the one before, without an interval. `benchmarks` have a value
/// for each run, or NaN for none. The result is `None` wherever only a whole comparison can tell.
pub(crate) fn steady_geomeans(
    stat: &str,
    setup: &Setup,
    benchmarks: &[Vec<f64>],
    first: usize,
) -> Vec<Option<Geomean>> {
    let (metric, length) = (Metric::named(stat), benchmarks.first().map_or(0, Vec::len));
    let is_positive = |values: &&Vec<f64>| values.iter().all(|&value| value > 0.0);
    let is_blank = |values: &&Vec<f64>| !values.iter().any(|&value| value > 0.0);
    if metric.kind == Kind::Growth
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
    let least_sigma = Spread::of_meter(stat, setup).map_or(0.0, |_| LEAST_SIGMA);
    let geomean = |to: usize| {
        let (mean, count) = (*steps.get(to.checked_sub(1)?)?, counts[to - 1]);
        let is_real = if metric.is_counter() {
            benchmarks.iter().any(|values| values[to - 1] != values[to])
        } else if count == 0 {
            return None;
        } else if metric.is_exact() {
            mean.abs() > ROUNDING
        } else {
            let window = steps[to.saturating_sub(HISTORY_RUNS)..to - 1].to_vec();
            Spread::of_steps(window, metric)?.at_least(least_sigma).is_exceeded_by(mean, 1)
        };
        let (change, verdict) = ((count > 0).then(|| mean.exp_m1()), verdict(metric, Some(is_real), mean > 0.0));
        Some(Geomean { change, verdict, excluded: benchmarks.len() - count, interval: None })
    };
    (first..length).map(geomean).collect()
}
