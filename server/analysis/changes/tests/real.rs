//! Histories that real machines measured. `--nocapture` shows what is found in them.

use std::collections::BTreeSet;

use super::{DetectedChange, TestHistory, data};
use crate::model::ChangeKind;

fn records(name: &str) -> Vec<Vec<String>> {
    data(name).lines().skip(1).map(|line| line.split(',').map(String::from).collect()).collect()
}

/// Whether the level differs on the two sides of `found`. This is a test of ranks that shares nothing with the
/// detector. It pairs each of the 20 values before the change with each of the 20 after, and most pairs must differ in
/// the direction of the change.
fn level_differs(values: &[f64], found: &DetectedChange, others: &[DetectedChange]) -> bool {
    let [from, to] = [found.from.0 as usize, found.to.0 as usize];
    let moved = &found.change.benchmarks[0];
    let is_its_step = |other: &&DetectedChange| {
        other.change.kind == ChangeKind::Step
            && other.change.benchmarks.iter().any(|row| row.benchmark == moved.benchmark)
    };
    let steps = || others.iter().filter(is_its_step).map(|other| other.to.0 as usize);
    // A drift may begin or end at a step, so its sides lie within it.
    let (last, first) = if found.change.kind == ChangeKind::Drift { (from + 9, to - 9) } else { (from, to) };
    let start = steps().filter(|&step| step <= from).fold(last.saturating_sub(19), usize::max);
    let end = steps().filter(|&step| step > to).fold(values.len().min(first + 20), usize::min);
    let pairs = values[start..=last].iter().flat_map(|old| values[first..end].iter().map(move |new| new - old));
    let differences: Vec<f64> = pairs.filter(|difference| difference.abs() > 0.0).collect();
    let agreeing = differences.iter().filter(|&&difference| (difference > 0.0) == (moved.delta.to > moved.delta.from));
    agreeing.count() * 4 > differences.len() * 3
}

fn describe(name: &str, found: &DetectedChange) {
    let moves = found
        .change
        .benchmarks
        .iter()
        .map(|row| format!("{} {:+.1}%", row.benchmark, 100.0 * row.delta.change.unwrap()));
    println!("{name}: {:?} {}..{}: {}", found.change.kind, found.from, found.to, Vec::from_iter(moves).join(", "));
}

#[test]
#[ignore = "needs OPTRACK_TEST_DATA"]
fn the_listed_talos_changes_are_found_and_no_false_one() {
    let listed: [(&str, &[&str]); 4] = [
        ("runs1", &["1365019665"]),
        ("runs3", &["1335293827", "1338839958"]),
        ("a11y", &["1366197637", "1367799757"]),
        ("runs5", &[]),
    ];
    for (name, times) in listed {
        let records = records(&format!("talos-{name}.csv"));
        let values: Vec<f64> = records.iter().map(|record| record[1].parse().unwrap()).collect();
        let order = Vec::from_iter(0..values.len());
        let found =
            TestHistory::of("task-clock", values.iter().map(|&value| vec![value])).arriving(order.chunks(5), |_| ());
        for change in &found {
            describe(name, change);
        }
        for time in times {
            assert!(found.iter().any(|found| records[found.to.0 as usize][0] == *time), "{name}: nothing at {time}");
        }
        assert!(found.iter().all(|one| level_differs(&values, one, &found)), "{name}");
        assert!(found.is_empty() || !times.is_empty(), "{name}");
    }
}

#[test]
#[ignore = "needs OPTRACK_TEST_DATA"]
fn the_level_differs_at_the_changes_in_the_zig_history() {
    let mut records = records("zig-2020.csv");
    // Some times are in milliseconds, and the rest in seconds.
    records.sort_by_key(|record| record[0][..10].to_owned());
    let mut commits: Vec<&str> = Vec::new();
    for record in &records {
        commits.extend(Some(record[3].as_str()).filter(|hash| !commits.contains(hash)));
    }
    let names = Vec::from_iter(BTreeSet::from_iter(records.iter().map(|record| &record[1..3])));
    for (metric_name, column, scale) in [("wall-time", 5, 1e-9), ("user_time", 6, 1e-9), ("max-rss", 7, 1.0)] {
        let mut values = vec![vec![f64::NAN; names.len()]; commits.len()];
        for record in records.iter().filter(|record| record[4].is_empty()) {
            let commit = commits.iter().position(|hash| *hash == record[3]).unwrap();
            values[commit][names.binary_search(&&record[1..3]).unwrap()] =
                record[column].parse::<f64>().unwrap() * scale;
        }
        let found = TestHistory::of(metric_name, values.clone()).all_at_once();
        for change in &found {
            describe(metric_name, change);
        }
        let is_borne_out = |one: &&DetectedChange| {
            let benchmark: usize = one.change.benchmarks[0].benchmark[1..].parse().unwrap();
            level_differs(&Vec::from_iter(values.iter().map(|values| values[benchmark])), one, &found)
        };
        let borne_out = found.iter().filter(is_borne_out).count();
        println!(
            "{metric_name}: the level differs at {borne_out} of {} changes in {} commits",
            found.len(),
            commits.len()
        );
        // The test of ranks is itself misled by a level that holds for only a few runs.
        assert!(borne_out >= 10 && borne_out * 10 >= found.len() * 9);
    }
}
