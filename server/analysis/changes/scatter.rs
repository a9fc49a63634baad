//! Estimates the deviation of one value at each position of a series, from the differences between neighbours.

use std::f64::consts::SQRT_2;

use crate::analysis::history::LEAST_HISTORY_RUNS;

/// How many differences between neighbours give the noise at one position.
pub(super) const NOISE_STEPS: usize = 96;
/// Two steps are the same step of a coarse meter if the larger is under this many times the smaller.
const SAME_STEP: f64 = 1.1;
/// A machine has become quieter if, of `QUIET_STEPS` differences around a position, all but `EXCEPTIONS` are under
/// `QUIET_SHARE` of the usual deviation. The exceptions leave room for a step and an outlier.
const QUIET_STEPS: usize = 32;
const EXCEPTIONS: usize = 3;
const QUIET_SHARE: f64 = 0.4;
/// So few differences may look quieter than they are, so their deviation is multiplied by this.
const QUIET_CAUTION: f64 = 1.5;

/// The deviation at each index of `levels`. It is infinite if the series is too short to tell. `least` gives the least
/// deviation that is believed at an index, given whether most values there repeat their neighbour.
pub(super) fn noise_at_each(levels: &[f64], least: impl Fn(usize, bool) -> f64) -> Vec<f64> {
    if levels.len() < LEAST_HISTORY_RUNS {
        return vec![f64::INFINITY; levels.len()];
    }
    let steps: Vec<f64> = levels.windows(2).map(|pair| (pair[1] - pair[0]).abs()).collect();
    let width = steps.len().min(NOISE_STEPS);
    let mut sorted = steps[..width].to_vec();
    sorted.sort_by(f64::total_cmp);
    let noise_at = |index: usize| {
        if let Some(start) = index.checked_sub(width / 2 + 1)
            && let Some(&new) = steps.get(start + width)
        {
            replace(&mut sorted, steps[start], new);
        }
        let usual = noise_of(&sorted);
        let noise = of_quiet_period(&steps, index, usual).unwrap_or(usual);
        noise.max(least(index, sorted[width * 3 / 4] == 0.0))
    };
    (0..levels.len()).map(noise_at).collect()
}

fn replace(sorted: &mut [f64], old: f64, new: f64) {
    let [from, to] = [old, new].map(|step| sorted.partition_point(|&other| other < step));
    if from < to {
        sorted.copy_within(from + 1..to, from);
        sorted[to - 1] = new;
    } else {
        sorted.copy_within(to..from, to + 1);
        sorted[to] = new;
    }
}

/// The deviation around `index`, if it is far below the `usual` one. Equal values show only a coarse meter.
fn of_quiet_period(steps: &[f64], index: usize, usual: f64) -> Option<f64> {
    let start = index.saturating_sub(QUIET_STEPS / 2).min(steps.len().checked_sub(QUIET_STEPS)?);
    let near = &steps[start..start + QUIET_STEPS];
    let mut exceptions = near.iter().filter(|&&step| step == 0.0 || step > QUIET_SHARE * usual);
    if exceptions.nth(EXCEPTIONS).is_some() {
        return None;
    }
    let mut sorted = near.to_vec();
    sorted.sort_by(f64::total_cmp);
    Some(QUIET_CAUTION * noise_of(&sorted))
}

/// Estimates the deviation from the upper quartile. That quartile ignores real steps and outliers, but notices a series
/// that often flips between two levels.
fn noise_of(sorted_steps: &[f64]) -> f64 {
    const QUARTILE_IN_DEVIATIONS: f64 = 1.15 * SQRT_2;
    let of_quartile = sorted_steps[(sorted_steps.len() - 1) * 3 / 4] / QUARTILE_IN_DEVIATIONS;
    if sorted_steps[0] > 0.0 {
        return of_quartile;
    }
    // A coarse meter mostly repeats its last value. Its resolution shows as a smallest step that comes again and again.
    match sorted_steps[sorted_steps.partition_point(|&step| step == 0.0)..] {
        [resolution, _, third, ..] if third < SAME_STEP * resolution => of_quartile.max(resolution / 2.0),
        _ => of_quartile,
    }
}
