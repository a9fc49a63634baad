//! The life of a job. [`transition`] is the only code that changes a job's state.

use jiff::Timestamp;

use super::types::{NewJob, StoredJob};
use crate::model::JobState::{BuildFailed, Cancelled, Done, Failed, Queued, Running, Skipped};
use crate::model::{AttemptFailure, JobPayload, MeasurePayload, Purpose};
use crate::protocol::Heartbeat;

/// A job is given up after this many attempts that ended in an error or in silence.
const MOST_TRIES: i64 = 3;

#[derive(Clone, Copy)]
pub(crate) enum JobEvent<'a> {
    /// The job is wanted again, perhaps for another purpose or with another payload.
    Requeued(&'a NewJob),
    /// The schedule no longer wants the job.
    Skipped,
    /// A worker takes the job.
    Leased {
        worker: &'a str,
        until: Timestamp,
    },
    /// The worker of an attempt is heard from, perhaps after its lease has expired.
    HeardFrom {
        attempt: i64,
        until: Timestamp,
        heartbeat: &'a Heartbeat,
    },
    /// The time has come to check the job's lease.
    LeaseChecked,
    /// An attempt has ended without a result.
    AttemptFailed {
        attempt: i64,
        failure: &'a AttemptFailure,
    },
    /// An attempt's result is stored.
    Completed {
        attempt: i64,
        log: Option<&'a str>,
    },
    Cancelled,
    /// A more urgent job waits for the worker. The job goes on later.
    GaveWay,
    /// A user asks for a job again that has ended without a result.
    Retried,
    /// The project's plan has changed. An attempt under way could still fail because of the old plan.
    PlanChanged,
    /// The old plan may have been why the job gave no values.
    GivenAnotherChance {
        priority: i64,
    },
}

/// Returns the job as it is after `event`, or `None` if the event does not apply to the job as it is now.
pub(super) fn transition(old: &StoredJob, event: JobEvent, now: Timestamp) -> Option<StoredJob> {
    let mut job = old.clone();
    match (event, old.state) {
        (JobEvent::Requeued(wanted), Queued | Running | Skipped) => requeue(&mut job, wanted, now),
        (JobEvent::Skipped, Queued) => job.state = Skipped,
        (JobEvent::Leased { worker, until }, Queued) => {
            job.state = Running;
            job.attempt += 1;
            job.worker = Some(worker.into());
            job.started = Some(now);
            job.lease_until = Some(until);
            job.progress = None;
            job.output = None;
        }
        // A failure clears `lease_until`, so a heartbeat that the failure overtook revives nothing.
        (JobEvent::HeardFrom { attempt, until, heartbeat }, Running | Queued | Skipped | Failed)
            if attempt == old.attempt && old.lease_until.is_some() =>
        {
            if old.state != Running {
                // The try that was counted for the silence is given back.
                job.tries = (old.tries - 1).max(0);
            }
            job.state = Running;
            job.lease_until = Some(until);
            job.progress = heartbeat.progress.clone();
            job.output = heartbeat.output.clone();
            job.log = None;
        }
        (JobEvent::LeaseChecked, Running) if old.lease_until?.as_second() < now.as_second() => {
            count_try(&mut job, "The worker stopped answering.", now);
        }
        (JobEvent::AttemptFailed { attempt, failure }, _) if attempt == old.attempt => {
            match (failure, old.state) {
                (AttemptFailure::Error { log }, Running) => count_try(&mut job, log, now),
                // That the commit does not build is worth knowing even after the lease has expired.
                (AttemptFailure::BuildFailed { log }, Running | Queued | Skipped | Failed) => {
                    job.state = BuildFailed;
                    job.log = Some(log.clone());
                    job.finished = Some(now);
                }
                (AttemptFailure::Released { log }, Running) => {
                    job.state = Queued;
                    job.log = log.clone().or(job.log);
                }
                _ => return None,
            }
            job.lease_until = None;
        }
        (JobEvent::Completed { attempt, log }, Running | Queued | Skipped | Failed | BuildFailed)
            if attempt == old.attempt =>
        {
            job.state = Done;
            job.log = log.map(String::from);
            job.finished = Some(now);
            job.progress = None;
            job.output = None;
        }
        (JobEvent::Cancelled, Queued | Running | Skipped) => {
            job.state = Cancelled;
            job.finished = Some(now);
        }
        (JobEvent::GaveWay, Running) => {
            job.state = Queued;
            job.lease_until = None;
        }
        (JobEvent::Retried, Failed | BuildFailed | Cancelled | Skipped) => {
            start_afresh(&mut job, now);
            if old.purpose != Purpose::Explain {
                job.purpose = Purpose::Request;
                job.priority = Purpose::Request.priority();
            }
        }
        (JobEvent::PlanChanged, Queued | Running | Skipped) if old.attempt > 0 => {
            job.state = if old.state == Skipped { Skipped } else { Queued };
            job.tries = 0;
            job.attempt += 1;
            job.lease_until = None;
        }
        (JobEvent::GivenAnotherChance { priority }, Failed | BuildFailed | Done) => {
            start_afresh(&mut job, now);
            job.priority = priority;
            // The schedule would drop a background job again, because it takes the commit for measured or given up.
            if old.state == Done || old.purpose.is_background() {
                job.purpose = Purpose::Setup;
            }
        }
        _ => return None,
    }
    Some(job)
}

fn count_try(job: &mut StoredJob, log: &str, now: Timestamp) {
    job.tries += 1;
    job.state = if job.tries < MOST_TRIES { Queued } else { Failed };
    job.log = Some(log.into());
    job.finished = Some(now);
}

fn start_afresh(job: &mut StoredJob, now: Timestamp) {
    job.state = Queued;
    job.tries = 0;
    job.attempt += 1;
    job.created = now;
    job.log = None;
}

fn requeue(job: &mut StoredJob, wanted: &NewJob, now: Timestamp) {
    let (payload, is_same_work) = match (&job.payload, &wanted.payload) {
        (JobPayload::Measure(old), JobPayload::Measure(new)) => {
            let payload = MeasurePayload { configs: new.configs.clone(), base: new.base.or(old.base) };
            (JobPayload::Measure(payload), old.configs == new.configs)
        }
        (old, new) => (new.clone(), old == new),
    };
    if job.purpose != wanted.purpose || job.state == Skipped {
        job.created = now;
    }
    if job.state == Skipped && job.tries == 0 {
        job.log = None;
    }
    // A late result for the old work must not end the job, so the attempt gets a new number.
    if job.attempt > 0 && !is_same_work {
        job.attempt += 1;
    }
    if job.state != Running || !is_same_work {
        job.state = Queued;
    }
    job.payload = payload;
    job.purpose = wanted.purpose;
    job.priority = wanted.priority;
}

#[cfg(test)]
mod tests {
    use strum::VariantArray;

    use super::*;
    use crate::model::{CommitId, JobState, ProjectId};

    fn at(second: i64) -> Timestamp {
        Timestamp::from_second(second).unwrap()
    }

    fn wanted(configs: &[&str]) -> NewJob {
        let configs = configs.iter().map(|&config| config.into()).collect();
        NewJob::measuring(ProjectId(1), CommitId(1), Purpose::Gap, Some("m"), configs)
    }

    /// Its first attempt holds a lease until second 30.
    fn running() -> StoredJob {
        transition(&wanted(&["O2"]).into_queued(at(0)), JobEvent::Leased { worker: "w", until: at(30) }, at(0)).unwrap()
    }

    fn states_that_take(event: JobEvent) -> Vec<JobState> {
        let takes = |state: &JobState| transition(&StoredJob { state: *state, ..running() }, event, at(60)).is_some();
        JobState::VARIANTS.iter().copied().filter(takes).collect()
    }

    #[test]
    fn each_event_applies_only_in_its_states() {
        let error = AttemptFailure::Error { log: "lost".into() };
        assert_eq!(states_that_take(JobEvent::Skipped), [Queued]);
        assert_eq!(states_that_take(JobEvent::Leased { worker: "w", until: at(90) }), [Queued]);
        assert_eq!(states_that_take(JobEvent::LeaseChecked), [Running]);
        assert_eq!(states_that_take(JobEvent::AttemptFailed { attempt: 1, failure: &error }), [Running]);
        assert_eq!(states_that_take(JobEvent::Cancelled), [Queued, Running, Skipped]);
        assert_eq!(states_that_take(JobEvent::Retried), [BuildFailed, Failed, Cancelled, Skipped]);
        let completed = JobEvent::Completed { attempt: 1, log: None };
        assert_eq!(states_that_take(completed), [Queued, Running, BuildFailed, Failed, Skipped]);
    }

    #[test]
    fn another_attempt_changes_nothing() {
        let failure = AttemptFailure::BuildFailed { log: "error".into() };
        let heartbeat = Heartbeat::default();
        assert_eq!(states_that_take(JobEvent::Completed { attempt: 2, log: None }), []);
        assert_eq!(states_that_take(JobEvent::AttemptFailed { attempt: 2, failure: &failure }), []);
        assert_eq!(states_that_take(JobEvent::HeardFrom { attempt: 2, until: at(90), heartbeat: &heartbeat }), []);
    }

    #[test]
    fn a_lease_expires_only_after_its_last_second() {
        assert_eq!(transition(&running(), JobEvent::LeaseChecked, at(30)), None);
        let expired = transition(&running(), JobEvent::LeaseChecked, at(31)).unwrap();
        assert_eq!((expired.state, expired.tries), (Queued, 1));
    }

    #[test]
    fn a_running_job_goes_on_unless_its_configs_change() {
        let same = transition(&running(), JobEvent::Requeued(&wanted(&["O2"])), at(5)).unwrap();
        assert_eq!(same, running());
        let other = transition(&running(), JobEvent::Requeued(&wanted(&["O0", "O2"])), at(5)).unwrap();
        assert_eq!((other.state, other.attempt), (Queued, 2));
    }

    #[test]
    fn a_new_plan_shuts_out_the_attempt_under_way() {
        let job = transition(&running(), JobEvent::PlanChanged, at(5)).unwrap();
        assert_eq!((job.state, job.attempt, job.lease_until), (Queued, 2, None));
    }
}
