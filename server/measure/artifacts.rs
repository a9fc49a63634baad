//! Collects a compiler's artifacts, without adding any cost to a measured execution. During the measurement, an output
//! is only moved aside. Remarks come from an extra execution after the last round.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Result, bail, ensure};

use super::files::{recreate_folder, remove};
use crate::model::{ArtifactKind, FileArtifacts, RowName, content_digest, limits};

const MAX_PROBLEM_CHARS: usize = 500;

/// One input of a suite, after its last round.
pub(super) struct MeasuredInput<'a> {
    pub config: &'a str,
    /// The input's index in the suite.
    pub index: usize,
    pub name: &'a RowName,
    /// Why the compiler wrote no remarks, if it was asked to and failed.
    pub remarks_problem: Option<&'a str>,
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

    /// Returns the path at which an artifact of the input with this index waits for [`ArtifactCollector::collect`].
    pub(super) fn pending(&self, kind: ArtifactKind, index: usize) -> PathBuf {
        self.folder.join(format!("{kind:?}-{index}"))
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
            match self.store_pending(kind, input).await {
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
            self.by_config().entry(input.config.into()).or_default().push(artifacts);
        }
    }

    /// Returns the artifact's digest, or `None` if the input has no artifact of this kind.
    async fn store_pending(&self, kind: ArtifactKind, input: &MeasuredInput<'_>) -> Result<Option<String>> {
        if let (ArtifactKind::Remarks, Some(problem)) = (kind, input.remarks_problem) {
            bail!("{problem}");
        }
        let path = self.pending(kind, input.index);
        if path.exists() { self.store(&path).await.map(Some) } else { Ok(None) }
    }

    /// Removes what is still pending for an input, which the next config must not find.
    pub(super) fn discard(&self, index: usize) {
        for kind in ArtifactKind::ALL {
            // An error must not fail the measurement.
            let _ = remove(&self.pending(kind, index));
        }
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
