//! A worker: leases a job over HTTP, checks it out, measures it and reports. It knows nothing of the store, so one
//! inside the server is no different from one elsewhere.

mod job;
mod outbox;
mod outputs;
mod workspace;

use std::path::Path;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use anyhow::{Context, Result};
use job::{Job, Measured};
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;
use workspace::Workspace;

use crate::client::{Client, Rejection};
use crate::measure::{BuildFailure, ChosenMeter, Keeper, Log, disk};
use crate::model::{AttemptFailure, limits};
use crate::protocol::{Heartbeat, Lease, LeaseRequest};
use crate::secrets;

const IDLE_WAIT: Duration = Duration::from_millis(500);
const RETRY_WAIT: Duration = Duration::from_secs(2);
/// The pause after a job that went wrong doubles up to this, so that one broken machine does not use up every job's
/// tries.
const LONGEST_PAUSE: Duration = Duration::from_secs(300);
/// A stopping worker waits no longer than this to hand its job back; failing that, the lease runs out.
const RELEASE_WAIT: Duration = Duration::from_secs(5);
const HEARTBEATS_PER_LEASE: u32 = 6;
const REPORTING: &str = "reporting";

pub(crate) struct Worker {
    client: Client,
    machine: String,
    meter: ChosenMeter,
    workspace: Workspace,
    is_in_server: bool,
}

/// What the heartbeats tell of the job at hand.
struct Status {
    progress: Mutex<String>,
    log: Log,
}

impl Status {
    fn set(&self, doing: &str, done: u64, all: u64) {
        let text = if all == 0 { doing.into() } else { format!("{doing}, {done} of {all}") };
        *self.progress.lock().unwrap_or_else(PoisonError::into_inner) = text;
    }

    fn is(&self, doing: &str) -> bool {
        *self.progress.lock().unwrap_or_else(PoisonError::into_inner) == doing
    }

    fn heartbeat(&self) -> Heartbeat {
        let progress = self.progress.lock().unwrap_or_else(PoisonError::into_inner).clone();
        Heartbeat { progress: Some(progress), output: Some(self.log.text()).filter(|text| !text.is_empty()) }
    }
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

    /// Has the server give it no code from a pull request or a fork.
    pub(crate) fn in_server(self) -> Worker {
        Worker { is_in_server: true, ..self }
    }

    /// Works until it is stopped, or until the server refuses it altogether.
    pub(crate) async fn run(&self, stop: CancellationToken) -> Result<()> {
        let (worker, meter) = (Some(self.workspace.name.clone()), Some(self.meter.meter.as_str().into()));
        let request = LeaseRequest { machine: self.machine.clone(), worker, meter, in_server: self.is_in_server };
        let mut pause = Duration::ZERO;
        while stop.run_until_cancelled(self.workspace.outbox.flush(&self.client)).await.is_some() {
            // A job may be on its way when the stop comes, and is then handed back rather than left to run out.
            let leased = tokio::select! {
                leased = self.client.lease(&request) => leased,
                () = async { stop.cancelled().await; sleep(RELEASE_WAIT).await } => break,
            };
            let wait = match leased {
                Ok(Some(lease)) => {
                    let went_well = self.hold(&lease, &stop).await;
                    pause = if went_well { Duration::ZERO } else { (2 * pause).clamp(RETRY_WAIT, LONGEST_PAUSE) };
                    pause
                }
                Ok(None) => IDLE_WAIT,
                Err(error) if error.is::<Rejection>() => {
                    return Err(error.context("the server gives this worker no jobs"));
                }
                Err(error) => {
                    tracing::warn!("cannot ask for a job: {error:#}");
                    RETRY_WAIT
                }
            };
            if stop.run_until_cancelled(sleep(wait)).await.is_none() {
                break;
            }
        }
        Ok(())
    }

    /// Returns false if the job went wrong for a reason that may be this machine's.
    async fn hold(&self, lease: &Lease, stop: &CancellationToken) -> bool {
        tracing::info!("measuring {} of {}", lease.commit, lease.project);
        let status = Status { progress: Mutex::new("fetching".into()), log: Log::for_builds() };
        tokio::select! {
            biased;
            () = stop.cancelled() => {}
            went_well = self.work(lease, &status) => return went_well,
            error = self.keep_alive(lease, &status) => {
                tracing::warn!("dropping job {}: {error:#}", lease.attempt.job);
                return true;
            }
        }
        // Results that cannot be delivered in this time wait in the outbox for the next start.
        let hand_back = async {
            self.workspace.outbox.flush(&self.client).await;
            self.client
                .insist(|| self.client.report_setback(lease.attempt, &AttemptFailure::Released { log: None }))
                .await
        };
        let _ = timeout(RELEASE_WAIT, hand_back).await;
        true
    }

    /// Returns only when the server says that the job is no longer ours.
    async fn keep_alive(&self, lease: &Lease, status: &Status) -> anyhow::Error {
        let pause = Duration::from_secs(lease.seconds) / HEARTBEATS_PER_LEASE;
        loop {
            sleep(pause).await;
            match self.client.heartbeat(lease.attempt, &status.heartbeat(), 3 * pause).await {
                // Our own report may be what has ended the job, and its answer will say.
                Err(error) if error.is::<Rejection>() && status.is(REPORTING) => {}
                Err(error) if error.is::<Rejection>() => return error,
                Err(error) => tracing::warn!("cannot send a heartbeat: {error:#}"),
                Ok(()) => {}
            }
        }
    }

    async fn work(&self, lease: &Lease, status: &Status) -> bool {
        let setback = match self.measure_and_report(lease, status).await.map_err(anyhow::Error::downcast) {
            Ok(()) => return true,
            Err(Ok(BuildFailure { log, .. })) => {
                tracing::warn!("{} of {} does not build", lease.commit, lease.project);
                AttemptFailure::BuildFailed { log }
            }
            Err(Err(error)) => {
                tracing::warn!("cannot measure {} of {}: {error:#}", lease.commit, lease.project);
                let log = format!("{:.50000}", secrets::mask(&format!("{error:#}")).replace('\0', ""));
                // The job keeps its tries, or a night with a full disk would fail every commit of it.
                if disk::is_reported_full(&log) && self.workspace.stays_full_without(lease).await {
                    AttemptFailure::Released { log: Some(log) }
                } else {
                    AttemptFailure::Error { log }
                }
            }
        };
        if let Err(error) = self.client.insist(|| self.client.report_setback(lease.attempt, &setback)).await {
            tracing::error!("cannot report on job {}: {error:#}", lease.attempt.job);
        }
        matches!(setback, AttemptFailure::BuildFailed { .. })
    }

    /// The runs are on disk before their outputs are uploaded, so nothing that happens to those can lose them.
    async fn measure_and_report(&self, lease: &Lease, status: &Status) -> Result<()> {
        limits::check_project_name(&lease.project).map_err(anyhow::Error::msg)?;
        let folder = self.workspace.scratch(&lease.project).join("outputs");
        let keeper = lease.keeps_outputs.then(|| Keeper::in_folder(folder)).transpose()?;
        let Measured { mut runs, is_clean } =
            Job { worker: self, lease, status, keeper: keeper.as_ref() }.measure().await?;
        let parts = self.workspace.outbox.keep(lease.attempt, &runs, is_clean)?;
        if let Some(keeper) = keeper {
            runs.retain(|run| run.commit.hash == lease.commit);
            outputs::upload(&self.client, lease.attempt, &keeper, &runs, status).await;
        }
        status.set(REPORTING, 0, 0);
        self.workspace.outbox.send(&self.client, parts).await.context("the server refused the runs")
    }
}
