//! The queue as its readers see it: the jobs with their places and expected times, the workers and the branches.

use std::collections::{BTreeSet, HashMap};

use anyhow::Result;
use jiff::Timestamp;

use super::paging::stale_cursor;
use super::{Service, outage, poll_task};
use crate::model::{ErrorCode, Job, JobState, WorkerStatus};
use crate::protocol::{JobList, ListedBranch, ListedJob};
use crate::schedule::forecast;
use crate::store::{Outstanding, Project};

/// How much of the end of a log a list of jobs shows.
const LISTED_LOG_BYTES: usize = 2000;

impl Service {
    /// Brings the queue up to date with all that has happened.
    pub(super) async fn plan(&self, project: &Project) -> Result<()> {
        match self.settings.projects.get(&project.name) {
            Some(settings) if project.is_polled => {
                match self.store.plan(project.id, settings, self.options.alive_since()).await {
                    // Reading goes on while nothing can be written.
                    Err(error) if outage(&error).is_some_and(|outage| outage.code == ErrorCode::StorageFull) => Ok(()),
                    planned => planned,
                }
            }
            _ => Ok(()),
        }
    }

    pub(super) async fn outstanding(&self, project: &Project) -> Result<Outstanding> {
        let is_planned = project.is_polled && self.settings.projects.contains_key(&project.name);
        let mut tries = 1..3;
        loop {
            self.plan(project).await?;
            let outstanding = self.store.outstanding(project.id).await?;
            if !(is_planned && outstanding.is_stale && tries.next().is_some()) {
                return Ok(Outstanding { is_stale: is_planned && outstanding.is_stale, ..outstanding });
            }
        }
    }

    /// With the last `ended` jobs that have ended.
    pub(crate) async fn jobs(&self, project: &str, ended: usize) -> Result<JobList> {
        self.jobs_after(project, ended, None).await
    }

    /// The pages after the first hold only jobs that have ended.
    pub(crate) async fn jobs_after(&self, project: &str, ended: usize, cursor: Option<&str>) -> Result<JobList> {
        let before = cursor.map(|cursor| cursor.parse().map_err(|_| stale_cursor())).transpose()?;
        let project = self.project(project).await?;
        let backlog = self.outstanding(&project).await?.backlog;
        let workers = self.store.workers(project.id).await?;
        let mut jobs = self.store.queue(project.id, ended.saturating_add(1), before).await?;
        let has_more = jobs.iter().filter(|job| !job.state.is_pending()).count() > ended;
        jobs.truncate(jobs.len() - usize::from(has_more));
        let next = jobs.last().filter(|_| has_more && ended > 0).map(|job| job.id.to_string());
        let mut jobs = self.list(&project, jobs, &workers).await?;
        for text in jobs.iter_mut().flat_map(|listed| [&mut listed.job.log, &mut listed.job.output]).flatten() {
            text.drain(..text.ceil_char_boundary(text.len().saturating_sub(LISTED_LOG_BYTES)));
        }
        let branch =
            |(name, commit): (String, String)| ListedBranch { link: link(&project, &[("to", &name)]), name, commit };
        let branches = self.store.branches(project.id).await?.into_iter().map(branch).collect();
        Ok(JobList { jobs, backlog, workers, branches, next, poll_error: self.poll_error(&project.name).await? })
    }

    /// With only the jobs that a comparison of `revision` still waits for: its own, and its base's.
    pub(crate) async fn jobs_for(&self, project: &str, revision: &str) -> Result<JobList> {
        let mut list = self.jobs(project, 0).await?;
        let project = self.project(project).await?;
        let line = self.store.line(project.id).await?;
        let commit = self.resolve(&project, &line, revision).await?.id;
        let parent = || line.windows(2).rfind(|pair| pair[1] == commit).map(|pair| pair[0]);
        let base = self.store.requested_base(commit).await?.or_else(parent);
        let awaited = self.store.commits(&Vec::from_iter([commit].into_iter().chain(base))).await?;
        list.jobs.retain(|listed| awaited.iter().any(|stored| stored.commit.hash == listed.job.commit));
        Ok(list)
    }

    pub(super) async fn poll_error(&self, project: &str) -> Result<Option<String>> {
        self.store.task_error(&poll_task(project)).await
    }

    pub(crate) async fn job(&self, project: &str, id: i64) -> Result<ListedJob> {
        let project = self.project(project).await?;
        let mut jobs = self.store.queue(project.id, 0, None).await?;
        if !jobs.iter().any(|job| job.id == id) {
            jobs = Vec::from_iter(self.store.job(project.id, id).await?);
        }
        let listed = self.list(&project, jobs, &self.store.workers(project.id).await?).await?;
        let found = listed.into_iter().find(|listed| listed.job.id == id);
        found.ok_or_else(|| ErrorCode::NotFound.with_message(format!("{} has no job {id}", project.name)))
    }

    /// Whether a worker has been seen recently enough to hold a job.
    pub(crate) fn is_alive(&self, worker: &WorkerStatus) -> bool {
        worker.seen.as_second() >= self.options.answering_since()
    }

    /// `jobs` are in the queue's order, the running ones first.
    async fn list(&self, project: &Project, mut jobs: Vec<Job>, workers: &[WorkerStatus]) -> Result<Vec<ListedJob>> {
        let (mut positions, mut expected) = (HashMap::new(), HashMap::new());
        for pool in BTreeSet::from_iter(jobs.iter().filter(|job| job.state.is_pending()).map(|job| &job.machine)) {
            let in_state = |state| Vec::from_iter(jobs.iter().filter(|job| job.state == state && job.machine == *pool));
            let (running, queued) = (in_state(JobState::Running), in_state(JobState::Queued));
            positions.extend(queued.iter().map(|job| job.id).zip(1..));
            let Some(machine) = pool else { continue };
            let Some(typical) = self.store.typical_seconds(project.id, machine).await? else { continue };
            let alive = workers.iter().filter(|worker| worker.machine == *machine && self.is_alive(worker)).count();
            let elapsed = running
                .iter()
                .map(|job| job.started.map_or(0, |start| Timestamp::now().duration_since(start).as_secs()));
            let ends = forecast(typical, alive, &Vec::from_iter(elapsed), queued.len());
            expected.extend(running.iter().chain(&queued).map(|job| job.id).zip(ends));
        }
        for job in &mut jobs {
            let may_be_stuck =
                job.is_untrusted && job.state == JobState::Queued && self.has_only_own_workers(job, workers);
            if may_be_stuck && self.is_unmerged(project, job).await? {
                job.progress = Some(format!(
                    "waiting for `optrack worker --machine {}`, since the server builds no pull request or fork itself",
                    job.machine.as_deref().unwrap_or_default()
                ));
            }
        }
        let listed = |job: Job| ListedJob {
            position: positions.remove(&job.id),
            expected_seconds: expected.remove(&job.id),
            link: self.result_link(project, &job),
            job,
        };
        Ok(jobs.into_iter().map(listed).collect())
    }

    fn has_only_own_workers(&self, job: &Job, workers: &[WorkerStatus]) -> bool {
        let is_of_its_pool =
            |worker: &&WorkerStatus| job.machine.as_ref() == Some(&worker.machine) && self.is_alive(worker);
        let pool = Vec::from_iter(workers.iter().filter(is_of_its_pool));
        !pool.is_empty() && pool.iter().all(|worker| worker.in_server)
    }

    async fn is_unmerged(&self, project: &Project, job: &Job) -> Result<bool> {
        let line = self.store.line(project.id).await?;
        Ok(!line.contains(&self.resolve(project, &line, &job.commit).await?.id))
    }

    /// An experiment is compared with a regular config at its own commit, and anything else with its base.
    fn result_link(&self, project: &Project, job: &Job) -> String {
        let regular = self
            .settings
            .projects
            .get(&project.name)
            .map(|settings| settings.plan.regular_configs())
            .unwrap_or_default();
        let mut query = vec![("to", job.commit.as_str())];
        match regular.first().zip(job.configs.iter().find(|config| !regular.contains(config))) {
            Some((usual, experiment)) => query.extend([("from_config", usual.as_str()), ("to_config", experiment)]),
            None => query.extend(job.base.as_deref().map(|base| ("from", base))),
        }
        link(project, &query)
    }
}

fn link(project: &Project, query: &[(&str, &str)]) -> String {
    format!(
        "/{}/compare?{}",
        project.name,
        url::form_urlencoded::Serializer::new(String::new()).extend_pairs(query).finish()
    )
}
