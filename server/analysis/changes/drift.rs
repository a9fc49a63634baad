//! Finds slow drift in one noisy series, between its steps.

use std::ops::Range;

use super::signal::Signal;
use super::steps::{Split, correlation_factor};

/// How many values on each side of a position are compared, at most and at least.
const WIDTH: usize = 96;
const MIN_WIDTH: usize = 24;
/// The longest and the shortest drift, in runs. Of a longer drift, only the end is reported.
pub(super) const LONGEST_DRIFT: usize = 400;
const SHORTEST_DRIFT: usize = 16;
/// The series is moving where the two sides of a position differ by this many standard errors.
const MOVING: f64 = 2.0;
/// A drift is looked for where the difference reaches this many standard errors.
const PEAK: f64 = 4.0;
/// The distances by which the ends of a drift are moved to find the best fit.
const STRIDES: [isize; 6] = [32, 16, 8, 4, 2, 1];
/// How many standard errors, and how many deviations of one value, the whole drift must have.
const MIN_SCORE: f64 = 7.0;
const MIN_DRIFT: f64 = 2.0;

/// The levels at two ends, and their distance in standard errors.
#[derive(Clone, Copy)]
pub(super) struct Trend {
    pub levels: [f64; 2],
    pub score: f64,
}

/// The indices of the first and the last value, and the strength of the evidence.
pub(super) struct Drift {
    pub ends: [usize; 2],
    pub score: f64,
}

/// Fits the values in `range` with a level that rises evenly from one of `ends` to the other.
struct Ramp<'a> {
    signal: &'a Signal,
    range: Range<usize>,
    ends: [usize; 2],
}

impl Ramp<'_> {
    fn share(&self, index: usize) -> f64 {
        (index.clamp(self.ends[0], self.ends[1]) - self.ends[0]) as f64 / (self.ends[1] - self.ends[0]) as f64
    }

    /// Returns the two levels and the weight of their difference. The weight is the inverse of the difference's
    /// variance, if one value has a variance of 1.
    fn fit(&self) -> ([f64; 2], f64) {
        let mean = self.signal.mean(self.range.clone());
        let mut shares = 0.0;
        let mut squares = 0.0;
        let mut products = 0.0;
        for index in self.range.clone() {
            let share = self.share(index);
            shares += share;
            squares += share * share;
            products += share * (self.signal.clean[index] - mean);
        }
        let mean_share = shares / self.range.len() as f64;
        let weight = squares - shares * mean_share;
        let rise = products / weight;
        ([mean - rise * mean_share, mean + rise * (1.0 - mean_share)], weight)
    }

    fn trend(&self) -> Trend {
        let (levels @ [old, new], weight) = self.fit();
        let sigma = self.signal.sigma[self.ends[0].midpoint(self.ends[1])];
        let residual = |index: usize| (self.signal.clean[index] - old - (new - old) * self.share(index)) / sigma;
        let residuals: Vec<f64> = self.range.clone().map(residual).collect();
        let variance = residuals.iter().map(|residual| residual * residual).sum::<f64>() / residuals.len() as f64;
        Trend {
            levels,
            score: (new - old) / sigma * (weight / variance.max(1.0) / correlation_factor(&residuals)).sqrt(),
        }
    }

    /// Moves the ends to where they fit best, in ever smaller strides.
    fn settle(&mut self) {
        let explained = |ramp: &Ramp| {
            let ([old, new], weight) = ramp.fit();
            (new - old).powi(2) * weight
        };
        let mut best = explained(self);
        for stride in STRIDES {
            let mut has_moved = true;
            while std::mem::take(&mut has_moved) {
                for (end, shift) in [(0, -stride), (0, stride), (1, -stride), (1, stride)] {
                    let mut ends = self.ends;
                    ends[end] = ends[end].saturating_add_signed(shift).clamp(self.range.start, self.range.end - 1);
                    let other = Ramp { signal: self.signal, range: self.range.clone(), ends };
                    if ends[0] + SHORTEST_DRIFT <= ends[1] && explained(&other) > best {
                        best = explained(&other);
                        self.ends = ends;
                        has_moved = true;
                    }
                }
            }
        }
    }
}

/// The trend between the two indices in `ends`. It is fitted to the longest part of that range that has none of the
/// `steps`.
pub(super) fn trend(signal: &Signal, steps: &[usize], ends: [usize; 2]) -> Option<Trend> {
    let [first, last] = ends;
    let overlap = |segment: &Range<usize>| segment.start.max(first)..segment.end.min(last + 1);
    let segment = signal.segments(steps).into_iter().max_by_key(|segment| overlap(segment).len())?;
    let range = segment.start.max(first.saturating_sub(MIN_WIDTH))..segment.end.min(last + 1 + MIN_WIDTH);
    let within = overlap(&segment);
    if within.len() <= SHORTEST_DRIFT {
        return None;
    }
    Some(Ramp { signal, range, ends: [within.start, within.end - 1] }.trend())
}

pub(super) fn find(signal: &Signal, steps: &[usize]) -> Vec<Drift> {
    let mut drifts: Vec<Drift> = Vec::new();
    for segment in signal.segments(steps) {
        let positions = segment.start + MIN_WIDTH..=segment.end.saturating_sub(MIN_WIDTH);
        let scores: Vec<(usize, f64)> =
            positions.map(|at| (at, Split::new(signal, steps, at, WIDTH).rough_score())).collect();
        let direction = |&(_, score): &(usize, f64)| i8::from(score > MOVING) - i8::from(score < -MOVING);
        for moving in scores.chunk_by(|a, b| direction(a) == direction(b)) {
            if moving.iter().any(|(_, score)| score.abs() > PEAK) {
                let start = drifts.last().map_or(0, |earlier| earlier.ends[1]).max(segment.start);
                drifts.extend(fit(signal, start..segment.end, [moving[0].0, moving[moving.len() - 1].0]));
            }
        }
    }
    drifts
}

/// Fits a drift within `free`, given the first and the last index at which the series is `moving`.
fn fit(signal: &Signal, free: Range<usize>, moving: [usize; 2]) -> Option<Drift> {
    let [first, last] = moving;
    let end = free.end.min(last + WIDTH / 2);
    let range = free.start.max(first.saturating_sub(WIDTH)).max(last.saturating_sub(LONGEST_DRIFT + WIDTH))..end;
    if range.len() <= SHORTEST_DRIFT {
        return None;
    }
    let mut ramp = Ramp { signal, ends: [range.start, range.end - 1], range };
    ramp.settle();
    let Trend { levels: [old, new], score } = ramp.trend();
    let [first, last] = ramp.ends;
    let is_real = score.abs() > MIN_SCORE && (new - old).abs() > MIN_DRIFT * signal.sigma[first.midpoint(last)];
    if !is_real {
        return None;
    }
    Some(Drift { ends: [first.max(last.saturating_sub(LONGEST_DRIFT)), last], score: score.abs() })
}
