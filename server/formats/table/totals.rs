//! Finds the rows that only sum up or average the others.
//!
//! A name such as `Total` is not enough, since a benchmark may be called so. The row's values must be what its name
//! says, to within the rounding of the table.

use std::collections::{HashMap, HashSet};

use super::row::CsvRow;
use super::status::RowStatus;
use super::values::{CellReader, CellValue};

/// The share by which a summary may always be off, as when it is written with four significant digits.
const MIN_TOLERANCE: f64 = 0.001;
/// The shares that the rounding of a summary, and that of its parts, may account for. A small whole number is more
/// likely exact than rounded.
const MAX_OWN_ROUNDING: f64 = 0.05;
const MAX_ROUNDING_OF_PARTS: f64 = 0.005;

#[derive(Clone, Copy, PartialEq, Eq)]
enum SummaryFunction {
    Sum,
    Mean,
    Geomean,
    HarmonicMean,
    Median,
    Min,
    Max,
}

/// The functions that a row with this name may hold the result of.
fn functions_of(name: &str) -> &'static [SummaryFunction] {
    use SummaryFunction::*;
    const LONGEST_NAME: usize = 60;
    if name.len() > LONGEST_NAME {
        return &[];
    }
    // A name may end in a remark, as `Total (12 files)` does.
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

impl SummaryFunction {
    fn of(self, parts: &[CellValue]) -> f64 {
        let numbers = parts.iter().map(|part| part.number);
        let count = parts.len() as f64;
        match self {
            SummaryFunction::Sum => numbers.sum(),
            SummaryFunction::Mean => numbers.sum::<f64>() / count,
            SummaryFunction::Geomean => (numbers.map(f64::ln).sum::<f64>() / count).exp(),
            SummaryFunction::HarmonicMean => count / numbers.map(f64::recip).sum::<f64>(),
            SummaryFunction::Median => {
                let mut sorted = Vec::from_iter(numbers);
                sorted.sort_by(f64::total_cmp);
                sorted[(sorted.len() - 1) / 2].midpoint(sorted[sorted.len() / 2])
            }
            SummaryFunction::Min => numbers.fold(f64::INFINITY, f64::min),
            SummaryFunction::Max => numbers.fold(f64::NEG_INFINITY, f64::max),
        }
    }

    /// `parts` must not be empty.
    fn gives(self, summary: &CellValue, parts: &[CellValue]) -> bool {
        let size = summary.number.abs();
        let of_parts: f64 = parts.iter().map(|part| part.rounding).sum();
        let of_parts = if self == SummaryFunction::Sum { of_parts } else { of_parts / parts.len() as f64 };
        let rounding =
            f64::max(summary.rounding.min(size * MAX_OWN_ROUNDING), of_parts.min(size * MAX_ROUNDING_OF_PARTS));
        (self.of(parts) - summary.number).abs() <= size * MIN_TOLERANCE + rounding
    }
}

/// A row in a group that may have a summary. A group is the benchmarks of one run, or the files of one benchmark.
struct GroupMember<'r> {
    /// The row's index in the table.
    index: usize,
    row: &'r CsvRow<'r>,
    /// The benchmark's name, or the file's.
    name: &'r str,
    /// How many earlier rows belong to the same result.
    sample: usize,
}

/// Returns the indices of the summaries in `rows`.
pub(super) fn find(rows: &[CsvRow], values: &CellReader) -> HashSet<usize> {
    let mut found = HashSet::new();
    // The totals of a benchmark's files come first, so that a grand total does not count the files twice.
    let of_files = groups(rows, &found, |row| Some(((row.run, row.benchmark), row.file?)));
    found.extend(of_files.iter().flat_map(|group| summaries_in(group, values)));
    let of_benchmarks = groups(rows, &found, |row| Some(((row.run, ""), row.benchmark)));
    found.extend(of_benchmarks.iter().flat_map(|group| summaries_in(group, values)));
    found
}

/// The groups in which a row is named like a summary. `group_of` gives a row's group, and its name within it.
fn groups<'r>(
    rows: &'r [CsvRow<'r>],
    left_out: &HashSet<usize>,
    group_of: impl Fn(&CsvRow<'r>) -> Option<((usize, &'r str), &'r str)>,
) -> Vec<Vec<GroupMember<'r>>> {
    let named = rows.iter().filter_map(&group_of).filter(|(_, name)| !functions_of(name).is_empty());
    let mut groups: HashMap<_, Vec<GroupMember>> = named.map(|(group, _)| (group, Vec::new())).collect();
    let mut samples: HashMap<_, usize> = HashMap::new();
    for (index, row) in rows.iter().enumerate().filter(|(index, _)| !left_out.contains(index)) {
        if let Some((group, name)) = group_of(row)
            && let Some(members) = groups.get_mut(&group)
        {
            let count = samples.entry((row.run, row.benchmark, row.file)).or_default();
            members.push(GroupMember { index, row, name, sample: *count });
            *count += 1;
        }
    }
    groups.into_values().collect()
}

/// The indices of the summaries in `group`. A name counts as a summary only if all the rows with that name are
/// summaries.
fn summaries_in(group: &[GroupMember], values: &CellReader) -> Vec<usize> {
    let candidates: HashSet<&str> =
        group.iter().map(|member| member.name).filter(|name| !functions_of(name).is_empty()).collect();
    let is_summary = |name: &str, not_parts: &HashSet<&str>| {
        let is_part = |member: &&GroupMember| member.name != name && !not_parts.contains(member.name);
        let mut own = group.iter().enumerate().filter(|(_, member)| member.name == name);
        own.all(|(position, summary)| {
            let parts = Vec::from_iter(group.iter().filter(is_part));
            let same_sample = parts.iter().copied().filter(|part| part.sample == summary.sample).collect();
            let since_the_last = group[..position].iter().rev().take_while(|member| member.name != name);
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

/// Whether `summary` sums up or averages `parts` in at least half of the columns. A column such as a ratio is not
/// summed, so not all need agree. The table's author may or may not have counted failed rows.
fn summarises(summary: &GroupMember, parts: &[&GroupMember], values: &CellReader) -> bool {
    let functions = functions_of(summary.name);
    let mut agreeing = 0;
    let mut disagreeing = 0;
    let mut has_constant = false;
    for metric in values.metrics {
        let value = |member: &GroupMember| values.read(member.row.cells, metric).ok().flatten();
        let all = Vec::from_iter(parts.iter().filter_map(|part| value(part)));
        let Some(first) = parts.iter().find(|part| value(part).is_some()) else { continue };
        let Some(own) = values.read_summary(summary.row.cells, first.row.cells, metric) else { continue };
        // A column that holds one number throughout is the mean of anything.
        if all.iter().all(|part| part.number == own.number) {
            has_constant |= all.len() == 1 || !functions.contains(&SummaryFunction::Sum);
            continue;
        }
        let passed = parts.iter().filter(|part| part.row.outcome == RowStatus::Passed);
        let passed = Vec::from_iter(passed.filter_map(|part| value(part)));
        let peak = if metric.is_peak && functions.contains(&SummaryFunction::Sum) {
            Some(&SummaryFunction::Max)
        } else {
            None
        };
        let agrees = |parts: &[CellValue]| {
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
