//! Checks that a function is well formed, so that passes may rely on it.
//!
//! The verifier checks control flow, phis, dominance and operand types, which is less than LLVM checks. It does not
//! check what stays text (attributes, metadata and the insides of constants), or the special rules of single
//! instructions and intrinsics.

mod check;
mod types;

use cranelift_entity::EntityRef;
use rustc_hash::FxHashMap;

use self::check::{Check, require};
use super::{AnalysisCache, ControlFlow, ControlFlowGraph, Dominators};
use crate::diagnostic::{Result, error};
use crate::ir::{Block, Function, Inst, Module, Opcode, Role, Text, Types, Value, ValueKind};

pub(crate) fn verify(function: &Function, module: &Module, analyses: &mut AnalysisCache) -> Result<()> {
    let ControlFlow { graph, dominators, .. } = analyses.control_flow(function);
    let mut verifier = Verifier {
        function,
        graph,
        dominators,
        entries: vec![(0, None); function.block_count()],
        only_entering_edges: FxHashMap::default(),
    };
    for block in function.blocks() {
        if let Err((inst, problem)) = verifier.block(block, &module.types) {
            let span = Text::new(function[inst].offset, u32::MAX);
            return error(span, format!("in @{}: {problem}", module.display(function.global)));
        }
    }
    Ok(())
}

struct Verifier<'f, 's> {
    function: &'f Function<'s>,
    graph: &'f ControlFlowGraph,
    dominators: &'f Dominators,
    /// While a phi is checked, this holds for each predecessor the number of its edges that have no entry yet, and the
    /// value of its entries so far.
    entries: Vec<(u32, Option<Value>)>,
    /// For the normal edge of an invoke, whether it is the only edge that enters its destination.
    only_entering_edges: FxHashMap<(Block, Block), bool>,
}

impl Verifier<'_, '_> {
    fn block(&mut self, block: Block, types: &Types) -> std::result::Result<(), (Inst, &'static str)> {
        let function = self.function;
        let last = function.last_inst(block);
        let mut after_phis = true;
        for inst in function.insts(block) {
            let opcode = function[inst].opcode;
            require(opcode.is_terminator() == (last == Some(inst)), "a terminator, and nothing else, ends a block")
                .and_then(|()| self.instruction(block, inst, after_phis))
                .and_then(|()| types::check(function, types, inst))
                .map_err(|problem| (inst, problem))?;
            after_phis &= opcode == Opcode::Phi;
        }
        Ok(())
    }

    /// `after_phis` says that only phis come before `inst`.
    #[inline]
    fn instruction(&mut self, block: Block, inst: Inst, after_phis: bool) -> Check {
        let function = self.function;
        let opcode = function[inst].opcode;
        if opcode == Opcode::Phi {
            require(after_phis, "phis must come first in their block")?;
            require(function.records(inst).next().is_none(), "a debug record cannot stand before a phi")?;
            return self.phi(block, inst);
        }
        if opcode.is_pad() {
            require(after_phis, "only phis may come before a pad in its block")?;
        } else if opcode.is_terminator() {
            self.edges(block, inst)?;
        }
        for (value, role) in function.operands_with_roles(inst) {
            if role == Role::Real {
                self.dominance(block, inst, value, None)?;
            } else if let Some(definition) = function.as_inst(value) {
                require(function.is_placed(definition), "an operand has been deleted")?;
            }
        }
        Ok(())
    }

    fn phi(&mut self, block: Block, phi: Inst) -> Check {
        let function = self.function;
        let predecessors = self.graph.predecessors.of(block);
        for from in predecessors {
            self.entries[from.index()] = (self.entries[from.index()].0 + 1, None);
        }
        require(
            function.operand_count(phi) == predecessors.len() * 2,
            "a phi needs one entry for each edge into its block",
        )?;
        for (value, from) in function.incoming(phi) {
            let (missing, earlier) = &mut self.entries[from.index()];
            require(*missing > 0, "a phi has an entry for an edge that does not exist")?;
            *missing -= 1;
            let same = earlier.replace(value).is_none_or(|earlier| function.may_be_same(earlier, value));
            require(same, "a phi has different values for one predecessor")?;
            require(function.ty(value) == function[phi].ty, "a phi's values must have its type")?;
            self.dominance(block, phi, value, Some(from))?;
        }
        Ok(())
    }

    fn edges(&self, block: Block, terminator: Inst) -> Check {
        let function = self.function;
        for (index, to) in function.successors(block).enumerate() {
            require(function.is_block_placed(to), "a branch leads to a deleted block")?;
            require(to != function.entry(), "nothing may branch to the entry block")?;
            let unwinds = match function[terminator].opcode {
                Opcode::Invoke => index == 1,
                opcode => matches!(opcode, Opcode::CatchSwitch | Opcode::CleanupRet),
            };
            require(unwinds == function.pad(to).is_some(), "an unwind edge, and no other, leads to a pad")?;
        }
        Ok(())
    }

    /// `incoming` is the block from which a phi gets the operand.
    #[inline(always)]
    fn dominance(&mut self, block: Block, user: Inst, operand: Value, incoming: Option<Block>) -> Check {
        let function = self.function;
        let ValueKind::Result(definition) = function.kind(operand) else { return Ok(()) };
        require(function.is_placed(definition), "an operand has been deleted")?;
        let defining_block = function.block_of(definition);
        let used_in = incoming.unwrap_or(block);
        let dominates = if function[definition].opcode == Opcode::Invoke {
            // The result of an invoke exists only on its normal edge.
            let normal = function.successors(defining_block).next().unwrap_or(defining_block);
            (incoming == Some(defining_block) && block == normal)
                || self.edge_dominates(defining_block, normal, used_in)
        } else if defining_block == used_in {
            incoming.is_some() || function.precedes(definition, user)
        } else {
            self.dominators.dominates(defining_block, used_in)
        };
        require(dominates || !self.graph.is_reachable(used_in), "an operand's definition does not dominate this use")
    }

    fn edge_dominates(&mut self, from: Block, to: Block, block: Block) -> bool {
        let Self { graph, dominators, only_entering_edges, .. } = self;
        dominators.dominates(to, block)
            && *only_entering_edges
                .entry((from, to))
                .or_insert_with(|| dominators.entering_blocks(graph, to).eq([from]))
    }
}
