//! Saving one run where other runs may be already. The caller holds the project's lock.

use std::collections::BTreeSet;

use anyhow::{Context, Result};

use super::encoding::{EncodedRun, merge_samples};
use super::merge_rules::{CurrentRun, MergeAction, RestoreAction, RunSource, is_retry, merge_action, restore_action};
use super::sql::{self, NewRun, RunMarks, RunSlot, RunValues};
use crate::db::{Connection, blob};
use crate::model::{ErrorCode, Merge, ProjectId, RunId, RunStatus, Stream, StreamId, limits};
use crate::protocol::StoredRun;
use crate::tracker::context::compute;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum SaveOutcome {
    Stored,
    /// The same values had been stored before.
    Unchanged,
    /// The run is kept, but not as the commit's current run.
    StoredAside,
}

/// Returns the id of the stream, and adds the stream if it is new.
pub(super) async fn save_stream(db: &Connection, project: ProjectId, stream: &Stream) -> Result<StreamId> {
    if let Some(id) = sql::stream_id(db, project, stream).await? {
        return Ok(id);
    }
    let count = sql::stream_count(db, project).await?;
    if count >= limits::STREAMS_PER_PROJECT {
        return Err(ErrorCode::Invalid.with_message(format!(
            "config, machine: the project has {count} pairs of these, which is the limit; \
             `machine` is a label for a kind of machine, not a host's name"
        )));
    }
    sql::insert_stream(db, project, stream).await
}

pub(super) fn marks_of(exported: &StoredRun<EncodedRun>) -> RunMarks<'_> {
    RunMarks {
        status: exported.status,
        note: exported.note.as_ref().map(|note| note.0.as_str()),
        is_by_job: exported.by_job,
        is_clean: exported.clean,
    }
}

/// An export that names no submissions for a run has the run stand for a submission of its own.
pub(super) fn digests_of(exported: &StoredRun<EncodedRun>) -> BTreeSet<&str> {
    if exported.submissions.is_empty() {
        return BTreeSet::from([exported.run.digest.as_str()]);
    }
    exported.submissions.iter().map(|digest| digest.0.as_str()).collect()
}

/// Saves one incoming run in its slot.
pub(super) struct RunSaver<'a> {
    pub db: &'a Connection,
    pub project: ProjectId,
    pub slot: RunSlot,
    pub run: &'a EncodedRun,
}

impl RunSaver<'_> {
    pub(super) async fn save(&self, source: RunSource) -> Result<SaveOutcome> {
        let past = sql::past_submissions(self.db, self.slot).await?;
        let current = sql::current_run(self.db, self.slot).await?;
        if is_retry(&past, &self.run.digest, source) && !self.repairs(current.as_ref(), source).await? {
            return Ok(SaveOutcome::Unchanged);
        }
        let marks = RunMarks { is_by_job: source == RunSource::Job, ..RunMarks::SUBMITTED };
        let digests = vec![self.run.digest.as_str()];
        let Some(current) = current else {
            self.insert(marks, digests).await?;
            return Ok(SaveOutcome::Stored);
        };
        let EncodedRun { commit, stream, setup, .. } = self.run;
        match merge_action(&current, setup, source) {
            MergeAction::Replace => {
                // The old rounds would be compared in place of the new values.
                let note = "The run that these rounds belong to was replaced.";
                sql::invalidate(self.db, self.slot, &[RunStatus::Paired], note).await?;
                self.replace(current.id, digests).await?;
            }
            MergeAction::AddSamples => self.add_samples(current.id, current.is_by_job || marks.is_by_job).await?,
            MergeAction::SetCurrentAside => {
                sql::set_aside(self.db, current.id).await?;
                self.insert(marks, digests).await?;
            }
            MergeAction::StoreAside => {
                self.insert(RunMarks { status: RunStatus::Aside, ..marks }, digests).await?;
                return Ok(SaveOutcome::StoredAside);
            }
            MergeAction::RefuseOtherValues => {
                return Err(ErrorCode::Conflict.with_message(format!(
                    "merge: {} has other values in {stream} already; `append` adds to them, and `replace` drops them",
                    commit.hash
                )));
            }
            MergeAction::RefuseOtherSetup => {
                return Err(ErrorCode::Conflict.with_message(format!(
                    "setup: {} is stored in {stream} with the setup {}, so these values cannot be more samples of it; \
                     replace it with ?merge=replace, or name another machine",
                    commit.hash, current.setup
                )));
            }
        }
        Ok(SaveOutcome::Stored)
    }

    /// Saves the run as another database had it.
    pub(super) async fn restore(&self, exported: &StoredRun<EncodedRun>) -> Result<SaveOutcome> {
        let digests = digests_of(exported);
        let past = sql::past_submissions(self.db, self.slot).await?;
        match restore_action(&past, exported.status, &digests) {
            RestoreAction::Nothing => return Ok(SaveOutcome::Unchanged),
            RestoreAction::AddSamples => return self.save(RunSource::Submission(Merge::Append)).await,
            RestoreAction::Insert => self.insert(marks_of(exported), Vec::from_iter(digests)).await?,
            RestoreAction::Replace(id) => {
                self.replace(id, Vec::from_iter(digests)).await?;
                sql::update_marks(self.db, id, marks_of(exported)).await?;
            }
        }
        Ok(SaveOutcome::Stored)
    }

    /// If the run was measured in interleaved rounds, this keeps all the rounds as a paired run.
    pub(super) async fn save_rounds(&self) -> Result<()> {
        let Some(rounds) = &self.run.rounds else { return Ok(()) };
        if sql::past_submissions(self.db, self.slot).await?.iter().any(|past| past.digest == rounds.digest) {
            return Ok(());
        }
        let paired = NewRun {
            slot: self.slot,
            shape: sql::save_shape(self.db, self.project, &rounds.blobs.shape).await?,
            setup: &self.run.setup,
            blobs: &rounds.blobs,
            marks: RunMarks { status: RunStatus::Paired, note: Some(&rounds.name), ..RunMarks::SUBMITTED },
            digests: vec![&rounds.digest],
        };
        sql::insert_runs(self.db, &[paired]).await
    }

    /// Replacing a damaged run repairs it, even if the values are the same as before.
    async fn repairs(&self, current: Option<&CurrentRun>, source: RunSource) -> Result<bool> {
        let (Some(current), RunSource::Submission(Merge::Replace)) = (current, source) else { return Ok(false) };
        let mut blobs = sql::totals_blobs(self.db, &[current.id]).await?;
        blobs.extend(sql::files_blobs(self.db, &[current.id]).await?);
        Ok(!blobs.iter().all(|stored| blob::is_intact(&stored.blob)))
    }

    async fn insert(&self, marks: RunMarks<'_>, digests: Vec<&str>) -> Result<()> {
        let EncodedRun { setup, blobs, .. } = self.run;
        let shape = sql::save_shape(self.db, self.project, &blobs.shape).await?;
        sql::insert_runs(self.db, &[NewRun { slot: self.slot, shape, setup, blobs, marks, digests }]).await
    }

    async fn replace(&self, id: RunId, digests: Vec<&str>) -> Result<()> {
        let EncodedRun { setup, blobs, .. } = self.run;
        let shape = sql::save_shape(self.db, self.project, &blobs.shape).await?;
        sql::update_values(self.db, id, RunValues { setup, shape, blobs, is_by_job: false }).await?;
        sql::delete_submissions(self.db, id).await?;
        for digest in digests {
            sql::insert_submission(self.db, id, digest).await?;
        }
        Ok(())
    }

    async fn add_samples(&self, id: RunId, is_by_job: bool) -> Result<()> {
        let stored = sql::packed_files(self.db, id).await?;
        let incoming = self.run.blobs.packed_files();
        let catalog = self.run.catalog.clone();
        let merged = compute(move || merge_samples(&stored, &incoming, catalog)).await;
        let blobs = &merged.with_context(|| format!("cannot add samples to run {id}"))?;
        let shape = sql::save_shape(self.db, self.project, &blobs.shape).await?;
        sql::update_values(self.db, id, RunValues { setup: &self.run.setup, shape, blobs, is_by_job }).await?;
        sql::insert_submission(self.db, id, &self.run.digest).await
    }
}
