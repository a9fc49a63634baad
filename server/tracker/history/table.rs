//! The history table has a row for each commit and a column for each stream. A cell compares the commit's run with the run
//! before it in that stream.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use rustc_hash::FxHashMap;

use crate::analysis::OverallMove;
use crate::model::{CommitId, Stream};

/// Listed commits that are this close together share the earlier runs that their noise is estimated from.
const NEARBY_COMMITS: usize = 32;

#[derive(Default)]
pub(crate) struct HistoryCell {
    /// The commit that the cell's commit is compared with. The first run of a stream has none.
    pub base: Option<CommitId>,
    /// Whether the base is the last run before a failure that this commit has fixed.
    pub is_base_before_failure: bool,
    pub moves: Option<OverallMove>,
    /// How many benchmarks have a failure that the run before lacks, and how many others still fail.
    pub newly_failing: usize,
    pub still_failing: usize,
}

/// The cells by stream, and then by the position of their commit.
pub(super) type HistoryTable = BTreeMap<Stream, FxHashMap<usize, HistoryCell>>;

/// Groups ascending positions into ranges of nearby commits. Without a search, a page has just one such range.
pub(super) fn nearby_ranges(positions: &[usize]) -> Vec<RangeInclusive<usize>> {
    let groups = positions.chunk_by(|earlier, later| later - earlier <= NEARBY_COMMITS);
    groups.map(|group| group[0]..=group[group.len() - 1]).collect()
}
