//! Random graphs, and a naive search, for the tests of the analyses.

use cranelift_entity::EntityRef;

use crate::ir::Block;

pub fn random_graph(seed: u64) -> (usize, Vec<(Block, Block)>) {
    let mut rng = fastrand::Rng::with_seed(seed);
    let count = rng.usize(2..16);
    let edges = (0..rng.usize(1..count * 3)).map(|_| (Block::new(rng.usize(..count)), Block::new(rng.usize(1..count))));
    (count, edges.collect())
}

/// Returns the blocks that can be reached from `start` over one or more edges, through allowed blocks only.
pub fn reached(edges: &[(Block, Block)], start: Block, allowed: impl Fn(Block) -> bool) -> Vec<Block> {
    let mut found = Vec::new();
    while let Some(&(_, to)) =
        edges.iter().find(|(from, to)| (*from == start || found.contains(from)) && allowed(*to) && !found.contains(to))
    {
        found.push(to);
    }
    found
}
