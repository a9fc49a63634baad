//! Which commits a page lists: those of a branch, those that match a search, or those between two others.

use std::borrow::Cow;
use std::collections::HashSet;

use anyhow::Result;

use super::Service;
use super::compare::Sides;
use crate::model::Commit;
use crate::store::{Project, StoredCommit};

/// How far a branch is followed back towards the tracked one.
const BRANCH_COMMITS: usize = 250;
const LISTED_BRANCHES: usize = 50;
const LISTED_IN_RANGE: usize = 50;
pub(crate) const MOST_PAGE_COMMITS: usize = 5000;

pub(crate) struct HistoryQuery {
    pub metric_name: Option<String>,
    pub branch: Option<String>,
    /// Part of a subject or an author, or the start of a hash.
    pub search: Option<String>,
    pub skip: usize,
    pub limit: usize,
}

pub(super) struct Selection {
    /// The history of the branch at hand, oldest first.
    pub line: Vec<i64>,
    /// Those of the page's commits in it, ascending.
    pub positions: Vec<usize>,
    pub has_older: bool,
    pub is_tracked: bool,
}

/// The commits after the older side of a comparison, up to the newer one.
pub(crate) struct CommitRange {
    pub count: usize,
    /// The newest few.
    pub commits: Vec<Commit>,
    /// Whether `from` is the newer.
    pub is_reversed: bool,
}

impl Service {
    /// The line that leads to `tip`, and how many of its commits are the tracked branch's.
    async fn lineage<'a>(
        &self,
        project: &Project,
        line: &'a [i64],
        tip: &StoredCommit,
    ) -> Result<(Cow<'a, [i64]>, usize)> {
        let (mut own, mut next) = (Vec::new(), Some(tip.clone()));
        while let Some(current) = next.filter(|next| own.len() < BRANCH_COMMITS && !own.contains(&next.id)) {
            if let Some(position) = line.iter().rposition(|&id| id == current.id) {
                own.reverse();
                let shared = &line[..=position];
                return Ok((if own.is_empty() { shared.into() } else { [shared, &own].concat().into() }, shared.len()));
            }
            own.push(current.id);
            next = match &current.commit.parent {
                Some(_) => self.parent_of(project, &current).await?,
                None => self.store.commits(self.store.earlier_on_branch(current.id).await?.as_slice()).await?.pop(),
            };
        }
        own.reverse();
        Ok((own.into(), 0))
    }

    pub(super) async fn select(&self, project: &Project, query: &HistoryQuery) -> Result<Selection> {
        let (mut line, mut first) = (self.store.line(project.id).await?, 0);
        let branch = query.branch.as_ref().filter(|branch| project.branch.as_ref() != Some(branch));
        if let Some(branch) = branch {
            let tip = self.resolve(project, &line, branch).await?;
            let (own, shared) = self.lineage(project, &line, &tip).await?;
            // A branch is shown down to the commit that it started from.
            (line, first) = (own.into_owned(), shared.saturating_sub(1));
        }
        let found: Option<HashSet<i64>> = match &query.search {
            Some(text) => Some(self.store.search_commits(project.id, text).await?.into_iter().collect()),
            None => None,
        };
        let is_found = |position: &usize| found.as_ref().is_none_or(|found| found.contains(&line[*position]));
        let mut newest = (first..line.len()).rev().filter(is_found).skip(query.skip);
        let mut positions = Vec::from_iter(newest.by_ref().take(query.limit));
        positions.reverse();
        let has_older = newest.next().is_some();
        Ok(Selection { line, positions, has_older, is_tracked: branch.is_none() })
    }

    /// The tracked branch, the followed ones, and the latest that runs were sent for.
    pub(super) async fn branch_names(&self, project: &Project) -> Result<Vec<String>> {
        let Some(tracked) = &project.branch else { return Ok(Vec::new()) };
        let mut names = vec![tracked.clone()];
        names.extend(self.store.other_branches(project.id, tracked, LISTED_BRANCHES).await?);
        let followed = self.store.branches(project.id).await?.into_keys().filter(|name| !names.contains(name));
        names.extend(Vec::from_iter(followed.take(LISTED_BRANCHES)));
        Ok(names)
    }

    /// The two commits, and the range between them if one descends from the other.
    pub(crate) async fn range(&self, sides: &Sides) -> Result<([Commit; 2], Option<CommitRange>)> {
        let (Sides { project, line, commits: [from, to], .. }, mut range) = (sides, None);
        for (older, newer, is_reversed) in [(from, to, false), (to, from, true)] {
            let (lineage, _) = self.lineage(project, line, newer).await?;
            if let Some(position) = lineage.iter().rposition(|&id| id == older.id) {
                let newest = Vec::from_iter(lineage[position + 1..].iter().rev().take(LISTED_IN_RANGE).copied());
                let commits = self.store.commits(&newest).await?.into_iter().map(|stored| stored.commit).collect();
                range = Some(CommitRange { count: lineage.len() - position - 1, commits, is_reversed });
                break;
            }
        }
        Ok(([from.commit.clone(), to.commit.clone()], range))
    }
}
