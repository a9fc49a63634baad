//! Counting twice to learn the noise, and interleaved rounds that go on until a difference is known well enough.

use std::process::Command;

use serde_json::{Value, json};

use crate::database::{Database, on_both_databases};
use crate::harness::{CommandOutput, Server, execute, optrack};
use crate::toy_compiler::ToyProject;

on_both_databases!(a_request_is_interleaved_with_its_base_and_leaves_the_history_alone);

/// A toy whose compiler is `tests/cases/hashing-compiler.c`, with three files of 3,000 words.
fn hashing_toy() -> ToyProject {
    let toy = ToyProject::new();
    toy.commit(1, "");
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cases/hashing-compiler.c");
    execute(Command::new("cc").args(["-O1", source, "-o"]).arg(toy.path("repo/cc"))).success();
    for name in ["a", "b", "c"] {
        toy.write(&format!("words/{name}/in.c"), &(0..3000).map(|index| format!("{name}{index} ")).collect::<String>());
    }
    let config = "suite = 'words'\ninputs = '*.c'\ncommand = ['{checkout}/cc', '{input}', '{output}']";
    toy.write("optrack.toml", &format!("[projects.p]\nrepository = 'repo'\n[projects.p.configs.c]\n{config}\n"));
    toy
}

fn run(toy: &ToyProject, args: &[&str]) -> CommandOutput {
    execute(optrack(toy.folder()).arg("run").args(args))
}

fn table(outcome: &CommandOutput, metric_name: &str) -> Value {
    let comparison: Value = serde_json::from_str(&outcome.stdout).expect(&outcome.stderr);
    comparison["tables"].as_array().unwrap().iter().find(|table| table["stat"] == metric_name).unwrap().clone()
}

fn sample_counts(run: &str, metric_name: &str) -> Vec<usize> {
    let run: Value = serde_json::from_str(run).unwrap();
    run["results"]
        .as_array()
        .unwrap()
        .iter()
        .map(|result| result["metrics"][metric_name].as_array().map_or(1, Vec::len))
        .collect()
}

#[test]
fn rounds_go_on_from_repeats_until_the_precision_is_reached_or_the_time_is_up() {
    let toy = hashing_toy();
    toy.write("optrack.toml", &(toy.read("optrack.toml") + "repeats = 3"));
    let sides = ["--base-args", "2000", "--args", "6000", "--format", "json"];
    let cut_short = run(&toy, &[&sides[..], &["--seconds", "0", "--precision", "0%"]].concat());
    assert_eq!(table(&cut_short, "task-clock")["rounds"], 3);
    assert!(
        cut_short.stderr.contains("the rounds ended before task-clock in c was as precise"),
        "{}",
        cut_short.stderr
    );

    let precise = run(&toy, &[&sides[..], &["--precision", "20%", "--fail-above", "30%"]].concat());
    let geomean = &table(&precise, "task-clock")["geomean"];
    assert_eq!((precise.status, &geomean["basis"]), (1, &json!("rounds")), "{}", precise.stderr);
    assert!(!precise.stderr.contains("the rounds ended"), "{}", precise.stderr);
}

#[test]
fn the_files_of_both_sides_remember_that_their_rounds_were_interleaved() {
    let toy = hashing_toy();
    let files = ["--base", "main", "--base-output", "old", "-o", "new", "--precision", "20%", "--all"];
    toy.git(&["add", "."]);
    toy.git(&["commit", "-m", "Add the compiler"]);
    let printed = run(&toy, &[&files[..], &["--base-args", "2000", "--args", "2000"]].concat()).success();
    let again = execute(optrack(toy.folder()).args(["compare", "old", "new"])).success();
    assert!(printed.contains(" interleaved rounds)") && again == printed, "{printed}\n{again}");
}

#[test]
fn a_run_in_which_every_file_failed_is_an_error() {
    let toy = ToyProject::new();
    toy.commit(1, "");
    toy.edit(1, "exit 3");
    run(&toy, &[]).assert_error("every file failed");
    run(&toy, &["--base", "main"]).assert_error("every file failed");
    assert_eq!(run(&toy, &["--base", "main", "--fail-above", "1%"]).status, 1);
    run(&toy, &["--base-args", "", "--fail-above", "1%"]).assert_error("every file failed");
}

#[test]
#[ignore = "needs valgrind"]
fn counts_that_repeat_decide_in_one_round() {
    let toy = hashing_toy();
    let gate =
        ["--meter", "cachegrind", "--fail-above", "0.1%", "--format", "json", "-o", "new", "--base-args", "1000"];
    for (passes, status) in [("1000", 0), ("1003", 1)] {
        let outcome = run(&toy, &[&gate[..], &["--args", passes]].concat());
        assert_eq!((outcome.status, &table(&outcome, "instructions:u")["geomean"]["basis"]), (status, &json!("meter")));
        assert_eq!(sample_counts(&toy.read("new"), "instructions:u"), [2; 3]);
        assert_eq!(sample_counts(&toy.read("new"), "task-clock"), [1; 3]);
    }
}

#[test]
#[ignore = "needs valgrind"]
fn a_randomly_seeded_compiler_has_its_noise_measured_and_kept_with_the_run() {
    let toy = hashing_toy();
    for file in ["old", "new"] {
        run(&toy, &["--meter", "cachegrind", "--args", "1000 random", "-o", file]).success();
        assert_eq!(sample_counts(&toy.read(file), "instructions:u"), [3; 3]);
    }
    let compared = execute(optrack(toy.folder()).args(["compare", "old", "new", "--format", "json"]));
    let geomean = &table(&compared, "instructions:u")["geomean"];
    assert!(geomean["basis"] == "samples" && geomean["verdict"] != "regressed", "{geomean}");
}

async fn a_request_is_interleaved_with_its_base_and_leaves_the_history_alone(database: &Database) {
    let toy = ToyProject::new();
    toy.add_settings("backfill = 1", "repeats = 2");
    let note = |what: &str| format!("printf {what} >> '{}'", toy.path("events").display());
    let base = toy.commit(1, &note("o"));
    toy.git(&["checkout", "-b", "patch"]);
    let head = toy.commit(2, &note("n"));
    toy.git(&["checkout", "main"]);
    let server = Server::start_in(toy.folder(), database, &[]);
    server.wait_until_idle(&base).await;
    let series = server.get("series?stat=task-clock&benchmark=app").await;

    toy.write("events", "");
    let remote = ["--server", &server.url, "--project", "p", "--token", &server.token];
    execute(optrack(toy.folder()).args(["request", &head, "--wait"]).args(remote)).success();
    // A round, the tracing of each side, and another round.
    assert!(toy.read("events").starts_with(&["onnoon", "on", "noonno"].concat()), "{}", toy.read("events"));
    let table = &server.get(&format!("compare?to={head}&stat=task-clock")).await["tables"][0];
    assert!(table["geomean"]["basis"] == "rounds" && table["rounds"].as_u64() >= Some(2), "{table}");
    assert_eq!(server.get("series?stat=task-clock&benchmark=app").await, series);
}

#[test]
fn after_the_first_round_both_sides_of_a_step_share_one_core() {
    let toy = ToyProject::new();
    let note = format!("grep Cpus_allowed_list /proc/self/status >> '{}'; sleep 0.05", toy.path("cores").display());
    toy.commit(1, &note);
    let args = ["--base", "main", "--benchmark", "lib", "--stat", "wall-time", "--precision", "0%", "--seconds", "5"];
    run(&toy, &args).success();
    let cores = toy.read("cores");
    let cores = Vec::from_iter(cores.lines());
    // Each side is timed once and traced once before the second round.
    let (first, later) = cores.split_at(4);
    let own = std::fs::read_to_string("/proc/self/status").unwrap();
    assert!(first.iter().all(|line| own.lines().any(|own| own == *line)), "{cores:?}");
    assert!(
        !later.is_empty() && later.chunks(2).all(|pair| pair[0] == pair[1] && !pair[0].contains(['-', ','])),
        "{cores:?}"
    );
}
