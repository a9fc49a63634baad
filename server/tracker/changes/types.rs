//! Stored changes, and the state of detection.

use std::sync::Arc;

use crate::model::{Change, CommitId, ProjectId, RunId, Stream, StreamId};

pub(crate) struct StoredChange {
    pub stream: Stream,
    pub from: CommitId,
    pub to: CommitId,
    pub change: Change,
}

/// A stream that has new runs.
pub(crate) struct PendingStream {
    pub project: ProjectId,
    pub project_name: String,
    pub id: StreamId,
    pub stream: Stream,
    /// How often detection has stored its findings for this stream. It is read before anything else of the stream, so
    /// that findings which another server has overtaken can be dropped.
    pub version: i64,
}

/// A run around which changes have yet to be detected.
pub(crate) struct UnsearchedRun {
    pub id: RunId,
    pub commit: CommitId,
    /// How often the run has been written since it was last searched. If this grows meanwhile, the run stays new.
    pub writes: i64,
    /// The stored size of its totals.
    pub bytes: usize,
}

/// The metrics in which changes are detected. The empty name stands for new setups and new failures.
#[derive(Clone)]
pub(crate) enum MetricSelection {
    All,
    /// The names are sorted.
    Only(Arc<[String]>),
}

impl MetricSelection {
    pub(super) fn contains(&self, metric_name: &str) -> bool {
        match self {
            MetricSelection::All => true,
            MetricSelection::Only(names) => names.binary_search_by(|name| name.as_str().cmp(metric_name)).is_ok(),
        }
    }
}
