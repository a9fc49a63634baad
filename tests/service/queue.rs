//! What gets queued and in which order, and what users can do about it.

use serde_json::{Value, json};

use crate::database::{Database, on_both_databases};
use crate::harness::{
    ChildProcess, Page, Server, create_token, eventually, execute, http, optrack, pluck, run, with_field,
};
use crate::toy_compiler::ToyProject;

on_both_databases!(
    requests_go_first_and_can_be_cancelled_and_retried,
    under_overload_the_queue_is_bounded_and_the_head_fresh,
    branches_and_forks_are_measured_against_their_base,
    a_config_on_request_is_an_experiment,
    each_pool_and_a_new_config_catch_up,
);

const NO_WORKER: [&str; 2] = ["--workers", "0"];

/// Takes the next job, reports a run for it, and returns its commit.
async fn do_a_job(server: &Server) -> Value {
    let lease = server.post_as(&server.token, "leases", json!({"machine": "default"})).await.1;
    let route = format!("leases/{}/{}/runs", lease["attempt"]["job"], lease["attempt"]["number"]);
    let runs = with_field(run(lease["commit"].clone(), json!({"size": 1})), "config", json!("O2"));
    assert_eq!(server.post_as(&server.token, &route, runs).await.0, 201);
    lease["commit"].clone()
}

async fn cancel(server: &Server, token: &str, job: &Value) -> u16 {
    let request = http().delete(format!("{}/api/v1/projects/p/jobs/{}", server.url, job["id"])).bearer_auth(token);
    request.send().await.unwrap().status().as_u16()
}

async fn requests_go_first_and_can_be_cancelled_and_retried(database: &Database) {
    let toy = ToyProject::new();
    toy.add_settings("measure_every = 4", "");
    let commits = toy.history([1; 7]);
    let server = Server::start_in(toy.folder(), database, &NO_WORKER);
    server.wait_for_head(&commits[6]).await;
    let (status, job) = server.post_to("jobs", json!({"commit": &commits[2][..8]})).await;
    assert_eq!((status, &job["position"], &job["base"]), (201, &json!(1), &json!(commits[1])));
    assert_eq!(server.post_to("jobs", json!({"commit": commits[2]})).await.0, 200);
    let purposes = async || pluck(&server.jobs("queued").await.into(), "purpose");
    assert_eq!(purposes().await, json!(["request", "base", "head", "gap", "gap"]));
    for (body, status) in [
        (json!({"commit": "nowhere"}), 404),
        (json!({"commit": "main:x"}), 404),
        (json!({"commit": "main", "config": "O9"}), 422),
        (json!({"commit": "main", "build": "id"}), 422),
    ] {
        assert_eq!(server.post_to("jobs", body).await.0, status);
    }

    assert_eq!(cancel(&server, &create_token(database, "other"), &job).await, 401);
    assert_eq!(cancel(&server, &server.token, &job).await, 200);
    assert_eq!(purposes().await, json!(["head", "gap", "gap"]));
    let queue = format!("{}/p/queue", server.url);
    let id = job["id"].to_string();
    assert_eq!(Page::post(&queue, &[("token", "wrong"), ("retry", &id)]).await.status, 401);
    let page = Page::post(&queue, &[("token", &server.token), ("retry", &id)]).await;
    assert_eq!(page.texts("#jobs .state")[..2], ["queued, place 1", "queued, place 2"]);
    let asked_again = Page::post(&queue, &[("token", &server.token), ("commit", &commits[2])]).await;
    assert_eq!(asked_again.texts("#jobs .state"), page.texts("#jobs .state"));
    assert!(page.texts(".notice")[0].starts_with("No worker"));

    let first_two = [do_a_job(&server).await, do_a_job(&server).await];
    assert!([1, 2].iter().all(|&index| first_two.contains(&json!(commits[index]))));
    assert_eq!(server.page(job["link"].as_str().unwrap()).await.status, 200);
    assert_eq!(
        (cancel(&server, &server.token, &job).await, server.post_to(&format!("jobs/{id}/retry"), Value::Null).await.0),
        (409, 409)
    );
    let head = server.jobs("queued").await.remove(0);
    assert!(head["commit"] == commits[6] && head["expected_seconds"].is_i64(), "{head}");
    cancel(&server, &server.token, &head).await;
    assert_eq!(do_a_job(&server).await, commits[0]);
    assert_eq!(
        pluck(&server.get("commits?limit=3").await["commits"], "reason"),
        json!(["cancelled", "skipped: measure_every = 4", "queued"])
    );
}

async fn under_overload_the_queue_is_bounded_and_the_head_fresh(database: &Database) {
    let toy = ToyProject::new();
    toy.add_settings("backfill = 40\nhorizon = 30", "");
    toy.history([1; 40]);
    let server = Server::start_in(toy.folder(), database, &NO_WORKER);
    for _ in 0..3 {
        let [_, head] = [1, 1].map(|copies| toy.commit(copies, ""));
        server.wait_for_head(&head).await;
        assert!(server.jobs("queued").await.len() == 11 && server.get("jobs").await["backlog"].as_u64() <= Some(30));
        assert_eq!(do_a_job(&server).await, head);
    }
    let commits = server.get("commits").await;
    let commits = commits["commits"].as_array().unwrap();
    assert!(commits.iter().all(|commit| commit["measured"] == true || commit["reason"].is_string()));
    assert_eq!(commits[30]["reason"], "skipped: horizon = 30");
}

async fn branches_and_forks_are_measured_against_their_base(database: &Database) {
    let toy = ToyProject::new();
    toy.add_settings("measure_every = 100\nbranches = ['perf/*']\nforks = { alice = 'fork', gone = 'nowhere' }", "");
    let commits = toy.history([1, 2, 4]);
    toy.git(&["clone", ".", "../fork"]);
    let server = Server::start_in(toy.folder(), database, &[]);
    server.wait_until_idle(&commits[2]).await;

    let expect = async |branch: &str, hash: &str, change: &str| {
        let is_done = async || server.get(&format!("compare?to={branch}&stat=size-file")).await;
        eventually("the branch is measured", async || {
            server.jobs("done").await.iter().any(|job| job["commit"] == hash)
        })
        .await;
        server.wait_until_idle(&commits[2]).await;
        assert_eq!([&is_done().await["from"], &is_done().await["to"]], [commits[1].as_str(), hash]);
        let queue = server.page("/p/queue").await;
        let position = queue.texts("#branches a").iter().position(|name| name == branch).unwrap();
        let link = queue.links("#branches a").remove(position) + "&stat=size-file";
        assert_eq!(server.page(&link).await.texts(".result tfoot .number"), [change]);
    };
    toy.git(&["checkout", "-b", "perf/x", &commits[1]]);
    expect("perf/x", &toy.commit(3, ""), "+50.0%").await;
    expect("perf/x", &toy.commit(6, ""), "+200.0%").await;
    toy.git(&["checkout", "-b", "other", &commits[1]]);
    let unfollowed = toy.commit(5, "");
    toy.git(&["-C", "../fork", "checkout", "-b", "perf/x", &commits[1]]);
    let _worker = crate::harness::ChildProcess::start(&mut server.worker(toy.folder()));
    toy.write("fork/cc.sh", r#"cat "$1" > "$2""#);
    toy.git(&["-C", "../fork", "commit", "-am", "Copy once"]);
    expect("alice:perf/x", &toy.git(&["-C", "../fork", "rev-parse", "HEAD"]), "-50.0%").await;
    assert!(server.get("jobs").await["poll_error"].as_str().unwrap().starts_with("cannot follow the branches of gone"));

    assert_eq!(server.api(&format!("compare?to={unfollowed}")).await.0, 404);
    let job = server.post_to("jobs", json!({"commit": "other"})).await.1;
    assert_eq!([&job["commit"], &job["base"]], [&unfollowed, &commits[1]]);
    toy.git(&["branch", "-D", "perf/x"]);
    eventually("it is gone", async || pluck(&server.get("jobs").await["branches"], "name") == json!(["alice:perf/x"]))
        .await;
    assert_eq!(
        pluck(&server.get("series?stat=cc.NumCopies&benchmark=lib").await["points"], "value"),
        json!([1.0, 2.0, 4.0])
    );
}

const SECOND_CONFIG: &str = r#"
[projects.p.configs.thrice]
suite = "suite"
inputs = "*.c"
command = ["sh", "{checkout}/built.sh", "{input}", "{output}", "{stats}", "3"]
"#;

async fn a_config_on_request_is_an_experiment(database: &Database) {
    let toy = ToyProject::new();
    toy.add_settings("", &format!("{SECOND_CONFIG}on_request = true"));
    let hash = toy.commit(2, "");
    let server = Server::start_in(toy.folder(), database, &[]);
    server.wait_until_idle(&hash).await;
    assert_eq!(server.get("commits").await["commits"][0]["measured"], true);
    assert_eq!(server.api("compare?from_config=O2&to_config=thrice").await.0, 404);

    let job = server.post_to("jobs", json!({"commit": "main", "config": "thrice"})).await.1;
    assert_eq!(job["configs"], json!(["thrice"]));
    server.wait_until_idle(&hash).await;
    let page = server.page(&format!("{}&stat=size-file", job["link"].as_str().unwrap())).await;
    assert_eq!(page.texts(".result tfoot tr"), ["Geomean difference +50.0% regressed"]);
    assert_eq!(page.texts("select[name$=config] option[selected]"), ["O2", "thrice"]);
    let on_server = [
        "compare",
        "main",
        "main",
        "--server",
        &server.url,
        "--project",
        "p",
        "--from-config",
        "O2",
        "--to-config",
        "thrice",
    ];
    for command in [&on_server[..], &["run", "--config", "thrice", "--base-config", "O2", "--seconds", "0"]] {
        let text = execute(optrack(toy.folder()).args(command).args(["--stat", "size-file"])).success();
        assert!(text.contains("O2 → thrice") && text.ends_with("50.0%  regressed\n"), "{text}");
    }
}

async fn each_pool_and_a_new_config_catch_up(database: &Database) {
    let toy = ToyProject::new();
    let commits = toy.history([1, 1, 1]);
    let mut server = Server::start_in(toy.folder(), database, &[]);
    server.wait_until_idle(&commits[2]).await;
    server.process.interrupt();
    toy.add_settings("", SECOND_CONFIG);
    let server = Server::start_in(toy.folder(), database, &[]);
    let _worker = ChildProcess::start(server.worker(toy.folder()).args(["--machine", "arm"]));
    eventually("the pool is known", async || server.get("jobs").await["workers"][0]["machine"] == "arm").await;
    server.wait_until_idle(&commits[2]).await;
    for stream in ["config=thrice&machine=default", "config=thrice&machine=arm", "config=O2&machine=arm"] {
        let series = server.get(&format!("series?stat=size-file&benchmark=lib&{stream}")).await;
        assert_eq!(pluck(&series["points"], "commit"), json!(commits));
    }
    assert_eq!(server.post_to("jobs", json!({"commit": "main", "machine": "mips"})).await.0, 422);
}

#[tokio::test]
async fn an_unreachable_repository_is_shown_and_outlasted() {
    let toy = ToyProject::new();
    let database = Database::sqlite();
    let hash = toy.commit(1, "");
    std::fs::rename(toy.path("repo"), toy.path("away")).unwrap();
    let server = Server::start_in(toy.folder(), &database, &[]);
    let notices = async || server.page("/p").await.texts(".notice");
    eventually("it is shown", async || {
        notices().await.iter().any(|text| text.contains("cannot fetch the branch main"))
    })
    .await;
    std::fs::rename(toy.path("away"), toy.path("repo")).unwrap();
    server.wait_until_idle(&hash).await;
    eventually("it is forgotten", async || notices().await.is_empty()).await;
}

#[tokio::test]
async fn a_job_is_not_plainly_done_if_every_file_failed_and_a_retry_has_no_old_log() {
    let toy = ToyProject::new();
    let database = Database::sqlite();
    let crashing = toy.commit(1, "exit 3");
    let mut server = Server::start_in(toy.folder(), &database, &[]);
    server.wait_until_idle(&crashing).await;
    assert_eq!(server.jobs("done").await[0]["failed_configs"], json!(["O2"]));
    assert_eq!(server.page("/p/queue").await.texts("#jobs .state .regressed"), ["every file failed in O2"]);

    toy.write("repo/build.sh", "echo no such header; exit 1");
    let broken = toy.commit(1, "");
    server.wait_until_idle(&broken).await;
    let id = server.get("jobs").await["jobs"][0]["id"].take();
    let page = format!("/p/job?id={id}");
    assert!(server.page(&page).await.texts("main > .log")[0].contains("no such header"));
    server.process.interrupt();
    server.restart(toy.folder(), &database, &NO_WORKER);
    assert_eq!(server.post_to(&format!("jobs/{id}/retry"), Value::Null).await.0, 200);
    assert!(!server.page(&page).await.texts("main")[0].contains("no such header"));
}
