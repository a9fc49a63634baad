//! Changes: detecting steps and drifts in the history, storing them, and listing them.
//!
//! Every write of a run marks it as *new*. Detection is a pure function of a window of runs around the new runs, and
//! replaces the stored changes of that window. So the changes can always be rebuilt from the runs.

mod confirmation;
mod detection;
mod entries;
mod listing;
pub(super) mod sql;
mod types;
mod warnings;

pub(super) use detection::detect_changes;
#[cfg(test)]
pub(super) use detection::{WindowResult, store_window};
pub(crate) use listing::ChangesQuery;
pub(super) use listing::list_changes;
#[cfg(test)]
pub(super) use types::MetricSelection;
pub(super) use types::StoredChange;
pub(super) use warnings::log_watch_warnings;
