//! Tests the detector's rules on small histories, its scores on seeded histories, and its results on real histories.

mod busy;
mod real;
mod rivals;
mod rules;
mod scores;
mod seeded;

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{DetectedChange, DetectionWindow, Observation, detect};
use crate::model::{ChangeKind, Column, CommitId, Results, RowName, Setup};

/// Runs of one metric. A commit's id is its position.
struct TestHistory {
    totals: Vec<Results>,
    setup: Setup,
}

impl TestHistory {
    /// Makes runs from a row of values for each commit. NaN stands for a missing value.
    fn of(metric_name: &str, commits: impl IntoIterator<Item = Vec<f64>>) -> TestHistory {
        let mut names: Option<Arc<[RowName]>> = None;
        let totals = commits.into_iter().map(|values| {
            let name = |index: usize| RowName::of_benchmark(&format!("b{index}"));
            let names = names.get_or_insert_with(|| (0..values.len()).map(name).collect()).clone();
            let (rows, values) = (0..).zip(values).filter(|(_, value): &(u32, f64)| !value.is_nan()).unzip();
            Results {
                names,
                columns: BTreeMap::from([(metric_name.into(), Column { rows, values })]),
                ..Results::default()
            }
        });
        TestHistory { totals: totals.collect(), setup: Setup::new() }
    }

    fn observe(&self, commits: impl IntoIterator<Item = usize>) -> Vec<Observation<'_>> {
        let observation = |commit: usize| {
            let totals = &self.totals[commit];
            Observation {
                commit: CommitId(commit as i64),
                setup: &self.setup,
                totals,
                rows: &totals.names,
                is_confirmed: false,
            }
        };
        commits.into_iter().map(observation).collect()
    }

    fn all_at_once(&self) -> Vec<DetectedChange> {
        detect(&self.observe(0..self.totals.len())).changes
    }

    /// What the server lists after the commits have arrived in these batches. `watch` sees the list after each.
    fn arriving<'a>(
        &self,
        batches: impl Iterator<Item = &'a [usize]>,
        mut watch: impl FnMut(&[DetectedChange]),
    ) -> Vec<DetectedChange> {
        let mut history = Vec::new();
        let mut listed = Vec::<DetectedChange>::new();
        for batch in batches {
            history.extend(batch);
            history.sort_unstable();
            let mut new: Vec<usize> = batch.iter().map(|commit| history.binary_search(commit).unwrap()).collect();
            new.sort_unstable();
            while !new.is_empty() {
                let DetectionWindow { taken, judged, evidence } = DetectionWindow::around(&new, history.len(), 0);
                let is_judged =
                    |found: &DetectedChange| history[judged.clone()].binary_search(&(found.to.0 as usize)).is_ok();
                listed.retain(|found| !is_judged(found));
                listed.extend(
                    detect(&self.observe(history[evidence].iter().copied())).changes.into_iter().filter(is_judged),
                );
                new.drain(..taken);
            }
            watch(&listed);
        }
        listed.sort_by_key(|found| found.to);
        listed
    }
}

fn outline(found: &[DetectedChange]) -> Vec<(ChangeKind, i64, i64)> {
    found.iter().map(|found| (found.change.kind, found.from.0, found.to.0)).collect()
}

fn data(name: &str) -> String {
    let folder = std::env::var("OPTRACK_TEST_DATA").expect("OPTRACK_TEST_DATA names the folder of public data");
    std::fs::read_to_string(format!("{folder}/history/{name}")).unwrap()
}
