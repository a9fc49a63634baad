//! Runs: storing them, merging them with the runs that are there, and reading them back.
//!
//! A run is one row, and is never deleted. A commit has at most one current run in a stream. Runs are the truth: series and
//! changes can be rebuilt from them.

mod declarations;
mod encoding;
mod header;
mod ingest;
mod layout;
mod loading;
mod merge_rules;
mod saving;
mod search;
pub(super) mod sql;
mod submissions;
mod totals;
mod worker_runs;

pub(super) use encoding::{EncodedRun, Encoder};
pub(crate) use header::RunHeader;
pub(super) use header::{ids_of, noise_window};
pub(super) use ingest::{IncomingRun, ingest};
pub(super) use layout::{RunLayout, totals_suffice};
pub(super) use loading::{
    Detail, load, load_all, load_names, load_packed_totals, load_readable, load_selected_metrics, shape,
};
pub(super) use search::{
    NOISE_LOOKBACK_COMMITS, current_headers, headers_with_status, last_measured, recent_headers, recent_metric_names,
};
pub(super) use submissions::encode_body;
pub(crate) use submissions::{runs_as_json, submit, submit_report};
pub(super) use totals::renew_totals;
pub(super) use worker_runs::{JobRuns, save_job_runs};
