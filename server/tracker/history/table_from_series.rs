//! The fast way to fill the history table. Where neighbouring runs have the same fingerprint, the series hold all that is
//! needed to compare them.

use std::collections::{BTreeSet, HashMap};

use anyhow::Result;
use rayon::prelude::*;

use super::table::{HistoryCell, HistoryTable, nearby_ranges};
use crate::analysis::{self, HISTORY_RUNS, UniformRuns};
use crate::model::{CommitId, Metric, ProjectId, Setup, Stream, StreamId};
use crate::tracker::context::{Tracker, compute};
use crate::tracker::runs::{self, NOISE_LOOKBACK_COMMITS, RunHeader};
use crate::tracker::series::{self, Fingerprint, SeriesSource};

struct FingerprintedRun {
    position: usize,
    commit: CommitId,
    fingerprint: Fingerprint,
}

/// The runs of one stream along a range of nearby commits.
pub(super) struct StreamSegment {
    stream: Stream,
    id: StreamId,
    runs: Vec<FingerprintedRun>,
    /// The runs before this index are not on the page. They are there for the estimate of noise.
    first_shown: usize,
}

fn groups_with_same_fingerprint(runs: &[FingerprintedRun]) -> impl Iterator<Item = &[FingerprintedRun]> {
    runs.chunk_by(|a, b| a.fingerprint == b.fingerprint)
}

/// Finds the runs of each stream at these ascending `positions` of `history`.
pub(super) async fn find_segments(
    tracker: &Tracker,
    project: ProjectId,
    history: &[CommitId],
    positions: &[usize],
) -> Result<Vec<StreamSegment>> {
    let streams = runs::sql::streams(tracker.reader(), project).await?;
    let ids = Vec::from_iter(streams.iter().map(|(_, id)| *id));
    let mut segments = Vec::new();
    for shown in nearby_ranges(positions) {
        let start = shown.start().saturating_sub(NOISE_LOOKBACK_COMMITS);
        let fingerprints = series::fingerprints(tracker, &ids, &history[start..=*shown.end()]).await?;
        for ((stream, id), fingerprints) in streams.iter().zip(fingerprints) {
            let mut runs =
                Vec::from_iter(fingerprints.into_iter().zip(start..).filter_map(|(fingerprint, position)| {
                    Some(FingerprintedRun { position, commit: history[position], fingerprint: fingerprint? })
                }));
            let earlier_runs = runs.partition_point(|run| run.position < *shown.start());
            if earlier_runs < runs.len() {
                let first_shown = earlier_runs.min(HISTORY_RUNS);
                runs.drain(..earlier_runs - first_shown);
                segments.push(StreamSegment { stream: stream.clone(), id: *id, runs, first_shown });
            }
        }
    }
    Ok(segments)
}

/// Returns enough of the shown runs to know all their setups and shapes. One run stands for each group with the same
/// fingerprint, and a run without a fingerprint stands for itself.
pub(super) async fn representative_runs(tracker: &Tracker, segments: &[StreamSegment]) -> Result<Vec<RunHeader>> {
    let mut commits = BTreeSet::new();
    for segment in segments {
        for group in groups_with_same_fingerprint(&segment.runs[segment.first_shown..]) {
            let representatives = if group[0].fingerprint.series_suffice() { &group[group.len() - 1..] } else { group };
            commits.extend(representatives.iter().map(|run| run.commit));
        }
    }
    runs::current_headers(tracker, &Vec::from_iter(commits)).await
}

impl StreamSegment {
    /// Returns the position of each shown run, with its cell if the series suffice to work that out. `values` has, for
    /// each benchmark, a value for every run. `setups` has the setups of the representative runs.
    fn cells(
        &self,
        metric_name: &str,
        metric: Metric,
        values: &[Vec<f64>],
        setups: &HashMap<CommitId, Setup>,
    ) -> Vec<(usize, Option<HistoryCell>)> {
        let mut cells = Vec::new();
        let mut group_start = 0;
        for group in groups_with_same_fingerprint(&self.runs) {
            // From here on, indices count from the start of the group.
            let first_shown = self.first_shown.saturating_sub(group_start).min(group.len());
            // The noise of a group's first runs may rest on runs of an earlier group, which only a whole comparison reads.
            let first_judged =
                if group_start == 0 { first_shown } else { first_shown.max(HISTORY_RUNS).min(group.len()) };
            let last = &group[group.len() - 1];
            let mut judged = Vec::new();
            if last.fingerprint.series_suffice()
                && let Some(setup) = setups.get(&last.commit)
            {
                let of_group = values.iter().map(|values| &values[group_start..group_start + group.len()]);
                let present = of_group.filter(|values| values.iter().any(|value| !value.is_nan()));
                let benchmarks = &Vec::from_iter(present.map(<[f64]>::to_vec));
                let runs = UniformRuns { setup, has_steady_counts: last.fingerprint.has_steady_counts(), benchmarks };
                judged = analysis::consecutive_moves(metric_name, metric, &runs, first_judged);
            }
            for (index, run) in group.iter().enumerate().skip(first_shown) {
                let moves = index.checked_sub(first_judged).and_then(|index| judged.get(index).copied().flatten());
                let cell = moves.map(|moves| HistoryCell {
                    base: Some(group[index - 1].commit),
                    moves: Some(moves),
                    ..HistoryCell::default()
                });
                cells.push((run.position, cell));
            }
            group_start += group.len();
        }
        cells
    }
}

/// Fills the cells at the ascending `positions` that the series suffice for. Returns the table, and the positions at which
/// some cell is still missing.
pub(super) async fn fill_from_series(
    tracker: &Tracker,
    segments: Vec<StreamSegment>,
    representatives: &[RunHeader],
    positions: &[usize],
    metric_name: &str,
    metric: Metric,
) -> Result<(HistoryTable, Vec<usize>)> {
    let mut inputs = Vec::new();
    for segment in segments {
        let commits = Vec::from_iter(segment.runs.iter().map(|run| run.commit));
        let series =
            series::load_all_benchmarks(tracker, SeriesSource { stream: segment.id, metric_name, metric }, commits)
                .await?;
        let of_stream = representatives.iter().filter(|run| *run.stream == segment.stream);
        let setups = HashMap::from_iter(of_stream.map(|run| (run.commit, Setup::clone(&run.setup))));
        inputs.push((segment, series, setups));
    }
    let metric_name = metric_name.to_owned();
    let columns = compute(move || {
        let columns = inputs.into_par_iter().map(|(segment, series, setups)| {
            let cells = segment.cells(&metric_name, metric, &series.unpack()?, &setups);
            Ok((segment.stream, cells))
        });
        columns.collect::<Result<Vec<_>>>()
    });

    let mut table = HistoryTable::new();
    let mut incomplete = BTreeSet::new();
    for (stream, cells) in columns.await? {
        let column = table.entry(stream).or_default();
        column.reserve(cells.len());
        for (position, cell) in cells {
            if positions.binary_search(&position).is_err() {
                continue;
            }
            if let Some(cell) = cell {
                column.insert(position, cell);
            } else {
                incomplete.insert(position);
            }
        }
    }
    Ok((table, Vec::from_iter(incomplete)))
}
