//! Looking for changes around new runs.

use std::collections::BTreeSet;

use anyhow::{Context, Result};
use rustc_hash::{FxHashMap, FxHashSet};

use super::duty::Progress;
use super::{Service, compute};
use crate::analysis::{self, Detection, DetectionWindow, Observation, Outlier};
use crate::store::{Evidence, Examination, Metrics};

/// How many bytes of stored totals the new runs of one window may have.
const WINDOW_BYTES: usize = 16 << 20;
/// How many of the benchmarks that moved are listed with a counter of a wide run.
const WIDE_BENCHMARKS: usize = 20;
/// How many commits one query asks about.
const STRIDE: usize = 1000;

impl Service {
    /// Examines the new runs of each stream, in one project or in all, up to so many `windows` of them.
    pub(super) async fn look_for_changes(&self, project: Option<i64>, windows: usize) -> Result<Progress> {
        let mut progress = Progress::default();
        for examination in self.store.examinations(project).await? {
            let name = format!("{} of {}", examination.stream, examination.project_name);
            progress.note(self.examine(examination, windows).await.with_context(|| format!("cannot examine {name}")));
        }
        Ok(progress)
    }

    async fn examine(&self, mut examination: Examination, windows: usize) -> Result<()> {
        let mut runs = self.store.unexamined(&examination).await?;
        let line = self.store.line(examination.project).await?;
        let history = self.history_around(&examination, &line, runs.iter().map(|run| run.commit_id).collect()).await?;
        let position: FxHashMap<i64, usize> = history.iter().copied().zip(0..).collect();
        let span = WINDOW_BYTES / runs.iter().map(|run| run.bytes as usize).fold(1, usize::max);

        // Runs of other branches come first, and are done with the first window.
        runs.sort_by_cached_key(|run| position.get(&run.commit_id));
        let places: Vec<usize> = runs.iter().filter_map(|run| position.get(&run.commit_id).copied()).collect();
        let (mut runs, mut places) = (runs.as_slice(), places.as_slice());
        let wide = match runs.last() {
            Some(last) => self.store.metrics_if_wide(last).await?,
            None => None,
        };
        let others = wide.as_ref().map_or(Metrics::All, |wide| Metrics::Only(&wide.others));
        for _ in 0..windows {
            let window = DetectionWindow::around(places, history.len(), span);
            let taken;
            (taken, places) = places.split_at(window.taken);
            let done;
            (done, runs) = runs.split_at(runs.len() - places.len());
            if let Some(wide) = &wide
                && !self.examine_counters(&mut examination, &history, taken, &wide.counters).await?
            {
                break;
            }
            let findings = self.findings(&examination, &history, &window, others).await?;
            self.measure_again(&examination, &line, &findings.outliers).await?;
            let judged = &history[window.judged];
            if !self.store.conclude(&mut examination, done, judged, others, &findings.changes).await? || runs.is_empty()
            {
                break;
            }
        }
        Ok(())
    }

    /// Those of wide runs, around the `new` places in `history`. Returns false if another examination has got ahead.
    async fn examine_counters(
        &self,
        examination: &mut Examination,
        history: &[i64],
        mut new: &[usize],
        counters: &[String],
    ) -> Result<bool> {
        while !new.is_empty() && !counters.is_empty() {
            let window = DetectionWindow::closely_around(new, history.len());
            new = &new[window.taken..];
            let mut changes = self.findings(examination, history, &window, Metrics::Only(counters)).await?.changes;
            changes.iter_mut().for_each(|found| found.change.benchmarks.truncate(WIDE_BENCHMARKS));
            if !self
                .store
                .conclude(examination, &[], &history[window.judged], Metrics::Only(counters), &changes)
                .await?
            {
                return Ok(false);
            }
        }
        Ok(true)
    }

    async fn findings(
        &self,
        examination: &Examination,
        history: &[i64],
        window: &DetectionWindow,
        metrics: Metrics<'_>,
    ) -> Result<Detection> {
        let evidence = self.store.evidence(examination, &history[window.evidence.clone()], metrics).await?;
        let mut findings = compute(move || Ok(detect(&evidence))).await?;
        let judged = FxHashSet::from_iter(&history[window.judged.clone()]);
        findings.changes.retain(|found| judged.contains(&found.to) && metrics.contains(&found.change.metric_name));
        findings.outliers.retain(|outlier| judged.contains(&outlier.commit));
        Ok(findings)
    }

    /// The end of the line, from far enough before the first of the `new` commits: those, and the measured ones.
    async fn history_around(&self, examination: &Examination, line: &[i64], new: FxHashSet<i64>) -> Result<Vec<i64>> {
        let Some(first) = line.iter().position(|commit| new.contains(commit)) else { return Ok(Vec::new()) };
        let (mut wanted, mut start, mut earlier) = (new, first, 0);
        for batch in line[first..].chunks(STRIDE) {
            if !batch.iter().all(|commit| wanted.contains(commit)) {
                wanted.extend(self.store.measured(examination, batch).await?);
            }
        }
        for batch in line[..first].rchunks(STRIDE) {
            let measured = self.store.measured(examination, batch).await?;
            (start, earlier) =
                (start - batch.len(), earlier + measured.iter().filter(|&&it| wanted.insert(it)).count());
            if earlier >= DetectionWindow::BEHIND {
                break;
            }
        }
        Ok(line[start..].iter().copied().filter(|commit| wanted.contains(commit)).collect())
    }

    /// Queues the recent commits at which a watched metric stands out.
    async fn measure_again(&self, examination: &Examination, line: &[i64], outliers: &[Outlier]) -> Result<()> {
        let Some(settings) = self.settings.projects.get(&examination.project_name) else { return Ok(()) };
        let watched = outliers
            .iter()
            .filter(|outlier| self.is_watched(&examination.project_name, &outlier.metric_name, outlier.size));
        let watched: BTreeSet<i64> = watched.map(|outlier| outlier.commit).collect();
        let recent = line.iter().rev().take(settings.horizon).copied();
        let commits: Vec<i64> = recent.filter(|commit| watched.contains(commit)).collect();
        if commits.is_empty() || !settings.plan.configs.contains_key(&examination.stream.config) {
            return Ok(());
        }
        self.store.confirm(examination, &commits, self.options.alive_since()).await
    }
}

fn detect(evidence: &[Evidence]) -> Detection {
    let observations = evidence.iter().map(|run| Observation {
        commit: run.commit,
        setup: &run.setup,
        totals: &run.totals,
        rows: &run.rows,
        is_confirmed: run.is_confirmed,
    });
    analysis::detect(&Vec::from_iter(observations))
}
