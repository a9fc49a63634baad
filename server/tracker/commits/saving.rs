//! Saving commits, from submissions and from repositories, and keeping the mainline in order.

use std::collections::{HashMap, HashSet};

use anyhow::{Context, Result};
use jiff::Timestamp;

use super::mainline::{self, MainlineTail, read_mainline};
use super::types::{BranchHead, IncomingCommit, StoredCommit};
use super::{rules, sql};
use crate::analysis::order;
use crate::db::Connection;
use crate::model::{Commit, CommitId, ProjectId, UNNAMED_FORK};
use crate::tracker::context::Tracker;
use crate::tracker::projects::{self, Project};

/// Fills in what was unknown of a stored commit. Returns whether that may move the commit on the mainline.
async fn fill_in(db: &Connection, stored: &mut StoredCommit, incoming: &Commit, tracked: &str) -> Result<bool> {
    let merged = rules::merge_details(&stored.commit, incoming, tracked);
    if merged == stored.commit {
        return Ok(false);
    }
    sql::update_details(db, stored.id, &merged).await?;
    let may_move = rules::may_move(&stored.commit, &merged, tracked);
    stored.commit = merged;
    Ok(may_move)
}

/// Adds a commit or fills it in. The mainline is left to the caller.
pub(crate) async fn save_commit(
    db: &Connection,
    project: ProjectId,
    tracked: &str,
    incoming: IncomingCommit<'_>,
) -> Result<CommitId> {
    if let Some(mut stored) = sql::by_hash(db, project, &incoming.commit.hash).await? {
        fill_in(db, &mut stored, incoming.commit, tracked).await?;
        return Ok(stored.id);
    }
    let (_, id) = sql::insert_all(db, project, tracked, &[incoming]).await?.pop().context("no commit was inserted")?;
    Ok(id)
}

async fn save_each(
    db: &Connection,
    project: ProjectId,
    tracked: &str,
    commits: &[Commit],
    arrived: Timestamp,
) -> Result<Vec<CommitId>> {
    let mut ids = Vec::new();
    for commit in commits {
        ids.push(save_commit(db, project, tracked, IncomingCommit { commit, arrived }).await?);
    }
    Ok(ids)
}

/// Returns the tracked branch, which the first submission chooses.
async fn tracked_branch(db: &Connection, project: &Project, incoming: &[IncomingCommit<'_>]) -> Result<String> {
    if let Some(branch) = &project.branch {
        return Ok(branch.clone());
    }
    let Some(branch) = rules::branch_to_track(incoming) else { return Ok(rules::DEFAULT_BRANCH.into()) };
    projects::sql::set_branch(db, project.id, Some(branch), project.is_polled).await?;
    Ok(branch.into())
}

fn hashes_of<'a>(commits: &[IncomingCommit<'a>]) -> Vec<&'a str> {
    commits.iter().map(|incoming| incoming.commit.hash.as_str()).collect()
}

/// Saves the commits of a submission or an import, and returns their ids by hash. Unless a repository decides the mainline,
/// the commits are put into it. The caller holds the project's lock.
pub(crate) async fn save_submitted(
    db: &Connection,
    project: &Project,
    incoming: &[IncomingCommit<'_>],
) -> Result<HashMap<String, CommitId>> {
    let tracked = tracked_branch(db, project, incoming).await?;
    let mut seen = HashSet::new();
    let mut new = Vec::from_iter(incoming.iter().copied().filter(|incoming| seen.insert(&incoming.commit.hash)));
    let known = sql::by_hashes(db, project.id, &hashes_of(&new)).await?;
    let mut stored = HashMap::<_, _>::from_iter(known.into_iter().map(|known| (known.commit.hash.clone(), known)));
    new.retain(|incoming| !stored.contains_key(&incoming.commit.hash));

    let new_on_tracked = Vec::from_iter(new.iter().copied().filter(|incoming| incoming.branch(&tracked) == tracked));
    let appendable_tail =
        if project.is_polled { None } else { tail_to_append_to(db, project.id, &tracked, &new_on_tracked).await? };

    let new_ids = HashMap::<_, _>::from_iter(sql::insert_all(db, project.id, &tracked, &new).await?);
    for incoming in new {
        let commit = Commit { branch: Some(incoming.branch(&tracked).into()), ..incoming.commit.clone() };
        stored.insert(commit.hash.clone(), StoredCommit { id: new_ids[&commit.hash], commit });
    }
    let mut may_have_moved = false;
    for IncomingCommit { commit, .. } in incoming {
        if let Some(stored) = stored.get_mut(&commit.hash) {
            may_have_moved |= fill_in(db, stored, commit, &tracked).await?;
        }
    }

    // The usual new commit belongs at the end, which costs one chunk. Any other has the whole branch sorted again.
    match appendable_tail {
        _ if project.is_polled => {}
        Some(tail) if !may_have_moved => {
            let mut commits = tail.commits.clone();
            commits.extend(new_on_tracked.iter().map(|incoming| new_ids[&incoming.commit.hash]));
            tail.replace(db, project.id, &commits).await?;
        }
        _ => {
            let sorted = order(&sql::sort_keys(db, project.id, &tracked).await?);
            mainline::rewrite(db, project.id, &read_mainline(db, project.id).await?, &sorted).await?;
        }
    }
    Ok(stored.into_iter().map(|(hash, stored)| (hash, stored.id)).collect())
}

/// Returns the last chunk of the mainline if the `new` commits, which are not yet stored, simply follow it.
async fn tail_to_append_to(
    db: &Connection,
    project: ProjectId,
    tracked: &str,
    new: &[IncomingCommit<'_>],
) -> Result<Option<MainlineTail>> {
    let tail = MainlineTail::read_last_chunk(db, project).await?;
    let end = sql::branch_end(db, project, tracked, tail.commits.last().copied()).await?;
    if !rules::belong_at_the_end(&end, new) || !sql::children_of(db, project, &hashes_of(new)).await?.is_empty() {
        return Ok(None);
    }
    Ok(Some(tail))
}

/// What a repository says of the tracked branch.
pub(crate) struct MainlineUpdate<'a> {
    pub branch: &'a str,
    /// The last commit of the mainline at the time when the repository was asked.
    pub old_tip: Option<CommitId>,
    /// The mainline stays as it is up to this commit. Without one, all of it is replaced.
    pub last_kept: Option<CommitId>,
    /// The commits that follow, oldest first.
    pub added: &'a [Commit],
}

pub(crate) async fn advance_mainline(tracker: &Tracker, project: ProjectId, update: MainlineUpdate<'_>) -> Result<()> {
    let (transaction, project) = projects::lock_and_replan(tracker, project).await?;
    let old = read_mainline(&transaction, project.id).await?;
    if project.is_polled && old.last() != update.old_tip.as_ref() {
        // Another server has moved the mainline meanwhile, perhaps further. The next poll starts from what it wrote.
        return Ok(());
    }
    projects::sql::set_branch(&transaction, project.id, Some(update.branch), true).await?;
    let kept = update.last_kept.and_then(|commit| old.position(commit)).map_or(0, |position| position + 1);
    let mut new = old[..kept].to_vec();
    new.extend(save_each(&transaction, project.id, update.branch, update.added, tracker.now()).await?);
    mainline::rewrite(&transaction, project.id, &old, &new).await?;
    transaction.commit().await
}

/// Puts the `older` commits before the mainline, if that still starts with `first`. The commits of so many `imports` then
/// count as placed.
pub(crate) async fn prepend_to_mainline(
    tracker: &Tracker,
    project: ProjectId,
    first: CommitId,
    older: &[Commit],
    imports: i64,
) -> Result<()> {
    let (transaction, project) = projects::lock_and_replan(tracker, project).await?;
    let old = read_mainline(&transaction, project.id).await?;
    let Some(branch) = &project.branch else { return Ok(()) };
    if old.first() != Some(&first) {
        return Ok(());
    }
    let mut new = save_each(&transaction, project.id, branch, older, tracker.now()).await?;
    new.extend(old.iter());
    mainline::rewrite(&transaction, project.id, &old, &new).await?;
    projects::sql::clear_unplaced_imports(&transaction, project.id, imports).await?;
    transaction.commit().await
}

/// The ids of a [`BranchHead`] and of its base.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct SavedHead {
    pub commit: CommitId,
    pub base: Option<CommitId>,
}

/// The caller holds the project's lock.
pub(crate) async fn save_branch_head(
    db: &Connection,
    project: &Project,
    head: &BranchHead,
    now: Timestamp,
) -> Result<SavedHead> {
    let tracked = project.branch.as_deref().unwrap_or_default();
    let base = save_each(db, project.id, tracked, head.base.as_slice(), now).await?.pop();
    let commits = save_each(db, project.id, tracked, &head.commits, now).await?;
    for &commit in &commits {
        match head.fork.as_deref() {
            // A named fork says where the commit can be fetched, so the unnamed fork must not replace it.
            Some(UNNAMED_FORK) => sql::set_fork_if_unknown(db, commit, UNNAMED_FORK).await?,
            Some(fork) => sql::set_fork(db, commit, fork).await?,
            None => {}
        }
    }
    Ok(SavedHead { commit: *commits.last().context("git log printed nothing")?, base })
}
