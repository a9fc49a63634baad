//! Builds a comparison from pairs of runs: checks its size, records failures, and makes a table for each metric.

use std::collections::BTreeSet;

use anyhow::Result;
use rayon::prelude::*;

use super::costs::steadiest;
use super::moves::OverallMove;
use super::pair::{AlignedRow, Pair, align};
use super::programs::{unchecked_outputs, with_wrong_outputs_failed};
use super::selection::{is_selected, metric_names_of};
use super::table::{ShownCounts, table};
use crate::model::{
    CompareOptions, Comparison, ErrorCode, Failure, FailureState, REMARKS, SIZE, Side, Stream, Unmatched,
    abridged_list, limits, short_hash,
};

/// Tables without rows for files are so cheap that fewer than this many are not worth waking a thread for.
const TABLES_PER_THREAD: usize = 48;

/// A table that the comparison will have.
struct PlannedTable<'a> {
    metric_name: &'a str,
    pair: &'a Pair<'a>,
    rows: &'a [AlignedRow<'a>],
    is_judged: bool,
}

/// Compares the runs of each pair. `from` and `to` are the hashes of the old and the new commit.
pub(crate) fn compare(from: &str, to: &str, pairs: &[Pair], options: &CompareOptions) -> Result<Comparison> {
    let marked = Vec::from_iter(pairs.iter().map(with_wrong_outputs_failed));
    let pairs = &Vec::from_iter(pairs.iter().zip(&marked).map(|(pair, marked)| pair.with_results(marked.as_ref())));
    let metric_names = select_metrics(pairs, options)?;
    let mut aligned: Vec<Vec<AlignedRow>> =
        pairs.iter().map(|pair| align(pair.from.results, pair.to.results)).collect();
    if let Some(filter) = &options.filter {
        for rows in &mut aligned {
            rows.retain(|row| filter.is_match(&row.name.benchmark));
        }
        if aligned.iter().all(Vec::is_empty) {
            return Err(ErrorCode::NotFound.with_message(format!("filter: no benchmark's name matches `{filter}`")));
        }
    }
    let results = aligned.iter().map(Vec::len).sum();
    let benchmarks = aligned.iter().flat_map(|rows| rows.chunk_by(|a, b| a.name.benchmark == b.name.benchmark)).count();
    check_size(results, benchmarks, metric_names.len(), options)?;

    let experiment = pairs.iter().find_map(|pair| pair.experiment([from, to]));
    let mut comparison = Comparison { from: from.into(), to: to.into(), experiment, ..Comparison::default() };
    for (pair, rows) in pairs.iter().zip(&aligned) {
        record_failures_and_unmatched(pair, rows, &mut comparison);
        comparison.warnings.extend(unchecked_outputs(pair));
    }
    comparison.failures.sort_by_key(|failure| failure.state);
    let shown = count_shown(&metric_names, pairs, &aligned);
    let mut missing = BTreeSet::new();
    let mut planned = Vec::new();
    let steadiest = Vec::from_iter(pairs.iter().map(|pair| steadiest([pair.from.results, pair.to.results])));
    for metric_name in metric_names {
        for ((pair, rows), steadiest) in pairs.iter().zip(&aligned).zip(&steadiest) {
            let sides = [(pair.from, from), (pair.to, to)];
            if !sides.iter().any(|(side, _)| side.results.columns.contains_key(metric_name)) {
                continue;
            }
            let is_judged = !options.metric_names.is_empty() || steadiest.contains(metric_name);
            for (side, hash) in sides {
                let metric = side.results.metric(metric_name);
                let what = match metric.is_counter() {
                    _ if side.results.view_to_compare(metric_name, metric).is_collected() => continue,
                    // An object for link-time optimization has no sections.
                    _ if metric_name.starts_with(SIZE) && !is_judged => continue,
                    true if metric_name.starts_with(REMARKS) => "remarks",
                    true => "counters",
                    false => metric_name,
                };
                missing.insert(format!("{} has no {what} in {}.", short_hash(hash), side.stream));
            }
            planned.push(PlannedTable { metric_name, pair, rows, is_judged });
        }
    }
    let tables_per_thread = if options.details { 1 } else { TABLES_PER_THREAD };
    comparison.tables = planned
        .par_iter()
        .with_min_len(tables_per_thread)
        .map(|plan| table(plan.metric_name, plan.pair, plan.rows, options, shown, plan.is_judged))
        .collect();
    comparison.warnings.extend(missing);
    Ok(comparison)
}

/// Compares one metric, and sums up its table. Returns `None` if a side did not collect the metric.
pub(crate) fn overall_move(metric_name: &str, pair: &Pair) -> Option<OverallMove> {
    let is_collected = [pair.from, pair.to].iter().all(|side| side.results.view(metric_name).is_collected());
    if !is_collected {
        return None;
    }
    let marked = with_wrong_outputs_failed(pair);
    let pair = &pair.with_results(marked.as_ref());
    let rows = align(pair.from.results, pair.to.results);
    Some(OverallMove::of(&table(metric_name, pair, &rows, &CompareOptions::default(), ShownCounts::default(), false)))
}

/// Returns the failures that a whole comparison of the pair would list.
pub(crate) fn failures(pair: &Pair) -> Vec<Failure> {
    let marked = with_wrong_outputs_failed(pair);
    let pair = &pair.with_results(marked.as_ref());
    let mut comparison = Comparison::default();
    if !pair.from.results.failures.is_empty() || !pair.to.results.failures.is_empty() {
        record_failures_and_unmatched(pair, &align(pair.from.results, pair.to.results), &mut comparison);
    }
    comparison.failures
}

fn select_metrics<'a>(pairs: &[Pair<'a>], options: &CompareOptions) -> Result<Vec<&'a str>> {
    let mut metric_names = metric_names_of(pairs.iter().flat_map(|pair| [pair.from.results, pair.to.results]));
    // If every file failed, there are no metrics at all. The comparison then reports the failures.
    if metric_names.is_empty() {
        return Ok(metric_names);
    }
    let finds_nothing = |pattern: &&String| {
        !metric_names.iter().any(|metric_name| is_selected(std::slice::from_ref(pattern), metric_name))
    };
    if let Some(pattern) = options.metric_names.iter().find(finds_nothing) {
        return Err(ErrorCode::NotFound
            .with_message(format!("stat: neither side has `{pattern}`; they have {}", abridged_list(metric_names))));
    }
    metric_names.retain(|metric_name| is_selected(&options.metric_names, metric_name));
    Ok(metric_names)
}

fn count_shown(metric_names: &[&str], pairs: &[Pair], aligned: &[Vec<AlignedRow>]) -> ShownCounts {
    let mut shown = ShownCounts::default();
    for (pair, rows) in pairs.iter().zip(aligned) {
        let is_noisy = |metric_name: &&&str| {
            !pair.to.results.metric(metric_name).is_exact() && pair.to.results.columns.contains_key(**metric_name)
        };
        let tables = metric_names.iter().filter(is_noisy).count();
        shown.geomeans += tables;
        shown.benchmarks += tables * rows.chunk_by(|a, b| a.name.benchmark == b.name.benchmark).count();
        shown.files += tables * rows.len();
    }
    shown
}

/// Refuses a comparison that has too many rows to show, or too many values to read.
pub(crate) fn check_size(
    results: usize,
    benchmarks: usize,
    metric_names: usize,
    options: &CompareOptions,
) -> Result<()> {
    let shown = if options.details { results } else { benchmarks };
    if shown * metric_names > options.most_rows.unwrap_or(limits::COMPARED_ROWS)
        || results * metric_names > limits::COMPARED_VALUES
    {
        return Err(ErrorCode::TooLarge.with_message(format!(
            "{results} results in {metric_names} metrics are too many at once; choose a stat or a config"
        )));
    }
    Ok(())
}

/// Records the rows that failed, and those that one side lacks.
fn record_failures_and_unmatched(pair: &Pair, rows: &[AlignedRow], comparison: &mut Comparison) {
    let Stream { config, machine } = pair.to.stream;
    let failing = [pair.from.results, pair.to.results]
        .map(|run| BTreeSet::from_iter(run.failures.keys().map(|&row| &run.names[row as usize].benchmark)));
    for &AlignedRow { name, rows: [old, new] } in rows {
        let old_error = old.and_then(|row| pair.from.results.failures.get(&row));
        let new_error = new.and_then(|row| pair.to.results.failures.get(&row));
        let failure = match (old_error, new_error) {
            (None, Some(error)) => Some((FailureState::New, error)),
            (Some(_), Some(error)) => Some((FailureState::Persistent, error)),
            (Some(error), None) if new.is_some() => Some((FailureState::Fixed, error)),
            _ => None,
        };
        // After a failure, the later steps of a benchmark are not taken.
        let was_not_reached = name.is_link_or_run() && failing[usize::from(new.is_none())].contains(&name.benchmark);
        if failure.is_none() && ((old.is_some() && new.is_some()) || was_not_reached) {
            continue;
        }
        let config = config.clone();
        let machine = machine.clone();
        let name = name.clone();
        match failure {
            Some((state, error)) => {
                comparison.failures.push(Failure { config, machine, name, state, error: error.clone() })
            }
            None => {
                let only_in = if old.is_some() { Side::From } else { Side::To };
                comparison.unmatched.push(Unmatched { config, machine, name, only_in });
            }
        }
    }
}
