//! The table that the demo prints for a history.

use anyhow::{Result, bail};

use super::history::DemoHistory;
use crate::model::{Basis, Comparison, Table, short_hash};
use crate::report::{grid, words};
use crate::tracker::Tracker;
use crate::tracker::comparisons::{self, CompareQuery};
use crate::tracker::history::list_commits;

pub(super) const LEGEND: &str =
    "Geomean difference from the commit before; ~ cannot be told from noise, and (…) is a counter's total.";

pub(super) struct Summary {
    /// It has a row for each commit after the first.
    pub table: String,
    /// The query of the comparison in which the linked metric changed in the most rows.
    pub query: String,
}

/// `columns` holds the heading and the metric of each column.
pub(super) async fn summarize(
    tracker: &Tracker,
    history: &DemoHistory,
    columns: &[(&str, &str)],
    linked_metric: &str,
) -> Result<Summary> {
    let headings = columns.iter().map(|(heading, _)| *heading);
    let mut rows = vec![["Commit", "Subject"].into_iter().chain(headings).map(String::from).collect()];
    let mut most_moved = 0;
    let mut query = String::new();
    let commits = list_commits(tracker, history.project, history.commit_count(), None).await?.commits;
    for commit in commits.into_iter().rev().skip(1) {
        let wanted = CompareQuery { to: Some(commit.hash.clone()), ..CompareQuery::default() };
        let comparison = comparisons::compare(tracker, history.project, &wanted).await?;
        if let Some(failure) = comparison.failures.first() {
            bail!("{}\n{}", words::failure_title(failure), failure.error);
        }

        let from = short_hash(&comparison.from);
        let to = short_hash(&comparison.to);
        let cells = columns.iter().map(|(_, metric_name)| table(&comparison, metric_name).map_or("n/a".into(), cell));
        rows.push([to.into(), commit.subject.unwrap_or_default()].into_iter().chain(cells).collect());
        let moved = table(&comparison, linked_metric)
            .map_or(0, |table| table.rows.iter().filter(|row| row.delta.verdict.moved()).count());
        if moved > most_moved {
            most_moved = moved;
            query = format!("?from={from}&to={to}&stat={linked_metric}");
        }
    }
    Ok(Summary { table: grid(rows, 2..2 + columns.len()), query })
}

/// Returns the metric's table, and prefers the table of the config `opt`.
fn table<'a>(comparison: &'a Comparison, metric_name: &str) -> Option<&'a Table> {
    comparison.tables.iter().filter(|table| table.metric_name == metric_name).min_by_key(|table| table.config != "opt")
}

fn cell(table: &Table) -> String {
    let verdict = table.geomean.verdict;
    let is_exact = table.totals.is_some() || table.geomean.basis == Some(Basis::Exact);
    let change = if verdict.moved() || is_exact {
        words::signed_percent(&table.metric_name, table.geomean.change, verdict)
    } else {
        "~".into()
    };
    change + &table.totals.as_ref().map(|totals| format!(" ({})", totals.to)).unwrap_or_default()
}
