//! Metrics that a project's settings or its runs declare, and what a change of a declaration does to stored runs.

use serde_json::{Value, json};

use crate::database::{Database, on_both_databases};
use crate::harness::{Server, execute, optrack, pluck, with_field};
use crate::result_files::ResultFolder;

on_both_databases!(a_changed_declaration_rebuilds_series_and_changes, a_runs_declarations_are_kept_and_exported);

/// One benchmark of two files.
fn run(index: usize, first_file: u32) -> Value {
    let result = |file: &str, depth: u32| json!({"benchmark": "b", "file": file, "metrics": {"depth": depth}});
    json!({"commit": {"hash": format!("c{index}")}, "results": [result("x", first_file), result("y", 5)]})
}

async fn series(server: &Server) -> Value {
    server.changes("").await;
    pluck(&server.get("series?stat=depth&benchmark=b").await["points"], "value")
}

async fn a_changed_declaration_rebuilds_series_and_changes(database: &Database) {
    let folder = ResultFolder::with(&[("optrack.toml", "")]);
    let mut server = Server::start_in(&folder.path(""), database, &[]);
    server.submit(json!([run(0, 10), run(1, 10), run(2, 11)])).await;
    assert_eq!(series(&server).await, json!([15.0, 15.0, 16.0]));
    assert_eq!(server.changes("").await["changes"], json!([]));

    for (declaration, values, verdicts) in [
        ("exact = true, better = 'lower', total = 'max'", json!([10.0, 10.0, 11.0]), json!(["regressed"])),
        ("exact = true, better = 'higher'", json!([15.0, 15.0, 16.0]), json!(["improved"])),
        ("", json!([15.0, 15.0, 16.0]), json!([])),
    ] {
        server.process.interrupt();
        folder.write("optrack.toml", &format!("[projects.p.metrics]\ndepth = {{ {declaration} }}"));
        server.restart(&folder.path(""), database, &[]);
        assert_eq!(series(&server).await, values, "{declaration}");
        assert_eq!(pluck(&server.changes("").await["changes"], "verdict"), verdicts, "{declaration}");
    }
}

async fn a_runs_declarations_are_kept_and_exported(database: &Database) {
    let server = Server::start(database);
    let declaring = |run: Value, declaration: Value| with_field(run, "metrics", json!({"depth": declaration}));
    server.submit(run(0, 10)).await;
    server.submit(declaring(run(1, 11), json!({"exact": true, "better": "lower", "unit": "frames"}))).await;
    let outline = async |server: &Server, query: &str| {
        let table = server.get(&format!("compare?from=c0&to=c1{query}")).await["tables"][0].take();
        json!([table["unit"], table["geomean"]["verdict"], pluck(&server.changes("").await["changes"], "to")])
    };
    let declared = json!(["frames", "regressed", ["c1"]]);
    assert_eq!(outline(&server, "").await, declared);
    assert_eq!(outline(&server, "&declare=depth%3Dhigher").await[1], "improved");

    let (status, reply) = server.post(declaring(run(2, 1), json!({"unit": "words"}))).await;
    assert!(status == 409 && reply.to_string().contains("has this metric in frames"), "{reply}");
    let mut of_pull_request = declaring(run(3, 99), json!({"better": "higher"}));
    of_pull_request["commit"]["branch"] = json!("pull/1");
    server.submit(of_pull_request).await;
    assert_eq!(outline(&server, "").await, declared);

    let folder = ResultFolder::with(&[]);
    let other_database = Database::sqlite();
    let other = Server::start(&other_database);
    for (command, server) in [(["export", "-o", "all"].as_slice(), &server), (&["import", "all"], &other)] {
        let remote = ["--server", &server.url, "--project", "p", "--token", &server.token];
        execute(optrack(&folder.path("")).args(command).args(remote)).success();
    }
    assert_eq!(outline(&other, "").await, declared);
}

#[test]
fn a_wrong_declaration_is_refused_with_its_location() {
    let folder =
        ResultFolder::with(&[("optrack.toml", "[projects.p.metrics]\ndepth = { better = 'less' }"), ("a", "")]);
    folder.optrack("serve --listen 127.0.0.1:0").assert_error("line 2");
    folder.optrack("compare a a --declare depth=less").assert_error("\"less\" is none of lower, higher");
}
