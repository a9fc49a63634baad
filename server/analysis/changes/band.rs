//! The noise band of a graph.

use std::ops::Range;

use rayon::prelude::*;

use super::signal::{Reading, Signal};
use super::steps;
use crate::model::Metric;

/// A level is the mean of this many values on each side, up to the nearest step.
const WIDTH: usize = 24;
/// A long series is searched in pieces side by side, each with a margin that it needs to find its steps.
const PIECE: usize = 8192;
const MARGIN: usize = 192;

/// Where a value is expected, and the deviation of one value from that, both in the metric's unit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Band {
    pub level: f64,
    pub sigma: f64,
}

/// The band at each of `points`, which are values with their setups, oldest first. None where the noise is unknown.
pub(crate) fn band<S: PartialEq>(metric: Metric, points: &[(f64, S)]) -> Vec<Option<Band>> {
    let metric = metric.given(&Vec::from_iter(points.iter().map(|point| point.0)));
    if metric.is_exact() {
        return points.iter().map(|point| Some(Band { level: point.0, sigma: 0.0 })).collect();
    }
    let likes =
        points.chunk_by(|a, b| a.1 == b.1).map(|like| Vec::from_iter(like.iter().map(|point| Reading::of(point.0))));
    let pieces = |like: Vec<Reading>| {
        let piece = |start: usize| {
            let first = start.saturating_sub(MARGIN);
            let bands = of_like(metric, &like[first..like.len().min(start + PIECE + MARGIN)]);
            bands.into_iter().skip(start - first).take(PIECE)
        };
        (0..like.len()).into_par_iter().step_by(PIECE).flat_map_iter(piece).collect::<Vec<_>>()
    };
    likes.flat_map(pieces).collect()
}

fn of_like(metric: Metric, readings: &[Reading]) -> Vec<Option<Band>> {
    let signal = Signal::of(metric, None, readings);
    let band = |index: usize, segment: &Range<usize>| {
        let around = index.saturating_sub(WIDTH).max(segment.start)..segment.end.min(index + 1 + WIDTH);
        let level = signal.value_of(signal.mean(around));
        let sigma = signal.sigma[index] * if signal.is_logarithmic() { level } else { 1.0 };
        sigma.is_finite().then_some(Band { level, sigma })
    };
    let segments = signal.segments(&steps::find(&signal));
    segments.iter().flat_map(|segment| segment.clone().map(|index| band(index, segment))).collect()
}
