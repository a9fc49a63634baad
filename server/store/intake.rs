//! Storing runs: all of a submission or none of it, and nothing twice.

use anyhow::{Context, Result};
use jiff::Timestamp;
use sqlx::AnyConnection;

use super::line::Placer;
use super::packing::{self, Shape};
use super::{Project, Store, commits, now};
use crate::model::{Commit, Merge, PULL_PREFIX, Reason, Results, ResultsBuilder, Run, Stream, digest, limits};
use crate::protocol::{Name, Receipt, Standing, StoredRun};

/// The branch that a project tracks when its first run names none.
const DEFAULT_BRANCH: &str = "main";

/// A run compressed ahead of its transaction, which then holds the write lock only to write.
pub(crate) struct EncodedRun {
    pub commit: Commit,
    pub stream: Stream,
    pub(super) setup: String,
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

    pub(super) fn has_values(&self) -> bool {
        self.blobs.has_values
    }
}

impl Store {
    pub(crate) async fn submit(&self, project: i64, runs: &[EncodedRun], merge: Merge) -> Result<Receipt> {
        let (mut transaction, project) = self.begin_change(project).await?;
        let branches = Vec::from_iter(runs.iter().map(|run| run.commit.branch.as_deref()));
        let branch = track(&mut transaction, &project, &branches).await?;
        let mut intake = Intake::begin(&mut transaction, &project, &branch).await?;
        for run in runs {
            intake.run(run, merge).await?;
        }
        let receipt = intake.finish().await?;
        transaction.commit().await?;
        Ok(receipt)
    }
}

/// The tracked branch. A project without one takes the first of `submitted` that is no pull request's.
pub(super) async fn track(
    connection: &mut AnyConnection,
    project: &Project,
    submitted: &[Option<&str>],
) -> Result<String> {
    let mut branches = submitted.iter().map(|branch| branch.unwrap_or(DEFAULT_BRANCH));
    match (&project.branch, branches.find(|branch| !branch.starts_with(PULL_PREFIX))) {
        (Some(branch), _) => Ok(branch.clone()),
        (None, None) => Ok(DEFAULT_BRANCH.into()),
        (None, Some(branch)) => {
            let update = sqlx::query("UPDATE projects SET branch = $2 WHERE id = $1");
            update.bind(project.id).bind(branch).execute(connection).await?;
            Ok(branch.into())
        }
    }
}

/// Commits and runs on their way in, while the caller holds the project's lock.
pub(super) struct Intake<'a> {
    pub connection: &'a mut AnyConnection,
    project: i64,
    branch: &'a str,
    placer: Option<Placer<'a>>,
    receipt: Receipt,
}

impl<'a> Intake<'a> {
    pub(super) async fn begin(connection: &'a mut AnyConnection, project: &Project, branch: &'a str) -> Result<Self> {
        let placer = if project.is_polled { None } else { Some(Placer::new(connection, project.id, branch).await?) };
        Ok(Intake { connection, project: project.id, branch, placer, receipt: Receipt::default() })
    }

    pub(super) async fn commit(&mut self, commit: &Commit, arrived: Option<Timestamp>) -> Result<i64> {
        let arrived = arrived.map_or_else(now, Timestamp::as_second);
        let (id, effect) = commits::save_as_of(self.connection, self.project, self.branch, commit, arrived).await?;
        if let Some(placer) = &mut self.placer {
            placer.place(self.connection, id, commit, effect).await?;
        }
        Ok(id)
    }

    pub(super) async fn run(&mut self, run: &EncodedRun, merge: Merge) -> Result<()> {
        let commit = self.commit(&run.commit, None).await?;
        match save(self.connection, self.project, commit, run, Source::Submission(merge)).await? {
            Saved::Stored | Saved::Aside => self.receipt.stored += 1,
            Saved::Unchanged => self.receipt.unchanged += 1,
        }
        Ok(())
    }

    /// Takes a run as another database had it. Where this one has a current run too, the one that was made of all
    /// the other's submissions holds; if neither was, they are samples of one run.
    pub(super) async fn stored_run(&mut self, stored: &StoredRun<EncodedRun>) -> Result<()> {
        let StoredRun { standing, note, by_job, submissions, run } = stored;
        let (project, commit) = (self.project, self.commit(&run.commit, None).await?);
        let stream = stream_id(self.connection, project, &run.stream).await?;
        let query = sqlx::query_as(
            "SELECT id, standing, digest FROM runs JOIN submissions ON run = runs.id WHERE commit_id = $1 AND stream = $2",
        );
        let here: Vec<(i64, String, String)> = query.bind(commit).bind(stream).fetch_all(&mut *self.connection).await?;
        let (rivals, is_current) =
            (Vec::from_iter(here.iter().filter(|row| row.1 == standing.as_str())), *standing == Standing::Current);
        let is_here = |digest: &Name| rivals.iter().any(|row| row.2 == digest.0);
        if !rivals.is_empty() && submissions.iter().all(is_here) {
            self.receipt.unchanged += 1;
            return Ok(());
        }
        let place = Place { project, commit, stream, run, source: Source::Submission(Merge::Replace) };
        let id = match rivals.first().filter(|_| is_current) {
            None => place.insert(self.connection, standing.as_str()).await?,
            Some(&&(id, ..)) if rivals.iter().all(|row| submissions.iter().any(|digest| digest.0 == row.2)) => {
                place.replace(self.connection, id).await?;
                id
            }
            Some(_) => return self.run(run, Merge::Append).await,
        };
        let update = sqlx::query("UPDATE runs SET note = $2, by_job = $3 WHERE id = $1").bind(id);
        update.bind(note.as_ref().map(|note| &note.0)).bind(i64::from(*by_job)).execute(&mut *self.connection).await?;
        if !submissions.is_empty() && !submissions.iter().map(|digest| &digest.0).eq([&run.digest]) {
            forget_digests(self.connection, id).await?;
            for Name(digest) in submissions {
                note_digest(self.connection, id, digest).await?;
            }
        }
        self.receipt.stored += 1;
        Ok(())
    }

    pub(super) async fn finish(self) -> Result<Receipt> {
        if let Some(placer) = self.placer {
            placer.finish(self.connection).await?;
        }
        Ok(self.receipt)
    }
}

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
        (Some(current), Source::Submission(Merge::Replace)) => place.replace(connection, current.id).await?,
        (Some(_), Source::Submission(Merge::Reject)) => {
            let (hash, stream) = (&run.commit.hash, &run.stream);
            return Err(Reason::Conflict.because(format!("merge: {hash} has other values in {stream} already")));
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
            return Err(Reason::Conflict.because(format!(
                "setup: {} is stored in {} with the setup {setup}, so these values cannot be more samples of it; \
                 replace it with ?merge=replace, or name another machine",
                run.commit.hash, run.stream
            )));
        }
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
        let mut sent: Vec<(String, String)> = query.bind(self.commit).bind(self.stream).fetch_all(connection).await?;
        sent.retain(|(standing, _)| standing == "current" || self.source == Source::Submission(Merge::Append));
        let is_known = sent.iter().any(|(_, digest)| *digest == self.run.digest);
        Ok(is_known && (self.source != Source::Submission(Merge::Replace) || sent.len() == 1))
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
