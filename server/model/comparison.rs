//! A comparison of two commits, in the form that the API sends and every report is made from.

use serde::{Deserialize, Serialize};
use strum::{EnumMessage, IntoStaticStr, VariantArray};
use utoipa::ToSchema;

use super::{Better, Catalog, Cause, MetricKind, RowName, Stream, short_hash};

#[derive(Clone, Debug, Default, Serialize, Deserialize, ToSchema)]
pub(crate) struct Comparison {
    pub from: String,
    pub to: String,
    /// Where the two sides are meant to differ in their compiler, config or arguments: what each side is called.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub experiment: Option<[String; 2]>,
    /// New failures first.
    pub failures: Vec<Failure>,
    /// Results that only one side has.
    pub unmatched: Vec<Unmatched>,
    /// The configs and machines that only the old side has.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unmatched_runs: Vec<String>,
    /// Those that only the new side has.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub baseless_runs: Vec<String>,
    /// Where the base was left to us and is an older ancestor: the unmeasured commits between, newest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub between: Vec<String>,
    pub warnings: Vec<String>,
    pub tables: Vec<Table>,
    /// The worst file of the first new failure or the largest regression. The API gives it only with `cause=1`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cause: Option<Cause>,
    /// What the text and Markdown forms call the two sides, in place of `lhs` and `rhs`.
    #[serde(skip)]
    pub labels: [Option<String>; 2],
}

impl Comparison {
    pub(crate) fn new_failures(&self) -> impl Iterator<Item = &Failure> {
        self.failures.iter().filter(|failure| failure.state == FailureState::New)
    }

    /// What to call the old side and the new side.
    pub(crate) fn side_names(&self) -> [&str; 2] {
        match &self.experiment {
            Some([old, new]) => [old, new],
            None => [short_hash(&self.from), short_hash(&self.to)],
        }
    }

    pub(crate) fn labels(&self) -> [&str; 2] {
        [0, 1].map(|side| self.labels[side].as_deref().unwrap_or(["lhs", "rhs"][side]))
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub(crate) struct Table {
    #[serde(rename = "stat")]
    pub metric_name: String,
    pub unit: Option<String>,
    pub kind: MetricKind,
    /// Left out if nothing declares it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub better: Option<Better>,
    /// Whether the gate and the headline go by it: its metric was named, or else is the steadiest measure of its cost.
    pub judged: bool,
    pub config: String,
    /// Set when the two sides are different configs.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub from_config: Option<String>,
    pub machine: String,
    /// The parts of the setup that differ and bear on this metric. With any, every verdict is `unknown`.
    #[serde(default, rename = "unlike", skip_serializing_if = "Vec::is_empty")]
    pub mismatched: Vec<String>,
    /// From the largest increase to the largest decrease.
    pub rows: Vec<BenchmarkRow>,
    pub geomean: Geomean,
    /// How many benchmarks were left out for taking less than [`CompareOptions::shortest`].
    #[serde(default, skip_serializing_if = "is_zero")]
    pub too_short: usize,
    /// The files that both sides have, but with a value of this metric on the old side only. They are left out.
    #[serde(default, rename = "lacking", skip_serializing_if = "Vec::is_empty")]
    pub missing: Vec<RowName>,
    /// The number of interleaved rounds, where the values are means over those.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rounds: Option<usize>,
    /// For counters only.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub totals: Option<CounterTotals>,
}

impl Table {
    pub(crate) fn is_counter(&self) -> bool {
        self.kind == MetricKind::Counter
    }

    /// How far the geomean's interval reaches to either side.
    pub(crate) fn precision(&self) -> Option<f64> {
        self.geomean.interval.map(|[least, greatest]| (greatest.ln_1p() - least.ln_1p()) / 2.0)
    }

    /// `None` for a metric without a direction.
    pub(crate) fn lower_is_better(&self) -> Option<bool> {
        self.better?.is_lower()
    }

    pub(crate) fn stream(&self) -> Stream {
        Stream { config: self.config.clone(), machine: self.machine.clone() }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub(crate) struct BenchmarkRow {
    pub benchmark: String,
    #[serde(flatten)]
    pub delta: Delta,
    /// How many of its results failed on either side, and are therefore left out of both values.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub failed: usize,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub files: Option<Vec<FileRow>>,
}

fn is_zero(count: &usize) -> bool {
    *count == 0
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub(crate) struct FileRow {
    pub file: String,
    #[serde(flatten)]
    pub delta: Delta,
    #[serde(default, skip_serializing_if = "is_zero")]
    pub failed: usize,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize, ToSchema)]
pub(crate) struct Delta {
    pub from: Option<f64>,
    pub to: Option<f64>,
    /// `to / from − 1`.
    pub change: Option<f64>,
    pub verdict: Verdict,
    /// The standard deviation of `change` when nothing has changed; 0 for an exact value.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub noise: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub basis: Option<Basis>,
}

/// What a verdict rests on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Basis {
    /// The metric has no noise.
    Exact,
    /// The values are as steady as their meter is, so more samples would tell no more.
    Meter,
    /// Both sides ran the same bytes, so any difference in time is noise.
    SameProgram,
    /// The paired differences of interleaved rounds.
    Rounds,
    /// The samples of the two sides.
    Samples,
    /// The earlier runs.
    History,
    /// The runs after it too: the list of changes has this step.
    LastingStep,
    /// One value a side from optrack's own meter, which can be asked for more.
    OneExecution,
    /// One value a side from another tool.
    OneValue,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize, ToSchema)]
pub(crate) struct Geomean {
    pub change: Option<f64>,
    pub verdict: Verdict,
    /// The rows that are zero or missing on either side.
    pub excluded: usize,
    /// The least and the greatest change that the noise allows. It holds 0 unless the verdict says that the geomean
    /// moved, and is left out where the value is exact or its noise is unknown.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub interval: Option<[f64; 2]>,
    /// The standard deviation of `change` when nothing has changed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub noise: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub basis: Option<Basis>,
}

/// What a geomean hides of a counter. It covers the benchmarks that have a value on both sides.
#[derive(Clone, Debug, Default, Serialize, Deserialize, ToSchema)]
pub(crate) struct CounterTotals {
    pub from: f64,
    pub to: f64,
    pub fell_to_zero: Vec<String>,
    pub left_zero: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Verdict {
    Regressed,
    Improved,
    Changed,
    Unchanged,
    Unknown,
}

impl Verdict {
    pub(crate) fn moved(self) -> bool {
        matches!(self, Verdict::Regressed | Verdict::Improved | Verdict::Changed)
    }

    pub(crate) fn as_str(self) -> &'static str {
        match self {
            Verdict::Regressed => "regressed",
            Verdict::Improved => "improved",
            Verdict::Changed => "changed",
            Verdict::Unchanged => "unchanged",
            Verdict::Unknown => "unknown",
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub(crate) struct Failure {
    pub config: String,
    pub machine: String,
    #[serde(flatten)]
    pub name: RowName,
    pub state: FailureState,
    pub error: String,
}

impl Failure {
    pub(crate) fn stream(&self) -> Stream {
        Stream { config: self.config.clone(), machine: self.machine.clone() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum FailureState {
    New,
    Persistent,
    Fixed,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub(crate) struct Unmatched {
    pub config: String,
    pub machine: String,
    #[serde(flatten)]
    pub name: RowName,
    pub only_in: Side,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Side {
    From,
    To,
}

/// How several samples become the one value that is compared.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ToSchema, EnumMessage, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
#[schema(rename_all = "snake_case")]
pub(crate) enum Aggregate {
    /// The least sample, or the greatest of a score; of interleaved runs, the mean over their rounds
    #[default]
    Best,
    Min,
    Median,
    Mean,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct CompareOptions {
    /// Names of metrics, or prefixes that end in `*`. An empty list selects all metrics.
    pub metric_names: Vec<String>,
    pub details: bool,
    pub aggregate: Aggregate,
    /// Only the benchmarks whose names match this are compared.
    pub filter: Option<regex_lite::Regex>,
    /// A table of times leaves out the benchmarks that take fewer seconds than this on both sides.
    pub shortest: Option<f64>,
    /// What the reader says of the metrics. It overrules the project and the runs.
    pub declared: Catalog,
    /// Set this to allow fewer rows than [`limits::COMPARED_ROWS`](super::limits::COMPARED_ROWS).
    pub most_rows: Option<usize>,
}

impl CompareOptions {
    /// Reads a value of `shortest`.
    pub(crate) fn seconds(text: &str) -> Result<f64, String> {
        let seconds = text
            .trim()
            .trim_end_matches('s')
            .parse()
            .ok()
            .filter(|seconds: &f64| seconds.is_finite() && *seconds >= 0.0);
        seconds.ok_or_else(|| format!("\"{text:.60}\" is not a number of seconds; write it like 0.5"))
    }
}
