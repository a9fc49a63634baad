//! The noise of a count of instructions. The noise is learned by counting one build twice. The steps between commits
//! cannot show it, because in a real compiler nearly every commit makes a step. Comparisons and change detection both
//! use this module.

use std::f64::consts::SQRT_2;

use super::noise::{MIN_SIGMA, Spread};
use crate::model::{Basis, INSTRUCTIONS, Meter, Metric, Setup, Variance};

/// A difference between two counts is real if it exceeds this many standard deviations.
pub(super) const SIGMAS: f64 = 6.0;
/// Paths and the environment move even a count that repeats exactly, so no smaller difference is real.
pub(super) const RESOLUTION: f64 = SIGMAS * MIN_SIGMA;
/// If no run counted a file twice, history may raise the meter's own deviation by at most this factor.
const MAX_FROM_HISTORY: f64 = 5.0;
/// It takes this many earlier steps to tell noise from real steps.
const MIN_STEPS: usize = 15;
/// Real steps add up, and noise does not. So the steps are noise if counts that are `LAG` runs apart differ at most
/// `MAX_LAG_RATIO` times as much as neighbouring counts do.
const LAG: usize = 6;
const MAX_LAG_RATIO: f64 = 1.4;
/// The deviation that hardware counters are assumed to have.
const HARDWARE_SIGMA: f64 = 5.0 * MIN_SIGMA;

/// The deviation that a difference between two of our own counts is assumed to have. Returns `None` unless the metric
/// is such a count, or the exponent of such a count.
pub(super) fn assumed_sigma(metric_name: &str, setup: &Setup) -> Option<f64> {
    if Metric::split_prefix(metric_name).1 != INSTRUCTIONS {
        return None;
    }
    match Meter::of_setup(setup)?.0 {
        Meter::Cachegrind => Some(MIN_SIGMA),
        Meter::Hardware => Some(HARDWARE_SIGMA),
        Meter::Time => None,
    }
}

/// The noise of a count that repeats exactly.
pub(super) fn repeating() -> (Spread, Basis) {
    (of_sigma(MIN_SIGMA), Basis::Meter)
}

/// The noise that repeated counts have shown. `own` holds the variances of the two compared runs, and `earlier` gives
/// those of the runs before the new run.
pub(super) fn measured(own: [Option<Variance>; 2], earlier: impl FnOnce() -> Vec<Variance>) -> Option<(Spread, Basis)> {
    let known = Vec::from_iter(own.into_iter().flatten());
    if !known.is_empty() && known.iter().all(|variance| variance.value == 0.0) {
        return Some(repeating());
    }
    let earlier = earlier();
    if known.is_empty() && earlier.is_empty() {
        return None;
    }
    let earlier = Variance::pooled(earlier);
    let of_both = known.iter().map(|variance| variance.value).sum::<f64>() / known.len().max(1) as f64;
    let sigma = SQRT_2 * of_both.max(earlier.value).sqrt();
    if sigma == 0.0 {
        return Some(repeating());
    }
    // The old run is among the earlier ones, if there are any.
    let [old, new] = own.map(|variance| variance.unwrap_or_default().freedom);
    let freedom = earlier.freedom.max(old) + new;
    let margin = (SIGMAS * sigma).max(Spread::new(sigma, freedom).margin(1));
    if margin <= RESOLUTION {
        return Some(repeating());
    }
    Some((Spread::with_margin(sigma, margin), Basis::Samples))
}

/// The noise of runs in which nothing was counted twice. It is the meter's own noise, or a little more if the earlier
/// `steps` are plainly noise.
pub(super) fn assumed(meter_sigma: f64, steps: &[f64]) -> (Spread, Basis) {
    const MEDIAN_IN_DEVIATIONS: f64 = 0.6745;
    if steps.len() >= MIN_STEPS {
        let near = median_size(steps.iter().copied());
        let far = median_size(steps.windows(LAG).map(|steps| steps.iter().sum()));
        let sigma = (near / MEDIAN_IN_DEVIATIONS).min(MAX_FROM_HISTORY * meter_sigma);
        if far <= MAX_LAG_RATIO * near && sigma > meter_sigma {
            return (of_sigma(sigma), Basis::History);
        }
    }
    // A hardware meter's assumed noise is wide enough to hide a step that counting again would show.
    (of_sigma(meter_sigma), if meter_sigma <= MIN_SIGMA { Basis::Meter } else { Basis::OneExecution })
}

pub(super) fn of_sigma(sigma: f64) -> Spread {
    Spread::with_margin(sigma, SIGMAS * sigma)
}

fn median_size(differences: impl Iterator<Item = f64>) -> f64 {
    let mut sizes: Vec<f64> = differences.map(f64::abs).collect();
    let middle = sizes.len() / 2;
    *sizes.select_nth_unstable_by(middle, f64::total_cmp).1
}
