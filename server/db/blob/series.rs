//! A chunk of a series: the values of one metric for one benchmark, at commits with neighbouring ids.
//!
//! Three series describe the runs themselves. They are stored under names that no metric can have.

use anyhow::{Context, Result};

use super::{container, numbers};
use crate::model::CommitId;

pub(crate) const COMMITS_PER_CHUNK: i64 = 512;

/// For each benchmark, this series has a zero at every run that collected counters. It stands in wherever a counter has
/// no point.
pub(crate) const COUNTER_ZEROS: &str = "";
/// This series, under the benchmark `""`, has the fingerprint of every current run.
pub(crate) const FINGERPRINTS: &str = " ";
/// This series, under the benchmark `""`, has a zero at every [wide](crate::model::Results::is_wide) run. The metrics of
/// such a run's passes are in no series, and are read from the run.
pub(crate) const WIDE_RUNS: &str = "  ";

pub(crate) type ChunkEntry = (CommitId, f64);

pub(crate) fn chunk_of(commit: CommitId) -> i64 {
    commit.0 / COMMITS_PER_CHUNK
}

pub(crate) fn pack(points: &[ChunkEntry]) -> Result<Vec<u8>> {
    let (commits, values): (Vec<i64>, Vec<f64>) = points.iter().map(|&(commit, value)| (commit.0, value)).unzip();
    container::join(&[numbers::pack_ids(&commits)?, numbers::pack_values(&values)?])
}

pub(crate) fn unpack(blob: &[u8]) -> Result<Vec<ChunkEntry>> {
    let [commits, values] = container::split_exactly(blob).context("a stored series is damaged")?;
    let commits = numbers::decompress(commits)?.into_iter().map(CommitId);
    Ok(commits.zip(numbers::unpack_values(values)?).collect())
}
