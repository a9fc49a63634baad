//! From a query to the two commits, and the pairs of their runs.

use anyhow::Result;

use super::rules::{Ancestry, base_candidates, prefer_comparable_runs};
use crate::analysis::{self, Pairing};
use crate::model::{CompareOptions, ErrorCode, RunStatus, abridged_list, short_hash};
use crate::tracker::commits::{self, Mainline, StoredCommit};
use crate::tracker::context::Tracker;
use crate::tracker::jobs;
use crate::tracker::projects::{self, Project};
use crate::tracker::runs::{self, RunHeader};

#[derive(Clone, Default)]
pub(crate) struct CompareQuery {
    /// The default is the nearest measured ancestor of `to`, or `to` itself when the configs differ.
    pub from: Option<String>,
    /// The default is the newest measured commit.
    pub to: Option<String>,
    pub from_config: Option<String>,
    pub to_config: Option<String>,
    pub machine: Option<String>,
    pub options: CompareOptions,
}

/// This is attached to the API error when there is no comparison as yet, so that a page can show what there is.
#[derive(Debug, thiserror::Error)]
pub(crate) enum NothingToCompare {
    #[error("{hash} has no runs")]
    Unmeasured { hash: String },
    #[error("{hash} has no base")]
    NoBase { hash: String },
    #[error("there are no runs")]
    NoRuns,
}

pub(crate) struct SelectedRuns {
    pub project: Project,
    pub mainline: Mainline,
    pub from: StoredCommit,
    pub to: StoredCommit,
    /// The old and the new run of each pair. There is at least one pair.
    pub pairs: Vec<[RunHeader; 2]>,
    /// This also knows the runs that have no partner.
    pub pairing: Pairing,
}

pub(super) async fn select_runs(tracker: &Tracker, project: &str, query: &CompareQuery) -> Result<SelectedRuns> {
    let project = projects::get(tracker, project).await?;
    let mainline = commits::cached_mainline(tracker, project.id).await?;
    let is_across_configs = query.from_config != query.to_config;

    let to = match &query.to {
        Some(revision) => commits::resolve(tracker, &project, &mainline, revision).await?,
        None => newest_measured(tracker, &mainline, query).await?,
    };
    let mut new = runs_of(tracker, &to, &query.to_config, &query.machine).await?;
    let from = match &query.from {
        Some(revision) => commits::resolve(tracker, &project, &mainline, revision).await?,
        None if is_across_configs => to.clone(),
        None => default_base(tracker, &project, &mainline, &to, &new).await?,
    };
    let mut old = runs_of(tracker, &from, &query.from_config, &query.machine).await?;

    if old.iter().any(|run| new.iter().any(|other| other.stream == run.stream && other.setup != run.setup)) {
        let aside = runs::headers_with_status(tracker.reader(), &[from.id, to.id], &[RunStatus::Aside], None).await?;
        prefer_comparable_runs(&mut old, &mut new, &aside);
    }
    let [old_streams, new_streams] = [&old, &new].map(|runs| Vec::from_iter(runs.iter().map(|run| &*run.stream)));
    let pairing = analysis::pair_up(&old_streams, &new_streams, is_across_configs)?;
    let pairs =
        pairing.pairs.iter().map(|&(old_index, new_index)| [old[old_index].clone(), new[new_index].clone()]).collect();
    Ok(SelectedRuns { project, mainline, from, to, pairs, pairing })
}

async fn newest_measured(tracker: &Tracker, mainline: &Mainline, query: &CompareQuery) -> Result<StoredCommit> {
    let is_selected = |run: &RunHeader| run.stream.is_selected(&query.to_config, &query.machine);
    match runs::last_measured(tracker, mainline, &is_selected).await? {
        Some(commit) => commits::commit_by_id(tracker.reader(), commit).await,
        None => Err(ErrorCode::NotFound
            .with_message("to: no commit of the tracked branch is measured yet")
            .context(NothingToCompare::NoRuns)),
    }
}

/// Finds the base for `commit`, which has the `new` runs.
async fn default_base(
    tracker: &Tracker,
    project: &Project,
    mainline: &Mainline,
    commit: &StoredCommit,
    new: &[RunHeader],
) -> Result<StoredCommit> {
    let path = commits::path_to_mainline(tracker, project.id, mainline, commit).await?;
    let last_parent = commits::parent_of(tracker, project.id, path.last().unwrap_or(commit)).await?;
    let ancestry = Ancestry {
        path: &Vec::from_iter(path.iter().map(|stored| stored.id)),
        last_parent: last_parent.map(|parent| parent.id),
        requested_base: jobs::sql::requested_base(tracker.reader(), commit.id).await?,
    };
    let can_be_base = |run: &RunHeader| new.iter().any(|new| run.can_be_base_of(new));
    match runs::last_measured(tracker, &base_candidates(&ancestry, mainline), &can_be_base).await? {
        Some(base) => commits::commit_by_id(tracker.reader(), base).await,
        None => Err(ErrorCode::NotFound
            .with_message(format!(
                "from: no ancestor of {} is measured; name the commit to compare it with",
                short_hash(&commit.commit.hash)
            ))
            .context(NothingToCompare::NoBase { hash: commit.commit.hash.clone() })),
    }
}

/// Returns the selected runs of `commit`, or an error that says why there are none.
async fn runs_of(
    tracker: &Tracker,
    commit: &StoredCommit,
    config: &Option<String>,
    machine: &Option<String>,
) -> Result<Vec<RunHeader>> {
    let all = runs::current_headers(tracker, &[commit.id]).await?;
    let (selected, others): (Vec<_>, Vec<_>) = all.into_iter().partition(|run| run.stream.is_selected(config, machine));
    if !selected.is_empty() {
        return Ok(selected);
    }
    let hash = short_hash(&commit.commit.hash);
    if !others.is_empty() {
        let streams = abridged_list(others.iter().map(|run| &run.stream));
        return Err(
            ErrorCode::NotFound.with_message(format!("{hash} has no run of that config and machine; it has {streams}"))
        );
    }
    let job = jobs::most_telling_jobs(jobs::sql::of_commits(tracker.reader(), &[commit.id]).await?).remove(&commit.id);
    let reason = match job {
        Some(job) => format!("its job's state is `{}`", job.state.as_str()),
        None => "no job was queued for it".into(),
    };
    let error = ErrorCode::NotFound.with_message(format!("{hash} is not measured: {reason}"));
    Err(error.context(NothingToCompare::Unmeasured { hash: commit.commit.hash.clone() }))
}
