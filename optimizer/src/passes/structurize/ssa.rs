//! Makes every value dominate its uses again after the blocks have been put in a linear order.

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;

use super::blocks;
use super::linear_order::LinearOrder;
use crate::analysis::{ControlFlow, Loop};
use crate::ir::{Block, Constant, Function, Inst, Role, Type, Use, Value};

/// Returns the block in which an operand is read. A phi reads its operand at the end of the incoming block.
pub(super) fn reading_block(function: &Function, operand: Use) -> Block {
    function.incoming_block(operand).unwrap_or_else(|| function.block_of(function.user(operand)))
}

/// Gives a value that is used outside its loop a phi in the exit block, as in LCSSA form. This applies only to exit
/// blocks with one predecessor.
///
/// The values of different exits can then share a phi group. If this were left to [`rebuild_ssa`], each value would get
/// a phi of its own at the latch, with an entry for every exit.
pub(super) fn insert_lcssa_phis(function: &mut Function, control_flow: &ControlFlow) {
    let ControlFlow { graph, dominators, .. } = control_flow;
    let loops = control_flow.loops();
    // For each loop, its exit blocks as (number in the dominator tree, exit block, predecessor).
    let mut exits: FxHashMap<Loop, Vec<(u32, Block, Block)>> = FxHashMap::default();
    for &block in &graph.preorder {
        if let &[from] = graph.predecessors.of(block)
            && let Some(inner_loop) = loops.innermost(from).filter(|&inner_loop| !loops.contains(inner_loop, block))
        {
            exits.entry(inner_loop).or_default().push((dominators.subtree(block).start, block, from));
        }
    }
    exits.values_mut().for_each(|exits| exits.sort_unstable());
    let mut insts = Vec::new();
    let mut uses = Vec::new();
    let mut phis = SecondaryMap::<Block, Option<(Inst, Inst)>>::new();
    for &block in &graph.preorder {
        let Some((inner_loop, exits)) =
            loops.innermost(block).and_then(|inner_loop| Some((inner_loop, exits.get(&inner_loop)?)))
        else {
            continue;
        };
        // A header dominates its latch, whatever happens between them.
        if dominators.parent(block).is_none_or(|parent| !loops.contains(inner_loop, parent)) {
            continue;
        }
        insts.extend(function.insts(block));
        for inst in insts.drain(..) {
            let value = function.result(inst);
            uses.extend(function.uses(value, Role::Real).chain(function.uses(value, Role::Debug)));
            for operand in uses.drain(..) {
                let reader = reading_block(function, operand);
                let before = exits.partition_point(|&(number, ..)| number <= dominators.subtree(reader).start);
                let exit = exits[..before].last().filter(|&&(_, exit, _)| dominators.dominates(exit, reader));
                let Some(&(_, exit, from)) = exit else { continue };
                let phi = match phis[exit].filter(|&(of, _)| of == inst) {
                    Some((_, phi)) => phi,
                    None if function.role(operand) == Role::Debug => continue,
                    None => blocks::add_phi(function, exit, function.ty(value), &[value, function.label(from)]),
                };
                phis[exit] = Some((inst, phi));
                function.set_use(operand, function.result(phi));
            }
        }
    }
}

/// Adds a phi wherever a skip edge ends between a value and one of its uses. The phi is poison on the skip edge.
///
/// No path from a definition to a use goes around a loop that holds both, so a value never has to follow a back edge.
pub(super) fn rebuild_ssa(function: &mut Function, order: &LinearOrder) {
    let mut insts = Vec::new();
    let mut uses = Vec::new();
    // The blocks are visited from last to first, so that the new phis are not visited.
    for &block in order.blocks.iter().rev().filter(|&&block| order.join_after(block).is_some()) {
        insts.extend(function.insts(block).filter(|&inst| function[inst].ty != Type::VOID));
        for inst in insts.drain(..) {
            let value = function.result(inst);
            let all = function.uses(value, Role::Real).chain(function.uses(value, Role::Debug));
            let readers = all.map(|operand| (reading_block(function, operand), operand));
            uses.extend(readers.filter(|&(reader, _)| !order.dominates(block, reader)));
            uses.sort_unstable_by_key(|&(reader, operand)| (order.index(reader), operand));
            if !uses.is_empty() {
                insert_phis_for_uses(function, order, value, block, &uses);
            }
            uses.clear();
        }
    }
}

/// Adds the phis that take `value` from its block `defining_block` to `uses`, which must be sorted in the linear order.
///
/// A debug record gets the value only where a real use needs the same phis. Elsewhere it gets poison.
fn insert_phis_for_uses(
    function: &mut Function,
    order: &LinearOrder,
    mut value: Value,
    mut defining_block: Block,
    uses: &[(Block, Use)],
) {
    let last_real = uses.iter().rfind(|&&(_, operand)| function.role(operand) == Role::Real);
    let reach = last_real.map_or(0, |&(reader, _)| order.index(reader));
    let poison = function.constant(function.ty(value), Constant::Poison);
    for &(reader, operand) in uses {
        while let Some(join) =
            order.join_after(defining_block).filter(|&join| order.index(join) <= order.index(reader).min(reach))
        {
            let phi = blocks::add_phi(function, join, function.ty(value), &[]);
            let mut sources: Vec<Block> = function.predecessors(join).collect();
            sources.sort_unstable_by_key(|&from| order.index(from));
            let on_edge = |from| match order.dominates(defining_block, from) {
                true => value,
                false if order.dominates(join, from) => function.result(phi),
                false => poison,
            };
            let entries: Vec<Value> =
                sources.into_iter().flat_map(|from| [on_edge(from), function.label(from)]).collect();
            function.set_operands(phi, &entries);
            value = function.result(phi);
            defining_block = join;
        }
        function.set_use(operand, if order.dominates(defining_block, reader) { value } else { poison });
    }
}
