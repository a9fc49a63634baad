//! Reading and writing the mainline, which is stored in chunks.

use std::collections::HashMap;

use anyhow::Result;

use super::types::Mainline;
use super::{rules, sql};
use crate::db::Connection;
use crate::db::blob::mainline::{COMMITS_PER_CHUNK, pack, unpack};
use crate::model::{CommitId, ProjectId};
use crate::protocol::Name;
use crate::tracker::context::Tracker;

/// Use this inside a transaction, and [`cached_mainline`] elsewhere.
pub(crate) async fn read_mainline(db: &Connection, project: ProjectId) -> Result<Mainline> {
    let mut commits = Vec::new();
    for chunk in sql::mainline_chunks(db, project).await? {
        commits.extend(unpack(&chunk)?);
    }
    Ok(Mainline(commits.into()))
}

pub(crate) async fn cached_mainline(tracker: &Tracker, project: ProjectId) -> Result<Mainline> {
    // The version is read first, so that what is cached under a version is never older than that version.
    let version = sql::mainline_version(tracker.reader(), project).await?;
    if let Some(commits) = tracker.mainlines.get(project, version) {
        return Ok(Mainline(commits));
    }
    let mainline = read_mainline(tracker.reader(), project).await?;
    tracker.mainlines.insert(project, version, mainline.0.clone());
    Ok(mainline)
}

/// The mainline from the start of one chunk on.
pub(super) struct MainlineTail {
    first_chunk: usize,
    pub commits: Vec<CommitId>,
}

impl MainlineTail {
    pub(super) async fn read_last_chunk(db: &Connection, project: ProjectId) -> Result<MainlineTail> {
        Ok(match sql::last_mainline_chunk(db, project).await? {
            Some((first_chunk, blob)) => MainlineTail { first_chunk, commits: unpack(&blob)? },
            None => MainlineTail { first_chunk: 0, commits: Vec::new() },
        })
    }

    /// Replaces this part of the mainline. Chunks that stay the same are not written.
    pub(super) async fn replace(&self, db: &Connection, project: ProjectId, new: &[CommitId]) -> Result<()> {
        if self.commits == new {
            return Ok(());
        }
        sql::increase_mainline_version(db, project).await?;
        let mut old_chunks = self.commits.chunks(COMMITS_PER_CHUNK);
        for (chunk, index) in new.chunks(COMMITS_PER_CHUNK).zip(self.first_chunk..) {
            if old_chunks.next() != Some(chunk) {
                sql::write_mainline_chunk(db, project, index, &pack(chunk)?).await?;
            }
        }
        sql::delete_mainline_chunks_from(db, project, self.first_chunk + new.len().div_ceil(COMMITS_PER_CHUNK)).await
    }
}

/// Replaces the whole mainline, and has changes detected again wherever a commit has got another predecessor.
pub(super) async fn rewrite(db: &Connection, project: ProjectId, old: &[CommitId], new: &[CommitId]) -> Result<()> {
    MainlineTail { first_chunk: 0, commits: old.to_vec() }.replace(db, project, new).await?;
    sql::request_change_detection(db, &rules::with_new_predecessors(old, new)).await
}

/// Gives a project that has no mainline yet an exported one, as far as the project has the commits.
pub(crate) async fn restore_mainline(db: &Connection, project: ProjectId, hashes: &[Name]) -> Result<()> {
    let tail = MainlineTail::read_last_chunk(db, project).await?;
    if !tail.commits.is_empty() {
        return Ok(());
    }
    let mut ids: HashMap<String, CommitId> =
        sql::all_hashes(db, project).await?.into_iter().map(|(id, hash)| (hash, id)).collect();
    let commits = Vec::from_iter(hashes.iter().map_while(|hash| ids.remove(&hash.0)));
    tail.replace(db, project, &commits).await
}
