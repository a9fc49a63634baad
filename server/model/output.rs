//! What a compiler wrote besides its metrics: outputs, known by their digests, and remarks.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use sha2::Digest;

/// The SHA-256 of `bytes` in hex, as `sha256sum` prints it.
pub(crate) fn content_digest(bytes: &[u8]) -> String {
    hex::encode(sha2::Sha256::digest(bytes))
}

pub(crate) fn is_content_digest(text: &str) -> bool {
    text.len() == 64 && text.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'))
}

/// What was kept of one file of a run.
#[derive(Clone, Debug, Default, Serialize, Deserialize, utoipa::ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct FileOutputs {
    pub benchmark: String,
    pub file: String,
    /// The SHA-256 of the output.
    pub output: Option<String>,
    /// The SHA-256 of the remarks.
    pub remarks: Option<String>,
    /// Why one of them is missing.
    pub problem: Option<String>,
}

impl FileOutputs {
    pub(crate) fn digests(&self) -> impl Iterator<Item = &String> {
        self.output.iter().chain(&self.remarks)
    }
}

/// What a pass said that it did, or did not do.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Remark {
    pub function: String,
    pub pass: String,
    /// The file's name without its folders, the line and the column.
    pub place: (String, u64, u64),
    /// `Passed`, `Missed` or `Analysis`.
    pub kind: String,
    pub name: String,
    pub message: String,
}

/// The remarks that are made more or less often on the new side, each with the difference.
pub(crate) fn moved_remarks([old, new]: [Vec<Remark>; 2]) -> Vec<(Remark, i64)> {
    let mut counts = BTreeMap::new();
    for (remarks, step) in [(old, -1), (new, 1)] {
        remarks.into_iter().for_each(|remark| *counts.entry(remark).or_insert(0) += step);
    }
    counts.into_iter().filter(|(_, count)| *count != 0).collect()
}
