//! Telling a merged pull request that it has caused a regression.

use std::collections::BTreeMap;

use anyhow::Result;
use jiff::SignedDuration;

use super::outcome::StepOutcome;
use super::sql;
use super::webhook::github_repository;
use crate::model::{BotReply, BotTask, ProjectId, TriageState, Verdict};
use crate::protocol::ListedChange;
use crate::report::bot as texts;
use crate::tracker::changes::ChangesQuery;
use crate::tracker::context::Tracker;
use crate::tracker::{commits, history, projects, queue, triage};

/// Older commits are not announced, so that importing a history does not flood old pull requests.
const OLDEST_ANNOUNCED: SignedDuration = SignedDuration::from_hours(7 * 24);
const CHANGES_READ: usize = 1000;

/// An announcement blames the commit's author, so the commit must be beyond doubt.
fn is_to_blame(change: &ListedChange) -> bool {
    let is_one_commit = change.kind.has_one_cause() && change.between == 0 && change.uncertainty == 0;
    let involves_revert = change.reverted_by.is_some() || change.reverts.is_some();
    is_one_commit && change.watched && !change.unverified && change.verdict == Verdict::Regressed && !involves_revert
}

/// This names both the task and its comment, so a commit is announced once however often it is found.
fn announcement_name(hash: &str) -> String {
    format!("regression {hash}")
}

pub(crate) async fn find_announcements(tracker: &Tracker, name: &str) -> Result<()> {
    let project = projects::get(tracker, name).await?;
    let list =
        history::list_changes(tracker, &project, &ChangesQuery { limit: CHANGES_READ, ..ChangesQuery::default() })
            .await?;
    // The changes in the commit's other configs may be yet to come.
    if queue::sql::pending_work(tracker.reader(), project.id).await?.new_runs > 0 {
        return Ok(());
    }
    let mut by_commit: BTreeMap<&str, Vec<&ListedChange>> = BTreeMap::new();
    for change in list.changes.iter().filter(|change| is_to_blame(change)) {
        by_commit.entry(&change.to).or_default().push(change);
    }
    let triage =
        triage::sql::by_hashes(tracker.reader(), project.id, &Vec::from_iter(by_commit.keys().copied())).await?;
    for (hash, changes) in by_commit {
        let time =
            commits::sql::by_hash(tracker.reader(), project.id, hash).await?.and_then(|stored| stored.commit.time);
        let is_recent = time.is_some_and(|time| tracker.now().duration_since(time) < OLDEST_ANNOUNCED);
        if is_recent && triage.get(hash).is_some_and(|triage| triage.state == TriageState::New) {
            let link = tracker.public_link(&format!("/{name}/compare?from={}&to={hash}", changes[0].from));
            let task = BotTask::Announcing { commit: hash.into(), text: texts::regression(hash, &changes, link) };
            store_task(tracker, project.id, hash, stage_of(&changes), &task).await?;
        }
    }
    Ok(())
}

/// The comment is edited when the functions are known, which is stage 1, and again at stage 2, for the reproducer.
fn stage_of(changes: &[&ListedChange]) -> usize {
    match changes.iter().find_map(|change| change.cause.as_ref()) {
        Some(cause) if cause.reproducer.is_some() => 2,
        cause => usize::from(cause.is_some_and(|cause| !cause.functions.is_empty())),
    }
}

/// Each stage has a task of its own. The earlier stages are ended, so that their texts never replace a later text.
async fn store_task(tracker: &Tracker, project: ProjectId, hash: &str, stage: usize, task: &BotTask) -> Result<()> {
    let name =
        |stage| if stage == 0 { announcement_name(hash) } else { format!("{} {stage}", announcement_name(hash)) };
    let transaction = tracker.db.begin().await?;
    if sql::insert_task(&transaction, project, &name(stage), task, tracker.now()).await? {
        for earlier in 0..stage {
            sql::insert_task(&transaction, project, &name(earlier), task, tracker.now()).await?;
            sql::set_step(&transaction, project, &name(earlier), None).await?;
        }
    }
    transaction.commit().await
}

/// Looks up the pull request that merged the commit, and comments on it if there is one.
pub(super) async fn announce(tracker: &Tracker, project: &str, hash: &str, text: &str) -> Result<StepOutcome> {
    let pull = github_repository(tracker, project)?.merged_by(hash).await?;
    let comment = pull.map(|pull| BotReply::Comment { pull, id: announcement_name(hash), text: text.into() });
    Ok(StepOutcome::end(Vec::from_iter(comment)))
}
