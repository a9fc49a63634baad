//! What holds for every random kernel.

use std::collections::BTreeMap;
use std::ops::Range;

use rayon::prelude::*;

use super::interpreter::{Memory, Program};
use super::kernels::{ELEMENTS, Kernel, OVERLAPS};
use super::{Vectorized, module_of, vectorize};

/// The default threshold, and one at which everything that can be vectorized is vectorized.
pub const THRESHOLDS: [&str; 2] = ["-slp-threshold=0", "-slp-threshold=-100"];
const BATCH: u64 = 30;

/// `OPTRACK_SLP_BATCHES` asks for a longer search.
fn batches(default: u64) -> impl ParallelIterator<Item = (usize, Range<u64>)> {
    let count = std::env::var("OPTRACK_SLP_BATCHES").map_or(default, |count| count.parse().unwrap());
    (0..count).into_par_iter().map(|batch| (batch as usize, batch * BATCH..(batch + 1) * BATCH))
}

fn kernels(seeds: Range<u64>, swap_seed: u64) -> Vec<Kernel> {
    seeds.map(|seed| Kernel::new(seed, seed ^ swap_seed, seed % 2 == 0)).collect()
}

/// The memory after each run of a kernel.
fn results(program: &Program, kernel: &Kernel, seed: u64) -> Vec<Memory> {
    const ARRAY: usize = 8 * ELEMENTS;
    let mut rng = fastrand::Rng::with_seed(seed);
    let run = |(run, overlap): (usize, usize)| {
        let mut memory = Memory::new();
        for ty in [0, 0, 1].map(|index| kernel.types[index]) {
            let end = memory.len() + ARRAY;
            (0..ELEMENTS)
                .for_each(|_| memory.extend(ty.sample(&mut rng).to_le_bytes()[..ty.bytes()].iter().copied().map(Some)));
            memory.resize(end, Some(0));
        }
        // In the last run `%p` and `%q` point into `@g`.
        let p = if run == 2 { 0 } else { ARRAY };
        let arguments = [p, p + overlap * kernel.types[0].bytes(), 2 * ARRAY, run / 2 * 4, run % 2]
            .map(|number| Some(number as u64));
        program
            .call(&format!("@kernel.{seed}"), &arguments, &mut memory)
            .unwrap_or_else(|cause| panic!("seed {seed}: {cause}"));
        memory
    };
    OVERLAPS.into_iter().enumerate().map(run).collect()
}

#[test]
fn no_result_changes_and_none_becomes_poison() {
    let trees = batches(40).map(|(batch, seeds)| {
        let kernels = kernels(seeds.clone(), 0);
        let module = module_of(&kernels);
        let outputs = THRESHOLDS.map(|threshold| vectorize(&module, batch, &[threshold]));
        let original = Program::new(&module);
        let programs = [0, 1].map(|index| Program::new(&outputs[index].output));
        for (seed, kernel) in seeds.zip(&kernels) {
            let before = results(&original, kernel, seed).concat();
            for (program, threshold) in programs.iter().zip(THRESHOLDS) {
                let after = results(program, kernel, seed).concat();
                let wrong = before.iter().zip(&after).position(|(before, after)| before.is_some() && before != after);
                assert_eq!(wrong, None, "seed {seed} for target {batch} with {threshold}:\n{}", kernel.text);
            }
        }
        outputs[0].trees.len()
    });
    let trees: usize = trees.sum();
    assert!(trees > 1000, "only {trees} trees were taken");
}

fn costs(vectorized: &Vectorized) -> BTreeMap<&str, i64> {
    let mut costs = BTreeMap::new();
    vectorized.trees.iter().for_each(|(function, cost)| *costs.entry(&function[..]).or_default() += cost);
    costs
}

#[test]
fn swapping_commutative_operands_gives_equally_cheap_code() {
    batches(16).for_each(|(batch, seeds)| {
        let modules = [1, 2].map(|swap_seed| module_of(&kernels(seeds.clone(), swap_seed)));
        assert_ne!(modules[0], modules[1]);
        let [first, second] = modules.map(|module| vectorize(&module, batch, &[]));
        assert!(!first.trees.is_empty());
        assert_eq!(costs(&first), costs(&second), "batch {batch}");
    });
}

#[test]
fn allowing_the_interchange_never_makes_code_more_expensive() {
    let gains = batches(16).map(|(batch, seeds)| {
        let module = module_of(&kernels(seeds, 0));
        let [with, without] =
            ["-slp-interchange", "-slp-interchange=false"].map(|flag| vectorize(&module, batch, &[flag]));
        assert_eq!(without.interchanged, 0);
        let with = costs(&with);
        let without = costs(&without);
        for (function, cost) in &without {
            assert!(with.get(function).is_some_and(|with| with <= cost), "{function} for target {batch}");
        }
        without.values().sum::<i64>() - with.values().sum::<i64>()
    });
    assert!(gains.sum::<i64>() > 0);
}

#[test]
fn threads_and_a_second_run_change_nothing_that_they_should_not() {
    let module = module_of(&kernels(0..120, 0));
    let [one, two] = ["-j1", "-j2"].map(|threads| vectorize(&module, 1, &[threads]));
    assert!(one.output.contains("\ndeclare ") && one.output == two.output && one.trees == two.trees);
    // The second run finds the declarations of the first, and vectors to take lanes from.
    assert!(vectorize(&one.output, 1, &[]).trees.iter().all(|(_, cost)| *cost < 0));
}
