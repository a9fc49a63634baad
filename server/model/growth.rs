//! Scaling probes: benchmarks that are one input at several sizes, and the exponents of their costs.

use std::collections::BTreeMap;

use super::{Column, GROWTH, MetricKind, Results, RowName};

/// Finer differences between exponents mean nothing.
const STEPS_PER_UNIT: f64 = 1000.0;

/// The size of a probe's file, which is named `n=SIZE`, with any extension.
fn size_of(name: &RowName) -> Option<f64> {
    let size = name.file.as_ref()?.strip_prefix("n=")?.split('.').next()?;
    size.parse::<u64>().ok().filter(|&size| size > 0).map(|size| size as f64)
}

/// The rows and sizes of a benchmark's files, if it is a probe. `first` is the row of the first of its `names`.
fn sizes(first: u32, names: &[RowName]) -> Option<Vec<(u32, f64)>> {
    let files = (first..).zip(names).filter(|(_, name)| name.file.is_some());
    let sizes: Vec<(u32, f64)> = files.map(|(row, name)| Some((row, size_of(name)?))).collect::<Option<_>>()?;
    sizes.iter().any(|size| size.1 != sizes[0].1).then_some(sizes)
}

/// The slope of the logarithm of the cost over that of the size, for each size's least sample, for its second least,
/// and so on through the better half of them. One disturbed timing thus tilts no exponent.
fn exponents(sizes: &[(u32, f64)], column: &Column) -> Vec<f64> {
    let mut samples: Vec<Vec<f64>> = sizes.iter().map(|&(row, _)| column.samples(row).to_vec()).collect();
    samples.iter_mut().for_each(|samples| samples.sort_by(f64::total_cmp));
    let mean = sizes.iter().map(|size| size.1.ln()).sum::<f64>() / sizes.len() as f64;
    let offsets = || sizes.iter().map(|size| size.1.ln() - mean);
    let slope = |rank: usize| {
        let products: f64 = offsets().zip(&samples).map(|(offset, samples)| offset * samples[rank].ln()).sum();
        products / offsets().map(|offset| offset * offset).sum::<f64>()
    };
    let ranks = samples.iter().map(Vec::len).min().unwrap_or(0).div_ceil(2);
    let slopes = (0..ranks).map(slope).filter(|slope| slope.is_finite());
    slopes.map(|slope| (slope.max(0.0) * STEPS_PER_UNIT).round() / STEPS_PER_UNIT).collect()
}

/// By the name of each probe, its exponents by metric. A probe with a failed file has none.
pub(super) fn of_probes(results: &Results) -> BTreeMap<String, Vec<(String, Vec<f64>)>> {
    let (mut probes, mut first) = (BTreeMap::new(), 0);
    for names in results.names.chunk_by(|a, b| a.benchmark == b.benchmark) {
        let rows = first..first + names.len() as u32;
        first = rows.end;
        let Some(sizes) = sizes(rows.start, names) else { continue };
        let has_failed = results.failures.range(rows).next().is_some();
        let is_cost = |metric: &str| {
            !has_failed
                && matches!(
                    results.metric(metric).kind,
                    MetricKind::Time | MetricKind::Events | MetricKind::Memory | MetricKind::Size
                )
        };
        let costs = results.columns.iter().filter(|(metric, _)| is_cost(metric));
        let growths = costs.map(|(metric, column)| (format!("{GROWTH}{metric}"), exponents(&sizes, column)));
        probes.insert(names[0].benchmark.clone(), growths.filter(|(_, samples)| !samples.is_empty()).collect());
    }
    probes
}
