//! Works out what each column of a table is: a role, a metric, a unit, a status or free text.

use std::collections::{HashMap, HashSet};

use csv::StringRecord;

use super::cell::is_missing;
use super::columns::{Columns, ROLES, is_same};
use super::status::{StatusColumn, StatusStyle};
use super::units::{self, Conversion, Dimension, MetricUnit};
use crate::formats::Omissions;
use crate::formats::draft::Problem;
use crate::formats::text::has_word;
use crate::model::{Catalog, MetricKind, Total};

/// The indices of two roles in [`Columns::roles`]. The roles up to `error` tell rows apart.
pub(super) const BENCHMARK_ROLE: usize = 0;
const ERROR_ROLE: usize = 5;
/// The headings of columns that count executions, and so have no unit.
const COUNTS: [&str; 6] = ["iterations", "samples", "runs", "count", "threads", "n"];

pub(super) struct MetricColumn {
    pub index: usize,
    pub name: String,
    /// The unit in its heading.
    pub unit: Option<String>,
    /// The column that gives the unit in each row.
    pub unit_column: Option<usize>,
    pub conversion: Conversion,
    /// Whether its total is the greatest of its parts, and not their sum.
    pub is_peak: bool,
}

pub(super) struct Header {
    pub cells: StringRecord,
    /// The index of the column that has each of [`Columns::roles`].
    pub roles: [Option<usize>; ROLES],
    pub metrics: Vec<MetricColumn>,
    pub statuses: Vec<StatusColumn>,
}

impl Header {
    /// Finds the roles. [`Header::classify`] does the rest.
    pub fn new(cells: StringRecord, columns: &Columns) -> Result<Header, Problem> {
        let mut seen = HashSet::new();
        if let Some(twice) = cells.iter().find(|cell| !cell.is_empty() && !seen.insert(cell.to_lowercase())) {
            return Err(format!("two columns are called \"{twice:.60}\""));
        }
        let find = |name: &str| cells.iter().position(|cell| is_same(cell, name));
        if let Some(absent) = columns.named().find(|name| find(name).is_none()) {
            return Err(format!("there is no column \"{absent}\""));
        }
        let find_renamed =
            |name| cells.iter().position(|cell| is_same(columns.renamed(cell), name) && !columns.is_ignored(cell));
        let roles = columns.roles().map(|(usual, given)| given.map_or_else(|| find_renamed(usual), find));
        Ok(Header { cells, roles, metrics: Vec::new(), statuses: Vec::new() })
    }

    /// Tells the columns without a role apart, by their headings and by what they hold.
    pub fn classify(
        &mut self,
        rows: &[StringRecord],
        columns: &Columns,
        omissions: &mut Omissions,
    ) -> Result<(), Problem> {
        let mut unit_columns = Vec::new();
        for (index, original) in self.cells.iter().enumerate() {
            let heading = columns.renamed(original);
            let status = |style| StatusColumn { index, heading: original.into(), style };
            if self.roles[ERROR_ROLE] == Some(index) {
                self.statuses.push(status(StatusStyle::of_error_column(original)));
            }
            let cells = filled_cells(rows, index);
            if self.roles.contains(&Some(index)) || columns.is_ignored(original) || cells.clone().next().is_none() {
                continue;
            }
            let metric = metric_column(index, original, heading);
            let is_known =
                Catalog::default().metric(&metric.name).kind != MetricKind::Other || has_direction(&metric.name);
            let has_digits = cells.clone().any(|cell| cell.contains(char::is_numeric));
            // Google Benchmark's `label` is free text, with or without digits.
            let is_text = !has_digits || is_same(heading, "label");
            if is_unit_column(heading, cells.clone()) {
                unit_columns.push((index, heading));
            } else if is_known {
                self.metrics.push(metric);
            } else if let Some(style) = StatusStyle::of_column(heading, cells) {
                self.statuses.push(status(style));
            } else if heading.is_empty() {
                omissions.add("without a heading", format!("column {}", index + 1));
            } else if is_text {
                self.check_text_tells_no_rows_apart(rows, index)?;
                self.statuses.push(status(StatusStyle::Remark));
                omissions.add("columns of mere words", original);
            } else {
                self.metrics.push(metric);
            }
        }
        let mut seen = HashSet::new();
        if let Some(twice) = self.metrics.iter().find(|metric| !seen.insert(&metric.name)) {
            return Err(format!("two columns are called \"{:.60}\"", twice.name));
        }
        // A plain `unit` is for the metrics that the more precise columns leave over.
        unit_columns.sort_by_key(|(_, heading)| subject_of_unit(heading).is_empty());
        for (index, heading) in unit_columns {
            assign_unit_column(&mut self.metrics, rows, index, heading)?;
        }
        Ok(())
    }

    fn check_text_tells_no_rows_apart(&self, rows: &[StringRecord], index: usize) -> Result<(), Problem> {
        let mut seen = HashMap::new();
        let key = |row| Vec::from_iter(self.roles[..=ERROR_ROLE].iter().map(|&column| StringRecord::get(row, column?)));
        if rows.iter().any(|row| *seen.entry(key(row)).or_insert(row.get(index)) != row.get(index)) {
            return Err(format!(
                "rows of one benchmark differ in the column \"{:.60}\"; give it a role, as with --config-column, or use --ignore-column",
                &self.cells[index]
            ));
        }
        Ok(())
    }
}

fn filled_cells(rows: &[StringRecord], index: usize) -> impl Iterator<Item = &str> + Clone {
    rows.iter().filter_map(move |row| row.get(index)).filter(|cell| !is_missing(cell))
}

fn has_direction(name: &str) -> bool {
    Catalog::default().metric(name).lower_is_better().is_some()
}

fn metric_name(heading: &str) -> String {
    let lower = heading.to_lowercase();
    // Only a counter's name, such as `SLP.NumTrees`, has capitals that matter.
    if heading.contains('.') && !lower.starts_with("size.") {
        return heading.into();
    }
    ["-", "_"].map(|joint| lower.replace(' ', joint)).into_iter().find(|name| has_direction(name)).unwrap_or(lower)
}

/// `heading` is the `original` heading after the user's renaming. Either of them may hold the unit.
fn metric_column(index: usize, original: &str, heading: &str) -> MetricColumn {
    // An ending such as `_ms` is a unit only where it fits the metric. In any other name, it stays a part of the name.
    let fits =
        |name: &str, unit: &str| Dimension::of_metric(name).is_some_and(|own| Dimension::of_unit(unit) == Some(own));
    let with_suffix = || {
        if has_direction(&metric_name(heading)) {
            return None;
        }
        units::split_suffix(heading).filter(|(stem, unit)| fits(&metric_name(stem), unit))
    };
    let (name, mut unit) = match units::split_heading(heading).or_else(with_suffix) {
        Some((stem, unit)) => (metric_name(stem), Some(unit)),
        None => (metric_name(heading), None),
    };
    if unit.is_none() && original != heading {
        let suffix = units::split_suffix(original).filter(|(_, unit)| fits(&name, unit));
        unit = units::split_heading(original).or(suffix).map(|(_, unit)| unit);
    }
    let conversion = Conversion::of_metric(&name);
    let is_peak = Catalog::default().metric(&name).total == Total::Max;
    MetricColumn { index, name, unit: unit.map(String::from), unit_column: None, conversion, is_peak }
}

fn is_unit_column<'c>(heading: &str, mut cells: impl Iterator<Item = &'c str> + Clone) -> bool {
    // A single letter may be anything, such as a size `S` or a grade `B`.
    let has_only_units = cells.clone().all(MetricUnit::is_known) && cells.clone().any(|cell| cell.len() > 1);
    // A column called `units` that holds numbers counts something, and gives no unit.
    let is_named = has_word(heading, &["unit", "units"])
        && !has_word(heading, &["translation", "compilation"])
        && !cells.all(|cell| cell.starts_with(|c: char| c.is_ascii_digit()));
    has_only_units || is_named
}

/// The metric whose unit a heading such as `time_unit` gives.
fn subject_of_unit(heading: &str) -> String {
    let heading = heading.to_lowercase();
    let subject = heading.strip_suffix("units").or(heading.strip_suffix("unit")).unwrap_or_default();
    metric_name(subject.trim_end_matches(['_', '-', ' ']))
}

/// Assigns the unit column `index` to the metrics that its heading names, or else to the only metric that its units can
/// belong to.
fn assign_unit_column(
    metrics: &mut [MetricColumn],
    rows: &[StringRecord],
    index: usize,
    heading: &str,
) -> Result<(), Problem> {
    let subject = subject_of_unit(heading);
    let dimension = filled_cells(rows, index).find_map(Dimension::of_unit);
    let is_open = |metric: &&mut MetricColumn| metric.unit_column.is_none() && !COUNTS.contains(&metric.name.as_str());
    let mut open = Vec::from_iter(metrics.iter_mut().filter(is_open));
    let is_named = |metric: &MetricColumn| {
        let is_a_time = subject == "time" && Dimension::of_metric(&metric.name) == Some(Dimension::Time);
        let is_of_the_subject = is_a_time || (!subject.is_empty() && has_word(&metric.name, &[&subject]));
        metric.name == subject || (is_of_the_subject && metric.unit.is_none())
    };
    if open.iter().any(|metric| is_named(metric)) {
        open.retain(|metric| is_named(metric));
    } else if open.len() > 1 {
        open.retain(|metric| metric.unit.is_none());
        let is_certain = |metric: &&mut MetricColumn| Catalog::default().metric(&metric.name).kind != MetricKind::Other;
        if open.len() > 1 && open.iter().all(is_certain) {
            open.retain(|metric| dimension.is_some() && Dimension::of_metric(&metric.name) == dimension);
        } else if open.len() > 1 {
            open.clear();
        }
        if open.is_empty() {
            return Err(format!(
                "it is not clear which columns are in the units of the column \"{heading:.60}\"; name one with \
                 --rename-column '{heading:.60}=METRIC_unit', or use --ignore-column"
            ));
        }
    }
    for metric in open {
        metric.unit_column = Some(index);
    }
    Ok(())
}
