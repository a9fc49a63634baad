//! A worker's folder. It keeps a checkout of each project's tracked branch between jobs, so that builds are
//! incremental. Other code has checkouts of its own, which are cleaned for each commit.

use std::fs::{File, TryLockError};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::outbox::Outbox;
use crate::git::Repository;
use crate::measure::{Reuse, disk, remove};
use crate::model::digest;
use crate::protocol::{Lease, LeasedBase};

const MOST_WORKERS: usize = 1000;
const HOME_BYTES: usize = 100;

/// A commit to check out and to build.
pub(super) struct Source<'a> {
    lease: &'a Lease,
    repository: &'a str,
    pub commit: &'a str,
    /// All have names of one length, since a compiler may record its path.
    folder: &'static str,
    pub reuse: Reuse,
}

impl Source<'_> {
    pub(super) fn of_job(lease: &Lease) -> Source<'_> {
        let (folder, reuse) = match lease {
            Lease { off_branch: true, .. } => ("sideline", Reuse::SameCommit),
            Lease { clean: true, .. } => ("checkout", Reuse::Nothing),
            _ => ("checkout", Reuse::AnyCommit),
        };
        Source { lease, repository: &lease.plan.repository, commit: &lease.commit, folder, reuse }
    }

    pub(super) fn of_base<'a>(lease: &'a Lease, base: &'a LeasedBase) -> Source<'a> {
        Source {
            lease,
            repository: &base.repository,
            commit: &base.commit,
            folder: "baseline",
            reuse: Reuse::SameCommit,
        }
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
        let folder = self.home(&source.lease.project).join(source.folder);
        let checkout = Repository::copy_of(source.repository, &folder).await?;
        checkout.check_out(source.commit, !source.lease.plan.skips_submodules).await?;
        Ok(checkout)
    }

    /// Removes what the job has built, and returns whether the disk is nearly full even so. If it is not, the job may
    /// have filled it by itself.
    pub(super) async fn stays_full_without(&self, lease: &Lease) -> bool {
        let home = self.home(&lease.project);
        let base = lease.base.as_ref().map(|base| Source::of_base(lease, base));
        for folder in base.into_iter().chain([Source::of_job(lease)]).map(|source| home.join(source.folder)) {
            // Whatever stays only makes the disk seem fuller.
            let _ = Repository::at(&folder).clean().await;
        }
        let _ = remove(&self.scratch(&lease.project));
        disk::is_nearly_full(&self.folder)
    }
}
