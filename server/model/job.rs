//! A job, which measures one commit in every config, and the plan that a worker follows for it.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug)]
pub(crate) struct Job {
    pub id: i64,
    pub state: JobState,
    /// Why the last attempt gave no result.
    pub log: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum JobState {
    Queued,
    Running,
    Done,
    BuildFailed,
    /// Given up after too many attempts that ended for another reason than the build.
    Failed,
    Cancelled,
}

impl JobState {
    pub(crate) fn as_str(self) -> &'static str {
        match self {
            JobState::Queued => "queued",
            JobState::Running => "running",
            JobState::Done => "done",
            JobState::BuildFailed => "build failed",
            JobState::Failed => "failed",
            JobState::Cancelled => "cancelled",
        }
    }

    pub(crate) fn parse(text: &str) -> Option<JobState> {
        use JobState::*;
        [Queued, Running, Done, BuildFailed, Failed, Cancelled].into_iter().find(|state| state.as_str() == text)
    }

    pub(crate) fn is_pending(self) -> bool {
        matches!(self, JobState::Queued | JobState::Running)
    }

    pub(crate) fn is_failure(self) -> bool {
        matches!(self, JobState::BuildFailed | JobState::Failed)
    }
}

/// One turn at a job. Each lease of a job has a higher number, which shuts out the workers that held it before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Attempt {
    pub job: i64,
    pub number: i64,
}

/// How an attempt ends without runs.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub(crate) enum Setback {
    /// The commit's fault, so it is not tried again.
    BuildFailed { log: String },
    /// The worker's or the network's fault, so it is.
    Error { log: String },
    /// The worker is stopping. This does not count as a try.
    Released,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Plan {
    pub repository: String,
    pub build: Option<String>,
    pub build_timeout_seconds: u64,
    pub configs: BTreeMap<String, Config>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Config {
    pub suite: SuiteSource,
    /// The digest that the suite must have, where the server can read it too.
    pub suite_digest: Option<String>,
    pub inputs: String,
    pub command: Vec<String>,
    pub timeout_seconds: u64,
    pub repeats: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum SuiteSource {
    Bundled,
    /// What `optrack suite build real` has put in the cache of the machine at hand.
    Real,
    Folder(PathBuf),
}
