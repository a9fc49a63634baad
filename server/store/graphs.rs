//! The series and the changes of one metric over a range of commits.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use anyhow::Result;
use sqlx::AssertSqlSafe;

use super::series::{ANY_COUNTER, COMMITS_PER_CHUNK, RUNS_AT_ONCE, unpack};
use super::{Part, Store, changes, rows};
use crate::model::{Catalog, Change, RowName};

/// A benchmark's values, as they are stored.
pub(crate) struct PackedSeries {
    /// A counter's zeros come before its values.
    chunks: Vec<Vec<u8>>,
    /// What the runs that are not folded yet say instead, by commit.
    fresh: Vec<(i64, Option<f64>)>,
}

impl PackedSeries {
    /// Calls `set` with commits and their values. A later call for a commit overrules an earlier one.
    pub(crate) fn unpack(&self, mut set: impl FnMut(i64, Option<f64>)) -> Result<()> {
        for chunk in &self.chunks {
            unpack(chunk)?.into_iter().for_each(|(commit, value)| set(commit, Some(value)));
        }
        self.fresh.iter().for_each(|&(commit, value)| set(commit, value));
        Ok(())
    }
}

impl Store {
    /// One for each of `benchmarks`. It holds at least the commits whose ids are within `ids`.
    pub(crate) async fn packed_series(
        &self,
        (stream, metric): (i64, &str),
        benchmarks: &[String],
        ids: RangeInclusive<i64>,
        catalog: &Catalog,
    ) -> Result<Vec<PackedSeries>> {
        let mut unfolded = self.outside_series(stream, metric, catalog).await?;
        let mut seen = HashSet::new();
        unfolded.retain(|run| ids.contains(&run.1) && seen.insert(run.1));
        let zeros = if catalog.metric(metric).is_counter() { ANY_COUNTER } else { metric };
        let mut series = Vec::new();
        for benchmark in benchmarks {
            let query = sqlx::query_scalar(
                "SELECT points FROM series WHERE stream = $1 AND metric IN ($2, $3) AND benchmark = $4
                     AND chunk >= $5 AND chunk <= $6 ORDER BY metric",
            );
            let query = query.bind(stream).bind(zeros).bind(metric).bind(benchmark);
            let query = query.bind(ids.start() / COMMITS_PER_CHUNK).bind(ids.end() / COMMITS_PER_CHUNK);
            series.push(PackedSeries { chunks: query.fetch_all(&self.readers).await?, fresh: Vec::new() });
        }
        for batch in unfolded.chunks(RUNS_AT_ONCE) {
            let runs: Vec<i64> = batch.iter().filter_map(|run| run.2).collect();
            let totals = self.readable(&runs, Part::Totals, &[metric.to_owned()]).await?;
            for (series, benchmark) in series.iter_mut().zip(benchmarks) {
                let name = RowName::of_benchmark(benchmark);
                let value = |run: i64| totals[&run].view(metric).best(totals[&run].row(&name)?);
                series.fresh.extend(batch.iter().map(|&(_, commit, current)| (commit, current.and_then(value))));
            }
        }
        Ok(series)
    }

    /// The metric's changes and the new setups that end within `ids`, each with the commits on its two sides.
    pub(crate) async fn changes_within(
        &self,
        (stream, metric): (i64, &str),
        ids: RangeInclusive<i64>,
    ) -> Result<Vec<([i64; 2], Change)>> {
        let query = sqlx::query_scalar(AssertSqlSafe(format!(
            "SELECT {} FROM changes CROSS JOIN streams
             WHERE streams.id = $3 AND to_commit >= $1 AND to_commit <= $2 AND stream = $3 AND metric IN ($4, '')",
            rows::joined(&changes::COLUMNS)
        )));
        let query = query.bind(ids.start()).bind(ids.end()).bind(stream).bind(metric);
        let found = changes::parse(query.fetch_one(&self.readers).await?).await?;
        Ok(found.into_iter().map(|stored| ([stored.from, stored.to], stored.change)).collect())
    }
}
