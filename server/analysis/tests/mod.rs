//! The rules of a comparison, each on the smallest runs that show it.

mod gate_rates;

use serde_json::{Value, json};

use super::*;
use crate::formats::read_runs;
use crate::model::{
    Aggregate, Catalog, CommitId, CompareOptions, Comparison, FailureState, Percent, Results, Run, Table, Verdict,
};
use crate::protocol::Overrides;

/// A run of one metric, with a result for each `benchmark` or `benchmark/file`. A string stands for a failure.
fn run(metric_name: &str, values: Value) -> Run {
    let results = values.as_object().unwrap().iter().map(|(name, value)| {
        let (benchmark, file) = name.split_once('/').map_or((name.as_str(), None), |(a, b)| (a, Some(b)));
        match value {
            Value::String(_) => json!({"benchmark": benchmark, "file": file, "error": value}),
            Value::Object(_) => json!({"benchmark": benchmark, "file": file, "metrics": value}),
            _ => json!({"benchmark": benchmark, "file": file, "metrics": {metric_name: value}}),
        }
    });
    let document = json!({"commit": {"hash": "c"}, "results": Vec::from_iter(results)});
    read_runs(document.to_string().as_bytes(), &Overrides::default()).unwrap().remove(0)
}

fn compare_after(history: &[Results], from: &Run, to: &Run, aggregate: Aggregate) -> Comparison {
    let history = NoiseHistory { totals: history.iter().map(|run| run as _).collect(), files: Vec::new() };
    let options = CompareOptions { details: true, aggregate, ..CompareOptions::default() };
    compare("old", "new", &[Pair { from: from.into(), to: to.into(), history, listed: Vec::new() }], &options).unwrap()
}

fn compared(metric_name: &str, from: Value, to: Value) -> Comparison {
    compare_after(&[], &run(metric_name, from), &run(metric_name, to), Aggregate::Min)
}

fn rows(table: &Table) -> Vec<(&str, Option<f64>, Option<f64>)> {
    table.rows.iter().map(|row| (row.benchmark.as_str(), row.delta.from, row.delta.to)).collect()
}

#[test]
fn a_benchmark_is_its_own_result_or_the_total_of_its_files() {
    let values = json!({"own": 7, "own/a": 1, "files/a": 2, "files/b": 3});
    for (metric_name, total) in [("size-file", 5.0), ("max-rss", 3.0)] {
        let comparison = compared(metric_name, values.clone(), values.clone());
        assert_eq!(rows(&comparison.tables[0]), [("files", Some(total), Some(total)), ("own", Some(7.0), Some(7.0))]);
        assert_eq!(run(metric_name, values.clone()).results.totals().columns[metric_name].values, [total, 7.0]);
    }
}

#[test]
fn only_common_files_are_compared_and_the_rest_are_named() {
    let comparison = compared("size-file", json!({"b/a": 10, "b/gone": 90}), json!({"b/a": 11, "b/new": 1}));
    assert_eq!(rows(&comparison.tables[0]), [("b", Some(10.0), Some(11.0))]);
    assert_eq!(Vec::from_iter(comparison.unmatched.iter().map(|row| row.name.to_string())), ["b/gone", "b/new"]);
    let disjoint = compared("size-file", json!({"b/x": 10}), json!({"b/y": 1}));
    assert_eq!(disjoint.tables[0].rows[0].delta.change, None);
}

#[test]
fn a_failure_is_never_a_gain() {
    let from = json!({"b": 100, "b/a": 10, "b/big": 90, "lone": 5});
    let comparison = compared("size-file", from, json!({"b": 10, "b/a": 10, "b/big": "crash", "lone": "crash"}));
    let table = &comparison.tables[0];
    assert_eq!(rows(table), [("b", Some(10.0), Some(10.0)), ("lone", Some(5.0), None)]);
    assert_eq!((table.geomean.change, table.geomean.excluded), (Some(0.0), 1));
    assert!(comparison.failures.iter().all(|failure| failure.state == FailureState::New));
    assert_eq!(gate(0.5, false).judge(&comparison).unwrap(), ["b/big newly fails", "lone newly fails"]);
}

#[test]
fn a_failed_files_counters_are_not_zero() {
    let comparison = compared("p.N", json!({"b/a": 1, "b/c": 3}), json!({"b/a": 1, "b/c": "crash"}));
    assert_eq!(comparison.tables[0].geomean.verdict, Verdict::Unchanged);
}

#[test]
fn a_counter_that_stops_firing_is_news_outside_the_geomean() {
    let comparison = compared("p.N", json!({"a": 3, "b": 2, "c": 0}), json!({"a": {"q.M": 1}, "b": 2, "c": 4}));
    let table = &comparison.tables[0];
    assert_eq!(rows(table), [("c", Some(0.0), Some(4.0)), ("b", Some(2.0), Some(2.0)), ("a", Some(3.0), Some(0.0))]);
    assert_eq!((table.geomean.change, table.geomean.verdict, table.geomean.excluded), (Some(0.0), Verdict::Changed, 2));
    let totals = table.totals.as_ref().unwrap();
    assert_eq!((totals.from, totals.to, &*totals.fell_to_zero[0], &*totals.left_zero[0]), (5.0, 6.0, "a", "c"));
}

#[test]
fn a_run_without_any_counter_did_not_collect_them() {
    let comparison = compared("p.N", json!({"a": 3}), json!({"a": {"size-file": 1}}));
    assert_eq!(rows(&comparison.tables[1]), [("a", Some(3.0), None)]);
    assert!(comparison.warnings.contains(&"new has no counters in default.".into()));
}

#[test]
fn verdicts_follow_direction_and_exactness() {
    for (metric_name, from, to, verdict) in [
        ("size-text", json!(1000), json!(1001), Verdict::Regressed),
        ("size-text", json!(1000), json!(999), Verdict::Improved),
        ("size-text", json!([1000, 1010]), json!([1001, 1012]), Verdict::Unchanged),
        ("p.N", json!(1), json!(2), Verdict::Changed),
        ("task-clock", json!(10), json!(20), Verdict::Unknown),
        ("task-clock", json!([10, 10.1, 10.05]), json!([20, 20.1, 20.2]), Verdict::Regressed),
        ("task-clock", json!([10, 12, 11]), json!([10.5, 12, 13]), Verdict::Unchanged),
        ("task-clock", json!([100, 110]), json!([1000, 1100]), Verdict::Unknown),
        ("task-clock", json!([100, 101, 100, 101, 260]), json!([200, 201, 200, 202, 201]), Verdict::Regressed),
        ("wall-time", json!([0.12, 0.12, 0.12]), json!([0.13, 0.13, 0.13]), Verdict::Unknown),
        ("score", json!([10, 10.1, 10.05]), json!([20, 20.1, 20.2]), Verdict::Improved),
    ] {
        let table = compared(metric_name, json!({"b": from}), json!({"b": to})).tables.remove(0);
        assert_eq!(
            (table.rows[0].delta.verdict, table.geomean.verdict),
            (verdict, verdict),
            "{metric_name} {from} {to}"
        );
    }
}

#[test]
fn the_aggregate_picks_the_compared_value() {
    let run = run("task-clock", json!({"b": [9, 1, 2, 4]}));
    for (aggregate, value) in [(Aggregate::Min, 1.0), (Aggregate::Median, 3.0), (Aggregate::Mean, 4.0)] {
        assert_eq!(compare_after(&[], &run, &run, aggregate).tables[0].rows[0].delta.to, Some(value));
    }
}

#[test]
fn mismatched_setups_get_no_verdict_where_they_affect_the_metric() {
    let sample =
        |size: u32, time: f64| run("", json!({"b": {"size-file": size, "task-clock": [time, time, time + 0.01]}}));
    let from = sample(1, 10.0);
    let mut to = sample(2, 20.0);
    let verdicts = |to: &Run| {
        let comparison = compare_after(&[], &from, to, Aggregate::Min);
        (
            Vec::from_iter(comparison.tables.iter().map(|table| table.geomean.verdict)),
            gate(9.0, false).judge(&comparison).is_ok(),
        )
    };
    assert_eq!(verdicts(&to), (vec![Verdict::Regressed, Verdict::Regressed], true));
    to.setup.insert("cpu".into(), "another".into());
    assert_eq!(verdicts(&to), (vec![Verdict::Unknown, Verdict::Regressed], false));
    to.setup.insert("suite".into(), "another".into());
    assert_eq!(verdicts(&to), (vec![Verdict::Unknown, Verdict::Unknown], false));
}

#[test]
fn noise_is_rarely_flagged_and_a_real_step_is() {
    let mut random = fastrand::Rng::with_seed(7);
    let mut gauss = move || (0..12).map(|_| random.f64()).sum::<f64>() - 6.0;
    // Each value has 1% of noise of its own, and shares 1% more with the rest of its run.
    let mut noisy = |step: f64| {
        let shared = gauss();
        let value = |index: usize| 100.0 + shared + gauss() + if index == 0 { step } else { 0.0 };
        run("task-clock", (0..10).map(value).enumerate().map(|(index, value)| (format!("b{index}"), value)).collect())
    };
    let runs: Vec<Run> = (0..330).map(|_| noisy(0.0)).collect();
    let totals: Vec<Results> = runs.iter().map(|run| run.results.totals()).collect();
    let table_at =
        |at: usize, to: &Run| compare_after(&totals[at - 30..at], &runs[at - 1], to, Aggregate::Min).tables.remove(0);
    let flags = |table: &Table| table.geomean.verdict.moved() || table.rows.iter().any(|row| row.delta.verdict.moved());

    let false_alarms = (30..330).filter(|&at| flags(&table_at(at, &runs[at]))).count();
    assert!(false_alarms <= 6, "{false_alarms} of 300 comparisons of pure noise flagged something");
    for at in 30..60 {
        let row = table_at(at, &noisy(20.0)).rows.remove(0);
        assert_eq!((row.benchmark.as_str(), row.delta.verdict), ("b0", Verdict::Regressed));
    }
}

#[test]
fn a_real_step_in_a_steady_history_hides_no_later_one() {
    let verdict = |metric_name: &str, levels: &[u32], to: u32| {
        let at = |value: u32| run(metric_name, json!({"b": value}));
        let history: Vec<Results> =
            levels.iter().flat_map(|&level| [level; 5]).map(|value| at(value).results.totals()).collect();
        compare_after(&history, &at(levels[levels.len() - 1]), &at(to), Aggregate::Min).tables[0].geomean.verdict
    };
    assert_eq!(verdict("instructions:u", &[2000, 1000], 1500), Verdict::Regressed);
    assert_eq!(verdict("task-clock", &[2000, 1000], 1500), Verdict::Unknown);
    assert_eq!(verdict("task-clock", &[2000, 1000, 1010, 1000], 1500), Verdict::Regressed);
    assert_eq!(verdict("task-clock", &[2000, 1000, 1010, 1000], 1010), Verdict::Unchanged);
}

#[test]
fn the_gate_passes_nothing_that_it_cannot_see() {
    let old = json!({"a": {"size-file": 1, "score": 5}, "b": {"size-file": 1, "score": 5}});
    for new in [json!({"a": {"size-file": 1, "score": 5}}), json!({"a": {"size-file": 1}, "b": {"size-file": 1}})] {
        let comparison = compared("", old.clone(), new);
        assert!(gate(0.01, false).judge(&comparison).unwrap_err().to_string().contains("the new side lacks"));
        assert!(gate(0.01, true).judge(&comparison).unwrap().is_empty());
    }
    let comparison = compared("score", json!({"a": 5, "b": 5}), json!({"a": 5, "b": 0}));
    assert_eq!(gate(0.01, false).judge(&comparison).unwrap(), ["score in default fell to 0 for b"]);
}

#[test]
fn commits_follow_their_parents_then_their_times() {
    let mainline = |commits: &[(&str, Option<&str>, i64)]| {
        let placement = |(&(hash, parent, time), id): (&(&str, Option<&str>, i64), i64)| Placement {
            id: CommitId(id),
            hash: hash.into(),
            parent: parent.map(String::from),
            time,
        };
        let placements: Vec<Placement> = commits.iter().zip(0..).map(placement).collect();
        order(&placements).iter().map(|&id| commits[id.0 as usize].0).collect::<String>()
    };
    assert_eq!(mainline(&[("c", Some("b"), 1), ("a", None, 3), ("b", Some("a"), 2)]), "abc");
    assert_eq!(mainline(&[("a", None, 1), ("c", Some("a"), 5), ("b", Some("lost"), 3)]), "abc");
    assert_eq!(mainline(&[("b", Some("a"), 2), ("a", Some("b"), 1)]), "ab");
}

#[test]
fn a_watch_that_matches_nothing_is_no_pass() {
    let comparison = compare_after(&[], &run("size", json!({"a": 1})), &run("size", json!({"a": 2})), Aggregate::Min);
    let judge = |metric_name: &str| {
        Gate::judge_watched(&comparison, &[(metric_name.into(), Percent(0.01))].into(), &Catalog::default())
    };
    assert_eq!([judge("size").unwrap().len(), judge("p.N").unwrap().len()], [1, 0]);
    assert!(judge("sise").unwrap_err().to_string().contains("the runs lack sise"));
}

fn gate(allowed: f64, allow_missing: bool) -> Gate {
    Gate { geomean: Some(Percent(allowed)), each: None, allow_missing }
}

/// 5,000 rows with 1% of Gaussian noise, of which the first is moved by so many deviations.
fn wide_run(names: &Run, random: &mut fastrand::Rng, moved: f64) -> Run {
    let mut run = names.clone();
    for (value, index) in run.results.columns.get_mut("task-clock").unwrap().values.iter_mut().zip(0..) {
        let gauss = (-2.0 * (1.0 - random.f64()).ln()).sqrt() * (std::f64::consts::TAU * random.f64()).cos();
        *value = 100.0 + gauss + if index == 0 { moved } else { 0.0 };
    }
    run
}

#[test]
fn comparison_scores() {
    let count = if cfg!(debug_assertions) { 25 } else { 1000 };
    let names = run("task-clock", (0..5000).map(|index| (format!("b{index:04}"), 1)).collect());
    let random = &mut fastrand::Rng::with_seed(2024);
    let mut quiet = 0;
    let mut caught = 0;
    for _ in 0..count {
        let mut history: Vec<Run> = (0..HISTORY_RUNS).map(|_| wide_run(&names, random, 0.0)).collect();
        let totals: Vec<Results> = history.iter().map(|run| run.results.clone()).collect();
        let table = compare_after(&totals, &history.pop().unwrap(), &wide_run(&names, random, 15.0), Aggregate::Min)
            .tables
            .remove(0);
        let (moved, others): (Vec<_>, Vec<_>) = table.rows.iter().partition(|row| row.benchmark == "b0000");
        caught += usize::from(moved[0].delta.verdict == Verdict::Regressed);
        quiet += usize::from(!table.geomean.verdict.moved() && others.iter().all(|row| !row.delta.verdict.moved()));
    }
    println!("\nOf {count} comparisons of 5,000 rows, {quiet} flagged no noise, and {caught} the row moved by 15σ.");
    assert!(quiet * 100 > count * 95 && caught * 100 > count * 99);
}

#[test]
fn the_interval_holds_zero_unless_the_geomean_moved_and_outliers_do_not_widen_it() {
    let at = |value: f64| run("task-clock", json!({"b": value}));
    let level = |index: i32| 100.0 + f64::from(index % 3);
    let geomean = |outlier: f64, to: f64| {
        let history = (0..40).map(|index| at(level(index) + if index == 9 { outlier } else { 0.0 }).results.totals());
        compare_after(&Vec::from_iter(history), &at(100.0), &at(to), Aggregate::Min).tables[0].geomean
    };
    for (outlier, to) in [(0.0, 101.0), (0.0, 105.0), (0.0, 106.0), (15.0, 106.0), (80.0, 106.0), (0.0, 90.0)] {
        let geomean = geomean(outlier, to);
        let change = to / 100.0 - 1.0;
        let [least, greatest] = geomean.interval.unwrap();
        assert!(least < change && change < greatest);
        assert_eq!(
            [geomean.verdict.moved(), least > 0.0 || greatest < 0.0],
            [change.abs() > 0.055; 2],
            "{outlier} {to}"
        );
    }
    // The machine has once moved the value by about this much.
    assert!(!geomean(10.0, 107.0).verdict.moved());
    let exact = compared("size", json!({"b": 1}), json!({"b": 2})).tables.remove(0);
    assert_eq!((exact.geomean.interval, exact.rows[0].delta.noise), (None, Some(0.0)));
    assert_eq!(compared("task-clock", json!({"b": 1}), json!({"b": 2})).tables[0].geomean.interval, None);
}

#[test]
fn a_probes_exponent_is_a_metric_of_its_own() {
    let probe =
        |small: Value, large: Value| json!({"p/n=10.ll": small, "p/n=1000.ll": large, "plain/a": 1, "plain/n=5": 1});
    let comparison = compared("size-file", probe(json!(30), json!(3000)), probe(json!(30), json!(300_000)));
    let growth = comparison.tables.iter().find(|table| table.metric_name == "growth:size-file").unwrap();
    assert_eq!((rows(growth), growth.geomean.verdict), (vec![("p", Some(1.0), Some(2.0))], Verdict::Regressed));
    let sizes = comparison.tables.iter().find(|table| table.metric_name == "size-file").unwrap();
    assert_eq!(rows(sizes)[0], ("p", Some(3030.0), Some(300_030.0)));

    let exponents = |small, large| run("wall-time", probe(small, large)).results.columns.remove("growth:wall-time");
    assert_eq!(exponents(json!([9, 1, 1]), json!([1000, 100, 7000])).unwrap().values, [1.0, 1.5]);
    assert_eq!([exponents(json!(1), json!("crash")), exponents(json!(0), json!(1))], [None, None]);
}
