//! Scores on counts of instructions that most commits move, as they do in a real compiler.

use fastrand::Rng;

use super::TestHistory;
use super::seeded::{BENCHMARKS, gauss};
use crate::model::{COUNTS_IF_VARYING, INSTRUCTIONS, Repeatability, Variance, setup_key};

const COMMITS: usize = 1000;
/// How many histories each row of the printed table has.
const HISTORIES: usize = if cfg!(debug_assertions) { 1 } else { 24 };
/// How many runs arrive at once.
const BATCH: usize = if cfg!(debug_assertions) { 250 } else { 20 };
const SHARE_THAT_MOVES: f64 = 0.8;
const SMALLEST_STEP: f64 = 0.0002;
const LARGEST_STEP: f64 = 0.01;

struct SimulatedCompiler {
    name: &'static str,
    /// The deviation of one count.
    sigma: f64,
    is_counted_again: bool,
    /// Nearly all steps from this size on must be found.
    resolves: f64,
}

const COMPILERS: [SimulatedCompiler; 3] = [
    SimulatedCompiler { name: "repeat, and were counted once", sigma: 1e-5, is_counted_again: false, resolves: 0.001 },
    SimulatedCompiler { name: "repeat, and were counted twice", sigma: 1e-5, is_counted_again: true, resolves: 0.001 },
    SimulatedCompiler { name: "vary by 0.05%", sigma: 5e-4, is_counted_again: true, resolves: 0.003 },
];

/// The step of each commit: none, or one up or down whose logarithm is uniform between the two sizes.
fn steps(random: &mut Rng) -> Vec<f64> {
    let mut step = |commit: usize| {
        if commit == 0 || random.f64() > SHARE_THAT_MOVES {
            return 0.0;
        }
        let size = SMALLEST_STEP * (LARGEST_STEP / SMALLEST_STEP).powf(random.f64());
        if random.bool() { size } else { -size }
    };
    (0..COMMITS).map(&mut step).collect()
}

/// Each benchmark takes between half and one and a half times each step.
fn history(random: &mut Rng, compiler: &SimulatedCompiler, steps: &[f64]) -> TestHistory {
    let is_varying = compiler.sigma > 1e-4;
    let mut levels = [1e9; BENCHMARKS];
    let mut values = Vec::new();
    let mut repeatabilities = Vec::new();
    for step in steps {
        for level in &mut levels {
            *level *= 1.0 + step * (0.5 + random.f64());
        }
        let mut count = |level: f64| level * (1.0 + compiler.sigma * gauss(random));
        let samples = levels.map(|level| [level; COUNTS_IF_VARYING].map(&mut count));
        values.push(Vec::from_iter(samples.iter().map(|samples| samples.iter().copied().fold(f64::MAX, f64::min))));
        let variances = samples.iter().map(|samples| Variance::of_samples(samples));
        repeatabilities.push(if is_varying {
            Repeatability::Varying(variances.collect())
        } else {
            Repeatability::Steady
        });
    }
    let mut runs = TestHistory::of(INSTRUCTIONS, values);
    runs.setup.insert(setup_key::METER.into(), "cachegrind, 1×".into());
    if compiler.is_counted_again {
        for (totals, repeatability) in runs.totals.iter_mut().zip(repeatabilities) {
            totals.repeatability_of_files.insert(crate::model::INSTRUCTIONS.into(), repeatability);
        }
    }
    runs
}

#[test]
fn scores_where_most_commits_move_the_count() {
    let random = &mut Rng::with_seed(2024);
    let order = Vec::from_iter(0..COMMITS);
    println!("\n| the counts | steps from | number | found | commits that moved nothing | listed |");
    for compiler in &COMPILERS {
        let [mut large, mut found, mut idle, mut false_changes] = [0; 4];
        for _ in 0..HISTORIES {
            let steps = steps(random);
            let listed = history(random, compiler, &steps).arriving(order.chunks(BATCH), |_| ());
            for (step, commit) in steps.iter().zip(0..) {
                let is_listed = listed.iter().any(|change| (change.from.0, change.to.0) == (commit - 1, commit));
                if step.abs() >= compiler.resolves {
                    large += 1;
                    found += usize::from(is_listed);
                } else if *step == 0.0 {
                    idle += 1;
                    false_changes += usize::from(is_listed);
                }
            }
        }
        let from = 100.0 * compiler.resolves;
        let share = 100.0 * found as f64 / large as f64;
        println!("| {} | {from}% | {large} | {share:.1}% | {idle} | {false_changes} |", compiler.name);
        assert!(share >= 99.0 && false_changes * 1000 <= HISTORIES * COMMITS, "{}", compiler.name);
    }
}
