//! Finds the rows that only sum up or average the others.
//!
//! A name such as `Total` is not enough, since a benchmark may be called so. The row's values must be what its name
//! says, to within the rounding of the table.

use std::collections::{HashMap, HashSet};

use super::Row;
use super::status::Outcome;
use super::values::{Value, Values};

/// The share by which a summary may always be off, as when it is written with four significant digits.
const LEAST_TOLERANCE: f64 = 0.001;
/// The shares that the rounding of a summary, and that of its parts, may account for. A small whole number is more
/// likely exact than rounded.
const MOST_OWN_ROUNDING: f64 = 0.05;
const MOST_ROUNDING_OF_PARTS: f64 = 0.005;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Function {
    Sum,
    Mean,
    Geomean,
    HarmonicMean,
    Median,
    Min,
    Max,
}

/// What a row with this name may hold.
fn functions_of(name: &str) -> &'static [Function] {
    use Function::*;
    const LONGEST_NAME: usize = 60;
    if name.len() > LONGEST_NAME {
        return &[];
    }
    // As in `Total (12 files)`.
    let name = name.split(" (").next().unwrap_or(name);
    match name.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "").as_str() {
        "total" | "totals" | "grandtotal" | "subtotal" | "sum" => &[Sum],
        "average" | "avg" | "mean" | "arithmeticmean" => &[Mean, Geomean],
        "geomean" | "gmean" | "geometricmean" => &[Geomean],
        "harmonicmean" | "hmean" => &[HarmonicMean],
        "overall" | "all" | "summary" => &[Sum, Mean, Geomean],
        "median" => &[Median],
        "min" | "minimum" => &[Min],
        "max" | "maximum" => &[Max],
        _ => &[],
    }
}

impl Function {
    fn of(self, parts: &[Value]) -> f64 {
        let numbers = parts.iter().map(|part| part.number);
        let count = parts.len() as f64;
        match self {
            Function::Sum => numbers.sum(),
            Function::Mean => numbers.sum::<f64>() / count,
            Function::Geomean => (numbers.map(f64::ln).sum::<f64>() / count).exp(),
            Function::HarmonicMean => count / numbers.map(f64::recip).sum::<f64>(),
            Function::Median => {
                let mut sorted = Vec::from_iter(numbers);
                sorted.sort_by(f64::total_cmp);
                sorted[(sorted.len() - 1) / 2].midpoint(sorted[sorted.len() / 2])
            }
            Function::Min => numbers.fold(f64::INFINITY, f64::min),
            Function::Max => numbers.fold(f64::NEG_INFINITY, f64::max),
        }
    }

    /// `parts` must not be empty.
    fn gives(self, summary: &Value, parts: &[Value]) -> bool {
        let size = summary.number.abs();
        let of_parts: f64 = parts.iter().map(|part| part.rounding).sum();
        let of_parts = if self == Function::Sum { of_parts } else { of_parts / parts.len() as f64 };
        let rounding =
            f64::max(summary.rounding.min(size * MOST_OWN_ROUNDING), of_parts.min(size * MOST_ROUNDING_OF_PARTS));
        (self.of(parts) - summary.number).abs() <= size * LEAST_TOLERANCE + rounding
    }
}

/// A row among those that a summary may be of: the benchmarks of one run, or the files of one benchmark.
struct Member<'r> {
    /// Its place in the table.
    index: usize,
    row: &'r Row<'r>,
    /// The benchmark's name, or the file's.
    name: &'r str,
    /// How many rows before it are of the same result.
    sample: usize,
}

/// The places in `rows` of the summaries.
pub(super) fn find(rows: &[Row], values: &Values) -> HashSet<usize> {
    let mut found = HashSet::new();
    // The totals of a benchmark's files come first, so that a grand total does not count the files twice.
    let of_files = groups(rows, &found, |row| Some(((row.run, row.benchmark), row.file?)));
    found.extend(of_files.iter().flat_map(|group| summaries_in(group, values)));
    let of_benchmarks = groups(rows, &found, |row| Some(((row.run, ""), row.benchmark)));
    found.extend(of_benchmarks.iter().flat_map(|group| summaries_in(group, values)));
    found
}

/// The groups in which a row is named like a summary. `place` gives a row's group, and its name within it.
fn groups<'r>(
    rows: &'r [Row<'r>],
    left_out: &HashSet<usize>,
    place: impl Fn(&Row<'r>) -> Option<((usize, &'r str), &'r str)>,
) -> Vec<Vec<Member<'r>>> {
    let named = rows.iter().filter_map(&place).filter(|(_, name)| !functions_of(name).is_empty());
    let mut groups: HashMap<_, Vec<Member>> = named.map(|(group, _)| (group, Vec::new())).collect();
    let mut samples: HashMap<_, usize> = HashMap::new();
    for (index, row) in rows.iter().enumerate().filter(|(index, _)| !left_out.contains(index)) {
        if let Some((group, name)) = place(row)
            && let Some(members) = groups.get_mut(&group)
        {
            let count = samples.entry((row.run, row.benchmark, row.file)).or_default();
            members.push(Member { index, row, name, sample: *count });
            *count += 1;
        }
    }
    groups.into_values().collect()
}

/// A name is that of a summary only if all its rows are.
fn summaries_in(group: &[Member], values: &Values) -> Vec<usize> {
    let candidates: HashSet<&str> =
        group.iter().map(|member| member.name).filter(|name| !functions_of(name).is_empty()).collect();
    let is_summary = |name: &str, not_parts: &HashSet<&str>| {
        let is_part = |member: &&Member| member.name != name && !not_parts.contains(member.name);
        let mut own = group.iter().enumerate().filter(|(_, member)| member.name == name);
        own.all(|(place, summary)| {
            let parts = Vec::from_iter(group.iter().filter(is_part));
            let same_sample = parts.iter().copied().filter(|part| part.sample == summary.sample).collect();
            let since_the_last = group[..place].iter().rev().take_while(|member| member.name != name);
            let choices = [parts, same_sample, since_the_last.filter(is_part).collect()];
            choices.iter().any(|parts| summarises(summary, parts, values))
        })
    };
    // A benchmark that is only named like a summary may be a part of a real one, so a second pass counts it in.
    let mut summaries: HashSet<&str> =
        candidates.iter().copied().filter(|name| is_summary(name, &candidates)).collect();
    let more = Vec::from_iter(candidates.difference(&summaries).copied().filter(|name| is_summary(name, &summaries)));
    summaries.extend(more);
    group.iter().filter(|member| summaries.contains(member.name)).map(|member| member.index).collect()
}

/// Whether at least half of the columns agree, since one such as a ratio is not summed. A failed row may or may not
/// have been counted.
fn summarises(summary: &Member, parts: &[&Member], values: &Values) -> bool {
    let functions = functions_of(summary.name);
    let mut agreeing = 0;
    let mut disagreeing = 0;
    let mut has_constant = false;
    for metric in values.metrics {
        let value = |member: &Member| values.read(member.row.cells, metric).ok().flatten();
        let all = Vec::from_iter(parts.iter().filter_map(|part| value(part)));
        let Some(first) = parts.iter().find(|part| value(part).is_some()) else { continue };
        let Some(own) = values.read_summary(summary.row.cells, first.row.cells, metric) else { continue };
        // A column that holds one number throughout is the mean of anything.
        if all.iter().all(|part| part.number == own.number) {
            has_constant |= all.len() == 1 || !functions.contains(&Function::Sum);
            continue;
        }
        let passed = parts.iter().filter(|part| part.row.outcome == Outcome::Passed);
        let passed = Vec::from_iter(passed.filter_map(|part| value(part)));
        let peak = (metric.is_peak && functions.contains(&Function::Sum)).then_some(&Function::Max);
        let agrees = |parts: &[Value]| {
            !parts.is_empty() && functions.iter().chain(peak).any(|function| function.gives(&own, parts))
        };
        if agrees(&all) || agrees(&passed) {
            agreeing += 1;
        } else {
            disagreeing += 1;
        }
    }
    agreeing >= disagreeing && (agreeing > 0 || has_constant)
}
