//! A comparison as a comment on a pull request, within the forge's limit on size.

use anyhow::Result;

use super::markdown::escape;
use super::words;
use crate::model::{BenchmarkRow, Comparison, FailureState, Table, Verdict, short_hash};

/// How many rows are shown outside the collapsed section.
const OPEN_ROWS: usize = 15;
/// A row whose noise is unknown matters if it changed by at least this much.
const NOTABLE_CHANGE: f64 = 0.01;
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

fn weight(change: Option<f64>) -> f64 {
    change.map_or(f64::MAX, f64::abs)
}

fn percent(table: &Table, change: Option<f64>, verdict: Verdict) -> String {
    format!("{}{}", if change > Some(0.0) { "+" } else { "" }, words::percent(&table.metric_name, change, verdict))
}

fn remark(verdict: Verdict, change: Option<f64>) -> &'static str {
    if verdict == Verdict::Unknown && change.is_some() { "noise unknown" } else { words::remark(verdict) }
}

/// The table's metric, with its config unless the comparison has only one stream.
fn metric(table: &Table, has_one_stream: bool) -> String {
    escape(&if has_one_stream {
        table.metric_name.clone()
    } else {
        format!("{} ({})", table.metric_name, words::subject(table))
    })
}

/// How much worse the geomean is; for a metric without a direction, how far it moved.
fn worsening(table: &Table) -> f64 {
    let change = table.geomean.change.unwrap_or_default();
    table.lower_is_better().map_or(change.abs(), |lower| if lower { change } else { -change })
}

/// Chooses the table for a headline that gives no verdict. Among the geomeans whose noise is unknown, it is the one
/// that has worsened most, so any loss comes before any gain. If none has moved notably, it is the first table, unless
/// some metric has a verdict.
fn without_verdict(comparison: &Comparison) -> Option<&Table> {
    let judged = comparison.tables.iter().filter(|table| table.judged && !table.is_counter());
    let compared = Vec::from_iter(judged.filter(|table| table.geomean.change.is_some()));
    let is_unknown = |table: &&Table| table.geomean.verdict == Verdict::Unknown;
    let notable = compared.iter().copied().filter(is_unknown).filter(|table| worsening(table).abs() >= NOTABLE_CHANGE);
    match notable.max_by(|a, b| worsening(a).total_cmp(&worsening(b))) {
        Some(table) => Some(table),
        None if compared.iter().all(is_unknown) => compared.first().copied(),
        None => None,
    }
}

fn verdict(comparison: &Comparison, gate: &Result<Vec<String>>, has_one_stream: bool) -> String {
    let measures = || comparison.tables.iter().filter(|table| table.judged && table.lower_is_better().is_some());
    let largest = |verdict| {
        let tables = measures().filter(|table| table.geomean.verdict == verdict && table.geomean.change.is_some());
        let size = |table| if verdict == Verdict::Improved { -worsening(table) } else { worsening(table) };
        let table = tables.max_by(|a, b| size(a).total_cmp(&size(b)))?;
        Some((metric(table, has_one_stream), percent(table, table.geomean.change, verdict)))
    };
    let rows = |verdict| measures().flat_map(|table| &table.rows).filter(|row| row.delta.verdict == verdict).count();
    if comparison.new_failures().count() > 0 {
        format!("Newly failing: {}.", words::count(comparison.new_failures().count(), "result"))
    } else if let Some((metric, change)) = largest(Verdict::Regressed) {
        format!("The geomean of {metric} regressed: {change}.")
    } else if rows(Verdict::Regressed) > 0 {
        format!("No geomean regressed, but {} did.", words::count(rows(Verdict::Regressed), "row"))
    } else if let Ok([reason, others @ ..]) = gate.as_deref() {
        let more = if others.is_empty() { String::new() } else { format!("; and {} more", others.len()) };
        format!("The gate fails: {}{more}.", escape(reason))
    } else if let Some(table) = measures().find(|table| !table.mismatched.is_empty()) {
        format!("No verdict: the runs differ in {}.", escape(&table.mismatched.join(", ")))
    } else if let Err(error) = gate {
        format!("No verdict: {}.", escape(&error.to_string()))
    } else if let Some(table) = without_verdict(comparison) {
        let change = percent(table, table.geomean.change, Verdict::Unknown);
        format!(
            "No verdict: the geomean of {} moved by {change}, and its noise is not known.",
            metric(table, has_one_stream)
        )
    } else if let Some((metric, change)) = largest(Verdict::Improved) {
        format!("The geomean of {metric} improved: {change}.")
    } else {
        match comparison.tables.iter().filter(|table| table.geomean.verdict == Verdict::Changed).count() {
            _ if comparison.tables.iter().all(|table| table.geomean.verdict == Verdict::Unknown) => {
                "No verdict: nothing could be compared.".into()
            }
            0 if measures().any(|table| table.geomean.verdict == Verdict::Unknown) => {
                "No geomean is known to have changed.".into()
            }
            0 => "No geomean changed by more than noise.".into(),
            changed => {
                format!(
                    "Nothing regressed; {} without a better or worse direction changed.",
                    words::count(changed, "metric")
                )
            }
        }
    }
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

fn table_lines(table: &Table, has_one_stream: bool, lines: &mut Vec<CommentLine>) {
    let name = metric(table, has_one_stream);
    let geomean = table.geomean;
    let change = percent(table, geomean.change, geomean.verdict);
    let remark_text = remark(geomean.verdict, geomean.change);
    let notes = match (table.mismatched.is_empty(), table.is_counter()) {
        (false, _) => words::table_notes(table),
        (true, true) => words::counter_notes(table),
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
    lines.push(CommentLine { section, rank: own_rank, weight: weight(geomean.change), text });
    for (row, shown) in table.rows.iter().zip(words::lines(table).into_iter().filter(|line| !line.is_file)) {
        let delta = row.delta;
        let words::FormattedRow { from, to, .. } = &shown;
        let remark_text = if row.failed > 0 { &shown.remark } else { remark(delta.verdict, delta.change) };
        let text = format!(
            "| {} | {name} | {from} | {to} | {} | {remark_text} |",
            escape(&shown.name),
            percent(table, delta.change, delta.verdict)
        );
        let weight = if delta.from == delta.to { 0.0 } else { weight(delta.change) };
        lines.push(CommentLine { section: CommentSection::Collapsed, rank: rank(table, row), weight, text });
    }
}

/// Writes a comment of at most `limit` bytes. The limit must leave room for the verdict and the frame.
pub(crate) fn comment(
    comparison: &Comparison,
    gate: &Result<Vec<String>>,
    link: Option<&url::Url>,
    limit: usize,
) -> String {
    let has_one_stream = comparison.tables.windows(2).all(|pair| pair[0].stream() == pair[1].stream());
    let note = |rank, text: String| CommentLine {
        section: CommentSection::Notes,
        rank,
        weight: 0.0,
        text: format!("- {}", escape(&text)),
    };
    let mut lines =
        Vec::from_iter(words::warnings(comparison).into_iter().map(|warning| note(Rank::GeomeanOrWarning, warning)));
    for failure in &comparison.failures {
        let cause = failure.error.lines().find(|line| !line.trim().is_empty()).unwrap_or_default();
        lines.push(note(
            if failure.state == FailureState::New { Rank::Regression } else { Rank::OldFailure },
            format!("{}: {cause:.200}", words::failure_title(failure)),
        ));
    }
    for table in &comparison.tables {
        table_lines(table, has_one_stream, &mut lines);
    }
    lines.sort_by(|a, b| a.rank.cmp(&b.rank).then(b.weight.total_cmp(&a.weight)));
    let important =
        lines.iter_mut().filter(|line| line.section == CommentSection::Collapsed && line.rank <= Rank::NotableUnknown);
    for line in important.take(OPEN_ROWS) {
        line.section = CommentSection::Open;
    }

    let [from, to] = [&comparison.from, &comparison.to].map(|hash| escape(short_hash(hash)));
    let head = format!("**{}**\n\nComparing {from} with {to}.", verdict(comparison, gate, has_one_stream));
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
