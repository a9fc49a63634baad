//! Sums up what one table shows, for a cell of a larger table and for putting the worst first.

use std::cmp::Ordering;

use crate::model::{Geomean, Table, Verdict};

/// A rise from zero, or a fall to zero, counts as a change of this size.
const SIZE_AT_ZERO: f64 = 1.0;

/// A geomean, with what the geomean may hide about its benchmarks.
#[derive(Clone, Copy, Debug)]
pub(crate) struct OverallMove {
    pub geomean: Geomean,
    /// How many benchmarks moved by more than their noise, and how many of those did each of the following.
    pub moved: usize,
    pub regressed: usize,
    pub fell_to_zero: usize,
    pub left_zero: usize,
    /// What the regressed benchmarks, and all that moved, add to the geomean, without their signs.
    share_of_regressed: f64,
    share_of_moved: f64,
}

/// Any regression is more severe than any other move, and a larger one is more severe than a smaller one.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Severity {
    regression: f64,
    any_move: f64,
}

impl Severity {
    pub(crate) fn is_regression(self) -> bool {
        self.regression > 0.0
    }

    pub(crate) fn has_moved(self) -> bool {
        self.any_move > 0.0
    }
}

impl Eq for Severity {}

impl Ord for Severity {
    fn cmp(&self, other: &Severity) -> Ordering {
        self.regression.total_cmp(&other.regression).then(self.any_move.total_cmp(&other.any_move))
    }
}

impl PartialOrd for Severity {
    fn partial_cmp(&self, other: &Severity) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl OverallMove {
    /// `moved` has the old value, the new value and the verdict of each of the `benchmarks` that moved.
    pub(super) fn new(
        geomean: Geomean,
        benchmarks: usize,
        moved: impl Iterator<Item = (f64, f64, Verdict)>,
    ) -> OverallMove {
        let mut sum = OverallMove {
            geomean,
            moved: 0,
            regressed: 0,
            fell_to_zero: 0,
            left_zero: 0,
            share_of_regressed: 0.0,
            share_of_moved: 0.0,
        };
        for (old, new, verdict) in moved {
            let size = (new / old).ln().abs();
            let share = if size.is_finite() { size } else { SIZE_AT_ZERO } / benchmarks as f64;
            sum.moved += 1;
            sum.share_of_moved += share;
            sum.fell_to_zero += usize::from(new == 0.0);
            sum.left_zero += usize::from(old == 0.0);
            if verdict == Verdict::Regressed {
                sum.regressed += 1;
                sum.share_of_regressed += share;
            }
        }
        sum
    }

    pub(crate) fn of(table: &Table) -> OverallMove {
        let moved = table.rows.iter().map(|row| row.delta).filter(|delta| delta.verdict.moved());
        let moved = moved.filter_map(|delta| Some((delta.from?, delta.to?, delta.verdict)));
        OverallMove::new(table.geomean, table.rows.len(), moved)
    }

    /// Benchmarks that regressed count in full, even if others make up for them in the geomean.
    pub(crate) fn severity(&self) -> Severity {
        let Geomean { change, verdict, .. } = self.geomean;
        let size = change.map_or(0.0, |change| change.ln_1p().abs()).max(f64::MIN_POSITIVE);
        Severity {
            regression: self.share_of_regressed.max(if verdict == Verdict::Regressed { size } else { 0.0 }),
            any_move: self.share_of_moved.max(if verdict.moved() { size } else { 0.0 }),
        }
    }

    /// The verdict that colours the whole: a regression of one benchmark is a regression.
    pub(crate) fn verdict(&self) -> Verdict {
        match self.geomean.verdict {
            verdict if verdict.moved() => verdict,
            _ if self.regressed > 0 => Verdict::Regressed,
            _ if self.moved > 0 => Verdict::Changed,
            verdict => verdict,
        }
    }
}

impl Table {
    pub(crate) fn severity(&self) -> Severity {
        OverallMove::of(self).severity()
    }
}
