//! The queue's smaller rules: which pool gets a request, what a job measures, and which jobs get another chance.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use crate::analysis::share_a_series;
use crate::model::{CommitId, JobState, Setup};
use crate::tracker::commits::SavedHead;
use crate::tracker::jobs::JobSummary;

/// Returns those of the `wanted` configs that are not among the `measured` ones.
pub(super) fn unmeasured_configs(wanted: &[String], measured: &[String]) -> Vec<String> {
    wanted.iter().filter(|config| !measured.contains(config)).cloned().collect()
}

/// Returns what a request for one `config` measures. The `regular` configs are added only where they are missing, since the
/// config is compared with them.
pub(super) fn configs_for_experiment(config: &str, regular: &[String], measured: &[String]) -> Vec<String> {
    let mut configs = BTreeSet::from_iter(unmeasured_configs(regular, measured));
    configs.insert(config.into());
    Vec::from_iter(configs)
}

/// Chooses the pool for untrusted code, which needs a worker outside a server. It is best if that pool is `answering` too.
pub(super) fn pool_for_untrusted<'a>(answering: &'a [String], outside_servers: &'a [String]) -> Option<&'a String> {
    answering.iter().find(|pool| outside_servers.contains(pool)).or(outside_servers.first()).or(answering.first())
}

/// Whether a commit with these `jobs` is known not to build in the pool.
pub(super) fn is_known_not_to_build(jobs: &[JobSummary], pool: Option<&str>) -> bool {
    jobs.iter().any(|job| job.state == JobState::BuildFailed && job.is_in_pool(pool))
}

/// The pool that a branch waits for may never come back. So this lists, for each `waiting` branch, those of `pools` that
/// have no job for it.
pub(super) fn pools_without_job<'a>(
    waiting: &BTreeSet<SavedHead>,
    jobs: &HashMap<CommitId, Vec<JobSummary>>,
    pools: &'a [String],
) -> Vec<(SavedHead, &'a str)> {
    let mut lacking = Vec::new();
    for &head in waiting {
        for pool in pools {
            if !jobs.get(&head.commit).into_iter().flatten().any(|job| job.is_in_pool(Some(pool))) {
                lacking.push((head, pool.as_str()));
            }
        }
    }
    lacking
}

/// Whether a base, which has runs of these setups, must be measured again before a run of the `new` setup can be compared
/// with it.
pub(super) fn needs_run_of_setup(base_setups: &[Setup], new: &Setup) -> bool {
    !base_setups.iter().any(|setup| share_a_series(setup, new))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum PlanChange {
    None,
    /// Only the configs differ, so a commit that did not build will not build now.
    Configs,
    Build,
}

/// Compares two texts of [`Plan::digests`](crate::model::Plan::digests).
pub(super) fn plan_change(old_digests: &str, new_digests: &str) -> PlanChange {
    let (old_whole, old_build) = old_digests.split_once(' ').unwrap_or((old_digests, ""));
    let (new_whole, new_build) = new_digests.split_once(' ').unwrap_or((new_digests, ""));
    if old_whole == new_whole {
        PlanChange::None
    } else if old_build == new_build {
        PlanChange::Configs
    } else {
        PlanChange::Build
    }
}

/// Whether the old plan may be the reason why `job` gave no values. `has_failed_run` says that every file of one of its
/// configs failed.
pub(super) fn deserves_another_chance(job: &JobSummary, change: PlanChange, has_failed_run: bool) -> bool {
    match job.state {
        JobState::Failed => true,
        JobState::BuildFailed => change == PlanChange::Build,
        JobState::Done => has_failed_run,
        _ => false,
    }
}

/// Returns for each pool the last of `commits` that it has measured.
pub(super) fn last_measured_by_pool(
    commits: &[CommitId],
    jobs: &HashMap<CommitId, Vec<JobSummary>>,
) -> BTreeMap<String, CommitId> {
    let jobs = commits.iter().filter_map(|commit| jobs.get(commit)).flatten();
    jobs.filter(|job| job.state == JobState::Done).filter_map(|job| Some((job.machine.clone()?, job.commit))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Purpose, setup_key};

    fn names(names: &[&str]) -> Vec<String> {
        names.iter().map(|&name| name.into()).collect()
    }

    #[test]
    fn an_experiment_is_measured_again_but_the_regular_configs_only_where_they_are_missing() {
        let configs = configs_for_experiment("lto", &names(&["O0", "O2"]), &names(&["O2", "lto"]));
        assert_eq!(configs, ["O0", "lto"]);
    }

    #[test]
    fn untrusted_code_waits_for_a_silent_outside_pool_rather_than_go_to_the_server() {
        assert_eq!(pool_for_untrusted(&names(&["server"]), &names(&["silent"])).unwrap(), "silent");
        assert_eq!(pool_for_untrusted(&names(&["server", "x"]), &names(&["silent", "x"])).unwrap(), "x");
    }

    #[test]
    fn a_waiting_branch_is_offered_to_the_pools_that_have_no_job_for_it() {
        let head = SavedHead { commit: CommitId(1), base: None };
        let jobs = HashMap::from([(head.commit, vec![JobSummary::example(1, Purpose::Branch, JobState::Queued, &[])])]);
        let pools = names(&["m", "other"]);
        let lacking = pools_without_job(&[head].into(), &jobs, &pools);
        assert_eq!(Vec::from_iter(lacking.into_iter().map(|(_, pool)| pool)), ["other"]);
    }

    #[test]
    fn a_base_is_measured_again_only_if_none_of_its_runs_has_the_new_setup() {
        let setup = |cpu: &str| Setup::from([(setup_key::CPU.into(), cpu.into())]);
        assert!(needs_run_of_setup(&[setup("old")], &setup("new")));
        assert!(!needs_run_of_setup(&[setup("old"), setup("new")], &setup("new")));
    }

    #[test]
    fn a_failed_build_gets_another_chance_only_if_the_build_has_changed() {
        assert_eq!(
            ["a x", "b x", "b y"].map(|new| plan_change("a x", new)),
            [PlanChange::None, PlanChange::Configs, PlanChange::Build]
        );
        let job = JobSummary::example(1, Purpose::Gap, JobState::BuildFailed, &[]);
        assert!(deserves_another_chance(&job, PlanChange::Build, false));
        assert!(!deserves_another_chance(&job, PlanChange::Configs, false));
    }
}
