//! Storing the records of an import: all of a batch or none, and nothing twice.

use std::borrow::Cow;

use anyhow::Result;
use jiff::Timestamp;
use sqlx::AnyConnection;

use super::commits::Arrival;
use super::intake::{self, Incoming};
use super::tokens::join_scopes;
use super::{EncodedRun, Project, Store, line, now, triage};
use crate::model::{ErrorCode, JobState, Merge};
use crate::protocol::{CommitRecord, JobRecord, ManifestRecord, Name, ProjectRecord, Receipt, Record, TokenRecord};

fn text(name: &Option<Name>) -> Option<&str> {
    name.as_ref().map(|name| name.0.as_str())
}

impl Store {
    pub(crate) async fn import(&self, project: i64, records: Vec<Record<EncodedRun>>) -> Result<Receipt> {
        let (mut transaction, mut project) = self.begin_change(project).await?;
        if let Some(Record::Project(record)) = records.first() {
            adopt(&mut transaction, &mut project, record).await?;
        }
        let receipt = save_commits_and_runs(&mut transaction, &project, &records).await?;
        for record in records {
            restore(&mut transaction, &project, record).await?;
        }
        let update = sqlx::query("UPDATE projects SET unplaced = unplaced + 1 WHERE id = $1");
        update.bind(project.id).execute(&mut *transaction).await?;
        transaction.commit().await?;
        Ok(receipt)
    }

    pub(crate) async fn pieces(&self, project: i64) -> Result<Vec<String>> {
        let query = sqlx::query_scalar("SELECT piece FROM imports WHERE project = $1");
        Ok(query.bind(project).fetch_all(&self.readers).await?)
    }

    /// How many imports there have been since [`Store::extend_line`] last placed their commits.
    pub(crate) async fn unplaced_imports(&self, project: i64) -> Result<i64> {
        let query = sqlx::query_scalar("SELECT unplaced FROM projects WHERE id = $1");
        Ok(query.bind(project).fetch_one(&self.readers).await?)
    }
}

/// Only a project without commits becomes the exported one. Any other keeps its own branch and order.
async fn adopt(connection: &mut AnyConnection, project: &mut Project, record: &ProjectRecord) -> Result<()> {
    let update = sqlx::query(
        "UPDATE projects SET branch = $2, polled = $3, plan = CASE WHEN plan = '' THEN $4 ELSE plan END,
             private = CASE WHEN private = 0 THEN $5 ELSE private END
         WHERE id = $1 AND NOT EXISTS (SELECT 1 FROM commits WHERE project = $1)",
    );
    let update = update.bind(project.id).bind(text(&record.branch)).bind(i64::from(record.polled)).bind(&record.plan.0);
    if update.bind(i64::from(record.private)).execute(connection).await?.rows_affected() > 0 {
        (project.branch, project.is_polled) = (text(&record.branch).map(String::from), record.polled);
    } else if record.private && !project.is_private {
        return Err(
            ErrorCode::Conflict.with_message("private: the export is, and this project is not; set `private` first")
        );
    }
    Ok(())
}

fn incoming(record: &Record<EncodedRun>) -> Option<Incoming<'_>> {
    match record {
        Record::Run(run) => Some(Incoming::Submitted(run, Merge::Append)),
        Record::MergedRun { merge, run } => Some(Incoming::Submitted(run, *merge)),
        Record::StoredRun(stored) => Some(Incoming::Exported(stored)),
        _ => None,
    }
}

async fn save_commits_and_runs(
    connection: &mut AnyConnection,
    project: &Project,
    records: &[Record<EncodedRun>],
) -> Result<Receipt> {
    let mut commits = Vec::new();
    for record in records {
        if let Record::Commit(CommitRecord { commit, arrived, .. }) = record {
            let commit =
                commit.clone().into_commit(None).map_err(|problem| ErrorCode::Invalid.with_message(problem))?;
            commits.push((Cow::Owned(commit), *arrived));
        }
        commits.extend(incoming(record).map(|incoming| (Cow::Borrowed(&incoming.run().commit), None)));
    }
    let arrivals =
        commits.iter().map(|(commit, time)| Arrival { commit, time: time.map_or_else(now, Timestamp::as_second) });
    let ids = intake::save_commits(connection, project, &Vec::from_iter(arrivals)).await?;
    let runs = records.iter().filter_map(incoming).map(|incoming| (ids[&incoming.run().commit.hash], incoming));
    intake::save_runs(connection, project, &Vec::from_iter(runs)).await
}

/// All that is left once the commits and runs are stored.
async fn restore(connection: &mut AnyConnection, project: &Project, record: Record<EncodedRun>) -> Result<()> {
    match record {
        Record::Commit(CommitRecord { commit, fork: Some(Name(fork)), .. }) => {
            let update = sqlx::query("UPDATE commits SET fork = COALESCE(fork, $3) WHERE project = $1 AND hash = $2");
            let hash = commit.into_commit(None).map_err(anyhow::Error::msg)?.hash;
            update.bind(project.id).bind(hash).bind(fork).execute(connection).await?;
        }
        Record::Line(hashes) if project.is_polled => line::restore(connection, project.id, &hashes).await?,
        Record::Project(_)
        | Record::Commit(_)
        | Record::Line(_)
        | Record::Run(_)
        | Record::MergedRun { .. }
        | Record::StoredRun(_)
        | Record::End {} => {}
        Record::Job(job) => restore_job(connection, project.id, &job).await?,
        Record::Branch { name, commit } => {
            let insert = sqlx::query(
                "INSERT INTO branches (project, name, commit_id)
                 SELECT project, $2, id FROM commits WHERE project = $1 AND hash = $3 ON CONFLICT DO NOTHING",
            );
            insert.bind(project.id).bind(name.0).bind(commit.0).execute(connection).await?;
        }
        Record::Triage(entry) => triage::restore(connection, project.id, &entry).await?,
        Record::Output(output) => {
            let insert = sqlx::query(
                "INSERT INTO contents (project, digest, used, packed) VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING",
            );
            insert
                .bind(project.id)
                .bind(&output.digest)
                .bind(output.used.as_second())
                .bind(output.packed()?)
                .execute(connection)
                .await?;
        }
        Record::Manifest(ManifestRecord { commit, config, machine, setup, digest }) => {
            let insert = sqlx::query(
                "INSERT INTO manifests (commit_id, config, machine, setup, digest)
                 SELECT id, $3, $4, $5, $6 FROM commits WHERE project = $1 AND hash = $2 ON CONFLICT DO NOTHING",
            );
            let insert = [commit, config, machine, setup, digest]
                .into_iter()
                .fold(insert.bind(project.id), |insert, name| insert.bind(name.0));
            insert.execute(connection).await?;
        }
        Record::Token(TokenRecord { digest, name, scopes, created }) => {
            let insert = sqlx::query(
                "INSERT INTO tokens (digest, project, created, name, scopes) VALUES ($1, $2, $3, $4, $5)
                 ON CONFLICT DO NOTHING",
            );
            let insert = insert.bind(digest.0).bind(project.id).bind(created.as_second()).bind(text(&name));
            insert.bind(scopes.as_ref().map(join_scopes)).execute(connection).await?;
        }
        Record::Piece(Name(piece)) => {
            let insert = sqlx::query("INSERT INTO imports (project, piece) VALUES ($1, $2) ON CONFLICT DO NOTHING");
            insert.bind(project.id).bind(piece).execute(connection).await?;
        }
    }
    Ok(())
}

/// A job that was running has no worker here, so it waits for one.
async fn restore_job(connection: &mut AnyConnection, project: i64, job: &JobRecord) -> Result<()> {
    let insert = sqlx::query(
        "INSERT INTO jobs (project, commit_id, base, purpose, priority, state, machine, configs, worker, tries, created,
             started, finished, log)
         SELECT $1, id, (SELECT id FROM commits WHERE project = $1 AND hash = $3), $4, $5, $6, $7, $8, $9, $10, $11,
             $12, $13, $14
         FROM commits WHERE project = $1 AND hash = $2 AND NOT EXISTS (
             SELECT 1 FROM jobs WHERE commit_id = commits.id AND created = $11 AND purpose = $4 AND configs = $8
                 AND COALESCE(machine, '') = COALESCE($7, '') AND COALESCE(finished, 0) = COALESCE($13, 0))",
    );
    let state = if job.state == JobState::Running { JobState::Queued } else { job.state };
    let configs = Vec::from_iter(job.configs.iter().map(|config| config.0.as_str())).join("\n");
    let [started, finished] = [job.started, job.finished].map(|time| time.map(Timestamp::as_second));
    let insert = insert.bind(project).bind(&job.commit.0).bind(text(&job.base)).bind(job.purpose.as_str());
    let insert = insert.bind(job.purpose.priority()).bind(state.as_str()).bind(text(&job.machine)).bind(configs);
    let insert = insert.bind(text(&job.worker)).bind(i64::from(job.tries)).bind(job.created.as_second());
    insert.bind(started).bind(finished).bind(job.log.as_ref().map(|log| &log.0)).execute(connection).await?;
    Ok(())
}
