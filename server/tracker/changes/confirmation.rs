//! Measuring a commit once more because a watched value stands out at it. The second measurement tells a disturbance from
//! a real change.

use std::collections::{BTreeSet, HashMap};

use anyhow::Result;

use super::sql;
use super::types::PendingStream;
use crate::analysis::Outlier;
use crate::db::Connection;
use crate::model::{CommitId, JobState, Purpose, Stream};
use crate::tracker::commits::Mainline;
use crate::tracker::context::Tracker;
use crate::tracker::jobs::{self, JobSummary, NewJob};
use crate::tracker::projects;

fn confirms_in(job: &JobSummary, stream: &Stream) -> bool {
    job.purpose == Purpose::Confirm
        && job.is_in_pool(Some(&stream.machine))
        && job.payload.configs.contains(&stream.config)
}

/// Returns the state of the latest confirming job, for those of `commits` that have had one in the stream.
pub(super) async fn confirmations(
    db: &Connection,
    commits: &[CommitId],
    stream: &Stream,
) -> Result<HashMap<CommitId, JobState>> {
    let jobs = jobs::sql::summaries(db, commits).await?;
    Ok(jobs.into_iter().filter(|job| confirms_in(job, stream)).map(|job| (job.commit, job.state)).collect())
}

/// Queues each recent commit at which a watched metric stands out, unless it has been measured again before.
pub(super) async fn confirm_outliers(
    tracker: &Tracker,
    pending: &PendingStream,
    mainline: &Mainline,
    outliers: &[Outlier],
) -> Result<()> {
    let Some(settings) = tracker.settings.projects.get(&pending.project_name) else { return Ok(()) };
    let is_watched =
        |outlier: &&Outlier| projects::is_watched(tracker, &pending.project_name, &outlier.metric_name, outlier.size);
    let watched = BTreeSet::from_iter(outliers.iter().filter(is_watched).map(|outlier| outlier.commit));
    let commits =
        Vec::from_iter(mainline.newest(settings.horizon).iter().rev().copied().filter(|id| watched.contains(id)));
    let Stream { config, machine } = &pending.stream;
    if commits.is_empty() || !settings.plan.configs.contains_key(config) {
        return Ok(());
    }

    let (transaction, _) = projects::lock_and_replan(tracker, pending.project).await?;
    if !jobs::live_pools(tracker, &transaction, pending.project).await?.contains(machine) {
        return Ok(());
    }
    let earlier = confirmations(&transaction, &commits, &pending.stream).await?;
    for commit in commits {
        // With any other setup, the job would not add samples to the run that stands out.
        if !earlier.contains_key(&commit) && sql::has_run_of_latest_setup(&transaction, commit, pending.id).await? {
            let job = NewJob::measuring(pending.project, commit, Purpose::Confirm, Some(machine), vec![config.clone()]);
            jobs::enqueue(&transaction, job, tracker.now()).await?;
        }
    }
    transaction.commit().await
}
