//! A worker's folder. It keeps a checkout of each project between jobs, so that builds are incremental.

use std::fs::{File, TryLockError};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::outbox::Outbox;
use crate::git::Repository;
use crate::measure::{Bench, BuildFailure, remove};
use crate::model::{Plan, digest};
use crate::protocol::{Lease, LeasedBase};

const MOST_WORKERS: usize = 1000;
const HOME_BYTES: usize = 100;
/// Is there from the start of a build to its end.
const UNFINISHED_BUILD: &str = ".git/optrack-building";

/// A commit to check out.
pub(super) struct Source<'a> {
    project: &'a str,
    repository: &'a str,
    commit: &'a str,
    /// All have names of one length, since a compiler may record its path.
    folder: &'static str,
}

impl Source<'_> {
    pub(super) fn of_job(lease: &Lease) -> Source<'_> {
        Source {
            project: &lease.project,
            repository: &lease.plan.repository,
            commit: &lease.commit,
            folder: "checkout",
        }
    }

    pub(super) fn of_base<'a>(lease: &'a Lease, base: &'a LeasedBase) -> Source<'a> {
        Source { project: &lease.project, repository: &base.repository, commit: &base.commit, folder: "baseline" }
    }
}

pub(super) struct Workspace {
    /// Tells this worker from the others of its pool, and stays the same over a restart.
    pub name: String,
    pub outbox: Outbox,
    folder: PathBuf,
    _claim: File,
}

impl Workspace {
    pub(super) fn claim(work_dir: &Path) -> Result<Workspace> {
        for index in 0..MOST_WORKERS {
            let folder = work_dir.join(format!("worker-{index:03}"));
            let file = std::fs::create_dir_all(&folder).and_then(|()| File::create(folder.join(".lock")));
            let file = file.with_context(|| format!("cannot write in {}", folder.display()))?;
            match file.try_lock() {
                Err(TryLockError::WouldBlock) => continue,
                locked => locked.with_context(|| format!("cannot lock {}", folder.display()))?,
            }
            let folder = folder.canonicalize()?;
            let host = std::fs::read_to_string("/proc/sys/kernel/hostname").unwrap_or("worker".into());
            let name = format!("{}-{:.4}", host.trim(), digest([folder.as_os_str().as_encoded_bytes()]));
            return Ok(Workspace { name, outbox: Outbox::at(folder.join(".outbox")), folder, _claim: file });
        }
        bail!("{MOST_WORKERS} workers are using {} already", work_dir.display())
    }

    /// Padded to one length for all workers. A compiler that records real paths, and not the links that it is given,
    /// then writes outputs of the same size on each.
    fn home(&self, project: &str) -> PathBuf {
        let folder = self.folder.join(project);
        folder.join("_".repeat(HOME_BYTES.saturating_sub(folder.as_os_str().len() + 1).max(1)))
    }

    pub(super) fn scratch(&self, project: &str) -> PathBuf {
        self.home(project).join("scratch")
    }

    pub(super) async fn is_remote_away(&self, source: &Source<'_>) -> bool {
        Repository::at(&self.folder).remote_branches(source.repository).await.is_err()
    }

    pub(super) async fn check_out(&self, source: &Source<'_>) -> Result<Repository> {
        let checkout = Repository::init(&self.home(source.project).join(source.folder)).await?;
        // A fetch that was cut off may have left the commit without its files.
        if checkout.check_out(source.commit).await.is_err() {
            checkout.fetch(source.repository, source.commit).await.context("cannot fetch the commit")?;
            checkout.check_out(source.commit).await?;
        }
        Ok(checkout)
    }
}

/// A build that was killed may have left half a file, which must not make a later commit seem broken. So the first
/// failure after one is tried again from a clean checkout.
pub(super) async fn build(bench: &Bench<'_>, plan: &Plan, checkout: &Repository) -> Result<()> {
    let marker = checkout.folder().join(UNFINISHED_BUILD);
    let was_cut_off = marker.exists();
    std::fs::write(&marker, "")?;
    let is_broken = |built: &Result<()>| built.as_ref().is_err_and(|error| error.is::<BuildFailure>());
    let mut built = bench.build(plan, checkout.folder()).await;
    if was_cut_off && is_broken(&built) {
        checkout.run(&["clean", "--quiet", "-d", "-x", "--force"]).await?;
        built = bench.build(plan, checkout.folder()).await;
    }
    if built.is_ok() || is_broken(&built) {
        remove(&marker)?;
    }
    built
}
