//! Which runs of the two sides belong together, and which of their rows do.

use std::cmp::Ordering;

use anyhow::Result;

use super::history::NoiseHistory;
use crate::model::{Change, Comparison, ErrorCode, Results, RowName, Run, Setup, Stream, abridged_list};

/// The parts of a run that a comparison reads.
#[derive(Clone, Copy)]
pub(crate) struct ComparedRun<'a> {
    pub stream: &'a Stream,
    pub setup: &'a Setup,
    pub results: &'a Results,
}

impl<'a> From<&'a Run> for ComparedRun<'a> {
    fn from(run: &'a Run) -> ComparedRun<'a> {
        ComparedRun { stream: &run.stream, setup: &run.setup, results: &run.results }
    }
}

/// An old and a new run to compare. Both runs have the same catalog.
#[derive(Clone)]
pub(crate) struct Pair<'a> {
    pub from: ComparedRun<'a>,
    pub to: ComparedRun<'a>,
    pub history: NoiseHistory<'a>,
    /// The steps that change detection has found between these two runs.
    pub listed: Vec<&'a Change>,
}

impl<'a> Pair<'a> {
    pub(crate) fn without_history(from: ComparedRun<'a>, to: ComparedRun<'a>) -> Pair<'a> {
        Pair { from, to, history: NoiseHistory::default(), listed: Vec::new() }
    }

    /// Returns the same pair, with other results for its old and its new run if any are given.
    pub(super) fn with_results(&self, results: Option<&'a [Results; 2]>) -> Pair<'a> {
        let mut pair = self.clone();
        if let Some([old, new]) = results {
            pair.from.results = old;
            pair.to.results = new;
        }
        pair
    }

    pub(super) fn is_interleaved(&self) -> bool {
        let [old, new] = [self.from.results, self.to.results];
        old.interleaved.is_some() && old.interleaved == new.interleaved
    }
}

/// A benchmark or a file, with its row number in the old run and in the new run.
pub(super) struct AlignedRow<'a> {
    pub name: &'a RowName,
    pub rows: [Option<u32>; 2],
}

#[derive(Default)]
pub(crate) struct Pairing {
    /// For each pair, the index of its old run and the index of its new run.
    pub pairs: Vec<(usize, usize)>,
    /// The streams that have no partner, first on the old side and then on the new side.
    pub alone: [Vec<String>; 2],
}

impl Pairing {
    /// Tells `comparison` of the streams that only one side has.
    pub(crate) fn note_in(&self, comparison: &mut Comparison) {
        for (streams, side) in self.alone.iter().zip(["old", "new"]) {
            for stream in streams {
                comparison.warnings.push(format!("{stream} was measured on the {side} side only."));
            }
        }
        [comparison.unmatched_runs, comparison.baseless_runs] = self.alone.clone();
    }
}

/// Pairs the streams that have the same config and machine. With `across_configs`, each side holds one config, and the
/// two configs may differ.
pub(crate) fn pair_up(from: &[&Stream], to: &[&Stream], across_configs: bool) -> Result<Pairing> {
    let belong = |a: &Stream, b: &Stream| a.machine == b.machine && (across_configs || a.config == b.config);
    let partner = |stream: &Stream, side: &[&Stream]| side.iter().position(|other| belong(stream, other));
    let pairs: Vec<_> =
        to.iter().enumerate().filter_map(|(index, stream)| Some((partner(stream, from)?, index))).collect();
    if pairs.is_empty() {
        let [from, to] = [from, to].map(abridged_list);
        return Err(ErrorCode::NotFound.with_message(format!(
            "the two sides share no config and machine: the old one has {from}, the new one {to}"
        )));
    }
    let alone = [(from, to), (to, from)].map(|(side, other)| {
        Vec::from_iter(side.iter().filter(|stream| partner(stream, other).is_none()).map(ToString::to_string))
    });
    Ok(Pairing { pairs, alone })
}

/// Merges the sorted row names of two runs.
pub(super) fn align<'a>(from: &'a Results, to: &'a Results) -> Vec<AlignedRow<'a>> {
    let mut aligned = Vec::with_capacity(to.names.len());
    let mut old = 0;
    let mut new = 0;
    loop {
        let (name, order) = match (from.names.get(old as usize), to.names.get(new as usize)) {
            (Some(a), Some(b)) => (a.min(b), a.cmp(b)),
            (Some(a), None) => (a, Ordering::Less),
            (None, Some(b)) => (b, Ordering::Greater),
            (None, None) => return aligned,
        };
        let rows = match order {
            Ordering::Less => [Some(old), None],
            Ordering::Equal => [Some(old), Some(new)],
            Ordering::Greater => [None, Some(new)],
        };
        aligned.push(AlignedRow { name, rows });
        old += u32::from(order.is_le());
        new += u32::from(order.is_ge());
    }
}
