//! Finds where a history of runs changes. `docs/verdicts.md` gives the method and its scores.
//!
//! `tracks` sorts the runs' values into series of comparable runs. Each series becomes a `signal` and is searched
//! alone, first for `steps` and then for `drift` between the steps. `positions` and `merge` then join what the series
//! of one metric show at one position. `detect` does all this in order, and adds new `setups` and `failures`.

mod band;
mod certain;
mod detect;
mod drift;
mod failures;
mod merge;
mod point;
mod positions;
mod reverts;
mod scatter;
mod setups;
mod signal;
mod steps;
#[cfg(test)]
mod tests;
mod tracks;
mod types;
mod window;

pub(crate) use band::band;
pub(crate) use detect::detect;
pub(crate) use types::{DetectedChange, Detection, Observation, Outlier};
pub(crate) use window::DetectionWindow;
