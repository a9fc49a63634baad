//! Uploads those artifacts of a job's runs that the server does not have yet. Every kind of artifact is a file that is
//! known by its digest, so the upload is the same for all kinds.

use std::time::Duration;

use anyhow::{Context, Result};
use backon::Retryable;

use super::retry;
use super::status::JobStatus;
use crate::client::{Client, is_transient};
use crate::measure::ArtifactCollector;
use crate::model::{Attempt, Run, is_content_digest, limits};
use crate::protocol::OutputOffer;

/// The report of a job's runs waits no longer than this for the upload of their artifacts.
const UPLOAD_TIMEOUT: Duration = Duration::from_secs(600);

/// Errors are only logged, because the runs are worth more than their artifacts and are reported in any case.
pub(super) async fn upload(
    client: &Client,
    attempt: Attempt,
    collector: &ArtifactCollector,
    runs: &[Run],
    status: &JobStatus,
) {
    let upload_all = async {
        for run in runs {
            let config = &run.stream.config;
            let offer = OutputOffer { files: collector.take(config), config: config.clone(), setup: run.setup.clone() };
            if offer.files.is_empty() {
                continue;
            }
            // Each try continues where the last try stopped, since the server asks only for what it still lacks.
            let try_once = || upload_missing(client, attempt, collector, &offer, status);
            if let Err(error) = try_once.retry(retry::ARTIFACT_UPLOAD).when(is_transient).await {
                tracing::warn!("cannot upload the outputs of job {} in {config}: {error:#}", attempt.job);
            }
        }
    };
    if tokio::time::timeout(UPLOAD_TIMEOUT, upload_all).await.is_err() {
        let seconds = UPLOAD_TIMEOUT.as_secs();
        tracing::warn!("the outputs of job {} were not all uploaded within {seconds} s", attempt.job);
    }
}

async fn upload_missing(
    client: &Client,
    attempt: Attempt,
    collector: &ArtifactCollector,
    offer: &OutputOffer,
    status: &JobStatus,
) -> Result<()> {
    let mut missing = client.offer_artifacts(attempt, offer).await?.missing;
    missing.retain(|digest| is_content_digest(digest));
    for (digest, done) in missing.iter().zip(0..) {
        status.set("uploading outputs", done, missing.len() as u64);
        let path = collector.path(digest);
        let compress = move || zstd::bulk::compress(&std::fs::read(path)?, zstd::DEFAULT_COMPRESSION_LEVEL);
        let body = tokio::task::spawn_blocking(compress).await?.context("cannot compress an output")?;
        if body.len() <= limits::BODY_BYTES {
            client.upload_artifact(attempt, digest, body).await?;
        }
    }
    Ok(())
}
