//! The changes by commit, and what people have decided about them.

use std::collections::{HashMap, HashSet};

use anyhow::Result;

use super::{ChangesQuery, Principal, Service, check_name};
use crate::model::{ChangeKind, ErrorCode, Scope, Triage, TriageState};
use crate::protocol::{ListedChange, TriageRequest};
use crate::store::{Decision, Project};

pub(crate) const TRIAGED_AT_ONCE: usize = 1000;
/// How many changes are read for each commit of a page. Where that does not fill it, more are read, so many times.
const CHANGES_PER_COMMIT: usize = 6;
const WINDOW: usize = 1000;
const WINDOWS: usize = 20;
/// How far beyond its present doubt a change may once have been placed.
const SHIFT_COMMITS: usize = 3;

pub(crate) struct TriageQuery {
    /// Its `limit` counts commits.
    pub changes: ChangesQuery,
    pub state: Option<TriageState>,
    pub only_watched: bool,
}

#[derive(Default)]
pub(crate) struct ChangedCommits {
    pub pending: i64,
    /// Newest first.
    pub commits: Vec<ChangedCommit>,
    pub setups: Vec<ListedChange>,
    /// The `until` of the next page.
    pub older: Option<String>,
    pub warnings: Vec<String>,
}

pub(crate) struct ChangedCommit {
    /// The one that matters most comes first. There is at least one.
    pub changes: Vec<ListedChange>,
    pub triage: Triage,
}

/// Watched ones come first, and among them regressions.
fn weight(change: &ListedChange) -> (bool, bool) {
    (change.watched, change.regressed_benchmarks() > 0)
}

impl ChangedCommit {
    pub(crate) fn lead(&self) -> &ListedChange {
        &self.changes[0]
    }

    /// Greater for what should be looked at sooner. Among watched changes that is the larger; the rest are equal.
    pub(crate) fn urgency(&self) -> impl PartialOrd + use<> {
        let lead = self.lead();
        let largest = lead.benchmarks.iter().map(|row| row.moved.size()).fold(0.0, f64::max);
        let size = lead.change.map_or(largest, f64::abs);
        (self.triage.state == TriageState::New, lead.watched.then_some((lead.regressed_benchmarks() > 0, size)))
    }
}

/// The changes of each commit, in the order in which the commits first appear.
fn by_commit(changes: Vec<ListedChange>) -> Vec<Vec<ListedChange>> {
    let (mut groups, mut places) = (Vec::<Vec<ListedChange>>::new(), HashMap::new());
    for change in changes {
        let place = *places.entry(change.to.clone()).or_insert(groups.len());
        groups.resize_with(places.len(), Vec::new);
        groups[place].push(change);
    }
    groups.iter_mut().for_each(|group| group.sort_by_key(|change| std::cmp::Reverse(weight(change))));
    groups
}

impl Service {
    pub(crate) async fn changed_commits(&self, project: &str, query: &TriageQuery) -> Result<ChangedCommits> {
        let (stored, wanted) = (self.project(project).await?, query.changes.limit);
        let (mut page, mut window) = (
            ChangedCommits::default(),
            ChangesQuery { limit: WINDOW.min(CHANGES_PER_COMMIT * (wanted + 1)), ..query.changes.clone() },
        );
        for _ in 0..WINDOWS {
            let list = self.changes(project, &window).await?;
            let is_cut = list.changes.len() >= window.limit;
            let mut groups = by_commit(list.changes);
            // The last commit's changes may go on, so the next window starts with it.
            page.older = groups.pop_if(|_| is_cut).map(|group| group[0].to.clone());
            window.limit *= if window.limit < WINDOW || (groups.is_empty() && is_cut) { 2 } else { 1 };
            (page.pending, page.warnings) = (list.pending, list.warnings);
            page.setups.extend(list.setups);
            let commits = self.with_triage(&stored, groups).await?.into_iter();
            page.commits.extend(commits.filter(|commit| {
                query.state.is_none_or(|state| state == commit.triage.state)
                    && (commit.lead().watched || !query.only_watched)
            }));
            if page.older.is_none() || page.commits.len() >= wanted {
                break;
            }
            window.until = page.older.clone();
        }
        if let Some(next) = page.commits.drain(wanted.min(page.commits.len())..).next() {
            page.older = Some(next.triage.commit);
        }
        page.setups.dedup_by(|a, b| (&a.from, &a.to) == (&b.from, &b.to));
        Ok(page)
    }

    async fn with_triage(&self, project: &Project, groups: Vec<Vec<ListedChange>>) -> Result<Vec<ChangedCommit>> {
        let mut sources = Vec::from_iter(groups.iter().map(|group| group[0].to.clone()));
        self.follow_moved_changes(project, &groups, &mut sources).await?;
        let triage = self.store.triage_of(project.id, &Vec::from_iter(sources.iter().map(String::as_str))).await?;
        let commit = |(changes, source): (Vec<ListedChange>, String)| {
            Some(ChangedCommit {
                triage: Triage { commit: changes[0].to.clone(), ..triage.get(&source)?.clone() },
                changes,
            })
        };
        Ok(groups.into_iter().zip(sources).filter_map(commit).collect())
    }

    /// Further runs can shift the end of a drift or the place of a small step. Such a change takes the triage of a
    /// commit within its reach that is left without changes, unless it has its own.
    async fn follow_moved_changes(
        &self,
        project: &Project,
        groups: &[Vec<ListedChange>],
        sources: &mut [String],
    ) -> Result<()> {
        let may_move = |lead: &ListedChange| lead.kind == ChangeKind::Drift || lead.uncertainty > 0;
        if !groups.iter().any(|group| may_move(&group[0])) {
            return Ok(());
        }
        let (mut left, line) = (self.store.triaged_commits(project.id).await?, self.store.line(project.id).await?);
        let own = HashSet::<String>::from_iter(left.values().cloned());
        for stored in self.store.changes(&Vec::from_iter(left.keys().copied()), "*").await? {
            left.remove(&stored.to);
        }
        for (lead, source) in groups.iter().map(|group| &group[0]).zip(sources) {
            if !left.is_empty() && may_move(lead) && !own.contains(source) {
                let (end, reach) = (self.place_of(project, &line, &lead.to).await?, lead.uncertainty + SHIFT_COMMITS);
                let near = &line[end.saturating_sub(lead.between + reach)..line.len().min(end + reach + 1)];
                near.iter().rev().find_map(|id| left.get(id)).into_iter().for_each(|hash| source.clone_from(hash));
            }
        }
        Ok(())
    }

    /// Sets all of the request's commits or none, and returns what they have now.
    pub(crate) async fn set_triage(
        &self,
        principal: Principal,
        project: &str,
        request: TriageRequest,
    ) -> Result<Vec<Triage>> {
        let project = self.project(project).await?;
        principal.writer(project.id, Scope::Triage)?;
        let (state, note) = (request.state, request.note.as_deref().map(str::trim));
        check_name("note", request.note.as_ref().filter(|_| note != Some("")))?;
        if !(1..=TRIAGED_AT_ONCE).contains(&request.commits.len()) {
            return Err(ErrorCode::Invalid.with_message(format!("commits: choose from 1 to {TRIAGED_AT_ONCE} of them")));
        } else if state.is_none() && note.is_none() {
            return Err(ErrorCode::Invalid.with_message("state, note: give one of them, or both"));
        }
        let (mut decisions, mut hashes, line) = (Vec::new(), Vec::new(), self.store.line(project.id).await?);
        for revision in &request.commits {
            check_name("commits", Some(revision))?;
            let stored = self.resolve(&project, &line, revision.trim()).await?;
            decisions.push(Decision { commit: stored.id, state, note });
            hashes.push(stored.commit.hash);
        }
        self.store.set_triage(project.id, &decisions).await?;
        let mut now = self.store.triage_of(project.id, &Vec::from_iter(hashes.iter().map(String::as_str))).await?;
        if project.is_private && !principal.has(Scope::Read) {
            now.values_mut().for_each(|triage| triage.note = note.unwrap_or_default().into());
        }
        Ok(hashes.iter().filter_map(|hash| now.remove(hash)).collect())
    }

    /// All that has been set in the project, the latest first.
    pub(crate) async fn triage(&self, project: &str) -> Result<Vec<Triage>> {
        self.store.triage(self.project(project).await?.id).await
    }
}
