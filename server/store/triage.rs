//! The state and the note that people give the changes at a commit.

use std::collections::HashMap;

use crate::model::Named;
use anyhow::{Context, Result};
use jiff::Timestamp;
use sqlx::{AnyConnection, AssertSqlSafe};

use super::{BATCH, Store, now, placeholders};
use crate::model::{ErrorCode, Triage, TriageState, limits};

type Row = (String, String, String, i64);

fn triage((commit, state, note, time): Row) -> Result<Triage> {
    let state = TriageState::from_name(&state).context("a stored triage state is damaged")?;
    Ok(Triage { commit, state, note, time: Timestamp::from_second(time)? })
}

/// What to set for one commit. A part that is left out stays as it is.
pub(crate) struct Decision<'a> {
    pub commit: i64,
    pub state: Option<TriageState>,
    pub note: Option<&'a str>,
}

/// Puts back an exported entry, unless the commit has a later one.
pub(super) async fn restore(connection: &mut AnyConnection, project: i64, entry: &Triage) -> Result<()> {
    let Triage { commit, state, note, time } = entry;
    for (field, text) in [("commit", commit), ("note", note)].into_iter().filter(|(_, text)| !text.is_empty()) {
        limits::check_name(text)
            .map_err(|problem| ErrorCode::Invalid.with_message(format!("triage.{field}: {problem}")))?;
    }
    let query =
        sqlx::query_scalar("SELECT id FROM commits WHERE project = $1 AND hash = $2").bind(project).bind(commit);
    let id: Option<i64> = query.fetch_optional(&mut *connection).await?;
    let id = id.ok_or_else(|| {
        ErrorCode::Invalid.with_message(format!("triage.commit: the project has no commit `{commit}`"))
    })?;
    let upsert = sqlx::query(
        "INSERT INTO triage (commit_id, project, state, note, time) VALUES ($1, $2, $3, $4, $5)
         ON CONFLICT (commit_id) DO UPDATE SET state = $3, note = $4, time = $5 WHERE triage.time < $5",
    );
    upsert.bind(id).bind(project).bind(state.as_str()).bind(note).bind(time.as_second()).execute(connection).await?;
    Ok(())
}

impl Store {
    pub(crate) async fn set_triage(&self, project: i64, decisions: &[Decision<'_>]) -> Result<()> {
        let (mut transaction, _) = self.begin_in(project).await?;
        for Decision { commit, state, note } in decisions {
            let upsert = sqlx::query(
                "INSERT INTO triage (commit_id, project, state, note, time)
                 VALUES ($1, $2, COALESCE($3, 'new'), COALESCE($4, ''), $5)
                 ON CONFLICT (commit_id) DO UPDATE
                 SET state = COALESCE($3, triage.state), note = COALESCE($4, triage.note), time = $5",
            );
            let upsert = upsert.bind(commit).bind(project).bind(state.map(TriageState::as_str)).bind(note);
            upsert.bind(now()).execute(&mut *transaction).await?;
        }
        Ok(transaction.commit().await?)
    }

    /// The latest first.
    pub(crate) async fn triage(&self, project: i64) -> Result<Vec<Triage>> {
        let query = sqlx::query_as(
            "SELECT hash, state, note, triage.time FROM triage JOIN commits ON commits.id = commit_id
             WHERE triage.project = $1 ORDER BY triage.time DESC, hash",
        );
        query.bind(project).fetch_all(&self.readers).await?.into_iter().map(triage).collect()
    }

    /// The ids of the commits that have been triaged, with their hashes.
    pub(crate) async fn triaged_commits(&self, project: i64) -> Result<HashMap<i64, String>> {
        let query = sqlx::query_as(
            "SELECT commit_id, hash FROM triage JOIN commits ON commits.id = commit_id WHERE triage.project = $1",
        );
        Ok(query.bind(project).fetch_all(&self.readers).await?.into_iter().collect())
    }

    /// By hash. A commit that nobody has triaged is new as of its own time.
    pub(crate) async fn triage_of(&self, project: i64, hashes: &[&str]) -> Result<HashMap<String, Triage>> {
        let mut found = HashMap::new();
        for batch in hashes.chunks(BATCH) {
            let query = sqlx::query_as(AssertSqlSafe(format!(
                "SELECT hash, COALESCE(state, 'new'), COALESCE(note, ''), COALESCE(triage.time, sort_time)
                 FROM commits LEFT JOIN triage ON commits.id = commit_id WHERE commits.project = $1 AND hash IN ({})",
                placeholders(2, batch.len())
            )));
            let query = batch.iter().fold(query.persistent(false).bind(project), |query, hash| query.bind(hash));
            for row in query.fetch_all(&self.readers).await? {
                let triage = triage(row)?;
                found.insert(triage.commit.clone(), triage);
            }
        }
        Ok(found)
    }
}
