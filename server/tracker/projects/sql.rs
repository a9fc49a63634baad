//! The queries for projects.

use anyhow::Result;

use super::project::{Declarations, Project};
use crate::db::{Connection, FromRow, Json, RowReader, composed_query, query};
use crate::model::{Catalog, ProjectId, RunId};

const COLUMNS: &str = "id, name, branch, polled, private, declared_by_settings, declared_by_runs, outdated_through";

impl FromRow for Declarations {
    fn from_row(row: &mut RowReader) -> Result<Declarations> {
        let (Json(by_settings), Json(by_runs)) = row.read()?;
        Ok(Declarations { by_settings, by_runs })
    }
}

impl FromRow for Project {
    fn from_row(row: &mut RowReader) -> Result<Project> {
        Ok(Project {
            id: row.read()?,
            name: row.read()?,
            branch: row.read()?,
            is_polled: row.read()?,
            is_private: row.read()?,
            catalog: row.read::<Declarations>()?.catalog().into(),
            outdated_through: row.read()?,
        })
    }
}

pub(crate) async fn ping(db: &Connection) -> Result<()> {
    query("SELECT id FROM projects LIMIT 1").exists(db).await.map(drop)
}

pub(crate) async fn all(db: &Connection) -> Result<Vec<Project>> {
    composed_query(format!("SELECT {COLUMNS} FROM projects ORDER BY name")).fetch_all(db).await
}

pub(crate) async fn by_name(db: &Connection, name: &str) -> Result<Option<Project>> {
    composed_query(format!("SELECT {COLUMNS} FROM projects WHERE name = $1")).bind(name).fetch_optional(db).await
}

pub(crate) async fn by_id(db: &Connection, id: ProjectId) -> Result<Project> {
    composed_query(format!("SELECT {COLUMNS} FROM projects WHERE id = $1")).bind(id).fetch_one(db).await
}

pub(super) async fn lock(db: &Connection, id: ProjectId) -> Result<Project> {
    composed_query(format!("SELECT {COLUMNS} FROM projects WHERE id = $1")).bind(id).lock_rows().fetch_one(db).await
}

/// The update also locks the row.
pub(super) async fn mark_queue_stale(db: &Connection, id: ProjectId) -> Result<Project> {
    let update = composed_query(format!("UPDATE projects SET stale = 1 WHERE id = $1 RETURNING {COLUMNS}"));
    update.bind(id).fetch_one(db).await
}

pub(super) async fn insert_if_new(db: &Connection, name: &str) -> Result<ProjectId> {
    query("INSERT INTO projects (name) VALUES ($1) ON CONFLICT (name) DO NOTHING").bind(name).execute(db).await?;
    query("SELECT id FROM projects WHERE name = $1").bind(name).fetch_one(db).await
}

pub(crate) async fn set_private(db: &Connection, id: ProjectId, is_private: bool) -> Result<()> {
    query("UPDATE projects SET private = $2 WHERE id = $1 AND private <> $2")
        .bind(id)
        .bind(is_private)
        .execute(db)
        .await
}

pub(crate) async fn set_branch(db: &Connection, id: ProjectId, branch: Option<&str>, is_polled: bool) -> Result<()> {
    let update = query("UPDATE projects SET branch = $2, polled = $3 WHERE id = $1");
    update.bind(id).bind(branch).bind(is_polled).execute(db).await
}

/// Returns the [digests](crate::model::Plan::digests) of the plan that the project's jobs were last run with.
pub(crate) async fn plan_digests(db: &Connection, id: ProjectId) -> Result<String> {
    query("SELECT plan FROM projects WHERE id = $1").bind(id).fetch_one(db).await
}

pub(crate) async fn set_plan_digests(db: &Connection, id: ProjectId, digests: &str) -> Result<()> {
    query("UPDATE projects SET plan = $2 WHERE id = $1").bind(id).bind(digests).execute(db).await
}

pub(crate) async fn declarations(db: &Connection, id: ProjectId) -> Result<Declarations> {
    query("SELECT declared_by_settings, declared_by_runs FROM projects WHERE id = $1").bind(id).fetch_one(db).await
}

pub(super) async fn set_declared_by_settings(db: &Connection, id: ProjectId, catalog: &Catalog) -> Result<()> {
    let update = query("UPDATE projects SET declared_by_settings = $2 WHERE id = $1");
    update.bind(id).bind(serde_json::to_string(catalog)?).execute(db).await
}

pub(crate) async fn set_declared_by_runs(db: &Connection, id: ProjectId, catalog: &Catalog) -> Result<()> {
    let update = query("UPDATE projects SET declared_by_runs = $2 WHERE id = $1 AND declared_by_runs <> $2");
    update.bind(id).bind(serde_json::to_string(catalog)?).execute(db).await
}

/// Marks the totals of all the project's runs as outdated. A background task works them out again.
pub(crate) async fn outdate_all_totals(db: &Connection, id: ProjectId) -> Result<()> {
    let update = query(
        "UPDATE projects SET outdated_through = COALESCE(
             (SELECT MAX(runs.id) FROM runs JOIN streams ON streams.id = stream WHERE streams.project = $1), 0)
         WHERE id = $1",
    );
    update.bind(id).execute(db).await
}

pub(crate) async fn set_outdated_through(db: &Connection, id: ProjectId, run: RunId) -> Result<()> {
    query("UPDATE projects SET outdated_through = $2 WHERE id = $1").bind(id).bind(run).execute(db).await
}

pub(crate) async fn with_outdated_totals(db: &Connection) -> Result<Vec<ProjectId>> {
    query("SELECT id FROM projects WHERE outdated_through > 0").fetch_all(db).await
}

/// Counts the imports whose commits have not yet been looked up in the repository.
pub(crate) async fn unplaced_imports(db: &Connection, id: ProjectId) -> Result<i64> {
    query("SELECT unplaced FROM projects WHERE id = $1").bind(id).fetch_one(db).await
}

pub(crate) async fn count_unplaced_import(db: &Connection, id: ProjectId) -> Result<()> {
    query("UPDATE projects SET unplaced = unplaced + 1 WHERE id = $1").bind(id).execute(db).await
}

/// Does nothing if another import has arrived since `count` was read.
pub(crate) async fn clear_unplaced_imports(db: &Connection, id: ProjectId, count: i64) -> Result<()> {
    query("UPDATE projects SET unplaced = 0 WHERE id = $1 AND unplaced = $2").bind(id).bind(count).execute(db).await
}
