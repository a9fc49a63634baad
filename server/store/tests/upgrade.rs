//! A database with the first schema, and a row of every kind in it, opens whole.

use serde_json::json;
use sqlx::migrate::Migrator;

use super::database::{Database, on_both_databases};
use super::{Grant, Part, Store, blob, dialect, packing, values};
use crate::formats::read_runs;
use crate::model::{JobState, Merge, Run, digest};
use crate::protocol::Overrides;
use crate::store::Encoder;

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

fn run(hash: &str) -> Run {
    let results = json!([{"benchmark": "b", "metrics": {"size": [7, 8]}}, {"benchmark": "c", "error": "crash"}]);
    let body = json!({"commit": {"hash": hash}, "results": results}).to_string();
    read_runs(body.as_bytes(), &Overrides::default()).unwrap().remove(0)
}

async fn write_first_schema(database: &Database) {
    let all =
        if database.url.starts_with("sqlite") { &dialect::SQLITE_MIGRATIONS } else { &dialect::POSTGRES_MIGRATIONS };
    let connection = &mut database.connect().await;
    Migrator::with_migrations(all.iter().take(1).cloned().collect()).run(&mut *connection).await.unwrap();
    sqlx::raw_sql(ROWS).execute(&mut *connection).await.unwrap();
    let results = run("c1").results;
    let columns: Vec<_> = results.columns.iter().map(|(name, column)| (name, &column.rows, &column.values)).collect();
    let sent = digest([rmp_serde::to_vec(&("{}", &results.names, columns, &results.failures)).unwrap()]);
    let inserts = [
        sqlx::query("INSERT INTO line (project, chunk, commits) VALUES (1, 0, $1)")
            .bind(blob::join(&[super::numbers::pack_ids(&[1_i64, 2, 3, 4]).unwrap()]).unwrap()),
        sqlx::query("INSERT INTO shapes (project, digest, names) VALUES (1, 'd', $1)").bind(packing::Shape::pack(&results).unwrap()),
        sqlx::query("INSERT INTO runs (stream, commit_id, setup, shape, has_values, totals, columns) VALUES (1, 1, '{}', 1, 1, $1, $2)")
            .bind(packing::pack(&results.totals()).unwrap())
            .bind(packing::pack(&results).unwrap()),
        sqlx::query("INSERT INTO submissions (run, digest) VALUES (1, $1)").bind(sent),
    ];
    for insert in inserts {
        insert.execute(&mut *connection).await.unwrap();
    }
}

async fn the_first_schema_upgrades_whole(database: &Database) {
    write_first_schema(database).await;
    let store = Store::open(&database.url).await.unwrap();
    assert_eq!(store.grant("secret").await.unwrap(), Some((Grant::Project(1), None)));
    assert_eq!(store.line(1).await.unwrap(), [1, 2, 3, 4]);
    assert_eq!(store.results(&[1], Part::Files, &[]).await.unwrap()[&1], run("c1").results);
    let jobs = store.jobs(&[1, 2, 3, 4]).await.unwrap();
    let states = [JobState::Done, JobState::Running, JobState::BuildFailed, JobState::Queued];
    assert_eq!(([1, 2, 3, 4].map(|commit| jobs[&commit].state), jobs[&3].log.as_deref()), (states, Some("error")));
    assert_eq!(store.outstanding(1).await.unwrap().new_runs, 1);

    let encoded = |hash| [Encoder::default().encode(run(hash)).unwrap()];
    assert_eq!(store.submit(1, &encoded("c1"), Merge::Append).await.unwrap().unchanged, 1);
    // A worker that was at its job during the upgrade.
    assert_eq!(
        store
            .complete(1, crate::model::Attempt { job: 2, number: 1 }, &encoded("c2"), Default::default())
            .await
            .unwrap()
            .stored,
        1
    );
    assert!(super::fold(&store).await);
    assert_eq!(values(&store, 1, "size").await, [7.0, 7.0]);
}
