//! Each rule of the detector, on the smallest history that shows it.

use fastrand::Rng;

use super::seeded::{Planted, gauss, history};
use super::{TestHistory, outline};
use crate::analysis::changes::{Observation, band, detect};
use crate::model::ChangeKind::{self, Drift, Step};
use crate::model::{Catalog, CommitId, ResultsBuilder, RowName, Setup, Verdict};

/// A run's meter, the name of its one file, and its metrics.
type Sketch<'a> = (&'a str, &'a str, Vec<(&'a str, f64)>);

fn changes(runs: &[Sketch]) -> Vec<(ChangeKind, i64, i64)> {
    let build = |(meter, file, metrics): &Sketch| {
        let mut builder = ResultsBuilder::default();
        let row = builder.row(RowName { benchmark: "b".into(), file: Some((*file).into()) });
        for (metric_name, value) in metrics {
            builder.add(row, metric_name, &[*value]);
        }
        let results = builder.finish();
        (Setup::from([("meter".into(), (*meter).into())]), results.totals(), results.names)
    };
    let runs: Vec<_> = runs.iter().map(build).collect();
    let history = runs.iter().zip(0..);
    let history = history.map(|((setup, totals, rows), commit)| Observation {
        commit: CommitId(commit),
        setup,
        totals,
        rows,
        is_confirmed: false,
    });
    outline(&detect(&Vec::from_iter(history)).changes)
}

fn of(meter: &str, metric_name: &str, values: impl IntoIterator<Item = f64>) -> Vec<(ChangeKind, i64, i64)> {
    changes(&Vec::from_iter(values.into_iter().map(|value| (meter, "f", vec![(metric_name, value)]))))
}

fn seeded(seed: u64, commits: usize, planted: &[Planted]) -> TestHistory {
    TestHistory::of("task-clock", history(&mut Rng::with_seed(seed), &[5.0; 4], commits, planted))
}

#[test]
fn exact_and_counted_values_need_no_history() {
    assert_eq!(of("", "size", [5.0, 5.0, 6.0, 5.0]), [(Step, 1, 2), (Step, 2, 3)]);
    assert_eq!(of("", "p.N", [3.0, 0.0]), [(Step, 0, 1)]);
    assert_eq!(of("cachegrind, 1×", "instructions:u", [1e9, 1.0001e9, 1.002e9]), [(Step, 1, 2)]);
    assert_eq!(of("cachegrind, 1×", "growth:instructions:u", [1.0, 1.002, 1.7]), [(Step, 1, 2)]);
    assert_eq!(of("somebody's", "instructions:u", [1e9, 1.5e9]), []);
    assert_eq!(of("time, 1×", "task-clock", [100.0, 200.0]), []);
}

#[test]
fn a_step_shows_without_noise_and_a_coarse_meters_tick_is_no_step() {
    assert_eq!(of("", "instructions", [[1e9; 6], [1.00001e9; 6]].concat()), [(Step, 5, 6)]);
    assert_eq!(of("", "wall-time", [[1.0; 6], [1.2; 6]].concat()), [(Step, 5, 6)]);
    assert_eq!(of("", "wall-time", [0.0; 30]), []);
    let ticks = (0..300).map(|at| if at % 23 < 3 { 0.13 } else { 0.12 });
    assert_eq!(of("", "wall-time", ticks), []);
}

#[test]
fn heavy_tailed_noise_and_bursts_of_two_are_no_change_but_a_step_is() {
    let mut random = Rng::with_seed(7);
    let mut noise = |index: usize| {
        let spread = (0..4).map(|_| random.f64() - 0.5).sum::<f64>() / (0.3 + random.f64());
        1000.0 * (1.0 + 0.01 * spread) * if index % 97 > 94 { 1.5 } else { 1.0 }
    };
    assert_eq!(of("", "task-clock", (0..20_000).map(&mut noise)), []);
    assert_eq!(of("", "task-clock", (0..90).map(|at| noise(at) * if at < 50 { 1.0 } else { 1.15 })), [(Step, 49, 50)]);
}

#[test]
fn correlated_noise_raises_few_alarms() {
    let mut random = Rng::with_seed(3);
    let mut correlated = 0.0;
    let commits = (0..10_000).map(|_| {
        correlated = 0.6 * correlated + gauss(&mut random);
        Vec::from_iter((0..4).map(|_| 1000.0 + correlated + 0.5 * gauss(&mut random)))
    });
    let found = TestHistory::of("task-clock", commits).all_at_once();
    assert!(found.len() <= 10, "{:?}", outline(&found));
}

#[test]
fn a_new_setup_or_file_is_marked_and_is_no_change() {
    let count = |meter, value| (meter, "f", vec![("instructions:u", value)]);
    let alternating = [count("cachegrind, 1×", 1e9), count("hardware, 1×", 2e9), count("cachegrind, 1×", 1e9)];
    assert_eq!(changes(&alternating), [(ChangeKind::Setup, 0, 1)]);
    assert_eq!(changes(&[("", "f", vec![("size", 1.0)]), ("", "g", vec![("size", 2.0)])]), [(ChangeKind::Setup, 0, 1)]);
}

#[test]
fn a_setup_that_returns_does_not_repeat_a_step_but_may_add_one() {
    let steps = |is_away: fn(usize) -> bool, value: fn(usize) -> f64| {
        let run = |at| (if is_away(at) { "b" } else { "a" }, "f", vec![("instructions", value(at))]);
        Vec::from_iter(changes(&Vec::from_iter((0..120).map(run))).into_iter().filter(|found| found.0 == Step))
    };
    let once: fn(usize) -> f64 = |at| if at < 60 { 100.0 } else { 110.0 };
    let twice: fn(usize) -> f64 = |at| if at < 60 { 100.0 } else { 110.0 + (at / 80 * 3) as f64 };
    assert_eq!(steps(|at| (40..80).contains(&at), once), [(Step, 59, 60)]);
    assert_eq!(steps(|at| at % 2 == 1, once), [(Step, 58, 60)]);
    assert_eq!(steps(|at| (40..80).contains(&at), twice), [(Step, 59, 60), (Step, 39, 80)]);
}

#[test]
fn a_time_that_moves_without_the_work_is_machine_noise_until_it_lasts() {
    let run = |at| ("", "f", vec![("instructions:u", 1e9), ("wall-time", if at < 40 { 1.0 } else { 2.0 })]);
    assert_eq!(changes(&Vec::from_iter((0..60).map(run))), []);
    assert_eq!(changes(&Vec::from_iter((0..80).map(run))), [(Step, 39, 40)]);
}

#[test]
fn a_single_slow_timing_is_a_change_only_when_a_second_one_agrees() {
    let runs = TestHistory::of(
        "task-clock",
        (0..30).map(|at| vec![100.0 + f64::from(at % 3) + if at == 20 { 50.0 } else { 0.0 }]),
    );
    let mut history = runs.observe(0..30);
    for end in [21, 30] {
        let findings = detect(&history[..end]);
        assert_eq!(
            (outline(&findings.changes), Vec::from_iter(findings.outliers.iter().map(|outlier| outlier.commit.0))),
            (vec![], vec![20])
        );
    }
    history[20].is_confirmed = true;
    assert_eq!(outline(&detect(&history[..21]).changes), [(Step, 19, 20)]);
    let findings = detect(&history);
    assert_eq!((outline(&findings.changes), findings.outliers.len()), (vec![(Step, 19, 20), (Step, 20, 21)], 0));
}

#[test]
fn what_moved_at_one_commit_is_one_entry_and_its_neighbour_another() {
    let planted = [Planted::step(100, 0..1, 12.0), Planted::step(100, 1..3, -2.0), Planted::step(102, 3..4, 12.0)];
    let found = seeded(1, 200, &planted).all_at_once();
    assert_eq!(outline(&found), [(Step, 99, 100), (Step, 101, 102)]);
    let mut moved =
        Vec::from_iter(found[0].change.benchmarks.iter().map(|moved| (moved.benchmark.as_str(), moved.delta.verdict)));
    moved.sort_by_key(|moved| moved.0);
    assert_eq!(moved, [("b0", Verdict::Regressed), ("b1", Verdict::Improved), ("b2", Verdict::Improved)]);
    assert_eq!(found[0].change.uncertainty, 0);
}

#[test]
fn a_regression_and_its_revert_are_linked() {
    let links = |runs: TestHistory| {
        let changes = runs.all_at_once().into_iter().map(|found| found.change);
        Vec::from_iter(changes.map(|change| (change.reverts.map(i64::from), change.reverted_by.map(i64::from))))
    };
    let planted = [Planted::step(50, 0..2, 9.0), Planted::step(70, 2..3, 9.0), Planted::step(90, 0..2, -9.0)];
    assert_eq!(links(seeded(2, 150, &planted)), [(None, Some(90)), (None, None), (Some(50), None)]);
    let sizes = |values: &[f64]| links(TestHistory::of("size", values.iter().map(|&value| vec![value])));
    assert_eq!(sizes(&[100.0, 110.0, 113.0, 103.0]), [(None, Some(3)), (None, None), (Some(1), None)]);
    assert_eq!(sizes(&[100.0, 110.0, 102.0]), [(None, None); 2]);
}

#[test]
fn a_drift_is_one_entry_however_steep() {
    for (seed, size) in [(1, 5.0), (2, 15.0), (3, -60.0)] {
        let found = seeded(seed, 700, &[Planted { commits: 200..500, benchmarks: 0..3, size }]).all_at_once();
        let &[(Drift, from, to)] = outline(&found).as_slice() else { panic!("{size}: {:?}", outline(&found)) };
        assert!(
            from.abs_diff(200) < 40 && to.abs_diff(500) < 40 && found[0].change.benchmarks.len() == 3,
            "{from}..{to}"
        );
        let delta = found[0].change.benchmarks[0].delta;
        assert!(((delta.to.unwrap() - delta.from.unwrap()) / 5.0 / size - 1.0).abs() < 0.2);
    }
}

#[test]
fn the_order_of_arrival_does_not_matter() {
    let drift = Planted { commits: 900..1200, benchmarks: 3..4, size: 8.0 };
    let planted = [Planted::step(100, 0..1, 6.0), Planted::step(200, 0..1, -6.0), Planted::step(650, 0..4, 2.0), drift];
    for seed in 0..2 {
        let runs = seeded(seed, 1800, &planted);
        let mut order = Vec::from_iter(0..1800);
        let expected = outline(&runs.all_at_once());
        assert!(expected.len() >= planted.len(), "{expected:?}");
        let check = |order: &[usize], batch: usize| {
            let found = outline(&runs.arriving(order.chunks(batch), |_| ()));
            // A drift has no sharp start.
            let agree = |(a, b): (&(ChangeKind, i64, i64), &(ChangeKind, i64, i64))| {
                a == b || (a.0 == Drift && b.0 == Drift && a.1.abs_diff(b.1).max(a.2.abs_diff(b.2)) <= 10)
            };
            assert!(found.len() == expected.len() && found.iter().zip(&expected).all(agree), "{found:?} {expected:?}");
        };
        check(&order, 60);
        order.reverse();
        check(&order, 150);
        Rng::with_seed(seed).shuffle(&mut order);
        check(&order, 450);
    }
}

#[test]
fn the_band_follows_steps_and_setups_but_not_outliers() {
    let mut random = Rng::with_seed(4);
    let level = |at: usize| if at < 150 { 1000.0 } else { 1100.0 };
    let mut points = Vec::from_iter((0..303).map(|at| (level(at) + 5.0 * gauss(&mut random), at / 300)));
    points[70].0 = 3000.0;
    let bands = band(Catalog::default().metric("task-clock"), &points);
    for (at, band) in bands[..300].iter().map(|band| band.unwrap()).enumerate() {
        assert!((band.level - level(at)).abs() < 4.0 && (3.0..7.5).contains(&band.sigma), "{at}: {band:?}");
    }
    assert_eq!(bands[300..], [None; 3]);
    let level = |at: usize| 1000.0 + (at / 8190 * 100) as f64;
    let long = band(
        Catalog::default().metric("task-clock"),
        &Vec::from_iter((0..17_000).map(|at| (level(at) + gauss(&mut random), ()))),
    );
    assert!(
        long.len() == 17_000 && long.iter().enumerate().all(|(at, band)| (band.unwrap().level - level(at)).abs() < 2.0)
    );
    assert_eq!(
        band(Catalog::default().metric("size"), &points)[70].map(|band| (band.level, band.sigma)),
        Some((3000.0, 0.0))
    );
}
