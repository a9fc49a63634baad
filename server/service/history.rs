//! A project's commits: as a list, as the history page's table, and one at a time.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use anyhow::Result;

use super::ancestry::noise_window;
use super::compare::measured;
use super::{Service, compute};
use crate::analysis::{self, History, LEAST_HISTORY_RUNS, Pair};
use crate::model::{Commit, CompareOptions, Geomean, Job, Results, RowName, Setup, Stream};
use crate::protocol::{CommitList, ListedCommit};
use crate::store::{Part, RunHead};

const PAGE_COMMITS: usize = 100;

pub(crate) struct HistoryPage {
    pub stat: Option<String>,
    pub stats: Vec<String>,
    pub streams: Vec<Stream>,
    /// Newest first.
    pub rows: Vec<HistoryRow>,
    /// The `skip` of the next page, if there is one.
    pub older: Option<usize>,
}

pub(crate) struct HistoryRow {
    pub commit: Commit,
    pub job: Option<Job>,
    /// One for each stream.
    pub cells: Vec<Option<Cell>>,
}

/// A run, against the one before it in its stream.
pub(crate) struct Cell {
    pub has_base: bool,
    pub geomean: Option<Geomean>,
    pub failed_benchmarks: usize,
}

pub(crate) struct CommitDetail {
    pub commit: Commit,
    pub job: Option<Job>,
    pub runs: Vec<RunDetail>,
}

pub(crate) struct RunDetail {
    pub stream: Stream,
    pub setup: Setup,
    pub results: usize,
    pub failures: Vec<(RowName, String)>,
}

impl Service {
    /// The newest `limit` commits of the tracked branch.
    pub(crate) async fn commits(&self, project: &str, limit: usize) -> Result<CommitList> {
        let project = self.project(project).await?;
        let ids: Vec<i64> = self.store.line(project.id).await?.into_iter().rev().take(limit).collect();
        let configs: BTreeSet<String> = match self.settings.projects.get(&project.name) {
            Some(settings) => settings.plan.configs.keys().cloned().collect(),
            None => self.store.streams(project.id).await?.into_iter().map(|(stream, _)| stream.config).collect(),
        };
        let heads = self.store.heads(&ids).await?;
        let runs: HashSet<(i64, &String)> = heads.iter().map(|head| (head.commit, &head.stream.config)).collect();
        let commits = self.store.commits(&ids).await?.into_iter().map(|stored| {
            let measured = !configs.is_empty() && configs.iter().all(|config| runs.contains(&(stored.id, config)));
            let Commit { hash, subject, author, time, .. } = stored.commit;
            ListedCommit { hash, subject, author, time, measured }
        });
        Ok(CommitList { commits: commits.collect() })
    }

    /// The commit with exactly this hash.
    pub(crate) async fn describe(&self, project: &str, hash: &str) -> Result<Commit> {
        Ok(self.resolve(&self.project(project).await?, &[], hash).await?.commit)
    }

    pub(crate) async fn commit(&self, project: &str, revision: &str) -> Result<CommitDetail> {
        let project = self.project(project).await?;
        let stored = self.resolve(&project, &self.store.line(project.id).await?, revision).await?;
        let heads = self.store.heads(&[stored.id]).await?;
        let results = self.store.results(&ids(&heads), Part::Files, &[]).await?;
        let runs = heads.into_iter().map(|RunHead { id, stream, setup, .. }| {
            let Results { names, failures, .. } = &results[&id];
            let failures = failures.iter().map(|(&row, error)| (names[row as usize].clone(), error.clone())).collect();
            RunDetail { stream, setup, results: names.len(), failures }
        });
        Ok(CommitDetail {
            job: self.store.jobs(&[stored.id]).await?.remove(&stored.id),
            commit: stored.commit,
            runs: runs.collect(),
        })
    }

    /// A page of commits, after the newest `skip`, each with what it did to `stat`.
    pub(crate) async fn history(&self, project: &str, stat: Option<&str>, skip: usize) -> Result<HistoryPage> {
        let project = self.project(project).await?;
        let line = self.store.line(project.id).await?;
        let end = line.len().saturating_sub(skip);
        let (before, shown) = line[..end].split_at(end.saturating_sub(PAGE_COMMITS));
        let shown_heads = self.store.heads(shown).await?;
        let oldest: BTreeMap<&Stream, &RunHead> = shown_heads.iter().rev().map(|head| (&head.stream, head)).collect();
        let streams: Vec<Stream> = oldest.keys().copied().cloned().collect();
        let stats = self.stats_in(&shown_heads).await?;
        let stat = stat.or_else(|| self.default_stat(&project.name, &stats)).map(String::from);

        let mut heads = self.recent_heads(before, &Vec::from_iter(oldest.into_values())).await?;
        let first_shown = heads.len();
        heads.extend(shown_heads);
        let mut cells = self.cells(heads, first_shown, stat.clone().unwrap_or_default()).await?;
        let mut jobs = self.store.jobs(shown).await?;
        let rows = self.store.commits(shown).await?.into_iter().rev().map(|stored| HistoryRow {
            job: jobs.remove(&stored.id),
            cells: streams.iter().map(|stream| cells.remove(&(stored.id, stream.clone()))).collect(),
            commit: stored.commit,
        });
        let rows = rows.collect();
        Ok(HistoryPage { stat, stats, streams, rows, older: (!before.is_empty()).then(|| skip + PAGE_COMMITS) })
    }

    /// The first of `stats` that the project watches, or else the first.
    pub(crate) fn default_stat<'a>(&self, project: &str, stats: &'a [String]) -> Option<&'a str> {
        let is_watched =
            |stat: &&String| self.settings.projects.get(project).is_some_and(|p| p.watch.contains_key(*stat));
        stats.iter().find(is_watched).or(stats.first()).map(String::as_str)
    }

    async fn stats_in(&self, heads: &[RunHead]) -> Result<Vec<String>> {
        let one_per_shape: HashMap<i64, i64> = heads.iter().map(|head| (head.shape, head.id)).collect();
        let totals = self.store.results(&Vec::from_iter(one_per_shape.into_values()), Part::Totals, &[]).await?;
        Ok(analysis::stats_of(totals.values()).into_iter().map(String::from).collect())
    }

    /// The cells of the runs from `first_shown` on, by commit and stream. Each agrees with the comparison page.
    async fn cells(
        &self,
        heads: Vec<RunHead>,
        first_shown: usize,
        stat: String,
    ) -> Result<HashMap<(i64, Stream), Cell>> {
        let options = CompareOptions { stats: vec![stat], ..CompareOptions::default() };
        let totals = self.store.results(&ids(&heads), Part::Totals, &options.stats).await?;
        let mut steps = Vec::new();
        let mut need_files = BTreeSet::new();
        for (index, to) in heads.iter().enumerate().skip(first_shown) {
            let base = heads[..index].iter().rposition(|head| head.can_be_base_of(to));
            let window = base.map(|base| ids(noise_window(&heads[..index], &heads[base]))).unwrap_or_default();
            // Totals cannot tell which files two runs have in common, nor how their samples are spread.
            if let Some(from) = base.map(|base| &heads[base])
                && (from.shape != to.shape
                    || window.len() < LEAST_HISTORY_RUNS
                    || [from, to].iter().any(|head| !totals[&head.id].failures.is_empty()))
            {
                need_files.insert((from.id, to.id));
            }
            steps.push((base, index, window));
        }
        let with_files: Vec<i64> = need_files.iter().flat_map(|&(from, to)| [from, to]).collect();
        let files = self.store.results(&with_files, Part::Files, &options.stats).await?;

        compute(move || {
            let cell = |(base, index, window): (Option<usize>, usize, Vec<i64>)| {
                let to = &heads[index];
                let geomean = base.and_then(|base| {
                    let source = if need_files.contains(&(heads[base].id, to.id)) { &files } else { &totals };
                    let history = History { totals: window.iter().map(|id| &totals[id]).collect(), files: Vec::new() };
                    let pair = Pair { from: measured(&heads[base], source), to: measured(to, source), history };
                    analysis::geomean(&options.stats[0], &pair)
                });
                let failed_benchmarks = totals[&to.id].failures.len();
                ((to.commit, to.stream.clone()), Cell { has_base: base.is_some(), geomean, failed_benchmarks })
            };
            Ok(steps.into_iter().map(cell).collect())
        })
        .await
    }
}

fn ids<'a>(heads: impl IntoIterator<Item = &'a RunHead>) -> Vec<i64> {
    heads.into_iter().map(|head| head.id).collect()
}
