//! Histories that easily mislead change detection. The tests check the list of changes, the comparisons and the gate.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::database::Database;
use crate::harness::{CommandOutput, Server, data, execute, optrack, pluck};

struct ImportedHistory {
    server: Server,
    _database: Database,
}

fn case(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases/histories").join(name)
}

impl ImportedHistory {
    fn from(file: &Path) -> ImportedHistory {
        let database = Database::sqlite();
        let history = ImportedHistory { server: Server::start(&database), _database: database };
        history.optrack(&["import", file.to_str().unwrap()]).success();
        history
    }

    fn optrack(&self, args: &[&str]) -> CommandOutput {
        let Server { url, token, .. } = &self.server;
        execute(optrack(Path::new("/")).args(args).args(["--server", url, "--project", "p", "--token", token]))
    }

    /// Returns the commits that are blamed for changes, oldest first.
    async fn changed(&self) -> Vec<String> {
        let list = self.server.changes("limit=1000").await;
        list["changes"].as_array().unwrap().iter().rev().map(|change| change["to"].as_str().unwrap().into()).collect()
    }

    /// Compares each commit from `c1` to `c{last}` with its parent, and returns the commits at which any row moved.
    async fn flagged(&self, last: usize) -> Vec<String> {
        self.server.changes("").await;
        let mut flagged = Vec::new();
        for index in 1..=last {
            let comparison = self.server.get(&format!("compare?from=c{}&to=c{index}", index - 1)).await;
            let verdicts = pluck(&comparison["tables"][0]["rows"], "verdict");
            if verdicts.as_array().unwrap().iter().any(|verdict| verdict == "regressed" || verdict == "improved") {
                flagged.push(format!("c{index}"));
            }
        }
        flagged
    }
}

#[tokio::test]
async fn the_steps_of_a_small_compiler_are_not_taken_for_noise() {
    let history = ImportedHistory::from(&case("small-compiler.json"));
    let runs: Vec<Value> = serde_json::from_slice(&std::fs::read(case("small-compiler.json")).unwrap()).unwrap();
    let count = |commit: usize, row: usize| runs[commit]["results"][row]["metrics"]["instructions:u"].as_f64().unwrap();
    let largest_step =
        |to: usize| (0..3).map(|row| (count(to, row) / count(to - 1, row) - 1.0).abs()).fold(0.0, f64::max);
    let changed = history.changed().await;
    for to in 1..=16 {
        let is_listed = changed.contains(&format!("c{to}"));
        assert!(if is_listed { largest_step(to) > 0.0005 } else { largest_step(to) < 0.001 }, "c{to}: {changed:?}");
    }
    assert_eq!(history.flagged(16).await, changed);
    assert_eq!(history.optrack(&["compare", "c16", "pr3", "--fail-above", "1%"]).status, 1);
}

#[tokio::test]
async fn a_step_under_a_spike_and_one_soon_after_are_both_found() {
    let changed = ImportedHistory::from(&case("spike-then-two-steps.csv")).changed().await;
    assert!(changed == ["c10", "c15"] || changed == ["c11", "c15"], "{changed:?}");
}

#[tokio::test]
async fn a_step_after_a_machine_has_become_quieter_is_found() {
    let history = ImportedHistory::from(&case("quieter-machine.csv"));
    // The level also falls, from 120 to 100, where the noise ends.
    assert_eq!(history.changed().await, ["c100", "c133"]);
    let comparison = history.server.get("compare?from=c132&to=c133").await;
    assert_eq!(comparison["tables"][0]["geomean"]["verdict"], "regressed");
}

#[tokio::test]
async fn noise_that_flips_between_two_levels_is_noise() {
    let history = ImportedHistory::from(&case("two-levels.csv"));
    let flagged = history.flagged(159).await;
    assert!(flagged.len() <= 3, "{flagged:?}");
    assert_eq!(history.changed().await, [""; 0]);
}

#[tokio::test]
async fn a_noisy_metric_with_a_dot_in_its_name_is_no_counter() {
    let database = Database::sqlite();
    let server = Server::start(&database);
    let mut random = fastrand::Rng::with_seed(3);
    let run = |index: usize| {
        let metrics = json!({"latency.p99": 10.0 + random.f64(), "requests.total": 1000 + random.u32(..50)});
        crate::harness::run(json!(format!("c{index}")), metrics)
    };
    server.submit((0..31).map(run).collect()).await;
    assert_eq!(server.changes("").await["changes"], json!([]));
}

#[tokio::test]
#[ignore = "needs OPTRACK_TEST_DATA"]
async fn hosted_runners_that_flip_between_levels_are_rarely_flagged() {
    let flagged = ImportedHistory::from(&data().join("history/runners-rust.csv")).flagged(300).await;
    println!("runners-rust: {} of 300 pairs are flagged: {flagged:?}", flagged.len());
    assert!(flagged.len() <= 6, "{flagged:?}");
}

#[tokio::test]
#[ignore = "needs OPTRACK_TEST_DATA"]
async fn both_steps_at_the_start_of_tigerbeetles_history_are_found() {
    let changed = ImportedHistory::from(&data().join("history/tigerbeetle-batch-p50.csv")).changed().await;
    assert!(changed[..2] == ["c10", "c15"] || changed[..2] == ["c11", "c15"], "{changed:?}");
}

#[tokio::test]
#[ignore = "needs OPTRACK_TEST_DATA"]
async fn every_step_in_simulated_cycles_is_found_once_they_are_declared_exact() {
    let history = ImportedHistory::from(&data().join("history/llvm-mos-cycles.csv"));
    assert!(history.changed().await.len() < 104);
    let results = json!([{"benchmark": "another", "metrics": {"cycles": 1}}]);
    let declared = json!({"cycles": {"exact": true}});
    history.server.submit(json!({"commit": {"hash": "last"}, "metrics": declared, "results": results})).await;
    let steps = history.server.changes("limit=1000").await["changes"].take();
    let moves = steps.as_array().unwrap().iter().map(|step| step["benchmarks"].as_array().unwrap().len());
    // The file has 104 commits at which any benchmark moves, and 434 such moves.
    assert_eq!((moves.len(), moves.sum::<usize>()), (104, 434));
}
