//! Finding commits: by id, by name, and by following parents.

use std::collections::HashSet;

use anyhow::{Context, Result};
use rustc_hash::FxHashMap;

use super::sql;
use super::types::{Mainline, StoredCommit};
use crate::db::Connection;
use crate::model::{CommitId, ErrorCode, ProjectId, abridged_list};
use crate::tracker::context::{Tracker, stale_cursor};
use crate::tracker::projects::Project;

/// How many of the commits between a base and a commit are named.
const MOST_HASHES_BETWEEN: usize = 1000;

/// Returns the commits in the order of `ids`, each once.
pub(crate) async fn commits_by_id(db: &Connection, ids: &[CommitId]) -> Result<Vec<StoredCommit>> {
    let mut found = FxHashMap::from_iter(sql::by_ids(db, ids).await?.into_iter().map(|stored| (stored.id, stored)));
    Ok(ids.iter().filter_map(|id| found.remove(id)).collect())
}

pub(crate) async fn commit_by_id(db: &Connection, id: CommitId) -> Result<StoredCommit> {
    sql::by_ids(db, &[id]).await?.pop().with_context(|| format!("commit {id} is missing from the database"))
}

/// Finds the commit that `revision` names. It is tried as a whole hash, as a branch and as a prefix, in that order.
pub(crate) async fn resolve(
    tracker: &Tracker,
    project: &Project,
    mainline: &Mainline,
    revision: &str,
) -> Result<StoredCommit> {
    let db = tracker.reader();
    let mut matches = sql::by_prefix(db, project.id, revision).await?;
    if matches.first().is_some_and(|first| first.commit.hash == revision) {
        return Ok(matches.swap_remove(0));
    }
    if let Some(head) = head_of_branch(db, project, mainline, revision).await? {
        return Ok(head);
    }
    if matches.is_empty() && revision.bytes().all(|byte| byte.is_ascii_hexdigit()) {
        matches = sql::by_prefix(db, project.id, &revision.to_ascii_lowercase()).await?;
    }
    match matches.len() {
        0 => {
            Err(ErrorCode::NotFound.with_message(format!("`{revision}` names no commit or branch of {}", project.name)))
        }
        1 => Ok(matches.swap_remove(0)),
        _ => {
            let hashes = abridged_list(matches.iter().map(|found| &found.commit.hash));
            let message = format!("`{revision}` starts several hashes, such as {hashes}; give more of it");
            Err(ErrorCode::Invalid.with_message(message))
        }
    }
}

async fn head_of_branch(
    db: &Connection,
    project: &Project,
    mainline: &Mainline,
    name: &str,
) -> Result<Option<StoredCommit>> {
    if project.branch.as_deref() == Some(name)
        && let Some(&tip) = mainline.last()
    {
        return commit_by_id(db, tip).await.map(Some);
    }
    match sql::head_of_followed_branch(db, project.id, name).await? {
        Some(head) => Ok(Some(head)),
        None => sql::latest_on_branch(db, project.id, name).await,
    }
}

/// Returns the position on the mainline of the commit that a cursor names.
pub(crate) async fn position_of_cursor(
    tracker: &Tracker,
    project: ProjectId,
    mainline: &Mainline,
    hash: &str,
) -> Result<usize> {
    let found = sql::by_hash(tracker.reader(), project, hash).await?;
    found.and_then(|found| mainline.position(found.id)).ok_or_else(stale_cursor)
}

pub(crate) async fn parent_of(
    tracker: &Tracker,
    project: ProjectId,
    child: &StoredCommit,
) -> Result<Option<StoredCommit>> {
    match &child.commit.parent {
        Some(hash) => sql::by_hash(tracker.reader(), project, hash).await,
        None => Ok(None),
    }
}

/// Returns `commit`, its parent, and so on, up to the first commit that is on the mainline or whose parent is unknown.
pub(crate) async fn path_to_mainline(
    tracker: &Tracker,
    project: ProjectId,
    mainline: &Mainline,
    commit: &StoredCommit,
) -> Result<Vec<StoredCommit>> {
    let mut path = vec![commit.clone()];
    // Submissions can claim any parents, even some that form a circle.
    let mut seen = HashSet::from([commit.id]);
    while let Some(last) = path.last()
        && !mainline.includes(last.id)
        && let Some(parent) = parent_of(tracker, project, last).await?
        && seen.insert(parent.id)
    {
        path.push(parent);
    }
    Ok(path)
}

/// Returns the hashes of the mainline's commits after `base` and before `commit`, newest first. Without a repository, all
/// that may be known of such a commit is that a later commit names it as its parent. That hash is listed too.
pub(crate) async fn hashes_between(
    tracker: &Tracker,
    project: ProjectId,
    mainline: &Mainline,
    base: &StoredCommit,
    commit: &StoredCommit,
) -> Result<Vec<String>> {
    let is_base = |hash: &String| hash.starts_with(&base.commit.hash);
    let path = path_to_mainline(tracker, project, mainline, commit).await?;
    let branch_point = path.last().unwrap_or(commit);
    let (Some(start), Some(end)) = (mainline.position(base.id), mainline.position(branch_point.id)) else {
        return Ok(Vec::new());
    };
    let is_on_mainline = branch_point.id == commit.id;
    if start >= end || (is_on_mainline && commit.commit.parent.as_ref().is_some_and(is_base)) {
        return Ok(Vec::new());
    }
    let between = if is_on_mainline { &mainline[start + 1..end] } else { &mainline[start + 1..=end] };
    let newest_first = Vec::from_iter(between.iter().rev().take(MOST_HASHES_BETWEEN).copied());
    let known = commits_by_id(tracker.reader(), &newest_first).await?;
    let unknown_parent = known.last().unwrap_or(branch_point).commit.parent.clone().filter(|hash| !is_base(hash));
    Ok(known.into_iter().map(|stored| stored.commit.hash).chain(unknown_parent).collect())
}
