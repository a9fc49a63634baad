//! Choosing a pool's background jobs: bisections first, then the tip, and then the gaps in the history.

use std::collections::BTreeSet;
use std::ops::Range;

use super::coverage::Coverage;
use crate::model::Purpose;

/// How many jobs of each background purpose wait in a pool's queue. The others are chosen when there is room.
pub(super) const QUEUED_PER_PURPOSE: usize = 10;

/// What one pool has done about the end of the mainline.
pub(crate) struct PoolState<'a> {
    /// The position of the first entry of `coverage`. The last entry is for the tip.
    pub first: usize,
    pub coverage: &'a [Coverage],
    /// Gaps before this position are left as they are.
    pub horizon: usize,
    pub measure_every: usize,
    pub suspects: &'a [SuspectRange],
    /// The ends of suspect ranges whose runs are of incremental builds.
    pub unverified: &'a BTreeSet<usize>,
}

/// Two commits between which a watched metric changed.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct SuspectRange {
    pub from: usize,
    pub to: usize,
    /// Whether a run within the range has yet to be searched for changes, and may narrow the range.
    pub is_unsettled: bool,
}

#[derive(Debug, Default)]
pub(crate) struct Choice {
    /// Within each purpose, the most urgent job comes first.
    pub jobs: Vec<(usize, Purpose)>,
    chosen: BTreeSet<usize>,
    /// How many bisections are under way.
    pub bisections: usize,
    /// How many commits are due and not yet taken up.
    pub backlog: usize,
}

impl Choice {
    /// Adds a job, unless the commit has one already or the queue has no room for this purpose.
    fn add(&mut self, position: usize, purpose: Purpose) {
        let queued = self.jobs.iter().filter(|(_, other)| *other == purpose).count();
        if queued < QUEUED_PER_PURPOSE && self.chosen.insert(position) {
            self.jobs.push((position, purpose));
        }
    }
}

/// Whether the setting `measure_every` wants the commit at `position`. The tip is wanted in any case.
pub(crate) fn is_due(position: usize, measure_every: usize) -> bool {
    position.is_multiple_of(measure_every)
}

pub(crate) fn choose(pool: &PoolState) -> Choice {
    let mut choice = Choice::default();
    if pool.coverage.is_empty() {
        return choice;
    }
    let tip = pool.first + pool.coverage.len() - 1;
    for suspect in BTreeSet::from_iter(pool.suspects).into_iter().rev() {
        pool.bisect(suspect, &mut choice);
    }
    if pool.is_open(tip) {
        choice.add(tip, Purpose::Head);
    }
    for _ in 0..QUEUED_PER_PURPOSE {
        let Some(position) = pool.middle_of_widest_gap(pool.horizon..tip, &choice.chosen) else { break };
        choice.add(position, Purpose::Gap);
    }
    let wanted = (pool.horizon..=tip).filter(|&position| position == tip || is_due(position, pool.measure_every));
    choice.backlog = wanted.filter(|&position| pool.is_open(position)).count();
    choice
}

fn middle_of(gap: &Range<usize>) -> usize {
    gap.start.midpoint(gap.end - 1)
}

impl PoolState<'_> {
    fn coverage_at(&self, position: usize) -> Coverage {
        self.coverage[position - self.first]
    }

    fn is_open(&self, position: usize) -> bool {
        self.coverage_at(position) == Coverage::Open
    }

    fn bisect(&self, suspect: &SuspectRange, choice: &mut Choice) {
        let between = suspect.from + 1..suspect.to;
        let has = |coverage| between.clone().any(|position| self.coverage_at(position) == coverage);
        if has(Coverage::Stopped) {
            return;
        }
        if !has(Coverage::Open) && !has(Coverage::Busy) {
            return self.verify(suspect, choice);
        }
        choice.bisections += 1;
        // A bisection measures one commit at a time, because each result makes half of the other commits needless.
        let must_wait =
            suspect.is_unsettled || has(Coverage::Busy) || choice.chosen.range(between.clone()).next().is_some();
        if !must_wait && let Some(position) = self.next_bisection_step(between) {
            choice.add(position, Purpose::Bisect);
        }
    }

    /// A bisection ends with clean builds of the two commits. If those move the change, the bisection goes on.
    fn verify(&self, suspect: &SuspectRange, choice: &mut Choice) {
        let ends = Vec::from_iter([suspect.from, suspect.to].into_iter().filter(|end| self.unverified.contains(end)));
        if !ends.is_empty() {
            choice.bisections += 1;
        }
        for end in ends {
            if !suspect.is_unsettled && self.coverage_at(end) != Coverage::Busy {
                choice.add(end, Purpose::Verify);
            }
        }
    }

    /// Returns the gaps within `range`, oldest first. A gap is a sequence of open commits that have not been `chosen`.
    fn gaps(&self, range: Range<usize>, chosen: &BTreeSet<usize>) -> Vec<Range<usize>> {
        let mut gaps: Vec<Range<usize>> = Vec::new();
        for position in range.filter(|position| self.is_open(*position) && !chosen.contains(position)) {
            match gaps.last_mut() {
                Some(last) if last.end == position => last.end += 1,
                _ => gaps.push(position..position + 1),
            }
        }
        gaps
    }

    fn due_commit_nearest_middle(&self, gap: &Range<usize>) -> Option<usize> {
        let due = gap.clone().filter(|&position| is_due(position, self.measure_every));
        due.min_by_key(|position| position.abs_diff(middle_of(gap)))
    }

    /// Takes the middle of the widest gap, which keeps well clear of commits that do not build. A commit that is due anyway
    /// is taken instead, if it lies in the middle half of the gap.
    fn next_bisection_step(&self, between: Range<usize>) -> Option<usize> {
        let gap = self.gaps(between, &BTreeSet::new()).into_iter().max_by_key(Range::len)?;
        let middle = middle_of(&gap);
        Some(self.due_commit_nearest_middle(&gap).filter(|due| due.abs_diff(middle) <= gap.len() / 4).unwrap_or(middle))
    }

    /// The oldest commit of all comes before any middle, because no change before the oldest run can be seen.
    fn middle_of_widest_gap(&self, range: Range<usize>, chosen: &BTreeSet<usize>) -> Option<usize> {
        let gaps = self.gaps(range, chosen);
        if gaps.first()?.start == 0 {
            return Some(0);
        }
        let candidates = gaps.iter().filter_map(|gap| Some((gap.len(), self.due_commit_nearest_middle(gap)?)));
        candidates.max().map(|(_, position)| position)
    }
}
