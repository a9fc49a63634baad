//! What is known of a run without decoding its values.

use std::sync::Arc;

use crate::analysis::{HISTORY_RUNS, are_interchangeable};
use crate::model::{CommitId, RunId, RunStatus, Setup, ShapeId, Stream};

#[derive(Clone, Debug)]
pub(crate) struct RunHeader {
    pub id: RunId,
    pub commit: CommitId,
    pub stream: Arc<Stream>,
    pub setup: Arc<Setup>,
    pub status: RunStatus,
    /// Runs of one shape have the same benchmarks, files and metrics.
    pub shape: ShapeId,
    /// It is false if every result failed.
    pub has_values: bool,
    /// For an invalid run, this says why it is invalid. A paired run has the same note as its other side.
    pub note: Option<String>,
}

impl RunHeader {
    /// A run without values is no base for a run with values. Otherwise a change that came together with the fix of the
    /// failure would never be shown.
    pub(crate) fn can_be_base_of(&self, later: &RunHeader) -> bool {
        self.stream == later.stream && (self.has_values || !later.has_values)
    }

    #[cfg(test)]
    pub(crate) fn example(id: i64, commit: i64, cpu: &str) -> RunHeader {
        RunHeader {
            id: RunId(id),
            commit: CommitId(commit),
            stream: Stream { config: "O2".into(), machine: "m".into() }.into(),
            setup: Setup::from([(crate::model::setup_key::CPU.into(), cpu.into())]).into(),
            status: RunStatus::Current,
            shape: ShapeId(1),
            has_values: true,
            note: None,
        }
    }
}

pub(crate) fn ids_of<'a>(headers: impl IntoIterator<Item = &'a RunHeader>) -> Vec<RunId> {
    headers.into_iter().map(|header| header.id).collect()
}

/// Returns the latest of the `earlier` runs that say something about the noise of `run`. Both lists are oldest first. Runs
/// of another setup say nothing, so a change of setup starts a new estimate.
pub(crate) fn noise_window(earlier: &[RunHeader], run: &RunHeader) -> Vec<RunId> {
    let is_alike = |other: &&RunHeader| other.stream == run.stream && are_interchangeable(&other.setup, &run.setup);
    let mut window = ids_of(earlier.iter().rev().filter(is_alike).take(HISTORY_RUNS));
    window.reverse();
    window
}
