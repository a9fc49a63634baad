//! Finding commits by their text or their branch.

use anyhow::Result;

use super::Store;

impl Store {
    /// The commits whose hash starts with `text`, or whose subject or author holds it, in any letter case.
    pub(crate) async fn search_commits(&self, project: i64, text: &str) -> Result<Vec<i64>> {
        let query = sqlx::query_scalar(
            "SELECT id FROM commits WHERE project = $1 AND (LOWER(hash) LIKE LOWER($2) ESCAPE '!'
                 OR LOWER(subject) LIKE LOWER($3) ESCAPE '!' OR LOWER(author) LIKE LOWER($3) ESCAPE '!')",
        );
        let literal = text.replace('!', "!!").replace('%', "!%").replace('_', "!_");
        let query = query.bind(project).bind(format!("{literal}%")).bind(format!("%{literal}%"));
        Ok(query.fetch_all(&self.readers).await?)
    }

    /// The branches besides `tracked` that commits are on, the latest first. Two ranges, so that the index serves.
    pub(crate) async fn other_branches(&self, project: i64, tracked: &str, limit: usize) -> Result<Vec<String>> {
        let query = sqlx::query_scalar(
            "SELECT branch FROM (SELECT branch, sort_time FROM commits WHERE project = $1 AND branch < $2
                 UNION ALL SELECT branch, sort_time FROM commits WHERE project = $1 AND branch > $2) others
             GROUP BY branch ORDER BY MAX(sort_time) DESC, branch LIMIT $3",
        );
        Ok(query.bind(project).bind(tracked).bind(limit as i64).fetch_all(&self.readers).await?)
    }

    /// The commit that came before this one on its branch, by time.
    pub(crate) async fn earlier_on_branch(&self, commit: i64) -> Result<Option<i64>> {
        let query = sqlx::query_scalar(
            "SELECT other.id FROM commits own JOIN commits other ON other.project = own.project AND other.branch = own.branch
             WHERE own.id = $1 AND (other.sort_time, other.id) < (own.sort_time, own.id)
             ORDER BY other.sort_time DESC, other.id DESC LIMIT 1",
        );
        Ok(query.bind(commit).fetch_optional(&self.readers).await?)
    }
}
