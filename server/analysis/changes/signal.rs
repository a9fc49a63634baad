//! A noisy series made ready for searching: its scale, its noise at each place, and its values without outliers.

use std::f64::consts::SQRT_2;
use std::ops::Range;

use crate::analysis::noise::{LEAST_HISTORY_RUNS, LEAST_SIGMA, Spread};
use crate::model::{Kind, Metric};

/// How many differences between neighbours give the noise at one place.
const NOISE_STEPS: usize = 96;
/// A value is pulled to within so many deviations of the median around it, and from the second figure on is dropped.
const PULLED_TO: f64 = 2.5;
const DROPPED_FROM: f64 = 4.5;
/// How many deviations make a single value, or a single difference, stand out beyond doubt.
const STANDS_OUT: f64 = 6.0;
/// The median of this many values ignores two disturbed ones.
const MEDIAN_OF: usize = 5;
/// How far samples that disagree keep an exact metric from being taken as exact.
const UNSTEADY_REACH: usize = 16;

/// The least and the greatest sample of one run.
#[derive(Clone, Copy)]
pub(super) struct Reading {
    pub least: f64,
    pub greatest: f64,
    pub is_confirmed: bool,
}

impl Reading {
    pub(super) fn of(value: f64) -> Reading {
        Reading { least: value, greatest: value, is_confirmed: false }
    }

    pub(super) fn is_steady(&self) -> bool {
        self.least == self.greatest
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
    /// Values that stand out, alone or in pairs, and have been measured only once.
    pub outliers: Vec<usize>,
    /// Of the clean levels before each index.
    sums: Vec<f64>,
}

impl Signal {
    /// `meter` is what is known of the noise beforehand.
    pub(super) fn of(metric: Metric, meter: Option<Spread>, readings: &[Reading]) -> Signal {
        let is_logarithmic = metric.kind != Kind::Growth && readings.iter().all(|reading| reading.least > 0.0);
        let scale = |value: f64| if is_logarithmic { value.ln() } else { value };
        let origin = scale(readings[0].least);
        let raw: Vec<f64> = readings.iter().map(|reading| scale(reading.least) - origin).collect();
        let sigma = noise_at_each(&raw, |index, steps| {
            let value = readings[index].least.abs();
            let (relative, absolute) = least_noise(metric, meter.is_some(), steps[steps.len() * 3 / 4] == 0.0);
            let least = if is_logarithmic { relative.max(absolute / value) } else { absolute.max(relative * value) };
            noise_of(steps).max(least).max(f64::MIN_POSITIVE.sqrt().sqrt())
        });
        let certain = match meter {
            Some(meter) => counted_steps(&raw, meter, |at| scale(readings[at].greatest) - scale(readings[at].least)),
            None if metric.is_exact() => exact_steps(readings),
            None => Vec::new(),
        };
        let (clean, outliers, sums) = Default::default();
        let mut signal = Signal { is_logarithmic, origin, raw, clean, sigma, certain, outliers, sums };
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

    fn cleanse(&mut self) {
        (self.clean, self.outliers) = (Vec::with_capacity(self.len()), Vec::new());
        for segment in self.segments(&self.certain) {
            for index in segment.clone() {
                let start = index.saturating_sub(MEDIAN_OF / 2).min(segment.end.saturating_sub(MEDIAN_OF));
                let (level, sigma) = (self.raw[index], self.sigma[index]);
                let around = self.raw[start.max(segment.start)..segment.end].first_chunk();
                let median = around.map_or(level, median);
                let (distance, most) = (level - median, PULLED_TO * sigma);
                if distance.abs() > STANDS_OUT * SQRT_2 * sigma {
                    self.outliers.push(index);
                }
                let is_dropped = distance.abs() > DROPPED_FROM * sigma;
                self.clean.push(if is_dropped { median } else { median + distance.clamp(-most, most) });
            }
        }
        let running = self.clean.iter().scan(0.0, |sum, level| {
            *sum += level;
            Some(*sum)
        });
        self.sums = [0.0].into_iter().chain(running).collect();
    }

    /// Puts steps around the outliers that a second measurement bore out. Returns whether there were any.
    fn believe_confirmed(&mut self, readings: &[Reading]) -> bool {
        let bursts = self.outliers.chunk_by(|a, b| a + 1 == *b);
        let confirmed = bursts.filter(|burst| burst.iter().any(|&index| readings[index].is_confirmed));
        let edges = confirmed.flat_map(|burst| [burst[0], burst[burst.len() - 1] + 1]);
        let count = self.certain.len();
        self.certain.extend(edges.filter(|edge| (1..readings.len()).contains(edge)));
        self.certain.sort_unstable();
        self.certain.dedup();
        self.certain.len() > count
    }
}

fn median(&[a, b, c, d, e]: &[f64; MEDIAN_OF]) -> f64 {
    let (low, high) = (a.min(b).max(c.min(d)), a.max(b).min(c.max(d)));
    e.max(low.min(high)).min(low.max(high))
}

/// What `estimate` makes of the sorted sizes of the differences around each level.
fn noise_at_each(levels: &[f64], estimate: impl Fn(usize, &[f64]) -> f64) -> Vec<f64> {
    if levels.len() < LEAST_HISTORY_RUNS {
        return vec![f64::INFINITY; levels.len()];
    }
    let steps: Vec<f64> = levels.windows(2).map(|pair| (pair[1] - pair[0]).abs()).collect();
    let width = steps.len().min(NOISE_STEPS);
    let mut sorted = steps[..width].to_vec();
    sorted.sort_by(f64::total_cmp);
    let noise_at = |index: usize| {
        if let Some(start) = index.checked_sub(width / 2 + 1)
            && let Some(&new) = steps.get(start + width)
        {
            let [from, to] = [steps[start], new].map(|step| sorted.partition_point(|&other| other < step));
            if from < to {
                sorted.copy_within(from + 1..to, from);
                sorted[to - 1] = new;
            } else {
                sorted.copy_within(to..from, to + 1);
                sorted[to] = new;
            }
        }
        estimate(index, &sorted)
    };
    (0..levels.len()).map(noise_at).collect()
}

/// The upper quartile is blind to real steps and to outliers, but not to a series that flips between two levels.
fn noise_of(sorted_steps: &[f64]) -> f64 {
    const QUARTILE_IN_DEVIATIONS: f64 = 1.15 * SQRT_2;
    let of_quartile = sorted_steps[(sorted_steps.len() - 1) * 3 / 4] / QUARTILE_IN_DEVIATIONS;
    if sorted_steps[0] > 0.0 {
        return of_quartile;
    }
    // A coarse meter mostly repeats itself, and shows its grain in a smallest step that comes again and again.
    match sorted_steps[sorted_steps.partition_point(|&step| step == 0.0)..] {
        [grain, _, third, ..] if third < 1.1 * grain => of_quartile.max(grain / 2.0),
        _ => of_quartile,
    }
}

/// The least deviation that is believed, as a share of the value and in its unit.
fn least_noise(metric: Metric, is_our_count: bool, mostly_repeats: bool) -> (f64, f64) {
    match (metric.kind, metric.unit) {
        (Kind::Growth, _) => (0.0, 0.002),
        (Kind::Time, Some("ms")) if mostly_repeats => (0.005, 1.0),
        (Kind::Time, _) if mostly_repeats => (0.005, 0.001),
        (Kind::Memory, _) if mostly_repeats => (0.0025, 256.0),
        _ if is_our_count => (LEAST_SIGMA, 0.0),
        _ => (1e-7, 0.0),
    }
}

/// Our own meters count instructions so steadily that a step needs no history, and one run on each side.
fn counted_steps(levels: &[f64], meter: Spread, sample_range: impl Fn(usize) -> f64) -> Vec<usize> {
    const MEDIAN_IN_DEVIATIONS: f64 = 0.6745;
    let noise = noise_at_each(levels, |_, steps| steps[(steps.len() - 1) / 2] / MEDIAN_IN_DEVIATIONS);
    let is_step = |&at: &usize| {
        let of_history = if noise[at].is_finite() { noise[at] } else { 0.0 };
        let sigma = meter.sigma.max(of_history).max(sample_range(at - 1) + sample_range(at));
        (levels[at] - levels[at - 1]).abs() > STANDS_OUT * sigma
    };
    (1..levels.len()).filter(is_step).collect()
}

fn exact_steps(readings: &[Reading]) -> Vec<usize> {
    let is_step = |&at: &usize| {
        let around = &readings[at.saturating_sub(UNSTEADY_REACH)..readings.len().min(at + UNSTEADY_REACH)];
        readings[at - 1].least != readings[at].least && around.iter().all(Reading::is_steady)
    };
    (1..readings.len()).filter(is_step).collect()
}
