//! Commits off the line: those of followed branches, and those that were asked for.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use sqlx::AnyConnection;

use super::enqueue::{self, NewJob};
use super::{Project, Store, commits, fleet, jobs};
use crate::model::{Commit, Purpose, UNNAMED_FORK};

/// A commit as a repository has it.
pub(crate) struct Offshoot {
    /// Oldest first, from after the base up to the commit itself.
    pub commits: Vec<Commit>,
    pub base: Option<Commit>,
    pub fork: Option<String>,
}

/// The ids of the commit and of its base.
async fn save(connection: &mut AnyConnection, project: &Project, offshoot: &Offshoot) -> Result<(i64, Option<i64>)> {
    let tracked = project.branch.as_deref().unwrap_or_default();
    let (mut base, mut tip) = (None, None);
    if let Some(commit) = &offshoot.base {
        base = Some(commits::save(connection, project.id, tracked, commit).await?);
    }
    for commit in &offshoot.commits {
        let id = commits::save(connection, project.id, tracked, commit).await?;
        // A named fork says where the commit can be fetched, so the unnamed one does not take its place.
        let update = sqlx::query(
            "UPDATE commits SET fork = CASE WHEN $2 = $3 THEN COALESCE(fork, $2) ELSE COALESCE($2, fork) END WHERE id = $1",
        );
        update.bind(id).bind(&offshoot.fork).bind(UNNAMED_FORK).execute(&mut *connection).await?;
        tip = Some(id);
    }
    Ok((tip.context("git log printed nothing")?, base))
}

/// Removes the branch, and its job if that has not started and no other branch needs it.
async fn remove(connection: &mut AnyConnection, project: i64, name: &str) -> Result<()> {
    let delete = sqlx::query_scalar("DELETE FROM branches WHERE project = $1 AND name = $2 RETURNING commit_id");
    let commit: Option<i64> = delete.bind(project).bind(name).fetch_optional(&mut *connection).await?;
    let skip = sqlx::query(
        "UPDATE jobs SET state = 'skipped' WHERE commit_id = $2 AND state = 'queued' AND purpose = 'branch'
             AND NOT EXISTS (SELECT 1 FROM branches WHERE project = $1 AND commit_id = $2)",
    );
    skip.bind(project).bind(commit).execute(connection).await?;
    Ok(())
}

/// Queues what the pool lacks of `configs` at a branch's tip and at its base.
async fn queue(
    connection: &mut AnyConnection,
    project: i64,
    (tip, base): (i64, Option<i64>),
    pool: Option<&str>,
    configs: &[String],
) -> Result<()> {
    let missing = enqueue::missing(connection, tip, pool, configs).await?;
    if !missing.is_empty() {
        NewJob { base, ..NewJob::new(project, tip, Purpose::Branch, pool, missing) }.add(connection).await?;
        enqueue::add_base(connection, project, base, pool, configs).await?;
    }
    Ok(())
}

/// Gives each of `pools` the branches that wait for another pool, which may never come back.
pub(super) async fn share_waiting(
    connection: &mut AnyConnection,
    project: i64,
    pools: &[String],
    configs: &[String],
) -> Result<()> {
    let query = sqlx::query_as(
        "SELECT DISTINCT commit_id, base FROM jobs WHERE state = 'queued' AND project = $1 AND purpose = 'branch'",
    );
    let waiting: Vec<(i64, Option<i64>)> = query.bind(project).fetch_all(&mut *connection).await?;
    let jobs = jobs::outlines(connection, &Vec::from_iter(waiting.iter().map(|branch| branch.0))).await?;
    for branch in waiting {
        for pool in pools {
            if !jobs.get(&branch.0).into_iter().flatten().any(|job| job.machine.as_ref() == Some(pool)) {
                queue(connection, project, branch, Some(pool), configs).await?;
            }
        }
    }
    Ok(())
}

impl Store {
    /// The hash at the tip of each followed branch.
    pub(crate) async fn branches(&self, project: i64) -> Result<BTreeMap<String, String>> {
        let query = sqlx::query_as(
            "SELECT name, hash FROM branches JOIN commits ON commits.id = commit_id WHERE branches.project = $1",
        );
        Ok(query.bind(project).fetch_all(&self.readers).await?.into_iter().collect())
    }

    pub(crate) async fn save_offshoot(&self, project: i64, offshoot: &Offshoot) -> Result<(i64, Option<i64>)> {
        let (mut transaction, project) = self.begin_in(project).await?;
        let ids = save(&mut transaction, &project, offshoot).await?;
        transaction.commit().await?;
        Ok(ids)
    }

    /// Moves the branch, and has every pool measure what it lacks of `configs` at the new tip and at its base.
    pub(crate) async fn move_branch(
        &self,
        project: i64,
        name: &str,
        offshoot: &Offshoot,
        configs: &[String],
        alive_since: i64,
    ) -> Result<()> {
        let (mut transaction, project) = self.begin_change(project).await?;
        let (tip, base) = save(&mut transaction, &project, offshoot).await?;
        remove(&mut transaction, project.id, name).await?;
        let insert = sqlx::query("INSERT INTO branches (project, name, commit_id) VALUES ($1, $2, $3)");
        insert.bind(project.id).bind(name).bind(tip).execute(&mut *transaction).await?;
        let pools = fleet::pools(&mut transaction, project.id, alive_since).await?;
        for pool in
            pools.iter().map(|pool| Some(pool.as_str())).chain(pools.is_empty().then_some(None)).collect::<Vec<_>>()
        {
            queue(&mut transaction, project.id, (tip, base), pool, configs).await?;
        }
        Ok(transaction.commit().await?)
    }

    pub(crate) async fn remove_branch(&self, project: i64, name: &str) -> Result<()> {
        let (mut transaction, _) = self.begin_change(project).await?;
        remove(&mut transaction, project, name).await?;
        Ok(transaction.commit().await?)
    }
}
