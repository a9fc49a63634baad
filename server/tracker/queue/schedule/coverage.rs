//! Whether a pool still owes a commit a measurement.

use crate::model::{JobState, Purpose};
use crate::tracker::jobs::JobSummary;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Coverage {
    /// The schedule may choose the commit.
    Open,
    /// A job that the schedule cannot drop is about to measure the commit.
    Busy,
    /// The commit is measured, or has been given up.
    Closed,
    /// A user has cancelled the commit's job in a bisection, which ends that bisection.
    Stopped,
}

/// Returns those of `configs` that a commit with these `jobs` still lacks in their pool.
///
/// A run counts only beside a finished job, because a submitted run may have any setup. A config that a finished job was
/// asked for counts even without a run. Otherwise a worker that leaves the config out would be asked for it for ever.
pub(crate) fn missing_configs(jobs: &[&JobSummary], configs: &[String], has_run: impl Fn(&str) -> bool) -> Vec<String> {
    let is_covered = |config: &String| {
        jobs.iter().any(|job| job.state == JobState::Done && (job.payload.configs.contains(config) || has_run(config)))
    };
    configs.iter().filter(|config| !is_covered(config)).cloned().collect()
}

pub(crate) fn coverage(jobs: &[&JobSummary], missing_configs: &[String]) -> Coverage {
    let cannot_be_dropped = |job: &&JobSummary| match job.state {
        JobState::Running => true,
        JobState::Queued => !job.purpose.is_background(),
        _ => false,
    };
    if jobs.iter().any(cannot_be_dropped) {
        Coverage::Busy
    } else if missing_configs.is_empty() {
        Coverage::Closed
    } else if jobs.iter().any(|job| job.state == JobState::Cancelled && job.purpose == Purpose::Bisect) {
        Coverage::Stopped
    } else if jobs.iter().any(|job| job.state.is_failure() || job.state == JobState::Cancelled) {
        Coverage::Closed
    } else {
        Coverage::Open
    }
}
