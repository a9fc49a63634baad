//! The one table for a reviewer, and experiments.

use serde_json::{Value, json};

use crate::harness::{execute, optrack, pluck};
use crate::toy_compiler::ToyProject;

/// A run of two benchmarks, each with `metrics` and with two hundred passes that never change.
fn run_with(hash: &str, metrics: Value) -> Value {
    let mut metrics = metrics;
    for pass in 0..200 {
        metrics[format!("time.trace.Steady{pass}")] = json!([0.001, 0.0011, 0.001]);
        metrics[format!("pass.Num{pass}")] = json!(7);
    }
    let results = ["a|b", "c"].map(|benchmark| json!({"benchmark": benchmark, "metrics": metrics}));
    json!({"commit": {"hash": hash}, "interleaved": "rounds", "results": results})
}

#[test]
fn a_comment_has_one_table_and_ranks_passes_by_the_time_that_they_gained() {
    let toy = ToyProject::new();
    let samples =
        |value: f64| Vec::from_iter((0..12).map(|round| value * (1.0 + 1e-4 * f64::from(round % 3) * value.ln())));
    let old = json!({"task-clock": samples(100.0), "size-text": 1000, "size-file": 2000, "remarks.licm.passed": 9,
        "time.trace.Backend": samples(0.09), "time.trace.Tiny": samples(1e-6), "time.trace.GVN": samples(0.02)});
    let new = json!({"task-clock": samples(110.0), "size-text": 990, "size-file": 1990, "remarks.licm.passed": 9,
        "time.trace.Backend": samples(0.1), "time.trace.Tiny": samples(4.9e-6), "time.trace.GVN": samples(0.022),
        "time.trace.Threading": samples(0.008), "remarks.threading.passed": 1});
    toy.write("old.json", &run_with("old", old).to_string());
    toy.write("new.json", &run_with("new", new).to_string());
    let comment = |args: &[&str]| {
        execute(optrack(toy.folder()).args(["comment", "old.json", "new.json", "--dry-run"]).args(args)).success()
    };
    let expected = r"<!-- optrack:default -->
**The geomean of task-clock regressed: +10.0%.**

Comparing old with new.

| Benchmark | compile<br>task-clock | code size<br>size-text | threading<br>remarks passed |
|:--|--:|--:|--:|
| a\|b | **+10.0%** | -1.0% | 0 → 1 |
| c | **+10.0%** | -1.0% | 0 → 1 |
| Geomean | **+10.0% ±0.1%** | -1.0% | 0 → 2 |

Passes that gained or lost the most time: Threading +16.0 ms (new), GVN +4.0 ms (+10.0%).

Also moved: size-file.

<sub>";
    let overview = comment(&[]);
    assert!(overview.starts_with(expected) && overview.len() < 1000, "{overview}");
    assert!(comment(&["--all"]).contains("| time.trace.Tiny | +"));
    let passes = comment(&["-m", "time.*"]);
    assert!(
        passes.contains("**The geomean of time.trace.Backend regressed") && passes.contains("| new |"),
        "{passes:.2000}"
    );
}

#[test]
fn an_experiment_needs_no_base_revision_and_can_be_saved_gated_and_posted() {
    let toy = ToyProject::new();
    let head = toy.commit(2, "");
    toy.add_settings("", "[projects.p.configs.more]\nsuite = 'suite'\ninputs = '*.c'\non_request = true");
    toy.add_settings("", "command = ['dash', '{checkout}/built.sh', '{input}', '{output}', '{stats}', '3']");
    toy.replace_in_settings("'dash'", "'env', 'sh'");
    for (experiment, sides) in [
        ("--args 3", format!("{head:.10} with {head:.10} plus 3")),
        ("--config more --base-config O2", format!("{head:.10} in O2 with {head:.10} in more")),
    ] {
        let saved = "--seconds 0 --fail-above 1% --base-output old.json -o new.json";
        let run = execute(optrack(toy.folder()).arg("run").args(experiment.split(' ')).args(saved.split(' ')));
        let comment = ["comment", "old.json", "new.json", "--dry-run", "--fail-above", "1%"];
        for output in [run, execute(optrack(toy.folder()).args(comment))] {
            let text = output.stdout;
            assert!(output.status == 1 && output.stderr.contains("size-file"), "{}", output.stderr);
            assert!(text.contains(&format!("Comparing {sides}.")) && !text.contains("differ in"), "{text}");
        }
    }
}

#[test]
#[ignore = "needs gcc"]
fn gccs_time_report_and_statistics_become_metrics() {
    let toy = ToyProject::new();
    toy.commit(1, "");
    let config = "suite = 'bundled'\ninputs = '*.c'\ntimings = ['-ftime-report']\n\
        command = ['gcc', '-O2', '-c', '{input}', '-o', '{output}', '-fdump-statistics-stats={stats}']";
    toy.write("optrack.toml", &format!("[projects.p]\nrepository = 'repo'\n[projects.p.configs.c]\n{config}"));
    let run = execute(optrack(toy.folder()).args(["run", "--benchmark", "vm", "--file", "interpret.c"])).success();
    let results = serde_json::from_str::<Value>(&run).unwrap()["results"].take();
    let metrics = &pluck(&results, "metrics")[0];
    assert!(metrics["time.phase.opt and generate.wall"].as_f64() > Some(0.0), "{metrics}");
    assert!(metrics["ccp.Statements deleted"].as_u64() > Some(0), "{metrics}");
}

#[test]
fn rustcs_pass_times_become_metrics() {
    let toy = ToyProject::new();
    toy.write("lib.rs", "pub fn f() {}");
    let rustc = std::path::Path::new(env!("CARGO")).with_file_name("rustc");
    let mut measure = optrack(toy.folder());
    measure.env("RUSTC_BOOTSTRAP", "1").args(["measure", "--out", "out", "--timings", "-Ztime-passes", "--"]);
    execute(measure.arg(rustc).args(["--crate-name", "little", "--crate-type", "lib", "lib.rs"])).success();
    let compared = execute(optrack(toy.folder()).args(["compare", "out", "out", "-m", "time.pass.*"])).success();
    assert!(compared.contains("time.pass.link.wall"), "{compared}");
}
