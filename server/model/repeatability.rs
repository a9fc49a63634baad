//! How well a run's counts of instructions repeat, as learned from the files that were counted more than once.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Column, RowName};

/// Two counts of one file are the same if they differ by less than this share. The name of a temporary file can cause
/// such a difference.
const SAME_COUNT: f64 = 3e-5;

/// How often every file is counted if the counts vary.
pub(crate) const COUNTS_IF_VARYING: usize = 3;

/// An estimate of the variance of a value's logarithm.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Variance {
    pub value: f64,
    /// The degrees of freedom of the estimate.
    pub freedom: f64,
}

impl Variance {
    /// Returns the variance of a single sample, relative to the mean of `samples`.
    pub(crate) fn of_samples(samples: &[f64]) -> Variance {
        let freedom = samples.len().saturating_sub(1) as f64;
        let mean = samples.iter().sum::<f64>() / samples.len() as f64;
        if freedom == 0.0 || mean == 0.0 {
            return Variance::default();
        }
        Variance { value: samples.iter().map(|sample| (sample / mean - 1.0).powi(2)).sum::<f64>() / freedom, freedom }
    }

    /// Returns the variance of the weighted mean of independent values, each given as its weight and its variance. The
    /// degrees of freedom are Satterthwaite's.
    pub(crate) fn of_mean(parts: impl IntoIterator<Item = (f64, Variance)>) -> Variance {
        let mut weights = 0.0;
        let mut sum = 0.0;
        let mut denominator = 0.0;
        let mut all_freedom = 0.0;
        for (weight, part) in parts {
            let share = weight * weight * part.value;
            weights += weight;
            sum += share;
            denominator += share * share / part.freedom.max(1.0);
            all_freedom += part.freedom;
        }
        if sum == 0.0 {
            return Variance { value: 0.0, freedom: all_freedom };
        }
        Variance { value: sum / (weights * weights), freedom: sum * sum / denominator }
    }

    /// Combines several estimates of the same variance into one.
    pub(crate) fn pooled(estimates: impl IntoIterator<Item = Variance>) -> Variance {
        let mut sum = 0.0;
        let mut freedom = 0.0;
        for estimate in estimates {
            sum += estimate.value * estimate.freedom;
            freedom += estimate.freedom;
        }
        Variance { value: if freedom > 0.0 { sum / freedom } else { 0.0 }, freedom }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Repeatability {
    /// Every file that was counted again gave the same count.
    Steady,
    /// The variance of each benchmark's count, in the order of the benchmarks.
    Varying(Vec<Variance>),
}

impl Repeatability {
    /// Returns `None` if no file was counted twice. `column` has the counts for the rows called `rows`.
    pub(super) fn of_counts(
        rows: &[RowName],
        column: &Column,
        failures: &BTreeMap<u32, String>,
    ) -> Option<Repeatability> {
        let is_repeated = |(row, samples): &(u32, &[f64])| samples.len() > 1 && !failures.contains_key(row);
        let repeated = || column.cells().filter(is_repeated);
        repeated().next()?;
        if repeated().all(|(_, samples)| are_the_same_count(samples)) {
            return Some(Repeatability::Steady);
        }
        let mut own = Vec::new();
        let mut first = 0;
        for names in rows.chunk_by(|a, b| a.benchmark == b.benchmark) {
            let rows = first..first + names.len() as u32;
            first = rows.end;
            let files = rows.map(|row| (row, column.samples(row))).filter(is_repeated);
            own.push(Variance::of_mean(files.map(|(_, samples)| (samples[0], Variance::of_samples(samples)))));
        }
        let all = Variance::pooled(own.iter().copied());
        Some(Repeatability::Varying(own.into_iter().map(|own| with_the_others(own, all)).collect()))
    }

    /// Returns the variance of the benchmark with this index. It is zero for steady counts.
    pub(crate) fn variance(&self, benchmark: usize) -> Variance {
        match self {
            Repeatability::Steady => Variance::default(),
            Repeatability::Varying(variances) => variances.get(benchmark).copied().unwrap_or_default(),
        }
    }

    /// Returns the variance of the geomean of some `benchmarks`. `names` are the rows of the run's totals.
    pub(crate) fn of_geomean(&self, names: &[RowName], benchmarks: &[&str]) -> Variance {
        if *self == Repeatability::Steady {
            return Variance::default();
        }
        let index = |benchmark: &&str| names.binary_search_by(|name| name.benchmark.as_str().cmp(benchmark)).ok();
        Variance::of_mean(benchmarks.iter().filter_map(index).map(|index| (1.0, self.variance(index))))
    }
}

pub(crate) fn are_the_same_count(samples: &[f64]) -> bool {
    samples.iter().all(|sample| (sample - samples[0]).abs() <= SAME_COUNT * samples[0])
}

/// Two or three counts may agree by chance. So a benchmark's `own` variance is pooled with that of `all` benchmarks, which
/// weighs as much as one more count.
fn with_the_others(own: Variance, all: Variance) -> Variance {
    let others = Variance { freedom: (all.freedom - own.freedom).clamp(0.0, 1.0), ..all };
    let both = Variance::pooled([own, others]);
    Variance { value: both.value.max(own.value), ..both }
}
