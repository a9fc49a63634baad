//! Finding commits: by name, and by looking back from another.

use std::collections::HashSet;

use anyhow::Result;

use super::Service;
use crate::analysis::{HISTORY_RUNS, are_interchangeable};
use crate::model::{ErrorCode, abridged_list, short_hash};
use crate::store::{Project, RunHeader, StoredCommit};

/// How many commits back the runs for a noise estimate are looked for.
pub(super) const HISTORY_COMMITS: usize = 2048;
/// How many of the commits between a base and a commit are named.
const NAMED_COMMITS: usize = 1000;
/// How many commits one step back takes in.
const STRIDE: usize = HISTORY_RUNS;

/// The latest of `heads`, which are oldest first, that say something of the noise of `like`. A change of setup
/// starts a new estimate.
pub(super) fn noise_window<'a>(heads: &'a [RunHeader], like: &RunHeader) -> Vec<&'a RunHeader> {
    let alike =
        heads.iter().rev().filter(|head| head.stream == like.stream && are_interchangeable(&head.setup, &like.setup));
    let mut window: Vec<&RunHeader> = alike.take(HISTORY_RUNS).collect();
    window.reverse();
    window
}

impl Service {
    /// The commit that `revision` names: as a whole hash, a branch or a prefix, in that order.
    pub(super) async fn resolve(&self, project: &Project, line: &[i64], revision: &str) -> Result<StoredCommit> {
        let mut matches = self.store.commits_starting(project.id, revision).await?;
        if matches.first().is_some_and(|first| first.commit.hash == revision) {
            return Ok(matches.swap_remove(0));
        }
        let on_branch = match line.last() {
            Some(&tip) if project.branch.as_deref() == Some(revision) => self.store.commits(&[tip]).await?.pop(),
            _ => self.store.newest_on_branch(project.id, revision).await?,
        };
        if let Some(commit) = on_branch {
            return Ok(commit);
        }
        if matches.is_empty() && revision.bytes().all(|byte| byte.is_ascii_hexdigit()) {
            matches = self.store.commits_starting(project.id, &revision.to_ascii_lowercase()).await?;
        }
        match matches.len() {
            0 => {
                Err(ErrorCode::NotFound
                    .with_message(format!("`{revision}` names no commit or branch of {}", project.name)))
            }
            1 => Ok(matches.swap_remove(0)),
            _ => {
                let hashes = abridged_list(matches.iter().map(|found| &found.commit.hash));
                Err(ErrorCode::Invalid
                    .with_message(format!("`{revision}` starts several hashes, such as {hashes}; give more of it")))
            }
        }
    }

    /// The last of `commits` with a run that `is_wanted`.
    pub(super) async fn last_measured(
        &self,
        commits: &[i64],
        is_wanted: &(impl Fn(&RunHeader) -> bool + Sync),
    ) -> Result<Option<StoredCommit>> {
        let (rest, last) = commits.split_at(commits.len().saturating_sub(1));
        // It is nearly always the last one.
        for batch in [last].into_iter().chain(rest.rchunks(STRIDE)) {
            if let Some(head) = self.store.heads(batch).await?.into_iter().rfind(is_wanted) {
                return Ok(self.store.commits(&[head.commit]).await?.pop());
            }
        }
        Ok(None)
    }

    pub(super) async fn parent_of(&self, project: &Project, child: &StoredCommit) -> Result<Option<StoredCommit>> {
        let Some(hash) = &child.commit.parent else { return Ok(None) };
        let found = self.store.commits_starting(project.id, hash).await?.into_iter().next();
        Ok(found.filter(|found| found.commit.hash == *hash))
    }

    /// The hashes of the commits after `base` and before `commit`, newest first, apart from those of its own branch.
    /// Without a repository, all that may be known of them is that `commit` names one as its parent.
    pub(super) async fn between(
        &self,
        project: &Project,
        line: &[i64],
        base: &StoredCommit,
        commit: &StoredCommit,
    ) -> Result<Vec<String>> {
        let position = |id: i64| line.iter().rposition(|&other| other == id);
        let is_base = |hash: &String| hash.starts_with(&base.commit.hash);
        let (mut current, mut seen) = (commit.clone(), HashSet::new());
        while position(current.id).is_none() && seen.insert(current.id) {
            let Some(parent) = self.parent_of(project, &current).await? else { break };
            current = parent;
        }
        let (Some(start), Some(end)) = (position(base.id), position(current.id)) else { return Ok(Vec::new()) };
        if start >= end || (current.id == commit.id && commit.commit.parent.as_ref().is_some_and(is_base)) {
            return Ok(Vec::new());
        }
        let ids = &line[start + 1..end + usize::from(current.id != commit.id)];
        let known = self.store.commits(&Vec::from_iter(ids.iter().rev().take(NAMED_COMMITS).copied())).await?;
        let unknown = known.last().unwrap_or(&current).commit.parent.clone().filter(|hash| !is_base(hash));
        Ok(known.into_iter().map(|stored| stored.commit.hash).chain(unknown).collect())
    }

    /// The nearest ancestor of `commit` with a run that `is_wanted`. Off the line, parents lead the way to it.
    pub(super) async fn base_of(
        &self,
        project: &Project,
        line: &[i64],
        commit: &StoredCommit,
        is_wanted: &(impl Fn(&RunHeader) -> bool + Sync),
    ) -> Result<StoredCommit> {
        let mut seen = HashSet::from([commit.id]);
        let mut current = commit.clone();
        let base = loop {
            let parent = self.parent_of(project, &current).await?.filter(|parent| seen.insert(parent.id));
            // A known parent comes first even on the line, where submissions may have put a sibling in between.
            if let Some(parent) = &parent
                && self.store.heads(&[parent.id]).await?.iter().any(is_wanted)
            {
                break Some(parent.clone());
            }
            match (line.iter().rposition(|&id| id == current.id), parent) {
                (Some(position), _) => break self.last_measured(&line[..position], is_wanted).await?,
                (None, Some(parent)) => current = parent,
                (None, None) => break None,
            }
        };
        let hash = short_hash(&commit.commit.hash);
        base.ok_or_else(|| {
            ErrorCode::NotFound
                .with_message(format!("from: no ancestor of {hash} is measured; name the commit to compare it with"))
        })
    }

    /// Runs at the end of `commits`, oldest first: enough to fill the noise window of each of `likes`.
    pub(super) async fn recent_heads(&self, commits: &[i64], likes: &[&RunHeader]) -> Result<Vec<RunHeader>> {
        let mut heads = Vec::new();
        for batch in commits[commits.len().saturating_sub(HISTORY_COMMITS)..].rchunks(STRIDE) {
            heads.splice(..0, self.store.heads(batch).await?);
            if likes.iter().all(|like| noise_window(&heads, like).len() == HISTORY_RUNS) {
                break;
            }
        }
        Ok(heads)
    }
}
