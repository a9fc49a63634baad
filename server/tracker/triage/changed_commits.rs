//! The changes grouped by commit, each commit with its triage.

use std::cmp::Reverse;
use std::collections::HashMap;

use anyhow::Result;

use super::{moved, sql};
use crate::model::{ChangeKind, ProjectId, Triage, TriageState, Verdict};
use crate::protocol::ListedChange;
use crate::tracker::changes::ChangesQuery;
use crate::tracker::context::Tracker;
use crate::tracker::{history, projects};

/// The first batch reads this many changes for each commit of the page.
const CHANGES_PER_COMMIT: usize = 6;
/// If that does not fill the page, further batches are read. They double in size until they reach this size.
const FULL_BATCH: usize = 1000;
const MOST_BATCHES: usize = 20;

pub(crate) struct TriageQuery {
    /// Here, its `limit` counts commits.
    pub changes: ChangesQuery,
    pub state: Option<TriageState>,
    pub only_watched: bool,
}

#[derive(Default)]
pub(crate) struct ChangedCommits {
    pub pending: i64,
    /// The newest commit comes first.
    pub commits: Vec<ChangedCommit>,
    pub setups: Vec<ListedChange>,
    /// The `until` of the next page.
    pub older: Option<String>,
    pub warnings: Vec<String>,
}

pub(crate) struct ChangedCommit {
    /// There is at least one change, and the most important comes first.
    pub changes: Vec<ListedChange>,
    pub triage: Triage,
    /// The hash of the commit that holds the triage. It stays the same when later runs move the changes.
    pub triaged_commit: String,
}

impl ChangedCommit {
    /// The most important change.
    pub(crate) fn lead(&self) -> &ListedChange {
        &self.changes[0]
    }

    /// This is greater for a commit that should be looked at sooner. New commits come first, then watched changes, and
    /// then regressions by their size. A regression that was reverted counts as none.
    pub(crate) fn urgency(&self) -> impl PartialOrd + use<> {
        let lead = self.lead();
        let regression = if lead.reverted_by.is_none() { size_of_regression(lead) } else { 0.0 };
        (self.triage.state == TriageState::New, lead.watched, regression)
    }
}

/// Returns the size of the largest regression of a benchmark, or 0 if there is none. A failure is larger than any other.
fn size_of_regression(change: &ListedChange) -> f64 {
    let regressed = change.benchmarks.iter().filter(|row| row.moved.delta.verdict == Verdict::Regressed);
    regressed.map(|row| row.moved.size()).fold(0.0, f64::max)
}

/// Groups the changes by commit, in the order in which the commits first appear. In each group, a failure comes first,
/// then watched changes, and among them the large regressions. Those keep their order, in which steady metrics come first.
fn group_by_commit(changes: Vec<ListedChange>) -> Vec<Vec<ListedChange>> {
    let mut groups: Vec<Vec<ListedChange>> = Vec::new();
    let mut indices = HashMap::new();
    for change in changes {
        let index = *indices.entry(change.to.clone()).or_insert(groups.len());
        if index == groups.len() {
            groups.push(Vec::new());
        }
        groups[index].push(change);
    }
    for group in &mut groups {
        let largest = group.iter().map(size_of_regression).fold(0.0, f64::max);
        group.sort_by_cached_key(|change| {
            let size = size_of_regression(change);
            Reverse((change.kind == ChangeKind::Failure, change.watched, size > 0.0, size >= largest / 2.0))
        });
    }
    groups
}

pub(crate) async fn changed_commits(tracker: &Tracker, project: &str, query: &TriageQuery) -> Result<ChangedCommits> {
    let project = projects::get(tracker, project).await?;
    let page_size = query.changes.limit;
    let mut page = ChangedCommits::default();
    let mut batch =
        ChangesQuery { limit: FULL_BATCH.min(CHANGES_PER_COMMIT * (page_size + 1)), ..query.changes.clone() };
    for _ in 0..MOST_BATCHES {
        let list = history::list_changes(tracker, &project, &batch).await?;
        let is_cut_short = list.changes.len() >= batch.limit;
        let mut groups = group_by_commit(list.changes);
        // The last commit may have further changes, so the next batch starts with that commit.
        page.older = if is_cut_short { groups.pop().map(|group| group[0].to.clone()) } else { None };
        let is_filled_by_one_commit = is_cut_short && groups.is_empty();
        if batch.limit < FULL_BATCH || is_filled_by_one_commit {
            batch.limit *= 2;
        }
        page.pending = list.pending;
        page.warnings = list.warnings;
        page.setups.extend(list.setups);
        for commit in add_triage(tracker, project.id, groups).await? {
            if query.state.is_none_or(|state| state == commit.triage.state)
                && (commit.lead().watched || !query.only_watched)
            {
                page.commits.push(commit);
            }
        }
        if page.older.is_none() || page.commits.len() >= page_size {
            break;
        }
        batch.until = page.older.clone();
    }
    if let Some(first_of_next_page) = page.commits.get(page_size) {
        page.older = Some(first_of_next_page.triage.commit.clone());
    }
    page.commits.truncate(page_size);
    page.setups.dedup_by(|a, b| a.from == b.from && a.to == b.to);
    Ok(page)
}

async fn add_triage(
    tracker: &Tracker,
    project: ProjectId,
    groups: Vec<Vec<ListedChange>>,
) -> Result<Vec<ChangedCommit>> {
    let mut movable = Vec::new();
    for change in groups.iter().flatten().filter(|change| moved::may_move(change.kind, change.uncertainty)) {
        movable.push(change.to.as_str());
    }
    let sources = moved::triage_sources(tracker, project, &movable).await?;
    let source_of = |hash: &String| sources.get(hash).map_or(hash, |source| &source.commit.hash).clone();
    let sources = Vec::from_iter(groups.iter().map(|group| source_of(&group[0].to)));
    let triage = sql::by_hashes(tracker.reader(), project, &Vec::from_iter(sources.iter().map(String::as_str))).await?;
    let mut commits = Vec::new();
    for (changes, source) in groups.into_iter().zip(sources) {
        if let Some(triage) = triage.get(&source) {
            let triage = Triage { commit: changes[0].to.clone(), ..triage.clone() };
            commits.push(ChangedCommit { changes, triage, triaged_commit: source });
        }
    }
    Ok(commits)
}
