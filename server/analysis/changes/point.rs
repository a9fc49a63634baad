//! One value of a series.

use crate::model::Variance;

/// One run's value of one metric in one benchmark.
#[derive(Clone, Copy)]
pub(super) struct SeriesPoint {
    pub best: f64,
    /// Whether all the run's samples agree.
    pub is_steady: bool,
    pub is_confirmed: bool,
    /// The noise that counting files twice has shown in this run.
    pub recount: Option<Variance>,
}

impl SeriesPoint {
    pub(super) fn of(value: f64) -> SeriesPoint {
        SeriesPoint { best: value, is_steady: true, is_confirmed: false, recount: None }
    }
}
