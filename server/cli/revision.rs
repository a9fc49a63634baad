//! What git and a CI job's variables say of the commit that was measured.

use std::path::Path;

use super::variable;
use crate::git::{Repository, is_hash};
use crate::model::{Commit, PULL_PREFIX, TAG_PREFIX};

/// Each CI's variables for the commit, for the number of a pull request, for the branch and for a tag.
const HASH: [&str; 5] = ["GITHUB_SHA", "CI_COMMIT_SHA", "BUILDKITE_COMMIT", "CIRCLE_SHA1", "GIT_COMMIT"];
const PULL: [&str; 4] = ["CI_MERGE_REQUEST_IID", "BUILDKITE_PULL_REQUEST", "CIRCLE_PULL_REQUEST", "CHANGE_ID"];
const BRANCH: [&str; 5] = ["GITHUB_REF_NAME", "CI_COMMIT_REF_NAME", "BUILDKITE_BRANCH", "CIRCLE_BRANCH", "BRANCH_NAME"];
const TAG: [&str; 4] = ["CI_COMMIT_TAG", "BUILDKITE_TAG", "CIRCLE_TAG", "TAG_NAME"];

fn first_of(names: &[&str]) -> Option<String> {
    names.iter().find_map(|name| variable(name))
}

pub(super) struct Surroundings {
    repository: Repository,
    /// The commit that is checked out, or else the CI job's.
    pub head: Option<String>,
}

impl Surroundings {
    pub async fn here() -> Surroundings {
        let repository = Repository::at(Path::new("."));
        let head = repository.resolve("HEAD").await.ok().or(first_of(&HASH).filter(|hash| is_hash(hash)));
        Surroundings { repository, head }
    }

    /// The hash of `HEAD` and the like. Any other name of a revision stays as it is, since it need not be git's.
    pub async fn hash_of(&self, name: String) -> String {
        if name.starts_with("HEAD") { self.repository.resolve(&name).await.unwrap_or(name) } else { name }
    }

    /// Fills in what is unknown of `commit`.
    pub async fn describe(&self, commit: &mut Commit) {
        // A fork's branch may have the tracked one's name, so a pull request goes by its number.
        commit.branch = commit.branch.take().or(pull_number().map(|number| format!("{PULL_PREFIX}{number}")));
        if !is_hash(&commit.hash) {
            return;
        }
        let is_it = |hash: &String| hash.starts_with(&commit.hash);
        let is_the_jobs = first_of(&HASH).as_ref().is_some_and(is_it);
        let mut known = self.repository.commit(&commit.hash).await.ok().filter(|known| is_it(&known.hash));
        if is_the_jobs {
            let known = known.get_or_insert_default();
            known.time = known.time.or_else(|| variable("CI_COMMIT_TIMESTAMP")?.parse().ok());
            known.subject = pull_title().or(known.subject.take()).or(variable("CI_COMMIT_TITLE"));
        }
        let Some(known) = known else { return };
        let branch = if is_the_jobs && job_branch().is_some() {
            job_branch()
        } else if self.head.as_ref().is_some_and(is_it) {
            self.repository.run(&["symbolic-ref", "--short", "HEAD"]).await.ok().or_else(job_branch)
        } else {
            None
        };
        commit.branch = commit.branch.take().or(branch);
        commit.parent = commit.parent.take().or(known.parent);
        commit.time = commit.time.or(known.time);
        commit.author = commit.author.take().or(known.author);
        commit.subject = commit.subject.take().or(known.subject);
    }

    /// Whether git knows that `base` is no ancestor of `commit`. A shallow clone cannot.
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

    /// Up to `count` first parents of `hash`, nearest first. A shallow clone knows one more than it holds.
    pub async fn ancestors(&self, hash: &str, count: usize) -> Vec<String> {
        let Ok(log) = self.repository.first_parents(hash, count).await else { return Vec::new() };
        let Some(oldest) = log.last() else { return Vec::new() };
        let beyond = self.repository.commit(&oldest.hash).await.ok().and_then(|oldest| oldest.parent);
        log.into_iter().skip(1).map(|commit| commit.hash).chain(beyond).collect()
    }
}

pub(super) fn pull_number() -> Option<u64> {
    let of_github = || variable("GITHUB_REF")?.strip_prefix("refs/pull/")?.split('/').next()?.parse().ok();
    let of_others = || PULL.iter().find_map(|name| variable(name)?.rsplit('/').next()?.parse().ok());
    of_github().or_else(|| event()?["pull_request"]["number"].as_u64()).or_else(of_others)
}

fn job_branch() -> Option<String> {
    let of_github = |kind| Some(variable("GITHUB_REF")?.strip_prefix(kind)?.to_owned());
    let tag = first_of(&TAG).or_else(|| of_github("refs/tags/")).map(|tag| format!("{TAG_PREFIX}{tag}"));
    tag.or_else(|| first_of(&BRANCH)).or_else(|| of_github("refs/heads/"))
}

fn event() -> Option<serde_json::Value> {
    serde_json::from_slice(&std::fs::read(variable("GITHUB_EVENT_PATH")?).ok()?).ok()
}

/// The subject of a pull request's throwaway merge says nothing.
fn pull_title() -> Option<String> {
    let is_merge =
        variable("GITHUB_REF").is_some_and(|name| name.starts_with("refs/pull/") && name.ends_with("/merge"));
    let of_github = || Some(event().filter(|_| is_merge)?["pull_request"]["title"].as_str()?.into());
    of_github().or_else(|| variable("CI_MERGE_REQUEST_SOURCE_BRANCH_SHA").and(variable("CI_MERGE_REQUEST_TITLE")))
}
