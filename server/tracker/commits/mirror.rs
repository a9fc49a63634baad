//! This server's copy of a project's repository.

use anyhow::{Context, Result, ensure};
use tokio::sync::MutexGuard;

use super::types::BranchHead;
use crate::git::{Repository, is_hash};
use crate::model::{Commit, UNNAMED_FORK};
use crate::settings::ProjectSettings;
use crate::tracker::context::Tracker;

/// How many of a branch's own commits are stored.
const MOST_BRANCH_COMMITS: usize = 100;
/// The branch of a commit that was asked for by its hash alone.
const UNNAMED_BRANCH: &str = "requested";

pub(crate) struct Mirror<'a> {
    pub repository: Repository,
    pub settings: &'a ProjectSettings,
    /// The hash at the tip of the tracked branch, which has just been fetched.
    pub tip: String,
    _lock: MutexGuard<'a, ()>,
}

/// A branch that other branches start from.
#[derive(Clone, Copy)]
struct TargetBranch<'a> {
    name: &'a str,
    tip: &'a str,
}

/// Fetches the tracked branch. Other tasks wait for the mirror until the result is dropped.
pub(crate) async fn open_mirror<'a>(tracker: &'a Tracker, project: &str) -> Result<Mirror<'a>> {
    let settings = tracker.settings_of(project)?;
    let lock = tracker.mirror_locks[project].lock().await;
    let fetch = async {
        let repository = Repository::copy_of(&settings.plan.repository, &tracker.options.mirrors.join(project)).await?;
        let tip = repository.fetch(&settings.plan.repository, &format!("refs/heads/{}", settings.branch)).await?;
        anyhow::Ok((repository, tip))
    };
    let (repository, tip) = fetch.await.with_context(|| format!("cannot fetch the branch {}", settings.branch))?;
    Ok(Mirror { repository, settings, tip, _lock: lock })
}

fn on_branch(commit: Commit, branch: &str) -> Commit {
    Commit { branch: Some(branch.into()), ..commit }
}

impl Mirror<'_> {
    /// A shallow clone that has lost its link to the known history must not be taken for a force-push that replaces it.
    pub(crate) async fn check_reaches(&self, hash: &str) -> Result<()> {
        let is_shallow = self.repository.run(&["rev-parse", "--is-shallow-repository"]).await? == "true";
        ensure!(
            !is_shallow || self.repository.run(&["merge-base", &self.tip, hash]).await.is_ok(),
            "the repository is a shallow clone that no longer reaches {hash}; deepen it, and delete {}",
            self.repository.folder().display()
        );
        Ok(())
    }

    /// Fetches the `branch` of `remote`, which this server calls `name`.
    pub(crate) async fn fetch_branch(
        &self,
        remote: &str,
        branch: &str,
        name: &str,
        fork: Option<&str>,
    ) -> Result<BranchHead> {
        let hash = self.repository.fetch(remote, &format!("refs/heads/{branch}")).await?;
        self.describe(&hash, name, fork, self.tracked_branch()).await
    }

    /// Fetches the `head` of a pull request for the branch `onto`. This server calls the pull request's branch `name`.
    pub(crate) async fn fetch_pull_request(&self, head: &str, name: &str, onto: &str) -> Result<BranchHead> {
        let remote = &self.settings.plan.repository;
        self.repository.fetch(remote, head).await?;
        let tip = self.repository.fetch(remote, &format!("refs/heads/{onto}")).await?;
        self.describe(head, name, Some(UNNAMED_FORK), TargetBranch { name: onto, tip: &tip }).await
    }

    /// Fetches a hash, a branch or a tag. If it belongs to a fork, `revision` starts with `FORK:`.
    pub(crate) async fn fetch_revision(&self, revision: &str) -> Result<BranchHead> {
        let (fork, remote, name) = if let Some((fork, name)) = revision.split_once(':')
            && let Some(remote) = self.settings.forks.get(fork)
        {
            (Some(fork), remote, name)
        } else {
            (None, &self.settings.plan.repository, revision)
        };
        let hash = match self.repository.resolve(name).await {
            Ok(hash) if is_hash(name) => hash,
            _ => self.repository.fetch(remote, name).await?,
        };
        let branch = if is_hash(name) { UNNAMED_BRANCH } else { revision };
        let mut head = self.describe(&hash, branch, fork, self.tracked_branch()).await?;
        let is_off_tracked_branch =
            head.commits.last().is_some_and(|commit| commit.branch.as_ref() != Some(&self.settings.branch));
        // A hash or a full ref may lead to what a stranger has pushed in a pull request.
        let may_be_pull_request = fork.is_none() && is_off_tracked_branch && (is_hash(name) || name.contains('/'));
        if may_be_pull_request && !self.repository.is_in_a_branch_of(remote, &hash).await? {
            head.fork = Some(UNNAMED_FORK.into());
        }
        Ok(head)
    }

    fn tracked_branch(&self) -> TargetBranch<'_> {
        TargetBranch { name: &self.settings.branch, tip: &self.tip }
    }

    /// The base of the commit `hash` is where it left the `target` branch, or its parent if it is part of that branch.
    async fn describe(
        &self,
        hash: &str,
        branch: &str,
        fork: Option<&str>,
        target: TargetBranch<'_>,
    ) -> Result<BranchHead> {
        // Unrelated histories have no merge base.
        let merge_base = self.repository.run(&["merge-base", target.tip, hash]).await.ok();
        if merge_base.as_deref() == Some(hash) {
            let log = self.repository.first_parents(hash, 2).await?;
            let mut log = log.into_iter().map(|commit| on_branch(commit, target.name));
            return Ok(BranchHead { commits: Vec::from_iter(log.next()), base: log.next(), fork: None });
        }
        let (range, base) = match merge_base {
            Some(merge_base) => {
                (format!("{merge_base}..{hash}"), self.repository.first_parents(&merge_base, 1).await?.pop())
            }
            None => (hash.to_owned(), None),
        };
        let log = self.repository.first_parents(&range, MOST_BRANCH_COMMITS).await?;
        Ok(BranchHead {
            commits: log.into_iter().rev().map(|commit| on_branch(commit, branch)).collect(),
            base: base.map(|commit| on_branch(commit, target.name)),
            fork: fork.map(String::from),
        })
    }
}
