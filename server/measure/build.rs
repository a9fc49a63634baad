//! Builds a commit, either incrementally or from a clean checkout.

use std::ffi::OsString;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::Result;

use super::files::remove;
use super::harness::{Harness, WAITING};
use super::host::{HostLock, in_background};
use super::launcher::LaunchMode;
use super::process::{Launch, ProcessLimits};
use crate::git::Repository;
use crate::model::{Plan, digest};

/// This file holds a digest of the conditions under which the checkout's untracked files may be reused.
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
    /// The build may start from an earlier build of any commit, if that build used `AnyCommit` or `Nothing`.
    AnyCommit,
    SameCommit,
    Nothing,
}

impl Harness<'_> {
    /// Builds the commit `hash`, which `checkout` has checked out. Returns whether the build was clean, which means
    /// that it reused no file from a build of another commit.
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
                // A stale or half-written object must not make a commit seem broken, so a clean build follows.
                Err(error) if error.downcast_ref::<BuildFailure>().is_some_and(|failure| !failure.has_timed_out) => {
                    checkout.check_out(hash, !plan.skips_submodules).await?
                }
                built => return built.map(|()| reuse == Reuse::SameCommit),
            }
        }
        remove(&file)?;
        checkout.clean().await?;
        let built = self.build(plan, checkout.folder()).await;
        // The stamp is computed again, because only the build shows which tools the build itself writes.
        std::fs::write(&file, stamp())?;
        built.map(|()| true)
    }

    pub(crate) async fn build(&self, plan: &Plan, folder: &Path) -> Result<()> {
        let Some(build) = &plan.build else { return Ok(()) };
        (self.progress)(WAITING, 0, 0);
        let _host_lock = HostLock::for_build().await?;
        self.run_build(build, plan, folder).await
    }

    /// Builds the commit `hash` from a clean checkout, but gives way to measurements. A build that was broken off is
    /// continued, since a long build would otherwise never end on a busy worker.
    pub(crate) async fn build_in_background(&self, plan: &Plan, checkout: &Repository, hash: &str) -> Result<()> {
        let Some(build) = &plan.build else { return Ok(()) };
        let stamp = digest([hash, &self.toolchain.list(), build]);
        let file = checkout.folder().join(STAMP);
        let starts = AtomicUsize::new(1);
        if !std::fs::read_to_string(&file).is_ok_and(|found| found == stamp) {
            remove(&file)?;
            checkout.clean().await?;
            std::fs::write(&file, stamp)?;
            starts.store(0, Ordering::Relaxed);
        }
        let run = || {
            starts.fetch_add(1, Ordering::Relaxed);
            self.run_build(build, plan, checkout.folder())
        };
        match in_background(&run).await {
            // An earlier start may have left a half-written object.
            Err(error) if error.is::<BuildFailure>() && starts.load(Ordering::Relaxed) > 1 => {
                checkout.clean().await?;
                in_background(&run).await
            }
            built => built,
        }
    }

    async fn run_build(&self, build: &str, plan: &Plan, folder: &Path) -> Result<()> {
        (self.progress)("building", 0, 0);
        self.log.clear();
        let launch = Launch {
            command: &["sh", "-c", &format!("exec >&2; {build}")].map(OsString::from),
            folder,
            environment: None,
            limits: ProcessLimits::new(plan.build_timeout_seconds, None),
            mode: LaunchMode::Plain,
            log: Some(self.log),
            printed: None,
        };
        let Err(failure) = launch.run().await? else { return Ok(()) };
        Err(BuildFailure { log: format!("The build {}", failure.text), has_timed_out: failure.status.is_none() }.into())
    }
}
