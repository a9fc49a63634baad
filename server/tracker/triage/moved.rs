//! Later runs can move the end of a drift, or a small step, to another commit. Its triage stays stored with the commit
//! where it was first set, and is shown and edited at the commit where the change is now.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use anyhow::Result;

use super::sql;
use crate::model::{ChangeKind, CommitId, ProjectId};
use crate::tracker::changes::{self, StoredChange};
use crate::tracker::commits::{self, StoredCommit};
use crate::tracker::context::Tracker;

/// A change may once have been placed this many commits beyond its present uncertainty.
const EXTRA_REACH_COMMITS: usize = 3;

pub(super) fn may_move(kind: ChangeKind, uncertainty: usize) -> bool {
    kind == ChangeKind::Drift || uncertainty > 0
}

/// Returns, for those of the commits with these `hashes` whose changes have moved there, the commit that holds their
/// triage. That is a nearby commit which has triage, but no changes left.
pub(super) async fn triage_sources(
    tracker: &Tracker,
    project: ProjectId,
    hashes: &[&str],
) -> Result<HashMap<String, StoredCommit>> {
    let db = tracker.reader();
    let mut sources = HashMap::new();
    if hashes.is_empty() {
        return Ok(sources);
    }
    let triaged = sql::triaged_commits(db, project).await?;
    let mut without_changes = BTreeSet::from_iter(triaged.keys().copied());
    for stored in changes::sql::ending_at(db, &Vec::from_iter(triaged.keys().copied()), "*").await? {
        without_changes.remove(&stored.to);
    }
    if without_changes.is_empty() {
        return Ok(sources);
    }
    let mut untriaged = BTreeMap::new();
    for hash in BTreeSet::from_iter(hashes) {
        let stored = commits::sql::by_hash(db, project, hash).await?;
        untriaged.extend(stored.filter(|stored| !triaged.contains_key(&stored.id)).map(|stored| (stored.id, *hash)));
    }
    let mut changes_at: BTreeMap<CommitId, Vec<StoredChange>> = BTreeMap::new();
    for stored in changes::sql::ending_at(db, &Vec::from_iter(untriaged.keys().copied()), "*").await? {
        changes_at.entry(stored.to).or_default().push(stored);
    }
    let mainline = commits::cached_mainline(tracker, project).await?;
    for (commit, changes) in changes_at {
        let is_movable = |stored: &&StoredChange| may_move(stored.change.kind, stored.change.uncertainty);
        // A regression that is certainly this commit's own must not inherit a state such as `expected`.
        if changes.iter().any(|stored| !is_movable(&stored) && stored.change.has_regressed()) {
            continue;
        }
        let source = changes.iter().filter(is_movable).find_map(|stored| {
            let reach = stored.change.uncertainty + EXTRA_REACH_COMMITS;
            let start = (mainline.position(stored.from)? + 1).saturating_sub(reach);
            let end = mainline.len().min(mainline.position(commit)? + reach + 1);
            mainline.get(start..end)?.iter().rfind(|id| without_changes.contains(id))
        });
        if let Some(&source) = source {
            sources.insert(untriaged[&commit].to_owned(), commits::commit_by_id(db, source).await?);
        }
    }
    Ok(sources)
}
