//! Keeping what a compiler wrote. While it is being measured, an output is only moved aside. Remarks come from a
//! further execution after the last round, so that neither costs a measured one anything.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result, anyhow, ensure};

use super::{Places, Side, file, remove};
use crate::model::{FileOutputs, RowName, content_digest, limits};

/// A folder of files that are named by their digests.
pub(crate) struct Keeper {
    folder: PathBuf,
    by_config: Mutex<HashMap<String, Vec<FileOutputs>>>,
}

impl Keeper {
    /// Empties `folder`, which must be on the file system of the bench's scratch folder.
    pub(crate) fn in_folder(folder: PathBuf) -> Result<Keeper> {
        super::renew_folder(&folder)?;
        Ok(Keeper { folder, by_config: Mutex::default() })
    }

    pub(crate) fn path(&self, digest: &str) -> PathBuf {
        self.folder.join(digest)
    }

    pub(crate) fn take(&self, config: &str) -> Vec<FileOutputs> {
        self.by_config.lock().unwrap_or_else(PoisonError::into_inner).remove(config).unwrap_or_default()
    }

    /// Where the output of a suite's input waits for [`Keeper::gather`].
    pub(super) fn waiting(&self, step: usize) -> PathBuf {
        self.folder.join(format!("input-{step}"))
    }

    /// Files the output of one input, and its remarks. What goes wrong is only noted, since the measurement stands.
    pub(super) async fn gather(&self, side: &Side<'_>, places: &Places, step: usize, name: &RowName) {
        let (benchmark, file) = (name.benchmark.clone(), name.file.clone().unwrap_or_default());
        let mut kept = FileOutputs { benchmark, file, ..FileOutputs::default() };
        let mut problems = Vec::new();
        let mut note = |what: &str, filed: Result<String>| {
            filed.map_err(|error| problems.push(format!("{what} not kept: {:.500}", format!("{error:#}")))).ok()
        };
        if self.waiting(step).exists() {
            kept.output = note("The output was", self.file(&self.waiting(step)).await);
        }
        if !side.config.remarks.is_empty() {
            kept.remarks = note("The remarks were", self.remarks(side, places, name).await);
        }
        kept.problem = (!problems.is_empty()).then(|| problems.join("\n").replace('\0', ""));
        if kept.problem.is_some() || kept.digests().next().is_some() {
            self.by_config
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .entry(side.name.into())
                .or_default()
                .push(kept);
        }
    }

    async fn remarks(&self, side: &Side<'_>, places: &Places, name: &RowName) -> Result<String> {
        let path = places.scratch.join("remarks.yaml");
        // A compiler with nothing to say may write no file.
        std::fs::write(&path, "")?;
        let ended = file::remark(side, places, name, &path).await?;
        ended.map_err(|failure| anyhow!("with the `remarks` arguments, the compiler {}", failure.text))?;
        self.file(&path).await
    }

    async fn file(&self, path: &Path) -> Result<String> {
        let (path, folder) = (path.to_owned(), self.folder.clone());
        let file = move || {
            let size = path.metadata()?.len();
            ensure!(
                size <= limits::OUTPUT_BYTES as u64,
                "the file has {size} bytes, and the limit is {}",
                limits::OUTPUT_BYTES
            );
            let digest = content_digest(&std::fs::read(&path)?);
            std::fs::rename(&path, folder.join(&digest)).context("cannot move the file")?;
            Ok(digest)
        };
        tokio::task::spawn_blocking(file).await?
    }
}

impl Drop for Keeper {
    fn drop(&mut self) {
        // What stays is removed before the next job.
        let _ = remove(&self.folder);
    }
}
