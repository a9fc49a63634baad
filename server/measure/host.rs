//! Sharing a host among all the optrack processes on it: any number may build at once, or one may measure.
//!
//! A turn is a lock on a file, held by a process of its own. That process lets go when its owner falls silent, so a
//! suspended worker holds up the others no longer than a dead one holds its job.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read, Write};
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::process::Child;
use tokio::task::JoinSet;

use super::process::{helper, lifeline, spawn};

pub(crate) const SUBCOMMAND: &str = "__hold";
/// Names the folder that the processes of one host share, where that is not `/tmp`.
const FOLDER_VARIABLE: &str = "OPTRACK_HOST_DIR";
const SILENCE: Duration = Duration::from_secs(30);
const SHARED: &str = "shared";

fn folder() -> Result<PathBuf> {
    let folder = std::path::absolute(
        std::env::var_os(FOLDER_VARIABLE).filter(|name| !name.is_empty()).unwrap_or("/tmp".into()),
    )?;
    std::fs::create_dir_all(&folder).with_context(|| format!("cannot make {}", folder.display()))?;
    Ok(folder)
}

/// Lasts until it is dropped.
pub(super) struct Turn {
    holder: Child,
    _signs_of_life: JoinSet<()>,
}

impl Turn {
    pub(super) async fn to_build() -> Result<Turn> {
        Turn::take(SHARED).await
    }

    async fn take(kind: &str) -> Result<Turn> {
        let file = folder()?.join("optrack-host.lock");
        let mut command = helper(SUBCOMMAND)?;
        command.arg(kind).arg(&file).kill_on_drop(true);
        let (holder, line) = spawn(command)?;
        let (mut reader, mut writer) = line.into_split();
        let mut signs = JoinSet::new();
        signs.spawn(async move {
            while writer.write_u8(0).await.is_ok() {
                tokio::time::sleep(SILENCE / 10).await;
            }
        });
        reader.read_u8().await.with_context(|| format!("cannot lock {}", file.display()))?;
        Ok(Turn { holder, _signs_of_life: signs })
    }
}

/// The turn to measure, and with it the paths that every compiler on the host is given. They are links to the
/// measurer's own folders, so that no output or count depends on where a worker keeps those.
pub(super) struct Stage {
    turn: Turn,
    folder: PathBuf,
}

impl Stage {
    pub(super) async fn take() -> Result<Stage> {
        let user = rustix::process::geteuid().as_raw();
        let folder = folder()?.join(format!("optrack-{user:08x}"));
        let turn = Turn::take("alone").await?;
        let made = std::fs::DirBuilder::new().recursive(true).mode(0o700).create(&folder);
        let metadata = made
            .and_then(|()| folder.symlink_metadata())
            .with_context(|| format!("cannot make {}", folder.display()))?;
        ensure!(
            metadata.is_dir() && metadata.uid() == user,
            "{} is not this user's folder; remove it, or set {FOLDER_VARIABLE}",
            folder.display()
        );
        Ok(Stage { turn, folder })
    }

    /// Fails if others may have used the host since the turn began.
    pub(super) fn check(&mut self) -> Result<()> {
        ensure!(self.turn.holder.try_wait()?.is_none(), "the measurement was suspended, and lost its turn on the host");
        Ok(())
    }

    /// The fixed path called `name`, which from now on leads to `target`.
    pub(super) fn link(&mut self, name: &str, target: &Path) -> Result<PathBuf> {
        self.check()?;
        let link = self.folder.join(name);
        let made =
            super::remove(&link).and_then(|()| Ok(std::os::unix::fs::symlink(std::path::absolute(target)?, &link)?));
        made.with_context(|| format!("cannot make the link {}", link.display()))?;
        Ok(link)
    }
}

/// The process that holds a turn. `args` are its kind and the file.
pub(crate) fn main(args: &[OsString]) -> ExitCode {
    let [kind, file] = args else { return ExitCode::from(2) };
    if let Err(error) = hold(kind == SHARED, file.as_ref()) {
        eprintln!("cannot lock {}: {error}", file.display());
    }
    ExitCode::from(2)
}

fn hold(is_shared: bool, path: &Path) -> io::Result<()> {
    // Reading is enough to lock a file, and is all that its maker allows other users.
    let file = File::open(path).or_else(|_| File::create(path))?;
    let (mut reader, mut writer) = (lifeline()?, lifeline()?);
    reader.set_read_timeout(Some(SILENCE))?;
    let watch = std::thread::spawn(move || {
        while reader.read_exact(&mut [0]).is_ok() {}
        std::process::exit(0)
    });
    if is_shared { file.lock_shared() } else { file.lock() }?;
    writer.write_all(&[0])?;
    watch.join().map_err(|_| io::Error::other("the watch has failed"))
}
