//! What the release a018868 stored opens whole. `tests/fixtures/a018868` has, for each database, a dump after a server
//! of that release had measured five commits, that release's export of it, and the tokens in it.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::database::{Database, on_both_databases};
use crate::harness::{Server, execute, optrack, pluck, with_field};

on_both_databases!(its_database_opens_whole, its_export_is_imported_whole);

fn fixture(database: &Database, suffix: &str) -> PathBuf {
    let engine = database.url.split(':').next().unwrap();
    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/fixtures/a018868/{engine}{suffix}"))
}

fn read(path: PathBuf) -> String {
    std::fs::read_to_string(path).unwrap()
}

fn assert_exports_the_same(database: &Database) {
    let exported = execute(optrack(Path::new("/")).args(["export", "--project", "p", "--database", &database.url]));
    let expected = read(fixture(database, ".jsonl")).replacen(r#""format":1"#, r#""format":2"#, 1);
    assert_eq!(Vec::from_iter(exported.success().lines()), Vec::from_iter(expected.lines()));
}

async fn its_database_opens_whole(database: &Database) {
    let dump = read(fixture(database, ".sql"));
    // SQLite's dump has the tables by name, so a row may come before the one that it refers to.
    let preamble = if database.url.starts_with("sqlite") { "PRAGMA foreign_keys = OFF;" } else { "" };
    sqlx::raw_sql(sqlx::AssertSqlSafe(format!("{preamble}{dump}")))
        .execute(&mut database.connect().await)
        .await
        .unwrap();
    assert_exports_the_same(database);

    let server = Server::start(database);
    let changes = server.changes("stat=size-file").await["changes"].take();
    assert_eq!([pluck(&changes, "subject"), pluck(&changes, "change")], [json!(["Copy twice"]), json!([1.0])]);
    let tokens: Value = serde_json::from_str(&read(fixture(database, "-tokens.json"))).unwrap();
    for (name, status) in [("usual", 204), ("reader", 401)] {
        assert_eq!(server.post_as(tokens[name].as_str().unwrap(), "leases", json!({"machine": "m"})).await.0, status);
    }

    // A run that records its toolchain is compared with those that do not.
    let mut run = server.get(&format!("runs?commit={}", changes[0]["to"].as_str().unwrap())).await[0].take();
    run["setup"] = with_field(run["setup"].take(), "toolchain", json!("cc=1"));
    server.submit(with_field(run, "commit", json!({"hash": "later", "branch": "topic"}))).await;
    let from = changes[0]["from"].as_str().unwrap();
    let comparison = server.get(&format!("compare?from={from}&to=later&stat=size-file")).await;
    assert_eq!(comparison["tables"][0]["geomean"]["verdict"], "regressed");
}

async fn its_export_is_imported_whole(database: &Database) {
    let import = ["import", "--with-tokens", "--project", "p", "--database", &database.url];
    execute(optrack(Path::new("/")).args(import).arg(fixture(database, ".jsonl"))).success();
    assert_exports_the_same(database);
}
