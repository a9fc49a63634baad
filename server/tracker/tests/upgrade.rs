//! A database with the first schema, and a row of every kind in it, opens whole.

use serde_json::json;

use super::database::{Database, on_both_databases};
use super::fixture::{Fixture, body};
use crate::db::blob::{mainline, results};
use crate::db::create_first_schema;
use crate::formats::read_runs;
use crate::model::{Attempt, CommitId, JobId, JobState, Merge, ProjectId, Results, RunId, digest};
use crate::protocol::{Overrides, ReportFlags};
use crate::tracker::auth::{self, Principal, sql::Grant};
use crate::tracker::runs::{self, Detail};
use crate::tracker::{jobs, queue};

on_both_databases!(the_first_schema_upgrades_whole);

/// Ids count from 1 in the order of insertion.
const ROWS: &str = "
    INSERT INTO projects (name, branch, polled, plan) VALUES ('p', 'main', 1, 'old');
    INSERT INTO tokens (digest, project, created) VALUES ('secret', 1, 0);
    INSERT INTO commits (project, hash, branch, sort_time)
        VALUES (1, 'c1', 'main', 1), (1, 'c2', 'main', 2), (1, 'c3', 'main', 3), (1, 'c4', 'main', 4), (1, 'c5', 'main', 5);
    INSERT INTO streams (project, config, machine) VALUES (1, 'default', 'default');
    INSERT INTO jobs (project, commit_id, state, attempt, machine, lease_until, created, log) VALUES
        (1, 1, 'done', 1, 'default', 9, 1, NULL), (1, 2, 'running', 1, 'default', 9, 1, NULL),
        (1, 3, 'build failed', 1, 'default', 9, 1, 'error'), (1, 4, 'queued', 0, NULL, NULL, 1, NULL),
        (1, 5, 'cancelled', 0, NULL, NULL, 1, 'The commit has left the branch.')";
const MAINLINE: [CommitId; 4] = [CommitId(1), CommitId(2), CommitId(3), CommitId(4)];

fn run_body(hash: &str) -> Vec<u8> {
    body(
        json!({"hash": hash}),
        json!([{"benchmark": "b", "metrics": {"size": [7, 8]}}, {"benchmark": "c", "error": "crash"}]),
    )
}

fn first_results() -> Results {
    read_runs(&run_body("c1"), &Overrides::default()).unwrap().remove(0).results
}

async fn write_first_schema(database: &Database) {
    let connection = &mut database.connect().await;
    create_first_schema(connection).await;
    sqlx::raw_sql(ROWS).execute(&mut *connection).await.unwrap();
    let run = first_results();
    let columns = Vec::from_iter(run.columns.iter().map(|(name, column)| (name, &column.rows, &column.values)));
    let submission = digest([rmp_serde::to_vec(&("{}", &run.names, columns, &run.failures)).unwrap()]);
    let inserts = [
        sqlx::query("INSERT INTO line (project, chunk, commits) VALUES (1, 0, $1)")
            .bind(mainline::pack(&MAINLINE).unwrap()),
        sqlx::query("INSERT INTO shapes (project, digest, names) VALUES (1, 'd', $1)")
            .bind(results::Shape::pack(&run).unwrap()),
        sqlx::query(
            "INSERT INTO runs (stream, commit_id, setup, shape, has_values, totals, columns)
             VALUES (1, 1, '{}', 1, 1, $1, $2)",
        )
        .bind(results::pack(&run.totals()).unwrap())
        .bind(results::pack(&run).unwrap()),
        sqlx::query("INSERT INTO submissions (run, digest) VALUES (1, $1)").bind(submission),
    ];
    for insert in inserts {
        insert.execute(&mut *connection).await.unwrap();
    }
}

async fn the_first_schema_upgrades_whole(database: &Database) {
    write_first_schema(database).await;
    let fixture = Fixture::open(database).await;
    let tracker = &fixture.tracker;
    let db = tracker.reader();
    assert_eq!(
        auth::sql::grant(db, "secret").await.unwrap(),
        Some(Grant { project: Some(ProjectId(1)), scopes: None })
    );
    assert_eq!(fixture.mainline().await.to_vec(), MAINLINE);
    assert_eq!(runs::load_all(tracker, &[RunId(1)], Detail::Files, &[]).await.unwrap()[&RunId(1)], first_results());
    let jobs = jobs::most_telling_jobs(jobs::sql::of_commits(db, &MAINLINE).await.unwrap());
    let states = [JobState::Done, JobState::Running, JobState::BuildFailed, JobState::Queued];
    assert_eq!(MAINLINE.map(|commit| jobs[&commit].state), states);
    assert_eq!(jobs[&CommitId(3)].log.as_deref(), Some("error"));
    assert_eq!(queue::sql::pending_work(db, fixture.project).await.unwrap().new_runs, 1);

    assert_eq!(fixture.submit(run_body("c1"), Merge::Append).await.unchanged, 1);
    // This worker was at its job during the upgrade.
    let attempt = Attempt { job: JobId(2), number: 1 };
    let receipt =
        queue::report_runs(tracker, Principal::OPERATOR, attempt, ReportFlags::default(), run_body("c2")).await;
    assert_eq!(receipt.unwrap().stored, 1);
    assert!(fixture.update_series().await);
    assert_eq!(fixture.values("size").await, [7.0, 7.0]);
}
