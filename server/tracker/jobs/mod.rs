//! Jobs and workers, as far as every feature may need them: a job's transitions, adding a job, and the pools of workers.
//! The `queue` feature decides which jobs there should be, and hands them out.

mod enqueue;
mod rules;
pub(super) mod sql;
mod transitions;
mod types;
mod workers;

pub(super) use enqueue::{Enqueued, apply, apply_to_each, enqueue, insert_or_requeue, summaries_by_commit};
pub(super) use rules::{may_build_clean, most_telling_jobs, pools_or_unassigned};
pub(super) use transitions::JobEvent;
pub(super) use types::{JobSummary, NewJob, StoredJob};
pub(crate) use workers::is_answering;
pub(super) use workers::{answering_pools, authorize_attempt, known_pools, live_pools, record_worker, superseded};
