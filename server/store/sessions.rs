//! Who is signed in to the pages. A session is good for as long as its token is, and no longer than its own time.

use anyhow::Result;

use super::{Store, now};

impl Store {
    pub(crate) async fn add_session(&self, digest: &str, token: &str, seconds: i64) -> Result<()> {
        sqlx::query("DELETE FROM sessions WHERE expires < $1").bind(now()).execute(&self.writer).await?;
        let insert = sqlx::query("INSERT INTO sessions (digest, token, expires) VALUES ($1, $2, $3)");
        insert.bind(digest).bind(token).bind(now() + seconds).execute(&self.writer).await?;
        Ok(())
    }

    /// The digest of its token.
    pub(crate) async fn session(&self, digest: &str) -> Result<Option<String>> {
        let query = sqlx::query_scalar("SELECT token FROM sessions WHERE digest = $1 AND expires >= $2");
        Ok(query.bind(digest).bind(now()).fetch_optional(&self.readers).await?)
    }

    pub(crate) async fn remove_session(&self, digest: &str) -> Result<()> {
        sqlx::query("DELETE FROM sessions WHERE digest = $1").bind(digest).execute(&self.writer).await?;
        Ok(())
    }
}
