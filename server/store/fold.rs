//! Folding new runs into the series.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use anyhow::Result;
use rustc_hash::{FxHashMap, FxHashSet};
use sqlx::{AnyConnection, AssertSqlSafe};

use super::rows::{self, Cell};
use super::series::{ANY_COUNTER, COMMITS_PER_CHUNK, KIND, WIDE, kind, pack, unpack};
use super::{Part, Store, placeholders, runs, with_ids};
use crate::model::{Results, RunStatus};

/// Bounds how long a fold keeps submissions waiting.
const RUNS_AT_ONCE: i64 = 2048;
/// Of their stored totals.
const BYTES_AT_ONCE: i64 = 2 << 20;
/// Each may bring names, and so series, of its own.
const SHAPES_AT_ONCE: usize = 32;

/// A metric and a benchmark.
type Key = (String, String);

/// A commit's current run.
struct Folded {
    commit: i64,
    kind: f64,
    is_wide: bool,
    /// Without the metrics that get no series.
    totals: Results,
}

/// A stored chunk of a series: its metric, its benchmark and its points.
type Chunk = (String, String, Vec<u8>);

/// The points that `runs` have in each series.
fn points_of(runs: &[Folded]) -> FxHashMap<(&str, &str), Vec<(i64, f64)>> {
    let mut fresh: FxHashMap<(&str, &str), Vec<(i64, f64)>> = FxHashMap::default();
    for Folded { commit, kind, is_wide, totals } in runs {
        fresh.entry((KIND, "")).or_default().push((*commit, *kind));
        if *is_wide {
            fresh.entry((WIDE, "")).or_default().push((*commit, 0.0));
        }
        let mut add = |metric, row: u32, value: f64| {
            fresh.entry((metric, &totals.names[row as usize].benchmark)).or_default().push((*commit, value));
        };
        for (metric, column) in &totals.columns {
            let declared = totals.metric(metric);
            column.cells().for_each(|(row, samples)| add(metric, row, declared.best(samples).unwrap_or_default()));
        }
        if totals.has_counters() {
            let rows = (0..totals.names.len() as u32).filter(|row| !totals.failures.contains_key(row));
            rows.for_each(|row| add(ANY_COUNTER, row, 0.0));
        }
    }
    fresh
}

/// The series of one chunk that change when `commits` have these runs, and otherwise none. No bytes mean no points.
fn refold(stored: &[Chunk], commits: &FxHashSet<i64>, runs: &[Folded]) -> Result<Vec<(Key, Option<Vec<u8>>)>> {
    let mut fresh = points_of(runs);
    for (metric, benchmark, bytes) in stored {
        let (key, mut points) = ((&metric[..], &benchmark[..]), unpack(bytes)?);
        let count = points.len();
        points.retain(|(commit, _)| !commits.contains(commit));
        if points.len() < count || fresh.contains_key(&key) {
            fresh.entry(key).or_default().append(&mut points);
        }
    }
    let pack = |((metric, benchmark), mut points): ((&str, &str), Vec<(i64, f64)>)| {
        points.sort_by_key(|point| point.0);
        Ok(((metric.into(), benchmark.into()), (!points.is_empty()).then(|| pack(&points)).transpose()?))
    };
    fresh.into_iter().map(pack).collect()
}

async fn load(store: &Store, connection: &mut AnyConnection, stream: i64, commits: &[i64]) -> Result<Vec<Folded>> {
    let heads = runs::heads(connection, [RunStatus::Current; 2], commits, Some(stream)).await?;
    let ids = Vec::from_iter(heads.iter().map(|head| head.id));
    let mut loaded: HashMap<_, _> = store.load(connection, &ids, Part::Totals, &[]).await?.into_iter().collect();
    let folded = heads.into_iter().map(|head| {
        // A damaged run gets no values; left unfolded, it would hold up every run after it.
        let mut totals = loaded.remove(&head.id).and_then(Result::ok).unwrap_or_default();
        let kind = kind(&serde_json::to_string(&head.setup)?, head.shape, &totals);
        let is_wide = totals.is_wide();
        if is_wide {
            totals.columns.retain(|name, _| !totals.catalog.metric(name).is_of_a_pass(name));
        }
        Ok(Folded { commit: head.commit, kind, is_wide, totals })
    });
    folded.collect()
}

/// The stored series of a chunk that may change when `commits` have these `runs`. That is any of them, unless the commits
/// are new to it. Where names come and go, the others are most of them.
async fn affected_series(
    connection: &mut AnyConnection,
    stream: i64,
    chunk: i64,
    commits: &FxHashSet<i64>,
    runs: &[Folded],
) -> Result<Vec<Chunk>> {
    const ALL: &str = "SELECT metric, benchmark, points FROM series WHERE stream = $1 AND chunk = $2";
    const NAMES_AT_ONCE: usize = 200;
    let query = sqlx::query_as(
        "SELECT metric, benchmark, points FROM series WHERE stream = $1 AND metric IN ($3, $4) AND benchmark = '' AND chunk = $2",
    );
    let mut stored: Vec<Chunk> =
        query.bind(stream).bind(chunk).bind(KIND).bind(WIDE).fetch_all(&mut *connection).await?;
    let mut are_new = true;
    for (_, _, points) in &stored {
        are_new &= unpack(points)?.iter().all(|(commit, _)| !commits.contains(commit));
    }
    let metrics = runs.iter().flat_map(|run| run.totals.columns.keys()).map(String::as_str).chain([ANY_COUNTER]);
    let metrics = Vec::from_iter(BTreeSet::from_iter(metrics));
    let benchmarks = runs.iter().flat_map(|run| run.totals.names.iter()).map(|name| name.benchmark.as_str());
    let benchmarks = Vec::from_iter(BTreeSet::from_iter(benchmarks));
    // Looking a series up by its name costs about twice as much as reading it along with the others.
    let worthwhile = 2 * metrics.len() * benchmarks.len();
    let count = sqlx::query_scalar(
        "SELECT COUNT(*) FROM (SELECT 1 FROM series WHERE stream = $1 AND chunk = $2 LIMIT $3) first_ones",
    );
    let count: i64 = count.bind(stream).bind(chunk).bind(worthwhile as i64).fetch_one(&mut *connection).await?;
    if !are_new || (count as usize) < worthwhile {
        return Ok(sqlx::query_as(ALL).bind(stream).bind(chunk).fetch_all(connection).await?);
    }
    for metrics in metrics.chunks(NAMES_AT_ONCE) {
        for benchmarks in benchmarks.chunks(NAMES_AT_ONCE) {
            let lists = [placeholders(3, metrics.len()), placeholders(3 + metrics.len(), benchmarks.len())];
            // The sum keeps the database from choosing the index of all the chunk's series.
            let sql = format!(
                "SELECT metric, benchmark, points FROM series
                 WHERE stream = $1 AND chunk + 0 = $2 AND metric IN ({}) AND benchmark IN ({})",
                lists[0], lists[1]
            );
            let query = sqlx::query_as(AssertSqlSafe(sql)).persistent(false).bind(stream).bind(chunk);
            let query = metrics.iter().chain(benchmarks).fold(query, |query, name| query.bind(*name));
            stored.extend::<Vec<Chunk>>(query.fetch_all(&mut *connection).await?);
        }
    }
    Ok(stored)
}

/// Each of `runs` is an id and a commit.
async fn fold_chunk(
    store: &Store,
    connection: &mut AnyConnection,
    stream: i64,
    chunk: i64,
    runs: &[[i64; 2]],
) -> Result<()> {
    const UPSERT: (&str, &str) = (
        "series (stream, metric, benchmark, chunk, points)",
        "ON CONFLICT (stream, metric, benchmark, chunk) DO UPDATE SET points = excluded.points",
    );
    let commits = FxHashSet::from_iter(runs.iter().map(|run| run[1]));
    let folded = load(store, connection, stream, &Vec::from_iter(commits.iter().copied())).await?;
    let stored = affected_series(connection, stream, chunk, &commits, &folded).await?;
    let changed = tokio::task::spawn_blocking(move || refold(&stored, &commits, &folded)).await??;
    let written = changed.iter().filter_map(|((metric, benchmark), bytes)| {
        Some([stream.into(), metric[..].into(), benchmark[..].into(), chunk.into(), Cell::Bytes(bytes.as_ref()?)])
    });
    rows::insert(connection, UPSERT, &Vec::from_iter(written)).await?;
    for ((metric, benchmark), _) in changed.iter().filter(|(_, bytes)| bytes.is_none()) {
        let delete =
            sqlx::query("DELETE FROM series WHERE stream = $1 AND metric = $2 AND benchmark = $3 AND chunk = $4");
        delete.bind(stream).bind(metric).bind(benchmark).bind(chunk).execute(&mut *connection).await?;
    }
    let ids = Vec::from_iter(runs.iter().map(|run| run[0]));
    sqlx::query(with_ids("UPDATE runs SET analysed = 1 WHERE id IN ({ids})", &ids))
        .persistent(false)
        .execute(connection)
        .await?;
    Ok(())
}

impl Store {
    /// The project and the id of each stream that has runs waiting to be folded.
    pub(crate) async fn unfolded_streams(&self) -> Result<Vec<(i64, i64)>> {
        let query = sqlx::query_as(
            "SELECT project, id FROM streams WHERE EXISTS (SELECT 1 FROM runs WHERE stream = streams.id AND analysed = 0)",
        );
        Ok(query.fetch_all(&self.readers).await?)
    }

    /// Folds one batch of the stream's runs. Returns whether there were any.
    pub(crate) async fn fold(&self, project: i64, stream: i64) -> Result<bool> {
        let (mut transaction, _) = self.begin_in(project).await?;
        let query = sqlx::query_scalar(AssertSqlSafe(format!(
            "SELECT {} FROM (SELECT id, commit_id, shape, LENGTH(totals) AS bytes FROM runs
                             WHERE stream = $1 AND analysed = 0 ORDER BY id LIMIT $2) oldest",
            rows::joined(&["id", "commit_id", "shape", "bytes"])
        )));
        let mut chunks: BTreeMap<i64, Vec<[i64; 2]>> = BTreeMap::new();
        let mut total = 0;
        let mut shapes = FxHashSet::default();
        for [id, commit, shape, bytes] in
            rows::integers(query.bind(stream).bind(RUNS_AT_ONCE).fetch_one(&mut *transaction).await?)?
        {
            chunks.entry(commit / COMMITS_PER_CHUNK).or_default().push([id, commit]);
            total += bytes;
            shapes.insert(shape);
            if total >= BYTES_AT_ONCE || shapes.len() >= SHAPES_AT_ONCE {
                break;
            }
        }
        for (chunk, runs) in &chunks {
            fold_chunk(self, &mut transaction, stream, *chunk, runs).await?;
        }
        transaction.commit().await?;
        Ok(!chunks.is_empty())
    }
}
