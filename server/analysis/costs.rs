//! Chooses the metrics that decide a verdict when the user names none: the steadiest measure of each cost.

use std::collections::{BTreeSet, HashSet};

use crate::model::{Cost, RUN, Results, SIZE};

/// Whether each benchmark that has outputs also has a linked program.
fn is_all_linked(run: &Results) -> bool {
    let benchmarks_with = |metric_name: &str| {
        let rows = &run.columns.get(metric_name)?.rows;
        Some(BTreeSet::from_iter(rows.iter().map(|&row| &run.names[row as usize].benchmark)))
    };
    let Some(linked) = benchmarks_with("run:size-text") else { return false };
    benchmarks_with("size-file").is_none_or(|compiled| compiled.is_subset(&linked))
}

/// Chooses among the metrics of two runs. The work is measured by the steadiest metric that both runs have:
/// instructions, or else CPU time, or else wall time. If the runs share none of these, the choice is the steadiest that
/// either run has, so that the user learns that the other run lacks it.
pub(crate) fn steadiest(runs: [&Results; 2]) -> HashSet<&str> {
    // The sizes of the programs then say more than those of their objects, which may not even hold code.
    let is_all_linked = runs.into_iter().all(is_all_linked);
    let mut judged = HashSet::new();
    // The compiler's work and the program's work are two costs.
    let mut costs = [Vec::new(), Vec::new()];
    for metric_name in runs.iter().flat_map(|run| run.columns.keys()) {
        let metric = runs[1].metric(metric_name);
        match metric.cost {
            Cost::Own if is_all_linked && metric_name.starts_with(SIZE) => {}
            Cost::Own => {
                judged.insert(metric_name.as_str());
            }
            Cost::Work { rank } if metric.lower_is_better().is_some() => {
                let is_lacking = !runs.iter().all(|run| run.columns.contains_key(metric_name));
                let measures_of_work = &mut costs[usize::from(metric_name.starts_with(RUN))];
                measures_of_work.push(((is_lacking, !metric.is_exact(), rank), metric_name.as_str()));
            }
            Cost::Work { .. } | Cost::Detail => {}
        }
    }
    for measures_of_work in costs {
        let best = measures_of_work.iter().map(|(order, _)| *order).min();
        judged.extend(measures_of_work.iter().filter(|(order, _)| Some(*order) == best).map(|(_, name)| *name));
    }
    judged
}
