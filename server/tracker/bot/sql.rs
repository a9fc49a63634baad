//! The queries for the bot's tasks and replies. A task's row stays after the task has ended, so that nothing is done twice.

use anyhow::Result;
use jiff::Timestamp;

use crate::db::{Connection, Json, query};
use crate::model::{BotReply, BotTask, ProjectId};

pub(super) struct OpenTask {
    pub name: String,
    pub created: Timestamp,
    pub step: BotTask,
}

/// Returns false, and stores nothing, if there has been a task of this name.
pub(super) async fn insert_task(
    db: &Connection,
    project: ProjectId,
    name: &str,
    task: &BotTask,
    now: Timestamp,
) -> Result<bool> {
    let insert =
        query("INSERT INTO errands (project, name, created, body) VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING");
    insert.bind(project).bind(name).bind(now).bind(serde_json::to_string(task)?).changes_any_row(db).await
}

/// The oldest task comes first.
pub(super) async fn open_tasks(db: &Connection, project: ProjectId) -> Result<Vec<OpenTask>> {
    let select =
        query("SELECT name, created, body FROM errands WHERE project = $1 AND body IS NOT NULL ORDER BY created, name");
    let rows = select.bind(project).fetch_all(db).await?;
    Ok(rows.into_iter().map(|(name, created, Json(step))| OpenTask { name, created, step }).collect())
}

/// Sets the task's next step, or ends the task with `None`. Returns false if the task had ended already.
pub(super) async fn set_step(db: &Connection, project: ProjectId, name: &str, next: Option<&BotTask>) -> Result<bool> {
    let update = query("UPDATE errands SET body = $3 WHERE project = $1 AND name = $2 AND body IS NOT NULL");
    update.bind(project).bind(name).bind(next.map(serde_json::to_string).transpose()?).changes_any_row(db).await
}

pub(crate) struct UnsentReply {
    /// The time in microseconds, which also tells this reply from a later reply of the same name.
    pub created: i64,
    pub reply: BotReply,
}

/// Each reply replaces an unsent reply of the same name.
pub(super) async fn upsert_replies(
    db: &Connection,
    project: ProjectId,
    replies: &[BotReply],
    now: Timestamp,
) -> Result<()> {
    for (reply, created) in replies.iter().zip(now.as_microsecond()..) {
        let upsert = query(
            "INSERT INTO replies (project, name, created, body) VALUES ($1, $2, $3, $4)
             ON CONFLICT (project, name) DO UPDATE SET created = excluded.created, body = excluded.body",
        );
        upsert.bind(project).bind(reply.name()).bind(created).bind(serde_json::to_string(reply)?).execute(db).await?;
    }
    Ok(())
}

/// The oldest reply comes first.
pub(crate) async fn unsent_replies(db: &Connection, project: ProjectId) -> Result<Vec<UnsentReply>> {
    let rows = query("SELECT created, body FROM replies WHERE project = $1 ORDER BY created")
        .bind(project)
        .fetch_all(db)
        .await?;
    Ok(rows.into_iter().map(|(created, Json(reply))| UnsentReply { created, reply }).collect())
}

/// A reply that has replaced this one meanwhile stays.
pub(super) async fn delete_reply(db: &Connection, project: ProjectId, sent: &UnsentReply) -> Result<()> {
    let delete = query("DELETE FROM replies WHERE project = $1 AND name = $2 AND created = $3");
    delete.bind(project).bind(sent.reply.name()).bind(sent.created).execute(db).await
}
