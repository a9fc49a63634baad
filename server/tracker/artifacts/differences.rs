//! How the artifacts of one file differ between two runs: which functions changed, and which remarks.

use std::collections::{HashMap, HashSet};

use anyhow::{Context, Result, ensure};
use tokio::sync::Semaphore;

use super::storage::{Manifest, explain_retention, read_content, read_manifest};
use crate::analysis::ir::{self, ChangedFunction, DiffRow, FUNCTION_BYTES, ModuleText};
use crate::formats::read_remarks;
use crate::model::{self, ArtifactKind, FileArtifacts, Remark, RowName, short_hash};
use crate::tracker::comparisons::RunPair;
use crate::tracker::context::{Tracker, compute};

/// Anybody may ask for a difference, and two artifacts may take 128 MiB. So only one pair is in memory at a time.
static PAIRS_IN_MEMORY: Semaphore = Semaphore::const_new(1);

pub(crate) enum ArtifactDifference<T> {
    Identical,
    Differs(T),
    /// The text says why the artifacts cannot be compared.
    Unavailable(String),
}

/// What the two sides kept of one file.
pub(crate) struct ArtifactPair {
    short_hashes: [String; 2],
    /// The error says why a side kept nothing at all.
    sides: Result<[Option<FileArtifacts>; 2], String>,
}

impl ArtifactPair {
    /// Returns the digests of the old and the new artifact of this kind, or says why there are not two.
    pub(crate) fn digests(&self, kind: ArtifactKind) -> Result<[&String; 2], String> {
        let sides = self.sides.as_ref().map_err(String::clone)?;
        let advice = match kind {
            ArtifactKind::Output => "Give the config's `command` an `{output}`.",
            ArtifactKind::Remarks => "Set the config's `remarks` to have them collected.",
        };
        let digest_of = |side: usize| {
            let hash = &self.short_hashes[side];
            let file = sides[side].as_ref().ok_or_else(|| format!("{hash} wrote nothing for this file."))?;
            file.digest(kind)
                .ok_or_else(|| format!("There is nothing of {hash}. {}", file.problem.as_deref().unwrap_or(advice)))
        };
        Ok([digest_of(0)?, digest_of(1)?])
    }
}

type ArtifactsByFile = HashMap<String, FileArtifacts>;

/// Returns what each side kept of the benchmark's files. The inner error says why a side kept nothing.
async fn kept_files(
    tracker: &Tracker,
    pair: &RunPair,
    benchmark: &str,
) -> Result<Result<[ArtifactsByFile; 2], String>> {
    let mut sides = [HashMap::new(), HashMap::new()];
    for (index, side) in sides.iter_mut().enumerate() {
        let hash = short_hash(&pair.commits[index].hash);
        match read_manifest(tracker, pair.project.id, &pair.runs[index]).await? {
            Manifest::Files(files) => {
                side.extend(
                    files.into_iter().filter(|file| file.benchmark == benchmark).map(|file| (file.file.clone(), file)),
                );
            }
            Manifest::Expired => {
                return Ok(Err(format!(
                    "The outputs of {hash} have expired. {}",
                    explain_retention(tracker, &pair.project.name)
                )));
            }
            Manifest::NeverUploaded => {
                return Ok(Err(format!(
                    "No outputs were uploaded for {hash}. Workers upload them for a config whose `command` writes \
                     `{{output}}`, unless `keep_outputs_days` is 0."
                )));
            }
        }
    }
    Ok(Ok(sides))
}

/// Returns the benchmark's files whose outputs are known to differ.
pub(crate) async fn files_with_changed_output(
    tracker: &Tracker,
    pair: &RunPair,
    benchmark: &str,
) -> Result<HashSet<String>> {
    let Ok([old, new]) = kept_files(tracker, pair, benchmark).await? else { return Ok(HashSet::new()) };
    let mut changed = HashSet::new();
    for (file, new_artifacts) in new {
        if let Some(old_digest) = old.get(&file).and_then(|artifacts| artifacts.digest(ArtifactKind::Output))
            && new_artifacts.digest(ArtifactKind::Output).is_some_and(|new_digest| new_digest != old_digest)
        {
            changed.insert(file);
        }
    }
    Ok(changed)
}

pub(crate) async fn artifact_pair(tracker: &Tracker, pair: &RunPair, name: &RowName) -> Result<ArtifactPair> {
    let sides = kept_files(tracker, pair, &name.benchmark).await?;
    Ok(ArtifactPair {
        short_hashes: pair.commits.each_ref().map(|commit| short_hash(&commit.hash).to_owned()),
        sides: sides.map(|sides| sides.map(|mut files| files.remove(name.file.as_ref()?))),
    })
}

/// Runs `compare` on the two artifacts of this kind, if they differ. An error of `compare` is shown to the reader.
async fn difference<T: Send + 'static>(
    tracker: &Tracker,
    pair: &RunPair,
    artifacts: &ArtifactPair,
    kind: ArtifactKind,
    compare: impl FnOnce(&[u8], &[u8]) -> Result<T> + Send + 'static,
) -> Result<ArtifactDifference<T>> {
    let [old_digest, new_digest] = match artifacts.digests(kind) {
        Ok([old, new]) if old == new => return Ok(ArtifactDifference::Identical),
        Ok(digests) => digests,
        Err(reason) => return Ok(ArtifactDifference::Unavailable(reason)),
    };
    let permit = PAIRS_IN_MEMORY.acquire().await?;
    let old = read_content(tracker, pair.project.id, old_digest).await?;
    let new = read_content(tracker, pair.project.id, new_digest).await?;
    let (Some(old), Some(new)) = (old, new) else {
        let retention = explain_retention(tracker, &pair.project.name);
        return Ok(ArtifactDifference::Unavailable(format!(
            "They differ, but one has expired or its upload failed. {retention}"
        )));
    };
    compute(move || {
        let _permit = permit;
        Ok(match compare(&old, &new) {
            Ok(difference) => ArtifactDifference::Differs(difference),
            Err(error) => {
                ArtifactDifference::Unavailable(format!("They differ, but cannot be compared here: {error:#}."))
            }
        })
    })
    .await
}

fn read_module(bytes: &[u8]) -> Result<ModuleText<'_>> {
    let text = str::from_utf8(bytes).ok().filter(|text| !text.contains('\0'));
    Ok(ModuleText::read(text.context("they are not text, as IR from `-S` is")?))
}

pub(crate) struct ChangedFunctions {
    pub changed: Vec<ChangedFunction>,
    /// How many functions the new side has in all.
    pub count: usize,
}

pub(crate) async fn changed_functions(
    tracker: &Tracker,
    pair: &RunPair,
    artifacts: &ArtifactPair,
) -> Result<ArtifactDifference<ChangedFunctions>> {
    let compare = |old: &[u8], new: &[u8]| {
        let (old, new) = (read_module(old)?, read_module(new)?);
        Ok(ChangedFunctions { changed: ir::changed_functions([&old, &new]), count: new.function_count() })
    };
    difference(tracker, pair, artifacts, ArtifactKind::Output, compare).await
}

/// Returns the name and the diff of the function whose [`ir::function_key`] is `key`, if there is such a function.
pub(crate) async fn function_diff(
    tracker: &Tracker,
    pair: &RunPair,
    artifacts: &ArtifactPair,
    key: String,
) -> Result<ArtifactDifference<Option<(String, Vec<DiffRow>)>>> {
    let compare = move |old: &[u8], new: &[u8]| {
        let (old, new) = (read_module(old)?, read_module(new)?);
        let Some(name) = new.name_of(&key).or(old.name_of(&key)) else { return Ok(None) };
        ensure!(
            old.bytes_of(name).max(new.bytes_of(name)) <= FUNCTION_BYTES,
            "the function is over {FUNCTION_BYTES} bytes long, so download the two outputs"
        );
        Ok(Some((name.to_owned(), ir::side_by_side([&old, &new], name))))
    };
    difference(tracker, pair, artifacts, ArtifactKind::Output, compare).await
}

/// Returns the remarks that are made more or less often on the new side, each with the difference.
pub(crate) async fn moved_remarks(
    tracker: &Tracker,
    pair: &RunPair,
    artifacts: &ArtifactPair,
) -> Result<ArtifactDifference<Vec<(Remark, i64)>>> {
    let compare = |old: &[u8], new: &[u8]| {
        let read = |bytes| read_remarks(bytes).context("they are not remarks in LLVM's YAML");
        Ok(model::moved_remarks([read(old)?, read(new)?]))
    };
    difference(tracker, pair, artifacts, ArtifactKind::Remarks, compare).await
}
