//! The rules for what is compared with what.

use crate::analysis::share_a_series;
use crate::model::CommitId;
use crate::tracker::commits::Mainline;
use crate::tracker::runs::RunHeader;

/// What is known of the ancestors of the commit that needs a base.
pub(super) struct Ancestry<'a> {
    /// The commit, its parent, and so on, up to the first commit that is on the mainline or whose parent is unknown.
    pub path: &'a [CommitId],
    /// The parent of the last commit of `path`.
    pub last_parent: Option<CommitId>,
    /// The base that a job for the commit was given, which is where its branch left the tracked branch.
    pub requested_base: Option<CommitId>,
}

/// Lists the commits that can be the base, with the best one last. The base is the last of them that is measured.
pub(super) fn base_candidates(ancestry: &Ancestry, mainline: &Mainline) -> Vec<CommitId> {
    let Some((&commit, ancestors)) = ancestry.path.split_first() else { return Vec::new() };
    let oldest = ancestors.last().copied().unwrap_or(commit);
    let mut candidates = mainline[..mainline.position(oldest).unwrap_or(0)].to_vec();
    // A known parent is better than the predecessor on the mainline, because submissions may have put a sibling there.
    candidates.extend(ancestry.last_parent.filter(|parent| !ancestry.path.contains(parent)));
    candidates.extend(ancestors.iter().rev());
    if !mainline.includes(commit) {
        candidates.extend(ancestry.requested_base);
    }
    candidates
}

/// Returns the end of the part of the mainline from which the noise is estimated. The step under comparison must not count
/// as noise, so that part stops short of the later commit.
pub(super) fn end_of_noise_history(mainline: &Mainline, from: CommitId, to: CommitId) -> usize {
    match (mainline.position(from), mainline.position(to)) {
        (Some(from), Some(to)) => from.max(to),
        (Some(only), None) | (None, Some(only)) => only + 1,
        (None, None) => mainline.len(),
    }
}

/// Where the two sides have mismatched setups in a stream, this looks among the runs that were set `aside` for a run with
/// the other side's setup, and uses that run instead. The old side is tried first.
pub(crate) fn prefer_comparable_runs(old: &mut [RunHeader], new: &mut [RunHeader], aside: &[RunHeader]) {
    adapt_side(old, new, aside);
    adapt_side(new, old, aside);
}

fn adapt_side(side: &mut [RunHeader], other_side: &[RunHeader], aside: &[RunHeader]) {
    for run in side {
        let is_mismatched =
            |other: &&RunHeader| other.stream == run.stream && !share_a_series(&other.setup, &run.setup);
        let Some(partner) = other_side.iter().find(is_mismatched) else { continue };
        let fits_partner = |candidate: &&RunHeader| {
            candidate.commit == run.commit
                && share_a_series(&candidate.setup, &partner.setup)
                && candidate.can_be_base_of(partner)
        };
        if let Some(comparable) = aside.iter().rfind(fits_partner) {
            *run = comparable.clone();
        }
    }
}

/// Finds among the `paired` runs of two commits the latest interleaved measurement of `old` and `new`.
pub(super) fn latest_rounds(old: &RunHeader, new: &RunHeader, paired: &[RunHeader]) -> Option<[RunHeader; 2]> {
    let belongs_to = |rounds: &RunHeader, run: &RunHeader| {
        rounds.commit == run.commit && rounds.stream == run.stream && rounds.setup == run.setup
    };
    paired.iter().rev().filter(|rounds| belongs_to(rounds, new)).find_map(|new_rounds| {
        let is_other_side = |rounds: &&RunHeader| rounds.note == new_rounds.note && rounds.id != new_rounds.id;
        let old_rounds = paired.iter().filter(is_other_side).find(|rounds| belongs_to(rounds, old))?;
        Some([old_rounds.clone(), new_rounds.clone()])
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::RunId;

    /// The mainline is 1, 2, 3, 4.
    fn candidates(path: &[i64], last_parent: Option<i64>, requested_base: Option<i64>) -> Vec<i64> {
        let path = Vec::from_iter(path.iter().copied().map(CommitId));
        let ancestry = Ancestry {
            path: &path,
            last_parent: last_parent.map(CommitId),
            requested_base: requested_base.map(CommitId),
        };
        base_candidates(&ancestry, &Mainline([1, 2, 3, 4].map(CommitId).into())).into_iter().map(i64::from).collect()
    }

    #[test]
    fn on_the_mainline_the_parent_is_better_than_a_sibling_in_between() {
        assert_eq!(candidates(&[4], Some(2), Some(1)), [1, 2, 3, 2]);
    }

    #[test]
    fn a_branch_is_compared_with_its_requested_base_or_else_its_nearest_ancestor() {
        assert_eq!(candidates(&[12, 11, 2], None, None), [1, 2, 11]);
        assert_eq!(candidates(&[12, 11, 2], None, Some(2)), [1, 2, 11, 2]);
    }

    #[test]
    fn a_commit_is_never_its_own_base() {
        assert_eq!(candidates(&[12, 11], Some(12), None), [11]);
        assert!(candidates(&[12], None, None).is_empty());
    }

    #[test]
    fn a_run_that_was_set_aside_stands_in_for_one_of_another_setup() {
        let mut old = [RunHeader::example(1, 1, "old cpu")];
        let mut new = [RunHeader::example(3, 2, "new cpu")];
        prefer_comparable_runs(&mut old, &mut new, &[RunHeader::example(2, 2, "old cpu")]);
        assert_eq!((old[0].id, new[0].id), (RunId(1), RunId(2)));
    }

    #[test]
    fn only_rounds_with_the_same_note_form_a_pair() {
        let rounds =
            |id, commit, note: &str| RunHeader { note: Some(note.into()), ..RunHeader::example(id, commit, "cpu") };
        let paired = [rounds(5, 1, "a"), rounds(6, 2, "a"), rounds(7, 2, "with another base")];
        let found = latest_rounds(&RunHeader::example(1, 1, "cpu"), &RunHeader::example(2, 2, "cpu"), &paired);
        assert_eq!(found.unwrap().map(|run| run.id), [RunId(5), RunId(6)]);
    }
}
