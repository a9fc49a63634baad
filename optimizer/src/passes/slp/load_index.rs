//! Finds a block's loads by their address. A *segment* is the part of a block between two calls.

use rustc_hash::{FxHashMap, FxHashSet};

use super::cost_model::CostModel;
use crate::analysis::{Address, Addresses, Effect};
use crate::ir::{Block, Function, Inst, Module, Type};

/// The loads of the blocks that have been added so far.
#[derive(Default)]
pub(super) struct LoadIndex {
    blocks: FxHashSet<Block>,
    segment_count: u32,
    segments: FxHashMap<Inst, u32>,
    loads: FxHashMap<(u32, Type, Address), Inst>,
}

impl LoadIndex {
    /// Adds the loads of `block`, unless they have been added before.
    pub fn add_block(
        &mut self,
        function: &Function,
        module: &Module,
        cost_model: &CostModel,
        addresses: &mut Addresses,
        block: Block,
    ) {
        if !self.blocks.insert(block) {
            return;
        }
        for inst in function.insts(block) {
            match Effect::of(function, module, inst) {
                Effect::Unknown => self.segment_count += 1,
                Effect::Read if cost_model.stride(function[inst].ty).is_some() => {
                    let address = addresses.of_access(function, inst);
                    self.segments.insert(inst, self.segment_count);
                    self.loads.entry((self.segment_count, function[inst].ty, address)).or_insert(inst);
                }
                _ => {}
            }
        }
    }

    pub fn segment(&self, load: Inst) -> Option<u32> {
        self.segments.get(&load).copied()
    }

    /// Returns the first load of this type and address in a segment.
    pub fn find(&self, segment: u32, ty: Type, address: Address) -> Option<Inst> {
        self.loads.get(&(segment, ty, address)).copied()
    }
}
