//! The server's side of the worker protocol.

use anyhow::{Context, Result};

use super::{Holder, Service, Writer, compute, encode};
use crate::measure::suite_digest;
use crate::model::{Attempt, Reason, Setback, limits};
use crate::protocol::{Lease, Receipt};
use crate::schedule::LEASE_SECONDS;

impl Service {
    /// The next job of the projects that the holder may write to, with all that is needed to do it.
    pub(crate) async fn lease(&self, holder: Holder, machine: &str) -> Result<Option<Lease>> {
        limits::check_name(machine).map_err(|problem| Reason::Invalid.because(format!("machine: {problem}")))?;
        let mut projects = self.store.projects().await?;
        projects.retain(|project| holder.0.covers(project.id) && self.settings.projects.contains_key(&project.name));
        let ids: Vec<i64> = projects.iter().map(|project| project.id).collect();
        let Some(leased) = self.store.lease(&ids, machine, LEASE_SECONDS as i64).await? else { return Ok(None) };

        let project =
            projects.into_iter().find(|project| project.id == leased.project).context("a job of no project")?;
        let mut plan = self.settings.projects[&project.name].plan.clone();
        let plan = compute(move || {
            // A suite may exist on the workers only; one that is missing there too is theirs to report.
            plan.configs.values_mut().for_each(|config| config.suite_digest = suite_digest(config).ok());
            Ok(plan)
        });
        let plan = plan.await?;
        Ok(Some(Lease {
            attempt: leased.attempt,
            seconds: LEASE_SECONDS,
            project: project.name,
            commit: leased.commit,
            plan,
        }))
    }

    pub(crate) async fn heartbeat(&self, holder: Holder, attempt: Attempt) -> Result<()> {
        self.writer_of(holder, attempt).await?;
        self.store.renew(attempt, LEASE_SECONDS as i64).await
    }

    pub(crate) async fn report_runs(&self, holder: Holder, attempt: Attempt, body: Vec<u8>) -> Result<Receipt> {
        let writer = self.writer_of(holder, attempt).await?;
        self.store.complete(writer.project, attempt, &encode(body).await?).await
    }

    pub(crate) async fn report_setback(&self, holder: Holder, attempt: Attempt, setback: Setback) -> Result<()> {
        self.writer_of(holder, attempt).await?;
        if let Setback::BuildFailed { log } | Setback::Error { log } = &setback {
            limits::check_text(log).map_err(|problem| Reason::Invalid.because(format!("log: {problem}")))?;
        }
        self.store.set_back(attempt, &setback).await
    }

    pub(crate) async fn expire_leases(&self) -> Result<()> {
        self.store.expire_leases().await
    }

    /// How many of the tracked branch's jobs are still to be done, and how many there are.
    pub(crate) async fn pending_jobs(&self, project: &str) -> Result<(usize, usize)> {
        let jobs = self.store.jobs(&self.store.line(self.project(project).await?.id).await?).await?;
        Ok((jobs.values().filter(|job| job.state.is_pending()).count(), jobs.len()))
    }

    async fn writer_of(&self, holder: Holder, attempt: Attempt) -> Result<Writer> {
        // Attempt 0 is a job that nobody has leased.
        let project = self.store.project_of_job(attempt.job).await?.filter(|_| attempt.number > 0);
        let missing =
            || Reason::NotFound.because(format!("there is no attempt {} of job {}", attempt.number, attempt.job));
        holder.writer(project.ok_or_else(missing)?)
    }
}
