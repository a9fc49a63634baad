//! Commits on their way into the database and out of it.

use std::ops::Deref;
use std::sync::Arc;

use jiff::Timestamp;

use crate::model::{Commit, CommitId};

#[derive(Clone, Debug)]
pub(crate) struct StoredCommit {
    pub id: CommitId,
    pub commit: Commit,
}

#[derive(Clone, Copy)]
pub(crate) struct IncomingCommit<'a> {
    pub commit: &'a Commit,
    /// When the server first heard of the commit.
    pub arrived: Timestamp,
}

impl<'a> IncomingCommit<'a> {
    /// A new commit that names no branch is on the tracked branch.
    pub(super) fn branch(self, tracked: &'a str) -> &'a str {
        self.commit.branch.as_deref().unwrap_or(tracked)
    }

    /// The second by which the commit is ordered, where its parent does not decide.
    pub(super) fn sort_time(self) -> i64 {
        self.commit.time.unwrap_or(self.arrived).as_second()
    }
}

/// A commit that a user or a followed branch names, as the repository describes it.
pub(crate) struct BranchHead {
    /// The commits after the base, oldest first. The last is the head itself.
    pub commits: Vec<Commit>,
    /// The commit that the head is compared with.
    pub base: Option<Commit>,
    pub fork: Option<String>,
}

/// The ids of the tracked branch's commits, oldest first. A *position* is an index into it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Mainline(pub Arc<[CommitId]>);

impl Mainline {
    /// The search starts at the tip, where most commits of interest are.
    pub(crate) fn position(&self, commit: CommitId) -> Option<usize> {
        self.iter().rposition(|&other| other == commit)
    }

    pub(crate) fn includes(&self, commit: CommitId) -> bool {
        self.position(commit).is_some()
    }

    /// Returns the commit before `commit`, if both are on the mainline.
    pub(crate) fn predecessor(&self, commit: CommitId) -> Option<CommitId> {
        Some(self[self.position(commit)?.checked_sub(1)?])
    }

    /// Returns the last `count` commits, or all of them if there are fewer.
    pub(crate) fn newest(&self, count: usize) -> &[CommitId] {
        &self[self.len().saturating_sub(count)..]
    }
}

impl Deref for Mainline {
    type Target = [CommitId];

    fn deref(&self) -> &[CommitId] {
        &self.0
    }
}
