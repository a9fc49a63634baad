//! `optrack bench`, with real compilers.

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::harness::{CommandOutput, collapse_whitespace, execute, optrack, pluck, table_of};

fn bench(folder: &TempDir, compilers: [&str; 2], args: &str) -> CommandOutput {
    execute(optrack(folder.path()).arg("bench").args(compilers).args(["--seconds", "0"]).args(args.split_whitespace()))
}

#[test]
fn every_bundled_program_prints_its_expected_output() {
    let output = bench(&TempDir::new().unwrap(), ["cc -O0", "cc -O1"], "--run --format json").success();
    let comparison: Value = serde_json::from_str(&output).unwrap();
    assert_eq!([&comparison["failures"], &comparison["experiment"]], [&json!([]), &json!(["cc -O0", "cc -O1"])]);
    assert_eq!(pluck(&table_of(&comparison, "run:size-text")["rows"], "verdict"), json!(vec!["improved"; 9]));
    assert_eq!(table_of(&comparison, "run:task-clock")["rows"].as_array().unwrap().len(), 9);
}

#[test]
fn two_compilers_give_one_table_and_runs_that_can_be_gated_and_posted() {
    let folder = TempDir::new().unwrap();
    let text =
        bench(&folder, ["cc -Os", "cc -O0"], "--run --benchmark vm --base-output old.json -o new.json").success();
    let lines = Vec::from_iter(text.lines().map(collapse_whitespace));
    assert_eq!(lines[0], "Comparing cc -Os with cc -O0.");
    assert!(lines.contains(&"Benchmark task-clock max-rss run:size-text run:task-clock".into()), "{text}");
    assert!(lines.len() < 16 && lines.iter().any(|line| line.starts_with("Geomean ")), "{text}");

    let comment =
        execute(optrack(folder.path()).args(["comment", "old.json", "new.json", "--dry-run", "--fail-above", "1%"]));
    assert!(comment.status == 1 && comment.stdout.contains("Comparing cc -Os with cc -O0."), "{}", comment.stdout);
}

#[test]
fn with_lto_the_gate_judges_the_size_of_the_program_and_not_of_its_objects() {
    let output = bench(&TempDir::new().unwrap(), ["cc -O1", "cc -O1 -flto"], "--benchmark vm --format json").success();
    let comparison: Value = serde_json::from_str(&output).unwrap();
    let judged = ["size-file", "run:size-text"].map(|metric_name| &table_of(&comparison, metric_name)["judged"]);
    assert_eq!((judged, &comparison["warnings"]), ([&json!(false), &json!(true)], &json!([])));
}

#[test]
fn a_mistake_is_named_before_any_work() {
    let folder = TempDir::new().unwrap();
    bench(&folder, ["cc", "no-such-cc -O2"], "").assert_error("cannot find the compiler `no-such-cc`");
    bench(&folder, ["cc", "cc 'a"], "").assert_error("has a quote that is not closed");
    bench(&folder, ["cc", "cc"], "--suite nowhere").assert_error("--suite: nowhere does not exist");
    bench(&folder, ["cc", "cc"], "--suite real").assert_error("run `optrack suite build real --sources`");
    let failed = bench(&folder, ["cc --no-such-flag", "cc --no-such-flag"], "--benchmark vm");
    failed.assert_error("every file failed");
    assert!(failed.stdout.contains("no-such-flag'"), "{}", failed.stdout);
}

#[test]
#[ignore = "needs LLVM 22"]
fn clangs_remarks_count_the_threaded_switches_and_gcc_can_be_compared_with_clang() {
    let folder = TempDir::new().unwrap();
    let compilers = ["clang-22 -O2", "clang-22 -O2 -mllvm -enable-dfa-jump-thread"];
    let text = bench(&folder, compilers, "--run --benchmark lexer --base-output old.json -o new.json").success();
    assert!(text.contains("dfa-jump-threading") && text.contains("run time") && text.contains(" 0 → "), "{text}");
    let compare = ["compare", "old.json", "new.json", "-m", "remarks.dfa-jump-threading.passed", "--format", "json"];
    let comparison: Value = serde_json::from_str(&execute(optrack(folder.path()).args(compare)).success()).unwrap();
    assert_eq!(comparison["tables"][0]["totals"]["left_zero"], json!(["lexer"]));

    let text = bench(&folder, ["gcc -O2", "clang-22 -O2"], "--run --benchmark lexer").success();
    assert!(text.starts_with("Comparing gcc -O2 with clang-22 -O2.") && !text.contains("differ in"), "{text}");
}
