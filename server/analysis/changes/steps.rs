//! Finds the steps of one noisy series. Narrow windows find the large steps first. Those steps then bound the wider
//! windows, in which small steps show. A step is identified by the index of its later value.

use std::ops::Range;

use super::signal::Signal;

/// How many values on each side of a position are compared.
const WIDTHS: [usize; 4] = [3, 8, 24, WIDEST];
pub(super) const WIDEST: usize = 64;
/// A level must hold for this many values, since one or two values may be disturbed.
const LASTING: usize = 3;
/// A step of fewer deviations than this cannot be located well enough to name a commit.
const MIN_STEP: f64 = 1.0;
/// A step must fit better than a slope: by `NO_SLOPE` squared deviations over `SLOPE_WIDTH` values on each side, or
/// else by `CLEARLY_NO_SLOPE` over any of the `WIDTHS`.
const SLOPE_WIDTH: usize = 96;
const NO_SLOPE: f64 = 12.0;
const CLEARLY_NO_SLOPE: f64 = 25.0;
/// Correlated noise is looked for by comparing values that are `CORRELATION_LAG` runs apart, which takes at least
/// `CORRELATION_STEPS` such pairs.
const CORRELATION_LAG: usize = 4;
const CORRELATION_STEPS: usize = 24;
/// Correlated noise inflates a variance at most by this factor. A larger factor comes from many real steps.
const MAX_CORRELATION_FACTOR: f64 = 8.0;
/// The correlation between neighbouring residuals is taken to be at most this.
const MAX_CORRELATION: f64 = 0.9;
/// A step that has passed once has its score multiplied by this when it is checked again.
const RECHECK_BONUS: f64 = 1.2;
/// No single value adds more than this to a misfit.
const MAX_MISFIT: f64 = 12.0;
/// A side this short is not trusted to have been cleaned well.
const SHORT_SIDE: usize = 5;

/// How many standard errors a step must have, given the length of its shorter side. The mean of a few values has heavy
/// tails, so a short side needs more.
fn threshold(shorter_side: usize) -> f64 {
    const OF_LONG_SIDES: f64 = 5.0;
    const SHORT_SIDE_PENALTY: f64 = 6.0;
    OF_LONG_SIDES + SHORT_SIDE_PENALTY / shorter_side as f64
}

/// The values on the two sides of a position.
#[derive(Clone, Copy)]
pub(super) struct Split<'a> {
    signal: &'a Signal,
    start: usize,
    at: usize,
    end: usize,
}

impl<'a> Split<'a> {
    /// Takes up to `width` values on each side of `at`, and stops at any other of the `steps`.
    pub(super) fn new(signal: &'a Signal, steps: &[usize], at: usize, width: usize) -> Split<'a> {
        let (earlier, later) = steps.split_at(steps.partition_point(|&step| step < at));
        let start = earlier.last().copied().unwrap_or(0).max(at.saturating_sub(width));
        let end = later.iter().copied().find(|&step| step > at).unwrap_or(signal.len()).min(at + width);
        Split { signal, start, at, end }
    }

    /// The split in which a step at `at` shows best. The widest split may not be the best, since it may hold a slope or
    /// a level that did not last.
    pub(super) fn clearest(signal: &'a Signal, steps: &[usize], at: usize) -> Split<'a> {
        let scored = WIDTHS.map(|width| Split::new(signal, steps, at, width)).map(|split| (split.score().abs(), split));
        scored.into_iter().fold(scored[0], |best, other| if other.0 >= best.0 { other } else { best }).1
    }

    fn sides(self) -> [Range<usize>; 2] {
        [self.start..self.at, self.at..self.end]
    }

    pub(super) fn shorter_side(self) -> usize {
        (self.at - self.start).min(self.end - self.at)
    }

    pub(super) fn levels(self) -> [f64; 2] {
        self.sides().map(|side| self.signal.mean(side))
    }

    /// The size of the step, in deviations of one value.
    pub(super) fn size(self) -> f64 {
        let [old, new] = self.levels();
        (new - old) / self.signal.sigma[self.at]
    }

    /// The size in standard errors, assuming that the signal's noise is right. This takes constant time.
    pub(super) fn rough_score(self) -> f64 {
        let [before, after] = self.sides().map(|side| side.len() as f64);
        self.size() * (before * after / (before + after)).sqrt()
    }

    /// The size in standard errors. It is below the rough score if the sides scatter more than the signal says, or if
    /// their noise is correlated.
    pub(super) fn score(self) -> f64 {
        let signal = self.signal;
        let levels = self.levels();
        let sigma = signal.sigma[self.at];
        let mut variance = 0.0;
        let mut residuals = Vec::with_capacity(self.end - self.start);
        for (side, level) in self.sides().into_iter().zip(levels) {
            let count = side.len() as f64;
            // One spike among several values that agree does not count against them.
            let spikes = side.clone().filter(|&index| signal.is_dropped(index)).take(2).count();
            let is_trusted = side.len() > SHORT_SIDE || (spikes == 1 && side.len() > LASTING);
            let values = if is_trusted { &signal.clean } else { &signal.raw };
            let squares: f64 = values[side.clone()].iter().map(|value| ((value - level) / sigma).powi(2)).sum();
            variance += (squares / (count - 1.0).max(1.0)).max(1.0) / count;
            residuals.extend(signal.clean[side].iter().map(|value| (value - level) / sigma));
        }
        self.size() / (variance * correlation_factor(&residuals).max(self.nearby_correlation_factor())).sqrt()
    }

    /// The factor by which correlated noise inflates a variance near this split. A few values cannot show a
    /// correlation, so this looks further on each side, but not across the split: do values that are some runs apart
    /// differ more than neighbours do?
    fn nearby_correlation_factor(self) -> f64 {
        let raw = &self.signal.raw;
        let sides = [&raw[self.at.saturating_sub(WIDEST)..self.at], &raw[self.at..raw.len().min(self.at + WIDEST)]];
        let [near, far] = [1, CORRELATION_LAG].map(|lag| {
            let windows = sides.iter().flat_map(|side| side.windows(lag + 1));
            let mut steps: Vec<f64> = windows.map(|window| (window[lag] - window[0]).abs()).collect();
            let rank = steps.len() * 2 / 3;
            (steps.len() >= CORRELATION_STEPS).then(|| *steps.select_nth_unstable_by(rank, f64::total_cmp).1)
        });
        let Some((near, far)) = near.zip(far).filter(|&(near, _)| near > 0.0) else { return 1.0 };
        (2.0 * (far / near).powi(2) - 1.0).clamp(1.0, MAX_CORRELATION_FACTOR)
    }

    fn passes(self, score: f64) -> bool {
        self.shorter_side() >= LASTING
            && self.signal.is_settled.get(self.at) != Some(&true)
            && score.abs() > threshold(self.shorter_side()) * self.signal.caution()
            && self.size().abs() > MIN_STEP
            && self.signal.resolves(self.levels())
    }

    /// By how many squared deviations a step fits better than a straight line.
    pub(super) fn lead_over_slope(self) -> f64 {
        let count = (self.end - self.start) as f64;
        let middle = (self.start + self.end - 1) as f64 / 2.0;
        let moment: f64 = (self.start..self.end).map(|index| (index as f64 - middle) * self.signal.clean[index]).sum();
        let of_line = (moment / self.signal.sigma[self.at]).powi(2) * 12.0 / (count * (count * count - 1.0));
        self.rough_score().powi(2) - of_line
    }

    /// How badly the step fits at each position within the two sides, as a negative log-likelihood.
    pub(super) fn misfits(self) -> Misfits {
        let [old, new] = self.levels();
        let sigma = self.signal.sigma[self.at];
        // The misfit follows Student's distribution. It has a ceiling, since an outlier is as likely beside either
        // level.
        let misfit = |distance: f64| (3.0 * ((distance / sigma).powi(2) / 3.5).ln_1p()).min(MAX_MISFIT);
        let running = self.signal.raw[self.start..self.end - 1].iter().scan(0.0, |sum, value| {
            *sum += misfit(value - old) - misfit(value - new);
            Some(*sum)
        });
        let mut values: Vec<f64> = running.collect();
        let least = values.iter().copied().fold(f64::INFINITY, f64::min);
        for value in &mut values {
            *value -= least;
        }
        Misfits { first: self.start + 1, values }
    }
}

/// How badly a step fits at each position, relative to the best position, which has 0.
pub(super) struct Misfits {
    first: usize,
    values: Vec<f64>,
}

impl Misfits {
    pub(super) fn at(&self, index: usize) -> f64 {
        index.checked_sub(self.first).and_then(|offset| self.values.get(offset)).copied().unwrap_or(f64::INFINITY)
    }

    pub(super) fn positions(&self) -> Range<usize> {
        self.first..self.first + self.values.len()
    }

    fn best(&self) -> usize {
        self.first + self.values.iter().position(|&value| value == 0.0).unwrap_or(0)
    }
}

/// The factor by which the variance of a mean grows because neighbouring residuals are correlated. The residuals are
/// given in deviations.
pub(super) fn correlation_factor(residuals: &[f64]) -> f64 {
    let count = residuals.len() as f64;
    let products: f64 = residuals.windows(2).map(|pair| pair[0] * pair[1]).sum();
    let squares: f64 = residuals.iter().map(|residual| residual * residual).sum();
    let correlation = (products / squares.max(count / 2.0)).clamp(0.0, MAX_CORRELATION);
    (1.0 + correlation) / (1.0 - correlation)
}

pub(super) fn find(signal: &Signal) -> Vec<usize> {
    let mut steps = signal.certain.clone();
    for width in WIDTHS {
        for at in candidates(signal, &steps, width) {
            if let Some(at) = confirm(signal, &steps, at, width) {
                steps.insert(steps.partition_point(|&step| step < at), at);
            }
        }
    }
    // Now that its neighbours are known, each step is moved to its best position, or dropped if the neighbours explain
    // it.
    let mut index = 0;
    while let Some(&at) = steps.get(index) {
        if signal.certain.binary_search(&at).is_err() {
            let splits = WIDTHS.map(|width| Split::new(signal, &steps, at, width));
            let Some(split) = splits.into_iter().rfind(|split| split.passes(RECHECK_BONUS * split.score())) else {
                steps.remove(index);
                continue;
            };
            steps[index] = split.misfits().best();
        }
        index += 1;
    }
    steps
}

/// The positions that may be steps, the likeliest first.
fn candidates(signal: &Signal, steps: &[usize], width: usize) -> Vec<usize> {
    let least = (threshold(width) * signal.caution()).powi(2);
    let mut found = Vec::new();
    for segment in signal.segments(steps) {
        for at in segment.start + LASTING..=segment.end.saturating_sub(LASTING) {
            let start = at.saturating_sub(width).max(segment.start);
            let end = segment.end.min(at + width);
            let square = Split { signal, start, at, end }.size().powi(2) * ((at - start) * (end - at)) as f64;
            if square > least * (end - start) as f64 {
                found.push((square / (end - start) as f64, at));
            }
        }
    }
    found.sort_by(|a, b| b.0.total_cmp(&a.0));
    found.into_iter().map(|(_, at)| at).collect()
}

/// If a step that is not yet in `steps` shows at `at`, returns its best position.
fn confirm(signal: &Signal, steps: &[usize], at: usize, width: usize) -> Option<usize> {
    let split = Split::new(signal, steps, at, width);
    let is_new = steps.binary_search(&at).is_err();
    if !(is_new && split.passes(split.rough_score()) && split.passes(split.score())) {
        return None;
    }
    let at = split.misfits().best();
    let split = Split::new(signal, steps, at, width);
    let lead = |width: usize| Split::new(signal, steps, at, width).lead_over_slope();
    let is_sudden = lead(SLOPE_WIDTH) > NO_SLOPE || WIDTHS.into_iter().any(|width| lead(width) > CLEARLY_NO_SLOPE);
    if is_sudden && split.passes(RECHECK_BONUS * split.score()) { Some(at) } else { None }
}
