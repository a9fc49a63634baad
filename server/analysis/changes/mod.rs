//! Finding where a history of runs changes. `docs/verdicts.md` gives the method and its scores.
//!
//! `tracks` sorts the runs' values into series of like runs. Each is read as a `signal` and searched alone, for `steps`
//! and then for `drift` between them. `places` and `entries` join what the series of one metric show at one place.

mod band;
mod certain;
mod drift;
mod entries;
mod places;
mod reverts;
mod scatter;
mod setups;
mod signal;
mod steps;
#[cfg(test)]
mod tests;
mod tracks;
mod window;

pub(crate) use band::{Band, band};
pub(crate) use window::Window;

use super::compare::metric_names_of;
use crate::model::{Change, Results, RowName, Setup};

/// A run. A history has them in the order of their commits, and may have several for one commit, the current one last.
pub(crate) struct Observation<'a> {
    pub commit: i64,
    pub setup: &'a Setup,
    pub totals: &'a Results,
    /// The benchmarks and files behind the totals.
    pub rows: &'a [RowName],
    /// Whether it was measured a second time because it stood out.
    pub is_confirmed: bool,
}

pub(crate) struct Found {
    /// The two commits.
    pub from: i64,
    pub to: i64,
    pub change: Change,
}

/// A value that is far worse than its neighbours, and so is no change unless a second measurement agrees.
pub(crate) struct Outlier {
    pub commit: i64,
    pub metric_name: String,
    /// Its relative distance from them.
    pub size: f64,
}

#[derive(Default)]
pub(crate) struct Findings {
    pub changes: Vec<Found>,
    pub outliers: Vec<Outlier>,
}

pub(crate) fn detect(history: &[Observation]) -> Findings {
    let tracks = tracks::Tracks::of(history);
    let mut findings = Findings { changes: setups::marks(history), outliers: Vec::new() };
    for metric_name in metric_names_of(history.iter().map(|run| run.totals)) {
        let (metric, series) = tracks.series(metric_name);
        findings.outliers.extend(series.iter().flat_map(|series| series.outliers(metric_name, metric, history)));
        let mut found = entries::Entries { metric_name, metric, history, series: &series }.all();
        setups::drop_echoes(history, &mut found);
        reverts::link(&mut found, metric);
        findings.changes.extend(found.into_iter().map(|entry| entry.found));
    }
    findings
}
