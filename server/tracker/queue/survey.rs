//! The end of a project's mainline with all that has been done about it, and the background jobs that follow from that.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::schedule::{self, Choice, PoolState, SuspectRange};
use crate::analysis::are_comparable;
use crate::model::{Catalog, CommitId, JobId, JobState, ProjectId, Purpose, Setup, Stream};
use crate::tracker::changes::StoredChange;
use crate::tracker::commits::Mainline;
use crate::tracker::jobs::{self, JobSummary, NewJob};

/// What planning needs to know about a run.
pub(super) struct RunSummary {
    pub stream: Stream,
    pub is_current: bool,
    /// Whether changes have yet to be detected around the run.
    pub is_unsearched: bool,
}

/// A new failure or a step in a watched metric, which is worth bisecting.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct WatchedStep {
    pub stream: Stream,
    /// The positions of its two commits on the mainline.
    pub from: usize,
    pub to: usize,
    pub can_be_verified: bool,
}

/// Puts `steps` on the mainline. A step that was found with a setup which its pool no longer has is left out, because no
/// run of today could narrow it.
pub(super) fn locate_steps(
    steps: &[StoredChange],
    mainline: &Mainline,
    latest_setups: &HashMap<Stream, Setup>,
    catalog: &Catalog,
) -> Vec<WatchedStep> {
    let positions: HashMap<CommitId, usize> = mainline.iter().copied().zip(0..).collect();
    let mut located = HashSet::new();
    for StoredChange { stream, from, to, change } in steps {
        if let (Some(&from), Some(&to), Some(setup)) =
            (positions.get(from), positions.get(to), latest_setups.get(stream))
            && from < to
            && are_comparable(catalog.metric(&change.metric_name), &change.setup, setup)
        {
            located.insert(WatchedStep { stream: stream.clone(), from, to, can_be_verified: change.can_be_verified() });
        }
    }
    Vec::from_iter(located)
}

/// In the methods, `pool` is `None` until a worker shows up. That queue is for whichever pool will be the first.
#[derive(Default)]
pub(super) struct Survey {
    pub project: ProjectId,
    pub regular_configs: Vec<String>,
    pub measure_every: usize,
    pub mainline: Mainline,
    /// `jobs` and `runs` cover the mainline from this position on.
    pub first: usize,
    /// Gaps are filled from this position on.
    pub horizon: usize,
    pub steps: Vec<WatchedStep>,
    /// The runs at the ends of `steps` that were measured on incremental builds.
    pub incremental_runs: HashSet<(CommitId, Stream)>,
    pub jobs: HashMap<CommitId, Vec<JobSummary>>,
    pub runs: HashMap<CommitId, Vec<RunSummary>>,
}

/// How the queue gets one of the jobs that it should hold.
#[derive(Debug, PartialEq)]
pub(super) enum PlannedJob {
    /// The job is queued already, just as it is wanted.
    Keep(JobId),
    /// The job is to be queued, in place of an earlier job of the commit if there is one.
    Write { job: NewJob, reused: Option<JobId> },
}

impl Survey {
    fn jobs_at(&self, position: usize, pool: Option<&str>) -> Vec<&JobSummary> {
        let jobs = self.jobs.get(&self.mainline[position]).into_iter().flatten();
        jobs.filter(|job| pool.is_none() || job.is_in_pool(pool)).collect()
    }

    fn runs_at(&self, position: usize) -> impl Iterator<Item = &RunSummary> {
        self.runs.get(&self.mainline[position]).into_iter().flatten()
    }

    fn missing_configs(&self, position: usize, pool: Option<&str>) -> Vec<String> {
        let has_run = |config: &str| {
            self.runs_at(position).any(|run| {
                run.is_current && run.stream.config == config && pool.is_none_or(|pool| pool == run.stream.machine)
            })
        };
        schedule::missing_configs(&self.jobs_at(position, pool), &self.regular_configs, has_run)
    }

    fn is_incremental(&self, position: usize, stream: Stream) -> bool {
        self.incremental_runs.contains(&(self.mainline[position], stream))
    }

    /// Returns those of `changes` that one commit has caused beyond doubt, newest first.
    pub(super) fn pinned<'a>(&self, changes: &'a [StoredChange]) -> Vec<&'a StoredChange> {
        let mut positions = HashMap::new();
        for step in self.steps.iter().filter(|step| step.from + 1 == step.to) {
            let is_settled = |end: usize| {
                let is_unsearched = self.runs_at(end).any(|run| run.is_unsearched);
                !(is_unsearched || step.can_be_verified && self.is_incremental(end, step.stream.clone()))
            };
            if is_settled(step.from) && is_settled(step.to) {
                positions.insert((&step.stream, self.mainline[step.from], self.mainline[step.to]), step.to);
            }
        }
        let position = |stored: &StoredChange| positions.get(&(&stored.stream, stored.from, stored.to)).copied();
        let mut pinned = Vec::from_iter(
            changes.iter().filter(|stored| stored.change.uncertainty == 0 && position(stored).is_some()),
        );
        pinned.sort_by_key(|stored| std::cmp::Reverse(position(stored)));
        pinned
    }

    pub(super) fn choose(&self, pool: Option<&str>) -> Choice {
        let coverage_at =
            |position| schedule::coverage(&self.jobs_at(position, pool), &self.missing_configs(position, pool));
        let coverage = Vec::from_iter((self.first..self.mainline.len()).map(coverage_at));
        let mut suspects = Vec::new();
        let mut unverified = BTreeSet::new();
        for step in self.steps.iter().filter(|step| pool == Some(&step.stream.machine)) {
            let mut runs = (step.from..=step.to).flat_map(|position| self.runs_at(position));
            let is_unsettled = runs.any(|run| run.is_unsearched && run.stream == step.stream);
            suspects.push(SuspectRange { from: step.from, to: step.to, is_unsettled });
            for end in [step.from, step.to] {
                if step.can_be_verified
                    && self.is_incremental(end, step.stream.clone())
                    && jobs::may_build_clean(&self.jobs_at(end, pool))
                {
                    unverified.insert(end);
                }
            }
        }
        schedule::choose(&PoolState {
            first: self.first,
            coverage: &coverage,
            horizon: self.horizon,
            measure_every: self.measure_every,
            suspects: &suspects,
            unverified: &unverified,
        })
    }

    /// Turns the pool's `choice` into jobs.
    pub(super) fn planned_jobs(&self, pool: Option<&str>, choice: &Choice) -> Vec<PlannedJob> {
        let mut planned = Vec::new();
        for (&(position, purpose), rank) in choice.jobs.iter().zip(0..) {
            let mut configs = self.missing_configs(position, pool);
            if purpose == Purpose::Verify {
                let stream_of =
                    |config: &str| Stream { config: config.into(), machine: pool.unwrap_or_default().into() };
                configs.extend(
                    self.regular_configs
                        .iter()
                        .filter(|config| self.is_incremental(position, stream_of(config)))
                        .cloned(),
                );
            }
            let priority = purpose.priority() + rank;
            let earlier = self.jobs_at(position, pool).into_iter();
            let reusable = earlier.filter(|job| matches!(job.state, JobState::Queued | JobState::Skipped));
            planned.push(match reusable.max_by_key(|job| job.state == JobState::Queued) {
                Some(job)
                    if job.state == JobState::Queued && job.priority == priority && job.payload.configs == configs =>
                {
                    PlannedJob::Keep(job.id)
                }
                reused => PlannedJob::Write {
                    job: NewJob {
                        priority,
                        ..NewJob::measuring(self.project, self.mainline[position], purpose, pool, configs)
                    },
                    reused: reused.map(|job| job.id),
                },
            });
        }
        planned
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Commits 1 and 2, with the configs O0 and O2.
    fn survey(jobs_of_each_commit: [Vec<JobSummary>; 2]) -> Survey {
        Survey {
            regular_configs: vec!["O0".into(), "O2".into()],
            measure_every: 1,
            mainline: Mainline([1, 2].map(CommitId).into()),
            jobs: [1, 2].map(CommitId).into_iter().zip(jobs_of_each_commit).collect(),
            ..Survey::default()
        }
    }

    fn done(configs: &[&str]) -> JobSummary {
        JobSummary::example(1, Purpose::Gap, JobState::Done, configs)
    }

    fn plan(survey: &Survey) -> Vec<PlannedJob> {
        survey.planned_jobs(Some("m"), &survey.choose(Some("m")))
    }

    fn job(commit: i64, purpose: Purpose, config: &str) -> NewJob {
        NewJob::measuring(ProjectId::default(), CommitId(commit), purpose, Some("m"), vec![config.into()])
    }

    #[test]
    fn a_job_measures_only_the_missing_configs_and_is_not_written_twice() {
        let with_head_job = |state| {
            survey([
                vec![done(&["O0", "O2"])],
                vec![done(&["O0"]), JobSummary::example(7, Purpose::Head, state, &["O2"])],
            ])
        };
        assert_eq!(plan(&with_head_job(JobState::Queued)), [PlannedJob::Keep(JobId(7))]);
        let rewritten = PlannedJob::Write { job: job(2, Purpose::Head, "O2"), reused: Some(JobId(7)) };
        assert_eq!(plan(&with_head_job(JobState::Skipped)), [rewritten]);
    }

    #[test]
    fn only_the_incremental_end_of_a_step_is_built_clean() {
        let stream = Stream { config: "O2".into(), machine: "m".into() };
        let survey = Survey {
            steps: vec![WatchedStep { stream: stream.clone(), from: 0, to: 1, can_be_verified: true }],
            incremental_runs: [(CommitId(1), stream)].into(),
            ..survey([vec![done(&["O0", "O2"])], vec![done(&["O0", "O2"])]])
        };
        assert_eq!(plan(&survey), [PlannedJob::Write { job: job(1, Purpose::Verify, "O2"), reused: None }]);
    }
}
