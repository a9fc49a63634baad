//! Scores the detector beside two other rules, and prints the table of `docs/verdicts.md`.
//!
//! Runs arrive in order, and changes are detected in the same windows as on a server. Twenty runs arrive at once, or as
//! many as `OPTRACK_BATCH` says. A debug build takes fewer histories and larger batches.

use std::collections::{BTreeMap, BTreeSet};
use std::f64::consts::SQRT_2;

use fastrand::Rng;

use super::seeded::{BENCHMARKS, Planted, history};
use super::{TestHistory, data, rivals};
use crate::model::{Catalog, ChangeKind};

const COMMITS: usize = 1000;
/// How many histories each metric gets in each trial.
const HISTORIES: usize = if cfg!(debug_assertions) { 1 } else { 12 };
/// How many runs arrive at once.
const BATCH: usize = if cfg!(debug_assertions) { 250 } else { 20 };
/// A listed change this near to a planted one is not false, though it may be misplaced.
const NEAR: usize = 10;

struct Trial {
    name: &'static str,
    plant: fn(&mut Rng) -> Vec<Planted>,
    /// By how many commits a step may be off.
    slack: usize,
    /// The least share that must be found.
    target: f64,
}

const TRIALS: [Trial; 7] = [
    Trial { name: "no change", plant: |_| Vec::new(), slack: 0, target: 0.0 },
    Trial { name: "6σ in one benchmark", plant: |random| steps(random, 6.0, 1), slack: 0, target: 0.95 },
    Trial { name: "6σ in all", plant: |random| steps(random, 6.0, BENCHMARKS), slack: 0, target: 0.95 },
    Trial { name: "2σ in one", plant: |random| steps(random, 2.0, 1), slack: 3, target: 0.8 },
    Trial { name: "2σ in all", plant: |random| steps(random, 2.0, BENCHMARKS), slack: 3, target: 0.8 },
    Trial { name: "0.7σ in all", plant: |random| steps(random, 0.7, BENCHMARKS), slack: 3, target: 0.8 },
    Trial { name: "4σ over 300 commits in one", plant: drift, slack: 0, target: 0.7 },
];

/// A step up or down every 100 commits, always in the same benchmarks.
fn steps(random: &mut Rng, size: f64, count: usize) -> Vec<Planted> {
    let first = random.usize(..=BENCHMARKS - count);
    let step = |at| Planted::step(at, first..first + count, if random.bool() { size } else { -size });
    (100..COMMITS).step_by(100).map(step).collect()
}

fn drift(random: &mut Rng) -> Vec<Planted> {
    let start = random.usize(100..500);
    let benchmark = random.usize(..BENCHMARKS);
    vec![Planted { commits: start..start + 300, benchmarks: benchmark..benchmark + 1, size: 4.0 }]
}

/// For each noisy metric, the deviations of one value in each config of ten benchmarks. The file holds the deviations
/// of a difference.
fn noise_levels() -> BTreeMap<String, Vec<Vec<f64>>> {
    let configs: BTreeMap<String, BTreeMap<String, BTreeMap<String, f64>>> =
        serde_json::from_str(&data("tracker-stddev.json")).unwrap();
    let mut levels: BTreeMap<String, Vec<Vec<f64>>> = BTreeMap::new();
    for mut benchmarks in configs.into_values() {
        benchmarks.remove("geomean");
        if benchmarks.len() != BENCHMARKS {
            continue;
        }
        let metric_names = benchmarks.values().next().into_iter().flatten();
        for (metric_name, _) in
            metric_names.filter(|(metric_name, _)| !Catalog::default().metric(metric_name).is_exact())
        {
            levels
                .entry(metric_name.clone())
                .or_default()
                .push(benchmarks.values().map(|of| of[metric_name] / SQRT_2).collect());
        }
    }
    levels
}

/// A kind, and the commits before and after.
type ScoredChange = (ChangeKind, usize, usize);

#[derive(Clone, Copy, Default)]
struct Score {
    commits: usize,
    planted: usize,
    found: usize,
    false_changes: usize,
}

impl Score {
    /// Each planted change excuses one listed change.
    fn add(&mut self, mut listed: Vec<ScoredChange>, planted: &[Planted], slack: usize) {
        for Planted { commits, .. } in planted {
            let distance = |&(kind, from, to): &ScoredChange| match (kind, commits.len()) {
                (ChangeKind::Step, 1) => to.abs_diff(commits.start),
                (ChangeKind::Drift, 2..) if from < commits.end && commits.start < to => 0,
                (ChangeKind::Drift, 1) if (from..=to).contains(&commits.start) => NEAR,
                _ => usize::MAX,
            };
            let nearest = (0..listed.len()).min_by_key(|&index| distance(&listed[index]));
            if let Some(index) = nearest.filter(|&index| distance(&listed[index]) <= NEAR) {
                self.found += usize::from(distance(&listed.swap_remove(index)) <= slack);
            }
        }
        self.commits += COMMITS;
        self.planted += planted.len();
        self.false_changes += listed.len();
    }

    fn false_rate(self) -> f64 {
        1000.0 * self.false_changes as f64 / self.commits as f64
    }

    fn cells(self) -> String {
        let found = if self.planted > 0 {
            format!("{:.1}%", 100.0 * self.found as f64 / self.planted as f64)
        } else {
            "".into()
        };
        format!("{found} | {:.2}", self.false_rate())
    }
}

#[test]
#[ignore = "needs OPTRACK_TEST_DATA"]
fn detector_scores() {
    let setting = |name: &str, default: usize| std::env::var(name).map_or(default, |value| value.parse().unwrap());
    let seed = setting("OPTRACK_SEED", 2024) as u64;
    let batch = setting("OPTRACK_BATCH", BATCH);
    let random = &mut Rng::with_seed(seed);
    let levels = noise_levels();
    let order = Vec::from_iter(0..COMMITS);
    let mut by_metric = BTreeMap::<&str, Score>::new();
    let mut missed = Vec::new();
    let mut ever_listed = 0;
    println!("\n| planted | number | optrack: found | false | 3σ: found | false | rustc-perf: found | false |");
    println!("|---|{}", "--:|".repeat(7));
    for Trial { name, plant, slack, target } in TRIALS {
        let mut tallies = [Score::default(); 3];
        for (metric_name, configs) in levels.iter().flat_map(|metric| [metric; HISTORIES]) {
            let planted = plant(random);
            let config = random.usize(..configs.len());
            let values = history(random, &configs[config], COMMITS, &planted);
            let mut seen = BTreeSet::new();
            let found = TestHistory::of(metric_name, values.clone())
                .arriving(order.chunks(batch), |listed| seen.extend(listed.iter().map(|found| found.to)));
            ever_listed += if planted.is_empty() { seen.len() } else { 0 };
            let ours = Vec::from_iter(
                found.iter().map(|found| (found.change.kind, found.from.0 as usize, found.to.0 as usize)),
            );
            by_metric.entry(metric_name).or_default().add(ours.clone(), &planted, slack);
            let steps = |commits: Vec<usize>| commits.into_iter().map(|to| (ChangeKind::Step, to - 1, to)).collect();
            let lists = [ours, steps(rivals::tracker(&values)), steps(rivals::rustc_perf(&values))];
            for (tally, listed) in tallies.iter_mut().zip(lists) {
                tally.add(listed, &planted, slack);
            }
        }
        println!("| {name} | {} | {} |", tallies[0].planted, tallies.map(Score::cells).join(" | "));
        if (tallies[0].found as f64) < target * tallies[0].planted as f64 || tallies[0].false_rate() > 1.0 {
            missed.push(name);
        }
    }
    let (metric_name, worst) = by_metric.iter().max_by_key(|(_, tally)| tally.false_changes).unwrap();
    let commits = levels.len() * HISTORIES * COMMITS;
    println!(
        "\nEach row has {commits} commits. `false` is per 1,000 commits, and at most {:.2} for a metric ({metric_name}).",
        worst.false_rate()
    );
    println!("Listed at any moment in the histories without a change: {ever_listed}.");
    assert!(missed.is_empty() && worst.false_rate() <= 1.0 && ever_listed * 1000 <= commits, "missed: {missed:?}");
}
