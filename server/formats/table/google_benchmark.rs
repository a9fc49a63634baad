//! What is particular to the CSV of Google Benchmark.

use std::collections::HashSet;

use csv::StringRecord;

const FIRST_HEADINGS: [&str; 4] = ["name", "iterations", "real_time", "cpu_time"];
/// The column that names the benchmark.
pub(super) const NAME: usize = 0;
const ITERATIONS: usize = 1;

pub(super) fn is_header(row: &StringRecord) -> bool {
    row.iter().take(FIRST_HEADINGS.len()).eq(FIRST_HEADINGS)
}

/// Removes the statistics of repetitions and the fits of complexity, and returns their names. A mean and a median stay
/// where the repetitions themselves were not written.
pub(super) fn remove_aggregates(rows: &mut Vec<StringRecord>) -> Vec<String> {
    let names: HashSet<&str> = rows.iter().filter_map(|row| row.get(NAME)).collect();
    let aggregate = |row: &StringRecord| {
        let name = row.get(NAME)?;
        let (benchmark, ending) = name.rsplit_once('_')?;
        let is_repeated =
            ["mean", "stddev"].iter().all(|ending| names.contains(format!("{benchmark}_{ending}").as_str()));
        let is_aggregate = match ending {
            "mean" | "median" => is_repeated && names.contains(benchmark),
            "stddev" | "cv" => is_repeated,
            "BigO" | "RMS" => row.get(ITERATIONS) == Some(""),
            _ => false,
        };
        if is_aggregate { Some(name.to_owned()) } else { None }
    };
    let aggregates: HashSet<String> = rows.iter().filter_map(aggregate).collect();
    rows.retain(|row| row.get(NAME).is_none_or(|name| !aggregates.contains(name)));
    aggregates.into_iter().collect()
}
