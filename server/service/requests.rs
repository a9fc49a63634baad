//! What users ask of the queue: measuring a commit, cancelling and retrying a job, and marking a run invalid.

use anyhow::{Result, ensure};

use super::{Principal, Service, check_name, check_text};
use crate::git::is_hash;
use crate::model::{ErrorCode, Job, JobState, Scope, Stream, UNNAMED_FORK, abridged_list, short_hash};
use crate::protocol::{Invalidation, JobRequest, ListedJob};
use crate::store::{Offshoot, Project, Request};

/// The branch of a commit that was asked for by its hash alone.
const UNNAMED_BRANCH: &str = "requested";

impl Service {
    /// The job, and whether it is a new one.
    pub(crate) async fn request(
        &self,
        principal: Principal,
        project: &str,
        request: JobRequest,
    ) -> Result<(ListedJob, bool)> {
        let project = self.project(project).await?;
        principal.writer(project.id, Scope::Queue)?;
        let JobRequest { commit, base, config, machine } = &request;
        for (field, name) in [
            ("commit", Some(commit)),
            ("base", base.as_ref()),
            ("config", config.as_ref()),
            ("machine", machine.as_ref()),
        ] {
            check_name(field, name)?;
        }
        let plan = &self.settings_of(&project.name)?.plan;
        let (regular, config) = (plan.regular_configs(), config.as_deref().map(str::trim));
        if config.map_or(regular.is_empty(), |config| !plan.configs.contains_key(config)) {
            return Err(ErrorCode::Invalid
                .with_message(format!("config: choose one of {}", abridged_list(plan.configs.keys()))));
        }
        let (commit, mut own_base) = self.locate(&project, "commit", commit.trim()).await?;
        if let Some(base) = base {
            own_base = Some(self.locate(&project, "base", base.trim()).await?.0);
        }
        let (machine, alive_since) = (machine.as_deref().map(str::trim), self.options.answering_since());
        let request = Request {
            commit,
            base: own_base.filter(|&base| base != commit),
            config,
            machine,
            regular: &regular,
            alive_since,
        };
        let queued = self.store.request(project.id, &request).await?;
        Ok((self.job_for(principal, &project.name, queued.job).await?, queued.is_new))
    }

    /// The commit that `revision` names, and its base. The repository is asked, unless it is a hash on the line.
    async fn locate(&self, project: &Project, field: &str, revision: &str) -> Result<(i64, Option<i64>)> {
        let line = self.store.line(project.id).await?;
        let known = self.resolve(project, &line, revision).await.and_then(|known| {
            ensure!(is_hash(&known.commit.hash), "{:?} is only the name of a submitted run", known.commit.hash);
            Ok(known)
        });
        let by_hash = known.as_ref().ok().filter(|known| known.commit.hash.starts_with(&revision.to_ascii_lowercase()));
        let parent = |id: i64| line.windows(2).rfind(|pair| pair[1] == id).map(|pair| pair[0]);
        if let Some((id, parent)) = by_hash.and_then(|known| Some((known.id, parent(known.id)?))) {
            return Ok((id, Some(parent)));
        }
        let fetched = self.fetch(project, by_hash.map_or(revision, |known| &known.commit.hash)).await;
        match (fetched, known) {
            (Ok(offshoot), _) => self.store.save_offshoot(project.id, &offshoot).await,
            (Err(_), Ok(known)) => Ok((known.id, parent(known.id).or(self.store.requested_base(known.id).await?))),
            (Err(error), Err(unknown)) => Err(ErrorCode::NotFound
                .with_message(format!("{field}: {unknown}, and the repository does not give it: {error:#}"))),
        }
    }

    /// `revision` is a hash, a branch or a tag, after `FORK:` if it is a fork's.
    async fn fetch(&self, project: &Project, revision: &str) -> Result<Offshoot> {
        let mirror = self.mirror(&project.name).await?;
        let on_fork =
            revision.split_once(':').and_then(|(fork, name)| Some((mirror.settings.forks.get_key_value(fork)?, name)));
        let (fork, remote, name) = match on_fork {
            Some(((fork, remote), name)) => (Some(fork.as_str()), remote, name),
            None => (None, &mirror.settings.plan.repository, revision),
        };
        let hash = match mirror.repository.resolve(name).await {
            Ok(hash) if is_hash(name) => hash,
            _ => mirror.repository.fetch(remote, name).await?,
        };
        let mut offshoot = mirror.offshoot(&hash, if is_hash(name) { UNNAMED_BRANCH } else { revision }, fork).await?;
        let is_off_the_tracked_branch =
            offshoot.commits.last().is_some_and(|it| it.branch.as_ref() != Some(&mirror.settings.branch));
        // A hash or a full ref may lead to what a stranger has pushed.
        let may_be_a_pull_request =
            fork.is_none() && is_off_the_tracked_branch && (is_hash(name) || name.contains('/'));
        if may_be_a_pull_request && !mirror.repository.is_in_a_branch_of(remote, &hash).await? {
            offshoot.fork = Some(UNNAMED_FORK.into());
        }
        Ok(offshoot)
    }

    pub(crate) async fn cancel(&self, principal: Principal, project: &str, id: i64) -> Result<ListedJob> {
        let writer = self.writer(principal, project, Scope::Queue).await?;
        self.job(project, id).await?;
        self.store.cancel(writer.project, id).await?;
        expect(self.job_for(principal, project, id).await?, "cancelled", |state| state == JobState::Cancelled)
    }

    pub(crate) async fn retry(&self, principal: Principal, project: &str, id: i64) -> Result<ListedJob> {
        let writer = self.writer(principal, project, Scope::Queue).await?;
        expect(self.job(project, id).await?, "retried", |state| state != JobState::Done)?;
        self.store.retry(writer.project, id, &self.settings_of(project)?.plan.regular_configs()).await?;
        self.job_for(principal, project, id).await
    }

    /// The job, without what the holder of a token may not read.
    async fn job_for(&self, principal: Principal, project: &str, id: i64) -> Result<ListedJob> {
        let mut listed = self.job(project, id).await?;
        if !principal.has(Scope::Read) && self.is_private(project).await? {
            listed.job = Job { subject: None, log: None, output: None, progress: None, worker: None, ..listed.job };
        }
        Ok(listed)
    }

    /// Returns the jobs that will measure the commit again.
    pub(crate) async fn invalidate(
        &self,
        principal: Principal,
        project: &str,
        request: Invalidation,
    ) -> Result<Vec<ListedJob>> {
        let project = self.project(project).await?;
        principal.writer(project.id, Scope::Queue)?;
        check_name("commit", Some(&request.commit))?;
        check_text("reason", request.reason.as_ref())?;
        let commit = self.resolve(&project, &self.store.line(project.id).await?, request.commit.trim()).await?;
        let heads = self.store.heads(&[commit.id]).await?;
        let mut streams = self.store.streams(project.id).await?;
        streams.retain(|(stream, _)| {
            stream.is_selected(&request.config, &request.machine) && heads.iter().any(|head| *head.stream == *stream)
        });
        if streams.is_empty() {
            let (hash, runs) = (short_hash(&commit.commit.hash), abridged_list(heads.iter().map(|head| &head.stream)));
            return Err(ErrorCode::NotFound
                .with_message(format!("{hash} has no valid run of that config and machine; it has {runs}")));
        }
        let settings = self.settings.projects.get(&project.name).filter(|_| is_hash(&commit.commit.hash));
        let can_measure =
            |stream: &Stream| settings.is_some_and(|settings| settings.plan.configs.contains_key(&stream.config));
        let note = request.reason.as_deref().unwrap_or("No reason was given.");
        let mut jobs = Vec::new();
        for id in self.store.invalidate(project.id, commit.id, &streams, note, &can_measure).await? {
            jobs.push(self.job_for(principal, &project.name, id).await?);
        }
        Ok(jobs)
    }
}

fn expect(listed: ListedJob, action: &str, is_fit: impl Fn(JobState) -> bool) -> Result<ListedJob> {
    let (id, state) = (listed.job.id, listed.job.state);
    if is_fit(state) {
        return Ok(listed);
    }
    Err(ErrorCode::Conflict
        .with_message(format!("job {id} has ended as `{}`, so it cannot be {action}", state.as_str())))
}
