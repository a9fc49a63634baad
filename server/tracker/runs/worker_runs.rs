//! Saving the runs that a worker reports.
//!
//! An incremental build may hold a stale object file, which would put a change on the wrong commit. So each run is marked
//! as clean or incremental, and the run of a clean build can take the place of the other kind.

use anyhow::Result;

use super::declarations::adopt_declarations;
use super::encoding::EncodedRun;
use super::merge_rules::RunSource;
use super::saving::{RunSaver, SaveOutcome, save_stream};
use super::sql::{self, RunSlot};
use crate::analysis::{self, ComparedRun, Pair};
use crate::db::Connection;
use crate::model::{Basis, CommitId, CompareOptions, Results, RunId, RunStatus, Stream};
use crate::protocol::Receipt;
use crate::tracker::context::compute;
use crate::tracker::projects::{self, Project};

pub(crate) struct JobRuns<'a> {
    pub commit: CommitId,
    pub runs: Vec<&'a EncodedRun>,
    pub base: Option<CommitId>,
    /// The base's side of the interleaved rounds. It is kept only as paired runs.
    pub base_runs: Vec<&'a EncodedRun>,
    pub is_clean: bool,
    /// Whether the job was queued in order to get a clean build.
    pub was_for_clean_build: bool,
}

/// Returns the receipt, and the streams in which the run had to be stored aside. The caller holds the project's lock.
pub(crate) async fn save_job_runs(
    db: &Connection,
    project: &Project,
    job: &JobRuns<'_>,
) -> Result<(Receipt, Vec<Stream>)> {
    let must_renew_totals = adopt_declarations(db, project, &job.runs).await?;
    if let Some(base) = job.base {
        for &run in &job.base_runs {
            let slot = RunSlot { commit: base, stream: save_stream(db, project.id, &run.stream).await? };
            RunSaver { db, project: project.id, slot, run }.save_rounds().await?;
        }
    }
    let mut receipt = Receipt::default();
    let mut stored_aside = Vec::new();
    for &run in &job.runs {
        let slot = RunSlot { commit: job.commit, stream: save_stream(db, project.id, &run.stream).await? };
        let saver = RunSaver { db, project: project.id, slot, run };
        saver.save_rounds().await?;
        if job.is_clean {
            retire_incremental_run(db, slot, run, job.was_for_clean_build).await?;
        }
        match saver.save(RunSource::Job).await? {
            SaveOutcome::Stored => {
                sql::record_build(db, slot, job.is_clean).await?;
                receipt.stored += 1;
            }
            SaveOutcome::Unchanged => receipt.unchanged += 1,
            SaveOutcome::StoredAside => stored_aside.push(run.stream.clone()),
        }
    }
    if must_renew_totals {
        projects::sql::outdate_all_totals(db, project.id).await?;
    }
    Ok((receipt, stored_aside))
}

/// Makes room for the `clean` run, whose values would not overrule stale values if they were only added as samples. The
/// run of a request is still added as samples, unless it shows that the stored run is stale.
async fn retire_incremental_run(
    db: &Connection,
    slot: RunSlot,
    clean: &EncodedRun,
    was_for_clean_build: bool,
) -> Result<()> {
    let Some((incremental, setup)) = sql::incremental_run(db, slot).await? else { return Ok(()) };
    if setup == clean.setup && (was_for_clean_build || plainly_differ(db, incremental, clean).await?) {
        let note = "It is of an incremental build. The run of a clean build has taken its place.";
        sql::invalidate(db, slot, &[RunStatus::Current], note).await?;
    }
    Ok(())
}

/// Whether the two runs differ in an exact metric, or in a count by more than its meter explains.
async fn plainly_differ(db: &Connection, stored: RunId, incoming: &EncodedRun) -> Result<bool> {
    let old = sql::packed_files(db, stored).await?;
    let new = incoming.blobs.packed_files();
    let catalog = incoming.catalog.clone();
    let stream = incoming.stream.clone();
    let setup = serde_json::from_str(&incoming.setup)?;
    let differ = compute(move || {
        let old = Results { catalog: catalog.clone(), ..old.unpack()? };
        let new = Results { catalog, ..new.unpack()? };
        let [old, new] = [&old, &new].map(|results| ComparedRun { stream: &stream, setup: &setup, results });
        let comparison = analysis::compare("", "", &[Pair::without_history(old, new)], &CompareOptions::default())?;
        let mut deltas = comparison.tables.iter().flat_map(|table| &table.rows).map(|row| row.delta);
        Ok(deltas.any(|delta| delta.verdict.moved() && matches!(delta.basis, Some(Basis::Exact | Basis::Meter))))
    });
    // A run that cannot be compared is better replaced than added to.
    Ok(differ.await.unwrap_or(true))
}
