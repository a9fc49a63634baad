//! The state and the note that people give the changes at a commit.

use std::collections::HashMap;

use anyhow::{Context, Result};
use clap::ValueEnum;
use jiff::Timestamp;
use sqlx::AssertSqlSafe;

use super::{BATCH, Store, placeholders};
use crate::model::{Triage, TriageState};

type Row = (String, String, String, i64);

fn triage((commit, state, note, time): Row) -> Result<Triage> {
    let state = TriageState::from_str(&state, false).ok().context("a stored triage state is damaged")?;
    Ok(Triage { commit, state, note, time: Timestamp::from_second(time)? })
}

/// What to set for one commit. A part that is left out stays as it is.
pub(crate) struct Decision<'a> {
    pub commit: i64,
    pub state: Option<TriageState>,
    pub note: Option<&'a str>,
    pub time: Timestamp,
}

impl Store {
    pub(crate) async fn set_triage(&self, project: i64, decisions: &[Decision<'_>]) -> Result<()> {
        let (mut transaction, _) = self.begin_in(project).await?;
        for Decision { commit, state, note, time } in decisions {
            let upsert = sqlx::query(
                "INSERT INTO triage (commit_id, project, state, note, time)
                 VALUES ($1, $2, COALESCE($3, 'new'), COALESCE($4, ''), $5)
                 ON CONFLICT (commit_id) DO UPDATE
                 SET state = COALESCE($3, triage.state), note = COALESCE($4, triage.note), time = $5",
            );
            let upsert = upsert.bind(commit).bind(project).bind(state.map(TriageState::as_str)).bind(note);
            upsert.bind(time.as_second()).execute(&mut *transaction).await?;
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
