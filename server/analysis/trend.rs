//! Turns series into what a graph shows: their geomean, the noise band, and few enough points to draw.

use super::changes::band;
use crate::model::{GraphPoint, Metric};

/// The band reaches this many deviations to either side.
const BAND_SIGMAS: f64 = 3.0;

/// Values with their positions, in ascending order of position.
pub(crate) type PositionedValues = Vec<(usize, f64)>;

/// The geomean as an index that starts at 1. The index moves by the mean step of the benchmarks that have a value, so a
/// benchmark that is added, fails or is dropped makes no step.
pub(crate) fn geomean_index(series: &[PositionedValues], length: usize) -> PositionedValues {
    let mut steps: Vec<Option<(f64, u32)>> = vec![None; length];
    for values in series {
        let mut last = None;
        for &(position, value) in values.iter().filter(|(_, value)| *value > 0.0) {
            let (sum, count) = steps[position].get_or_insert_default();
            if let Some(last) = last.replace(value) {
                *sum += (value / last).ln();
                *count += 1;
            }
        }
    }
    let mut level = 0.0;
    let mut index = Vec::new();
    for (position, step) in steps.into_iter().enumerate() {
        let Some((sum, count)) = step else { continue };
        level += sum / f64::from(count.max(1));
        index.push((position, f64::exp(level)));
    }
    index
}

/// Gives each value its noise band. `new_setups` are the ascending positions at which a new estimate of the noise
/// starts.
pub(crate) fn with_bands(metric: Metric, values: &PositionedValues, new_setups: &[usize]) -> Vec<GraphPoint> {
    let setup = |position: usize| new_setups.partition_point(|&start| start <= position);
    let bands = band(metric, &Vec::from_iter(values.iter().map(|&(position, value)| (value, setup(position)))));
    let mut points = Vec::with_capacity(values.len());
    for (&(position, value), band) in values.iter().zip(bands) {
        let band = band.filter(|band| band.sigma > 0.0);
        let band = band.map(|band| [-1.0, 1.0].map(|sign| band.level + sign * BAND_SIGMAS * band.sigma));
        points.push(GraphPoint { position, value, band });
    }
    points
}

/// Keeps the lowest and the highest point of every `stride` positions, so that no spike is lost. The two ends stay too,
/// and so do the points at the positions in `wanted`.
pub(crate) fn thin(points: &[GraphPoint], stride: usize, wanted: &[usize]) -> Vec<GraphPoint> {
    let mut kept = Vec::from_iter(points.first().into_iter().chain(points.last()).copied());
    for bucket in points.chunk_by(|a, b| a.position / stride == b.position / stride) {
        let order = |a: &&GraphPoint, b: &&GraphPoint| a.value.total_cmp(&b.value);
        kept.extend(bucket.iter().min_by(order).into_iter().chain(bucket.iter().max_by(order)));
    }
    let found = wanted.iter().filter_map(|position| points.binary_search_by_key(position, |point| point.position).ok());
    kept.extend(found.map(|index| points[index]));
    kept.sort_by_key(|point| point.position);
    kept.dedup_by_key(|point| point.position);
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn thinning_keeps_every_spike() {
        let mut random = fastrand::Rng::with_seed(2);
        let mut points =
            Vec::from_iter((0..100_000).map(|position| GraphPoint { position, value: random.f64(), band: None }));
        let spikes = [(777, 9.0), (778, -9.0), (99_998, 2.0)];
        for (position, value) in spikes {
            points[position].value = value;
        }
        let kept = Vec::from_iter(thin(&points, 250, &[5]).iter().map(|point| point.position));
        assert!(kept.len() <= 803 && kept.is_sorted());
        assert!([0, 5, 777, 778, 99_998, 99_999].iter().all(|position| kept.contains(position)));
    }

    #[test]
    fn a_benchmark_that_comes_or_goes_does_not_move_the_geomean() {
        let series = [vec![(0, 10.0), (1, 10.0), (2, 40.0), (4, 40.0)], vec![(1, 5e3), (2, 5e3), (4, 0.0)]];
        let index =
            Vec::from_iter(geomean_index(&series, 5).iter().map(|(position, value)| format!("{position}: {value:.3}")));
        assert_eq!(index, ["0: 1.000", "1: 1.000", "2: 2.000", "4: 2.000"]);
    }
}
