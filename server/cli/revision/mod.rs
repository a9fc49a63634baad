//! Describes the measured commit, using git and the variables of a CI job.

mod ci_job;

use std::path::Path;

use tokio::sync::OnceCell;

use self::ci_job::{CiJob, pull_branch};
use super::environment::env_variable;
use crate::git::{Repository, is_hash};
use crate::model::{Commit, DETACHED_PREFIX, short_hash};

/// This many ancestors of a CI job's commit are searched to learn whether another commit is on the job's branch.
const JOB_ANCESTORS: usize = 10_000;
/// The length of a SHA-1 hash in hex.
const FULL_HASH: usize = 40;
/// The fewest digits that git expands.
const SHORTEST_HASH: usize = 4;

pub(super) struct CommitContext {
    repository: Repository,
    job: CiJob,
    job_ancestors: OnceCell<Vec<String>>,
    /// The commit that is checked out, or else the CI job's.
    pub head: Option<String>,
}

impl CommitContext {
    pub async fn here() -> CommitContext {
        let repository = Repository::at(Path::new("."));
        let remotes = repository.run(&["remote"]).await.unwrap_or_default();
        let job = CiJob::here(&Vec::from_iter(remotes.lines()));
        let head = repository.resolve("HEAD").await.ok().or(job.hash.clone());
        CommitContext { repository, job, job_ancestors: OnceCell::new(), head }
    }

    /// Resolves names such as `HEAD` and `HEAD~1`. Any other name stays unchanged, since it need not be a name in git.
    pub async fn hash_of(&self, name: String) -> String {
        if name.starts_with("HEAD") { self.repository.resolve(&name).await.unwrap_or(name) } else { name }
    }

    /// The full hash that starts with `short`, if git or the CI job knows exactly one.
    pub async fn expand(&self, short: &str) -> Option<String> {
        // A branch or a tag may be named like a hash.
        let short = short.to_ascii_lowercase();
        let found = self.repository.resolve(&short).await.ok();
        found.into_iter().chain(self.job.hash.clone()).find(|hash| hash.starts_with(&short))
    }

    /// Fills in the fields of `commit` that are not set.
    pub async fn describe(&self, commit: &mut Commit) {
        if commit.branch.is_none() {
            commit.branch = self.branch_of(&commit.hash).await;
        }
        if !is_hash(&commit.hash) {
            return;
        }
        let known = self.repository.commit(&commit.hash).await.ok();
        let mut known = known.filter(|known| known.hash.starts_with(&commit.hash)).unwrap_or_default();
        if self.job.is_for(&commit.hash) {
            known.time = known.time.or_else(|| env_variable("CI_COMMIT_TIMESTAMP")?.parse().ok());
            known.subject = self.job.pull_title().or(known.subject).or(env_variable("CI_COMMIT_TITLE"));
        }
        commit.parent = commit.parent.take().or(known.parent);
        commit.time = commit.time.or(known.time);
        commit.author = commit.author.take().or(known.author);
        commit.subject = commit.subject.take().or(known.subject);
    }

    /// `None` stands for the tracked branch.
    async fn branch_of(&self, hash: &str) -> Option<String> {
        let job = &self.job;
        if let Some(branch) = job.branch_in_event(hash).or(job.pull.map(pull_branch)) {
            return Some(branch);
        }
        if job.is_for(hash) && job.branch.is_some() {
            return job.branch.clone();
        }
        let is_on_the_jobs_branch = job.is_for(hash) || self.precedes_the_job(hash).await;
        if !is_on_the_jobs_branch && let Some(number) = job.related_pull() {
            return Some(pull_branch(number));
        }
        if self.head.as_deref() != Some(hash) {
            return None;
        }
        let detached = format!("{DETACHED_PREFIX}{}", short_hash(hash));
        if !is_on_the_jobs_branch && job.follows_a_pull() {
            return Some(detached);
        }
        match self.repository.run(&["symbolic-ref", "--short", "HEAD"]).await {
            Ok(branch) => Some(branch),
            Err(_) if is_on_the_jobs_branch || job.hash.is_none() => job.branch.clone(),
            // The job has checked out something else, which must not enter the history of the job's branch.
            Err(_) => Some(detached),
        }
    }

    async fn precedes_the_job(&self, hash: &str) -> bool {
        let Some(own) = &self.job.hash else { return false };
        let ancestors = self.job_ancestors.get_or_init(|| self.ancestors(own, JOB_ANCESTORS)).await;
        ancestors.iter().any(|ancestor| ancestor == hash)
    }

    /// Whether git knows that `base` is not an ancestor of `commit`. A shallow clone cannot know that.
    pub async fn rules_out(&self, base: &str, commit: &str) -> bool {
        let git = async |args: &[&str]| self.repository.run(args).await;
        is_hash(base)
            && git(&["rev-parse", "--is-shallow-repository"]).await.is_ok_and(|answer| answer == "false")
            && self.repository.resolve(commit).await.is_ok()
            && git(&["merge-base", "--is-ancestor", base, commit]).await.is_err()
    }

    pub async fn has_edits(&self) -> bool {
        self.repository.run(&["status", "--porcelain", "--untracked-files=no"]).await.is_ok_and(|list| !list.is_empty())
    }

    /// Returns up to `count` first parents of `hash`, nearest first. A shallow clone knows the hash of one more
    /// ancestor than it holds.
    pub async fn ancestors(&self, hash: &str, count: usize) -> Vec<String> {
        let Ok(log) = self.repository.first_parents(hash, count).await else { return Vec::new() };
        let Some(oldest) = log.last() else { return Vec::new() };
        let beyond = self.repository.commit(&oldest.hash).await.ok().and_then(|oldest| oldest.parent);
        log.into_iter().skip(1).map(|commit| commit.hash).chain(beyond).collect()
    }
}

/// Whether `name` may be an abbreviated hash. A few decimal digits are more likely a revision's number.
pub(super) fn is_short_hash(name: &str) -> bool {
    let is_hex = name.bytes().all(|byte| byte.is_ascii_hexdigit());
    let has_letter = name.bytes().any(|byte| byte.is_ascii_alphabetic());
    (SHORTEST_HASH..FULL_HASH).contains(&name.len()) && is_hex && (has_letter || is_hash(name))
}

pub(super) fn pull_number() -> Option<u64> {
    CiJob::here(&[]).related_pull()
}
