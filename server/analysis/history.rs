//! What the runs before a comparison say of its noise.

use rustc_hash::FxHashMap;

use super::noise::Spread;
use crate::model::{Metric, MetricKind, Repeatability, Results, RowName};

/// How many earlier runs the noise is taken from.
pub(crate) const HISTORY_RUNS: usize = 40;
/// With fewer, history says nothing of the noise.
pub(crate) const LEAST_HISTORY_RUNS: usize = 8;
/// A step between runs of more than this many robust deviations is taken for a real change, not noise.
const TRIM: f64 = 6.0;
/// In a history of at least so many steps, one or two that lie this many deviations of the others out are dropped too.
const SECOND_TRIM: (usize, f64) = (20, 4.5);
/// A large step is a flip if the level is back within this many runs, to within this share of the step.
const FLIP_RUNS: usize = 8;
const FLIP_REST: f64 = 1.0 / 3.0;
/// Two flips are between the same two levels if the larger is at most this many times the smaller.
const SAME_FLIP: f64 = 1.3;

/// All that noise needs of a run.
pub(crate) trait Earlier: Sync {
    fn names(&self) -> &[RowName];

    /// Sets `values`, which has one for each name, to the best samples of those that have any.
    fn fill(&self, metric_name: &str, metric: Metric, values: &mut [f64]);

    /// Only totals have it.
    fn repeatability(&self) -> Option<&Repeatability>;
}

impl Earlier for Results {
    fn names(&self) -> &[RowName] {
        &self.names
    }

    fn fill(&self, metric_name: &str, metric: Metric, values: &mut [f64]) {
        self.columns.get(metric_name).into_iter().for_each(|column| column.fill_best(metric, values));
        self.failures.keys().for_each(|&row| values[row as usize] = 0.0);
    }

    fn repeatability(&self) -> Option<&Repeatability> {
        self.repeatability_of_files.as_ref()
    }
}

/// Like runs that came before a comparison, oldest first.
#[derive(Default)]
pub(crate) struct History<'a> {
    pub totals: Vec<&'a dyn Earlier>,
    /// The same runs with their files; needed only to judge files.
    pub files: Vec<&'a dyn Earlier>,
}

/// The logarithms of the ratios between neighbouring runs, oldest first.
#[derive(Default)]
pub(super) struct Steps<'a> {
    slot_of: FxHashMap<&'a RowName, usize>,
    /// Each name's last level and its steps.
    slots: Vec<(Option<f64>, Vec<f64>)>,
    /// The geomean has steps of its own, because a machine slows all benchmarks at once.
    pub geomean: Vec<f64>,
}

impl<'a> Steps<'a> {
    pub(super) fn along(metric_name: &str, metric: Metric, runs: &[&'a dyn Earlier]) -> Steps<'a> {
        let mut steps = Steps::default();
        let mut names: &[RowName] = &[];
        let mut slots_of_rows = Vec::new();
        let mut values = Vec::new();
        for run in runs {
            // Most runs share their names with the one before, and so their slots.
            if !std::ptr::eq(names, run.names()) {
                names = run.names();
                slots_of_rows = names.iter().map(|name| steps.slot(name)).collect();
                steps.slots.resize_with(steps.slot_of.len(), || (None, Vec::with_capacity(runs.len())));
            }
            values.clear();
            values.resize(names.len(), 0.0);
            run.fill(metric_name, metric, &mut values);
            let (mut sum, mut count) = (0.0, 0.0);
            for (&slot, value) in slots_of_rows.iter().zip(&values).filter(|(_, value)| **value > 0.0) {
                let level = value.ln();
                if let Some(last) = steps.slots[slot].0.replace(level) {
                    steps.slots[slot].1.push(level - last);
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
        self.slot_of.get(name).map_or(&[], |&slot| &self.slots[slot].1)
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
    Some(spread.with_least_margin(flip_margin(steps, sizes[sizes.len() - 1], log_ratio.abs())))
}

/// As against the reading of a meter, which may be coarse and is disturbed by the machine.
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
    let mut robust_sigma = 1.4826 * sizes[sizes.len() / 2];
    if robust_sigma == 0.0 && !is_counted(metric) {
        // A coarse meter mostly repeats itself, and its noise is its smallest steps. One such step may as well be a
        // real change, so it takes one there and one back to know.
        robust_sigma = *sizes.iter().filter(|&&size| size > 0.0).nth(1)?;
    }
    sizes.retain(|&size| size <= TRIM * robust_sigma);
    if sizes.len() >= SECOND_TRIM.0 {
        // An outlier makes two steps, which would hide each other.
        let of_others = deviation(&sizes[..sizes.len() - 2]);
        sizes.retain(|&size| size <= SECOND_TRIM.1 * of_others || of_others == 0.0);
    }
    Some(sizes)
}

/// How far a machine that flips between levels moves a value. One flip may have been an accident, so it only explains
/// a `difference` of its own size.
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
