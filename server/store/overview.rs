//! What the series say of a list of commits, for the history page.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use anyhow::Result;
use rustc_hash::FxHashMap;

use super::series::{ANY_COUNTER, COMMITS_PER_CHUNK, KIND, unpack};
use super::{Store, with_ids};
use crate::model::{Catalog, Stream};

/// See [`super::series::kind`].
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Fingerprint(f64);

impl Fingerprint {
    /// Whether the series hold all that a comparison of two such runs needs.
    pub(crate) fn is_plain(self) -> bool {
        self.0 != 0.0
    }

    pub(crate) fn has_steady_counts(self) -> bool {
        self.0 < 0.0
    }
}

/// Every benchmark's values of one metric, as they are stored.
pub(crate) struct AllSeries {
    commits: Vec<i64>,
    /// A counter's zeros come before its values.
    chunks: Vec<(String, Vec<u8>)>,
}

fn indices(commits: &[i64]) -> FxHashMap<i64, usize> {
    commits.iter().copied().zip(0..).collect()
}

fn chunks_of(commits: &[i64]) -> RangeInclusive<i64> {
    let [first, last] = [commits.iter().min(), commits.iter().max()].map(|id| id.unwrap_or(&0) / COMMITS_PER_CHUNK);
    first..=last
}

impl AllSeries {
    /// For each benchmark, a value or NaN for each commit.
    pub(crate) fn unpack(&self) -> Result<Vec<Vec<f64>>> {
        let (indices, mut benchmarks) = (indices(&self.commits), BTreeMap::new());
        for (benchmark, chunk) in &self.chunks {
            let values = benchmarks.entry(benchmark).or_insert_with(|| vec![f64::NAN; self.commits.len()]);
            unpack(chunk)?
                .into_iter()
                .filter_map(|(commit, value)| Some((*indices.get(&commit)?, value)))
                .for_each(|(at, value)| values[at] = value);
        }
        Ok(benchmarks.into_values().collect())
    }
}

impl Store {
    /// For each stream and each commit, the kind of its run if it has one. A run that is not folded yet is not plain.
    pub(crate) async fn kinds(
        &self,
        streams: &[(Stream, i64)],
        commits: &[i64],
    ) -> Result<Vec<Vec<Option<Fingerprint>>>> {
        const UNFOLDED: &str = "SELECT stream, commit_id FROM runs WHERE stream IN ({ids}) AND analysed = 0";
        const FOLDED: &str = "SELECT stream, points FROM series
             WHERE stream IN ({ids}) AND metric = $1 AND benchmark = '' AND chunk >= $2 AND chunk <= $3";
        let ids = Vec::from_iter(streams.iter().map(|stream| stream.1));
        if ids.is_empty() {
            return Ok(Vec::new());
        }
        // In this order, a run that is folded in between is in at least one.
        let unfolded: Vec<(i64, i64)> = sqlx::query_as(with_ids(UNFOLDED, &ids)).fetch_all(&self.readers).await?;
        let (chunks, query) = (chunks_of(commits), sqlx::query_as(with_ids(FOLDED, &ids)).bind(KIND));
        let folded: Vec<(i64, Vec<u8>)> =
            query.bind(chunks.start()).bind(chunks.end()).fetch_all(&self.readers).await?;
        let (streams, indices, mut kinds) =
            (indices(&ids), indices(commits), vec![vec![None; commits.len()]; ids.len()]);
        let mut set = |stream: i64, commit: i64, kind: f64| {
            indices
                .get(&commit)
                .into_iter()
                .for_each(|&index| kinds[streams[&stream]][index] = Some(Fingerprint(kind)));
        };
        for (stream, chunk) in folded {
            unpack(&chunk)?.into_iter().for_each(|(commit, kind)| set(stream, commit, kind));
        }
        unfolded.into_iter().for_each(|(stream, commit)| set(stream, commit, 0.0));
        Ok(kinds)
    }

    /// Of the runs that are folded.
    pub(crate) async fn all_series(
        &self,
        (stream, metric): (i64, &str),
        commits: Vec<i64>,
        catalog: &Catalog,
    ) -> Result<AllSeries> {
        let (range, mut chunks) = (chunks_of(&commits), Vec::new());
        for metric in
            Vec::from_iter(catalog.metric(metric).is_counter().then_some(ANY_COUNTER).into_iter().chain([metric]))
        {
            let query = sqlx::query_as(
                "SELECT benchmark, points FROM series WHERE stream = $1 AND metric = $2 AND chunk >= $3 AND chunk <= $4",
            );
            chunks.extend(
                query.bind(stream).bind(metric).bind(range.start()).bind(range.end()).fetch_all(&self.readers).await?,
            );
        }
        Ok(AllSeries { commits, chunks })
    }
}
