//! What a metric's name says about it: its unit, which way is better, and whether it is free of noise.

use std::str::FromStr;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Time,
    /// Instructions, cycles and other events that the processor counts.
    Events,
    Memory,
    Size,
    Score,
    /// A pass's statistic, named `pass.Counter`.
    Counter,
    /// The exponent with which another metric grows over the sizes of a scaling probe.
    Growth,
    Other,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Metric {
    pub kind: Kind,
    pub unit: Option<&'static str>,
    is_exact: bool,
}

/// What the name of an exponent starts with. That of its metric follows.
pub(crate) const GROWTH: &str = "growth:";

/// In the order in which they are listed, which also makes the first one present the default.
const KNOWN: [(&str, Kind, Option<&str>); 12] = [
    ("instructions:u", Kind::Events, None),
    ("instructions", Kind::Events, None),
    ("task-clock", Kind::Time, Some("ms")),
    ("compile_time", Kind::Time, Some("s")),
    ("exec_time", Kind::Time, Some("s")),
    ("wall-time", Kind::Time, Some("s")),
    ("cycles", Kind::Events, None),
    ("branches", Kind::Events, None),
    ("branch-misses", Kind::Events, None),
    ("max-rss", Kind::Memory, Some("KiB")),
    ("size", Kind::Size, Some("bytes")),
    ("score", Kind::Score, None),
];

impl Metric {
    pub(crate) fn named(name: &str) -> Metric {
        if name.starts_with(GROWTH) {
            let is_exact = Metric::named(name.trim_start_matches(GROWTH)).is_exact;
            return Metric { kind: Kind::Growth, unit: None, is_exact };
        }
        let (kind, unit) = match KNOWN.iter().find(|known| known.0 == name) {
            Some(&(_, kind, unit)) => (kind, unit),
            None if name.starts_with("size-") || name.starts_with("size.") => (Kind::Size, Some("bytes")),
            None if ["code_size", "size_bytes"].contains(&name) => (Kind::Size, Some("bytes")),
            None if name == "mem_bytes" => (Kind::Memory, Some("bytes")),
            None if name.starts_with("time.") || name.ends_with("_time") => (Kind::Time, Some("s")),
            None if name.contains('.') => (Kind::Counter, None),
            None => (Kind::Other, None),
        };
        Metric { kind, unit, is_exact: matches!(kind, Kind::Size | Kind::Counter) }
    }

    /// [`GROWTH`] or nothing, and the rest of `name`.
    pub(crate) fn split_growth(name: &str) -> (&'static str, &str) {
        name.strip_prefix(GROWTH).map_or(("", name), |rest| (GROWTH, rest))
    }

    /// Sorts known metrics first and counters last.
    pub(crate) fn listing_order(name: &str) -> (bool, usize, String) {
        let known = KNOWN.iter().position(|known| known.0 == name).unwrap_or(KNOWN.len());
        (Metric::named(name).is_counter(), known, name.to_owned())
    }

    pub(crate) fn is_counter(self) -> bool {
        self.kind == Kind::Counter
    }

    /// Whether any difference is real, as long as repeated samples agree.
    pub(crate) fn is_exact(self) -> bool {
        self.is_exact
    }

    /// `None` for a metric without a direction.
    pub(crate) fn lower_is_better(self) -> Option<bool> {
        match self.kind {
            Kind::Time | Kind::Events | Kind::Memory | Kind::Size | Kind::Growth => Some(true),
            Kind::Score => Some(false),
            Kind::Counter | Kind::Other => None,
        }
    }

    /// Adds one more file's value to a benchmark's.
    pub(crate) fn combine(self, total: f64, file: f64) -> f64 {
        if self.kind == Kind::Memory { total.max(file) } else { total + file }
    }
}

/// A relative change, written `1.5%` and held as 0.015.
#[derive(Clone, Copy, Debug, serde::Deserialize)]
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
