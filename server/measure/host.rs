//! The host lock, which all optrack processes on a host share. Any number may build at once, or one may measure.
//!
//! Explaining a regression is *background* work, which is broken off as soon as a measurement waits for the lock.
//!
//! The lock is a file lock that a helper process holds. The helper releases the lock when its owner stops sending
//! keepalive bytes. So a suspended worker blocks the others no longer than a dead worker keeps its job.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read, Write};
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use strum::{IntoStaticStr, VariantArray};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::process::Child;
use tokio::task::JoinSet;

use super::files::remove;
use super::helper_process::{ERROR_STATUS, helper_command, parent_socket, spawn};
use crate::model::Named;

pub(crate) const SUBCOMMAND: &str = "__hold";
/// This variable names the folder that the processes of one host share. The default is `/tmp`.
const FOLDER_VARIABLE: &str = "OPTRACK_HOST_DIR";
const KEEPALIVE_TIMEOUT: Duration = Duration::from_secs(30);
const KEEPALIVE_INTERVAL: Duration = Duration::from_secs(3);
/// How often background work looks whether a measurement waits.
const WAITER_CHECK_INTERVAL: Duration = Duration::from_millis(50);

#[derive(Clone, Copy, PartialEq, IntoStaticStr, VariantArray)]
enum LockKind {
    Measurement,
    Build,
    Background,
    TimedBackground,
}

fn folder() -> Result<PathBuf> {
    let folder = std::path::absolute(
        std::env::var_os(FOLDER_VARIABLE).filter(|name| !name.is_empty()).unwrap_or("/tmp".into()),
    )?;
    std::fs::create_dir_all(&folder).with_context(|| format!("cannot make {}", folder.display()))?;
    Ok(folder)
}

/// The lock is held until this value is dropped.
pub(super) struct HostLock {
    helper: Child,
    _keepalive: JoinSet<()>,
}

impl HostLock {
    pub(super) async fn for_build() -> Result<HostLock> {
        HostLock::take(LockKind::Build).await
    }

    async fn take(kind: LockKind) -> Result<HostLock> {
        let file = folder()?.join("optrack-host.lock");
        let mut command = helper_command(SUBCOMMAND)?;
        command.arg(kind.name()).arg(&file).kill_on_drop(true);
        let (helper, socket) = spawn(command)?;
        let (mut reader, mut writer) = socket.into_split();
        let mut keepalive = JoinSet::new();
        keepalive.spawn(async move {
            while writer.write_u8(0).await.is_ok() {
                tokio::time::sleep(KEEPALIVE_INTERVAL).await;
            }
        });
        reader.read_u8().await.with_context(|| format!("cannot lock {}", file.display()))?;
        Ok(HostLock { helper, _keepalive: keepalive })
    }
}

/// Does `work` beside builds and other background work. If a measurement wants the host meanwhile, the work is dropped,
/// and starts again afterwards.
pub(crate) async fn in_background<T, F: Future<Output = Result<T>>>(work: impl Fn() -> F) -> Result<T> {
    give_way_during(LockKind::Background, work).await
}

/// Like [`in_background`], for work that is timed and so needs the host to itself.
pub(crate) async fn timed_in_background<T, F: Future<Output = Result<T>>>(work: impl Fn() -> F) -> Result<T> {
    give_way_during(LockKind::TimedBackground, work).await
}

async fn give_way_during<T, F: Future<Output = Result<T>>>(kind: LockKind, work: impl Fn() -> F) -> Result<T> {
    loop {
        let mut lock = HostLock::take(kind).await?;
        tokio::select! {
            outcome = work() => return outcome,
            _ = lock.helper.wait() => {}
        }
    }
}

/// The exclusive host lock, which also gives the right to use the fixed paths that every compiler on the host sees. The
/// fixed paths are links to the owner's folders, so that no output or count depends on where a worker keeps its
/// folders.
pub(super) struct MeasurementLock {
    lock: HostLock,
    folder: PathBuf,
}

impl MeasurementLock {
    pub(super) async fn take() -> Result<MeasurementLock> {
        let user = rustix::process::geteuid().as_raw();
        let folder = folder()?.join(format!("optrack-{user:08x}"));
        let lock = HostLock::take(LockKind::Measurement).await?;
        let made = std::fs::DirBuilder::new().recursive(true).mode(0o700).create(&folder);
        let metadata = made
            .and_then(|()| folder.symlink_metadata())
            .with_context(|| format!("cannot make {}", folder.display()))?;
        ensure!(
            metadata.is_dir() && metadata.uid() == user,
            "{} is not this user's folder; remove it, or set {FOLDER_VARIABLE}",
            folder.display()
        );
        Ok(MeasurementLock { lock, folder })
    }

    /// Fails if the lock was lost, because other processes may then have used the host.
    pub(super) fn check(&mut self) -> Result<()> {
        ensure!(self.lock.helper.try_wait()?.is_none(), "the measurement was suspended, and lost its turn on the host");
        Ok(())
    }

    /// Points the fixed path called `name` at `target`, and returns the fixed path.
    pub(super) fn link(&self, name: &str, target: &Path) -> Result<PathBuf> {
        let link = self.folder.join(name);
        let made = remove(&link).and_then(|()| Ok(std::os::unix::fs::symlink(std::path::absolute(target)?, &link)?));
        made.with_context(|| format!("cannot make the link {}", link.display()))?;
        Ok(link)
    }
}

/// Runs the helper process that holds the lock. `args` are the kind of lock and the lock file.
pub(crate) fn main(args: &[OsString]) -> ExitCode {
    let [kind, file] = args else { return ExitCode::from(ERROR_STATUS) };
    let Some(kind) = kind.to_str().and_then(LockKind::from_name) else { return ExitCode::from(ERROR_STATUS) };
    if let Err(error) = hold(kind, file.as_ref()) {
        eprintln!("cannot lock {}: {error}", file.display());
    }
    ExitCode::from(ERROR_STATUS)
}

fn hold(kind: LockKind, path: &Path) -> io::Result<()> {
    // Read access is enough to lock a file, and other users have only read access to a file that one user has created.
    let open = |path: &Path| File::open(path).or_else(|_| File::create(path));
    let file = open(path)?;
    // A measurement locks this file before it waits for the host, which is how background work learns of it.
    let wanted = open(&path.with_extension("wanted"))?;
    let mut reader = parent_socket()?;
    let mut writer = parent_socket()?;
    reader.set_read_timeout(Some(KEEPALIVE_TIMEOUT))?;
    let watch = std::thread::spawn(move || {
        while reader.read_exact(&mut [0]).is_ok() {}
        std::process::exit(0)
    });
    let is_background = matches!(kind, LockKind::Background | LockKind::TimedBackground);
    if kind == LockKind::Measurement {
        wanted.lock()?;
    } else if is_background {
        wanted.lock_shared()?;
        wanted.unlock()?;
    }
    match kind {
        LockKind::Build | LockKind::Background => file.lock_shared()?,
        LockKind::Measurement | LockKind::TimedBackground => file.lock()?,
    }
    writer.write_all(&[0])?;
    if is_background {
        while wanted.try_lock_shared().is_ok() {
            wanted.unlock()?;
            std::thread::sleep(WAITER_CHECK_INTERVAL);
        }
        return Ok(());
    }
    watch.join().map_err(|_| io::Error::other("the watch has failed"))
}
