//! State machines that grow in one dimension each.

use crate::shared_shapes::{lines, machines, small_machine};

/// What grows, the smaller of the two sizes measured, and the function of a given size.
pub type Probe = (&'static str, usize, fn(usize) -> String);

/// These are the CPU times from the run in `docs/performance.md`, with the limits of jump threading lifted.
///
/// | what grows | size | time | ten times the size | longer |
/// |---|--:|--:|--:|--:|
/// | blocks in a case | 5000 | 24 ms | 244 ms | 10.3× |
/// | cases | 2000 | 16 ms | 166 ms | 10.3× |
/// | phis | 2000 | 9 ms | 77 ms | 8.6× |
/// | instructions in a cloned block | 5000 | 9 ms | 73 ms | 8.2× |
/// | machines in a row | 1000 | 20 ms | 218 ms | 10.9× |
/// | loops around a machine | 3000 | 10 ms | 87 ms | 8.7× |
/// | machines within machines | 1000 | 11 ms | 104 ms | 9.1× |
/// | phis that fold one after another | 3000 | 8 ms | 70 ms | 8.8× |
/// | uses of an invoke | 3000 | 8 ms | 68 ms | 8.8× |
pub const PROBES: &[Probe] = &[
    ("blocks in a case", 5000, |size| machine(2, 1, size, 1)),
    ("cases", 2000, |size| machine(size, 1, 1, 1)),
    ("phis", 2000, |size| machine(3, size, 1, 1)),
    ("instructions in a cloned block", 5000, |size| machine(3, 1, 1, size)),
    ("machines in a row", 1000, machines),
    ("loops around a machine", 3000, nested_loops),
    ("machines within machines", 1000, nested_machines),
    ("phis that fold one after another", 3000, folding_phis),
    ("uses of an invoke", 3000, invoke_uses),
];

/// A machine with `cases` states and `phis` other variables, each case a chain of `blocks`, and `steps` instructions
/// before the switch.
fn machine(cases: usize, phis: usize, blocks: usize, steps: usize) -> String {
    let entries =
        |value: &dyn Fn(usize) -> String| lines(cases, |case| format!(", [ {}, %c{case}.{blocks} ]", value(case)));
    let state = format!("  %state = phi i32 [ 0, %entry ]{}\n", entries(&|case| ((case + 1) % cases).to_string()));
    let variables = lines(phis, |phi| {
        format!("  %v{phi} = phi i32 [ %t0, %entry ]{}\n", entries(&|case| format!("%v{phi}.{case}")))
    });
    let head = lines(steps, |step| format!("  %t{} = add i32 %t{step}, %v0\n", step + 1));
    let table = lines(cases, |case| format!("    i32 {case}, label %c{case}.0\n"));
    let bodies = lines(cases, |case| {
        let chain = lines(blocks, |block| {
            format!(
                "c{case}.{block}:\n  %go{case}.{block} = call i1 @more(i32 %t{steps})\n  br i1 %go{case}.{block}, label %c{case}.{}, label %exit\n",
                block + 1
            )
        });
        let updates = lines(phis, |phi| format!("  %v{phi}.{case} = add i32 %v{phi}, {case}\n"));
        format!("{chain}c{case}.{blocks}:\n{updates}  br label %loop\n")
    });
    format!(
        "declare i1 @more(i32)\ndefine i32 @f(i32 %t0) {{\nentry:\n  br label %loop\nloop:\n{state}{variables}{head}  \
         switch i32 %state, label %exit [\n{table}  ]\n{bodies}exit:\n  ret i32 %v0\n}}\n"
    )
}

/// One machine inside many loops.
fn nested_loops(depth: usize) -> String {
    let down = lines(depth, |n| format!("  br label %in{n}\nin{n}:\n"));
    let up = lines(depth, |n| format!("  br i1 %c, label %in{}, label %out{n}\nout{n}:\n", depth - 1 - n));
    format!(
        "declare i32 @work()\ndefine i32 @f(i1 %c) {{\n{down}  br label %done0\ndone0:\n{}{up}  ret i32 %count0\n}}\n",
        small_machine(0)
    )
}

fn nested_machines(depth: usize) -> String {
    let levels = lines(depth, |n| {
        format!(
            "in{}:\n  %state{n} = phi i32 [ %x, %in{n} ], [ 1, %out{n} ]\n  %value{n} = call i32 @work(i32 0)\n  \
             switch i32 %state{n}, label %in{} [ i32 1, label %out{n} ]\n\
             out{n}:\n  call i32 @work(i32 %value{n})\n  br i1 %c, label %in{0}, label %{}\n",
            n + 1,
            n + 2,
            n.checked_sub(1).map_or("exit".into(), |outer| format!("out{outer}")),
        )
    });
    format!(
        "declare i32 @work(i32)\ndefine void @f(i32 %x, i1 %c) {{\nin0:\n  br label %in1\n{levels}\
         in{}:\n  br label %out{}\nexit:\n  ret void\n}}\n",
        depth + 1,
        depth - 1
    )
}

/// A chain of phis with one entry each, which all feed one wide phi.
fn folding_phis(count: usize) -> String {
    let chain = lines(count, |n| {
        format!("  br i1 %c, label %link{}, label %exit\nlink{0}:\n  %v{0} = phi i32 [ %v{n}, %link{n} ]\n", n + 1)
    });
    let entries = lines(count, |n| format!("[ %v{n}, %link{n} ], "));
    format!(
        "declare i32 @work()\ndefine i32 @f(i1 %c) {{\nentry:\n  br label %loop\nloop:\n  \
         %state = phi i32 [ 0, %entry ], [ 1, %again ]\n  %first = call i32 @work()\n  \
         switch i32 %state, label %link0 [ i32 0, label %again ]\nagain:\n  br label %loop\n\
         link0:\n  %v0 = phi i32 [ %first, %loop ]\n{chain}  br label %exit\n\
         exit:\n  %last = phi i32 {entries}[ 0, %link{count} ]\n  ret i32 %last\n}}\n"
    )
}

/// An invoke whose value is used in many blocks, which all branch back to its normal destination.
fn invoke_uses(count: usize) -> String {
    let uses = lines(count, |n| {
        format!("  %use{n} = add i32 %value, 1\n  br i1 %c, label %normal, label %after{n}\nafter{n}:\n")
    });
    format!(
        "declare i32 @work()\ndefine i32 @f(i1 %c) personality ptr @work {{\ndone0:\n{}  \
         %value = invoke i32 @work() to label %normal unwind label %pad\n\
         pad:\n  %caught = landingpad i32 cleanup\n  ret i32 0\nnormal:\n{uses}  ret i32 0\n}}\n",
        small_machine(0)
    )
}
