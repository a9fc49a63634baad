//! Estimates the noise of a comparison from the runs before it.

use rustc_hash::FxHashMap;

use super::noise::Spread;
use crate::model::{Metric, MetricKind, Programs, Repeatability, Results, RowName};

/// How many earlier runs the noise is taken from.
pub(crate) const HISTORY_RUNS: usize = 40;
/// With fewer earlier runs than this, history says nothing about the noise.
pub(crate) const LEAST_HISTORY_RUNS: usize = 8;
/// A step between runs of more than this many robust deviations is taken for a real change, not noise.
const TRIM: f64 = 6.0;
/// A history of at least this many steps is trimmed a second time.
const SECOND_TRIM_STEPS: usize = 20;
/// The second trim drops the largest one or two steps if they exceed this many deviations of the other steps.
const SECOND_TRIM: f64 = 4.5;
/// The standard deviation of normal noise, as a multiple of its median absolute value.
const SIGMA_PER_MEDIAN: f64 = 1.4826;
/// A flip is a large step that is undone within `FLIP_RUNS` runs, leaving at most `FLIP_REST` of its size.
const FLIP_RUNS: usize = 8;
const FLIP_REST: f64 = 1.0 / 3.0;
/// Two flips are between the same two levels if the larger is at most this many times the smaller.
const SAME_FLIP: f64 = 1.3;

/// The parts of an earlier run that an estimate of noise reads.
pub(crate) trait EarlierRun: Sync {
    fn names(&self) -> &[RowName];

    /// Writes each row's best sample to `values`, which has an element for each name. Rows without samples are left
    /// alone.
    fn fill(&self, metric_name: &str, metric: Metric, values: &mut [f64]);

    /// How well repeated counts agreed. Only a run's totals carry this.
    fn repeatability(&self, metric_name: &str) -> Option<&Repeatability>;

    fn programs(&self) -> &Programs;
}

impl EarlierRun for Results {
    fn names(&self) -> &[RowName] {
        &self.names
    }

    fn fill(&self, metric_name: &str, metric: Metric, values: &mut [f64]) {
        if let Some(column) = self.columns.get(metric_name) {
            column.fill_best(metric, values);
        }
        for &row in self.failures.keys() {
            values[row as usize] = 0.0;
        }
    }

    fn repeatability(&self, metric_name: &str) -> Option<&Repeatability> {
        self.repeatability_of_files.get(metric_name)
    }

    fn programs(&self) -> &Programs {
        &self.programs
    }
}

/// The comparable runs that came before a comparison, oldest first.
#[derive(Clone, Default)]
pub(crate) struct NoiseHistory<'a> {
    pub totals: Vec<&'a dyn EarlierRun>,
    /// The same runs with their files. They are needed only to judge files.
    pub files: Vec<&'a dyn EarlierRun>,
}

/// The steps of one benchmark or file.
struct RowSteps {
    /// The logarithm of the row's latest value.
    last_level: Option<f64>,
    steps: Vec<f64>,
}

/// The logarithms of the ratios between neighbouring runs, oldest first.
#[derive(Default)]
pub(super) struct HistorySteps<'a> {
    slot_of: FxHashMap<&'a RowName, usize>,
    slots: Vec<RowSteps>,
    /// The geomean has steps of its own, because a machine slows all benchmarks at once.
    pub geomean: Vec<f64>,
}

impl<'a> HistorySteps<'a> {
    pub(super) fn along(metric_name: &str, metric: Metric, runs: &[&'a dyn EarlierRun]) -> HistorySteps<'a> {
        let mut steps = HistorySteps::default();
        let mut names: &[RowName] = &[];
        let mut slots_of_rows = Vec::new();
        let mut values = Vec::new();
        for run in runs {
            // Most runs share their names with the run before, so their slots need no new look-up.
            if !std::ptr::eq(names, run.names()) {
                names = run.names();
                slots_of_rows = names.iter().map(|name| steps.slot(name)).collect();
                let empty = || RowSteps { last_level: None, steps: Vec::with_capacity(runs.len()) };
                steps.slots.resize_with(steps.slot_of.len(), empty);
            }
            values.clear();
            values.resize(names.len(), 0.0);
            run.fill(metric_name, metric, &mut values);
            let mut sum = 0.0;
            let mut count = 0.0;
            for (&slot, value) in slots_of_rows.iter().zip(&values).filter(|(_, value)| **value > 0.0) {
                let level = value.ln();
                if let Some(last) = steps.slots[slot].last_level.replace(level) {
                    steps.slots[slot].steps.push(level - last);
                    sum += level - last;
                    count += 1.0;
                }
            }
            if count > 0.0 {
                steps.geomean.push(sum / count);
            }
        }
        steps
    }

    fn slot(&mut self, name: &'a RowName) -> usize {
        let next = self.slot_of.len();
        *self.slot_of.entry(name).or_insert(next)
    }

    pub(super) fn of(&self, name: &RowName) -> &[f64] {
        self.slot_of.get(name).map_or(&[], |&slot| &self.slots[slot].steps)
    }
}

/// The noise that `steps` show, for judging the difference `log_ratio`.
pub(super) fn spread(steps: &[f64], metric: Metric, log_ratio: f64) -> Option<Spread> {
    if steps.len() + 1 < LEAST_HISTORY_RUNS {
        return None;
    }
    let sizes = usual_sizes(steps, metric)?;
    // Neighbouring steps share a run, which costs a third of the degrees of freedom.
    let spread = Spread::new(deviation(&sizes), sizes.len() as f64 * 2.0 / 3.0);
    if sizes.len() == steps.len() || is_counted(metric) {
        return Some(spread);
    }
    Some(spread.with_min_margin(flip_margin(steps, sizes[sizes.len() - 1], log_ratio.abs())))
}

/// Whether the metric is counted. Other metrics are read from a meter, which may be coarse and is disturbed by the
/// machine.
fn is_counted(metric: Metric) -> bool {
    metric.is_exact() || matches!(metric.kind, MetricKind::Events | MetricKind::Growth)
}

fn deviation(sizes: &[f64]) -> f64 {
    (sizes.iter().map(|size| size * size).sum::<f64>() / sizes.len() as f64).sqrt()
}

/// The sizes of the steps in ascending order, without those that are real changes or outliers.
fn usual_sizes(steps: &[f64], metric: Metric) -> Option<Vec<f64>> {
    let mut sizes: Vec<f64> = steps.iter().map(|step| step.abs()).collect();
    // Without their signs, floats are ordered as their bits are.
    sizes.sort_unstable_by_key(|size| size.to_bits());
    let mut robust_sigma = SIGMA_PER_MEDIAN * sizes[sizes.len() / 2];
    if robust_sigma == 0.0 && !is_counted(metric) {
        // A coarse meter mostly repeats its last value, so its noise shows in its smallest steps. A single such step
        // may be a real change, so two are needed: one away and one back.
        robust_sigma = *sizes.iter().filter(|&&size| size > 0.0).nth(1)?;
    }
    sizes.retain(|&size| size <= TRIM * robust_sigma);
    if sizes.len() >= SECOND_TRIM_STEPS {
        // An outlier makes two steps, which would hide each other.
        let of_others = deviation(&sizes[..sizes.len() - 2]);
        sizes.retain(|&size| size <= SECOND_TRIM * of_others || of_others == 0.0);
    }
    Some(sizes)
}

/// How far a value moves on a machine that flips between levels. A single flip may have been an accident, so it
/// explains only a `difference` of its own size.
fn flip_margin(steps: &[f64], largest_usual: f64, difference: f64) -> f64 {
    let mut flips = Vec::new();
    let mut at = 0;
    while let Some(&step) = steps.get(at) {
        at += 1;
        if step.abs() <= largest_usual {
            continue;
        }
        let mut rest = step;
        let is_back = |later: &f64| {
            rest += later;
            rest / step < FLIP_REST
        };
        if let Some(runs) = steps[at..].iter().take(FLIP_RUNS).position(is_back) {
            flips.push(step.abs());
            at += runs + 1;
        }
    }
    flips.sort_by(f64::total_cmp);
    let of_several = flips.iter().rev().nth(1);
    let of_this_size = flips.iter().rfind(|&&flip| flip < SAME_FLIP * difference && difference < SAME_FLIP * flip);
    SAME_FLIP * of_several.into_iter().chain(of_this_size).fold(0.0, |largest, &flip| flip.max(largest))
}
