//! Artifacts: the files that a compiler writes besides its metrics. An artifact is known by the digest of its content.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use sha2::Digest;

/// The SHA-256 of `bytes` in hex, as `sha256sum` prints it.
pub(crate) fn content_digest(bytes: &[u8]) -> String {
    hex::encode(sha2::Sha256::digest(bytes))
}

pub(crate) fn is_content_digest(text: &str) -> bool {
    const SHA_256_DIGITS: usize = 64;
    text.len() == SHA_256_DIGITS && text.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'))
}

/// To add a kind, add a variant here and a field to [`FileArtifacts`], and produce the file in `measure/artifacts.rs`.
/// Collecting and uploading are the same for every kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ArtifactKind {
    /// The file that the compiler wrote to `{output}`.
    Output,
    /// The optimization remarks that the compiler wrote to `{remarks}`.
    Remarks,
    /// The compiler's instructions by function, which the meter `cachegrind` finds on the way.
    Profile,
}

impl ArtifactKind {
    pub(crate) const ALL: [ArtifactKind; 3] = [ArtifactKind::Output, ArtifactKind::Remarks, ArtifactKind::Profile];

    /// The words that introduce the reason why an artifact of this kind is missing.
    pub(crate) fn not_kept_message(self) -> &'static str {
        match self {
            ArtifactKind::Output => "The output was not kept",
            ArtifactKind::Remarks => "The remarks were not kept",
            ArtifactKind::Profile => "The profile was not kept",
        }
    }
}

/// What was kept of one file of a run.
#[derive(Clone, Debug, Default, Serialize, Deserialize, utoipa::ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = FileOutputs)]
pub(crate) struct FileArtifacts {
    pub benchmark: String,
    pub file: String,
    /// The SHA-256 of the output.
    pub output: Option<String>,
    /// The SHA-256 of the remarks.
    pub remarks: Option<String>,
    /// The SHA-256 of the profile.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub profile: Option<String>,
    /// Why one of them is missing.
    pub problem: Option<String>,
}

impl FileArtifacts {
    pub(crate) fn digest(&self, kind: ArtifactKind) -> Option<&String> {
        match kind {
            ArtifactKind::Output => self.output.as_ref(),
            ArtifactKind::Remarks => self.remarks.as_ref(),
            ArtifactKind::Profile => self.profile.as_ref(),
        }
    }

    pub(crate) fn set_digest(&mut self, kind: ArtifactKind, digest: String) {
        match kind {
            ArtifactKind::Output => self.output = Some(digest),
            ArtifactKind::Remarks => self.remarks = Some(digest),
            ArtifactKind::Profile => self.profile = Some(digest),
        }
    }

    /// The digests of all the artifacts that were kept.
    pub(crate) fn digests(&self) -> impl Iterator<Item = &String> {
        ArtifactKind::ALL.into_iter().filter_map(|kind| self.digest(kind))
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct SourceLocation {
    /// The file's name without its folders.
    pub file: String,
    pub line: u64,
    pub column: u64,
}

/// What a pass said that it did, or did not do.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Remark {
    pub function: String,
    pub pass: String,
    pub location: SourceLocation,
    /// `Passed`, `Missed` or `Analysis`.
    pub kind: String,
    pub name: String,
    pub message: String,
}

/// Returns the remarks whose number differs between the two sides, each with the new count minus the old count.
pub(crate) fn moved_remarks([old, new]: [Vec<Remark>; 2]) -> Vec<(Remark, i64)> {
    let mut differences = BTreeMap::new();
    for remark in old {
        *differences.entry(remark).or_insert(0) -= 1;
    }
    for remark in new {
        *differences.entry(remark).or_insert(0) += 1;
    }
    differences.into_iter().filter(|(_, difference)| *difference != 0).collect()
}
