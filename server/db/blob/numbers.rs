//! Lists of numbers as sections of a blob. Every bit of a float comes back.
//!
//! A long list is compressed with pco, whose output starts with `p`. For a short list, pco's search for a model gains
//! nothing, and takes longer than all the other work of storing a small run. So a short list has a plain form:
//!
//! ```text
//! decimals: u8    width: u8    (value × 10^decimals: `width` bytes)…    little-endian
//! ```

use anyhow::Result;
use pco::data_types::Number;
use pco::{ChunkConfig, DeltaSpec, ModeSpec};

const LONGEST_PLAIN_LIST: usize = 64;
/// The factor for each number of decimals.
const SCALES: [f64; 10] = [1.0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9];
/// This value of `decimals` says that the list holds the bits of the floats themselves.
const RAW_BITS: u8 = SCALES.len() as u8;
/// On our data, higher levels save less than one byte in a hundred.
const COMPRESSION_LEVEL: usize = 4;

/// Packs ids or row numbers, which mostly rise by one.
pub(super) fn pack_ids<T: Number>(ids: &[T]) -> Result<Vec<u8>> {
    compress(
        ids,
        ChunkConfig::default().with_mode_spec(ModeSpec::Classic).with_delta_spec(DeltaSpec::TryConsecutive(1)),
    )
}

pub(super) fn decompress<T: Number>(section: &[u8]) -> Result<Vec<T>> {
    if section.is_empty() { Ok(Vec::new()) } else { Ok(pco::standalone::simple_decompress(section)?) }
}

fn compress<T: Number>(numbers: &[T], config: ChunkConfig) -> Result<Vec<u8>> {
    if numbers.is_empty() {
        return Ok(Vec::new());
    }
    Ok(pco::standalone::simple_compress(numbers, &config.with_compression_level(COMPRESSION_LEVEL))?)
}

fn scaled(value: f64, scale: f64) -> u64 {
    (value * scale + 0.5) as u64
}

/// The least number of decimals with which every value can be written exactly.
fn decimals_of(values: &[f64]) -> Option<usize> {
    let is_exact = |value: f64, scale: f64| (scaled(value, scale) as f64 / scale).to_bits() == value.to_bits();
    SCALES.iter().position(|&scale| values.iter().all(|&value| is_exact(value, scale)))
}

pub(super) fn pack_values(values: &[f64]) -> Result<Vec<u8>> {
    let decimals = decimals_of(values);
    if values.is_empty() || values.len() > LONGEST_PLAIN_LIST {
        let mode = decimals.map_or(ModeSpec::Auto, |decimals| ModeSpec::TryFloatMult(1.0 / SCALES[decimals]));
        return compress(values, ChunkConfig::default().with_mode_spec(mode).with_delta_spec(DeltaSpec::NoOp));
    }
    let integers = values.iter().map(|&value| match decimals {
        Some(decimals) => scaled(value, SCALES[decimals]),
        None => value.to_bits(),
    });
    let greatest = integers.clone().fold(1, u64::max);
    let width = greatest.ilog2() as usize / 8 + 1;
    let mut section = Vec::with_capacity(2 + width * values.len());
    section.extend([decimals.map_or(RAW_BITS, |decimals| decimals as u8), width as u8]);
    for integer in integers {
        section.extend(&integer.to_le_bytes()[..width]);
    }
    Ok(section)
}

pub(super) fn unpack_values(section: &[u8]) -> Result<Vec<f64>> {
    match plain_values(section) {
        Some(values) => Ok(values.collect()),
        None => decompress(section),
    }
}

/// Returns the values of a list that has the plain form, and `None` for any other list.
pub(super) fn plain_values(section: &[u8]) -> Option<impl Iterator<Item = f64>> {
    let &[decimals @ ..=RAW_BITS, width @ 1..=8, ref integers @ ..] = section else { return None };
    let read_value = move |bytes: &[u8]| {
        let integer = bytes.iter().rfold(0, |integer, &byte| integer << 8 | u64::from(byte));
        SCALES.get(usize::from(decimals)).map_or(f64::from_bits(integer), |scale| integer as f64 / scale)
    };
    Some(integers.chunks_exact(width.into()).map(read_value))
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
        for (kind, length) in
            kinds.iter().flat_map(|kind| (0..2 * LONGEST_PLAIN_LIST).map(move |length| (kind, length)))
        {
            let values = Vec::from_iter((0..length).map(|_| kind(&mut random)));
            let back = unpack_values(&pack_values(&values).unwrap()).unwrap();
            assert_eq!(format!("{back:?}"), format!("{values:?}"));
        }
    }
}
