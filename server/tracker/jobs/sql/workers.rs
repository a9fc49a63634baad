//! The queries for workers and their pools.

use anyhow::Result;
use jiff::Timestamp;

use crate::db::{Connection, FromRow, RowReader, query};
use crate::model::{ProjectId, WorkerStatus};

impl FromRow for WorkerStatus {
    fn from_row(row: &mut RowReader) -> Result<WorkerStatus> {
        Ok(WorkerStatus {
            machine: row.read()?,
            worker: row.read()?,
            meter: row.read()?,
            in_server: row.read()?,
            explains: row.read()?,
            seen: row.read()?,
        })
    }
}

/// Lists the workers by pool. Within a pool, the worker that was seen last comes first.
pub(crate) async fn workers(db: &Connection, project: ProjectId) -> Result<Vec<WorkerStatus>> {
    let select = query(
        "SELECT machine, name, meter, in_server, explains, seen FROM workers WHERE project = $1
         ORDER BY machine, seen DESC, name",
    );
    select.bind(project).fetch_all(db).await
}

/// Returns each pool, and when one of its workers was last seen.
pub(crate) async fn pools(db: &Connection, project: ProjectId) -> Result<Vec<(String, Timestamp)>> {
    query("SELECT machine, MAX(seen) FROM workers WHERE project = $1 GROUP BY machine")
        .bind(project)
        .fetch_all(db)
        .await
}

/// Returns the pools that have a worker outside a server. The pool that was seen last comes first.
pub(crate) async fn pools_outside_servers(db: &Connection, project: ProjectId) -> Result<Vec<String>> {
    let select = query(
        "SELECT machine FROM workers WHERE project = $1 AND in_server = 0 GROUP BY machine ORDER BY MAX(seen) DESC",
    );
    select.bind(project).fetch_all(db).await
}

pub(crate) async fn last_seen(db: &Connection, project: ProjectId, worker: &WorkerStatus) -> Result<Option<Timestamp>> {
    let select = query("SELECT seen FROM workers WHERE project = $1 AND machine = $2 AND name = $3");
    select.bind(project).bind(&worker.machine).bind(&worker.worker).fetch_optional(db).await
}

pub(crate) async fn upsert_worker(db: &Connection, project: ProjectId, worker: &WorkerStatus) -> Result<()> {
    query(
        "INSERT INTO workers (project, machine, name, meter, seen, in_server, explains)
         VALUES ($1, $2, $3, $4, $5, $6, $7)
         ON CONFLICT (project, machine, name)
         DO UPDATE SET meter = excluded.meter, seen = excluded.seen, in_server = excluded.in_server,
             explains = excluded.explains",
    )
    .bind(project)
    .bind(&worker.machine)
    .bind(&worker.worker)
    .bind(&worker.meter)
    .bind(worker.seen)
    .bind(worker.in_server)
    .bind(worker.explains)
    .execute(db)
    .await
}

/// Updates the worker in all projects, since a worker that is busy with one project's job does not ask the others.
pub(crate) async fn set_seen(
    db: &Connection,
    machine: Option<String>,
    worker: Option<String>,
    now: Timestamp,
) -> Result<()> {
    let update = query("UPDATE workers SET seen = $3 WHERE machine = $1 AND name = $2");
    update.bind(machine).bind(worker).bind(now).execute(db).await
}

pub(crate) async fn delete_workers_seen_before(db: &Connection, project: ProjectId, cutoff: Timestamp) -> Result<()> {
    query("DELETE FROM workers WHERE project = $1 AND seen < $2").bind(project).bind(cutoff).execute(db).await
}

pub(crate) async fn assign_jobs_without_pool(db: &Connection, project: ProjectId, machine: &str) -> Result<()> {
    query("UPDATE jobs SET machine = $2 WHERE project = $1 AND machine IS NULL")
        .bind(project)
        .bind(machine)
        .execute(db)
        .await
}
