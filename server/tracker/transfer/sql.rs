//! The queries that only import and export need.

use anyhow::Result;

use crate::db::{Connection, FromRow, Json, RowReader, query};
use crate::model::{ProjectId, RunId, RunStatus, Setup, Stream};

/// A run without its values.
pub(super) struct ExportedRun {
    pub id: RunId,
    /// The stored size of its files.
    pub bytes: usize,
    pub hash: String,
    pub stream: Stream,
    pub setup: Setup,
    pub status: RunStatus,
    pub note: Option<String>,
    pub is_by_job: bool,
    pub is_clean: bool,
}

impl FromRow for ExportedRun {
    fn from_row(row: &mut RowReader) -> Result<ExportedRun> {
        Ok(ExportedRun {
            id: row.read()?,
            bytes: row.read()?,
            hash: row.read()?,
            stream: row.read()?,
            setup: row.read::<Json<_>>()?.0,
            status: row.read()?,
            note: row.read()?,
            is_by_job: row.read()?,
            is_clean: row.read()?,
        })
    }
}

pub(super) async fn page_of_runs(
    db: &Connection,
    project: ProjectId,
    after: RunId,
    limit: usize,
) -> Result<Vec<ExportedRun>> {
    let select = query(
        "SELECT runs.id, CAST(LENGTH(columns) AS BIGINT), hash, config, machine, setup, standing, note, by_job, clean
         FROM runs CROSS JOIN streams CROSS JOIN commits
         WHERE streams.id = stream AND commits.id = commit_id AND streams.project = $1 AND runs.id > $2
         ORDER BY runs.id LIMIT $3",
    );
    select.bind(project).bind(after).bind(limit).fetch_all(db).await
}

pub(super) async fn submission_digests(db: &Connection, runs: &[RunId]) -> Result<Vec<(RunId, String)>> {
    query("SELECT run, digest FROM submissions WHERE run IN ({ids})").fetch_for_ids(db, runs).await
}

pub(super) async fn pieces(db: &Connection, project: ProjectId) -> Result<Vec<String>> {
    query("SELECT piece FROM imports WHERE project = $1").bind(project).fetch_all(db).await
}

pub(super) async fn insert_piece(db: &Connection, project: ProjectId, piece: &str) -> Result<()> {
    query("INSERT INTO imports (project, piece) VALUES ($1, $2) ON CONFLICT DO NOTHING")
        .bind(project)
        .bind(piece)
        .execute(db)
        .await
}
