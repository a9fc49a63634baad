//! The noise band of a graph.

use std::ops::Range;

use rayon::prelude::*;

use super::point::SeriesPoint;
use super::signal::Signal;
use super::steps;
use crate::model::Metric;

/// A level is the mean of this many values on each side, up to the nearest step.
const WIDTH: usize = 24;
/// A long series is searched in pieces of `PIECE` values, in parallel. Each piece needs `MARGIN` more values on each
/// side to find its steps.
const PIECE: usize = 8192;
const MARGIN: usize = 192;

/// Where a value is expected, and the deviation of one value from that, both in the metric's unit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Band {
    pub level: f64,
    pub sigma: f64,
}

/// The band at each of `points`, which are values with their setups, oldest first. An element is `None` where the noise
/// is unknown.
pub(crate) fn band<S: PartialEq>(metric: Metric, points: &[(f64, S)]) -> Vec<Option<Band>> {
    let metric = metric.given(&Vec::from_iter(points.iter().map(|point| point.0)));
    if metric.is_exact() {
        return points.iter().map(|point| Some(Band { level: point.0, sigma: 0.0 })).collect();
    }
    let mut bands = Vec::with_capacity(points.len());
    for same_setup in points.chunk_by(|a, b| a.1 == b.1) {
        let points = Vec::from_iter(same_setup.iter().map(|point| SeriesPoint::of(point.0)));
        let piece = |start: usize| {
            let first = start.saturating_sub(MARGIN);
            let end = points.len().min(start + PIECE + MARGIN);
            of_one_setup(metric, &points[first..end]).into_iter().skip(start - first).take(PIECE)
        };
        bands.par_extend((0..points.len()).into_par_iter().step_by(PIECE).flat_map_iter(piece));
    }
    bands
}

fn of_one_setup(metric: Metric, points: &[SeriesPoint]) -> Vec<Option<Band>> {
    let signal = Signal::of(metric, None, points);
    let band = |index: usize, segment: &Range<usize>| {
        let around = index.saturating_sub(WIDTH).max(segment.start)..segment.end.min(index + 1 + WIDTH);
        let level = signal.value_of(signal.mean(around));
        let sigma = signal.sigma[index] * if signal.is_logarithmic() { level } else { 1.0 };
        if sigma.is_finite() { Some(Band { level, sigma }) } else { None }
    };
    let segments = signal.segments(&steps::find(&signal));
    segments.iter().flat_map(|segment| segment.clone().map(|index| band(index, segment))).collect()
}
