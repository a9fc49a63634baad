//! Listing changes.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};

use anyhow::Result;

use super::Service;
use crate::model::{ChangeKind, Commit, Metric};
use crate::protocol::{ChangeList, ListedChange, MovedIn};
use crate::store::StoredChange;

/// How many commits' changes are read at once for a list.
const STRIDE: usize = 256;

#[derive(Clone, Default)]
pub(crate) struct ChangesQuery {
    /// A metric, or a prefix that ends in `*`.
    pub stat: Option<String>,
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
    found: Vec<StoredChange>,
}

impl Service {
    pub(crate) async fn changes(&self, project: &str, query: &ChangesQuery) -> Result<ChangeList> {
        let project = self.project(project).await?;
        // Counted first, so that the list is at least as new as the count.
        let outstanding = self.outstanding(&project).await?;
        let pending = (outstanding.unexamined_runs + outstanding.bisections).max(outstanding.is_stale.into());
        let mut line = self.store.line(project.id).await?;
        if let Some(hash) = &query.until {
            line.truncate(self.place_of(&project, &line, hash).await? + 1);
        }
        let [changes, setups] = self.entries(&line, query).await?;
        let found = changes.iter().chain(&setups).flat_map(|entry| &entry.found);
        let named = found.flat_map(|StoredChange { from, to, change, .. }| {
            [*from, *to].into_iter().chain(change.reverts).chain(change.reverted_by)
        });
        let commits = self.store.commits(&Vec::from_iter(HashSet::<i64>::from_iter(named))).await?;
        let commits: HashMap<i64, Commit> = commits.into_iter().map(|stored| (stored.id, stored.commit)).collect();
        let [changes, setups] = [changes, setups]
            .map(|entries| entries.into_iter().map(|entry| self.listed(&project.name, entry, &commits)).collect());
        Ok(ChangeList { pending, changes, setups, warnings: self.watch_warnings(&project).await?, next: None })
    }

    /// The newest changes, and the new setups among the same commits.
    async fn entries(&self, line: &[i64], query: &ChangesQuery) -> Result<[Vec<Entry>; 2]> {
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
        let (mut changes, mut setups) = (BTreeMap::new(), BTreeMap::new());
        for batch in line.rchunks(STRIDE) {
            if changes.len() >= query.limit {
                break;
            }
            for stored in self.store.changes(batch, query.stat.as_deref().unwrap_or("*")).await? {
                let (Some(from), Some(to)) = (place(stored.from), place(stored.to)) else { continue };
                if from < to && stored.stream.is_selected(&query.config, &query.machine) {
                    let key = (Reverse((to, from)), Metric::listing_order(&stored.change.stat));
                    let entries = if stored.change.kind == ChangeKind::Setup { &mut setups } else { &mut changes };
                    entries.entry(key).or_insert(Entry { from, to, found: Vec::new() }).found.push(stored);
                }
            }
        }
        let changes: Vec<Entry> = changes.into_values().take(query.limit).collect();
        let oldest = changes.last().filter(|_| changes.len() == query.limit).map_or(0, |entry| entry.to);
        Ok([changes, setups.into_values().take_while(|entry| entry.to >= oldest).take(query.limit).collect()])
    }

    fn listed(
        &self,
        project: &str,
        Entry { from, to, mut found }: Entry,
        commits: &HashMap<i64, Commit>,
    ) -> ListedChange {
        found.sort_by(|a, b| b.change.size().total_cmp(&a.change.size()).then(a.stream.cmp(&b.stream)));
        let (largest, hash) = (&found[0], |id: i64| commits[&id].hash.clone());
        let differs = found.iter().flat_map(|StoredChange { stream, change, .. }| {
            change.differs.iter().map(move |part| format!("{part} in {stream}"))
        });
        ListedChange {
            from: hash(largest.from),
            to: hash(largest.to),
            subject: commits[&largest.to].subject.clone(),
            between: to - from - 1,
            stat: largest.change.stat.clone(),
            change: largest.change.change,
            verdict: largest.change.verdict,
            watched: self.is_watched(project, &largest.change.stat, largest.change.size()),
            kind: largest.change.kind,
            doubt: found.iter().map(|stored| stored.change.doubt).min().unwrap_or(0),
            reverts: found.iter().find_map(|stored| stored.change.reverts).map(hash),
            reverted_by: found.iter().find_map(|stored| stored.change.reverted_by).map(hash),
            differs: differs.collect(),
            benchmarks: found.into_iter().flat_map(benchmarks).collect(),
        }
    }
}

fn benchmarks(StoredChange { stream, change, .. }: StoredChange) -> impl Iterator<Item = MovedIn> {
    change.benchmarks.into_iter().map(move |moved| MovedIn {
        moved,
        config: stream.config.clone(),
        machine: stream.machine.clone(),
    })
}
