//! A job in a worker's hands. The worker holds the job by a lease and not by a lock, so a worker that dies blocks nothing.

use anyhow::{Context, Result};

use super::planning::plan_if_stale;
use crate::db::Connection;
use crate::measure::suite_digest;
use crate::model::{
    Attempt, AttemptFailure, CommitId, JobPayload, MeasurePayload, Plan, ProjectId, Purpose, Scope, WorkerStatus,
};
use crate::protocol::{Lease, LeaseRequest, LeasedBase, LeasedExplanation};
use crate::secrets;
use crate::settings::ProjectSettings;
use crate::tracker::auth::Principal;
use crate::tracker::commits;
use crate::tracker::context::{Tracker, check_name, check_text, compute};
use crate::tracker::explanations::{self, ExplanationKey};
use crate::tracker::jobs::sql::QueuedJob;
use crate::tracker::jobs::{self, JobEvent, StoredJob};
use crate::tracker::projects::{self, Project};

/// Whether the commit comes from a pull request or a fork, and has not been merged. A worker inside a server never builds
/// such a commit.
pub(super) async fn is_untrusted(db: &Connection, project: ProjectId, commit: CommitId) -> Result<bool> {
    Ok(commits::sql::fork(db, commit).await?.is_some() && !commits::read_mainline(db, project).await?.includes(commit))
}

/// Hands out the next job of the projects that the principal's token covers, with all that is needed to do it.
pub(crate) async fn lease(tracker: &Tracker, principal: Principal, request: LeaseRequest) -> Result<Option<Lease>> {
    principal.require(Scope::Work)?;
    check_name("machine", Some(&request.machine))?;
    check_name("worker", request.worker.as_deref())?;
    check_name("meter", request.meter.as_deref())?;
    let machine = request.machine.trim().to_owned();
    let worker = WorkerStatus {
        worker: request.worker.unwrap_or(machine.clone()),
        machine,
        meter: request.meter,
        in_server: request.in_server,
        explains: request.explains,
        seen: tracker.now(),
    };

    let projects = covered_projects(tracker, principal).await?;
    for project in &projects {
        jobs::record_worker(tracker, project.id, &worker).await?;
        plan_if_stale(tracker, project).await?;
    }
    while let Some(job) = next_job(tracker, &projects, &worker).await? {
        let project = projects.iter().find(|project| project.id == job.project).context("a job has no project")?;
        if let Some(lease) = try_to_lease(tracker, project, &job, &worker).await? {
            return Ok(Some(lease));
        }
    }
    Ok(None)
}

/// The projects for which the principal's workers may get jobs.
pub(super) async fn covered_projects(tracker: &Tracker, principal: Principal) -> Result<Vec<Project>> {
    let mut projects = projects::sql::all(tracker.reader()).await?;
    projects.retain(|project| principal.covers(project.id) && tracker.settings.projects.contains_key(&project.name));
    Ok(projects)
}

/// Whether the job builds any code that a worker inside a server must not build.
async fn builds_untrusted(db: &Connection, job: &QueuedJob) -> Result<bool> {
    if let JobPayload::Explain { base, .. } = job.payload
        && is_untrusted(db, job.project, base).await?
    {
        return Ok(true);
    }
    is_untrusted(db, job.project, job.commit).await
}

/// This takes no lock. Idle workers ask often, and should not wait among the writers only to hear that there is no job.
pub(super) async fn next_job(
    tracker: &Tracker,
    projects: &[Project],
    worker: &WorkerStatus,
) -> Result<Option<QueuedJob>> {
    if projects.is_empty() {
        return Ok(None);
    }
    let ids = Vec::from_iter(projects.iter().map(|project| project.id));
    let limit = if worker.in_server { usize::MAX } else { 1 };
    for job in jobs::sql::most_urgent(tracker.reader(), &ids, worker, limit).await? {
        if !worker.in_server || !builds_untrusted(tracker.reader(), &job).await? {
            return Ok(Some(job));
        }
    }
    Ok(None)
}

/// Returns `None` if the job is no longer queued.
async fn try_to_lease(
    tracker: &Tracker,
    project: &Project,
    queued: &QueuedJob,
    worker: &WorkerStatus,
) -> Result<Option<Lease>> {
    let settings = tracker.settings_of(&project.name)?;
    // The first digest of a large suite takes long, so this is done before the lease's time starts to run.
    let plan = with_suite_digests(settings.plan.clone()).await?;

    let (transaction, project) = projects::lock_and_replan(tracker, project.id).await?;
    let now = tracker.now();
    let event = JobEvent::Leased { worker: &worker.worker, until: now + tracker.options.lease() };
    let Some(job) = jobs::apply(&transaction, queued.id, event, now).await? else { return Ok(None) };
    let source = commit_source(&transaction, &project, settings, job.commit).await?;
    let mut lease = Lease {
        attempt: Attempt { job: queued.id, number: job.attempt },
        seconds: tracker.options.lease_seconds,
        project: project.name.clone(),
        commit: source.hash,
        plan: Plan { repository: source.repository, ..plan },
        off_branch: false,
        clean: false,
        keeps_outputs: settings.keep_outputs_days > 0,
        metrics: tracker.settings.catalogs.get(&project.name).cloned().unwrap_or_default(),
        base: None,
        explain: None,
    };
    match &job.payload {
        JobPayload::Measure(payload) => {
            keep_configs(&mut lease.plan, &payload.configs);
            lease.base = base_to_interleave(&transaction, &project, settings, &job, payload, worker).await?;
            // A base is always built clean, so what it is compared with must be too.
            lease.clean = lease.base.is_some() || matches!(job.purpose, Purpose::Verify | Purpose::Base);
        }
        JobPayload::Explain { base, subject } => {
            lease.plan.configs.retain(|name, _| subject.configs().contains(&name));
            let source = commit_source(&transaction, &project, settings, *base).await?;
            let key = ExplanationKey {
                commits: [*base, job.commit],
                machine: worker.machine.clone(),
                subject: subject.clone(),
            };
            lease.explain = Some(LeasedExplanation {
                base: source.hash,
                repository: source.repository,
                seconds: settings.reduction_seconds(),
                known: explanations::sql::by_key(&transaction, &key).await?.unwrap_or_default(),
                subject: key.subject,
            });
        }
    }
    transaction.commit().await?;
    // The mainline can be long, so it is read after the lock has been released.
    lease.off_branch = !commits::cached_mainline(tracker, project.id).await?.includes(job.commit);
    Ok(Some(lease))
}

async fn with_suite_digests(mut plan: Plan) -> Result<Plan> {
    compute(move || {
        for config in plan.configs.values_mut() {
            // A suite may exist only on the workers. If it is missing there too, they report that.
            config.suite_digest = suite_digest(config).ok();
        }
        Ok(plan)
    })
    .await
}

/// Keeps the job's `configs` in the plan. A job may be older than the settings, and if none of its configs is left, it
/// measures the regular configs.
fn keep_configs(plan: &mut Plan, configs: &[String]) {
    if configs.iter().any(|name| plan.configs.contains_key(name)) {
        plan.configs.retain(|name, _| configs.contains(name));
    } else {
        plan.configs.retain(|_, config| !config.on_request);
    }
}

/// Where a worker fetches a commit.
struct CommitSource {
    hash: String,
    repository: String,
}

async fn commit_source(
    db: &Connection,
    project: &Project,
    settings: &ProjectSettings,
    id: CommitId,
) -> Result<CommitSource> {
    let commit = commits::commit_by_id(db, id).await?.commit;
    let mut repository = &settings.plan.repository;
    if commit.branch != project.branch
        && let Some(fork) = commits::sql::fork(db, id).await?
    {
        repository = settings.forks.get(&fork).unwrap_or(repository);
    }
    Ok(CommitSource { hash: commit.hash, repository: repository.clone() })
}

/// Only a request is measured in interleaved rounds with its base.
async fn base_to_interleave(
    db: &Connection,
    project: &Project,
    settings: &ProjectSettings,
    job: &StoredJob,
    payload: &MeasurePayload,
    worker: &WorkerStatus,
) -> Result<Option<LeasedBase>> {
    let (Purpose::Request, Some(base)) = (job.purpose, payload.base) else { return Ok(None) };
    if worker.in_server && is_untrusted(db, project.id, base).await? {
        return Ok(None);
    }
    let source = commit_source(db, project, settings, base).await?;
    Ok(Some(LeasedBase {
        commit: source.hash,
        repository: source.repository,
        precision: settings.precision.map(|precision| precision.0),
        seconds: settings.precision_seconds,
        watch: settings.watch.iter().map(|(pattern, minimum)| (pattern.clone(), minimum.0)).collect(),
    }))
}

/// Ends an attempt without a result. This does nothing for an attempt that is already over, so a retry is safe.
pub(crate) async fn report_failure(
    tracker: &Tracker,
    principal: Principal,
    attempt: Attempt,
    mut failure: AttemptFailure,
) -> Result<()> {
    let project = jobs::authorize_attempt(tracker, principal, attempt).await?.id;
    let log = match &mut failure {
        AttemptFailure::BuildFailed { log } | AttemptFailure::Error { log } => Some(log),
        AttemptFailure::Released { log } => log.as_mut(),
    };
    if let Some(log) = log {
        check_text("log", Some(log))?;
        *log = secrets::mask(log);
    }
    let (transaction, _) = projects::lock_and_replan(tracker, project).await?;
    let event = JobEvent::AttemptFailed { attempt: attempt.number, failure: &failure };
    jobs::apply(&transaction, attempt.job, event, tracker.now()).await?;
    transaction.commit().await
}

/// Takes back the jobs whose workers have fallen silent.
pub(crate) async fn expire_leases(tracker: &Tracker) -> Result<()> {
    for (project, job) in jobs::sql::with_expired_leases(tracker.reader(), tracker.now()).await? {
        let (transaction, _) = projects::lock_and_replan(tracker, project).await?;
        jobs::apply(&transaction, job, JobEvent::LeaseChecked, tracker.now()).await?;
        transaction.commit().await?;
    }
    Ok(())
}
