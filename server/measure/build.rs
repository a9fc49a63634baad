//! Building a commit, on top of what an earlier build has left or from a clean checkout.

use std::ffi::OsString;
use std::path::Path;

use anyhow::Result;

use super::bench::WAITING;
use super::host::Turn;
use super::launcher::Mode;
use super::process::{Launch, Limits};
use super::{Bench, remove};
use crate::git::Repository;
use crate::model::{Plan, digest};

/// Holds the digest of what the untracked files of a checkout are good for.
const STAMP: &str = ".git/optrack-builds";

/// The commit does not build.
#[derive(Debug, thiserror::Error)]
#[error("{log}")]
pub(crate) struct BuildFailure {
    pub log: String,
    has_timed_out: bool,
}

/// Which earlier builds in its checkout a build may start from.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Reuse {
    /// Those of any commit that were incremental too, or that had `Nothing`.
    AnyCommit,
    SameCommit,
    Nothing,
}

impl Bench<'_> {
    /// Builds the commit `hash`, which `checkout` has checked out. Returns whether nothing of another commit was there.
    pub(crate) async fn build_commit(
        &self,
        plan: &Plan,
        checkout: &Repository,
        hash: &str,
        reuse: Reuse,
    ) -> Result<bool> {
        let commit = if reuse == Reuse::SameCommit { hash } else { "" };
        let stamp = || digest([commit, &self.toolchain.list(), plan.build.as_deref().unwrap_or_default()]);
        let file = checkout.folder().join(STAMP);
        if reuse != Reuse::Nothing && std::fs::read_to_string(&file).is_ok_and(|found| found == stamp()) {
            match self.build(plan, checkout.folder()).await {
                // An object that is stale, or that a killed build left half written, must not make a commit seem broken.
                Err(error) if error.downcast_ref().is_some_and(|it: &BuildFailure| !it.has_timed_out) => {
                    checkout.check_out(hash, !plan.skips_submodules).await?
                }
                built => return built.map(|()| reuse == Reuse::SameCommit),
            }
        }
        remove(&file)?;
        checkout.clean().await?;
        let built = self.build(plan, checkout.folder()).await;
        // Only now is it known which tools the build itself writes.
        std::fs::write(&file, stamp())?;
        built.map(|()| true)
    }

    pub(crate) async fn build(&self, plan: &Plan, folder: &Path) -> Result<()> {
        let Some(build) = &plan.build else { return Ok(()) };
        (self.progress)(WAITING, 0, 0);
        let _turn = Turn::to_build().await?;
        (self.progress)("building", 0, 0);
        self.log.clear();
        let launch = Launch {
            command: &["sh", "-c", &format!("exec >&2; {build}")].map(OsString::from),
            folder,
            environment: None,
            limits: Limits { seconds: plan.build_timeout_seconds, memory_mib: None },
            mode: Mode::Plain,
            log: Some(self.log),
        };
        let Err(failure) = launch.run().await? else { return Ok(()) };
        Err(BuildFailure { log: format!("The build {}", failure.text), has_timed_out: failure.status.is_none() }.into())
    }
}
