//! Folding new runs into the series.

use std::collections::{BTreeMap, HashMap};

use anyhow::Result;
use rustc_hash::{FxHashMap, FxHashSet};
use sqlx::{AnyConnection, AssertSqlSafe};

use super::rows::{self, Cell};
use super::series::{ANY_COUNTER, COMMITS_PER_CHUNK, KIND, kind, pack, unpack};
use super::{Part, Store, runs, with_ids};
use crate::model::{Results, Standing};

/// Bounds how long a fold keeps submissions waiting.
const RUNS_AT_ONCE: i64 = 2048;

/// A metric and a benchmark.
type Key = (String, String);

/// A commit's current run.
struct Folded {
    commit: i64,
    kind: f64,
    totals: Results,
}

/// The series of one chunk that change when `commits` have these runs, and otherwise none. No bytes mean no points.
fn refold(
    stored: &[(String, String, Vec<u8>)],
    commits: &FxHashSet<i64>,
    runs: &[Folded],
) -> Result<Vec<(Key, Option<Vec<u8>>)>> {
    let mut fresh: FxHashMap<(&str, &str), Vec<(i64, f64)>> = FxHashMap::default();
    for Folded { commit, kind, totals } in runs {
        fresh.entry((KIND, "")).or_default().push((*commit, *kind));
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
    let heads = runs::heads(connection, [Standing::Current; 2], commits, Some(stream)).await?;
    let ids = Vec::from_iter(heads.iter().map(|head| head.id));
    let mut loaded: HashMap<_, _> = store.load(connection, &ids, Part::Totals, &[]).await?.into_iter().collect();
    let folded = heads.into_iter().map(|head| {
        // A damaged run gets no values; left unfolded, it would hold up every run after it.
        let totals = loaded.remove(&head.id).and_then(Result::ok).unwrap_or_default();
        Ok(Folded {
            commit: head.commit,
            kind: kind(&serde_json::to_string(&head.setup)?, head.shape, &totals),
            totals,
        })
    });
    folded.collect()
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
    let query = sqlx::query_as("SELECT metric, benchmark, points FROM series WHERE stream = $1 AND chunk = $2");
    let stored = query.bind(stream).bind(chunk).fetch_all(&mut *connection).await?;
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
    /// Folds one batch of every stream that has runs waiting. Returns whether there were any.
    pub(crate) async fn fold(&self) -> Result<bool> {
        let query = sqlx::query_as(
            "SELECT project, id FROM streams WHERE EXISTS (SELECT 1 FROM runs WHERE stream = streams.id AND analysed = 0)",
        );
        let streams: Vec<(i64, i64)> = query.fetch_all(&self.readers).await?;
        for &(project, stream) in &streams {
            let (mut transaction, _) = self.begin_in(project).await?;
            let query = sqlx::query_scalar(AssertSqlSafe(format!(
                "SELECT {} FROM (SELECT id, commit_id FROM runs WHERE stream = $1 AND analysed = 0 ORDER BY id LIMIT $2) oldest",
                rows::joined(&["id", "commit_id"])
            )));
            let mut chunks: BTreeMap<i64, Vec<[i64; 2]>> = BTreeMap::new();
            for run in rows::integers(query.bind(stream).bind(RUNS_AT_ONCE).fetch_one(&mut *transaction).await?)? {
                chunks.entry(run[1] / COMMITS_PER_CHUNK).or_default().push(run);
            }
            for (chunk, runs) in &chunks {
                fold_chunk(self, &mut transaction, stream, *chunk, runs).await?;
            }
            transaction.commit().await?;
        }
        Ok(!streams.is_empty())
    }
}
