//! Keeps a reduction's best input and its time on disk, so that a job which gave way to an urgent job goes on from there.

use std::path::PathBuf;
use std::time::Instant;

use anyhow::Result;

use crate::measure::remove;

pub(super) struct ReductionState {
    folder: PathBuf,
    earlier_seconds: f64,
    started: Instant,
}

impl ReductionState {
    pub(super) fn open(folder: PathBuf) -> Result<ReductionState> {
        std::fs::create_dir_all(&folder)?;
        let earlier_seconds = std::fs::read_to_string(folder.join("seconds")).ok().and_then(|text| text.parse().ok());
        Ok(ReductionState { folder, earlier_seconds: earlier_seconds.unwrap_or(0.0), started: Instant::now() })
    }

    /// Every attempt must measure the original first, so it gets at least a tenth of the `allowed` seconds.
    pub(super) fn seconds_left(&self, allowed: u64) -> u64 {
        allowed.saturating_sub(self.earlier_seconds as u64).max(allowed.div_ceil(10))
    }

    pub(super) fn best(&self) -> Option<Vec<u8>> {
        std::fs::read(self.folder.join("best")).ok()
    }

    pub(super) fn save_best(&self, input: &[u8]) -> Result<()> {
        Ok(std::fs::write(self.folder.join("best"), input)?)
    }

    pub(super) fn discard(self) -> Result<()> {
        remove(&self.folder)
    }
}

impl Drop for ReductionState {
    fn drop(&mut self) {
        let seconds = self.earlier_seconds + self.started.elapsed().as_secs_f64();
        // This fails once the folder is discarded, and otherwise only gives the next attempt more time.
        let _ = std::fs::write(self.folder.join("seconds"), seconds.to_string());
    }
}
