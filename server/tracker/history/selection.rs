//! Which commits a page lists: those of a branch, those that match a search, or those between two others.

use std::collections::HashSet;

use anyhow::Result;

use crate::model::{Commit, CommitId, ProjectId};
use crate::tracker::commits::{self, Mainline, StoredCommit};
use crate::tracker::comparisons::LoadedComparison;
use crate::tracker::context::Tracker;
use crate::tracker::projects::Project;

/// How far a branch is followed back towards the mainline.
const MOST_BRANCH_COMMITS: usize = 250;
const LISTED_BRANCHES: usize = 50;
const LISTED_IN_RANGE: usize = 50;
pub(crate) const MOST_PAGE_COMMITS: usize = 5000;

pub(crate) struct HistoryQuery {
    pub metric_name: Option<String>,
    pub branch: Option<String>,
    /// A part of a subject or an author, or the start of a hash.
    pub search: Option<String>,
    pub skip: usize,
    pub limit: usize,
}

/// The history that leads to a commit: a part of the mainline, followed by the commits of a branch.
struct Lineage<'a> {
    shared: &'a [CommitId],
    own: Vec<CommitId>,
}

async fn lineage<'a>(
    tracker: &Tracker,
    project: ProjectId,
    mainline: &'a Mainline,
    tip: &StoredCommit,
) -> Result<Lineage<'a>> {
    let mut lineage = Lineage { shared: &[], own: Vec::new() };
    let mut next = Some(tip.clone());
    while let Some(current) = next
        && lineage.own.len() < MOST_BRANCH_COMMITS
        && !lineage.own.contains(&current.id)
    {
        if let Some(position) = mainline.position(current.id) {
            lineage.shared = &mainline[..=position];
            break;
        }
        lineage.own.push(current.id);
        next = if current.commit.parent.is_some() {
            commits::parent_of(tracker, project, &current).await?
        } else {
            let earlier = commits::sql::earlier_on_branch(tracker.reader(), current.id).await?;
            commits::commits_by_id(tracker.reader(), earlier.as_slice()).await?.pop()
        };
    }
    lineage.own.reverse();
    Ok(lineage)
}

pub(super) struct PageCommits {
    /// The whole history of the chosen branch, oldest first.
    pub history: Vec<CommitId>,
    /// The positions in `history` of the commits on the page, ascending.
    pub positions: Vec<usize>,
    pub has_older: bool,
    /// Whether the chosen branch is the tracked branch.
    pub is_tracked: bool,
}

pub(super) async fn select_commits(tracker: &Tracker, project: &Project, query: &HistoryQuery) -> Result<PageCommits> {
    let mainline = commits::cached_mainline(tracker, project.id).await?;
    let other_branch = query.branch.as_ref().filter(|&branch| project.branch.as_ref() != Some(branch));
    let (history, first_shown) = match other_branch {
        Some(branch) => {
            let tip = commits::resolve(tracker, project, &mainline, branch).await?;
            let Lineage { shared, own } = lineage(tracker, project.id, &mainline, &tip).await?;
            // A branch is shown down to the commit that it started from.
            ([shared, &own].concat(), shared.len().saturating_sub(1))
        }
        None => (mainline.to_vec(), 0),
    };
    let matches = match &query.search {
        Some(text) => {
            Some(HashSet::<CommitId>::from_iter(commits::sql::search(tracker.reader(), project.id, text).await?))
        }
        None => None,
    };
    let is_match = |&position: &usize| matches.as_ref().is_none_or(|matches| matches.contains(&history[position]));
    let mut newest_first = (first_shown..history.len()).rev().filter(is_match).skip(query.skip);
    let mut positions = Vec::from_iter(newest_first.by_ref().take(query.limit));
    positions.reverse();
    let has_older = newest_first.next().is_some();
    Ok(PageCommits { history, positions, has_older, is_tracked: other_branch.is_none() })
}

/// Lists the tracked branch, then the latest branches that have commits, and then the other followed branches.
pub(super) async fn branch_names(tracker: &Tracker, project: &Project) -> Result<Vec<String>> {
    let Some(tracked) = &project.branch else { return Ok(Vec::new()) };
    let mut names = vec![tracked.clone()];
    names.extend(commits::sql::other_branches(tracker.reader(), project.id, tracked, LISTED_BRANCHES).await?);
    let mut followed = commits::sql::followed_branches(tracker.reader(), project.id).await?;
    followed.retain(|name, _| !names.contains(name));
    names.extend(followed.into_keys().take(LISTED_BRANCHES));
    Ok(names)
}

/// The commits after the older side of a comparison, up to and including the newer side.
pub(crate) struct CommitRange {
    pub count: usize,
    /// Only the newest few are listed.
    pub commits: Vec<Commit>,
    /// Whether `from` is the newer side.
    pub is_reversed: bool,
}

/// Returns the two commits of a comparison, and the range between them if one descends from the other.
pub(crate) async fn commit_range(
    tracker: &Tracker,
    comparison: &LoadedComparison,
) -> Result<([Commit; 2], Option<CommitRange>)> {
    let selected = &comparison.selected;
    let both = [selected.from.commit.clone(), selected.to.commit.clone()];
    for (older, newer, is_reversed) in [(&selected.from, &selected.to, false), (&selected.to, &selected.from, true)] {
        let Lineage { shared, own } = lineage(tracker, selected.project.id, &selected.mainline, newer).await?;
        let newest_first = || own.iter().rev().chain(shared.iter().rev()).copied();
        let Some(count) = newest_first().position(|id| id == older.id) else { continue };
        let listed = Vec::from_iter(newest_first().take(count.min(LISTED_IN_RANGE)));
        let commits =
            commits::commits_by_id(tracker.reader(), &listed).await?.into_iter().map(|stored| stored.commit).collect();
        return Ok((both, Some(CommitRange { count, commits, is_reversed })));
    }
    Ok((both, None))
}
