//! Working out the series of one chunk after some of its commits have got other runs.

use anyhow::Result;
use rustc_hash::{FxHashMap, FxHashSet};

use super::fingerprint::Fingerprint;
use crate::db::blob::series::{COUNTER_ZEROS, ChunkEntry, FINGERPRINTS, WIDE_RUNS, pack, unpack};
use crate::model::{CommitId, Results};

/// The current run of a commit, as far as the series hold it.
pub(super) struct SeriesRun {
    pub commit: CommitId,
    pub fingerprint: Fingerprint,
    pub is_wide: bool,
    /// Only the metrics that get a series are left in here.
    pub totals: Results,
}

/// The points that one series has in one chunk.
pub(super) struct PackedChunk {
    pub metric_name: String,
    pub benchmark: String,
    pub blob: Vec<u8>,
}

#[derive(Default)]
pub(super) struct ChunkUpdate {
    pub written: Vec<PackedChunk>,
    /// The metric and the benchmark of each series that has no points left in the chunk.
    pub emptied: Vec<(String, String)>,
}

/// The key is the name of the metric, and the benchmark.
type PointsBySeries<'a> = FxHashMap<(&'a str, &'a str), Vec<ChunkEntry>>;

fn points_of(runs: &[SeriesRun]) -> PointsBySeries<'_> {
    let mut points = PointsBySeries::default();
    for SeriesRun { commit, fingerprint, is_wide, totals } in runs {
        let mut add =
            |metric_name, benchmark, value| points.entry((metric_name, benchmark)).or_default().push((*commit, value));
        add(FINGERPRINTS, "", fingerprint.0);
        if *is_wide {
            add(WIDE_RUNS, "", 0.0);
        }
        for (metric_name, column) in &totals.columns {
            let metric = totals.metric(metric_name);
            for (row, samples) in column.cells() {
                add(metric_name, &totals.names[row as usize].benchmark, metric.best(samples).unwrap_or_default());
            }
        }
        if totals.has_counters() {
            for (name, row) in totals.names.iter().zip(0..) {
                if !totals.failures.contains_key(&row) {
                    add(COUNTER_ZEROS, &name.benchmark, 0.0);
                }
            }
        }
    }
    points
}

/// Returns the series that change when `commits` have these `runs` and no others.
pub(super) fn update_chunk(
    stored: &[PackedChunk],
    commits: &FxHashSet<CommitId>,
    runs: &[SeriesRun],
) -> Result<ChunkUpdate> {
    let mut changed = points_of(runs);
    for chunk in stored {
        let key = (chunk.metric_name.as_str(), chunk.benchmark.as_str());
        let mut points = unpack(&chunk.blob)?;
        let old_count = points.len();
        points.retain(|(commit, _)| !commits.contains(commit));
        if points.len() < old_count || changed.contains_key(&key) {
            changed.entry(key).or_default().append(&mut points);
        }
    }
    let mut update = ChunkUpdate::default();
    for ((metric_name, benchmark), mut points) in changed {
        if points.is_empty() {
            update.emptied.push((metric_name.into(), benchmark.into()));
        } else {
            points.sort_by_key(|&(commit, _)| commit);
            update.written.push(PackedChunk {
                metric_name: metric_name.into(),
                benchmark: benchmark.into(),
                blob: pack(&points)?,
            });
        }
    }
    Ok(update)
}
