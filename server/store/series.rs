//! Series: each benchmark's totals by metric, in chunks of neighbouring commit ids. A background task folds runs
//! into them, and readers lay the runs not yet folded on top.

use std::collections::{BTreeMap, HashMap, HashSet};

use anyhow::{Context, Result};
use sqlx::{AnyConnection, AssertSqlSafe};

use super::packing::Shape;
use super::{Part, Store, blob, runs, with_ids};
use crate::model::{Metric, Results, RowName};

pub(super) const COMMITS_PER_CHUNK: i64 = 512;
/// Bounds how long a fold keeps submissions waiting, and how many runs a reader holds at once.
pub(super) const RUNS_AT_ONCE: usize = 256;
/// The series of zeros for the runs that collected counters, which stands in wherever a counter has no point. No
/// metric can have this name.
pub(super) const ANY_COUNTER: &str = "";

/// Values by commit id.
pub(crate) type Points = BTreeMap<i64, f64>;
/// A metric and a benchmark.
type Key = (String, String);

fn pack(points: &Points) -> Result<Vec<u8>> {
    let (commits, values): (Vec<i64>, Vec<f64>) = points.iter().unzip();
    blob::join(&[blob::pack_numbers(&commits)?, blob::pack_numbers(&values)?])
}

fn unpack(bytes: &[u8]) -> Result<Points> {
    let [commits, values] = blob::split_exactly(bytes).context("a stored series is damaged")?;
    Ok(blob::unpack_numbers(commits)?.into_iter().zip(blob::unpack_numbers(values)?).collect())
}

/// The series of one chunk that change when the commits in `totals` take those values. No bytes mean no points.
fn refold(stored: Vec<(String, String, Vec<u8>)>, totals: &[(i64, Results)]) -> Result<Vec<(Key, Option<Vec<u8>>)>> {
    let mut fresh: HashMap<Key, Points> = HashMap::new();
    for (commit, results) in totals {
        let mut add = |metric: &str, row: u32, value: f64| {
            let key = (metric.to_owned(), results.names[row as usize].benchmark.clone());
            fresh.entry(key).or_default().insert(*commit, value);
        };
        for (metric, column) in &results.columns {
            column.cells().for_each(|(row, samples)| add(metric, row, samples[0]));
        }
        if results.has_counters() {
            let rows = (0..results.names.len() as u32).filter(|row| !results.failures.contains_key(row));
            rows.for_each(|row| add(ANY_COUNTER, row, 0.0));
        }
    }
    let refolded: HashSet<i64> = totals.iter().map(|(commit, _)| *commit).collect();
    for (metric, benchmark, bytes) in stored {
        let (key, mut points) = ((metric, benchmark), unpack(&bytes)?);
        let count = points.len();
        points.retain(|commit, _| !refolded.contains(commit));
        if points.len() < count || fresh.contains_key(&key) {
            fresh.entry(key).or_default().append(&mut points);
        }
    }
    fresh.into_iter().map(|(key, points)| Ok((key, (!points.is_empty()).then(|| pack(&points)).transpose()?))).collect()
}

/// The runs of stream `$1` that wait to be folded, each with its commit and that commit's current run, if any.
pub(super) const UNFOLDED: &str =
    "SELECT id, commit_id, (SELECT id FROM runs others WHERE others.commit_id = runs.commit_id
         AND others.stream = runs.stream AND others.standing = 'current') AS current_run
     FROM runs WHERE stream = $1 AND analysed = 0";
pub(super) type Unfolded = (i64, i64, Option<i64>);

async fn fold_chunk(connection: &mut AnyConnection, stream: i64, chunk: i64, runs: &[Unfolded]) -> Result<()> {
    let ids: Vec<i64> = runs.iter().map(|run| run.0).collect();
    let current: HashMap<i64, Option<i64>> = runs.iter().map(|&(_, commit, current)| (commit, current)).collect();
    let to_load: Vec<i64> = current.values().flatten().copied().collect();
    let mut loaded: HashMap<_, _> = runs::load(connection, &to_load, Part::Totals, &[]).await?.into_iter().collect();
    let mut totals = Vec::new();
    for (commit, run) in current {
        // A damaged run gets no points; left unfolded, it would hold up every run after it.
        let results = run.and_then(|run| loaded.remove(&run)?.inspect_err(|error| tracing::error!("{error:#}")).ok());
        totals.push((commit, results.unwrap_or_default()));
    }
    let query = sqlx::query_as("SELECT metric, benchmark, points FROM series WHERE stream = $1 AND chunk = $2");
    let stored = query.bind(stream).bind(chunk).fetch_all(&mut *connection).await?;
    for ((metric, benchmark), bytes) in tokio::task::spawn_blocking(move || refold(stored, &totals)).await?? {
        let query = |sql| sqlx::query(sql).bind(stream).bind(&metric).bind(&benchmark).bind(chunk);
        let write = match bytes {
            Some(bytes) => query(
                "INSERT INTO series (stream, metric, benchmark, chunk, points) VALUES ($1, $2, $3, $4, $5)
                 ON CONFLICT (stream, metric, benchmark, chunk) DO UPDATE SET points = excluded.points",
            )
            .bind(bytes),
            None => query("DELETE FROM series WHERE stream = $1 AND metric = $2 AND benchmark = $3 AND chunk = $4"),
        };
        write.execute(&mut *connection).await?;
    }
    let update = with_ids("UPDATE runs SET analysed = 1 WHERE id IN ({ids})", &ids);
    sqlx::query(update).persistent(false).execute(connection).await?;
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
            let query = sqlx::query_as(AssertSqlSafe(format!("{UNFOLDED} ORDER BY id LIMIT $2")));
            let runs: Vec<Unfolded> = query.bind(stream).bind(RUNS_AT_ONCE as i64).fetch_all(&mut *transaction).await?;
            let mut chunks: BTreeMap<i64, Vec<Unfolded>> = BTreeMap::new();
            for run in runs {
                chunks.entry(run.1 / COMMITS_PER_CHUNK).or_default().push(run);
            }
            for (chunk, runs) in &chunks {
                fold_chunk(&mut transaction, stream, *chunk, runs).await?;
            }
            transaction.commit().await?;
        }
        Ok(!streams.is_empty())
    }

    /// Whether any run waits to be folded or examined.
    pub(crate) async fn has_new_runs(&self) -> Result<bool> {
        let query = sqlx::query(
            "SELECT 1 WHERE EXISTS (SELECT 1 FROM runs WHERE analysed = 0) OR EXISTS (SELECT 1 FROM runs WHERE unexamined > 0)",
        );
        Ok(query.fetch_optional(&self.readers).await?.is_some())
    }

    /// Whether any run of the stream names `metric`.
    pub(crate) async fn has_metric(&self, stream: i64, metric: &str) -> Result<bool> {
        let folded = sqlx::query("SELECT chunk FROM series WHERE stream = $1 AND metric = $2 LIMIT 1");
        if folded.bind(stream).bind(metric).fetch_optional(&self.readers).await?.is_some() {
            return Ok(true);
        }
        let query =
            sqlx::query_scalar("SELECT names FROM shapes WHERE id IN (SELECT shape FROM runs WHERE stream = $1)");
        let shapes: Vec<Vec<u8>> = query.bind(stream).fetch_all(&self.readers).await?;
        Ok(shapes
            .iter()
            .flat_map(|names| Shape::unpack(names))
            .any(|shape| shape.metrics.iter().any(|name| name == metric)))
    }

    /// Every value of `metric` for a benchmark or a file, on whatever branch.
    pub(crate) async fn points(&self, stream: i64, metric: &str, name: &RowName) -> Result<Points> {
        // The runs are listed before the chunks are read, so a run that is folded in between is in at least one.
        let (part, sql) = match name.file {
            None => (Part::Totals, UNFOLDED),
            Some(_) => (Part::Files, "SELECT id, commit_id, id FROM runs WHERE stream = $1 AND standing = 'current'"),
        };
        let runs: Vec<Unfolded> = sqlx::query_as(sql).bind(stream).fetch_all(&self.readers).await?;

        let mut points = Points::new();
        if part == Part::Totals {
            let zeros = if Metric::named(metric).is_counter() { ANY_COUNTER } else { metric };
            let query = sqlx::query_scalar(
                "SELECT points FROM series WHERE stream = $1 AND metric IN ($2, $3) AND benchmark = $4 ORDER BY metric",
            );
            let chunks: Vec<Vec<u8>> =
                query.bind(stream).bind(zeros).bind(metric).bind(&name.benchmark).fetch_all(&self.readers).await?;
            for chunk in chunks {
                points.extend(unpack(&chunk)?);
            }
        }
        for batch in runs.chunks(RUNS_AT_ONCE) {
            let ids: Vec<i64> = batch.iter().filter_map(|run| run.2).collect();
            let results = self.results(&ids, part, &[metric.to_owned()]).await?;
            for (_, commit, current) in batch {
                let value = current.and_then(|id| results[&id].view(metric).least(results[&id].row(name)?));
                match value {
                    Some(value) => points.insert(*commit, value),
                    None => points.remove(commit),
                };
            }
        }
        Ok(points)
    }
}
