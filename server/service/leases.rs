//! The server's side of the worker protocol.

use anyhow::{Context, Result};

use super::{Holder, Service, Writer, check_name, check_text, compute};
use crate::measure::suite_digest;
use crate::model::{Attempt, Reason, Scope, Setback, Sighting};
use crate::protocol::{Heartbeat, Lease, LeaseRequest, LeasedBase, Receipt};

impl Service {
    /// The next job of the projects that the holder's token covers, with all that is needed to do it.
    pub(crate) async fn lease(&self, holder: Holder, request: LeaseRequest) -> Result<Option<Lease>> {
        holder.require(Scope::Work)?;
        let LeaseRequest { machine, worker, meter } = request;
        for (field, name) in [("machine", Some(&machine)), ("worker", worker.as_ref()), ("meter", meter.as_ref())] {
            check_name(field, name)?;
        }
        let machine = machine.trim().to_owned();
        let sighting =
            Sighting { worker: worker.unwrap_or(machine.clone()), machine, meter, seen: jiff::Timestamp::now() };
        let mut projects = self.store.projects().await?;
        projects
            .retain(|project| holder.grant.covers(project.id) && self.settings.projects.contains_key(&project.name));
        for project in &projects {
            self.store.sight(project.id, &sighting, self.options.alive_since()).await?;
            self.plan(project).await?;
        }
        let (ids, seconds) = (Vec::from_iter(projects.iter().map(|project| project.id)), self.options.lease_seconds);
        let Some(leased) = self.store.lease(&ids, &sighting.machine, &sighting.worker, seconds as i64).await? else {
            return Ok(None);
        };

        let project =
            projects.into_iter().find(|project| project.id == leased.project).context("a job of no project")?;
        let settings = self.settings_of(&project.name)?;
        let mut plan = settings.plan.clone();
        // The job may be older than the settings.
        let is_current = leased.configs.iter().any(|name| plan.configs.contains_key(name));
        plan.configs.retain(|name, config| if is_current { leased.configs.contains(name) } else { !config.on_request });
        if let Some(fork) = leased.fork.and_then(|fork| settings.forks.get(&fork)) {
            plan.repository = fork.clone();
        }
        let base = leased.base.map(|(commit, fork)| LeasedBase {
            commit,
            repository: fork.and_then(|fork| settings.forks.get(&fork)).unwrap_or(&settings.plan.repository).clone(),
            precision: settings.precision.map(|precision| precision.0),
            seconds: settings.precision_seconds,
            watch: settings.watch.iter().map(|(pattern, minimum)| (pattern.clone(), minimum.0)).collect(),
        });
        let plan = compute(move || {
            // A suite may exist on the workers only; one that is missing there too is theirs to report.
            plan.configs.values_mut().for_each(|config| config.suite_digest = suite_digest(config).ok());
            Ok(plan)
        });
        Ok(Some(Lease {
            attempt: leased.attempt,
            seconds,
            project: project.name.clone(),
            commit: leased.commit,
            plan: plan.await?,
            keeps_outputs: settings.keep_outputs_days > 0,
            metrics: self.settings.catalogs.get(&project.name).cloned().unwrap_or_default(),
            base,
        }))
    }

    pub(crate) async fn heartbeat(&self, holder: Holder, attempt: Attempt, news: Heartbeat) -> Result<()> {
        let writer = self.writer_of(holder, attempt).await?;
        check_text("progress", news.progress.as_ref())?;
        check_text("output", news.output.as_ref())?;
        self.store.renew(writer.project, attempt, self.options.lease_seconds as i64, &news).await
    }

    pub(crate) async fn report_runs(&self, holder: Holder, attempt: Attempt, body: Vec<u8>) -> Result<Receipt> {
        let writer = self.writer_of(holder, attempt).await?;
        let receipt = self.store.complete(writer.project, attempt, &self.encode(writer.project, body).await?).await?;
        // At once, so that the worker's next job can be the next step of a bisection. The runs are safe either way.
        if let Err(error) = self.look_for_changes(Some(writer.project), 1).await {
            tracing::error!("cannot look for changes: {error:#}");
        }
        Ok(receipt)
    }

    pub(crate) async fn report_setback(&self, holder: Holder, attempt: Attempt, setback: Setback) -> Result<()> {
        let writer = self.writer_of(holder, attempt).await?;
        if let Setback::BuildFailed { log } | Setback::Error { log } = &setback {
            check_text("log", Some(log))?;
        }
        self.store.set_back(writer.project, attempt, &setback).await
    }

    pub(crate) async fn expire_leases(&self) -> Result<()> {
        self.store.expire_leases().await
    }

    pub(super) async fn writer_of(&self, holder: Holder, attempt: Attempt) -> Result<Writer> {
        // Attempt 0 is a job that nobody has leased.
        let project = self.store.project_of_job(attempt.job).await?.filter(|_| attempt.number > 0);
        let missing =
            || Reason::NotFound.because(format!("there is no attempt {} of job {}", attempt.number, attempt.job));
        holder.writer(project.ok_or_else(missing)?, Scope::Work)
    }
}
