//! Listing the stored changes.

use std::collections::{BTreeSet, HashMap, HashSet};

use anyhow::Result;

use super::entries::{ChangeEntries, ChangeEntry};
use super::types::StoredChange;
use super::{sql, warnings};
use crate::model::{Change, ChangeKind, Commit, CommitId, Stream};
use crate::protocol::{ChangeList, ListedChange, StreamBenchmarkChange};
use crate::tracker::context::Tracker;
use crate::tracker::projects::{self, Project};
use crate::tracker::{commits, runs};

/// The changes of this many commits are read at once.
const COMMITS_PER_BATCH: usize = 256;
/// A page reads this far into the page before, because some of its changes may be joined to entries there.
const OVERLAP_COMMITS: usize = 2 * COMMITS_PER_BATCH;

#[derive(Clone, Default)]
pub(crate) struct ChangesQuery {
    /// The name of a metric, or a prefix that ends in `*`.
    pub metric_name: Option<String>,
    pub config: Option<String>,
    pub machine: Option<String>,
    /// The newest commit to list changes of.
    pub until: Option<String>,
    pub limit: usize,
}

/// `pending` is the count of unfinished work, which the list passes on.
pub(crate) async fn list_changes(
    tracker: &Tracker,
    project: &Project,
    query: &ChangesQuery,
    pending: i64,
) -> Result<ChangeList> {
    let mainline = commits::cached_mainline(tracker, project.id).await?;
    let end = match &query.until {
        Some(hash) => commits::position_of_cursor(tracker, project.id, &mainline, hash).await? + 1,
        None => mainline.len(),
    };
    let with_overlap = &mainline[..mainline.len().min(end + OVERLAP_COMMITS)];
    let (changes, setups) = read_entries(tracker, project, with_overlap, end, query).await?;

    let mut named_commits = BTreeSet::new();
    for stored in changes.iter().chain(&setups).flat_map(|entry| &entry.changes) {
        named_commits
            .extend([stored.from, stored.to].into_iter().chain(stored.change.reverts).chain(stored.change.reverted_by));
    }
    let named_commits = commits::commits_by_id(tracker.reader(), &Vec::from_iter(named_commits)).await?;
    let describer = EntryDescriber {
        tracker,
        project: &project.name,
        commits: named_commits.into_iter().map(|stored| (stored.id, stored.commit)).collect(),
        incremental_runs: incremental_runs_at_ends(tracker, &project.name, &changes).await?,
    };
    let changes = changes.into_iter().map(|entry| describer.describe(entry)).collect();
    let setups = setups.into_iter().map(|entry| describer.describe(entry)).collect();

    let mut warnings = warnings::about_watch(tracker, project).await?;
    warnings.extend(warnings::about_failing_benchmarks(tracker, &mainline).await?);
    Ok(ChangeList { pending, changes, setups, warnings, next: None })
}

/// Finds positions on the mainline. Most lists end among the newest commits, so the index is built from the tip backwards,
/// and only as far as it is needed.
struct LazyPositions<'a> {
    not_indexed: &'a [CommitId],
    indexed: HashMap<CommitId, usize>,
}

impl LazyPositions<'_> {
    fn of(&mut self, commit: CommitId) -> Option<usize> {
        while !self.indexed.contains_key(&commit) {
            let last = self.not_indexed.split_off_last()?;
            self.indexed.insert(*last, self.not_indexed.len());
        }
        self.indexed.get(&commit).copied()
    }
}

/// Returns the newest changes before position `end`, and the new setups among the same commits.
async fn read_entries(
    tracker: &Tracker,
    project: &Project,
    commits: &[CommitId],
    end: usize,
    query: &ChangesQuery,
) -> Result<(Vec<ChangeEntry>, Vec<ChangeEntry>)> {
    let mut positions = LazyPositions { not_indexed: commits, indexed: HashMap::new() };
    let pattern = query.metric_name.as_deref().unwrap_or("*");
    let mut changes = ChangeEntries::default();
    let mut setups = ChangeEntries::default();
    for batch in commits.rchunks(COMMITS_PER_BATCH) {
        if changes.len() >= query.limit {
            changes.join_streams();
            if changes.count_before(end) >= query.limit {
                break;
            }
        }
        for stored in sql::ending_at(tracker.reader(), batch, pattern).await? {
            let (Some(from), Some(to)) = (positions.of(stored.from), positions.of(stored.to)) else { continue };
            // A failure belongs to no metric, so it is listed only if no metric is asked for.
            let is_wanted = stored.change.kind != ChangeKind::Failure || pattern == "*";
            if from < to && is_wanted && stored.stream.is_selected(&query.config, &query.machine) {
                let entries = if stored.change.kind == ChangeKind::Setup { &mut setups } else { &mut changes };
                entries.add(from, to, stored, &project.catalog);
            }
        }
    }
    changes.join_streams();
    let changes = Vec::from_iter(changes.into_before(end).take(query.limit));
    let oldest_position = match changes.last() {
        Some(oldest) if changes.len() == query.limit => oldest.to,
        _ => 0,
    };
    let setups = setups.into_before(end).take_while(|entry| entry.to >= oldest_position).take(query.limit);
    Ok((changes, setups.collect()))
}

fn is_watched(tracker: &Tracker, project: &str, change: &Change) -> bool {
    change.kind == ChangeKind::Failure || projects::is_watched(tracker, project, &change.metric_name, change.size())
}

/// Returns the runs at the ends of watched changes that were measured on incremental builds.
async fn incremental_runs_at_ends(
    tracker: &Tracker,
    project: &str,
    entries: &[ChangeEntry],
) -> Result<HashSet<(CommitId, Stream)>> {
    if !projects::has_build(tracker, project) {
        return Ok(HashSet::new());
    }
    let mut ends = Vec::new();
    for stored in entries.iter().flat_map(|entry| &entry.changes) {
        if stored.change.can_be_verified() && is_watched(tracker, project, &stored.change) {
            ends.extend([stored.from, stored.to]);
        }
    }
    runs::sql::incremental_runs(tracker.reader(), &ends).await
}

struct EntryDescriber<'a> {
    tracker: &'a Tracker,
    project: &'a str,
    commits: HashMap<CommitId, Commit>,
    incremental_runs: HashSet<(CommitId, Stream)>,
}

impl EntryDescriber<'_> {
    fn describe(&self, entry: ChangeEntry) -> ListedChange {
        let hash = |id: CommitId| self.commits[&id].hash.clone();
        let uncertainty = entry.uncertainty();
        let mut changes = entry.changes;
        let StoredChange { from, to, .. } = changes[0];
        changes.sort_by(|a, b| b.change.size().total_cmp(&a.change.size()).then(a.stream.cmp(&b.stream)));
        let largest = &changes[0];
        let watched = is_watched(self.tracker, self.project, &largest.change);
        let is_incremental = |commit| self.incremental_runs.contains(&(commit, largest.stream.clone()));
        let differs = changes.iter().flat_map(|StoredChange { stream, change, .. }| {
            change.differs.iter().map(move |part| format!("{part} in {stream}"))
        });
        ListedChange {
            from: hash(from),
            to: hash(to),
            subject: self.commits[&to].subject.clone(),
            between: entry.to - entry.from - 1,
            metric_name: largest.change.metric_name.clone(),
            change: largest.change.change,
            verdict: largest.change.verdict,
            watched,
            unverified: watched
                && largest.change.can_be_verified()
                && (is_incremental(largest.from) || is_incremental(largest.to)),
            kind: largest.change.kind,
            uncertainty,
            reverts: changes.iter().find_map(|stored| stored.change.reverts).map(hash),
            reverted_by: changes.iter().find_map(|stored| stored.change.reverted_by).map(hash),
            differs: differs.collect(),
            cause: None,
            benchmarks: changes.into_iter().flat_map(benchmarks_of).collect(),
        }
    }
}

fn benchmarks_of(stored: StoredChange) -> impl Iterator<Item = StreamBenchmarkChange> {
    let Stream { config, machine } = stored.stream;
    let benchmarks = stored.change.benchmarks.into_iter();
    benchmarks.map(move |moved| StreamBenchmarkChange { moved, config: config.clone(), machine: machine.clone() })
}
