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

/// Returns the row and the size of each of a benchmark's files, if the benchmark is a probe. `names` are the benchmark's
/// rows, which start at row `first`.
fn sizes(first: u32, names: &[RowName]) -> Option<Vec<(u32, f64)>> {
    let files = (first..).zip(names).filter(|(_, name)| name.file.is_some() && !name.is_link_or_run());
    let sizes: Vec<(u32, f64)> = files.map(|(row, name)| Some((row, size_of(name)?))).collect::<Option<_>>()?;
    let has_several_sizes = sizes.iter().any(|size| size.1 != sizes[0].1);
    if has_several_sizes { Some(sizes) } else { None }
}

/// An exponent is the slope of the cost over the size, on logarithmic scales. The first exponent is fitted to the least
/// sample of each size, the second to the second least, and so on through the better half of the samples. So one
/// disturbed timing affects no exponent.
fn exponents(sizes: &[(u32, f64)], column: &Column) -> Vec<f64> {
    let mut samples: Vec<Vec<f64>> = sizes.iter().map(|&(row, _)| column.samples(row).to_vec()).collect();
    for samples_of_size in &mut samples {
        samples_of_size.sort_by(f64::total_cmp);
    }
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

/// Returns the exponents of each metric, by the name of the probe. A probe with a failed file has none.
pub(super) fn of_probes(results: &Results) -> BTreeMap<String, Vec<(String, Vec<f64>)>> {
    let mut probes = BTreeMap::new();
    let mut first = 0;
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
