//! Saving many runs at once. Most go into empty slots and are inserted in bulk. The others are saved one by one.

use std::collections::hash_map::Entry;
use std::collections::{BTreeSet, HashMap, HashSet};

use anyhow::Result;

use super::declarations::adopt_declarations;
use super::encoding::EncodedRun;
use super::merge_rules::RunSource;
use super::saving::{RunSaver, SaveOutcome, digests_of, marks_of, save_stream};
use super::sql::{self, NewRun, RunMarks, RunSlot};
use crate::db::Connection;
use crate::model::{CommitId, Merge, ShapeId};
use crate::protocol::{Receipt, StoredRun};
use crate::tracker::projects::{self, Project};

#[derive(Clone, Copy)]
pub(crate) enum IncomingRun<'a> {
    Submitted(&'a EncodedRun, Merge),
    Exported(&'a StoredRun<EncodedRun>),
}

impl<'a> IncomingRun<'a> {
    pub(crate) fn run(self) -> &'a EncodedRun {
        match self {
            IncomingRun::Submitted(run, _) | IncomingRun::Exported(StoredRun { run, .. }) => run,
        }
    }

    fn into_new_run(self, slot: RunSlot, shape: ShapeId) -> NewRun<'a> {
        let (marks, digests) = match self {
            IncomingRun::Submitted(run, _) => (RunMarks::SUBMITTED, vec![run.digest.as_str()]),
            IncomingRun::Exported(exported) => (marks_of(exported), Vec::from_iter(digests_of(exported))),
        };
        NewRun { slot, shape, setup: &self.run().setup, blobs: &self.run().blobs, marks, digests }
    }
}

/// Saves `runs`, whose commits are stored already and have these `commit_ids`. The caller holds the project's lock.
pub(crate) async fn ingest(
    db: &Connection,
    project: &Project,
    commit_ids: &HashMap<String, CommitId>,
    runs: &[IncomingRun<'_>],
) -> Result<Receipt> {
    let encoded = Vec::from_iter(runs.iter().map(|incoming| incoming.run()));
    let must_renew_totals = adopt_declarations(db, project, &encoded).await?;
    let commits = Vec::from_iter(BTreeSet::from_iter(encoded.iter().map(|run| commit_ids[&run.commit.hash])));
    let mut occupied = HashSet::<RunSlot>::from_iter(sql::occupied_slots(db, &commits).await?);

    let mut streams = HashMap::new();
    let mut shapes = HashMap::new();
    let mut to_insert = Vec::new();
    let mut savers = Vec::new();
    let mut unchanged = 0;
    for &incoming in runs {
        let run = incoming.run();
        let stream = match streams.entry(&run.stream) {
            Entry::Occupied(entry) => *entry.get(),
            Entry::Vacant(entry) => *entry.insert(save_stream(db, project.id, &run.stream).await?),
        };
        let slot = RunSlot { commit: commit_ids[&run.commit.hash], stream };
        let saver = RunSaver { db, project: project.id, slot, run };
        if occupied.insert(slot) {
            let shape = match shapes.entry(&run.blobs.shape) {
                Entry::Occupied(entry) => *entry.get(),
                Entry::Vacant(entry) => *entry.insert(sql::save_shape(db, project.id, &run.blobs.shape).await?),
            };
            to_insert.push(incoming.into_new_run(slot, shape));
        } else {
            // The run in this slot may be one that still waits to be inserted.
            sql::insert_runs(db, &std::mem::take(&mut to_insert)).await?;
            let outcome = match incoming {
                IncomingRun::Submitted(_, merge) => saver.save(RunSource::Submission(merge)).await?,
                IncomingRun::Exported(exported) => saver.restore(exported).await?,
            };
            unchanged += usize::from(outcome == SaveOutcome::Unchanged);
        }
        savers.push(saver);
    }
    sql::insert_runs(db, &to_insert).await?;
    for saver in savers {
        saver.save_rounds().await?;
    }
    if must_renew_totals {
        projects::sql::outdate_all_totals(db, project.id).await?;
    }
    Ok(Receipt { stored: runs.len() - unchanged, unchanged })
}
