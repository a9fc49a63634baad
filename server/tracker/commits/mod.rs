//! Commits, and the mainline: the order of the tracked branch's commits.
//!
//! Only the mainline knows the order of commits, so a force-push or a parent that arrives late rewrites nothing else.

mod lookup;
mod mainline;
mod mirror;
mod rules;
mod saving;
pub(super) mod sql;
mod types;

pub(super) use lookup::{
    commit_by_id, commits_by_id, hashes_between, parent_of, path_to_mainline, position_of_cursor, resolve,
};
pub(super) use mainline::{cached_mainline, read_mainline, restore_mainline};
pub(super) use mirror::{Mirror, open_mirror};
pub(super) use saving::{
    MainlineUpdate, SavedHead, advance_mainline, prepend_to_mainline, save_branch_head, save_commit, save_submitted,
};
pub(super) use types::{BranchHead, IncomingCommit, Mainline, StoredCommit};
