//! The noise of a count of instructions. It comes from counting one build twice, and not from the steps between
//! commits: in a real compiler nearly every commit makes one. Comparisons and the list of changes both use this.

use std::f64::consts::SQRT_2;

use super::noise::{LEAST_SIGMA, Spread};
use crate::model::{Basis, INSTRUCTIONS, Meter, Metric, Setup, Variance};

/// A difference between two counts is real from this many deviations on.
pub(super) const SIGMAS: f64 = 6.0;
/// Paths and the environment move even a count that repeats exactly, so no smaller difference is real.
pub(super) const RESOLUTION: f64 = SIGMAS * LEAST_SIGMA;
/// How many times the meter's own deviation a history may show, for runs in which nothing was counted twice.
const MOST_FROM_HISTORY: f64 = 5.0;
/// Noise leaves counts that are some runs apart as close as neighbours, and real steps add up. These say how many
/// steps it takes to tell, how many runs apart, and how much further they may be.
const LEAST_STEPS: usize = 15;
const LAG: usize = 6;
const LEVEL: f64 = 1.4;

/// The deviation of a difference that one of our meters is assumed to have, if `stat` is its count or that count's
/// exponent.
pub(super) fn assumed_sigma(metric_name: &str, setup: &Setup) -> Option<f64> {
    if Metric::split_growth(metric_name).1 != INSTRUCTIONS {
        return None;
    }
    match Meter::of_setup(setup)?.0 {
        Meter::Cachegrind => Some(LEAST_SIGMA),
        Meter::Hardware => Some(5.0 * LEAST_SIGMA),
        Meter::Time => None,
    }
}

/// The noise that was measured in the two runs of a difference, `own`, and in the runs before the later one.
pub(super) fn measured(own: [Option<Variance>; 2], earlier: impl FnOnce() -> Vec<Variance>) -> Option<(Spread, Basis)> {
    let known = Vec::from_iter(own.into_iter().flatten());
    if !known.is_empty() && known.iter().all(|variance| variance.value == 0.0) {
        return Some((of_sigma(LEAST_SIGMA), Basis::Meter));
    }
    let earlier = earlier();
    if known.is_empty() && earlier.is_empty() {
        return None;
    }
    let earlier = Variance::pooled(earlier);
    let of_both = known.iter().map(|variance| variance.value).sum::<f64>() / known.len().max(1) as f64;
    let sigma = SQRT_2 * of_both.max(earlier.value).sqrt();
    if sigma == 0.0 {
        return Some((of_sigma(LEAST_SIGMA), Basis::Meter));
    }
    // The old run is among the earlier ones, if there are any.
    let [old, new] = own.map(|variance| variance.unwrap_or_default().freedom);
    let freedom = earlier.freedom.max(old) + new;
    let margin = (SIGMAS * sigma).max(Spread::new(sigma, freedom).margin(1));
    if margin <= RESOLUTION {
        return Some((of_sigma(LEAST_SIGMA), Basis::Meter));
    }
    Some((Spread::with_margin(sigma, margin), Basis::Samples))
}

/// The noise of runs in which nothing was counted twice: the meter's, or a little more if the earlier `steps` are
/// plainly noise.
pub(super) fn assumed(meter_sigma: f64, steps: &[f64]) -> (Spread, Basis) {
    const MEDIAN_IN_DEVIATIONS: f64 = 0.6745;
    if steps.len() >= LEAST_STEPS {
        let near = median_size(steps.iter().copied());
        let far = median_size(steps.windows(LAG).map(|steps| steps.iter().sum()));
        let sigma = (near / MEDIAN_IN_DEVIATIONS).min(MOST_FROM_HISTORY * meter_sigma);
        if far <= LEVEL * near && sigma > meter_sigma {
            return (of_sigma(sigma), Basis::History);
        }
    }
    // A hardware meter's assumed noise is wide enough to hide a step that counting again would show.
    (of_sigma(meter_sigma), if meter_sigma <= LEAST_SIGMA { Basis::Meter } else { Basis::OneExecution })
}

pub(super) fn of_sigma(sigma: f64) -> Spread {
    Spread::with_margin(sigma, SIGMAS * sigma)
}

fn median_size(differences: impl Iterator<Item = f64>) -> f64 {
    let mut sizes: Vec<f64> = differences.map(f64::abs).collect();
    let middle = sizes.len() / 2;
    *sizes.select_nth_unstable_by(middle, f64::total_cmp).1
}
