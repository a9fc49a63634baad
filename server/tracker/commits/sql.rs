//! The queries for commits, the mainline and followed branches.

use std::collections::BTreeMap;

use anyhow::Result;
use jiff::Timestamp;

use super::rules::BranchEnd;
use super::types::{IncomingCommit, StoredCommit};
use crate::analysis::Placement;
use crate::db::PackedColumn::{Escaped, Plain};
use crate::db::{BulkInsert, Connection, FromRow, PackedRows, Parameter, RowReader, composed_query, query};
use crate::model::{Commit, CommitId, ProjectId};

const SELECT: &str = "SELECT id, hash, parent, branch, time, author, subject FROM commits";
const HASHES_PER_QUERY: usize = 100;

impl FromRow for StoredCommit {
    fn from_row(row: &mut RowReader) -> Result<StoredCommit> {
        let id = row.read()?;
        let commit = Commit {
            hash: row.read()?,
            parent: row.read()?,
            branch: row.read()?,
            time: row.read()?,
            author: row.read()?,
            subject: row.read()?,
        };
        Ok(StoredCommit { id, commit })
    }
}

/// The commits come in any order.
pub(super) async fn by_ids(db: &Connection, ids: &[CommitId]) -> Result<Vec<StoredCommit>> {
    const ROWS: PackedRows = PackedRows(&[
        Plain("id"),
        Plain("hash"),
        Escaped("parent"),
        Plain("branch"),
        Escaped("time"),
        Escaped("author"),
        Escaped("subject"),
    ]);
    let select = composed_query(format!("SELECT {} FROM commits WHERE id IN ({{ids}})", ROWS.aggregate()));
    ROWS.unpack(&select.fetch_for_ids::<String, _>(db, ids).await?.concat())
}

/// Returns the id and the hash of every commit of the project.
pub(crate) async fn all_hashes(db: &Connection, project: ProjectId) -> Result<Vec<(CommitId, String)>> {
    const ROWS: PackedRows = PackedRows(&[Plain("id"), Plain("hash")]);
    let select = composed_query(format!("SELECT {} FROM commits WHERE project = $1", ROWS.aggregate()));
    ROWS.unpack(&select.bind(project).fetch_one::<String>(db).await?)
}

pub(crate) async fn by_hash(db: &Connection, project: ProjectId, hash: &str) -> Result<Option<StoredCommit>> {
    let select = composed_query(format!("{SELECT} WHERE project = $1 AND hash = $2"));
    select.bind(project).bind(hash).fetch_optional(db).await
}

async fn with_column_in(
    db: &Connection,
    project: ProjectId,
    column: &str,
    hashes: &[&str],
) -> Result<Vec<StoredCommit>> {
    let mut commits = Vec::new();
    for batch in hashes.chunks(HASHES_PER_QUERY) {
        let select = composed_query(format!("{SELECT} WHERE project = $1 AND {column} IN ({{hashes}})"));
        let mut select = select.bind(project).bind_list("{hashes}", batch);
        if batch.len() == HASHES_PER_QUERY {
            select = select.keep_prepared();
        }
        commits.extend(select.fetch_all::<StoredCommit>(db).await?);
    }
    Ok(commits)
}

pub(super) async fn by_hashes(db: &Connection, project: ProjectId, hashes: &[&str]) -> Result<Vec<StoredCommit>> {
    with_column_in(db, project, "hash", hashes).await
}

pub(super) async fn children_of(db: &Connection, project: ProjectId, hashes: &[&str]) -> Result<Vec<StoredCommit>> {
    with_column_in(db, project, "parent", hashes).await
}

/// Returns the first few commits whose hash starts with `prefix`. An exact match comes first.
pub(super) async fn by_prefix(db: &Connection, project: ProjectId, prefix: &str) -> Result<Vec<StoredCommit>> {
    let select =
        composed_query(format!("{SELECT} WHERE project = $1 AND hash >= $2 AND hash < $3 ORDER BY hash LIMIT 5"));
    select.bind(project).bind(prefix).bind(format!("{prefix}{}", char::MAX)).fetch_all(db).await
}

pub(super) async fn latest_on_branch(
    db: &Connection,
    project: ProjectId,
    branch: &str,
) -> Result<Option<StoredCommit>> {
    let select =
        composed_query(format!("{SELECT} WHERE project = $1 AND branch = $2 ORDER BY sort_time DESC, id DESC LIMIT 1"));
    select.bind(project).bind(branch).fetch_optional(db).await
}

/// Returns the commit that came before this one on its branch, going by time.
pub(crate) async fn earlier_on_branch(db: &Connection, commit: CommitId) -> Result<Option<CommitId>> {
    let select = query(
        "SELECT other.id FROM commits own JOIN commits other ON other.project = own.project AND other.branch = own.branch
         WHERE own.id = $1 AND (other.sort_time, other.id) < (own.sort_time, own.id)
         ORDER BY other.sort_time DESC, other.id DESC LIMIT 1",
    );
    select.bind(commit).fetch_optional(db).await
}

/// Finds the commits whose hash starts with `text`, or whose subject or author holds it, in any letter case.
pub(crate) async fn search(db: &Connection, project: ProjectId, text: &str) -> Result<Vec<CommitId>> {
    // SQLite's `LOWER` knows only ASCII, so the query looks for the longest ASCII part, and the rest is checked here.
    let part = text.split(|c: char| !c.is_ascii()).max_by_key(|part| part.len()).unwrap_or_default();
    let literal = part.to_lowercase().replace('!', "!!").replace('%', "!%").replace('_', "!_");
    let select = query(
        "SELECT id, hash, COALESCE(subject, ''), COALESCE(author, '') FROM commits
         WHERE project = $1 AND (LOWER(hash) LIKE $2 ESCAPE '!'
             OR LOWER(subject) LIKE $2 ESCAPE '!' OR LOWER(author) LIKE $2 ESCAPE '!')",
    );
    let candidates: Vec<(CommitId, String, String, String)> =
        select.bind(project).bind(format!("%{literal}%")).fetch_all(db).await?;
    // Going through the upper case makes the two forms of a Greek sigma equal.
    let fold = |text: &str| String::from_iter(text.to_uppercase().chars().flat_map(char::to_lowercase));
    let text = fold(text);
    let found = candidates.into_iter().filter(|(_, hash, subject, author)| {
        fold(subject).contains(&text) || fold(author).contains(&text) || fold(hash).starts_with(&text)
    });
    Ok(found.map(|(id, ..)| id).collect())
}

/// Lists the branches besides `tracked` that commits are on, the latest first.
pub(crate) async fn other_branches(
    db: &Connection,
    project: ProjectId,
    tracked: &str,
    limit: usize,
) -> Result<Vec<String>> {
    // The index can serve these two ranges, but could not serve `branch <> $2`.
    let select = query(
        "SELECT branch FROM (SELECT branch, sort_time FROM commits WHERE project = $1 AND branch < $2
             UNION ALL SELECT branch, sort_time FROM commits WHERE project = $1 AND branch > $2) others
         GROUP BY branch ORDER BY MAX(sort_time) DESC, branch LIMIT $3",
    );
    select.bind(project).bind(tracked).bind(limit).fetch_all(db).await
}

pub(crate) async fn hashes_with_runs(db: &Connection, project: ProjectId) -> Result<Vec<String>> {
    let select = query(
        "SELECT hash FROM commits WHERE project = $1 AND EXISTS (SELECT 1 FROM runs WHERE commit_id = commits.id)",
    );
    select.bind(project).fetch_all(db).await
}

pub(crate) async fn has_any(db: &Connection, project: ProjectId) -> Result<bool> {
    query("SELECT id FROM commits WHERE project = $1 LIMIT 1").bind(project).exists(db).await
}

/// Returns the hash and the id of each commit, in any order. The ids ascend in the order of `new`.
pub(super) async fn insert_all(
    db: &Connection,
    project: ProjectId,
    tracked: &str,
    new: &[IncomingCommit<'_>],
) -> Result<Vec<(String, CommitId)>> {
    let mut insert = BulkInsert::new(
        "commits (project, hash, parent, branch, time, sort_time, author, subject)",
        "RETURNING hash, id",
    );
    for incoming in new {
        let commit = incoming.commit;
        insert.add([
            project.to_sql(),
            commit.hash.to_sql(),
            commit.parent.to_sql(),
            incoming.branch(tracked).to_sql(),
            commit.time.to_sql(),
            incoming.sort_time().to_sql(),
            commit.author.to_sql(),
            commit.subject.to_sql(),
        ]);
    }
    insert.fetch_all(db).await
}

pub(super) async fn update_details(db: &Connection, id: CommitId, commit: &Commit) -> Result<()> {
    query(
        "UPDATE commits SET branch = $2, parent = $3, sort_time = COALESCE($4, sort_time), time = $4, author = $5, subject = $6
         WHERE id = $1",
    )
    .bind(id)
    .bind(&commit.branch)
    .bind(&commit.parent)
    .bind(commit.time)
    .bind(&commit.author)
    .bind(&commit.subject)
    .execute(db)
    .await
}

/// Returns the fork that the commit came from. A pull request counts as a fork.
pub(crate) async fn fork(db: &Connection, commit: CommitId) -> Result<Option<String>> {
    query("SELECT fork FROM commits WHERE id = $1").bind(commit).fetch_one(db).await
}

pub(super) async fn set_fork(db: &Connection, commit: CommitId, fork: &str) -> Result<()> {
    query("UPDATE commits SET fork = $2 WHERE id = $1").bind(commit).bind(fork).execute(db).await
}

pub(crate) async fn set_fork_if_unknown(db: &Connection, commit: CommitId, fork: &str) -> Result<()> {
    query("UPDATE commits SET fork = COALESCE(fork, $2) WHERE id = $1").bind(commit).bind(fork).execute(db).await
}

pub(crate) struct ExportedCommit {
    pub stored: StoredCommit,
    pub sort_time: Timestamp,
    pub fork: Option<String>,
}

impl FromRow for ExportedCommit {
    fn from_row(row: &mut RowReader) -> Result<ExportedCommit> {
        Ok(ExportedCommit { stored: row.read()?, sort_time: row.read()?, fork: row.read()? })
    }
}

/// Returns the commits in the order of their arrival, which settles ties on a mainline that has no repository.
pub(crate) async fn page(
    db: &Connection,
    project: ProjectId,
    after: CommitId,
    limit: usize,
) -> Result<Vec<ExportedCommit>> {
    let select = query(
        "SELECT id, hash, parent, branch, time, author, subject, sort_time, fork FROM commits
         WHERE project = $1 AND id > $2 ORDER BY id LIMIT $3",
    );
    select.bind(project).bind(after).bind(limit).fetch_all(db).await
}

pub(super) async fn branch_end(
    db: &Connection,
    project: ProjectId,
    branch: &str,
    tip: Option<CommitId>,
) -> Result<BranchEnd> {
    let select = query(
        "SELECT (SELECT hash FROM commits WHERE id = $2), (SELECT MAX(sort_time) FROM commits WHERE project = $1 AND branch = $3)",
    );
    let (tip_hash, latest_sort_time) = select.bind(project).bind(tip).bind(branch).fetch_one(db).await?;
    Ok(BranchEnd { tip_hash, latest_sort_time })
}

/// Returns what is needed to sort the commits of a branch.
pub(super) async fn sort_keys(db: &Connection, project: ProjectId, branch: &str) -> Result<Vec<Placement>> {
    let select = query("SELECT id, hash, parent, sort_time FROM commits WHERE project = $1 AND branch = $2");
    let rows = select.bind(project).bind(branch).fetch_all(db).await?;
    Ok(rows.into_iter().map(|(id, hash, parent, time)| Placement { id, hash, parent, time }).collect())
}

pub(super) async fn mainline_version(db: &Connection, project: ProjectId) -> Result<i64> {
    query("SELECT line_version FROM projects WHERE id = $1").bind(project).fetch_one(db).await
}

pub(super) async fn increase_mainline_version(db: &Connection, project: ProjectId) -> Result<()> {
    query("UPDATE projects SET line_version = line_version + 1 WHERE id = $1").bind(project).execute(db).await
}

pub(super) async fn mainline_chunks(db: &Connection, project: ProjectId) -> Result<Vec<Vec<u8>>> {
    query("SELECT commits FROM line WHERE project = $1 ORDER BY chunk").bind(project).fetch_all(db).await
}

/// Returns the index and the blob of the last chunk.
pub(super) async fn last_mainline_chunk(db: &Connection, project: ProjectId) -> Result<Option<(usize, Vec<u8>)>> {
    let select = query("SELECT chunk, commits FROM line WHERE project = $1 ORDER BY chunk DESC LIMIT 1");
    select.bind(project).fetch_optional(db).await
}

pub(super) async fn write_mainline_chunk(db: &Connection, project: ProjectId, index: usize, blob: &[u8]) -> Result<()> {
    let upsert = query(
        "INSERT INTO line (project, chunk, commits) VALUES ($1, $2, $3)
         ON CONFLICT (project, chunk) DO UPDATE SET commits = excluded.commits",
    );
    upsert.bind(project).bind(index).bind(blob).execute(db).await
}

pub(super) async fn delete_mainline_chunks_from(db: &Connection, project: ProjectId, index: usize) -> Result<()> {
    query("DELETE FROM line WHERE project = $1 AND chunk >= $2").bind(project).bind(index).execute(db).await
}

/// Marks the runs of these commits, so that changes are detected around them again.
pub(super) async fn request_change_detection(db: &Connection, commits: &[CommitId]) -> Result<()> {
    query("UPDATE runs SET unexamined = unexamined + 1 WHERE commit_id IN ({ids})").execute_for_ids(db, commits).await
}

pub(super) async fn head_of_followed_branch(
    db: &Connection,
    project: ProjectId,
    name: &str,
) -> Result<Option<StoredCommit>> {
    let select = composed_query(format!(
        "{SELECT} WHERE id = (SELECT commit_id FROM branches WHERE project = $1 AND name = $2)"
    ));
    select.bind(project).bind(name).fetch_optional(db).await
}

/// Returns the hash at the head of each followed branch, by the name of the branch.
pub(crate) async fn followed_branches(db: &Connection, project: ProjectId) -> Result<BTreeMap<String, String>> {
    let select =
        query("SELECT name, hash FROM branches JOIN commits ON commits.id = commit_id WHERE branches.project = $1");
    Ok(BTreeMap::from_iter(select.bind(project).fetch_all::<(String, String)>(db).await?))
}

pub(crate) async fn followed_heads(db: &Connection, project: ProjectId) -> Result<Vec<CommitId>> {
    query("SELECT commit_id FROM branches WHERE project = $1").bind(project).fetch_all(db).await
}

/// Does nothing if the branch is followed already.
pub(crate) async fn follow_branch(db: &Connection, project: ProjectId, name: &str, head: CommitId) -> Result<()> {
    let insert = query("INSERT INTO branches (project, name, commit_id) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING");
    insert.bind(project).bind(name).bind(head).execute(db).await
}

/// Returns the head that the branch had.
pub(crate) async fn unfollow_branch(db: &Connection, project: ProjectId, name: &str) -> Result<Option<CommitId>> {
    let delete = query("DELETE FROM branches WHERE project = $1 AND name = $2 RETURNING commit_id");
    delete.bind(project).bind(name).fetch_optional(db).await
}
