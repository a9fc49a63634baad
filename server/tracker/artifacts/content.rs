//! Checking and unpacking stored content, which is compressed with zstd.

use std::collections::BTreeSet;
use std::io::Read;

use anyhow::Result;

use crate::formats::read_json;
use crate::model::{ErrorCode, FileArtifacts, Setup, content_digest, digest, is_content_digest, limits};
use crate::protocol::OutputOffer;
use crate::tracker::context::{check_name, check_text};

pub(crate) struct Content {
    /// The SHA-256 of the bytes before compression.
    pub digest: String,
    pub compressed: Vec<u8>,
}

/// This stops at the limit on an artifact's size, however small the compressed form is.
pub(super) fn decompress(compressed: &[u8]) -> Result<Vec<u8>> {
    // With room for all the bytes from the start, they are not copied as they grow.
    let announced_size = zstd::zstd_safe::get_frame_content_size(compressed).ok().flatten().unwrap_or(0);
    let mut bytes = Vec::with_capacity(announced_size.min(limits::OUTPUT_BYTES as u64) as usize + 1);
    let read = zstd::Decoder::new(compressed)?.take(limits::OUTPUT_BYTES as u64 + 1).read_to_end(&mut bytes);
    if let Err(error) = read {
        return Err(ErrorCode::Malformed.with_message(format!("the output is not compressed with zstd: {error}")));
    }
    if bytes.len() > limits::OUTPUT_BYTES {
        return Err(ErrorCode::TooLarge.with_message(format!("the output is over {} bytes", limits::OUTPUT_BYTES)));
    }
    Ok(bytes)
}

pub(crate) fn check_digest(digest: &str) -> Result<()> {
    if is_content_digest(digest) {
        return Ok(());
    }
    let shortened = format!("{digest:.80}");
    Err(ErrorCode::Invalid.with_message(format!("digest: {shortened:?} is not a SHA-256 in lower-case hex")))
}

/// Checks that the `compressed` bytes really have this `digest`.
pub(crate) fn check_content(digest: &str, compressed: &[u8]) -> Result<()> {
    check_digest(digest)?;
    let actual = content_digest(&decompress(compressed)?);
    if actual != digest {
        return Err(ErrorCode::Invalid.with_message(format!("digest: the output's SHA-256 is {actual}")));
    }
    Ok(())
}

/// A manifest is filed under this short digest of its run's setup.
pub(super) fn setup_digest(setup: &Setup) -> Result<String> {
    Ok(format!("{:.16}", digest([serde_json::to_vec(setup)?])))
}

/// A worker's list of the artifacts of one run.
pub(super) struct CheckedOffer {
    pub config: String,
    pub setup_digest: String,
    pub manifest: Content,
    pub artifact_digests: Vec<String>,
}

pub(super) fn read_offer(body: &[u8]) -> Result<CheckedOffer> {
    let offer: OutputOffer = read_json(body)?;
    check_name("config", Some(&offer.config))?;
    if offer.files.len() > limits::RESULTS_PER_RUN {
        return Err(ErrorCode::TooLarge.with_message(format!("files: a run has at most {}", limits::RESULTS_PER_RUN)));
    }
    for file in &offer.files {
        check_text("problem", file.problem.as_deref())?;
    }
    let digests = BTreeSet::from_iter(offer.files.iter().flat_map(FileArtifacts::digests).cloned());
    for digest in &digests {
        check_digest(digest)?;
    }
    let manifest = serde_json::to_vec(&offer.files)?;
    Ok(CheckedOffer {
        config: offer.config,
        setup_digest: setup_digest(&offer.setup)?,
        manifest: Content {
            digest: content_digest(&manifest),
            compressed: zstd::bulk::compress(&manifest, zstd::DEFAULT_COMPRESSION_LEVEL)?,
        },
        artifact_digests: Vec::from_iter(digests),
    })
}
