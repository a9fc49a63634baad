//! Which commits to measure next, and how long to keep trying. No I/O.

mod coverage;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;
use std::ops::Range;

pub(crate) use coverage::{Coverage, JobOutline, coverage, may_verify};

use crate::model::Purpose;

/// A job is given up after this many attempts that ended in an error or in silence.
pub(crate) const TRIES: i64 = 3;
/// How long a lease lasts without a heartbeat, unless the server is told otherwise.
pub(crate) const LEASE_SECONDS: u64 = 30;
/// A pool gets no new work when none of its workers has been seen for this many leases' time.
pub(crate) const POOL_LEASES: u64 = 20;
/// An idle worker's sign of life is written no more often than this.
pub(crate) const SIGHTING_SECONDS: i64 = 5;
/// How many jobs of each background purpose wait in a pool's queue. The others are chosen when there is room.
const QUEUED_PER_PURPOSE: usize = 10;

/// What one pool has done about the end of the line. Commits are named by their positions on it.
pub(crate) struct Outlook<'a> {
    /// The position of the first of `coverage`. The last is the head.
    pub first: usize,
    pub coverage: &'a [Coverage],
    /// Gaps before this position are left as they are.
    pub horizon: usize,
    pub every: usize,
    pub suspects: &'a [Suspect],
    /// The ends of suspects whose runs are of incremental builds.
    pub unverified: &'a BTreeSet<usize>,
}

/// Two commits between which a watched metric changed.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Suspect {
    pub from: usize,
    pub to: usize,
    /// A run within it has yet to be analysed, and may narrow it.
    pub is_unsettled: bool,
}

#[derive(Debug, Default)]
pub(crate) struct Choice {
    /// Within each purpose, the most urgent first.
    pub jobs: Vec<(usize, Purpose)>,
    pub bisections: usize,
    /// The commits that are due and not yet taken up.
    pub backlog: usize,
}

/// Whether `measure_every` wants the commit at `position`, apart from its being the head.
pub(crate) fn is_due(position: usize, every: usize) -> bool {
    position.is_multiple_of(every)
}

pub(crate) fn choose(outlook: &Outlook) -> Choice {
    let Some(head) = outlook.coverage.len().checked_sub(1).map(|last| outlook.first + last) else {
        return Choice::default();
    };
    let mut choice = Choice::default();
    let mut chosen = BTreeSet::new();
    for suspect in BTreeSet::from_iter(outlook.suspects).into_iter().rev() {
        let between = suspect.from + 1..suspect.to;
        let has = |coverage| between.clone().any(|position| outlook.coverage(position) == coverage);
        if has(Coverage::Stopped) {
            continue;
        }
        if !(has(Coverage::Open) || has(Coverage::Busy)) {
            outlook.verify(suspect, &mut choice, &mut chosen);
            continue;
        }
        choice.bisections += 1;
        // One probe at a time: each makes half of the others needless.
        let must_wait = suspect.is_unsettled || has(Coverage::Busy) || chosen.range(between.clone()).next().is_some();
        let queued = choice.jobs.iter().filter(|(_, purpose)| *purpose == Purpose::Bisect).count();
        if !must_wait && queued < QUEUED_PER_PURPOSE {
            let probe = outlook.probe(between);
            chosen.extend(probe);
            choice.jobs.extend(probe.map(|probe| (probe, Purpose::Bisect)));
        }
    }
    if outlook.coverage(head) == Coverage::Open && chosen.insert(head) {
        choice.jobs.push((head, Purpose::Head));
    }
    for _ in 0..QUEUED_PER_PURPOSE {
        let Some(position) = outlook.in_widest_gap(outlook.horizon..head, &chosen) else { break };
        chosen.insert(position);
        choice.jobs.push((position, Purpose::Gap));
    }
    let wanted = (outlook.horizon..=head).filter(|&position| position == head || is_due(position, outlook.every));
    choice.backlog = wanted.filter(|&position| outlook.coverage(position) == Coverage::Open).count();
    choice
}

impl Outlook<'_> {
    fn coverage(&self, position: usize) -> Coverage {
        self.coverage[position - self.first]
    }

    /// The last step of a bisection: clean builds of the two commits. If those move the change, the search goes on.
    fn verify(&self, suspect: &Suspect, choice: &mut Choice, chosen: &mut BTreeSet<usize>) {
        let ends = Vec::from_iter([suspect.from, suspect.to].into_iter().filter(|end| self.unverified.contains(end)));
        choice.bisections += usize::from(!ends.is_empty());
        for end in ends.into_iter().filter(|&end| !suspect.is_unsettled && self.coverage(end) != Coverage::Busy) {
            let queued = choice.jobs.iter().filter(|(_, purpose)| *purpose == Purpose::Verify).count();
            if queued < QUEUED_PER_PURPOSE && chosen.insert(end) {
                choice.jobs.push((end, Purpose::Verify));
            }
        }
    }

    /// The runs of open commits within `range`, oldest first.
    fn stretches(&self, range: Range<usize>, chosen: &BTreeSet<usize>) -> Vec<Range<usize>> {
        let mut stretches: Vec<Range<usize>> = Vec::new();
        for position in
            range.filter(|position| self.coverage(*position) == Coverage::Open && !chosen.contains(position))
        {
            match stretches.last_mut() {
                Some(last) if last.end == position => last.end += 1,
                _ => stretches.push(position..position + 1),
            }
        }
        stretches
    }

    fn due_near_middle(&self, stretch: &Range<usize>) -> Option<usize> {
        let middle = stretch.start.midpoint(stretch.end - 1);
        stretch
            .clone()
            .filter(|&position| is_due(position, self.every))
            .min_by_key(|position| position.abs_diff(middle))
    }

    /// The middle of the widest stretch, which steps well clear of commits that do not build. A commit that is due
    /// anyway is taken instead, if it is near enough.
    fn probe(&self, between: Range<usize>) -> Option<usize> {
        let stretch = self.stretches(between, &BTreeSet::new()).into_iter().max_by_key(Range::len)?;
        let middle = stretch.start.midpoint(stretch.end - 1);
        Some(self.due_near_middle(&stretch).filter(|due| due.abs_diff(middle) <= stretch.len() / 4).unwrap_or(middle))
    }

    /// The oldest commit of all comes first, since no change before the oldest run can be seen.
    fn in_widest_gap(&self, range: Range<usize>, chosen: &BTreeSet<usize>) -> Option<usize> {
        let stretches = self.stretches(range, chosen);
        if stretches.first()?.start == 0 {
            return Some(0);
        }
        let candidates = stretches.iter().filter_map(|stretch| Some((stretch.len(), self.due_near_middle(stretch)?)));
        candidates.max().map(|(_, position)| position)
    }
}

/// In how many seconds each of a pool's jobs should be done: the running ones, which have taken `elapsed` so far,
/// and then `queued` more.
pub(crate) fn forecast(typical: i64, workers: usize, elapsed: &[i64], queued: usize) -> Vec<i64> {
    let mut ends: Vec<i64> = elapsed.iter().map(|elapsed| (typical - elapsed).max(0)).collect();
    let mut free_at = ends.clone();
    free_at.resize(workers.max(ends.len()), 0);
    for _ in 0..queued {
        let Some(next) = free_at.iter_mut().min() else { break };
        *next += typical;
        ends.push(*next);
    }
    ends
}
