//! The queries for leases on tasks. This table holds its times in milliseconds.

use std::time::Duration;

use anyhow::Result;
use jiff::Timestamp;

use crate::db::{Connection, query};

pub(super) struct TaskClaim<'a> {
    pub task: &'a str,
    pub server: &'a str,
    pub now: Timestamp,
    pub until: Timestamp,
    /// How long ago the task must have last ended.
    pub interval: Duration,
}

pub(super) async fn claim(db: &Connection, claim: TaskClaim<'_>) -> Result<bool> {
    query(
        "INSERT INTO tasks (name, holder, held_until) VALUES ($1, $2, $3)
         ON CONFLICT (name) DO UPDATE SET holder = $2, held_until = $3
         WHERE (tasks.holder = $2 OR tasks.held_until < $4) AND ($5 = 0 OR tasks.finished + $5 <= $4)",
    )
    .bind(claim.task)
    .bind(claim.server)
    .bind(claim.until.as_millisecond())
    .bind(claim.now.as_millisecond())
    .bind(claim.interval.as_millis() as i64)
    .changes_any_row(db)
    .await
}

pub(crate) async fn finish(
    db: &Connection,
    task: &str,
    server: &str,
    now: Timestamp,
    error: Option<&str>,
) -> Result<()> {
    let update = query("UPDATE tasks SET held_until = 0, finished = $3, error = $4 WHERE name = $1 AND holder = $2");
    update.bind(task).bind(server).bind(now.as_millisecond()).bind(error).execute(db).await
}

pub(super) async fn release_all(db: &Connection, server: &str) -> Result<()> {
    query("UPDATE tasks SET held_until = 0 WHERE holder = $1").bind(server).execute(db).await
}

pub(super) async fn last_error(db: &Connection, task: &str) -> Result<Option<String>> {
    query("SELECT error FROM tasks WHERE name = $1 AND error IS NOT NULL").bind(task).fetch_optional(db).await
}
