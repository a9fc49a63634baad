//! Commits: saving what is known of them, and finding them by name.

use std::collections::HashMap;

use anyhow::Result;
use jiff::Timestamp;
use sqlx::{AnyConnection, AssertSqlSafe};

use super::{BATCH, Store, now, with_ids};
use crate::model::Commit;

#[derive(Clone, Debug)]
pub(crate) struct StoredCommit {
    pub id: i64,
    pub commit: Commit,
}

const SELECT: &str = "SELECT id, hash, parent, branch, time, author, subject FROM commits";
type Row = (i64, String, Option<String>, String, Option<i64>, Option<String>, Option<String>);

fn stored((id, hash, parent, branch, time, author, subject): Row) -> StoredCommit {
    let time = time.and_then(|seconds| Timestamp::from_second(seconds).ok());
    StoredCommit { id, commit: Commit { hash, parent, branch: Some(branch), time, author, subject } }
}

/// What saving a commit means for the order of the tracked branch.
pub(super) enum Effect {
    None,
    Added { sort_time: i64 },
    Moved,
}

/// Adds the commit, or fills in what was unknown of it. A new commit that names no branch is on `tracked`, and one
/// that has reached `tracked` stays there.
pub(super) async fn save(
    connection: &mut AnyConnection,
    project: i64,
    tracked: &str,
    commit: &Commit,
) -> Result<(i64, Effect)> {
    save_as_of(connection, project, tracked, commit, now()).await
}

/// `arrived` places a commit that has no time.
pub(super) async fn save_as_of(
    connection: &mut AnyConnection,
    project: i64,
    tracked: &str,
    commit: &Commit,
    arrived: i64,
) -> Result<(i64, Effect)> {
    let time = commit.time.map(Timestamp::as_second);
    let query = sqlx::query_as(AssertSqlSafe(format!("{SELECT} WHERE project = $1 AND hash = $2")));
    let known = query.bind(project).bind(&commit.hash).fetch_optional(&mut *connection).await?.map(stored);
    let Some(StoredCommit { id, commit: known }) = known else {
        let (branch, sort_time) = (commit.branch.as_deref().unwrap_or(tracked), time.unwrap_or(arrived));
        let insert = sqlx::query_scalar(
            "INSERT INTO commits (project, hash, parent, branch, time, sort_time, author, subject)
             VALUES ($1, $2, $3, $4, $5, $6, $7, $8) RETURNING id",
        );
        let insert = insert.bind(project).bind(&commit.hash).bind(&commit.parent).bind(branch).bind(time);
        let id = insert.bind(sort_time).bind(&commit.author).bind(&commit.subject).fetch_one(connection).await?;
        return Ok((id, if branch == tracked { Effect::Added { sort_time } } else { Effect::None }));
    };

    let branch = if commit.branch.as_deref() == Some(tracked) { &commit.branch } else { &known.branch };
    let update = sqlx::query(
        "UPDATE commits SET branch = $2, parent = COALESCE(parent, $3), sort_time = COALESCE(time, $4, sort_time),
             time = COALESCE(time, $4), author = COALESCE(author, $5), subject = COALESCE(subject, $6)
         WHERE id = $1",
    );
    let update = update.bind(id).bind(branch).bind(&commit.parent).bind(time);
    update.bind(&commit.author).bind(&commit.subject).execute(connection).await?;
    let has_moved = *branch != known.branch
        || (known.parent.is_none() && commit.parent.is_some())
        || (known.time.is_none() && commit.time.is_some());
    Ok((id, if has_moved && branch.as_deref() == Some(tracked) { Effect::Moved } else { Effect::None }))
}

impl Store {
    /// The commits with these ids, in the same order.
    pub(crate) async fn commits(&self, ids: &[i64]) -> Result<Vec<StoredCommit>> {
        let mut found = HashMap::new();
        for batch in ids.chunks(BATCH) {
            let query = sqlx::query_as(with_ids(&format!("{SELECT} WHERE id IN ({{ids}})"), batch)).persistent(false);
            found.extend(query.fetch_all(&self.readers).await?.into_iter().map(stored).map(|row| (row.id, row)));
        }
        Ok(ids.iter().filter_map(|id| found.remove(id)).collect())
    }

    /// The hash of every commit of the project, by id.
    pub(crate) async fn hashes(&self, project: i64) -> Result<HashMap<i64, String>> {
        let query = sqlx::query_as("SELECT id, hash FROM commits WHERE project = $1").bind(project);
        Ok(query.fetch_all(&self.readers).await?.into_iter().collect())
    }

    /// The hashes of the commits that have runs.
    pub(crate) async fn measured_hashes(&self, project: i64) -> Result<Vec<String>> {
        let query = sqlx::query_scalar(
            "SELECT hash FROM commits WHERE project = $1 AND EXISTS (SELECT 1 FROM runs WHERE commit_id = commits.id)",
        );
        Ok(query.bind(project).fetch_all(&self.readers).await?)
    }

    /// The first few commits whose hash starts with `prefix`. An exact match sorts first.
    pub(crate) async fn commits_starting(&self, project: i64, prefix: &str) -> Result<Vec<StoredCommit>> {
        let sql = format!("{SELECT} WHERE project = $1 AND hash >= $2 AND hash < $3 ORDER BY hash LIMIT 5");
        let query =
            sqlx::query_as(AssertSqlSafe(sql)).bind(project).bind(prefix).bind(format!("{prefix}{}", char::MAX));
        Ok(query.fetch_all(&self.readers).await?.into_iter().map(stored).collect())
    }

    /// The tip of a followed branch, or else the newest commit that was said to be on it.
    pub(crate) async fn newest_on_branch(&self, project: i64, branch: &str) -> Result<Option<StoredCommit>> {
        let sql = format!("{SELECT} WHERE id = (SELECT commit_id FROM branches WHERE project = $1 AND name = $2)");
        if let Some(row) =
            sqlx::query_as(AssertSqlSafe(sql)).bind(project).bind(branch).fetch_optional(&self.readers).await?
        {
            return Ok(Some(stored(row)));
        }
        let sql = format!("{SELECT} WHERE project = $1 AND branch = $2 ORDER BY sort_time DESC, id DESC LIMIT 1");
        let query = sqlx::query_as(AssertSqlSafe(sql)).bind(project).bind(branch);
        Ok(query.fetch_optional(&self.readers).await?.map(stored))
    }
}
