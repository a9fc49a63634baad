//! The line: the ids of the tracked branch's commits, oldest first, packed in chunks.

use std::collections::{HashMap, HashSet};

use anyhow::{Context, Result};
use sqlx::AnyConnection;

use super::commits::Arrival;
use super::{Project, Store, blob, changes, commits, numbers};
use crate::analysis::{Placement, order};
use crate::model::Commit;
use crate::protocol::Name;

const CHUNK: usize = 1024;

fn unpack(bytes: &[u8]) -> Result<Vec<i64>> {
    let [ids] = blob::split_exactly(bytes).context("the stored order of commits is damaged")?;
    numbers::unpack_ids(ids)
}

pub(super) async fn read(connection: &mut AnyConnection, project: i64) -> Result<Vec<i64>> {
    let query = sqlx::query_scalar("SELECT commits FROM line WHERE project = $1 ORDER BY chunk").bind(project);
    let chunks: Vec<Vec<u8>> = query.fetch_all(connection).await?;
    Ok(chunks.iter().map(|chunk| unpack(chunk)).collect::<Result<Vec<_>>>()?.concat())
}

/// Changes the line, which from chunk `first` on was `old`, to end in `new`. Chunks that stay are not written.
async fn write(connection: &mut AnyConnection, project: i64, first: i64, old: &[i64], new: &[i64]) -> Result<()> {
    let mut old_chunks = old.chunks(CHUNK);
    for (ids, chunk) in new.chunks(CHUNK).zip(first..) {
        if old_chunks.next() != Some(ids) {
            let upsert = sqlx::query(
                "INSERT INTO line (project, chunk, commits) VALUES ($1, $2, $3)
                 ON CONFLICT (project, chunk) DO UPDATE SET commits = excluded.commits",
            );
            let bytes = blob::join(&[numbers::pack_ids(ids)?])?;
            upsert.bind(project).bind(chunk).bind(bytes).execute(&mut *connection).await?;
        }
    }
    let delete = sqlx::query("DELETE FROM line WHERE project = $1 AND chunk >= $2").bind(project);
    delete.bind(first + new.len().div_ceil(CHUNK) as i64).execute(connection).await?;
    Ok(())
}

/// Gives a project that has no line yet an exported one, as far as it has the commits.
pub(super) async fn restore(connection: &mut AnyConnection, project: i64, hashes: &[Name]) -> Result<()> {
    if !read(connection, project).await?.is_empty() {
        return Ok(());
    }
    let query = sqlx::query_as("SELECT hash, id FROM commits WHERE project = $1").bind(project);
    let mut ids: HashMap<String, i64> = query.fetch_all(&mut *connection).await?.into_iter().collect();
    write(connection, project, 0, &[], &Vec::from_iter(hashes.iter().map_while(|hash| ids.remove(&hash.0)))).await
}

/// Keeps the line in order while a submission saves its commits. The usual new commit belongs at the end, which
/// costs one chunk; only another kind has the whole branch sorted again.
pub(super) struct Placer<'a> {
    project: i64,
    branch: &'a str,
    last_chunk: i64,
    tail: Vec<i64>,
    must_sort: bool,
}

impl<'a> Placer<'a> {
    pub(super) async fn new(connection: &mut AnyConnection, project: i64, branch: &'a str) -> Result<Placer<'a>> {
        let query = sqlx::query_as("SELECT chunk, commits FROM line WHERE project = $1 ORDER BY chunk DESC LIMIT 1");
        let (last_chunk, tail) = match query.bind(project).fetch_optional(connection).await? {
            Some::<(i64, Vec<u8>)>((chunk, bytes)) => (chunk, unpack(&bytes)?),
            None => (0, Vec::new()),
        };
        Ok(Placer { project, branch, last_chunk, tail, must_sort: false })
    }

    /// To be told of the branch's new commits before they are stored. Each sorts last if it has no child yet, and
    /// either follows the tip or is the latest in time.
    pub(super) async fn expect(&mut self, connection: &mut AnyConnection, new: &[Arrival<'_>]) -> Result<()> {
        let query = sqlx::query_as(
            "SELECT (SELECT hash FROM commits WHERE id = $2),
                    (SELECT MAX(sort_time) FROM commits WHERE project = $1 AND branch = $3)",
        );
        let query = query.bind(self.project).bind(self.tail.last().copied()).bind(self.branch);
        let (tip, mut latest): (Option<String>, Option<i64>) = query.fetch_one(&mut *connection).await?;
        let (mut tip, mut parents) = (tip.as_ref(), HashSet::new());
        for arrival in new {
            let (Commit { hash, parent, .. }, time) = (arrival.commit, Some(arrival.sort_time()));
            let follows_tip = tip.is_some() && tip == parent.as_ref();
            self.must_sort |= parents.contains(hash) || !(follows_tip || time >= latest);
            parents.extend(parent);
            (tip, latest) = (Some(hash), latest.max(time));
        }
        self.must_sort = self.must_sort || commits::have_children(connection, self.project, new).await?;
        Ok(())
    }

    /// `has_moved` says that something which orders a known commit has changed.
    pub(super) async fn finish(
        self,
        connection: &mut AnyConnection,
        new: impl Iterator<Item = i64>,
        has_moved: bool,
    ) -> Result<()> {
        if !self.must_sort && !has_moved {
            let tail = Vec::from_iter(self.tail.iter().copied().chain(new));
            return write(connection, self.project, self.last_chunk, &self.tail, &tail).await;
        }
        let query =
            sqlx::query_as("SELECT id, hash, parent, sort_time FROM commits WHERE project = $1 AND branch = $2");
        let rows = query.bind(self.project).bind(self.branch).fetch_all(&mut *connection).await?;
        let placements: Vec<_> =
            rows.into_iter().map(|(id, hash, parent, time)| Placement { id, hash, parent, time }).collect();
        let old = read(connection, self.project).await?;
        let new = order(&placements);
        changes::note_reordering(connection, &old, &new).await?;
        write(connection, self.project, 0, &old, &new).await
    }
}

impl Store {
    pub(crate) async fn line(&self, project: i64) -> Result<Vec<i64>> {
        read(&mut *self.readers.acquire().await?, project).await
    }

    /// Takes in what a repository says: the line, which ended in `tip` before the repository was asked, holds up to
    /// commit `base` and goes on with `added`.
    pub(crate) async fn advance_line(
        &self,
        project: i64,
        branch: &str,
        tip: Option<i64>,
        base: Option<i64>,
        added: &[Commit],
    ) -> Result<()> {
        let (mut transaction, before) = self.begin_change(project).await?;
        let old = read(&mut transaction, project).await?;
        // Another server has moved the line meanwhile, perhaps further; the next poll starts from what it wrote.
        if before.is_polled && old.last() != tip.as_ref() {
            return Ok(());
        }
        let kept = old.iter().rposition(|&id| Some(id) == base).map_or(0, |position| position + 1);
        let update = sqlx::query("UPDATE projects SET branch = $2, polled = 1 WHERE id = $1");
        update.bind(project).bind(branch).execute(&mut *transaction).await?;
        let mut new = old[..kept].to_vec();
        for commit in added {
            new.push(commits::save(&mut transaction, project, branch, commit).await?);
        }
        write(&mut transaction, project, 0, &old, &new).await?;
        changes::note_reordering(&mut transaction, &old, &new).await?;
        Ok(transaction.commit().await?)
    }

    /// Puts `older` before the line, if that still starts with `first`, and takes `imports` for placed.
    pub(crate) async fn extend_line(&self, project: i64, first: i64, older: &[Commit], imports: i64) -> Result<()> {
        let (mut transaction, Project { branch, .. }) = self.begin_change(project).await?;
        let old = read(&mut transaction, project).await?;
        let Some(branch) = branch.filter(|_| old.first() == Some(&first)) else { return Ok(()) };
        let mut new = Vec::new();
        for commit in older {
            new.push(commits::save(&mut transaction, project, &branch, commit).await?);
        }
        new.extend(&old);
        write(&mut transaction, project, 0, &old, &new).await?;
        changes::note_reordering(&mut transaction, &old, &new).await?;
        let update = sqlx::query("UPDATE projects SET unplaced = 0 WHERE id = $1 AND unplaced = $2");
        update.bind(project).bind(imports).execute(&mut *transaction).await?;
        Ok(transaction.commit().await?)
    }
}
