//! Reduces one side's samples to one value, and estimates noise from the samples of both sides.

use super::noise::Spread;
use crate::model::{Aggregate, Better, Metric, Variance};

/// A sample is disturbed if its distance from the best sample exceeds both `DISTURBED` times the median's distance and
/// `MIN_DISTURBANCE` of the best sample.
const DISTURBED: f64 = 6.0;
const MIN_DISTURBANCE: f64 = 0.02;
/// With more samples than this, each benchmark has enough to show its own noise.
const FEW: usize = 4;

/// One side of a row.
#[derive(Clone, Copy)]
pub(super) struct SideValue {
    pub value: f64,
    /// The variance of a single undisturbed sample. It is zero only if all samples agree.
    pub variance: f64,
    /// How many samples are undisturbed, and how many there are.
    undisturbed: usize,
    count: usize,
    /// The least and the greatest undisturbed sample.
    range: [f64; 2],
    /// The first few samples, in the order in which they were taken.
    first_samples: [f64; FEW],
}

/// The old and the new side of a row.
#[derive(Clone, Copy, Default)]
pub(super) struct RowValues {
    pub values: [Option<SideValue>; 2],
    /// The variance of the log-ratio, if both values are means over interleaved rounds.
    pub paired: Option<Variance>,
}

impl RowValues {
    pub(super) fn unpaired(values: [Option<SideValue>; 2]) -> RowValues {
        RowValues { values, paired: None }
    }

    /// Gives the new side the old side's value, for a row whose difference is known to be noise.
    pub(super) fn as_unchanged(self) -> RowValues {
        let [old, new] = self.values;
        RowValues { values: [old, new.and(old)], paired: self.paired.map(|paired| Variance { value: 0.0, ..paired }) }
    }

    pub(super) fn numbers(self) -> [Option<f64>; 2] {
        self.values.map(|side| side.map(|side| side.value))
    }

    pub(super) fn log_ratio(self) -> Option<f64> {
        let [from, to] = self.numbers();
        let from = from?;
        let to = to?;
        (from > 0.0 && to > 0.0).then(|| (to / from).ln())
    }
}

impl SideValue {
    pub(super) fn of(samples: &[f64], metric: Metric, aggregate: Aggregate) -> Option<SideValue> {
        let first = *samples.first()?;
        let count = samples.len();
        if samples.iter().all(|&sample| sample == first) {
            let first_samples = [first; FEW];
            return Some(SideValue {
                value: first,
                variance: 0.0,
                undisturbed: count,
                count,
                range: [first; 2],
                first_samples,
            });
        }
        let mut sorted = samples.to_vec();
        sorted.sort_by(f64::total_cmp);
        let value = match aggregate {
            Aggregate::Best => metric.best(samples)?,
            Aggregate::Min => sorted[0],
            Aggregate::Mean => mean(samples),
            Aggregate::Median => sorted[(count - 1) / 2].midpoint(sorted[count / 2]),
        };
        if metric.better == Some(Better::Higher) {
            sorted.reverse();
        }
        let mut kept = undisturbed(&sorted);
        // A disturbed sample that has moved the value is part of that value's noise.
        if aggregate == Aggregate::Mean || (value - kept[0]).abs() > (kept[kept.len() - 1] - kept[0]).abs() {
            kept = &sorted;
        }
        let best = kept[0];
        let worst = kept[kept.len() - 1];
        let middle = mean(kept);
        Some(SideValue {
            value,
            variance: kept.iter().map(|sample| (sample - middle).powi(2)).sum::<f64>() / (kept.len() - 1) as f64,
            undisturbed: kept.len(),
            count,
            range: [best.min(worst), best.max(worst)],
            first_samples: std::array::from_fn(|index| samples.get(index).copied().unwrap_or(first)),
        })
    }

    /// Adds one more `file` to the total of a benchmark.
    pub(super) fn with(self, file: SideValue, metric: Metric) -> SideValue {
        SideValue {
            value: metric.combine(self.value, file.value),
            // Files slow down together, so their deviations add up, not their variances.
            variance: metric.combine(self.variance.sqrt(), file.variance.sqrt()).powi(2),
            undisturbed: self.undisturbed.min(file.undisturbed),
            count: self.count.min(file.count),
            range: [0, 1].map(|end| metric.combine(self.range[end], file.range[end])),
            first_samples: std::array::from_fn(|at| metric.combine(self.first_samples[at], file.first_samples[at])),
        }
    }

    pub(super) fn count(self) -> usize {
        self.count
    }
}

fn mean(samples: &[f64]) -> f64 {
    samples.iter().sum::<f64>() / samples.len() as f64
}

/// The samples, given best first, without those that a cold cache or a busy moment has spoilt.
fn undisturbed(sorted: &[f64]) -> &[f64] {
    let distance = |sample: f64| (sample - sorted[0]).abs();
    let limit = (DISTURBED * distance(sorted[sorted.len() / 2])).max(MIN_DISTURBANCE * sorted[0].abs());
    let kept = &sorted[..sorted.partition_point(|&sample| distance(sample) <= limit)];
    // If the kept samples are all equal, the others only show the resolution of a coarse meter, so they stay too.
    if distance(kept[kept.len() - 1]) == 0.0 { sorted } else { kept }
}

/// The noise of one row. It is not divided by the number of samples: samples that are taken together share the state of
/// the machine, so more of them do not make two runs agree better.
fn spread_of_row(values: [Option<SideValue>; 2]) -> Option<Spread> {
    let [Some(from), Some(to)] = values else { return None };
    let sigma = (from.variance / from.value.powi(2) + to.variance / to.value.powi(2)).sqrt();
    let freedom = (from.undisturbed + to.undisturbed - 2) as f64;
    if from.count > 1 && to.count > 1 && sigma.is_finite() { Some(Spread::new(sigma, freedom)) } else { None }
}

/// The noise of the mean of the log-ratios of `rows`, if each has several samples on both sides.
pub(super) fn spread(rows: &[RowValues], metric: Metric, aggregate: Aggregate, shown: usize) -> Option<Spread> {
    let spreads: Vec<Spread> = rows.iter().map(|row| spread_of_row(row.values)).collect::<Option<_>>()?;
    let sigma = spreads.iter().map(|spread| spread.sigma).sum::<f64>() / rows.len() as f64;
    // This spread holds even if the noise of all benchmarks is correlated, so that they tell no more than one benchmark
    // does.
    let if_shared = Spread::new(sigma, spreads.iter().map(|spread| spread.freedom).reduce(f64::min)?);
    if rows.len() == 1 {
        return Some(if_shared);
    }
    // The correlated noise shows in the geomean of the benchmarks' first samples, that of their second samples, and so
    // on. The benchmarks' own noise is known from all their samples together.
    let geomeans = [0, 1].map(|side| SideValue::of(&geomeans_by_sample(rows, side)?, metric, aggregate));
    let Some(shared) = spread_of_row(geomeans) else { return Some(if_shared) };
    let own = Spread::new(sigma, spreads.iter().map(|spread| spread.freedom).sum());
    Some(if_shared.tighter(own.with_min_margin(shared.margin(shown)), shown))
}

fn geomeans_by_sample(rows: &[RowValues], side: usize) -> Option<Vec<f64>> {
    let values: Vec<SideValue> = rows.iter().map(|row| row.values[side]).collect::<Option<_>>()?;
    let count = values[0].count;
    if count > FEW || values.iter().any(|value| value.count != count) {
        return None;
    }
    let logs = |index: usize| values.iter().map(|value| value.first_samples[index].ln()).sum::<f64>();
    Some((0..count).map(|index| (logs(index) / values.len() as f64).exp()).collect())
}

/// Whether the samples of the two sides overlap. When a few samples cannot prove a difference, only an overlap shows
/// that there is none.
pub(super) fn overlap(rows: &[RowValues]) -> bool {
    let gap = |low: usize, high: usize| -> f64 {
        rows.iter().filter_map(|row| Some((row.values[high]?.range[0] / row.values[low]?.range[1]).ln())).sum()
    };
    gap(0, 1) <= 0.0 && gap(1, 0) <= 0.0
}
