//! Histories with known noise and known changes.

use std::ops::Range;

use fastrand::Rng;

pub(super) const BENCHMARKS: usize = 10;

pub(super) fn gauss(random: &mut Rng) -> f64 {
    (-2.0 * (1.0 - random.f64()).ln()).sqrt() * (std::f64::consts::TAU * random.f64()).cos()
}

/// Student's distribution with five degrees of freedom, scaled to a deviation of 1.
fn student(random: &mut Rng) -> f64 {
    let squares: f64 = (0..5).map(|_| gauss(random).powi(2)).sum();
    gauss(random) * (3.0 / squares).sqrt()
}

/// A change of level by `size` deviations, which begins at the first of `commits` and is complete at the last.
#[derive(Clone)]
pub(super) struct Planted {
    pub commits: Range<usize>,
    pub benchmarks: Range<usize>,
    pub size: f64,
}

impl Planted {
    pub(super) fn step(at: usize, benchmarks: Range<usize>, size: f64) -> Planted {
        Planted { commits: at..at + 1, benchmarks, size }
    }

    fn at(&self, commit: usize, benchmark: usize) -> f64 {
        let share = (commit + 1).saturating_sub(self.commits.start) as f64 / self.commits.len() as f64;
        if self.benchmarks.contains(&benchmark) { self.size * share.min(1.0) } else { 0.0 }
    }
}

/// A row of values for each commit. Each benchmark has one of `sigmas`, at a level of 100 to 10,000 times that. One
/// value in a hundred is 5 to 30 deviations too high.
pub(super) fn history(random: &mut Rng, sigmas: &[f64], commits: usize, planted: &[Planted]) -> Vec<Vec<f64>> {
    let levels: Vec<f64> = sigmas.iter().map(|_| 10_f64.powf(2.0 + 2.0 * random.f64())).collect();
    let mut value = |commit: usize, benchmark: usize| {
        let outlier = if random.f64() < 0.01 { 5.0 + 25.0 * random.f64() } else { 0.0 };
        let moved: f64 = planted.iter().map(|planted| planted.at(commit, benchmark)).sum();
        sigmas[benchmark] * (levels[benchmark] + moved + student(random) + outlier)
    };
    (0..commits).map(|commit| (0..sigmas.len()).map(|benchmark| value(commit, benchmark)).collect()).collect()
}
