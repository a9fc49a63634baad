//! The folder for files that optrack can create again.

use std::path::PathBuf;

use anyhow::{Context, Result};
use etcetera::BaseStrategy;

/// `$XDG_CACHE_HOME/optrack`, or `~/.cache/optrack`. It may not exist yet.
pub(crate) fn folder() -> Result<PathBuf> {
    let base = etcetera::choose_base_strategy().context("cannot find the user's cache; set HOME")?;
    Ok(base.cache_dir().join("optrack"))
}
