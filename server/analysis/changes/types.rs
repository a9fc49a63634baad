//! The input and the output of change detection.

use crate::model::{Change, CommitId, Results, RowName, Setup};

/// One run of a history. A history has its runs in the order of their commits. If a commit has several runs, the
/// current run comes last.
pub(crate) struct Observation<'a> {
    pub commit: CommitId,
    pub setup: &'a Setup,
    pub totals: &'a Results,
    /// The benchmarks and files behind the totals.
    pub rows: &'a [RowName],
    /// Whether the commit was measured a second time because its value stood out.
    pub is_confirmed: bool,
}

pub(crate) struct DetectedChange {
    /// The commits before and after the change.
    pub from: CommitId,
    pub to: CommitId,
    pub change: Change,
}

/// A value that is far worse than its neighbours. It is no change unless a second measurement agrees.
pub(crate) struct Outlier {
    pub commit: CommitId,
    pub metric_name: String,
    /// The value's relative distance from its neighbours.
    pub size: f64,
}

#[derive(Default)]
pub(crate) struct Detection {
    pub changes: Vec<DetectedChange>,
    pub outliers: Vec<Outlier>,
}
