//! A worker: leases a job over HTTP, checks it out, measures it and reports. It knows nothing of the store, so one
//! inside the server is no different from one elsewhere.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result};
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;

use crate::client::{Client, Rejection};
use crate::git::Repository;
use crate::measure::{Bench, BuildFailure};
use crate::model::{Commit, Run, Setback, limits};
use crate::protocol::Lease;

const IDLE_WAIT: Duration = Duration::from_millis(500);
const RETRY_WAIT: Duration = Duration::from_secs(2);
/// A stopping worker waits no longer than this to hand its job back; failing that, the lease runs out.
const RELEASE_WAIT: Duration = Duration::from_secs(5);
const HEARTBEATS_PER_LEASE: u32 = 6;

pub(crate) struct Worker {
    pub client: Client,
    pub machine: String,
    /// Holds a checkout of each project, kept between jobs.
    pub folder: PathBuf,
}

impl Worker {
    pub(crate) async fn run(self, stop: CancellationToken) {
        while !stop.is_cancelled() {
            let wait = match self.client.lease(&self.machine).await {
                Ok(Some(lease)) => {
                    self.hold(&lease, &stop).await;
                    continue;
                }
                Ok(None) => IDLE_WAIT,
                Err(error) => {
                    tracing::warn!("cannot ask for a job: {error:#}");
                    RETRY_WAIT
                }
            };
            stop.run_until_cancelled(sleep(wait)).await;
        }
    }

    async fn hold(&self, lease: &Lease, stop: &CancellationToken) {
        tracing::info!("measuring {} of {}", lease.commit, lease.project);
        tokio::select! {
            biased;
            () = self.work(lease) => {}
            error = self.keep_alive(lease) => tracing::warn!("dropping job {}: {error:#}", lease.attempt.job),
            () = stop.cancelled() => {
                let _ = timeout(RELEASE_WAIT, self.client.report_setback(lease.attempt, &Setback::Released)).await;
            }
        }
    }

    /// Returns only when the server says that the job is no longer ours.
    async fn keep_alive(&self, lease: &Lease) -> anyhow::Error {
        loop {
            sleep(Duration::from_secs(lease.seconds) / HEARTBEATS_PER_LEASE).await;
            match self.client.heartbeat(lease.attempt).await {
                Err(error) if error.is::<Rejection>() => return error,
                Err(error) => tracing::warn!("cannot send a heartbeat: {error:#}"),
                Ok(()) => {}
            }
        }
    }

    async fn work(&self, lease: &Lease) {
        let reported = match self.measure(lease).await {
            Ok(runs) => {
                insist(|| self.client.report_runs(lease.attempt, &runs)).await.context("the server refused the runs")
            }
            Err(error) => Err(error),
        };
        let setback = match reported.map_err(anyhow::Error::downcast) {
            Ok(()) => return,
            Err(Ok(BuildFailure(log))) => {
                tracing::warn!("{} of {} does not build", lease.commit, lease.project);
                Setback::BuildFailed { log }
            }
            Err(Err(error)) => {
                tracing::warn!("cannot measure {} of {}: {error:#}", lease.commit, lease.project);
                Setback::Error { log: format!("{error:#}") }
            }
        };
        if let Err(error) = insist(|| self.client.report_setback(lease.attempt, &setback)).await {
            tracing::error!("cannot report on job {}: {error:#}", lease.attempt.job);
        }
    }

    async fn measure(&self, lease: &Lease) -> Result<Vec<Run>> {
        limits::check_project_name(&lease.project).map_err(anyhow::Error::msg)?;
        let folder = self.folder.join(&lease.project);
        let checkout = Repository::init(&folder.join("checkout")).await?;
        if checkout.resolve(&lease.commit).await.is_err() {
            checkout.fetch(&lease.plan.repository, &lease.commit).await.context("cannot fetch the commit")?;
        }
        checkout.check_out(&lease.commit).await?;
        let bench = Bench {
            checkout: checkout.folder(),
            scratch: &folder.join("scratch"),
            machine: &self.machine,
            progress: &|_, _| {},
        };
        bench.measure(&lease.plan, &Commit { hash: lease.commit.clone(), ..Commit::default() }).await
    }
}

/// Sends until the server has answered, so that a result outlasts its absence.
async fn insist<F: Future<Output = Result<()>>>(send: impl Fn() -> F) -> Result<()> {
    loop {
        match send().await {
            Err(error) if !error.is::<Rejection>() => tracing::warn!("cannot report, and will try again: {error:#}"),
            answer => return answer,
        }
        sleep(RETRY_WAIT).await;
    }
}
