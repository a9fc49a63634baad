//! The queries for triage.

use std::collections::HashMap;

use anyhow::Result;
use jiff::Timestamp;

use crate::db::{Connection, FromRow, IDS_PER_QUERY, RowReader, query};
use crate::model::{CommitId, ProjectId, Triage, TriageState};

impl FromRow for Triage {
    fn from_row(row: &mut RowReader) -> Result<Triage> {
        Ok(Triage { commit: row.read()?, state: row.read()?, note: row.read()?, time: row.read()? })
    }
}

/// A state or a note that is left out stays as it is.
pub(super) async fn set(
    db: &Connection,
    project: ProjectId,
    commit: CommitId,
    state: Option<TriageState>,
    note: Option<&str>,
    now: Timestamp,
) -> Result<()> {
    let upsert = query(
        "INSERT INTO triage (commit_id, project, state, note, time) VALUES ($1, $2, COALESCE($3, 'new'), COALESCE($4, ''), $5)
         ON CONFLICT (commit_id) DO UPDATE SET state = COALESCE($3, triage.state), note = COALESCE($4, triage.note), time = $5",
    );
    upsert.bind(commit).bind(project).bind(state).bind(note).bind(now).execute(db).await
}

/// Puts back an exported entry, unless the commit has a later entry.
pub(crate) async fn restore(db: &Connection, project: ProjectId, commit: CommitId, entry: &Triage) -> Result<()> {
    let upsert = query(
        "INSERT INTO triage (commit_id, project, state, note, time) VALUES ($1, $2, $3, $4, $5)
         ON CONFLICT (commit_id) DO UPDATE SET state = $3, note = $4, time = $5 WHERE triage.time < $5",
    );
    upsert.bind(commit).bind(project).bind(entry.state).bind(&entry.note).bind(entry.time).execute(db).await
}

/// The latest entry comes first.
pub(crate) async fn all(db: &Connection, project: ProjectId) -> Result<Vec<Triage>> {
    let select = query(
        "SELECT hash, state, note, triage.time FROM triage JOIN commits ON commits.id = commit_id
         WHERE triage.project = $1 ORDER BY triage.time DESC, hash",
    );
    select.bind(project).fetch_all(db).await
}

/// Returns the hashes of the commits that have been triaged, by id.
pub(super) async fn triaged_commits(db: &Connection, project: ProjectId) -> Result<HashMap<CommitId, String>> {
    let select =
        query("SELECT commit_id, hash FROM triage JOIN commits ON commits.id = commit_id WHERE triage.project = $1");
    Ok(HashMap::from_iter(select.bind(project).fetch_all::<(CommitId, String)>(db).await?))
}

/// A commit that nobody has triaged is `new`, as of the commit's own time.
pub(crate) async fn by_hashes(db: &Connection, project: ProjectId, hashes: &[&str]) -> Result<HashMap<String, Triage>> {
    let mut by_hash = HashMap::new();
    for batch in hashes.chunks(IDS_PER_QUERY) {
        let select = query(
            "SELECT hash, COALESCE(state, 'new'), COALESCE(note, ''), COALESCE(triage.time, sort_time)
             FROM commits LEFT JOIN triage ON commits.id = commit_id WHERE commits.project = $1 AND hash IN ({hashes})",
        );
        for triage in select.bind(project).bind_list("{hashes}", batch).fetch_all::<Triage>(db).await? {
            by_hash.insert(triage.commit.clone(), triage);
        }
    }
    Ok(by_hash)
}
