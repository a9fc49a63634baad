//! Functions whose control flow grows in one way each. Most have phis, since those are what can grow faster.

use crate::probes::lines;

/// What grows, the least of the sizes measured, and the function of a given size.
pub type Shape = (&'static str, usize, fn(usize) -> String);

pub const SHAPES: &[Shape] = &[
    ("if-elses in a row", 300, |size| {
        graph(3 * size, |n| if n % 3 == 0 { vec![n + 1, n + 2] } else { vec![n / 3 * 3 + 3] })
    }),
    ("else-ifs", 400, |size| graph(2 * size, |n| if n % 2 == 0 { vec![n + 1, n + 2] } else { vec![2 * size] })),
    ("cases that fall through", 400, |size| graph(size, |n| if n == 0 { (1..size).collect() } else { vec![n + 1] })),
    ("gotos that cross", 400, |size| {
        graph(2 * size, |n| if n < size { vec![n + 1, size + n + 1] } else { vec![n + 1] })
    }),
    ("exits of one loop", 400, exits),
    ("loops within loops", 400, |size| {
        graph(2 * size, |n| if n < size { vec![n + 1, 2 * size] } else { vec![n + 1, 2 * size - n] })
    }),
    ("entries of one loop", 400, |size| {
        graph(size, |n| if n == 0 { (1..size).collect() } else { vec![n + 1, (n - 1).max(1)] })
    }),
    ("random gotos, near", 800, |size| random(size, 10)),
    ("random gotos, anywhere", 800, |size| random(size, size)),
];

/// Blocks 0 to `count`, of which the last returns. Each takes a value from the block before it and passes one on.
fn graph(count: usize, targets: impl FnMut(usize) -> Vec<usize>) -> String {
    let targets: Vec<Vec<usize>> = (0..count).map(targets).chain([Vec::new()]).collect();
    let mut entries = vec![Vec::new(); count + 1];
    for (from, targets) in targets.iter().enumerate() {
        targets.iter().for_each(|&to| entries[to].push(format!("[ %out{from}, %b{from} ]")));
    }
    let blocks = lines(count + 1, |n| {
        let taken = if n == 0 { "add i32 0, 0".into() } else { format!("phi i32 {}", entries[n].join(", ")) };
        let end = match &targets[n][..] {
            [] => format!("ret i32 %out{n}"),
            [only] => format!("br label %b{only}"),
            [yes, no] => format!("%c{n} = trunc i32 %out{n} to i1\n  br i1 %c{n}, label %b{yes}, label %b{no}"),
            [default, cases @ ..] => {
                let cases = lines(cases.len(), |case| format!("    i32 {case}, label %b{}\n", cases[case]));
                format!("switch i32 %out{n}, label %b{default} [\n{cases}  ]")
            }
        };
        format!("b{n}:\n  %in{n} = {taken}\n  %out{n} = call i32 @work(i32 %in{n})\n  {end}\n")
    });
    format!("declare i32 @work(i32)\ndefine i32 @f() {{\n{blocks}}}\n")
}

/// A loop of `size` blocks, each of which can leave it for a block of its own.
fn exits(size: usize) -> String {
    graph(2 * size + 1, |n| match n {
        0 => vec![1],
        _ if n <= size => vec![n % size + 1, size + n],
        _ => vec![2 * size + 1],
    })
}

/// Each block leads to the next, and to another at most `reach` away.
fn random(size: usize, reach: usize) -> String {
    let mut rng = fastrand::Rng::with_seed(1);
    graph(size, |n| vec![n + 1, rng.usize(n.saturating_sub(reach).max(1)..=(n + reach).min(size))])
}
