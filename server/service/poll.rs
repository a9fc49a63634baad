//! Following a project's branch in its repository.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Context, Result};

use super::Service;
use crate::git::Repository;
use crate::model::Commit;

const FIRST_LOOK_COMMITS: usize = 64;

impl Service {
    /// Fetches the branch into a repository kept in `folder`, takes in its new commits and queues their jobs.
    pub(crate) async fn poll(&self, name: &str, folder: &Path) -> Result<()> {
        let settings = self.settings.projects.get(name).context("the project has no settings")?;
        let mirror = Repository::init(folder).await?;
        let tip = mirror.fetch(&settings.plan.repository, &format!("refs/heads/{}", settings.branch)).await;
        let tip = tip.with_context(|| format!("cannot fetch the branch {}", settings.branch))?;

        let project = self.project(name).await?;
        // A line made of submissions is not git's word, so the first poll replaces it.
        let line = if project.is_polled { self.store.line(project.id).await? } else { Vec::new() };
        let last = self.store.commits(&line[line.len().saturating_sub(1)..]).await?;
        if last.iter().any(|last| last.commit.hash == tip) {
            return Ok(());
        }
        let mut hashes = self.store.hashes(project.id).await?;
        let known = line.iter().filter_map(|id| Some((hashes.remove(id)?, *id))).collect();
        let (base, mut added) = match since_known(&mirror, &tip, &known).await? {
            Some((base, added)) => (Some(base), added),
            None => (None, mirror.first_parents(&tip, settings.backfill).await?),
        };
        added.reverse();
        added.iter_mut().for_each(|commit| commit.branch = Some(settings.branch.clone()));
        self.store.advance_line(project.id, &settings.branch, base, &added, settings.measure_every).await
    }
}

/// The newest first parent of `tip` that is `known`, and the commits after it, newest first.
async fn since_known(
    mirror: &Repository,
    tip: &str,
    known: &HashMap<String, i64>,
) -> Result<Option<(i64, Vec<Commit>)>> {
    if known.is_empty() {
        return Ok(None);
    }
    let mut count = FIRST_LOOK_COMMITS;
    loop {
        let mut log = mirror.first_parents(tip, count).await?;
        if let Some((position, id)) =
            log.iter().enumerate().find_map(|(at, commit)| Some((at, *known.get(&commit.hash)?)))
        {
            log.truncate(position);
            return Ok(Some((id, log)));
        }
        if log.len() < count {
            return Ok(None);
        }
        count *= 8;
    }
}
