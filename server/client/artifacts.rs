//! The routes by which a worker uploads artifacts. They go by digest, so they are the same for every kind of artifact.

use anyhow::Result;
use reqwest::Method;

use super::connection::{Client, parse};
use crate::model::Attempt;
use crate::protocol::{OutputOffer, WantedOutputs};

impl Client {
    /// Tells the server which artifacts a run has. The reply lists the digests that the server lacks.
    pub(crate) async fn offer_artifacts(&self, attempt: Attempt, offer: &OutputOffer) -> Result<WantedOutputs> {
        parse(self.send(self.attempt_request(Method::POST, attempt, &["outputs"]).json(offer)).await?).await
    }

    /// The caller has compressed `body` with zstd.
    pub(crate) async fn upload_artifact(&self, attempt: Attempt, digest: &str, body: Vec<u8>) -> Result<()> {
        self.send(self.attempt_request(Method::PUT, attempt, &["outputs", digest]).body(body)).await.map(drop)
    }
}
