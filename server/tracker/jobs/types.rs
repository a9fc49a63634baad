//! A job in the database.

use jiff::Timestamp;

use crate::model::{CommitId, JobId, JobPayload, JobState, MeasurePayload, ProjectId, Purpose, Subject};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct StoredJob {
    pub project: ProjectId,
    pub commit: CommitId,
    /// The pool. It is `None` only until the project has seen its first worker.
    pub machine: Option<String>,
    pub payload: JobPayload,
    pub purpose: Purpose,
    /// A lower number goes first.
    pub priority: i64,
    pub state: JobState,
    /// The number of the only attempt that may report on the job. It is 0 until the job is first leased.
    pub attempt: i64,
    /// How many attempts went wrong.
    pub tries: i64,
    pub worker: Option<String>,
    pub created: Timestamp,
    pub started: Option<Timestamp>,
    pub finished: Option<Timestamp>,
    /// This stays set after the lease has expired, for as long as a late heartbeat may revive the attempt.
    pub lease_until: Option<Timestamp>,
    pub progress: Option<String>,
    pub output: Option<String>,
    pub log: Option<String>,
}

/// A job that is wanted.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct NewJob {
    pub project: ProjectId,
    pub commit: CommitId,
    pub machine: Option<String>,
    pub payload: JobPayload,
    pub purpose: Purpose,
    pub priority: i64,
}

impl NewJob {
    /// Describes a job that measures `commit` in these `configs`, without a base.
    pub(crate) fn measuring(
        project: ProjectId,
        commit: CommitId,
        purpose: Purpose,
        machine: Option<&str>,
        configs: Vec<String>,
    ) -> NewJob {
        let payload = JobPayload::Measure(MeasurePayload { configs, base: None });
        NewJob { project, commit, machine: machine.map(String::from), payload, purpose, priority: purpose.priority() }
    }

    pub(crate) fn explaining(
        project: ProjectId,
        [base, commit]: [CommitId; 2],
        machine: &str,
        subject: Subject,
    ) -> NewJob {
        let payload = JobPayload::Explain { base, subject };
        let purpose = Purpose::Explain;
        NewJob { project, commit, machine: Some(machine.into()), payload, purpose, priority: purpose.priority() }
    }

    pub(crate) fn with_base(mut self, base: Option<CommitId>) -> NewJob {
        if let JobPayload::Measure(payload) = &mut self.payload {
            payload.base = base;
        }
        self
    }

    pub(crate) fn into_queued(self, created: Timestamp) -> StoredJob {
        let NewJob { project, commit, machine, payload, purpose, priority } = self;
        StoredJob {
            project,
            commit,
            machine,
            payload,
            purpose,
            priority,
            state: JobState::Queued,
            attempt: 0,
            tries: 0,
            worker: None,
            created,
            started: None,
            finished: None,
            lease_until: None,
            progress: None,
            output: None,
            log: None,
        }
    }
}

/// What planning needs to know about a job that measures.
#[derive(Clone, Debug)]
pub(crate) struct JobSummary {
    pub id: JobId,
    pub commit: CommitId,
    pub purpose: Purpose,
    pub state: JobState,
    pub priority: i64,
    pub machine: Option<String>,
    pub payload: MeasurePayload,
}

impl JobSummary {
    pub(crate) fn is_in_pool(&self, machine: Option<&str>) -> bool {
        self.machine.as_deref() == machine
    }

    #[cfg(test)]
    pub(crate) fn example(id: i64, purpose: Purpose, state: JobState, configs: &[&str]) -> JobSummary {
        let payload = MeasurePayload { configs: configs.iter().map(|&config| config.into()).collect(), base: None };
        let priority = purpose.priority();
        JobSummary { id: JobId(id), commit: CommitId(1), purpose, state, priority, machine: Some("m".into()), payload }
    }
}
