//! Taking in the outputs that workers upload, reading them back, and letting them expire.

use std::collections::BTreeSet;
use std::io::Read;

use anyhow::{Context, Result};

use super::{Principal, Service, check_name, check_text, compute};
use crate::formats::read_json;
use crate::model::{Attempt, ErrorCode, FileArtifacts, content_digest, is_content_digest, limits};
use crate::protocol::{OutputOffer, WantedOutputs};
use crate::store::{Content, RunHeader};

const DAY_SECONDS: i64 = 24 * 3600;

/// What is left of a run's outputs.
pub(super) enum Manifest {
    Never,
    Expired,
    Files(Vec<FileArtifacts>),
}

/// Stops at the limit, however small the compressed form is.
fn unpack(packed: &[u8]) -> Result<Vec<u8>> {
    // With room for all of it at once, it is not copied as it grows.
    let announced = zstd::zstd_safe::get_frame_content_size(packed).ok().flatten().unwrap_or(0);
    let mut bytes = Vec::with_capacity(announced.min(limits::OUTPUT_BYTES as u64) as usize + 1);
    let read = zstd::Decoder::new(packed)?.take(limits::OUTPUT_BYTES as u64 + 1).read_to_end(&mut bytes);
    read.map_err(|error| {
        ErrorCode::Malformed.with_message(format!("the output is not compressed with zstd: {error}"))
    })?;
    if bytes.len() > limits::OUTPUT_BYTES {
        return Err(ErrorCode::TooLarge.with_message(format!("the output is over {} bytes", limits::OUTPUT_BYTES)));
    }
    Ok(bytes)
}

fn check_digest(digest: &str) -> Result<()> {
    if is_content_digest(digest) {
        return Ok(());
    }
    Err(ErrorCode::Invalid
        .with_message(format!("digest: {:?} is not a SHA-256 in lower-case hex", format!("{digest:.80}"))))
}

pub(super) fn check_content(digest: &str, packed: &[u8]) -> Result<()> {
    check_digest(digest)?;
    match content_digest(&unpack(packed)?) {
        found if found == digest => Ok(()),
        found => Err(ErrorCode::Invalid.with_message(format!("digest: the output's SHA-256 is {found}"))),
    }
}

/// The offer, its manifest, and the digests in that.
fn read_offer(body: &[u8]) -> Result<(OutputOffer, Content, Vec<String>)> {
    let offer: OutputOffer = read_json(body)?;
    check_name("config", Some(&offer.config))?;
    if offer.files.len() > limits::RESULTS_PER_RUN {
        return Err(ErrorCode::TooLarge.with_message(format!("files: a run has at most {}", limits::RESULTS_PER_RUN)));
    }
    offer.files.iter().try_for_each(|file| check_text("problem", file.problem.as_ref()))?;
    let digests = BTreeSet::from_iter(offer.files.iter().flat_map(FileArtifacts::digests).cloned());
    digests.iter().try_for_each(|digest| check_digest(digest))?;
    let bytes = serde_json::to_vec(&offer.files)?;
    let packed = zstd::bulk::compress(&bytes, zstd::DEFAULT_COMPRESSION_LEVEL)?;
    Ok((offer, Content { digest: content_digest(&bytes), packed }, digests.into_iter().collect()))
}

impl Service {
    pub(crate) async fn offer_outputs(
        &self,
        principal: Principal,
        attempt: Attempt,
        body: Vec<u8>,
    ) -> Result<WantedOutputs> {
        let writer = self.writer_of(principal, attempt).await?;
        let (offer, manifest, digests) = compute(move || read_offer(&body)).await?;
        let run = (offer.config.as_str(), &offer.setup);
        Ok(WantedOutputs {
            missing: self.store.add_manifest((writer.project, attempt), run, &manifest, digests).await?,
        })
    }

    pub(crate) async fn add_output(
        &self,
        principal: Principal,
        attempt: Attempt,
        digest: String,
        packed: Vec<u8>,
    ) -> Result<()> {
        let writer = self.writer_of(principal, attempt).await?;
        let content = compute(move || check_content(&digest, &packed).map(|()| Content { digest, packed }));
        self.store.add_content(writer.project, attempt, &content.await?).await
    }

    /// Compressed with zstd.
    pub(crate) async fn packed_output(&self, project: &str, digest: &str) -> Result<Vec<u8>> {
        let id = self.project(project).await?.id;
        check_digest(digest)?;
        let gone =
            || ErrorCode::NotFound.with_message(format!("this output is not stored. {}", self.retention(project)));
        self.store.content(id, digest).await?.ok_or_else(gone)
    }

    /// Why an output may be gone, and how to get it back.
    pub(super) fn retention(&self, project: &str) -> String {
        match self.settings.projects.get(project).map(|settings| settings.keep_outputs_days) {
            None | Some(0) => "Set `keep_outputs_days` in the project's settings to have outputs kept.".into(),
            Some(days) => format!(
                "Outputs expire {days} days after a commit last wrote them (`keep_outputs_days`). \
                 Ask for both commits in the queue to have them written again."
            ),
        }
    }

    pub(super) async fn content(&self, project: i64, digest: &str) -> Result<Option<Vec<u8>>> {
        let packed = self.store.content(project, digest).await?;
        // Damage in the store is our fault, and not the request's.
        let unpack =
            |packed: Vec<u8>| unpack(&packed).map_err(|error| anyhow::anyhow!("a stored output is damaged: {error}"));
        compute(move || packed.map(unpack).transpose()).await
    }

    pub(super) async fn manifest(&self, project: i64, run: &RunHeader) -> Result<Manifest> {
        let Some(digest) = self.store.manifest_of(run).await? else { return Ok(Manifest::Never) };
        let Some(bytes) = self.content(project, &digest).await? else { return Ok(Manifest::Expired) };
        compute(move || serde_json::from_slice(&bytes).map(Manifest::Files).context("a stored manifest is damaged"))
            .await
    }

    pub(crate) async fn expire_outputs(&self) -> Result<()> {
        for (name, settings) in &self.settings.projects {
            let seconds = settings.keep_outputs_days as i64 * DAY_SECONDS;
            self.store.expire_contents(self.project(name).await?.id, seconds).await?;
        }
        Ok(())
    }
}
