//! What crosses the wire between the server and its clients and workers, apart from a comparison.

mod fields;
mod outputs;
mod queue;
mod record;
mod run;
mod triage;
mod written_run;

pub(crate) use fields::{AtMost, Name, Text, Time};
pub(crate) use outputs::*;
pub(crate) use queue::*;
pub(crate) use record::*;
pub(crate) use run::{Overrides, RunDocument, Submission};
use serde::{Deserialize, Serialize};
pub(crate) use triage::*;
use utoipa::ToSchema;
pub(crate) use written_run::WrittenRun;

use crate::model::{BenchmarkChange, Cause, ChangeKind, Token, Verdict};

#[derive(Serialize, Deserialize, ToSchema)]
pub(crate) struct ErrorReply {
    /// `malformed`, `unauthorized`, `not_found`, `wrong_method`, `too_slow`, `conflict`, `too_large`, `invalid`, `busy`,
    /// `unavailable`, `storage_full`, `damaged` or `internal`.
    pub error: String,
    /// What is wrong, where, and what to do. It starts with the field at fault, if there is one.
    pub message: String,
}

#[derive(Serialize, ToSchema)]
pub(crate) struct ProjectList {
    pub projects: Vec<String>,
}

#[derive(Serialize, ToSchema)]
pub(crate) struct TokenList {
    pub tokens: Vec<Token>,
}

#[derive(Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub(crate) struct Receipt {
    /// The runs that were new or gained values.
    pub stored: usize,
    /// The runs that had been sent before.
    pub unchanged: usize,
}

#[derive(Serialize, ToSchema)]
pub(crate) struct CommitList {
    pub commits: Vec<ListedCommit>,
    /// The `cursor` of the next page, if there is one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next: Option<String>,
}

#[derive(Serialize, ToSchema)]
pub(crate) struct ListedCommit {
    pub hash: String,
    pub subject: Option<String>,
    pub author: Option<String>,
    pub time: Option<jiff::Timestamp>,
    /// Whether every config has a run, apart from those on request.
    pub measured: bool,
    /// Why the commit is not measured. It is given only if the server measures the project itself.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
}

#[derive(Serialize, ToSchema)]
pub(crate) struct Series {
    pub points: Vec<Point>,
}

#[derive(Serialize, ToSchema)]
pub(crate) struct Point {
    pub commit: String,
    pub value: f64,
}

#[derive(Serialize, ToSchema)]
pub(crate) struct ChangeList {
    /// The runs not yet analysed, and the bisections under way.
    pub pending: i64,
    /// Newest first.
    pub changes: Vec<ListedChange>,
    /// Where the setup changed, over the same commits. These are of the kind `setup`, and have no metric or verdict.
    pub setups: Vec<ListedChange>,
    /// What keeps changes from being found: a mistake in `watch`, or files that fail.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
    /// The `cursor` of the next page, if there is one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next: Option<String>,
}

/// Where several configs or machines changed, `change` and `verdict` are of the one with the largest move.
#[derive(Serialize, ToSchema)]
pub(crate) struct ListedChange {
    pub from: String,
    pub to: String,
    pub subject: Option<String>,
    /// The commits between the two, any of which may be the cause.
    pub between: usize,
    /// It is empty for a new setup and for a new failure.
    #[serde(rename = "stat")]
    pub metric_name: String,
    pub change: Option<f64>,
    pub verdict: Verdict,
    /// Whether the metric is watched, and moved by more than its minimum. A failure is always watched.
    pub watched: bool,
    pub benchmarks: Vec<StreamBenchmarkChange>,
    pub kind: ChangeKind,
    /// By how many measured commits noise may have misplaced a step.
    #[serde(rename = "doubt")]
    pub uncertainty: usize,
    /// Set for a watched step until clean builds of its two commits have confirmed it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub unverified: bool,
    /// The `to` of the earlier change that this one undoes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reverts: Option<String>,
    /// The `to` of the later change that undoes this one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reverted_by: Option<String>,
    /// For a new setup, the parts that differ.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub differs: Vec<String>,
    /// Where a regression or a new failure comes from, once it is pinned to one commit.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cause: Option<Cause>,
}

impl ListedChange {
    /// Some benchmarks may have regressed although the change as a whole is an improvement.
    pub(crate) fn regressed_benchmarks(&self) -> usize {
        self.benchmarks.iter().filter(|row| row.moved.delta.verdict == Verdict::Regressed).count()
    }
}

#[derive(Serialize, ToSchema)]
#[schema(as = MovedIn)]
pub(crate) struct StreamBenchmarkChange {
    #[serde(flatten)]
    pub moved: BenchmarkChange,
    pub config: String,
    pub machine: String,
}
