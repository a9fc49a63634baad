//! The history table has a row for each commit and a column for each stream. A cell compares the commit's run with the run
//! before it in that stream.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use rustc_hash::FxHashMap;

use crate::model::{Geomean, Stream};

/// Listed commits that are this close together share the earlier runs that their noise is estimated from.
const NEARBY_COMMITS: usize = 32;

pub(crate) struct HistoryCell {
    /// It is false for the first run of a stream.
    pub has_base: bool,
    pub geomean: Option<Geomean>,
    pub failed_benchmarks: usize,
}

/// The cells by stream, and then by the position of their commit.
pub(super) type HistoryTable = BTreeMap<Stream, FxHashMap<usize, HistoryCell>>;

/// Groups ascending positions into ranges of nearby commits. Without a search, a page has just one such range.
pub(super) fn nearby_ranges(positions: &[usize]) -> Vec<RangeInclusive<usize>> {
    let groups = positions.chunk_by(|earlier, later| later - earlier <= NEARBY_COMMITS);
    groups.map(|group| group[0]..=group[group.len() - 1]).collect()
}
