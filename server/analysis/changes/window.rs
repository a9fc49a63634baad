//! Which runs are looked at when some are new.

use std::ops::{Range, RangeInclusive};

use super::drift::LONGEST_DRIFT;

/// How far away a run can still bear on a change.
const REACH: usize = 192;
/// How many runs before a change's end are needed to describe it.
const LOOK_BACK: usize = LONGEST_DRIFT + 48;
/// How far apart the new runs of one window may lie: if possible many times the margins, so that an import is read
/// about once.
const SPAN: RangeInclusive<usize> = 512..=8192;

/// Positions in a stream's history.
pub(crate) struct Window {
    /// How many of the new runs it deals with. The rest need another.
    pub taken: usize,
    /// The changes that end here are found anew.
    pub judged: Range<usize>,
    /// What [`detect`](super::detect) must be given for that.
    pub evidence: Range<usize>,
}

impl Window {
    /// How many runs before the first new one it reads at most.
    pub(crate) const BEHIND: usize = REACH + LOOK_BACK;

    /// Around the first of the `new` positions, which ascend, in a history of `length` runs. `span` is how many
    /// of them the caller would like to hold at most.
    pub(crate) fn around(new: &[usize], length: usize, span: usize) -> Window {
        let Some(&first) = new.first() else { return Window { taken: 0, judged: 0..0, evidence: 0..0 } };
        let taken = new.partition_point(|&position| position < first + span.clamp(*SPAN.start(), *SPAN.end()));
        let judged = first.saturating_sub(REACH)..length.min(new[taken - 1] + 1 + REACH);
        let evidence = judged.start.saturating_sub(LOOK_BACK)..length.min(judged.end + REACH);
        Window { taken, judged, evidence }
    }

    /// For the counters of wide runs, a few of which fill the memory. Counters are exact, so it takes only their
    /// neighbours to judge them, but a revert is recognised only within a few runs.
    pub(crate) fn closely_around(new: &[usize], length: usize) -> Window {
        const NEW_RUNS: usize = 4;
        const NEAR: usize = 2;
        const BEFORE: usize = 6;
        let Some(&first) = new.first() else { return Window { taken: 0, judged: 0..0, evidence: 0..0 } };
        let taken = new.partition_point(|&position| position < first + NEW_RUNS);
        let judged = first.saturating_sub(NEAR)..length.min(new[taken - 1] + 1 + NEAR);
        Window { taken, evidence: judged.start.saturating_sub(BEFORE)..length.min(judged.end + NEAR), judged }
    }
}
