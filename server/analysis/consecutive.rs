//! The geomean of each run against the run before, for the history table. The results are those of whole comparisons,
//! and come from the same judge. This module is faster because it takes each run's logarithms once, and not once for
//! every comparison whose noise the run is part of.

use super::history::HISTORY_RUNS;
use super::judge::Judge;
use super::moves::OverallMove;
use super::noise::is_our_memory;
use crate::model::{Geomean, Metric, MetricKind, Setup};

/// Consecutive runs that all have the same setup and the same files.
pub(crate) struct UniformRuns<'a> {
    pub setup: &'a Setup,
    /// Whether every run counted some files twice and got the same count.
    pub has_steady_counts: bool,
    /// For each benchmark, its value in each run, or NaN where it has none.
    pub benchmarks: &'a [Vec<f64>],
}

/// The geomean's step between two neighbouring runs.
struct GeomeanStep {
    /// The mean of the log-ratios. It is NaN if `included` is 0.
    mean: f64,
    /// How many benchmarks are positive in both runs.
    included: usize,
}

impl UniformRuns<'_> {
    /// Whether the totals of these runs are all the evidence that a whole comparison would use.
    fn can_be_judged_by_totals(&self, metric: Metric) -> bool {
        let is_all_or_nothing =
            |values: &Vec<f64>| values.iter().all(|&value| value > 0.0) || !values.iter().any(|&value| value > 0.0);
        let needs_rows = metric.kind == MetricKind::Growth
            || is_our_memory(metric, self.setup)
            || (metric.is_counter() && metric.lower_is_better().is_some());
        !needs_rows
            && self.benchmarks.iter().all(|values| metric.given(values) == metric)
            && (metric.is_exact() || self.benchmarks.iter().all(is_all_or_nothing))
    }

    /// For each benchmark, the log-ratios of neighbouring runs. An element is NaN unless both values are positive.
    fn steps(&self) -> Vec<Vec<f64>> {
        let step = |pair: &[f64]| if pair[0] > 0.0 && pair[1] > 0.0 { f64::ln(pair[1] / pair[0]) } else { f64::NAN };
        self.benchmarks.iter().map(|values| values.windows(2).map(step).collect()).collect()
    }
}

impl GeomeanStep {
    fn of(steps: impl Iterator<Item = f64>) -> GeomeanStep {
        let (sum, included) =
            steps.filter(|step| !step.is_nan()).fold((0.0, 0), |(sum, included), step| (sum + step, included + 1));
        GeomeanStep { mean: sum / included as f64, included }
    }
}

/// For each run from `first` on, returns its move against the run before, without an interval. An element is `None`
/// wherever only a whole comparison can tell.
pub(crate) fn consecutive_moves(
    metric_name: &str,
    metric: Metric,
    runs: &UniformRuns,
    first: usize,
) -> Vec<Option<OverallMove>> {
    let length = runs.benchmarks.first().map_or(0, Vec::len);
    if !runs.can_be_judged_by_totals(metric) {
        return vec![None; length.saturating_sub(first)];
    }
    // The step to the run at `position` is `steps[position - 1]`.
    let steps_of_benchmarks = runs.steps();
    let steps =
        Vec::from_iter((1..length).map(|run| GeomeanStep::of(steps_of_benchmarks.iter().map(|steps| steps[run - 1]))));
    let means = Vec::from_iter(steps.iter().map(|step| step.mean));
    let judge = Judge::for_totals(metric_name, metric, runs.setup, runs.has_steady_counts);
    let overall_move = |run: usize| {
        let previous = run.checked_sub(1)?;
        let step = &steps[previous];
        let mean = if step.included > 0 { Some(step.mean) } else { None };
        let earlier = run.saturating_sub(HISTORY_RUNS)..previous;
        let has_counter_moved = || runs.benchmarks.iter().any(|values| values[previous] != values[run]);
        let geomean = Geomean {
            change: mean.map(f64::exp_m1),
            verdict: judge.geomean_verdict_of_totals(mean, &means[earlier.clone()], has_counter_moved)?,
            excluded: runs.benchmarks.len() - step.included,
            interval: None,
            noise: None,
            basis: None,
        };
        let benchmarks = runs.benchmarks.len();
        let moved = runs.benchmarks.iter().zip(&steps_of_benchmarks).filter_map(|(values, steps)| {
            let [old, new] = [values[previous], values[run]];
            if old == new || old.is_nan() || new.is_nan() {
                return None;
            }
            let verdict = judge.verdict_of_totals([old, new], steps[previous], &steps[earlier.clone()], benchmarks);
            if verdict.moved() { Some((old, new, verdict)) } else { None }
        });
        Some(OverallMove::new(geomean, benchmarks, moved))
    };
    (first..length).map(overall_move).collect()
}
