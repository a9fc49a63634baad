//! Writes an overview as text or as Markdown.

use anyhow::Result;

use super::grid::{Grid, GridRow, LEGEND, grids};
use crate::model::{Comparison, FailureState, abridged_list};
use crate::report::markdown::{code_block, escape};
use crate::report::text::{grid as align, printable};
use crate::report::{cause, verdict, words};

/// This many failures are shown with their text. The others are only named.
const SHOWN_FAILURES: usize = 3;
const NEW_FAILURE_LINES: usize = 18;
const OLD_FAILURE_LINES: usize = 3;
const LINE_CHARS: usize = 200;
const HINT: &str = "--stat shows the values of a metric, and --all shows every metric.";

struct ShownFailure {
    title: String,
    text: String,
}

/// Returns the first failures, and a sentence for each kind of the others.
fn failures(comparison: &Comparison, states: &[FailureState]) -> (Vec<ShownFailure>, Vec<String>) {
    let mut wanted = comparison.failures.iter().filter(|failure| states.contains(&failure.state));
    let mut shown = Vec::new();
    for failure in wanted.by_ref().take(SHOWN_FAILURES) {
        let most = if failure.state == FailureState::New { NEW_FAILURE_LINES } else { OLD_FAILURE_LINES };
        let lines = Vec::from_iter(failure.error.lines().take(most).map(|line| format!("{line:.LINE_CHARS$}")));
        shown.push(ShownFailure { title: words::failure_title(failure), text: lines.join("\n") });
    }
    let others = Vec::from_iter(wanted);
    let sentences = others.chunk_by(|a, b| a.state == b.state).map(|alike| {
        let names = abridged_list(alike.iter().map(|failure| &failure.name));
        format!("{} too: {names}.", words::failure_state(alike[0].state))
    });
    (shown, sentences.collect())
}

const ALL_STATES: [FailureState; 3] = [FailureState::New, FailureState::Persistent, FailureState::Fixed];

fn sides(comparison: &Comparison) -> String {
    let [old, new] = comparison.side_names();
    format!("Comparing {old} with {new}.")
}

pub(crate) fn text(comparison: &Comparison, gate: &Result<Vec<String>>) -> String {
    let mut blocks = vec![format!("{}\n{}", sides(comparison), verdict::sentence(comparison, gate))];
    let (shown, mut notes) = failures(comparison, &ALL_STATES);
    blocks.extend(shown.iter().map(|failure| format!("{}\n{}", failure.title, code_block(&failure.text))));
    notes.extend(words::warnings(comparison));
    if !notes.is_empty() {
        blocks.push(notes.join("\n"));
    }
    let grids = grids(comparison);
    for grid in &grids {
        let heading = |line: usize, first: &str| {
            Vec::from_iter(
                [first.to_owned()].into_iter().chain(grid.headings.iter().map(|heading| heading[line].clone())),
            )
        };
        let row = |row: &GridRow| {
            Vec::from_iter([row.name.clone()].into_iter().chain(row.cells.iter().map(|cell| cell.text.clone())))
        };
        let mut lines = vec![heading(0, if grids.len() > 1 { &grid.subject } else { "" }), heading(1, "Benchmark")];
        lines.extend(grid.rows.iter().chain([&grid.geomeans]).map(row));
        blocks.push(align(lines, 1..usize::MAX));
        if !grid.notes.is_empty() {
            blocks.push(grid.notes.join("\n"));
        }
    }
    blocks.extend(comparison.cause.as_ref().map(cause::text));
    if !grids.is_empty() {
        blocks.push(format!("{LEGEND}\n{HINT}"));
    }
    printable(&(blocks.join("\n\n") + "\n"))
}

/// Returns the blocks that show the failures in these `states`.
pub(in crate::report) fn markdown_failures(comparison: &Comparison, states: &[FailureState]) -> Vec<String> {
    let (shown, sentences) = failures(comparison, states);
    let shown = shown.iter().map(|failure| format!("**{}**\n\n{}", escape(&failure.title), code_block(&failure.text)));
    shown.chain(sentences.iter().map(|sentence| escape(sentence))).collect()
}

fn markdown_grid(grid: &Grid, has_title: bool) -> String {
    let line = |first: String, cells: Vec<String>| format!("| {first} | {} |", cells.join(" | "));
    let headings = grid.headings.iter().map(|[role, name]| match role.as_str() {
        "" => escape(name),
        role => format!("{}<br>{}", escape(role), escape(name)),
    });
    let mut lines =
        vec![line("Benchmark".into(), headings.collect()), format!("|:--|{}", "--:|".repeat(grid.headings.len()))];
    for row in grid.rows.iter().chain([&grid.geomeans]) {
        // A pair of tildes would strike out what is between them.
        let cells = row.cells.iter().map(|cell| (cell.text.replace('~', "\\~"), cell.has_regressed));
        let cells = cells.map(|(text, has_regressed)| if has_regressed { format!("**{text}**") } else { text });
        lines.push(line(escape(&row.name), cells.collect()));
    }
    let title = if has_title { Some(format!("**{}**", escape(&grid.subject))) } else { None };
    let notes = grid.notes.iter().map(|note| escape(note));
    Vec::from_iter(title.into_iter().chain([lines.join("\n")]).chain(notes)).join("\n\n")
}

/// Writes at most `limit` bytes, if the limit leaves room for the verdict and the link.
pub(crate) fn markdown(
    comparison: &Comparison,
    gate: &Result<Vec<String>>,
    link: Option<&url::Url>,
    limit: usize,
) -> String {
    const CUT_SHORT: &str = "To fit the size limit, the rest is left out.";
    let head = format!("**{}**\n\n{}", escape(&verdict::sentence(comparison, gate)), escape(&sides(comparison)));
    let link = link.map(|link| format!("[The whole comparison](<{link}>)\n\n")).unwrap_or_default();
    let tail = format!("{link}<sub>{} A regression is bold.</sub>\n", escape(LEGEND));
    let grids = grids(comparison);
    let mut blocks = markdown_failures(comparison, &ALL_STATES);
    blocks.extend(words::warnings(comparison).iter().map(|warning| escape(warning)));
    blocks.extend(comparison.cause.as_ref().map(cause::markdown));
    blocks.extend(grids.iter().map(|grid| markdown_grid(grid, grids.len() > 1)));

    let mut text = head + "\n\n";
    for block in &blocks {
        if text.len() + block.len() + CUT_SHORT.len() + tail.len() + "\n\n\n\n".len() > limit {
            return format!("{text}{CUT_SHORT}\n\n{tail}");
        }
        text += &format!("{block}\n\n");
    }
    text + &tail
}
