//! A run's fingerprint tells it from runs of another setup or layout. Neighbouring runs with the same fingerprint can be
//! compared from the series alone.
//!
//! A fingerprint is 48 bits of a digest, held in a float so that it can be stored as one more series. Without
//! fingerprints, the scale benchmark's history page takes 17 times as long.

use sha2::{Digest, Sha256};

use crate::model::{INSTRUCTIONS, Repeatability, Results, ShapeId};
use crate::tracker::runs::RunLayout;

const DIGEST_BYTES: usize = 6;

/// The sign is negative for a run whose counts were found to repeat exactly.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Fingerprint(pub(super) f64);

impl Fingerprint {
    /// This marks a run for which the series do not hold all that a comparison needs.
    pub(super) const NONE: Fingerprint = Fingerprint(0.0);

    /// `setup` is the run's setup as JSON.
    pub(super) fn of(setup: &str, shape: ShapeId, totals: &Results) -> Fingerprint {
        let Some(RunLayout { shape, checksum: Some(checksum) }) = RunLayout::of(shape, totals) else {
            return Fingerprint::NONE;
        };
        if totals.is_wide() || !totals.programs.is_empty() {
            return Fingerprint::NONE;
        }
        let digest = Sha256::new().chain_update(setup).chain_update(shape.0.to_le_bytes());
        let digest = digest.chain_update(checksum.to_le_bytes()).finalize();
        // The number starts from 1, so that it is never zero.
        let number = digest[..DIGEST_BYTES].iter().fold(1.0, |number, &byte| number * 256.0 + f64::from(byte));
        match totals.repeatability_of_files.get(INSTRUCTIONS) {
            None => Fingerprint(number),
            Some(Repeatability::Steady) => Fingerprint(-number),
            Some(Repeatability::Varying(_)) => Fingerprint::NONE,
        }
    }

    /// Whether the series hold all that is needed to compare two runs with this fingerprint.
    pub(crate) fn series_suffice(self) -> bool {
        self != Fingerprint::NONE
    }

    pub(crate) fn has_steady_counts(self) -> bool {
        self.0 < 0.0
    }
}
