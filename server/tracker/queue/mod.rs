//! The queue: deciding which jobs there should be, handing them to workers, and taking their results.
//!
//! A job that a user or a branch asks for stays until it is done. *Background* jobs follow from the state of the project:
//! every write marks the queue stale, and before the queue is next read, [`schedule::choose`] says which background jobs it
//! should hold, and the rest are skipped. So a force-push, a new config or a new pool needs no code of its own.

mod bases;
mod branches;
mod explaining;
mod heartbeats;
mod invalidation;
mod leases;
mod listing;
mod plan_change;
mod planning;
mod policy;
mod polling;
mod requests;
mod results;
mod schedule;
pub(super) mod sql;
mod survey;

pub(super) use bases::verify_base;
pub(super) use explaining::enqueue_explanation;
pub(crate) use explaining::{report_explanation, request_explanation};
pub(crate) use heartbeats::heartbeat;
pub(super) use invalidation::has_command_for;
pub(crate) use invalidation::{invalidate_runs, restore_run};
pub(super) use leases::expire_leases;
pub(crate) use leases::{lease, report_failure};
pub(crate) use listing::{get_job, list_jobs, list_jobs_for};
pub(super) use plan_change::adopt_plan;
pub(super) use planning::{pending_work, plan_if_stale};
pub(crate) use polling::poll;
pub(super) use polling::{poll_error, poll_if_due};
pub(super) use requests::{MeasurementRequest, cancel, enqueue_request, save_head};
pub(crate) use requests::{cancel_job, request_job, retry_job};
pub(crate) use results::report_runs;
pub(super) use schedule::is_due;
