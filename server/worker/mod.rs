//! A worker leases a job over HTTP, checks out its commit, measures the commit and reports the runs. A worker never
//! touches the database, so a worker inside the server works in the same way as a remote worker.

mod artifacts;
mod explain_job;
mod job;
mod job_loop;
mod outbox;
mod reduction_state;
mod retry;
mod status;
mod workspace;

pub(crate) use job_loop::Worker;
