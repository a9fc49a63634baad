//! A comparison as a comment on a pull request, within the forge's limit on size.

use anyhow::Result;

use super::markdown::escape;
use super::words;
use crate::model::{BenchmarkRow, Comparison, FailureState, Table, Verdict, short_hash};

/// How many rows are shown unfolded.
const OPEN_ROWS: usize = 15;
/// A row whose noise is unknown matters from this change on.
const NOTABLE_CHANGE: f64 = 0.01;
/// Room for the headings and the last lines.
const FRAME_BYTES: usize = 1500;
const ROW_HEADING: &str = "| Benchmark | Metric | Before | After | Change | |\n|:--|:--|--:|--:|--:|:--|";
const HOW_TO_READ: &str = "<sub>A geomean is that of the benchmarks' ratios. \"regressed\", \"improved\" and \"changed\" mean \
                           more than noise; \"noise unknown\" that there are too few samples to tell.</sub>";

#[derive(Clone, Copy, PartialEq, Eq)]
enum Section {
    Notes,
    Geomeans,
    Open,
    Counters,
    Folded,
}

struct Line {
    section: Section,
    /// Lines are left out from the highest rank down, and within a rank from the smallest change up.
    rank: u8,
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

/// The metric, and the config if there are several.
fn metric(table: &Table, is_alone: bool) -> String {
    escape(&if is_alone {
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

/// The table for a headline that gives no verdict: the one that has moved most by an unknown measure, a loss before any
/// gain. Where none has moved notably it is the first, unless any metric has a verdict.
fn without_verdict(comparison: &Comparison) -> Option<&Table> {
    let judged = comparison.tables.iter().filter(|table| table.judged && !table.is_counter());
    let compared = Vec::from_iter(judged.filter(|table| table.geomean.change.is_some()));
    let is_unknown = |table: &&Table| table.geomean.verdict == Verdict::Unknown;
    let notable = compared.iter().copied().filter(is_unknown).filter(|it| worsening(it).abs() >= NOTABLE_CHANGE);
    let first_if_all = || compared.first().copied().filter(|_| compared.iter().all(is_unknown));
    notable.max_by(|a, b| worsening(a).total_cmp(&worsening(b))).or_else(first_if_all)
}

fn verdict(comparison: &Comparison, gate: &Result<Vec<String>>, is_alone: bool) -> String {
    let measures = || comparison.tables.iter().filter(|table| table.judged && table.lower_is_better().is_some());
    let largest = |verdict| {
        let tables = measures().filter(|table| table.geomean.verdict == verdict && table.geomean.change.is_some());
        let size = |table| if verdict == Verdict::Improved { -worsening(table) } else { worsening(table) };
        let table = tables.max_by(|a, b| size(a).total_cmp(&size(b)))?;
        Some((metric(table, is_alone), percent(table, table.geomean.change, verdict)))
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
        format!("No verdict: the geomean of {} moved by {change}, and its noise is not known.", metric(table, is_alone))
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

fn rank(table: &Table, row: &BenchmarkRow) -> u8 {
    match row.delta.verdict {
        Verdict::Changed if table.is_counter() => 7,
        Verdict::Regressed => 2,
        Verdict::Improved | Verdict::Changed => 3,
        Verdict::Unknown if row.delta.change.is_some_and(|change| change.abs() >= NOTABLE_CHANGE) => 4,
        _ => 8,
    }
}

fn table_lines(table: &Table, is_alone: bool, lines: &mut Vec<Line>) {
    let (name, geomean) = (metric(table, is_alone), table.geomean);
    let (change, said) = (percent(table, geomean.change, geomean.verdict), remark(geomean.verdict, geomean.change));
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
        false => (Section::Geomeans, 1),
        true => (Section::Counters, if geomean.verdict.moved() { 6 } else { 9 }),
    };
    let text = format!("| {name} | {change} | {said} | {notes} |");
    lines.push(Line { section, rank: own_rank, weight: weight(geomean.change), text });
    for (row, shown) in table.rows.iter().zip(words::lines(table).into_iter().filter(|line| !line.is_file)) {
        let (delta, words::Line { from, to, .. }) = (row.delta, &shown);
        let said = if row.failed > 0 { &shown.remark } else { remark(delta.verdict, delta.change) };
        let text = format!(
            "| {} | {name} | {from} | {to} | {} | {said} |",
            escape(&shown.name),
            percent(table, delta.change, delta.verdict)
        );
        let weight = if delta.from == delta.to { 0.0 } else { weight(delta.change) };
        lines.push(Line { section: Section::Folded, rank: rank(table, row), weight, text });
    }
}

/// At most `limit` bytes, which must leave room for the verdict and the frame.
pub(crate) fn comment(
    comparison: &Comparison,
    gate: &Result<Vec<String>>,
    link: Option<&url::Url>,
    limit: usize,
) -> String {
    let is_alone = comparison.tables.windows(2).all(|pair| pair[0].stream() == pair[1].stream());
    let note =
        |rank, text: String| Line { section: Section::Notes, rank, weight: 0.0, text: format!("- {}", escape(&text)) };
    let mut lines: Vec<Line> = words::warnings(comparison).into_iter().map(|warning| note(1, warning)).collect();
    for failure in &comparison.failures {
        let cause = failure.error.lines().find(|line| !line.trim().is_empty()).unwrap_or_default();
        lines.push(note(
            if failure.state == FailureState::New { 2 } else { 5 },
            format!("{}: {cause:.200}", words::failure_title(failure)),
        ));
    }
    comparison.tables.iter().for_each(|table| table_lines(table, is_alone, &mut lines));
    lines.sort_by(|a, b| a.rank.cmp(&b.rank).then(b.weight.total_cmp(&a.weight)));
    let matters = lines.iter_mut().filter(|line| line.section == Section::Folded && line.rank <= 4);
    matters.take(OPEN_ROWS).for_each(|line| line.section = Section::Open);

    let [from, to] = [&comparison.from, &comparison.to].map(|hash| escape(short_hash(hash)));
    let head = format!("**{}**\n\nComparing {from} with {to}.", verdict(comparison, gate, is_alone));
    let link = link.map(|link| format!("[The whole comparison](<{link}>)"));
    let mut used = FRAME_BYTES + head.len() + link.as_ref().map_or(0, String::len);
    let fits = |line: &&Line| {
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
        section(Section::Notes, "", ""),
        section(Section::Geomeans, &geomeans("Metric"), ""),
        section(Section::Open, &format!("{ROW_HEADING}\n"), ""),
        section(Section::Counters, &geomeans("Counter"), ""),
        section(
            Section::Folded,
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
