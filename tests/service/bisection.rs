//! Changes, and the search for the commits behind them.

use serde_json::{Value, json};

use crate::database::{Database, on_both_databases};
use crate::harness::{Page, Server, eventually, pluck, run, with_field};
use crate::toy_compiler::ToyProject;

on_both_databases!(
    one_cause_among_64_commits_takes_at_most_12_measurements,
    two_causes_are_found_around_commits_that_do_not_build,
    changes_follow_runs_that_arrive_in_any_order,
    a_new_setup_is_blamed_on_no_commit,
    an_invalid_run_is_measured_again_and_its_changes_vanish,
);

const SPARSE: &str = "backfill = 64\nmeasure_every = 16\nwatch = { size-file = '1%' }";

/// Returns each change's two commits, with the oldest change first.
async fn ranges(server: &Server, metric_name: &str) -> Value {
    eventually("all is analysed", async || server.get("changes").await["pending"] == 0).await;
    let changes = server.get(&format!("changes?stat={metric_name}")).await;
    changes["changes"].as_array().unwrap().iter().rev().map(|change| json!([change["from"], change["to"]])).collect()
}

async fn measured(server: &Server) -> usize {
    server.get("commits").await["commits"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|commit| commit["measured"] == true)
        .count()
}

async fn one_cause_among_64_commits_takes_at_most_12_measurements(database: &Database) {
    let toy = ToyProject::new();
    toy.add_settings(SPARSE, "");
    let commits = toy.history((0..64).map(|index| if index < 37 { 2 } else { 3 }));
    let server = Server::start_in(toy.folder(), database, &[]);
    server.wait_until_idle(&commits[63]).await;
    assert_eq!(ranges(&server, "size-file").await, json!([[commits[36], commits[37]]]));
    // Two more jobs build the cause and its parent from clean checkouts.
    assert_eq!((measured(&server).await, server.jobs("done").await.len()), (9, 11));

    // The third copy also takes time. Nine runs show that only on a quiet machine, so changes in time are ignored.
    let changes = &mut server.get("changes").await["changes"];
    let is_time = |metric_name: &Value| metric_name == "task-clock" || metric_name == "wall-time";
    changes.as_array_mut().unwrap().retain(|change| !is_time(&change["stat"]));
    assert_eq!(pluck(changes, "stat"), json!(["size-file", "cc.NumCopies"]));
    assert_eq!(
        [pluck(changes, "verdict"), pluck(changes, "watched")],
        [json!(["regressed", "changed"]), json!([true, false])]
    );
    assert_eq!(pluck(&changes[0]["benchmarks"], "to"), json!([45.0, 9.0]));
    let page = server.page("/p/changes?stat=size-file").await;
    assert_eq!(
        page.texts("#changes .commit, #changes .lead, #changes li:first-child > .quiet:last-child"),
        [
            &format!("{:.10} Commit 37", commits[37]),
            "size-file regressed +50.0% watched",
            "app (O2) +50.0%, lib (O2) +50.0%"
        ]
    );
    assert_eq!(server.page(&page.links(".lead a")[0]).await.texts(".result tfoot .number"), ["+50.0%"]);
    assert_eq!(server.page("/p").await.texts(".tag"), ["skipped: measure_every = 16"; 55]);
    assert_eq!(server.get("commits").await["commits"][1]["reason"], "skipped: measure_every = 16");
}

async fn two_causes_are_found_around_commits_that_do_not_build(database: &Database) {
    let toy = ToyProject::new();
    toy.add_settings(SPARSE, "");
    let copies = |index| match index {
        8 | 12 | 16 => 0,
        ..3 => 1,
        3..13 => 2,
        _ => 3,
    };
    let commits = toy.history((0..20).map(copies));
    let server = Server::start_in(toy.folder(), database, &["--workers", "2"]);
    server.wait_until_idle(&commits[19]).await;
    assert_eq!(ranges(&server, "size-file").await, json!([[commits[2], commits[3]], [commits[11], commits[13]]]));
    assert_eq!(server.page("/p/changes?stat=size-*").await.texts("td:first-child .tag"), ["or 1 before it"]);
}

#[tokio::test]
async fn a_change_below_its_minimum_or_unwatched_is_listed_but_not_bisected() {
    let toy = ToyProject::new();
    let database = Database::sqlite();
    toy.add_settings(&SPARSE.replace("1%", "60%"), "");
    let commits = toy.history((0..17).map(|index| if index < 5 { 2 } else { 3 }));
    let server = Server::start_in(toy.folder(), &database, &[]);
    server.wait_until_idle(&commits[16]).await;
    assert_eq!((measured(&server).await, ranges(&server, "size-file").await), (2, json!([[commits[0], commits[16]]])));
}

async fn changes_follow_runs_that_arrive_in_any_order(database: &Database) {
    let server = Server::start(database);
    let mut random = fastrand::Rng::with_seed(5);
    let mut runs = Vec::from_iter((0..120).map(|index| {
        let commit = json!({"hash": format!("c{index}"), "time": jiff::Timestamp::from_second(index).unwrap()});
        let slow_once = if index == 20 { 50.0 } else { 0.0 };
        let time = if index < 70 { 100.0 } else { 120.0 } + random.f64() + slow_once;
        run(commit, json!({"size": if index < 41 { 10 } else { 11 }, "task-clock": time}))
    }));
    random.shuffle(&mut runs);
    server.submit(runs[..15].into()).await;
    assert_eq!(ranges(&server, "size").await.as_array().unwrap().len(), 1);
    server.submit(runs[15..].into()).await;
    server.submit(run(json!({"hash": "side", "branch": "topic"}), json!({"size": 99}))).await;
    assert_eq!(ranges(&server, "").await, json!([["c40", "c41"], ["c69", "c70"]]));
    assert_eq!(pluck(&server.get("changes?limit=1").await["changes"], "stat"), json!(["task-clock"]));

    server.submit(with_field(run(json!("c0"), json!({"p.N": 0})), "config", json!("counted"))).await;
    let series =
        async |metric_name: &str| server.api(&format!("series?config=counted&benchmark=b&stat={metric_name}")).await.0;
    assert_eq!([series("p.N").await, series("p.M").await], [200, 404]);
}

async fn a_new_setup_is_blamed_on_no_commit(database: &Database) {
    let toy = ToyProject::new();
    let commits = toy.history([1, 2]);
    let mut server = Server::start_in(toy.folder(), database, &[]);
    server.wait_until_idle(&commits[1]).await;

    // Nobody tells the server that the suite has changed. The server notices that in the next run.
    toy.write("suite/lib/lib.c", "a much longer input");
    let third = toy.commit(2, "");
    server.wait_until_idle(&third).await;
    assert_eq!(ranges(&server, "size-file").await, json!([[commits[0], commits[1]]]));
    for (to, verdict) in [(&commits[1], "regressed"), (&third, "unchanged")] {
        assert_eq!(
            server.get(&format!("compare?to={to}&stat=size-file")).await["tables"][0]["geomean"]["verdict"],
            verdict
        );
    }
    assert_eq!(server.page("/p?stat=size-file").await.texts("td.number a"), ["0.0%", "+100.0%"]);
    assert_eq!(server.jobs("done").await.iter().filter(|job| job["purpose"] == "setup").count(), 1);
    server.kill(database).await;

    toy.write("optrack.toml", &toy.read("optrack.toml").replace(r#""{stats}""#, r#""{stats}", "5""#));
    let server = Server::start_in(toy.folder(), database, &[]);
    server.wait_until_idle(&third).await;
    let series = server.get("series?stat=cc.NumCopies&benchmark=lib").await;
    assert_eq!(pluck(&series["points"], "value"), json!([1.0, 2.0, 5.0]));
    assert_eq!(ranges(&server, "size-file").await, json!([[commits[0], commits[1]]]));
}

async fn an_invalid_run_is_measured_again_and_its_changes_vanish(database: &Database) {
    let toy = ToyProject::new();
    toy.write("trouble", "");
    let first = toy.commit(1, "");
    let bad = toy.commit(1, &format!(r#"[ -e '{}' ] && set -- "$@" 9"#, toy.path("trouble").display()));
    let last = toy.commit(1, "");
    let server = Server::start_in(toy.folder(), database, &[]);
    server.wait_until_idle(&last).await;
    assert_eq!(ranges(&server, "size-file").await, json!([[first, bad], [bad, last]]));

    std::fs::remove_file(toy.path("trouble")).unwrap();
    assert_eq!(server.post_as("wrong", "projects/p/runs/invalidate", json!({"commit": bad})).await.0, 401);
    let (status, reply) = server.post_to("runs/invalidate", json!({"commit": bad, "reason": "<b>A full disk"})).await;
    assert_eq!((status, &reply["jobs"][0]["commit"]), (200, &json!(bad)));
    server.wait_until_idle(&last).await;
    assert_eq!(ranges(&server, "size-file").await, json!([]));
    assert_eq!(
        pluck(&server.get("series?stat=size-file&benchmark=lib").await["points"], "value"),
        json!([3.0, 3.0, 3.0])
    );
    assert_eq!(server.page(&format!("/p/commit?hash={bad}")).await.texts(".other"), ["<b>A full disk"]);

    let submitted = with_field(run(json!(bad), json!({"size": 1})), "machine", json!("ci"));
    server.submit(submitted.clone()).await;
    let form = [("token", server.token.as_str()), ("hash", &bad), ("machine", "ci")];
    assert_eq!(Page::post(&format!("{}/p/commit", server.url), &form).await.texts(".other").len(), 2);
    assert_eq!(server.get("jobs?limit=0").await["jobs"], json!([]));
    assert_eq!(server.post(&submitted).await.0, 200);
    assert_eq!(server.get("series?stat=size&benchmark=b&machine=ci").await["points"], json!([]));
}
