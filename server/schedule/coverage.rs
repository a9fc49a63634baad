//! Whether a pool still owes a commit a measurement.

use crate::model::{JobState, Purpose};

/// What the schedule needs to know of a job.
#[derive(Clone, Debug)]
pub(crate) struct JobOutline {
    pub id: i64,
    pub purpose: Purpose,
    pub state: JobState,
    pub priority: i64,
    pub machine: Option<String>,
    pub configs: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Coverage {
    /// The schedule may choose it.
    Open,
    /// A job that the schedule cannot drop is about to measure it.
    Busy,
    /// Measured, or given up.
    Closed,
    /// A user has cancelled it as a step of a bisection, which ends that.
    Stopped,
}

/// Whether a clean build may yet be asked for of a commit that has these `jobs` in a pool.
pub(crate) fn may_verify(jobs: &[&JobOutline]) -> bool {
    /// Later samples from an incremental build call for another, and so does a worker that ignores the demand.
    const MOST_CLEAN_BUILDS: usize = 4;
    let clean = || jobs.iter().filter(|job| [Purpose::Verify, Purpose::Base].contains(&job.purpose));
    let last_done = jobs.iter().filter(|job| job.state == JobState::Done).map(|job| job.id).max();
    let has_no_result = |job: &&&JobOutline| job.state.is_failure() || job.state == JobState::Cancelled;
    let is_given_up = clean().filter(has_no_result).any(|job| Some(job.id) > last_done);
    !is_given_up && clean().filter(|job| job.state == JobState::Done).count() < MOST_CLEAN_BUILDS
}

/// The standing of a commit with these `jobs` in a pool, and those of `configs` that it lacks there.
///
/// A run counts only beside a finished job, since a submitted one may be of any setup. A config that a finished job
/// was asked for counts even without a run, or a worker that leaves it out would be asked for ever.
pub(crate) fn coverage(
    jobs: &[&JobOutline],
    configs: &[String],
    has_run: impl Fn(&str) -> bool,
) -> (Coverage, Vec<String>) {
    let any = |test: &dyn Fn(&JobOutline) -> bool| jobs.iter().any(|job| test(job));
    let is_covered =
        |config: &String| any(&|job| job.state == JobState::Done && (job.configs.contains(config) || has_run(config)));
    let missing: Vec<String> = configs.iter().filter(|config| !is_covered(config)).cloned().collect();
    let standing = if any(&|job| {
        job.state == JobState::Running || (job.state == JobState::Queued && !job.purpose.is_background())
    }) {
        Coverage::Busy
    } else if missing.is_empty() {
        Coverage::Closed
    } else if any(&|job| job.state == JobState::Cancelled && job.purpose == Purpose::Bisect) {
        Coverage::Stopped
    } else if any(&|job| job.state.is_failure() || job.state == JobState::Cancelled) {
        Coverage::Closed
    } else {
        Coverage::Open
    };
    (standing, missing)
}
