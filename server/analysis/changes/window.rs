//! Chooses the runs that change detection reads when some runs are new.

use std::ops::{Range, RangeInclusive};

use super::drift::LONGEST_DRIFT;

/// A run affects changes that are at most this many runs away.
const REACH: usize = 192;
/// How many runs before a change's end are needed to describe it.
const LOOK_BACK: usize = LONGEST_DRIFT + 48;
/// The limits on how far apart the new runs of one window may lie. If possible, the span is many times the margins, so
/// that each run of an import is read about once.
const SPAN: RangeInclusive<usize> = 512..=8192;

/// The part of a stream's history that one round of detection covers, as positions in that history.
pub(crate) struct DetectionWindow {
    /// How many of the new runs this window covers. The rest need another window.
    pub taken: usize,
    /// The changes that end in this range are detected anew.
    pub judged: Range<usize>,
    /// The runs that `detect` must be given to judge that range.
    pub evidence: Range<usize>,
}

impl DetectionWindow {
    /// At most this many runs before the first new run are read.
    pub(crate) const BEHIND: usize = REACH + LOOK_BACK;

    /// The window around the first of the ascending `new` positions, in a history of `length` runs. `span` is the most
    /// new runs that the caller wants to hold in memory.
    pub(crate) fn around(new: &[usize], length: usize, span: usize) -> DetectionWindow {
        let Some(&first) = new.first() else { return DetectionWindow { taken: 0, judged: 0..0, evidence: 0..0 } };
        let taken = new.partition_point(|&position| position < first + span.clamp(*SPAN.start(), *SPAN.end()));
        let judged = first.saturating_sub(REACH)..length.min(new[taken - 1] + 1 + REACH);
        let evidence = judged.start.saturating_sub(LOOK_BACK)..length.min(judged.end + REACH);
        DetectionWindow { taken, judged, evidence }
    }

    /// A narrow window for the counters of wide runs, since a few such runs fill the memory. Counters are exact, so
    /// their neighbours are enough to judge them. The price is that a revert is recognised only within a few runs.
    pub(crate) fn closely_around(new: &[usize], length: usize) -> DetectionWindow {
        const NEW_RUNS: usize = 4;
        const NEAR: usize = 2;
        const BEFORE: usize = 6;
        let Some(&first) = new.first() else { return DetectionWindow { taken: 0, judged: 0..0, evidence: 0..0 } };
        let taken = new.partition_point(|&position| position < first + NEW_RUNS);
        let judged = first.saturating_sub(NEAR)..length.min(new[taken - 1] + 1 + NEAR);
        DetectionWindow { taken, evidence: judged.start.saturating_sub(BEFORE)..length.min(judged.end + NEAR), judged }
    }
}
