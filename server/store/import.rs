//! Storing the records of an import: all of a batch or none, and nothing twice.

use anyhow::Result;
use jiff::Timestamp;
use sqlx::AnyConnection;

use super::intake::{self, Intake};
use super::tokens::join_scopes;
use super::{EncodedRun, Project, Store, line, triage};
use crate::model::{JobState, Merge, Reason};
use crate::protocol::{CommitRecord, JobRecord, Name, ProjectRecord, Receipt, Record, TokenRecord};

fn text(name: &Option<Name>) -> Option<&str> {
    name.as_ref().map(|name| name.0.as_str())
}

impl Store {
    pub(crate) async fn import(&self, project: i64, records: Vec<Record<EncodedRun>>) -> Result<Receipt> {
        let (mut transaction, mut project) = self.begin_change(project).await?;
        if let Some(Record::Project(record)) = records.first() {
            adopt(&mut transaction, &mut project, record).await?;
        }
        let branches = records.iter().filter_map(|record| match record {
            Record::Commit(record) => Some(record.commit.branch()),
            Record::Run(run) => Some(run.commit.branch.as_deref()),
            _ => None,
        });
        let branch = intake::track(&mut transaction, &project, &Vec::from_iter(branches)).await?;
        let mut intake = Intake::begin(&mut transaction, &project, &branch).await?;
        for record in records {
            restore(&mut intake, &project, record).await?;
        }
        let receipt = intake.finish().await?;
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
    }
    Ok(())
}

async fn restore(intake: &mut Intake<'_>, project: &Project, record: Record<EncodedRun>) -> Result<()> {
    match record {
        Record::Project(_) | Record::End {} => {}
        Record::Commit(CommitRecord { commit, arrived, fork }) => {
            let commit = commit.into_commit(None).map_err(|problem| Reason::Invalid.because(problem))?;
            let id = intake.commit(&commit, arrived).await?;
            if let Some(Name(fork)) = fork {
                let update = sqlx::query("UPDATE commits SET fork = COALESCE(fork, $2) WHERE id = $1");
                update.bind(id).bind(fork).execute(&mut *intake.connection).await?;
            }
        }
        Record::Line(hashes) if project.is_polled => line::restore(intake.connection, project.id, &hashes).await?,
        Record::Line(_) => {}
        Record::Run(run) => intake.run(&run, Merge::Append).await?,
        Record::StoredRun(stored) => intake.stored_run(&stored).await?,
        Record::Job(job) => restore_job(intake.connection, project.id, &job).await?,
        Record::Branch { name, commit } => {
            let insert = sqlx::query(
                "INSERT INTO branches (project, name, commit_id)
                 SELECT project, $2, id FROM commits WHERE project = $1 AND hash = $3 ON CONFLICT DO NOTHING",
            );
            insert.bind(project.id).bind(name.0).bind(commit.0).execute(&mut *intake.connection).await?;
        }
        Record::Triage(entry) => triage::restore(intake.connection, project.id, &entry).await?,
        Record::Token(TokenRecord { digest, name, scopes, created }) => {
            let insert = sqlx::query(
                "INSERT INTO tokens (digest, project, created, name, scopes) VALUES ($1, $2, $3, $4, $5)
                 ON CONFLICT DO NOTHING",
            );
            let insert = insert.bind(digest.0).bind(project.id).bind(created.as_second()).bind(text(&name));
            insert.bind(scopes.as_ref().map(join_scopes)).execute(&mut *intake.connection).await?;
        }
        Record::Piece(Name(piece)) => {
            let insert = sqlx::query("INSERT INTO imports (project, piece) VALUES ($1, $2) ON CONFLICT DO NOTHING");
            insert.bind(project.id).bind(piece).execute(&mut *intake.connection).await?;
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
