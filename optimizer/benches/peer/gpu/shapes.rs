//! Functions whose control flow grows in one way each. Most have phis, since those are what can grow faster.

use crate::shared_shapes::{graph, if_elses};

/// What grows, the least of the sizes measured, and the function of a given size.
pub type Shape = (&'static str, usize, fn(usize) -> String);

pub const SHAPES: &[Shape] = &[
    ("if-elses in a row", 300, if_elses),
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
