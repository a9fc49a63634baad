//! Makes every value dominate its uses again once the blocks stand in line.

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;

use super::blocks;
use super::line::Line;
use super::order::Analyses;
use crate::analysis::Loop;
use crate::ir::{Block, Constant, Function, Inst, Role, Type, Use, Value};

/// The block in which, or at whose end, an operand is read.
pub(super) fn reading_block(function: &Function, operand: Use) -> Block {
    function.incoming_block(operand).unwrap_or_else(|| function.block_of(function.user(operand)))
}

/// Sends a loop's value through a phi in the exit block beyond which it is used, where that block has one predecessor.
///
/// The values of different exits can then share a slot. Left to [`restore`], each would get a phi of its own at the
/// latch, with an entry for every exit.
pub(super) fn pass_through_exits(function: &mut Function, analyses: &Analyses) {
    let (Analyses { graph, dominators, .. }, loops) = (analyses, analyses.loops());
    // The exit blocks of a loop, each after its number in the dominator tree and with its predecessor.
    let mut exits: FxHashMap<Loop, Vec<(u32, Block, Block)>> = FxHashMap::default();
    for &block in &graph.preorder {
        if let &[from] = graph.predecessors.of(block)
            && let Some(home) = loops.innermost(from).filter(|&home| !loops.contains(home, block))
        {
            exits.entry(home).or_default().push((dominators.subtree(block).start, block, from));
        }
    }
    exits.values_mut().for_each(|exits| exits.sort_unstable());
    let (mut insts, mut uses, mut phis) = (Vec::new(), Vec::new(), SecondaryMap::<Block, Option<(Inst, Inst)>>::new());
    for &block in &graph.preorder {
        let Some((home, exits)) = loops.innermost(block).and_then(|home| Some((home, exits.get(&home)?))) else {
            continue;
        };
        // A header dominates its latch, whatever happens between them.
        if dominators.parent(block).is_none_or(|parent| !loops.contains(home, parent)) {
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

/// Takes each value past the skips that land between it and its uses, through phis that are poison on those skips.
///
/// No way from a definition to a use goes round a loop that holds both, so a value never has to follow a back edge.
pub(super) fn restore(function: &mut Function, line: &Line) {
    let (mut insts, mut uses) = (Vec::new(), Vec::new());
    // From the end, so that the phis added are not looked at again.
    for &block in line.blocks.iter().rev().filter(|&&block| line.join_after(block).is_some()) {
        insts.extend(function.insts(block).filter(|&inst| function[inst].ty != Type::VOID));
        for inst in insts.drain(..) {
            let value = function.result(inst);
            let all = function.uses(value, Role::Real).chain(function.uses(value, Role::Debug));
            let readers = all.map(|operand| (reading_block(function, operand), operand));
            uses.extend(readers.filter(|&(reader, _)| !line.dominates(block, reader)));
            uses.sort_unstable_by_key(|&(reader, operand)| (line.index(reader), operand));
            if !uses.is_empty() {
                lift(function, line, (value, block), &uses);
            }
            uses.clear();
        }
    }
}

/// `uses` are in the order of the line. Debug records get the value where a real use takes it, and poison elsewhere.
fn lift(function: &mut Function, line: &Line, (mut value, mut home): (Value, Block), uses: &[(Block, Use)]) {
    let last_real = uses.iter().rfind(|&&(_, operand)| function.role(operand) == Role::Real);
    let reach = last_real.map_or(0, |&(reader, _)| line.index(reader));
    let poison = function.constant(function.ty(value), Constant::Poison);
    for &(reader, operand) in uses {
        while let Some(join) = line.join_after(home).filter(|&join| line.index(join) <= line.index(reader).min(reach)) {
            let phi = blocks::add_phi(function, join, function.ty(value), &[]);
            let mut sources: Vec<Block> = function.predecessors(join).collect();
            sources.sort_unstable_by_key(|&from| line.index(from));
            let on_edge = |from| match line.dominates(home, from) {
                true => value,
                false if line.dominates(join, from) => function.result(phi),
                false => poison,
            };
            let entries: Vec<Value> =
                sources.into_iter().flat_map(|from| [on_edge(from), function.label(from)]).collect();
            function.set_operands(phi, &entries);
            (value, home) = (function.result(phi), join);
        }
        function.set_use(operand, if line.dominates(home, reader) { value } else { poison });
    }
}
