//! The queries for explanations.

use anyhow::Result;

use super::types::{ExplanationKey, StoredExplanation};
use crate::db::{Connection, FromRow, IDS_PER_QUERY, Json, Query, RowReader, composed_query, query};
use crate::model::{CommitId, Explanation, ProjectId};

const SELECT: &str = "SELECT base, commit_id, machine, explanations.subject, bases.hash, commits.hash, body
    FROM explanations JOIN commits ON commits.id = commit_id JOIN commits bases ON bases.id = base";
const INSERT: &str = "INSERT INTO explanations (base, commit_id, machine, subject, body) VALUES ($1, $2, $3, $4, $5)";

impl FromRow for ExplanationKey {
    fn from_row(row: &mut RowReader) -> Result<ExplanationKey> {
        let (base, commit, machine, Json(subject)) = row.read()?;
        Ok(ExplanationKey { commits: [base, commit], machine, subject })
    }
}

impl FromRow for StoredExplanation {
    fn from_row(row: &mut RowReader) -> Result<StoredExplanation> {
        let (key, base, commit, Json(explanation)) = row.read()?;
        Ok(StoredExplanation { key, hashes: [base, commit], explanation })
    }
}

fn bind_key(statement: Query, key: &ExplanationKey) -> Result<Query> {
    Ok(statement
        .bind(key.commits[0])
        .bind(key.commits[1])
        .bind(&key.machine)
        .bind(serde_json::to_string(&key.subject)?))
}

pub(crate) async fn upsert(db: &Connection, key: &ExplanationKey, explanation: &Explanation) -> Result<()> {
    let upsert = format!("{INSERT} ON CONFLICT (commit_id, base, machine, subject) DO UPDATE SET body = excluded.body");
    bind_key(composed_query(upsert), key)?.bind(serde_json::to_string(explanation)?).execute(db).await
}

pub(crate) async fn insert_if_new(db: &Connection, key: &ExplanationKey, explanation: &Explanation) -> Result<()> {
    let insert = composed_query(format!("{INSERT} ON CONFLICT DO NOTHING"));
    bind_key(insert, key)?.bind(serde_json::to_string(explanation)?).execute(db).await
}

pub(crate) async fn by_key(db: &Connection, key: &ExplanationKey) -> Result<Option<Explanation>> {
    let select =
        query("SELECT body FROM explanations WHERE base = $1 AND commit_id = $2 AND machine = $3 AND subject = $4");
    Ok(bind_key(select, key)?.fetch_optional(db).await?.map(|Json(explanation)| explanation))
}

pub(super) async fn keys_of(db: &Connection, commits: &[CommitId]) -> Result<Vec<ExplanationKey>> {
    let select = query("SELECT base, commit_id, machine, subject FROM explanations WHERE commit_id IN ({ids})");
    select.fetch_for_ids(db, commits).await
}

/// Returns the explanations of the commits with these hashes, against any base.
pub(super) async fn by_hashes(db: &Connection, project: ProjectId, hashes: &[&str]) -> Result<Vec<StoredExplanation>> {
    let mut stored = Vec::new();
    for batch in hashes.chunks(IDS_PER_QUERY) {
        let select = composed_query(format!(
            "{SELECT} WHERE commits.project = $1 AND commits.hash IN ({{hashes}}) ORDER BY machine, explanations.subject"
        ));
        stored.append(&mut select.bind(project).bind_list("{hashes}", batch).fetch_all(db).await?);
    }
    Ok(stored)
}

/// Returns the explanations of up to `limit` commits after `after`.
pub(crate) async fn page(
    db: &Connection,
    project: ProjectId,
    after: CommitId,
    limit: usize,
) -> Result<Vec<StoredExplanation>> {
    let select = composed_query(format!(
        "{SELECT} WHERE commit_id IN (SELECT id FROM commits WHERE project = $1 AND id > $2
             AND EXISTS (SELECT 1 FROM explanations WHERE commit_id = commits.id) ORDER BY id LIMIT $3)
         ORDER BY commit_id, base, machine, explanations.subject"
    ));
    select.bind(project).bind(after).bind(limit).fetch_all(db).await
}
