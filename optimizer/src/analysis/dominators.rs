//! The dominator tree, by Lengauer and Tarjan's method with path compression.

use std::ops::Range;

use cranelift_entity::EntityRef;
use cranelift_entity::packed_option::PackedOption;

use super::Graph;
use crate::ir::Block;

#[derive(Clone, Default)]
struct Node {
    parent: PackedOption<Block>,
    /// The preorder numbers of the block's subtree, its own first. Empty if the block is unreachable.
    subtree: Range<u32>,
}

pub(crate) struct Dominators {
    nodes: Vec<Node>,
}

/// The search tree's forest of finished vertices. Vertices are places in the graph's preorder.
struct Forest {
    ancestors: Vec<u32>,
    /// The vertex with the least semidominator on the path up to the ancestor.
    best: Vec<u32>,
    semi: Vec<u32>,
    path: Vec<usize>,
}

impl Forest {
    /// The vertex with the least semidominator between `vertex` and its root, with vertices from `linked` up finished.
    fn evaluate(&mut self, vertex: u32, linked: u32) -> u32 {
        if vertex < linked {
            return vertex;
        }
        let mut top = vertex as usize;
        while self.ancestors[top] >= linked {
            self.path.push(top);
            top = self.ancestors[top] as usize;
        }
        while let Some(below) = self.path.pop() {
            if self.semi[self.best[top] as usize] < self.semi[self.best[below] as usize] {
                self.best[below] = self.best[top];
            }
            self.ancestors[below] = self.ancestors[top];
            top = below;
        }
        self.best[vertex as usize]
    }
}

/// By place in the preorder, the place of the immediate dominator.
fn immediate_dominators(graph: &Graph) -> Vec<u32> {
    let count = graph.preorder.len();
    let identity: Vec<u32> = (0..count as u32).collect();
    let mut forest =
        Forest { ancestors: graph.parents.clone(), best: identity.clone(), semi: identity, path: Vec::new() };
    // Each vertex waits in a list at its semidominator. The entry waits nowhere, so 0 ends a list.
    let [mut dominators, mut first_waiting, mut next_waiting] = [(); 3].map(|()| vec![0_u32; count]);
    for vertex in (1..count).rev() {
        for from in graph.predecessors.of(graph.preorder[vertex]).iter().filter_map(|&from| graph.place(from)) {
            let best = forest.evaluate(from, vertex as u32 + 1);
            forest.semi[vertex] = forest.semi[vertex].min(forest.semi[best as usize]);
        }
        next_waiting[vertex] = std::mem::replace(&mut first_waiting[forest.semi[vertex] as usize], vertex as u32);
        let parent = graph.parents[vertex];
        let mut waiting = std::mem::take(&mut first_waiting[parent as usize]);
        while waiting != 0 {
            let best = forest.evaluate(waiting, vertex as u32);
            dominators[waiting as usize] = if forest.semi[best as usize] < parent { best } else { parent };
            waiting = next_waiting[waiting as usize];
        }
    }
    for vertex in 1..count {
        if dominators[vertex] != forest.semi[vertex] {
            dominators[vertex] = dominators[dominators[vertex] as usize];
        }
    }
    dominators
}

impl Dominators {
    pub fn new(graph: &Graph) -> Self {
        let parents = immediate_dominators(graph);
        let mut sizes = vec![1_u32; parents.len()];
        for vertex in (1..parents.len()).rev() {
            sizes[parents[vertex] as usize] += sizes[vertex];
        }
        let mut nodes = vec![Node::default(); graph.block_count()];
        nodes[graph.preorder[0].index()].subtree = 0..sizes[0];
        // A dominator is found before what it dominates, so each can hand out its range in one pass.
        let mut next_free = vec![1_u32; parents.len()];
        for vertex in 1..parents.len() {
            let parent = parents[vertex] as usize;
            let start = next_free[parent];
            next_free[parent] += sizes[vertex];
            next_free[vertex] = start + 1;
            nodes[graph.preorder[vertex].index()] =
                Node { parent: graph.preorder[parent].into(), subtree: start..start + sizes[vertex] };
        }
        Self { nodes }
    }

    pub fn parent(&self, block: Block) -> Option<Block> {
        self.nodes[block.index()].parent.expand()
    }

    /// The numbers of the blocks that `block` dominates, its own first.
    #[inline]
    pub fn subtree(&self, block: Block) -> Range<u32> {
        self.nodes[block.index()].subtree.clone()
    }

    /// Whether every path to `block`, which must be reachable, passes through `dominator`.
    #[inline]
    pub fn dominates(&self, dominator: Block, block: Block) -> bool {
        self.subtree(dominator).contains(&self.subtree(block).start)
    }

    /// The sources of the edges by which a block can be reached for the first time.
    pub fn ways_in(&self, graph: &Graph, block: Block) -> impl Iterator<Item = Block> {
        graph
            .predecessors
            .of(block)
            .iter()
            .copied()
            .filter(move |&from| graph.is_reachable(from) && !self.dominates(block, from))
    }
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;

    pub fn random_graph(seed: u64) -> (usize, Vec<(Block, Block)>) {
        let mut rng = fastrand::Rng::with_seed(seed);
        let count = rng.usize(2..16);
        let edges =
            (0..rng.usize(1..count * 3)).map(|_| (Block::new(rng.usize(..count)), Block::new(rng.usize(1..count))));
        (count, edges.collect())
    }

    /// The blocks that one or more of the allowed edges lead to from `start`.
    pub fn reached(edges: &[(Block, Block)], start: Block, allowed: impl Fn(Block) -> bool) -> Vec<Block> {
        let mut found = Vec::new();
        while let Some(&(_, to)) = edges
            .iter()
            .find(|(from, to)| (*from == start || found.contains(from)) && allowed(*to) && !found.contains(to))
        {
            found.push(to);
        }
        found
    }

    #[test]
    fn dominators_and_frontiers_agree_with_their_definitions() {
        for seed in 0..2000 {
            let (count, edges) = random_graph(seed);
            let (entry, graph) = (Block::new(0), Graph::new(count, Block::new(0), &edges));
            let dominators = Dominators::new(&graph);
            let mut frontiers = crate::analysis::Frontiers::new(&graph, &dominators);
            for &a in &graph.preorder {
                let mut frontier = Vec::new();
                frontiers.take(&dominators, a, entry, |join| frontier.push(join));
                frontiers.reset();
                let without = reached(&edges, entry, |block| block != a);
                let dominates = |b| a == entry || (b != entry && !without.contains(&b));
                for &b in &graph.preorder {
                    assert_eq!(dominators.dominates(a, b), dominates(b), "seed {seed}");
                    let borders =
                        edges.iter().any(|&(from, to)| to == b && graph.is_reachable(from) && dominates(from));
                    assert_eq!(frontier.contains(&b), borders && (a == b || !dominates(b)), "seed {seed}");
                }
            }
        }
    }
}
