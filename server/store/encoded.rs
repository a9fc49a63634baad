//! A run as the blobs that are stored.

use std::sync::Arc;

use anyhow::Result;

use super::packing::{self, Shape};
use crate::model::{Commit, Reason, Results, ResultsBuilder, Run, Stream, digest, limits};

/// A run compressed ahead of its transaction, which then holds the write lock only to write.
pub(crate) struct EncodedRun {
    pub commit: Commit,
    pub stream: Stream,
    pub(super) setup: String,
    pub(super) blobs: Blobs,
    pub(super) digest: String,
}

pub(super) struct Blobs {
    pub shape: Arc<[u8]>,
    pub totals: Vec<u8>,
    pub columns: Vec<u8>,
    pub has_values: bool,
}

impl Blobs {
    fn of(results: &Results, shape: Arc<[u8]>) -> Result<Blobs> {
        let most_samples =
            results.columns.values().flat_map(|column| column.cells()).map(|(_, samples)| samples.len()).max();
        if most_samples > Some(limits::SAMPLES_PER_VALUE)
            || results.names.len() > limits::RESULTS_PER_RUN
            || results.columns.len() > limits::METRICS_PER_RUN
        {
            return Err(Reason::TooLarge.because(format!(
                "results: merged, the run would pass its limit of {} results, {} metrics or {} samples a value",
                limits::RESULTS_PER_RUN,
                limits::METRICS_PER_RUN,
                limits::SAMPLES_PER_VALUE
            )));
        }
        Ok(Blobs {
            shape,
            totals: packing::pack(&results.totals())?,
            columns: packing::pack(results)?,
            has_values: results.failures.len() < results.names.len(),
        })
    }
}

pub(super) fn merge(parts: [(&[u8], &[u8]); 2]) -> Result<Blobs> {
    let mut builder = ResultsBuilder::default();
    for (shape, columns) in parts {
        builder.add_all(&packing::unpack(columns, &Shape::unpack(shape)?, &[])?);
    }
    let results = builder.finish();
    Blobs::of(&results, Shape::pack(&results)?.into())
}

/// Most runs of a submission have the shape of the one before, which is then packed once.
#[derive(Default)]
pub(crate) struct Encoder {
    last: Option<(Shape, Arc<[u8]>)>,
}

impl Encoder {
    fn shape(&mut self, results: &Results) -> Result<Arc<[u8]>> {
        let is_same =
            |(last, _): &&(Shape, _)| last.rows == results.names && last.metrics.iter().eq(results.columns.keys());
        if let Some((_, packed)) = self.last.as_ref().filter(is_same) {
            return Ok(packed.clone());
        }
        let shape = Shape { rows: results.names.clone(), metrics: results.columns.keys().cloned().collect() };
        Ok(self.last.insert((shape, Shape::pack(results)?.into())).1.clone())
    }

    pub(crate) fn encode(&mut self, Run { commit, stream, setup, results }: Run) -> Result<EncodedRun> {
        let setup = serde_json::to_string(&setup)?;
        // Of the values and not of their blobs, so that a retry is recognised across an upgrade of the compressor.
        let columns: Vec<_> =
            results.columns.iter().map(|(name, column)| (name, &column.rows, &column.values)).collect();
        let digest = digest([rmp_serde::to_vec(&(&setup, &results.names, columns, &results.failures))?]);
        Ok(EncodedRun { commit, stream, setup, blobs: Blobs::of(&results, self.shape(&results)?)?, digest })
    }
}

impl EncodedRun {
    pub(super) fn has_values(&self) -> bool {
        self.blobs.has_values
    }
}
