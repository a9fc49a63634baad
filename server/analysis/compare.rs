//! From pairs of runs to a comparison: which runs and rows belong together, what failed, and which tables to make.

use std::cmp::Ordering;
use std::collections::BTreeSet;

use anyhow::Result;
use rayon::prelude::*;

use super::costs::steadiest;
use super::history::History;
use super::table::{Shown, table};
use crate::model::{
    Change, CompareOptions, Comparison, ErrorCode, Failure, FailureState, Geomean, Results, RowName, Run, Setup, Side,
    Stream, Unmatched, abridged_list, limits, short_hash,
};

/// Fewer, without their files, are not worth waking a thread for.
const TABLES_PER_THREAD: usize = 48;

#[derive(Clone, Copy)]
pub(crate) struct Measured<'a> {
    pub stream: &'a Stream,
    pub setup: &'a Setup,
    pub results: &'a Results,
}

impl<'a> From<&'a Run> for Measured<'a> {
    fn from(Run { stream, setup, results, .. }: &'a Run) -> Measured<'a> {
        Measured { stream, setup, results }
    }
}

/// Both runs have the same catalog.
pub(crate) struct Pair<'a> {
    pub from: Measured<'a>,
    pub to: Measured<'a>,
    pub history: History<'a>,
    /// The steps that the list of changes has between these two runs.
    pub listed: Vec<&'a Change>,
}

impl<'a> Pair<'a> {
    pub(crate) fn without_history(from: Measured<'a>, to: Measured<'a>) -> Pair<'a> {
        Pair { from, to, history: History::default(), listed: Vec::new() }
    }

    pub(super) fn is_interleaved(&self) -> bool {
        let [old, new] = [self.from.results, self.to.results];
        old.interleaved.is_some() && old.interleaved == new.interleaved
    }
}

/// A name with its row in the run of each side, `from` first.
pub(super) struct Aligned<'a> {
    pub name: &'a RowName,
    pub rows: [Option<u32>; 2],
}

#[derive(Default)]
pub(crate) struct Pairing {
    /// The indices of the runs that belong together.
    pub pairs: Vec<(usize, usize)>,
    /// The runs without a partner, on the old side and on the new.
    pub alone: [Vec<String>; 2],
}

impl Pairing {
    pub(crate) fn note_in(&self, comparison: &mut Comparison) {
        for (streams, side) in self.alone.iter().zip(["old", "new"]) {
            comparison.warnings.extend(streams.iter().map(|it| format!("{it} was measured on the {side} side only.")));
        }
        [comparison.unmatched_runs, comparison.baseless_runs] = self.alone.clone();
    }
}

/// `across_configs` says that each side holds one config, and that they may differ.
pub(crate) fn pair_up(from: &[&Stream], to: &[&Stream], across_configs: bool) -> Result<Pairing> {
    let belong = |a: &Stream, b: &Stream| a.machine == b.machine && (across_configs || a.config == b.config);
    let partner = |stream: &Stream, side: &[&Stream]| side.iter().position(|other| belong(stream, other));
    let pairs: Vec<_> =
        to.iter().enumerate().filter_map(|(index, stream)| Some((partner(stream, from)?, index))).collect();
    if pairs.is_empty() {
        let (from, to) = (abridged_list(from), abridged_list(to));
        return Err(ErrorCode::NotFound.with_message(format!(
            "the two sides share no config and machine: the old one has {from}, the new one {to}"
        )));
    }
    let alone = [(from, to), (to, from)].map(|(side, other)| {
        Vec::from_iter(side.iter().filter(|stream| partner(stream, other).is_none()).map(ToString::to_string))
    });
    Ok(Pairing { pairs, alone })
}

/// Whether `stat` is one of the names or `prefix*` patterns in `patterns`. No pattern selects everything.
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

pub(crate) fn compare(from: &str, to: &str, pairs: &[Pair], options: &CompareOptions) -> Result<Comparison> {
    let metric_names = select_stats(pairs, options)?;
    let mut aligned: Vec<Vec<Aligned>> = pairs.iter().map(|pair| align(pair.from.results, pair.to.results)).collect();
    if let Some(filter) = &options.filter {
        aligned.iter_mut().for_each(|rows| rows.retain(|row| filter.is_match(&row.name.benchmark)));
        if aligned.iter().all(Vec::is_empty) {
            return Err(ErrorCode::NotFound.with_message(format!("filter: no benchmark's name matches `{filter}`")));
        }
    }
    let results = aligned.iter().map(Vec::len).sum();
    let benchmarks = aligned.iter().flat_map(|rows| rows.chunk_by(|a, b| a.name.benchmark == b.name.benchmark)).count();
    check_size(results, benchmarks, metric_names.len(), options)?;

    let mut comparison = Comparison { from: from.into(), to: to.into(), ..Comparison::default() };
    for (pair, rows) in pairs.iter().zip(&aligned) {
        note_gaps(pair, rows, &mut comparison);
    }
    comparison.failures.sort_by_key(|failure| failure.state);
    let shown = count_shown(&metric_names, pairs, &aligned);
    let (mut missing, mut wanted) = (BTreeSet::new(), Vec::new());
    let steadiest = Vec::from_iter(pairs.iter().map(|pair| steadiest([pair.from.results, pair.to.results])));
    for metric_name in metric_names {
        for ((pair, rows), steadiest) in pairs.iter().zip(&aligned).zip(&steadiest) {
            let sides = [(pair.from, from), (pair.to, to)];
            if !sides.iter().any(|(side, _)| side.results.columns.contains_key(metric_name)) {
                continue;
            }
            for (side, hash) in sides.iter().filter(|(side, _)| !side.results.view(metric_name).is_collected()) {
                let what = if side.results.metric(metric_name).is_counter() { "counters" } else { metric_name };
                missing.insert(format!("{} has no {what} in {}.", short_hash(hash), side.stream));
            }
            wanted.push((metric_name, pair, rows, !options.metric_names.is_empty() || steadiest.contains(metric_name)));
        }
    }
    let least = if options.details { 1 } else { TABLES_PER_THREAD };
    comparison.tables = wanted
        .par_iter()
        .with_min_len(least)
        .map(|&(metric_name, pair, rows, is_judged)| table(metric_name, pair, rows, options, shown, is_judged))
        .collect();
    comparison.warnings.extend(missing);
    Ok(comparison)
}

/// The geomean alone, or nothing if a side did not collect `stat`.
pub(crate) fn geomean(metric_name: &str, pair: &Pair) -> Option<Geomean> {
    let is_collected = [pair.from, pair.to].iter().all(|side| side.results.view(metric_name).is_collected());
    let rows = is_collected.then(|| align(pair.from.results, pair.to.results))?;
    Some(table(metric_name, pair, &rows, &CompareOptions::default(), Shown::default(), false).geomean)
}

fn select_stats<'a>(pairs: &[Pair<'a>], options: &CompareOptions) -> Result<Vec<&'a str>> {
    let mut metric_names = metric_names_of(pairs.iter().flat_map(|pair| [pair.from.results, pair.to.results]));
    let finds_nothing = |pattern: &&String| {
        !metric_names.iter().any(|metric_name| is_selected(std::slice::from_ref(pattern), metric_name))
    };
    // Where every file failed there are no metrics at all, and the failures are the answer.
    if let Some(pattern) = options.metric_names.iter().find(finds_nothing).filter(|_| !metric_names.is_empty()) {
        return Err(ErrorCode::NotFound
            .with_message(format!("stat: neither side has `{pattern}`; they have {}", abridged_list(metric_names))));
    }
    metric_names.retain(|metric_name| is_selected(&options.metric_names, metric_name));
    Ok(metric_names)
}

fn count_shown(metric_names: &[&str], pairs: &[Pair], aligned: &[Vec<Aligned>]) -> Shown {
    let mut shown = Shown::default();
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

fn align<'a>(from: &'a Results, to: &'a Results) -> Vec<Aligned<'a>> {
    let mut aligned = Vec::with_capacity(to.names.len());
    let (mut old, mut new) = (0, 0);
    loop {
        let (name, order) = match (from.names.get(old as usize), to.names.get(new as usize)) {
            (Some(a), Some(b)) => (a.min(b), a.cmp(b)),
            (Some(a), None) => (a, Ordering::Less),
            (None, Some(b)) => (b, Ordering::Greater),
            (None, None) => return aligned,
        };
        aligned.push(Aligned { name, rows: [order.is_le().then_some(old), order.is_ge().then_some(new)] });
        old += u32::from(order.is_le());
        new += u32::from(order.is_ge());
    }
}

/// Records the rows that failed, and those that one side lacks.
fn note_gaps(pair: &Pair, rows: &[Aligned], comparison: &mut Comparison) {
    let Stream { config, machine } = pair.to.stream;
    for &Aligned { name, rows: [old, new] } in rows {
        let old_error = old.and_then(|row| pair.from.results.failures.get(&row));
        let new_error = new.and_then(|row| pair.to.results.failures.get(&row));
        let failure = match (old_error, new_error) {
            (None, Some(error)) => Some((FailureState::New, error)),
            (Some(_), Some(error)) => Some((FailureState::Persistent, error)),
            (Some(error), None) if new.is_some() => Some((FailureState::Fixed, error)),
            _ => None,
        };
        if failure.is_none() && old.is_some() && new.is_some() {
            continue;
        }
        let (config, machine, name) = (config.clone(), machine.clone(), name.clone());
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
