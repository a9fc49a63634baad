//! The nesting of loops, irreducible ones included.
//!
//! A loop's header is the first of its blocks that a depth-first search finds, and its blocks are the header's
//! descendants that lead back to it. In a reducible graph these are the natural loops.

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
    /// The blocks outside it with an edge into it.
    sources: Vec<Block>,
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
        self.loops.push(LoopData { parent: None, outer: id, sources: Vec::new(), nest: 0..1 });
        let mut work = vec![header];
        while let Some(block) = work.pop() {
            if !graph.descends_from(block, header) {
                self.loops[id].sources.extend(graph.is_reachable(block).then_some(block));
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
                    work.append(&mut self.loops[inner].sources);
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

#[cfg(test)]
mod tests {
    use super::super::dominators::tests::{random_graph, reached};
    use super::*;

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
