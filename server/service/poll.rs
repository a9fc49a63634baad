//! Following a project's branches in its repository and its forks.

use std::collections::{BTreeMap, HashMap, HashSet};

use anyhow::{Context, Result, ensure};
use tokio::sync::MutexGuard;

use super::Service;
use crate::git::Repository;
use crate::model::{Commit, UNNAMED_FORK, limits};
use crate::settings::ProjectSettings;
use crate::store::{Offshoot, Project};

const FIRST_LOOK_COMMITS: usize = 64;
/// How many of a branch's own commits are taken in.
const BRANCH_COMMITS: usize = 100;
/// How many of the branches that a repository has at first sight are measured, the newest first.
const FIRST_BRANCHES: usize = 10;

/// This server's copy of a project's repository, with the tracked branch freshly fetched.
pub(super) struct Mirror<'a> {
    pub repository: Repository,
    pub settings: &'a ProjectSettings,
    pub tip: String,
    _turn: MutexGuard<'a, ()>,
}

impl Mirror<'_> {
    /// A shallow clone that has lost its link to the known history must not pass for a force-push that replaces it.
    async fn check_is_not_cut_off_from(&self, hash: &str) -> Result<()> {
        let is_shallow = self.repository.run(&["rev-parse", "--is-shallow-repository"]).await? == "true";
        ensure!(
            !is_shallow || self.repository.run(&["merge-base", &self.tip, hash]).await.is_ok(),
            "the repository is a shallow clone that no longer reaches {hash}; deepen it, and delete {}",
            self.repository.folder().display()
        );
        Ok(())
    }

    /// Fetches the remote's `branch`, which is called `name` here.
    async fn branch(&self, remote: &str, branch: &str, name: &str, fork: Option<&str>) -> Result<Offshoot> {
        let hash = self.repository.fetch(remote, &format!("refs/heads/{branch}")).await?;
        self.offshoot(&hash, name, fork).await
    }

    /// The head of a pull request for the branch `onto`, with their merge base.
    pub(super) async fn pull_request(&self, head: &str, name: &str, onto: &str) -> Result<Offshoot> {
        let remote = &self.settings.plan.repository;
        self.repository.fetch(remote, head).await?;
        let tip = self.repository.fetch(remote, &format!("refs/heads/{onto}")).await?;
        self.offshoot_of((&tip, onto), head, name, Some(UNNAMED_FORK)).await
    }

    /// The commit `hash` with its base: where it left the tracked branch, or its parent if it is part of that.
    pub(super) async fn offshoot(&self, hash: &str, branch: &str, fork: Option<&str>) -> Result<Offshoot> {
        self.offshoot_of((&self.tip, &self.settings.branch), hash, branch, fork).await
    }

    async fn offshoot_of(
        &self,
        (tip, trunk): (&str, &str),
        hash: &str,
        branch: &str,
        fork: Option<&str>,
    ) -> Result<Offshoot> {
        let on = |branch: &str, commit: Commit| Commit { branch: Some(branch.into()), ..commit };
        // Unrelated histories have none.
        let merge_base = self.repository.run(&["merge-base", tip, hash]).await.ok();
        if merge_base.as_deref() == Some(hash) {
            let mut log = self.repository.first_parents(hash, 2).await?.into_iter().map(|commit| on(trunk, commit));
            return Ok(Offshoot { commits: Vec::from_iter(log.next()), base: log.next(), fork: None });
        }
        let (mut range, mut base) = (hash.to_owned(), None);
        if let Some(merge_base) = merge_base {
            range = format!("{merge_base}..{hash}");
            base = self.repository.first_parents(&merge_base, 1).await?.pop().map(|commit| on(trunk, commit));
        }
        let log = self.repository.first_parents(&range, BRANCH_COMMITS).await?;
        let commits = log.into_iter().rev().map(|commit| on(branch, commit)).collect();
        Ok(Offshoot { commits, base, fork: fork.map(String::from) })
    }
}

impl Service {
    pub(super) async fn mirror(&self, name: &str) -> Result<Mirror<'_>> {
        let settings = self.settings_of(name)?;
        let turn = self.mirror_turns[name].lock().await;
        let fetch = async {
            let repository = Repository::copy_of(&settings.plan.repository, &self.options.mirrors.join(name)).await?;
            let tip = repository.fetch(&settings.plan.repository, &format!("refs/heads/{}", settings.branch)).await?;
            anyhow::Ok((repository, tip))
        };
        let (repository, tip) = fetch.await.with_context(|| format!("cannot fetch the branch {}", settings.branch))?;
        Ok(Mirror { repository, settings, tip, _turn: turn })
    }

    /// Takes in the new commits of the tracked branch, and queues the other branches that have moved.
    pub(crate) async fn poll(&self, name: &str) -> Result<()> {
        let project = self.project(name).await?;
        // Also when the repository is out of reach, since pools fall silent without any event.
        self.store.mark_stale(project.id).await?;
        // A line made of submissions is not git's word, so the first poll replaces it.
        let line = if project.is_polled { self.store.line(project.id).await? } else { Vec::new() };
        let mirror = self.mirror(name).await?;
        self.follow_line(&project, &line, &mirror).await?;
        self.place_imports(&project, &mirror).await?;
        let (settings, mut errors) = (mirror.settings, Vec::new());
        let forks = settings.forks.iter().map(|(fork, remote)| (Some(fork.as_str()), remote));
        let remotes: Vec<_> = [(None, &settings.plan.repository)].into_iter().chain(forks).collect();
        for (fork, remote) in remotes.into_iter().filter(|_| !settings.branches.is_empty()).collect::<Vec<_>>() {
            if let Err(error) = self.follow_branches(&project, &mirror, fork, remote).await {
                errors.push(format!("cannot follow the branches of {}: {error:#}", fork.unwrap_or("the repository")));
            }
        }
        ensure!(errors.is_empty(), errors.join("\n"));
        Ok(())
    }

    async fn follow_line(&self, project: &Project, line: &[i64], mirror: &Mirror<'_>) -> Result<()> {
        let last = self.store.commits(&line[line.len().saturating_sub(1)..]).await?;
        if last.iter().any(|last| last.commit.hash == mirror.tip) {
            return Ok(());
        }
        let mut hashes = self.store.hashes(project.id).await?;
        let known = line.iter().filter_map(|id| Some((hashes.remove(id)?, *id))).collect();
        let (base, mut added) = match since_known(&mirror.repository, &mirror.tip, &known).await? {
            Some((base, added)) => (Some(base), added),
            None => {
                if let Some(last) = last.first() {
                    mirror.check_is_not_cut_off_from(&last.commit.hash).await?;
                }
                (None, mirror.repository.first_parents(&mirror.tip, mirror.settings.backfill).await?)
            }
        };
        let branch = &mirror.settings.branch;
        added.reverse();
        added.iter_mut().for_each(|commit| commit.branch = Some(branch.clone()));
        self.store.advance_line(project.id, branch, line.last().copied(), base, &added).await
    }

    /// Extends the line back to the oldest commit with runs, which an import may have brought from before `backfill`.
    async fn place_imports(&self, project: &Project, mirror: &Mirror<'_>) -> Result<()> {
        let imports = self.store.unplaced_imports(project.id).await?;
        if imports == 0 {
            return Ok(());
        }
        let line = self.store.line(project.id).await?;
        let Some(first) = self.store.commits(&line[..line.len().min(1)]).await?.pop() else { return Ok(()) };
        let measured: HashSet<String> = self.store.measured_hashes(project.id).await?.into_iter().collect();
        let mut older = mirror.repository.first_parents(&first.commit.hash, i32::MAX as usize).await?.split_off(1);
        older.truncate(older.iter().rposition(|commit| measured.contains(&commit.hash)).map_or(0, |oldest| oldest + 1));
        older.reverse();
        older.iter_mut().for_each(|commit| commit.branch = Some(mirror.settings.branch.clone()));
        self.store.extend_line(project.id, first.id, &older, imports).await
    }

    async fn follow_branches(
        &self,
        project: &Project,
        mirror: &Mirror<'_>,
        fork: Option<&str>,
        remote: &str,
    ) -> Result<()> {
        let settings = mirror.settings;
        let label = |branch: &str| fork.map_or(branch.to_owned(), |fork| format!("{fork}:{branch}"));
        let mut known: BTreeMap<String, String> = self.store.branches(project.id).await?;
        known.retain(|name, _| name.split_once(':').map(|(fork, _)| fork) == fork);
        let measured = if known.is_empty() { FIRST_BRANCHES } else { usize::MAX };
        let (mut moved, mut outcome) = (Vec::new(), Ok(()));
        for (branch, hash) in mirror.repository.remote_branches(remote).await? {
            let name = label(&branch);
            let is_followed =
                settings.branches.is_match(&branch) && name != settings.branch && limits::check_name(&name).is_ok();
            if is_followed && known.remove(&name) != Some(hash) {
                // One that cannot be fetched must not keep the others from being measured.
                match mirror.branch(remote, &branch, &name, fork).await {
                    Ok(offshoot) => moved.push((name, offshoot)),
                    Err(error) => outcome = Err(error.context(name)),
                }
            }
        }
        moved.sort_by_key(|(_, offshoot)| std::cmp::Reverse(offshoot.commits.last().map(|commit| commit.time)));
        let regular = settings.plan.regular_configs();
        for (index, (name, offshoot)) in moved.iter().enumerate() {
            let configs = if index < measured { regular.as_slice() } else { &[] };
            self.store.move_branch(project.id, name, offshoot, configs, self.options.alive_since()).await?;
        }
        for gone in known.keys() {
            self.store.remove_branch(project.id, gone).await?;
        }
        outcome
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
