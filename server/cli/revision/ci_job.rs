//! Reads from a CI job's variables which commit the job was started for.

use serde_json::Value;

use crate::cli::environment::env_variable;
use crate::git::is_hash;
use crate::model::{PULL_PREFIX, TAG_PREFIX};

/// Each CI's variables for the commit, for the number of a pull request, for the branch and for a tag.
const HASH: [&str; 5] = ["GITHUB_SHA", "CI_COMMIT_SHA", "BUILDKITE_COMMIT", "CIRCLE_SHA1", "GIT_COMMIT"];
const PULL: [&str; 5] =
    ["CI_MERGE_REQUEST_IID", "BUILDKITE_PULL_REQUEST", "CIRCLE_PULL_REQUEST", "CHANGE_ID", "ghprbPullId"];
const BRANCH: [&str; 5] = ["GITHUB_REF_NAME", "CI_COMMIT_REF_NAME", "BUILDKITE_BRANCH", "CIRCLE_BRANCH", "BRANCH_NAME"];
const TAG: [&str; 4] = ["CI_COMMIT_TAG", "BUILDKITE_TAG", "CIRCLE_TAG", "TAG_NAME"];

/// Outside a CI job, all the fields are empty.
pub(super) struct CiJob {
    /// The commit that the job was started for. The job may have checked out another.
    pub hash: Option<String>,
    /// The branch of that commit, or `tags/NAME`.
    pub branch: Option<String>,
    /// The pull request that this commit belongs to.
    pub pull: Option<u64>,
    /// The event that started a GitHub workflow, or null.
    event: Value,
}

impl CiJob {
    /// `remotes` are the names of the repository's remotes, since Jenkins writes a branch as `REMOTE/BRANCH`.
    pub fn here(remotes: &[&str]) -> CiJob {
        let event = env_variable("GITHUB_EVENT_PATH").and_then(|path| std::fs::read(path).ok());
        let pull_of_github = || github_ref("refs/pull/")?.split('/').next()?.parse().ok();
        let pull_of_others = || PULL.iter().find_map(|name| env_variable(name)?.rsplit('/').next()?.parse().ok());
        let tag = first_of(&TAG).or_else(|| github_ref("refs/tags/")).map(|tag| format!("{TAG_PREFIX}{tag}"));
        let branch = first_of(&BRANCH).or_else(|| github_ref("refs/heads/")).or_else(|| jenkins_branch(remotes));
        CiJob {
            hash: first_of(&HASH).filter(|hash| is_hash(hash)),
            branch: tag.or(branch),
            pull: pull_of_github().or_else(pull_of_others),
            event: event.and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default(),
        }
    }

    pub fn is_for(&self, hash: &str) -> bool {
        self.hash.as_ref().is_some_and(|own| own.starts_with(hash))
    }

    /// Returns the pull request that the job is about. After a comment, a merge or `pull_request_target`, the job's own
    /// commit belongs to the base branch, and not to that pull request.
    pub fn related_pull(&self) -> Option<u64> {
        let issue = &self.event["issue"];
        let commented = issue.get("pull_request").and(issue["number"].as_u64());
        self.pull.or(self.event["pull_request"]["number"].as_u64()).or(commented)
    }

    /// Returns the branch of `hash`, if GitHub's event gives it. The event does so if `hash` is the result of a merged
    /// pull request, or the commit of the workflow that triggered this workflow.
    pub fn branch_in_event(&self, hash: &str) -> Option<String> {
        let pull = &self.event["pull_request"];
        if pull["merged"] == true && pull["merge_commit_sha"] == hash {
            return pull["base"]["ref"].as_str().map(String::from);
        }
        let earlier = &self.event["workflow_run"];
        if earlier["head_sha"] != hash {
            return None;
        }
        if self.follows_a_pull() {
            return earlier["pull_requests"][0]["number"].as_u64().map(pull_branch);
        }
        earlier["head_branch"].as_str().map(String::from)
    }

    /// Whether the job follows a pull request's workflow. For a fork, the event does not give the number.
    pub fn follows_a_pull(&self) -> bool {
        self.event["workflow_run"]["event"].as_str().is_some_and(|event| event.starts_with("pull_request"))
    }

    /// A pull request's temporary merge commit has no useful subject, so the pull request's title replaces the subject.
    pub fn pull_title(&self) -> Option<String> {
        if github_ref("refs/pull/").is_some_and(|name| name.ends_with("/merge")) {
            return self.event["pull_request"]["title"].as_str().map(String::from);
        }
        env_variable("CI_MERGE_REQUEST_SOURCE_BRANCH_SHA").and(env_variable("CI_MERGE_REQUEST_TITLE"))
    }
}

/// A fork's branch may have the same name as the tracked branch, so a pull request is named by its number.
pub(super) fn pull_branch(number: u64) -> String {
    format!("{PULL_PREFIX}{number}")
}

fn first_of(names: &[&str]) -> Option<String> {
    names.iter().find_map(|name| env_variable(name))
}

fn github_ref(prefix: &str) -> Option<String> {
    env_variable("GITHUB_REF")?.strip_prefix(prefix).map(String::from)
}

/// Jenkins's git plugin writes `origin/main`, or a whole ref if the job's settings name one.
fn jenkins_branch(remotes: &[&str]) -> Option<String> {
    let name = env_variable("GIT_BRANCH")?;
    if let Some(branch) = name.strip_prefix("refs/heads/") {
        return Some(branch.into());
    }
    let name = name.strip_prefix("refs/remotes/").or(name.strip_prefix("refs/")).unwrap_or(&name);
    match name.split_once('/') {
        Some((remote, branch)) if remote == "origin" || remotes.contains(&remote) => Some(branch.into()),
        _ => Some(name.into()),
    }
}
