//! Reading series, with the pending runs laid on top.

use std::collections::{BTreeMap, HashSet};
use std::ops::RangeInclusive;

use anyhow::Result;
use rustc_hash::FxHashMap;

use super::fingerprint::Fingerprint;
use super::sql::{self, CommitAndRun};
use crate::db::blob::results::Shape;
use crate::db::blob::series::{COUNTER_ZEROS, WIDE_RUNS, chunk_of, unpack};
use crate::model::{CommitId, ErrorCode, Metric, RowName, Stream, StreamId, abridged_list};
use crate::protocol::{Point, Series};
use crate::tracker::context::Tracker;
use crate::tracker::runs::{self, Detail};
use crate::tracker::{commits, projects};

/// How many runs a reader holds in memory at once.
const RUNS_AT_ONCE: usize = 256;
const ALL_COMMITS: RangeInclusive<CommitId> = CommitId(0)..=CommitId(i64::MAX);

/// One metric in one stream.
#[derive(Clone, Copy)]
pub(crate) struct SeriesSource<'a> {
    pub stream: StreamId,
    pub metric_name: &'a str,
    pub metric: Metric,
}

/// The values of one benchmark or file, still packed.
#[derive(Default)]
pub(crate) struct BenchmarkSeries {
    /// A counter's zeros come before its values.
    chunks: Vec<Vec<u8>>,
    /// The values that had to be read from the runs. They overrule the chunks.
    from_runs: Vec<(CommitId, Option<f64>)>,
}

impl BenchmarkSeries {
    /// Calls `set` with commits and their values. A later call for a commit overrules an earlier call.
    pub(crate) fn unpack(&self, mut set: impl FnMut(CommitId, Option<f64>)) -> Result<()> {
        for chunk in &self.chunks {
            for (commit, value) in unpack(chunk)? {
                set(commit, Some(value));
            }
        }
        for &(commit, value) in &self.from_runs {
            set(commit, value);
        }
        Ok(())
    }
}

fn chunks_between(commits: &RangeInclusive<CommitId>) -> RangeInclusive<i64> {
    chunk_of(*commits.start())..=chunk_of(*commits.end())
}

fn chunks_covering(commits: &[CommitId]) -> RangeInclusive<i64> {
    let least = commits.iter().copied().min().unwrap_or_default();
    let greatest = commits.iter().copied().max().unwrap_or_default();
    chunks_between(&(least..=greatest))
}

/// Returns the commits whose values the series lack: those with pending runs and, for the metric of a pass, those with wide
/// runs. Call this before reading the series, so that a run which is added to them in between is in at least one of the two.
async fn commits_outside_series(tracker: &Tracker, source: SeriesSource<'_>) -> Result<Vec<CommitAndRun>> {
    let db = tracker.reader();
    let mut outside = sql::pending_commits(db, source.stream).await?;
    if source.metric.is_of_a_pass(source.metric_name) {
        for (_, chunk) in sql::chunks_of_metric(db, source.stream, WIDE_RUNS, &chunks_between(&ALL_COMMITS)).await? {
            let commits = Vec::from_iter(unpack(&chunk)?.into_iter().map(|(commit, _)| commit));
            outside.extend(sql::current_runs_of(db, source.stream, &commits).await?);
        }
    }
    Ok(outside)
}

/// Reads the values that the runs of `commits` have for each of `rows`, and adds them to the series of that row.
async fn add_values_from_runs(
    tracker: &Tracker,
    metric_name: &str,
    commits: &[CommitAndRun],
    rows: &[RowName],
    series: &mut [BenchmarkSeries],
) -> Result<()> {
    let detail = if rows.iter().any(|row| row.file.is_some()) { Detail::Files } else { Detail::Totals };
    for batch in commits.chunks(RUNS_AT_ONCE) {
        let ids = Vec::from_iter(batch.iter().filter_map(|&(_, run)| run));
        let loaded = runs::load_readable(tracker, &ids, detail, &[metric_name.to_owned()]).await?;
        for (row, series) in rows.iter().zip(&mut *series) {
            let value_in = |run| loaded[&run].view(metric_name).best(loaded[&run].row(row)?);
            series.from_runs.extend(batch.iter().map(|&(commit, run)| (commit, run.and_then(value_in))));
        }
    }
    Ok(())
}

/// Returns a series for each of `benchmarks`. It covers at least the commits whose ids are within `commits`.
pub(crate) async fn load_benchmarks(
    tracker: &Tracker,
    source: SeriesSource<'_>,
    benchmarks: &[String],
    commits: RangeInclusive<CommitId>,
) -> Result<Vec<BenchmarkSeries>> {
    let SeriesSource { stream, metric_name, metric } = source;
    let mut outside = commits_outside_series(tracker, source).await?;
    let mut seen = HashSet::new();
    outside.retain(|&(commit, _)| commits.contains(&commit) && seen.insert(commit));

    let zeros = if metric.is_counter() { COUNTER_ZEROS } else { metric_name };
    let range = chunks_between(&commits);
    let mut series = Vec::new();
    for benchmark in benchmarks {
        let chunks = sql::chunks_of_benchmark(tracker.reader(), stream, zeros, metric_name, benchmark, &range).await?;
        series.push(BenchmarkSeries { chunks, from_runs: Vec::new() });
    }
    let rows = Vec::from_iter(benchmarks.iter().map(|benchmark| RowName::of_benchmark(benchmark)));
    add_values_from_runs(tracker, metric_name, &outside, &rows, &mut series).await?;
    Ok(series)
}

/// Returns every value that a benchmark or a file has, on whatever branch.
async fn all_values(tracker: &Tracker, source: SeriesSource<'_>, row: &RowName) -> Result<FxHashMap<CommitId, f64>> {
    let mut series;
    if row.file.is_none() {
        series = load_benchmarks(tracker, source, std::slice::from_ref(&row.benchmark), ALL_COMMITS).await?;
    } else {
        // Files have no stored series.
        series = vec![BenchmarkSeries::default()];
        let commits = sql::all_current_runs(tracker.reader(), source.stream).await?;
        add_values_from_runs(tracker, source.metric_name, &commits, std::slice::from_ref(row), &mut series).await?;
    }
    let mut values = FxHashMap::default();
    series[0].unpack(|commit, value| {
        match value {
            Some(value) => values.insert(commit, value),
            None => values.remove(&commit),
        };
    })?;
    Ok(values)
}

pub(crate) struct SeriesQuery {
    pub metric_name: String,
    pub name: RowName,
    pub config: Option<String>,
    pub machine: Option<String>,
}

/// Returns the values of one benchmark or file along the mainline.
pub(crate) async fn read_series(tracker: &Tracker, project: &str, query: &SeriesQuery) -> Result<Series> {
    let project = projects::get(tracker, project).await?;
    let streams = runs::sql::streams(tracker.reader(), project.id).await?;
    if streams.is_empty() {
        return Ok(Series { points: Vec::new() });
    }
    let metric_name = &query.metric_name;
    let source = SeriesSource {
        stream: only_selected(&streams, query)?,
        metric_name,
        metric: project.catalog.metric(metric_name),
    };
    let mainline = commits::cached_mainline(tracker, project.id).await?;
    let (hashes, values) = tokio::try_join!(
        commits::sql::all_hashes(tracker.reader(), project.id),
        all_values(tracker, source, &query.name)
    )?;
    // A counter that a run lacks is zero, so a misspelt counter would give a series of zeros.
    let is_all_zeros = !values.is_empty() && values.values().all(|&value| value == 0.0);
    if is_all_zeros && !any_run_has_metric(tracker, source).await? {
        return Err(ErrorCode::NotFound.with_message(format!("stat: no run has `{metric_name}`")));
    }
    let mut hashes = FxHashMap::from_iter(hashes);
    let points = mainline.iter().filter_map(|id| Some(Point { value: *values.get(id)?, commit: hashes.remove(id)? }));
    Ok(Series { points: points.collect() })
}

fn only_selected(streams: &[(Stream, StreamId)], query: &SeriesQuery) -> Result<StreamId> {
    let selected =
        Vec::from_iter(streams.iter().filter(|(stream, _)| stream.is_selected(&query.config, &query.machine)));
    let known = abridged_list(streams.iter().map(|(stream, _)| stream));
    match selected.as_slice() {
        [(_, id)] => Ok(*id),
        [] => Err(ErrorCode::NotFound.with_message(format!("config, machine: the project has only {known}"))),
        _ => Err(ErrorCode::Invalid.with_message(format!("config, machine: choose one of {known}"))),
    }
}

async fn any_run_has_metric(tracker: &Tracker, source: SeriesSource<'_>) -> Result<bool> {
    if sql::has_series(tracker.reader(), source.stream, source.metric_name).await? {
        return Ok(true);
    }
    let shapes = runs::sql::recent_shape_blobs(tracker.reader(), source.stream, usize::MAX).await?;
    Ok(shapes.iter().flat_map(|blob| Shape::unpack_metrics(blob)).flatten().any(|name| name == source.metric_name))
}

fn indices_of<Id: Copy + Eq + std::hash::Hash>(ids: &[Id]) -> FxHashMap<Id, usize> {
    ids.iter().copied().zip(0..).collect()
}

/// Returns, for each of `streams` and each of `commits`, the fingerprint of its run if there is a run.
pub(crate) async fn fingerprints(
    tracker: &Tracker,
    streams: &[StreamId],
    commits: &[CommitId],
) -> Result<Vec<Vec<Option<Fingerprint>>>> {
    if streams.is_empty() {
        return Ok(Vec::new());
    }
    // In this order, a run that is added to the series in between is in at least one of the two.
    let pending = sql::pending_in_streams(tracker.reader(), streams).await?;
    let chunks = sql::fingerprint_chunks(tracker.reader(), streams, &chunks_covering(commits)).await?;
    let stream_indices = indices_of(streams);
    let commit_indices = indices_of(commits);
    let mut fingerprints = vec![vec![None; commits.len()]; streams.len()];
    let mut set = |stream: StreamId, commit: CommitId, fingerprint: Fingerprint| {
        if let Some(&index) = commit_indices.get(&commit) {
            fingerprints[stream_indices[&stream]][index] = Some(fingerprint);
        }
    };
    for (stream, chunk) in chunks {
        for (commit, number) in unpack(&chunk)? {
            set(stream, commit, Fingerprint(number));
        }
    }
    for (stream, commit) in pending {
        set(stream, commit, Fingerprint::NONE);
    }
    Ok(fingerprints)
}

/// The values that all benchmarks have of one metric at some commits, still packed. Pending runs are not included.
pub(crate) struct MetricSeries {
    commits: Vec<CommitId>,
    /// Each chunk comes with its benchmark. A counter's zeros come before its values.
    chunks: Vec<(String, Vec<u8>)>,
}

impl MetricSeries {
    /// Returns for each benchmark a value for each commit, or NaN where there is none.
    pub(crate) fn unpack(&self) -> Result<Vec<Vec<f64>>> {
        let indices = indices_of(&self.commits);
        let mut benchmarks = BTreeMap::new();
        for (benchmark, chunk) in &self.chunks {
            let values = benchmarks.entry(benchmark).or_insert_with(|| vec![f64::NAN; self.commits.len()]);
            for (commit, value) in unpack(chunk)? {
                if let Some(&index) = indices.get(&commit) {
                    values[index] = value;
                }
            }
        }
        Ok(benchmarks.into_values().collect())
    }
}

pub(crate) async fn load_all_benchmarks(
    tracker: &Tracker,
    source: SeriesSource<'_>,
    commits: Vec<CommitId>,
) -> Result<MetricSeries> {
    let range = chunks_covering(&commits);
    let mut chunks = Vec::new();
    if source.metric.is_counter() {
        chunks = sql::chunks_of_metric(tracker.reader(), source.stream, COUNTER_ZEROS, &range).await?;
    }
    chunks.extend(sql::chunks_of_metric(tracker.reader(), source.stream, source.metric_name, &range).await?);
    Ok(MetricSeries { commits, chunks })
}
