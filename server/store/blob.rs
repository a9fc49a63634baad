//! The container of every stored blob: a format version, a CRC-32, and sections that can be decoded one by one.
//!
//! ```text
//! version: u8    crc of the rest: u32    (length: u32, bytes)…        little-endian
//! ```

use anyhow::{Context, Result, ensure};
use pco::data_types::Number;
use serde::Serialize;
use serde::de::DeserializeOwned;

const VERSION: u8 = 1;

pub(super) fn join(sections: &[Vec<u8>]) -> Result<Vec<u8>> {
    let mut body = Vec::new();
    for section in sections {
        body.extend(u32::try_from(section.len())?.to_le_bytes());
        body.extend(section);
    }
    Ok([&[VERSION][..], &crc32fast::hash(&body).to_le_bytes(), &body].concat())
}

pub(super) fn split(blob: &[u8]) -> Result<Vec<&[u8]>> {
    let (&[version, crc @ ..], mut rest) = blob.split_first_chunk::<5>().context("the blob is cut short")?;
    ensure!(version == VERSION, "the blob has format {version}, and this version reads format {VERSION}");
    ensure!(u32::from_le_bytes(crc) == crc32fast::hash(rest), "the blob's checksum is wrong");
    let mut sections = Vec::new();
    while let Some((&length, tail)) = rest.split_first_chunk() {
        let section;
        (section, rest) =
            tail.split_at_checked(u32::from_le_bytes(length) as usize).context("a section is cut short")?;
        sections.push(section);
    }
    Ok(sections)
}

pub(super) fn split_exactly<const N: usize>(blob: &[u8]) -> Result<[&[u8]; N]> {
    split(blob)?.try_into().ok().with_context(|| format!("the blob does not have {N} sections"))
}

/// Compresses without loss: every bit of a float comes back.
pub(super) fn pack_numbers<T: Number>(numbers: &[T]) -> Result<Vec<u8>> {
    if numbers.is_empty() {
        return Ok(Vec::new());
    }
    Ok(pco::standalone::simple_compress(numbers, &pco::ChunkConfig::default())?)
}

pub(super) fn unpack_numbers<T: Number>(section: &[u8]) -> Result<Vec<T>> {
    if section.is_empty() { Ok(Vec::new()) } else { Ok(pco::standalone::simple_decompress(section)?) }
}

pub(super) fn pack_text(value: &impl Serialize) -> Result<Vec<u8>> {
    Ok(zstd::bulk::compress(&rmp_serde::to_vec(value)?, zstd::DEFAULT_COMPRESSION_LEVEL)?)
}

pub(super) fn unpack_text<T: DeserializeOwned>(section: &[u8]) -> Result<T> {
    Ok(rmp_serde::from_slice(&zstd::decode_all(section)?)?)
}
