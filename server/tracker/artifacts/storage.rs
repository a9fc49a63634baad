//! Taking in the artifacts that workers upload, reading them back, and letting them expire.

use std::collections::HashSet;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};

use super::content::{Content, check_content, check_digest, decompress, read_offer, setup_digest};
use super::sql::{self, JobUploads, ManifestKey};
use crate::db::Connection;
use crate::model::{Attempt, ErrorCode, FileArtifacts, ProjectId, Stream, limits};
use crate::protocol::WantedOutputs;
use crate::tracker::auth::Principal;
use crate::tracker::context::{Tracker, compute};
use crate::tracker::runs::RunHeader;
use crate::tracker::{jobs, projects};

const DAY: Duration = Duration::from_secs(24 * 3600);
/// The time of last use may lag by this much, which spares most offers a write to every row.
const LAST_USE_SLACK: Duration = Duration::from_secs(3600);
/// This bounds how long one step of expiry keeps other writers waiting.
const EXPIRED_PER_BATCH: usize = 200;

/// Stores `content` and counts it against the job's allowance. The attempt must still hold the job.
async fn store_upload(
    tracker: &Tracker,
    db: &Connection,
    project: ProjectId,
    attempt: Attempt,
    content: &Content,
) -> Result<JobUploads> {
    let uploads =
        sql::count_upload(db, attempt, content.compressed.len()).await?.ok_or_else(|| jobs::superseded(attempt))?;
    if uploads.bytes as u64 > limits::UPLOADED_BYTES_PER_JOB {
        let message =
            format!("job {} has uploaded its {} bytes of outputs", attempt.job, limits::UPLOADED_BYTES_PER_JOB);
        return Err(ErrorCode::TooLarge.with_message(message));
    }
    sql::insert_content(db, project, &content.digest, &content.compressed, tracker.now()).await?;
    Ok(uploads)
}

/// Stores the manifest of a run, and answers which of its artifacts the worker must upload.
pub(crate) async fn offer_artifacts(
    tracker: &Tracker,
    principal: Principal,
    attempt: Attempt,
    body: Vec<u8>,
) -> Result<WantedOutputs> {
    let project = jobs::authorize_attempt(tracker, principal, attempt).await?.id;
    let offer = compute(move || read_offer(&body)).await?;

    let (transaction, _) = projects::lock(tracker, project).await?;
    let JobUploads { commit, machine, .. } =
        store_upload(tracker, &transaction, project, attempt, &offer.manifest).await?;
    let key =
        ManifestKey { commit, stream: Stream { config: offer.config, machine }, setup_digest: offer.setup_digest };
    sql::upsert_manifest(&transaction, &key, &offer.manifest.digest).await?;
    let mut digests = offer.artifact_digests;
    digests.push(offer.manifest.digest);
    sql::mark_used(&transaction, project, &digests, tracker.now(), tracker.now() - LAST_USE_SLACK).await?;
    let stored = HashSet::<String>::from_iter(sql::stored_digests(&transaction, project, &digests).await?);
    transaction.commit().await?;

    digests.retain(|digest| !stored.contains(digest));
    Ok(WantedOutputs { missing: digests })
}

pub(crate) async fn upload_artifact(
    tracker: &Tracker,
    principal: Principal,
    attempt: Attempt,
    digest: String,
    compressed: Vec<u8>,
) -> Result<()> {
    let project = jobs::authorize_attempt(tracker, principal, attempt).await?.id;
    let content = compute(move || check_content(&digest, &compressed).map(|()| Content { digest, compressed })).await?;
    let (transaction, _) = projects::lock(tracker, project).await?;
    store_upload(tracker, &transaction, project, attempt, &content).await?;
    transaction.commit().await
}

/// Returns an artifact as it is stored, compressed with zstd.
pub(crate) async fn compressed_artifact(tracker: &Tracker, project: &str, digest: &str) -> Result<Vec<u8>> {
    let id = projects::get(tracker, project).await?.id;
    check_digest(digest)?;
    sql::compressed_content(tracker.reader(), id, digest).await?.ok_or_else(|| {
        ErrorCode::NotFound.with_message(format!("this output is not stored. {}", explain_retention(tracker, project)))
    })
}

/// Says why an artifact may be gone, and how to get it back.
pub(super) fn explain_retention(tracker: &Tracker, project: &str) -> String {
    match tracker.settings.projects.get(project).map(|settings| settings.keep_outputs_days) {
        None | Some(0) => "Set `keep_outputs_days` in the project's settings to have outputs kept.".into(),
        Some(days) => format!(
            "Outputs expire {days} days after a commit last wrote them (`keep_outputs_days`). \
             Ask for both commits in the queue to have them written again."
        ),
    }
}

pub(super) async fn read_content(tracker: &Tracker, project: ProjectId, digest: &str) -> Result<Option<Vec<u8>>> {
    let Some(compressed) = sql::compressed_content(tracker.reader(), project, digest).await? else { return Ok(None) };
    // Damage in the database is not the request's fault, so the error must not stay an API error.
    compute(move || decompress(&compressed).map(Some).map_err(|error| anyhow!("a stored output is damaged: {error}")))
        .await
}

pub(super) enum Manifest {
    NeverUploaded,
    Expired,
    Files(Vec<FileArtifacts>),
}

pub(super) async fn read_manifest(tracker: &Tracker, project: ProjectId, run: &RunHeader) -> Result<Manifest> {
    let key =
        ManifestKey { commit: run.commit, stream: Stream::clone(&run.stream), setup_digest: setup_digest(&run.setup)? };
    let Some(digest) = sql::manifest_digest(tracker.reader(), &key).await? else { return Ok(Manifest::NeverUploaded) };
    let Some(bytes) = read_content(tracker, project, &digest).await? else { return Ok(Manifest::Expired) };
    compute(move || serde_json::from_slice(&bytes).map(Manifest::Files).context("a stored manifest is damaged")).await
}

/// Deletes the content that no run has written for as long as its project keeps artifacts.
pub(crate) async fn expire_artifacts(tracker: &Tracker) -> Result<()> {
    for (name, settings) in &tracker.settings.projects {
        let project = projects::get(tracker, name).await?.id;
        let cutoff = match settings.keep_outputs_days {
            0 => tracker.now() + Duration::from_secs(1),
            days => tracker.now() - DAY * days as u32 - LAST_USE_SLACK,
        };
        while sql::has_content_used_before(tracker.reader(), project, cutoff).await? {
            let (transaction, _) = projects::lock(tracker, project).await?;
            sql::delete_content_used_before(&transaction, project, cutoff, EXPIRED_PER_BATCH).await?;
            transaction.commit().await?;
        }
    }
    Ok(())
}
