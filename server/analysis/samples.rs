//! One side's samples as one value, and what the samples of two sides say of the noise.

use super::noise::Spread;
use crate::model::{Aggregate, Better, Metric, Variance};

/// A sample is disturbed if it is further from the best one than this many times the median is, and than this share.
const DISTURBED: f64 = 6.0;
const LEAST_DISTURBANCE: f64 = 0.02;
/// With more samples than this, each benchmark has enough of its own.
const FEW: usize = 4;

/// One side of a row.
#[derive(Clone, Copy)]
pub(super) struct Value {
    pub value: f64,
    /// Of a single undisturbed sample; zero only if all samples agree.
    pub variance: f64,
    /// How many samples are undisturbed, and how many there are.
    undisturbed: usize,
    count: usize,
    /// The least and the greatest undisturbed sample.
    range: [f64; 2],
    /// In the order in which they were taken.
    first_samples: [f64; FEW],
}

/// The old and the new side of a row.
#[derive(Clone, Copy, Default)]
pub(super) struct Sides {
    pub values: [Option<Value>; 2],
    /// Of the logarithm of their ratio, where both values are means over interleaved rounds.
    pub paired: Option<Variance>,
}

impl Sides {
    pub(super) fn unpaired(values: [Option<Value>; 2]) -> Sides {
        Sides { values, paired: None }
    }

    pub(super) fn numbers(self) -> [Option<f64>; 2] {
        self.values.map(|side| side.map(|side| side.value))
    }

    pub(super) fn log_ratio(self) -> Option<f64> {
        let [from, to] = self.numbers();
        let (from, to) = (from?, to?);
        (from > 0.0 && to > 0.0).then(|| (to / from).ln())
    }
}

impl Value {
    pub(super) fn of(samples: &[f64], metric: Metric, aggregate: Aggregate) -> Option<Value> {
        let (&first, count) = (samples.first()?, samples.len());
        if samples.iter().all(|&sample| sample == first) {
            let first_samples = [first; FEW];
            return Some(Value {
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
        let (best, worst, middle) = (kept[0], kept[kept.len() - 1], mean(kept));
        Some(Value {
            value,
            variance: kept.iter().map(|sample| (sample - middle).powi(2)).sum::<f64>() / (kept.len() - 1) as f64,
            undisturbed: kept.len(),
            count,
            range: [best.min(worst), best.max(worst)],
            first_samples: std::array::from_fn(|index| samples.get(index).copied().unwrap_or(first)),
        })
    }

    /// The total of a benchmark so far, with one more `file`.
    pub(super) fn with(self, file: Value, metric: Metric) -> Value {
        Value {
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
    let limit = (DISTURBED * distance(sorted[sorted.len() / 2])).max(LEAST_DISTURBANCE * sorted[0].abs());
    let kept = &sorted[..sorted.partition_point(|&sample| distance(sample) <= limit)];
    // Where the rest are all equal, the others are the grain of a coarse meter.
    if distance(kept[kept.len() - 1]) == 0.0 { sorted } else { kept }
}

/// It is not divided by the number of samples: those taken together share the state of the machine, so more of them do
/// not make two runs agree better.
fn spread_of_row([from, to]: [Option<Value>; 2]) -> Option<Spread> {
    let (from, to) = (from?, to?);
    let sigma = (from.variance / from.value.powi(2) + to.variance / to.value.powi(2)).sqrt();
    let freedom = (from.undisturbed + to.undisturbed - 2) as f64;
    (from.count > 1 && to.count > 1 && sigma.is_finite()).then_some(Spread::new(sigma, freedom))
}

/// The noise of the mean of the log-ratios of `rows`, if each has several samples on both sides.
pub(super) fn spread(rows: &[Sides], metric: Metric, aggregate: Aggregate, shown: usize) -> Option<Spread> {
    let spreads: Vec<Spread> = rows.iter().map(|row| spread_of_row(row.values)).collect::<Option<_>>()?;
    let sigma = spreads.iter().map(|spread| spread.sigma).sum::<f64>() / rows.len() as f64;
    // This holds even if all benchmarks share their noise, and so say no more than one does.
    let if_shared = Spread::new(sigma, spreads.iter().map(|spread| spread.freedom).reduce(f64::min)?);
    if rows.len() == 1 {
        return Some(if_shared);
    }
    // How much they share shows in the geomeans of their first samples, of their second, and so on. Their own noise
    // is known from all their samples together.
    let geomeans = [0, 1].map(|side| Value::of(&geomeans_by_sample(rows, side)?, metric, aggregate));
    let Some(shared) = spread_of_row(geomeans) else { return Some(if_shared) };
    let own = Spread::new(sigma, spreads.iter().map(|spread| spread.freedom).sum());
    Some(if_shared.tighter(own.with_least_margin(shared.margin(shown)), shown))
}

fn geomeans_by_sample(rows: &[Sides], side: usize) -> Option<Vec<f64>> {
    let values: Vec<Value> = rows.iter().map(|row| row.values[side]).collect::<Option<_>>()?;
    let count = values[0].count;
    if count > FEW || values.iter().any(|value| value.count != count) {
        return None;
    }
    let logs = |index: usize| values.iter().map(|value| value.first_samples[index].ln()).sum::<f64>();
    Some((0..count).map(|index| (logs(index) / values.len() as f64).exp()).collect())
}

/// Whether the samples of the two sides overlap. A few samples often cannot prove a difference, and then they show that
/// there is none only if they do.
pub(super) fn overlap(rows: &[Sides]) -> bool {
    let gap = |low: usize, high: usize| -> f64 {
        rows.iter().filter_map(|row| Some((row.values[high]?.range[0] / row.values[low]?.range[1]).ln())).sum()
    };
    gap(0, 1) <= 0.0 && gap(1, 0) <= 0.0
}
