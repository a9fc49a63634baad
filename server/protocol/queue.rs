//! The queue as users and workers see it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::model::{Attempt, Catalog, Declaration, Explanation, Job, JobId, JobState, Plan, Subject, WorkerStatus};

#[derive(Serialize, Deserialize, ToSchema)]
pub(crate) struct LeaseRequest {
    pub machine: String,
    /// Tells the workers of a pool apart.
    pub worker: Option<String>,
    pub meter: Option<String>,
    /// Set by a worker inside a server, which is given no code from a pull request or a fork.
    #[serde(default)]
    pub in_server: bool,
    /// Set by a worker that takes jobs with an `explain`.
    #[serde(default)]
    pub explains: bool,
}

/// What a worker says of the runs that it reports.
#[derive(Clone, Copy, Default, Serialize)]
pub(crate) struct ReportFlags {
    /// Whether further runs of the job follow.
    pub more: bool,
    /// Whether the job's commit was built from a clean checkout.
    pub clean: bool,
}

/// All that a worker needs for one job.
#[derive(Serialize, Deserialize, ToSchema)]
pub(crate) struct Lease {
    pub attempt: Attempt,
    /// The job returns to the queue when no heartbeat has come for this long.
    pub seconds: u64,
    pub project: String,
    pub commit: String,
    pub plan: Plan,
    /// Whether the commit is off the tracked branch, and so must not share a checkout with that.
    #[serde(default)]
    pub off_branch: bool,
    /// Whether to build it from a clean checkout.
    #[serde(default)]
    pub clean: bool,
    /// Whether to upload outputs and remarks.
    #[serde(default)]
    pub keeps_outputs: bool,
    /// What the project declares of its metrics.
    #[serde(default)]
    #[schema(value_type = BTreeMap<String, Declaration>)]
    pub metrics: Catalog,
    /// For a request, the base to measure in interleaved rounds with the commit.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub base: Option<LeasedBase>,
    /// If this is set, the job explains a regression, and measures nothing.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub explain: Option<LeasedExplanation>,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub(crate) struct LeasedExplanation {
    /// The old commit, and where to fetch it.
    pub base: String,
    pub repository: String,
    pub subject: Subject,
    /// For how long to reduce the file. With 0, it is only profiled.
    pub seconds: u64,
    /// What earlier attempts have reported.
    pub known: Explanation,
}

#[derive(Default, Deserialize, ToSchema)]
#[serde(deny_unknown_fields, expecting = "an object with `from` and `to`")]
pub(crate) struct ExplanationRequest {
    pub from: String,
    pub to: String,
    /// By default, a new failure is explained, or else the largest regression, or else the largest change.
    #[serde(rename = "stat")]
    pub metric_name: Option<String>,
    pub config: Option<String>,
    /// The old side's config, if that is another one.
    pub from_config: Option<String>,
    pub machine: Option<String>,
    /// By default, the worst benchmark and its worst file are taken.
    pub benchmark: Option<String>,
    pub file: Option<String>,
}

impl ExplanationRequest {
    pub(crate) fn of_commits(from: &str, to: &str) -> ExplanationRequest {
        ExplanationRequest { from: from.into(), to: to.into(), ..ExplanationRequest::default() }
    }
}

#[derive(Serialize, Deserialize, ToSchema)]
pub(crate) struct LeasedBase {
    pub commit: String,
    pub repository: String,
    /// How far the geomean's interval may reach to either side, as a ratio.
    pub precision: Option<f64>,
    /// For how long the rounds may go on to reach that precision.
    pub seconds: u64,
    /// The watched metrics, each with its minimum as a ratio.
    pub watch: BTreeMap<String, f64>,
}

#[derive(Default, Serialize, Deserialize, ToSchema)]
pub(crate) struct Heartbeat {
    pub progress: Option<String>,
    pub output: Option<String>,
}

#[derive(Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields, expecting = "an object with a `commit`")]
pub(crate) struct JobRequest {
    /// A hash, a branch, a tag or `FORK:BRANCH`, which is fetched if need be.
    pub commit: String,
    /// By default where the commit left the tracked branch, or its parent if it is on it.
    pub base: Option<String>,
    /// A config to measure besides the regular ones.
    pub config: Option<String>,
    pub machine: Option<String>,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields, expecting = "an object with a `commit`")]
pub(crate) struct Invalidation {
    pub commit: String,
    pub config: Option<String>,
    pub machine: Option<String>,
    pub reason: Option<String>,
}

#[derive(Serialize, ToSchema)]
pub(crate) struct ListedJob {
    #[serde(flatten)]
    pub job: Job,
    /// The job's position among the queued jobs of its project and pool, counted from 1.
    pub position: Option<usize>,
    /// The estimated time until the job is done. It is null until the pool has finished other jobs.
    pub expected_seconds: Option<i64>,
    /// For a job that is done, the configs in which every file failed.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub failed_configs: Vec<String>,
    /// The page that will show its result. It is a whole URL if the server has `--public-url`, and otherwise a path.
    pub link: String,
}

/// What a client needs of a [`ListedJob`].
#[derive(Deserialize)]
pub(crate) struct JobOutline {
    pub id: JobId,
    pub commit: String,
    pub state: JobState,
    pub position: Option<usize>,
    pub link: String,
}

#[derive(Serialize, ToSchema)]
pub(crate) struct JobList {
    /// Running, then queued in their order, then the latest that have ended.
    pub jobs: Vec<ListedJob>,
    /// The measurements that `measure_every` still wants, queued or not.
    pub backlog: i64,
    pub workers: Vec<WorkerStatus>,
    pub branches: Vec<ListedBranch>,
    /// Why the last look at the repository or a fork failed.
    pub poll_error: Option<String>,
    /// The `cursor` of the next page, if there is one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next: Option<String>,
}

#[derive(Serialize, ToSchema)]
pub(crate) struct Remeasuring {
    /// The jobs that will measure the commit again.
    pub jobs: Vec<ListedJob>,
}

#[derive(Serialize, ToSchema)]
pub(crate) struct ListedBranch {
    pub name: String,
    pub commit: String,
    pub link: String,
}
