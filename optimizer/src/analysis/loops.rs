//! The nesting of loops, irreducible ones included.
//!
//! A loop's header is the first of its blocks that a depth-first search finds, and its blocks are the header's
//! descendants that lead back to it. In a reducible graph these are the natural loops.

use std::collections::BTreeSet;
use std::ops::Range;

use cranelift_entity::packed_option::PackedOption;
use cranelift_entity::{EntityRef, PrimaryMap, entity_impl};

use super::ControlFlowGraph;
use crate::ir::Block;

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub(crate) struct Loop(u32);
entity_impl!(Loop);

struct LoopData {
    parent: Option<Loop>,
    /// An enclosing loop, or the loop itself if none is known. When the analysis is done, this is the outermost loop.
    outer: Loop,
    /// The preorder indices of the blocks outside the loop that have an edge into it.
    sources: BTreeSet<u32>,
    /// The numbers of the loops in this loop, starting with its own.
    nest: Range<u32>,
    depth: u32,
}

pub(crate) struct Loops {
    loops: PrimaryMap<Loop, LoopData>,
    innermost: Vec<PackedOption<Loop>>,
}

impl Loops {
    pub fn new(graph: &ControlFlowGraph) -> Self {
        let mut this = Self { loops: PrimaryMap::new(), innermost: vec![None.into(); graph.block_count()] };
        for &header in graph.preorder.iter().rev() {
            if graph.predecessors.of(header).iter().any(|&from| graph.descends_from(from, header)) {
                this.discover(graph, header);
            }
        }
        // Each outer loop was created after the loops inside it.
        let mut next_free = vec![0; this.loops.len() + 1];
        for id in this.loops.keys().rev() {
            let LoopData { parent, ref nest, .. } = this.loops[id];
            let free = &mut next_free[parent.map_or(this.loops.len(), Loop::index)];
            let nest = *free..*free + nest.end;
            *free = nest.end;
            next_free[id.index()] = nest.start + 1;
            this.loops[id].nest = nest;
            this.loops[id].depth += parent.map_or(0, |parent| this.loops[parent].depth);
            this.loops[id].outer = parent.map_or(id, |parent| this.loops[parent].outer);
        }
        this
    }

    fn discover(&mut self, graph: &ControlFlowGraph, header: Block) {
        let id = self.loops.next_key();
        self.loops.push(LoopData { parent: None, outer: id, sources: BTreeSet::new(), nest: 0..1, depth: 1 });
        let mut work = vec![header];
        while let Some(block) = work.pop() {
            if !graph.descends_from(block, header) {
                self.loops[id].sources.extend(graph.preorder_index(block));
                continue;
            }
            match self.innermost(block).map(|inner| self.find_outermost(inner)) {
                None => {
                    self.innermost[block.index()] = id.into();
                    work.extend(graph.predecessors.of(block));
                }
                Some(inner) if inner != id => {
                    self.loops[inner].parent = Some(id);
                    self.loops[inner].outer = id;
                    self.loops[id].nest.end += self.loops[inner].nest.end;
                    let mut sources = std::mem::take(&mut self.loops[inner].sources);
                    take_descendants(graph, header, &mut sources, &mut work);
                    // The remaining sources may move up through many more loops, so the smaller set is merged into the
                    // larger.
                    let own = &mut self.loops[id].sources;
                    if own.len() < sources.len() {
                        std::mem::swap(own, &mut sources);
                    }
                    own.extend(sources);
                }
                Some(_) => {}
            }
        }
    }

    fn find_outermost(&mut self, mut id: Loop) -> Loop {
        while self.loops[id].outer != id {
            self.loops[id].outer = self.loops[self.loops[id].outer].outer;
            id = self.loops[id].outer;
        }
        id
    }

    pub fn innermost(&self, block: Block) -> Option<Loop> {
        self.innermost[block.index()].expand()
    }

    /// Returns how many loops contain the block.
    pub fn depth(&self, block: Block) -> u32 {
        self.innermost(block).map_or(0, |id| self.loops[id].depth)
    }

    /// Returns the outermost loop around `id`, which may be `id` itself.
    pub fn outermost(&self, id: Loop) -> Loop {
        self.loops[id].outer
    }

    pub fn contains(&self, id: Loop, block: Block) -> bool {
        self.innermost(block).is_some_and(|inner| self.loops[id].nest.contains(&self.loops[inner].nest.start))
    }
}

/// Moves the header's descendants from `preorder_indices` to `blocks`. Their preorder indices directly follow that of
/// the header.
fn take_descendants(
    graph: &ControlFlowGraph,
    header: Block,
    preorder_indices: &mut BTreeSet<u32>,
    blocks: &mut Vec<Block>,
) {
    let first = graph.preorder_index(header).expect("a header is reachable");
    while let Some(&preorder_index) = preorder_indices.range(first..).next()
        && graph.descends_from(graph.preorder[preorder_index as usize], header)
    {
        preorder_indices.remove(&preorder_index);
        blocks.push(graph.preorder[preorder_index as usize]);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::test_graphs::{random_graph, reached};

    /// Each of the many entry edges enters all of the loops. That would take minutes if each loop looked at each edge.
    #[test]
    fn a_deep_nest_can_be_entered_at_its_core_from_many_blocks() {
        const DEPTH: usize = 50_000;
        let header = |level| DEPTH + level;
        let core = 2 * DEPTH;
        let line = (0..core).map(|block| (block, block + 1));
        let entries = (0..DEPTH).map(|block| (block, core));
        let edges = line.chain(entries).chain((0..DEPTH).map(|level| (core, header(level))));
        let edges: Vec<_> = edges.map(|(from, to)| (Block::new(from), Block::new(to))).collect();
        let loops = Loops::new(&ControlFlowGraph::new(core + 1, Block::new(0), edges));
        let outermost = loops.outermost(loops.innermost(Block::new(core)).unwrap());
        assert_eq!(loops.loops.len(), DEPTH);
        assert_eq!(loops.innermost(Block::new(header(0))), Some(outermost));
        assert_eq!(loops.innermost(Block::new(DEPTH - 1)), None);
    }

    #[test]
    fn a_loop_is_the_cycle_through_its_header_among_later_blocks() {
        for seed in 0..2000 {
            let (count, edges) = random_graph(seed);
            let graph = ControlFlowGraph::new(count, Block::new(0), edges.clone());
            let loops = Loops::new(&graph);
            let on_cycle = |a, b, first: Option<u32>| {
                let allowed = |block| graph.preorder_index(block) >= first;
                reached(&edges, a, allowed).contains(&b) && reached(&edges, b, allowed).contains(&a)
            };
            for &a in &graph.preorder {
                for &b in &graph.preorder {
                    let together = loops.innermost(a).is_some_and(|inner| loops.contains(loops.outermost(inner), b));
                    assert_eq!(together, on_cycle(a, b, None), "seed {seed}");
                    if on_cycle(a, a, graph.preorder_index(a)) {
                        assert_eq!(
                            loops.contains(loops.innermost(a).unwrap(), b),
                            on_cycle(a, b, graph.preorder_index(a)),
                            "seed {seed}"
                        );
                    }
                }
            }
        }
    }
}
