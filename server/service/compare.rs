//! Comparing two stored commits.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use anyhow::Result;
use rustc_hash::FxHashMap;

use super::ancestry::noise_window;
use super::{Service, compute};
use crate::analysis::{self, ComparedRun, NoiseHistory, Pair, Pairing, share_a_series};
use crate::model::{
    Aggregate, Catalog, CompareOptions, Comparison, ErrorCode, Results, RunStatus, abridged_list, limits, short_hash,
};
use crate::store::{PackedTotals, Part, Project, RunHeader, StoredChange, StoredCommit};

#[derive(Clone, Default)]
pub(crate) struct CompareQuery {
    /// By default the nearest measured ancestor of `to`, or `to` itself when the configs differ.
    pub from: Option<String>,
    /// By default the newest measured commit.
    pub to: Option<String>,
    pub from_config: Option<String>,
    pub to_config: Option<String>,
    pub machine: Option<String>,
    pub options: CompareOptions,
}

/// Marks the refusal to compare a commit that has no runs, so that a page can show why it has none.
#[derive(Debug, thiserror::Error)]
#[error("{hash} has no runs")]
pub(crate) struct Unmeasured {
    pub hash: String,
}

pub(super) fn measured<'a>(head: &'a RunHeader, results: &'a HashMap<i64, Results>) -> ComparedRun<'a> {
    ComparedRun { stream: &head.stream, setup: &head.setup, results: &results[&head.id] }
}

/// Where a run and its partner differ in setup, puts in its place one of the partner's setup that was set aside.
pub(super) fn prefer_like(runs: &mut [RunHeader], partners: &[RunHeader], aside: &[RunHeader]) {
    for run in runs {
        let is_unlike = |other: &&RunHeader| other.stream == run.stream && !share_a_series(&other.setup, &run.setup);
        let Some(partner) = partners.iter().find(is_unlike) else { continue };
        let is_like = |other: &&RunHeader| {
            other.commit == run.commit && share_a_series(&other.setup, &partner.setup) && other.can_be_base_of(partner)
        };
        if let Some(like) = aside.iter().rfind(is_like) {
            *run = like.clone();
        }
    }
}

/// The latest rounds, among all `rounds` of their commits, in which the two runs were measured in turns.
fn interleaved([old, new]: [&RunHeader; 2], rounds: &[RunHeader]) -> Option<[RunHeader; 2]> {
    let belongs =
        |it: &RunHeader, run: &RunHeader| (it.commit, &it.stream, &it.setup) == (run.commit, &run.stream, &run.setup);
    rounds.iter().rev().filter(|it| belongs(it, new)).find_map(|of_new| {
        let of_old = rounds.iter().find(|it| belongs(it, old) && it.note == of_new.note && it.id != of_new.id)?;
        Some([of_old.clone(), of_new.clone()])
    })
}

/// The runs of two commits and those that give them their noise, ready to be judged in more than one way.
pub(crate) struct Sides {
    pub(super) project: Project,
    pub(super) line: Vec<i64>,
    pub(super) commits: [StoredCommit; 2],
    between: Vec<String>,
    runs: [Vec<RunHeader>; 2],
    pairing: Pairing,
    /// For each pair, the ids of the earlier runs.
    windows: Vec<Vec<i64>>,
    totals: HashMap<i64, Results>,
    earlier: FxHashMap<i64, PackedTotals>,
    /// The steps that the list of changes has between the two commits.
    listed: Vec<StoredChange>,
    /// The project's, with the reader's declarations on top.
    catalog: Arc<Catalog>,
}

impl Sides {
    fn pairs(&self) -> impl Iterator<Item = [&RunHeader; 2]> {
        self.pairing.pairs.iter().map(|&(old, new)| [&self.runs[0][old], &self.runs[1][new]])
    }

    pub(crate) fn metric_names(&self) -> Vec<String> {
        analysis::metric_names_of(self.pairs().flatten().map(|head| &self.totals[&head.id]))
            .into_iter()
            .map(String::from)
            .collect()
    }

    /// The same, with the steadiest measure of each cost before the others.
    pub(crate) fn steadiest_first(&self) -> Vec<String> {
        let of_pair = |pair: [&RunHeader; 2]| analysis::steadiest(pair.map(|head| &self.totals[&head.id]));
        let steadiest = HashSet::<&str>::from_iter(self.pairs().flat_map(of_pair));
        let mut metric_names = self.metric_names();
        metric_names.sort_by_key(|metric_name| !steadiest.contains(metric_name.as_str()));
        metric_names
    }

    /// Whether the totals are up to date and of the same files, so that those need not be read.
    fn have_like_totals(&self, pair: [&RunHeader; 2]) -> bool {
        let is_outdated = |head: &&RunHeader| head.id <= self.project.outdated_through;
        if self.catalog != self.project.catalog || pair.iter().any(|head| is_outdated(head) || head.note.is_some()) {
            return false;
        }
        let [old, new] = pair.map(|head| &self.totals[&head.id]);
        let are_whole = old.failures.is_empty() && new.failures.is_empty();
        pair[0].shape == pair[1].shape && are_whole && old.layout.is_some() && old.layout == new.layout
    }
}

impl Service {
    pub(crate) async fn compare(&self, project: &str, query: &CompareQuery) -> Result<Comparison> {
        self.judge(self.sides(project, query, &query.options.metric_names).await?, query.options.clone()).await
    }

    /// They can be judged in the metrics that `stats` selects.
    pub(crate) async fn sides(
        &self,
        project: &str,
        query: &CompareQuery,
        metric_names: &[String],
    ) -> Result<Arc<Sides>> {
        let project = self.project(project).await?;
        let line = self.store.line(project.id).await?;
        let selects = |config: &Option<String>, head: &RunHeader| head.stream.is_selected(config, &query.machine);
        let across_configs = query.from_config != query.to_config;

        let to = match &query.to {
            Some(revision) => self.resolve(&project, &line, revision).await?,
            None => {
                let newest = self.last_measured(&line, &|head| selects(&query.to_config, head)).await?;
                newest.ok_or_else(|| {
                    ErrorCode::NotFound.with_message("to: no commit of the tracked branch is measured yet")
                })?
            }
        };
        let mut new = self.runs_of(&to, |head| selects(&query.to_config, head)).await?;
        let from = match &query.from {
            Some(revision) => self.resolve(&project, &line, revision).await?,
            None if across_configs => to.clone(),
            None => self.default_base(&project, &line, &to, &new).await?,
        };
        let mut old = self.runs_of(&from, |head| selects(&query.from_config, head)).await?;
        self.make_alike([&mut old, &mut new]).await?;

        // The step under comparison must not count as noise, so the history stops short of the later commit.
        let history_end = match [from.id, to.id].map(|id| line.iter().rposition(|&other| other == id)) {
            [Some(from), Some(to)] => from.max(to),
            [Some(only), None] | [None, Some(only)] => only + 1,
            [None, None] => line.len(),
        };
        let earlier = self.recent_heads(&line[..history_end], &Vec::from_iter(&old)).await?;
        let between = if query.from.is_none() { self.between(&project, &line, &from, &to).await? } else { Vec::new() };
        let [old_streams, new_streams] =
            [&old, &new].map(|heads| Vec::from_iter(heads.iter().map(|head| &*head.stream)));
        let pairing = analysis::pair_up(&old_streams, &new_streams, across_configs)?;
        let commits = [from.id, to.id];
        let (rounds, listed) =
            tokio::try_join!(self.store.heads_in(RunStatus::Paired, &commits), self.store.steps_between(commits))?;
        for &(a, b) in &pairing.pairs {
            if let Some(both) = interleaved([&old[a], &new[b]], &rounds) {
                [old[a], new[b]] = both;
            }
        }
        let window =
            |&(index, _): &(usize, _)| noise_window(&earlier, &old[index]).iter().map(|head| head.id).collect();
        let windows: Vec<Vec<i64>> = pairing.pairs.iter().map(window).collect();
        let ids = [Vec::from_iter(pairing.pairs.iter().flat_map(|&(a, b)| [old[a].id, new[b].id])), windows.concat()];
        let (mut totals, earlier) = tokio::try_join!(
            self.store.readable(&ids[0], Part::Totals, metric_names),
            self.store.packed_totals(&ids[1])
        )?;
        let catalog = Arc::new(project.catalog.under(&query.options.declared));
        totals.values_mut().for_each(|results| results.catalog = catalog.clone());
        Ok(Arc::new(Sides {
            listed,
            catalog,
            project,
            line,
            commits: [from, to],
            between,
            runs: [old, new],
            pairing,
            windows,
            totals,
            earlier,
        }))
    }

    /// Each side has runs of one commit.
    pub(super) async fn make_alike(&self, [old, new]: [&mut [RunHeader]; 2]) -> Result<()> {
        if old.iter().any(|run| new.iter().any(|other| other.stream == run.stream && other.setup != run.setup)) {
            let aside = self.store.heads_in(RunStatus::Aside, &[old[0].commit, new[0].commit]).await?;
            prefer_like(old, new, &aside);
            prefer_like(new, old, &aside);
        }
        Ok(())
    }

    /// The nearest measured ancestor, except that a branch is compared with where it left the tracked one.
    async fn default_base(
        &self,
        project: &Project,
        line: &[i64],
        to: &StoredCommit,
        new: &[RunHeader],
    ) -> Result<StoredCommit> {
        let is_wanted = |head: &RunHeader| new.iter().any(|new| head.can_be_base_of(new));
        if !line.contains(&to.id)
            && let Some(base) = self.store.requested_base(to.id).await?
            && let Some(base) = self.last_measured(&[base], &is_wanted).await?
        {
            return Ok(base);
        }
        self.base_of(project, line, to, &is_wanted).await
    }

    pub(crate) async fn judge(&self, sides: Arc<Sides>, options: CompareOptions) -> Result<Comparison> {
        let options = CompareOptions { most_rows: Some(limits::SERVED_ROWS), ..options };
        let mut metric_names = Vec::new();
        if options.details {
            metric_names = sides.metric_names();
            metric_names.retain(|metric_name| analysis::is_selected(&options.metric_names, metric_name));
            self.check_size_of_details(&sides, metric_names.len(), &options).await?;
            // A counter has no noise to learn from the earlier runs.
            metric_names.retain(|metric_name| !sides.catalog.metric(metric_name).is_counter());
        }
        let needs_samples = options.details || options.aggregate != Aggregate::Best;
        let by_file = sides.pairs().filter(|&pair| needs_samples || !sides.have_like_totals(pair));
        let by_file = Vec::from_iter(by_file.flatten().map(|head| head.id));
        let earlier = if options.details { sides.windows.concat() } else { Vec::new() };
        // A connection reads on one core.
        let halves = earlier.split_at(earlier.len() / 2);
        let (mut files, mut earlier, rest) = tokio::try_join!(
            self.store.results(&by_file, Part::Files, &options.metric_names),
            self.store.some_columns(halves.0, &metric_names),
            self.store.some_columns(halves.1, &metric_names)
        )?;
        earlier.extend(rest);
        for head in sides.pairs().flatten() {
            if let Some(results) = files.get_mut(&head.id) {
                results.catalog = sides.catalog.clone();
                results.interleaved = head.note.clone();
            }
        }
        compute(move || {
            let side = |head| measured(head, if files.contains_key(&head.id) { &files } else { &sides.totals });
            let pairs = sides.pairs().zip(&sides.windows).map(|([from, to], window)| Pair {
                from: side(from),
                to: side(to),
                history: NoiseHistory {
                    totals: window.iter().filter_map(|id| Some(sides.earlier.get(id)? as _)).collect(),
                    files: window.iter().filter_map(|id| Some(earlier.get(id)? as _)).collect(),
                },
                listed: (sides.listed.iter())
                    .filter(|step| step.stream == *from.stream && step.stream == *to.stream)
                    .map(|step| &step.change)
                    .collect(),
            });
            let [from, to] = sides.commits.each_ref().map(|stored| &stored.commit.hash);
            let mut comparison = analysis::compare(from, to, &Vec::from_iter(pairs), &options)?;
            sides.pairing.note_in(&mut comparison);
            Ok(Comparison { between: sides.between.clone(), ..comparison })
        })
        .await
    }

    /// Before the files are read. How many a filter leaves is not known yet.
    async fn check_size_of_details(&self, sides: &Sides, metric_names: usize, options: &CompareOptions) -> Result<()> {
        let mut results = 0;
        for [_, new] in Vec::from_iter(sides.pairs().filter(|_| options.filter.is_none())) {
            results += self.store.result_count(new).await?;
        }
        analysis::check_size(results, 0, metric_names, options)
    }

    /// The selected runs of `commit`, or an error that says why there are none.
    pub(super) async fn runs_of(
        &self,
        commit: &StoredCommit,
        is_selected: impl Fn(&RunHeader) -> bool,
    ) -> Result<Vec<RunHeader>> {
        let heads = self.store.heads(&[commit.id]).await?;
        let (selected, others): (Vec<_>, Vec<_>) = heads.into_iter().partition(is_selected);
        let hash = short_hash(&commit.commit.hash);
        if !selected.is_empty() {
            Ok(selected)
        } else if others.is_empty() {
            let job = self.store.jobs(&[commit.id]).await?.remove(&commit.id);
            let state = job.map_or("no job was queued for it".into(), |job| {
                format!("its job's state is `{}`", job.state.as_str())
            });
            let refusal = ErrorCode::NotFound.with_message(format!("{hash} is not measured: {state}"));
            Err(refusal.context(Unmeasured { hash: commit.commit.hash.clone() }))
        } else {
            let streams = abridged_list(others.iter().map(|head| &head.stream));
            Err(ErrorCode::NotFound
                .with_message(format!("{hash} has no run of that config and machine; it has {streams}")))
        }
    }
}
