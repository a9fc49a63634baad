//! The tracker's features, one folder each. A feature imports only from the features that are declared before it.
//!
//! In each folder, the use cases own their transactions, `sql` holds the queries and nothing else, and the rules are pure
//! functions. Whatever writes a project's commits, runs, series, changes or jobs first locks the project's row, so those
//! writers never interleave, however many servers there are.

mod context;

pub(crate) mod projects;

pub(crate) mod task_leases;

pub(crate) mod auth;

pub(crate) mod commits;

pub(crate) mod jobs;

pub(crate) mod runs;

pub(crate) mod series;

pub(crate) mod changes;

pub(crate) mod comparisons;

pub(crate) mod artifacts;

pub(crate) mod explanations;

pub(crate) mod queue;

pub(crate) mod history;

pub(crate) mod triage;

pub(crate) mod transfer;

pub(crate) mod bot;

pub(crate) mod operation;

#[cfg(test)]
mod tests;

pub(crate) use context::{Tracker, TrackerOptions, api_error_for_outage, compute, with_permit};
