//! The noise band of a graph.

use crate::model::Metric;

/// Where a value is expected, and the deviation of one value from that, both in the metric's unit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Band {
    pub level: f64,
    pub sigma: f64,
}

/// The band at each of `points`, which are values with their setups, oldest first. None where the noise is unknown.
pub(crate) fn band<S: PartialEq>(stat: &str, points: &[(f64, S)]) -> Vec<Option<Band>> {
    let median = |mut values: Vec<f64>| {
        values.sort_by(f64::total_cmp);
        values[values.len() / 2]
    };
    let blocks = points.chunk_by(|a, b| a.1 == b.1).flat_map(|like| like.chunks(32));
    let bands = blocks.flat_map(|block| {
        let of_block = (block.len() >= super::LEAST_HISTORY_RUNS).then(|| Band {
            level: median(block.iter().map(|point| point.0).collect()),
            sigma: median(block.windows(2).map(|pair| (pair[1].0 - pair[0].0).abs()).collect()),
        });
        let is_exact = Metric::named(stat).is_exact();
        block.iter().map(move |point| if is_exact { Some(Band { level: point.0, sigma: 0.0 }) } else { of_block })
    });
    bands.collect()
}
