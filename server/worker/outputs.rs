//! Uploading the outputs of a job's runs that the server does not have yet.

use std::time::Duration;

use anyhow::{Context, Result};

use super::Status;
use crate::client::{Client, Rejection};
use crate::measure::Keeper;
use crate::model::{Attempt, Run, limits};
use crate::protocol::OutputOffer;

/// The measurements wait no longer than this for their outputs.
const PATIENCE: Duration = Duration::from_secs(600);
const TRIES: u32 = 3;

/// Only logs what goes wrong: the runs are worth more than their outputs, and go out either way.
pub(super) async fn upload(client: &Client, attempt: Attempt, keeper: &Keeper, runs: &[Run], status: &Status) {
    let all = async {
        for run in runs {
            let (config, setup) = (run.stream.config.clone(), run.setup.clone());
            let offer = OutputOffer { files: keeper.take(&config), config, setup };
            if !offer.files.is_empty()
                && let Err(error) = persist(client, attempt, keeper, &offer, status).await
            {
                tracing::warn!("cannot upload the outputs of job {} in {}: {error:#}", attempt.job, offer.config);
            }
        }
    };
    if tokio::time::timeout(PATIENCE, all).await.is_err() {
        tracing::warn!("the outputs of job {} were not all uploaded within {} s", attempt.job, PATIENCE.as_secs());
    }
}

/// Each try goes on where the last one stopped, since the server names only what it still lacks.
async fn persist(
    client: &Client,
    attempt: Attempt,
    keeper: &Keeper,
    offer: &OutputOffer,
    status: &Status,
) -> Result<()> {
    for _ in 1..TRIES {
        match send(client, attempt, keeper, offer, status).await {
            Err(error) if !error.is::<Rejection>() => tokio::time::sleep(super::RETRY_WAIT).await,
            answer => return answer,
        }
    }
    send(client, attempt, keeper, offer, status).await
}

async fn send(client: &Client, attempt: Attempt, keeper: &Keeper, offer: &OutputOffer, status: &Status) -> Result<()> {
    let mut missing = client.offer_outputs(attempt, offer).await?.missing;
    missing.retain(|digest| crate::model::is_content_digest(digest));
    for (digest, done) in missing.iter().zip(0..) {
        status.set("uploading outputs", done, missing.len() as u64);
        let path = keeper.path(digest);
        let compress = move || zstd::bulk::compress(&std::fs::read(path)?, zstd::DEFAULT_COMPRESSION_LEVEL);
        let body = tokio::task::spawn_blocking(compress).await?.context("cannot compress an output")?;
        if body.len() <= limits::BODY_BYTES {
            client.upload_output(attempt, digest, body).await?;
        }
    }
    Ok(())
}
