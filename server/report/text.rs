//! The table that LLVM's reviewers know from the test suite's `compare.py`.

use comfy_table::{CellAlignment, presets};

use super::words;
use crate::model::{Comparison, Table};

pub(super) fn render(comparison: &Comparison) -> String {
    let mut blocks = Vec::new();
    for failure in &comparison.failures {
        let error: String = failure.error.lines().map(|line| format!("\n    {line}")).collect();
        blocks.push(words::failure_title(failure) + &error);
    }
    let [lhs, rhs] = comparison.labels();
    let [old, new] = comparison.side_names();
    let sides = format!("{lhs}: {old}\n{rhs}: {new}");
    blocks.push([vec![sides], words::warnings(comparison)].concat().join("\n"));
    for table in &comparison.tables {
        blocks.push(
            [vec![format!("Metric: {}", words::title(table))], words::table_notes(table, words::Notation::Plain)]
                .concat()
                .join("\n"),
        );
        blocks.push(rows(table, comparison.labels()));
    }
    blocks.extend(counter_summary(&comparison.tables));
    printable(&(blocks.join("\n\n") + "\n"))
}

/// If the comparison holds several counters and nothing else, makes a line for each that suits a commit message.
fn counter_summary(tables: &[Table]) -> Option<String> {
    if tables.len() <= 1 || !tables.iter().all(Table::is_counter) {
        return None;
    }
    let first = &tables[0];
    let has_one_subject = tables.iter().all(|table| words::subject(table) == words::subject(first));
    let line = |table: &Table| {
        let subject = if has_one_subject { String::new() } else { format!(" ({})", words::subject(table)) };
        let totals = table.totals.as_ref().map(|totals| format!("(total {} → {})", totals.from, totals.to));
        vec![
            format!("{}{subject}", table.metric_name),
            words::GEOMEAN.into(),
            words::Notation::Plain.geomean(table),
            totals.unwrap_or_default(),
        ]
    };
    Some(grid(tables.iter().map(line).collect(), 2..3))
}

fn rows(table: &Table, labels: [&str; 2]) -> String {
    let [lhs, rhs] = labels;
    let mut rows = vec![["Program", lhs, rhs, "diff", ""].map(String::from).to_vec()];
    for line in words::lines(table, words::Notation::Plain) {
        let indent = if line.is_file { "  " } else { "" };
        rows.push(vec![format!("{indent}{}", line.name), line.from, line.to, line.change, line.remark]);
    }
    let geomean =
        [words::GEOMEAN, "", "", &words::Notation::Plain.geomean(table), words::remark(table.geomean.verdict)];
    rows.push(geomean.map(String::from).to_vec());
    grid(rows, 1..4)
}

/// Aligns `rows` in columns. The columns in `numeric` are aligned to the right.
pub(crate) fn grid(rows: Vec<Vec<String>>, numeric: std::ops::Range<usize>) -> String {
    let mut grid = comfy_table::Table::new();
    grid.load_preset(presets::NOTHING).add_rows(rows);
    for (index, column) in grid.column_iter_mut().enumerate() {
        column.set_padding((0, 2));
        if numeric.contains(&index) {
            column.set_cell_alignment(CellAlignment::Right);
        }
    }
    grid.trim_fmt()
}

/// `text` without the control characters through which a compiler's output could drive a terminal.
pub(crate) fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() && c != '\n' && c != '\t', "")
}

/// `text` without the escape sequences that colour it in a terminal.
pub(crate) fn without_colours(text: &str) -> String {
    anstream::adapter::strip_str(text).to_string()
}
