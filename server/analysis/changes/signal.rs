//! A noisy series made ready for searching: its scale, its noise at each place, and its values without outliers.

use std::f64::consts::SQRT_2;
use std::ops::Range;

use super::certain::{counted_steps, exact_steps};
use super::scatter::noise_at_each;
use crate::analysis::counts::RESOLUTION;
use crate::analysis::history::LEAST_HISTORY_RUNS;
use crate::analysis::noise::LEAST_SIGMA;
use crate::model::{Metric, MetricKind, Variance};

/// How many differences between neighbours give the noise at one place.
pub(super) const NOISE_STEPS: usize = 96;
/// A value is pulled to within so many deviations of the median around it, and from the second figure on is dropped.
const PULLED_TO: f64 = 2.5;
const DROPPED_FROM: f64 = 4.5;
/// How many deviations make a single value stand out beyond doubt.
const STANDS_OUT: f64 = 6.0;
/// The median of this many values ignores two disturbed ones.
const MEDIAN_OF: usize = 5;
/// Where outliers are frequent, a burst of them is no step unless it is less likely than this.
const UNLIKELY_BURST: f64 = 1e-5;
const LONGEST_BURST: usize = 12;

/// One run's value.
#[derive(Clone, Copy)]
pub(super) struct Reading {
    pub best: f64,
    /// Whether all its samples agree.
    pub is_steady: bool,
    pub is_confirmed: bool,
    /// What counting files twice has shown of its noise.
    pub recount: Option<Variance>,
}

impl Reading {
    pub(super) fn of(value: f64) -> Reading {
        Reading { best: value, is_steady: true, is_confirmed: false, recount: None }
    }
}

/// Levels are logarithms where all values allow that, and are counted from the first, which keeps their sums precise.
pub(super) struct Signal {
    is_logarithmic: bool,
    origin: f64,
    pub raw: Vec<f64>,
    pub clean: Vec<f64>,
    /// One level's deviation at each place. Infinite if the series is too short to tell.
    pub sigma: Vec<f64>,
    /// The steps that need not last to be believed, each by the index of its later value.
    pub certain: Vec<usize>,
    /// At each index, whether a step there would be among `certain`, so that none need be sought.
    pub is_settled: Vec<bool>,
    /// Values that stand out, alone or in short bursts, and have been measured only once.
    pub outliers: Vec<usize>,
    /// Of the clean levels before each index.
    sums: Vec<f64>,
}

impl Signal {
    /// `meter_sigma` is set for what our meters count.
    pub(super) fn of(metric: Metric, meter_sigma: Option<f64>, readings: &[Reading]) -> Signal {
        let is_logarithmic = metric.kind != MetricKind::Growth && readings.iter().all(|reading| reading.best > 0.0);
        let scale = |value: f64| if is_logarithmic { value.ln() } else { value };
        let origin = scale(readings[0].best);
        let raw: Vec<f64> = readings.iter().map(|reading| scale(reading.best) - origin).collect();
        let sigma = noise_at_each(&raw, |index, mostly_repeats| {
            let value = readings[index].best.abs();
            let (relative, absolute) = least_noise(metric, meter_sigma.is_some(), mostly_repeats);
            let least = if is_logarithmic { relative.max(absolute / value) } else { absolute.max(relative * value) };
            least.max(f64::MIN_POSITIVE.sqrt().sqrt())
        });
        let (certain, is_settled) = match meter_sigma {
            _ if metric.is_exact() => (exact_steps(readings), Vec::new()),
            Some(meter_sigma) => counted_steps(metric, meter_sigma, readings),
            None => Default::default(),
        };
        let (clean, outliers, sums) = Default::default();
        let mut signal = Signal { is_logarithmic, origin, raw, clean, sigma, certain, is_settled, outliers, sums };
        signal.cleanse();
        if signal.believe_confirmed(readings) {
            signal.cleanse();
        }
        signal
    }

    pub(super) fn len(&self) -> usize {
        self.raw.len()
    }

    pub(super) fn is_logarithmic(&self) -> bool {
        self.is_logarithmic
    }

    pub(super) fn origin(&self) -> f64 {
        self.origin
    }

    pub(super) fn value_of(&self, level: f64) -> f64 {
        if self.is_logarithmic { (level + self.origin).exp() } else { level + self.origin }
    }

    pub(super) fn mean(&self, range: Range<usize>) -> f64 {
        (self.sums[range.end] - self.sums[range.start]) / range.len() as f64
    }

    /// By how much a threshold is raised, since a short series may look quieter than it is.
    pub(super) fn caution(&self) -> f64 {
        1.0 + LEAST_HISTORY_RUNS as f64 / (self.len() - 1).min(NOISE_STEPS) as f64
    }

    /// The stretches between `steps`.
    pub(super) fn segments(&self, steps: &[usize]) -> Vec<Range<usize>> {
        let ends = steps.iter().copied().chain([self.len()]);
        [0].into_iter().chain(steps.iter().copied()).zip(ends).map(|(start, end)| start..end).collect()
    }

    /// Whether the meter can tell two levels apart at all. Only that of our counts has such a limit.
    pub(super) fn resolves(&self, [old, new]: [f64; 2]) -> bool {
        self.is_settled.is_empty() || !self.is_logarithmic || (new - old).abs() > RESOLUTION
    }

    /// Whether the value at `index` was dropped from the clean levels.
    pub(super) fn is_dropped(&self, index: usize) -> bool {
        (self.raw[index] - self.clean[index]).abs() > DROPPED_FROM * self.sigma[index]
    }

    fn cleanse(&mut self) {
        self.cleanse_by(|_| MEDIAN_OF);
        // A machine that flips between two levels now and then stays at the other one for several runs.
        let widths = Vec::from_iter((0..self.len()).map(|index| 2 * self.longest_burst(index) + 1));
        if widths.iter().any(|&width| width > MEDIAN_OF) {
            self.cleanse_by(|index| widths[index]);
        }
        let running = self.clean.iter().scan(0.0, |sum, level| {
            *sum += level;
            Some(*sum)
        });
        self.sums = [0.0].into_iter().chain(running).collect();
    }

    /// Compares each value with the median of as many around it as `width` says.
    fn cleanse_by(&mut self, width: impl Fn(usize) -> usize) {
        self.clean = Vec::with_capacity(self.len());
        self.outliers = Vec::new();
        for segment in self.segments(&self.certain) {
            for index in segment.clone() {
                let width = width(index).min(segment.len().max(MEDIAN_OF));
                let start = index.saturating_sub(width / 2).min(segment.end.saturating_sub(width));
                let (level, sigma) = (self.raw[index], self.sigma[index]);
                let median = self.raw[start.max(segment.start)..segment.end].get(..width).map_or(level, median);
                let (distance, most) = (level - median, PULLED_TO * sigma);
                if distance.abs() > STANDS_OUT * SQRT_2 * sigma {
                    self.outliers.push(index);
                }
                let is_dropped = distance.abs() > DROPPED_FROM * sigma;
                self.clean.push(if is_dropped { median } else { median + distance.clamp(-most, most) });
            }
        }
    }

    /// How many outliers in a row chance may put at `index`, going by how frequent they are around it.
    fn longest_burst(&self, index: usize) -> usize {
        let around = index.saturating_sub(NOISE_STEPS)..self.len().min(index + NOISE_STEPS);
        let [first, end] = [around.start, around.end].map(|at| self.outliers.partition_point(|&other| other < at));
        // Two may be one burst.
        let share = (end - first).saturating_sub(2) as f64 / around.len() as f64;
        if share == 0.0 {
            return MEDIAN_OF / 2;
        }
        ((UNLIKELY_BURST.ln() / share.ln()) as usize).clamp(MEDIAN_OF / 2, LONGEST_BURST)
    }

    /// Puts steps around the outliers that a second measurement bore out, unless they are so frequent that it may have
    /// done so by chance. Returns whether there were any.
    fn believe_confirmed(&mut self, readings: &[Reading]) -> bool {
        let is_believed = |&index: &usize| readings[index].is_confirmed && self.longest_burst(index) == MEDIAN_OF / 2;
        let bursts = self.outliers.chunk_by(|a, b| a + 1 == *b).filter(|burst| burst.iter().any(is_believed));
        let edges = Vec::from_iter(bursts.flat_map(|burst| [burst[0], burst[burst.len() - 1] + 1]));
        let count = self.certain.len();
        self.certain.extend(edges.into_iter().filter(|edge| (1..readings.len()).contains(edge)));
        self.certain.sort_unstable();
        self.certain.dedup();
        self.certain.len() > count
    }
}

fn median(values: &[f64]) -> f64 {
    if let &[a, b, c, d, e] = values {
        let (low, high) = (a.min(b).max(c.min(d)), a.max(b).min(c.max(d)));
        return e.max(low.min(high)).min(low.max(high));
    }
    *values.to_vec().select_nth_unstable_by(values.len() / 2, f64::total_cmp).1
}

/// The least deviation that is believed, as a share of the value and in its unit.
fn least_noise(metric: Metric, is_our_count: bool, mostly_repeats: bool) -> (f64, f64) {
    const MILLISECOND: f64 = 1e-3;
    const PAGES_BYTES: f64 = 256.0 * 1024.0;
    match metric.kind {
        MetricKind::Growth => (0.0, 0.002),
        MetricKind::Time if mostly_repeats => (0.005, MILLISECOND / metric.scale),
        MetricKind::Memory if mostly_repeats => (0.0025, PAGES_BYTES / metric.scale),
        _ if is_our_count => (LEAST_SIGMA, 0.0),
        _ => (1e-7, 0.0),
    }
}
