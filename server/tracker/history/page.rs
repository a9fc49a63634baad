//! The history page: some commits of a branch, each with what it did to one metric.

use std::collections::HashMap;

use anyhow::Result;
use rustc_hash::FxHashMap;

use super::commit_list::{jobs_to_show, reason_for_no_job};
use super::selection::{HistoryQuery, PageCommits, branch_names, select_commits};
use super::table::HistoryCell;
use super::table_from_runs::fill_from_runs;
use super::table_from_series::{fill_from_series, find_segments, representative_runs};
use crate::analysis;
use crate::model::{Commit, CommitId, Job, Results, ShapeId, Stream};
use crate::tracker::context::Tracker;
use crate::tracker::runs::{self, RunHeader};
use crate::tracker::{commits, projects, queue};

pub(crate) struct HistoryPage {
    pub metric_name: Option<String>,
    /// The metrics that the reader can choose from.
    pub metric_names: Vec<String>,
    pub streams: Vec<Stream>,
    /// The newest commit comes first.
    pub rows: Vec<HistoryRow>,
    pub has_older: bool,
    /// The hashes of the cells' bases.
    pub base_hashes: FxHashMap<CommitId, String>,
    /// The tracked branch comes first.
    pub branches: Vec<String>,
    pub poll_error: Option<String>,
}

pub(crate) struct HistoryRow {
    pub commit: Commit,
    /// The commit that a comparison takes as the base unless it is given one, if that is certain.
    pub default_base: Option<CommitId>,
    pub job: Option<Job>,
    /// Why the commit has neither a run nor a job.
    pub reason: Option<String>,
    /// There is one entry for each stream.
    pub cells: Vec<Option<HistoryCell>>,
}

/// Returns, for each shape among `runs`, totals that name the benchmarks and metrics but hold no values.
pub(super) async fn names_by_shape(tracker: &Tracker, runs: &[RunHeader]) -> Result<HashMap<ShapeId, Results>> {
    let one_run_of_each = HashMap::<_, _>::from_iter(runs.iter().map(|run| (run.shape, run.id)));
    let mut totals = runs::load_names(tracker, &Vec::from_iter(one_run_of_each.values().copied())).await?;
    Ok(one_run_of_each.into_iter().filter_map(|(shape, run)| Some((shape, totals.remove(&run)?))).collect())
}

pub(crate) async fn history_page(tracker: &Tracker, project: &str, query: &HistoryQuery) -> Result<HistoryPage> {
    let project = projects::get(tracker, project).await?;
    queue::plan_if_stale(tracker, &project).await?;
    let PageCommits { history, positions, has_older, is_tracked } = select_commits(tracker, &project, query).await?;
    let segments = find_segments(tracker, project.id, &history, &positions).await?;
    let representatives = representative_runs(tracker, &segments).await?;
    let names = names_by_shape(tracker, &representatives).await?;
    let metric_names = Vec::from_iter(analysis::metric_names_of(names.values()).into_iter().map(String::from));
    let metric_name =
        query.metric_name.as_deref().or_else(|| projects::default_metric(tracker, &project.name, &metric_names));

    let fill_table = async {
        let name = metric_name.unwrap_or_default();
        let metric = project.catalog.metric(name);
        let (mut table, incomplete) =
            fill_from_series(tracker, segments, &representatives, &positions, name, metric).await?;
        fill_from_runs(tracker, &mut table, &history, &incomplete, name).await?;
        anyhow::Ok(table)
    };
    let shown = Vec::from_iter(positions.iter().map(|&position| history[position]));
    let (mut table, shown_commits, mut jobs) =
        tokio::try_join!(fill_table, commits::commits_by_id(tracker.reader(), &shown), jobs_to_show(tracker, &shown))?;

    let mut base_hashes =
        FxHashMap::from_iter(shown_commits.iter().map(|stored| (stored.id, stored.commit.hash.clone())));
    let bases = table.values().flat_map(|column| column.values()).filter_map(|cell| cell.base);
    let other_bases = Vec::from_iter(bases.filter(|base| !base_hashes.contains_key(base)));
    for stored in commits::commits_by_id(tracker.reader(), &other_bases).await? {
        base_hashes.insert(stored.id, stored.commit.hash);
    }
    let mut rows = Vec::new();
    for (stored, &position) in shown_commits.into_iter().zip(&positions).rev() {
        let job = jobs.remove(&stored.id);
        let cells = Vec::from_iter(table.values_mut().map(|column| column.remove(&position)));
        let needs_reason = is_tracked && job.is_none() && cells.iter().all(Option::is_none);
        let reason =
            if needs_reason { reason_for_no_job(tracker, &project.name, position, history.len()) } else { None };
        let predecessor = position.checked_sub(1).map(|earlier| history[earlier]);
        let has_other_parent =
            |id: &CommitId| stored.commit.parent.as_ref().is_some_and(|parent| base_hashes.get(id) != Some(parent));
        let default_base = if is_tracked { predecessor.filter(|id| !has_other_parent(id)) } else { None };
        rows.push(HistoryRow { commit: stored.commit, default_base, job, reason, cells });
    }
    Ok(HistoryPage {
        metric_name: metric_name.map(String::from),
        streams: table.into_keys().collect(),
        branches: branch_names(tracker, &project).await?,
        poll_error: queue::poll_error(tracker, &project.name).await?,
        metric_names,
        rows,
        has_older,
        base_hashes,
    })
}
