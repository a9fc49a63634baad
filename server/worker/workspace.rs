//! A worker's folder. The worker keeps a checkout of each project's tracked branch between jobs, so that builds are
//! incremental. Code from other branches has separate checkouts, which are cleaned for each commit.

use std::fs::{File, TryLockError};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::outbox::Outbox;
use crate::git::Repository;
use crate::measure::{Reuse, disk, remove};
use crate::model::digest;
use crate::protocol::{Lease, LeasedBase, LeasedExplanation};

const MAX_WORKERS: usize = 1000;
const PROJECT_PATH_BYTES: usize = 100;

/// A commit to check out and to build.
pub(super) struct CheckoutSpec<'a> {
    lease: &'a Lease,
    repository: &'a str,
    pub commit: &'a str,
    /// The names of all these folders have the same length, because a compiler may record its own path.
    folder: &'static str,
    pub reuse: Reuse,
}

impl CheckoutSpec<'_> {
    pub(super) fn of_job(lease: &Lease) -> CheckoutSpec<'_> {
        let (folder, reuse) = match lease {
            Lease { off_branch: true, .. } => ("sideline", Reuse::SameCommit),
            Lease { clean: true, .. } => ("checkout", Reuse::Nothing),
            _ => ("checkout", Reuse::AnyCommit),
        };
        CheckoutSpec { lease, repository: &lease.plan.repository, commit: &lease.commit, folder, reuse }
    }

    /// The old and the new side of an explanation have checkouts of their own, so that urgent jobs do not undo their builds.
    pub(super) fn of_explanation<'a>(lease: &'a Lease, task: &'a LeasedExplanation) -> [CheckoutSpec<'a>; 2] {
        let reuse = Reuse::SameCommit;
        [
            CheckoutSpec { lease, repository: &task.repository, commit: &task.base, folder: "explain0", reuse },
            CheckoutSpec {
                lease,
                repository: &lease.plan.repository,
                commit: &lease.commit,
                folder: "explain1",
                reuse,
            },
        ]
    }

    pub(super) fn of_base<'a>(lease: &'a Lease, base: &'a LeasedBase) -> CheckoutSpec<'a> {
        CheckoutSpec {
            lease,
            repository: &base.repository,
            commit: &base.commit,
            folder: "baseline",
            reuse: Reuse::SameCommit,
        }
    }
}

pub(super) struct Workspace {
    /// The name tells this worker from the others in its pool, and stays the same after a restart.
    pub name: String,
    pub outbox: Outbox,
    folder: PathBuf,
    _lock: File,
}

impl Workspace {
    pub(super) fn claim(work_dir: &Path) -> Result<Workspace> {
        for index in 0..MAX_WORKERS {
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
            return Ok(Workspace { name, outbox: Outbox::at(folder.join(".outbox")), folder, _lock: file });
        }
        bail!("{MAX_WORKERS} workers are using {} already", work_dir.display())
    }

    /// The path is padded to the same length on all workers. A compiler that resolves links and records real paths then
    /// writes outputs of the same size on every worker.
    fn project_folder(&self, project: &str) -> PathBuf {
        let folder = self.folder.join(project);
        folder.join("_".repeat(PROJECT_PATH_BYTES.saturating_sub(folder.as_os_str().len() + 1).max(1)))
    }

    pub(super) fn scratch(&self, project: &str) -> PathBuf {
        self.project_folder(project).join("scratch")
    }

    pub(super) async fn is_remote_down(&self, spec: &CheckoutSpec<'_>) -> bool {
        Repository::at(&self.folder).remote_branches(spec.repository).await.is_err()
    }

    pub(super) async fn check_out(&self, spec: &CheckoutSpec<'_>) -> Result<Repository> {
        let folder = self.project_folder(&spec.lease.project).join(spec.folder);
        let checkout = Repository::copy_of(spec.repository, &folder).await?;
        checkout.check_out(spec.commit, !spec.lease.plan.skips_submodules).await?;
        Ok(checkout)
    }

    /// Removes what the job has built, and returns whether the disk is still nearly full. If the disk has room again,
    /// the job itself may have filled it.
    pub(super) async fn is_disk_full_after_cleanup(&self, lease: &Lease) -> bool {
        let project_folder = self.project_folder(&lease.project);
        let base = lease.base.as_ref().map(|base| CheckoutSpec::of_base(lease, base));
        let specs = match &lease.explain {
            Some(task) => CheckoutSpec::of_explanation(lease, task).into(),
            None => Vec::from_iter(base.into_iter().chain([CheckoutSpec::of_job(lease)])),
        };
        for folder in specs.iter().map(|spec| project_folder.join(spec.folder)) {
            // An error is ignored, because a file that stays only makes the disk seem fuller.
            let _ = Repository::at(&folder).clean().await;
        }
        let _ = remove(&self.scratch(&lease.project));
        disk::is_nearly_full(&self.folder)
    }
}
