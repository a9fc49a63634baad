//! Functions for the vectorizer that grow in one dimension each.

use crate::probes::Probe;
use crate::shared_shapes::{across_blocks, function, lines, load, loads, store, stores};

pub const VECTOR_PROBES: &[Probe] = &[
    ("blocks and trees, each tree across a call", 500, |count| across_blocks(count, false)),
    ("blocks and trees, each tree from the entry", 500, |count| across_blocks(count, true)),
    ("trees in one block", 500, |count| function(lines(count, |tree| loads(tree) + &stores(tree)))),
    ("stores in one run", 2000, permuted_run),
    ("operands of one reduction", 2000, reduction),
];

/// Neighbouring stores whose lanes must be shuffled, so that every way to divide them is tried.
fn permuted_run(count: usize) -> String {
    function(lines(count / 4, |tree| loads(tree) + &lines(4, |lane| store(4 * tree + lane, 4 * tree + 3 - lane))))
}

fn reduction(count: usize) -> String {
    let sum = lines(count, |index| format!("{}  %sum{} = add i32 %sum{index}, %x{index}\n", load(index), index + 1));
    function(format!("  %sum0 = zext i1 %c to i32\n{sum}  store i32 %sum{count}, ptr %out\n"))
}
