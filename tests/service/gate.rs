//! The gate's three answers, on files as other tools write them.

use serde_json::json;

use crate::harness::{CommandOutput, pluck};
use crate::result_files::ResultFolder;

fn gate(files: &ResultFolder, args: &str) -> CommandOutput {
    files.optrack(&format!("compare {args} --fail-above 1%"))
}

#[track_caller]
fn assert_fails(outcome: CommandOutput, reason: &str) {
    assert!(outcome.status == 1 && outcome.stderr.contains(reason), "status {}: {}", outcome.status, outcome.stderr);
}

#[test]
fn one_cold_sample_hides_no_regression_of_ten_benchmarks() {
    let side = |side: &str| [1, 2, 3].map(|index| format!("cold-lit-{side}{index}.json")).join(" ");
    let files = ResultFolder::of_cases();
    assert_fails(gate(&files, &format!("{} vs {}", side("old"), side("new"))), "the geomean of compile_time");
    gate(&files, &format!("{} vs {}", side("old"), side("old"))).success();
}

#[test]
fn a_score_goes_by_its_best_sample() {
    let files = ResultFolder::of_cases();
    let change = files.json("score-old.json score-new.json")["tables"][0]["geomean"]["change"].as_f64().unwrap();
    assert!((-0.105..-0.095).contains(&change), "{change}");
    assert_fails(gate(&files, "score-old.json score-new.json"), "the geomean of score");
}

#[test]
fn the_usual_names_of_other_tools_are_declared() {
    let files = ResultFolder::of_cases();
    assert_fails(gate(&files, "rss-old.json rss-new.json"), "compile_maxrss");
    assert_fails(gate(&files, "time-old.csv time-new.csv"), "going by one value a side, whose noise is not known");
    gate(&files, "comment-old.json comment-new.json").success();
    assert_fails(gate(&files, "comment-old.json comment-new.json -m size..comment"), "size..comment");
    for name in ["duration", "elapsed"] {
        files.write("a.csv", &format!("benchmark,{name}\nb,1"));
        files.write("b.csv", &format!("benchmark,{name}\nb,3"));
        assert_fails(gate(&files, "a.csv b.csv"), name);
    }
}

#[test]
fn a_file_without_a_value_on_the_new_side_is_named() {
    let files = ResultFolder::of_cases();
    gate(&files, "cell-old.csv cell-new.csv").assert_error("cannot judge what the new side lacks: ");
    assert!(gate(&files, "cell-old.csv cell-new.csv --allow-missing").success().contains("no value on the new side"));
}

fn with_metrics(old: serde_json::Value, new: serde_json::Value) -> ResultFolder {
    let file = |metrics| {
        let results = json!([{"benchmark": "b", "metrics": metrics}]);
        json!({"commit": {"hash": "c"}, "setup": {"meter": "cachegrind, 1×"}, "results": results}).to_string()
    };
    ResultFolder::with(&[("old", &file(old)), ("new", &file(new))])
}

#[test]
fn only_the_steadiest_measure_of_the_work_is_judged_unless_another_is_named() {
    let old = json!({"instructions:u": 1e9, "task-clock": 100, "wall-time": 0.1, "max-rss": 50_000});
    let files =
        with_metrics(old, json!({"instructions:u": 1e9, "task-clock": 109, "wall-time": 0.3, "max-rss": 50_004}));
    gate(&files, "old new").success();
    assert_eq!(pluck(&files.json("old new")["tables"], "judged"), json!([true, false, false, true]));
    let comment = files.optrack("comment old new --dry-run").success();
    assert!(!comment.lines().nth(1).unwrap().contains("No verdict"), "{comment}");
    gate(&files, "old new -m task-clock").assert_error("measuring both sides in interleaved rounds would settle it");
    assert_fails(gate(&files, "old new -m wall-time"), "200.00% worse, going by one execution a side");

    let files =
        with_metrics(json!({"task-clock": 100, "wall-time": 0.1}), json!({"task-clock": 100, "wall-time": 0.3}));
    gate(&files, "old new").success();
}

#[test]
fn a_few_wide_samples_give_no_pass() {
    let files = with_metrics(json!({"task-clock": [100, 104, 112]}), json!({"task-clock": [105, 111, 118]}));
    gate(&files, "old new").assert_error("more samples of each side would settle it");
}

#[test]
fn a_metric_that_moved_and_has_no_direction_is_asked_about() {
    let old = json!({"size": 1, "latency.p99": 10.5, "licm.NumHoisted": 5});
    let files = with_metrics(old, json!({"size": 1, "latency.p99": 31.5, "licm.NumHoisted": 9}));
    gate(&files, "old new").assert_error("pass --declare 'latency.p99=lower'");
    assert_fails(gate(&files, "old new --declare latency.*=lower,unit=ms"), "latency.p99");
    gate(&files, "old new --declare latency.p99=higher").success();
    gate(&files, "old new --declare latency.p99=neither").success();
    assert_fails(gate(&files, "old new --declare latency.p99=neither --declare licm.NumHoisted=lower"), "NumHoisted");
}
