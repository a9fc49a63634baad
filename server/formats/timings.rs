//! How long a compiler's passes took, in seconds, from `-ftime-trace` or `-time-passes`.

use std::collections::BTreeMap;

use anyhow::Result;
use serde::Deserialize;

use crate::model::limits;

#[derive(Deserialize)]
struct Trace {
    #[serde(rename = "traceEvents")]
    events: Vec<TraceEvent>,
}

#[derive(Deserialize)]
struct TraceEvent {
    #[serde(default)]
    name: String,
    /// The duration in microseconds.
    dur: Option<f64>,
}

/// The result is empty if the text holds no timings. A report of `-time-passes` may be surrounded by other output.
pub(crate) fn read_timings(bytes: &[u8]) -> Result<BTreeMap<String, f64>> {
    let text = String::from_utf8_lossy(bytes);
    let mut found = if text.trim_start().starts_with('{') && text.contains("\"traceEvents\"") {
        let events = super::text::parse_json::<Trace>(&text)?.events;
        let total =
            |event: &TraceEvent| Some((format!("time.trace.{}", event.name.strip_prefix("Total ")?), event.dur? / 1e6));
        events.iter().filter_map(total).collect()
    } else {
        table_rows(&text)
    };
    if found.is_empty() {
        found = text.lines().filter_map(statistic).collect();
    }
    let mut timings = BTreeMap::new();
    for (name, seconds) in found {
        if limits::check_name(&name).is_ok() && (seconds == 0.0 || limits::MAGNITUDE.contains(&seconds)) {
            *timings.entry(name.trim_end().to_owned()).or_default() += seconds;
        }
    }
    Ok(timings)
}

/// Reads a line such as `"time.pass.SROAPass.wall": 1.2e-3,`.
fn statistic(line: &str) -> Option<(String, f64)> {
    let (name, value) = line.trim().strip_prefix("\"time.")?.split_once(".wall\":")?;
    Some((format!("time.{name}.wall"), value.trim().trim_end_matches(',').parse().ok()?))
}

fn table_rows(text: &str) -> Vec<(String, f64)> {
    let mut rows = Vec::new();
    let mut group = None;
    let mut lines = text.lines();
    while let Some(line) = lines.next() {
        if line.starts_with("===---") {
            group = Some(match lines.next().unwrap_or_default().trim() {
                title if title.starts_with("Pass execution") => "pass",
                title if title.starts_with("Analysis execution") => "analysis",
                _ => "phase",
            });
            lines.next();
        } else if let Some((group, (name, seconds))) = group.zip(table_row(line)) {
            rows.push((format!("time.{group}.{name}.wall"), seconds));
        }
    }
    rows
}

/// Reads the name and the wall time in a row. The wall time is the last of the row's times, and counts of memory and
/// instructions may follow it. The name may be followed by the number of the pass's instance.
fn table_row(line: &str) -> Option<(&str, f64)> {
    let (times, rest) = line.rsplit_once("%)")?;
    let seconds = times.rsplit_once('(')?.0.split_whitespace().next_back()?.parse().ok()?;
    let name = rest.rsplit("  ").next()?.trim();
    let name = name.rsplit_once(" #").map_or(name, |(name, _)| name);
    if name.is_empty() || name == "Total" { None } else { Some((name, seconds)) }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Vec<(String, f64)> {
        read_timings(text.as_bytes()).unwrap().into_iter().collect()
    }

    #[test]
    fn each_form_gives_seconds_by_name() {
        let table = "warning: 0.5 ( 50.0%)  no row\n===-----===\n  Pass execution timing report\n===-----===\n\
            \x20  0.1000 ( 44.4%)   0.2500 ( 44.6%)   1024  Loop Sink\n   0.1000 (  7.9%)   0.5000 (  8.1%)  Loop Sink #2\n\
            \x20  0.2000 (100.0%)   0.7500 (100.0%)  Total\n";
        assert_eq!(read(table), [("time.pass.Loop Sink.wall".into(), 0.75)]);
        assert_eq!(
            read("{\n\t\"a.N\": 1,\n\t\"time.pass.x.wall\": 2e-1,\n\t\"time.pass.x.user\": 1\n}"),
            [("time.pass.x.wall".into(), 0.2)]
        );
        let trace = r#"{"traceEvents": [{"name": "Frontend", "dur": 7}, {"name": "Total Frontend", "dur": 1500}, {"name": "x"}]}"#;
        assert_eq!(read(trace), [("time.trace.Frontend".into(), 0.0015)]);
        assert!(read("nothing").is_empty() && read_timings(&trace.as_bytes()[..40]).is_err());
    }
}
