//! Reading runs: first their heads, which are cheap, then the values of those that are needed.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use anyhow::{Result, anyhow};
use rustc_hash::FxHashMap;
use sqlx::any::AnyRow;
use sqlx::{AnyConnection, Row};

use super::packing::{self, PackedTotals, Shape};
use super::{BATCH, Store, declarations, rows, with_ids};
use crate::model::{ErrorCode, Results, RunStatus, Setup, Stream};

/// How many runs with their files are fetched at once.
const WHOLE_RUNS: usize = 24;
/// Fewer are fetched at once where they have turned out to take more than this.
const FETCHED_BYTES: usize = 8 << 20;

#[derive(Clone, Debug)]
pub(crate) struct RunHeader {
    pub id: i64,
    pub commit: i64,
    pub stream: Arc<Stream>,
    pub setup: Arc<Setup>,
    /// Runs of one shape have the same benchmarks, files and metrics.
    pub shape: i64,
    /// False if every result failed.
    has_values: bool,
    /// Why it is invalid, if it is. For paired rounds, the name that their other side has too.
    pub note: Option<String>,
}

impl RunHeader {
    /// A run without values is stepped over, or a change that came with the mend would never be shown.
    pub(crate) fn can_be_base_of(&self, later: &RunHeader) -> bool {
        self.stream == later.stream && (self.has_values || !later.has_values)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Part {
    /// See [`Results::totals`].
    Totals,
    Files,
}

/// The runs of `commits`, in that order and then by stream. One that is set aside comes before the current one.
pub(super) async fn heads(
    connection: &mut AnyConnection,
    standings: [RunStatus; 2],
    commits: &[i64],
    stream: Option<i64>,
) -> Result<Vec<RunHeader>> {
    let sql = format!(
        "SELECT config, machine, setup, note, standing, ids FROM (
             SELECT stream, setup, note, standing, {} AS ids FROM runs
             WHERE commit_id IN ({{ids}}) AND standing IN ($1, $2) AND stream = COALESCE($3, stream)
             GROUP BY stream, setup, note, standing
         ) alike JOIN streams ON streams.id = stream",
        rows::joined(&["commit_id", "id", "shape", "has_values"])
    );
    let mut heads = Vec::new();
    for batch in commits.chunks(BATCH) {
        let query = sqlx::query_as(with_ids(&sql, batch)).persistent(false);
        let query = query.bind(standings[0].as_str()).bind(standings[1].as_str()).bind(stream);
        for row in query.fetch_all(&mut *connection).await? {
            let (config, machine, setup, note, standing, ids): (_, _, String, _, String, _) = row;
            let (stream, setup) = (Arc::new(Stream { config, machine }), serde_json::from_str(&setup)?);
            let like = RunHeader { id: 0, commit: 0, stream, setup, shape: 0, has_values: false, note };
            heads.extend(rows::integers(ids)?.into_iter().map(|[commit, id, shape, has_values]| {
                (standing == "current", RunHeader { id, commit, shape, has_values: has_values != 0, ..like.clone() })
            }));
        }
    }
    let position: FxHashMap<i64, usize> = commits.iter().copied().zip(0..).collect();
    heads.sort_unstable_by(|a, b| {
        let [a, b] = [a, b].map(|(is_current, head)| (position[&head.commit], &head.stream, is_current, head.id));
        a.cmp(&b)
    });
    Ok(heads.into_iter().map(|(_, head)| head).collect())
}

async fn damage(connection: &mut AnyConnection, run: i64, cause: &anyhow::Error) -> Result<anyhow::Error> {
    let query = sqlx::query_as(
        "SELECT hash, config, machine FROM runs JOIN commits ON commits.id = commit_id JOIN streams ON streams.id = stream
         WHERE runs.id = $1",
    );
    let (hash, config, machine): (String, _, _) = query.bind(run).fetch_one(connection).await?;
    let message = format!("the stored run of {hash} in {} is damaged ({cause:#})", Stream { config, machine });
    tracing::error!("{message}");
    Ok(ErrorCode::Damaged
        .with_message(message + "; mark it invalid on the commit's page, or submit it again with `--merge replace`"))
}

impl Store {
    /// Decodes the runs with these ids, which are of one project. Each has a result of its own, so that a damaged one need not stop the rest.
    pub(super) async fn load(
        &self,
        connection: &mut AnyConnection,
        ids: &[i64],
        part: Part,
        metric_names: &[String],
    ) -> Result<Vec<(i64, Result<Results>)>> {
        let metric_names = metric_names.to_vec();
        let mut runs = self
            .load_as(connection, ids, part, move |bytes, shape| packing::unpack(bytes, shape, &metric_names))
            .await?;
        let Some(&any) = ids.first() else { return Ok(runs) };
        let catalog = declarations::of_run(connection, any).await?;
        for results in runs.iter_mut().filter_map(|(_, results)| results.as_mut().ok()) {
            results.catalog = catalog.clone();
        }
        Ok(runs)
    }

    pub(super) async fn load_as<T: Send + 'static>(
        &self,
        connection: &mut AnyConnection,
        ids: &[i64],
        part: Part,
        unpack: impl Fn(&[u8], &Arc<Shape>) -> Result<T> + Clone + Send + 'static,
    ) -> Result<Vec<(i64, Result<T>)>> {
        let (sql, at_once) = match part {
            Part::Totals => ("SELECT id, shape, totals FROM runs WHERE id IN ({ids})", BATCH),
            Part::Files => ("SELECT id, shape, columns FROM runs WHERE id IN ({ids})", WHOLE_RUNS),
        };
        let (mut decoding, mut decoded) = (None, Vec::new());
        let (mut rest, mut count) = (ids, WHOLE_RUNS);
        while let Some(batch @ [_, ..]) = rest.split_off(..count.min(rest.len())) {
            let rows = sqlx::query(with_ids(sql, batch)).persistent(false).fetch_all(&mut *connection).await?;
            let bytes: usize = rows.iter().map(|row| row.try_get(2).map_or(0, <[u8]>::len)).sum();
            count = (FETCHED_BYTES * batch.len() / bytes.max(1)).clamp(1, at_once);
            let (mut shapes, unpack) = (FxHashMap::default(), unpack.clone());
            for shape in BTreeSet::<i64>::from_iter(rows.iter().map(|row| row.get(1))) {
                shapes.insert(shape, self.shapes.get(connection, shape).await?);
            }
            let decode = move |row: AnyRow| {
                let shape = shapes[&row.get::<i64, _>(1)].as_ref().map_err(|error| anyhow!("its names: {error:#}"));
                (row.get(0), shape.and_then(|shape| unpack(row.try_get(2)?, shape.of(part))))
            };
            // One batch is decoded while the next is fetched.
            let next = tokio::task::spawn_blocking(|| Vec::from_iter(rows.into_iter().map(decode)));
            if let Some(last) = decoding.replace(next) {
                decoded.extend(last.await?);
            }
        }
        if let Some(last) = decoding {
            decoded.extend(last.await?);
        }
        for (id, results) in &mut decoded {
            if let Err(error) = results {
                *error = damage(connection, *id, error).await?;
            }
        }
        Ok(decoded)
    }

    /// The project's streams and their ids, sorted by name.
    pub(crate) async fn streams(&self, project: i64) -> Result<Vec<(Stream, i64)>> {
        let query = sqlx::query_as("SELECT config, machine, id FROM streams WHERE project = $1").bind(project);
        let rows = query.fetch_all(&self.readers).await?;
        let mut streams: Vec<_> =
            rows.into_iter().map(|(config, machine, id)| (Stream { config, machine }, id)).collect();
        streams.sort();
        Ok(streams)
    }

    /// The metrics of the latest runs of each of the project's streams, in the order in which they are listed.
    pub(crate) async fn recent_metrics(&self, project: i64) -> Result<Vec<String>> {
        let mut metrics = BTreeSet::new();
        for (_, stream) in self.streams(project).await? {
            let query = sqlx::query_scalar(
                "SELECT names FROM shapes WHERE id IN (SELECT shape FROM runs WHERE stream = $1 ORDER BY id DESC LIMIT 20)",
            );
            let shapes: Vec<Vec<u8>> = query.bind(stream).fetch_all(&self.readers).await?;
            metrics.extend(shapes.iter().flat_map(|names| Shape::unpack_metrics(names)).flatten());
        }
        let mut metrics = Vec::from_iter(metrics);
        let catalog = self.catalog(project).await?;
        metrics.sort_by_cached_key(|metric| catalog.listing_order(metric));
        Ok(metrics)
    }

    /// The current runs of `commits`, in that order and then by stream.
    pub(crate) async fn heads(&self, commits: &[i64]) -> Result<Vec<RunHeader>> {
        self.heads_in(RunStatus::Current, commits).await
    }

    pub(crate) async fn heads_in(&self, standing: RunStatus, commits: &[i64]) -> Result<Vec<RunHeader>> {
        heads(&mut *self.readers.acquire().await?, [standing; 2], commits, None).await
    }

    /// The results of the runs with these ids, with the metrics that `stats` selects.
    pub(crate) async fn results(
        &self,
        ids: &[i64],
        part: Part,
        metric_names: &[String],
    ) -> Result<HashMap<i64, Results>> {
        self.each_result(ids, part, metric_names).await?.into_iter().map(|(id, results)| Ok((id, results?))).collect()
    }

    /// The same, where a run is one of many: a damaged one has no results.
    pub(crate) async fn readable(
        &self,
        ids: &[i64],
        part: Part,
        metric_names: &[String],
    ) -> Result<HashMap<i64, Results>> {
        Ok(self
            .each_result(ids, part, metric_names)
            .await?
            .into_iter()
            .map(|(id, results)| (id, results.unwrap_or_default()))
            .collect())
    }

    /// The files of runs that only give noise: with no other metrics than `stats`, and without the damaged runs.
    pub(crate) async fn some_columns(&self, ids: &[i64], metric_names: &[String]) -> Result<HashMap<i64, Results>> {
        if ids.is_empty() || metric_names.is_empty() {
            return Ok(HashMap::new());
        }
        let metric_names = Arc::new(BTreeSet::from_iter(metric_names.iter().cloned()));
        let unpack = move |bytes: &[u8], shape: &Arc<Shape>| {
            packing::unpack_only(bytes, shape, |name| metric_names.contains(name))
        };
        let loaded = self.load_as(&mut *self.readers.acquire().await?, ids, Part::Files, unpack).await?;
        Ok(loaded.into_iter().filter_map(|(id, results)| Some((id, results.ok()?))).collect())
    }

    /// How many results the run has.
    pub(crate) async fn result_count(&self, run: &RunHeader) -> Result<usize> {
        let shape = self.shapes.get(&mut *self.readers.acquire().await?, run.shape).await?;
        Ok(shape.map_or(0, |shape| shape.of(Part::Files).rows.len()))
    }

    /// Without those that are damaged.
    pub(crate) async fn packed_totals(&self, ids: &[i64]) -> Result<FxHashMap<i64, PackedTotals>> {
        let keep = |bytes: &[u8], shape: &Arc<Shape>| PackedTotals::new(bytes.to_vec(), shape);
        let loaded = self.load_as(&mut *self.readers.acquire().await?, ids, Part::Totals, keep).await?;
        Ok(loaded.into_iter().filter_map(|(id, totals)| Some((id, totals.ok()?))).collect())
    }

    pub(crate) async fn each_result(
        &self,
        ids: &[i64],
        part: Part,
        metric_names: &[String],
    ) -> Result<Vec<(i64, Result<Results>)>> {
        if ids.is_empty() {
            return Ok(Vec::new());
        }
        self.load(&mut *self.readers.acquire().await?, ids, part, metric_names).await
    }
}
