//! The steps of one noisy series. Narrow windows find the large ones first; these then bound the wider windows, in
//! which small ones show. A step is named by the index of its later value.

use std::ops::Range;

use super::signal::Signal;

/// How many values on each side of a place are compared.
const WIDTHS: [usize; 4] = [3, 8, 24, WIDEST];
pub(super) const WIDEST: usize = 64;
/// One or two values may be disturbed.
const LASTING: usize = 3;
/// A step of fewer deviations cannot be placed well enough to name a commit.
const LEAST_STEP: f64 = 1.0;
/// By how many squared deviations a step must fit better than a slope: over a wide window, or else over any.
const SLOPE_WIDTH: usize = 96;
const NO_SLOPE: f64 = 12.0;
const CLEARLY_NO_SLOPE: f64 = 25.0;
/// How far apart values are compared to see whether they wander, and how many such pairs that takes.
const WANDER_LAG: usize = 4;
const WANDER_STEPS: usize = 24;
/// More is the work of many real steps.
const MOST_WANDER: f64 = 8.0;
/// A side this short is not trusted to have been cleaned well.
const SHORT_SIDE: usize = 5;

/// How many standard errors a step must have, by the length of its shorter side. Few values have heavy tails.
fn threshold(shorter_side: usize) -> f64 {
    5.0 + 6.0 / shorter_side as f64
}

/// The values on the two sides of a place.
#[derive(Clone, Copy)]
pub(super) struct Split<'a> {
    signal: &'a Signal,
    start: usize,
    at: usize,
    end: usize,
}

impl<'a> Split<'a> {
    /// Up to `width` values on each side of `at`, and not across any other of `steps`.
    pub(super) fn new(signal: &'a Signal, steps: &[usize], at: usize, width: usize) -> Split<'a> {
        let (earlier, later) = steps.split_at(steps.partition_point(|&step| step < at));
        let start = earlier.last().copied().unwrap_or(0).max(at.saturating_sub(width));
        let end = later.iter().copied().find(|&step| step > at).unwrap_or(signal.len()).min(at + width);
        Split { signal, start, at, end }
    }

    /// The width at which a step at `at` shows best. The widest may hold a slope, or a level that did not last.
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

    /// In deviations of one value.
    pub(super) fn size(self) -> f64 {
        let [old, new] = self.levels();
        (new - old) / self.signal.sigma[self.at]
    }

    /// The size in standard errors, if the noise is as the signal says. It takes constant time.
    pub(super) fn rough_score(self) -> f64 {
        let [before, after] = self.sides().map(|side| side.len() as f64);
        self.size() * (before * after / (before + after)).sqrt()
    }

    /// The same, but lower where the sides scatter more than that, or wander.
    pub(super) fn score(self) -> f64 {
        let (signal, levels) = (self.signal, self.levels());
        let sigma = signal.sigma[self.at];
        let (mut variance, mut residuals) = (0.0, Vec::with_capacity(self.end - self.start));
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
        self.size() / (variance * wander(&residuals).max(self.usual_wander())).sqrt()
    }

    /// A few values cannot show that they wander, so this asks the neighbourhood, apart from the place itself: whether
    /// values some runs apart differ more than neighbours do.
    fn usual_wander(self) -> f64 {
        let raw = &self.signal.raw;
        let sides = [&raw[self.at.saturating_sub(WIDEST)..self.at], &raw[self.at..raw.len().min(self.at + WIDEST)]];
        let [near, far] = [1, WANDER_LAG].map(|lag| {
            let windows = sides.iter().flat_map(|side| side.windows(lag + 1));
            let mut steps: Vec<f64> = windows.map(|window| (window[lag] - window[0]).abs()).collect();
            let rank = steps.len() * 2 / 3;
            (steps.len() >= WANDER_STEPS).then(|| *steps.select_nth_unstable_by(rank, f64::total_cmp).1)
        });
        let Some((near, far)) = near.zip(far).filter(|&(near, _)| near > 0.0) else { return 1.0 };
        (2.0 * (far / near).powi(2) - 1.0).clamp(1.0, MOST_WANDER)
    }

    fn passes(self, score: f64) -> bool {
        self.shorter_side() >= LASTING
            && self.signal.is_settled.get(self.at) != Some(&true)
            && score.abs() > threshold(self.shorter_side()) * self.signal.caution()
            && self.size().abs() > LEAST_STEP
            && self.signal.resolves(self.levels())
    }

    /// By how many squared deviations a step fits better than a straight line.
    pub(super) fn lead_over_slope(self) -> f64 {
        let (count, middle) = ((self.end - self.start) as f64, (self.start + self.end - 1) as f64 / 2.0);
        let moment: f64 = (self.start..self.end).map(|index| (index as f64 - middle) * self.signal.clean[index]).sum();
        let of_line = (moment / self.signal.sigma[self.at]).powi(2) * 12.0 / (count * (count * count - 1.0));
        self.rough_score().powi(2) - of_line
    }

    /// How badly the step fits at each place within the two sides, as a negative log-likelihood.
    pub(super) fn misfits(self) -> Misfits {
        let ([old, new], sigma) = (self.levels(), self.signal.sigma[self.at]);
        // Student's distribution, with a ceiling, since an outlier is as likely beside either level.
        let misfit = |distance: f64| (3.0 * ((distance / sigma).powi(2) / 3.5).ln_1p()).min(12.0);
        let running = self.signal.raw[self.start..self.end - 1].iter().scan(0.0, |sum, value| {
            *sum += misfit(value - old) - misfit(value - new);
            Some(*sum)
        });
        let mut values: Vec<f64> = running.collect();
        let least = values.iter().copied().fold(f64::INFINITY, f64::min);
        values.iter_mut().for_each(|value| *value -= least);
        Misfits { first: self.start + 1, values }
    }
}

/// Zero at the best place.
pub(super) struct Misfits {
    first: usize,
    values: Vec<f64>,
}

impl Misfits {
    pub(super) fn at(&self, index: usize) -> f64 {
        index.checked_sub(self.first).and_then(|offset| self.values.get(offset)).copied().unwrap_or(f64::INFINITY)
    }

    pub(super) fn places(&self) -> Range<usize> {
        self.first..self.first + self.values.len()
    }

    fn best(&self) -> usize {
        self.first + self.values.iter().position(|&value| value == 0.0).unwrap_or(0)
    }
}

/// How many times the variance of a mean grows because neighbouring residuals, given in deviations, are alike.
pub(super) fn wander(residuals: &[f64]) -> f64 {
    let count = residuals.len() as f64;
    let products: f64 = residuals.windows(2).map(|pair| pair[0] * pair[1]).sum();
    let squares: f64 = residuals.iter().map(|residual| residual * residual).sum();
    let correlation = (products / squares.max(count / 2.0)).clamp(0.0, 0.9);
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
    // Only now that its neighbours are known can each be given its best place, or turn out to be their echo.
    let mut index = 0;
    while let Some(&at) = steps.get(index) {
        if signal.certain.binary_search(&at).is_err() {
            let splits = WIDTHS.map(|width| Split::new(signal, &steps, at, width));
            let Some(split) = splits.into_iter().rfind(|split| split.passes(1.2 * split.score())) else {
                steps.remove(index);
                continue;
            };
            steps[index] = split.misfits().best();
        }
        index += 1;
    }
    steps
}

/// The places that may be steps, the likeliest first.
fn candidates(signal: &Signal, steps: &[usize], width: usize) -> Vec<usize> {
    let least = (threshold(width) * signal.caution()).powi(2);
    let mut found = Vec::new();
    for segment in signal.segments(steps) {
        for at in segment.start + LASTING..=segment.end.saturating_sub(LASTING) {
            let (start, end) = (at.saturating_sub(width).max(segment.start), segment.end.min(at + width));
            let square = Split { signal, start, at, end }.size().powi(2) * ((at - start) * (end - at)) as f64;
            if square > least * (end - start) as f64 {
                found.push((square / (end - start) as f64, at));
            }
        }
    }
    found.sort_by(|a, b| b.0.total_cmp(&a.0));
    found.into_iter().map(|(_, at)| at).collect()
}

/// The place of the step that shows at `at`, if there is one that `steps` lacks.
fn confirm(signal: &Signal, steps: &[usize], at: usize, width: usize) -> Option<usize> {
    let passing = |at: usize| {
        let split = Split::new(signal, steps, at, width);
        let is_new = steps.binary_search(&at).is_err();
        (is_new && split.passes(split.rough_score()) && split.passes(split.score())).then_some(split)
    };
    let at = passing(at)?.misfits().best();
    let split = Split::new(signal, steps, at, width);
    let lead = |width: usize| Split::new(signal, steps, at, width).lead_over_slope();
    let is_sudden = lead(SLOPE_WIDTH) > NO_SLOPE || WIDTHS.into_iter().any(|width| lead(width) > CLEARLY_NO_SLOPE);
    (is_sudden && split.passes(1.2 * split.score())).then_some(at)
}
