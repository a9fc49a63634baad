//! The bot's errands, and its replies until they are sent. An errand's step and its replies are written together.

use anyhow::Result;
use sqlx::AnyConnection;

use super::{Store, now};
use crate::model::{BotReply, BotTask};

/// With its name, and the second at which it was taken on.
pub(crate) struct OpenErrand {
    pub name: String,
    pub created: i64,
    pub errand: BotTask,
}

async fn post(connection: &mut AnyConnection, project: i64, replies: &[BotReply]) -> Result<()> {
    for (reply, created) in replies.iter().zip(jiff::Timestamp::now().as_microsecond()..) {
        let upsert = sqlx::query(
            "INSERT INTO replies (project, name, created, body) VALUES ($1, $2, $3, $4)
             ON CONFLICT (project, name) DO UPDATE SET created = excluded.created, body = excluded.body",
        );
        let upsert = upsert.bind(project).bind(reply.name()).bind(created).bind(serde_json::to_string(reply)?);
        upsert.execute(&mut *connection).await?;
    }
    Ok(())
}

impl Store {
    /// Returns false, and stores nothing, if there has been an errand of this name.
    pub(crate) async fn add_errand(&self, project: i64, name: &str, errand: &BotTask) -> Result<bool> {
        let insert = sqlx::query(
            "INSERT INTO errands (project, name, created, body) VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING",
        );
        let insert = insert.bind(project).bind(name).bind(now()).bind(serde_json::to_string(errand)?);
        Ok(insert.execute(&self.writer).await?.rows_affected() > 0)
    }

    /// Oldest first.
    pub(crate) async fn open_errands(&self, project: i64) -> Result<Vec<OpenErrand>> {
        let query = sqlx::query_as(
            "SELECT name, created, body FROM errands WHERE project = $1 AND body IS NOT NULL ORDER BY created, name",
        );
        let rows: Vec<(String, i64, String)> = query.bind(project).fetch_all(&self.readers).await?;
        let read = |(name, created, body): (_, _, String)| {
            Ok(OpenErrand { name, created, errand: serde_json::from_str(&body)? })
        };
        rows.into_iter().map(read).collect()
    }

    /// Takes an errand that is still open to its next step, or with `None` to its end.
    pub(crate) async fn advance_errand(
        &self,
        project: i64,
        name: &str,
        next: Option<&BotTask>,
        replies: &[BotReply],
    ) -> Result<()> {
        let mut transaction = self.begin().await?;
        let update = sqlx::query("UPDATE errands SET body = $3 WHERE project = $1 AND name = $2 AND body IS NOT NULL");
        let update = update.bind(project).bind(name).bind(next.map(serde_json::to_string).transpose()?);
        if update.execute(&mut *transaction).await?.rows_affected() > 0 {
            post(&mut transaction, project, replies).await?;
        }
        Ok(transaction.commit().await?)
    }

    /// Oldest first, each with the microsecond at which it was written.
    pub(crate) async fn replies(&self, project: i64) -> Result<Vec<(i64, BotReply)>> {
        let query = sqlx::query_as("SELECT created, body FROM replies WHERE project = $1 ORDER BY created");
        let rows: Vec<(i64, String)> = query.bind(project).fetch_all(&self.readers).await?;
        rows.into_iter().map(|(created, body)| Ok((created, serde_json::from_str(&body)?))).collect()
    }

    /// Leaves one that has taken its place meanwhile.
    pub(crate) async fn remove_reply(&self, project: i64, created: i64, reply: &BotReply) -> Result<()> {
        let delete = sqlx::query("DELETE FROM replies WHERE project = $1 AND name = $2 AND created = $3");
        delete.bind(project).bind(reply.name()).bind(created).execute(&self.writer).await?;
        Ok(())
    }
}
