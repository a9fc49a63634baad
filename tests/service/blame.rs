//! A commit is blamed only when nothing else can have done it: a stale object, another branch, the toolchain, the
//! suite.

use serde_json::{Value, json};

use crate::database::{Database, on_both_databases};
use crate::harness::{ChildProcess, Server, eventually, execute, optrack, pluck};
use crate::toy_compiler::ToyProject;

on_both_databases!(a_change_of_flags_is_put_on_its_commit_although_the_build_ignored_it);

const WATCH: &str = "watch = { size-file = '1%' }";

/// Writes a build script that acts like a Makefile: it rebuilds when the source changes, but not when its own flags do.
fn with_flags(toy: &ToyProject, copies: u32) {
    let build = format!(
        "cmp -s cc.sh source.seen || {{ sed 's/:-1}}/:-{copies}}}/' cc.sh > built.sh; cp cc.sh source.seen; }}"
    );
    toy.write("repo/build.sh", &build);
    toy.write("repo/.gitignore", "built.sh\nsource.seen");
}

async fn commit_and_settle(toy: &ToyProject, server: &Server, prologue: &str) -> String {
    let hash = toy.commit(1, prologue);
    server.wait_until_idle(&hash).await;
    hash
}

async fn size_changes(server: &Server) -> Value {
    server.changes("stat=size-file").await
}

async fn a_change_of_flags_is_put_on_its_commit_although_the_build_ignored_it(database: &Database) {
    let toy = ToyProject::new();
    toy.add_settings(WATCH, "");
    with_flags(&toy, 5);
    let first = toy.commit(1, "");
    let server = Server::start_in(toy.folder(), database, &[]);
    server.wait_until_idle(&first).await;
    with_flags(&toy, 7);
    let guilty = commit_and_settle(&toy, &server, "").await;
    commit_and_settle(&toy, &server, "").await;
    assert_eq!(pluck(&server.jobs("done").await.into(), "purpose"), json!(["head", "head", "head"]));
    commit_and_settle(&toy, &server, "# A comment").await;
    let changes = size_changes(&server).await["changes"].take();
    assert_eq!([pluck(&changes, "to"), pluck(&changes, "unverified")], [json!([guilty]), json!([null])]);
    assert!((changes[0]["change"].as_f64().unwrap() - 0.4).abs() < 1e-9, "{changes}");
}

#[tokio::test]
async fn a_change_is_unverified_if_its_commit_does_not_build_cleanly() {
    let toy = ToyProject::new();
    let database = Database::sqlite();
    toy.add_settings(WATCH, "");
    let first = toy.commit(1, "");
    let server = Server::start_in(toy.folder(), &database, &[]);
    server.wait_until_idle(&first).await;
    toy.write("repo/build.sh", "test -e built.sh && cp cc.sh built.sh");
    server.wait_until_idle(&toy.commit(2, "")).await;
    assert_eq!(pluck(&size_changes(&server).await["changes"], "unverified"), json!([true]));
    assert_eq!(server.page("/p/changes").await.texts(".tag").iter().filter(|tag| *tag == "unverified").count(), 1);
}

#[tokio::test]
async fn a_branch_is_not_blamed_for_a_stale_base() {
    let toy = ToyProject::new();
    let database = Database::sqlite();
    toy.add_settings("branches = ['topic']", "");
    with_flags(&toy, 5);
    let first = toy.commit(1, "");
    let server = Server::start_in(toy.folder(), &database, &[]);
    server.wait_until_idle(&first).await;
    with_flags(&toy, 7);
    let base = commit_and_settle(&toy, &server, "").await;
    toy.git(&["checkout", "-b", "topic"]);
    toy.commit(1, "# A comment");
    eventually("the branch and its base are measured", async || server.jobs("done").await.len() == 4).await;
    server.wait_until_idle(&base).await;
    assert_eq!(server.get("compare?to=topic&stat=size-file").await["tables"][0]["geomean"]["verdict"], "unchanged");
}

#[tokio::test]
async fn what_a_branch_leaves_reaches_neither_the_tracked_branch_nor_another() {
    let toy = ToyProject::new();
    let database = Database::sqlite();
    toy.add_settings("branches = ['topic/*']", "");
    let reads_cache = r#"[ -e cache ] && set -- "$@" 9"#;
    let first = toy.commit(1, reads_cache);
    let server = Server::start_in(toy.folder(), &database, &[]);
    server.wait_until_idle(&first).await;
    for (branch, build) in [("topic/a", "touch cache; cp cc.sh built.sh"), ("topic/b", "cp cc.sh built.sh; true")] {
        toy.git(&["checkout", "-b", branch, "main"]);
        toy.write("repo/build.sh", build);
        let head = toy.commit(1, reads_cache);
        eventually("it is measured", async || server.jobs("done").await.iter().any(|job| job["commit"] == head)).await;
    }
    toy.git(&["checkout", "main"]);
    commit_and_settle(&toy, &server, reads_cache).await;
    for (to, verdict) in [("topic/a", "regressed"), ("topic/b", "unchanged"), ("main", "unchanged")] {
        let comparison = server.get(&format!("compare?to={to}&stat=size-file")).await;
        assert_eq!(comparison["tables"][0]["geomean"]["verdict"], verdict, "{to}");
    }
}

/// Measures two commits, lets `replace` alter the machine so that the outputs double, and measures an empty commit.
/// Returns what the server says has changed in the setup.
async fn after_replacing(toy: &ToyProject, prologue: &str, replace: impl Fn()) -> String {
    let hashes = [(); 2].map(|()| toy.commit(1, prologue));
    let database = Database::sqlite();
    let mut command = optrack(toy.folder());
    command.env("PATH", toy.search_path());
    let server = Server::start_as(command, &database, &[]);
    server.wait_until_idle(&hashes[1]).await;
    replace();
    commit_and_settle(toy, &server, prologue).await;
    let list = size_changes(&server).await;
    assert_eq!(list["changes"], json!([]));
    let row = server.get("compare?stat=size-file&filter=app").await["tables"][0]["rows"][0].take();
    assert_eq!([&row["verdict"], &row["to"]], [&json!("unchanged"), &json!(30.0)], "{row}");
    pluck(&list["setups"], "differs").to_string()
}

#[tokio::test]
async fn a_new_cc_is_a_new_setup_and_has_everything_built_again() {
    let toy = ToyProject::new();
    toy.script("bin/cc", "cat cc.sh");
    toy.write("repo/build.sh", "[ -e built.sh ] || cc > built.sh");
    let differs = after_replacing(&toy, "", || toy.script("bin/cc", "sed 's/:-1}/:-2}/' cc.sh")).await;
    assert_eq!(differs, r#"[["toolchain (cc) in O2"]]"#);
}

#[tokio::test]
async fn a_new_program_that_the_compiler_runs_is_a_new_setup() {
    let toy = ToyProject::new();
    toy.script("bin/helper", "echo 1");
    let differs = after_replacing(&toy, r#"set -- "$@" $(helper)"#, || toy.script("bin/helper", "echo 2")).await;
    assert_eq!(differs, r#"[["loaded (helper) in O2"]]"#);
}

#[tokio::test]
async fn a_changed_file_that_the_settings_name_is_a_new_setup() {
    let toy = ToyProject::new();
    toy.add_settings("toolchain = ['sdk/']", "");
    toy.write("sdk/include/copies", "1");
    let prologue = format!(r#"set -- "$@" $(cat '{}')"#, toy.path("sdk/include/copies").display());
    let differs = after_replacing(&toy, &prologue, || toy.write("sdk/include/copies", "2")).await;
    assert!(differs.starts_with(r#"[["toolchain ("#) && differs.contains("sdk"), "{differs}");
}

#[tokio::test]
async fn a_changed_header_beside_the_inputs_is_a_new_setup() {
    let toy = ToyProject::new();
    toy.write("suite/app/copies.h", "1");
    let prologue = r#"set -- "$@" $(cat "${1%/suite/*}/suite/app/copies.h")"#;
    let differs = after_replacing(&toy, prologue, || toy.write("suite/app/copies.h", "2")).await;
    assert!(differs.starts_with(r#"[["suite-files ("#), "{differs}");
}

#[tokio::test]
async fn a_commit_that_runs_another_program_or_installs_itself_elsewhere_is_still_blamed() {
    let toy = ToyProject::new();
    let database = Database::sqlite();
    let installed = toy.path("installed.sh").display().to_string();
    toy.replace_in_settings("{checkout}/built.sh", &installed);
    toy.write("repo/build.sh", &format!("cp cc.sh '{installed}'"));
    let hashes = [toy.commit(1, ""), toy.commit(2, "sort /dev/null")];
    let server = Server::start_in(toy.folder(), &database, &[]);
    server.wait_until_idle(&hashes[1]).await;
    let list = size_changes(&server).await;
    assert_eq!([pluck(&list["changes"], "to"), list["setups"].clone()], [json!([hashes[1]]), json!([])]);
}

#[test]
fn a_local_comparison_has_neither_a_stale_side_nor_a_longer_path() {
    let toy = ToyProject::new();
    let gate = |args: &[&str]| {
        execute(optrack(toy.folder()).args(["run", "--stat", "size-file", "--fail-above-each", "0%"]).args(args)).status
    };
    with_flags(&toy, 5);
    let old = toy.commit(1, "");
    with_flags(&toy, 7);
    let new = toy.commit(1, "");
    assert_eq!([gate(&["--base", &new, "--rev", &old]), gate(&["--base", &old, "--rev", &new])], [0, 1]);

    toy.write("repo/build.sh", "pwd -P > built-in; cp cc.sh built.sh");
    toy.commit(1, r#"cat built-in > "$2"; exit"#);
    toy.edit(1, r#"cat built-in >"$2"; exit"#);
    let comparison =
        execute(optrack(toy.folder()).args(["run", "--base", "main", "--stat", "size-file", "--format", "json"]));
    let comparison: Value = serde_json::from_str(&comparison.success()).unwrap();
    assert_eq!(comparison["tables"][0]["geomean"]["change"], 0.0);
}

#[tokio::test]
async fn new_settings_give_another_chance_only_where_they_may_help() {
    let toy = ToyProject::new();
    let database = Database::sqlite();
    toy.add_settings("branches = ['topic']", "");
    let hashes = toy.history([1, 0, 1]);
    toy.git(&["checkout", "-b", "topic"]);
    toy.commit(1, "exit 1");
    toy.git(&["checkout", "main"]);
    let mut server = Server::start_in(toy.folder(), &database, &[]);
    eventually("all is measured", async || server.jobs("done").await.len() == 3).await;
    server.wait_until_idle(&hashes[2]).await;
    toy.git(&["branch", "-D", "topic"]);
    eventually("the branch is gone", async || server.get("jobs").await["branches"] == json!([])).await;

    server.process.interrupt();
    toy.add_settings("", "timeout_seconds = 20");
    server.restart(toy.folder(), &database, &["--workers", "0"]);
    assert_eq!(pluck(&server.jobs("queued").await.into(), "commit"), json!([hashes[2]]));
    server.process.interrupt();
    toy.replace_in_settings("sh build.sh", "cp cc.sh built.sh");
    server.restart(toy.folder(), &database, &["--workers", "0"]);
    assert_eq!(pluck(&server.jobs("queued").await.into(), "commit"), json!([hashes[2], hashes[1]]));
    let _worker = ChildProcess::start(&mut server.worker(toy.folder()));
    server.wait_until_idle(&hashes[2]).await;
    assert!(server.jobs("build failed").await.is_empty());
}

#[tokio::test]
async fn neither_a_request_nor_a_branch_is_compared_across_a_stale_object() {
    let toy = ToyProject::new();
    let database = Database::sqlite();
    toy.add_settings("branches = ['topic']\nmeasure_every = 100", "");
    with_flags(&toy, 5);
    let first = toy.commit(1, "");
    let server = Server::start_in(toy.folder(), &database, &[]);
    server.wait_until_idle(&first).await;
    with_flags(&toy, 7);
    toy.git(&["checkout", "-b", "next"]);
    let unmeasured = toy.commit(1, "");
    let [_, head] = [(); 2].map(|()| toy.commit(1, ""));
    toy.git(&["branch", "--force", "main", &head]);
    server.wait_until_idle(&head).await;
    let verdict = async |to: &str| {
        server.wait_until_idle(&head).await;
        server.get(&format!("compare?to={to}&stat=size-file")).await["tables"][0]["geomean"]["verdict"].take()
    };
    toy.git(&["checkout", "-b", "topic", &unmeasured]);
    let topic = toy.commit(1, "# A comment");
    eventually("it is measured", async || server.jobs("done").await.iter().any(|job| job["commit"] == topic)).await;
    assert_eq!(verdict("topic").await, "unchanged");
    assert_eq!(server.post_to("jobs", json!({"commit": head})).await.0, 201);
    assert_eq!(verdict(&head).await, "unchanged");
    let points = server.get("series?stat=size-file&benchmark=lib").await["points"].take();
    assert_eq!(pluck(&points, "value"), json!([15.0, 21.0, 21.0, 21.0]));
}

#[tokio::test]
async fn a_compiler_that_its_build_puts_on_the_path_is_no_toolchain() {
    let toy = ToyProject::new();
    let database = Database::sqlite();
    toy.write("bin/.keep", "");
    toy.write("repo/build.sh", &format!("cp cc.sh built.sh; install cc.sh '{}'", toy.path("bin/zig").display()));
    let hashes = [1, 2].map(|copies| toy.commit(copies, ""));
    let with_path = || {
        let mut command = optrack(toy.folder());
        command.env("PATH", toy.search_path());
        command
    };
    let server = Server::start_as(with_path(), &database, &[]);
    server.wait_until_idle(&hashes[1]).await;
    assert_eq!(pluck(&server.jobs("done").await.into(), "tries"), json!([0, 0]));
    assert_eq!(pluck(&size_changes(&server).await["changes"], "to"), json!([hashes[1]]));
    toy.edit(3, "");
    assert_eq!(
        execute(with_path().args(["run", "--base", "main", "--stat", "size-file", "--fail-above", "1%"])).status,
        1
    );
}
