//! Chooses the files that are counted again, to learn how well a compiler's counts repeat.

use std::collections::BTreeMap;

use crate::model::RowName;

/// One file of each of this many benchmarks shows whether a compiler draws random numbers.
const MAX_SAMPLED: usize = 10;
/// A suite with fewer benchmarks has further files counted again.
const MIN_SAMPLED: usize = 3;

/// Returns the indices of a few `inputs`, given the counts so far. From each benchmark it takes the file of median
/// cost, since the largest file may take as long as all the others together.
pub(super) fn sample(inputs: &[RowName], counts: &BTreeMap<usize, Vec<f64>>) -> Vec<usize> {
    let counted = Vec::from_iter(counts.keys().copied());
    let by_cost = |steps: &[usize]| {
        let mut steps = steps.to_vec();
        steps.sort_by(|a, b| counts[a][0].total_cmp(&counts[b][0]));
        steps
    };
    let benchmarks = counted.chunk_by(|&a, &b| inputs[a].benchmark == inputs[b].benchmark);
    let middles = Vec::from_iter(benchmarks.map(|steps| by_cost(steps)[(steps.len() - 1) / 2]));
    let stride = middles.len().div_ceil(MAX_SAMPLED).max(1);
    let mut chosen = Vec::from_iter(middles.into_iter().step_by(stride));
    for step in by_cost(&counted) {
        if chosen.len() < MIN_SAMPLED && !chosen.contains(&step) {
            chosen.push(step);
        }
    }
    chosen
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sampled(files: &[(&str, f64)]) -> Vec<usize> {
        let inputs = Vec::from_iter(files.iter().map(|(benchmark, _)| RowName::of_benchmark(benchmark)));
        sample(&inputs, &files.iter().map(|(_, count)| vec![*count]).enumerate().collect())
    }

    #[test]
    fn each_benchmark_has_its_middling_file_counted_again() {
        assert_eq!(sampled(&[("a", 9.0), ("a", 1.0), ("a", 5.0), ("b", 7.0), ("c", 2.0), ("c", 8.0)]), [2, 3, 4]);
        assert_eq!(sampled(&[("a", 9.0), ("a", 1.0), ("a", 5.0), ("a", 3.0)]), [3, 1, 2]);
        let names = Vec::from_iter((0..95).map(|index| format!("b{index:02}")));
        assert_eq!(sampled(&Vec::from_iter(names.iter().map(|name| (name.as_str(), 1.0)))).len(), MAX_SAMPLED);
    }
}
