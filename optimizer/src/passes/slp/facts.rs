//! What the trees of one function share.

use std::cell::OnceCell;

use rustc_hash::FxHashMap;

use super::lane::{Lane, Lanes};
use super::loads::LoadIndex;
use super::prices::Prices;
use super::spill::Spills;
use crate::analysis::{Addresses, Aliasing, Dominators, Graph};
use crate::ir::{Block, DataLayout, Function, Inst, Module, Type};
use crate::target::Target;

/// What has been found out about memory. An answer is kept while the function changes, so it depends on when it was
/// first asked for.
pub(super) struct Memory<'m, 's> {
    pub aliasing: Aliasing<'m, 's>,
    pub loads: LoadIndex,
}

pub(super) struct Facts<'m, 's> {
    pub module: &'m Module<'s>,
    pub prices: Prices,
    pub memory: Memory<'m, 's>,
    /// Plans with an interchange ask here, so that trying one and dropping it changes no later decision.
    pub spare_memory: Memory<'m, 's>,
    /// The pass changes no edge, so the graph holds throughout.
    pub graph: Graph,
    pub dominators: OnceCell<Dominators>,
    pub spills: Spills<'m>,
    /// The vectors that earlier trees made, by their element and lanes.
    pub vectors: FxHashMap<(Type, Lanes), Inst>,
    /// Whether a bundle has been met that an interchange could change.
    pub could_interchange: bool,
}

impl<'m, 's> Facts<'m, 's> {
    pub fn new(
        function: &Function,
        module: &'m Module<'s>,
        machine: (&'static Target, &str),
        spills: Spills<'m>,
    ) -> Self {
        let layout = DataLayout::new(machine.1, &module.types);
        let memory = |layout| Memory {
            aliasing: Aliasing::new(module, Addresses::new(module, layout)),
            loads: LoadIndex::default(),
        };
        Self {
            module,
            prices: Prices::new(machine.0, &layout),
            spare_memory: memory(layout.clone()),
            memory: memory(layout),
            graph: Graph::of(function),
            dominators: OnceCell::new(),
            spills,
            vectors: FxHashMap::default(),
            could_interchange: false,
        }
    }

    /// A vector of an earlier tree that holds these lanes, in `block` or in one that dominates it.
    pub fn vector(&self, function: &Function, ty: Type, lanes: &[Lane], block: Block) -> Option<Inst> {
        if self.vectors.is_empty() {
            return None;
        }
        let vector = *self.vectors.get(&(ty, lanes.into())).filter(|&&vector| function.is_placed(vector))?;
        let home = function.block_of(vector);
        (home == block || self.dominators.get_or_init(|| Dominators::new(&self.graph)).dominates(home, block))
            .then_some(vector)
    }
}
