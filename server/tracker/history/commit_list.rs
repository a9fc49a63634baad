//! A project's commits, as a list and one at a time.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use anyhow::Result;

use crate::model::{
    ApiError, Commit, CommitId, Failure, FailureState, Job, JobState, Results, RunStatus, Setup, Stream,
};
use crate::protocol::{CommitList, ListedCommit};
use crate::tracker::context::Tracker;
use crate::tracker::runs::{self, Detail, RunHeader};
use crate::tracker::{commits, jobs, projects, queue};

pub(crate) struct CommitDetail {
    pub commit: Commit,
    pub job: Option<Job>,
    /// Why the commit has neither a run nor a job.
    pub reason: Option<String>,
    pub runs: Vec<RunDetail>,
    /// The failures of all the current runs.
    pub failures: Vec<Failure>,
    /// The runs that are set aside or invalid.
    pub others: Vec<RunHeader>,
}

pub(crate) struct RunDetail {
    pub stream: Arc<Stream>,
    pub setup: Arc<Setup>,
    /// It changes whenever the run's values do.
    pub version: String,
    /// Whether a worker would measure the commit again, if this run were marked invalid.
    pub can_be_measured: bool,
    /// How many results the run has.
    pub results: usize,
    /// Why the run cannot be read, if it cannot.
    pub damage: Option<String>,
}

/// Returns the job to show for each of `commits` that has any.
pub(super) async fn jobs_to_show(tracker: &Tracker, commits: &[CommitId]) -> Result<HashMap<CommitId, Job>> {
    Ok(jobs::most_telling_jobs(jobs::sql::of_commits(tracker.reader(), commits).await?))
}

/// Says why the schedule has no job for the commit at `position` of a mainline of this `length`.
pub(super) fn reason_for_no_job(tracker: &Tracker, project: &str, position: usize, length: usize) -> Option<String> {
    let settings = tracker.settings.projects.get(project)?;
    let is_tip = position + 1 == length;
    Some(if settings.plan.regular_configs().is_empty() {
        "on request only".into()
    } else if !is_tip && !queue::is_due(position, settings.measure_every) {
        format!("skipped: measure_every = {}", settings.measure_every)
    } else if position + settings.horizon < length {
        format!("skipped: horizon = {}", settings.horizon)
    } else {
        "waiting".into()
    })
}

/// Lists the newest `limit` commits of the mainline that are older than `cursor`.
pub(crate) async fn list_commits(
    tracker: &Tracker,
    project: &str,
    limit: usize,
    cursor: Option<&str>,
) -> Result<CommitList> {
    let project = projects::get(tracker, project).await?;
    queue::plan_if_stale(tracker, &project).await?;
    let mainline = commits::cached_mainline(tracker, project.id).await?;
    let end = match cursor {
        Some(hash) => commits::position_of_cursor(tracker, project.id, &mainline, hash).await?,
        None => mainline.len(),
    };
    let ids = Vec::from_iter(mainline[..end].iter().rev().take(limit).copied());

    let configs: BTreeSet<String> = match tracker.settings.projects.get(&project.name) {
        Some(settings) => settings.plan.regular_configs().into_iter().collect(),
        None => runs::sql::streams(tracker.reader(), project.id)
            .await?
            .into_iter()
            .map(|(stream, _)| stream.config)
            .collect(),
    };
    let headers = runs::current_headers(tracker, &ids).await?;
    let measured: HashSet<(CommitId, &String)> = headers.iter().map(|run| (run.commit, &run.stream.config)).collect();
    let is_measured =
        |id: CommitId| !configs.is_empty() && configs.iter().all(|config| measured.contains(&(id, config)));
    let jobs = jobs_to_show(tracker, &Vec::from_iter(ids.iter().copied().filter(|&id| !is_measured(id)))).await?;

    let mut listed = Vec::new();
    for (stored, position) in commits::commits_by_id(tracker.reader(), &ids).await?.into_iter().zip((0..end).rev()) {
        let measured = is_measured(stored.id);
        let reason = match jobs.get(&stored.id) {
            _ if measured => None,
            Some(job) if job.state != JobState::Done => Some(job.state.as_str().into()),
            _ => reason_for_no_job(tracker, &project.name, position, mainline.len()),
        };
        let Commit { hash, subject, author, time, .. } = stored.commit;
        listed.push(ListedCommit { hash, subject, author, time, measured, reason });
    }
    let next = if end > limit { listed.last().map(|last| last.hash.clone()) } else { None };
    Ok(CommitList { commits: listed, next })
}

/// Lists the configs that can be compared or asked for.
pub(crate) async fn config_names(tracker: &Tracker, project: &str) -> Result<Vec<String>> {
    let streams = runs::sql::streams(tracker.reader(), projects::get(tracker, project).await?.id).await?;
    let mut names = BTreeSet::from_iter(streams.into_iter().map(|(stream, _)| stream.config));
    if let Some(settings) = tracker.settings.projects.get(project) {
        names.extend(settings.plan.configs.keys().cloned());
    }
    Ok(Vec::from_iter(names))
}

pub(crate) async fn has_commits(tracker: &Tracker, project: &str, revisions: &[&str]) -> Result<bool> {
    let project = projects::get(tracker, project).await?;
    let mainline = commits::cached_mainline(tracker, project.id).await?;
    for revision in revisions {
        match commits::resolve(tracker, &project, &mainline, revision).await {
            Ok(_) => {}
            Err(error) if error.is::<ApiError>() => return Ok(false),
            Err(error) => return Err(error),
        }
    }
    Ok(true)
}

pub(crate) async fn commit_detail(tracker: &Tracker, project: &str, revision: &str) -> Result<CommitDetail> {
    let db = tracker.reader();
    let project = projects::get(tracker, project).await?;
    let mainline = commits::cached_mainline(tracker, project.id).await?;
    let stored = commits::resolve(tracker, &project, &mainline, revision).await?;
    let headers = runs::current_headers(tracker, &[stored.id]).await?;
    let job = jobs_to_show(tracker, &[stored.id]).await?.remove(&stored.id);
    let reason = match mainline.position(stored.id) {
        Some(position) if headers.is_empty() && job.is_none() => {
            reason_for_no_job(tracker, &project.name, position, mainline.len())
        }
        _ => None,
    };
    let mut others = runs::headers_with_status(db, &[stored.id], &[RunStatus::Aside], None).await?;
    others.extend(runs::headers_with_status(db, &[stored.id], &[RunStatus::Invalid], None).await?);

    let mut loaded =
        HashMap::<_, _>::from_iter(runs::load(tracker, db, &runs::ids_of(&headers), Detail::Files, &[]).await?);
    let pools = jobs::known_pools(db, project.id).await?;
    let mut runs = Vec::new();
    let mut all_failures = Vec::new();
    for RunHeader { id, stream, setup, .. } in headers {
        let outcome = loaded.remove(&id).unwrap_or(Ok(Results::default()));
        let damage = outcome.as_ref().err().map(ToString::to_string);
        let Results { names, failures, .. } = outcome.unwrap_or_default();
        all_failures.extend(failures.into_iter().map(|(row, error)| Failure {
            config: stream.config.clone(),
            machine: stream.machine.clone(),
            name: names[row as usize].clone(),
            state: FailureState::Persistent,
            error,
        }));
        let version = runs::sql::version(db, id).await?;
        let can_be_measured =
            pools.contains(&stream.machine) && queue::has_command_for(tracker, &project.name, &stored.commit, &stream);
        runs.push(RunDetail { stream, setup, version, can_be_measured, results: names.len(), damage });
    }
    Ok(CommitDetail { commit: stored.commit, job, reason, runs, failures: all_failures, others })
}
