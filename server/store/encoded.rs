//! A run as the blobs that are stored.

use std::sync::Arc;

use anyhow::Result;

use super::packing::{self, Shape};
use crate::formats::json_bytes;
use crate::model::{
    COUNTS_IF_VARYING, Catalog, Commit, ErrorCode, INSTRUCTIONS, Meter, Results, ResultsBuilder, Run, Setup, Stream,
    digest, limits,
};
use crate::protocol::WrittenRun;

/// A run compressed ahead of its transaction, which then holds the write lock only to write.
pub(crate) struct EncodedRun {
    pub commit: Commit,
    pub stream: Stream,
    pub(super) setup: String,
    pub(super) blobs: Blobs,
    pub(super) digest: String,
    pub(super) rounds: Option<AllRounds>,
    /// What the run says of its metrics.
    pub(super) declared: Catalog,
    /// What its totals were worked out under.
    pub(super) catalog: Arc<Catalog>,
}

/// All the samples of a run that took turns with another.
pub(super) struct AllRounds {
    /// The same for both runs.
    pub name: String,
    pub blobs: Blobs,
    pub digest: String,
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
            return Err(ErrorCode::TooLarge.with_message(format!(
                "results: merged, the run would pass its limit of {} results, {} metrics or {} samples a value",
                limits::RESULTS_PER_RUN,
                limits::METRICS_PER_RUN,
                limits::SAMPLES_PER_VALUE
            )));
        }
        check_can_be_exported(results)?;
        Ok(Blobs {
            shape,
            totals: packing::pack(&results.totals())?,
            columns: packing::pack(results)?,
            has_values: results.failures.len() < results.names.len(),
        })
    }
}

fn check_can_be_exported(results: &Results) -> Result<()> {
    // What a number with its row takes at most, and a character once it is escaped.
    const VALUE_BYTES: usize = 40;
    const CHARACTER_BYTES: usize = 6;
    let names = results.names.iter().flat_map(|name| name.file.iter().chain([&name.benchmark]));
    let texts = names.chain(results.failures.values()).chain(results.columns.keys());
    let most = VALUE_BYTES * results.value_count()
        + texts.map(|text| VALUE_BYTES + CHARACTER_BYTES * text.len()).sum::<usize>();
    if most <= limits::EXPORTED_RUN_BYTES {
        return Ok(());
    }
    let stream = Stream { config: String::new(), machine: String::new() };
    let run = Run { commit: Commit::default(), stream, setup: Setup::new(), results: results.clone() };
    match json_bytes(&WrittenRun::compact(run))? {
        bytes if bytes <= limits::EXPORTED_RUN_BYTES => Ok(()),
        bytes => Err(ErrorCode::TooLarge.with_message(format!(
            "results: merged, the run would take {bytes} bytes in an export, and the limit is {}",
            limits::EXPORTED_RUN_BYTES
        ))),
    }
}

/// The blobs of a stored run, given as its shape and its columns, with the samples of `run` added.
pub(super) fn merge(stored: (&[u8], &[u8]), run: (&[u8], &[u8]), catalog: Arc<Catalog>) -> Result<Blobs> {
    let mut builder = ResultsBuilder::default();
    for (shape, columns) in [stored, run] {
        builder.add_all(&packing::unpack(columns, &Shape::unpack(shape)?, &[])?);
    }
    let results = Results { catalog, ..builder.finish() };
    Blobs::of(&results, Shape::pack(&results)?.into())
}

/// Most runs of a submission have the shape of the one before, which is then packed once.
#[derive(Clone, Default)]
pub(crate) struct Encoder {
    catalog: Arc<Catalog>,
    last: Option<(Arc<Shape>, Arc<[u8]>)>,
}

impl Encoder {
    /// For `runs` that go into a project with this `catalog`.
    pub(crate) fn new<'a>(catalog: &Catalog, runs: impl IntoIterator<Item = &'a Run>) -> Encoder {
        let mut declared = Catalog::default();
        for run in runs {
            declared_by(run).declarations().for_each(|(name, declaration)| declared.declare(name, declaration));
        }
        Encoder { catalog: Arc::new(declared.under(catalog)), last: None }
    }

    fn shape(&mut self, results: &Results) -> Result<Arc<[u8]>> {
        let is_same =
            |(last, _): &&(Arc<Shape>, _)| last.rows == results.names && last.metrics.iter().eq(results.columns.keys());
        if let Some((_, packed)) = self.last.as_ref().filter(is_same) {
            return Ok(packed.clone());
        }
        let shape = Shape { rows: results.names.clone(), metrics: results.columns.keys().cloned().collect() };
        Ok(self.last.insert((shape.into(), Shape::pack(results)?.into())).1.clone())
    }

    pub(crate) fn encode(&mut self, run: Run) -> Result<EncodedRun> {
        let declared = declared_by(&run);
        let Run { commit, stream, setup, mut results } = run;
        results.catalog = self.catalog.clone();
        let setup_text = serde_json::to_string(&setup)?;
        let mut rounds = None;
        if let Some(name) = results.interleaved.take() {
            let blobs = Blobs::of(&results, self.shape(&results)?)?;
            rounds = Some(AllRounds { digest: digest([&name, &digest_of(&setup_text, &results)?]), name, blobs });
            results = first_rounds(results, &setup);
        }
        let (digest, blobs) = (digest_of(&setup_text, &results)?, Blobs::of(&results, self.shape(&results)?)?);
        Ok(EncodedRun { commit, stream, setup: setup_text, blobs, digest, rounds, declared, catalog: results.catalog })
    }
}

fn declared_by(run: &Run) -> Catalog {
    run.results.catalog.of_metrics(run.results.columns.keys())
}

/// Of the values and not of their blobs, so that a retry is recognised across an upgrade of the compressor.
fn digest_of(setup: &str, results: &Results) -> Result<String> {
    let columns: Vec<_> = results.columns.iter().map(|(name, column)| (name, &column.rows, &column.values)).collect();
    Ok(digest([rmp_serde::to_vec(&(setup, &results.names, columns, &results.failures))?]))
}

/// The best of many samples is better than the best of a few, so a history takes only as many as its other runs have.
fn first_rounds(results: Results, setup: &Setup) -> Results {
    let Some((_, repeats)) = Meter::of_setup(setup) else { return results };
    results
        .with_first_samples(|metric, _| if metric == INSTRUCTIONS { repeats.max(COUNTS_IF_VARYING) } else { repeats })
}

impl EncodedRun {
    pub(super) fn has_values(&self) -> bool {
        self.blobs.has_values
    }
}
