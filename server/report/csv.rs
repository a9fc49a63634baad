//! A comparison as one CSV table, with whole names and unrounded values.

use anyhow::Result;

use super::words;
use crate::model::{Comparison, Delta, Verdict};

pub(super) fn render(comparison: &Comparison) -> Result<String> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record([
        "stat",
        "config",
        "machine",
        "benchmark",
        "file",
        "from",
        "to",
        "change",
        "verdict",
        "note",
    ])?;
    let mut write = |names: [&str; 5], delta: Delta, note: &str| {
        let numbers =
            [delta.from, delta.to, delta.change].map(|number| number.map(|n| n.to_string()).unwrap_or_default());
        let remarks = [delta.verdict.as_str(), note].map(as_text);
        writer.write_record(names.map(as_text).into_iter().chain(numbers).chain(remarks))
    };
    let blank = Delta { from: None, to: None, change: None, verdict: Verdict::Unknown, noise: None, basis: None };
    for failure in &comparison.failures {
        let file = failure.name.file.as_deref().unwrap_or_default();
        write(
            ["", &failure.config, &failure.machine, &failure.name.benchmark, file],
            blank,
            &words::failure_title(failure),
        )?;
    }
    for table in &comparison.tables {
        let mut write = |benchmark: &str, file: &str, delta, note: &str| {
            write([&table.metric_name, &table.config, &table.machine, benchmark, file], delta, note)
        };
        let failed = |count: usize| if count > 0 { format!("{count} failed") } else { String::new() };
        for row in &table.rows {
            write(&row.benchmark, "", row.delta, &failed(row.failed))?;
            for file in row.files.iter().flatten() {
                write(&row.benchmark, &file.file, file.delta, &failed(file.failed))?;
            }
        }
        let geomean = Delta { change: table.geomean.change, verdict: table.geomean.verdict, ..blank };
        write(words::GEOMEAN, "", geomean, &words::table_notes(table, words::Notation::Plain).join(" "))?;
    }
    Ok(String::from_utf8(writer.into_inner()?)?)
}

/// A spreadsheet would run a cell that starts like a formula; an apostrophe makes it text.
fn as_text(cell: &str) -> String {
    if cell.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{cell}") } else { cell.into() }
}
