//! Two ways to save a register copy in a simple if-else: choosing which side runs first, and hoisting from the second
//! side.
//!
//! After structurizing, the two sides run one after the other. So the value that the second side gives to a phi of the
//! join is live at the same time as the value of the first side.

use super::blocks::{self, LOCATION};
use crate::ir::{Block, Function, Inst, Opcode, Use, Value};

/// A diamond: a branch to two blocks that have no other predecessor. Both lead only to a join block that has no other
/// predecessor.
pub(super) struct IfElse {
    head: Block,
    /// The two sides, in the order in which they will run.
    sides: [Block; 2],
    join: Block,
}

/// Whether `inst` only renames a register or a part of a register. Such an instruction is also safe to hoist.
pub(super) fn is_free(function: &Function, inst: Inst) -> bool {
    match function[inst].opcode {
        Opcode::ExtractElement => function.as_int(function.operand(inst, 1)).is_some(),
        opcode => matches!(opcode, Opcode::ExtractValue | Opcode::BitCast),
    }
}

/// Returns the blocks if there are exactly `N` of them.
fn exactly<const N: usize>(mut blocks: impl Iterator<Item = Block>) -> Option<[Block; N]> {
    let first: [Option<Block>; N] = std::array::from_fn(|_| blocks.next());
    if blocks.next().is_some() || first.contains(&None) {
        return None;
    }
    Some(first.map(Option::unwrap))
}

impl IfElse {
    pub fn find_all(function: &Function) -> Vec<Self> {
        let find = |head| {
            let sides = exactly::<2>(function.successors(head))?;
            let only_successor =
                |side| exactly::<1>(function.predecessors(side)).and(exactly(function.successors(side)));
            let [join] = only_successor(sides[0]).filter(|&join| Some(join) == only_successor(sides[1]))?;
            exactly::<2>(function.predecessors(join)).map(|_| Self { head, sides, join })
        };
        function.blocks().filter_map(find).collect()
    }

    /// Returns each phi of the join with its operand for `side`.
    fn operands(&self, function: &Function, side: Block) -> Vec<(Inst, Use)> {
        let index = |phi| if function.operand(phi, 1) == function.label(side) { 0 } else { 2 };
        function.phis(self.join).map(|phi| (phi, function.operand_use(phi, index(phi)))).collect()
    }

    /// Puts the side that changes fewer values first, because fewer values then stay live for the other side. Returns
    /// the head block if the sides were swapped.
    pub fn choose_order(&mut self, function: &Function) -> Option<Block> {
        let [first, second] = self.sides.map(|side| {
            let changes = |operand| {
                defined_in(function, function.used(operand), side).is_some_and(|inst| !is_free(function, inst))
            };
            self.operands(function, side).into_iter().filter(|&(_, operand)| changes(operand)).count()
        });
        if second >= first {
            return None;
        }
        self.sides.reverse();
        Some(self.head)
    }

    /// Hoists the second side's values into the head where that costs nothing, and returns how many instructions moved.
    ///
    /// Each such value then enters the side through a new phi, which `ties` puts in the group of the join's phi. So the
    /// value reaches the `Flow` phi on the edge from the head, where there would otherwise be poison, and the join's
    /// phi is left with one value.
    pub fn hoist(&self, function: &mut Function, ties: &mut Vec<(Inst, Inst)>) -> u64 {
        let side = self.sides[1];
        let mut hoisted = 0;
        if function.phis(side).next().is_some() {
            return 0;
        }
        for (phi, operand) in self.operands(function, side) {
            if let Some(inst) = defined_in(function, function.used(operand), side) {
                if !is_free(function, inst)
                    || function.operands(inst).any(|it| defined_in(function, it, side).is_some())
                {
                    continue;
                }
                self.move_to_head(function, inst);
                hoisted += 1;
            }
            let entry = [function.used(operand), function.label(self.head)];
            let carrier = blocks::add_phi(function, side, function[phi].ty, &entry);
            function.set_use(operand, function.result(carrier));
            ties.push((carrier, phi));
        }
        hoisted
    }

    /// Moves `inst` to the head and drops its debug location, because a debugger would otherwise seem to enter a side
    /// that is not taken. The debug records of `inst` stay behind.
    fn move_to_head(&self, function: &mut Function, inst: Inst) {
        let copy = function.copy_inst(inst);
        function[copy].attachments = blocks::attachments(function, inst, |kind| kind != LOCATION);
        function.insert_before(copy, function.terminator(self.head));
        function.set_name(function.result(copy), function.name(function.result(inst)));
        function.replace_uses(function.result(inst), function.result(copy));
        function.erase(inst);
    }
}

fn defined_in(function: &Function, value: Value, block: Block) -> Option<Inst> {
    function.as_inst(value).filter(|&inst| function.block_of(inst) == block)
}
