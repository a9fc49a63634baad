//! The rules for commits and their order.

use std::collections::{HashMap, HashSet};

use super::types::IncomingCommit;
use crate::model::{Commit, CommitId, DETACHED_PREFIX, PULL_PREFIX, TAG_PREFIX};

/// The branch of a commit that names none, in a project that tracks none yet.
pub(super) const DEFAULT_BRANCH: &str = "main";

/// A project that tracks no branch yet takes the first real branch that arrives.
pub(super) fn branch_to_track<'a>(incoming: &[IncomingCommit<'a>]) -> Option<&'a str> {
    let is_real = |branch: &&str| ![PULL_PREFIX, TAG_PREFIX, DETACHED_PREFIX].iter().any(|it| branch.starts_with(it));
    incoming.iter().map(|incoming| incoming.branch(DEFAULT_BRANCH)).find(is_real)
}

fn is_on(commit: &Commit, branch: &str) -> bool {
    commit.branch.as_deref() == Some(branch)
}

/// Fills in from `incoming` what was unknown of the `stored` commit. A commit that has reached the tracked branch stays
/// there.
pub(super) fn merge_details(stored: &Commit, incoming: &Commit, tracked: &str) -> Commit {
    Commit {
        hash: stored.hash.clone(),
        parent: stored.parent.clone().or_else(|| incoming.parent.clone()),
        branch: if is_on(incoming, tracked) { incoming.branch.clone() } else { stored.branch.clone() },
        time: stored.time.or(incoming.time),
        author: stored.author.clone().or_else(|| incoming.author.clone()),
        subject: stored.subject.clone().or_else(|| incoming.subject.clone()),
    }
}

/// Whether a commit whose details change from `old` to `new` may belong at another position of the mainline.
pub(super) fn may_move(old: &Commit, new: &Commit, tracked: &str) -> bool {
    is_on(new, tracked) && (new.branch != old.branch || new.parent != old.parent || new.time != old.time)
}

/// The end of the tracked branch, before new commits are added.
pub(super) struct BranchEnd {
    pub tip_hash: Option<String>,
    pub latest_sort_time: Option<i64>,
}

/// Whether the `new` commits belong at the end of the mainline in the order in which they arrive, provided that no stored
/// commit is a child of theirs. Each must follow the tip or be the latest in time, and must not be an earlier one's parent.
pub(super) fn belong_at_the_end(end: &BranchEnd, new: &[IncomingCommit]) -> bool {
    let mut tip = end.tip_hash.as_ref();
    let mut latest = end.latest_sort_time;
    let mut parents = HashSet::new();
    for incoming in new {
        let Commit { hash, parent, .. } = incoming.commit;
        let time = Some(incoming.sort_time());
        let follows_tip = tip.is_some() && tip == parent.as_ref();
        if parents.contains(hash) || !(follows_tip || time >= latest) {
            return false;
        }
        parents.extend(parent);
        tip = Some(hash);
        latest = latest.max(time);
    }
    true
}

/// Returns the commits of the `new` mainline that follow another commit than they did in the `old` one, or are new in it.
pub(super) fn with_new_predecessors(old: &[CommitId], new: &[CommitId]) -> Vec<CommitId> {
    let common = old.iter().zip(new).take_while(|(old, new)| old == new).count();
    let predecessor = |mainline: &[CommitId], position: usize| position.checked_sub(1).map(|before| mainline[before]);
    let old_predecessors: HashMap<CommitId, Option<CommitId>> =
        (common..old.len()).map(|position| (old[position], predecessor(old, position))).collect();
    let has_changed = |&position: &usize| old_predecessors.get(&new[position]) != Some(&predecessor(new, position));
    (common..new.len()).filter(has_changed).map(|position| new[position]).collect()
}

#[cfg(test)]
mod tests {
    use jiff::Timestamp;

    use super::*;

    fn commit(hash: &str, branch: &str, parent: Option<&str>, second: i64) -> Commit {
        Commit {
            hash: hash.into(),
            branch: Some(branch.into()),
            parent: parent.map(String::from),
            time: Timestamp::from_second(second).ok(),
            ..Commit::default()
        }
    }

    fn incoming(commits: &[Commit]) -> Vec<IncomingCommit<'_>> {
        commits.iter().map(|commit| IncomingCommit { commit, arrived: Timestamp::UNIX_EPOCH }).collect()
    }

    #[test]
    fn a_pull_request_or_a_tag_never_becomes_the_tracked_branch() {
        let commits = ["pull/1", "tags/v1", "trunk"].map(|branch| commit("a", branch, None, 0));
        assert_eq!(branch_to_track(&incoming(&commits)), Some("trunk"));
        assert_eq!(branch_to_track(&incoming(&commits[..2])), None);
    }

    #[test]
    fn a_merged_commit_joins_the_tracked_branch_and_never_leaves_it() {
        let on_branch = commit("a", "pull/1", None, 1);
        let merged = merge_details(&on_branch, &commit("a", "main", Some("p"), 2), "main");
        assert_eq!(merged, commit("a", "main", Some("p"), 1));
        assert!(may_move(&on_branch, &merged, "main"));
        assert_eq!(merge_details(&merged, &on_branch, "main"), merged);
    }

    #[test]
    fn only_a_child_of_the_tip_or_a_later_commit_belongs_at_the_end() {
        let end = BranchEnd { tip_hash: Some("tip".into()), latest_sort_time: Some(10) };
        let belong = |commits: &[Commit]| belong_at_the_end(&end, &incoming(commits));
        assert!(belong(&[commit("a", "main", Some("tip"), 5), commit("b", "main", None, 10)]));
        assert!(!belong(&[commit("a", "main", None, 9)]));
        assert!(!belong(&[commit("child", "main", Some("parent"), 11), commit("parent", "main", None, 12)]));
    }

    #[test]
    fn an_inserted_commit_changes_the_predecessor_of_the_next_one_only() {
        let changed = with_new_predecessors(&[1, 2, 3].map(CommitId), &[1, 9, 2, 3].map(CommitId));
        assert_eq!(changed, [9, 2].map(CommitId));
    }
}
