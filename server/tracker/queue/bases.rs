//! Making sure that a new run has a base to be compared with: one that is measured, has the same setup, and is not spoilt by
//! a stale object file.

use std::collections::BTreeSet;

use anyhow::Result;
use jiff::Timestamp;

use super::{policy, sql};
use crate::db::Connection;
use crate::model::{ApiError, CommitId, Comparison, JobId, ProjectId, Purpose, Setup, Stream, Table};
use crate::tracker::commits;
use crate::tracker::comparisons::{self, CompareQuery};
use crate::tracker::context::Tracker;
use crate::tracker::jobs::{self, NewJob};
use crate::tracker::projects::{self, Project};
use crate::tracker::runs::{self, EncodedRun};

/// How far back on the mainline the last measured commit is looked for, and in what steps.
pub(super) const LOOKBACK_COMMITS: usize = 4096;
const COMMITS_PER_STEP: usize = 64;

/// Queues those of `configs` that the pool lacks at `base`, unless the base is known not to build there.
pub(super) async fn enqueue_base(
    db: &Connection,
    project: ProjectId,
    base: CommitId,
    pool: Option<&str>,
    configs: &[String],
    now: Timestamp,
) -> Result<()> {
    let configs = policy::unmeasured_configs(configs, &runs::sql::measured_configs(db, base, pool).await?);
    if !configs.is_empty() && !policy::is_known_not_to_build(&jobs::sql::summaries(db, &[base]).await?, pool) {
        jobs::enqueue(db, NewJob::measuring(project, base, Purpose::Base, pool, configs), now).await?;
    }
    Ok(())
}

/// The `new` run will be compared with the last of the `earlier` commits that has values. This queues that commit, if it has
/// no run of the same setup.
pub(super) async fn enqueue_base_of_same_setup(
    db: &Connection,
    project: ProjectId,
    earlier: &[CommitId],
    new: &EncodedRun,
    now: Timestamp,
) -> Result<()> {
    let Some((base, base_setups)) = last_with_values(db, earlier, &new.stream).await? else { return Ok(()) };
    if policy::needs_run_of_setup(&base_setups, &serde_json::from_str(&new.setup)?) {
        let Stream { config, machine } = &new.stream;
        jobs::enqueue(db, NewJob::measuring(project, base, Purpose::Setup, Some(machine), vec![config.clone()]), now)
            .await?;
    }
    Ok(())
}

/// Returns the last of `commits` that has values in `stream`, and the setups in which it has them.
async fn last_with_values(
    db: &Connection,
    commits: &[CommitId],
    stream: &Stream,
) -> Result<Option<(CommitId, Vec<Setup>)>> {
    for batch in commits.rchunks(COMMITS_PER_STEP).take(LOOKBACK_COMMITS / COMMITS_PER_STEP) {
        let runs = sql::setups_with_values(db, batch, stream).await?;
        if let Some(&last) = batch.iter().rfind(|&commit| runs.iter().any(|(measured, _)| measured == commit)) {
            let setups =
                runs.iter().filter(|(commit, _)| *commit == last).map(|(_, setup)| serde_json::from_str(setup));
            // A damaged setup matches no other, and must not keep new runs from being stored.
            return Ok(Some((last, setups.flatten().collect())));
        }
    }
    Ok(None)
}

/// Calls [`verify_base`] for a job that has just ended, if the job has a base.
pub(super) async fn verify_base_of_job(tracker: &Tracker, project: ProjectId, job: JobId) -> Result<()> {
    let Some(job) = jobs::sql::by_id(tracker.reader(), project, job).await? else { return Ok(()) };
    if job.base.is_none() {
        return Ok(());
    }
    let project = projects::sql::by_id(tracker.reader(), project).await?;
    let query = CompareQuery { from: job.base, to: Some(job.commit), machine: job.machine, ..CompareQuery::default() };
    match comparisons::compare(tracker, &project.name, &query).await {
        Ok(comparison) => verify_base(tracker, &project, &comparison).await.map(drop),
        // The base may not be measured yet.
        Err(error) if error.is::<ApiError>() => Ok(()),
        Err(error) => Err(error),
    }
}

/// A branch is built clean, but its base may have been built incrementally. If their `comparison` shows a change, this
/// queues a clean build of the base, so that the branch is not blamed for a stale object file. Returns whether there is such
/// a build to wait for.
pub(crate) async fn verify_base(tracker: &Tracker, project: &Project, comparison: &Comparison) -> Result<bool> {
    // A base that was measured in interleaved rounds has been built clean for those.
    let has_rounds = comparison.tables.iter().any(|table| table.rounds.is_some());
    if has_rounds || !projects::has_build(tracker, &project.name) {
        return Ok(false);
    }
    let shows_a_change = |table: &&Table| {
        let matters = table.judged || projects::is_watched(tracker, &project.name, &table.metric_name, f64::INFINITY);
        matters && (table.geomean.verdict.moved() || table.rows.iter().any(|row| row.delta.verdict.moved()))
    };
    let mut streams = BTreeSet::from_iter(comparison.tables.iter().filter(shows_a_change).map(Table::stream));
    streams.extend(comparison.new_failures().map(|failure| failure.stream()));
    if streams.is_empty() {
        return Ok(false);
    }
    let mainline = commits::cached_mainline(tracker, project.id).await?;
    let base = commits::resolve(tracker, project, &mainline, &comparison.from).await?.id;

    let (transaction, _) = projects::lock_and_replan(tracker, project.id).await?;
    let incremental = runs::sql::incremental_runs(&transaction, &[base]).await?;
    streams.retain(|stream| incremental.contains(&(base, stream.clone())));
    // The comparison is of one machine, so all the streams are of one pool.
    let Some(pool) = streams.first().map(|stream| stream.machine.as_str()) else { return Ok(false) };
    let earlier_jobs = jobs::sql::summaries(&transaction, &[base]).await?;
    if !jobs::may_build_clean(&Vec::from_iter(earlier_jobs.iter().filter(|job| job.is_in_pool(Some(pool))))) {
        return Ok(false);
    }
    let configs = streams.iter().map(|stream| stream.config.clone()).collect();
    jobs::enqueue(&transaction, NewJob::measuring(project.id, base, Purpose::Base, Some(pool), configs), tracker.now())
        .await?;
    transaction.commit().await?;
    Ok(true)
}
