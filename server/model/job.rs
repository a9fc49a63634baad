//! A job: some work on one commit, for one pool of workers.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use strum::{IntoStaticStr, VariantArray};
use utoipa::ToSchema;

use super::{CommitId, JobId, Subject};

/// What a job does. The kind is stored with the job, and says which [`JobPayload`] it has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub(crate) enum JobKind {
    Measure,
    Explain,
}

/// What a worker needs to know about a job, besides its commit.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum JobPayload {
    Measure(MeasurePayload),
    /// The job profiles and reduces the subject's file, with the compilers of `base` and of its commit.
    Explain {
        base: CommitId,
        subject: Subject,
    },
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct MeasurePayload {
    /// An empty list stands for all the regular configs.
    pub configs: Vec<String>,
    /// The commit that a requested commit or a branch is compared with.
    pub base: Option<CommitId>,
}

impl JobPayload {
    pub(crate) fn kind(&self) -> JobKind {
        match self {
            JobPayload::Measure(_) => JobKind::Measure,
            JobPayload::Explain { .. } => JobKind::Explain,
        }
    }
}

#[derive(Clone, Debug, Serialize, ToSchema)]
pub(crate) struct Job {
    #[schema(value_type = i64)]
    pub id: JobId,
    pub commit: String,
    pub subject: Option<String>,
    /// The commit to compare it with, if it was asked for.
    pub base: Option<String>,
    pub purpose: Purpose,
    pub state: JobState,
    /// The pool. It is null only until the project has seen its first worker.
    pub machine: Option<String>,
    /// An empty list stands for all the configs that are not `on_request`.
    pub configs: Vec<String>,
    /// What the job explains. A job without it measures.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub explains: Option<Subject>,
    /// The last worker that held the job.
    pub worker: Option<String>,
    /// How many attempts went wrong.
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

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema, IntoStaticStr, VariantArray)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub(crate) enum JobState {
    Queued,
    Running,
    Done,
    #[serde(rename = "build failed")]
    #[strum(serialize = "build failed")]
    BuildFailed,
    /// Given up after too many attempts that ended for another reason than the build.
    Failed,
    /// A user has cancelled the job. The commit is left alone until somebody asks for it.
    Cancelled,
    /// The job is no longer among the next things to do. The schedule may queue it again.
    Skipped,
}

impl JobState {
    pub(crate) fn as_str(self) -> &'static str {
        self.into()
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
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema, IntoStaticStr, VariantArray)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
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
    /// A regression that is profiled and reduced.
    Explain,
    Gap,
}

impl Purpose {
    pub(crate) fn as_str(self) -> &'static str {
        self.into()
    }

    /// Whether the schedule chose the job, and may drop it again.
    pub(crate) fn is_background(self) -> bool {
        matches!(self, Purpose::Bisect | Purpose::Verify | Purpose::Head | Purpose::Gap)
    }

    /// A lower number goes first. The gaps leave room to order the jobs of one purpose.
    pub(crate) fn priority(self) -> i64 {
        match self {
            Purpose::Request | Purpose::Branch | Purpose::Base => 0,
            Purpose::Setup => 1000,
            Purpose::Confirm => 1500,
            Purpose::Bisect => 2000,
            Purpose::Verify => 2500,
            Purpose::Head => 3000,
            Purpose::Explain => 3500,
            Purpose::Gap => 4000,
        }
    }
}

/// One attempt at a job. Each lease of a job has a higher number, which shuts out the workers that held the job before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub(crate) struct Attempt {
    #[schema(value_type = i64)]
    pub job: JobId,
    pub number: i64,
}

/// How an attempt ends without runs.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[schema(as = Setback)]
pub(crate) enum AttemptFailure {
    /// The commit does not build, so the job is not tried again.
    BuildFailed { log: String },
    /// The worker or the network is at fault, so the job is tried again.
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
    /// Whether it takes jobs that explain a regression.
    pub explains: bool,
    pub seen: Timestamp,
}
