//! A worker's calls that upload outputs.

use anyhow::Result;
use reqwest::Method;

use super::{Client, parse};
use crate::model::Attempt;
use crate::protocol::{OutputOffer, WantedOutputs};

impl Client {
    pub(crate) async fn offer_outputs(&self, attempt: Attempt, offer: &OutputOffer) -> Result<WantedOutputs> {
        parse(self.send(self.about(attempt, "outputs").json(offer)).await?).await
    }

    /// `body` is compressed with zstd.
    pub(crate) async fn upload_output(&self, attempt: Attempt, digest: &str, body: Vec<u8>) -> Result<()> {
        let path = ["leases", &attempt.job.to_string(), &attempt.number.to_string(), "outputs", digest];
        self.send(self.request_to(Method::PUT, &path).body(body)).await.map(drop)
    }
}
