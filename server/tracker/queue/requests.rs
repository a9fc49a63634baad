//! What users ask of the queue: measuring a commit, and cancelling and retrying a job.

use anyhow::{Result, ensure};

use super::bases::enqueue_base;
use super::leases::is_untrusted;
use super::listing::get_job;
use super::policy;
use crate::db::Connection;
use crate::git::is_hash;
use crate::model::{
    ErrorCode, Job, JobId, JobPayload, JobState, MeasurePayload, ProjectId, Purpose, Scope, abridged_list,
};
use crate::protocol::{JobRequest, ListedJob};
use crate::tracker::auth::{self, Principal};
use crate::tracker::commits::{self, BranchHead, SavedHead};
use crate::tracker::context::{Tracker, check_name};
use crate::tracker::jobs::{self, Enqueued, JobEvent, NewJob};
use crate::tracker::projects::{self, Project};
use crate::tracker::runs;

/// Returns the job, and whether it is a new job.
pub(crate) async fn request_job(
    tracker: &Tracker,
    principal: Principal,
    project: &str,
    request: JobRequest,
) -> Result<(ListedJob, bool)> {
    let project = projects::get(tracker, project).await?;
    principal.authorize(project.id, Scope::Queue)?;
    check_name("commit", Some(&request.commit))?;
    check_name("base", request.base.as_deref())?;
    check_name("config", request.config.as_deref())?;
    check_name("machine", request.machine.as_deref())?;
    let plan = &tracker.settings_of(&project.name)?.plan;
    let regular_configs = plan.regular_configs();
    let config = request.config.as_deref().map(str::trim);
    let has_valid_config = match config {
        Some(config) => plan.configs.contains_key(config),
        None => !regular_configs.is_empty(),
    };
    if !has_valid_config {
        return Err(
            ErrorCode::Invalid.with_message(format!("config: choose one of {}", abridged_list(plan.configs.keys())))
        );
    }

    let mut head = locate(tracker, &project, "commit", request.commit.trim()).await?;
    if let Some(base) = &request.base {
        head.base = Some(locate(tracker, &project, "base", base.trim()).await?.commit);
    }
    if head.base == Some(head.commit) {
        head.base = None;
    }
    let machine = request.machine.as_deref().map(str::trim);
    let measurement = MeasurementRequest { head, config, machine, regular_configs: &regular_configs };
    let enqueued = enqueue_request(tracker, project.id, measurement).await?;
    Ok((job_as_seen_by(tracker, principal, &project.name, enqueued.job).await?, enqueued.is_new))
}

/// Finds the commit that `revision` names, and its base. The repository is asked, unless it is a hash on the mainline.
async fn locate(tracker: &Tracker, project: &Project, field: &str, revision: &str) -> Result<SavedHead> {
    let mainline = commits::cached_mainline(tracker, project.id).await?;
    let stored = commits::resolve(tracker, project, &mainline, revision).await.and_then(|stored| {
        ensure!(is_hash(&stored.commit.hash), "{:?} is only the name of a submitted run", stored.commit.hash);
        Ok(stored)
    });
    let mut to_fetch = revision;
    if let Ok(stored) = &stored
        && stored.commit.hash.starts_with(&revision.to_ascii_lowercase())
    {
        if let Some(parent) = mainline.predecessor(stored.id) {
            return Ok(SavedHead { commit: stored.id, base: Some(parent) });
        }
        to_fetch = &stored.commit.hash;
    }
    let fetched = async { commits::open_mirror(tracker, &project.name).await?.fetch_revision(to_fetch).await };
    match (fetched.await, &stored) {
        (Ok(head), _) => save_head(tracker, project.id, &head).await,
        (Err(_), Ok(stored)) => {
            let requested_base = jobs::sql::requested_base(tracker.reader(), stored.id).await?;
            Ok(SavedHead { commit: stored.id, base: mainline.predecessor(stored.id).or(requested_base) })
        }
        (Err(fetch_error), Err(not_stored)) => Err(ErrorCode::NotFound
            .with_message(format!("{field}: {not_stored}, and the repository does not give it: {fetch_error:#}"))),
    }
}

pub(crate) async fn save_head(tracker: &Tracker, project: ProjectId, head: &BranchHead) -> Result<SavedHead> {
    let (transaction, project) = projects::lock(tracker, project).await?;
    let saved = commits::save_branch_head(&transaction, &project, head, tracker.now()).await?;
    transaction.commit().await?;
    Ok(saved)
}

pub(crate) struct MeasurementRequest<'a> {
    pub head: SavedHead,
    /// Without a config, all the regular configs are measured.
    pub config: Option<&'a str>,
    /// Without a machine, the server chooses the pool.
    pub machine: Option<&'a str>,
    pub regular_configs: &'a [String],
}

/// Queues the commit, and whatever the pool lacks of its base.
pub(crate) async fn enqueue_request(
    tracker: &Tracker,
    project: ProjectId,
    request: MeasurementRequest<'_>,
) -> Result<Enqueued> {
    let MeasurementRequest { head, regular_configs, .. } = request;
    let (transaction, _) = projects::lock_and_replan(tracker, project).await?;
    let pool = choose_pool(tracker, &transaction, project, &request).await?;
    let pool = pool.as_deref();
    let configs = match request.config {
        Some(config) => {
            let measured = runs::sql::measured_configs(&transaction, head.commit, pool).await?;
            policy::configs_for_experiment(config, regular_configs, &measured)
        }
        None => regular_configs.to_vec(),
    };
    let job = NewJob::measuring(project, head.commit, Purpose::Request, pool, configs).with_base(head.base);
    let enqueued = jobs::enqueue(&transaction, job, tracker.now()).await?;
    if let Some(base) = head.base {
        enqueue_base(&transaction, project, base, pool, regular_configs, tracker.now()).await?;
    }
    transaction.commit().await?;
    Ok(enqueued)
}

/// Returns `None` if the request names no machine and the project has not seen a worker yet.
async fn choose_pool(
    tracker: &Tracker,
    db: &Connection,
    project: ProjectId,
    request: &MeasurementRequest<'_>,
) -> Result<Option<String>> {
    if let Some(machine) = request.machine {
        let known = jobs::known_pools(db, project).await?;
        if !known.is_empty() && !known.iter().any(|pool| pool == machine) {
            return Err(
                ErrorCode::Invalid.with_message(format!("machine: the project's pools are {}", abridged_list(known)))
            );
        }
        return Ok(Some(machine.into()));
    }
    let answering = jobs::answering_pools(tracker, db, project).await?;
    if is_untrusted(db, project, request.head.commit).await? {
        let outside_servers = jobs::sql::pools_outside_servers(db, project).await?;
        return Ok(policy::pool_for_untrusted(&answering, &outside_servers).cloned());
    }
    Ok(answering.into_iter().next())
}

pub(crate) async fn cancel_job(tracker: &Tracker, principal: Principal, project: &str, id: JobId) -> Result<ListedJob> {
    let authorized = auth::authorize(tracker, principal, project, Scope::Queue).await?;
    // This fails if the job belongs to another project.
    get_job(tracker, project, id).await?;
    cancel(tracker, authorized.id, id).await?;
    let listed = job_as_seen_by(tracker, principal, project, id).await?;
    if listed.job.state != JobState::Cancelled {
        return Err(has_ended(&listed.job, "cancelled"));
    }
    Ok(listed)
}

/// Cancels the job unless it has ended. The job for its base is skipped, unless another job needs that base too.
pub(crate) async fn cancel(tracker: &Tracker, project: ProjectId, id: JobId) -> Result<()> {
    let (transaction, _) = projects::lock_and_replan(tracker, project).await?;
    let Some(job) = jobs::apply(&transaction, id, JobEvent::Cancelled, tracker.now()).await? else { return Ok(()) };
    if let JobPayload::Measure(MeasurePayload { base: Some(base), .. }) = job.payload
        && !jobs::sql::is_needed_as_base(&transaction, project, base).await?
    {
        for base_job in jobs::sql::summaries(&transaction, &[base]).await? {
            if base_job.purpose == Purpose::Base {
                jobs::apply(&transaction, base_job.id, JobEvent::Skipped, tracker.now()).await?;
            }
        }
    }
    transaction.commit().await
}

/// Queues a job that has ended without runs again, as a request and with all its tries.
pub(crate) async fn retry_job(tracker: &Tracker, principal: Principal, project: &str, id: JobId) -> Result<ListedJob> {
    let authorized = auth::authorize(tracker, principal, project, Scope::Queue).await?;
    let job = get_job(tracker, project, id).await?.job;
    if job.state == JobState::Done {
        return Err(has_ended(&job, "retried"));
    }
    let regular_configs = tracker.settings_of(project)?.plan.regular_configs();
    let (transaction, _) = projects::lock_and_replan(tracker, authorized.id).await?;
    if let Some(job) = jobs::apply(&transaction, id, JobEvent::Retried, tracker.now()).await?
        && let JobPayload::Measure(MeasurePayload { base: Some(base), .. }) = job.payload
    {
        enqueue_base(&transaction, job.project, base, job.machine.as_deref(), &regular_configs, tracker.now()).await?;
    }
    transaction.commit().await?;
    job_as_seen_by(tracker, principal, project, id).await
}

fn has_ended(job: &Job, action: &str) -> anyhow::Error {
    ErrorCode::Conflict.with_message(format!(
        "job {} has ended as `{}`, so it cannot be {action}",
        job.id,
        job.state.as_str()
    ))
}

/// Returns the job without what the principal may not read.
pub(super) async fn job_as_seen_by(
    tracker: &Tracker,
    principal: Principal,
    project: &str,
    id: JobId,
) -> Result<ListedJob> {
    let mut listed = get_job(tracker, project, id).await?;
    if !principal.has(Scope::Read) && projects::is_private(tracker, project).await? {
        listed.job =
            Job { subject: None, log: None, output: None, progress: None, worker: None, explains: None, ..listed.job };
        if listed.job.purpose == Purpose::Explain {
            listed.link = tracker.link(format!("/{project}/job?id={id}"));
        }
    }
    Ok(listed)
}
