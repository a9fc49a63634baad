//! The noise band of a graph.

use super::signal::{Reading, Signal};
use super::steps;
use crate::model::Metric;

/// A level is the mean of this many values on each side, up to the nearest step.
const WIDTH: usize = 24;

/// Where a value is expected, and the deviation of one value from that, both in the metric's unit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Band {
    pub level: f64,
    pub sigma: f64,
}

/// The band at each of `points`, which are values with their setups, oldest first. None where the noise is unknown.
pub(crate) fn band<S: PartialEq>(stat: &str, points: &[(f64, S)]) -> Vec<Option<Band>> {
    let metric = Metric::named(stat);
    if metric.is_exact() {
        return points.iter().map(|point| Some(Band { level: point.0, sigma: 0.0 })).collect();
    }
    let mut bands = Vec::with_capacity(points.len());
    for like in points.chunk_by(|a, b| a.1 == b.1) {
        let signal = Signal::of(metric, None, &Vec::from_iter(like.iter().map(|point| Reading::of(point.0))));
        for segment in signal.segments(&steps::find(&signal)) {
            bands.extend(segment.clone().map(|index| {
                let around = index.saturating_sub(WIDTH).max(segment.start)..segment.end.min(index + 1 + WIDTH);
                let level = signal.value_of(signal.mean(around));
                let sigma = signal.sigma[index] * if signal.is_logarithmic() { level } else { 1.0 };
                sigma.is_finite().then_some(Band { level, sigma })
            }));
        }
    }
    bands
}
