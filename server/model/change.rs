//! A change: what one metric did between two runs of a history.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{CommitId, Delta, Percent, Setup, Verdict, setup_key};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Change {
    /// It is empty for a new setup and for a new failure.
    #[serde(rename = "stat")]
    pub metric_name: String,
    #[serde(default)]
    pub kind: ChangeKind,
    /// The relative change of the geomean over all the benchmarks that both runs have.
    pub change: Option<f64>,
    pub verdict: Verdict,
    /// The benchmarks that moved by more than their noise, with the largest move first.
    pub benchmarks: Vec<BenchmarkChange>,
    /// The setup of the later run.
    pub setup: Setup,
    /// For a new setup, the parts that differ.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub differs: Vec<String>,
    /// By how many runs noise may have misplaced a step.
    #[serde(default, rename = "doubt")]
    pub uncertainty: usize,
    /// If this change undoes an earlier change, the commit at which the earlier change ends.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reverts: Option<CommitId>,
    /// If a later change undoes this change, the commit at which the later change ends.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reverted_by: Option<CommitId>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum ChangeKind {
    /// From one run to the next.
    #[default]
    Step,
    /// Little by little over many runs, so that no one commit is the cause.
    Drift,
    /// Another processor, meter, suite or command. No commit is the cause, and nothing is compared across it.
    Setup,
    /// Benchmarks that worked in one run fail in the next, or their programs print something else.
    Failure,
}

impl ChangeKind {
    /// Whether one commit is the cause, so that a bisection can find it.
    pub(crate) fn has_one_cause(self) -> bool {
        matches!(self, ChangeKind::Step | ChangeKind::Failure)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(from = "FlatBenchmarkChange")]
#[schema(as = Moved)]
pub(crate) struct BenchmarkChange {
    pub benchmark: String,
    #[serde(flatten)]
    pub delta: Delta,
}

/// Changes are read by the thousand, and `flatten` would buffer every field.
#[derive(Deserialize)]
struct FlatBenchmarkChange {
    benchmark: String,
    from: Option<f64>,
    to: Option<f64>,
    change: Option<f64>,
    verdict: Verdict,
}

impl From<FlatBenchmarkChange> for BenchmarkChange {
    fn from(FlatBenchmarkChange { benchmark, from, to, change, verdict }: FlatBenchmarkChange) -> BenchmarkChange {
        BenchmarkChange { benchmark, delta: Delta { from, to, change, verdict, noise: None, basis: None } }
    }
}

impl BenchmarkChange {
    /// A rise from zero is larger than any other.
    pub(crate) fn size(&self) -> f64 {
        self.delta.change.map_or(f64::INFINITY, f64::abs)
    }
}

impl Change {
    pub(crate) fn of_setup(setup: &Setup, differs: Vec<String>) -> Change {
        Change {
            metric_name: String::new(),
            kind: ChangeKind::Setup,
            change: None,
            verdict: Verdict::Unknown,
            benchmarks: Vec::new(),
            setup: setup.clone(),
            differs,
            uncertainty: 0,
            reverts: None,
            reverted_by: None,
        }
    }

    pub(crate) fn of_failure(setup: &Setup, benchmarks: &[&str]) -> Change {
        let delta = Delta { from: None, to: None, change: None, verdict: Verdict::Regressed, noise: None, basis: None };
        Change {
            kind: ChangeKind::Failure,
            verdict: Verdict::Regressed,
            benchmarks: benchmarks.iter().map(|&name| BenchmarkChange { benchmark: name.into(), delta }).collect(),
            ..Change::of_setup(setup, Vec::new())
        }
    }

    /// The relative size of the largest move of a benchmark.
    pub(crate) fn size(&self) -> f64 {
        self.benchmarks.first().map_or(0.0, BenchmarkChange::size)
    }

    /// Whether this is a change that clean builds can confirm. They can only if the runs say which toolchain they had.
    pub(crate) fn can_be_verified(&self) -> bool {
        self.kind.has_one_cause() && self.setup.contains_key(setup_key::TOOLCHAIN)
    }

    pub(crate) fn has_regressed(&self) -> bool {
        self.benchmarks.iter().any(|moved| moved.delta.verdict == Verdict::Regressed)
    }

    pub(crate) fn exceeds(&self, minimum: Percent) -> bool {
        self.size() > minimum.0
    }
}
