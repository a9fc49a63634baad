//! The difference between two runs that took turns at every file. What the machine does to one execution it mostly
//! does to the next as well, so the ratio within each round is far steadier than either side.

use super::samples::Sides;
use crate::model::{Metric, Total, Variance};

/// One in so many rounds is left out at each end, since a busy moment may have hit only one side of it.
const TRIMMED: usize = 5;

/// Each side's mean over the rounds that count, and the variance of the logarithm of their ratio.
pub(super) struct Estimate {
    pub means: [f64; 2],
    pub variance: Variance,
}

/// For one file. `None` unless both sides have a positive sample from each of at least two rounds.
pub(super) fn estimate(old: &[f64], new: &[f64]) -> Option<Estimate> {
    let rounds = old.len();
    if rounds < 2 || new.len() != rounds || !old.iter().chain(new).all(|&sample| sample > 0.0) {
        return None;
    }
    let mut by_ratio: Vec<(f64, usize)> = (0..rounds).map(|round| ((new[round] / old[round]).ln(), round)).collect();
    by_ratio.sort_by(|a, b| a.0.total_cmp(&b.0));
    let kept = &by_ratio[rounds / TRIMMED..rounds - rounds / TRIMMED];
    let count = kept.len() as f64;

    // Yuen's variance of a trimmed mean, for which the rounds left out count as the most extreme that were kept.
    let clamped = || by_ratio.iter().map(|(ratio, _)| ratio.clamp(kept[0].0, kept[kept.len() - 1].0));
    let middle = clamped().sum::<f64>() / rounds as f64;
    let squares: f64 = clamped().map(|ratio| (ratio - middle).powi(2)).sum();
    let variance = Variance { value: squares / (count * (count - 1.0)), freedom: count - 1.0 };

    // The ratio of geometric means is the mean of the ratios, which is what has that variance.
    let mean = |samples: &[f64]| {
        let logs: f64 = kept.iter().map(|&(_, round)| (samples[round] / samples[0]).ln()).sum();
        let mean = samples[0] * (logs / count).exp();
        let is_large_count = mean > 1e5 && samples.iter().all(|sample| sample.fract() == 0.0);
        if is_large_count { mean.round() } else { mean }
    };
    Some(Estimate { means: [mean(old), mean(new)], variance })
}

/// That of a benchmark with these files, if all of them are paired.
pub(super) fn variance_of_total(files: &[Sides], metric: Metric) -> Option<Variance> {
    let weighed = |file: &Sides| Some((file.numbers()[0]?.max(file.numbers()[1]?), file.paired?));
    let files: Vec<(f64, Variance)> = files.iter().map(weighed).collect::<Option<_>>()?;
    match metric.total {
        Total::Sum => Some(Variance::of_mean(files)),
        Total::Max => files.into_iter().max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, variance)| variance),
    }
}

/// That of the mean of the log-ratios of `rows`, if all of them are paired.
pub(super) fn variance_of_geomean(rows: &[Sides]) -> Option<Variance> {
    let rows: Vec<(f64, Variance)> = rows.iter().map(|row| Some((1.0, row.paired?))).collect::<Option<_>>()?;
    Some(Variance::of_mean(rows))
}
