//! Filters and sorts the rows of a comparison's table as the query asks.

use std::cmp::Ordering;

use anyhow::Result;

use crate::model::{Delta, ErrorCode, Table, Verdict};
use crate::web::params::Params;

const SORT_KEYS: [&str; 4] = ["name", "old", "new", "change"];

/// Says which rows are shown, and in what order. The geomean always covers all rows.
#[derive(Clone)]
pub(super) struct TableView {
    params: Params,
    /// Only the rows whose names contain this text are shown.
    pub search: String,
    pub only_moved: bool,
    /// One of [`SORT_KEYS`], with a leading `-` for descending order. If this is empty, the largest regression comes first.
    pub sort: String,
}

pub(super) struct ColumnHeading {
    pub label: &'static str,
    pub link: String,
    /// The value of `aria-sort`, if the table is sorted by this column.
    pub direction: Option<&'static str>,
}

impl TableView {
    pub(super) fn from_params(params: &Params) -> Result<TableView> {
        let sort = params.get("sort")?.unwrap_or_default();
        if !sort.is_empty() && !SORT_KEYS.contains(&sort.trim_start_matches('-')) {
            let message = "sort: is not one of name, old, new and change, with `-` to descend";
            return Err(ErrorCode::Invalid.with_message(message));
        }
        let search = params.get("q")?.unwrap_or_default();
        Ok(TableView { params: params.clone(), search, only_moved: params.flag("moved")?, sort })
    }

    pub(super) fn filter_and_sort(&self, table: &mut Table) {
        let search = self.search.to_lowercase();
        let matches_search = |name: &str| search.is_empty() || name.to_lowercase().contains(&search);
        let is_wanted = |delta: &Delta, failed: usize| !self.only_moved || delta.verdict.moved() || failed > 0;
        table.rows.retain_mut(|row| {
            let benchmark_matches = matches_search(&row.benchmark);
            if let Some(files) = &mut row.files {
                files.retain(|file| {
                    (benchmark_matches || matches_search(&file.file)) && is_wanted(&file.delta, file.failed)
                });
                files.sort_by(|a, b| self.compare_rows(&a.file, &a.delta, &b.file, &b.delta));
            }
            let has_files = row.files.as_ref().is_some_and(|files| !files.is_empty());
            has_files || (benchmark_matches && is_wanted(&row.delta, row.failed))
        });
        table.rows.sort_by(|a, b| self.compare_rows(&a.benchmark, &a.delta, &b.benchmark, &b.delta));
    }

    fn compare_rows(&self, a_name: &str, a: &Delta, b_name: &str, b: &Delta) -> Ordering {
        // A missing value is less than any other.
        let by =
            |value: fn(&Delta) -> Option<f64>| value(a).unwrap_or(f64::MIN).total_cmp(&value(b).unwrap_or(f64::MIN));
        let order = match self.sort.trim_start_matches('-') {
            "name" => a_name.cmp(b_name),
            "old" => by(|delta| delta.from),
            "new" => by(|delta| delta.to),
            "change" => by(change_for_sorting),
            _ => urgency(b).partial_cmp(&urgency(a)).unwrap_or(Ordering::Equal),
        };
        if self.sort.starts_with('-') { order.reverse() } else { order }
    }

    pub(super) fn headings(&self, name_label: &'static str) -> Vec<ColumnHeading> {
        let labels = [name_label, "Old", "New", "Difference"];
        SORT_KEYS.into_iter().zip(labels).map(|(key, label)| self.heading(key, label)).collect()
    }

    /// The first click on a heading sorts one way, the second click sorts the other way, and the third click restores
    /// the default order. Names start in ascending order, and numbers in descending order.
    fn heading(&self, key: &str, label: &'static str) -> ColumnHeading {
        let ascending = key;
        let descending: &str = &format!("-{key}");
        let [first, second] = if key == "name" { [ascending, descending] } else { [descending, ascending] };
        let next_sort = if self.sort == first {
            Some(second)
        } else if self.sort == second {
            None
        } else {
            Some(first)
        };
        let direction = if self.sort == ascending {
            Some("ascending")
        } else if self.sort == descending {
            Some("descending")
        } else {
            None
        };
        let link = self.params.clone().without("sort").with_optional("sort", next_sort).encode();
        ColumnHeading { label, link, direction }
    }
}

/// Regressions come first, and then the other rows that moved, each by their size. The rest keep their order.
fn urgency(delta: &Delta) -> (bool, f64) {
    let size = if delta.verdict.moved() { change_for_sorting(delta).map_or(0.0, f64::abs) } else { -1.0 };
    (delta.verdict == Verdict::Regressed, size)
}

/// A rise from zero has no ratio, and sorts as the largest change.
fn change_for_sorting(delta: &Delta) -> Option<f64> {
    match (delta.change, delta.from, delta.to) {
        (None, Some(from), Some(to)) if to > from => Some(f64::MAX),
        (change, ..) => change,
    }
}
