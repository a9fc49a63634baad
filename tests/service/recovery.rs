//! Recovery from accidents and unusual repositories. No commit may be blamed for them, or stay unmeasured.

use serde_json::json;

use crate::database::{Database, on_both_databases};
use crate::harness::{ChildProcess, Server, eventually, execute, pluck, run};
use crate::toy_compiler::ToyProject;

on_both_databases!(
    a_build_under_way_cannot_fail_for_settings_that_are_corrected,
    a_branch_that_waits_for_a_lost_pool_goes_to_a_new_one,
);

const NO_WORKER: [&str; 2] = ["--workers", "0"];

async fn a_build_under_way_cannot_fail_for_settings_that_are_corrected(database: &Database) {
    let toy = ToyProject::new();
    let hash = toy.commit(1, "");
    let corrected = toy.read("optrack.toml");
    toy.write("optrack.toml", &corrected.replace("sh build.sh", "sh biuld.sh"));
    let mut server = Server::start_in(toy.folder(), database, &NO_WORKER);
    server.wait_for_head(&hash).await;
    assert_eq!(server.post_as(&server.token, "leases", json!({"machine": "default"})).await.0, 200);
    server.process.interrupt();

    toy.write("optrack.toml", &corrected);
    let server = Server::start_in(toy.folder(), database, &NO_WORKER);
    let failure = json!({"kind": "build_failed", "log": "cannot open biuld.sh"});
    assert_eq!(server.post_as(&server.token, "leases/1/1/setback", failure).await.0, 204);
    let _worker = ChildProcess::start(&mut server.worker(toy.folder()));
    server.wait_until_idle(&hash).await;
    assert_eq!(server.get("commits").await["commits"][0]["measured"], true);
}

async fn a_branch_that_waits_for_a_lost_pool_goes_to_a_new_one(database: &Database) {
    let toy = ToyProject::new();
    toy.add_settings("branches = ['perf/*']", "");
    toy.commit(1, "");
    let server = Server::start_in(toy.folder(), database, &NO_WORKER);
    server.post_as(&server.token, "leases", json!({"machine": "lost"})).await;
    toy.git(&["checkout", "-b", "perf/x"]);
    toy.commit(2, "");
    eventually("it is queued", async || server.jobs("queued").await.iter().any(|job| job["purpose"] == "branch")).await;
    let _worker = ChildProcess::start(server.worker(toy.folder()).args(["--machine", "new"]));
    eventually("it is compared", async || server.api("compare?to=perf/x&machine=new").await.0 == 200).await;

    let age = sqlx::query("UPDATE workers SET seen = seen - 3600 WHERE machine = 'lost'");
    age.execute(&mut database.connect().await).await.unwrap();
    assert_eq!(server.page("/p/queue").await.texts(".notice code"), ["--machine lost"]);
}

#[tokio::test]
async fn a_signal_to_all_processes_fails_neither_a_build_nor_a_file() {
    let toy = ToyProject::new();
    let database = Database::sqlite();
    let once = |name: &str| format!("mkdir '{}' && kill -TERM 0", toy.path(name).display());
    toy.write("repo/build.sh", &format!("{}; cp cc.sh built.sh", once("building")));
    let hash = toy.commit(1, &once("compiling"));
    let server = Server::start_in(toy.folder(), &database, &[]);
    server.wait_until_idle(&hash).await;
    assert_eq!(pluck(&server.jobs("done").await.into(), "tries"), json!([2]));
    assert_eq!(pluck(&server.get("series?stat=size-file&benchmark=app").await["points"], "value"), json!([15.0]));
}

#[tokio::test]
async fn a_suite_edited_during_a_measurement_is_blamed_on_no_commit() {
    let toy = ToyProject::new();
    let database = Database::sqlite();
    let first = toy.commit(1, "");
    let server = Server::start_in(toy.folder(), &database, &[]);
    server.wait_until_idle(&first).await;
    let innocent = toy.commit(1, &toy.pause());
    eventually("it is being measured", async || toy.path("waiting").exists()).await;
    toy.write("suite/lib/lib.c", "a much longer input");
    toy.resume();
    server.wait_until_idle(&innocent).await;
    assert_eq!(server.get("changes").await["changes"], json!([]));
    assert_eq!(server.get("compare?stat=size-file").await["tables"][0]["geomean"]["verdict"], "unchanged");
}

#[tokio::test]
async fn a_branch_that_cannot_be_fetched_holds_up_no_other() {
    let toy = ToyProject::new();
    let database = Database::sqlite();
    toy.add_settings("branches = ['perf/*']", "");
    toy.commit(1, "");
    toy.git(&["checkout", "-b", "perf/z"]);
    toy.commit(2, "");
    let latin_1 = ["-c", r#"git branch "$(printf 'perf/caf\351')""#];
    execute(std::process::Command::new("sh").current_dir(toy.path("repo")).args(latin_1)).success();
    let server = Server::start_in(toy.folder(), &database, &[]);
    eventually("it is compared", async || server.api("compare?to=perf/z").await.0 == 200).await;
    assert!(server.get("jobs").await["poll_error"].as_str().unwrap().contains("perf/caf"));
}

#[tokio::test]
async fn a_shallow_clone_is_followed_for_as_long_as_it_reaches_the_known_history() {
    let toy = ToyProject::new();
    let database = Database::sqlite();
    let commits = toy.history([1; 4]);
    toy.git(&["clone", "--no-local", "--depth=2", ".", "../shallow"]);
    toy.write("optrack.toml", &toy.read("optrack.toml").replace(r#""repo""#, r#""shallow""#));
    let server = Server::start_in(toy.folder(), &database, &[]);
    server.wait_until_idle(&commits[3]).await;
    let next = toy.commit(1, "");
    toy.git(&["-C", "../shallow", "pull"]);
    server.wait_until_idle(&next).await;

    toy.commit(1, "");
    toy.commit(1, "");
    toy.git(&["-C", "../shallow", "fetch", "--depth=1"]);
    toy.git(&["-C", "../shallow", "reset", "--hard", "origin/main"]);
    let error = async || server.get("jobs").await["poll_error"].to_string();
    eventually("it is refused", async || error().await.contains("no longer reaches")).await;
    assert_eq!(pluck(&server.get("commits").await["commits"], "measured"), json!([true, true, true]));
}

#[tokio::test]
async fn a_submitted_name_is_never_checked_out() {
    let toy = ToyProject::new();
    let database = Database::sqlite();
    let commits = toy.history([1, 2]);
    let server = Server::start_in(toy.folder(), &database, &[]);
    server.wait_until_idle(&commits[1]).await;
    for name in ["HEAD~1", "--ours"] {
        let mut submitted = run(json!({"hash": name, "branch": "side"}), json!({"size": 1}));
        submitted["config"] = json!("O2");
        server.submit(submitted).await;
        assert_eq!(server.post_to("jobs", json!({"commit": name})).await.0, 404);
        assert_eq!(server.post_to("runs/invalidate", json!({"commit": name})).await.1["jobs"], json!([]));
    }
}

#[tokio::test]
async fn a_job_waits_out_an_outage_of_the_repository() {
    let toy = ToyProject::new();
    let database = Database::sqlite();
    let hash = toy.commit(1, "");
    let server = Server::start_in(toy.folder(), &database, &NO_WORKER);
    server.wait_for_head(&hash).await;
    std::fs::rename(toy.path("repo"), toy.path("away")).unwrap();
    let _worker = ChildProcess::start(&mut server.worker(toy.folder()));
    let is_waiting =
        |job: &serde_json::Value| job["progress"].as_str().is_some_and(|text| text.starts_with("waiting for"));
    eventually("it says why", async || server.jobs("running").await.iter().any(is_waiting)).await;
    std::fs::rename(toy.path("away"), toy.path("repo")).unwrap();
    server.wait_until_idle(&hash).await;
    assert_eq!(server.jobs("done").await[0]["tries"], 0);
}
