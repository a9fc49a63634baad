//! Changes that take more than two runs to see, second measurements, and scaling probes.

use std::time::Instant;

use serde_json::{Value, json};

use crate::database::{Database, on_both_databases};
use crate::harness::{COMMAND_TIMEOUT, Server, execute, optrack, pluck, run, with_field};
use crate::toy_compiler::ToyProject;

on_both_databases!(small_steps_drift_reverts_and_setups_are_listed, a_single_slow_timing_is_measured_again_once);

async fn small_steps_drift_reverts_and_setups_are_listed(database: &Database) {
    let server = Server::start(database);
    let mut random = fastrand::Rng::with_seed(1);
    let runs = Vec::from_iter((0..900_i32).map(|index| {
        let commit = json!({"hash": format!("c{index}"), "time": jiff::Timestamp::from_second(index.into()).unwrap()});
        let noise = (0..12).map(|_| random.f64()).sum::<f64>() - 6.0;
        let moved = if (100..200).contains(&index) { 7.0 } else { f64::from(index.clamp(400, 700) - 400) / 30.0 };
        let (cpu, level) = if index < 850 { ("old", 1000.0) } else { ("new", 700.0) };
        with_field(run(commit, json!({"task-clock": level + moved + noise})), "setup", json!({"cpu": cpu}))
    }));
    for part in [&runs[600..], &runs[..600]] {
        server.submit(part.into()).await;
        server.changes("").await;
    }
    let list = server.changes("stat=task-clock").await;
    let [drift, revert, regression] = list["changes"].as_array().unwrap().as_slice() else { panic!("{list}") };
    assert_eq!([&drift["kind"], &drift["verdict"], &regression["kind"]], ["drift", "regressed", "step"]);
    assert!((250..350).contains(&drift["between"].as_u64().unwrap()), "{drift}");
    assert_eq!([&regression["to"], &regression["reverted_by"], &revert["reverts"]], ["c100", "c200", "c100"]);
    assert_eq!(pluck(&list["setups"], "to"), json!(["c850"]));
    assert_eq!(list["setups"][0]["differs"], json!(["cpu (old → new) in default"]));

    let comparison = server.get("compare?from=c99&to=c150").await;
    let table = &comparison["tables"][0];
    let text = server.api("compare?from=c99&to=c150&format=text").await.1;
    assert!((0.001..0.002).contains(&table["rows"][0]["noise"].as_f64().unwrap()), "{table}");
    assert!(table["geomean"]["interval"][0].as_f64() < table["geomean"]["interval"][1].as_f64());
    assert!(text.contains("Allowing for noise, the geomean's difference is "), "{text}");
}

#[tokio::test]
async fn configs_share_a_drift_and_what_hides_a_regression_is_said() {
    let database = Database::sqlite();
    let mut random = fastrand::Rng::with_seed(2);
    let server = Server::start(&database);
    let mut runs = Vec::new();
    for (index, config) in (0..430_i32).flat_map(|index| [(index, "one"), (index, "two")]) {
        let time = 1000.0 + f64::from(index.clamp(100, 300)) / 20.0 + (0..12).map(|_| random.f64()).sum::<f64>();
        // Small steps lie before and between the ends of the two drifts, so that page boundaries fall there.
        let [a, b] = if index < 400 { [100 + index / 20 + (index.clamp(270, 330) - 270), 100] } else { [220, 50] };
        let mut results = json!([{"benchmark": "a", "metrics": {"task-clock": time, "size": a}},
                                 {"benchmark": "b", "metrics": {"size": b}}]);
        if index == 429 {
            results[1] = json!({"benchmark": "b", "error": "crash"});
        }
        let run = json!({"commit": {"hash": format!("c{index}")}, "config": config, "results": results});
        if config == "one" || index < 390 {
            runs.push(run);
        }
    }
    server.submit(runs.into()).await;
    let list = server.changes("stat=task-clock").await;
    let [drift] = list["changes"].as_array().unwrap().as_slice() else { panic!("{list}") };
    assert_eq!((&drift["kind"], drift["benchmarks"].as_array().unwrap().len()), (&json!("drift"), 2));
    let mut paged = Vec::new();
    let mut cursor = Some(String::new());
    let start = Instant::now();
    while let Some(after) = cursor {
        assert!(start.elapsed() < COMMAND_TIMEOUT, "the pages never end");
        let page = server.get(&format!("changes?limit=1&cursor={after}")).await;
        paged.push(page["changes"][0]["to"].clone());
        cursor = page["next"].as_str().map(String::from);
    }
    assert_eq!(Value::from(paged), pluck(&server.get("changes").await["changes"], "to"));
    assert!(list["warnings"][0].as_str().unwrap().ends_with("now so for b in one."), "{list}");
    assert_eq!(server.page("/p/changes?stat=size").await.texts(".lead .tag.regressed"), ["1 regressed"]);
    let headline = server.page("/p/compare?to=c400&stat=size").await.texts("h1");
    assert_eq!(headline, ["size improved by 21.6% in one (but regressed by 22.9% in a)."]);
    assert!(!server.page("/p/graphs?config=two&stat=task-clock").await.texts("svg").is_empty());
}

/// The test is the worker, so that it can choose the timings.
async fn a_single_slow_timing_is_measured_again_once(database: &Database) {
    let toy = ToyProject::new();
    toy.add_settings("backfill = 16\nwatch = { task-clock = '1%', 'task-clok' = '1%' }", "");
    let commits = toy.history([1; 16]);
    let server = Server::start_in(toy.folder(), database, &["--workers", "0"]);
    server.wait_for_head(&commits[15]).await;
    assert_eq!(server.get("changes").await["warnings"], Value::Null);
    let mut measured = [0; 16];
    let start = Instant::now();
    loop {
        assert!(start.elapsed() < COMMAND_TIMEOUT, "the queue never empties");
        let (_, lease) = server.post_as(&server.token, "leases", json!({"machine": "m"})).await;
        let Some(index) = commits.iter().position(|hash| lease["commit"] == **hash) else { break };
        measured[index] += 1;
        // The machine was busy at one commit, and another is really slow.
        let is_slow = (index, measured[index]) == (4, 1) || index == 11;
        let time =
            if is_slow { 150.0 } else { 100.0 } + (index * 7 % 5) as f64 / 5.0 + f64::from(measured[index]) / 9.0;
        let run = with_field(
            with_field(run(json!(commits[index]), json!({"task-clock": time})), "config", json!("O2")),
            "machine",
            json!("m"),
        );
        let path = format!("leases/{}/{}/runs", lease["attempt"]["job"], lease["attempt"]["number"]);
        assert_eq!(server.post_as(&server.token, &path, run).await.0, 201);
    }
    assert_eq!(measured, std::array::from_fn(|index| if [4, 11].contains(&index) { 2 } else { 1 }));
    let list = server.changes("").await;
    assert_eq!(pluck(&list["changes"], "to"), json!([commits[12], commits[11]]));
    let [warning] = list["warnings"].as_array().unwrap().as_slice() else { panic!("{list}") };
    assert!(warning.as_str().unwrap().contains("`task-clok`, so it watches nothing; the runs have task-clock"));
}

/// The compiler's cost is the size of its output, which a busy machine cannot change.
#[tokio::test]
async fn a_compiler_that_turns_quadratic_is_caught_while_its_corpus_looks_fine() {
    let toy = ToyProject::new();
    let database = Database::sqlite();
    toy.add_settings("backfill = 9\nmeasure_every = 8\nwatch = { 'growth:size-*' = '10%' }", "");
    for size in [100, 400, 1600] {
        toy.write(&format!("suite/probe/n={size}.c"), &"x".repeat(size));
    }
    let quadratic = r#"set -- "$@" $((1 + $(wc -c < "$1") / 100))"#;
    let commits = Vec::from_iter((0..9).map(|index| toy.commit(1, if index < 5 { "" } else { quadratic })));
    let server = Server::start_in(toy.folder(), &database, &[]);
    server.wait_until_idle(&commits[8]).await;
    let list = server.changes("stat=growth:size-file").await;
    let [change] = list["changes"].as_array().unwrap().as_slice() else { panic!("{list}") };
    assert_eq!([&change["from"], &change["to"], &change["verdict"]], [&commits[4], &commits[5], "regressed"]);
    assert_eq!([&change["benchmarks"][0]["from"], &change["benchmarks"][0]["to"]], [1.0, 1.772]);
    let corpus = server.get(&format!("compare?to={}&stat=size-file", commits[5])).await;
    assert_eq!(pluck(&corpus["tables"][0]["rows"], "verdict"), json!(["regressed", "unchanged", "unchanged"]));

    for (revision, file) in [(&commits[4], "old.json"), (&commits[5], "new.json")] {
        execute(optrack(toy.folder()).args(["run", "--meter", "time", "--rev", revision, "-o", file])).success();
    }
    let gate = ["compare", "old.json", "new.json", "--stat", "growth:size-file", "--fail-above", "10%"];
    assert_eq!(execute(optrack(toy.folder()).args(gate)).status, 1);
}

#[tokio::test]
async fn a_submitted_probe_has_the_exponent_of_all_its_samples() {
    let database = Database::sqlite();
    let server = Server::start(&database);
    for large in [4000, 1000] {
        let result = |size: u32, time: u32| json!({"benchmark": "b", "file": format!("n={size}"), "metrics": {"wall-time": time}});
        server.submit(json!({"commit": {"hash": "a"}, "results": [result(1, 10), result(10, large)]})).await;
    }
    assert_eq!(pluck(&server.get("series?stat=growth:wall-time&benchmark=b").await["points"], "value"), json!([2.0]));
}

#[test]
fn the_bundled_probes_are_a_suite() {
    let toy = ToyProject::new();
    toy.commit(1, "");
    let settings = toy.read("optrack.toml").replace("\"suite\"", "'bundled-probes'").replace("*.c", "*");
    toy.write("optrack.toml", &settings);
    execute(optrack(toy.folder()).args(["run", "--meter", "time", "-o", "run.json"])).success();
    let run: Value = serde_json::from_str(&toy.read("run.json")).unwrap();
    let exponents =
        run["results"].as_array().unwrap().iter().filter_map(|result| result["metrics"]["growth:size-file"].as_f64());
    assert_eq!(Vec::from_iter(exponents.map(f64::round)), [1.0; 4]);
}
