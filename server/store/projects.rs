//! Projects, and the locks on them.

use anyhow::Result;
use sqlx::AssertSqlSafe;

use super::{Store, Transaction};

#[derive(Clone, Debug)]
pub(crate) struct Project {
    pub id: i64,
    pub name: String,
    pub branch: Option<String>,
    pub is_polled: bool,
    pub is_private: bool,
}

const SELECT: &str = "SELECT id, name, branch, polled, private FROM projects";

fn project((id, name, branch, polled, private): (i64, String, Option<String>, i64, i64)) -> Project {
    Project { id, name, branch, is_polled: polled != 0, is_private: private != 0 }
}

impl Store {
    pub(crate) async fn projects(&self) -> Result<Vec<Project>> {
        let rows = sqlx::query_as(AssertSqlSafe(format!("{SELECT} ORDER BY name"))).fetch_all(&self.readers).await?;
        Ok(rows.into_iter().map(project).collect())
    }

    pub(crate) async fn project(&self, name: &str) -> Result<Option<Project>> {
        let query = sqlx::query_as(AssertSqlSafe(format!("{SELECT} WHERE name = $1")));
        Ok(query.bind(name).fetch_optional(&self.readers).await?.map(project))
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
        let query = sqlx::query_as(AssertSqlSafe(format!("{SELECT} WHERE id = $1 {}", self.dialect.lock())));
        let row = query.bind(id).fetch_one(&mut *transaction).await?;
        Ok((transaction, project(row)))
    }

    /// The same, for a write that may change what should be measured next.
    pub(super) async fn begin_change(&self, id: i64) -> Result<(Transaction, Project)> {
        let mut transaction = self.begin().await?;
        let update =
            sqlx::query_as("UPDATE projects SET stale = 1 WHERE id = $1 RETURNING id, name, branch, polled, private");
        let row = update.bind(id).fetch_one(&mut *transaction).await?;
        Ok((transaction, project(row)))
    }

    /// Has the queue chosen anew, for what changes with time alone.
    pub(crate) async fn mark_stale(&self, project: i64) -> Result<()> {
        Ok(self.begin_change(project).await?.0.commit().await?)
    }
}
