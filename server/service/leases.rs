//! The server's side of the worker protocol.

use anyhow::{Context, Result};

use super::duty::Progress;
use super::{Principal, Service, Writer, check_name, check_text, compute};
use crate::measure::suite_digest;
use crate::model::{Attempt, AttemptFailure, ErrorCode, Plan, Scope, WorkerStatus};
use crate::protocol::{Heartbeat, Lease, LeaseRequest, LeasedBase, Receipt, ReportFlags};
use crate::secrets;
use crate::store::{Leased, Project, Whereabouts};

impl Service {
    /// The next job of the projects that the holder's token covers, with all that is needed to do it.
    pub(crate) async fn lease(&self, principal: Principal, request: LeaseRequest) -> Result<Option<Lease>> {
        principal.require(Scope::Work)?;
        let LeaseRequest { machine, worker, meter, in_server } = request;
        for (field, name) in [("machine", Some(&machine)), ("worker", worker.as_ref()), ("meter", meter.as_ref())] {
            check_name(field, name)?;
        }
        let machine = machine.trim().to_owned();
        let sighting = WorkerStatus {
            worker: worker.unwrap_or(machine.clone()),
            machine,
            meter,
            in_server,
            seen: jiff::Timestamp::now(),
        };
        let mut projects = self.store.projects().await?;
        projects
            .retain(|project| principal.grant.covers(project.id) && self.settings.projects.contains_key(&project.name));
        for project in &projects {
            self.store.sight(project.id, &sighting, self.options.alive_since()).await?;
            self.plan(project).await?;
        }
        let ids = Vec::from_iter(projects.iter().map(|project| project.id));
        while let Some(next) = self.store.next_job(&ids, &sighting).await? {
            let project = projects.iter().find(|project| project.id == next.project).context("a job of no project")?;
            let mut plan = self.settings_of(&project.name)?.plan.clone();
            // Before the lease's clock starts, since the first digest of a large suite takes long.
            let plan = compute(move || {
                // A suite may exist on the workers only; one that is missing there too is theirs to report.
                plan.configs.values_mut().for_each(|config| config.suite_digest = suite_digest(config).ok());
                Ok(plan)
            });
            let plan = plan.await?;
            if let Some(leased) = self.store.lease(next, &sighting, self.options.lease_seconds as i64).await? {
                return self.describe_lease(project, leased, plan).await.map(Some);
            }
        }
        Ok(None)
    }

    async fn describe_lease(&self, project: &Project, leased: Leased, mut plan: Plan) -> Result<Lease> {
        let settings = self.settings_of(&project.name)?;
        let repository_of = |commit: &Whereabouts| {
            commit.fork.as_ref().and_then(|fork| settings.forks.get(fork)).unwrap_or(&settings.plan.repository).clone()
        };
        // The job may be older than the settings.
        let is_current = leased.configs.iter().any(|name| plan.configs.contains_key(name));
        plan.configs.retain(|name, config| if is_current { leased.configs.contains(name) } else { !config.on_request });
        plan.repository = repository_of(&leased.commit);
        let base = leased.base.map(|base| LeasedBase {
            repository: repository_of(&base),
            commit: base.hash,
            precision: settings.precision.map(|precision| precision.0),
            seconds: settings.precision_seconds,
            watch: settings.watch.iter().map(|(pattern, minimum)| (pattern.clone(), minimum.0)).collect(),
        });
        Ok(Lease {
            attempt: leased.attempt,
            seconds: self.options.lease_seconds,
            project: project.name.clone(),
            off_branch: !self.store.line(project.id).await?.contains(&leased.commit.id),
            clean: leased.is_clean,
            commit: leased.commit.hash,
            plan,
            keeps_outputs: settings.keep_outputs_days > 0,
            metrics: self.settings.catalogs.get(&project.name).cloned().unwrap_or_default(),
            base,
        })
    }

    pub(crate) async fn heartbeat(&self, principal: Principal, attempt: Attempt, mut news: Heartbeat) -> Result<()> {
        let writer = self.writer_of(principal, attempt).await?;
        check_text("progress", news.progress.as_ref())?;
        check_text("output", news.output.as_ref())?;
        news.output = news.output.as_deref().map(secrets::mask);
        self.store.renew(writer.project, attempt, self.options.lease_seconds as i64, &news).await
    }

    pub(crate) async fn report_runs(
        &self,
        principal: Principal,
        attempt: Attempt,
        flags: ReportFlags,
        body: Vec<u8>,
    ) -> Result<Receipt> {
        let writer = self.writer_of(principal, attempt).await?;
        let runs = self.encode(writer.project, body).await?;
        let receipt = self.store.complete(writer.project, attempt, &runs, flags).await?;
        if flags.more {
            return Ok(receipt);
        }
        if let Err(error) = self.verify_base_of(writer.project, attempt.job).await {
            tracing::error!("cannot tell whether the base of job {} needs a clean build: {error:#}", attempt.job);
        }
        // At once, so that the worker's next job can be the next step of a bisection. The runs are safe either way.
        if let Err(error) = self.look_for_changes(Some(writer.project), 1).await.and_then(Progress::into_result) {
            tracing::error!("cannot look for changes: {error:#}");
        }
        Ok(receipt)
    }

    pub(crate) async fn report_setback(
        &self,
        principal: Principal,
        attempt: Attempt,
        mut setback: AttemptFailure,
    ) -> Result<()> {
        let writer = self.writer_of(principal, attempt).await?;
        if let AttemptFailure::BuildFailed { log }
        | AttemptFailure::Error { log }
        | AttemptFailure::Released { log: Some(log) } = &mut setback
        {
            check_text("log", Some(log))?;
            *log = secrets::mask(log);
        }
        self.store.set_back(writer.project, attempt, &setback).await
    }

    pub(crate) async fn expire_leases(&self) -> Result<()> {
        self.store.expire_leases().await
    }

    pub(super) async fn writer_of(&self, principal: Principal, attempt: Attempt) -> Result<Writer> {
        // Attempt 0 is a job that nobody has leased.
        let project = self.store.project_of_job(attempt.job).await?.filter(|_| attempt.number > 0);
        let missing = || {
            ErrorCode::NotFound.with_message(format!("there is no attempt {} of job {}", attempt.number, attempt.job))
        };
        principal.writer(project.ok_or_else(missing)?, Scope::Work)
    }
}
