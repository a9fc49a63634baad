//! Finds a folder for the base whose real path is as long as the working tree's path. Compilers record and process
//! their own path, so a longer path costs instructions and bytes that no commit is to blame for.

use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::measure::{cache, remove};

const PREFIX: &str = "optrack-";
const MIN_RANDOM_BYTES: usize = 3;
/// Appending this makes a path one level deeper.
const LEVEL: &str = "/_";

/// Returns the folder that `link` leads to. If there is no usable folder, a new folder is made in the cache, or among
/// the temporary files if the cache's path is too long.
pub(super) fn folder(link: &Path, working_tree: &Path) -> Result<PathBuf> {
    if let Some(known) = link.read_link().ok().filter(|folder| is_ours(folder)) {
        return Ok(known);
    }
    let parents = [cache::folder()?, "/var/tmp".into(), "/tmp".into()];
    let Some(folder) = parents.iter().find_map(|parent| make(&parent.canonicalize().ok()?, working_tree)) else {
        eprintln!("warning: the working tree's path is too short to be matched, which may move the results a little");
        return Ok(link.into());
    };
    remove(link)?;
    std::os::unix::fs::symlink(&folder, link).with_context(|| format!("cannot make the link {}", link.display()))?;
    Ok(folder)
}

/// After a temporary folder has been removed, another user could create a folder with the same name.
fn is_ours(folder: &Path) -> bool {
    let is_real = folder.canonicalize().is_ok_and(|real| real == folder);
    is_real && folder.metadata().is_ok_and(|metadata| metadata.uid() == rustix::process::geteuid().as_raw())
}

/// Makes a folder in `parent`. If there is room, its path also gets as many levels as the working tree's path.
fn make(parent: &Path, working_tree: &Path) -> Option<PathBuf> {
    let room = working_tree.as_os_str().len().checked_sub(parent.as_os_str().len() + 1)?;
    let missing_levels = working_tree.iter().count().saturating_sub(parent.iter().count() + 1);
    let levels = missing_levels.min(room.checked_sub(MIN_RANDOM_BYTES)? / LEVEL.len());
    let name_bytes = room - levels * LEVEL.len();
    let prefix = &PREFIX[..PREFIX.len().min(name_bytes - MIN_RANDOM_BYTES)];
    let mut builder = tempfile::Builder::new();
    builder.prefix(prefix).rand_bytes(name_bytes - prefix.len()).permissions(PermissionsExt::from_mode(0o700));
    let mut folder = builder.tempdir_in(parent).ok()?.keep().into_os_string();
    folder.push(LEVEL.repeat(levels));
    std::fs::create_dir_all(&folder).ok()?;
    Some(folder.into())
}
