//! What crosses the wire between the server and its clients and workers, apart from a comparison.

mod fields;
mod run;

pub(crate) use run::{Overrides, RunDocument};
use serde::{Deserialize, Serialize};

use crate::model::{Attempt, Plan};

#[derive(Serialize, Deserialize)]
pub(crate) struct ErrorReply {
    pub error: String,
    pub message: String,
}

#[derive(Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Receipt {
    /// The runs that were new or gained values.
    pub stored: usize,
    /// The runs that had been sent before.
    pub unchanged: usize,
}

#[derive(Serialize)]
pub(crate) struct CommitList {
    pub commits: Vec<ListedCommit>,
}

#[derive(Serialize)]
pub(crate) struct ListedCommit {
    pub hash: String,
    pub subject: Option<String>,
    pub author: Option<String>,
    pub time: Option<jiff::Timestamp>,
    pub measured: bool,
}

#[derive(Serialize)]
pub(crate) struct Series {
    pub points: Vec<Point>,
}

#[derive(Serialize)]
pub(crate) struct Point {
    pub commit: String,
    pub value: f64,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct LeaseRequest {
    pub machine: String,
}

/// All that a worker needs for one job.
#[derive(Serialize, Deserialize)]
pub(crate) struct Lease {
    pub attempt: Attempt,
    /// The job returns to the queue when no heartbeat has come for this long.
    pub seconds: u64,
    pub project: String,
    pub commit: String,
    pub plan: Plan,
}
