//! Reading runs: first their heads, which are cheap, then the values of those that are needed.

use std::collections::hash_map::Entry;
use std::collections::{BTreeSet, HashMap};

use anyhow::{Context, Result};
use sqlx::AnyConnection;

use super::packing::{self, Shape};
use super::{BATCH, Store, with_ids};
use crate::model::{Metric, Results, Setup, Stream};
use crate::protocol::Standing;

#[derive(Clone, Debug)]
pub(crate) struct RunHead {
    pub id: i64,
    pub commit: i64,
    pub stream: Stream,
    pub setup: Setup,
    /// Runs of one shape have the same benchmarks, files and metrics.
    pub shape: i64,
    /// False if every result failed.
    has_values: bool,
    /// Why it is invalid, if it is.
    pub note: Option<String>,
}

impl RunHead {
    /// A run without values is stepped over, or a change that came with the mend would never be shown.
    pub(crate) fn can_be_base_of(&self, later: &RunHead) -> bool {
        self.stream == later.stream && (self.has_values || !later.has_values)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Part {
    /// See [`Results::totals`].
    Totals,
    Files,
}

/// Decodes the runs with these ids. Each has a result of its own, so that a damaged one need not stop the rest.
pub(super) async fn load(
    connection: &mut AnyConnection,
    ids: &[i64],
    part: Part,
    stats: &[String],
) -> Result<Vec<(i64, Result<Results>)>> {
    let sql = match part {
        Part::Totals => "SELECT id, shape, totals FROM runs WHERE id IN ({ids})",
        Part::Files => "SELECT id, shape, columns FROM runs WHERE id IN ({ids})",
    };
    let mut rows: Vec<(i64, i64, Vec<u8>)> = Vec::new();
    for batch in ids.chunks(BATCH) {
        rows.extend(sqlx::query_as(with_ids(sql, batch)).persistent(false).fetch_all(&mut *connection).await?);
    }
    let mut packed_shapes: HashMap<i64, Vec<u8>> = HashMap::new();
    for &(_, shape, _) in &rows {
        if let Entry::Vacant(entry) = packed_shapes.entry(shape) {
            let query = sqlx::query_scalar("SELECT names FROM shapes WHERE id = $1").bind(shape);
            entry.insert(query.fetch_one(&mut *connection).await?);
        }
    }
    let stats = stats.to_vec();
    let decode_all = move || {
        let mut shapes = HashMap::new();
        let mut decode = |shape: i64, bytes: &[u8]| {
            let shape = match shapes.entry(shape) {
                Entry::Occupied(entry) => entry.into_mut(),
                Entry::Vacant(entry) => {
                    let Shape { rows, metrics } = Shape::unpack(&packed_shapes[&shape])?;
                    entry.insert(Shape {
                        rows: if part == Part::Totals { Results::benchmarks(&rows) } else { rows },
                        metrics,
                    })
                }
            };
            packing::unpack(bytes, shape, &stats)
        };
        let decoded = rows
            .iter()
            .map(|(id, shape, bytes)| (*id, decode(*shape, bytes).with_context(|| format!("run {id} is damaged"))));
        decoded.collect()
    };
    Ok(tokio::task::spawn_blocking(decode_all).await?)
}

impl Store {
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
        metrics.sort_by_cached_key(|metric| Metric::listing_order(metric));
        Ok(metrics)
    }

    /// The current runs of `commits`, in that order and then by stream.
    pub(crate) async fn heads(&self, commits: &[i64]) -> Result<Vec<RunHead>> {
        self.heads_in(Standing::Current, commits).await
    }

    pub(crate) async fn heads_in(&self, standing: Standing, commits: &[i64]) -> Result<Vec<RunHead>> {
        const SQL: &str = "SELECT runs.id, commit_id, config, machine, setup, shape, has_values, note
             FROM runs JOIN streams ON streams.id = stream WHERE commit_id IN ({ids}) AND standing = $1 ORDER BY runs.id";
        let mut heads = Vec::new();
        for batch in commits.chunks(BATCH) {
            let query = sqlx::query_as(with_ids(SQL, batch)).persistent(false).bind(standing.as_str());
            for row in query.fetch_all(&self.readers).await? {
                let (id, commit, config, machine, setup, shape, has_values, note): (_, _, _, _, String, _, i64, _) =
                    row;
                let (stream, setup) = (Stream { config, machine }, serde_json::from_str(&setup)?);
                heads.push(RunHead { id, commit, stream, setup, shape, has_values: has_values != 0, note });
            }
        }
        let position: HashMap<i64, usize> = commits.iter().copied().zip(0..).collect();
        heads.sort_by(|a, b| (position[&a.commit], &a.stream).cmp(&(position[&b.commit], &b.stream)));
        Ok(heads)
    }

    /// The results of the runs with these ids, with the metrics that `stats` selects.
    pub(crate) async fn results(&self, ids: &[i64], part: Part, stats: &[String]) -> Result<HashMap<i64, Results>> {
        let runs = load(&mut *self.readers.acquire().await?, ids, part, stats).await?;
        runs.into_iter().map(|(id, results)| Ok((id, results?))).collect()
    }
}
