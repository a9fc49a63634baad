//! Workers and servers as separate processes, which stop, stall and die.

use std::time::{Duration, Instant};

use rustix::process::Signal;
use serde_json::{Value, json};

use crate::database::{Database, on_both_databases};
use crate::harness::{COMMAND_TIMEOUT, ChildProcess, Page, Server, eventually, execute, optrack, pluck, run};
use crate::toy_compiler::ToyProject;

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

/// A second result for a run adds to this count, even if the result is merged into the run.
async fn stored_results(database: &Database) -> i64 {
    count(database, "SELECT COUNT(*) FROM submissions").await
}

fn checkouts(toy: &ToyProject) -> Vec<std::path::PathBuf> {
    let entries = walkdir::WalkDir::new(toy.path(".optrack")).max_depth(4).into_iter().map(Result::unwrap);
    entries.filter(|entry| entry.file_name() == "checkout").map(walkdir::DirEntry::into_path).collect()
}

async fn worker_names(server: &Server) -> Vec<String> {
    serde_json::from_value(pluck(&server.get("jobs?limit=0").await["workers"], "worker")).unwrap()
}

/// Moves the end of the worker's lease into the past. The server still has to notice that the lease has expired, and a
/// server first checks that one lease after its own start.
async fn expire_job_lease(database: &Database, worker: &str) {
    let update = sqlx::query("UPDATE jobs SET lease_until = 1 WHERE state = 'running' AND worker = $1");
    update.bind(worker).execute(&mut database.connect().await).await.unwrap();
}

async fn wait_until_paused(toy: &ToyProject) {
    eventually("the job has started", async || toy.path("waiting").exists()).await;
    std::fs::remove_file(toy.path("waiting")).unwrap();
}

/// The processes are arranged as in `docker-compose.yml`: the servers are given the workers' token, and the workers
/// find everything in their environment. Each worker has a folder and a host lock of its own.
async fn each_job_gets_one_result_amid_kills(database: &Database, jobs: usize) {
    const WORKERS: usize = 4;
    const TOKEN: &str = "a-secret-that-the-operator-chose";
    let toy = ToyProject::new();
    toy.add_settings(&format!("backfill = {jobs}\nwatch = {{ size-file = '1%' }}"), "");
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
        ChildProcess::start(
            optrack(&folder).arg("worker").env("OPTRACK_SERVER", servers).env("OPTRACK_TOKEN", TOKEN).stderr(log),
        )
    };
    // The workers start one after another, so that the test learns which name belongs to which process.
    let mut workers = Vec::new();
    let mut names = Vec::new();
    for index in 0..WORKERS {
        workers.push(start_worker(index));
        eventually("the worker asks for a job", async || worker_names(&servers[0]).await.len() > index).await;
        let name = worker_names(&servers[0]).await.into_iter().find(|name| !names.contains(name));
        names.push(name.unwrap());
    }

    let mut random = fastrand::Rng::with_seed(6);
    let mut killed_workers = 0;
    let mut killed_servers = 0;
    let start = Instant::now();
    loop {
        assert!(start.elapsed() < COMMAND_TIMEOUT, "the jobs were never done");
        tokio::time::sleep(Duration::from_millis(random.u64(50..700))).await;
        let list = servers[0].get("jobs?limit=1000").await;
        let all = list["jobs"].as_array().unwrap();
        assert!(all.iter().all(|job| job["state"] != "failed" && job["state"] != "build failed"), "{list}");
        if all.iter().filter(|job| job["state"] == "done").count() >= jobs {
            break;
        }
        // A job that fails three times is rightly given up. So nothing is killed while a job that has failed is
        // unfinished.
        if all.iter().any(|job| job["state"] != "done" && job["tries"] != 0) {
            continue;
        }
        if killed_workers > 2 * killed_servers + 1 {
            killed_servers += 1;
            let index = random.usize(..2);
            servers[index].kill(database).await;
            tokio::time::sleep(Duration::from_millis(random.u64(..500))).await;
            servers[index].restart(toy.folder(), database, &arguments(["s0", "s1"][index]));
        } else {
            killed_workers += 1;
            let index = random.usize(..WORKERS);
            workers[index].kill();
            expire_job_lease(database, &names[index]).await;
            workers[index] = start_worker(index);
        }
    }
    servers[1].wait_until_idle(&commits[jobs - 1]).await;
    let again = count(database, "SELECT COUNT(*) FROM jobs WHERE attempt > 1").await;
    println!("{killed_workers} workers and {killed_servers} servers killed; {again} of {jobs} jobs leased again");
    assert!(killed_workers > 0 && killed_servers > 0);
    assert_eq!(
        [stored_results(database).await, count(database, "SELECT COUNT(*) FROM jobs WHERE attempt > 0").await],
        // The two commits of the change are measured again, from clean builds, unless a new worker built them cleanly.
        [count(database, "SELECT COUNT(*) FROM jobs WHERE purpose = 'verify' AND attempt > 0").await + jobs as i64; 2]
    );
    assert_eq!(pluck(&servers[0].get("series?stat=size-file&benchmark=lib").await["points"], "commit"), json!(commits));
    assert_eq!(pluck(&servers[1].get("changes?stat=size-file").await["changes"], "to"), json!([commits[jobs / 3]]));
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs PostgreSQL"]
async fn two_servers_and_four_workers_do_200_jobs_once_amid_kills() {
    each_job_gets_one_result_amid_kills(&Database::postgres().await, 200).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn two_servers_and_four_workers_do_60_jobs_once_amid_kills_on_sqlite() {
    each_job_gets_one_result_amid_kills(&Database::sqlite(), 60).await;
}

async fn a_result_outlasts_the_server_and_the_worker(database: &Database) {
    let toy = ToyProject::new();
    let hash = toy.commit(1, &format!("{}; echo >> '{}'", toy.pause(), toy.path("executions").display()));
    let mut server = Server::start_in(toy.folder(), database, &NO_WORKER);
    let mut worker = ChildProcess::start(&mut server.worker(toy.folder()));
    wait_until_paused(&toy).await;
    server.kill(database).await;
    toy.resume();
    eventually("the result is kept", async || toy.path(".optrack/worker-000/.outbox/1-1-0-clean.json").exists()).await;
    worker.kill();

    let _worker = ChildProcess::start(&mut server.worker(toy.folder()));
    server.restart(toy.folder(), database, &NO_WORKER);
    server.wait_until_idle(&hash).await;
    assert_eq!(
        (stored_results(database).await, toy.read("executions").len()),
        (1, 3 + 1),
        "three files, and one traced"
    );
}

async fn a_workers_token_is_good_for_leases_alone(database: &Database) {
    const GIVEN: &str = "a-secret-that-the-operator-chose";
    let toy = ToyProject::new();
    let commits = toy.history([1; 3]);
    let server = Server::start_in(toy.folder(), database, &["--workers", "0", "--worker-token", GIVEN]);
    server.wait_for_head(&commits[2]).await;
    let create = |scope: &[&str]| {
        let create = ["token", "create", "--worker", "--database", &database.url];
        execute(optrack(toy.folder()).args(create).args(scope)).success().trim().to_owned()
    };
    for token in [GIVEN.into(), create(&[]), create(&["--project", "p"])] {
        let (status, lease) = server.post_as(&token, "leases", json!({"machine": "default"})).await;
        let job = &lease["attempt"]["job"];
        let runs = run(lease["commit"].clone(), json!({"size": 1}));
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
    let toy = ToyProject::new();
    let hash = toy.commit(1, &toy.pause());
    let server = Server::start_in(toy.folder(), database, &NO_WORKER);
    let stalled = ChildProcess::start(&mut server.worker(toy.folder()));
    wait_until_paused(&toy).await;
    stalled.signal(Signal::STOP);
    expire_job_lease(database, &worker_names(&server).await[0]).await;
    toy.resume();
    let mut second = ChildProcess::start(server.worker(toy.folder()).env("OPTRACK_HOST_DIR", toy.path(".second")));
    server.wait_until_idle(&hash).await;
    assert_eq!(server.jobs("done").await[0]["tries"], 1);
    second.interrupt();

    // When the stalled worker has done another job, it must have finished with the first job.
    stalled.signal(Signal::CONT);
    server.wait_until_idle(&toy.commit(1, "")).await;
    assert_eq!(stored_results(database).await, 2);
    assert_eq!(server.get("changes").await["changes"], json!([]));
}

async fn a_running_job_shows_its_output_and_can_be_handed_back_or_cancelled(database: &Database) {
    let toy = ToyProject::new();
    toy.write("repo/build.sh", &toy.hang());
    toy.commit(1, "");
    let server = Server::start_in(toy.folder(), database, &NO_WORKER);
    let mut worker = ChildProcess::start(&mut server.worker(toy.folder()));
    eventually("it shows", async || server.page("/p/job?id=1").await.texts("pre") == ["stuck"]).await;
    let page = server.page("/p/queue").await;
    assert_eq!((page.texts("#jobs .state"), page.texts("#workers tbody tr").len()), (vec!["building".into()], 1));
    worker.interrupt();
    assert_eq!((pluck(&server.jobs("queued").await.into(), "tries"), toy.is_hanging()), (json!([0]), false));

    let _worker = ChildProcess::start(&mut server.worker(toy.folder()));
    eventually("the build starts again", async || toy.is_hanging()).await;
    let page = Page::post(&format!("{}/p/queue", server.url), &[("token", &server.token), ("cancel", "1")]).await;
    assert_eq!(page.texts("#jobs .state"), ["cancelled"]);
    eventually("the build ends", async || !toy.is_hanging()).await;
}

async fn three_tries_end_in_a_failure_with_its_log(database: &Database) {
    let toy = ToyProject::new();
    let hash = toy.commit(1, "");
    std::fs::rename(toy.path("suite"), toy.path("away")).unwrap();
    let server = Server::start_in(toy.folder(), database, &NO_WORKER);
    let refused = ["worker", "--server", &server.url, "--token", "wrong"];
    execute(optrack(toy.folder()).args(refused)).assert_error("the token is not valid");

    let token =
        execute(optrack(toy.folder()).args(["token", "create", "--worker", "--database", &database.url])).success();
    let start =
        || ChildProcess::start(optrack(toy.folder()).args(["worker", "--server", &server.url, "--token", &token]));
    let worker = start();
    eventually("it fails", async || pluck(&server.jobs("failed").await.into(), "tries") == json!([3])).await;
    let link = server.page("/p/queue").await.links("#jobs .state a").remove(0);
    assert!(server.page(&link).await.texts("main > .log")[0].contains("cannot read the suite"));
    drop(worker);

    std::fs::rename(toy.path("away"), toy.path("suite")).unwrap();
    assert_eq!(server.post_to("jobs/1/retry", Value::Null).await.0, 200);
    let _worker = start();
    server.wait_until_idle(&hash).await;
    assert_eq!(stored_results(database).await, 1);
}

#[tokio::test]
async fn nothing_is_built_on_a_host_while_it_measures_and_builds_are_reused() {
    let toy = ToyProject::new();
    let database = Database::sqlite();
    let note = |what: &str| {
        format!("echo '{what} 1' >> '{0}'; sleep 0.05; echo '{what} -1' >> '{0}'", toy.path("events").display())
    };
    toy.write("repo/build.sh", &format!("{}; echo >> builds; cp cc.sh built.sh", note("build")));
    let commits = [1; 8].map(|copies| toy.commit(copies, &note("compile")));
    Server::start_in(toy.folder(), &database, &["--workers", "3"]).wait_until_idle(&commits[7]).await;
    let mut building = 0;
    let mut compiling = 0;
    for (what, step) in toy.read("events").lines().map(|line| line.split_once(' ').unwrap()) {
        let in_progress = if what == "build" { &mut building } else { &mut compiling };
        *in_progress += step.parse::<i32>().unwrap();
        assert!(compiling == 0 || (compiling, building) == (1, 0), "{}", toy.read("events"));
    }
    let builds = checkouts(&toy).into_iter().map(|checkout| std::fs::read(checkout.join("builds")).unwrap().len());
    assert_eq!(builds.sum::<usize>(), 8);
}

#[tokio::test]
async fn a_killed_build_does_not_break_the_next() {
    let toy = ToyProject::new();
    let database = Database::sqlite();
    toy.write(
        "repo/build.sh",
        &format!("[ -e half ] && exit 1; touch half; {}; rm half; cp cc.sh built.sh", toy.pause()),
    );
    let hash = toy.commit(1, "");
    let server = Server::start_in(toy.folder(), &database, &NO_WORKER);
    let mut worker = ChildProcess::start(&mut server.worker(toy.folder()));
    wait_until_paused(&toy).await;
    worker.interrupt();
    toy.resume();
    std::fs::write(checkouts(&toy)[0].join(".git/index.lock"), "").unwrap();
    let _worker = ChildProcess::start(&mut server.worker(toy.folder()));
    server.wait_until_idle(&hash).await;
    assert_eq!(server.jobs("done").await.len(), 1);
}

async fn two_servers_poll_no_more_than_one_and_either_carries_on(database: &Database) {
    let toy = ToyProject::new();
    toy.commit(1, "");
    let [mut first, second] = [(); 2].map(|()| Server::start_in(toy.folder(), database, &NO_WORKER));
    first.wait_for_head(&toy.commit(1, "")).await;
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
    first.kill(database).await;
    second.wait_for_head(&toy.commit(2, "")).await;
}

#[tokio::test]
async fn where_a_worker_keeps_its_files_changes_no_size() {
    let toy = ToyProject::new();
    let database = Database::sqlite();
    let server = Server::start_in(toy.folder(), &database, &NO_WORKER);
    for work_dir in ["w", "a/much/longer/one"] {
        let hash = toy.commit(1, r#"{ echo "$0 $@"; pwd -P; readlink -f "$2"; } > "$2"; exit"#);
        let mut worker = ChildProcess::start(server.worker(toy.folder()).args(["--work-dir", work_dir]));
        server.wait_until_idle(&hash).await;
        worker.interrupt();
    }
    assert_eq!(server.get("compare?stat=size-file").await["tables"][0]["geomean"]["verdict"], "unchanged");
}
