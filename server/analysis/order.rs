//! Orders the commits of a branch that has no repository: parents come before children, and otherwise time decides.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};

use crate::model::CommitId;

/// What the order of commits needs to know about one commit.
pub(crate) struct Placement {
    /// Ids ascend in the order of arrival, and break ties.
    pub id: CommitId,
    pub hash: String,
    pub parent: Option<String>,
    pub time: i64,
}

/// The ids of `commits`, oldest first.
pub(crate) fn order(commits: &[Placement]) -> Vec<CommitId> {
    let index_of: HashMap<&str, usize> = commits.iter().map(|commit| commit.hash.as_str()).zip(0..).collect();
    let entry = |index: usize| Reverse((commits[index].time, commits[index].id, index));
    let mut children = vec![Vec::new(); commits.len()];
    let mut ready = BinaryHeap::new();
    for (index, commit) in commits.iter().enumerate() {
        match commit.parent.as_deref().and_then(|parent| index_of.get(parent)) {
            Some(&parent) => children[parent].push(index),
            None => ready.push(entry(index)),
        }
    }
    // Submitted parents can form a cycle, whose commits never become ready. The oldest of them then goes first.
    let mut by_time: BinaryHeap<_> = (0..commits.len()).map(entry).collect();
    let mut is_placed = vec![false; commits.len()];
    let mut mainline = Vec::with_capacity(commits.len());
    while let Some(Reverse((_, id, index))) = ready.pop().or_else(|| by_time.pop()) {
        if !std::mem::replace(&mut is_placed[index], true) {
            mainline.push(id);
            ready.extend(children[index].iter().copied().map(entry));
        }
    }
    mainline
}
