//! How often the gate is wrong about two sides that are measured in interleaved rounds, on seeded noise.
//! `benches/gate.rs` does the same with real executions.

use fastrand::Rng;

use super::super::{Gate, Goal, Pair, compare};
use super::gate;
use crate::model::{
    COUNTS_IF_VARYING, CompareOptions, INSTRUCTIONS, Results, ResultsBuilder, RowName, Run, Setup, setup_key,
};

const TRIALS: usize = 100;
const BENCHMARKS: usize = 5;
/// Stands for `--seconds`.
const MAX_ROUNDS: usize = 200;

fn gauss(random: &mut Rng) -> f64 {
    (0..12).map(|_| random.f64()).sum::<f64>() - 6.0
}

/// Simulates what a meter reads for the next execution of something that costs 1.
trait Machine {
    const METER: &str;
    const METRIC_NAME: &str;
    /// The executions of each file that come before the first check.
    const MIN_ROUNDS: usize;

    fn read(&mut self, random: &mut Rng) -> f64;
}

/// A busy machine. Its speed wanders by about 15%, each execution has 3% of noise, and one execution in ten takes up to
/// half as long again.
#[derive(Default)]
struct BusyMachine {
    load: f64,
}

impl Machine for BusyMachine {
    const METER: &str = "time, 1×";
    const METRIC_NAME: &str = "task-clock";
    const MIN_ROUNDS: usize = 1;

    fn read(&mut self, random: &mut Rng) -> f64 {
        self.load = 0.98 * self.load + 0.03 * gauss(random);
        let delay = if random.u8(..10) == 0 { 0.5 * random.f64() } else { 0.0 };
        (self.load + 0.03 * gauss(random)).exp() * (1.0 + delay)
    }
}

/// Counts of a compiler whose hash tables move each by 0.2%.
#[derive(Default)]
struct RandomlySeeded;

impl Machine for RandomlySeeded {
    const METER: &str = "cachegrind, 1×";
    const METRIC_NAME: &str = INSTRUCTIONS;
    const MIN_ROUNDS: usize = COUNTS_IF_VARYING;

    fn read(&mut self, random: &mut Rng) -> f64 {
        1.0 + 0.002 * gauss(random)
    }
}

/// The exit status of one `optrack run`.
fn answer<M: Machine + Default>(random: &mut Rng, slowdown: f64, gate: Gate) -> usize {
    let mut machine = M::default();
    let mut sides = [ResultsBuilder::default(), ResultsBuilder::default()];
    let goal = Goal { gate, ..Goal::default() };
    let template = super::run("size", serde_json::json!({"b": 1}));
    for round in 1.. {
        for benchmark in 0..BENCHMARKS {
            for side in [0, 1].map(|order| (order + benchmark + round) % 2) {
                let row = sides[side].row(RowName::of_benchmark(&format!("b{benchmark}")));
                sides[side].add(row, M::METRIC_NAME, &[1e8 * [1.0, 1.0 + slowdown][side] * machine.read(random)]);
            }
        }
        if round < M::MIN_ROUNDS {
            continue;
        }
        let [old, new] = sides.clone().map(|side| Run {
            setup: Setup::from([(setup_key::METER.into(), M::METER.into())]),
            results: Results { interleaved: Some("rounds".into()), ..side.finish() },
            ..template.clone()
        });
        let pair = Pair::without_history((&old).into(), (&new).into());
        let comparison = compare("old", "new", &[pair], &CompareOptions::default()).unwrap();
        if round == MAX_ROUNDS || goal.unreached(&comparison).next().is_none() {
            return gate.judge(&comparison).map_or(2, |reasons| usize::from(!reasons.is_empty()));
        }
    }
    unreachable!("the last round returns")
}

#[track_caller]
fn assert_mostly<M: Machine + Default>(slowdown: f64, threshold: f64, right_answer: usize) {
    let random = &mut Rng::with_seed(2024);
    let mut answers = [0; 3];
    for _ in 0..TRIALS {
        answers[answer::<M>(random, slowdown, gate(threshold, false))] += 1;
    }
    println!("{}, {slowdown} against {threshold}: passed, failed, could not tell: {answers:?}", M::METER);
    assert!(answers[right_answer] * 20 >= TRIALS * 19, "{answers:?}");
}

#[test]
fn identical_code_passes_on_a_loaded_machine() {
    assert_mostly::<BusyMachine>(0.0, 0.01, 0);
}

#[test]
fn three_percent_more_time_fails_on_a_loaded_machine() {
    assert_mostly::<BusyMachine>(0.03, 0.01, 1);
}

#[test]
fn a_randomly_seeded_compiler_passes_against_itself() {
    assert_mostly::<RandomlySeeded>(0.0, 0.01, 0);
    assert_mostly::<RandomlySeeded>(0.0, 0.001, 0);
}

#[test]
fn a_few_more_instructions_fail_although_the_compiler_is_randomly_seeded() {
    assert_mostly::<RandomlySeeded>(0.003, 0.001, 1);
}
