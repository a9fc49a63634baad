//! Lists metrics, and selects them by name.

use std::collections::BTreeSet;

use crate::model::Results;

/// Whether `metric_name` matches one of `patterns`, each a name or a `prefix*`. An empty list selects every metric.
pub(crate) fn is_selected(patterns: &[String], metric_name: &str) -> bool {
    patterns.is_empty()
        || patterns.iter().any(|pattern| {
            pattern.strip_suffix('*').map_or(pattern == metric_name, |start| metric_name.starts_with(start))
        })
}

/// Every metric of `results`, in the order in which they are listed.
pub(crate) fn metric_names_of<'a>(results: impl IntoIterator<Item = &'a Results>) -> Vec<&'a str> {
    let results = Vec::from_iter(results);
    let metric_names: BTreeSet<&str> = results.iter().flat_map(|run| run.columns.keys().map(String::as_str)).collect();
    let mut metric_names = Vec::from_iter(metric_names);
    if let Some(last) = results.last() {
        metric_names.sort_by_cached_key(|metric_name| last.catalog.listing_order(metric_name));
    }
    metric_names
}
