//! Lets the two sides of a measurement use the same paths, one after the other.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::files::{recreate_folder, remove};
use super::fixed_paths::FixedPaths;
use super::host::MeasurementLock;

const IN_USE: &str = "work";

/// Each side has a folder of its own, which is renamed while the side is measured. So even the real paths, which can
/// end up in a program, are the same for both sides.
pub(super) struct SideFolders<'a> {
    scratch: &'a Path,
    host_lock: &'a mut MeasurementLock,
    sides: usize,
    current: Option<(usize, FixedPaths)>,
}

/// A folder for one of several commands that run at once. It is removed when this value is dropped.
pub(super) struct PrivateFolder {
    pub fixed_paths: FixedPaths,
    real: PathBuf,
}

impl Drop for PrivateFolder {
    fn drop(&mut self) {
        // The next use replaces whatever is left.
        let _ = remove(&self.fixed_paths.scratch);
        let _ = remove(&self.real);
    }
}

impl<'a> SideFolders<'a> {
    pub(super) fn new(scratch: &'a Path, host_lock: &'a mut MeasurementLock, sides: usize) -> Result<SideFolders<'a>> {
        let folders = SideFolders { scratch, host_lock, sides, current: None };
        remove(&scratch.join(IN_USE))?;
        for side in 0..sides {
            remove(&folders.resting(side))?;
            recreate_folder(&folders.resting(side).join("tmp"))?;
        }
        Ok(folders)
    }

    fn resting(&self, side: usize) -> PathBuf {
        self.scratch.join(format!("side-{side}"))
    }

    /// Points the fixed paths at the folders of `side`.
    pub(super) fn switch_to(&mut self, side: usize, checkout: &Path, suite: &Path) -> Result<FixedPaths> {
        self.host_lock.check()?;
        let in_use = self.scratch.join(IN_USE);
        let cannot_rename = || format!("cannot rename {}", in_use.display());
        match &self.current {
            Some((current, fixed_paths)) if *current == side => return Ok(fixed_paths.clone()),
            Some((current, _)) => std::fs::rename(&in_use, self.resting(*current)).with_context(cannot_rename)?,
            None => {}
        }
        std::fs::rename(self.resting(side), &in_use).with_context(cannot_rename)?;
        let scratch = self.host_lock.link("scratch", &in_use)?;
        let fixed_paths = FixedPaths {
            checkout: self.host_lock.link("checkout", checkout)?,
            suite: self.host_lock.link("suite", suite)?,
            kept: scratch.clone(),
            scratch,
        };
        self.current = Some((side, fixed_paths.clone()));
        Ok(fixed_paths)
    }

    /// The length of a path costs a compiler instructions, so both names are as long as those that they stand in for.
    /// They depend only on the `step`, so a count does not depend on the number of cores.
    pub(super) fn private(&self, shared: &FixedPaths, step: usize) -> Result<PrivateFolder> {
        let real = self.scratch.join(format!("{step:04x}"));
        remove(&real)?;
        recreate_folder(&real.join("tmp"))?;
        let scratch = self.host_lock.link(&format!("s{step:06}"), &real)?;
        Ok(PrivateFolder { fixed_paths: FixedPaths { scratch, ..shared.clone() }, real })
    }
}

impl Drop for SideFolders<'_> {
    fn drop(&mut self) {
        for side in 0..self.sides {
            // The next measurement removes whatever is left.
            let _ = remove(&self.resting(side));
        }
    }
}
