//! Runs of the size that a release clang with statistics gives, and replies that must not take the server's memory.

use std::time::Instant;

use serde_json::{Value, json};

use crate::database::{Database, on_both_databases};
use crate::harness::{COMMAND_TIMEOUT, Server, execute, optrack, pluck};
use crate::toy_compiler::ToyProject;

on_both_databases!(wide_runs_have_their_series_and_changes, names_that_come_and_go_keep_their_series);

#[tokio::test]
async fn a_job_beyond_the_limit_of_a_body_is_stored_once_and_moves_to_another_database() {
    let toy = ToyProject::new();
    let database = Database::sqlite();
    for index in 0..172 {
        toy.write(&format!("suite/many/{index}.c"), "x");
    }
    let counters = (0..1500).map(|index| (format!("{}.NumThings{index}", "pass".repeat(30)), json!(index)));
    toy.write("repo/stats.json", &Value::from_iter(counters).to_string());
    let settings = toy.read("optrack.toml");
    toy.write(
        "optrack.toml",
        &(settings.clone() + &settings[settings.find("[projects.p.configs").unwrap()..].replace("O2", "O3")),
    );
    let hash = toy.commit(1, r#"cp stats.json "$3"; cp "$1" "$2"; exit"#);
    let server = Server::start_in(toy.folder(), &database, &[]);
    server.wait_until_idle(&hash).await;
    assert_eq!(pluck(&server.jobs("done").await.into(), "tries"), json!([0]));
    let (_, runs) = server.api(&format!("runs?commit={hash}")).await;
    assert!(runs.len() > 64 << 20);
    assert_eq!(std::fs::read_dir(toy.path(".optrack/worker-000/.outbox")).unwrap().count(), 0);

    let other_database = Database::sqlite();
    let other = Server::start(&other_database);
    execute(optrack(toy.folder()).args(["export", "--project", "p", "--server", &server.url, "-o", "export"]))
        .success();
    let import = ["import", "export", "--project", "p", "--server", &other.url, "--token", &other.token];
    execute(optrack(toy.folder()).args(import)).success();
    assert!(other.api(&format!("runs?commit={hash}")).await.1 == runs);
}

/// Each of 260 benchmarks has its own time and size, and one in ten of 200 counters.
fn wide_run(commit: usize) -> Value {
    let result = |benchmark: usize| {
        let value = |counter| if commit >= 2 && counter == 3 { 2 } else { 1 };
        let counters =
            (benchmark % 10..200).step_by(10).map(|counter| (format!("p.Num{counter}"), json!(value(counter))));
        let size = ("size".into(), json!(if commit >= 1 && benchmark == 0 { 11 } else { 10 }));
        json!({"benchmark": format!("b{benchmark:03}"), "metrics": Value::from_iter(counters.chain([size]))})
    };
    let commit = json!({"hash": format!("c{commit}"), "time": format!("2024-01-01T00:00:{commit:02}Z")});
    json!({"commit": commit, "results": Value::from_iter((0..260).map(result))})
}

async fn wide_runs_have_their_series_and_changes(database: &Database) {
    let server = Server::start(database);
    server.submit(Value::from_iter((0..11).map(wide_run))).await;
    server.changes("").await;
    server.submit(wide_run(11)).await;
    let changes = server.changes("").await["changes"].take();
    assert_eq!([pluck(&changes, "stat"), pluck(&changes, "to")], [json!(["p.Num3", "size"]), json!(["c2", "c1"])]);
    for (query, values) in [
        ("p.Num3&benchmark=b013", [1.0, 1.0, 2.0]),
        ("p.Num3&benchmark=b000", [0.0; 3]),
        ("size&benchmark=b000", [10.0, 11.0, 11.0]),
    ] {
        let points = pluck(&server.get(&format!("series?stat={query}")).await["points"], "value");
        assert_eq!(
            (points.as_array().unwrap().len(), &points.as_array().unwrap()[..3]),
            (12, &values.map(Value::from)[..])
        );
    }
    let cells = server.page("/p?stat=p.Num3").await.texts("td");
    assert!(cells.iter().any(|cell| cell.contains("100.0")), "{cells:?}");
    assert!(server.page("/p/graphs?stat=p.Num3&benchmark=b013").await.texts("figure").len() == 1);
    let series =
        sqlx::query_scalar::<_, i64>("SELECT COUNT(*) FROM series").fetch_one(&mut database.connect().await).await;
    assert!(series.unwrap() < 300);

    let mut page = server.page("/p/compare?from=c1&to=c2&stat=*").await;
    let mut tables = 0;
    let start = Instant::now();
    while let [link] = &page.texts("a[rel=next]")[..] {
        assert!(start.elapsed() < COMMAND_TIMEOUT, "the pages never end");
        tables += page.texts(".result").len();
        page = server.follow(&page, "a[rel=next]", link).await;
    }
    assert!(tables > 0 && tables + page.texts(".result").len() == 201);
}

async fn names_that_come_and_go_keep_their_series(database: &Database) {
    let server = Server::start(database);
    for commit in 0..8 {
        let results = [format!("only{commit}"), format!("alone{commit}"), "steady".into()];
        let results = results.map(|name| json!({"benchmark": name, "metrics": {"size": commit, "p.N": 1}}));
        let commit = json!({"hash": format!("c{commit}"), "time": format!("2024-01-01T00:00:0{commit}Z")});
        server.submit(json!({"commit": commit, "results": results})).await;
        server.changes("").await;
    }
    let values =
        async |name: &str| pluck(&server.get(&format!("series?stat=size&benchmark={name}")).await["points"], "value");
    assert_eq!(
        [values("steady").await, values("only3").await],
        [Value::from_iter((0..8).map(f64::from)), json!([3.0])]
    );
}

#[tokio::test]
async fn a_stream_that_cannot_be_analysed_holds_up_no_other() {
    let database = Database::sqlite();
    let server = Server::start(&database);
    let run = |config: &str, hash: &str, size: u32| json!({"commit": {"hash": hash}, "config": config, "results": [{"benchmark": "b", "metrics": {"size": size}}]});
    server.submit(json!([run("first", "a", 1), run("second", "a", 1)])).await;
    server.changes("").await;
    let damage = sqlx::query("UPDATE runs SET setup = 'no JSON', analysed = 0, unexamined = 1 WHERE id = 1");
    damage.execute(&mut database.connect().await).await.unwrap();
    server.submit(run("second", "b", 2)).await;
    let is_found = async || {
        let count = sqlx::query_scalar::<_, i64>("SELECT COUNT(*) FROM changes");
        count.fetch_one(&mut database.connect().await).await.unwrap() == 1
    };
    crate::harness::eventually("the other stream's change is found", is_found).await;
}

#[tokio::test]
async fn a_huge_function_is_not_diffed_but_downloads_whole() {
    let toy = ToyProject::new();
    let database = Database::sqlite();
    let compiler = |opcode| {
        format!(r#"(echo 'define void @f() {{'; seq -f '  %%%g = {opcode} i32 1, 2' 150000; echo '}}') > "$2"; exit"#)
    };
    let [old, new] = ["add", "sub"].map(|opcode| toy.commit(1, &compiler(opcode)));
    let server = Server::start_in(toy.folder(), &database, &[]);
    server.wait_until_idle(&new).await;
    let file = format!("from={old}&to={new}&benchmark=lib&file=lib.c");
    let diff = server.page(&format!("/p/diff?{file}&function=f")).await;
    assert!(diff.texts("main")[0].contains("download the two outputs"));
    let link = server.page(&format!("/p/file?{file}")).await.links("a[href*=digest]").remove(0);
    let here = url::Url::parse(&format!("{}/p/file", server.url)).unwrap();
    let (_, output) = crate::harness::fetch(here.join(&link).unwrap().as_str()).await;
    assert_eq!((output.lines().count(), output.lines().last()), (150_002, Some("}")));
}
