//! Collects a compiler's artifacts, without adding any cost to a measured execution. During the measurement, an output
//! is only moved aside. Remarks come from an extra execution after the last round.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Result, anyhow, ensure};

use super::file;
use super::files::{recreate_folder, remove};
use super::fixed_paths::FixedPaths;
use super::side::BuiltCompiler;
use crate::model::{ArtifactKind, FileArtifacts, RowName, content_digest, limits};

const MAX_PROBLEM_CHARS: usize = 500;

/// One input of a suite, after its last round.
pub(super) struct MeasuredInput<'a> {
    pub side: &'a BuiltCompiler<'a>,
    pub fixed_paths: &'a FixedPaths,
    /// The input's index in the suite.
    pub index: usize,
    pub name: &'a RowName,
}

/// Collects artifacts in a folder, in which each file is named by its digest.
pub(crate) struct ArtifactCollector {
    folder: PathBuf,
    by_config: Mutex<HashMap<String, Vec<FileArtifacts>>>,
}

impl ArtifactCollector {
    /// Empties `folder`, which must be on the file system of the harness's scratch folder.
    pub(crate) fn in_folder(folder: PathBuf) -> Result<ArtifactCollector> {
        recreate_folder(&folder)?;
        Ok(ArtifactCollector { folder, by_config: Mutex::default() })
    }

    pub(crate) fn path(&self, digest: &str) -> PathBuf {
        self.folder.join(digest)
    }

    /// Removes and returns the list of the artifacts that were collected for `config`.
    pub(crate) fn take(&self, config: &str) -> Vec<FileArtifacts> {
        self.by_config().remove(config).unwrap_or_default()
    }

    fn by_config(&self) -> MutexGuard<'_, HashMap<String, Vec<FileArtifacts>>> {
        self.by_config.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Returns the path at which the output of the input with this index waits for [`ArtifactCollector::collect`].
    pub(super) fn pending_output(&self, index: usize) -> PathBuf {
        self.folder.join(format!("input-{index}"))
    }

    /// Collects the artifacts of every kind for one input. An error is only recorded, because the measurement is
    /// still valid.
    pub(super) async fn collect(&self, input: &MeasuredInput<'_>) {
        let mut artifacts = FileArtifacts {
            benchmark: input.name.benchmark.clone(),
            file: input.name.file.clone().unwrap_or_default(),
            ..FileArtifacts::default()
        };
        let mut problems = Vec::new();
        for kind in ArtifactKind::ALL {
            match self.produce_and_store(kind, input).await {
                Ok(Some(digest)) => artifacts.set_digest(kind, digest),
                Ok(None) => {}
                Err(error) => {
                    let reason = format!("{error:#}");
                    problems.push(format!("{}: {reason:.MAX_PROBLEM_CHARS$}", kind.not_kept_message()));
                }
            }
        }
        if !problems.is_empty() {
            artifacts.problem = Some(problems.join("\n").replace('\0', ""));
        }
        if artifacts.problem.is_some() || artifacts.digests().next().is_some() {
            self.by_config().entry(input.side.name.into()).or_default().push(artifacts);
        }
    }

    /// Returns the artifact's digest, or `None` if the input has no artifact of this kind.
    async fn produce_and_store(&self, kind: ArtifactKind, input: &MeasuredInput<'_>) -> Result<Option<String>> {
        let produced = match kind {
            ArtifactKind::Output => Some(self.pending_output(input.index)).filter(|path| path.exists()),
            ArtifactKind::Remarks => produce_remarks(input).await?,
        };
        let Some(path) = produced else { return Ok(None) };
        self.store(&path).await.map(Some)
    }

    /// Moves the file at `path` into the folder, and returns its digest.
    async fn store(&self, path: &Path) -> Result<String> {
        let path = path.to_owned();
        let folder = self.folder.clone();
        let store = move || {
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
        tokio::task::spawn_blocking(store).await?
    }
}

impl Drop for ArtifactCollector {
    fn drop(&mut self) {
        // If this fails, the next job removes the folder.
        let _ = remove(&self.folder);
    }
}

/// Returns the file of remarks, or `None` if the config asks for no remarks.
async fn produce_remarks(input: &MeasuredInput<'_>) -> Result<Option<PathBuf>> {
    if input.side.config.remarks.is_empty() {
        return Ok(None);
    }
    let path = input.fixed_paths.scratch.join("remarks.yaml");
    // A compiler that has no remarks may write no file.
    std::fs::write(&path, "")?;
    let result = file::write_remarks(input.side, input.fixed_paths, input.name, &path).await?;
    result.map_err(|failure| anyhow!("with the `remarks` arguments, the compiler {}", failure.text))?;
    Ok(Some(path))
}
