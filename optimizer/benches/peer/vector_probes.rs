//! Functions for the vectorizer that grow in one dimension each.

use crate::probes::{Probe, lines};

pub const VECTOR_PROBES: &[Probe] = &[
    ("blocks and trees, each tree across a call", 500, |count| across_blocks(count, false)),
    ("blocks and trees, each tree from the entry", 500, |count| across_blocks(count, true)),
    ("trees in one block", 500, |count| function(lines(count, |tree| loads(tree) + &stores(tree)))),
    ("stores in one run", 2000, permuted_run),
    ("operands of one reduction", 2000, reduction),
];

fn function(body: String) -> String {
    format!("declare void @work()\ndefine void @f(ptr noalias %in, ptr noalias %out, i1 %c) {{\n{body}  ret void\n}}\n")
}

fn load(index: usize) -> String {
    format!("  %in{index} = getelementptr i32, ptr %in, i64 {index}\n  %x{index} = load i32, ptr %in{index}\n")
}

fn loads(tree: usize) -> String {
    lines(4, |lane| load(4 * tree + lane))
}

fn store(index: usize, source: usize) -> String {
    format!(
        "  %y{index} = mul i32 %x{source}, 3\n  %out{index} = getelementptr i32, ptr %out, i64 {index}\n  \
         store i32 %y{index}, ptr %out{index}\n"
    )
}

fn stores(tree: usize) -> String {
    lines(4, |lane| store(4 * tree + lane, 4 * tree + lane))
}

/// A row of if-thens with a call in each, and a tree's stores after each.
fn across_blocks(count: usize, loads_first: bool) -> String {
    let step = |tree| {
        let own = if loads_first { String::new() } else { loads(tree) };
        let side = format!("side{tree}:\n  call void @work()\n  br label %join{tree}\n");
        format!("{own}  br i1 %c, label %side{tree}, label %join{tree}\n{side}join{tree}:\n{}", stores(tree))
    };
    function(lines(if loads_first { count } else { 0 }, loads) + &lines(count, step))
}

/// Neighbouring stores whose lanes must be shuffled, so that every way to divide them is tried.
fn permuted_run(count: usize) -> String {
    function(lines(count / 4, |tree| loads(tree) + &lines(4, |lane| store(4 * tree + lane, 4 * tree + 3 - lane))))
}

fn reduction(count: usize) -> String {
    let sum = lines(count, |index| format!("{}  %sum{} = add i32 %sum{index}, %x{index}\n", load(index), index + 1));
    function(format!("  %sum0 = zext i1 %c to i32\n{sum}  store i32 %sum{count}, ptr %out\n"))
}
