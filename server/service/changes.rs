//! Listing changes.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};

use anyhow::Result;

use super::Service;
use crate::model::{Catalog, ChangeKind, Commit, Results, Stream, abridged_list};
use crate::protocol::{ChangeList, ListedChange, StreamBenchmarkChange};
use crate::store::{Part, StoredChange};

/// How many commits' changes are read at once for a list.
const STRIDE: usize = 256;
/// A page reads this far into the one before, for the entries that some of its changes have been joined to.
const JOIN_REACH: usize = 2 * STRIDE;
/// How far back each stream's last run is looked for.
const RECENT_COMMITS: usize = 16;

#[derive(Clone, Default)]
pub(crate) struct ChangesQuery {
    /// A metric, or a prefix that ends in `*`.
    pub metric_name: Option<String>,
    pub config: Option<String>,
    pub machine: Option<String>,
    /// The newest commit to list changes of.
    pub until: Option<String>,
    pub limit: usize,
}

/// What the streams show of one metric between two commits.
struct Entry {
    /// The commits' places on the line.
    from: usize,
    to: usize,
    /// The first has these commits.
    found: Vec<StoredChange>,
}

/// Newest first, and then by metric.
type Entries = BTreeMap<(Reverse<(usize, usize)>, (bool, usize, String)), Entry>;

impl Entry {
    fn uncertainty(&self) -> usize {
        self.found.iter().map(|stored| stored.change.uncertainty).min().unwrap_or(0)
    }

    /// Whether other streams' noise may have put this very change there.
    fn may_be(&self, other: &Entry) -> bool {
        let [own, its] = [self, other].map(|entry| &entry.found[0].change);
        let is_near = match own.kind {
            ChangeKind::Drift => self.from < other.to && other.from < self.to,
            _ => {
                other.uncertainty() <= self.uncertainty()
                    && self.to.abs_diff(other.to) <= self.uncertainty() + other.uncertainty()
            }
        };
        let shares_a_stream = || self.found.iter().any(|a| other.found.iter().any(|b| a.stream == b.stream));
        is_near
            && (&own.metric_name, own.kind, own.verdict) == (&its.metric_name, its.kind, its.verdict)
            && !shares_a_stream()
    }
}

/// Streams are examined one by one, so each gives a drift ends of its own, and a small step a place of its own.
fn join_streams(entries: &mut Entries) {
    let is_loose = |entry: &Entry| entry.uncertainty() > 0 || entry.found[0].change.kind == ChangeKind::Drift;
    for key in Vec::from_iter(entries.iter().rev().filter(|(_, entry)| is_loose(entry)).map(|(key, _)| key.clone())) {
        let Some(mut entry) = entries.remove(&key) else { continue };
        let reach = 2 * entry.uncertainty() + entry.to - entry.from;
        let [newest, oldest] = [(entry.to + reach, usize::MAX), (entry.to.saturating_sub(reach), 0)];
        let mut near = entries.range_mut((Reverse(newest), Default::default())..(Reverse(oldest), Default::default()));
        match near.find(|(_, other)| entry.may_be(other)) {
            Some((_, other)) => other.found.append(&mut entry.found),
            None => _ = entries.insert(key, entry),
        }
    }
}

impl Service {
    pub(crate) async fn changes(&self, project: &str, query: &ChangesQuery) -> Result<ChangeList> {
        let project = self.project(project).await?;
        // Counted first, so that the list is at least as new as the count.
        let outstanding = self.outstanding(&project).await?;
        let pending = (outstanding.new_runs + outstanding.bisections).max(outstanding.is_stale.into());
        let line = self.store.line(project.id).await?;
        let end = match &query.until {
            Some(hash) => self.place_of(&project, &line, hash).await? + 1,
            None => line.len(),
        };
        let [changes, setups] =
            self.entries(&line[..line.len().min(end + JOIN_REACH)], end, query, &project.catalog).await?;
        let found = changes.iter().chain(&setups).flat_map(|entry| &entry.found);
        let named = found.flat_map(|StoredChange { from, to, change, .. }| {
            [*from, *to].into_iter().chain(change.reverts).chain(change.reverted_by)
        });
        let commits = self.store.commits(&Vec::from_iter(HashSet::<i64>::from_iter(named))).await?;
        let commits: HashMap<i64, Commit> = commits.into_iter().map(|stored| (stored.id, stored.commit)).collect();
        let incremental = self.incremental_ends(&project.name, &changes).await?;
        let [changes, setups] = [changes, setups].map(|entries| {
            entries.into_iter().map(|entry| self.listed(&project.name, entry, &commits, &incremental)).collect()
        });
        let mut warnings = self.watch_warnings(&project).await?;
        warnings.extend(self.blind_spots(&line).await?);
        Ok(ChangeList { pending, changes, setups, warnings, next: None })
    }

    /// Among the runs at the ends of the watched changes, those of incremental builds.
    async fn incremental_ends(&self, project: &str, changes: &[Entry]) -> Result<HashSet<(i64, Stream)>> {
        if self.settings.projects.get(project).is_none_or(|settings| settings.plan.build.is_none()) {
            return Ok(HashSet::new());
        }
        let found = changes.iter().flat_map(|entry| &entry.found);
        let found = found.filter(|stored| stored.change.can_be_verified());
        let watched = found.filter(|stored| self.is_watched(project, &stored.change.metric_name, stored.change.size()));
        self.store.incremental_runs(&Vec::from_iter(watched.flat_map(|stored| [stored.from, stored.to]))).await
    }

    /// A benchmark with a failed file has no point in its series.
    async fn blind_spots(&self, line: &[i64]) -> Result<Option<String>> {
        let heads = self.store.heads(&line[line.len().saturating_sub(RECENT_COMMITS)..]).await?;
        let latest = BTreeMap::from_iter(heads.iter().map(|head| (&head.stream, head.id)));
        let totals =
            self.store.readable(&Vec::from_iter(latest.values().copied()), Part::Totals, &[String::new()]).await?;
        let failing = Vec::from_iter(latest.iter().flat_map(|(stream, id)| {
            let Results { names, failures, .. } = &totals[id];
            failures.keys().map(move |&row| format!("{} in {stream}", names[row as usize]))
        }));
        let warning = "While one of its files fails, a benchmark shows changes only in comparisons. That is now so for";
        Ok((!failing.is_empty()).then(|| format!("{warning} {}.", abridged_list(failing))))
    }

    /// The newest changes before `end`, and the new setups among the same commits.
    async fn entries(
        &self,
        line: &[i64],
        end: usize,
        query: &ChangesQuery,
        catalog: &Catalog,
    ) -> Result<[Vec<Entry>; 2]> {
        let (mut position, mut places) = (HashMap::new(), line.iter().copied().enumerate().rev());
        // Most lists end among the newest commits, so places are noted from the tip back, as far as they are needed.
        let mut place = |id: i64| {
            position.get(&id).copied().or_else(|| {
                places
                    .by_ref()
                    .find(|&(place, other)| {
                        position.insert(other, place);
                        other == id
                    })
                    .map(|found| found.0)
            })
        };
        let (mut changes, mut setups) = (Entries::new(), Entries::new());
        for batch in line.rchunks(STRIDE) {
            if changes.len() >= query.limit {
                join_streams(&mut changes);
                if changes.values().filter(|entry| entry.to < end).count() >= query.limit {
                    break;
                }
            }
            for stored in self.store.changes(batch, query.metric_name.as_deref().unwrap_or("*")).await? {
                let (Some(from), Some(to)) = (place(stored.from), place(stored.to)) else { continue };
                if from < to && stored.stream.is_selected(&query.config, &query.machine) {
                    let key = (Reverse((to, from)), catalog.listing_order(&stored.change.metric_name));
                    let entries = if stored.change.kind == ChangeKind::Setup { &mut setups } else { &mut changes };
                    entries.entry(key).or_insert(Entry { from, to, found: Vec::new() }).found.push(stored);
                }
            }
        }
        join_streams(&mut changes);
        let [changes, setups] = [changes, setups].map(|entries| entries.into_values().filter(|entry| entry.to < end));
        let changes: Vec<Entry> = changes.take(query.limit).collect();
        let oldest = changes.last().filter(|_| changes.len() == query.limit).map_or(0, |entry| entry.to);
        Ok([changes, setups.take_while(|entry| entry.to >= oldest).take(query.limit).collect()])
    }

    fn listed(
        &self,
        project: &str,
        Entry { from, to, mut found }: Entry,
        commits: &HashMap<i64, Commit>,
        incremental: &HashSet<(i64, Stream)>,
    ) -> ListedChange {
        let (old, new) = (found[0].from, found[0].to);
        found.sort_by(|a, b| b.change.size().total_cmp(&a.change.size()).then(a.stream.cmp(&b.stream)));
        let (largest, hash) = (&found[0], |id: i64| commits[&id].hash.clone());
        let differs = found.iter().flat_map(|StoredChange { stream, change, .. }| {
            change.differs.iter().map(move |part| format!("{part} in {stream}"))
        });
        let watched = self.is_watched(project, &largest.change.metric_name, largest.change.size());
        let is_incremental = |commit: i64| incremental.contains(&(commit, largest.stream.clone()));
        ListedChange {
            unverified: watched
                && largest.change.can_be_verified()
                && [largest.from, largest.to].into_iter().any(is_incremental),
            from: hash(old),
            to: hash(new),
            subject: commits[&new].subject.clone(),
            between: to - from - 1,
            metric_name: largest.change.metric_name.clone(),
            change: largest.change.change,
            verdict: largest.change.verdict,
            watched,
            kind: largest.change.kind,
            uncertainty: found.iter().map(|stored| stored.change.uncertainty).min().unwrap_or(0),
            reverts: found.iter().find_map(|stored| stored.change.reverts).map(hash),
            reverted_by: found.iter().find_map(|stored| stored.change.reverted_by).map(hash),
            differs: differs.collect(),
            benchmarks: found.into_iter().flat_map(benchmarks).collect(),
        }
    }
}

fn benchmarks(StoredChange { stream, change, .. }: StoredChange) -> impl Iterator<Item = StreamBenchmarkChange> {
    change.benchmarks.into_iter().map(move |moved| StreamBenchmarkChange {
        moved,
        config: stream.config.clone(),
        machine: stream.machine.clone(),
    })
}
