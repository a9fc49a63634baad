//! The difference between two runs that were measured in interleaved rounds. What disturbs one execution mostly
//! disturbs the next as well, so the ratio within each round is far steadier than either side's value.

use super::samples::RowValues;
use crate::model::{Metric, Total, Variance};

/// One in so many rounds is left out at each end, since a busy moment may have hit only one side of it.
const TRIMMED: usize = 5;
/// A mean of whole numbers is rounded if it is above this.
const LARGE_COUNT: f64 = 1e5;

/// Each side's mean over the rounds that count, and the variance of the logarithm of their ratio.
pub(super) struct Estimate {
    pub means: [f64; 2],
    pub variance: Variance,
}

/// Estimates the values of one file. Returns `None` unless both sides have a positive sample from each of at least two
/// rounds.
pub(super) fn estimate(old: &[f64], new: &[f64]) -> Option<Estimate> {
    let rounds = old.len();
    if rounds < 2 || new.len() != rounds || !old.iter().chain(new).all(|&sample| sample > 0.0) {
        return None;
    }
    let mut by_ratio: Vec<(f64, usize)> = (0..rounds).map(|round| ((new[round] / old[round]).ln(), round)).collect();
    by_ratio.sort_by(|a, b| a.0.total_cmp(&b.0));
    let kept = &by_ratio[rounds / TRIMMED..rounds - rounds / TRIMMED];
    let count = kept.len() as f64;

    // This is Yuen's variance of a trimmed mean. It counts each trimmed round as the most extreme round that was kept.
    let clamped = || by_ratio.iter().map(|(ratio, _)| ratio.clamp(kept[0].0, kept[kept.len() - 1].0));
    let middle = clamped().sum::<f64>() / rounds as f64;
    let squares: f64 = clamped().map(|ratio| (ratio - middle).powi(2)).sum();
    let variance = Variance { value: squares / (count * (count - 1.0)), freedom: count - 1.0 };

    // The variance belongs to the mean of the log-ratios, so the means must be geometric: their ratio then matches it.
    let mean = |samples: &[f64]| {
        let logs: f64 = kept.iter().map(|&(_, round)| (samples[round] / samples[0]).ln()).sum();
        let mean = samples[0] * (logs / count).exp();
        let is_large_count = mean > LARGE_COUNT && samples.iter().all(|sample| sample.fract() == 0.0);
        if is_large_count { mean.round() } else { mean }
    };
    Some(Estimate { means: [mean(old), mean(new)], variance })
}

/// The variance of the log-ratio of a benchmark's total, if all its `files` are paired.
pub(super) fn variance_of_total(files: &[RowValues], metric: Metric) -> Option<Variance> {
    let weighed = |file: &RowValues| Some((file.numbers()[0]?.max(file.numbers()[1]?), file.paired?));
    let files: Vec<(f64, Variance)> = files.iter().map(weighed).collect::<Option<_>>()?;
    match metric.total {
        Total::Sum => Some(Variance::of_mean(files)),
        Total::Max => files.into_iter().max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, variance)| variance),
    }
}

/// The variance of the mean of the log-ratios of `rows`, if all the rows are paired.
pub(super) fn variance_of_geomean(rows: &[RowValues]) -> Option<Variance> {
    let rows: Vec<(f64, Variance)> = rows.iter().map(|row| Some((1.0, row.paired?))).collect::<Option<_>>()?;
    Some(Variance::of_mean(rows))
}
