//! What is known of one metric. The [`Catalog`](super::Catalog) works it out from the declarations.

use std::str::FromStr;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Better, Total};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum MetricKind {
    Time,
    /// Instructions, cycles and other events that the processor counts.
    Events,
    Memory,
    Size,
    /// A pass's statistic, named `pass.Counter`. It is zero wherever it is not mentioned.
    Counter,
    /// The exponent with which another metric grows over the sizes of a scaling probe.
    Growth,
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Exactness {
    /// Any difference is real, as long as repeated samples agree.
    Exact,
    Noisy,
    /// Named as LLVM names its statistics, and so exact unless its values are fractions.
    IfWhole,
    /// Any other undeclared name with a dot: exact unless its values are fractions or move in nearly every run.
    IfWholeAndMostlyUnchanged,
}

/// What a metric measures. The gate judges one measure of each cost, and the rest is only shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cost {
    /// No other metric measures the same thing.
    Own,
    /// The work of the compiler or, for a `run:` metric, of the program. The lower the rank, the steadier the measure.
    Work { rank: u8 },
    /// A breakdown of another metric, such as the size of one section.
    Detail,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Metric {
    pub kind: MetricKind,
    /// `None` if nothing declares it.
    pub better: Option<Better>,
    pub exactness: Exactness,
    pub total: Total,
    pub cost: Cost,
    /// The seconds or the bytes in its unit, for a time or a memory figure; otherwise 1.
    pub scale: f64,
}

/// The name of a growth exponent is this prefix and the name of its metric.
pub(crate) const GROWTH: &str = "growth:";
/// What the name of a pass's time starts with.
pub(crate) const PASS_TIME: &str = "time.";
/// What the names of the sizes that our own meters give start with.
pub(crate) const SIZE: &str = "size-";
/// The count that our own meters give.
pub(crate) const INSTRUCTIONS: &str = "instructions:u";
/// The name of a generated program's metric is this prefix and the usual name.
pub(crate) const RUN: &str = "run:";
pub(crate) const RUN_INSTRUCTIONS: &str = "run:instructions:u";
pub(crate) const RUN_TIME: &str = "run:task-clock";
/// The metrics whose noise is learned by counting twice.
pub(crate) const COUNTS: [&str; 2] = [INSTRUCTIONS, RUN_INSTRUCTIONS];
/// What the name of a count of remarks starts with.
pub(crate) const REMARKS: &str = "remarks.";

/// A series moves in nearly every run if it has at least `LEAST_STEPS` steps, and moves in this share of them.
const NEARLY_ALL: f64 = 0.8;
const LEAST_STEPS: usize = 7;

impl Metric {
    /// Splits `name` into the prefix [`GROWTH`], or an empty prefix, and the rest.
    pub(crate) fn split_growth(name: &str) -> (&'static str, &str) {
        name.strip_prefix(GROWTH).map_or(("", name), |rest| (GROWTH, rest))
    }

    /// Splits `name` into the prefix [`GROWTH`] or [`RUN`], or an empty prefix, and the rest.
    pub(crate) fn split_prefix(name: &str) -> (&'static str, &str) {
        name.strip_prefix(RUN).map_or(Metric::split_growth(name), |rest| (RUN, rest))
    }

    /// Whether the metric called `name` is a time, or follows the time as cycles do.
    pub(crate) fn is_a_time(self, name: &str) -> bool {
        self.kind == MetricKind::Time || Metric::split_prefix(name).1 == "cycles"
    }

    pub(crate) fn is_counter(self) -> bool {
        self.kind == MetricKind::Counter
    }

    /// Whether the metric called `name` belongs to one pass. A compiler has hundreds of those, and a commit moves a few.
    pub(crate) fn is_of_a_pass(self, name: &str) -> bool {
        self.is_counter() || name.starts_with(PASS_TIME)
    }

    /// Whether the metric is exact, or is presumed to be until [`Metric::given`] has seen its values.
    pub(crate) fn is_exact(self) -> bool {
        self.exactness != Exactness::Noisy
    }

    pub(crate) fn is_presumed_exact(self) -> bool {
        matches!(self.exactness, Exactness::IfWhole | Exactness::IfWholeAndMostlyUnchanged)
    }

    /// Returns the metric as noisy if it was only presumed exact, and this series of its `values` shows otherwise. NaN
    /// stands for a missing value.
    pub(crate) fn given(self, values: &[f64]) -> Metric {
        let present = || values.iter().filter(|value| !value.is_nan());
        self.given_any_of(values).given_steps(present().zip(present().skip(1)).map(|(old, new)| new - old))
    }

    /// Like [`Metric::given`], for values that form no series.
    pub(crate) fn given_any_of(self, values: &[f64]) -> Metric {
        if self.is_presumed_exact() && values.iter().any(|value| value.fract().abs() > 0.0) {
            self.as_noisy()
        } else {
            self
        }
    }

    /// Like [`Metric::given`], for the differences between neighbouring runs.
    pub(crate) fn given_steps(self, steps: impl Iterator<Item = f64>) -> Metric {
        if self.exactness != Exactness::IfWholeAndMostlyUnchanged {
            return self;
        }
        let (count, moves) = steps.fold((0, 0), |(count, moves), step| (count + 1, moves + usize::from(step != 0.0)));
        if count >= LEAST_STEPS && moves as f64 >= NEARLY_ALL * count as f64 { self.as_noisy() } else { self }
    }

    fn as_noisy(self) -> Metric {
        Metric { kind: MetricKind::Other, exactness: Exactness::Noisy, ..self }
    }

    /// `None` for a metric without a direction.
    pub(crate) fn lower_is_better(self) -> Option<bool> {
        self.better?.is_lower()
    }

    /// The least of `samples`, or the greatest where higher is better.
    pub(crate) fn best(self, samples: &[f64]) -> Option<f64> {
        samples.iter().copied().reduce(if self.better == Some(Better::Higher) { f64::max } else { f64::min })
    }

    /// Adds one more file's value to a benchmark's.
    pub(crate) fn combine(self, total: f64, file: f64) -> f64 {
        match self.total {
            Total::Sum => total + file,
            Total::Max => total.max(file),
        }
    }
}

/// A relative change, written `1.5%` and held as 0.015.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct Percent(pub f64);

impl FromStr for Percent {
    type Err = String;

    fn from_str(text: &str) -> Result<Percent, String> {
        // The sign is required because a bare 0.01 could mean either 1% or 0.01%.
        let number = text.trim().strip_suffix('%').and_then(|number| number.trim().parse::<f64>().ok());
        match number {
            Some(number) if number.is_finite() && number >= 0.0 => Ok(Percent(number / 100.0)),
            _ => Err(format!("{text:?} is not a percentage; write it like 0.5%")),
        }
    }
}

impl TryFrom<String> for Percent {
    type Error = String;

    fn try_from(text: String) -> Result<Percent, String> {
        text.parse()
    }
}
