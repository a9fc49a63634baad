//! `optrack submit` and the gate in a CI job, `optrack request`, and `lnt submit`.

use std::io::Read;
use std::process::Command;

use serde_json::{Value, json};

use crate::database::Database;
use crate::harness::{
    ChildProcess, CommandOutput, REQUEST_TIMEOUT, Server, connect, data, eventually, execute, http, optrack, pluck,
    set_timeouts,
};
use crate::toy_compiler::ToyProject;

/// A command in the toy's folder `clone`, with a result file in which the size is `size`.
fn job(toy: &ToyProject, server: &Server, clone: &str, size: u32, args: &str) -> Command {
    toy.write(&format!("{clone}/r.csv"), &format!("benchmark,size\nb,{size}\n"));
    let mut command = optrack(&toy.path(clone));
    command.env("OPTRACK_SERVER", &server.url).env("OPTRACK_PROJECT", "p").env("OPTRACK_TOKEN", &server.token);
    command.args(args.split(' ')).env("GIT_CEILING_DIRECTORIES", toy.folder());
    command
}

async fn stored(server: &Server, hash: &str) -> Value {
    server.get(&format!("runs?commit={hash}")).await[0]["commit"].clone()
}

#[tokio::test]
async fn the_commit_comes_from_git_or_the_jobs_variables() {
    let toy = ToyProject::new();
    let database = Database::sqlite();
    let hashes = toy.history([1, 2]);
    let server = Server::start(&database);
    toy.git(&["branch", "-m", "trunk"]);
    toy.git(&["checkout", "-b", "fork", &hashes[0]]);
    toy.git(&["commit", "--allow-empty", "-m", "The change"]);
    toy.git(&["checkout", "-b", "merged", "trunk"]);
    toy.git(&["merge", "--no-ff", "fork", "-m", "Merge abc into def"]);
    let merge = toy.git(&["rev-parse", "HEAD"]);
    toy.git(&["clone", "--depth=1", "--no-local", "--branch=merged", ".", "../shallow"]);
    toy.git(&["checkout", "trunk"]);

    // The pull request comes first, from a fork's branch that is named like the tracked one.
    toy.write("event.json", r#"{"pull_request": {"number": 7, "title": "Go faster"}}"#);
    let mut pull = job(&toy, &server, "shallow", 110, "submit r.csv");
    pull.env("GITHUB_SHA", &merge).env("GITHUB_REF", "refs/pull/7/merge").env("GITHUB_HEAD_REF", "trunk");
    execute(pull.env("GITHUB_EVENT_PATH", toy.path("event.json"))).success();
    let commit = stored(&server, &merge).await;
    assert_eq!([&commit["parent"], &commit["branch"], &commit["subject"]], [&hashes[1], "pull/7", "Go faster"]);

    for unknown in ["b".repeat(40), "1234".into()] {
        let mut pull = job(&toy, &server, "shallow", 110, &format!("submit r.csv --commit {unknown}"));
        execute(pull.env("GITHUB_SHA", &merge).env("GITHUB_REF", "refs/pull/7/merge")).success();
        assert_eq!(stored(&server, &unknown).await["branch"], "pull/7");
    }
    let mut tag = job(&toy, &server, "no git", 100, "submit r.csv");
    execute(tag.env("GITHUB_SHA", "c".repeat(40)).env("GITHUB_REF", "refs/tags/v1").env("GITHUB_REF_NAME", "v1"))
        .success();
    assert_eq!(stored(&server, "ccc").await["branch"], "tags/v1");

    execute(&mut job(&toy, &server, "repo", 100, "submit r.csv")).success();
    let expected = json!({"hash": hashes[1], "parent": hashes[0], "branch": "trunk", "time": "2023-11-14T22:13:21Z",
                          "author": "Ann", "subject": "Commit 1"});
    assert_eq!(stored(&server, "trunk").await, expected);
    execute(&mut job(&toy, &server, "shallow", 0, "compare HEAD --fail-above 20%")).success();
    assert_eq!(execute(&mut job(&toy, &server, "shallow", 0, "compare HEAD --fail-above 5%")).status, 1);

    execute(&mut job(&toy, &server, "no git", 100, "submit r.csv")).assert_error("--commit");
    let mut gitlab = job(&toy, &server, "no git", 100, "submit r.csv");
    let hash = "a".repeat(40);
    gitlab.env("CI_COMMIT_SHA", &hash).env("CI_COMMIT_REF_NAME", "trunk").env("CI_COMMIT_TITLE", "From GitLab");
    execute(gitlab.env("CI_COMMIT_TIMESTAMP", "2024-06-20T09:00:00+00:00")).success();
    assert_eq!(pluck(&server.get("commits").await["commits"], "subject"), json!(["From GitLab", "Commit 1"]));
}

#[tokio::test]
async fn a_short_hash_and_the_full_one_are_one_commit() {
    let toy = ToyProject::new();
    let database = Database::sqlite();
    let hashes = toy.history([1, 2, 3]);
    let server = Server::start(&database);
    let submit = |clone, args: &str| execute(&mut job(&toy, &server, clone, 100, &format!("submit {args}")));
    submit("repo", &format!("r.csv --commit {:.7}", hashes[0])).success();
    let again = submit("repo", &format!("r.csv --commit {}", hashes[0])).success();
    assert!(again.starts_with("Runs stored: 0; already there: 1."), "{again}");
    toy.write("repo/named.csv", &format!("commit,benchmark,size\n{:.9},b,1\n", hashes[1].to_uppercase()));
    submit("repo", &format!("named.csv --parent {:.8}", hashes[0])).success();
    assert_eq!(stored(&server, &hashes[1]).await["parent"], hashes[0]);
    let mut without_git = job(&toy, &server, "no git", 100, &format!("submit r.csv --commit {:.7}", hashes[2]));
    execute(without_git.env("GITHUB_SHA", &hashes[2])).success();
    assert_eq!(pluck(&server.get("commits").await["commits"], "hash"), json!([hashes[2], hashes[1], hashes[0]]));

    toy.git(&["branch", "deadbeef"]);
    let unknown = submit("repo", "r.csv --commit deadbeef");
    assert!(unknown.stderr.contains("git cannot expand deadbeef."), "{}", unknown.stderr);
    assert_eq!(stored(&server, "deadbeef").await["hash"], "deadbeef");
}

#[tokio::test]
async fn the_jobs_branch_is_taken_only_for_the_jobs_own_commit() {
    let toy = ToyProject::new();
    let database = Database::sqlite();
    let server = Server::start(&database);
    let [older, head] = toy.history([1, 2]).try_into().unwrap();
    toy.git(&["remote", "add", "upstream", "."]);
    // Each case has a commit of its own, which is checked out as CI systems do it: without a branch.
    let new_commit = |subject: &str| {
        toy.git(&["checkout", "--detach", &head]);
        toy.git(&["commit", "--allow-empty", "-m", subject]);
        toy.git(&["rev-parse", "HEAD"])
    };
    let branch_of_head = async |variables: &[(&str, &str)], event: Value| {
        toy.write("event.json", &event.to_string());
        let mut submit = job(&toy, &server, "repo", 100, "submit r.csv");
        execute(submit.envs(variables.iter().copied()).env("GITHUB_EVENT_PATH", toy.path("event.json"))).success();
        stored(&server, &toy.git(&["rev-parse", "HEAD"])).await["branch"].clone()
    };
    let on_main = |hash| [("GITHUB_SHA", hash), ("GITHUB_REF", "refs/heads/main"), ("GITHUB_REF_NAME", "main")];

    // This commit is submitted first, and its branch still does not become the tracked branch.
    let unknown = new_commit("Checked out by hand");
    assert_eq!(branch_of_head(&on_main(&head), json!({})).await, format!("detached/{unknown:.10}"));
    let comment = json!({"issue": {"number": 7, "pull_request": {}}});
    toy.git(&["checkout", "--detach", &older]);
    assert_eq!(branch_of_head(&on_main(&head), comment.clone()).await, "main");
    toy.git(&["checkout", "--detach", &head]);
    assert_eq!(branch_of_head(&on_main(&head), comment.clone()).await, "main");
    new_commit("Checked out after a comment");
    assert_eq!(branch_of_head(&on_main(&head), comment).await, "pull/7");
    new_commit("Checked out by pull_request_target");
    assert_eq!(branch_of_head(&on_main(&head), json!({"pull_request": {"number": 8}})).await, "pull/8");

    let fork = new_commit("On a fork's branch that is named like ours");
    toy.git(&["checkout", "-B", "main"]);
    let follows = json!({"workflow_run": {"event": "pull_request", "head_sha": fork, "head_branch": "main"}});
    assert_eq!(branch_of_head(&on_main(&head), follows).await, format!("detached/{fork:.10}"));
    let pushed = new_commit("Pushed");
    let follows = json!({"workflow_run": {"event": "push", "head_sha": pushed, "head_branch": "topic"}});
    assert_eq!(branch_of_head(&on_main(&head), follows).await, "topic");

    for (name, branch) in [
        ("origin/perf/x", "perf/x"),
        ("refs/remotes/upstream/y", "y"),
        ("refs/heads/z", "z"),
        ("perf/w", "perf/w"),
        ("refs/tags/v1", "tags/v1"),
    ] {
        let hash = new_commit(name);
        assert_eq!(branch_of_head(&[("GIT_COMMIT", &hash), ("GIT_BRANCH", name)], Value::Null).await, branch);
    }
    new_commit("Jenkins names no commit");
    assert_eq!(branch_of_head(&[("GIT_BRANCH", "origin/v")], Value::Null).await, "v");

    let merged = new_commit("The merge of a pull request");
    let closed = json!({"action": "closed", "pull_request": {"number": 9, "merged": true, "title": "Go faster"}});
    assert_eq!(branch_of_head(&on_main(&merged), closed).await, "main");
    assert_eq!(pluck(&server.get("commits").await["commits"], "hash"), json!([merged, head, older]));
}

#[tokio::test]
async fn the_gate_names_the_commits_that_it_steps_over_and_never_passes_without_a_base() {
    let toy = ToyProject::new();
    let database = Database::sqlite();
    let hashes = toy.history([1; 4]);
    let server = Server::start(&database);
    execute(&mut job(&toy, &server, "repo", 100, "submit r.csv --commit HEAD~3")).success();
    execute(&mut job(&toy, &server, "repo", 0, "compare HEAD~3 --fail-above 1%")).assert_error("no ancestor");
    let names_the_rest = |finished: CommandOutput, nearest: usize| {
        let between = Vec::from_iter(hashes[1..=nearest].iter().rev().map(|hash| &hash[..10])).join(", ");
        assert!(
            finished.status == 1 && finished.stderr.contains(&format!("may be the cause: {between}.")),
            "{}",
            finished.stderr
        );
    };
    execute(&mut job(&toy, &server, "repo", 110, "submit r.csv")).success();
    names_the_rest(execute(&mut job(&toy, &server, "repo", 0, "compare HEAD --fail-above 1%")), 2);
    assert_eq!(server.get("compare").await["between"], json!([hashes[2]]));
    execute(&mut job(&toy, &server, "repo", 0, "compare HEAD~1 HEAD --fail-above 1%")).assert_error("names no commit");

    // The server has never heard of this commit's parent.
    toy.git(&["checkout", "-b", "topic", &hashes[1]]);
    toy.commit(2, "");
    execute(&mut job(&toy, &server, "repo", 110, "submit r.csv")).success();
    names_the_rest(execute(&mut job(&toy, &server, "repo", 0, "compare HEAD --fail-above 1%")), 1);
}

#[tokio::test]
async fn the_gate_takes_neither_a_dropped_commit_nor_one_without_the_config_for_a_base() {
    let toy = ToyProject::new();
    let database = Database::sqlite();
    let hashes = toy.history([1; 2]);
    let server = Server::start(&database);
    let optrack = |size, args: &str| execute(&mut job(&toy, &server, "repo", size, args));
    optrack(200, "submit r.csv").success();
    toy.git(&["reset", "--hard", &hashes[0]]);
    toy.commit(2, "");
    toy.commit(3, "");
    optrack(200, "submit r.csv").success();
    optrack(0, "compare HEAD --fail-above 1%").assert_error("no ancestor");
    optrack(100, "submit r.csv --commit HEAD~2").success();
    assert_eq!(optrack(0, "compare HEAD --fail-above 1%").status, 1);

    optrack(100, "submit r.csv --config O3 --commit HEAD~2").success();
    optrack(200, "submit r.csv --commit HEAD~1").success();
    optrack(200, "submit r.csv --config O3").success();
    optrack(0, "compare HEAD --fail-above 1%").assert_error("cannot judge O3, which the old side lacks");
    optrack(0, "compare HEAD --fail-above 1% --allow-missing").success();
    assert_eq!(optrack(0, "compare HEAD --fail-above 1% --config O3").status, 1);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_submission_whose_answer_is_lost_is_sent_again_and_stored_once() {
    let toy = ToyProject::new();
    let database = Database::sqlite();
    let server = Server::start(&database);
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let inner = server.url.clone();
    let proxy = format!("http://{}", listener.local_addr().unwrap());
    // On Linux, the read timeout of a listening socket also limits `accept`.
    socket2::SockRef::from(&listener).set_read_timeout(Some(REQUEST_TIMEOUT)).unwrap();
    std::thread::spawn(move || {
        for is_answered in [false, true] {
            let (client, _) = listener.accept().unwrap();
            set_timeouts(&client);
            let mut inner = connect(&inner).unwrap();
            let mut from = client.try_clone().unwrap();
            let mut to = inner.try_clone().unwrap();
            std::thread::spawn(move || std::io::copy(&mut from, &mut to));
            if is_answered {
                _ = std::io::copy(&mut inner, &mut &client);
            } else {
                inner.read_exact(&mut [0]).unwrap();
                client.shutdown(std::net::Shutdown::Both).unwrap();
            }
        }
    });
    let said =
        execute(&mut job(&toy, &server, "job", 5, &format!("submit r.csv --commit a --server {proxy}"))).success();
    assert!(said.starts_with("Runs stored: 0; already there: 1."), "{said}");
    assert_eq!(server.get("runs?commit=a").await[0]["results"][0]["metrics"]["size"], 5);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_requested_measurement_is_waited_for_with_its_base() {
    let toy = ToyProject::new();
    let database = Database::sqlite();
    toy.add_settings("backfill = 1", "");
    let hashes = toy.history([2, 2]);
    toy.git(&["checkout", "-b", "topic", &hashes[0]]);
    toy.commit(3, "");
    let server = Server::start_in(toy.folder(), &database, &["--workers", "0"]);
    server.wait_for_head(&hashes[1]).await;
    assert!(execute(&mut job(&toy, &server, "job", 0, "request topic")).success().contains("number 1 in the queue"));
    let gate = "compare topic -m size-file --fail-above 1% --wait";
    execute(&mut job(&toy, &server, "job", 0, &format!("{gate}=0"))).assert_error("gave up after 0 s: job");
    let _worker = ChildProcess::start(&mut server.worker(toy.folder()));
    let judged = execute(&mut job(&toy, &server, "job", 0, gate));
    assert!(judged.status == 1 && judged.stderr.contains("50.00% worse"), "{}", judged.stderr);

    toy.write("repo/build.sh", "exit 1");
    toy.commit(3, "");
    execute(&mut job(&toy, &server, "job", 0, "request topic --wait")).assert_error("`build failed`");
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs lnt and ../shared/data"]
async fn lnts_own_client_submits_and_its_token_stays_out_of_the_log() {
    let toy = ToyProject::new();
    let database = Database::sqlite();
    let mut command = optrack(&toy.path("repo"));
    command.stderr(std::fs::File::create(toy.path("log")).unwrap());
    let server = Server::start_as(command, &database, &[]);
    let submit = |token: &str, file: &std::path::Path, args: &[&str]| {
        let url = format!("{}/api/v1/projects/p/lnt?token={token}", server.url);
        execute(Command::new("lnt").env("no_proxy", "*").args(["submit", &url]).arg(file).args(args))
    };
    let [first, second] = ["lnt-v1.json", "lnt-v2.json"].map(|name| data().join("formats").join(name));
    let page = submit(&server.token, &first, &[]).success();
    assert_eq!(http().get(page.trim()).send().await.unwrap().status(), 200);
    assert!(submit(&server.token, &second, &["--verbose"]).success().contains("Import succeeded"));
    let mut report: Value = serde_json::from_slice(&std::fs::read(second).unwrap()).unwrap();
    report["tests"] = json!([{"name": "t", "execution_time": 2.5}]);
    toy.write("other.json", &report.to_string());
    let refused = submit(&server.token, &toy.path("other.json"), &["--merge", "reject"]);
    assert!(refused.status == 1 && refused.stderr.contains("other values"), "{}", refused.stderr);
    submit(&server.token, &toy.path("other.json"), &[]).success();
    let revision = report["run"]["llvm_project_revision"].as_str().unwrap();
    let results = &server.get(&format!("runs?commit={revision}")).await[0]["results"];
    assert_eq!(*results, json!([{"benchmark": "t", "metrics": {"execution_time": 2.5}}]));

    let wrong = format!("{}0", server.token);
    assert!(submit(&wrong, &first, &[]).stderr.contains("the token is not valid"));
    eventually("the runs are analysed", async || server.get("changes").await["pending"] == 0).await;
    assert!(!toy.read("log").contains(&server.token));
}
