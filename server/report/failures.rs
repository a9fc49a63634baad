//! Counts failures in the same way for every view, and groups those that are alike.

use std::collections::{BTreeMap, BTreeSet};

use super::words::{count, failure_state};
use crate::analysis::failure;
use crate::model::{Failure, FailureState, abridged_list};

const MESSAGE_CHARS: usize = 160;

/// Failures are counted by benchmark, as in `2 benchmarks (240 files) in 8 configs`.
pub(crate) fn extent<'a>(failures: impl IntoIterator<Item = &'a Failure>) -> String {
    let mut benchmarks = BTreeSet::new();
    let mut files = BTreeSet::new();
    let mut streams = BTreeSet::new();
    for Failure { name, config, machine, .. } in failures {
        benchmarks.insert(&name.benchmark);
        streams.insert((config, machine));
        if name.is_input() {
            files.insert(name);
        }
    }
    let mut text = count(benchmarks.len(), "benchmark");
    if files.len() > benchmarks.len() {
        text += &format!(" ({})", count(files.len(), "file"));
    }
    if streams.len() > 1 {
        text += &format!(" in {}", count(streams.len(), "config"));
    }
    text
}

/// Failures that have the same state, and the same message apart from its paths, numbers and names.
pub(crate) struct FailureGroup<'a> {
    pub state: FailureState,
    /// There is at least one.
    pub failures: Vec<&'a Failure>,
}

impl FailureGroup<'_> {
    pub(crate) fn title(&self) -> String {
        format!("{}: {}", failure_state(self.state), self.subject())
    }

    /// Says what fails, and where.
    pub(crate) fn subject(&self) -> String {
        let first = self.failures[0];
        let streams = BTreeSet::from_iter(self.failures.iter().map(|failure| failure.stream())).len();
        let has_one_name = self.failures.iter().all(|failure| failure.name == first.name);
        match (has_one_name, streams) {
            (true, 1) => format!("{} (config {})", first.name, first.stream()),
            (true, _) => format!("{} in {}", first.name, count(streams, "config")),
            (false, 1) => format!("{} in {}", extent(self.failures.iter().copied()), first.stream()),
            (false, _) => extent(self.failures.iter().copied()),
        }
    }

    pub(crate) fn message(&self) -> String {
        format!("{:.MESSAGE_CHARS$}", failure::message(&super::without_colours(&self.failures[0].error)))
    }

    pub(super) fn abridged_names(&self) -> String {
        abridged_list(BTreeSet::from_iter(self.failures.iter().map(|failure| &failure.name)))
    }
}

/// New failures come first, and then the larger groups.
pub(crate) fn grouped(failures: &[Failure]) -> Vec<FailureGroup<'_>> {
    let mut groups: BTreeMap<(FailureState, String), Vec<&Failure>> = BTreeMap::new();
    for failure in failures {
        groups.entry((failure.state, failure::signature(&failure.error))).or_default().push(failure);
    }
    let mut groups = Vec::from_iter(groups.into_iter().map(|((state, _), failures)| FailureGroup { state, failures }));
    groups.sort_by_key(|group| (group.state, std::cmp::Reverse(group.failures.len())));
    groups
}
