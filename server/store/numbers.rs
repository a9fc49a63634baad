//! Lists of numbers as sections of a blob. Every bit of a float comes back.
//!
//! A long list is compressed with pco, whose stream starts with `p`. Its search for a model takes longer than all else
//! that a run of a few benchmarks needs, and gains nothing on a short list, so that has a plain form:
//!
//! ```text
//! decimals: u8    width: u8    (value × 10^decimals: `width` bytes)…    little-endian
//! ```

use anyhow::Result;
use pco::data_types::Number;
use pco::{ChunkConfig, DeltaSpec, ModeSpec};

const SHORT: usize = 64;
const SCALES: [f64; 10] = [1.0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9];
/// In place of `decimals`, for the floats' own bits.
const BITS: u8 = SCALES.len() as u8;
/// On our data, higher levels save less than one byte in a hundred.
const LEVEL: usize = 4;

/// Ids, or rows, which mostly rise by one.
pub(super) fn pack_ids<T: Number>(ids: &[T]) -> Result<Vec<u8>> {
    compress(
        ids,
        ChunkConfig::default().with_mode_spec(ModeSpec::Classic).with_delta_spec(DeltaSpec::TryConsecutive(1)),
    )
}

pub(super) fn unpack_ids<T: Number>(section: &[u8]) -> Result<Vec<T>> {
    if section.is_empty() { Ok(Vec::new()) } else { Ok(pco::standalone::simple_decompress(section)?) }
}

fn compress<T: Number>(numbers: &[T], config: ChunkConfig) -> Result<Vec<u8>> {
    if numbers.is_empty() {
        return Ok(Vec::new());
    }
    Ok(pco::standalone::simple_compress(numbers, &config.with_compression_level(LEVEL))?)
}

fn scaled(value: f64, scale: f64) -> u64 {
    (value * scale + 0.5) as u64
}

pub(super) fn pack_values(values: &[f64]) -> Result<Vec<u8>> {
    let is_exact =
        |&scale: &f64| values.iter().all(|&value| (scaled(value, scale) as f64 / scale).to_bits() == value.to_bits());
    let decimals = SCALES.iter().position(is_exact);
    if values.is_empty() || values.len() > SHORT {
        let mode = decimals.map_or(ModeSpec::Auto, |decimals| ModeSpec::TryFloatMult(1.0 / SCALES[decimals]));
        return compress(values, ChunkConfig::default().with_mode_spec(mode).with_delta_spec(DeltaSpec::NoOp));
    }
    let numbers =
        || values.iter().map(|&value| decimals.map_or(value.to_bits(), |decimals| scaled(value, SCALES[decimals])));
    let width = numbers().max().unwrap_or(0).max(1).ilog2() as usize / 8 + 1;
    let mut section = Vec::with_capacity(2 + width * values.len());
    section.extend([decimals.map_or(BITS, |decimals| decimals as u8), width as u8]);
    numbers().for_each(|number| section.extend(&number.to_le_bytes()[..width]));
    Ok(section)
}

pub(super) fn unpack_values(section: &[u8]) -> Result<Vec<f64>> {
    plain_values(section).map_or_else(|| unpack_ids(section), |values| Ok(values.collect()))
}

/// The values of a list that has the plain form.
pub(super) fn plain_values(section: &[u8]) -> Option<impl Iterator<Item = f64>> {
    let &[decimals @ ..=BITS, width @ 1..=8, ref numbers @ ..] = section else { return None };
    let value = move |bytes: &[u8]| {
        let number = bytes.iter().rfold(0, |number, &byte| number << 8 | u64::from(byte));
        SCALES.get(usize::from(decimals)).map_or(f64::from_bits(number), |scale| number as f64 / scale)
    };
    Some(numbers.chunks_exact(width.into()).map(value))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_bit_comes_back_from_lists_of_every_kind_and_length() {
        let kinds: [fn(&mut fastrand::Rng) -> f64; 6] = [
            |random| (random.u64(..) >> random.u8(..64)) as f64,
            |random| random.u32(..) as f64 / SCALES[random.usize(..SCALES.len())],
            |random| random.u16(..) as f64 / 100.0,
            |random| f64::from_bits(random.u64(..0x7FF0 << 48)),
            |random| [0.0, -0.0, 1e100, -1.0, 18446744073709551616.0][random.usize(..5)],
            |_| 0.0,
        ];
        let mut random = fastrand::Rng::with_seed(1);
        for (kind, length) in kinds.iter().flat_map(|kind| (0..2 * SHORT).map(move |length| (kind, length))) {
            let values = Vec::from_iter((0..length).map(|_| kind(&mut random)));
            let back = unpack_values(&pack_values(&values).unwrap()).unwrap();
            assert_eq!(format!("{back:?}"), format!("{values:?}"));
        }
    }
}
