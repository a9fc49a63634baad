//! A change: what one metric did between two runs of a history.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Delta, Percent, Setup, Verdict};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Change {
    pub stat: String,
    /// Of the geomean over all the benchmarks that both runs have.
    pub change: Option<f64>,
    pub verdict: Verdict,
    /// Those that moved by more than their noise, the largest move first.
    pub benchmarks: Vec<Moved>,
    /// Of the later run.
    pub setup: Setup,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub(crate) struct Moved {
    pub benchmark: String,
    #[serde(flatten)]
    pub delta: Delta,
}

impl Moved {
    /// A rise from zero is larger than any other.
    pub(crate) fn size(&self) -> f64 {
        self.delta.change.map_or(f64::INFINITY, f64::abs)
    }
}

impl Change {
    pub(crate) fn exceeds(&self, minimum: Percent) -> bool {
        self.benchmarks.iter().any(|moved| moved.size() > minimum.0)
    }
}
