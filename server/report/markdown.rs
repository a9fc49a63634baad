//! A comparison as GitHub's and GitLab's Markdown.

use super::{printable, words};
use crate::model::{Comparison, Table};

pub(super) fn render(comparison: &Comparison) -> String {
    let mut blocks = Vec::new();
    for failure in &comparison.failures {
        blocks.push(format!("**{}**", escape(&words::failure_title(failure))));
        blocks.push(code_block(&failure.error));
    }
    let [from, to] = comparison.side_names().map(escape);
    let [lhs, rhs] = comparison.labels().map(escape);
    blocks.push(format!("Comparing {from} ({lhs}) with {to} ({rhs})."));
    blocks.extend(words::warnings(comparison).iter().map(|warning| escape(warning)));
    for table in &comparison.tables {
        blocks.push(format!("### {}", escape(&words::title(table))));
        blocks.extend(words::table_notes(table).iter().map(|note| escape(note)));
        blocks.push(rows(table, [&lhs, &rhs]));
    }
    blocks.join("\n\n") + "\n"
}

/// An indented code block has no closing fence that the text could imitate.
pub(super) fn code_block(text: &str) -> String {
    Vec::from_iter(printable(text).lines().map(|line| format!("    {line}"))).join("\n")
}

fn rows(table: &Table, labels: [&str; 2]) -> String {
    let [lhs, rhs] = labels;
    let mut rows = vec![format!("| Program | {lhs} | {rhs} | diff | |"), "|:--|--:|--:|--:|:--|".to_owned()];
    for words::FormattedRow { name, is_file, from, to, change, remark, .. } in words::lines(table) {
        let indent = if is_file { "&emsp;" } else { "" };
        rows.push(format!("| {indent}{} | {from} | {to} | {change} | {remark} |", escape(&name)));
    }
    let geomean = words::geomean(table);
    let remark = words::remark(table.geomean.verdict);
    rows.push(format!("| **{}** | | | **{geomean}** | {remark} |", words::GEOMEAN));
    rows.join("\n")
}

/// Keeps `text` from becoming markup, a table's cell boundary, a mention or one of GitLab's quick actions.
pub(super) fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    let mut previous = ' ';
    for c in text.chars() {
        match c {
            // Within a word an underscore is no emphasis, and names such as 502.gcc_r stay readable.
            '_' if previous.is_alphanumeric() => escaped.push(c),
            '\\' | '`' | '*' | '_' | '[' | ']' | '<' | '>' | '|' | '&' | '~' | '#' | '$' | '!' => {
                escaped.extend(['\\', c])
            }
            '/' | '-' | '+' if escaped.is_empty() => escaped.extend(['\\', c]),
            '@' => escaped.push_str("@&#8203;"),
            _ if c.is_control() => escaped.push(' '),
            _ => escaped.push(c),
        }
        previous = c;
    }
    escaped
}
