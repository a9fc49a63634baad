//! Functions for the vectorizer that grow in one dimension each.

use crate::probes::Probe;
use crate::shared_shapes::{across_blocks, function, lines, load, loads, store, stores};

/// These are the CPU times from the run in `docs/performance.md`, with the vectorizer's defaults and NEON's costs.
///
/// | what grows | size | time | ten times the size | longer |
/// |---|--:|--:|--:|--:|
/// | blocks and trees, each tree across a call | 500 | 15 ms | 142 ms | 9.6× |
/// | blocks and trees, each tree from the entry | 500 | 15 ms | 142 ms | 9.7× |
/// | trees in one block | 500 | 13 ms | 119 ms | 9.2× |
/// | stores in one run | 2000 | 16 ms | 145 ms | 9.3× |
/// | operands of one reduction | 2000 | 7 ms | 47 ms | 7.0× |
/// | rounds that mix 16 words | 1600 | 11 ms | 43 ms | 3.9× |
/// | fields of an anonymous struct | 500 | 5 ms | 44 ms | 8.1× |
pub const VECTOR_PROBES: &[Probe] = &[
    ("blocks and trees, each tree across a call", 500, |count| across_blocks(count, false)),
    ("blocks and trees, each tree from the entry", 500, |count| across_blocks(count, true)),
    ("trees in one block", 500, |count| function(lines(count, |tree| loads(tree) + &stores(tree)))),
    ("stores in one run", 2000, permuted_run),
    ("operands of one reduction", 2000, reduction),
    ("rounds that mix 16 words", 1600, mixing_rounds),
    ("fields of an anonymous struct", 500, anonymous_struct),
];

/// Generates consecutive stores whose lanes must be shuffled, so that the vectorizer tries every way to divide them.
fn permuted_run(count: usize) -> String {
    function(lines(count / 4, |tree| loads(tree) + &lines(4, |lane| store(4 * tree + lane, 4 * tree + 3 - lane))))
}

fn reduction(count: usize) -> String {
    let sum = lines(count, |index| format!("{}  %sum{} = add i32 %sum{index}, %x{index}\n", load(index), index + 1));
    function(format!("  %sum0 = zext i1 %c to i32\n{sum}  store i32 %sum{count}, ptr %out\n"))
}

/// Generates rounds as in a hash function. Nearly every instruction ends a short reduction, and none of those pays.
fn mixing_rounds(count: usize) -> String {
    const WORDS: usize = 16;
    let mut random = fastrand::Rng::with_seed(1);
    let mut words = Vec::from_iter(0..WORDS);
    let rounds = lines(count, |round| {
        let [target, other] = [(); 2].map(|()| random.usize(..WORDS));
        let opcode = ["add", "xor", "mul"][random.usize(..3)];
        let line = format!("  %x{} = {opcode} i32 %x{}, %x{}\n", WORDS + round, words[target], words[other]);
        words[target] = WORDS + round;
        line
    });
    function(lines(WORDS, load) + &rounds + &lines(WORDS, |index| store(index, words[index])))
}

/// Generates a copy from one struct to an array, in which only `!tbaa` tells the loads from the stores.
fn anonymous_struct(count: usize) -> String {
    let copy = lines(count, |field| {
        format!(
            "  %in{field} = getelementptr i32, ptr %in, i64 {field}\n  %x{field} = load i32, ptr %in{field}, !tbaa !{}\n  \
             %out{field} = getelementptr i32, ptr %out, i64 {field}\n  store i32 %x{field}, ptr %out{field}, !tbaa !4\n",
            5 + field
        )
    });
    let fields = lines(count, |field| format!(", !1, i64 {}", 4 * field));
    let tags = lines(count, |field| format!("!{} = !{{!3, !1, i64 {}}}\n", 5 + field, 4 * field));
    format!(
        "define void @f(ptr %in, ptr %out) {{\n{copy}  ret void\n}}\n!0 = !{{!\"root\"}}\n!1 = !{{!\"int\", !0, i64 0}}\n\
         !2 = !{{!\"other\", !0, i64 0}}\n!3 = !{{!\"\"{fields}}}\n!4 = !{{!2, !2, i64 0}}\n{tags}"
    )
}
