//! Units, as tables write them in headings, in cells and in columns of their own.

use crate::formats::draft::Problem;
use crate::model::{Catalog, MetricKind};

const NANOSECONDS_PER_SECOND: f64 = 1e9;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Dimension {
    Time,
    Bytes,
    /// A unit such as `cycles` or `ops/s`, which is not converted to anything else.
    Other(String),
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct MetricUnit {
    pub dimension: Dimension,
    /// The size of the unit. For a time it is in nanoseconds, so that it is a whole number and adds no rounding error.
    size: f64,
}

fn nanoseconds(name: &str) -> Option<f64> {
    Some(match name {
        "ps" => 1e-3,
        "ns" | "nsec" | "nanosecond" | "nanoseconds" => 1.0,
        // Both the micro sign and the Greek letter are in use.
        "us" | "\u{b5}s" | "\u{3bc}s" | "usec" | "microsecond" | "microseconds" => 1e3,
        "ms" | "msec" | "millis" | "millisecond" | "milliseconds" => 1e6,
        "s" | "sec" | "secs" | "second" | "seconds" => NANOSECONDS_PER_SECOND,
        "min" | "mins" | "minute" | "minutes" => 60.0 * NANOSECONDS_PER_SECOND,
        "h" | "hour" | "hours" => 3600.0 * NANOSECONDS_PER_SECOND,
        _ => return None,
    })
}

/// `kilo` is the number of bytes in a kB.
fn bytes(name: &str, kilo: f64) -> Option<f64> {
    const KIBI: f64 = 1024.0;
    Some(match name {
        "b" | "byte" | "bytes" => 1.0,
        "kb" | "kbytes" | "kilobytes" => kilo,
        "mb" | "mbytes" | "megabytes" => kilo.powi(2),
        "gb" | "gbytes" | "gigabytes" => kilo.powi(3),
        "kib" => KIBI,
        "mib" => KIBI.powi(2),
        "gib" => KIBI.powi(3),
        _ => return None,
    })
}

impl MetricUnit {
    /// A time, an amount of bytes, either of those for each operation, or a rate.
    fn known(text: &str, kilo: f64) -> Option<MetricUnit> {
        let text = text.trim().to_lowercase();
        let (amount, per) = text.split_once('/').map_or((text.as_str(), None), |(amount, per)| (amount, Some(per)));
        let time = nanoseconds(amount).map(|size| MetricUnit { dimension: Dimension::Time, size });
        let size = bytes(amount, kilo).map(|size| MetricUnit { dimension: Dimension::Bytes, size });
        match per {
            None | Some("op" | "iter" | "iteration") => time.or(size),
            Some(per) => {
                let per_second = NANOSECONDS_PER_SECOND / nanoseconds(per)?;
                let (amount, size) = size.map_or((amount, 1.0), |unit| ("bytes", unit.size));
                Some(MetricUnit { dimension: Dimension::Other(format!("{amount}/s")), size: size * per_second })
            }
        }
    }

    pub fn is_known(text: &str) -> bool {
        MetricUnit::known(text, 1000.0).is_some()
    }
}

impl Dimension {
    /// The dimension of a unit for which [`MetricUnit::is_known`] holds.
    pub fn of_unit(text: &str) -> Option<Dimension> {
        MetricUnit::known(text, 1000.0).map(|unit| unit.dimension)
    }

    /// The dimension that a metric's built-in declaration gives.
    pub fn of_metric(name: &str) -> Option<Dimension> {
        match Catalog::default().metric(name).kind {
            MetricKind::Time => Some(Dimension::Time),
            MetricKind::Memory | MetricKind::Size => Some(Dimension::Bytes),
            _ => None,
        }
    }

    /// The unit of a metric that has no built-in one.
    pub fn base_unit(&self) -> &str {
        match self {
            Dimension::Time => "s",
            Dimension::Bytes => "bytes",
            Dimension::Other(unit) => unit,
        }
    }
}

/// Splits `time (ms)`, `time [ms]`, `time/ms` or `time in ms`.
pub(super) fn split_heading(heading: &str) -> Option<(&str, &str)> {
    let enclosed = |open, close| heading.strip_suffix(close)?.rsplit_once(open);
    let splits = [enclosed('(', ')'), enclosed('（', '）'), enclosed('[', ']'), heading.rsplit_once(" in ")];
    // Only a time or a size is given in such a unit: `items/s` is the name of a rate.
    let after_slash = heading
        .rsplit_once('/')
        .filter(|(name, _)| Dimension::of_metric(&name.trim().to_lowercase().replace(' ', "_")).is_some());
    // In a heading, `min` is the least of several values far more often than it is minutes.
    let is_unit = |&(name, unit): &(&str, &str)| {
        !name.trim().is_empty() && MetricUnit::is_known(unit) && !unit.trim().eq_ignore_ascii_case("min")
    };
    let (name, unit) = splits.into_iter().chain([after_slash]).flatten().find(is_unit)?;
    Some((name.trim(), unit.trim()))
}

/// Splits `compile_time_ms`.
pub(super) fn split_suffix(heading: &str) -> Option<(&str, &str)> {
    heading
        .rsplit_once(['_', '-', ' '])
        .filter(|(_, unit)| MetricUnit::is_known(unit) && !unit.eq_ignore_ascii_case("min"))
}

/// Splits `1.8 ms`.
pub(super) fn split_cell(cell: &str) -> (&str, Option<&str>) {
    let number = cell.trim_end_matches(|c: char| !c.is_ascii_digit());
    match cell[number.len()..].trim() {
        unit if !number.is_empty() && !unit.is_empty() && MetricUnit::is_known(unit) => (number, Some(unit)),
        _ => (cell, None),
    }
}

/// Converts the values of one metric to its built-in unit, or else to seconds or bytes.
pub(super) struct Conversion {
    /// The bytes in a kB. Tools that report memory mean 1,024.
    kilo: f64,
    kind: MetricKind,
    dimension: Option<Dimension>,
    built_in: Option<MetricUnit>,
}

impl Conversion {
    pub fn of_metric(name: &str) -> Conversion {
        let catalog = Catalog::default();
        let kind = catalog.metric(name).kind;
        let kilo = if kind == MetricKind::Memory { 1024.0 } else { 1000.0 };
        let built_in = catalog.unit(name).and_then(|unit| MetricUnit::known(unit, kilo));
        Conversion { kilo, kind, dimension: Dimension::of_metric(name), built_in }
    }

    pub fn has_built_in_unit(&self) -> bool {
        self.built_in.is_some()
    }

    /// The converted value, and what it measures.
    pub fn convert(&self, value: f64, unit: &str) -> Result<(f64, Dimension), Problem> {
        let other = || MetricUnit { dimension: Dimension::Other(unit.to_lowercase()), size: 1.0 };
        let from = MetricUnit::known(unit, self.kilo).unwrap_or_else(other);
        let expected = match (&self.dimension, &from.dimension) {
            (Some(own), given) if own == given => None,
            (Some(Dimension::Time), _) => Some("time"),
            (Some(_), _) => Some("size"),
            (None, Dimension::Time | Dimension::Bytes) if self.kind == MetricKind::Events => Some("a count"),
            (None, _) => None,
        };
        if let Some(expected) = expected {
            return Err(format!("\"{unit:.60}\" is no unit of {expected}"));
        }
        let base = if from.dimension == Dimension::Time { NANOSECONDS_PER_SECOND } else { 1.0 };
        let to = self.built_in.as_ref().map_or(base, |unit| unit.size);
        let converted = if from.size >= to { value * (from.size / to) } else { value / (to / from.size) };
        // `1.1 KiB` is no whole number of bytes, but a size is.
        let is_rounded = self.kind == MetricKind::Size && from.size > to;
        Ok((if is_rounded { converted.round() } else { converted }, from.dimension))
    }
}
