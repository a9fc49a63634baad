//! Turns switches into balanced trees of comparisons. Adjacent cases with the same destination are tested as one range.

use cranelift_entity::{EntitySet, SecondaryMap};

use super::blocks::{self, LOCATION, LOOP_METADATA};
use super::changes::Changes;
use crate::ir::{Block, Constant, Function, Inst, Module, Opcode, Predicate, Text, Value};

/// Up to this many ranges are tested one after another.
const LONGEST_CHAIN: usize = 3;

/// The values that a switch's condition can have.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ConditionValues {
    Any,
    /// The condition is between 0 and the number of cases.
    Numbered,
}

pub(super) fn lower_all(function: &mut Function, _: &Module) -> Changes {
    let terminators = function.blocks().map(|block| function.terminator(block));
    let switches: Vec<Inst> = terminators.filter(|&inst| function[inst].opcode == Opcode::Switch).collect();
    lower(function, &switches, ConditionValues::Any);
    if !switches.is_empty() {
        // Cases that cover all values leave the default without an edge.
        blocks::remove_unreachable(function);
    }
    Changes { count: switches.len(), has_other_changes: false }
}

/// Returns the switches, and the conditional branches whose two successors are the same block.
pub(super) fn switches_and_redundant_branches(function: &Function) -> Vec<Inst> {
    let is_wanted = |&inst: &Inst| match function[inst].opcode {
        Opcode::Br => function.operand_count(inst) == 3 && function.operand(inst, 1) == function.operand(inst, 2),
        opcode => opcode == Opcode::Switch,
    };
    function.blocks().map(|block| function.terminator(block)).filter(is_wanted).collect()
}

/// Lowers `switches`. A conditional branch among them counts as a switch that has only a default.
pub(super) fn lower(function: &mut Function, switches: &[Inst], values: ConditionValues) {
    let mut origins = SecondaryMap::<Block, Option<Block>>::new();
    let mut stale = EntitySet::new();
    for &switch in switches {
        let block = function.block_of(switch);
        stale.extend(function.successors(block));
        let default = function.successors(block).next().expect("a switch has a default");
        let cases: Vec<(Value, Block)> =
            if function[switch].opcode == Opcode::Switch { function.cases(switch).collect() } else { Vec::new() };
        let condition = function.operand(switch, 0);
        let metadata = blocks::attachments(function, switch, |kind| kind == LOCATION || kind == LOOP_METADATA);
        SwitchLowering { function, origins: &mut origins, block, last: block, condition, default, metadata }
            .build(cases, values);
    }
    blocks::update_phi_entries(function, &stale, |block| origins[block].unwrap_or(block));
}

/// A range of signed integers that includes both ends.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Interval {
    low: i128,
    high: i128,
}

struct SwitchLowering<'f, 's> {
    function: &'f mut Function<'s>,
    origins: &'f mut SecondaryMap<Block, Option<Block>>,
    /// The block of the switch.
    block: Block,
    /// The block that was added last.
    last: Block,
    condition: Value,
    default: Block,
    /// The attachments for each branch that takes over an edge of the switch.
    metadata: Text,
}

/// A block that still has to choose among some case ranges, and the known bounds of the condition in that block.
type WorkItem<'r> = (Block, &'r [(Interval, Block)], Interval);

impl SwitchLowering<'_, '_> {
    fn build(&mut self, mut cases: Vec<(Value, Block)>, values: ConditionValues) {
        let bounds = match (values, self.width()) {
            (ConditionValues::Numbered, _) => Interval { low: 0, high: cases.len() as i128 },
            (ConditionValues::Any, width) => {
                // The bounds are computed in an `i128`, with room to step past them.
                let half = 1 << (width.min(i128::BITS - 1) - 1);
                Interval { low: -half, high: half - 1 }
            }
        };
        cases.retain(|&(_, to)| to != self.default);
        let Some(ranges) = self.ranges(&cases) else { return self.chain(&cases) };
        if let Some(to) = self.only_destination(&ranges, bounds) {
            return self.branch(self.block, &[self.function.label(to)]);
        }
        let mut work = vec![(self.block, &ranges[..], bounds)];
        while let Some((block, ranges, bounds)) = work.pop() {
            let (test, yes, no) = if ranges.len() <= LONGEST_CHAIN {
                let (range, to) = ranges[0];
                let rest = if range.low == bounds.low { Interval { low: range.high + 1, ..bounds } } else { bounds };
                (self.is_within(block, range, bounds), to, self.subtree(&ranges[1..], rest, &mut work))
            } else {
                let (below, above) = ranges.split_at(ranges.len() / 2);
                let pivot = above[0].0.low;
                let yes = self.subtree(below, Interval { high: pivot - 1, ..bounds }, &mut work);
                let no = self.subtree(above, Interval { low: pivot, ..bounds }, &mut work);
                (self.compare(block, Predicate::Slt, self.condition, pivot), yes, no)
            };
            self.branch(block, &[test, self.function.label(yes), self.function.label(no)]);
        }
    }

    fn width(&self) -> u32 {
        self.function.ty(self.condition).int_width().expect("a switch is on an integer")
    }

    /// Returns the cases as sorted ranges, or `None` if a case does not fit in 64 bits.
    fn ranges(&self, cases: &[(Value, Block)]) -> Option<Vec<(Interval, Block)>> {
        let point = |value| self.function.as_int(value).map(|int| Interval { low: int.into(), high: int.into() });
        let mut ranges: Vec<_> = cases.iter().map(|&(value, to)| Some((point(value)?, to))).collect::<Option<_>>()?;
        ranges.sort_by_key(|(range, _)| range.low);
        ranges.dedup_by(|(next, next_to), (range, to)| {
            let continues = next_to == to && next.low == range.high + 1;
            if continues {
                range.high = next.high;
            }
            continues
        });
        Some(ranges)
    }

    fn chain(&mut self, cases: &[(Value, Block)]) {
        let mut block = self.block;
        for (index, &(value, to)) in cases.iter().enumerate() {
            let next = if index + 1 == cases.len() { self.default } else { self.add_block() };
            let test = blocks::compare(self.function, block, Predicate::Eq, [self.condition, value]);
            self.branch(block, &[test, self.function.label(to), self.function.label(next)]);
            block = next;
        }
    }

    fn only_destination(&self, ranges: &[(Interval, Block)], bounds: Interval) -> Option<Block> {
        match ranges.first() {
            None => Some(self.default),
            Some(&(range, to)) if range == bounds => Some(to),
            Some(_) => None,
        }
    }

    fn subtree<'r>(
        &mut self,
        ranges: &'r [(Interval, Block)],
        bounds: Interval,
        work: &mut Vec<WorkItem<'r>>,
    ) -> Block {
        self.only_destination(ranges, bounds).unwrap_or_else(|| {
            let block = self.add_block();
            work.push((block, ranges, bounds));
            block
        })
    }

    fn add_block(&mut self) -> Block {
        self.last = blocks::add(self.function, self.last, self.block);
        self.origins[self.last] = Some(self.block);
        self.last
    }

    fn branch(&mut self, block: Block, operands: &[Value]) {
        blocks::end_with(self.function, block, Opcode::Br, operands);
        if self.function.successors(block).any(|to| self.origins[to] != Some(self.block)) {
            let branch = self.function.terminator(block);
            self.function[branch].attachments = self.metadata;
        }
    }

    fn is_within(&mut self, block: Block, range: Interval, bounds: Interval) -> Value {
        if range.low == range.high {
            self.compare(block, Predicate::Eq, self.condition, range.low)
        } else if range.low == bounds.low {
            self.compare(block, Predicate::Sle, self.condition, range.high)
        } else if range.high == bounds.high {
            self.compare(block, Predicate::Sge, self.condition, range.low)
        } else {
            let ty = self.function.ty(self.condition);
            let operands = [self.condition, self.constant(range.low)];
            let offset = blocks::compute(self.function, block, Opcode::Sub, ty, &operands);
            self.compare(block, Predicate::Ule, self.function.result(offset), range.high - range.low)
        }
    }

    fn compare(&mut self, block: Block, predicate: Predicate, value: Value, constant: i128) -> Value {
        let operands = [value, self.constant(constant)];
        blocks::compare(self.function, block, predicate, operands)
    }

    fn constant(&mut self, int: i128) -> Value {
        let unused = 64 - self.width().min(64);
        self.function.constant(self.function.ty(self.condition), Constant::Int((int as i64) << unused >> unused))
    }
}
