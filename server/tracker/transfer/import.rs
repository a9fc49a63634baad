//! Storing the records of an import: all of a batch or none of it, and nothing twice.

use std::borrow::Cow;

use anyhow::Result;
use jiff::Timestamp;

use super::sql;
use crate::db::Connection;
use crate::formats::read_records;
use crate::model::{Catalog, CommitId, ErrorCode, JobState, Merge, ProjectId, Scope, Stream, Triage};
use crate::protocol::{
    CommitRecord, ExplanationRecord, JobRecord, Name, Overrides, ProjectRecord, Receipt, Record, RunDocument,
};
use crate::tracker::artifacts::{self, sql::ManifestKey};
use crate::tracker::auth::{self, Principal, sql::NewToken};
use crate::tracker::commits::{self, IncomingCommit};
use crate::tracker::context::{Tracker, check_name, compute};
use crate::tracker::explanations::{self, ExplanationKey};
use crate::tracker::jobs::{self, NewJob, StoredJob};
use crate::tracker::projects::{self, Project};
use crate::tracker::runs::{self, EncodedRun, Encoder, IncomingRun};
use crate::tracker::triage;

/// Lists the digests of the pieces that earlier imports have stored, so that an import which was cut off can skip them.
pub(crate) async fn imported_pieces(tracker: &Tracker, principal: Principal, project: &str) -> Result<Vec<String>> {
    let project = auth::authorize(tracker, principal, project, Scope::Submit).await?.id;
    sql::pieces(tracker.reader(), project).await
}

pub(crate) async fn import(tracker: &Tracker, principal: Principal, project: &str, body: Vec<u8>) -> Result<Receipt> {
    let project = auth::authorize(tracker, principal, project, Scope::Submit).await?.id;
    let catalog = projects::catalog(tracker, project).await?;
    let records = compute(move || read_and_encode(&body, principal, &catalog)).await?;

    let (transaction, mut project) = projects::lock_and_replan(tracker, project).await?;
    if let Some(Record::Project(record)) = records.first() {
        adopt_project(&transaction, &mut project, record).await?;
    }
    let receipt = save_commits_and_runs(&transaction, &project, &records, tracker.now()).await?;
    for record in records {
        restore(&transaction, &project, record).await?;
    }
    projects::sql::count_unplaced_import(&transaction, project.id).await?;
    transaction.commit().await?;
    Ok(receipt)
}

fn read_and_encode(body: &[u8], principal: Principal, catalog: &Catalog) -> Result<Vec<Record<EncodedRun>>> {
    let first_line = 1;
    let records = read_records(body, first_line, |record| {
        principal.require(record.scope())?;
        if let Record::Output(output) = &record {
            artifacts::check_content(&output.digest, &output.packed()?)?;
        }
        let read_run = |document: RunDocument| document.into_run(&Overrides::default(), None);
        record.map_run(read_run).map_err(|problem| ErrorCode::Invalid.with_message(problem))
    })?;
    let mut encoder = Encoder::new(catalog, records.iter().filter_map(Record::run));
    records.into_iter().map(|record| record.map_run(|run| encoder.encode(run))).collect()
}

fn text_of(name: &Option<Name>) -> Option<&str> {
    name.as_ref().map(|name| name.0.as_str())
}

/// Only a project without commits becomes the exported project. Any other keeps its own branch and order.
async fn adopt_project(db: &Connection, project: &mut Project, exported: &ProjectRecord) -> Result<()> {
    if commits::sql::has_any(db, project.id).await? {
        if exported.private && !project.is_private {
            return Err(ErrorCode::Conflict
                .with_message("private: the export is, and this project is not; set `private` first"));
        }
        return Ok(());
    }
    project.branch = text_of(&exported.branch).map(String::from);
    project.is_polled = exported.polled;
    projects::sql::set_branch(db, project.id, project.branch.as_deref(), project.is_polled).await?;
    projects::sql::set_private(db, project.id, project.is_private || exported.private).await?;
    if projects::sql::plan_digests(db, project.id).await?.is_empty() {
        projects::sql::set_plan_digests(db, project.id, &exported.plan.0).await?;
    }
    Ok(())
}

fn incoming_run(record: &Record<EncodedRun>) -> Option<IncomingRun<'_>> {
    match record {
        Record::Run(run) => Some(IncomingRun::Submitted(run, Merge::Append)),
        Record::MergedRun { merge, run } => Some(IncomingRun::Submitted(run, *merge)),
        Record::StoredRun(exported) => Some(IncomingRun::Exported(exported)),
        _ => None,
    }
}

async fn save_commits_and_runs(
    db: &Connection,
    project: &Project,
    records: &[Record<EncodedRun>],
    now: Timestamp,
) -> Result<Receipt> {
    let mut commits = Vec::new();
    let mut forks = Vec::new();
    let mut runs = Vec::new();
    for record in records {
        if let Record::Commit(CommitRecord { commit, arrived, fork }) = record {
            let commit =
                commit.clone().into_commit(None).map_err(|problem| ErrorCode::Invalid.with_message(problem))?;
            forks.extend(text_of(fork).map(|fork| (commit.hash.clone(), fork)));
            commits.push((Cow::Owned(commit), arrived.unwrap_or(now)));
        } else if let Some(incoming) = incoming_run(record) {
            commits.push((Cow::Borrowed(&incoming.run().commit), now));
            runs.push(incoming);
        }
    }
    let incoming_commits =
        Vec::from_iter(commits.iter().map(|(commit, arrived)| IncomingCommit { commit, arrived: *arrived }));
    let commit_ids = commits::save_submitted(db, project, &incoming_commits).await?;
    for (hash, fork) in forks {
        commits::sql::set_fork_if_unknown(db, commit_ids[&hash], fork).await?;
    }
    runs::ingest(db, project, &commit_ids, &runs).await
}

async fn commit_id(db: &Connection, project: ProjectId, hash: &str) -> Result<Option<CommitId>> {
    Ok(commits::sql::by_hash(db, project, hash).await?.map(|stored| stored.id))
}

/// Stores what is left of a record once the commits and runs are stored.
async fn restore(db: &Connection, project: &Project, record: Record<EncodedRun>) -> Result<()> {
    match record {
        Record::Mainline(hashes) if project.is_polled => commits::restore_mainline(db, project.id, &hashes).await,
        Record::Job(job) => restore_job(db, project.id, job).await,
        Record::Branch { name, commit } => {
            let Some(head) = commit_id(db, project.id, &commit.0).await? else { return Ok(()) };
            commits::sql::follow_branch(db, project.id, &name.0, head).await
        }
        Record::Triage(entry) => restore_triage(db, project.id, &entry).await,
        Record::Output(output) => {
            artifacts::sql::insert_content(db, project.id, &output.digest, &output.packed()?, output.used).await
        }
        Record::Manifest(manifest) => {
            let Some(commit) = commit_id(db, project.id, &manifest.commit.0).await? else { return Ok(()) };
            let stream = Stream { config: manifest.config.0, machine: manifest.machine.0 };
            let key = ManifestKey { commit, stream, setup_digest: manifest.setup.0 };
            artifacts::sql::insert_manifest_if_new(db, &key, &manifest.digest.0).await
        }
        Record::Explanation(record) => restore_explanation(db, project.id, *record).await,
        Record::Token(token) => {
            let token = NewToken {
                digest: &token.digest.0,
                project: Some(project.id),
                created: token.created,
                name: text_of(&token.name),
                scopes: token.scopes.as_ref(),
            };
            auth::sql::insert_token(db, token).await
        }
        Record::Piece(piece) => sql::insert_piece(db, project.id, &piece.0).await,
        Record::Project(_)
        | Record::Commit(_)
        | Record::Mainline(_)
        | Record::Run(_)
        | Record::MergedRun { .. }
        | Record::StoredRun(_)
        | Record::End {} => Ok(()),
    }
}

async fn restore_triage(db: &Connection, project: ProjectId, entry: &Triage) -> Result<()> {
    for (field, text) in [("triage.commit", &entry.commit), ("triage.note", &entry.note)] {
        if !text.is_empty() {
            check_name(field, Some(text))?;
        }
    }
    let Some(commit) = commit_id(db, project, &entry.commit).await? else {
        return Err(
            ErrorCode::Invalid.with_message(format!("triage.commit: the project has no commit `{}`", entry.commit))
        );
    };
    triage::sql::restore(db, project, commit, entry).await
}

async fn restore_explanation(db: &Connection, project: ProjectId, record: ExplanationRecord) -> Result<()> {
    explanations::check_subject(&record.subject)?;
    explanations::check_explanation(&record.explanation)?;
    let base = commit_id(db, project, &record.base.0).await?;
    let Some(commits) = base.zip(commit_id(db, project, &record.commit.0).await?) else { return Ok(()) };
    let key = ExplanationKey { commits: commits.into(), machine: record.machine.0, subject: record.subject };
    explanations::sql::insert_if_new(db, &key, &record.explanation).await
}

async fn restore_job(db: &Connection, project: ProjectId, record: JobRecord) -> Result<()> {
    let Some(commit) = commit_id(db, project, &record.commit.0).await? else { return Ok(()) };
    let base = match &record.base {
        Some(hash) => commit_id(db, project, &hash.0).await?,
        None => None,
    };
    let configs = record.configs.into_iter().map(|config| config.0).collect();
    let wanted = match (record.explains, base.zip(text_of(&record.machine))) {
        (None, _) => {
            NewJob::measuring(project, commit, record.purpose, text_of(&record.machine), configs).with_base(base)
        }
        (Some(subject), Some((base, machine))) => {
            explanations::check_subject(&subject)?;
            NewJob::explaining(project, [base, commit], machine, subject)
        }
        (Some(_), None) => {
            return Err(ErrorCode::Invalid.with_message("job.explains: needs a known `base` and a `machine`"));
        }
    };
    let job = StoredJob {
        // A job that was running has no worker here, so it waits for one.
        state: if record.state == JobState::Running { JobState::Queued } else { record.state },
        worker: record.worker.map(|worker| worker.0),
        tries: record.tries.into(),
        started: record.started,
        finished: record.finished,
        log: record.log.map(|log| log.0),
        ..wanted.into_queued(record.created)
    };
    if !jobs::sql::has_copy_of(db, &job).await? {
        jobs::sql::insert(db, &job).await?;
    }
    Ok(())
}
