//! Runs all the stages of change detection.

use super::types::{Detection, Observation};
use super::{failures, merge, reverts, setups, tracks};
use crate::analysis::selection::metric_names_of;

/// Finds the changes and the outliers in every metric of `history`.
pub(crate) fn detect(history: &[Observation]) -> Detection {
    let tracks = tracks::BenchmarkTracks::of(history);
    let mut findings = Detection { changes: setups::marks(history), outliers: Vec::new() };
    // A commit at which the setup changed is blamed for nothing.
    let mut failures = failures::new_failures(history);
    failures.retain(|failure| !findings.changes.iter().any(|mark| mark.from == failure.from && mark.to == failure.to));
    findings.changes.append(&mut failures);
    for metric_name in metric_names_of(history.iter().map(|run| run.totals)) {
        let (metric, series) = tracks.series(metric_name);
        findings.outliers.extend(series.iter().flat_map(|series| series.outliers(metric_name, metric, history)));
        let mut found = merge::ChangeMerger { metric_name, metric, history, series: &series }.all();
        setups::drop_duplicate_steps(history, &mut found);
        reverts::link(&mut found, metric);
        findings.changes.extend(found.into_iter().map(|located| located.found));
    }
    findings
}
