//! Linking and running the generated code, with the machine's `cc` behind a script.

use serde_json::{Value, json};

use crate::database::{Database, on_both_databases};
use crate::harness::{CommandOutput, Server, execute, optrack, pluck, table_of};
use crate::toy_compiler::ToyProject;

on_both_databases!(
    the_server_bisects_a_miscompile_and_shows_the_lines_that_differ,
    a_wrong_output_after_a_crash_is_no_fix,
    without_an_expected_output_the_miscompile_is_blamed_and_its_repair_is_not,
);

const SETTINGS: &str = r#"
[projects.p]
repository = "repo"
build = "sh build.sh"
poll_seconds = 1
precision_seconds = 1

[projects.p.configs.O2]
suite = "programs"
inputs = "*.c"
command = ["sh", "{checkout}/built.sh", "{input}", "-o", "{output}"]
link = ["cc", "{outputs}", "-o", "{program}"]
run = ["{program}"]
"#;
const SUM: &str = r#"
#include <stdio.h>
int limit(void);
int main(void) {
    volatile long sum = 0;
#ifndef MISCOMPILE
    for (int round = 0; round < ROUNDS; round++) { sum = 0; for (int i = 0; i < limit(); i++) sum += i; }
#endif
    printf("start\nsum %ld\n", sum);
}"#;
/// This program reads a file of its benchmark, empties that file, and creates another.
const COPY: &str = r#"
#include <stdio.h>
int main(void) { return putchar(getc(fopen("data", "r"))) < 0 || !fopen("written", "wx") || !fopen("data", "w"); }"#;

fn project() -> ToyProject {
    let toy = ToyProject::new();
    toy.write("optrack.toml", SETTINGS);
    toy.write("programs/sum/main.c", SUM);
    toy.write("programs/sum/limit.c", "int limit(void) { return 1000; }");
    toy.write("programs/sum/expected.txt", "start\nsum 499500\n");
    toy.write("programs/copy/main.c", COPY);
    toy.write("programs/copy/data", "x");
    toy.write("programs/copy/expected.txt", "x");
    toy
}

/// Commits a compiler that is `cc` with these flags.
fn commit(toy: &ToyProject, flags: &str) -> String {
    toy.commit(1, &format!(r#"exec cc -O1 -DROUNDS=100 -w {flags} "$@""#))
}

fn run(toy: &ToyProject, args: &str) -> CommandOutput {
    execute(optrack(toy.folder()).args(["run", "--seconds", "0"]).args(args.split_whitespace()))
}

fn json_of(output: CommandOutput) -> Value {
    serde_json::from_str(&output.stdout).expect(&output.stderr)
}

#[test]
fn objects_and_assembly_are_linked_and_the_program_has_its_own_metrics() {
    let toy = project();
    for flag in ["-c", "-S"] {
        commit(&toy, flag);
        let results = json_of(run(&toy, "--benchmark sum"))["results"].take();
        assert_eq!(pluck(&results, "file"), json!(["(link)", "(run)", "limit.c", "main.c"]));
        let [link, program] = [0, 1].map(|row| &results[row]["metrics"]);
        assert!(link["task-clock"].is_number() && link["run:size-text"].is_number() && link["size-text"].is_null());
        let names = Vec::from_iter(program.as_object().unwrap().keys());
        assert_eq!(names, ["run:max-rss", "run:task-clock", "run:wall-time"]);
    }
    assert_eq!(pluck(&json_of(run(&toy, "--file limit.c"))["results"], "file"), json!(["limit.c"]));

    toy.add_settings("", "repeats = 2");
    assert_eq!(pluck(&json_of(run(&toy, "--benchmark copy"))["results"], "error"), json!([null, null, null]));
    assert!(!toy.path("programs/copy/written").exists() && toy.read("programs/copy/data") == "x");
}

#[test]
fn a_miscompile_into_something_smaller_and_faster_fails_the_gate_and_leads_the_comment() {
    let toy = project();
    commit(&toy, "-c");
    commit(&toy, "-c -DMISCOMPILE");
    let gated = run(&toy, "--base HEAD~ --fail-above 50% --base-output old.json -o new.json");
    assert!(gated.status == 1 && gated.stderr.contains("gate failed: sum/(run) newly fails"), "{}", gated.stderr);
    let comment = execute(optrack(toy.folder()).args(["comment", "old.json", "new.json", "--dry-run"])).success();
    let lines =
        "    The program printed something other than sum/expected.txt:\n    line 2:\n    - sum 499500\n    + sum 0\n";
    for text in [&gated.stdout, &comment] {
        let table = text.find("Benchmark").unwrap();
        assert!(text[..table].contains("Newly failing: 1 benchmark.") && text[..table].contains(lines), "{text}");
        let row = text[table..].lines().find(|line| line.contains("sum")).unwrap();
        assert!(row.contains("failed") && !row.contains('%'), "{text}");
    }
}

#[test]
fn each_step_fails_by_itself_and_the_later_steps_are_not_taken() {
    let toy = project();
    commit(&toy, "-c");
    toy.write("programs/copy/expected.txt", "");
    toy.add_settings("", "timeout_seconds = 20");
    for (source, file, error) in [
        ("syntax error", "main.c", "The compiler ended with exit status: 1"),
        ("int f(void); int main(void) { return f(); }", "(link)", "The linker ended with exit status: 1"),
        ("int main(void) { return *(volatile int *)0; }", "(run)", "The program ended with signal: 11"),
        (
            "#include <stdio.h>\nint main(void) { for (;;) printf(\"%9999d\", 1); }",
            "(run)",
            "The program printed more than",
        ),
    ] {
        toy.write("programs/copy/main.c", source);
        let results = json_of(run(&toy, "--benchmark copy"))["results"].take();
        let failed = Vec::from_iter(results.as_array().unwrap().iter().filter(|result| result["error"].is_string()));
        assert!(failed.len() == 1 && failed[0]["file"] == file, "{results}");
        assert!(failed[0]["error"].as_str().unwrap().starts_with(error), "{results}");
    }
}

#[test]
fn an_output_is_checked_against_the_bases_only_if_that_repeats() {
    let toy = project();
    std::fs::remove_file(toy.path("programs/sum/expected.txt")).unwrap();
    std::fs::remove_file(toy.path("programs/copy/expected.txt")).unwrap();
    let clock = "#include <stdio.h>\n#include <time.h>\nint main(void) { printf(\"%ld %d\", (long)time(0), ROUNDS); }";
    toy.write("programs/copy/main.c", clock);
    commit(&toy, "-c");
    commit(&toy, "-c -DMISCOMPILE -DROUNDS=1");
    let comparison = json_of(run(&toy, "--base HEAD~ --format json"));
    let failures = &comparison["failures"];
    assert!(comparison["warnings"][0].as_str().unwrap().ends_with("differ in each execution: copy."), "{comparison}");
    assert_eq!([pluck(failures, "benchmark"), pluck(failures, "state")], [json!(["sum"]), json!(["new"])]);
    assert_eq!(failures[0]["error"], "The program's output differs from the base's:\nline 2:\n- sum 499500\n+ sum 0");
    toy.write("programs/sum/benchmark.toml", "ignore_output = true");
    assert_eq!(json_of(run(&toy, "--base HEAD~ --benchmark sum --format json"))["failures"], json!([]));
}

#[test]
fn a_difference_in_the_time_of_the_same_program_is_noise() {
    let toy = project();
    commit(&toy, "-c");
    commit(&toy, "-c -DROUNDS=101");
    run(&toy, "--base HEAD~ --base-output old.json -o new.json").success();
    // A busy machine has made both programs ten times slower.
    let mut new: Value = serde_json::from_str(&toy.read("new.json")).unwrap();
    for result in new["results"].as_array_mut().unwrap() {
        if let Some(time) = result["metrics"].get_mut("run:wall-time") {
            *time = json!(10.0 * time.as_f64().unwrap() + 1.0);
        }
    }
    toy.write("new.json", &new.to_string());
    let gate = |benchmark: &str| {
        let compare =
            ["compare", "old.json", "new.json", "-m", "run:wall-time", "--fail-above", "1%", "--format", "json"];
        let output = execute(optrack(toy.folder()).args(compare).args(["--filter", benchmark]));
        (output.status, json_of(output)["tables"][0]["rows"][0]["basis"].take())
    };
    assert_eq!([gate("copy"), gate("sum")], [(0, json!("same_program")), (1, json!("one_execution"))]);
}

#[test]
#[ignore = "needs valgrind"]
fn the_programs_instructions_are_a_cost_of_their_own() {
    let toy = project();
    commit(&toy, "-c");
    commit(&toy, "-c -DROUNDS=200");
    let gated = run(&toy, "--base HEAD~ --benchmark sum --meter cachegrind --fail-above 20% --format json");
    assert!(gated.status == 1 && gated.stderr.contains("the geomean of run:instructions:u"), "{}", gated.stderr);
    let comparison = json_of(gated);
    let table = table_of(&comparison, "run:instructions:u");
    assert!(table["geomean"]["basis"] == "meter" && table["geomean"]["change"].as_f64() > Some(0.5), "{table}");
    let judged = ["instructions:u", "run:task-clock"].map(|metric_name| &table_of(&comparison, metric_name)["judged"]);
    assert_eq!(judged, [true, false]);
}

/// Returns the two commits of each new failure, newest first.
async fn failures(server: &Server) -> Value {
    let changes = server.changes("").await["changes"].take();
    let failures = changes.as_array().unwrap().iter().filter(|change| change["kind"] == "failure");
    failures.map(|change| json!([change["from"], change["to"], change["benchmarks"][0]["benchmark"]])).collect()
}

async fn the_server_bisects_a_miscompile_and_shows_the_lines_that_differ(database: &Database) {
    let toy = project();
    toy.add_settings("backfill = 9\nmeasure_every = 8", "");
    let commits = Vec::from_iter((0..9).map(|index| commit(&toy, if index < 3 { "-c" } else { "-c -DMISCOMPILE" })));
    let server = Server::start_in(toy.folder(), database, &[]);
    server.wait_until_idle(&commits[8]).await;
    assert_eq!(failures(&server).await, json!([[commits[2], commits[3], "sum"]]));
    assert_eq!(server.changes("").await["setups"], json!([]));
    // Three jobs bisect, and two more build the cause and its parent from clean checkouts.
    assert_eq!(server.jobs("done").await.len(), 2 + 3 + 2);
    let page = server.page("/p/changes").await;
    assert_eq!(page.texts("#changes .lead")[0], "New failure in 1 benchmark");
    assert!(server.page(&page.links(".lead a")[0]).await.texts("main")[0].contains("- sum 499500 + sum 0"));
}

async fn without_an_expected_output_the_miscompile_is_blamed_and_its_repair_is_not(database: &Database) {
    let toy = project();
    std::fs::remove_file(toy.path("programs/sum/expected.txt")).unwrap();
    toy.replace_in_settings("build = \"sh build.sh\"\n", "");
    toy.replace_in_settings("built.sh", "cc.sh");
    let commits = ["-c", "-c -DMISCOMPILE", "-c -O2"].map(|flags| commit(&toy, flags));
    let server = Server::start_in(toy.folder(), database, &[]);
    server.wait_until_idle(&commits[2]).await;
    assert_eq!(failures(&server).await, json!([[commits[0], commits[1], "sum"]]));
    for (commit, state) in [(&commits[1], "new"), (&commits[2], "fixed")] {
        let failures = server.get(&format!("compare?to={commit}")).await["failures"].take();
        assert_eq!(pluck(&failures, "state"), json!([state]));
        assert!(failures[0]["error"].as_str().unwrap().ends_with("- sum 499500\n+ sum 0"), "{failures}");
    }
}

async fn a_wrong_output_after_a_crash_is_no_fix(database: &Database) {
    let server = Server::start(database);
    let run = |(output, index): (Option<&str>, u8)| {
        let mut run =
            json!({"commit": {"hash": format!("c{index}")}, "results": [{"benchmark": "b", "file": "(run)"}]});
        match output {
            Some(text) => {
                run["results"][0]["metrics"] = json!({"run:task-clock": 1});
                run["programs"] = json!({"b": {"output": {"digest": text, "text": text, "repeats": true}}});
            }
            None => run["results"][0]["error"] = json!("It crashed."),
        }
        run["results"].as_array_mut().unwrap().push(json!({"benchmark": "other", "metrics": {"size": 1}}));
        run
    };
    server.submit([Some("right"), None, Some("wrong"), Some("wrong")].into_iter().zip(0..).map(run).collect()).await;
    assert_eq!(failures(&server).await, json!([["c0", "c2", "b"], ["c0", "c1", "b"]]));
    assert_eq!(pluck(&server.get("compare?to=c2").await["failures"], "state"), json!(["persistent"]));
}

#[tokio::test]
async fn a_whole_build_that_stops_early_is_a_failure_and_no_new_setup() {
    let database = Database::sqlite();
    let server = Server::start(&database);
    let file = |name: &str| json!({"benchmark": "app", "file": name, "metrics": {"size": 1}});
    let stopped = json!({"benchmark": "app", "file": "(build)", "error": "The build failed."});
    let run = |hash: &str, results: Value| json!({"commit": {"hash": hash}, "results": results});
    server
        .submit(json!([run("c0", json!([file("a.o"), file("b.o")])), run("c1", json!([file("a.o"), stopped]))]))
        .await;
    assert_eq!(failures(&server).await, json!([["c0", "c1", "app"]]));
    assert_eq!(server.changes("").await["setups"], json!([]));
}
