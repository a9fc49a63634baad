//! Storing runs: all of a submission or none of it, and nothing twice.

use anyhow::{Context, Result};
use sqlx::AnyConnection;

use super::line::Placer;
use super::packing::{self, Shape};
use super::{Project, Store, commits};
use crate::model::{Commit, Merge, Reason, Results, ResultsBuilder, Run, Stream, digest, limits};
use crate::protocol::Receipt;

/// The branch that a project tracks when its first run names none.
const DEFAULT_BRANCH: &str = "main";

/// A run compressed ahead of its transaction, which then holds the write lock only to write.
pub(crate) struct EncodedRun {
    pub commit: Commit,
    pub stream: Stream,
    setup: String,
    blobs: Blobs,
    digest: String,
}

struct Blobs {
    shape: Vec<u8>,
    totals: Vec<u8>,
    columns: Vec<u8>,
    has_values: bool,
}

impl Blobs {
    fn of(results: &Results) -> Result<Blobs> {
        let most_samples =
            results.columns.values().flat_map(|column| column.cells()).map(|(_, samples)| samples.len()).max();
        if most_samples > Some(limits::SAMPLES_PER_VALUE)
            || results.names.len() > limits::RESULTS_PER_RUN
            || results.columns.len() > limits::METRICS_PER_RUN
        {
            return Err(Reason::TooLarge.because(format!(
                "results: merged, the run would pass its limit of {} results, {} metrics or {} samples a value",
                limits::RESULTS_PER_RUN,
                limits::METRICS_PER_RUN,
                limits::SAMPLES_PER_VALUE
            )));
        }
        Ok(Blobs {
            shape: Shape::pack(results)?,
            totals: packing::pack(&results.totals())?,
            columns: packing::pack(results)?,
            has_values: results.failures.len() < results.names.len(),
        })
    }
}

fn merge(parts: [(&[u8], &[u8]); 2]) -> Result<Blobs> {
    let mut builder = ResultsBuilder::default();
    for (shape, columns) in parts {
        builder.add_all(&packing::unpack(columns, &Shape::unpack(shape)?, &[])?);
    }
    Blobs::of(&builder.finish())
}

impl EncodedRun {
    pub(crate) fn new(Run { commit, stream, setup, results }: Run) -> Result<EncodedRun> {
        let setup = serde_json::to_string(&setup)?;
        // Of the values and not of their blobs, so that a retry is recognised across an upgrade of the compressor.
        let columns: Vec<_> =
            results.columns.iter().map(|(name, column)| (name, &column.rows, &column.values)).collect();
        let digest = digest([rmp_serde::to_vec(&(&setup, &results.names, columns, &results.failures))?]);
        Ok(EncodedRun { commit, stream, setup, blobs: Blobs::of(&results)?, digest })
    }
}

impl Store {
    pub(crate) async fn submit(&self, project: i64, runs: &[EncodedRun], merge: Merge) -> Result<Receipt> {
        let (mut transaction, project) = self.begin_in(project).await?;
        let receipt = save_all(&mut transaction, &project, runs, merge).await?;
        transaction.commit().await?;
        Ok(receipt)
    }
}

/// The caller holds the project's lock.
pub(super) async fn save_all(
    connection: &mut AnyConnection,
    project: &Project,
    runs: &[EncodedRun],
    merge: Merge,
) -> Result<Receipt> {
    let first_branch = runs.first().and_then(|run| run.commit.branch.as_deref());
    let branch = project.branch.as_deref().or(first_branch).unwrap_or(DEFAULT_BRANCH);
    if project.branch.is_none() {
        let update = sqlx::query("UPDATE projects SET branch = $2 WHERE id = $1");
        update.bind(project.id).bind(branch).execute(&mut *connection).await?;
    }
    let mut placer = if project.is_polled { None } else { Some(Placer::new(connection, project.id, branch).await?) };
    let mut receipt = Receipt::default();
    for run in runs {
        let (commit, effect) = commits::save(connection, project.id, branch, &run.commit).await?;
        if let Some(placer) = &mut placer {
            placer.place(connection, commit, &run.commit, effect).await?;
        }
        match save(connection, project.id, commit, run, merge).await? {
            true => receipt.stored += 1,
            false => receipt.unchanged += 1,
        }
    }
    if let Some(placer) = placer {
        placer.finish(connection).await?;
    }
    Ok(receipt)
}

/// Returns whether anything changed.
async fn save(connection: &mut AnyConnection, project: i64, commit: i64, run: &EncodedRun, how: Merge) -> Result<bool> {
    let stream = stream_id(connection, project, &run.stream).await?;
    let query = sqlx::query_as("SELECT id, setup FROM runs WHERE commit_id = $1 AND stream = $2");
    let known: Option<(i64, String)> = query.bind(commit).bind(stream).fetch_optional(&mut *connection).await?;

    let mut merged = None;
    if let Some((id, setup)) = known {
        let query = sqlx::query_scalar("SELECT digest FROM submissions WHERE run = $1").bind(id);
        let digests: Vec<String> = query.fetch_all(&mut *connection).await?;
        if digests.contains(&run.digest) && (how == Merge::Append || digests.len() == 1) {
            return Ok(false);
        }
        if how == Merge::Replace {
            sqlx::query("DELETE FROM submissions WHERE run = $1").bind(id).execute(&mut *connection).await?;
        } else if setup == run.setup {
            merged = Some(merge_with_stored(connection, id, run).await?);
        } else {
            return Err(Reason::Conflict.because(format!(
                "setup: {} is stored in {} with the setup {setup}, so these values cannot be more samples of it; \
                 replace it with ?merge=replace, or name another machine",
                run.commit.hash, run.stream
            )));
        }
    }

    let blobs = merged.as_ref().unwrap_or(&run.blobs);
    let shape = shape_id(connection, project, &blobs.shape).await?;
    let upsert = sqlx::query_scalar(
        "INSERT INTO runs (stream, commit_id, setup, shape, totals, columns, has_values)
         VALUES ($1, $2, $3, $4, $5, $6, $7)
         ON CONFLICT (commit_id, stream) DO UPDATE SET setup = excluded.setup, shape = excluded.shape,
             totals = excluded.totals, columns = excluded.columns, has_values = excluded.has_values, analysed = 0
         RETURNING id",
    );
    let upsert = upsert.bind(stream).bind(commit).bind(&run.setup).bind(shape).bind(&blobs.totals).bind(&blobs.columns);
    let id: i64 = upsert.bind(i64::from(blobs.has_values)).fetch_one(&mut *connection).await?;
    let insert = sqlx::query("INSERT INTO submissions (run, digest) VALUES ($1, $2)");
    insert.bind(id).bind(&run.digest).execute(connection).await?;
    Ok(true)
}

async fn merge_with_stored(connection: &mut AnyConnection, id: i64, run: &EncodedRun) -> Result<Blobs> {
    let query = sqlx::query_as("SELECT names, columns FROM runs JOIN shapes ON shapes.id = shape WHERE runs.id = $1");
    let (shape, columns): (Vec<u8>, Vec<u8>) = query.bind(id).fetch_one(connection).await?;
    let (new_shape, new_columns) = (run.blobs.shape.clone(), run.blobs.columns.clone());
    let merged = tokio::task::spawn_blocking(move || merge([(&shape, &columns), (&new_shape, &new_columns)])).await?;
    merged.with_context(|| format!("cannot add samples to run {id}"))
}

async fn stream_id(connection: &mut AnyConnection, project: i64, stream: &Stream) -> Result<i64> {
    let query = |sql| sqlx::query_scalar(sql).bind(project).bind(&stream.config).bind(&stream.machine);
    let select = query("SELECT id FROM streams WHERE project = $1 AND config = $2 AND machine = $3");
    if let Some(id) = select.fetch_optional(&mut *connection).await? {
        return Ok(id);
    }
    let count = sqlx::query_scalar("SELECT COUNT(*) FROM streams WHERE project = $1").bind(project);
    let count: i64 = count.fetch_one(&mut *connection).await?;
    if count as usize >= limits::STREAMS_PER_PROJECT {
        return Err(Reason::Invalid.because(format!(
            "config, machine: the project has {count} pairs of these, which is the limit; \
             `machine` is a label for a kind of machine, not a host's name"
        )));
    }
    let insert = query("INSERT INTO streams (project, config, machine) VALUES ($1, $2, $3) RETURNING id");
    Ok(insert.fetch_one(connection).await?)
}

async fn shape_id(connection: &mut AnyConnection, project: i64, names: &[u8]) -> Result<i64> {
    let digest = digest([names]);
    let select = sqlx::query_scalar("SELECT id FROM shapes WHERE project = $1 AND digest = $2");
    if let Some(id) = select.bind(project).bind(&digest).fetch_optional(&mut *connection).await? {
        return Ok(id);
    }
    let insert = sqlx::query_scalar("INSERT INTO shapes (project, digest, names) VALUES ($1, $2, $3) RETURNING id");
    Ok(insert.bind(project).bind(&digest).bind(names).fetch_one(connection).await?)
}
