//! The numbers, names and sentences that all views of a comparison share.

use std::borrow::Borrow;

use crate::model::{
    Basis, Catalog, Comparison, CounterTotals, Delta, Failure, FailureState, MetricKind, PASS_TIME, Side, Stream,
    Table, Verdict, abridged_list, short_hash,
};

pub(crate) const GEOMEAN: &str = "Geomean difference";
const MISSING: &str = "n/a";
/// A whole number below this fits into an `i64`.
const INTEGER_LIMIT: f64 = 1e18;

/// A row of a table, ready to print.
pub(crate) struct FormattedRow {
    pub name: String,
    pub is_file: bool,
    pub from: String,
    pub to: String,
    pub change: String,
    pub verdict: Verdict,
    /// The verdict if something moved, and any failure behind the row.
    pub remark: String,
}

/// How numbers are written.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Notation {
    /// As in LLVM's `compare.py`, which scripts can read.
    Plain,
    /// With grouped digits, and a `+` before a rise.
    Grouped,
}

impl Notation {
    pub(crate) fn percent(self, metric_name: &str, change: Option<f64>, verdict: Verdict) -> String {
        match self {
            Notation::Plain => percent(metric_name, change, verdict),
            Notation::Grouped => signed_percent(metric_name, change, verdict),
        }
    }

    pub(crate) fn geomean(self, table: &Table) -> String {
        self.percent(&table.metric_name, table.geomean.change, table.geomean.verdict)
    }
}

/// The rows of `table`, each benchmark followed by its files.
pub(crate) fn lines(table: &Table, notation: Notation) -> Vec<FormattedRow> {
    let decimals = decimals(table);
    let line = |name: &str, is_file: bool, delta: &Delta, failed: usize| {
        let value = |value: Option<f64>| match value {
            Some(value) if notation == Notation::Grouped => grouped(value, decimals),
            // An integer is printed many times as fast.
            Some(value) if decimals == 0 && value.abs() < INTEGER_LIMIT => (value as i64).to_string(),
            Some(value) => format!("{value:.decimals$}"),
            None => MISSING.into(),
        };
        let failure = match (failed, delta.from.and(delta.to)) {
            (0, _) => None,
            (_, None) => Some("failed".into()),
            (_, Some(_)) => Some(format!("{failed} failed, left out")),
        };
        let remark = match (remark(delta.verdict), failure) {
            (moved, None) => moved.into(),
            ("", Some(failure)) => failure,
            (moved, Some(failure)) => format!("{moved}, {failure}"),
        };
        FormattedRow {
            name: name.into(),
            is_file,
            from: value(delta.from),
            to: value(delta.to),
            change: match (delta.from, delta.to) {
                (Some(0.0), Some(to)) if to > 0.0 && table.metric_name.starts_with(PASS_TIME) => "new".into(),
                (Some(0.0), Some(to)) if to != 0.0 && notation == Notation::Grouped => "from 0".into(),
                _ => notation.percent(&table.metric_name, delta.change, delta.verdict),
            },
            verdict: delta.verdict,
            remark,
        }
    };
    let mut lines = Vec::new();
    for (row, name) in table.rows.iter().zip(short_names(table)) {
        lines.push(line(name, false, &row.delta, row.failed));
        lines.extend(row.files.iter().flatten().map(|file| line(&file.file, true, &file.delta, file.failed)));
    }
    lines
}

/// A number with its noun, as in `2 rows`. It takes a `Borrow`, because templates pass some numbers by reference.
pub(crate) fn count(number: impl Borrow<usize>, noun: &str) -> String {
    let number = *number.borrow();
    format!("{} {noun}{}", grouped(number as f64, 0), if number == 1 { "" } else { "s" })
}

/// A number with a comma between its groups of three digits.
pub(crate) fn grouped(value: f64, decimals: usize) -> String {
    // An integer is printed many times as fast.
    let is_integer = decimals == 0 && value.abs() < INTEGER_LIMIT;
    let mut text = if is_integer { (value.round() as i64).to_string() } else { format!("{value:.decimals$}") };
    let first_digit = usize::from(text.starts_with('-'));
    let mut end = text.find('.').unwrap_or(text.len());
    while end > first_digit + 3 {
        end -= 3;
        text.insert(end, ',');
    }
    text
}

/// A difference of counts, as in `+1,200`.
pub(crate) fn signed(gain: i128) -> String {
    format!("{}{}", if gain > 0 { "+" } else { "" }, grouped(gain as f64, 0))
}

pub(crate) fn remark(verdict: Verdict) -> &'static str {
    if verdict.moved() { verdict.as_str() } else { "" }
}

fn decimals(table: &Table) -> usize {
    let deltas = table.rows.iter().flat_map(|row| row.files.iter().flatten().map(|file| file.delta).chain([row.delta]));
    decimals_for(&Vec::from_iter(deltas.flat_map(|delta| [delta.from, delta.to]).flatten()))
}

/// How many decimals to print. Whole numbers get none. Other values get two, or as many as give the smallest value
/// three digits.
pub(crate) fn decimals_for(values: &[f64]) -> usize {
    if values.iter().all(|value| value.fract() == 0.0) {
        return 0;
    }
    let smallest = values.iter().map(|value| value.abs()).filter(|&value| value > 0.0).fold(f64::MAX, f64::min);
    (2.0 - smallest.log10().floor()).clamp(2.0, 9.0) as usize
}

/// A change as a percentage. It has one decimal, as in LLVM's `compare.py`, or two for counted events. It has more
/// where a real change would otherwise read 0.0%.
pub(crate) fn percent(metric_name: &str, change: Option<f64>, verdict: Verdict) -> String {
    let Some(percent) = change.map(|change| change * 100.0) else { return MISSING.into() };
    let mut decimals = if Catalog::default().metric(metric_name).kind == MetricKind::Events { 2 } else { 1 };
    if verdict.moved() && percent.abs() > 1e-9 {
        decimals = decimals.max(-percent.abs().log10().floor() as usize);
    }
    format!("{percent:.decimals$}%")
}

/// Like [`percent`], with a `+` before a rise.
pub(crate) fn signed_percent(metric_name: &str, change: Option<f64>, verdict: Verdict) -> String {
    let text = percent(metric_name, change, verdict);
    let reads_as_zero = text.chars().all(|c| "-0.%".contains(c));
    if reads_as_zero {
        text.trim_start_matches('-').into()
    } else if change > Some(0.0) {
        format!("+{text}")
    } else {
        text
    }
}

/// The range in which the geomean may lie, given its noise, as in `-0.2% to 0.9%`. It has enough digits to tell its two
/// ends apart.
pub(crate) fn interval(table: &Table) -> Option<String> {
    let [least, greatest] = table.geomean.interval?.map(|change| change * 100.0);
    let decimals = (1.0 - (greatest - least).log10().floor()).clamp(1.0, 9.0) as usize;
    let [least, greatest] = [least, greatest].map(|end| {
        let text = format!("{end:.decimals$}");
        if text.chars().all(|c| "-0.".contains(c)) { text.trim_start_matches('-').into() } else { text }
    });
    Some(format!("{least}% to {greatest}%"))
}

/// The end of a sentence that gives an interval's precision and number of rounds. It is empty unless the interval comes
/// from interleaved rounds.
pub(crate) fn after_rounds(table: &Table) -> String {
    if table.geomean.basis != Some(Basis::Rounds) {
        return String::new();
    }
    match table.rounds.zip(table.precision()) {
        Some((rounds, precision)) => format!(" (±{:.2}% after {rounds} interleaved rounds)", precision * 100.0),
        None => String::new(),
    }
}

/// The benchmarks' names without the leading folders and the extension that all of them share.
pub(crate) fn short_names(table: &Table) -> Vec<&str> {
    let mut names: Vec<&str> = table.rows.iter().map(|row| row.benchmark.as_str()).collect();
    let &[first, _, ..] = names.as_slice() else { return names };
    let mut prefixes = first.rmatch_indices(['/', ' ']).map(|(at, _)| &first[..=at]);
    let is_shared = |prefix: &&str| {
        (prefix.ends_with('/') || prefix.ends_with(":: "))
            && names.iter().all(|name| name.len() > prefix.len() && name.starts_with(prefix))
    };
    let start = prefixes.find(is_shared).map_or(0, str::len);
    for name in &mut names {
        *name = &name[start..];
    }
    if let Some(extension) = first.rfind('.').map(|at| &first[at..])
        && names.iter().all(|name| name.len() > extension.len() && name.ends_with(extension))
    {
        for name in &mut names {
            *name = &name[..name.len() - extension.len()];
        }
    }
    names
}

/// Which config and machine `table` is about.
pub(crate) fn subject(table: &Table) -> String {
    match &table.from_config {
        Some(from_config) => format!("{from_config} → {}", table.stream()),
        None => table.stream().to_string(),
    }
}

pub(crate) fn title(table: &Table) -> String {
    let unit = table.unit.as_ref().map(|unit| format!(" ({unit})")).unwrap_or_default();
    format!("{}{unit}, config {}", table.metric_name, subject(table))
}

/// A counter's old and new total.
pub(crate) fn totals(totals: &CounterTotals, notation: Notation) -> [String; 2] {
    [totals.from, totals.to].map(|total| match notation {
        Notation::Plain => total.to_string(),
        Notation::Grouped => grouped(total, decimals_for(&[total])),
    })
}

/// What a counter's geomean does not show.
pub(crate) fn counter_notes(table: &Table, notation: Notation) -> Vec<String> {
    let Some(totals) = &table.totals else { return Vec::new() };
    let mut notes = vec![format!("Total: {}.", self::totals(totals, notation).join(" → "))];
    for (names, what) in [(&totals.fell_to_zero, "Fell to zero"), (&totals.left_zero, "Rose from zero")] {
        if !names.is_empty() {
            notes.push(format!("{what}: {}.", abridged_list(names)));
        }
    }
    notes
}

/// Whether the geomean differs, but by no more than its noise.
pub(crate) fn is_noise(table: &Table) -> bool {
    table.geomean.verdict == Verdict::Unchanged && table.geomean.change.is_some_and(|change| change.abs() > 1e-12)
}

pub(crate) fn table_notes(table: &Table, notation: Notation) -> Vec<String> {
    let mut notes = Vec::new();
    if !table.mismatched.is_empty() {
        notes.push(format!("No verdict: the runs differ in {}.", table.mismatched.join(", ")));
    } else if table.geomean.verdict == Verdict::Unknown && table.geomean.change.is_some() {
        notes.push("No verdict: there is too little history, and too few samples, to know the noise.".into());
    }
    if is_noise(table) {
        notes.push("The geomean's difference is within the noise.".into());
    }
    if let Some(interval) = interval(table) {
        notes.push(format!("Allowing for noise, the geomean's difference is {interval}{}.", after_rounds(table)));
    }
    let same = table.rows.iter().filter(|row| row.delta.basis == Some(Basis::SameProgram)).count();
    if same > 0 {
        notes.push(format!("Programs that are the same on both sides, and so count as unchanged: {same}."));
    }
    if table.rows.iter().any(|row| row.delta.basis == Some(Basis::LastingStep)) {
        notes.push("These two runs alone would not show the step, but the runs around them do.".into());
    }
    notes.extend(counter_notes(table, notation));
    notes.extend(omissions(table));
    notes
}

/// The rows that the geomean says nothing about.
pub(super) fn omissions(table: &Table) -> Vec<String> {
    let mut notes = Vec::new();
    if table.too_short > 0 {
        notes.push(format!("Left out, being too short to time: {}.", table.too_short));
    }
    if !table.missing.is_empty() {
        notes.push(format!("Left out, having no value on the new side: {}.", abridged_list(&table.missing)));
    }
    if table.geomean.excluded > 0 {
        let excluded = table.geomean.excluded;
        let all = table.rows.len();
        notes.push(format!("Left out of the geomean, being zero or missing on a side: {excluded} of {all}."));
    }
    notes
}

pub(crate) fn warnings(comparison: &Comparison) -> Vec<String> {
    let mut warnings = comparison.warnings.clone();
    warnings.extend(unmeasured_between(comparison));
    for (side, side_name) in [Side::From, Side::To].into_iter().zip(comparison.side_names()) {
        let rows = comparison.unmatched.iter().filter(|row| row.only_in == side);
        let names: std::collections::BTreeSet<_> = rows.map(|row| &row.name).collect();
        if !names.is_empty() {
            warnings.push(format!("Only in {side_name}, and not compared: {}.", abridged_list(names)));
        }
    }
    warnings
}

pub(crate) fn unmeasured_between(comparison: &Comparison) -> Option<String> {
    if comparison.between.is_empty() {
        return None;
    }
    let hashes = abridged_list(comparison.between.iter().map(|hash| short_hash(hash)));
    Some(format!(
        "The base is an older ancestor. These commits between are not measured, and may be the cause: {hashes}."
    ))
}

pub(super) fn failure_state(state: FailureState) -> &'static str {
    match state {
        FailureState::New => "Newly fails",
        FailureState::Persistent => "Still fails",
        FailureState::Fixed => "No longer fails",
    }
}

pub(crate) fn failure_title(failure: &Failure) -> String {
    let state = failure_state(failure.state);
    let stream = Stream { config: failure.config.clone(), machine: failure.machine.clone() };
    format!("{state}: {} (config {stream})", failure.name)
}
