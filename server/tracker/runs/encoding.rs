//! Turning a run into the blobs that are stored. This is done before the transaction begins, so that the project is locked
//! only for the writing.

use std::sync::Arc;

use anyhow::Result;

use crate::db::blob::results::{self as codec, Shape};
use crate::formats::json_bytes;
use crate::model::{
    COUNTS, COUNTS_IF_VARYING, Catalog, Commit, ErrorCode, Meter, Results, ResultsBuilder, Run, Setup, Stream, digest,
    limits,
};
use crate::protocol::WrittenRun;

pub(crate) struct EncodedRun {
    pub commit: Commit,
    pub stream: Stream,
    /// The setup as JSON.
    pub setup: String,
    pub blobs: RunBlobs,
    /// A retry of the submission is recognized by this digest.
    pub(super) digest: String,
    /// It is set for a run that was measured in interleaved rounds with another run.
    pub rounds: Option<EncodedRounds>,
    /// What the run declares of its own metrics.
    pub(super) declared: Catalog,
    /// The catalog under which the totals were worked out.
    pub(super) catalog: Arc<Catalog>,
}

/// All the samples of one side of an interleaved measurement.
pub(crate) struct EncodedRounds {
    /// Both sides have the same name.
    pub(super) name: String,
    pub(super) blobs: RunBlobs,
    pub(super) digest: String,
}

pub(crate) struct RunBlobs {
    pub(super) shape: Arc<[u8]>,
    pub(super) totals: Vec<u8>,
    pub(super) files: Vec<u8>,
    pub has_values: bool,
}

impl RunBlobs {
    fn new(results: &Results, shape: Arc<[u8]>) -> Result<RunBlobs> {
        check_limits(results)?;
        check_can_be_exported(results)?;
        Ok(RunBlobs {
            shape,
            totals: codec::pack(&results.totals())?,
            files: codec::pack(results)?,
            has_values: results.failures.len() < results.names.len(),
        })
    }

    pub(super) fn packed_files(&self) -> PackedFiles {
        PackedFiles { shape: self.shape.to_vec(), files: self.files.clone() }
    }
}

/// The two blobs from which all the values of a run can be decoded.
pub(super) struct PackedFiles {
    pub shape: Vec<u8>,
    pub files: Vec<u8>,
}

impl PackedFiles {
    pub(super) fn unpack(&self) -> Result<Results> {
        codec::unpack(&self.files, &Shape::unpack(&self.shape)?, &[])
    }
}

/// Returns the blobs of the `stored` run with the samples of the `incoming` run added.
pub(super) fn merge_samples(stored: &PackedFiles, incoming: &PackedFiles, catalog: Arc<Catalog>) -> Result<RunBlobs> {
    let mut builder = ResultsBuilder::default();
    builder.add_all(&stored.unpack()?);
    builder.add_all(&incoming.unpack()?);
    let results = Results { catalog, ..builder.finish() };
    RunBlobs::new(&results, Shape::pack(&results)?.into())
}

/// Each submission is within these limits, but two that are merged may not be.
fn check_limits(results: &Results) -> Result<()> {
    let cells = results.columns.values().flat_map(|column| column.cells());
    let most_samples = cells.map(|(_, samples)| samples.len()).max().unwrap_or(0);
    if most_samples > limits::SAMPLES_PER_VALUE
        || results.names.len() > limits::RESULTS_PER_RUN
        || results.columns.len() > limits::METRICS_PER_RUN
    {
        return Err(ErrorCode::TooLarge.with_message(format!(
            "results: merged, the run would pass its limit of {} results, {} metrics or {} samples a value",
            limits::RESULTS_PER_RUN,
            limits::METRICS_PER_RUN,
            limits::SAMPLES_PER_VALUE
        )));
    }
    Ok(())
}

fn check_can_be_exported(results: &Results) -> Result<()> {
    // A quick upper bound settles the matter for nearly every run. It rests on the most that JSON needs for a number with
    // its row, and for a character once it is escaped.
    const VALUE_BYTES: usize = 40;
    const CHARACTER_BYTES: usize = 6;
    let names = results.names.iter().flat_map(|name| name.file.iter().chain([&name.benchmark]));
    let outputs = results.programs.values().filter_map(|program| Some(&program.output.as_ref()?.text));
    let texts = names.chain(results.failures.values()).chain(results.columns.keys()).chain(outputs);
    let text_bytes: usize = texts.map(|text| VALUE_BYTES + CHARACTER_BYTES * text.len()).sum();
    if VALUE_BYTES * results.value_count() + text_bytes <= limits::EXPORTED_RUN_BYTES {
        return Ok(());
    }
    let stream = Stream { config: String::new(), machine: String::new() };
    let run = Run { commit: Commit::default(), stream, setup: Setup::new(), results: results.clone() };
    let bytes = json_bytes(&WrittenRun::compact(run))?;
    if bytes > limits::EXPORTED_RUN_BYTES {
        return Err(ErrorCode::TooLarge.with_message(format!(
            "results: merged, the run would take {bytes} bytes in an export, and the limit is {}",
            limits::EXPORTED_RUN_BYTES
        )));
    }
    Ok(())
}

#[derive(Clone, Default)]
pub(crate) struct Encoder {
    catalog: Arc<Catalog>,
    /// Most runs of a submission have the shape of the run before, so the last shape is kept with its blob.
    last_shape: Option<(Arc<Shape>, Arc<[u8]>)>,
}

impl Encoder {
    /// Makes an encoder for `runs`, which go into a project with this `catalog`.
    pub(crate) fn new<'a>(catalog: &Catalog, runs: impl IntoIterator<Item = &'a Run>) -> Encoder {
        let mut declared = Catalog::default();
        for run in runs {
            for (name, declaration) in declared_by(run).declarations() {
                declared.declare(name, declaration);
            }
        }
        Encoder { catalog: Arc::new(declared.under(catalog)), last_shape: None }
    }

    fn blobs_of(&mut self, results: &Results) -> Result<RunBlobs> {
        if let Some((shape, blob)) = &self.last_shape
            && shape.rows == results.names
            && shape.metrics.iter().eq(results.columns.keys())
        {
            return RunBlobs::new(results, blob.clone());
        }
        let shape = Shape { rows: results.names.clone(), metrics: results.columns.keys().cloned().collect() };
        let blob: Arc<[u8]> = Shape::pack(results)?.into();
        self.last_shape = Some((shape.into(), blob.clone()));
        RunBlobs::new(results, blob)
    }

    pub(crate) fn encode(&mut self, run: Run) -> Result<EncodedRun> {
        let declared = declared_by(&run);
        let Run { commit, stream, setup, mut results } = run;
        results.catalog = self.catalog.clone();
        let setup_json = serde_json::to_string(&setup)?;
        let mut rounds = None;
        if let Some(name) = results.interleaved.take() {
            let digest = digest([&name, &digest_of_values(&setup_json, &results)?]);
            rounds = Some(EncodedRounds { name, blobs: self.blobs_of(&results)?, digest });
            results = first_rounds(results, &setup);
        }
        Ok(EncodedRun {
            commit,
            stream,
            digest: digest_of_values(&setup_json, &results)?,
            setup: setup_json,
            blobs: self.blobs_of(&results)?,
            rounds,
            declared,
            catalog: results.catalog,
        })
    }
}

fn declared_by(run: &Run) -> Catalog {
    run.results.catalog.of_metrics(run.results.columns.keys())
}

/// The digest covers the values and not their blobs, so that a retry is still recognized after an upgrade of the compressor.
fn digest_of_values(setup: &str, results: &Results) -> Result<String> {
    let columns = Vec::from_iter(results.columns.iter().map(|(name, column)| (name, &column.rows, &column.values)));
    let mut parts = vec![rmp_serde::to_vec(&(setup, &results.names, columns, &results.failures))?];
    if !results.programs.is_empty() {
        parts.push(rmp_serde::to_vec(&results.programs)?);
    }
    Ok(digest(parts))
}

/// The best of many samples is better than the best of a few. So the run that joins the history keeps only as many samples
/// as the other runs there have.
fn first_rounds(results: Results, setup: &Setup) -> Results {
    let Some((_, repeats)) = Meter::of_setup(setup) else { return results };
    results.with_first_samples(|name, _| if COUNTS.contains(&name) { repeats.max(COUNTS_IF_VARYING) } else { repeats })
}
