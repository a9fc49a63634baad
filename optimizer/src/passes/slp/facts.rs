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

pub(super) struct Facts<'m, 's> {
    pub module: &'m Module<'s>,
    pub prices: Prices,
    pub aliasing: Aliasing<'m, 's>,
    /// The pass changes no edge, so the graph holds throughout.
    pub graph: Graph,
    pub dominators: OnceCell<Dominators>,
    pub loads: LoadIndex,
    pub spills: Spills<'m>,
    /// The vectors that earlier trees made, by their element and lanes.
    pub vectors: FxHashMap<(Type, Lanes), Inst>,
}

impl<'m, 's> Facts<'m, 's> {
    pub fn new(
        function: &Function,
        module: &'m Module<'s>,
        machine: (&'static Target, &str),
        spills: Spills<'m>,
    ) -> Self {
        let layout = DataLayout::new(machine.1, &module.types);
        Self {
            module,
            prices: Prices::new(machine.0, &layout),
            aliasing: Aliasing::new(module, Addresses::new(module, layout)),
            graph: Graph::of(function),
            dominators: OnceCell::new(),
            loads: LoadIndex::default(),
            spills,
            vectors: FxHashMap::default(),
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
