//! Counts the phi operands of a structured function that cannot share their phi's register.
//!
//! Each block leads to the next, so a value is live over one stretch of the line: from its definition to its last use,
//! or to the end of a loop around that use. Phis are taken in order, and an operand joins its phi's class unless their
//! stretches overlap. Constants have no register. A bitcast, or a phi with one value besides poison, is its operand; an
//! extract is its lane of the source, which lives from the source's definition for as long as it or the whole is needed.

use std::collections::BTreeSet;
use std::ops::Range;

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;

use super::if_else::is_free;
use super::line::Line;
use crate::ir::{Block, Constant, Function, Inst, Opcode, Type, Value, ValueKind};

pub(super) fn count(function: &Function, line: &Line) -> u64 {
    if line.blocks.iter().all(|&block| function.phis(block).next().is_none()) {
        return 0;
    }
    let mut liveness = Liveness {
        function,
        registers: SecondaryMap::with_capacity(function.value_count()),
        stretches: Vec::new(),
        lanes: FxHashMap::default(),
        wholes: Vec::new(),
        blocks: SecondaryMap::with_capacity(function.block_count()),
        phis: Vec::new(),
    };
    liveness.scan(line);
    let pairs = liveness.phi_operands();
    liveness.stretch_over_loops(line);
    let mut classes =
        Classes { leaders: (0..liveness.stretches.len() as u32).collect(), members: FxHashMap::default() };
    pairs.into_iter().filter(|&pair| !classes.unite(pair, &liveness.stretches)).count() as u64
}

/// An index into the stretches.
type Register = u32;

/// Which part of a source: an `extractelement`'s index, or the text of an `extractvalue`'s.
type Lane<'f> = (Option<i64>, &'f [u8]);

struct Liveness<'f> {
    function: &'f Function<'f>,
    registers: SecondaryMap<Value, Option<Register>>,
    /// In points, of which each instruction has one. One that ends where another starts does not overlap it.
    stretches: Vec<Range<u32>>,
    lanes: FxHashMap<(Register, Lane<'f>), Register>,
    /// Each lane with its source, in the order made.
    wholes: Vec<(Register, Register)>,
    blocks: SecondaryMap<Block, Range<u32>>,
    /// Those that have a register of their own.
    phis: Vec<(Inst, Register)>,
}

impl Liveness<'_> {
    fn add(&mut self, start: u32) -> Register {
        self.stretches.push(start..start);
        self.stretches.len() as Register - 1
    }

    fn read(&mut self, register: Register, point: u32) {
        let end = &mut self.stretches[register as usize].end;
        *end = point.max(*end);
    }

    fn scan(&mut self, line: &Line) {
        let (function, mut point) = (self.function, 1);
        function.parameters.iter().for_each(|&parameter| self.registers[parameter] = Some(self.add(0)));
        for &block in &line.blocks {
            let start = point;
            for inst in function.insts(block) {
                let is_phi = function[inst].opcode == Opcode::Phi;
                point += u32::from(!is_phi);
                self.registers[function.result(inst)] = self.alias(inst).or_else(|| {
                    let register = (function[inst].ty != Type::VOID).then(|| self.add(point));
                    if is_phi {
                        self.phis.extend(register.map(|register| (inst, register)));
                    } else {
                        function
                            .operands(inst)
                            .for_each(|value| _ = self.registers[value].map(|it| self.read(it, point)));
                    }
                    register
                });
            }
            self.blocks[block] = start..point;
        }
    }

    /// The register that an instruction's result is merely another name for.
    fn alias(&mut self, inst: Inst) -> Option<Register> {
        let function = self.function;
        if function[inst].opcode == Opcode::Phi {
            let counts = |&value: &Value| {
                value != function.result(inst) && function.kind(value) != ValueKind::Constant(Constant::Poison)
            };
            let mut values = function.incoming(inst).map(|(value, _)| value).filter(counts);
            return self.registers[values.next().filter(|&first| values.all(|value| value == first))?];
        }
        let source = self.registers[is_free(function, inst).then(|| function.operand(inst, 0))?]?;
        let lane = match function[inst].opcode {
            Opcode::ExtractElement => (function.as_int(function.operand(inst, 1)), &[][..]),
            Opcode::ExtractValue => (None, function.text(function.spelling(inst)?[1])),
            _ => return Some(source),
        };
        self.lanes.get(&(source, lane)).copied().or_else(|| {
            let register = self.add(self.stretches[source as usize].start);
            self.lanes.insert((source, lane), register);
            self.wholes.push((register, source));
            Some(register)
        })
    }

    /// Each phi's register with that of each of its operands, which is read at the end of its block.
    fn phi_operands(&mut self) -> Vec<[Register; 2]> {
        let (function, mut pairs) = (self.function, Vec::new());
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

    fn stretch_over_loops(&mut self, line: &Line) {
        let latch = |header| self.function.predecessors(header).find(|&from| line.index(from) >= line.index(header));
        let extent = |&header: &Block| Some(self.blocks[header].start..self.blocks[latch(header)?].end);
        let mut loops = line.blocks.iter().filter_map(extent).peekable();
        let mut by_end: Vec<&mut Range<u32>> = self.stretches.iter_mut().filter(|_| loops.peek().is_some()).collect();
        by_end.sort_by_key(|stretch| stretch.end);
        let mut open: Vec<Range<u32>> = Vec::new();
        for stretch in by_end {
            while let Some(next) = loops.next_if(|next| next.start < stretch.end) {
                while open.pop_if(|last| last.end <= next.start).is_some() {}
                open.push(next);
            }
            while open.pop_if(|last| last.end < stretch.end).is_some() {}
            // What a header's phi defines starts where its loop does; what the block before defines, just before that.
            if let Some(outermost) = open.get(open.partition_point(|around| around.start <= stretch.start)) {
                stretch.end = outermost.end;
            }
        }
        for (lane, whole) in self.wholes.clone() {
            self.read(lane, self.stretches[whole as usize].end);
        }
        for (lane, whole) in self.wholes.clone().into_iter().rev() {
            self.read(whole, self.stretches[lane as usize].end);
        }
    }
}

/// Registers that are to be one. A class's stretches are apart, and kept as pairs of end and start.
struct Classes {
    leaders: Vec<Register>,
    members: FxHashMap<Register, BTreeSet<(u32, u32)>>,
}

impl Classes {
    fn leader(&mut self, mut register: Register) -> Register {
        while self.leaders[register as usize] != register {
            self.leaders[register as usize] = self.leaders[self.leaders[register as usize] as usize];
            register = self.leaders[register as usize];
        }
        register
    }

    /// Returns whether the two are in one class now.
    fn unite(&mut self, pair: [Register; 2], stretches: &[Range<u32>]) -> bool {
        let leaders = pair.map(|register| self.leader(register));
        if leaders[0] == leaders[1] {
            return true;
        }
        let size = |leader| self.members.get(&leader).map_or(1, BTreeSet::len);
        let [lesser, greater] = if size(leaders[0]) < size(leaders[1]) { leaders } else { [leaders[1], leaders[0]] };
        let own = |leader: Register| (stretches[leader as usize].end, stretches[leader as usize].start);
        let few = self.members.remove(&lesser);
        let many = self.members.entry(greater).or_insert_with(|| BTreeSet::from([own(greater)]));
        let each = || few.iter().flatten().copied().chain(few.is_none().then(|| own(lesser)));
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
