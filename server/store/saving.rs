//! One run's way into its place: beside, over or into the run that is there.

use std::collections::BTreeSet;

use anyhow::{Context, Result};
use sqlx::AnyConnection;

use super::encoded::{AllRounds, Blobs, merge};
use super::{EncodedRun, blob};
use crate::model::{ErrorCode, Merge, RunStatus, Stream, digest, limits};
use crate::protocol::StoredRun;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Source {
    Submission(Merge),
    Job,
}

pub(super) enum Saved {
    Stored,
    Unchanged,
    /// Kept, but not as the commit's current run.
    Aside,
}

/// The current run of a commit in a stream.
#[derive(sqlx::FromRow)]
struct Current {
    id: i64,
    setup: String,
    has_values: i64,
    by_job: i64,
}

pub(super) async fn save(
    connection: &mut AnyConnection,
    project: i64,
    commit: i64,
    run: &EncodedRun,
    source: Source,
) -> Result<Saved> {
    let stream = stream_id(connection, project, &run.stream).await?;
    let place = Place { project, commit, stream, run, source };
    if place.was_sent_before(connection).await? {
        return Ok(Saved::Unchanged);
    }
    let query = sqlx::query_as(
        "SELECT id, setup, has_values, by_job FROM runs WHERE commit_id = $1 AND stream = $2 AND standing = 'current'",
    );
    let current: Option<Current> = query.bind(commit).bind(stream).fetch_optional(&mut *connection).await?;
    match (current, source) {
        (None, _) => _ = place.insert(connection, "current").await?,
        (Some(current), Source::Submission(Merge::Replace)) => {
            place.invalidate_rounds(connection).await?;
            place.replace(connection, current.id).await?
        }
        (Some(_), Source::Submission(Merge::Reject)) => {
            let (hash, stream) = (&run.commit.hash, &run.stream);
            return Err(ErrorCode::Conflict.with_message(format!(
                "merge: {hash} has other values in {stream} already; `append` adds to them, and `replace` drops them"
            )));
        }
        // A run in which everything failed is why the job was queued again, and has no samples to add to.
        (Some(current), _) if current.setup == run.setup && (current.has_values != 0 || source != Source::Job) => {
            let merged = merge_with_stored(connection, current.id, run).await?;
            place.update(connection, current.id, &merged, current.by_job | i64::from(source == Source::Job)).await?
        }
        (Some(current), Source::Job) if current.by_job != 0 || current.has_values == 0 => {
            sqlx::query("UPDATE runs SET standing = 'aside' WHERE id = $1")
                .bind(current.id)
                .execute(&mut *connection)
                .await?;
            _ = place.insert(connection, "current").await?
        }
        (Some(_), Source::Job) => return place.insert(connection, "aside").await.map(|_| Saved::Aside),
        (Some(Current { setup, .. }), _) => {
            return Err(ErrorCode::Conflict.with_message(format!(
                "setup: {} is stored in {} with the setup {setup}, so these values cannot be more samples of it; \
                 replace it with ?merge=replace, or name another machine",
                run.commit.hash, run.stream
            )));
        }
    }
    Ok(Saved::Stored)
}

/// Keeps all the rounds of a run that took turns with another, unless they are there already.
pub(super) async fn save_rounds(
    connection: &mut AnyConnection,
    project: i64,
    commit: i64,
    run: &EncodedRun,
) -> Result<()> {
    let Some(AllRounds { name, blobs, digest }) = &run.rounds else { return Ok(()) };
    let stream = stream_id(connection, project, &run.stream).await?;
    let known = sqlx::query(
        "SELECT run FROM runs JOIN submissions ON run = runs.id WHERE commit_id = $1 AND stream = $2 AND digest = $3",
    );
    if known.bind(commit).bind(stream).bind(digest).fetch_optional(&mut *connection).await?.is_some() {
        return Ok(());
    }
    let shape = shape_id(connection, project, &blobs.shape).await?;
    let insert = sqlx::query_scalar(
        "INSERT INTO runs (stream, commit_id, setup, shape, totals, columns, has_values, standing, note)
         VALUES ($1, $2, $3, $4, $5, $6, $7, 'paired', $8) RETURNING id",
    );
    let insert = insert.bind(stream).bind(commit).bind(&run.setup).bind(shape).bind(&blobs.totals).bind(&blobs.columns);
    let id = insert.bind(i64::from(blobs.has_values)).bind(name).fetch_one(&mut *connection).await?;
    note_digest(connection, id, digest).await
}

pub(super) fn digests_of(stored: &StoredRun<EncodedRun>) -> BTreeSet<&str> {
    let own = stored.submissions.is_empty().then_some(&stored.run.digest[..]);
    stored.submissions.iter().map(|digest| &digest.0[..]).chain(own).collect()
}

/// Takes a run as another database had it. Where this one has a current run too, the one that was made of all the
/// other's submissions holds; if neither was, they are samples of one run.
pub(super) async fn restore(
    connection: &mut AnyConnection,
    project: i64,
    commit: i64,
    stored: &StoredRun<EncodedRun>,
) -> Result<Saved> {
    let StoredRun { standing, note, by_job, clean, run, .. } = stored;
    let stream = stream_id(connection, project, &run.stream).await?;
    let query = sqlx::query_as(
        "SELECT id, digest FROM runs JOIN submissions ON run = runs.id WHERE commit_id = $1 AND stream = $2 AND standing = $3",
    );
    let here: Vec<(i64, String)> =
        query.bind(commit).bind(stream).bind(standing.as_str()).fetch_all(&mut *connection).await?;
    let submissions = digests_of(stored);
    let known = BTreeSet::from_iter(here.iter().map(|(_, digest)| &digest[..]));
    if submissions.is_subset(&known) {
        return Ok(Saved::Unchanged);
    }
    let place = Place { project, commit, stream, run, source: Source::Submission(Merge::Replace) };
    let id = match here.first().filter(|_| *standing == RunStatus::Current) {
        None => place.insert(connection, standing.as_str()).await?,
        Some(&(id, _)) if known.is_subset(&submissions) => place.replace(connection, id).await.map(|()| id)?,
        Some(_) => return save(connection, project, commit, run, Source::Submission(Merge::Append)).await,
    };
    let update = sqlx::query("UPDATE runs SET note = $2, by_job = $3, clean = $4 WHERE id = $1").bind(id);
    update
        .bind(note.as_ref().map(|note| &note.0))
        .bind(i64::from(*by_job))
        .bind(i64::from(*clean))
        .execute(&mut *connection)
        .await?;
    forget_digests(connection, id).await?;
    for digest in submissions {
        note_digest(connection, id, digest).await?;
    }
    Ok(Saved::Stored)
}

/// A run with the place that it goes to.
struct Place<'a> {
    project: i64,
    commit: i64,
    stream: i64,
    run: &'a EncodedRun,
    source: Source,
}

impl Place<'_> {
    /// A submission's retry does not bring back a run that has been marked invalid since.
    async fn was_sent_before(&self, connection: &mut AnyConnection) -> Result<bool> {
        let query = sqlx::query_as(
            "SELECT standing, digest FROM runs JOIN submissions ON run = runs.id WHERE commit_id = $1 AND stream = $2",
        );
        let mut sent: Vec<(String, String)> =
            query.bind(self.commit).bind(self.stream).fetch_all(&mut *connection).await?;
        sent.retain(|(standing, _)| standing == "current" || self.source == Source::Submission(Merge::Append));
        let is_known = sent.iter().any(|(_, digest)| *digest == self.run.digest);
        if !is_known || self.source != Source::Submission(Merge::Replace) {
            return Ok(is_known);
        }
        // The same values again mend a damaged run.
        let query = sqlx::query_as(
            "SELECT totals, columns FROM runs WHERE commit_id = $1 AND stream = $2 AND standing = 'current'",
        );
        let (totals, columns): (Vec<u8>, Vec<u8>) =
            query.bind(self.commit).bind(self.stream).fetch_one(connection).await?;
        Ok(sent.len() == 1 && blob::split(&totals).and(blob::split(&columns)).is_ok())
    }

    async fn insert(&self, connection: &mut AnyConnection, standing: &str) -> Result<i64> {
        let (blobs, shape) = (&self.run.blobs, shape_id(connection, self.project, &self.run.blobs.shape).await?);
        let insert = sqlx::query_scalar(
            "INSERT INTO runs (stream, commit_id, setup, shape, totals, columns, has_values, standing, by_job)
             VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9) RETURNING id",
        );
        let insert = insert.bind(self.stream).bind(self.commit).bind(&self.run.setup).bind(shape);
        let insert = insert.bind(&blobs.totals).bind(&blobs.columns).bind(i64::from(blobs.has_values)).bind(standing);
        let id = insert.bind(i64::from(self.source == Source::Job)).fetch_one(&mut *connection).await?;
        note_digest(connection, id, &self.run.digest).await.map(|()| id)
    }

    /// They would be compared in place of the values that replace them.
    async fn invalidate_rounds(&self, connection: &mut AnyConnection) -> Result<()> {
        let update = sqlx::query(
            "UPDATE runs SET standing = 'invalid', note = 'The run that these rounds belong to was replaced.'
             WHERE commit_id = $1 AND stream = $2 AND standing = 'paired'",
        );
        update.bind(self.commit).bind(self.stream).execute(connection).await?;
        Ok(())
    }

    async fn replace(&self, connection: &mut AnyConnection, id: i64) -> Result<()> {
        forget_digests(connection, id).await?;
        self.update(connection, id, &self.run.blobs, 0).await
    }

    async fn update(&self, connection: &mut AnyConnection, id: i64, blobs: &Blobs, by_job: i64) -> Result<()> {
        let shape = shape_id(connection, self.project, &blobs.shape).await?;
        let update = sqlx::query(
            "UPDATE runs SET setup = $2, shape = $3, totals = $4, columns = $5, has_values = $6, by_job = $7,
                 analysed = 0, unexamined = unexamined + 1
             WHERE id = $1",
        );
        let update = update.bind(id).bind(&self.run.setup).bind(shape).bind(&blobs.totals).bind(&blobs.columns);
        update.bind(i64::from(blobs.has_values)).bind(by_job).execute(&mut *connection).await?;
        note_digest(connection, id, &self.run.digest).await
    }
}

async fn note_digest(connection: &mut AnyConnection, run: i64, digest: &str) -> Result<()> {
    sqlx::query("INSERT INTO submissions (run, digest) VALUES ($1, $2)")
        .bind(run)
        .bind(digest)
        .execute(connection)
        .await?;
    Ok(())
}

async fn forget_digests(connection: &mut AnyConnection, run: i64) -> Result<()> {
    sqlx::query("DELETE FROM submissions WHERE run = $1").bind(run).execute(connection).await?;
    Ok(())
}

async fn merge_with_stored(connection: &mut AnyConnection, id: i64, run: &EncodedRun) -> Result<Blobs> {
    let query = sqlx::query_as("SELECT names, columns FROM runs JOIN shapes ON shapes.id = shape WHERE runs.id = $1");
    let (shape, columns): (Vec<u8>, Vec<u8>) = query.bind(id).fetch_one(connection).await?;
    let (new_shape, new_columns) = (run.blobs.shape.clone(), run.blobs.columns.clone());
    let catalog = run.catalog.clone();
    let merged =
        tokio::task::spawn_blocking(move || merge((&shape, &columns), (&new_shape, &new_columns), catalog)).await?;
    merged.with_context(|| format!("cannot add samples to run {id}"))
}

pub(super) async fn stream_id(connection: &mut AnyConnection, project: i64, stream: &Stream) -> Result<i64> {
    let query = |sql| sqlx::query_scalar(sql).bind(project).bind(&stream.config).bind(&stream.machine);
    let select = query("SELECT id FROM streams WHERE project = $1 AND config = $2 AND machine = $3");
    if let Some(id) = select.fetch_optional(&mut *connection).await? {
        return Ok(id);
    }
    let count = sqlx::query_scalar("SELECT COUNT(*) FROM streams WHERE project = $1").bind(project);
    let count: i64 = count.fetch_one(&mut *connection).await?;
    if count as usize >= limits::STREAMS_PER_PROJECT {
        return Err(ErrorCode::Invalid.with_message(format!(
            "config, machine: the project has {count} pairs of these, which is the limit; \
             `machine` is a label for a kind of machine, not a host's name"
        )));
    }
    let insert = query("INSERT INTO streams (project, config, machine) VALUES ($1, $2, $3) RETURNING id");
    Ok(insert.fetch_one(connection).await?)
}

pub(super) async fn shape_id(connection: &mut AnyConnection, project: i64, names: &[u8]) -> Result<i64> {
    let digest = digest([names]);
    let select = sqlx::query_scalar("SELECT id FROM shapes WHERE project = $1 AND digest = $2");
    if let Some(id) = select.bind(project).bind(&digest).fetch_optional(&mut *connection).await? {
        return Ok(id);
    }
    let insert = sqlx::query_scalar("INSERT INTO shapes (project, digest, names) VALUES ($1, $2, $3) RETURNING id");
    Ok(insert.bind(project).bind(&digest).bind(names).fetch_one(connection).await?)
}
