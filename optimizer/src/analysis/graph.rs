//! A snapshot of a control-flow graph that is independent of the instructions.

use cranelift_entity::EntityRef;

use crate::ir::{Block, Function};

/// A list of blocks for each block, all in one array.
pub(crate) struct AdjacencyLists {
    starts: Vec<u32>,
    items: Vec<Block>,
}

impl AdjacencyLists {
    /// Groups `(owner, item)` pairs by owner, keeping their order.
    fn new(block_count: usize, pairs: impl DoubleEndedIterator<Item = (Block, Block)> + Clone) -> Self {
        let mut starts = vec![0_u32; block_count + 1];
        pairs.clone().for_each(|(owner, _)| starts[owner.index()] += 1);
        for index in 1..starts.len() {
            starts[index] += starts[index - 1];
        }
        let mut items = vec![Block::new(0); starts[block_count] as usize];
        for (owner, item) in pairs.rev() {
            starts[owner.index()] -= 1;
            items[starts[owner.index()] as usize] = item;
        }
        Self { starts, items }
    }

    #[inline]
    pub fn of(&self, block: Block) -> &[Block] {
        &self.items[self.starts[block.index()] as usize..self.starts[block.index() + 1] as usize]
    }
}

/// The edges, and a depth-first search from the entry.
pub(crate) struct ControlFlowGraph {
    pub predecessors: AdjacencyLists,
    /// The reachable blocks, in the order in which the search found them.
    pub preorder: Vec<Block>,
    /// For each block, its index in `preorder`.
    preorder_indices: Vec<u32>,
    /// For each preorder index, the index of the block's parent in the search.
    pub parents: Vec<u32>,
    /// For each preorder index, the index after the block's last descendant.
    ends: Vec<u32>,
}

const UNREACHED: u32 = u32::MAX;

impl ControlFlowGraph {
    pub fn of(function: &Function) -> Self {
        let mut edges = Vec::with_capacity(function.block_count() * 2);
        for from in function.blocks() {
            function.successors(from).for_each(|to| edges.push((from, to)));
        }
        Self::new(function.block_count(), function.entry(), &edges)
    }

    pub fn new(block_count: usize, entry: Block, edges: &[(Block, Block)]) -> Self {
        let successors = AdjacencyLists::new(block_count, edges.iter().copied());
        let predecessors = AdjacencyLists::new(block_count, edges.iter().map(|&(from, to)| (to, from)));
        let [mut parents, mut ends] = [(); 2].map(|()| Vec::with_capacity(block_count));
        let mut preorder = Vec::with_capacity(block_count);
        let mut preorder_indices = vec![UNREACHED; block_count];
        let roots = [entry];
        let mut stack = vec![(0, roots.iter())];
        while let Some((parent, targets)) = stack.last_mut() {
            let parent = *parent;
            if let Some(&block) = targets.find(|block| preorder_indices[block.index()] == UNREACHED) {
                preorder_indices[block.index()] = preorder.len() as u32;
                stack.push((preorder.len() as u32, successors.of(block).iter()));
                preorder.push(block);
                parents.push(parent);
                ends.push(0);
            } else {
                ends[parent as usize] = preorder.len() as u32;
                stack.pop();
            }
        }
        Self { predecessors, preorder, preorder_indices, parents, ends }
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
