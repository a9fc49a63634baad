//! A snapshot of a control-flow graph that is independent of the instructions.

use cranelift_entity::EntityRef;

use crate::ir::{Block, Function};

/// Makes `table` hold `len` copies of `value`, in the memory that it already has.
pub(super) fn refill<T: Clone>(table: &mut Vec<T>, len: usize, value: T) -> &mut [T] {
    table.clear();
    table.resize(len, value);
    table
}

/// A list of blocks for each block, all in one array.
#[derive(Default)]
pub(crate) struct AdjacencyLists {
    starts: Vec<u32>,
    items: Vec<Block>,
}

impl AdjacencyLists {
    /// Groups `(owner, item)` pairs by owner, keeping their order.
    fn fill(&mut self, block_count: usize, pairs: impl DoubleEndedIterator<Item = (Block, Block)> + Clone) {
        let starts = refill(&mut self.starts, block_count + 1, 0);
        pairs.clone().for_each(|(owner, _)| starts[owner.index()] += 1);
        let mut total = 0;
        for start in starts.iter_mut() {
            total += *start;
            *start = total;
        }
        let items = refill(&mut self.items, total as usize, Block::new(0));
        for (owner, item) in pairs.rev() {
            starts[owner.index()] -= 1;
            items[starts[owner.index()] as usize] = item;
        }
    }

    #[inline]
    pub fn of(&self, block: Block) -> &[Block] {
        &self.items[self.starts[block.index()] as usize..self.starts[block.index() + 1] as usize]
    }
}

/// The edges, and a depth-first search from the entry.
#[derive(Default)]
pub(crate) struct ControlFlowGraph {
    successors: AdjacencyLists,
    pub predecessors: AdjacencyLists,
    /// The reachable blocks, in the order in which the search found them.
    pub preorder: Vec<Block>,
    /// For each block, its index in `preorder`.
    preorder_indices: Vec<u32>,
    /// For each preorder index, the index of the block's parent in the search.
    pub parents: Vec<u32>,
    /// For each preorder index, the index after the block's last descendant.
    ends: Vec<u32>,
    edges: Vec<(Block, Block)>,
}

const UNREACHED: u32 = u32::MAX;

impl ControlFlowGraph {
    pub fn of(function: &Function) -> Self {
        let mut graph = Self::default();
        graph.compute(function);
        graph
    }

    pub fn new(block_count: usize, entry: Block, edges: Vec<(Block, Block)>) -> Self {
        let mut graph = Self { edges, ..Self::default() };
        graph.search(block_count, entry);
        graph
    }

    /// Replaces the graph by that of `function`, and reuses its memory.
    pub(super) fn compute(&mut self, function: &Function) {
        self.edges.clear();
        for from in function.blocks() {
            function.successors(from).for_each(|to| self.edges.push((from, to)));
        }
        self.search(function.block_count(), function.entry());
    }

    fn search(&mut self, block_count: usize, entry: Block) {
        self.successors.fill(block_count, self.edges.iter().copied());
        self.predecessors.fill(block_count, self.edges.iter().map(|&(from, to)| (to, from)));
        let indices = refill(&mut self.preorder_indices, block_count, UNREACHED);
        let preorder = refill(&mut self.preorder, block_count, entry);
        let parents = refill(&mut self.parents, block_count, 0);
        // Until the search leaves a block, its entry in `ends` counts the successors that the search has tried.
        let ends = refill(&mut self.ends, block_count, 0);
        indices[entry.index()] = 0;
        let mut found = 1;
        let mut current = 0;
        loop {
            match self.successors.of(preorder[current]).get(ends[current] as usize) {
                Some(&block) => {
                    ends[current] += 1;
                    if indices[block.index()] == UNREACHED {
                        indices[block.index()] = found as u32;
                        preorder[found] = block;
                        parents[found] = current as u32;
                        current = found;
                        found += 1;
                    }
                }
                None => {
                    ends[current] = found as u32;
                    if current == 0 {
                        break;
                    }
                    current = parents[current] as usize;
                }
            }
        }
        self.preorder.truncate(found);
        self.parents.truncate(found);
        self.ends.truncate(found);
    }

    pub fn reverse_postorder(&self) -> Vec<Block> {
        let mut order = Vec::with_capacity(self.preorder.len());
        let mut path = Vec::new();
        for (index, &parent) in self.parents.iter().enumerate() {
            while let Some(finished) = path.pop_if(|last| *last != parent as usize) {
                order.push(self.preorder[finished]);
            }
            path.push(index);
        }
        order.extend(path.into_iter().rev().map(|index| self.preorder[index]));
        order.reverse();
        order
    }

    pub fn block_count(&self) -> usize {
        self.preorder_indices.len()
    }

    /// Returns the block's index in `preorder`, or `None` if the block is unreachable.
    #[inline]
    pub fn preorder_index(&self, block: Block) -> Option<u32> {
        Some(self.preorder_indices[block.index()]).filter(|&preorder_index| preorder_index != UNREACHED)
    }

    #[inline]
    pub fn is_reachable(&self, block: Block) -> bool {
        self.preorder_index(block).is_some()
    }

    /// Whether `block` is `ancestor` or one of its descendants in the search. `ancestor` must be reachable.
    pub fn descends_from(&self, block: Block, ancestor: Block) -> bool {
        let first = self.preorder_indices[ancestor.index()];
        (first..self.ends[first as usize]).contains(&self.preorder_indices[block.index()])
    }
}
