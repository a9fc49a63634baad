//! Grouping the changes of all streams into the entries of a list.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::types::StoredChange;
use crate::model::{Catalog, ChangeKind};

/// What the streams show of one metric between two commits.
pub(super) struct ChangeEntry {
    /// The positions of the two commits on the mainline.
    pub from: usize,
    pub to: usize,
    /// There is at least one change, and the first is between exactly those two commits.
    pub changes: Vec<StoredChange>,
}

impl ChangeEntry {
    /// By how many runs noise may have misplaced the entry.
    pub(super) fn uncertainty(&self) -> usize {
        self.changes.iter().map(|stored| stored.change.uncertainty).min().unwrap_or(0)
    }

    fn is_placed_exactly(&self) -> bool {
        self.uncertainty() == 0 && self.changes[0].change.kind != ChangeKind::Drift
    }

    /// Whether `other` may be this same change, which the noise of other streams has put at other commits.
    fn may_be_same_as(&self, other: &ChangeEntry) -> bool {
        let own = &self.changes[0].change;
        let others = &other.changes[0].change;
        if own.metric_name != others.metric_name || own.kind != others.kind || own.verdict != others.verdict {
            return false;
        }
        let is_near = if own.kind == ChangeKind::Drift {
            self.from < other.to && other.from < self.to
        } else {
            other.uncertainty() <= self.uncertainty()
                && self.to.abs_diff(other.to) <= self.uncertainty() + other.uncertainty()
        };
        is_near && !self.changes.iter().any(|a| other.changes.iter().any(|b| a.stream == b.stream))
    }
}

/// Sorts entries newest first, and then by metric.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct EntryKey {
    to: Reverse<usize>,
    from: Reverse<usize>,
    /// This is false for a failure, which therefore comes before the metrics.
    is_of_a_metric: bool,
    metric_order: (bool, usize, String),
}

impl EntryKey {
    /// Returns the least key of all between these two positions.
    fn first_at(from: usize, to: usize) -> EntryKey {
        EntryKey { to: Reverse(to), from: Reverse(from), is_of_a_metric: false, metric_order: Default::default() }
    }
}

#[derive(Default)]
pub(super) struct ChangeEntries(BTreeMap<EntryKey, ChangeEntry>);

impl ChangeEntries {
    pub(super) fn add(&mut self, from: usize, to: usize, stored: StoredChange, catalog: &Catalog) {
        let key = EntryKey {
            is_of_a_metric: stored.change.kind != ChangeKind::Failure,
            metric_order: catalog.listing_order(&stored.change.metric_name),
            ..EntryKey::first_at(from, to)
        };
        self.0.entry(key).or_insert(ChangeEntry { from, to, changes: Vec::new() }).changes.push(stored);
    }

    pub(super) fn len(&self) -> usize {
        self.0.len()
    }

    pub(super) fn count_before(&self, end: usize) -> usize {
        self.0.values().filter(|entry| entry.to < end).count()
    }

    /// Returns the entries that end before position `end`, newest first.
    pub(super) fn into_before(self, end: usize) -> impl Iterator<Item = ChangeEntry> {
        self.0.into_values().filter(move |entry| entry.to < end)
    }

    /// Changes are detected in each stream by itself, so the streams may disagree about the ends of a drift or the position
    /// of a small step. This merges each such entry into a neighbour that may be the same change.
    pub(super) fn join_streams(&mut self) {
        let oldest_first = self.0.iter().rev().filter(|(_, entry)| !entry.is_placed_exactly());
        for key in Vec::from_iter(oldest_first.map(|(key, _)| key.clone())) {
            let Some(mut entry) = self.0.remove(&key) else { continue };
            let reach = 2 * entry.uncertainty() + entry.to - entry.from;
            let newest = EntryKey::first_at(usize::MAX, entry.to + reach);
            let oldest = EntryKey::first_at(0, entry.to.saturating_sub(reach));
            match self.0.range_mut(newest..oldest).find(|(_, other)| entry.may_be_same_as(other)) {
                Some((_, other)) => other.changes.append(&mut entry.changes),
                None => {
                    self.0.insert(key, entry);
                }
            }
        }
    }
}
