//! Triage: the state and the note that people give the changes at a commit.

mod changed_commits;
mod moved;
pub(super) mod sql;

use std::collections::HashSet;

use anyhow::Result;
pub(crate) use changed_commits::{ChangedCommit, ChangedCommits, TriageQuery, changed_commits};

use super::auth::Principal;
use super::context::{Tracker, check_name};
use super::{commits, projects};
use crate::model::{ErrorCode, Scope, Triage};
use crate::protocol::TriageRequest;

pub(crate) const TRIAGED_AT_ONCE: usize = 1000;

/// Sets all the commits of the request or none of them, and returns the triage that they have now.
pub(crate) async fn set_triage(
    tracker: &Tracker,
    principal: Principal,
    project: &str,
    request: TriageRequest,
) -> Result<Vec<Triage>> {
    let project = projects::get(tracker, project).await?;
    principal.authorize(project.id, Scope::Triage)?;
    let note = request.note.as_deref().map(str::trim);
    // An empty note removes the stored note.
    if note != Some("") {
        check_name("note", request.note.as_deref())?;
    }
    if !(1..=TRIAGED_AT_ONCE).contains(&request.commits.len()) {
        return Err(ErrorCode::Invalid.with_message(format!("commits: choose from 1 to {TRIAGED_AT_ONCE} of them")));
    }
    if request.state.is_none() && note.is_none() {
        return Err(ErrorCode::Invalid.with_message("state, note: give one of them, or both"));
    }
    let mainline = commits::cached_mainline(tracker, project.id).await?;
    let mut chosen = Vec::new();
    for revision in &request.commits {
        check_name("commits", Some(revision))?;
        chosen.push(commits::resolve(tracker, &project, &mainline, revision.trim()).await?);
    }

    let hashes = Vec::from_iter(chosen.iter().map(|stored| stored.commit.hash.as_str()));
    let sources = moved::triage_sources(tracker, project.id, &hashes).await?;
    let holders = Vec::from_iter(chosen.iter().map(|stored| sources.get(&stored.commit.hash).unwrap_or(stored)));
    let (transaction, _) = projects::lock(tracker, project.id).await?;
    for stored in &holders {
        sql::set(&transaction, project.id, stored.id, request.state, note, tracker.now()).await?;
    }
    transaction.commit().await?;

    let holders = Vec::from_iter(holders.iter().map(|stored| stored.commit.hash.as_str()));
    let mut current = sql::by_hashes(tracker.reader(), project.id, &holders).await?;
    if project.is_private && !principal.has(Scope::Read) {
        // This principal may not read the notes that others have written.
        for triage in current.values_mut() {
            triage.note = note.unwrap_or_default().into();
        }
    }
    let mut answered = HashSet::new();
    let pairs = hashes.into_iter().zip(holders).filter(|(hash, _)| answered.insert(*hash));
    Ok(pairs
        .filter_map(|(hash, holder)| Some(Triage { commit: hash.into(), ..current.get(holder)?.clone() }))
        .collect())
}

/// Lists all the triage that has been set in the project, the latest first.
pub(crate) async fn list_triage(tracker: &Tracker, project: &str) -> Result<Vec<Triage>> {
    sql::all(tracker.reader(), projects::get(tracker, project).await?.id).await
}
