//! Following a project's branches in its repository and its forks.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::time::Duration;

use anyhow::{Result, ensure};

use super::branches::{move_branch, remove_branch};
use crate::model::{Commit, CommitId, ProjectId, limits};
use crate::tracker::commits::{self, Mainline, MainlineUpdate, Mirror};
use crate::tracker::context::Tracker;
use crate::tracker::{projects, task_leases};

/// The search for the last known commit reads this many commits first, and then this many times more in each further try.
const FIRST_LOG_LENGTH: usize = 64;
const LOG_GROWTH: usize = 8;
/// When the server first sees a repository, it measures only this many of the matching branches, the newest first.
const BRANCHES_AT_FIRST_SIGHT: usize = 10;
/// This is the most that git can be asked for.
const WHOLE_LOG: usize = i32::MAX as usize;

fn task_name(project: &str) -> String {
    format!("poll {project}")
}

/// Polls, unless another server is doing so or has done so within `interval`.
pub(crate) async fn poll_if_due(tracker: &Tracker, project: &str, interval: Duration) -> Result<()> {
    task_leases::run_exclusively(tracker, &task_name(project), interval, Box::pin(poll(tracker, project))).await
}

/// Returns why the last poll failed, if it did.
pub(crate) async fn poll_error(tracker: &Tracker, project: &str) -> Result<Option<String>> {
    task_leases::last_error(tracker, &task_name(project)).await
}

/// Takes in the new commits of the tracked branch, and queues the other branches that have moved.
pub(crate) async fn poll(tracker: &Tracker, name: &str) -> Result<()> {
    let project = projects::get(tracker, name).await?;
    // A pool falls silent without any event, so the queue is planned again even if the repository is out of reach.
    let (transaction, _) = projects::lock_and_replan(tracker, project.id).await?;
    transaction.commit().await?;
    // A mainline that was made of submissions may differ from the repository's, so the first poll replaces it.
    let mainline =
        if project.is_polled { commits::cached_mainline(tracker, project.id).await? } else { Mainline::default() };
    let mirror = commits::open_mirror(tracker, name).await?;
    follow_tracked_branch(tracker, project.id, &mainline, &mirror).await?;
    place_imported_commits(tracker, project.id, &mirror).await?;

    let settings = mirror.settings;
    if settings.branches.is_empty() {
        return Ok(());
    }
    let mut remotes = vec![(None, &settings.plan.repository)];
    remotes.extend(settings.forks.iter().map(|(fork, remote)| (Some(fork.as_str()), remote)));
    let mut errors = Vec::new();
    for (fork, remote) in remotes {
        if let Err(error) = follow_branches(tracker, project.id, &mirror, fork, remote).await {
            errors.push(format!("cannot follow the branches of {}: {error:#}", fork.unwrap_or("the repository")));
        }
    }
    ensure!(errors.is_empty(), errors.join("\n"));
    Ok(())
}

/// Turns git's log, which is newest first, into commits of the tracked branch, oldest first.
fn as_tracked_commits(log: Vec<Commit>, mirror: &Mirror) -> Vec<Commit> {
    log.into_iter().rev().map(|commit| Commit { branch: Some(mirror.settings.branch.clone()), ..commit }).collect()
}

async fn follow_tracked_branch(
    tracker: &Tracker,
    project: ProjectId,
    mainline: &Mainline,
    mirror: &Mirror<'_>,
) -> Result<()> {
    let old_tip = commits::commits_by_id(tracker.reader(), mainline.newest(1)).await?.pop();
    if old_tip.as_ref().is_some_and(|tip| tip.commit.hash == mirror.tip) {
        return Ok(());
    }
    let mut hashes = HashMap::<_, _>::from_iter(commits::sql::all_hashes(tracker.reader(), project).await?);
    let known = mainline.iter().filter_map(|id| Some((hashes.remove(id)?, *id))).collect();
    let (last_kept, log) = match log_since_known(mirror, &known).await? {
        Some((last_known, log)) => (Some(last_known), log),
        None => {
            if let Some(tip) = &old_tip {
                mirror.check_reaches(&tip.commit.hash).await?;
            }
            (None, mirror.repository.first_parents(&mirror.tip, mirror.settings.backfill).await?)
        }
    };
    let added = &as_tracked_commits(log, mirror);
    let update =
        MainlineUpdate { branch: &mirror.settings.branch, old_tip: mainline.last().copied(), last_kept, added };
    commits::advance_mainline(tracker, project, update).await
}

/// Follows first parents from the tip to a `known` commit. Returns that commit, and the commits after it, newest first.
async fn log_since_known(
    mirror: &Mirror<'_>,
    known: &HashMap<String, CommitId>,
) -> Result<Option<(CommitId, Vec<Commit>)>> {
    if known.is_empty() {
        return Ok(None);
    }
    let mut length = FIRST_LOG_LENGTH;
    loop {
        let mut log = mirror.repository.first_parents(&mirror.tip, length).await?;
        if let Some(index) = log.iter().position(|commit| known.contains_key(&commit.hash)) {
            let last_known = known[&log[index].hash];
            log.truncate(index);
            return Ok(Some((last_known, log)));
        }
        if log.len() < length {
            return Ok(None);
        }
        length *= LOG_GROWTH;
    }
}

/// An import may bring runs from before the start of the mainline. This extends the mainline back to the oldest of them.
async fn place_imported_commits(tracker: &Tracker, project: ProjectId, mirror: &Mirror<'_>) -> Result<()> {
    let imports = projects::sql::unplaced_imports(tracker.reader(), project).await?;
    if imports == 0 {
        return Ok(());
    }
    let Some(&first) = commits::cached_mainline(tracker, project).await?.first() else { return Ok(()) };
    let first_hash = commits::commit_by_id(tracker.reader(), first).await?.commit.hash;
    let measured = HashSet::<String>::from_iter(commits::sql::hashes_with_runs(tracker.reader(), project).await?);
    let mut older = mirror.repository.first_parents(&first_hash, WHOLE_LOG).await?.split_off(1);
    let oldest_measured = older.iter().rposition(|commit| measured.contains(&commit.hash));
    older.truncate(oldest_measured.map_or(0, |index| index + 1));
    commits::prepend_to_mainline(tracker, project, first, &as_tracked_commits(older, mirror), imports).await
}

/// Follows the matching branches of the repository, or of one `fork`, whose branches are called `FORK:BRANCH` here.
async fn follow_branches(
    tracker: &Tracker,
    project: ProjectId,
    mirror: &Mirror<'_>,
    fork: Option<&str>,
    remote: &str,
) -> Result<()> {
    let settings = mirror.settings;
    let mut not_seen_again = commits::sql::followed_branches(tracker.reader(), project).await?;
    not_seen_again.retain(|name, _| name.split_once(':').map(|(fork, _)| fork) == fork);
    let most_measured = if not_seen_again.is_empty() { BRANCHES_AT_FIRST_SIGHT } else { usize::MAX };

    let mut moved = Vec::new();
    let mut outcome = Ok(());
    for (branch, hash) in mirror.repository.remote_branches(remote).await? {
        let name = fork.map_or(branch.clone(), |fork| format!("{fork}:{branch}"));
        let is_followed =
            settings.branches.is_match(&branch) && name != settings.branch && limits::check_name(&name).is_ok();
        if !is_followed || not_seen_again.remove(&name) == Some(hash) {
            continue;
        }
        // A branch that cannot be fetched must not keep the others from being measured.
        match mirror.fetch_branch(remote, &branch, &name, fork).await {
            Ok(head) => moved.push((name, head)),
            Err(error) => outcome = Err(error.context(name)),
        }
    }

    moved.sort_by_key(|(_, head)| Reverse(head.commits.last().map(|commit| commit.time)));
    let regular_configs = settings.plan.regular_configs();
    for (index, (name, head)) in moved.iter().enumerate() {
        let configs = if index < most_measured { regular_configs.as_slice() } else { &[] };
        move_branch(tracker, project, name, head, configs).await?;
    }
    for name in not_seen_again.keys() {
        remove_branch(tracker, project, name).await?;
    }
    outcome
}
