//! Commits: saving what is known of them, and finding them by name.

use std::collections::HashMap;

use anyhow::Result;
use jiff::Timestamp;
use rustc_hash::FxHashMap;
use sqlx::{AnyConnection, AssertSqlSafe, Row as _};

use super::rows::{self, Cell};
use super::{BATCH, Store, now, placeholders, with_ids};
use crate::model::Commit;

#[derive(Clone, Debug)]
pub(crate) struct StoredCommit {
    pub id: i64,
    pub commit: Commit,
}

const HASHES_AT_ONCE: usize = 100;
const SELECT: &str = "SELECT id, hash, parent, branch, time, author, subject FROM commits";
type Row = (i64, String, Option<String>, String, Option<i64>, Option<String>, Option<String>);

fn stored((id, hash, parent, branch, time, author, subject): Row) -> StoredCommit {
    let time = time.and_then(|seconds| Timestamp::from_second(seconds).ok());
    StoredCommit { id, commit: Commit { hash, parent, branch: Some(branch), time, author, subject } }
}

#[derive(Clone, Copy)]
pub(super) struct Arrival<'a> {
    pub commit: &'a Commit,
    /// Places a commit that has no time of its own.
    pub time: i64,
}

impl<'a> Arrival<'a> {
    /// A new commit that names no branch is on the tracked one.
    pub(super) fn branch(self, tracked: &'a str) -> &'a str {
        self.commit.branch.as_deref().unwrap_or(tracked)
    }

    pub(super) fn sort_time(self) -> i64 {
        self.commit.time.map_or(self.time, Timestamp::as_second)
    }
}

/// The commits whose `column` holds the hash of one of `arrivals`.
async fn matching(
    connection: &mut AnyConnection,
    project: i64,
    column: &'static str,
    arrivals: &[Arrival<'_>],
) -> Result<Vec<Row>> {
    let mut found = Vec::new();
    for batch in arrivals.chunks(HASHES_AT_ONCE) {
        let sql = format!("{SELECT} WHERE project = $1 AND {column} IN ({})", placeholders(2, batch.len()));
        let query = sqlx::query_as(AssertSqlSafe(sql)).persistent([1, HASHES_AT_ONCE].contains(&batch.len()));
        let query = batch.iter().fold(query.bind(project), |query, arrival| query.bind(&arrival.commit.hash));
        found.extend(query.fetch_all(&mut *connection).await?);
    }
    Ok(found)
}

/// Those that are stored, by hash.
pub(super) async fn named(
    connection: &mut AnyConnection,
    project: i64,
    arrivals: &[Arrival<'_>],
) -> Result<HashMap<String, StoredCommit>> {
    Ok(matching(connection, project, "hash", arrivals)
        .await?
        .into_iter()
        .map(|row| (row.1.clone(), stored(row)))
        .collect())
}

pub(super) async fn have_children(
    connection: &mut AnyConnection,
    project: i64,
    arrivals: &[Arrival<'_>],
) -> Result<bool> {
    Ok(!matching(connection, project, "parent", arrivals).await?.is_empty())
}

/// Their ids ascend in the order of `new`.
pub(super) async fn add_all(
    connection: &mut AnyConnection,
    project: i64,
    tracked: &str,
    new: &[Arrival<'_>],
) -> Result<Vec<StoredCommit>> {
    const COMMITS: (&str, &str) =
        ("commits (project, hash, parent, branch, time, sort_time, author, subject)", "RETURNING hash, id");
    let cells = new.iter().map(|&arrival| {
        let Commit { hash, parent, time, author, subject, .. } = arrival.commit;
        let [parent, author, subject] = [parent, author, subject].map(|text| Cell::Text(text.as_deref()));
        let (branch, time) = (arrival.branch(tracked).into(), Cell::Number(time.map(Timestamp::as_second)));
        [project.into(), hash[..].into(), parent, branch, time, arrival.sort_time().into(), author, subject]
    });
    let inserted = rows::insert(connection, COMMITS, &Vec::from_iter(cells)).await?;
    let ids: HashMap<String, i64> = inserted.iter().map(|row| (row.get(0), row.get(1))).collect();
    let stored = |arrival: &Arrival| StoredCommit {
        id: ids[&arrival.commit.hash],
        commit: Commit { branch: Some(arrival.branch(tracked).into()), ..arrival.commit.clone() },
    };
    Ok(new.iter().map(stored).collect())
}

/// Fills in what was unknown of a commit. One that has reached `tracked` stays there. Returns whether that may move
/// it on the line.
pub(super) async fn fill_in(
    connection: &mut AnyConnection,
    known: &mut StoredCommit,
    tracked: &str,
    news: &Commit,
) -> Result<bool> {
    let (old, is_tracked) = (&known.commit, |commit: &Commit| commit.branch.as_deref() == Some(tracked));
    let either = |old: &Option<String>, new: &Option<String>| old.as_ref().or(new.as_ref()).cloned();
    let new = Commit {
        hash: old.hash.clone(),
        parent: either(&old.parent, &news.parent),
        branch: if is_tracked(news) { news } else { old }.branch.clone(),
        time: old.time.or(news.time),
        author: either(&old.author, &news.author),
        subject: either(&old.subject, &news.subject),
    };
    if new == *old {
        return Ok(false);
    }
    let update = sqlx::query(
        "UPDATE commits SET branch = $2, parent = $3, sort_time = COALESCE($4, sort_time), time = $4, author = $5, subject = $6
         WHERE id = $1",
    );
    let update = update.bind(known.id).bind(&new.branch).bind(&new.parent).bind(new.time.map(Timestamp::as_second));
    update.bind(&new.author).bind(&new.subject).execute(connection).await?;
    let has_moved = is_tracked(&new) && (&new.branch, &new.parent, new.time) != (&old.branch, &old.parent, old.time);
    known.commit = new;
    Ok(has_moved)
}

/// Adds the commit or fills it in, for a caller that decides the line itself. Returns its id.
pub(super) async fn save(connection: &mut AnyConnection, project: i64, tracked: &str, commit: &Commit) -> Result<i64> {
    let arrival = [Arrival { commit, time: now() }];
    match named(connection, project, &arrival).await?.remove(&commit.hash) {
        Some(mut known) => fill_in(connection, &mut known, tracked, commit).await.map(|_| known.id),
        None => Ok(add_all(connection, project, tracked, &arrival).await?[0].id),
    }
}

impl Store {
    /// The commits with these ids, in the same order.
    pub(crate) async fn commits(&self, ids: &[i64]) -> Result<Vec<StoredCommit>> {
        let [author, subject] = ["author", "subject"].map(rows::escaped);
        let columns = ["id", "hash", "COALESCE(parent, '')", "branch", "COALESCE(time || '', '')", &author, &subject];
        let sql = format!("SELECT {} FROM commits WHERE id IN ({{ids}})", rows::joined(&columns));
        let mut found = FxHashMap::default();
        for batch in ids.chunks(BATCH) {
            let text: String =
                sqlx::query_scalar(with_ids(&sql, batch)).persistent(false).fetch_one(&self.readers).await?;
            for [id, hash, parent, branch, time, author, subject] in rows::cells(&text) {
                let (id, parent) = (id.parse()?, Some(parent.to_owned()).filter(|parent| !parent.is_empty()));
                let [author, subject] = [author, subject].map(rows::unescape);
                found.insert(id, stored((id, hash.into(), parent, branch.into(), time.parse().ok(), author, subject)));
            }
        }
        Ok(ids.iter().filter_map(|id| found.remove(id)).collect())
    }

    /// The hash of every commit of the project, by id.
    pub(crate) async fn hashes(&self, project: i64) -> Result<FxHashMap<i64, String>> {
        let sql = format!("SELECT {} FROM commits WHERE project = $1", rows::joined(&["id", "hash"]));
        let text: String = sqlx::query_scalar(AssertSqlSafe(sql)).bind(project).fetch_one(&self.readers).await?;
        rows::cells(&text).map(|[id, hash]| Ok((id.parse()?, hash.into()))).collect()
    }

    /// The hashes of the commits that have runs.
    pub(crate) async fn measured_hashes(&self, project: i64) -> Result<Vec<String>> {
        let query = sqlx::query_scalar(
            "SELECT hash FROM commits WHERE project = $1 AND EXISTS (SELECT 1 FROM runs WHERE commit_id = commits.id)",
        );
        Ok(query.bind(project).fetch_all(&self.readers).await?)
    }

    /// The first few commits whose hash starts with `prefix`. An exact match sorts first.
    pub(crate) async fn commits_starting(&self, project: i64, prefix: &str) -> Result<Vec<StoredCommit>> {
        let sql = format!("{SELECT} WHERE project = $1 AND hash >= $2 AND hash < $3 ORDER BY hash LIMIT 5");
        let query =
            sqlx::query_as(AssertSqlSafe(sql)).bind(project).bind(prefix).bind(format!("{prefix}{}", char::MAX));
        Ok(query.fetch_all(&self.readers).await?.into_iter().map(stored).collect())
    }

    /// The tip of a followed branch, or else the newest commit that was said to be on it.
    pub(crate) async fn newest_on_branch(&self, project: i64, branch: &str) -> Result<Option<StoredCommit>> {
        let sql = format!("{SELECT} WHERE id = (SELECT commit_id FROM branches WHERE project = $1 AND name = $2)");
        if let Some(row) =
            sqlx::query_as(AssertSqlSafe(sql)).bind(project).bind(branch).fetch_optional(&self.readers).await?
        {
            return Ok(Some(stored(row)));
        }
        let sql = format!("{SELECT} WHERE project = $1 AND branch = $2 ORDER BY sort_time DESC, id DESC LIMIT 1");
        let query = sqlx::query_as(AssertSqlSafe(sql)).bind(project).bind(branch);
        Ok(query.fetch_optional(&self.readers).await?.map(stored))
    }
}
