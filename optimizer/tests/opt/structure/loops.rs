//! The loops of a small graph, straight from their definitions.

use std::collections::BTreeSet;

type Graph = [Vec<usize>];

/// The blocks that `start` leads to, itself included, without going through `avoided`.
fn reached(graph: &Graph, start: usize, avoided: Option<usize>) -> BTreeSet<usize> {
    let mut found = BTreeSet::new();
    let mut work = vec![start];
    while let Some(block) = work.pop() {
        if Some(block) != avoided && found.insert(block) {
            work.extend(&graph[block]);
        }
    }
    found
}

/// The blocks with an edge to `header` that it dominates.
fn latches(graph: &Graph, header: usize) -> Vec<usize> {
    let without = reached(graph, 0, Some(header));
    (0..graph.len()).filter(|from| graph[*from].contains(&header) && !without.contains(from)).collect()
}

/// Whether no cycle is left once the edges to a dominator are gone.
pub fn is_reducible(graph: &Graph) -> bool {
    let mut forward = graph.to_vec();
    for header in 0..graph.len() {
        latches(graph, header).into_iter().for_each(|latch| forward[latch].retain(|&to| to != header));
    }
    (0..graph.len()).all(|block| forward[block].iter().all(|&next| !reached(&forward, next, None).contains(&block)))
}

/// The most exit blocks that any natural loop has.
pub fn most_exits(graph: &Graph) -> usize {
    let into = |to: usize| (0..graph.len()).filter(|&from| graph[from].contains(&to)).collect();
    let reversed: Vec<Vec<usize>> = (0..graph.len()).map(into).collect();
    let exits = |header| {
        let latches = latches(graph, header);
        let before = latches.iter().flat_map(|&latch| reached(&reversed, latch, Some(header)));
        let body: BTreeSet<usize> = before.chain(latches.first().map(|_| header)).collect();
        body.iter().flat_map(|&block| &graph[block]).filter(|to| !body.contains(to)).collect::<BTreeSet<_>>().len()
    };
    (0..graph.len()).map(exits).max().unwrap_or(0)
}
