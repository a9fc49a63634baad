//! The nesting of loops, irreducible ones included.
//!
//! A loop's header is the first of its blocks that a depth-first search finds, and its blocks are the header's
//! descendants that lead back to it. In a reducible graph these are the natural loops.

use std::collections::BTreeSet;
use std::ops::Range;

use cranelift_entity::packed_option::PackedOption;
use cranelift_entity::{EntityRef, PrimaryMap, entity_impl};

use super::Graph;
use crate::ir::Block;

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub(crate) struct Loop(u32);
entity_impl!(Loop);

struct LoopData {
    parent: Option<Loop>,
    /// A loop further out, or itself if none is known. In the end, the outermost.
    outer: Loop,
    /// The blocks outside it with an edge into it, by their places in the search.
    sources: BTreeSet<u32>,
    /// The numbers of the loops in it, its own first.
    nest: Range<u32>,
}

pub(crate) struct Loops {
    loops: PrimaryMap<Loop, LoopData>,
    innermost: Vec<PackedOption<Loop>>,
}

impl Loops {
    pub fn new(graph: &Graph) -> Self {
        let mut this = Self { loops: PrimaryMap::new(), innermost: vec![None.into(); graph.block_count()] };
        for &header in graph.preorder.iter().rev() {
            if graph.predecessors.of(header).iter().any(|&from| graph.descends_from(from, header)) {
                this.discover(graph, header);
            }
        }
        // Outer loops were made after the loops in them.
        let mut next_free = vec![0; this.loops.len() + 1];
        for id in this.loops.keys().rev() {
            let LoopData { parent, ref nest, .. } = this.loops[id];
            let free = &mut next_free[parent.map_or(this.loops.len(), Loop::index)];
            let nest = *free..*free + nest.end;
            *free = nest.end;
            next_free[id.index()] = nest.start + 1;
            (this.loops[id].nest, this.loops[id].outer) = (nest, parent.map_or(id, |parent| this.loops[parent].outer));
        }
        this
    }

    fn discover(&mut self, graph: &Graph, header: Block) {
        let id = self.loops.next_key();
        self.loops.push(LoopData { parent: None, outer: id, sources: BTreeSet::new(), nest: 0..1 });
        let mut work = vec![header];
        while let Some(block) = work.pop() {
            if !graph.descends_from(block, header) {
                self.loops[id].sources.extend(graph.place(block));
                continue;
            }
            match self.innermost(block).map(|inner| self.find_outermost(inner)) {
                None => {
                    self.innermost[block.index()] = id.into();
                    work.extend(graph.predecessors.of(block));
                }
                Some(inner) if inner != id => {
                    (self.loops[inner].parent, self.loops[inner].outer) = (Some(id), id);
                    self.loops[id].nest.end += self.loops[inner].nest.end;
                    let mut sources = std::mem::take(&mut self.loops[inner].sources);
                    take_descendants(graph, header, &mut sources, &mut work);
                    // The rest may pass through many more loops, so only the smaller set is walked.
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

    /// The outermost loop around `id`, which may be itself.
    pub fn outermost(&self, id: Loop) -> Loop {
        self.loops[id].outer
    }

    pub fn contains(&self, id: Loop, block: Block) -> bool {
        self.innermost(block).is_some_and(|inner| self.loops[id].nest.contains(&self.loops[inner].nest.start))
    }
}

/// Moves the header's descendants, whose places follow its own without a gap, from `places` to `blocks`.
fn take_descendants(graph: &Graph, header: Block, places: &mut BTreeSet<u32>, blocks: &mut Vec<Block>) {
    let first = graph.place(header).expect("a header is reachable");
    while let Some(&place) = places.range(first..).next()
        && graph.descends_from(graph.preorder[place as usize], header)
    {
        places.remove(&place);
        blocks.push(graph.preorder[place as usize]);
    }
}

#[cfg(test)]
mod tests {
    use super::super::dominators::tests::{random_graph, reached};
    use super::*;

    /// Each of many entries passes through all of the loops, which would take minutes if each loop looked at it.
    #[test]
    fn a_deep_nest_can_be_entered_at_its_core_from_many_blocks() {
        const DEPTH: usize = 50_000;
        let (header, core) = (|level| DEPTH + level, 2 * DEPTH);
        let line = (0..core).map(|block| (block, block + 1));
        let entries = (0..DEPTH).map(|block| (block, core));
        let edges = line.chain(entries).chain((0..DEPTH).map(|level| (core, header(level))));
        let edges: Vec<_> = edges.map(|(from, to)| (Block::new(from), Block::new(to))).collect();
        let loops = Loops::new(&Graph::new(core + 1, Block::new(0), &edges));
        let outermost = loops.outermost(loops.innermost(Block::new(core)).unwrap());
        assert_eq!(loops.loops.len(), DEPTH);
        assert_eq!(loops.innermost(Block::new(header(0))), Some(outermost));
        assert_eq!(loops.innermost(Block::new(DEPTH - 1)), None);
    }

    #[test]
    fn a_loop_is_the_cycle_through_its_header_among_later_blocks() {
        for seed in 0..2000 {
            let (count, edges) = random_graph(seed);
            let graph = Graph::new(count, Block::new(0), &edges);
            let loops = Loops::new(&graph);
            let on_cycle = |a, b, first: Option<u32>| {
                let allowed = |block| graph.place(block) >= first;
                reached(&edges, a, allowed).contains(&b) && reached(&edges, b, allowed).contains(&a)
            };
            for &a in &graph.preorder {
                for &b in &graph.preorder {
                    let together = loops.innermost(a).is_some_and(|inner| loops.contains(loops.outermost(inner), b));
                    assert_eq!(together, on_cycle(a, b, None), "seed {seed}");
                    if on_cycle(a, a, graph.place(a)) {
                        assert_eq!(
                            loops.contains(loops.innermost(a).unwrap(), b),
                            on_cycle(a, b, graph.place(a)),
                            "seed {seed}"
                        );
                    }
                }
            }
        }
    }
}
