//! The worker's main loop, which leases one job after another and keeps each lease alive until the job is reported.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};
use backon::BackoffBuilder;
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;

use super::explain_job::ExplainJob;
use super::job::{JobRunner, MeasuredJob};
use super::status::JobStatus;
use super::workspace::Workspace;
use super::{artifacts, retry};
use crate::client::{Client, RequestRejected};
use crate::measure::{ArtifactCollector, BuildFailure, ChosenMeter, disk};
use crate::model::{AttemptFailure, limits};
use crate::protocol::{Lease, LeaseRequest};
use crate::secrets;

const IDLE_WAIT: Duration = Duration::from_millis(500);
/// A stopping worker tries for this long to hand its job back. If it does not succeed, the lease expires.
const RELEASE_WAIT: Duration = Duration::from_secs(5);
const HEARTBEATS_PER_LEASE: u32 = 6;
/// A heartbeat times out after this many of the intervals between heartbeats.
const HEARTBEAT_TIMEOUT_INTERVALS: u32 = 3;
/// The reply to a heartbeat tells an explaining worker that an urgent job waits.
const EXPLAINING_HEARTBEAT_INTERVAL: Duration = Duration::from_millis(500);
const MAX_ERROR_CHARS: usize = 50_000;

pub(crate) struct Worker {
    client: Client,
    machine: String,
    meter: ChosenMeter,
    workspace: Workspace,
    is_in_server: bool,
}

impl Worker {
    /// Takes a folder within `work_dir` that no other worker is using.
    pub(crate) fn new(client: Client, machine: &str, meter: ChosenMeter, work_dir: &Path) -> Result<Worker> {
        Ok(Worker {
            client,
            machine: machine.into(),
            meter,
            workspace: Workspace::claim(work_dir)?,
            is_in_server: false,
        })
    }

    /// Marks the worker as running inside the server, which then gives it no code from a pull request or a fork.
    pub(crate) fn in_server(self) -> Worker {
        Worker { is_in_server: true, ..self }
    }

    /// Takes jobs until `stop` is cancelled, or until the server rejects the request for a job.
    pub(crate) async fn run(&self, stop: CancellationToken) -> Result<()> {
        let request = LeaseRequest {
            machine: self.machine.clone(),
            worker: Some(self.workspace.name.clone()),
            meter: Some(self.meter.meter.as_str().into()),
            in_server: self.is_in_server,
            explains: true,
        };
        let mut failure_pauses = retry::AFTER_FAILED_JOB.build();
        while stop.run_until_cancelled(self.workspace.outbox.flush(&self.client)).await.is_some() {
            // The server may be sending a lease just when the worker is stopped. The worker waits briefly for that
            // lease, so that it can hand the job back and the lease need not expire.
            let leased = tokio::select! {
                leased = self.client.lease(&request) => leased,
                () = async { stop.cancelled().await; sleep(RELEASE_WAIT).await } => break,
            };
            let wait = match leased {
                Ok(Some(lease)) => {
                    if self.run_job(&lease, &stop).await {
                        failure_pauses = retry::AFTER_FAILED_JOB.build();
                        Duration::ZERO
                    } else {
                        failure_pauses.next().unwrap_or_default()
                    }
                }
                Ok(None) => IDLE_WAIT,
                Err(error) if error.is::<RequestRejected>() => {
                    return Err(error.context("the server gives this worker no jobs"));
                }
                Err(error) => {
                    tracing::warn!("cannot ask for a job: {error:#}");
                    retry::LEASE_REQUEST_PAUSE
                }
            };
            if stop.run_until_cancelled(sleep(wait)).await.is_none() {
                break;
            }
        }
        Ok(())
    }

    /// Returns false if the job failed for a reason that may lie with this machine.
    async fn run_job(&self, lease: &Lease, stop: &CancellationToken) -> bool {
        let activity = if lease.explain.is_some() { "explaining" } else { "measuring" };
        tracing::info!("{activity} {} of {}", lease.commit, lease.project);
        let status = JobStatus::new();
        tokio::select! {
            biased;
            () = stop.cancelled() => {}
            is_machine_healthy = self.work(lease, &status) => return is_machine_healthy,
            error = self.keep_alive(lease, &status) => {
                tracing::warn!("dropping job {}: {error:#}", lease.attempt.job);
                return true;
            }
        }
        // Results that cannot be delivered in this time wait in the outbox for the next start.
        let hand_back = async {
            self.workspace.outbox.flush(&self.client).await;
            self.report_failure(lease, &AttemptFailure::Released { log: None }).await
        };
        let _ = timeout(RELEASE_WAIT, hand_back).await;
        true
    }

    /// Sends heartbeats. Returns only when the server says that this worker no longer holds the job.
    async fn keep_alive(&self, lease: &Lease, status: &JobStatus) -> anyhow::Error {
        let interval = Duration::from_secs(lease.seconds) / HEARTBEATS_PER_LEASE;
        loop {
            sleep(if lease.explain.is_some() { interval.min(EXPLAINING_HEARTBEAT_INTERVAL) } else { interval }).await;
            let time_limit = HEARTBEAT_TIMEOUT_INTERVALS * interval;
            match self.client.heartbeat(lease.attempt, &status.heartbeat(), time_limit).await {
                // The worker's own report may have ended the job. The reply to the report will show whether it did.
                Err(error) if error.is::<RequestRejected>() && status.is_reporting() => {}
                Err(error) if error.is::<RequestRejected>() => return error,
                Err(error) => tracing::warn!("cannot send a heartbeat: {error:#}"),
                Ok(()) => {}
            }
        }
    }

    /// Returns false if the job failed for a reason that may lie with this machine.
    async fn work(&self, lease: &Lease, status: &JobStatus) -> bool {
        let Err(error) = self.run_and_report(lease, status).await else { return true };
        let failure = match error.downcast() {
            Ok(BuildFailure { log, .. }) => {
                tracing::warn!("{} of {} does not build", lease.commit, lease.project);
                AttemptFailure::BuildFailed { log }
            }
            Err(error) => {
                tracing::warn!("cannot measure {} of {}: {error:#}", lease.commit, lease.project);
                let log = format!("{:.MAX_ERROR_CHARS$}", secrets::mask(&format!("{error:#}")).replace('\0', ""));
                // A released job does not use up an attempt. Otherwise a night with a full disk would fail every commit
                // of that night.
                if disk::is_reported_full(&log) && self.workspace.is_disk_full_after_cleanup(lease).await {
                    AttemptFailure::Released { log: Some(log) }
                } else {
                    AttemptFailure::Error { log }
                }
            }
        };
        if let Err(error) = self.report_failure(lease, &failure).await {
            tracing::error!("cannot report on job {}: {error:#}", lease.attempt.job);
        }
        matches!(failure, AttemptFailure::BuildFailed { .. })
    }

    async fn report_failure(&self, lease: &Lease, failure: &AttemptFailure) -> Result<()> {
        retry::report_until_answered(|| self.client.report_failure(lease.attempt, failure)).await
    }

    /// The runs are saved to disk before their artifacts are uploaded, so a failed upload cannot lose the runs.
    async fn run_and_report(&self, lease: &Lease, status: &JobStatus) -> Result<()> {
        limits::check_project_name(&lease.project).map_err(anyhow::Error::msg)?;
        let folder = self.workspace.scratch(&lease.project).join("outputs");
        let collector = if lease.keeps_outputs && lease.explain.is_none() {
            Some(ArtifactCollector::in_folder(folder)?)
        } else {
            None
        };
        let runner = JobRunner {
            workspace: &self.workspace,
            machine: &self.machine,
            meter: self.meter,
            lease,
            status,
            collector: collector.as_ref(),
        };
        if let Some(task) = &lease.explain {
            return Box::pin(ExplainJob { runner: &runner, client: &self.client, task }.run()).await;
        }
        let MeasuredJob { mut runs, is_clean } = runner.measure().await?;
        let parts = self.workspace.outbox.keep(lease.attempt, &runs, is_clean)?;
        if let Some(collector) = collector {
            runs.retain(|run| run.commit.hash == lease.commit);
            artifacts::upload(&self.client, lease.attempt, &collector, &runs, status).await;
        }
        status.set_reporting();
        self.workspace.outbox.send(&self.client, parts).await.context("the server refused the runs")
    }
}
