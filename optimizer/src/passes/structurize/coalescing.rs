//! Simulates register coalescing to count the phi operands that need a copy, which is the counter `NumCopies`.
//!
//! In a structured function each block leads to the next. So a value has one live range in the linear order: from its
//! definition to its last use, or to the end of a loop around that use. The phis are visited in order, and an operand
//! joins the congruence class of its phi unless their live ranges overlap.
//!
//! - A constant has no register.
//! - A bitcast shares the register of its operand. So does a phi that has only one value besides poison.
//! - An extract is one lane of its source. The lane is live from the definition of the source for as long as the lane
//!   or the whole source is needed.

use std::collections::BTreeSet;
use std::ops::Range;

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;

use super::if_else::is_free;
use super::linear_order::LinearOrder;
use crate::ir::{Block, Constant, Function, Inst, Opcode, Type, Value, ValueKind};

pub(super) fn count(function: &Function, order: &LinearOrder) -> u64 {
    if order.blocks.iter().all(|&block| function.phis(block).next().is_none()) {
        return 0;
    }
    let mut liveness = Liveness {
        function,
        registers: SecondaryMap::with_capacity(function.value_count()),
        live_ranges: Vec::new(),
        lanes: FxHashMap::default(),
        lane_sources: Vec::new(),
        blocks: SecondaryMap::with_capacity(function.block_count()),
        phis: Vec::new(),
    };
    liveness.scan(order);
    let pairs = liveness.phi_operands();
    liveness.extend_over_loops(order);
    let mut classes =
        CongruenceClasses { leaders: (0..liveness.live_ranges.len() as u32).collect(), members: FxHashMap::default() };
    pairs.into_iter().filter(|&pair| !classes.unite(pair, &liveness.live_ranges)).count() as u64
}

/// A virtual register, as an index into the live ranges.
type VirtualRegisterId = u32;

/// Identifies a part of a source, by the index of an `extractelement` or by the text of the indices of an
/// `extractvalue`.
type LaneKey<'f> = (Option<i64>, &'f [u8]);

struct Liveness<'f> {
    function: &'f Function<'f>,
    registers: SecondaryMap<Value, Option<VirtualRegisterId>>,
    /// The live range of each register, in program points. Each instruction has one point. A range that ends where
    /// another starts does not overlap it.
    live_ranges: Vec<Range<u32>>,
    lanes: FxHashMap<(VirtualRegisterId, LaneKey<'f>), VirtualRegisterId>,
    /// The register of each lane and the register of its source, in the order in which the lanes were added.
    lane_sources: Vec<(VirtualRegisterId, VirtualRegisterId)>,
    blocks: SecondaryMap<Block, Range<u32>>,
    /// The phis that have a register of their own.
    phis: Vec<(Inst, VirtualRegisterId)>,
}

impl Liveness<'_> {
    fn add(&mut self, start: u32) -> VirtualRegisterId {
        self.live_ranges.push(start..start);
        self.live_ranges.len() as VirtualRegisterId - 1
    }

    fn read(&mut self, register: VirtualRegisterId, point: u32) {
        let end = &mut self.live_ranges[register as usize].end;
        *end = point.max(*end);
    }

    fn scan(&mut self, order: &LinearOrder) {
        let function = self.function;
        let mut point = 1;
        function.parameters.iter().for_each(|&parameter| self.registers[parameter] = Some(self.add(0)));
        for &block in &order.blocks {
            let start = point;
            for inst in function.insts(block) {
                let is_phi = function[inst].opcode == Opcode::Phi;
                point += u32::from(!is_phi);
                self.registers[function.result(inst)] = self.alias(inst).or_else(|| self.define(inst, point));
            }
            self.blocks[block] = start..point;
        }
    }

    /// Records the uses of `inst` at `point`, and returns a new register for its result, if it has one.
    fn define(&mut self, inst: Inst, point: u32) -> Option<VirtualRegisterId> {
        let function = self.function;
        let register = if function[inst].ty == Type::VOID { None } else { Some(self.add(point)) };
        if function[inst].opcode == Opcode::Phi {
            self.phis.extend(register.map(|register| (inst, register)));
            return register;
        }
        for value in function.operands(inst) {
            if let Some(operand) = self.registers[value] {
                self.read(operand, point);
            }
        }
        register
    }
    /// Returns an existing register if the result of `inst` is only another name for it.
    fn alias(&mut self, inst: Inst) -> Option<VirtualRegisterId> {
        let function = self.function;
        if function[inst].opcode == Opcode::Phi {
            let counts = |&value: &Value| {
                value != function.result(inst) && function.kind(value) != ValueKind::Constant(Constant::Poison)
            };
            let mut values = function.incoming(inst).map(|(value, _)| value).filter(counts);
            let first = values.next()?;
            return if values.all(|value| value == first) { self.registers[first] } else { None };
        }
        if !is_free(function, inst) {
            return None;
        }
        let source = self.registers[function.operand(inst, 0)]?;
        let lane = match function[inst].opcode {
            Opcode::ExtractElement => (function.as_int(function.operand(inst, 1)), &[][..]),
            Opcode::ExtractValue => (None, function.text(function.spelling(inst)?[1])),
            _ => return Some(source),
        };
        self.lanes.get(&(source, lane)).copied().or_else(|| {
            let register = self.add(self.live_ranges[source as usize].start);
            self.lanes.insert((source, lane), register);
            self.lane_sources.push((register, source));
            Some(register)
        })
    }

    /// Pairs the register of each phi with the register of each of its operands. An operand is read at the end of its
    /// incoming block.
    fn phi_operands(&mut self) -> Vec<[VirtualRegisterId; 2]> {
        let function = self.function;
        let mut pairs = Vec::new();
        for (phi, register) in std::mem::take(&mut self.phis) {
            for (value, from) in function.incoming(phi) {
                if let Some(operand) = self.registers[value] {
                    self.read(operand, self.blocks[from].end);
                    pairs.push([register, operand]);
                }
            }
        }
        pairs
    }

    fn extend_over_loops(&mut self, order: &LinearOrder) {
        let latch = |header| self.function.predecessors(header).find(|&from| order.index(from) >= order.index(header));
        let extent = |&header: &Block| Some(self.blocks[header].start..self.blocks[latch(header)?].end);
        let mut loops = order.blocks.iter().filter_map(extent).peekable();
        let mut by_end: Vec<&mut Range<u32>> = Vec::new();
        if loops.peek().is_some() {
            by_end.extend(&mut self.live_ranges);
        }
        by_end.sort_by_key(|live_range| live_range.end);
        let mut open: Vec<Range<u32>> = Vec::new();
        for live_range in by_end {
            while let Some(next) = loops.next_if(|next| next.start < live_range.end) {
                while open.pop_if(|last| last.end <= next.start).is_some() {}
                open.push(next);
            }
            while open.pop_if(|last| last.end < live_range.end).is_some() {}
            // A phi of the header starts at the same point as its loop. A value from the block before the header starts
            // before that point.
            if let Some(outermost) = open.get(open.partition_point(|around| around.start <= live_range.start)) {
                live_range.end = outermost.end;
            }
        }
        for (lane, whole) in self.lane_sources.clone() {
            self.read(lane, self.live_ranges[whole as usize].end);
        }
        for (lane, whole) in self.lane_sources.clone().into_iter().rev() {
            self.read(whole, self.live_ranges[lane as usize].end);
        }
    }
}

/// A union-find of the registers that have been coalesced. The live ranges of one class do not overlap, and are stored
/// as pairs of end and start.
struct CongruenceClasses {
    leaders: Vec<VirtualRegisterId>,
    members: FxHashMap<VirtualRegisterId, BTreeSet<(u32, u32)>>,
}

impl CongruenceClasses {
    fn leader(&mut self, mut register: VirtualRegisterId) -> VirtualRegisterId {
        while self.leaders[register as usize] != register {
            self.leaders[register as usize] = self.leaders[self.leaders[register as usize] as usize];
            register = self.leaders[register as usize];
        }
        register
    }

    /// Merges the classes of two registers unless their live ranges overlap. Returns whether both are now in one class.
    fn unite(&mut self, pair: [VirtualRegisterId; 2], live_ranges: &[Range<u32>]) -> bool {
        let leaders = pair.map(|register| self.leader(register));
        if leaders[0] == leaders[1] {
            return true;
        }
        let size = |leader| self.members.get(&leader).map_or(1, BTreeSet::len);
        let [lesser, greater] = if size(leaders[0]) < size(leaders[1]) { leaders } else { [leaders[1], leaders[0]] };
        let own = |leader: VirtualRegisterId| (live_ranges[leader as usize].end, live_ranges[leader as usize].start);
        let few = self.members.remove(&lesser);
        let many = self.members.entry(greater).or_insert_with(|| BTreeSet::from([own(greater)]));
        let alone = if few.is_none() { Some(own(lesser)) } else { None };
        let each = || few.iter().flatten().copied().chain(alone);
        let is_apart =
            each().rev().all(|(end, start)| many.range((start + 1, 0)..).next().is_none_or(|next| end <= next.1));
        if is_apart {
            many.extend(each());
            self.leaders[lesser as usize] = greater;
        } else {
            self.members.extend(few.map(|few| (lesser, few)));
        }
        is_apart
    }
}
