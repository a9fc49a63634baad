//! Describes the revisions of the clone that a command measures, and caches their checkouts between runs.

use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::same_length;
use crate::git::Repository;
use crate::measure::{Harness, Reuse, cache, remove};
use crate::model::{Commit, Plan, abridged_list, digest, short_hash};
use crate::report::printable;
use crate::settings::ProjectSettings;

/// A run that is not on the tracked branch gets this branch, which keeps the run out of the history.
const SIDE_BRANCH: &str = "local";
/// Once a cached checkout is built, this file names the commit and the build command.
const BUILT: &str = ".git/optrack-built";
const LOCK_POLL_INTERVAL: std::time::Duration = std::time::Duration::from_millis(200);

pub(crate) struct LocalClone {
    pub repository: Repository,
    branch: String,
}

/// A checkout in the user's cache. No other command uses the checkout while this value lives.
pub(crate) struct CachedCheckout {
    pub folder: PathBuf,
    _lock: File,
}

/// What a revision is built for. A side of a comparison must not contain stale files from another commit.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum CheckoutRole {
    Alone,
    New,
    Base,
    BaseOfWorkingTree,
}

impl LocalClone {
    /// Returns the project's repository if it is on this machine. If it is remote, or if the current folder is one of
    /// its worktrees, returns the clone in the current folder.
    pub(crate) async fn find(project: &ProjectSettings) -> Result<LocalClone> {
        let here = Repository::at(Path::new("."));
        let local = Repository::at(Path::new(&project.plan.repository));
        let store = ["rev-parse", "--path-format=absolute", "--git-common-dir"];
        let is_worktree = matches!((here.run(&store).await, local.run(&store).await), (Ok(current), Ok(configured)) if current == configured);
        let branch = project.branch.clone();
        if local.folder().is_absolute() && !is_worktree {
            return Ok(LocalClone { repository: local, branch });
        }
        let top = here.run(&["rev-parse", "--show-toplevel"]).await;
        let top = top.context("the project's repository is remote, so run this inside a clone of it")?;
        Ok(LocalClone { repository: Repository::at(Path::new(&top)), branch })
    }

    pub(crate) async fn describe(&self, revision: &str) -> Result<Commit> {
        let hash = self.repository.resolve(revision).await?;
        let mut commit = self.repository.first_parents(&hash, 1).await?.pop().context("git log printed nothing")?;
        let mut branch = SIDE_BRANCH;
        for prefix in ["refs/heads", "refs/remotes/origin"] {
            let tracked = format!("{prefix}/{}", self.branch);
            if self.repository.run(&["merge-base", "--is-ancestor", &hash, &tracked]).await.is_ok() {
                branch = &self.branch;
            }
        }
        commit.branch = Some(branch.into());
        Ok(commit)
    }

    /// Uncommitted edits get a name of their own, so that their values are never mistaken for the commit's values.
    pub(crate) async fn describe_working_tree(&self) -> Result<Commit> {
        let head = self.describe("HEAD").await?;
        let edits =
            self.repository.run(&["diff", "--no-ext-diff", "--binary", "--submodule=diff", "HEAD", "--"]).await?;
        eprintln!("Measuring the working tree in {}", self.repository.folder().display());
        if edits.is_empty() {
            let untracked = self.repository.run(&["ls-files", "--others", "--exclude-standard", "--directory"]).await?;
            if !untracked.is_empty() {
                eprintln!(
                    "warning: named {} despite untracked files: {}",
                    short_hash(&head.hash),
                    printable(&abridged_list(untracked.lines()))
                );
            }
            return Ok(head);
        }
        Ok(Commit {
            hash: format!("edited-{:.10}", digest([&head.hash, &edits])),
            subject: Some(format!("Uncommitted edits to {}", short_hash(&head.hash))),
            parent: Some(head.hash),
            branch: Some(SIDE_BRANCH.into()),
            time: Some(jiff::Timestamp::now()),
            author: None,
        })
    }

    /// Builds `commit` in one of the cached checkouts. With `may_skip`, an existing build of the commit is used as it
    /// is.
    pub(crate) async fn build(
        &self,
        harness: &Harness<'_>,
        plan: &Plan,
        role: CheckoutRole,
        commit: &Commit,
        may_skip: bool,
    ) -> Result<CachedCheckout> {
        let clone = self.repository.folder().canonicalize()?;
        let origin = clone.to_string_lossy();
        let home = cache::folder()?.join(format!("run-{:.12}", digest([&*origin])));
        let (name, reuse) = match role {
            CheckoutRole::Alone => ("tree", Reuse::AnyCommit),
            CheckoutRole::New => ("tree", Reuse::SameCommit),
            CheckoutRole::Base => ("base", Reuse::SameCommit),
            CheckoutRole::BaseOfWorkingTree => ("twin", Reuse::SameCommit),
        };
        let lock = std::fs::create_dir_all(&home).and_then(|()| File::create(home.join(format!("{name}.lock"))));
        let lock = lock.with_context(|| format!("cannot write in {}", home.display()))?;
        while matches!(lock.try_lock(), Err(std::fs::TryLockError::WouldBlock)) {
            (harness.progress)("waiting for another optrack command", 0, 0);
            tokio::time::sleep(LOCK_POLL_INTERVAL).await;
        }
        let mut folder = home.join(name);
        if role == CheckoutRole::BaseOfWorkingTree {
            folder = same_length::folder(&folder, &clone)?;
        }
        let stamp = folder.join(BUILT);
        let built = format!("{} {:?} {}", commit.hash, plan.build, reuse == Reuse::SameCommit);
        if !(may_skip && std::fs::read_to_string(&stamp).is_ok_and(|found| found == built)) {
            remove(&stamp)?;
            let checkout = Repository::copy_of(&origin, &folder).await?;
            checkout.borrow_from(&self.repository).await?;
            checkout.check_out(&commit.hash, !plan.skips_submodules).await?;
            let outcome = harness.build_commit(plan, &checkout, &commit.hash, reuse).await;
            outcome.with_context(|| format!("cannot build {}", short_hash(&commit.hash)))?;
            std::fs::write(stamp, built)?;
        }
        Ok(CachedCheckout { folder, _lock: lock })
    }
}
