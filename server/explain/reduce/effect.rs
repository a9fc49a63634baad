//! The effect of a commit on one input, and how much of it a smaller input must keep.

/// A smaller input must keep this share of the effect.
const KEPT_SHARE: f64 = 0.8;

/// Turns the two compilers' values on an input into an effect.
#[derive(Clone, Copy)]
pub(super) struct EffectScale {
    /// What each compiler needs for an empty input.
    pub start_up: [f64; 2],
    /// A difference of this size may be chance. It is 0 for an exact metric.
    pub noise: f64,
    /// It is 1 if a rise is the effect, and -1 if a fall is.
    pub direction: f64,
}

impl EffectScale {
    pub(super) fn without_start_up(self, values: [f64; 2]) -> [f64; 2] {
        [0, 1].map(|side| (values[side] - self.start_up[side]).max(0.0))
    }

    /// Returns by what share the larger value exceeds the smaller, or 0 if the difference is noise or goes the other way.
    pub(super) fn effect(self, values: [f64; 2]) -> f64 {
        let [old, new] = self.without_start_up(values);
        let difference = self.direction * (new - old);
        if difference > self.noise { difference / old.min(new).max(self.noise) } else { 0.0 }
    }
}

/// The effect that a candidate must have.
///
/// If a rare construct is the cause, the effect grows as the rest of the file goes. The threshold then rises with it.
/// Otherwise the search could drop the construct at last, and keep some other cause that is as large as the original.
#[derive(Clone, Copy)]
pub(super) struct Threshold {
    pub least: f64,
    pub original: f64,
    pub highest: f64,
}

impl Threshold {
    pub(super) fn is_met_by(self, effect: f64) -> bool {
        effect > self.least && effect >= KEPT_SHARE * (self.original * self.highest).sqrt()
    }

    pub(super) fn note(&mut self, effect: f64) {
        if effect.is_finite() {
            self.highest = self.highest.max(effect);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_start_up_neither_hides_nor_makes_an_effect() {
        let scale = EffectScale { start_up: [1e6, 1.1e6], noise: 100.0, direction: 1.0 };
        assert_eq!(scale.effect([1_001_000.0, 1_101_500.0]), 0.5);
        assert_eq!(scale.effect([1_001_000.0, 1_101_050.0]), 0.0);
        let counter = EffectScale { start_up: [0.0; 2], noise: 0.0, direction: -1.0 };
        assert_eq!(
            [[3.0, 2.0], [3.0, 0.0], [2.0, 3.0]].map(|values| counter.effect(values)),
            [0.5, f64::INFINITY, 0.0]
        );
    }

    #[test]
    fn a_small_effect_is_not_enough_once_a_large_one_was_seen() {
        let mut threshold = Threshold { least: 0.01, original: 0.04, highest: 0.04 };
        assert_eq!([0.03, 0.035].map(|effect| threshold.is_met_by(effect)), [false, true]);
        threshold.note(4.0);
        assert_eq!([0.05, 0.4].map(|effect| threshold.is_met_by(effect)), [false, true]);
    }
}
