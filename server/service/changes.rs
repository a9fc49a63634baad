//! Looking for changes around new runs, and listing them.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};

use anyhow::Result;

use super::{Service, compute};
use crate::analysis::{self, Observation, REACH, is_selected};
use crate::model::{Change, Metric, Moved};
use crate::protocol::{ChangeList, ListedChange, MovedIn};
use crate::store::{Examination, StoredChange};

/// How far apart, in runs, the new runs of one examination may lie.
const SPAN: usize = 256;
/// How many commits' changes are read at once for a list.
const STRIDE: usize = 256;

#[derive(Clone, Default)]
pub(crate) struct ChangesQuery {
    /// A metric, or a prefix that ends in `*`.
    pub stat: Option<String>,
    pub config: Option<String>,
    pub machine: Option<String>,
    /// The newest commit to list changes of.
    pub until: Option<String>,
    pub limit: usize,
}

impl Service {
    /// Examines a batch of the new runs of each stream, in one project or in all. Returns whether there were any.
    pub(super) async fn look_for_changes(&self, project: Option<i64>) -> Result<bool> {
        let examinations = self.store.examinations(project).await?;
        let were_any = !examinations.is_empty();
        for examination in examinations {
            self.examine(examination).await?;
        }
        Ok(were_any)
    }

    async fn examine(&self, mut examination: Examination) -> Result<()> {
        let (mut history, measured) = self.store.examinable(&examination).await?;
        let new: HashSet<i64> = examination.runs.iter().map(|run| run.commit_id).collect();
        let measured: HashSet<i64> = measured.into_iter().collect();
        history.retain(|commit| measured.contains(commit) || new.contains(commit));

        let places: Vec<usize> = (0..history.len()).filter(|&index| new.contains(&history[index])).collect();
        let (now, later) = places.split_at(places.partition_point(|&index| index < places[0] + SPAN));
        examination.runs.retain(|run| !later.iter().any(|&index| history[index] == run.commit_id));
        let around = |reach: usize| match now.first().zip(now.last()) {
            Some((first, last)) => &history[first.saturating_sub(reach)..history.len().min(last + reach + 1)],
            None => &[],
        };
        // The new runs bear on the steps within reach of them, and those need the runs within their own.
        let (judged, evidence) = (around(REACH), self.store.evidence(&examination, around(2 * REACH)).await?);
        let found = compute(move || {
            let observations = evidence.iter().map(|run| Observation {
                commit: run.commit,
                setup: &run.setup,
                totals: &run.totals,
                rows: &run.rows,
            });
            Ok(analysis::detect(&Vec::from_iter(observations)))
        });
        let mut found = found.await?;
        found.retain(|found| judged.contains(&found.to));
        self.store.conclude(&examination, judged, &found).await
    }

    pub(crate) async fn changes(&self, project: &str, query: &ChangesQuery) -> Result<ChangeList> {
        let project = self.project(project).await?;
        // Counted first, so that the list is at least as new as the count.
        let outstanding = self.outstanding(&project).await?;
        let pending = (outstanding.unexamined_runs + outstanding.bisections).max(outstanding.is_stale.into());
        let mut line = self.store.line(project.id).await?;
        if let Some(hash) = &query.until {
            line.truncate(self.place_of(&project, &line, hash).await? + 1);
        }
        let position: HashMap<i64, usize> = line.iter().copied().zip(0..).collect();
        let mut entries = BTreeMap::<_, Vec<StoredChange>>::new();
        for batch in line.rchunks(STRIDE) {
            if entries.len() >= query.limit {
                break;
            }
            for stored in self.store.changes(batch, query.stat.as_deref().unwrap_or("*")).await? {
                let (Some(&from), to) = (position.get(&stored.from), position[&stored.to]) else { continue };
                if from < to && stored.stream.is_selected(&query.config, &query.machine) {
                    let key = (Reverse((to, from)), Metric::listing_order(&stored.change.stat));
                    entries.entry(key).or_default().push(stored);
                }
            }
        }
        let entries: Vec<_> = entries.into_iter().take(query.limit).collect();
        let ends: HashSet<i64> =
            entries.iter().flat_map(|((Reverse((to, from)), _), _)| [line[*from], line[*to]]).collect();
        let commits = self.store.commits(&Vec::from_iter(ends)).await?;
        let commits: HashMap<i64, _> = commits.into_iter().map(|stored| (stored.id, stored.commit)).collect();
        let mut changes = Vec::new();
        for ((Reverse((to, from)), (_, _, stat)), mut found) in entries {
            let largest = |stored: &StoredChange| stored.change.benchmarks.first().map_or(0.0, Moved::size);
            found.sort_by(|a, b| largest(b).total_cmp(&largest(a)).then(a.stream.cmp(&b.stream)));
            changes.push(ListedChange {
                from: commits[&line[from]].hash.clone(),
                to: commits[&line[to]].hash.clone(),
                subject: commits[&line[to]].subject.clone(),
                between: to - from - 1,
                stat,
                change: found[0].change.change,
                verdict: found[0].change.verdict,
                watched: self.is_watched(&project.name, &found[0].change),
                kind: found[0].change.kind,
                reverts: None,
                reverted_by: None,
                differs: found[0].change.differs.clone(),
                benchmarks: found.into_iter().flat_map(benchmarks).collect(),
            });
        }
        Ok(ChangeList { pending, changes, setups: Vec::new(), next: None })
    }

    fn is_watched(&self, project: &str, change: &Change) -> bool {
        let mut watch = self.settings.projects.get(project).into_iter().flat_map(|settings| &settings.watch);
        watch.any(|(pattern, minimum)| {
            is_selected(std::slice::from_ref(pattern), &change.stat) && change.exceeds(*minimum)
        })
    }
}

fn benchmarks(StoredChange { stream, change, .. }: StoredChange) -> impl Iterator<Item = MovedIn> {
    change.benchmarks.into_iter().map(move |moved| MovedIn {
        moved,
        config: stream.config.clone(),
        machine: stream.machine.clone(),
    })
}
