//! A job, which measures one commit in one pool of workers.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

#[derive(Clone, Debug, Serialize, ToSchema)]
pub(crate) struct Job {
    pub id: i64,
    pub commit: String,
    pub subject: Option<String>,
    /// The commit to compare it with, if it was asked for.
    pub base: Option<String>,
    pub purpose: Purpose,
    pub state: JobState,
    /// The pool. It is open only until the project has seen a worker.
    pub machine: Option<String>,
    /// None stands for all that are not measured on request only.
    pub configs: Vec<String>,
    /// The last one that held it.
    pub worker: Option<String>,
    /// The attempts that went wrong.
    pub tries: i64,
    pub created: Option<Timestamp>,
    pub started: Option<Timestamp>,
    pub finished: Option<Timestamp>,
    /// What a running job is doing, or what keeps a queued one from starting.
    pub progress: Option<String>,
    /// What the build has printed so far, while it runs.
    pub output: Option<String>,
    /// Why the last attempt gave no result.
    pub log: Option<String>,
    /// Whether its commit comes from a pull request or a fork.
    #[serde(skip)]
    pub is_untrusted: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum JobState {
    Queued,
    Running,
    Done,
    #[serde(rename = "build failed")]
    BuildFailed,
    /// Given up after too many attempts that ended for another reason than the build.
    Failed,
    /// By a user. The commit is left alone until somebody asks for it.
    Cancelled,
    /// No longer among the next things to do. The schedule may queue it again.
    Skipped,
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
            JobState::Skipped => "skipped",
        }
    }

    pub(crate) fn parse(text: &str) -> Option<JobState> {
        use JobState::*;
        [Queued, Running, Done, BuildFailed, Failed, Cancelled, Skipped]
            .into_iter()
            .find(|state| state.as_str() == text)
    }

    pub(crate) fn is_pending(self) -> bool {
        matches!(self, JobState::Queued | JobState::Running)
    }

    pub(crate) fn is_failure(self) -> bool {
        matches!(self, JobState::BuildFailed | JobState::Failed)
    }

    pub(crate) fn can_be_retried(self) -> bool {
        !self.is_pending() && self != JobState::Done
    }
}

/// Why a job is in the queue.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Purpose {
    Request,
    /// The tip of a followed branch.
    Branch,
    /// What a request or a branch is compared with.
    Base,
    /// A commit measured again, to give the next one a base of its own setup.
    Setup,
    /// A commit measured again, because a value stood out.
    Confirm,
    Bisect,
    /// A commit at one end of a watched change, measured again from a clean build.
    Verify,
    Head,
    Gap,
}

impl Purpose {
    pub(crate) fn as_str(self) -> &'static str {
        match self {
            Purpose::Request => "request",
            Purpose::Branch => "branch",
            Purpose::Base => "base",
            Purpose::Setup => "setup",
            Purpose::Confirm => "confirm",
            Purpose::Bisect => "bisect",
            Purpose::Verify => "verify",
            Purpose::Head => "head",
            Purpose::Gap => "gap",
        }
    }

    pub(crate) fn parse(text: &str) -> Option<Purpose> {
        use Purpose::*;
        [Request, Branch, Base, Setup, Confirm, Bisect, Verify, Head, Gap]
            .into_iter()
            .find(|purpose| purpose.as_str() == text)
    }

    /// Whether the schedule chose the job, and may drop it again.
    pub(crate) fn is_background(self) -> bool {
        matches!(self, Purpose::Bisect | Purpose::Verify | Purpose::Head | Purpose::Gap)
    }

    /// Lower goes first. There is room after each for the order within it.
    pub(crate) fn priority(self) -> i64 {
        match self {
            Purpose::Request | Purpose::Branch | Purpose::Base => 0,
            Purpose::Setup => 1000,
            Purpose::Confirm => 1500,
            Purpose::Bisect => 2000,
            Purpose::Verify => 2500,
            Purpose::Head => 3000,
            Purpose::Gap => 4000,
        }
    }
}

/// One turn at a job. Each lease of a job has a higher number, which shuts out the workers that held it before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub(crate) struct Attempt {
    pub job: i64,
    pub number: i64,
}

/// How an attempt ends without runs.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[schema(as = Setback)]
pub(crate) enum AttemptFailure {
    /// The commit's fault, so it is not tried again.
    BuildFailed { log: String },
    /// The worker's or the network's fault, so it is.
    Error { log: String },
    /// The worker is stopping, or its disk is full. This does not count as a try.
    Released {
        #[serde(default)]
        log: Option<String>,
    },
}

/// A worker's last sign of life.
#[derive(Clone, Debug, Serialize, ToSchema)]
#[schema(as = Sighting)]
pub(crate) struct WorkerStatus {
    pub machine: String,
    pub worker: String,
    pub meter: Option<String>,
    /// Whether it runs inside a server, and so builds no pull request or fork.
    pub in_server: bool,
    pub seen: Timestamp,
}
