//! Loads two stored artifacts and compares them, within a bound on memory.

use anyhow::Result;
use tokio::sync::Semaphore;

use super::storage::{explain_retention, read_content};
use super::tools::bitcode_as_text;
use crate::tracker::context::{Tracker, compute};
use crate::tracker::projects::Project;

/// Anybody may ask for a difference, and two artifacts may take 128 MiB. So only one pair is in memory at a time.
static PAIRS_IN_MEMORY: Semaphore = Semaphore::const_new(1);

pub(crate) enum ArtifactDifference<T> {
    Identical,
    Differs(T),
    /// The text says why the artifacts cannot be compared.
    Unavailable(String),
}

/// Runs `compare` on the contents with these digests, on a thread that may block. Bitcode reaches it as text. An error of
/// `compare` is shown to the reader.
pub(in crate::tracker) async fn compare_contents<T: Send + 'static>(
    tracker: &Tracker,
    project: &Project,
    [old_digest, new_digest]: [&String; 2],
    compare: impl FnOnce(&[u8], &[u8]) -> Result<T> + Send + 'static,
) -> Result<ArtifactDifference<T>> {
    let permit = PAIRS_IN_MEMORY.acquire().await?;
    let old = read_content(tracker, project.id, old_digest).await?;
    let new = read_content(tracker, project.id, new_digest).await?;
    let (Some(old), Some(new)) = (old, new) else {
        let retention = explain_retention(tracker, &project.name);
        return Ok(ArtifactDifference::Unavailable(format!(
            "They differ, but one has expired or its upload failed. {retention}"
        )));
    };
    let compare = move || {
        let _permit = permit;
        compare(&bitcode_as_text(old)?, &bitcode_as_text(new)?)
    };
    Ok(match compute(|| Ok(compare())).await? {
        Ok(difference) => ArtifactDifference::Differs(difference),
        Err(error) => ArtifactDifference::Unavailable(format!("They differ, but cannot be compared here: {error:#}.")),
    })
}
