//! Series: each benchmark's totals by metric, in chunks of neighbouring commit ids. A background task folds runs
//! into them, and readers lay the runs not yet folded on top.

use anyhow::{Context, Result};
use rustc_hash::FxHashMap;
use sha2::{Digest, Sha256};

use super::packing::Shape;
use super::{Part, Store, blob, numbers, with_ids};
use crate::model::{Catalog, Repeatability, Results, RowName};

pub(super) const COMMITS_PER_CHUNK: i64 = 512;
/// How many runs a reader holds at once.
pub(super) const RUNS_AT_ONCE: usize = 256;
/// The series of zeros for the runs that collected counters, which stands in wherever a counter has no point. No
/// metric can have this name.
pub(super) const ANY_COUNTER: &str = "";
/// The series of every current run's [`kind`], under the benchmark `""`. No metric can have this name either.
pub(super) const KIND: &str = " ";

/// The series of zeros for the [wide](Results::is_wide) runs, under the benchmark `""`. Their passes' metrics are in no
/// series, and are read from the runs.
pub(super) const WIDE: &str = "  ";

/// Tells runs apart by setup, shape and layout. Runs of one kind can be compared by their totals alone. That is never
/// so for the kind 0, which has failures, no layout or counts that vary, or is wide. A negative kind has counts that repeat.
pub(super) fn kind(setup: &str, shape: i64, totals: &Results) -> f64 {
    let Some(layout) = totals.layout.filter(|_| totals.failures.is_empty() && !totals.is_wide()) else { return 0.0 };
    let digest = Sha256::new().chain_update(setup).chain_update(shape.to_le_bytes()).chain_update(layout.to_le_bytes());
    let kind = digest.finalize()[..6].iter().fold(1.0, |kind, &byte| kind * 256.0 + f64::from(byte));
    match totals.repeatability_of_files {
        None => kind,
        Some(Repeatability::Steady) => -kind,
        Some(Repeatability::Varying(_)) => 0.0,
    }
}

pub(super) fn pack(points: &[(i64, f64)]) -> Result<Vec<u8>> {
    let (commits, values): (Vec<i64>, Vec<f64>) = points.iter().copied().unzip();
    blob::join(&[numbers::pack_ids(&commits)?, numbers::pack_values(&values)?])
}

pub(super) fn unpack(bytes: &[u8]) -> Result<Vec<(i64, f64)>> {
    let [commits, values] = blob::split_exactly(bytes).context("a stored series is damaged")?;
    Ok(numbers::unpack_ids(commits)?.into_iter().zip(numbers::unpack_values(values)?).collect())
}

/// The runs of stream `$1` that wait to be folded, each with its commit and that commit's current run, if any.
const UNFOLDED: &str = "SELECT id, commit_id, (SELECT id FROM runs others WHERE others.commit_id = runs.commit_id
         AND others.stream = runs.stream AND others.standing = 'current') AS current_run
     FROM runs WHERE stream = $1 AND analysed = 0";
pub(super) type Unfolded = (i64, i64, Option<i64>);

impl Store {
    /// The runs whose values of `metric` are not in the series. To be called before those are read, so that a run which
    /// is folded in between is in at least one.
    pub(super) async fn outside_series(&self, stream: i64, metric: &str, catalog: &Catalog) -> Result<Vec<Unfolded>> {
        let mut runs: Vec<Unfolded> = sqlx::query_as(UNFOLDED).bind(stream).fetch_all(&self.readers).await?;
        if !catalog.metric(metric).is_of_a_pass(metric) {
            return Ok(runs);
        }
        let query = sqlx::query_scalar("SELECT points FROM series WHERE stream = $1 AND metric = $2");
        let chunks: Vec<Vec<u8>> = query.bind(stream).bind(WIDE).fetch_all(&self.readers).await?;
        for chunk in chunks {
            let commits = Vec::from_iter(unpack(&chunk)?.into_iter().map(|(commit, _)| commit));
            let sql = "SELECT id, commit_id, id FROM runs WHERE commit_id IN ({ids}) AND stream = $1 AND standing = 'current'";
            let query = sqlx::query_as(with_ids(sql, &commits)).persistent(false).bind(stream);
            runs.extend::<Vec<Unfolded>>(query.fetch_all(&self.readers).await?);
        }
        Ok(runs)
    }

    /// Whether any run waits to be folded or examined, or for new totals.
    pub(crate) async fn has_new_runs(&self) -> Result<bool> {
        let query = sqlx::query(
            "SELECT 1 WHERE EXISTS (SELECT 1 FROM runs WHERE analysed = 0) OR EXISTS (SELECT 1 FROM runs WHERE unexamined > 0)
                 OR EXISTS (SELECT 1 FROM projects WHERE outdated_through > 0)",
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

    /// Every value of `metric` for a benchmark or a file, by commit id, on whatever branch.
    pub(crate) async fn points(
        &self,
        stream: i64,
        metric: &str,
        name: &RowName,
        catalog: &Catalog,
    ) -> Result<FxHashMap<i64, f64>> {
        let (part, runs) = match name.file {
            None => (Part::Totals, self.outside_series(stream, metric, catalog).await?),
            Some(_) => {
                let query =
                    sqlx::query_as("SELECT id, commit_id, id FROM runs WHERE stream = $1 AND standing = 'current'");
                (Part::Files, query.bind(stream).fetch_all(&self.readers).await?)
            }
        };

        let mut points = FxHashMap::default();
        if part == Part::Totals {
            let zeros = if catalog.metric(metric).is_counter() { ANY_COUNTER } else { metric };
            let query = sqlx::query_scalar(
                "SELECT points FROM series WHERE stream = $1 AND metric IN ($2, $3) AND benchmark = $4 ORDER BY metric",
            );
            let chunks: Vec<Vec<u8>> =
                query.bind(stream).bind(zeros).bind(metric).bind(&name.benchmark).fetch_all(&self.readers).await?;
            points.reserve(chunks.len() * COMMITS_PER_CHUNK as usize);
            for chunk in chunks {
                points.extend(unpack(&chunk)?);
            }
        }
        for batch in runs.chunks(RUNS_AT_ONCE) {
            let ids: Vec<i64> = batch.iter().filter_map(|run| run.2).collect();
            let results = self.readable(&ids, part, &[metric.to_owned()]).await?;
            for (_, commit, current) in batch {
                let value = current.and_then(|id| results[&id].view(metric).best(results[&id].row(name)?));
                match value {
                    Some(value) => points.insert(*commit, value),
                    None => points.remove(commit),
                };
            }
        }
        Ok(points)
    }
}
