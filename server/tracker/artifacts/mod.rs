//! Artifacts: the files that a compiler writes besides its metrics. Every kind is uploaded, stored and expired alike.
//!
//! An artifact is stored once, as *content* under its digest. A run's *manifest* lists the artifacts of its files. It is
//! stored as content too, so runs that wrote the same cost one small row each. Artifacts arrive before their run, and
//! nothing else depends on them.

mod content;
mod contents;
mod differences;
mod growth;
pub(super) mod sql;
mod storage;
mod tools;

pub(super) use content::{check_content, check_digest};
pub(crate) use contents::ArtifactDifference;
pub(super) use contents::compare_contents;
pub(crate) use differences::{
    ArtifactPair, FunctionDiff, artifact_pair, changed_functions, files_with_changed_output, function_diff,
    moved_remarks,
};
pub(crate) use growth::{Growth, function_growth};
pub(super) use storage::expire_artifacts;
pub(crate) use storage::{compressed_artifact, offer_artifacts, upload_artifact};
