//! The queue as its readers see it: the jobs with their positions and expected times, the workers and the branches.

use std::collections::{BTreeSet, HashMap};

use anyhow::Result;

use super::planning::pending_work;
use super::polling::poll_error;
use super::schedule::forecast;
use crate::model::{ErrorCode, Job, JobId, JobState, WorkerStatus};
use crate::protocol::{JobList, ListedBranch, ListedJob};
use crate::tracker::context::{Tracker, stale_cursor};
use crate::tracker::projects::{self, Project};
use crate::tracker::{commits, jobs};

/// How much of the end of a log a list of jobs shows.
const LISTED_LOG_BYTES: usize = 2000;

/// Lists the jobs that run or wait, and the last `ended` jobs that have ended. Later pages hold only jobs that have ended.
pub(crate) async fn list_jobs(tracker: &Tracker, project: &str, ended: usize, cursor: Option<&str>) -> Result<JobList> {
    let before = cursor.map(|cursor| cursor.parse().map(JobId).map_err(|_| stale_cursor())).transpose()?;
    let project = projects::get(tracker, project).await?;
    let backlog = pending_work(tracker, &project).await?.backlog;
    let workers = jobs::sql::workers(tracker.reader(), project.id).await?;

    // One more job is read, which tells whether there is a next page.
    let mut jobs = jobs::sql::queue(tracker.reader(), project.id, ended.saturating_add(1), before).await?;
    let mut next = None;
    if jobs.iter().filter(|job| !job.state.is_pending()).count() > ended {
        jobs.pop();
        if ended > 0 {
            next = jobs.last().map(|job| job.id.to_string());
        }
    }
    let mut jobs = describe_jobs(tracker, &project, jobs, &workers).await?;
    for text in jobs.iter_mut().flat_map(|listed| [&mut listed.job.log, &mut listed.job.output]).flatten() {
        text.drain(..text.ceil_char_boundary(text.len().saturating_sub(LISTED_LOG_BYTES)));
    }
    let mut branches = Vec::new();
    for (name, commit) in commits::sql::followed_branches(tracker.reader(), project.id).await? {
        branches.push(ListedBranch { link: tracker.link(comparison_link(&project, &[("to", &name)])), name, commit });
    }
    Ok(JobList { jobs, backlog, workers, branches, next, poll_error: poll_error(tracker, &project.name).await? })
}

/// Lists only the jobs that a comparison of `revision` still waits for: those of the commit and of its base.
pub(crate) async fn list_jobs_for(tracker: &Tracker, project: &str, revision: &str) -> Result<JobList> {
    let mut list = list_jobs(tracker, project, 0, None).await?;
    let project = projects::get(tracker, project).await?;
    let mainline = commits::cached_mainline(tracker, project.id).await?;
    let commit = commits::resolve(tracker, &project, &mainline, revision).await?;
    let base =
        jobs::sql::requested_base(tracker.reader(), commit.id).await?.or_else(|| mainline.predecessor(commit.id));
    let mut awaited = commits::commits_by_id(tracker.reader(), base.as_slice()).await?;
    awaited.push(commit);
    list.jobs.retain(|listed| {
        listed.job.explains.is_none() && awaited.iter().any(|stored| stored.commit.hash == listed.job.commit)
    });
    Ok(list)
}

pub(crate) async fn get_job(tracker: &Tracker, project: &str, id: JobId) -> Result<ListedJob> {
    let project = projects::get(tracker, project).await?;
    // The position of a job that waits depends on the other jobs.
    let mut jobs = jobs::sql::pending(tracker.reader(), project.id).await?;
    if !jobs.iter().any(|job| job.id == id) {
        jobs = Vec::from_iter(jobs::sql::by_id(tracker.reader(), project.id, id).await?);
    }
    let workers = jobs::sql::workers(tracker.reader(), project.id).await?;
    let listed = describe_jobs(tracker, &project, jobs, &workers).await?.into_iter().find(|listed| listed.job.id == id);
    listed.ok_or_else(|| ErrorCode::NotFound.with_message(format!("{} has no job {id}", project.name)))
}

/// `jobs` are in the order of the queue, with the running jobs first.
async fn describe_jobs(
    tracker: &Tracker,
    project: &Project,
    jobs: Vec<Job>,
    workers: &[WorkerStatus],
) -> Result<Vec<ListedJob>> {
    let mut positions = HashMap::new();
    let mut expected_seconds = HashMap::new();
    for pool in BTreeSet::from_iter(jobs.iter().filter(|job| job.state.is_pending()).map(|job| &job.machine)) {
        let in_state = |state| Vec::from_iter(jobs.iter().filter(|job| job.state == state && job.machine == *pool));
        let mut running = in_state(JobState::Running);
        let mut queued = in_state(JobState::Queued);
        positions.extend(queued.iter().map(|job| job.id).zip(1..));
        // An explanation gives way to the urgent jobs, and its length says nothing about theirs.
        running.retain(|job| job.explains.is_none());
        queued.retain(|job| job.explains.is_none());

        let Some(machine) = pool else { continue };
        let mut durations = jobs::sql::recent_durations(tracker.reader(), project.id, machine).await?;
        durations.sort_unstable();
        let Some(&median) = durations.get(durations.len() / 2) else { continue };
        let elapsed =
            running.iter().map(|job| job.started.map_or(0, |start| tracker.now().duration_since(start).as_secs()));
        let worker_count = answering_workers(tracker, workers, machine).len();
        let ends = forecast(median, worker_count, &Vec::from_iter(elapsed), queued.len());
        expected_seconds.extend(running.iter().chain(&queued).map(|job| job.id).zip(ends));
    }

    let done = jobs.iter().filter(|job| job.state == JobState::Done && job.explains.is_none());
    let failed = jobs::sql::configs_without_values(tracker.reader(), &Vec::from_iter(done.map(|job| job.id))).await?;
    let mut listed = Vec::new();
    for mut job in jobs {
        if let Some(reason) = reason_for_waiting(tracker, project, &job, workers).await? {
            job.progress = Some(reason);
        }
        let is_its_own =
            |(id, config): &&(JobId, String)| *id == job.id && (job.configs.is_empty() || job.configs.contains(config));
        listed.push(ListedJob {
            failed_configs: failed.iter().filter(is_its_own).map(|(_, config)| config.clone()).collect(),
            position: positions.remove(&job.id),
            expected_seconds: expected_seconds.remove(&job.id),
            link: tracker.link(result_link(tracker, project, &job)),
            job,
        });
    }
    Ok(listed)
}

fn answering_workers<'a>(tracker: &Tracker, workers: &'a [WorkerStatus], machine: &str) -> Vec<&'a WorkerStatus> {
    workers.iter().filter(|worker| worker.machine == machine && jobs::is_answering(tracker, worker)).collect()
}

/// Explains why a job for untrusted code does not start, if all the workers of its pool are inside a server.
async fn reason_for_waiting(
    tracker: &Tracker,
    project: &Project,
    job: &Job,
    workers: &[WorkerStatus],
) -> Result<Option<String>> {
    let (true, JobState::Queued, Some(machine)) = (job.is_untrusted, job.state, &job.machine) else { return Ok(None) };
    let pool = answering_workers(tracker, workers, machine);
    if pool.is_empty() || !pool.iter().all(|worker| worker.in_server) {
        return Ok(None);
    }
    let mainline = commits::cached_mainline(tracker, project.id).await?;
    if mainline.includes(commits::resolve(tracker, project, &mainline, &job.commit).await?.id) {
        return Ok(None);
    }
    Ok(Some(format!(
        "waiting for `optrack worker --machine {machine}`, since the server builds no pull request or fork itself"
    )))
}

/// An experiment is compared with a regular config at its own commit. Any other job is compared with its base.
fn result_link(tracker: &Tracker, project: &Project, job: &Job) -> String {
    if let (Some(subject), Some(base), Some(machine)) = (&job.explains, &job.base, &job.machine) {
        return format!("/{}{}", project.name, subject.page([base, &job.commit], machine));
    }
    let settings = tracker.settings.projects.get(&project.name);
    let regular_configs = settings.map(|settings| settings.plan.regular_configs()).unwrap_or_default();
    let experiment = job.configs.iter().find(|config| !regular_configs.contains(config));
    let mut query = vec![("to", job.commit.as_str())];
    if let (Some(regular), Some(experiment)) = (regular_configs.first(), experiment) {
        query.extend([("from_config", regular.as_str()), ("to_config", experiment)]);
    } else if let Some(base) = &job.base {
        query.push(("from", base));
    }
    comparison_link(project, &query)
}

fn comparison_link(project: &Project, query: &[(&str, &str)]) -> String {
    let query = url::form_urlencoded::Serializer::new(String::new()).extend_pairs(query).finish();
    format!("/{}/compare?{query}", project.name)
}
