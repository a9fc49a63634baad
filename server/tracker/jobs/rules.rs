//! The rules for adding a job, and for reading a commit's jobs.

use std::collections::{BTreeSet, HashMap};

use jiff::Timestamp;

use super::types::{JobSummary, NewJob};
use crate::model::{CommitId, Job, JobPayload, JobState, Purpose};

/// Later samples from an incremental build call for another clean build, and so does a worker that ignores the demand for
/// one. This limit keeps that from going on for ever.
const MOST_CLEAN_BUILDS: usize = 4;

/// Looks among the `existing` jobs of the commit for one that can do what is `wanted`, so that the commit is not measured
/// twice. If that job is queued or running, its configs and its urgency are merged into `wanted`.
pub(super) fn merge_with_existing<'a>(wanted: &mut NewJob, existing: &'a [JobSummary]) -> Option<&'a JobSummary> {
    let JobPayload::Measure(payload) = &mut wanted.payload else { return None };
    let can_do = |job: &&JobSummary| match job.state {
        JobState::Running => payload.configs.iter().all(|config| job.payload.configs.contains(config)),
        JobState::Queued | JobState::Skipped => true,
        _ => false,
    };
    let in_pool = existing.iter().filter(|job| job.machine == wanted.machine);
    let reused = in_pool.filter(can_do).max_by_key(|job| job.state.is_pending())?;
    if reused.state.is_pending() {
        let configs = BTreeSet::from_iter(payload.configs.iter().chain(&reused.payload.configs).cloned());
        payload.configs = configs.into_iter().collect();
        if reused.priority <= wanted.priority && wanted.purpose != Purpose::Request {
            wanted.purpose = reused.purpose;
            wanted.priority = reused.priority;
        }
    }
    Some(reused)
}

/// Whether a clean build may still be asked for, given the `jobs` that a commit has in one pool.
pub(crate) fn may_build_clean(jobs: &[&JobSummary]) -> bool {
    let clean_builds = Vec::from_iter(jobs.iter().filter(|job| matches!(job.purpose, Purpose::Verify | Purpose::Base)));
    let last_done = jobs.iter().filter(|job| job.state == JobState::Done).map(|job| job.id).max();
    let is_given_up = clean_builds
        .iter()
        .any(|job| (job.state.is_failure() || job.state == JobState::Cancelled) && Some(job.id) > last_done);
    !is_given_up && clean_builds.iter().filter(|job| job.state == JobState::Done).count() < MOST_CLEAN_BUILDS
}

/// Picks the job to show for each commit, from `jobs` in the order of their ids. Of each pool, only a job that is under
/// way counts, or else the latest job. Among the pools, a job under way comes first, and then a job without a result.
pub(crate) fn most_telling_jobs(jobs: Vec<(CommitId, Job)>) -> HashMap<CommitId, Job> {
    let mut of_pools: HashMap<(CommitId, Option<String>), Job> = HashMap::new();
    for (commit, job) in jobs {
        let key = (commit, job.machine.clone());
        if !of_pools.get(&key).is_some_and(|earlier| earlier.state.is_pending()) {
            of_pools.insert(key, job);
        }
    }
    let mut jobs = Vec::from_iter(of_pools.into_iter().map(|((commit, _), job)| (commit, job)));
    // A later entry replaces an earlier entry of the same commit.
    jobs.sort_by_key(|(_, job)| (job.state.is_pending(), job.state != JobState::Done, job.id));
    jobs.into_iter().collect()
}

/// Given when each pool was last seen, returns the names of the pools that were seen since `cutoff`, sorted. If there are
/// none, it returns the pool that was seen last.
pub(super) fn pools_seen_since(mut pools: Vec<(String, Timestamp)>, cutoff: Timestamp) -> Vec<String> {
    let Some(latest) = pools.iter().map(|(_, seen)| *seen).max() else { return Vec::new() };
    pools.retain(|(_, seen)| seen.as_second() >= cutoff.min(latest).as_second());
    pools.sort();
    pools.into_iter().map(|(name, _)| name).collect()
}

/// Until a worker shows up there are no `pools`. Jobs are then queued without one, for whichever pool will be the first.
pub(crate) fn pools_or_unassigned(pools: &[String]) -> Vec<Option<&str>> {
    if pools.is_empty() { vec![None] } else { pools.iter().map(|pool| Some(pool.as_str())).collect() }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{JobId, ProjectId};

    fn wanted(purpose: Purpose, configs: &[&str]) -> NewJob {
        let configs = configs.iter().map(|&config| config.into()).collect();
        NewJob::measuring(ProjectId(1), CommitId(1), purpose, Some("m"), configs)
    }

    #[test]
    fn a_queued_job_takes_on_further_configs_and_keeps_the_greater_urgency() {
        let existing = [JobSummary::example(7, Purpose::Branch, JobState::Queued, &["O2"])];
        let mut job = wanted(Purpose::Confirm, &["O0"]);
        assert_eq!(merge_with_existing(&mut job, &existing).unwrap().id, JobId(7));
        assert_eq!(job, wanted(Purpose::Branch, &["O0", "O2"]));
    }

    #[test]
    fn a_running_job_is_reused_only_if_it_has_all_the_configs() {
        let existing = [JobSummary::example(7, Purpose::Gap, JobState::Running, &["O2"])];
        assert!(merge_with_existing(&mut wanted(Purpose::Request, &["O2"]), &existing).is_some());
        assert!(merge_with_existing(&mut wanted(Purpose::Request, &["O0"]), &existing).is_none());
    }

    #[test]
    fn a_clean_build_that_failed_is_not_asked_for_again_until_the_commit_has_built() {
        let failed = JobSummary::example(2, Purpose::Verify, JobState::BuildFailed, &[]);
        let done = |id| JobSummary::example(id, Purpose::Request, JobState::Done, &[]);
        assert!(!may_build_clean(&[&done(1), &failed]));
        assert!(may_build_clean(&[&failed, &done(3)]));
    }

    #[test]
    fn when_all_pools_are_silent_the_last_one_seen_counts() {
        let at = |second| Timestamp::from_second(second).unwrap();
        let pools = vec![("b".to_owned(), at(20)), ("a".to_owned(), at(10))];
        assert_eq!(pools_seen_since(pools.clone(), at(5)), ["a", "b"]);
        assert_eq!(pools_seen_since(pools, at(99)), ["b"]);
    }
}
