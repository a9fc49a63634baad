//! Queues the jobs that explain regressions. The caller holds the project's lock.

use anyhow::Result;

use super::sql;
use super::subjects::{have_one_explanation, key_of, worst_file};
use super::types::{ExplanationKey, check_subject};
use crate::analysis::worst::{Symptom, metric_of_files};
use crate::db::Connection;
use crate::model::{ChangeKind, ErrorCode, Explanation, LINK_ROW, ProjectId, RUN_ROW, RunStatus, Verdict};
use crate::tracker::changes::StoredChange;
use crate::tracker::context::Tracker;
use crate::tracker::jobs::{self, Enqueued, NewJob};
use crate::tracker::projects::Project;
use crate::tracker::runs;

/// Each job builds two commits, so a history that is new to the server has only its latest regressions explained.
const RECENT_COMMITS: usize = 20;
const MOST_PER_COMMIT: usize = 3;
const NO_FILE: &str = "No compiled file shows this, and only such a file can be profiled and reduced.";

async fn pools_that_explain(db: &Connection, project: ProjectId) -> Result<Vec<String>> {
    let workers = jobs::sql::workers(db, project).await?;
    Ok(workers.into_iter().filter(|worker| worker.explains).map(|worker| worker.machine).collect())
}

/// Returns the benchmark that regressed most, and by how much.
fn symptom_of(step: &StoredChange) -> Option<(Symptom, f64)> {
    let worst = step.change.benchmarks.iter().find(|moved| moved.delta.verdict == Verdict::Regressed)?;
    let metric_name =
        if step.change.kind == ChangeKind::Failure { None } else { Some(step.change.metric_name.clone()) };
    Some((Symptom { stream: step.stream.clone(), benchmark: worst.benchmark.clone(), metric_name }, worst.size()))
}

/// Queues the regressions among `steps` that have no explanation yet. The steps are watched and pinned to one commit, and
/// the newest come first.
pub(crate) async fn enqueue_pinned(
    tracker: &Tracker,
    db: &Connection,
    project: &Project,
    steps: &[&StoredChange],
) -> Result<()> {
    let mut regressions = Vec::from_iter(steps.iter().filter_map(|&step| Some((step, symptom_of(step)?))));
    regressions.retain(|(step, _)| step.change.reverted_by.is_none());
    if regressions.is_empty() {
        return Ok(());
    }
    let pools = pools_that_explain(db, project.id).await?;
    regressions.retain(|(step, _)| pools.contains(&step.stream.machine));
    let by_commit = Vec::from_iter(regressions.chunk_by_mut(|a, b| a.0.to == b.0.to).take(RECENT_COMMITS));
    let mut keys = sql::keys_of(db, &Vec::from_iter(by_commit.iter().map(|of_commit| of_commit[0].0.to))).await?;
    for of_commit in by_commit {
        of_commit.sort_by(|(_, (_, a)), (_, (_, b))| b.total_cmp(a));
        for (step, (symptom, _)) in of_commit {
            let known = Vec::from_iter(keys.iter().filter(|key| key.commits == [step.from, step.to]));
            let is_served = |key: &&ExplanationKey| {
                have_one_explanation(
                    &project.catalog,
                    [&key.subject.metric_name, &symptom.metric_name].map(Option::as_deref),
                )
            };
            if known.len() < MOST_PER_COMMIT && !known.iter().any(is_served) {
                keys.extend(enqueue_step(tracker, db, project, step, symptom.clone()).await?);
            }
        }
    }
    Ok(())
}

async fn enqueue_step(
    tracker: &Tracker,
    db: &Connection,
    project: &Project,
    step: &StoredChange,
    symptom: Symptom,
) -> Result<Option<ExplanationKey>> {
    let mut headers = runs::headers_with_status(db, &[step.from, step.to], &[RunStatus::Current], None).await?;
    headers.retain(|run| *run.stream == step.stream);
    let [old, new] = &headers[..] else { return Ok(None) };
    let file = worst_file(tracker, db, [old, new], &symptom).await?;
    let has_file = file.is_some();
    let is_of_program = symptom.metric_name.as_deref().is_none_or(|name| metric_of_files(name).is_none());
    let key = key_of([old, new], symptom, file.unwrap_or(if is_of_program { RUN_ROW } else { LINK_ROW }.into()));
    if check_subject(&key.subject).is_err() {
        return Ok(None);
    }
    // A failure has no profile, so without a reduction there is nothing for a worker to do.
    let has_work = key.subject.metric_name.is_some() || tracker.settings_of(&project.name)?.reduction_seconds() > 0;
    if has_file && has_work {
        enqueue(tracker, db, project.id, &key).await?;
    } else {
        let problems = if has_file { Vec::new() } else { vec![NO_FILE.into()] };
        sql::upsert(db, &key, &Explanation { problems, ..Explanation::default() }).await?;
    }
    Ok(Some(key))
}

/// Queues the job, even if the file has been explained before.
pub(crate) async fn enqueue_asked(
    tracker: &Tracker,
    db: &Connection,
    project: ProjectId,
    key: &ExplanationKey,
) -> Result<Enqueued> {
    check_subject(&key.subject)?;
    if !pools_that_explain(db, project).await?.contains(&key.machine) {
        let message =
            format!("machine: no worker of `{}` explains regressions; start `optrack worker` there", key.machine);
        return Err(ErrorCode::Invalid.with_message(message));
    }
    enqueue(tracker, db, project, key).await
}

async fn enqueue(tracker: &Tracker, db: &Connection, project: ProjectId, key: &ExplanationKey) -> Result<Enqueued> {
    let job = NewJob::explaining(project, key.commits, &key.machine, key.subject.clone());
    if let Some(job) = jobs::sql::pending_twin(db, &job).await? {
        return Ok(Enqueued { job, is_new: false });
    }
    sql::upsert(db, key, &Explanation::default()).await?;
    Ok(Enqueued { job: jobs::insert_or_requeue(db, job, None, tracker.now()).await?, is_new: true })
}
