//! Projects, and the locks on them.

use std::sync::Arc;

use anyhow::Result;
use sqlx::AssertSqlSafe;

use super::{Store, Transaction, declarations};
use crate::model::Catalog;

#[derive(Clone, Debug)]
pub(crate) struct Project {
    pub id: i64,
    pub name: String,
    pub branch: Option<String>,
    pub is_polled: bool,
    pub is_private: bool,
    pub catalog: Arc<Catalog>,
    /// The runs with ids up to this one have totals that were worked out under another catalog.
    pub outdated_through: i64,
}

const COLUMNS: &str = "id, name, branch, polled, private, declared_by_settings, declared_by_runs, outdated_through";

#[derive(sqlx::FromRow)]
struct ProjectRow {
    id: i64,
    name: String,
    branch: Option<String>,
    polled: i64,
    private: i64,
    declared_by_settings: String,
    declared_by_runs: String,
    outdated_through: i64,
}

fn project(row: ProjectRow) -> Result<Project> {
    Ok(Project {
        id: row.id,
        name: row.name,
        branch: row.branch,
        is_polled: row.polled != 0,
        is_private: row.private != 0,
        catalog: declarations::catalog(&row.declared_by_settings, &row.declared_by_runs)?,
        outdated_through: row.outdated_through,
    })
}

impl Store {
    pub(crate) async fn projects(&self) -> Result<Vec<Project>> {
        let rows = sqlx::query_as(AssertSqlSafe(format!("SELECT {COLUMNS} FROM projects ORDER BY name")))
            .fetch_all(&self.readers)
            .await?;
        rows.into_iter().map(project).collect()
    }

    pub(crate) async fn project(&self, name: &str) -> Result<Option<Project>> {
        let query = sqlx::query_as(AssertSqlSafe(format!("SELECT {COLUMNS} FROM projects WHERE name = $1")));
        query.bind(name).fetch_optional(&self.readers).await?.map(project).transpose()
    }

    /// The id of the project called `name`, which is made if it is new.
    pub(crate) async fn ensure_project(&self, name: &str) -> Result<i64> {
        let insert = sqlx::query("INSERT INTO projects (name) VALUES ($1) ON CONFLICT (name) DO NOTHING");
        insert.bind(name).execute(&self.writer).await?;
        Ok(sqlx::query_scalar("SELECT id FROM projects WHERE name = $1").bind(name).fetch_one(&self.writer).await?)
    }

    pub(crate) async fn set_private(&self, id: i64, is_private: bool) -> Result<()> {
        let update = sqlx::query("UPDATE projects SET private = $2 WHERE id = $1 AND private <> $2");
        update.bind(id).bind(i64::from(is_private)).execute(&self.writer).await?;
        Ok(())
    }

    /// Begins a transaction that has the project to itself.
    pub(super) async fn begin_in(&self, id: i64) -> Result<(Transaction, Project)> {
        let mut transaction = self.begin().await?;
        let query = sqlx::query_as(AssertSqlSafe(format!(
            "SELECT {COLUMNS} FROM projects WHERE id = $1 {}",
            self.dialect.lock()
        )));
        let row = query.bind(id).fetch_one(&mut *transaction).await?;
        Ok((transaction, project(row)?))
    }

    /// The same, for a write that may change what should be measured next.
    pub(super) async fn begin_change(&self, id: i64) -> Result<(Transaction, Project)> {
        let mut transaction = self.begin().await?;
        let update =
            sqlx::query_as(AssertSqlSafe(format!("UPDATE projects SET stale = 1 WHERE id = $1 RETURNING {COLUMNS}")));
        let row = update.bind(id).fetch_one(&mut *transaction).await?;
        Ok((transaction, project(row)?))
    }

    /// Has the queue chosen anew, for what changes with time alone.
    pub(crate) async fn mark_stale(&self, project: i64) -> Result<()> {
        Ok(self.begin_change(project).await?.0.commit().await?)
    }
}
