//! The queries that write runs.
//!
//! A write of a run's values also marks the run for the background tasks: `analysed = 0` has the series updated, and a
//! positive `unexamined` has changes detected around the run.

use anyhow::Result;

use super::reading::RunSlot;
use crate::db::{BulkInsert, Connection, Parameter, query};
use crate::model::{RunId, RunStatus, ShapeId};
use crate::tracker::runs::encoding::RunBlobs;

/// What is stored about a run besides its values.
#[derive(Clone, Copy)]
pub(crate) struct RunMarks<'a> {
    pub status: RunStatus,
    pub note: Option<&'a str>,
    pub is_by_job: bool,
    /// Whether all the samples are of a build from a clean checkout.
    pub is_clean: bool,
}

impl RunMarks<'_> {
    pub(crate) const SUBMITTED: RunMarks<'static> =
        RunMarks { status: RunStatus::Current, note: None, is_by_job: false, is_clean: false };
}

pub(crate) struct NewRun<'a> {
    pub slot: RunSlot,
    pub shape: ShapeId,
    pub setup: &'a str,
    pub blobs: &'a RunBlobs,
    pub marks: RunMarks<'a>,
    /// The digests of the submissions that the run is made from.
    pub digests: Vec<&'a str>,
}

/// Inserts the runs with their submissions. No two of `runs` may have the same slot.
pub(crate) async fn insert_runs(db: &Connection, runs: &[NewRun<'_>]) -> Result<()> {
    let mut insert = BulkInsert::new(
        "runs (stream, commit_id, setup, shape, has_values, standing, note, by_job, clean, totals, columns)",
        "RETURNING commit_id, stream, id",
    );
    for NewRun { slot, shape, setup, blobs, marks, .. } in runs {
        insert.add([
            slot.stream.to_sql(),
            slot.commit.to_sql(),
            setup.to_sql(),
            shape.to_sql(),
            blobs.has_values.to_sql(),
            marks.status.to_sql(),
            marks.note.to_sql(),
            marks.is_by_job.to_sql(),
            marks.is_clean.to_sql(),
            blobs.totals.to_sql(),
            blobs.files.to_sql(),
        ]);
    }
    let ids = std::collections::HashMap::<RunSlot, RunId>::from_iter(insert.fetch_all(db).await?);
    let mut insert = BulkInsert::new("submissions (run, digest)", "");
    for run in runs {
        for digest in &run.digests {
            insert.add([ids[&run.slot].to_sql(), digest.to_sql()]);
        }
    }
    insert.execute(db).await
}

pub(crate) struct RunValues<'a> {
    pub setup: &'a str,
    pub shape: ShapeId,
    pub blobs: &'a RunBlobs,
    pub is_by_job: bool,
}

pub(crate) async fn update_values(db: &Connection, run: RunId, values: RunValues<'_>) -> Result<()> {
    query(
        "UPDATE runs SET setup = $2, shape = $3, totals = $4, columns = $5, has_values = $6, by_job = $7,
             analysed = 0, unexamined = unexamined + 1
         WHERE id = $1",
    )
    .bind(run)
    .bind(values.setup)
    .bind(values.shape)
    .bind(&values.blobs.totals)
    .bind(&values.blobs.files)
    .bind(values.blobs.has_values)
    .bind(values.is_by_job)
    .execute(db)
    .await
}

pub(crate) async fn update_totals(db: &Connection, run: RunId, totals: &[u8]) -> Result<()> {
    let update = query("UPDATE runs SET totals = $2, analysed = 0, unexamined = unexamined + 1 WHERE id = $1");
    update.bind(run).bind(totals).execute(db).await
}

pub(crate) async fn update_marks(db: &Connection, run: RunId, marks: RunMarks<'_>) -> Result<()> {
    let update = query("UPDATE runs SET standing = $2, note = $3, by_job = $4, clean = $5 WHERE id = $1");
    update.bind(run).bind(marks.status).bind(marks.note).bind(marks.is_by_job).bind(marks.is_clean).execute(db).await
}

pub(crate) async fn set_aside(db: &Connection, run: RunId) -> Result<()> {
    query("UPDATE runs SET standing = 'aside' WHERE id = $1").bind(run).execute(db).await
}

/// Marks the runs in `slot` invalid that have one of the `statuses`. Returns for each whether a worker measured it.
pub(crate) async fn invalidate(
    db: &Connection,
    slot: RunSlot,
    statuses: &[RunStatus],
    note: &str,
) -> Result<Vec<bool>> {
    let update = query(
        "UPDATE runs SET standing = 'invalid', note = $3, analysed = 0, unexamined = unexamined + 1
         WHERE commit_id = $1 AND stream = $2 AND standing IN ({statuses}) RETURNING by_job",
    );
    update.bind(slot.commit).bind(slot.stream).bind(note).bind_list("{statuses}", statuses).fetch_all(db).await
}

/// Makes an invalid run current again. Its slot must have no current run.
pub(crate) async fn restore(db: &Connection, run: RunId) -> Result<()> {
    let update = query(
        "UPDATE runs SET standing = 'current', note = NULL, analysed = 0, unexamined = unexamined + 1 WHERE id = $1",
    );
    update.bind(run).execute(db).await
}

/// Call this after a job's samples have been saved. A run is clean only if all the submissions that it is made from are.
pub(crate) async fn record_build(db: &Connection, slot: RunSlot, is_clean: bool) -> Result<()> {
    let update = query(
        "UPDATE runs SET clean = CASE WHEN clean = 1 OR (SELECT COUNT(*) FROM submissions WHERE run = runs.id) = 1
             THEN $3 ELSE 0 END
         WHERE commit_id = $1 AND stream = $2 AND standing = 'current'",
    );
    update.bind(slot.commit).bind(slot.stream).bind(is_clean).execute(db).await
}

pub(crate) async fn insert_submission(db: &Connection, run: RunId, digest: &str) -> Result<()> {
    query("INSERT INTO submissions (run, digest) VALUES ($1, $2)").bind(run).bind(digest).execute(db).await
}

pub(crate) async fn delete_submissions(db: &Connection, run: RunId) -> Result<()> {
    query("DELETE FROM submissions WHERE run = $1").bind(run).execute(db).await
}
