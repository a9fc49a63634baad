//! Which runs are of clean builds. An incremental build may hold a stale object, which would put a change on the wrong
//! commit.

use std::collections::HashSet;

use anyhow::Result;
use sqlx::AnyConnection;

use super::enqueue::NewJob;
use super::packing::{self, Shape};
use super::{BATCH, EncodedRun, Store, jobs, with_ids};
use crate::analysis::{self, ComparedRun, Pair};
use crate::model::{Basis, CompareOptions, Purpose, Results, Stream};
use crate::schedule::may_verify;

/// Makes room for the run of a clean build. As further samples, its values would not overrule the stale ones.
pub(super) async fn retire_incremental_run(
    connection: &mut AnyConnection,
    commit: i64,
    stream: i64,
    setup: &str,
) -> Result<()> {
    let update = sqlx::query(
        "UPDATE runs SET standing = 'invalid', analysed = 0, unexamined = unexamined + 1,
             note = 'It is of an incremental build. The run of a clean build has taken its place.'
         WHERE commit_id = $1 AND stream = $2 AND setup = $3 AND standing = 'current' AND by_job = 1 AND clean = 0",
    );
    update.bind(commit).bind(stream).bind(setup).execute(connection).await?;
    Ok(())
}

/// Whether `run` plainly differs from the commit's run of an incremental build.
pub(super) async fn contradicts_current(
    connection: &mut AnyConnection,
    commit: i64,
    stream: i64,
    run: &EncodedRun,
) -> Result<bool> {
    let query = sqlx::query_as(
        "SELECT names, columns FROM runs JOIN shapes ON shapes.id = shape
         WHERE commit_id = $1 AND stream = $2 AND standing = 'current' AND by_job = 1 AND clean = 0",
    );
    let stored: Option<(Vec<u8>, Vec<u8>)> = query.bind(commit).bind(stream).fetch_optional(connection).await?;
    let Some(stored) = stored else { return Ok(false) };
    let sides = [stored, (run.blobs.shape.to_vec(), run.blobs.columns.clone())];
    let (catalog, stream, setup) = (run.catalog.clone(), run.stream.clone(), serde_json::from_str(&run.setup)?);
    let compare = move || {
        let [old, new] = sides.map(|(shape, columns)| {
            anyhow::Ok(Results { catalog: catalog.clone(), ..packing::unpack(&columns, &Shape::unpack(&shape)?, &[])? })
        });
        let (old, new) = (old?, new?);
        let [old, new] = [&old, &new].map(|results| ComparedRun { stream: &stream, setup: &setup, results });
        let comparison = analysis::compare("", "", &[Pair::without_history(old, new)], &CompareOptions::default())?;
        let mut rows = comparison.tables.iter().flat_map(|table| &table.rows);
        let is_plain = |basis| matches!(basis, Some(Basis::Exact | Basis::Meter));
        anyhow::Ok(rows.any(|row| row.delta.verdict.moved() && is_plain(row.delta.basis)))
    };
    // A run that cannot be compared is better replaced than added to.
    Ok(tokio::task::spawn_blocking(compare).await?.unwrap_or(true))
}

/// To follow the saving of a job's run, which may have been added to an earlier one.
pub(super) async fn note_build(connection: &mut AnyConnection, commit: i64, stream: i64, is_clean: bool) -> Result<()> {
    let update = sqlx::query(
        "UPDATE runs SET clean = CASE WHEN clean = 1 OR (SELECT COUNT(*) FROM submissions WHERE run = runs.id) = 1
             THEN $3 ELSE 0 END
         WHERE commit_id = $1 AND stream = $2 AND standing = 'current'",
    );
    update.bind(commit).bind(stream).bind(i64::from(is_clean)).execute(connection).await?;
    Ok(())
}

/// The commits and streams whose current runs a worker has taken of an incremental build.
pub(super) async fn incremental(connection: &mut AnyConnection, commits: &[i64]) -> Result<HashSet<(i64, Stream)>> {
    const SQL: &str = "SELECT commit_id, config, machine FROM runs JOIN streams ON streams.id = stream
         WHERE commit_id IN ({ids}) AND standing = 'current' AND by_job = 1 AND clean = 0";
    let mut found = HashSet::new();
    for batch in commits.chunks(BATCH) {
        let rows = sqlx::query_as(with_ids(SQL, batch)).persistent(false).fetch_all(&mut *connection).await?;
        found.extend(rows.into_iter().map(|(commit, config, machine)| (commit, Stream { config, machine })));
    }
    Ok(found)
}

impl Store {
    pub(crate) async fn incremental_runs(&self, commits: &[i64]) -> Result<HashSet<(i64, Stream)>> {
        incremental(&mut *self.readers.acquire().await?, commits).await
    }

    /// Queues a clean build of `base` for those of `streams`, which are of one pool, that lack one. Returns whether
    /// there is one to wait for.
    pub(crate) async fn verify_base(&self, project: i64, base: i64, streams: &[Stream]) -> Result<bool> {
        let (mut transaction, _) = self.begin_change(project).await?;
        let incremental = incremental(&mut transaction, &[base]).await?;
        let wanted = Vec::from_iter(streams.iter().filter(|&stream| incremental.contains(&(base, stream.clone()))));
        let Some(pool) = wanted.first().map(|stream| stream.machine.as_str()) else { return Ok(false) };
        let jobs = jobs::outlines(&mut transaction, &[base]).await?.remove(&base).unwrap_or_default();
        if !may_verify(&Vec::from_iter(jobs.iter().filter(|job| job.machine.as_deref() == Some(pool)))) {
            return Ok(false);
        }
        let configs = wanted.iter().map(|stream| stream.config.clone()).collect();
        NewJob::new(project, base, Purpose::Base, Some(pool), configs).add(&mut transaction).await?;
        transaction.commit().await?;
        Ok(true)
    }
}
