//! A comparison as a comment on a pull request, within the forge's limit on size.

use anyhow::Result;

use super::markdown::escape;
use super::passes::PassWeights;
use super::verdict::{self, NOTABLE_CHANGE};
use super::words::{self, signed_percent};
use super::{cause, overview};
use crate::model::{BenchmarkRow, Comparison, FailureState, Table, Verdict};

/// How many rows are shown outside the collapsed section.
const OPEN_ROWS: usize = 15;
/// Room for the headings and the last lines.
const FRAME_BYTES: usize = 1500;
const ROW_HEADING: &str = "| Benchmark | Metric | Before | After | Change | |\n|:--|:--|--:|--:|--:|:--|";
const HOW_TO_READ: &str = "<sub>A geomean is that of the benchmarks' ratios. \"regressed\", \"improved\" and \"changed\" mean \
                           more than noise; \"noise unknown\" that there are too few samples to tell.</sub>";

#[derive(Clone, Copy, PartialEq, Eq)]
enum CommentSection {
    Notes,
    Geomeans,
    Open,
    Counters,
    Collapsed,
}

/// How important a line is, from the most important to the least.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    GeomeanOrWarning,
    Regression,
    OtherMove,
    NotableUnknown,
    OldFailure,
    MovedCounter,
    MovedCounterRow,
    OtherRow,
    UnmovedCounter,
}

struct CommentLine {
    section: CommentSection,
    /// To fit the size limit, the lines of the least important rank go first. Within a rank, the lines with the least
    /// weight go first.
    rank: Rank,
    weight: f64,
    text: String,
}

/// Whether a result newly fails, or the steadiest measure of any cost has regressed.
pub(crate) fn has_regression(comparison: &Comparison) -> bool {
    let judged = comparison.tables.iter().filter(|table| table.judged);
    let mut verdicts =
        judged.flat_map(|table| table.rows.iter().map(|row| row.delta.verdict).chain([table.geomean.verdict]));
    comparison.new_failures().count() > 0 || verdicts.any(|verdict| verdict == Verdict::Regressed)
}

fn weight(change: Option<f64>, scale: f64) -> f64 {
    change.map_or(f64::MAX, |change| change.abs() * scale)
}

fn remark(verdict: Verdict, change: Option<f64>) -> &'static str {
    if verdict == Verdict::Unknown && change.is_some() { "noise unknown" } else { words::remark(verdict) }
}

fn rank(table: &Table, row: &BenchmarkRow) -> Rank {
    match row.delta.verdict {
        Verdict::Changed if table.is_counter() => Rank::MovedCounterRow,
        Verdict::Regressed => Rank::Regression,
        Verdict::Improved | Verdict::Changed => Rank::OtherMove,
        Verdict::Unknown if row.delta.change.is_some_and(|change| change.abs() >= NOTABLE_CHANGE) => {
            Rank::NotableUnknown
        }
        _ => Rank::OtherRow,
    }
}

/// `scale` weighs the table's relative changes against those of other tables.
fn table_lines(table: &Table, has_one_stream: bool, scale: f64, lines: &mut Vec<CommentLine>) {
    let name = escape(&verdict::metric(table, has_one_stream));
    let geomean = table.geomean;
    let change = signed_percent(&table.metric_name, geomean.change, geomean.verdict);
    let remark_text = remark(geomean.verdict, geomean.change);
    let notes = match (table.mismatched.is_empty(), table.is_counter()) {
        (false, _) => words::table_notes(table, words::Notation::Plain),
        (true, true) => words::counter_notes(table, words::Notation::Plain),
        (true, false) => {
            let interval = words::interval(table)
                .map(|interval| format!("Allowing for noise: {interval}{}.", words::after_rounds(table)));
            interval.into_iter().chain(words::omissions(table)).collect()
        }
    };
    let notes = escape(&notes.join(" "));
    let (section, own_rank) = match table.is_counter() {
        false => (CommentSection::Geomeans, Rank::GeomeanOrWarning),
        true => {
            (CommentSection::Counters, if geomean.verdict.moved() { Rank::MovedCounter } else { Rank::UnmovedCounter })
        }
    };
    let text = format!("| {name} | {change} | {remark_text} | {notes} |");
    lines.push(CommentLine { section, rank: own_rank, weight: weight(geomean.change, scale), text });
    for (row, shown) in
        table.rows.iter().zip(words::lines(table, words::Notation::Plain).into_iter().filter(|line| !line.is_file))
    {
        let delta = row.delta;
        let words::FormattedRow { from, to, .. } = &shown;
        let remark_text = if row.failed > 0 { &shown.remark } else { remark(delta.verdict, delta.change) };
        let change = if delta.change.is_some() {
            signed_percent(&table.metric_name, delta.change, delta.verdict)
        } else {
            shown.change.clone()
        };
        let text = format!("| {} | {name} | {from} | {to} | {change} | {remark_text} |", escape(&shown.name));
        let weight = if delta.from == delta.to { 0.0 } else { weight(delta.change, scale) };
        lines.push(CommentLine { section: CommentSection::Collapsed, rank: rank(table, row), weight, text });
    }
}

/// Writes a comment with every metric and row that fits `limit` bytes. The limit must leave room for the verdict and the
/// frame.
pub(crate) fn full_comment(
    comparison: &Comparison,
    gate: &Result<Vec<String>>,
    link: Option<&url::Url>,
    limit: usize,
) -> String {
    let has_one_stream = verdict::has_one_stream(comparison);
    let weights = PassWeights::of(comparison);
    let note = |rank, text: String| CommentLine {
        section: CommentSection::Notes,
        rank,
        weight: 0.0,
        text: format!("- {}", escape(&text)),
    };
    let mut lines =
        Vec::from_iter(words::warnings(comparison).into_iter().map(|warning| note(Rank::GeomeanOrWarning, warning)));
    for failure in comparison.failures.iter().filter(|failure| failure.state != FailureState::New) {
        let cause = failure.error.lines().find(|line| !line.trim().is_empty()).unwrap_or_default();
        lines.push(note(Rank::OldFailure, format!("{}: {cause:.200}", words::failure_title(failure))));
    }
    for table in &comparison.tables {
        table_lines(table, has_one_stream, weights.of_table(table), &mut lines);
    }
    lines.sort_by(|a, b| a.rank.cmp(&b.rank).then(b.weight.total_cmp(&a.weight)));
    let important =
        lines.iter_mut().filter(|line| line.section == CommentSection::Collapsed && line.rank <= Rank::NotableUnknown);
    for line in important.take(OPEN_ROWS) {
        line.section = CommentSection::Open;
    }

    let [from, to] = comparison.side_names().map(escape);
    let mut head =
        vec![format!("**{}**", escape(&verdict::sentence(comparison, gate))), format!("Comparing {from} with {to}.")];
    head.extend(overview::markdown_failures(comparison, &[FailureState::New]));
    head.extend(comparison.cause.as_ref().map(cause::markdown));
    let head = head.join("\n\n");
    let link = link.map(|link| format!("[The whole comparison](<{link}>)"));
    let mut used = FRAME_BYTES + head.len() + link.as_ref().map_or(0, String::len);
    let fits = |line: &&CommentLine| {
        used += line.text.len() + 1;
        used <= limit
    };
    let (kept, dropped) = lines.split_at(lines.iter().take_while(fits).count());
    let section = |section, before: &str, after: &str| {
        let texts: Vec<&str> = kept.iter().filter(|line| line.section == section).map(|line| &line.text[..]).collect();
        (!texts.is_empty()).then(|| format!("{before}{}{after}", texts.join("\n")))
    };
    let geomeans = |first: &str| format!("| {first} | Geomean difference | | |\n|:--|--:|:--|:--|\n");
    let blocks = [
        Some(head),
        section(CommentSection::Notes, "", ""),
        section(CommentSection::Geomeans, &geomeans("Metric"), ""),
        section(CommentSection::Open, &format!("{ROW_HEADING}\n"), ""),
        section(CommentSection::Counters, &geomeans("Counter"), ""),
        section(
            CommentSection::Collapsed,
            &format!("<details><summary>The other rows</summary>\n\n{ROW_HEADING}\n"),
            "\n\n</details>",
        ),
        (!dropped.is_empty())
            .then(|| format!("To fit the size limit, the {} least important rows are left out.", dropped.len())),
        link,
        Some(HOW_TO_READ.into()),
    ];
    blocks.into_iter().flatten().collect::<Vec<_>>().join("\n\n") + "\n"
}
