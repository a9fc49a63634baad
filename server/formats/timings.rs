//! How long a compiler's passes took, in seconds, from LLVM's `-ftime-trace` or `-time-passes`, gcc's
//! `-ftime-report`, or rustc's `-Ztime-passes`.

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
    found.extend(gcc_rows(&text));
    found.extend(text.lines().filter_map(rustc_row));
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

/// Reads the wall times of gcc's reports. A row is ` tree PRE   :   0.02 (  4%)   0.00 (  0%)   0.03 (  5%)  126k (  2%)`.
/// The heading tells which column has the wall time, because newer versions leave out the first two.
fn gcc_rows(text: &str) -> Vec<(String, f64)> {
    let mut rows = Vec::new();
    let mut wall_column = None;
    for line in text.lines() {
        if let Some(headings) = line.strip_prefix("Time variable") {
            wall_column = headings.split_whitespace().position(|heading| heading == "wall");
        }
        let Some((column, (name, times))) = wall_column.zip(line.rsplit_once(':')) else { continue };
        // A leading `|` marks a timer that overlaps with others.
        let name = name.trim().trim_start_matches('|');
        let seconds = times.split(')').nth(column).and_then(|cell| cell.split_once('(')?.0.trim().parse().ok());
        match (name.strip_prefix("phase "), seconds) {
            _ if name == "TOTAL" => wall_column = None,
            (Some(phase), Some(seconds)) => rows.push((format!("time.phase.{phase}.wall"), seconds)),
            (None, Some(seconds)) => rows.push((format!("time.pass.{name}.wall"), seconds)),
            (_, None) => {}
        }
    }
    rows
}

/// Reads a line such as `time:   0.099; rss:   71MB ->   73MB (   +1MB)<tab>link_binary`.
fn rustc_row(line: &str) -> Option<(String, f64)> {
    let (figures, name) = line.trim_start().strip_prefix("time:")?.split_once('\t')?;
    let seconds = figures.split(';').next()?.trim().parse().ok()?;
    if name == "total" { None } else { Some((format!("time.pass.{name}.wall"), seconds)) }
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
        let gcc_12 = "a.c:1:2: warning: 1 (x)\nTime variable     usr    sys    wall   GGC\n\
            \x20phase setup  :   0.00 (  0%)   0.02 (  0%)   0.01 ( 33%)  1326k ( 81%)\n\
            \x20|name lookup :   0.00 (  0%)   0.01 (100%)   0.25 (100%)    12k (  1%)\n TOTAL :  0.00  0.01  0.03  1632k\n";
        assert_eq!(read(gcc_12), [("time.pass.name lookup.wall".into(), 0.25), ("time.phase.setup.wall".into(), 0.01)]);
        let gcc_15 = "Time variable    wall   GGC\n tree PRE  :   0.50 ( 33%)  1326k ( 81%)\n";
        assert_eq!(read(gcc_15), [("time.pass.tree PRE.wall".into(), 0.5)]);
        let rustc =
            "time:   0.099; rss:   71MB ->   73MB (   +1MB)\tlink\ntime:   0.147; rss: 28MB -> 68MB (+40MB)\ttotal";
        assert_eq!(read(rustc), [("time.pass.link.wall".into(), 0.099)]);
        assert!(read("nothing").is_empty() && read_timings(&trace.as_bytes()[..40]).is_err());
    }
}
