//! From a commit to its results: poller, queue and worker, and `optrack run`.

use serde_json::{Value, json};

use crate::database::{Database, on_both_databases};
use crate::harness::{Server, create_token, eventually, execute, optrack, pluck, run, with_field};
use crate::toy_compiler::ToyProject;

on_both_databases!(
    every_commit_is_measured_in_gits_order,
    any_worker_can_speak_the_protocol,
    a_corrected_command_is_measured_again,
    a_clash_with_a_submitted_run_costs_no_other_config
);

async fn series(server: &Server, query: &str) -> Value {
    pluck(&server.get(&format!("series?{query}")).await["points"], "value")
}

async fn every_commit_is_measured_in_gits_order(database: &Database) {
    let toy = ToyProject::new();
    let first = toy.commit(1, "");
    let second = toy.commit(2, "");
    let server = Server::start_in(toy.folder(), database, &[]);
    server.wait_until_idle(&second).await;
    let comparison = server.get("compare?to=main&details=1&stat=size-file&stat=cc.*").await;
    assert_eq!(comparison["from"], first);
    assert_eq!(pluck(&comparison["tables"][0]["rows"], "to"), json!([30.0, 6.0]));
    assert_eq!(pluck(&comparison["tables"][0]["rows"][0]["files"], "file"), json!(["main.c", "sub dir/it's.c"]));
    assert_eq!(pluck(&comparison["tables"][1]["rows"], "to"), json!([4.0, 2.0]));

    toy.git(&["checkout", "-b", "topic"]);
    toy.commit(7, "");
    toy.commit(3, "");
    toy.git(&["checkout", "main"]);
    toy.git(&["merge", "--no-ff", "topic", "-m", "Merge"]);
    server.wait_until_idle(&toy.git(&["rev-parse", "HEAD"])).await;
    assert_eq!(series(&server, "stat=cc.NumCopies&benchmark=lib").await, json!([1.0, 2.0, 3.0]));

    toy.git(&["reset", "--hard", &first]);
    server.wait_until_idle(&toy.commit(4, "")).await;
    assert_eq!(series(&server, "stat=size-file&benchmark=app&file=main.c").await, json!([10.0, 40.0]));
}

#[tokio::test]
async fn a_crash_or_a_hang_fails_one_file_and_is_no_speed_up() {
    let toy = ToyProject::new();
    let database = Database::sqlite();
    toy.add_settings("", "timeout_seconds = 3");
    let good = toy.commit(1, "");
    let crash = "echo 'Assertion <x> failed' >&2; seq 200000 >&2; echo 'Stack dump' >&2; kill -SEGV $$";
    let bad = toy.commit(1, &format!("case $1 in *main.c) {crash};; *lib.c) {};; esac", toy.hang()));
    let server = Server::start_in(toy.folder(), &database, &[]);
    server.wait_until_idle(&bad).await;
    assert!(toy.path("pid").exists() && !toy.is_hanging());

    let page = server.page("/p/compare?stat=size-file").await;
    assert_eq!(
        page.texts("summary strong"),
        ["Newly fails: app/main.c (config O2)", "Newly fails: lib/lib.c (config O2)"]
    );
    let [crash, hang] = page.texts("pre").try_into().unwrap();
    assert!(
        crash.contains("SIGSEGV") && crash.contains("Assertion <x> failed") && crash.ends_with("Stack dump"),
        "{crash}"
    );
    assert!(crash.len() < 9000);
    assert_eq!(hang, "The compiler was killed after the time limit of 3 s. stuck");
    assert_eq!(page.texts(".result tbody tr"), ["app 5 5 0.0% 1 failed, left out", "lib 3 n/a n/a failed"]);
    assert_eq!(page.texts(".result tfoot tr"), ["Geomean difference 0.0%"]);
    assert_eq!(server.page("/p?stat=size-file").await.texts("tbody tr:first-child .number"), ["0.0% 2 newly fail"]);
    assert_eq!(series(&server, "stat=size-file&benchmark=app").await, json!([15.0]));

    let compare = ["compare", &good, &bad, "--server", &server.url, "--project", "p", "--fail-above", "1000%"];
    let gate = execute(optrack(toy.folder()).args(compare));
    assert!(gate.status == 1 && gate.stdout.starts_with("Newly fails: app/main.c"), "{}", gate.stdout);
}

#[tokio::test]
async fn a_failed_build_shows_its_log_and_is_stepped_over() {
    let toy = ToyProject::new();
    let database = Database::sqlite();
    let before = toy.commit(1, "");
    toy.write("repo/build.sh", "echo compiling; echo 'error: expected <expr>' >&2; exit 3");
    let broken = toy.commit(2, "");
    toy.git(&["checkout", &before, "build.sh"]);
    let after = toy.commit(3, "");
    let server = Server::start_in(toy.folder(), &database, &[]);
    server.wait_until_idle(&after).await;

    let history = server.page("/p").await;
    assert_eq!(history.texts(".tag"), ["build failed"]);
    for link in [history.links(".tag").remove(0), format!("/p/compare?to={broken}")] {
        let log = server.page(&link).await.texts("pre");
        assert_eq!(log, ["The build ended with exit status: 3. compiling error: expected <expr>"]);
    }
    let (status, reply) = server.api(&format!("compare?to={broken}")).await;
    assert!(status == 404 && reply.contains("build failed"), "{reply}");
    assert_eq!(server.get(&format!("compare?to={after}")).await["from"], before);
}

#[tokio::test]
async fn corrected_settings_give_failed_builds_another_chance() {
    let toy = ToyProject::new();
    let database = Database::sqlite();
    let hash = toy.commit(1, "");
    let settings = std::fs::read_to_string(toy.path("optrack.toml")).unwrap();
    toy.write("typo.toml", &settings.replace("*.c", "*.cpp"));
    execute(optrack(toy.folder()).args(["serve", "--listen", "127.0.0.1:0", "--settings", "typo.toml"]))
        .assert_error("projects.p.configs.O2.suite: no file");

    // The file has a byte order mark and CRLF line ends, as Notepad saves it.
    toy.write("typo.toml", &format!("\u{FEFF}{}", settings.replace("build.sh", "biuld.sh").replace('\n', "\r\n")));
    let mut server = Server::start_in(toy.folder(), &database, &["--settings", "typo.toml"]);
    eventually("the build fails", async || server.page("/p").await.texts(".tag") == ["build failed"]).await;
    server.kill(&database).await;
    Server::start_in(toy.folder(), &database, &[]).wait_until_idle(&hash).await;
}

#[tokio::test]
async fn a_stopped_server_leaves_no_process_and_its_job_is_taken_up_again() {
    let toy = ToyProject::new();
    let database = Database::sqlite();
    toy.write("repo/build.sh", &toy.hang());
    toy.commit(1, "");
    for is_killed in [false, true] {
        let mut server = Server::start_in(toy.folder(), &database, &[]);
        eventually("the build starts", async || toy.is_hanging()).await;
        if !is_killed {
            server.process.interrupt();
        }
        drop(server);
        eventually("the build ends", async || !toy.is_hanging()).await;
    }
}

async fn any_worker_can_speak_the_protocol(database: &Database) {
    let toy = ToyProject::new();
    let hash = toy.commit(1, "");
    let server = Server::start_in(toy.folder(), database, &["--workers", "0"]);
    eventually("the commit is queued", async || server.get("commits").await["commits"][0]["measured"] == false).await;
    let post = async |path: &str, body: &Value| server.post_as(&server.token, path, body).await;
    let machine = json!({"machine": "m"});
    let stranger = create_token(database, "other");
    assert_eq!(server.post_as(&stranger, "leases", &machine).await.0, 204);

    let lease = post("leases", &machine).await.1;
    assert_eq!((&lease["commit"], &lease["plan"]["build"]), (&json!(hash), &json!("sh build.sh")));
    assert!(lease["plan"]["configs"]["O2"]["suite_digest"].is_string());
    assert_eq!(post("leases", &machine).await.0, 204);
    let job = format!("leases/{}", lease["attempt"]["job"]);
    assert_eq!(post(&format!("{job}/1/heartbeat"), &Value::Null).await.0, 204);
    assert_eq!(post(&format!("{job}/1/setback"), &json!({"kind": "released"})).await.0, 204);
    assert_eq!(post("leases", &machine).await.1["attempt"]["number"], 2);

    let runs = run(json!(hash), json!({"size": 1}));
    assert_eq!(server.post_as(&stranger, &format!("{job}/2/runs"), &runs).await.0, 401);
    for (attempt, status) in [(1, 409), (2, 201), (2, 200)] {
        assert_eq!(post(&format!("{job}/{attempt}/runs"), &runs).await.0, status);
    }
}

async fn a_corrected_command_is_measured_again(database: &Database) {
    let toy = ToyProject::new();
    let hash = toy.commit(1, "");
    toy.write("typo.toml", &std::fs::read_to_string(toy.path("optrack.toml")).unwrap().replace("built.sh", "biult.sh"));
    let mut with_typo = Server::start_in(toy.folder(), database, &["--settings", "typo.toml"]);
    with_typo.wait_until_idle(&hash).await;
    with_typo.kill(database).await;
    let server = Server::start_in(toy.folder(), database, &[]);
    eventually("it has values", async || series(&server, "stat=size-file&benchmark=lib").await == json!([3.0])).await;
}

async fn a_clash_with_a_submitted_run_costs_no_other_config(database: &Database) {
    let toy = ToyProject::new();
    let hash = toy.commit(1, "");
    let server = Server::start_in(toy.folder(), database, &["--workers", "0"]);
    eventually("the commit is queued", async || server.get("commits").await["commits"][0]["measured"] == false).await;
    let in_config = |config, size| with_field(run(json!(hash), json!({"size": size})), "config", json!(config));
    server.submit(with_field(in_config("O2", 1), "setup", json!({"meter": "another"}))).await;
    let lease = server.post_as(&server.token, "leases", json!({"machine": "default"})).await.1;
    let route = format!("leases/{}/1/runs", lease["attempt"]["job"]);
    let (status, receipt) =
        server.post_as(&server.token, &route, json!([in_config("O2", 2), in_config("O3", 3)])).await;
    assert_eq!(series(&server, "stat=size&benchmark=b&config=O2").await, json!([1.0]));
    assert_eq!((status, &receipt["stored"]), (201, &json!(1)));
    assert!(
        server.page(&format!("/p/commit?hash={hash}")).await.texts("pre")[0].contains("The run in O2 was set aside")
    );
}

#[tokio::test]
async fn a_commit_without_any_output_fails_and_is_no_base() {
    let toy = ToyProject::new();
    let database = Database::sqlite();
    let [before, empty, after] = [1, 0, 2].map(|copies| toy.commit(copies, ""));
    let server = Server::start_in(toy.folder(), &database, &[]);
    server.wait_until_idle(&after).await;
    let failures = &server.get(&format!("compare?to={empty}")).await["failures"];
    assert_eq!(failures[0]["error"], "The compiler exited with status 0, but its output is empty.");
    assert_eq!(server.get(&format!("compare?to={after}")).await["from"], before);
    assert_eq!(server.page("/p?stat=size-file").await.texts("tbody tr:first-child .number a")[0], "+100.0%");
}

#[test]
fn run_measures_the_worktree_that_it_is_started_in() {
    let toy = ToyProject::new();
    toy.commit(1, "");
    toy.git(&["worktree", "add", "../second"]);
    toy.write("repo/.git/info/exclude", ".host");
    toy.write("second/notes.txt", "untracked");
    let run = || execute(optrack(&toy.path("second")).args(["run", "--settings", "../optrack.toml"]));
    assert!(run().stderr.contains("despite untracked files: notes.txt"));
    toy.write("second/cc.sh", r#"printf 7 > "$2""#);
    assert_eq!(serde_json::from_str::<Value>(&run().success()).unwrap()["results"][0]["metrics"]["size-file"], 1);
}

fn run_here(toy: &ToyProject, args: &[&str]) -> Value {
    serde_json::from_str(&execute(optrack(toy.folder()).arg("run").args(args)).success()).unwrap()
}

#[test]
fn run_measures_the_working_tree_or_a_revision() {
    let toy = ToyProject::new();
    let first = toy.commit(1, "");
    let head = toy.commit(2, "");
    toy.edit(5, "");
    let edited = run_here(&toy, &[]);
    assert_eq!([&edited["commit"]["parent"], &edited["commit"]["branch"]], [head.as_str(), "local"]);
    assert_eq!(edited["results"][0]["metrics"]["size-file"], 50);
    let old = run_here(&toy, &["--rev", "HEAD~1"]);
    assert_eq!([&old["commit"]["hash"], &old["commit"]["branch"]], [first.as_str(), "main"]);
    assert_eq!((&old["results"][0]["metrics"]["size-file"], &old["setup"]), (&json!(10), &edited["setup"]));

    let comparison =
        execute(optrack(toy.folder()).args(["run", "--base", "main", "--seconds", "0", "--all"])).success();
    assert!(comparison.ends_with("150.0%  changed\n"), "{comparison}");
    execute(optrack(toy.folder()).args(["run", "--rev", "nowhere"])).assert_error("`nowhere` names no commit");
    std::fs::remove_dir_all(toy.path("suite")).unwrap();
    execute(optrack(toy.folder()).arg("run")).assert_error("cannot read the suite");
}

#[test]
fn a_compiler_that_exits_well_but_does_no_work_has_failed() {
    let toy = ToyProject::new();
    toy.commit(1, r#"case $1 in *lib.c) exit 0;; *main.c) echo '{"a.N": ' > "$3";; esac"#);
    let errors = pluck(&run_here(&toy, &[])["results"], "error");
    assert!(errors[0].as_str().unwrap().contains("statistics that cannot be read"), "{errors}");
    assert_eq!(
        [&errors[1], &errors[2]],
        [&Value::Null, &json!("The compiler exited with status 0, but wrote no output.")]
    );
}

#[test]
fn memory_is_the_compilers_and_not_optracks() {
    let toy = ToyProject::new();
    toy.commit(1, "case $1 in *main.c) dd if=/dev/zero of=/dev/null bs=32M count=1;; esac");
    // Where the launcher's heap lies is random, and so is whether a huge page fits in it.
    for index in 0..200 {
        toy.write(&format!("suite/lib/{index}.c"), "x");
    }
    let run = run_here(&toy, &[]);
    let mut sizes = run["results"].as_array().unwrap().iter().map(|file| file["metrics"]["max-rss"].as_u64().unwrap());
    let large = sizes.next().unwrap();
    let small = sizes.max().unwrap();
    assert!(large > 32 << 10 && small < 5 << 10, "{large} KiB and {small} KiB");
}

#[test]
fn a_compiler_has_its_workers_huge_pages_and_its_own_allocator_settings() {
    let toy = ToyProject::new();
    toy.add_settings("", "env = { MIMALLOC_ALLOW_THP = '1' }");
    let seen = toy.path("seen");
    toy.commit(1, &format!("(grep THP_enabled /proc/self/status; env | grep -i ^mimalloc) > '{}'", seen.display()));
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    let ours = status.lines().find(|line| line.starts_with("THP_enabled")).unwrap();
    // With the value 0, the allocator turns huge pages off for the whole process.
    for (allowed, expected) in [("1", ours), ("0", "THP_enabled:\t0")] {
        execute(optrack(toy.folder()).arg("run").env("MIMALLOC_ALLOW_THP", allowed)).success();
        assert_eq!(toy.read("seen"), format!("{expected}\nMIMALLOC_ALLOW_THP=1\n"));
    }
}
