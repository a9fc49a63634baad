//! Chooses the commits that `optrack bisect` measures.
//!
//! Each measured commit has a *level*, which says how much worse than the good commit it is. The search always goes on
//! between the two neighbours with the largest rise. So it finds a step even amid drift, or beside other steps.

use std::collections::{BTreeMap, BTreeSet};

pub(crate) struct Bisection {
    /// The levels by position. The good commit has position 0.
    levels: BTreeMap<usize, f64>,
    /// These commits do not build, or give no level for another reason.
    skipped: BTreeSet<usize>,
    /// A step must rise by more than this.
    least_rise: f64,
}

#[derive(Debug, PartialEq)]
pub(crate) enum NextStep {
    Measure(usize),
    /// The step lies between these two positions, and all the commits between them were skipped.
    Found {
        before: usize,
        after: usize,
    },
    /// No two neighbours differ enough.
    Drift,
}

impl Bisection {
    pub(crate) fn new(bad: usize, bad_level: f64, least_rise: f64) -> Bisection {
        Bisection { levels: [(0, 0.0), (bad, bad_level)].into(), skipped: BTreeSet::new(), least_rise }
    }

    pub(crate) fn record(&mut self, position: usize, level: Option<f64>) {
        match level {
            Some(level) => _ = self.levels.insert(position, level),
            None => _ = self.skipped.insert(position),
        }
    }

    pub(crate) fn next_step(&self) -> NextStep {
        let neighbours = self.levels.iter().zip(self.levels.iter().skip(1));
        let rises = neighbours.map(|((&before, from), (&after, to))| (before, after, to - from));
        let largest = rises.filter(|(_, _, rise)| *rise > self.least_rise).max_by(|a, b| a.2.total_cmp(&b.2));
        let Some((before, after, _)) = largest else { return NextStep::Drift };
        // Commits that do not build come in rows, so the next try is far from every commit that has been tried.
        let tried =
            Vec::from_iter([before].into_iter().chain(self.skipped.range(before..after).copied()).chain([after]));
        match tried.windows(2).max_by_key(|gap| gap[1] - gap[0]) {
            Some(&[start, end]) if end - start > 1 => NextStep::Measure(start.midpoint(end)),
            _ => NextStep::Found { before, after },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Returns the last step, and how many commits were measured.
    fn search(bad: usize, level: impl Fn(usize) -> Option<f64>) -> (NextStep, usize) {
        let mut bisection = Bisection::new(bad, level(bad).unwrap(), 0.01);
        let mut measured = 0;
        while let NextStep::Measure(position) = bisection.next_step() {
            bisection.record(position, level(position));
            measured += 1;
        }
        (bisection.next_step(), measured)
    }

    fn step_at(step: usize, position: usize) -> f64 {
        if position >= step { 0.02 } else { 0.0 }
    }

    #[test]
    fn every_step_is_found_by_halving() {
        for step in 1..=64 {
            let found = NextStep::Found { before: step - 1, after: step };
            assert_eq!(search(64, |position| Some(step_at(step, position))), (found, 6));
        }
    }

    #[test]
    fn commits_that_do_not_build_are_stepped_around_or_stay_suspects() {
        let level =
            |step| move |position| if (20..40).contains(&position) { None } else { Some(step_at(step, position)) };
        assert_eq!(search(64, level(41)).0, NextStep::Found { before: 40, after: 41 });
        assert_eq!(search(64, level(30)).0, NextStep::Found { before: 19, after: 40 });
    }

    #[test]
    fn drift_is_blamed_on_no_commit_and_hides_no_step() {
        let drift = |position: usize| position.min(32) as f64 * 0.002;
        assert_eq!(search(64, |position| Some(drift(position))).0, NextStep::Drift);
        let found = NextStep::Found { before: 49, after: 50 };
        assert_eq!(search(64, |position| Some(drift(position) + step_at(50, position))).0, found);
    }
}
