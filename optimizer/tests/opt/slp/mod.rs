//! The tests of `slp-vectorizer`, besides its file tests.

mod behaviour;
mod cost_tables;
mod interchange;
mod interpreter;
mod kernels;
mod limits;
mod properties;
mod semantics;

use std::process::Command;

use crate::support::{OURS, SLP, VECTOR_TARGETS, run};

/// What the pass made of a module.
struct Vectorized {
    output: String,
    /// For each tree taken, its function and its cost.
    trees: Vec<(String, i64)>,
    interchanged: u64,
}

/// Runs the pass for one of [`VECTOR_TARGETS`]. The index `target` wraps around.
fn vectorize(module: &str, target: usize, flags: &[&str]) -> Vectorized {
    let mut command = Command::new(OURS);
    command
        .args([SLP, "-pass-remarks=slp", "-stats"])
        .args(VECTOR_TARGETS[target % VECTOR_TARGETS.len()].1)
        .args(flags);
    let finished = run(&mut command, module);
    assert_eq!(finished.code, Some(0), "{command:?}: {}", finished.stderr);
    let tree = |line: &str| {
        let (function, message) = line.split_once(" in @")?.1.split_once(':')?;
        Some((function.to_owned(), message.split_once("cost ")?.1.split(' ').next()?.parse().unwrap()))
    };
    let counter = finished.stderr.lines().find_map(|line| line.split_once("SLP.NumInterchanged")).unwrap().0;
    Vectorized {
        trees: finished.stderr.lines().filter_map(tree).collect(),
        interchanged: counter.trim().parse().unwrap(),
        output: finished.stdout,
    }
}

fn module_of(kernels: &[kernels::Kernel]) -> String {
    kernels.iter().fold(kernels::PRELUDE.to_owned(), |module, kernel| module + &kernel.text)
}
