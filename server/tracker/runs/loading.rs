//! Fetching and decoding the values of runs. All the runs of one call must belong to one project.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use anyhow::{Result, anyhow};
use rustc_hash::FxHashMap;

use super::header::RunHeader;
use super::sql::{self, RunBlob};
use crate::db::blob::results::{self as codec, PackedTotals, Shape};
use crate::db::{Connection, IDS_PER_QUERY};
use crate::model::{Catalog, ErrorCode, Results, RunId, ShapeId};
use crate::tracker::context::{CachedShape, Tracker, compute};

/// The first batch has this many runs, and no batch of runs with their files has more.
const SMALL_BATCH: usize = 24;
/// Later batches are sized to take about this much, going by the runs of the batch before.
const BYTES_PER_BATCH: usize = 8 << 20;

/// How much of a run is decoded.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Detail {
    /// See [`Results::totals`].
    Totals,
    Files,
}

type Decoder<T> = Arc<dyn Fn(Vec<u8>, &Arc<Shape>) -> Result<T> + Send + Sync>;

/// Returns a shape that has been committed. The inner error says that the shape is damaged.
pub(crate) async fn shape(tracker: &Tracker, db: &Connection, id: ShapeId) -> Result<Result<CachedShape>> {
    if let Some(cached) = tracker.shapes.get(id) {
        return Ok(Ok(cached));
    }
    let blob = sql::shape_blob(db, id).await?;
    Ok(compute(move || Shape::unpack(&blob)).await.map(|shape| tracker.shapes.insert(id, shape)))
}

/// Each run has a result of its own, so that a damaged run need not stop the others.
async fn load_with<T: Send + 'static>(
    tracker: &Tracker,
    db: &Connection,
    ids: &[RunId],
    detail: Detail,
    decoder: Decoder<T>,
) -> Result<Vec<(RunId, Result<T>)>> {
    let mut decoded = Vec::new();
    let mut being_decoded = None;
    let mut remaining = ids;
    let mut batch_size = SMALL_BATCH;
    while !remaining.is_empty() {
        let batch;
        (batch, remaining) = remaining.split_at(batch_size.min(remaining.len()));
        let (blobs, largest_batch) = match detail {
            Detail::Totals => (sql::totals_blobs(db, batch).await?, IDS_PER_QUERY),
            Detail::Files => (sql::files_blobs(db, batch).await?, SMALL_BATCH),
        };
        let bytes: usize = blobs.iter().map(|stored| stored.blob.len()).sum();
        batch_size = (BYTES_PER_BATCH * batch.len() / bytes.max(1)).clamp(1, largest_batch);

        let mut shapes = FxHashMap::default();
        for id in BTreeSet::from_iter(blobs.iter().map(|stored| stored.shape)) {
            let shape = shape(tracker, db, id).await?;
            shapes
                .insert(id, shape.map(|shape| if detail == Detail::Totals { shape.of_totals } else { shape.of_files }));
        }
        let decoder = decoder.clone();
        let decode = move |RunBlob { run, shape, blob }| match &shapes[&shape] {
            Ok(shape) => (run, decoder(blob, shape)),
            Err(error) => (run, Err(anyhow!("its names: {error:#}"))),
        };
        // One batch is decoded while the next is fetched.
        let task = tokio::task::spawn_blocking(move || Vec::from_iter(blobs.into_iter().map(decode)));
        if let Some(earlier_task) = being_decoded.replace(task) {
            decoded.extend(earlier_task.await?);
        }
    }
    if let Some(last_task) = being_decoded {
        decoded.extend(last_task.await?);
    }
    for (run, outcome) in &mut decoded {
        if let Err(error) = outcome {
            *error = report_damage(db, *run, error).await?;
        }
    }
    Ok(decoded)
}

/// Logs that a run is damaged, and returns the API error that says what to do.
async fn report_damage(db: &Connection, run: RunId, cause: &anyhow::Error) -> Result<anyhow::Error> {
    let (hash, stream) = sql::commit_and_stream(db, run).await?;
    let message = format!("the stored run of {hash} in {stream} is damaged ({cause:#})");
    tracing::error!("{message}");
    let advice = "mark it invalid on the commit's page, or submit it again with `--merge replace`";
    Ok(ErrorCode::Damaged.with_message(format!("{message}; {advice}")))
}

/// Loads the metrics that `patterns` select, or all if there are no patterns. The other metrics get empty columns. A
/// damaged run gives an error of its own.
pub(crate) async fn load(
    tracker: &Tracker,
    db: &Connection,
    ids: &[RunId],
    detail: Detail,
    patterns: &[String],
) -> Result<Vec<(RunId, Result<Results>)>> {
    let Some(&any_run) = ids.first() else { return Ok(Vec::new()) };
    let patterns = patterns.to_vec();
    let decoder = Arc::new(move |blob: Vec<u8>, shape: &Arc<Shape>| codec::unpack(&blob, shape, &patterns));
    let mut runs = load_with(tracker, db, ids, detail, decoder).await?;
    let catalog = Arc::new(sql::declarations_for(db, any_run).await?.catalog());
    for results in runs.iter_mut().filter_map(|(_, results)| results.as_mut().ok()) {
        results.catalog = catalog.clone();
    }
    Ok(runs)
}

/// Like [`load`], but fails if any run is damaged.
pub(crate) async fn load_all(
    tracker: &Tracker,
    ids: &[RunId],
    detail: Detail,
    patterns: &[String],
) -> Result<HashMap<RunId, Results>> {
    let runs = load(tracker, tracker.reader(), ids, detail, patterns).await?;
    runs.into_iter().map(|(id, results)| Ok((id, results?))).collect()
}

/// Like [`load`], but a damaged run has empty results. Use this where a run is one among many.
pub(crate) async fn load_readable(
    tracker: &Tracker,
    ids: &[RunId],
    detail: Detail,
    patterns: &[String],
) -> Result<HashMap<RunId, Results>> {
    let runs = load(tracker, tracker.reader(), ids, detail, patterns).await?;
    Ok(runs.into_iter().map(|(id, results)| (id, results.unwrap_or_default())).collect())
}

/// Loads totals that have their benchmarks, metrics and failures, but no values.
pub(crate) async fn load_names(tracker: &Tracker, ids: &[RunId]) -> Result<HashMap<RunId, Results>> {
    // No metric has an empty name, so this pattern selects none.
    load_readable(tracker, ids, Detail::Totals, &[String::new()]).await
}

/// Loads only the metrics whose names are wanted, and gives the other metrics no columns. Damaged runs are left out.
pub(crate) async fn load_selected_metrics(
    tracker: &Tracker,
    ids: &[RunId],
    detail: Detail,
    catalog: Arc<Catalog>,
    is_wanted: Arc<dyn Fn(&str) -> bool + Send + Sync>,
) -> Result<HashMap<RunId, Results>> {
    let decoder = Arc::new(move |blob: Vec<u8>, shape: &Arc<Shape>| {
        Ok(Results { catalog: catalog.clone(), ..codec::unpack_only(&blob, shape, &*is_wanted)? })
    });
    let runs = load_with(tracker, tracker.reader(), ids, detail, decoder).await?;
    Ok(runs.into_iter().filter_map(|(id, results)| Some((id, results.ok()?))).collect())
}

/// Damaged runs are left out.
pub(crate) async fn load_packed_totals(tracker: &Tracker, ids: &[RunId]) -> Result<FxHashMap<RunId, PackedTotals>> {
    let runs = load_with(tracker, tracker.reader(), ids, Detail::Totals, Arc::new(PackedTotals::new)).await?;
    Ok(runs.into_iter().filter_map(|(id, totals)| Some((id, totals.ok()?))).collect())
}

impl RunHeader {
    /// Pairs this header with the run's values, which `results` must hold.
    pub(crate) fn with_results<'a>(&'a self, results: &'a HashMap<RunId, Results>) -> crate::analysis::ComparedRun<'a> {
        crate::analysis::ComparedRun { stream: &self.stream, setup: &self.setup, results: &results[&self.id] }
    }
}
