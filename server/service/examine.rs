//! Looking for changes around new runs.

use std::collections::BTreeSet;

use anyhow::Result;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Service, compute};
use crate::analysis::{self, Findings, Observation, Outlier, Window};
use crate::store::{Evidence, Examination};

/// How many bytes of stored totals the new runs of one window may have.
const WINDOW_BYTES: usize = 16 << 20;
/// How many commits one query asks about.
const STRIDE: usize = 1000;

impl Service {
    /// Examines the new runs of each stream, in one project or in all, up to so many `windows` of them. Returns whether
    /// there were any.
    pub(super) async fn look_for_changes(&self, project: Option<i64>, windows: usize) -> Result<bool> {
        let examinations = self.store.examinations(project).await?;
        let were_any = !examinations.is_empty();
        for examination in examinations {
            self.examine(examination, windows).await?;
        }
        Ok(were_any)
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
        for _ in 0..windows {
            let window = Window::around(places, history.len(), span);
            places = &places[window.taken..];
            let done;
            (done, runs) = runs.split_at(runs.len() - places.len());
            let evidence = self.store.evidence(&examination, &history[window.evidence]).await?;
            let mut findings = compute(move || Ok(detect(&evidence))).await?;
            let judged = &history[window.judged.clone()];
            findings.changes.retain(|found| window.judged.contains(&position[&found.to]));
            findings.outliers.retain(|outlier| window.judged.contains(&position[&outlier.commit]));
            self.measure_again(&examination, &line, &findings.outliers).await?;
            if !self.store.conclude(&mut examination, done, judged, &findings.changes).await? || runs.is_empty() {
                break;
            }
        }
        Ok(())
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
            if earlier >= Window::BEHIND {
                break;
            }
        }
        Ok(line[start..].iter().copied().filter(|commit| wanted.contains(commit)).collect())
    }

    /// Queues the recent commits at which a watched metric stands out.
    async fn measure_again(&self, examination: &Examination, line: &[i64], outliers: &[Outlier]) -> Result<()> {
        let Some(settings) = self.settings.projects.get(&examination.project_name) else { return Ok(()) };
        let watched =
            outliers.iter().filter(|outlier| self.is_watched(&examination.project_name, &outlier.stat, outlier.size));
        let watched: BTreeSet<i64> = watched.map(|outlier| outlier.commit).collect();
        let recent = line.iter().rev().take(settings.horizon).copied();
        let commits: Vec<i64> = recent.filter(|commit| watched.contains(commit)).collect();
        if commits.is_empty() || !settings.plan.configs.contains_key(&examination.stream.config) {
            return Ok(());
        }
        self.store.confirm(examination, &commits, self.options.alive_since()).await
    }
}

fn detect(evidence: &[Evidence]) -> Findings {
    let observations = evidence.iter().map(|run| Observation {
        commit: run.commit,
        setup: &run.setup,
        totals: &run.totals,
        rows: &run.rows,
        is_confirmed: run.is_confirmed,
    });
    analysis::detect(&Vec::from_iter(observations))
}
