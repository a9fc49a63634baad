//! A project's commits: as a list, as the history page's table, and one at a time.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use anyhow::Result;

use super::Service;
use super::browse::{HistoryQuery, Selection};
use super::cells::Cell;
use crate::analysis;
use crate::model::{Commit, Job, JobState, Results, RowName, RunStatus, Setup, Stream};
use crate::protocol::{CommitList, ListedCommit};
use crate::schedule::is_due;
use crate::store::{Part, RunHeader, StoredCommit};

pub(crate) struct HistoryPage {
    pub metric_name: Option<String>,
    pub metric_names: Vec<String>,
    pub streams: Vec<Stream>,
    /// Newest first.
    pub rows: Vec<HistoryRow>,
    pub has_older: bool,
    /// The tracked one first.
    pub branches: Vec<String>,
    pub is_tracked: bool,
    pub poll_error: Option<String>,
}

pub(crate) struct HistoryRow {
    pub commit: Commit,
    pub job: Option<Job>,
    /// Why it has neither a run nor a job.
    pub reason: Option<String>,
    /// One for each stream.
    pub cells: Vec<Option<Cell>>,
}

pub(crate) struct CommitDetail {
    pub commit: Commit,
    pub job: Option<Job>,
    /// Why it has neither a run nor a job.
    pub reason: Option<String>,
    pub runs: Vec<RunDetail>,
    /// The runs that are set aside or invalid.
    pub others: Vec<OtherRun>,
}

pub(crate) struct OtherRun {
    pub stream: Arc<Stream>,
    pub setup: Arc<Setup>,
    /// Why it is invalid, if it is.
    pub note: Option<String>,
}

pub(crate) struct RunDetail {
    pub stream: Arc<Stream>,
    pub setup: Arc<Setup>,
    pub results: usize,
    pub failures: Vec<(RowName, String)>,
    pub damage: Option<String>,
}

impl Service {
    /// The newest `limit` commits of the tracked branch that are older than `cursor`.
    pub(crate) async fn commits(&self, project: &str, limit: usize, cursor: Option<&str>) -> Result<CommitList> {
        let project = self.project(project).await?;
        self.plan(&project).await?;
        let line = self.store.line(project.id).await?;
        let end = match cursor {
            Some(hash) => self.place_of(&project, &line, hash).await?,
            None => line.len(),
        };
        let ids: Vec<i64> = line[..end].iter().rev().take(limit).copied().collect();
        let configs: BTreeSet<String> = match self.settings.projects.get(&project.name) {
            Some(settings) => settings.plan.regular_configs().into_iter().collect(),
            None => self.store.streams(project.id).await?.into_iter().map(|(stream, _)| stream.config).collect(),
        };
        let heads = self.store.heads(&ids).await?;
        let runs: HashSet<(i64, &String)> = heads.iter().map(|head| (head.commit, &head.stream.config)).collect();
        let is_measured = |id: i64| !configs.is_empty() && configs.iter().all(|config| runs.contains(&(id, config)));
        let jobs = self.store.jobs(&Vec::from_iter(ids.iter().copied().filter(|&id| !is_measured(id)))).await?;
        let commits = self.store.commits(&ids).await?.into_iter().zip((0..end).rev()).map(|(stored, position)| {
            let reason = match jobs.get(&stored.id).filter(|job| job.state != JobState::Done) {
                _ if is_measured(stored.id) => None,
                Some(job) => Some(job.state.as_str().into()),
                None => self.reason(&project.name, position, line.len()),
            };
            let Commit { hash, subject, author, time, .. } = stored.commit;
            ListedCommit { hash, subject, author, time, measured: is_measured(stored.id), reason }
        });
        let commits: Vec<ListedCommit> = commits.collect();
        Ok(CommitList { next: commits.last().filter(|_| end > limit).map(|last| last.hash.clone()), commits })
    }

    /// Why the schedule has no job for the commit at `position` of a line of `length`.
    fn reason(&self, project: &str, position: usize, length: usize) -> Option<String> {
        let settings = self.settings.projects.get(project)?;
        Some(if settings.plan.regular_configs().is_empty() {
            "on request only".into()
        } else if position + 1 < length && !is_due(position, settings.measure_every) {
            format!("skipped: measure_every = {}", settings.measure_every)
        } else if position + settings.horizon < length {
            format!("skipped: horizon = {}", settings.horizon)
        } else {
            "waiting".into()
        })
    }

    /// The configs that can be compared or asked for.
    pub(crate) async fn configs(&self, project: &str) -> Result<Vec<String>> {
        let streams = self.store.streams(self.project(project).await?.id).await?;
        let planned =
            self.settings.projects.get(project).into_iter().flat_map(|settings| settings.plan.configs.keys().cloned());
        Ok(BTreeSet::from_iter(streams.into_iter().map(|(stream, _)| stream.config).chain(planned))
            .into_iter()
            .collect())
    }

    pub(crate) async fn commit(&self, project: &str, revision: &str) -> Result<CommitDetail> {
        let project = self.project(project).await?;
        let line = self.store.line(project.id).await?;
        let stored = self.resolve(&project, &line, revision).await?;
        let heads = self.store.heads(&[stored.id]).await?;
        let job = self.store.jobs(&[stored.id]).await?.remove(&stored.id);
        let position = line.iter().rposition(|&id| id == stored.id).filter(|_| heads.is_empty() && job.is_none());
        let mut others = self.store.heads_in(RunStatus::Aside, &[stored.id]).await?;
        others.extend(self.store.heads_in(RunStatus::Invalid, &[stored.id]).await?);
        let ids = Vec::from_iter(heads.iter().map(|head| head.id));
        let mut results: HashMap<_, _> = self.store.each_result(&ids, Part::Files, &[]).await?.into_iter().collect();
        let runs = heads.into_iter().map(|RunHeader { id, stream, setup, .. }| {
            let results = results.remove(&id).unwrap_or(Ok(Results::default()));
            let damage = results.as_ref().err().map(ToString::to_string);
            let Results { names, failures, .. } = results.unwrap_or_default();
            let failures = failures.iter().map(|(&row, error)| (names[row as usize].clone(), error.clone())).collect();
            RunDetail { stream, setup, results: names.len(), failures, damage }
        });
        Ok(CommitDetail {
            job,
            reason: position.and_then(|position| self.reason(&project.name, position, line.len())),
            others: others
                .into_iter()
                .map(|RunHeader { stream, setup, note, .. }| OtherRun { stream, setup, note })
                .collect(),
            commit: stored.commit,
            runs: runs.collect(),
        })
    }

    /// A page of commits, each with what it did to one metric.
    pub(crate) async fn history(&self, project: &str, query: &HistoryQuery) -> Result<HistoryPage> {
        let project = self.project(project).await?;
        self.plan(&project).await?;
        let Selection { line, positions, has_older, is_tracked } = self.select(&project, query).await?;
        let shown: Vec<i64> = positions.iter().map(|&position| line[position]).collect();
        let listing = self.listing(project.id, &line, &positions).await?;
        let names = self.names_by_shape(Vec::from_iter(&listing.samples)).await?;
        let metric_names: Vec<String> =
            analysis::metric_names_of(names.values()).into_iter().map(String::from).collect();
        let metric_name = query
            .metric_name
            .as_deref()
            .or_else(|| self.default_metric(&project.name, &metric_names))
            .map(String::from);

        let (cells, commits, mut jobs) = tokio::try_join!(
            self.cells(listing, metric_name.as_deref().unwrap_or_default(), &project.catalog),
            self.store.commits(&shown),
            self.store.jobs(&shown)
        )?;
        let (streams, mut cells): (Vec<_>, Vec<_>) = cells.into_iter().unzip();
        let row = |(stored, position): (StoredCommit, usize)| {
            let job = jobs.remove(&stored.id);
            let cells: Vec<_> = cells.iter_mut().map(|column| column.remove(&position)).collect();
            let is_unexplained = is_tracked && job.is_none() && cells.iter().all(Option::is_none);
            let reason = self.reason(&project.name, position, line.len()).filter(|_| is_unexplained);
            HistoryRow { commit: stored.commit, job, reason, cells }
        };
        let rows = commits.into_iter().zip(positions).rev().map(row).collect();
        let (branches, poll_error) = (self.branch_names(&project).await?, self.poll_error(&project.name).await?);
        Ok(HistoryPage { metric_name, metric_names, streams, branches, rows, has_older, is_tracked, poll_error })
    }

    /// The first of `stats` that the project watches, or else the first.
    pub(crate) fn default_metric<'a>(&self, project: &str, metric_names: &'a [String]) -> Option<&'a str> {
        let watched =
            Vec::from_iter(self.settings.projects.get(project).into_iter().flat_map(|p| p.watch.keys().cloned()));
        let is_watched = |metric_name: &&String| analysis::is_selected(&watched, metric_name);
        metric_names.iter().find(is_watched).or(metric_names.first()).map(String::as_str)
    }

    /// For each shape among `heads`, totals that name the benchmarks and metrics but hold no values.
    pub(super) async fn names_by_shape(
        &self,
        heads: impl IntoIterator<Item = &RunHeader>,
    ) -> Result<HashMap<i64, Results>> {
        let one_per_shape: HashMap<i64, i64> = heads.into_iter().map(|head| (head.shape, head.id)).collect();
        let (ids, no_metric) = (Vec::from_iter(one_per_shape.values().copied()), [String::new()]);
        let mut totals = self.store.readable(&ids, Part::Totals, &no_metric).await?;
        Ok(one_per_shape.into_iter().filter_map(|(shape, id)| Some((shape, totals.remove(&id)?))).collect())
    }
}
