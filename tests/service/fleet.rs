//! Workers and servers as separate processes, which stop, stall and die.

use std::time::Duration;

use rustix::process::Signal;
use serde_json::{Value, json};

use crate::database::{Database, on_both_databases};
use crate::harness::{Page, Running, Server, column, eventually, finish, optrack, run};
use crate::toy_compiler::Toy;

on_both_databases!(
    three_tries_end_in_a_failure_with_its_log,
    a_workers_token_is_good_for_leases_alone,
    a_running_job_shows_its_output_and_can_be_handed_back_or_cancelled,
    a_result_outlasts_the_server_and_the_worker,
    a_stalled_workers_late_result_is_not_stored,
    two_servers_poll_no_more_than_one_and_either_carries_on
);

const NO_WORKER: [&str; 4] = ["--workers", "0", "--lease-seconds", "5"];

async fn count(database: &Database, sql: &'static str) -> i64 {
    sqlx::query_scalar(sql).fetch_one(&mut database.connect().await).await.unwrap()
}

/// Any second result for a run, even one merged into it, leaves a row here.
async fn stored_results(database: &Database) -> i64 {
    count(database, "SELECT COUNT(*) FROM submissions").await
}

fn checkouts(toy: &Toy) -> Vec<std::path::PathBuf> {
    let entries = walkdir::WalkDir::new(toy.path(".optrack")).max_depth(4).into_iter().map(Result::unwrap);
    entries.filter(|entry| entry.file_name() == "checkout").map(walkdir::DirEntry::into_path).collect()
}

async fn wait_at_gate(toy: &Toy) {
    eventually("the job has started", async || toy.path("waiting").exists()).await;
    std::fs::remove_file(toy.path("waiting")).unwrap();
}

/// The arrangement of `docker-compose.yml`: servers that are given the workers' token, and workers that find
/// everything in their environment. Each has a folder and a host of its own.
async fn each_job_gets_one_result_amid_kills(database: &Database, jobs: usize) {
    const TOKEN: &str = "a-secret-that-the-operator-chose";
    let toy = Toy::new();
    toy.set(&format!("backfill = {jobs}\nwatch = {{ size-file = '1%' }}"), "");
    std::fs::remove_dir_all(toy.path("suite/app")).unwrap();
    let commits = toy.history((0..jobs).map(|index| 1 + (index >= jobs / 3) as u32));
    let arguments = |folder| [&NO_WORKER[..], &["--worker-token", TOKEN, "--work-dir", folder]].concat();
    let mut servers = ["s0", "s1"].map(|folder| Server::start_in(toy.folder(), database, &arguments(folder)));
    let urls = servers.each_ref().map(|server| server.url.clone());
    let start_worker = |index: usize| {
        let folder = toy.path(&format!("w{index}"));
        std::fs::create_dir_all(&folder).unwrap();
        let servers = format!("{},{}", urls[index % 2], urls[1 - index % 2]);
        let log = std::fs::File::create(folder.join("log")).unwrap();
        Running::start(
            optrack(&folder).arg("worker").env("OPTRACK_SERVER", servers).env("OPTRACK_TOKEN", TOKEN).stderr(log),
        )
    };
    let mut workers = [0, 1, 2, 3].map(start_worker);

    let (mut random, mut kills) = (fastrand::Rng::with_seed(6), [0, 0]);
    loop {
        tokio::time::sleep(Duration::from_millis(random.u64(50..700))).await;
        let list = servers[0].get("jobs?limit=1000").await;
        let all = list["jobs"].as_array().unwrap();
        assert!(all.iter().all(|job| job["state"] != "failed" && job["state"] != "build failed"), "{list}");
        if all.iter().filter(|job| job["state"] == "done").count() >= jobs {
            break;
        }
        // A job that is hit three times is rightly given up, so one that has been hit is left in peace.
        if all.iter().any(|job| job["state"] != "done" && job["tries"] != 0) {
            continue;
        }
        let is_server = kills[0] > 2 * kills[1] + 1;
        kills[usize::from(is_server)] += 1;
        if is_server {
            let index = random.usize(..2);
            servers[index].process.kill();
            tokio::time::sleep(Duration::from_millis(random.u64(..500))).await;
            servers[index].restart(toy.folder(), database, &arguments(["s0", "s1"][index]));
        } else {
            let index = random.usize(..4);
            workers[index].kill();
            workers[index] = start_worker(index);
        }
    }
    servers[1].settle(&commits[jobs - 1]).await;
    let again = count(database, "SELECT COUNT(*) FROM jobs WHERE attempt > 1").await;
    println!("{} workers and {} servers killed; {again} of {jobs} jobs leased again", kills[0], kills[1]);
    assert!(kills[0] > 0 && kills[1] > 0);
    assert_eq!(
        [stored_results(database).await, count(database, "SELECT COUNT(*) FROM jobs WHERE attempt > 0").await],
        // The two commits of the change are measured again, from clean builds, unless a new worker has built them so.
        [count(database, "SELECT COUNT(*) FROM jobs WHERE purpose = 'verify' AND attempt > 0").await + jobs as i64; 2]
    );
    assert_eq!(
        column(&servers[0].get("series?stat=size-file&benchmark=lib").await["points"], "commit"),
        json!(commits)
    );
    assert_eq!(column(&servers[1].get("changes?stat=size-file").await["changes"], "to"), json!([commits[jobs / 3]]));
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs PostgreSQL"]
async fn two_servers_and_four_workers_do_200_jobs_once_amid_kills() {
    each_job_gets_one_result_amid_kills(&Database::postgres().await, 200).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn sqlite_does_as_well_amid_kills() {
    each_job_gets_one_result_amid_kills(&Database::sqlite(), 60).await;
}

async fn a_result_outlasts_the_server_and_the_worker(database: &Database) {
    let toy = Toy::new();
    let hash = toy.commit(1, &format!("{}; echo >> '{}'", toy.gate(), toy.path("executions").display()));
    let mut server = Server::start_in(toy.folder(), database, &NO_WORKER);
    let mut worker = Running::start(&mut server.worker(toy.folder()));
    wait_at_gate(&toy).await;
    server.process.kill();
    toy.open_gate();
    eventually("the result is kept", async || toy.path(".optrack/worker-000/.outbox/1-1-0-clean.json").exists()).await;
    worker.kill();

    let _worker = Running::start(&mut server.worker(toy.folder()));
    server.restart(toy.folder(), database, &NO_WORKER);
    server.settle(&hash).await;
    assert_eq!(
        (stored_results(database).await, toy.read("executions").len()),
        (1, 3 + 1),
        "three files, and one traced"
    );
}

async fn a_workers_token_is_good_for_leases_alone(database: &Database) {
    const GIVEN: &str = "a-secret-that-the-operator-chose";
    let toy = Toy::new();
    let commits = toy.history([1; 3]);
    let server = Server::start_in(toy.folder(), database, &["--workers", "0", "--worker-token", GIVEN]);
    server.wait_for_tip(&commits[2]).await;
    let create = |scope: &[&str]| {
        let create = ["token", "create", "--worker", "--database", &database.url];
        finish(optrack(toy.folder()).args(create).args(scope)).success().trim().to_owned()
    };
    for token in [GIVEN.into(), create(&[]), create(&["--project", "p"])] {
        let (status, lease) = server.post_as(&token, "leases", json!({"machine": "default"})).await;
        let (job, runs) = (&lease["attempt"]["job"], run(lease["commit"].clone(), json!({"size": 1})));
        assert_eq!((status, server.post_as(&token, &format!("leases/{job}/1/runs"), &runs).await.0), (200, 201));
        let commit = json!({"commit": lease["commit"]});
        for (route, body) in
            [("runs", &runs), ("runs/invalidate", &commit), ("jobs", &commit), ("jobs/1/retry", &commit)]
        {
            assert_eq!(server.post_as(&token, &format!("projects/p/{route}"), body).await.0, 401, "{route}");
        }
        assert_eq!(server.post_as(&token.replace("worker_", ""), "projects/p/jobs", &commit).await.0, 401);
    }
    assert_eq!(server.post_as(&create(&["--project", "other"]), "leases/1/1/heartbeat", "").await.0, 401);
}

async fn a_stalled_workers_late_result_is_not_stored(database: &Database) {
    let toy = Toy::new();
    let hash = toy.commit(1, &toy.gate());
    let server = Server::start_in(toy.folder(), database, &NO_WORKER);
    let stalled = Running::start(&mut server.worker(toy.folder()));
    wait_at_gate(&toy).await;
    stalled.signal(Signal::STOP);
    toy.open_gate();
    let mut second = Running::start(server.worker(toy.folder()).env("OPTRACK_HOST_DIR", toy.path(".second")));
    server.settle(&hash).await;
    assert_eq!(server.jobs("done").await[0]["tries"], 1);
    second.interrupt();

    // That it does another job shows that it is through with the first.
    stalled.signal(Signal::CONT);
    server.settle(&toy.commit(1, "")).await;
    assert_eq!(stored_results(database).await, 2);
    assert_eq!(server.get("changes").await["changes"], json!([]));
}

async fn a_running_job_shows_its_output_and_can_be_handed_back_or_cancelled(database: &Database) {
    let toy = Toy::new();
    toy.write("repo/build.sh", &toy.hang());
    toy.commit(1, "");
    let server = Server::start_in(toy.folder(), database, &NO_WORKER);
    let mut worker = Running::start(&mut server.worker(toy.folder()));
    eventually("it shows", async || server.page("/p/job?id=1").await.texts("pre") == ["stuck"]).await;
    let page = server.page("/p/queue").await;
    assert_eq!((page.texts("#jobs .state"), page.texts("#workers tbody tr").len()), (vec!["building".into()], 1));
    worker.interrupt();
    assert_eq!((column(&server.jobs("queued").await.into(), "tries"), toy.is_hanging()), (json!([0]), false));

    let _worker = Running::start(&mut server.worker(toy.folder()));
    eventually("the build starts again", async || toy.is_hanging()).await;
    let page = Page::post(&format!("{}/p/queue", server.url), &[("token", &server.token), ("cancel", "1")]).await;
    assert_eq!(page.texts("#jobs .state"), ["cancelled"]);
    eventually("the build ends", async || !toy.is_hanging()).await;
}

async fn three_tries_end_in_a_failure_with_its_log(database: &Database) {
    let toy = Toy::new();
    let hash = toy.commit(1, "");
    std::fs::rename(toy.path("suite"), toy.path("away")).unwrap();
    let server = Server::start_in(toy.folder(), database, &NO_WORKER);
    let refused = ["worker", "--server", &server.url, "--token", "wrong"];
    finish(optrack(toy.folder()).args(refused)).assert_error("the token is not valid");

    let token =
        finish(optrack(toy.folder()).args(["token", "create", "--worker", "--database", &database.url])).success();
    let start = || Running::start(optrack(toy.folder()).args(["worker", "--server", &server.url, "--token", &token]));
    let worker = start();
    eventually("it fails", async || column(&server.jobs("failed").await.into(), "tries") == json!([3])).await;
    let link = server.page("/p/queue").await.links("#jobs .state a").remove(0);
    assert!(server.page(&link).await.texts("pre")[0].contains("cannot read the suite"));
    drop(worker);

    std::fs::rename(toy.path("away"), toy.path("suite")).unwrap();
    assert_eq!(server.ask("jobs/1/retry", Value::Null).await.0, 200);
    let _worker = start();
    server.settle(&hash).await;
    assert_eq!(stored_results(database).await, 1);
}

#[tokio::test]
async fn nothing_is_built_on_a_host_while_it_measures_and_builds_are_reused() {
    let (toy, database) = (Toy::new(), Database::sqlite());
    let note = |what: &str| {
        format!("echo '{what} 1' >> '{0}'; sleep 0.05; echo '{what} -1' >> '{0}'", toy.path("events").display())
    };
    toy.write("repo/build.sh", &format!("{}; echo >> builds; cp cc.sh built.sh", note("build")));
    let commits = [1; 8].map(|copies| toy.commit(copies, &note("compile")));
    Server::start_in(toy.folder(), &database, &["--workers", "3"]).settle(&commits[7]).await;
    let (mut building, mut compiling) = (0, 0);
    for (what, step) in toy.read("events").lines().map(|line| line.split_once(' ').unwrap()) {
        *(if what == "build" { &mut building } else { &mut compiling }) += step.parse::<i32>().unwrap();
        assert!(compiling == 0 || (compiling, building) == (1, 0), "{}", toy.read("events"));
    }
    let builds = checkouts(&toy).into_iter().map(|checkout| std::fs::read(checkout.join("builds")).unwrap().len());
    assert_eq!(builds.sum::<usize>(), 8);
}

#[tokio::test]
async fn a_killed_build_does_not_break_the_next() {
    let (toy, database) = (Toy::new(), Database::sqlite());
    toy.write(
        "repo/build.sh",
        &format!("[ -e half ] && exit 1; touch half; {}; rm half; cp cc.sh built.sh", toy.gate()),
    );
    let hash = toy.commit(1, "");
    let server = Server::start_in(toy.folder(), &database, &NO_WORKER);
    let mut worker = Running::start(&mut server.worker(toy.folder()));
    wait_at_gate(&toy).await;
    worker.interrupt();
    toy.open_gate();
    std::fs::write(checkouts(&toy)[0].join(".git/index.lock"), "").unwrap();
    let _worker = Running::start(&mut server.worker(toy.folder()));
    server.settle(&hash).await;
    assert_eq!(server.jobs("done").await.len(), 1);
}

async fn two_servers_poll_no_more_than_one_and_either_carries_on(database: &Database) {
    let toy = Toy::new();
    toy.commit(1, "");
    let [first, second] = [(); 2].map(|()| Server::start_in(toy.folder(), database, &NO_WORKER));
    first.wait_for_tip(&toy.commit(1, "")).await;
    let ends = std::cell::RefCell::new(std::collections::BTreeSet::new());
    let has_polled_enough = async || {
        let end = count(database, "SELECT finished FROM tasks WHERE name = 'poll p'").await;
        ends.borrow_mut().insert(end);
        ends.borrow().len() > 5
    };
    eventually("they have polled", has_polled_enough).await;
    // A server's first poll does not wait for its time.
    let ends = Vec::from_iter(ends.take());
    assert!(ends.windows(2).filter(|pair| pair[1] - pair[0] < 1000).count() <= 1, "{ends:?}");
    drop(first);
    second.wait_for_tip(&toy.commit(2, "")).await;
}

#[tokio::test]
async fn where_a_worker_keeps_its_files_changes_no_size() {
    let (toy, database) = (Toy::new(), Database::sqlite());
    let server = Server::start_in(toy.folder(), &database, &NO_WORKER);
    for work_dir in ["w", "a/much/longer/one"] {
        let hash = toy.commit(1, r#"{ echo "$0 $@"; pwd -P; readlink -f "$2"; } > "$2"; exit"#);
        let mut worker = Running::start(server.worker(toy.folder()).args(["--work-dir", work_dir]));
        server.settle(&hash).await;
        worker.interrupt();
    }
    assert_eq!(server.get("compare?stat=size-file").await["tables"][0]["geomean"]["verdict"], "unchanged");
}
