//! Submitting runs and reading them back.

use serde_json::{Value, json};

use crate::database::{Database, on_both_databases};
use crate::harness::{Server, create_token, expire_task_leases, fetch, pluck, run, with_field};

on_both_databases!(
    a_malformed_run_is_refused_by_field_and_stores_nothing,
    writing_needs_the_projects_token,
    a_retry_changes_nothing_and_other_values_add_or_replace,
    concurrent_submissions_are_all_kept_and_survive_a_kill,
    history_follows_parents_and_leaves_out_other_branches,
    a_bad_request_is_told_what_is_wrong,
);

async fn a_malformed_run_is_refused_by_field_and_stores_nothing(database: &Database) {
    let server = Server::start(database);
    let good = r#"{"commit": {"hash": "a", "time": "2024-06-20T09:00:00Z"}, "config": "O3", "setup": {"k": "v"},
        "results": [{"benchmark": "x", "metrics": {"size": 1}}, {"benchmark": "y", "metrics": {"task-clock": [2, 3]}}]}"#;
    let long = format!("\"{}\"", "n".repeat(1001));
    let many = format!("{:?}", [1; 1001]);
    let deep = "[".repeat(100_000);
    for (right, wrong, status, field) in [
        (r#""hash": "a","#, "", 422, "[1].commit.hash"),
        (r#""a""#, "17", 422, "[1].commit.hash"),
        (r#""a""#, r#""a", "parent": "a""#, 422, "[1].commit.parent"),
        ("2024-06-20T09:00:00Z", "06/07/2024", 422, "[1].commit.time"),
        ("09:00:00Z", "09:00:00", 422, "[1].commit.time"),
        (r#""config""#, r#""confg""#, 422, "[1].confg"),
        (r#""O3""#, r#""""#, 422, "[1].config"),
        (r#""v""#, "1", 422, "[1].setup.k"),
        (r#""y""#, r#""x""#, 422, "[1].results[1].benchmark"),
        (r#""y""#, r#""y\u0000""#, 422, "[1].results[1].benchmark"),
        (r#""y""#, &long, 422, "[1].results[1].benchmark"),
        (r#"{"size": 1}"#, "{}", 422, "[1].results[0].metrics"),
        (r#""size": 1"#, r#""size": 1, "size": 2"#, 422, "[1].results[0].metrics: `size` appears twice"),
        (r#""size": 1"#, r#""size": 9007199254740993"#, 422, "[1].results[0].metrics.size"),
        ("[2, 3]", r#""2.5""#, 422, "[1].results[1].metrics.task-clock"),
        ("[2, 3]", "[2, null]", 422, "[1].results[1].metrics.task-clock[1]"),
        ("[2, 3]", "[]", 422, "[1].results[1].metrics.task-clock"),
        ("[2, 3]", "-2", 422, "[1].results[1].metrics.task-clock"),
        ("[2, 3]", "1e300", 422, "[1].results[1].metrics.task-clock"),
        ("[2, 3]", &many, 422, "[1].results[1].metrics.task-clock"),
        ("[2, 3]", &deep, 422, "[1].results[1].metrics.task-clock"),
        ("[2, 3]", "Infinity", 400, "[1].results[1].metrics.task-clock"),
        ("[2, 3]", "NaN", 400, "[1].results[1].metrics.task-clock"),
        ("}}]}", "}}", 400, "line 2"),
    ] {
        let body = format!("[{}, {}]", run(json!("first"), json!({"size": 1})), good.replace(right, wrong));
        let (got, reply) = server.post(body).await;
        assert!(got == status && reply["message"].as_str().unwrap().contains(field), "{wrong:.40}: {got} {reply}");
    }
    let host = |index: u32| with_field(run(json!("a"), json!({"size": 1})), "machine", json!(format!("host-{index}")));
    assert_eq!(server.post(Value::from_iter((0..501).map(host))).await.0, 422);
    // These bodies are cut short. So the error names the limit only if the server stops reading at the limit.
    for (start, entry, limit) in
        [("[", r#"{"results":[]},"#, 10_000), (r#"{"results":["#, r#"{"benchmark":"b"},"#, 200_000)]
    {
        let (status, reply) = server.post(start.to_owned() + &entry.repeat(limit + 1)).await;
        assert!(status == 422 && reply.to_string().contains(&format!("limit of {limit}")), "{reply}");
    }
    assert_eq!(server.post(" ".repeat((64 << 20) + 1)).await.0, 413);
    assert_eq!(server.get("commits").await, json!({"commits": []}));
    assert_eq!(server.post(good).await.0, 201);
}

async fn writing_needs_the_projects_token(database: &Database) {
    let server = Server::start(database);
    let body = run(json!("a"), json!({"size": 1}));
    for token in ["", "optrack_0", &create_token(database, "other")] {
        let (status, reply) = server.post_as(token, "projects/p/runs", &body).await;
        assert_eq!((status, &reply["error"]), (401, &json!("unauthorized")));
    }
    assert_eq!(server.post_as("optrack_0", "leases", json!({"machine": "m"})).await.0, 401);
    assert_eq!(server.get("commits").await, json!({"commits": []}));
}

async fn a_retry_changes_nothing_and_other_values_add_or_replace(database: &Database) {
    let server = Server::start(database);
    let timed = |value: f64| run(json!("a"), json!({"task-clock": value}));
    let mean = async || server.get("compare?from=a&to=a&aggregate=mean").await["tables"][0]["rows"][0]["to"].clone();
    let replace = async |body: Value| server.post_as(&server.token, "projects/p/runs?merge=replace", body).await.0;

    assert_eq!([server.post(timed(10.0)).await.0, server.post(timed(20.0)).await.0], [201, 201]);
    assert_eq!([server.post(timed(10.0)).await.0, server.post(timed(20.0)).await.0], [200, 200]);
    assert_eq!(mean().await, 15.0);
    // The conflict comes after a good run has been written, so this tests the transaction's rollback.
    let mismatched = with_field(timed(30.0), "setup", json!({"cpu": "another"}));
    assert_eq!(server.post(json!([run(json!("z"), json!({"size": 1})), mismatched])).await.0, 409);
    assert_eq!(pluck(&server.get("commits").await["commits"], "hash"), json!(["a"]));
    assert_eq!([replace(timed(20.0)).await, replace(timed(20.0)).await], [201, 200]);
    assert_eq!(mean().await, 20.0);
    assert_eq!(replace(json!([timed(1.0), timed(2.0)])).await, 201);
    assert_eq!(mean().await, 1.5);
}

async fn concurrent_submissions_are_all_kept_and_survive_a_kill(database: &Database) {
    let server = std::sync::Arc::new(Server::start(database));
    let value = |index: u32| 1e9 / f64::from(index + 3);
    let mut clients = tokio::task::JoinSet::new();
    for index in 0..24 {
        let server = server.clone();
        let commit = json!({"hash": format!("c{}", index + 1), "parent": format!("c{index}")});
        let shared = run(json!({"hash": "shared", "branch": "main"}), json!({"task-clock": index}));
        clients
            .spawn(async move { server.submit(json!([run(commit, json!({"cycles": value(index)})), shared])).await });
    }
    clients.join_all().await;
    drop(server);
    expire_task_leases(database).await;

    let server = Server::start(database);
    let series = server.get("series?stat=cycles&benchmark=b").await;
    assert_eq!(pluck(&series["points"], "value"), Value::from_iter((0..24).map(value)));
    let comparison = server.get("compare?from=shared&to=shared&aggregate=mean").await;
    assert_eq!(comparison["tables"][0]["rows"][0]["to"], 11.5);
}

async fn history_follows_parents_and_leaves_out_other_branches(database: &Database) {
    let server = Server::start(database);
    let commit = |hash: &str, parent: &str, branch: &str, size: u32| {
        run(json!({"hash": hash, "parent": parent, "branch": branch}), json!({"size": size}))
    };
    server.submit(commit("ccc", "bbb", "trunk", 3)).await;
    server.submit(json!([commit("aaa", "root", "trunk", 1), commit("abc", "bbb", "fix", 9)])).await;
    server.submit(commit("bbb", "aaa", "trunk", 2)).await;
    let series = server.get("series?stat=size&benchmark=b").await;
    assert_eq!(pluck(&series["points"], "commit"), json!(["aaa", "bbb", "ccc"]));
    for (to, expected) in
        [("trunk", ["bbb", "ccc"]), ("fix", ["bbb", "abc"]), ("BB", ["aaa", "bbb"]), ("", ["bbb", "ccc"])]
    {
        let comparison = server.get(&format!("compare?to={to}")).await;
        assert_eq!([&comparison["from"], &comparison["to"]], expected, "{to}");
    }

    server.submit(with_field(commit("ccc", "bbb", "trunk", 6), "config", json!("O3"))).await;
    let commits = server.get("commits?limit=2").await;
    assert_eq!(pluck(&commits["commits"], "hash"), json!(["ccc", "bbb"]));
    assert_eq!(pluck(&commits["commits"], "measured"), json!([true, false]));
    let experiment = server.get("compare?to=ccc&from_config=default&to_config=O3").await;
    assert_eq!(experiment["tables"][0]["rows"][0]["change"], 1.0);
}

async fn a_bad_request_is_told_what_is_wrong(database: &Database) {
    let server = Server::start(database);
    server.submit(json!([run(json!("a1"), json!({"size": 1})), run(json!("a2"), json!({"size": 1}))])).await;
    server.submit(with_field(run(json!("a2"), json!({"size": 1})), "machine", json!("m2"))).await;
    for (route, status, expected) in [
        ("compare?to=a", 422, "several hashes, such as a1, a2"),
        ("compare?to=%25", 404, "names no commit"),
        ("compare?to=a1", 404, "no ancestor of a1"),
        ("compare?to=%00", 422, "to: "),
        ("compare?stat=sise", 404, "they have size"),
        ("compare?config=O9", 404, "no commit"),
        ("compare?format=xml", 422, "text, markdown, json, csv"),
        ("commits?limit=-1", 422, "limit: "),
        ("series?stat=size", 422, "benchmark: "),
        ("series?stat=size&benchmark=b", 422, "default, default on m2"),
        ("runs/invalidate", 405, "does not take GET"),
        ("nothing", 404, "no route"),
        ("../%00/commits", 404, "the projects are: p"),
    ] {
        let (got, text) = server.api(route).await;
        let reply: Value = serde_json::from_str(&text).unwrap();
        assert!(got == status && reply["message"].as_str().unwrap().contains(expected), "{route}: {got} {reply}");
    }
    assert_eq!(fetch(&format!("{}/healthz", server.url)).await.0, 200);
}
