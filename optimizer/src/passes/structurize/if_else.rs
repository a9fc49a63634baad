//! Two ways to spare a plain if-else a register copy: choosing which side runs first, and hoisting from the second.
//!
//! Once the sides run one after the other, what the second feeds to a phi of the join is live beside what the first did.

use super::blocks::{self, LOCATION};
use crate::ir::{Block, Function, Inst, Opcode, Use, Value};

/// A branch to two blocks, which nothing else enters and which lead only to a join that nothing else enters.
pub(super) struct IfElse {
    head: Block,
    /// In the order in which they will run.
    sides: [Block; 2],
    join: Block,
}

/// Whether it only gives a name to a register or a part of one. Such an instruction is also safe to run ahead.
pub(super) fn is_free(function: &Function, inst: Inst) -> bool {
    match function[inst].opcode {
        Opcode::ExtractElement => function.as_int(function.operand(inst, 1)).is_some(),
        opcode => matches!(opcode, Opcode::ExtractValue | Opcode::BitCast),
    }
}

fn exactly<const N: usize>(mut blocks: impl Iterator<Item = Block>) -> Option<[Block; N]> {
    let first: [Option<Block>; N] = std::array::from_fn(|_| blocks.next());
    (blocks.next().is_none() && first.iter().all(Option::is_some)).then(|| first.map(Option::unwrap))
}

impl IfElse {
    pub fn find_all(function: &Function) -> Vec<Self> {
        let find = |head| {
            let sides = exactly::<2>(function.successors(head))?;
            let only_way = |side| exactly::<1>(function.predecessors(side)).and(exactly(function.successors(side)));
            let [join] = only_way(sides[0]).filter(|&join| Some(join) == only_way(sides[1]))?;
            exactly::<2>(function.predecessors(join)).map(|_| Self { head, sides, join })
        };
        function.blocks().filter_map(find).collect()
    }

    /// The join's phis, each with its operand for a side.
    fn operands(&self, function: &Function, side: Block) -> Vec<(Inst, Use)> {
        let index = |phi| if function.operand(phi, 1) == function.label(side) { 0 } else { 2 };
        function.phis(self.join).map(|phi| (phi, function.operand_use(phi, index(phi)))).collect()
    }

    /// Puts the side that changes fewer values first, since nothing then has to be kept for the other. Returns the head
    /// if that swaps the sides.
    pub fn choose_order(&mut self, function: &Function) -> Option<Block> {
        let [first, second] = self.sides.map(|side| {
            let changes = |operand| {
                defined_in(function, function.used(operand), side).is_some_and(|inst| !is_free(function, inst))
            };
            self.operands(function, side).into_iter().filter(|&(_, operand)| changes(operand)).count()
        });
        (second < first).then(|| {
            self.sides.reverse();
            self.head
        })
    }

    /// Makes the second side's values ready in the head where that is free, and returns how many instructions moved.
    ///
    /// Each such value then enters the side through a new phi, tied to the slot of the join's. So it travels on the
    /// head's own edge to the `Flow` phi, where there would be poison, and the join's phi is left with one value.
    pub fn hoist(&self, function: &mut Function, ties: &mut Vec<(Inst, Inst)>) -> u64 {
        let (side, mut hoisted) = (self.sides[1], 0);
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

    /// Its location goes, or a debugger would seem to enter a side that is not taken. Its debug records stay behind.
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
