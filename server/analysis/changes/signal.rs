//! Prepares a noisy series for searching: its scale, its noise at each position, and its values without outliers.

use std::f64::consts::SQRT_2;
use std::ops::Range;

use super::certain::{counted_steps, exact_steps};
use super::point::SeriesPoint;
use super::scatter::{NOISE_STEPS, noise_at_each};
use crate::analysis::counts::RESOLUTION;
use crate::analysis::history::LEAST_HISTORY_RUNS;
use crate::analysis::noise::MIN_SIGMA;
use crate::model::{Metric, MetricKind};

/// A value is pulled to within `PULLED_TO` deviations of the median around it. Beyond `DROPPED_FROM` deviations, the
/// median replaces the value.
const PULLED_TO: f64 = 2.5;
const DROPPED_FROM: f64 = 4.5;
/// How many deviations make a single value stand out beyond doubt.
const STANDS_OUT: f64 = 6.0;
/// The median of this many values ignores two disturbed ones.
const MEDIAN_OF: usize = 5;
/// Where outliers are frequent, a burst of them is no step unless it is less likely than this.
const UNLIKELY_BURST: f64 = 1e-5;
const LONGEST_BURST: usize = 12;

/// A series as levels. A level is the logarithm of a value if all values allow that, and otherwise the value itself.
/// Levels are relative to the first value, which keeps their sums precise.
pub(super) struct Signal {
    is_logarithmic: bool,
    origin: f64,
    pub raw: Vec<f64>,
    pub clean: Vec<f64>,
    /// The deviation of one level at each position. It is infinite if the series is too short to tell.
    pub sigma: Vec<f64>,
    /// The steps that are believed even if they do not last. Each is given by the index of its later value.
    pub certain: Vec<usize>,
    /// For each index, whether any step there would already be in `certain`, so that no search is needed.
    pub is_settled: Vec<bool>,
    /// Values that stand out, alone or in short bursts, and have been measured only once.
    pub outliers: Vec<usize>,
    /// For each index, the sum of the clean levels before it.
    sums: Vec<f64>,
}

impl Signal {
    /// `meter_sigma` is set if one of our own meters counted the metric.
    pub(super) fn of(metric: Metric, meter_sigma: Option<f64>, points: &[SeriesPoint]) -> Signal {
        let is_logarithmic = metric.kind != MetricKind::Growth && points.iter().all(|point| point.best > 0.0);
        let scale = |value: f64| if is_logarithmic { value.ln() } else { value };
        let origin = scale(points[0].best);
        let raw: Vec<f64> = points.iter().map(|point| scale(point.best) - origin).collect();
        let sigma = noise_at_each(&raw, |index, mostly_repeats| {
            let value = points[index].best.abs();
            let (relative, absolute) = min_noise(metric, meter_sigma.is_some(), mostly_repeats);
            let least = if is_logarithmic { relative.max(absolute / value) } else { absolute.max(relative * value) };
            least.max(f64::MIN_POSITIVE.sqrt().sqrt())
        });
        let (certain, is_settled) = match meter_sigma {
            _ if metric.is_exact() => (exact_steps(points), Vec::new()),
            Some(meter_sigma) => counted_steps(metric, meter_sigma, points),
            None => Default::default(),
        };
        let mut signal = Signal {
            is_logarithmic,
            origin,
            raw,
            clean: Vec::new(),
            sigma,
            certain,
            is_settled,
            outliers: Vec::new(),
            sums: Vec::new(),
        };
        signal.remove_outliers();
        if signal.believe_confirmed(points) {
            signal.remove_outliers();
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

    /// The factor by which thresholds are raised, since a short series may look quieter than it is.
    pub(super) fn caution(&self) -> f64 {
        1.0 + LEAST_HISTORY_RUNS as f64 / (self.len() - 1).min(NOISE_STEPS) as f64
    }

    /// The stretches between `steps`.
    pub(super) fn segments(&self, steps: &[usize]) -> Vec<Range<usize>> {
        let ends = steps.iter().copied().chain([self.len()]);
        [0].into_iter().chain(steps.iter().copied()).zip(ends).map(|(start, end)| start..end).collect()
    }

    /// Whether the meter can tell two levels apart at all. Only the meters of our own counts have such a limit.
    pub(super) fn resolves(&self, levels: [f64; 2]) -> bool {
        let [old, new] = levels;
        self.is_settled.is_empty() || !self.is_logarithmic || (new - old).abs() > RESOLUTION
    }

    /// Whether the value at `index` was dropped from the clean levels.
    pub(super) fn is_dropped(&self, index: usize) -> bool {
        (self.raw[index] - self.clean[index]).abs() > DROPPED_FROM * self.sigma[index]
    }

    fn remove_outliers(&mut self) {
        self.remove_outliers_by(|_| MEDIAN_OF);
        // A machine that flips between two levels sometimes stays at the other level for several runs.
        let widths = Vec::from_iter((0..self.len()).map(|index| 2 * self.longest_burst(index) + 1));
        if widths.iter().any(|&width| width > MEDIAN_OF) {
            self.remove_outliers_by(|index| widths[index]);
        }
        let running = self.clean.iter().scan(0.0, |sum, level| {
            *sum += level;
            Some(*sum)
        });
        self.sums = [0.0].into_iter().chain(running).collect();
    }

    /// Cleans each value by comparing it with the median of the `width(index)` values around it.
    fn remove_outliers_by(&mut self, width: impl Fn(usize) -> usize) {
        self.clean = Vec::with_capacity(self.len());
        self.outliers = Vec::new();
        for segment in self.segments(&self.certain) {
            for index in segment.clone() {
                let width = width(index).min(segment.len().max(MEDIAN_OF));
                let start = index.saturating_sub(width / 2).min(segment.end.saturating_sub(width));
                let level = self.raw[index];
                let sigma = self.sigma[index];
                let median = self.raw[start.max(segment.start)..segment.end].get(..width).map_or(level, median);
                let distance = level - median;
                let most = PULLED_TO * sigma;
                if distance.abs() > STANDS_OUT * SQRT_2 * sigma {
                    self.outliers.push(index);
                }
                let is_dropped = distance.abs() > DROPPED_FROM * sigma;
                self.clean.push(if is_dropped { median } else { median + distance.clamp(-most, most) });
            }
        }
    }

    /// How many outliers in a row may occur at `index` by chance, given how frequent outliers are around it.
    fn longest_burst(&self, index: usize) -> usize {
        let around = index.saturating_sub(NOISE_STEPS)..self.len().min(index + NOISE_STEPS);
        let [first, end] = [around.start, around.end].map(|at| self.outliers.partition_point(|&other| other < at));
        // The first two outliers do not count, since they may be a single burst.
        let share = (end - first).saturating_sub(2) as f64 / around.len() as f64;
        if share == 0.0 {
            return MEDIAN_OF / 2;
        }
        ((UNLIKELY_BURST.ln() / share.ln()) as usize).clamp(MEDIAN_OF / 2, LONGEST_BURST)
    }

    /// Adds steps around the outliers that a second measurement confirmed, unless outliers are so frequent that it may
    /// have done so by chance. Returns whether any step was added.
    fn believe_confirmed(&mut self, points: &[SeriesPoint]) -> bool {
        let is_believed = |&index: &usize| points[index].is_confirmed && self.longest_burst(index) == MEDIAN_OF / 2;
        let bursts = self.outliers.chunk_by(|a, b| a + 1 == *b).filter(|burst| burst.iter().any(is_believed));
        let edges = Vec::from_iter(bursts.flat_map(|burst| [burst[0], burst[burst.len() - 1] + 1]));
        let count = self.certain.len();
        self.certain.extend(edges.into_iter().filter(|edge| (1..points.len()).contains(edge)));
        self.certain.sort_unstable();
        self.certain.dedup();
        self.certain.len() > count
    }
}

fn median(values: &[f64]) -> f64 {
    // The usual case of five values needs no allocation.
    if let &[a, b, c, d, e] = values {
        let low = a.min(b).max(c.min(d));
        let high = a.max(b).min(c.max(d));
        return e.max(low.min(high)).min(low.max(high));
    }
    *values.to_vec().select_nth_unstable_by(values.len() / 2, f64::total_cmp).1
}

/// The least deviation that is believed: first as a share of the value, and then in the metric's unit.
fn min_noise(metric: Metric, is_our_count: bool, mostly_repeats: bool) -> (f64, f64) {
    const MILLISECOND: f64 = 1e-3;
    const PAGES_BYTES: f64 = 256.0 * 1024.0;
    const TIME_SHARE: f64 = 0.005;
    const MEMORY_SHARE: f64 = 0.0025;
    const OTHER_SHARE: f64 = 1e-7;
    const EXPONENT_SIGMA: f64 = 0.002;
    match metric.kind {
        MetricKind::Growth => (0.0, EXPONENT_SIGMA),
        MetricKind::Time if mostly_repeats => (TIME_SHARE, MILLISECOND / metric.scale),
        MetricKind::Memory if mostly_repeats => (MEMORY_SHARE, PAGES_BYTES / metric.scale),
        _ if is_our_count => (MIN_SIGMA, 0.0),
        _ => (OTHER_SHARE, 0.0),
    }
}
