//! A comparison as GitHub's and GitLab's Markdown.

use super::words::{self, Notation};
use super::{failures, printable, without_colours};
use crate::model::{Comparison, Table};

pub(super) fn render(comparison: &Comparison) -> String {
    let mut blocks = Vec::new();
    for failure in &comparison.failures {
        blocks.push(format!("**{}**", escape(&words::failure_title(failure))));
        blocks.push(code_block(&failure.error));
    }
    blocks.extend(introduction(comparison));
    for table in &comparison.tables {
        blocks.extend(heading(table, Notation::Plain));
        blocks.push(rows(table, comparison, Notation::Plain));
    }
    blocks.join("\n\n") + "\n"
}

/// Renders the comparison as its page shows it. `choose_rows` filters and sorts the rows of a table.
pub(crate) fn as_on_page(mut comparison: Comparison, choose_rows: impl Fn(&mut Table)) -> String {
    let mut blocks = Vec::new();
    for group in failures::grouped(&comparison.failures) {
        blocks.push(format!("**{}**", escape(&group.title())));
        if group.failures.len() > 1 {
            blocks.push(escape(&group.abridged_names()));
        }
        blocks.push(code_block(&without_colours(&group.failures[0].error)));
    }
    blocks.extend(introduction(&comparison));
    for mut table in std::mem::take(&mut comparison.tables) {
        blocks.extend(heading(&table, Notation::Grouped));
        let all_rows = table.rows.len();
        choose_rows(&mut table);
        if table.rows.len() < all_rows {
            blocks.push(format!("Shown: {} of {all_rows}. The geomean is of all.", table.rows.len()));
        }
        blocks.push(rows(&table, &comparison, Notation::Grouped));
    }
    blocks.join("\n\n") + "\n"
}

fn introduction(comparison: &Comparison) -> Vec<String> {
    let [from, to] = comparison.side_names().map(escape);
    let [lhs, rhs] = comparison.labels().map(escape);
    let mut blocks = vec![format!("Comparing {from} ({lhs}) with {to} ({rhs}).")];
    blocks.extend(words::warnings(comparison).iter().map(|warning| escape(warning)));
    blocks
}

fn heading(table: &Table, notation: Notation) -> Vec<String> {
    let mut blocks = vec![format!("### {}", escape(&words::title(table)))];
    blocks.extend(words::table_notes(table, notation).iter().map(|note| escape(note)));
    blocks
}

/// An indented code block has no closing fence that the text could imitate.
pub(super) fn code_block(text: &str) -> String {
    Vec::from_iter(printable(text).lines().map(|line| format!("    {line}"))).join("\n")
}

fn rows(table: &Table, comparison: &Comparison, notation: Notation) -> String {
    let [lhs, rhs] = comparison.labels().map(escape);
    let mut rows = vec![format!("| Program | {lhs} | {rhs} | diff | |"), "|:--|--:|--:|--:|:--|".to_owned()];
    for words::FormattedRow { name, is_file, from, to, change, remark, .. } in words::lines(table, notation) {
        let indent = if is_file { "&emsp;" } else { "" };
        rows.push(format!("| {indent}{} | {from} | {to} | {change} | {remark} |", escape(&name)));
    }
    let geomean = notation.geomean(table);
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
