//! The changes grouped by commit, each commit with its triage.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use anyhow::Result;

use super::sql;
use crate::model::{ChangeKind, ProjectId, Triage, TriageState};
use crate::protocol::ListedChange;
use crate::tracker::changes::{self, ChangesQuery};
use crate::tracker::context::Tracker;
use crate::tracker::{commits, history, projects};

/// The first batch reads this many changes for each commit of the page.
const CHANGES_PER_COMMIT: usize = 6;
/// If that does not fill the page, further batches are read. They double in size until they reach this size.
const FULL_BATCH: usize = 1000;
const MOST_BATCHES: usize = 20;
/// A change may once have been placed this many commits beyond its present uncertainty.
const EXTRA_REACH_COMMITS: usize = 3;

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
}

impl ChangedCommit {
    /// The most important change.
    pub(crate) fn lead(&self) -> &ListedChange {
        &self.changes[0]
    }

    /// This is greater for a commit that should be looked at sooner. New commits come first, then watched changes, then
    /// regressions, and then larger changes. Changes that are not watched are all equal.
    pub(crate) fn urgency(&self) -> impl PartialOrd + use<> {
        let lead = self.lead();
        let largest_move = lead.benchmarks.iter().map(|row| row.moved.size()).fold(0.0, f64::max);
        let size = lead.change.map_or(largest_move, f64::abs);
        let importance = if lead.watched { Some((lead.regressed_benchmarks() > 0, size)) } else { None };
        (self.triage.state == TriageState::New, importance)
    }
}

/// Groups the changes by commit, in the order in which the commits first appear. In each group, a failure comes first,
/// then watched changes, and among them regressions.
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
        group.sort_by_key(|change| {
            Reverse((change.kind == ChangeKind::Failure, change.watched, change.regressed_benchmarks() > 0))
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
    let sources = triage_sources(tracker, project, &groups).await?;
    let triage = sql::by_hashes(tracker.reader(), project, &Vec::from_iter(sources.iter().map(String::as_str))).await?;
    let mut commits = Vec::new();
    for (changes, source) in groups.into_iter().zip(sources) {
        if let Some(triage) = triage.get(&source) {
            commits.push(ChangedCommit { triage: Triage { commit: changes[0].to.clone(), ..triage.clone() }, changes });
        }
    }
    Ok(commits)
}

/// Returns for each group the hash of the commit whose triage it shows, which is usually its own commit.
///
/// Later runs can move the end of a drift, or a small step, to another commit. Its triage then moves with it: such a change
/// takes the triage of a nearby commit that has no changes left, unless it has triage of its own.
async fn triage_sources(tracker: &Tracker, project: ProjectId, groups: &[Vec<ListedChange>]) -> Result<Vec<String>> {
    let leads = Vec::from_iter(groups.iter().map(|group| &group[0]));
    let mut sources = Vec::from_iter(leads.iter().map(|lead| lead.to.clone()));
    let may_have_moved = |lead: &ListedChange| lead.kind == ChangeKind::Drift || lead.uncertainty > 0;
    if !leads.iter().any(|lead| may_have_moved(lead)) {
        return Ok(sources);
    }
    let mut without_changes = sql::triaged_commits(tracker.reader(), project).await?;
    let triaged = HashSet::<String>::from_iter(without_changes.values().cloned());
    for stored in
        changes::sql::ending_at(tracker.reader(), &Vec::from_iter(without_changes.keys().copied()), "*").await?
    {
        without_changes.remove(&stored.to);
    }
    let mainline = commits::cached_mainline(tracker, project).await?;
    for (lead, source) in leads.into_iter().zip(&mut sources) {
        if without_changes.is_empty() || !may_have_moved(lead) || triaged.contains(&lead.to) {
            continue;
        }
        let end = commits::position_of_cursor(tracker, project, &mainline, &lead.to).await?;
        let reach = lead.uncertainty + EXTRA_REACH_COMMITS;
        let nearby = &mainline[end.saturating_sub(lead.between + reach)..mainline.len().min(end + reach + 1)];
        if let Some(hash) = nearby.iter().rev().find_map(|id| without_changes.get(id)) {
            source.clone_from(hash);
        }
    }
    Ok(sources)
}
