//! How the artifacts of one file differ between two runs: which functions changed, and which remarks.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use anyhow::{Context, Result, ensure};

use super::contents::{ArtifactDifference, compare_contents};
use super::storage::{Manifest, explain_retention, read_manifest};
use super::tools::disassemble;
use crate::analysis::output::{
    ChangedFunctions, DiffRow, FUNCTION_BYTES, ModuleText, Output, function_key, side_by_side,
};
use crate::formats::read_remarks;
use crate::model::{self, ArtifactKind, FileArtifacts, Remark, RowName, short_hash};
use crate::tracker::comparisons::RunPair;
use crate::tracker::context::Tracker;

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
            ArtifactKind::Profile => "Only the meter `cachegrind` keeps a profile of every file.",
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

type ArtifactsByFile = HashMap<RowName, FileArtifacts>;

/// Returns what each side kept of its files. The inner error says why a side kept nothing.
pub(super) async fn kept_files(tracker: &Tracker, pair: &RunPair) -> Result<Result<[ArtifactsByFile; 2], String>> {
    let mut sides = [HashMap::new(), HashMap::new()];
    for (index, side) in sides.iter_mut().enumerate() {
        let hash = short_hash(&pair.commits[index].hash);
        match read_manifest(tracker, pair.project.id, &pair.runs[index]).await? {
            Manifest::Files(files) => {
                side.extend(files.into_iter().map(|file| (RowName::new(&file.benchmark, &file.file), file)));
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
    let Ok(kept) = kept_files(tracker, pair).await? else { return Ok(HashSet::new()) };
    let names = changed_outputs(&kept).map(|(name, _)| name).filter(|name| name.benchmark == benchmark);
    Ok(names.filter_map(|name| name.file.clone()).collect())
}

/// Yields the files whose outputs differ, each with the digests of the two outputs.
pub(super) fn changed_outputs([old, new]: &[ArtifactsByFile; 2]) -> impl Iterator<Item = (&RowName, [&String; 2])> {
    let both =
        new.iter().filter_map(|(name, new)| Some((name, [old.get(name)?.output.as_ref()?, new.output.as_ref()?])));
    both.filter(|(_, [old, new])| old != new)
}

pub(crate) async fn artifact_pair(tracker: &Tracker, pair: &RunPair, name: &RowName) -> Result<ArtifactPair> {
    let sides = kept_files(tracker, pair).await?;
    Ok(ArtifactPair {
        short_hashes: pair.commits.each_ref().map(|commit| short_hash(&commit.hash).to_owned()),
        sides: sides.map(|sides| sides.map(|mut files| files.remove(name))),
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
    match artifacts.digests(kind) {
        Ok([old, new]) if old == new => Ok(ArtifactDifference::Identical),
        Ok(digests) => compare_contents(tracker, &pair.project, digests, compare).await,
        Err(reason) => Ok(ArtifactDifference::Unavailable(reason)),
    }
}

pub(crate) async fn changed_functions(
    tracker: &Tracker,
    pair: &RunPair,
    artifacts: &ArtifactPair,
) -> Result<ArtifactDifference<ChangedFunctions>> {
    let compare = |old: &[u8], new: &[u8]| Output::read(new)?.changes_since(&Output::read(old)?);
    difference(tracker, pair, artifacts, ArtifactKind::Output, compare).await
}

pub(crate) struct FunctionDiff {
    pub name: String,
    pub rows: Vec<DiffRow>,
}

/// Returns the diff of the function whose [`function_key`] is `key`, if there is such a function.
pub(crate) async fn function_diff(
    tracker: &Tracker,
    pair: &RunPair,
    artifacts: &ArtifactPair,
    key: String,
) -> Result<ArtifactDifference<Option<FunctionDiff>>> {
    let compare = move |old: &[u8], new: &[u8]| {
        let texts = [text_with(&key, old)?, text_with(&key, new)?];
        let [old, new] = texts.each_ref().map(|text| ModuleText::read(text));
        let Some(name) = new.name_of(&key).or(old.name_of(&key)) else { return Ok(None) };
        ensure!(
            old.bytes_of(name).max(new.bytes_of(name)) <= FUNCTION_BYTES,
            "the function is over {FUNCTION_BYTES} bytes long, so download the two outputs"
        );
        Ok(Some(FunctionDiff { name: name.to_owned(), rows: side_by_side([&old, &new], name) }))
    };
    difference(tracker, pair, artifacts, ArtifactKind::Output, compare).await
}

/// Returns a text that holds the function with this `key`, if the output has it. Of an object file, only that function is
/// disassembled.
fn text_with<'a>(key: &str, output: &'a [u8]) -> Result<Cow<'a, str>> {
    match Output::read(output)? {
        Output::Text(text) => Ok(text.into()),
        Output::Object(symbols) => match symbols.keys().find(|name| function_key(name) == key) {
            Some(symbol) => Ok(disassemble(output, symbol)?.into()),
            None => Ok("".into()),
        },
    }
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
