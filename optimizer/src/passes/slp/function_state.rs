//! The analyses and other state that all trees of one function share.

use rustc_hash::FxHashMap;

use super::call_crossings::CallCrossings;
use super::cost_model::CostModel;
use super::lane::{Lane, Lanes};
use super::load_index::LoadIndex;
use super::merged_accesses::MergedAccesses;
use super::tree::NodeId;
use crate::analysis::{Addresses, Aliasing, ControlFlow};
use crate::ir::{Block, DataLayout, Function, Inst, LayoutRules, Module, Type, Value};
use crate::target::Target;

/// The cached analyses of memory. A result stays cached while the function changes, so it depends on when it was first
/// asked for.
pub(super) struct MemoryAnalyses<'m, 's> {
    pub aliasing: Aliasing<'m, 's>,
    pub loads: LoadIndex,
}

/// The tables of a tree builder. They are empty between two trees, and keep their memory.
#[derive(Default)]
pub(super) struct BuilderTables {
    pub node_of_scalar: FxHashMap<Value, NodeId>,
    pub recorded: Vec<Value>,
    pub bundles: FxHashMap<(Type, Lanes), NodeId>,
}

pub(super) struct FunctionState<'m, 's> {
    pub module: &'m Module<'s>,
    pub cost_model: CostModel,
    pub merged_accesses: MergedAccesses,
    pub memory: MemoryAnalyses<'m, 's>,
    /// Plans that try an interchange use this second cache, so that trying one and dropping it changes no later
    /// decision.
    pub interchange_memory: MemoryAnalyses<'m, 's>,
    /// The pass changes no edge, so this stays valid.
    pub control_flow: &'m ControlFlow,
    pub call_crossings: CallCrossings<'m>,
    /// The vectors that earlier trees made, by their element type and lanes.
    pub vectors: FxHashMap<(Type, Lanes), Inst>,
    pub builder_tables: BuilderTables,
    /// Whether the tree builder has seen a bundle that an interchange could change.
    pub could_interchange: bool,
    /// How many nodes were built since a tree was last taken. Plans that try an interchange do not count.
    pub fruitless_nodes: usize,
}

impl<'m, 's> FunctionState<'m, 's> {
    pub fn new(
        control_flow: &'m ControlFlow,
        module: &'m Module<'s>,
        target: &'static Target,
        layout_rules: &'m LayoutRules,
        call_crossings: CallCrossings<'m>,
    ) -> Self {
        let layout = || DataLayout::new(layout_rules, &module.types);
        let memory = || MemoryAnalyses {
            aliasing: Aliasing::new(module, Addresses::new(module, layout())),
            loads: LoadIndex::default(),
        };
        Self {
            module,
            cost_model: CostModel::new(target, &layout()),
            merged_accesses: MergedAccesses::default(),
            interchange_memory: memory(),
            memory: memory(),
            control_flow,
            call_crossings,
            vectors: FxHashMap::default(),
            builder_tables: BuilderTables::default(),
            could_interchange: false,
            fruitless_nodes: 0,
        }
    }

    /// Returns what an instruction of the function costs, as the back end will emit it.
    pub fn scalar_cost(&self, function: &Function, inst: Inst) -> i32 {
        if self.merged_accesses.contains(inst) { 0 } else { self.cost_model.inst(function, self.module, inst) }
    }

    /// Whether an earlier tree has made a vector that is available wherever all of these lanes are.
    pub fn has_vector(&self, function: &Function, ty: Type, lanes: &[Lane]) -> bool {
        let mut blocks = lanes.iter().filter_map(|lane| lane.inst(function)).map(|inst| function.block_of(inst));
        !self.vectors.is_empty() && blocks.next().is_some_and(|block| self.vector(function, ty, lanes, block).is_some())
    }

    /// Finds a vector of an earlier tree that holds these lanes, in `block` or in a block that dominates it.
    pub fn vector(&self, function: &Function, ty: Type, lanes: &[Lane], block: Block) -> Option<Inst> {
        if self.vectors.is_empty() {
            return None;
        }
        let vector = *self.vectors.get(&(ty, lanes.into())).filter(|&&vector| function.is_placed(vector))?;
        let defining_block = function.block_of(vector);
        let is_available = self.control_flow.dominators.dominates(defining_block, block);
        if is_available { Some(vector) } else { None }
    }
}
