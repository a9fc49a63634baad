//! Comparing two stored commits.

use std::collections::HashMap;

use anyhow::Result;

use super::ancestry::noise_window;
use super::{Service, compute};
use crate::analysis::{self, History, Measured, Pair};
use crate::model::{CompareOptions, Comparison, Reason, Results, short_hash, some_of};
use crate::store::{Part, Project, RunHead, Standing, StoredCommit};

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

pub(super) fn measured<'a>(head: &'a RunHead, results: &'a HashMap<i64, Results>) -> Measured<'a> {
    Measured { stream: &head.stream, setup: &head.setup, results: &results[&head.id] }
}

/// Where a run and its partner differ in setup, puts in its place one of the partner's setup that was set aside.
pub(super) fn prefer_like(runs: &mut [RunHead], partners: &[RunHead], aside: &[RunHead]) {
    for run in runs {
        let Some(partner) = partners.iter().find(|other| other.stream == run.stream && other.setup != run.setup) else {
            continue;
        };
        let is_like = |other: &&RunHead| {
            other.commit == run.commit && other.setup == partner.setup && other.can_be_base_of(partner)
        };
        if let Some(like) = aside.iter().rfind(is_like) {
            *run = like.clone();
        }
    }
}

impl Service {
    pub(crate) async fn compare(&self, project: &str, query: &CompareQuery) -> Result<Comparison> {
        let project = self.project(project).await?;
        let line = self.store.line(project.id).await?;
        let selects = |config: &Option<String>, head: &RunHead| head.stream.is_selected(config, &query.machine);
        let across_configs = query.from_config != query.to_config;

        let to = match &query.to {
            Some(revision) => self.resolve(&project, &line, revision).await?,
            None => {
                let newest = self.last_measured(&line, &|head| selects(&query.to_config, head)).await?;
                newest.ok_or_else(|| Reason::NotFound.because("to: no commit of the tracked branch is measured yet"))?
            }
        };
        let mut new = self.runs_of(&to, |head| selects(&query.to_config, head)).await?;
        let from = match &query.from {
            Some(revision) => self.resolve(&project, &line, revision).await?,
            None if across_configs => to.clone(),
            None => self.default_base(&project, &line, &to, &new).await?,
        };
        let mut old = self.runs_of(&from, |head| selects(&query.from_config, head)).await?;
        let aside = self.store.heads_in(Standing::Aside, &[from.id, to.id]).await?;
        prefer_like(&mut old, &new, &aside);
        prefer_like(&mut new, &old, &aside);

        // The step under comparison must not count as noise, so the history stops short of the later commit.
        let history_end = match [from.id, to.id].map(|id| line.iter().rposition(|&other| other == id)) {
            [Some(from), Some(to)] => from.max(to),
            [Some(only), None] | [None, Some(only)] => only + 1,
            [None, None] => line.len(),
        };
        let earlier = self.recent_heads(&line[..history_end], &Vec::from_iter(&old)).await?;
        let between = if query.from.is_none() { self.between(&project, &line, &from, &to).await? } else { Vec::new() };
        let hashes = [from.commit.hash, to.commit.hash];
        let comparison = self.compare_runs(hashes, [old, new], earlier, across_configs, query.options.clone()).await?;
        Ok(Comparison { between, ..comparison })
    }

    /// The nearest measured ancestor, except that a branch is compared with where it left the tracked one.
    async fn default_base(
        &self,
        project: &Project,
        line: &[i64],
        to: &StoredCommit,
        new: &[RunHead],
    ) -> Result<StoredCommit> {
        let is_wanted = |head: &RunHead| new.iter().any(|new| head.can_be_base_of(new));
        if !line.contains(&to.id)
            && let Some(base) = self.store.requested_base(to.id).await?
            && let Some(base) = self.last_measured(&[base], &is_wanted).await?
        {
            return Ok(base);
        }
        self.base_of(project, line, to, &is_wanted).await
    }

    async fn compare_runs(
        &self,
        [from, to]: [String; 2],
        [old, new]: [Vec<RunHead>; 2],
        earlier: Vec<RunHead>,
        across_configs: bool,
        options: CompareOptions,
    ) -> Result<Comparison> {
        let [old_streams, new_streams] =
            [&old, &new].map(|heads| Vec::from_iter(heads.iter().map(|head| &head.stream)));
        let pairing = analysis::pair_up(&old_streams, &new_streams, across_configs)?;
        let pairs = &pairing.pairs;
        let window = |index: usize| noise_window(&earlier, &old[index]).iter().map(|head| head.id).collect();
        let windows: Vec<Vec<i64>> = pairs.iter().map(|&(index, _)| window(index)).collect();

        let sides = Vec::from_iter(pairs.iter().flat_map(|&(a, b)| [&old[a], &new[b]]));
        let ids = Vec::from_iter(sides.iter().map(|head| head.id).chain(windows.concat()));
        let totals = self.store.readable(&ids, Part::Totals, &options.stats).await?;
        let have_like_totals = |pair: &[&RunHead]| {
            let [old, new] = [0, 1].map(|side| &totals[&pair[side].id]);
            let are_whole = old.failures.is_empty() && new.failures.is_empty();
            pair[0].shape == pair[1].shape && are_whole && old.layout.is_some() && old.layout == new.layout
        };
        let by_file = sides.chunks(2).filter(|pair| options.details || !have_like_totals(pair));
        let by_file = Vec::from_iter(by_file.flatten().map(|head| head.id));
        let files = self.store.results(&by_file, Part::Files, &options.stats).await?;
        let earlier = if options.details { windows.concat() } else { Vec::new() };
        let earlier = self.store.readable(&earlier, Part::Files, &options.stats).await?;
        compute(move || {
            let source = |head: &RunHead| if files.contains_key(&head.id) { &files } else { &totals };
            let pair = |(&(a, b), window): (&(usize, usize), &Vec<i64>)| Pair {
                from: measured(&old[a], source(&old[a])),
                to: measured(&new[b], source(&new[b])),
                history: History {
                    totals: window.iter().map(|id| &totals[id]).collect(),
                    files: window.iter().filter_map(|id| earlier.get(id)).collect(),
                },
            };
            let pairs: Vec<Pair> = pairing.pairs.iter().zip(&windows).map(pair).collect();
            let mut comparison = analysis::compare(&from, &to, &pairs, &options)?;
            pairing.note_in(&mut comparison);
            Ok(comparison)
        })
        .await
    }

    /// The selected runs of `commit`, or an error that says why there are none.
    pub(super) async fn runs_of(
        &self,
        commit: &StoredCommit,
        is_selected: impl Fn(&RunHead) -> bool,
    ) -> Result<Vec<RunHead>> {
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
            let refusal = Reason::NotFound.because(format!("{hash} is not measured: {state}"));
            Err(refusal.context(Unmeasured { hash: commit.commit.hash.clone() }))
        } else {
            let streams = some_of(others.iter().map(|head| &head.stream));
            Err(Reason::NotFound.because(format!("{hash} has no run of that config and machine; it has {streams}")))
        }
    }
}
