//! The queries for stored content and manifests.

use anyhow::Result;
use jiff::Timestamp;

use crate::db::{Connection, FromRow, IDS_PER_QUERY, Query, RowReader, query};
use crate::model::{Attempt, CommitId, ProjectId, Stream};

/// What a running job has uploaded so far.
pub(super) struct JobUploads {
    pub commit: CommitId,
    pub machine: String,
    pub bytes: usize,
}

/// Returns `None`, and counts nothing, if the attempt no longer holds the job.
pub(super) async fn count_upload(db: &Connection, attempt: Attempt, bytes: usize) -> Result<Option<JobUploads>> {
    let update = query(
        "UPDATE jobs SET uploaded = uploaded + $3 WHERE id = $1 AND attempt = $2 AND state = 'running'
         RETURNING commit_id, machine, uploaded",
    );
    let row = update.bind(attempt.job).bind(attempt.number).bind(bytes).fetch_optional(db).await?;
    Ok(row.map(|(commit, machine, bytes)| JobUploads { commit, machine, bytes }))
}

/// Does nothing if the content is stored already.
pub(crate) async fn insert_content(
    db: &Connection,
    project: ProjectId,
    digest: &str,
    compressed: &[u8],
    used: Timestamp,
) -> Result<()> {
    let insert =
        query("INSERT INTO contents (project, digest, used, packed) VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING");
    insert.bind(project).bind(digest).bind(used).bind(compressed).execute(db).await
}

/// Sets the time of last use to `now` for those of `digests` that were last used before `cutoff`.
pub(crate) async fn mark_used(
    db: &Connection,
    project: ProjectId,
    digests: &[String],
    now: Timestamp,
    cutoff: Timestamp,
) -> Result<()> {
    for batch in digests.chunks(IDS_PER_QUERY) {
        let update = query("UPDATE contents SET used = $2 WHERE project = $1 AND used < $3 AND digest IN ({digests})");
        update.bind(project).bind(now).bind(cutoff).bind_list("{digests}", batch).execute(db).await?;
    }
    Ok(())
}

/// Returns those of `digests` that are stored.
pub(crate) async fn stored_digests(db: &Connection, project: ProjectId, digests: &[String]) -> Result<Vec<String>> {
    let mut stored = Vec::new();
    for batch in digests.chunks(IDS_PER_QUERY) {
        let select = query("SELECT digest FROM contents WHERE project = $1 AND digest IN ({digests})");
        stored.append(&mut select.bind(project).bind_list("{digests}", batch).fetch_all(db).await?);
    }
    Ok(stored)
}

pub(super) async fn compressed_content(db: &Connection, project: ProjectId, digest: &str) -> Result<Option<Vec<u8>>> {
    query("SELECT packed FROM contents WHERE project = $1 AND digest = $2")
        .bind(project)
        .bind(digest)
        .fetch_optional(db)
        .await
}

/// Returns the digest, the time of last use and the compressed bytes of the first content after the digest `after`.
pub(crate) async fn next_content(
    db: &Connection,
    project: ProjectId,
    after: &str,
) -> Result<Option<(String, Timestamp, Vec<u8>)>> {
    let select =
        query("SELECT digest, used, packed FROM contents WHERE project = $1 AND digest > $2 ORDER BY digest LIMIT 1");
    select.bind(project).bind(after).fetch_optional(db).await
}

pub(super) async fn has_content_used_before(db: &Connection, project: ProjectId, cutoff: Timestamp) -> Result<bool> {
    query("SELECT digest FROM contents WHERE project = $1 AND used < $2 LIMIT 1")
        .bind(project)
        .bind(cutoff)
        .exists(db)
        .await
}

pub(super) async fn delete_content_used_before(
    db: &Connection,
    project: ProjectId,
    cutoff: Timestamp,
    limit: usize,
) -> Result<()> {
    let delete = query(
        "DELETE FROM contents WHERE project = $1
             AND digest IN (SELECT digest FROM contents WHERE project = $1 AND used < $2 LIMIT $3)",
    );
    delete.bind(project).bind(cutoff).bind(limit).execute(db).await
}

/// The run that a manifest belongs to.
pub(crate) struct ManifestKey {
    pub commit: CommitId,
    pub stream: Stream,
    pub setup_digest: String,
}

impl ManifestKey {
    fn bind_to(&self, statement: Query) -> Query {
        statement.bind(self.commit).bind(&self.stream.config).bind(&self.stream.machine).bind(&self.setup_digest)
    }
}

impl FromRow for ManifestKey {
    fn from_row(row: &mut RowReader) -> Result<ManifestKey> {
        Ok(ManifestKey { commit: row.read()?, stream: row.read()?, setup_digest: row.read()? })
    }
}

pub(super) async fn upsert_manifest(db: &Connection, key: &ManifestKey, digest: &str) -> Result<()> {
    let upsert = query(
        "INSERT INTO manifests (commit_id, config, machine, setup, digest) VALUES ($1, $2, $3, $4, $5)
         ON CONFLICT (commit_id, config, machine, setup) DO UPDATE SET digest = excluded.digest",
    );
    key.bind_to(upsert).bind(digest).execute(db).await
}

pub(crate) async fn insert_manifest_if_new(db: &Connection, key: &ManifestKey, digest: &str) -> Result<()> {
    let insert = query(
        "INSERT INTO manifests (commit_id, config, machine, setup, digest) VALUES ($1, $2, $3, $4, $5) ON CONFLICT DO NOTHING",
    );
    key.bind_to(insert).bind(digest).execute(db).await
}

/// The digest stays when the manifest's content has expired.
pub(super) async fn manifest_digest(db: &Connection, key: &ManifestKey) -> Result<Option<String>> {
    let select =
        query("SELECT digest FROM manifests WHERE commit_id = $1 AND config = $2 AND machine = $3 AND setup = $4");
    key.bind_to(select).fetch_optional(db).await
}

/// Returns the manifests of up to `limit` commits after `after`, each as its key, its commit's hash and its digest.
pub(crate) async fn page_of_manifests(
    db: &Connection,
    project: ProjectId,
    after: CommitId,
    limit: usize,
) -> Result<Vec<(ManifestKey, String, String)>> {
    let select = query(
        "SELECT commit_id, config, machine, setup, hash, digest FROM manifests JOIN commits ON commits.id = commit_id
         WHERE commit_id IN (SELECT id FROM commits WHERE project = $1 AND id > $2
             AND EXISTS (SELECT 1 FROM manifests WHERE commit_id = commits.id) ORDER BY id LIMIT $3)
         ORDER BY commit_id, digest, setup",
    );
    select.bind(project).bind(after).bind(limit).fetch_all(db).await
}
