//! The clone that `optrack run` measures: naming its revisions, and keeping checkouts of them between runs.

use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::twin;
use crate::git::Repository;
use crate::measure::{Bench, Reuse, cache, remove};
use crate::model::{Commit, Plan, abridged_list, digest, short_hash};
use crate::report::printable;
use crate::settings::ProjectSettings;

/// The branch of a run that is not on the tracked one, which keeps it out of the history.
const SIDE_BRANCH: &str = "local";
/// Names the commit and the build command, once a kept checkout is built.
const BUILT: &str = ".git/optrack-built";

pub(super) struct Source {
    pub repository: Repository,
    branch: String,
}

/// A checkout in the user's cache, which no other run uses while this lives.
pub(super) struct Kept {
    pub folder: PathBuf,
    _claim: File,
}

/// What a revision is built for. A side of a comparison must not hold anything stale from another commit.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Alone,
    New,
    Base,
    BaseOfWorkingTree,
}

impl Source {
    /// The clone that the command is run in. A project's local repository comes first, unless this is a worktree of it.
    pub(super) async fn find(project: &ProjectSettings) -> Result<Source> {
        let (here, local) = (Repository::at(Path::new(".")), Repository::at(Path::new(&project.plan.repository)));
        let store = ["rev-parse", "--path-format=absolute", "--git-common-dir"];
        let is_worktree =
            matches!((here.run(&store).await, local.run(&store).await), (Ok(ours), Ok(its)) if ours == its);
        let branch = project.branch.clone();
        if local.folder().is_absolute() && !is_worktree {
            return Ok(Source { repository: local, branch });
        }
        let top = here.run(&["rev-parse", "--show-toplevel"]).await;
        let top = top.context("the project's repository is remote, so run this inside a clone of it")?;
        Ok(Source { repository: Repository::at(Path::new(&top)), branch })
    }

    pub(super) async fn describe(&self, revision: &str) -> Result<Commit> {
        let hash = self.repository.resolve(revision).await?;
        let mut commit = self.repository.first_parents(&hash, 1).await?.pop().context("git log printed nothing")?;
        let mut branch = SIDE_BRANCH;
        for place in ["refs/heads", "refs/remotes/origin"] {
            let tracked = format!("{place}/{}", self.branch);
            if self.repository.run(&["merge-base", "--is-ancestor", &hash, &tracked]).await.is_ok() {
                branch = &self.branch;
            }
        }
        commit.branch = Some(branch.into());
        Ok(commit)
    }

    /// Edits get a name of their own, so that their values never pass for the commit's.
    pub(super) async fn describe_working_tree(&self) -> Result<Commit> {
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

    /// Builds `commit` in one of the kept checkouts. With `may_skip`, a build of it that is there already will do.
    pub(super) async fn build(
        &self,
        bench: &Bench<'_>,
        plan: &Plan,
        role: Role,
        commit: &Commit,
        may_skip: bool,
    ) -> Result<Kept> {
        let clone = self.repository.folder().canonicalize()?;
        let origin = clone.to_string_lossy();
        let home = cache::folder()?.join(format!("run-{:.12}", digest([&*origin])));
        let (name, reuse) = match role {
            Role::Alone => ("tree", Reuse::AnyCommit),
            Role::New => ("tree", Reuse::SameCommit),
            Role::Base => ("base", Reuse::SameCommit),
            Role::BaseOfWorkingTree => ("twin", Reuse::SameCommit),
        };
        let claim = std::fs::create_dir_all(&home).and_then(|()| File::create(home.join(format!("{name}.lock"))));
        let claim = claim.with_context(|| format!("cannot write in {}", home.display()))?;
        while matches!(claim.try_lock(), Err(std::fs::TryLockError::WouldBlock)) {
            (bench.progress)("waiting for another `optrack run`", 0, 0);
            tokio::time::sleep(std::time::Duration::from_millis(200)).await;
        }
        let mut folder = home.join(name);
        if role == Role::BaseOfWorkingTree {
            folder = twin::folder(&folder, &clone)?;
        }
        let stamp = folder.join(BUILT);
        let built = format!("{} {:?} {}", commit.hash, plan.build, reuse == Reuse::SameCommit);
        if !(may_skip && std::fs::read_to_string(&stamp).is_ok_and(|found| found == built)) {
            remove(&stamp)?;
            let checkout = Repository::copy_of(&origin, &folder).await?;
            checkout.borrow_from(&self.repository).await?;
            checkout.check_out(&commit.hash, !plan.skips_submodules).await?;
            let outcome = bench.build_commit(plan, &checkout, &commit.hash, reuse).await;
            outcome.with_context(|| format!("cannot build {}", short_hash(&commit.hash)))?;
            std::fs::write(stamp, built)?;
        }
        Ok(Kept { folder, _claim: claim })
    }
}
