//! The orders of events in the queue that real processes cannot be made to meet on demand.

use super::database::{Database, on_both_databases};
use super::{Request, Store, any_run, commits, open};
use crate::model::{ApiError, Attempt, AttemptFailure, ErrorCode, JobState, WorkerStatus};
use crate::protocol::{Heartbeat, ReportFlags};
use crate::store::Leased;

on_both_databases!(
    a_late_worker_is_shut_out_and_a_job_gets_three_tries,
    silence_is_forgiven_but_a_stray_heartbeat_revives_nothing,
    concurrent_workers_never_share_a_job,
    one_server_at_a_time_holds_a_task,
);

/// A store with a job for each of `count` commits.
async fn with_jobs(database: &Database, count: usize) -> (Store, i64, Vec<i64>) {
    let (store, project) = open(database).await;
    store.advance_line(project, "main", None, None, &commits("c", count)).await.unwrap();
    let line = store.line(project).await.unwrap();
    for &commit in &line {
        let request = Request { commit, base: None, config: None, machine: Some("m"), regular: &[], alive_since: 0 };
        store.request(project, &request).await.unwrap();
    }
    (store, project, line)
}

async fn try_to_lease(store: &Store, project: i64, seconds: i64) -> Option<Leased> {
    let seen = jiff::Timestamp::now();
    let worker = WorkerStatus { machine: "m".into(), worker: "w".into(), meter: None, in_server: false, seen };
    loop {
        let next = store.next_job(&[project], &worker).await.unwrap()?;
        if let Some(leased) = store.lease(next, &worker, seconds).await.unwrap() {
            return Some(leased);
        }
    }
}

async fn lease(store: &Store, project: i64, seconds: i64) -> Attempt {
    try_to_lease(store, project, seconds).await.unwrap().attempt
}

async fn a_late_worker_is_shut_out_and_a_job_gets_three_tries(database: &Database) {
    let (store, project, line) = with_jobs(database, 2).await;
    let state = async |index: usize| store.jobs(&line).await.unwrap()[&line[index]].state;

    let silent = lease(&store, project, -1).await;
    store.expire_leases().await.unwrap();
    let second = lease(&store, project, 60).await;
    store.expire_leases().await.unwrap();
    assert_eq!((second.job, second.number, state(0).await), (silent.job, 2, JobState::Running));
    let late = store.complete(project, silent, &any_run("c0"), ReportFlags::default()).await.unwrap_err();
    assert_eq!(late.downcast_ref::<ApiError>().unwrap().code, ErrorCode::Conflict);
    assert!(store.renew(project, silent, 60, &Heartbeat::default()).await.is_err());
    assert!(store.complete(project, second, &any_run("c1"), ReportFlags::default()).await.is_err());
    assert_eq!((store.heads(&line).await.unwrap().len(), state(0).await), (0, JobState::Running));
    assert_eq!(store.complete(project, second, &any_run("c0"), ReportFlags::default()).await.unwrap().stored, 1);
    assert_eq!(store.complete(project, second, &any_run("c0"), ReportFlags::default()).await.unwrap().unchanged, 1);

    store.set_back(project, lease(&store, project, 60).await, &AttemptFailure::Released { log: None }).await.unwrap();
    for expected in [JobState::Queued, JobState::Queued, JobState::Failed] {
        let attempt = lease(&store, project, 60).await;
        for _retry in 0..2 {
            store.set_back(project, attempt, &AttemptFailure::Error { log: "disk full".into() }).await.unwrap();
        }
        assert_eq!(state(1).await, expected);
    }
    assert!(try_to_lease(&store, project, 60).await.is_none());
}

async fn silence_is_forgiven_but_a_stray_heartbeat_revives_nothing(database: &Database) {
    let (store, project, _) = with_jobs(database, 1).await;
    let attempt = lease(&store, project, -1).await;
    let job = async || store.job(project, attempt.job).await.unwrap().map(|job| (job.state, job.tries)).unwrap();
    let renew = async |seconds| store.renew(project, attempt, seconds, &Heartbeat::default()).await.is_ok();
    for _ in 0..4 {
        store.expire_leases().await.unwrap();
        assert_eq!(job().await, (JobState::Queued, 1));
        assert_eq!((renew(-1).await, job().await), (true, (JobState::Running, 0)));
    }
    store.set_back(project, attempt, &AttemptFailure::Released { log: None }).await.unwrap();
    assert_eq!((renew(60).await, job().await), (false, (JobState::Queued, 0)));

    let mut last = attempt;
    for _ in 0..3 {
        last = lease(&store, project, -1).await;
        store.expire_leases().await.unwrap();
    }
    assert_eq!(job().await.0, JobState::Failed);
    assert_eq!(store.complete(project, last, &any_run("c0"), ReportFlags::default()).await.unwrap().stored, 1);
    assert_eq!(job().await.0, JobState::Done);
}

async fn concurrent_workers_never_share_a_job(database: &Database) {
    let (_store, project, _) = with_jobs(database, 40).await;
    let mut workers = tokio::task::JoinSet::new();
    for _ in 0..3 {
        let store = Store::open(&database.url).await.unwrap();
        workers.spawn(async move {
            let mut taken = Vec::new();
            while let Some(leased) = try_to_lease(&store, project, 60).await {
                taken.push(leased.commit.hash);
            }
            taken
        });
    }
    let taken = workers.join_all().await.concat();
    assert_eq!((taken.len(), std::collections::HashSet::<&String>::from_iter(&taken).len()), (40, 40));
}

async fn one_server_at_a_time_holds_a_task(database: &Database) {
    const HOUR: i64 = 3_600_000;
    let (store, _) = open(database).await;
    let claim = async |holder, lease, rest| store.claim_task("t", holder, lease, rest).await.unwrap();
    let (a, b) = tokio::join!(claim("a", HOUR, 0), claim("b", HOUR, 0));
    assert_ne!(a, b);
    let (winner, loser) = if a { ("a", "b") } else { ("b", "a") };
    assert!(claim(winner, -HOUR, 0).await && claim(loser, HOUR, 0).await && !claim(winner, HOUR, 0).await);
    store.finish_task("t", loser, Some("trouble")).await.unwrap();
    assert!(!claim(winner, HOUR, HOUR).await && claim(winner, HOUR, 0).await);
    assert_eq!(store.task_error("t").await.unwrap().as_deref(), Some("trouble"));
}
