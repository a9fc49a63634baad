//! Stored data across versions, backups and damage.

use std::path::Path;

use serde_json::json;

use crate::database::{Database, on_both_databases};
use crate::harness::{Server, create_token, eventually, execute, optrack, pluck, run};

on_both_databases!(
    a_database_of_format_1_opens_whole,
    a_newer_versions_database_is_refused_untouched,
    a_damaged_run_is_named_and_takes_no_other_page_down
);

/// The fixtures were written by the first release, and are never to be written again.
async fn a_database_of_format_1_opens_whole(database: &Database) {
    match database.url.strip_prefix("sqlite://") {
        Some(file) => std::fs::write(file, include_bytes!("../fixtures/format-1.db")).unwrap(),
        None => drop(
            sqlx::raw_sql(include_str!("../fixtures/format-1.sql"))
                .execute(&mut database.connect().await)
                .await
                .unwrap(),
        ),
    }
    let server = Server::start(database);
    let commits = server.get("commits").await;
    assert_eq!(pluck(&commits["commits"], "subject"), json!(["Copy twice", "Break the build", "Copy once"]));
    assert_eq!(commits["commits"][1]["reason"], "build failed");
    assert!(server.jobs("build failed").await[0]["log"].as_str().unwrap().ends_with("broken"));
    let branch = server.get("compare?to=perf/x&stat=size-file&details=1").await;
    assert_eq!(branch["tables"][0]["geomean"]["change"].as_f64().map(|change| (change * 1e6).round()), Some(500_000.0));
    eventually("all is analysed", async || server.get("changes").await["pending"] == 0).await;
    let changes = server.get("changes?stat=size-file").await;
    assert_eq!(
        (pluck(&changes["changes"], "subject"), &changes["changes"][0]["between"]),
        (json!(["Copy twice"]), &json!(1))
    );
    assert_eq!(
        pluck(&server.get("series?stat=cc.NumCopies&benchmark=app").await["points"], "value"),
        json!([1.0, 2.0])
    );

    let metrics = json!({"task-clock": [812.4, 809.9], "size": 100, "p.N": 9007199254740992_u64});
    let first = json!({
        "commit": {"hash": "r1", "branch": "main", "time": "2024-06-20T09:00:00Z", "subject": "Première"},
        "config": "O3", "machine": "m", "setup": {"cpu": "x"},
        "results": [{"benchmark": "b", "file": "f.c", "metrics": metrics}, {"benchmark": "c", "error": "Segmentation fault"}],
    });
    assert_eq!(
        serde_json::from_str::<serde_json::Value>(&server.api("../ci/runs?commit=r1").await.1).unwrap()[0],
        first
    );
    assert!(server.page("/ci/commit?hash=r3").await.texts("main")[0].contains("A backup was running."));
    assert_eq!(server.post_as("optrack_fixture", "projects/ci/runs", &first).await.0, 200);
    assert_eq!(
        server.post_as("optrack_fixture", "projects/ci/runs", run(json!("r4"), json!({"size": 1}))).await.0,
        201
    );
    assert_eq!(server.post_as("optrack_worker_fixture", "projects/p/runs", &first).await.0, 401);
    assert_eq!(server.post_as("optrack_worker_fixture", "leases", json!({"machine": "m"})).await.0, 204);
}

async fn a_newer_versions_database_is_refused_untouched(database: &Database) {
    create_token(database, "p");
    let mut connection = database.connect().await;
    let upgrade = sqlx::raw_sql("UPDATE _sqlx_migrations SET version = 9999 WHERE version = 3");
    upgrade.execute(&mut connection).await.unwrap();
    sqlx::Connection::close(connection).await.unwrap();
    let bytes = || database.url.strip_prefix("sqlite://").map(|file| std::fs::read(file).unwrap());
    let before = bytes();
    for command in ["serve --listen 127.0.0.1:0", "token create --project q", "export --project p"] {
        let refused = execute(optrack(Path::new("/")).args(command.split(' ')).args(["--database", &database.url]));
        refused.assert_error("a newer version of optrack has upgraded it, to schema 9999");
    }
    let count = sqlx::query_scalar(
        "SELECT (SELECT COUNT(*) FROM projects) + (SELECT COUNT(*) FROM _sqlx_migrations WHERE version = 3)",
    );
    assert_eq!(count.fetch_one(&mut database.connect().await).await.ok(), Some(1_i64));
    assert!(bytes() == before);
}

async fn a_damaged_run_is_named_and_takes_no_other_page_down(database: &Database) {
    let server = Server::start(database);
    let sent = |number: u32| run(json!(format!("c{number}")), json!({"cycles": 1000 + number % 3}));
    server.submit((1..=20).map(sent).collect()).await;
    server.wait_until_idle("c20").await;
    let connection = &mut database.connect().await;
    let mut bytes: Vec<u8> =
        sqlx::query_scalar("SELECT columns FROM runs WHERE id = 15").fetch_one(&mut *connection).await.unwrap();
    bytes[12] ^= 1;
    for (id, analysed) in [(15_i64, 1_i64), (5, 0)] {
        let damage =
            sqlx::query("UPDATE runs SET columns = $1, totals = $1, analysed = $3, unexamined = 1 WHERE id = $2");
        damage.bind(&bytes).bind(id).bind(analysed).execute(&mut *connection).await.unwrap();
    }
    for page in ["", "/graphs", "/changes", "/compare", "/compare?from=c16&to=c17&details=1", "/commit?hash=c15"] {
        assert_eq!(server.page(&format!("/p{page}")).await.status, 200, "{page}");
    }
    let named = "run of c15 in default is damaged (the blob's checksum is wrong)";
    assert!(server.page("/p/commit?hash=c15").await.texts(".notice")[0].contains(named));
    let export = || execute(optrack(Path::new("/")).args(["export", "--project", "p", "--server", &server.url]));
    export().assert_error("is damaged");
    for route in ["compare?to=c15", "compare?to=c16", "runs?commit=c15"] {
        let (status, reply) = server.api(route).await;
        assert!(status == 500 && reply.contains(named), "{route}: {reply}");
    }
    server.submit(sent(21)).await;
    server.wait_until_idle("c21").await;

    assert_eq!(server.post_to("runs?merge=replace", sent(15)).await.0, 201);
    assert_eq!(server.post_to("runs/invalidate", json!({"commit": "c5"})).await.0, 200);
    assert_eq!(server.get("compare?to=c16").await["from"], "c15");
    assert_eq!(export().success().matches("stored_run").count(), 20);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_backup_of_a_live_database_holds_every_run_that_was_acknowledged_before() {
    let database = Database::sqlite();
    let folder = tempfile::TempDir::new().unwrap();
    let server = Server::start(&database);
    let submit = async |number: usize| server.submit(run(json!(format!("c{number}")), json!({"size": number}))).await;
    for number in 0..20 {
        submit(number).await;
    }
    let backup = |url: &str| {
        let mut command = optrack(folder.path());
        command.args(["backup", "it's a copy.db", "--database", url]);
        tokio::task::spawn_blocking(move || execute(&mut command))
    };
    backup("postgres://secret@host/db").await.unwrap().assert_error("pg_dump");
    let copying = backup(&database.url);
    // The command has a deadline, so this loop ends.
    let mut number = 20;
    while !copying.is_finished() {
        submit(number).await;
        number += 1;
    }
    copying.await.unwrap().success();
    backup(&database.url).await.unwrap().assert_error("it exists");

    let copy = Server::start(&Database::at(format!("sqlite://{}/it's a copy.db", folder.path().display())));
    let values = pluck(&copy.get("series?stat=size&benchmark=b").await["points"], "value");
    let count = copy.get("commits?limit=100000").await["commits"].as_array().unwrap().len();
    assert!(count >= 20 && values == json!(Vec::from_iter((0..count).map(|number| number as f64))), "{values}");
}

#[test]
fn a_command_that_adds_nothing_makes_no_database_of_a_mistyped_path() {
    let folder = tempfile::TempDir::new().unwrap();
    for command in ["backup copy.db", "export --project p -o p.jsonl", "token list", "token revoke 1"] {
        execute(optrack(folder.path()).args(command.split(' ')).args(["--database", "sqlite://none.db"]))
            .assert_error("there is no database none.db");
        assert_eq!(folder.path().read_dir().unwrap().count(), 0, "{command}");
    }
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn postgres_knows_after_an_import_that_no_run_waits() {
    let database = Database::postgres().await;
    let server = Server::start(&database);
    let mut connection = database.connect().await;
    sqlx::query("ALTER TABLE runs SET (autovacuum_enabled = off)").execute(&mut connection).await.unwrap();
    server.submit((0..5000).map(|index| run(json!(format!("c{index}")), json!({"size": 1}))).collect()).await;
    eventually("the planner's statistics say so", async || {
        let query = sqlx::query_scalar::<_, String>(
            "SELECT most_common_vals::text FROM pg_stats
             WHERE schemaname = current_schema() AND tablename = 'runs' AND attname IN ('analysed', 'unexamined') ORDER BY attname",
        );
        query.fetch_all(&mut database.connect().await).await.unwrap() == ["{1}", "{0}"]
    })
    .await;
}
