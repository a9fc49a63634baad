//! From pairs of runs to a comparison: which runs and rows belong together, what failed, and which tables to make.

use std::cmp::Ordering;
use std::collections::BTreeSet;

use anyhow::Result;
use rayon::prelude::*;

use super::costs::steadiest;
use super::history::History;
use super::table::{Shown, table};
use crate::model::{
    Change, CompareOptions, Comparison, Failure, FailureState, Geomean, Reason, Results, RowName, Run, Setup, Side,
    Stream, Unmatched, limits, short_hash, some_of,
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
        let (from, to) = (some_of(from), some_of(to));
        return Err(Reason::NotFound
            .because(format!("the two sides share no config and machine: the old one has {from}, the new one {to}")));
    }
    let alone = [(from, to), (to, from)].map(|(side, other)| {
        Vec::from_iter(side.iter().filter(|stream| partner(stream, other).is_none()).map(ToString::to_string))
    });
    Ok(Pairing { pairs, alone })
}

/// Whether `stat` is one of the names or `prefix*` patterns in `patterns`. No pattern selects everything.
pub(crate) fn is_selected(patterns: &[String], stat: &str) -> bool {
    patterns.is_empty()
        || patterns
            .iter()
            .any(|pattern| pattern.strip_suffix('*').map_or(pattern == stat, |start| stat.starts_with(start)))
}

/// Every metric of `results`, in the order in which they are listed.
pub(crate) fn stats_of<'a>(results: impl IntoIterator<Item = &'a Results>) -> Vec<&'a str> {
    let results = Vec::from_iter(results);
    let stats: BTreeSet<&str> = results.iter().flat_map(|run| run.columns.keys().map(String::as_str)).collect();
    let mut stats = Vec::from_iter(stats);
    if let Some(last) = results.last() {
        stats.sort_by_cached_key(|stat| last.catalog.listing_order(stat));
    }
    stats
}

pub(crate) fn compare(from: &str, to: &str, pairs: &[Pair], options: &CompareOptions) -> Result<Comparison> {
    let stats = select_stats(pairs, options)?;
    let mut aligned: Vec<Vec<Aligned>> = pairs.iter().map(|pair| align(pair.from.results, pair.to.results)).collect();
    if let Some(filter) = &options.filter {
        aligned.iter_mut().for_each(|rows| rows.retain(|row| filter.is_match(&row.name.benchmark)));
        if aligned.iter().all(Vec::is_empty) {
            return Err(Reason::NotFound.because(format!("filter: no benchmark's name matches `{filter}`")));
        }
    }
    let results = aligned.iter().map(Vec::len).sum();
    let benchmarks = aligned.iter().flat_map(|rows| rows.chunk_by(|a, b| a.name.benchmark == b.name.benchmark)).count();
    check_size(results, benchmarks, stats.len(), options)?;

    let mut comparison = Comparison { from: from.into(), to: to.into(), ..Comparison::default() };
    for (pair, rows) in pairs.iter().zip(&aligned) {
        note_gaps(pair, rows, &mut comparison);
    }
    comparison.failures.sort_by_key(|failure| failure.state);
    let shown = count_shown(&stats, pairs, &aligned);
    let (mut lacking, mut wanted) = (BTreeSet::new(), Vec::new());
    let steadiest = Vec::from_iter(pairs.iter().map(|pair| steadiest([pair.from.results, pair.to.results])));
    for stat in stats {
        for ((pair, rows), steadiest) in pairs.iter().zip(&aligned).zip(&steadiest) {
            let sides = [(pair.from, from), (pair.to, to)];
            if !sides.iter().any(|(side, _)| side.results.columns.contains_key(stat)) {
                continue;
            }
            for (side, hash) in sides.iter().filter(|(side, _)| !side.results.view(stat).is_collected()) {
                let what = if side.results.metric(stat).is_counter() { "counters" } else { stat };
                lacking.insert(format!("{} has no {what} in {}.", short_hash(hash), side.stream));
            }
            wanted.push((stat, pair, rows, !options.stats.is_empty() || steadiest.contains(stat)));
        }
    }
    let least = if options.details { 1 } else { TABLES_PER_THREAD };
    comparison.tables = wanted
        .par_iter()
        .with_min_len(least)
        .map(|&(stat, pair, rows, is_judged)| table(stat, pair, rows, options, shown, is_judged))
        .collect();
    comparison.warnings.extend(lacking);
    Ok(comparison)
}

/// The geomean alone, or nothing if a side did not collect `stat`.
pub(crate) fn geomean(stat: &str, pair: &Pair) -> Option<Geomean> {
    let is_collected = [pair.from, pair.to].iter().all(|side| side.results.view(stat).is_collected());
    let rows = is_collected.then(|| align(pair.from.results, pair.to.results))?;
    Some(table(stat, pair, &rows, &CompareOptions::default(), Shown::default(), false).geomean)
}

fn select_stats<'a>(pairs: &[Pair<'a>], options: &CompareOptions) -> Result<Vec<&'a str>> {
    let mut stats = stats_of(pairs.iter().flat_map(|pair| [pair.from.results, pair.to.results]));
    let finds_nothing = |pattern: &&String| !stats.iter().any(|stat| is_selected(std::slice::from_ref(pattern), stat));
    // Where every file failed there are no metrics at all, and the failures are the answer.
    if let Some(pattern) = options.stats.iter().find(finds_nothing).filter(|_| !stats.is_empty()) {
        return Err(
            Reason::NotFound.because(format!("stat: neither side has `{pattern}`; they have {}", some_of(stats)))
        );
    }
    stats.retain(|stat| is_selected(&options.stats, stat));
    Ok(stats)
}

fn count_shown(stats: &[&str], pairs: &[Pair], aligned: &[Vec<Aligned>]) -> Shown {
    let mut shown = Shown::default();
    for (pair, rows) in pairs.iter().zip(aligned) {
        let is_noisy =
            |stat: &&&str| !pair.to.results.metric(stat).is_exact() && pair.to.results.columns.contains_key(**stat);
        let tables = stats.iter().filter(is_noisy).count();
        shown.geomeans += tables;
        shown.benchmarks += tables * rows.chunk_by(|a, b| a.name.benchmark == b.name.benchmark).count();
        shown.files += tables * rows.len();
    }
    shown
}

pub(crate) fn check_size(results: usize, benchmarks: usize, stats: usize, options: &CompareOptions) -> Result<()> {
    let shown = if options.details { results } else { benchmarks };
    if shown * stats > options.most_rows.unwrap_or(limits::COMPARED_ROWS) || results * stats > limits::COMPARED_VALUES {
        return Err(Reason::TooLarge
            .because(format!("{results} results in {stats} metrics are too many at once; choose a stat or a config")));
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
