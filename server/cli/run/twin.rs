//! A folder for the base whose real path is as long as the working tree's. Compilers record their own path and work
//! with it, so a longer one costs instructions and bytes that no commit is to blame for.

use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::measure::{cache, remove};

const PREFIX: &str = "optrack-";
const LEAST_RANDOM_BYTES: usize = 3;
/// Pads a path by one level.
const LEVEL: &str = "/_";

/// Where the link `link` leads. If it leads to no fit folder, one is made: in the cache, or where that path is too long
/// already, among the temporary files.
pub(super) fn folder(link: &Path, working_tree: &Path) -> Result<PathBuf> {
    if let Some(known) = link.read_link().ok().filter(|folder| is_ours(folder)) {
        return Ok(known);
    }
    let places = [cache::folder()?, "/var/tmp".into(), "/tmp".into()];
    let Some(folder) = places.iter().find_map(|place| make(&place.canonicalize().ok()?, working_tree)) else {
        eprintln!("warning: the working tree's path is too short to be matched, which may move the results a little");
        return Ok(link.into());
    };
    remove(link)?;
    std::os::unix::fs::symlink(&folder, link).with_context(|| format!("cannot make the link {}", link.display()))?;
    Ok(folder)
}

/// Once a folder among the temporary files has been cleared away, another user could make one of that name.
fn is_ours(folder: &Path) -> bool {
    let is_real = folder.canonicalize().is_ok_and(|real| real == folder);
    is_real && folder.metadata().is_ok_and(|metadata| metadata.uid() == rustix::process::geteuid().as_raw())
}

/// It also has as many levels as the working tree's path, where that fits.
fn make(place: &Path, working_tree: &Path) -> Option<PathBuf> {
    let room = working_tree.as_os_str().len().checked_sub(place.as_os_str().len() + 1)?;
    let missing_levels = working_tree.iter().count().saturating_sub(place.iter().count() + 1);
    let levels = missing_levels.min(room.checked_sub(LEAST_RANDOM_BYTES)? / LEVEL.len());
    let name_bytes = room - levels * LEVEL.len();
    let prefix = &PREFIX[..PREFIX.len().min(name_bytes - LEAST_RANDOM_BYTES)];
    let mut builder = tempfile::Builder::new();
    builder.prefix(prefix).rand_bytes(name_bytes - prefix.len()).permissions(PermissionsExt::from_mode(0o700));
    let mut folder = builder.tempdir_in(place).ok()?.keep().into_os_string();
    folder.push(LEVEL.repeat(levels));
    std::fs::create_dir_all(&folder).ok()?;
    Some(folder.into())
}
