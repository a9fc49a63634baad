//! A list of failures, in which those that are alike are grouped and folded.

use std::collections::BTreeMap;

use askama::Template;

use crate::model::{Failure, FailureState};
use crate::report::failures::{self, FailureGroup};
use crate::report::without_colours;
use crate::report::words::count;

/// The groups after these are folded once more.
const OPEN_GROUPS: usize = 3;

#[derive(Template)]
#[template(path = "failures.html")]
pub(super) struct FailureList {
    groups: Vec<ShownGroup>,
}

struct ShownGroup {
    title: String,
    is_failing: bool,
    size: usize,
    message: String,
    /// The whole text of the first failure.
    error: String,
    /// Each file that fails, with its configs.
    members: Vec<String>,
}

impl FailureList {
    pub(super) fn of_comparison(failures: &[Failure]) -> FailureList {
        FailureList::new(failures, |group| group.title())
    }

    /// One commit's failures are neither new nor old.
    pub(super) fn of_commit(failures: &[Failure]) -> FailureList {
        FailureList::new(failures, |group| format!("Fails: {}", group.subject()))
    }

    fn new(failures: &[Failure], title: impl Fn(&FailureGroup) -> String) -> FailureList {
        let show = |group: FailureGroup| {
            let mut streams: BTreeMap<_, Vec<String>> = BTreeMap::new();
            for failure in &group.failures {
                streams.entry(&failure.name).or_default().push(failure.stream().to_string());
            }
            ShownGroup {
                title: title(&group),
                is_failing: group.state != FailureState::Fixed,
                size: group.failures.len(),
                message: group.message(),
                error: without_colours(&group.failures[0].error),
                members: streams
                    .into_iter()
                    .map(|(name, streams)| format!("{name} ({})", streams.join(", ")))
                    .collect(),
            }
        };
        FailureList { groups: failures::grouped(failures).into_iter().map(show).collect() }
    }
}
