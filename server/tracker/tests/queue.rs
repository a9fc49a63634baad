//! Leases, under a clock that the test moves, and orders of events that real processes cannot be made to meet on demand.

use std::collections::HashSet;
use std::time::Duration;

use anyhow::Result;

use super::database::{Database, on_both_databases};
use super::fixture::{Fixture, body_with_size, numbered_commits};
use crate::model::{ApiError, Attempt, AttemptFailure, ErrorCode, Job, JobState};
use crate::protocol::{Heartbeat, Lease, LeaseRequest, Receipt, ReportFlags};
use crate::settings::Settings;
use crate::tracker::auth::Principal;
use crate::tracker::commits::SavedHead;
use crate::tracker::queue::{self, MeasurementRequest};
use crate::tracker::{jobs, runs, task_leases};

on_both_databases!(
    a_late_worker_is_shut_out_and_a_job_gets_three_tries,
    silence_is_forgiven_but_a_stray_heartbeat_revives_nothing,
    concurrent_workers_never_share_a_job,
    one_server_at_a_time_holds_a_task,
);

/// Its only config is measured on request, so the schedule adds no jobs of its own.
fn settings() -> Settings {
    let text = "[projects.p]\nrepository = '.'\nconfigs.c = { suite = 'none', command = ['cc', '{input}'], on_request = true }";
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, text).unwrap();
    Settings::load(file.path()).unwrap()
}

/// Opens a tracker with a job for each of the commits `c0`, `c1` and so on.
async fn with_jobs(database: &Database, count: usize) -> Fixture {
    let fixture = Fixture::with_settings(database, settings()).await;
    fixture.advance_mainline(None, None, &numbered_commits("c", count)).await;
    for &commit in fixture.mainline().await.iter() {
        let head = SavedHead { commit, base: None };
        let request = MeasurementRequest { head, config: None, machine: Some("m"), regular_configs: &[] };
        queue::enqueue_request(&fixture.tracker, fixture.project, request).await.unwrap();
    }
    fixture
}

impl Fixture {
    async fn try_to_lease(&self) -> Option<Lease> {
        let request =
            LeaseRequest { machine: "m".into(), worker: None, meter: None, in_server: false, explains: false };
        queue::lease(&self.tracker, Principal::OPERATOR, request).await.unwrap()
    }

    async fn lease(&self) -> Attempt {
        self.try_to_lease().await.unwrap().attempt
    }

    async fn heartbeat(&self, attempt: Attempt) -> bool {
        queue::heartbeat(&self.tracker, Principal::OPERATOR, attempt, Heartbeat::default()).await.is_ok()
    }

    async fn report(&self, attempt: Attempt, hash: &str) -> Result<Receipt> {
        queue::report_runs(&self.tracker, Principal::OPERATOR, attempt, ReportFlags::default(), body_with_size(hash, 1))
            .await
    }

    async fn fail(&self, attempt: Attempt, failure: AttemptFailure) {
        queue::report_failure(&self.tracker, Principal::OPERATOR, attempt, failure).await.unwrap();
    }

    async fn let_leases_expire(&self) {
        self.outlast_a_lease();
        queue::expire_leases(&self.tracker).await.unwrap();
    }

    async fn state_and_tries(&self, attempt: Attempt) -> (JobState, i64) {
        let Job { state, tries, .. } =
            jobs::sql::by_id(self.tracker.reader(), self.project, attempt.job).await.unwrap().unwrap();
        (state, tries)
    }
}

async fn a_late_worker_is_shut_out_and_a_job_gets_three_tries(database: &Database) {
    let fixture = with_jobs(database, 2).await;
    let silent = fixture.lease().await;
    fixture.let_leases_expire().await;
    let second = fixture.lease().await;
    queue::expire_leases(&fixture.tracker).await.unwrap();
    assert_eq!((second.job, second.number), (silent.job, 2));
    assert_eq!(fixture.state_and_tries(second).await, (JobState::Running, 1));

    let late = fixture.report(silent, "c0").await.unwrap_err();
    assert_eq!(late.downcast_ref::<ApiError>().unwrap().code, ErrorCode::Conflict);
    assert!(!fixture.heartbeat(silent).await);
    assert!(fixture.report(second, "c1").await.is_err());
    assert!(runs::current_headers(&fixture.tracker, &fixture.mainline().await).await.unwrap().is_empty());
    assert_eq!(fixture.state_and_tries(second).await, (JobState::Running, 1));
    assert_eq!(fixture.report(second, "c0").await.unwrap().stored, 1);
    assert_eq!(fixture.report(second, "c0").await.unwrap().unchanged, 1);

    fixture.fail(fixture.lease().await, AttemptFailure::Released { log: None }).await;
    for expected in [(JobState::Queued, 1), (JobState::Queued, 2), (JobState::Failed, 3)] {
        let attempt = fixture.lease().await;
        for _retry in 0..2 {
            fixture.fail(attempt, AttemptFailure::Error { log: "disk full".into() }).await;
        }
        assert_eq!(fixture.state_and_tries(attempt).await, expected);
    }
    assert!(fixture.try_to_lease().await.is_none());
}

async fn silence_is_forgiven_but_a_stray_heartbeat_revives_nothing(database: &Database) {
    let fixture = with_jobs(database, 1).await;
    let mut attempt = fixture.lease().await;
    for _ in 0..4 {
        fixture.let_leases_expire().await;
        assert_eq!(fixture.state_and_tries(attempt).await, (JobState::Queued, 1));
        assert!(fixture.heartbeat(attempt).await);
        assert_eq!(fixture.state_and_tries(attempt).await, (JobState::Running, 0));
    }
    fixture.fail(attempt, AttemptFailure::Released { log: None }).await;
    assert!(!fixture.heartbeat(attempt).await);
    assert_eq!(fixture.state_and_tries(attempt).await, (JobState::Queued, 0));

    for _ in 0..3 {
        attempt = fixture.lease().await;
        fixture.let_leases_expire().await;
    }
    assert_eq!(fixture.state_and_tries(attempt).await, (JobState::Failed, 3));
    assert_eq!(fixture.report(attempt, "c0").await.unwrap().stored, 1);
    assert_eq!(fixture.state_and_tries(attempt).await.0, JobState::Done);
}

async fn concurrent_workers_never_share_a_job(database: &Database) {
    let _first_server = with_jobs(database, 40).await;
    let mut workers = tokio::task::JoinSet::new();
    for _ in 0..3 {
        let server = Fixture::with_settings(database, settings()).await;
        workers.spawn(async move {
            let mut taken = Vec::new();
            while let Some(lease) = server.try_to_lease().await {
                taken.push(lease.commit);
            }
            taken
        });
    }
    let taken = workers.join_all().await.concat();
    assert_eq!((taken.len(), HashSet::<&String>::from_iter(&taken).len()), (40, 40));
}

async fn one_server_at_a_time_holds_a_task(database: &Database) {
    const HOUR: Duration = Duration::from_secs(3600);
    let a = Fixture::open(database).await;
    let b = Fixture::open(database).await;
    let claim = async |server: &Fixture, interval| task_leases::claim(&server.tracker, "t", interval).await.unwrap();
    let (a_won, b_won) = tokio::join!(claim(&a, Duration::ZERO), claim(&b, Duration::ZERO));
    assert_ne!(a_won, b_won);
    let (first, second) = if a_won { (a, b) } else { (b, a) };
    assert!(claim(&first, Duration::ZERO).await);

    first.outlast_a_lease();
    second.outlast_a_lease();
    assert!(claim(&second, Duration::ZERO).await);
    assert!(!claim(&first, Duration::ZERO).await);

    let failing_work = Box::pin(async { anyhow::bail!("trouble") });
    assert!(task_leases::run_exclusively(&second.tracker, "t", Duration::ZERO, failing_work).await.is_err());
    assert!(!claim(&first, HOUR).await);
    assert!(claim(&first, Duration::ZERO).await);
    assert_eq!(task_leases::last_error(&first.tracker, "t").await.unwrap().as_deref(), Some("trouble"));
}
