//! Outputs and remarks, stored once under their digests. A run's *manifest* lists those of its files. It is stored
//! in the same way, so runs that wrote the same cost one small row each.

use std::collections::HashSet;

use anyhow::Result;
use sqlx::{AnyConnection, AssertSqlSafe};

use super::{BATCH, RunHeader, Store, now, placeholders};
use crate::model::{Attempt, ErrorCode, Setup, digest, limits};

/// How far `used` may lag, which spares most offers a write to every row.
const USE_SLACK_SECONDS: i64 = 3600;
/// Bounds how long one step of expiry keeps other writers waiting.
const EXPIRED_AT_ONCE: i64 = 200;

/// Bytes compressed with zstd, and the digest of what they hold.
pub(crate) struct Content {
    pub digest: String,
    pub packed: Vec<u8>,
}

fn setup_digest(setup: &Setup) -> Result<String> {
    Ok(format!("{:.16}", digest([serde_json::to_vec(setup)?])))
}

/// Counts `bytes` against the job's allowance, if the attempt still holds it. Returns its commit and pool.
async fn charge(connection: &mut AnyConnection, attempt: Attempt, bytes: usize) -> Result<(i64, String)> {
    let update = sqlx::query_as(
        "UPDATE jobs SET uploaded = uploaded + $3 WHERE id = $1 AND attempt = $2 AND state = 'running'
         RETURNING commit_id, machine, uploaded",
    );
    let update = update.bind(attempt.job).bind(attempt.number).bind(bytes as i64);
    let job: Option<(i64, String, i64)> = update.fetch_optional(connection).await?;
    let (commit, machine, uploaded) = job.ok_or_else(|| super::leases::superseded(attempt))?;
    if uploaded as u64 > limits::UPLOADED_BYTES_PER_JOB {
        let limit = limits::UPLOADED_BYTES_PER_JOB;
        return Err(
            ErrorCode::TooLarge.with_message(format!("job {} has uploaded its {limit} bytes of outputs", attempt.job))
        );
    }
    Ok((commit, machine))
}

async fn insert(connection: &mut AnyConnection, project: i64, content: &Content) -> Result<()> {
    let insert = sqlx::query(
        "INSERT INTO contents (project, digest, used, packed) VALUES ($1, $2, $3, $4)
         ON CONFLICT (project, digest) DO NOTHING",
    );
    insert.bind(project).bind(&content.digest).bind(now()).bind(&content.packed).execute(connection).await?;
    Ok(())
}

/// Notes that these digests are in use, and returns the ones that are stored.
async fn touch(connection: &mut AnyConnection, project: i64, digests: &[String]) -> Result<Vec<String>> {
    let rows = format!("project = $1 AND digest IN ({})", placeholders(2, digests.len()));
    let (now, stale) = (now(), now() - USE_SLACK_SECONDS);
    let update = format!("UPDATE contents SET used = {now} WHERE {rows} AND used < {stale}");
    let query = |sql: String| {
        let query = sqlx::query_scalar::<_, String>(AssertSqlSafe(sql)).persistent(false).bind(project);
        digests.iter().fold(query, |query, digest| query.bind(digest))
    };
    query(update).fetch_all(&mut *connection).await?;
    Ok(query(format!("SELECT digest FROM contents WHERE {rows}")).fetch_all(connection).await?)
}

impl Store {
    /// Stores the manifest of the attempt's run in `config`. Returns those of `digests` that are not stored.
    pub(crate) async fn add_manifest(
        &self,
        (project, attempt): (i64, Attempt),
        (config, setup): (&str, &Setup),
        manifest: &Content,
        mut digests: Vec<String>,
    ) -> Result<Vec<String>> {
        let (mut transaction, _) = self.begin_in(project).await?;
        let (commit, machine) = charge(&mut transaction, attempt, manifest.packed.len()).await?;
        insert(&mut transaction, project, manifest).await?;
        let upsert = sqlx::query(
            "INSERT INTO manifests (commit_id, config, machine, setup, digest) VALUES ($1, $2, $3, $4, $5)
             ON CONFLICT (commit_id, config, machine, setup) DO UPDATE SET digest = excluded.digest",
        );
        let upsert = upsert.bind(commit).bind(config).bind(machine).bind(setup_digest(setup)?).bind(&manifest.digest);
        upsert.execute(&mut *transaction).await?;
        digests.push(manifest.digest.clone());
        let mut stored = HashSet::new();
        for batch in digests.chunks(BATCH) {
            stored.extend(touch(&mut transaction, project, batch).await?);
        }
        transaction.commit().await?;
        digests.retain(|digest| !stored.contains(digest));
        Ok(digests)
    }

    pub(crate) async fn add_content(&self, project: i64, attempt: Attempt, content: &Content) -> Result<()> {
        let (mut transaction, _) = self.begin_in(project).await?;
        charge(&mut transaction, attempt, content.packed.len()).await?;
        insert(&mut transaction, project, content).await?;
        Ok(transaction.commit().await?)
    }

    /// The digest of the run's manifest, which outlasts the manifest.
    pub(crate) async fn manifest_of(&self, run: &RunHeader) -> Result<Option<String>> {
        let query = sqlx::query_scalar(
            "SELECT digest FROM manifests WHERE commit_id = $1 AND config = $2 AND machine = $3 AND setup = $4",
        );
        let query = query.bind(run.commit).bind(&run.stream.config).bind(&run.stream.machine);
        Ok(query.bind(setup_digest(&run.setup)?).fetch_optional(&self.readers).await?)
    }

    /// Compressed.
    pub(crate) async fn content(&self, project: i64, digest: &str) -> Result<Option<Vec<u8>>> {
        let query = sqlx::query_scalar("SELECT packed FROM contents WHERE project = $1 AND digest = $2");
        Ok(query.bind(project).bind(digest).fetch_optional(&self.readers).await?)
    }

    /// Deletes what no run has written for `seconds`.
    pub(crate) async fn expire_contents(&self, project: i64, seconds: i64) -> Result<()> {
        const EXPIRED: &str = "SELECT digest FROM contents WHERE project = $1 AND used < $2 LIMIT $3";
        let before = now() - if seconds == 0 { -1 } else { seconds + USE_SLACK_SECONDS };
        while sqlx::query(EXPIRED).bind(project).bind(before).bind(1_i64).fetch_optional(&self.readers).await?.is_some()
        {
            let (mut transaction, _) = self.begin_in(project).await?;
            let delete = sqlx::query(AssertSqlSafe(format!(
                "DELETE FROM contents WHERE project = $1 AND digest IN ({EXPIRED})"
            )));
            delete.bind(project).bind(before).bind(EXPIRED_AT_ONCE).execute(&mut *transaction).await?;
            transaction.commit().await?;
        }
        Ok(())
    }
}
