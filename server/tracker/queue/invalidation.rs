//! Marking runs invalid, which has their commit measured again, and undoing that.

use std::collections::BTreeSet;

use anyhow::Result;

use super::requests::job_as_seen_by;
use crate::git::is_hash;
use crate::model::{Commit, ErrorCode, Purpose, RunId, RunStatus, Scope, Stream, abridged_list, short_hash};
use crate::protocol::{Invalidation, ListedJob};
use crate::tracker::auth::Principal;
use crate::tracker::context::{Tracker, check_name, check_text};
use crate::tracker::jobs::{self, NewJob};
use crate::tracker::runs::{self, sql::RunSlot};
use crate::tracker::{commits, projects};

/// Whether the settings say how to measure the commit in this stream.
pub(crate) fn has_command_for(tracker: &Tracker, project: &str, commit: &Commit, stream: &Stream) -> bool {
    let settings = tracker.settings.projects.get(project);
    is_hash(&commit.hash) && settings.is_some_and(|settings| settings.plan.configs.contains_key(&stream.config))
}

/// Marks a commit's runs invalid, and returns the jobs that will measure the commit again. With `seen_version`, it
/// refuses to mark any other run than the one that the user has seen.
pub(crate) async fn invalidate_runs(
    tracker: &Tracker,
    principal: Principal,
    project: &str,
    request: Invalidation,
    seen_version: Option<&str>,
) -> Result<Vec<ListedJob>> {
    let project = projects::get(tracker, project).await?;
    principal.authorize(project.id, Scope::Queue)?;
    check_name("commit", Some(&request.commit))?;
    check_text("reason", request.reason.as_deref())?;
    let mainline = commits::cached_mainline(tracker, project.id).await?;
    let stored = commits::resolve(tracker, &project, &mainline, request.commit.trim()).await?;
    let note = request.reason.as_deref().unwrap_or("No reason was given.");

    let (transaction, _) = projects::lock_and_replan(tracker, project.id).await?;
    let current_runs = runs::headers_with_status(&transaction, &[stored.id], &[RunStatus::Current], None).await?;
    let pools = jobs::known_pools(&transaction, project.id).await?;
    let mut job_ids = BTreeSet::new();
    let mut has_marked = false;
    for (stream, id) in runs::sql::streams(&transaction, project.id).await? {
        let Some(run) = current_runs.iter().find(|run| *run.stream == stream) else { continue };
        if !stream.is_selected(&request.config, &request.machine) {
            continue;
        }
        if let Some(seen) = seen_version
            && runs::sql::version(&transaction, run.id).await? != seen
        {
            return Err(ErrorCode::Conflict.with_message(format!(
                "the run in {stream} has changed since its page was loaded, so nothing was marked; load the page again"
            )));
        }
        let statuses = [RunStatus::Current, RunStatus::Aside, RunStatus::Paired];
        let were_by_job =
            runs::sql::invalidate(&transaction, RunSlot { commit: stored.id, stream: id }, &statuses, note).await?;
        has_marked = true;
        let has_pool = were_by_job.contains(&true) || pools.contains(&stream.machine);
        if has_pool && has_command_for(tracker, &project.name, &stored.commit, &stream) {
            let job =
                NewJob::measuring(project.id, stored.id, Purpose::Request, Some(&stream.machine), vec![stream.config]);
            job_ids.insert(jobs::enqueue(&transaction, job, tracker.now()).await?.job);
        }
    }
    if !has_marked {
        return Err(ErrorCode::NotFound.with_message(format!(
            "{} has no valid run of that config and machine; it has {}",
            short_hash(&stored.commit.hash),
            abridged_list(current_runs.iter().map(|run| &run.stream))
        )));
    }
    transaction.commit().await?;

    let mut jobs = Vec::new();
    for id in job_ids {
        jobs.push(job_as_seen_by(tracker, principal, &project.name, id).await?);
    }
    Ok(jobs)
}

/// Makes an invalid run the commit's current run again. A run that has taken its place becomes invalid, so that this too
/// can be undone.
pub(crate) async fn restore_run(
    tracker: &Tracker,
    principal: Principal,
    project: &str,
    revision: &str,
    run: RunId,
) -> Result<()> {
    let project = projects::get(tracker, project).await?;
    principal.authorize(project.id, Scope::Queue)?;
    let mainline = commits::cached_mainline(tracker, project.id).await?;
    let commit = commits::resolve(tracker, &project, &mainline, revision).await?.id;

    let (transaction, _) = projects::lock_and_replan(tracker, project.id).await?;
    let invalid = runs::headers_with_status(&transaction, &[commit], &[RunStatus::Invalid], None).await?;
    let streams = runs::sql::streams(&transaction, project.id).await?;
    let header = invalid.iter().find(|header| header.id == run);
    let Some(&(_, stream)) = header.and_then(|header| streams.iter().find(|(stream, _)| *stream == *header.stream))
    else {
        return Err(ErrorCode::Conflict.with_message("that run is not invalid; load its page again"));
    };
    let note = "Another run was restored in its place.";
    let statuses = [RunStatus::Current, RunStatus::Paired];
    runs::sql::invalidate(&transaction, RunSlot { commit, stream }, &statuses, note).await?;
    runs::sql::restore(&transaction, run).await?;
    transaction.commit().await
}
