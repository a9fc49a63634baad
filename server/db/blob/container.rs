//! The container of every stored blob: a format version, a CRC-32, and sections that can be decoded one by one.
//!
//! ```text
//! version: u8    crc of the rest: u32    (length: u32, bytes)…        little-endian
//! ```

use anyhow::{Context, Result, ensure};
use serde::Serialize;
use serde::de::DeserializeOwned;

/// Format 1 had no plain form for short lists of numbers, and no layout in a run's totals. Format 2 did not say in the
/// totals how well the counts repeat, and recorded no programs.
const VERSION: u8 = 3;
/// The version and the checksum.
const HEADER_BYTES: usize = 5;
const LENGTH_BYTES: usize = 4;

pub(super) fn join(sections: &[Vec<u8>]) -> Result<Vec<u8>> {
    let section_bytes: usize = sections.iter().map(|section| LENGTH_BYTES + section.len()).sum();
    let mut blob = Vec::with_capacity(HEADER_BYTES + section_bytes);
    blob.extend([VERSION, 0, 0, 0, 0]);
    for section in sections {
        blob.extend(u32::try_from(section.len())?.to_le_bytes());
        blob.extend(section);
    }
    let crc = crc32fast::hash(&blob[HEADER_BYTES..]);
    blob[1..HEADER_BYTES].copy_from_slice(&crc.to_le_bytes());
    Ok(blob)
}

pub(super) fn split(blob: &[u8]) -> Result<Vec<&[u8]>> {
    let (&[version, crc @ ..], mut rest) = blob.split_first_chunk::<HEADER_BYTES>().context("the blob is cut short")?;
    ensure!((1..=VERSION).contains(&version), "the blob has format {version}, and this version reads up to {VERSION}");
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

/// Whether the blob has a known version and the right checksum.
pub(crate) fn is_intact(blob: &[u8]) -> bool {
    split(blob).is_ok()
}

pub(super) fn split_exactly<const N: usize>(blob: &[u8]) -> Result<[&[u8]; N]> {
    split(blob)?.try_into().ok().with_context(|| format!("the blob does not have {N} sections"))
}

pub(super) fn pack_value(value: &impl Serialize) -> Result<Vec<u8>> {
    Ok(zstd::bulk::compress(&rmp_serde::to_vec(value)?, zstd::DEFAULT_COMPRESSION_LEVEL)?)
}

pub(super) fn unpack_value<T: DeserializeOwned>(section: &[u8]) -> Result<T> {
    Ok(rmp_serde::from_slice(&zstd::decode_all(section)?)?)
}
