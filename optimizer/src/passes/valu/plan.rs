//! Finds every instruction that has to move to the vector ALU, and gives its result a vector class.

use std::collections::VecDeque;

use cranelift_entity::EntitySet;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::counters::{NUM_DUPLICATES_SKIPPED, NUM_MOVED, NUM_WORKLIST_PUSHES};
use super::scc::{SCC, reads_scc, writes_scc};
use super::table::{self, LoweringRule, ScalarLowering};
use super::uniformity;
use crate::diagnostic::Result;
use crate::mir::class::{RegisterBank, RegisterClass};
use crate::mir::function::{InstrId, MachineFunction, UseLists};
use crate::mir::instruction::{MachineInstr, MachineOperand, VirtualRegister};

#[derive(Default)]
pub(super) struct MovePlan {
    pub moved: EntitySet<InstrId>,
    /// For each instruction, the operands that must be scalar although their registers are vector registers.
    pub first_lanes: FxHashMap<InstrId, SmallVec<[usize; 2]>>,
    /// For each instruction that writes SCC, the instructions that read that value.
    pub scc_readers: FxHashMap<InstrId, SmallVec<[InstrId; 2]>>,
}

pub(super) fn make(function: &mut MachineFunction, counters: &mut [u64]) -> Result<MovePlan> {
    let uses = UseLists::new(function)?;
    let worklist = Worklist { queue: VecDeque::new(), seen: EntitySet::new(), counters };
    let call_arguments = uniformity::call_arguments(function);
    let mut planner = MovePlanner {
        function,
        uses: &uses,
        plan: MovePlan::default(),
        worklist,
        call_arguments,
        must_be_uniform: Vec::new(),
    };
    let stray_reader = planner.link_scc();
    let is_vector =
        |&register: &VirtualRegister| planner.function.registers[register].class.bank == RegisterBank::Vector;
    for register in planner.function.registers.keys().filter(is_vector).collect::<Vec<_>>() {
        planner.visit_users(register);
    }
    while let Some(inst) = planner.worklist.queue.pop_front() {
        planner.process(inst)?;
        if let Some(reader) = stray_reader
            && writes_scc(&planner.function.insts[inst])
        {
            return planner.function.error(reader, "SCC is read in another block than it is written in");
        }
    }
    uniformity::check(planner.function, &planner.plan.moved, &planner.must_be_uniform)?;
    Ok(planner.plan)
}

/// An ordered set. An instruction is queued only once, however many chains of uses lead to it.
struct Worklist<'c> {
    queue: VecDeque<InstrId>,
    seen: EntitySet<InstrId>,
    counters: &'c mut [u64],
}

impl Worklist<'_> {
    fn push(&mut self, inst: InstrId) {
        let is_new = self.seen.insert(inst);
        if is_new {
            self.queue.push_back(inst);
        }
        self.counters[if is_new { NUM_WORKLIST_PUSHES } else { NUM_DUPLICATES_SKIPPED }] += 1;
    }
}

/// What an instruction does about a vector register in one of its operands.
enum VectorOperandAction {
    Accepts,
    Moves,
    ReadsFirstLane,
    /// The first lane stands for all only if the register is known to be uniform.
    ReadsUniformLane,
}

struct MovePlanner<'a, 's> {
    function: &'a mut MachineFunction<'s>,
    uses: &'a UseLists,
    plan: MovePlan,
    worklist: Worklist<'a>,
    call_arguments: EntitySet<InstrId>,
    /// The instructions that read a vector register's first lane, which is right only if that register is uniform.
    must_be_uniform: Vec<(InstrId, VirtualRegister)>,
}

impl MovePlanner<'_, '_> {
    /// Records the readers of each write of SCC. Returns a reader that has no writer in its block, if there is one.
    /// Instruction selection never produces such a reader.
    fn link_scc(&mut self) -> Option<InstrId> {
        let mut stray = None;
        for block in &self.function.blocks {
            let mut writer = None;
            for &inst in &block.insts {
                match writer {
                    _ if !reads_scc(&self.function.insts[inst]) => {}
                    Some(writer) => self.plan.scc_readers.entry(writer).or_default().push(inst),
                    None => stray = Some(inst),
                }
                if writes_scc(&self.function.insts[inst]) {
                    writer = Some(inst);
                }
            }
        }
        stray
    }

    fn visit_users(&mut self, register: VirtualRegister) {
        for &(user, index) in self.uses.of(register) {
            match self.action_for(user, index, self.function.registers[register].class_changed) {
                VectorOperandAction::Accepts => {}
                VectorOperandAction::Moves => self.worklist.push(user),
                VectorOperandAction::ReadsFirstLane => self.plan.first_lanes.entry(user).or_default().push(index),
                VectorOperandAction::ReadsUniformLane => {
                    self.plan.first_lanes.entry(user).or_default().push(index);
                    self.must_be_uniform.push((user, register));
                }
            }
        }
    }

    fn action_for(&self, user: InstrId, index: usize, was_scalar: bool) -> VectorOperandAction {
        let inst = &self.function.insts[user];
        let opcode = inst.opcode;
        let result = inst.operands[..inst.results].first();
        let can_move =
            result.is_none_or(|it| it.virtual_register().is_some() && self.function.bank(it) != RegisterBank::LaneBits);
        if !inst.operands[index].is_explicit() {
            VectorOperandAction::Accepts
        } else if table::is_copy_like(opcode) {
            match result.filter(|it| {
                self.function.bank(it) != RegisterBank::Vector || self.plan.moved.contains(user) && can_move
            }) {
                None => VectorOperandAction::Accepts,
                Some(_) if can_move => VectorOperandAction::Moves,
                Some(_) if self.call_arguments.contains(user) => VectorOperandAction::ReadsUniformLane,
                Some(_) => VectorOperandAction::ReadsFirstLane,
            }
        } else if table::needs_scalar(opcode, index - inst.results, was_scalar) {
            VectorOperandAction::ReadsFirstLane
        } else if opcode.starts_with("S_") {
            if can_move { VectorOperandAction::Moves } else { VectorOperandAction::ReadsFirstLane }
        } else if !was_scalar || table::takes_vectors(opcode) {
            VectorOperandAction::Accepts
        } else {
            VectorOperandAction::ReadsUniformLane
        }
    }

    fn process(&mut self, inst: InstrId) -> Result<()> {
        let instruction = &self.function.insts[inst];
        // These instructions stay scalar, and read a lane mask in place of SCC.
        if is_branch_or_copy_of_scc(instruction) {
            return Ok(());
        }
        self.check_operands(inst)?;
        self.plan.moved.insert(inst);
        self.worklist.counters[NUM_MOVED] += 1;
        if let Some(register) =
            instruction.operands[..instruction.results].first().and_then(MachineOperand::virtual_register)
        {
            let data = &mut self.function.registers[register];
            if data.class.bank != RegisterBank::Vector {
                data.class = RegisterClass::of(RegisterBank::Vector, data.class.channels);
                data.class_changed = true;
                self.visit_users(register);
            }
        }
        for reader in self.plan.scc_readers.get(&inst).cloned().unwrap_or_default() {
            if self.follows_scc(reader) {
                self.worklist.push(reader);
            }
        }
        Ok(())
    }

    fn check_operands(&self, inst: InstrId) -> Result<()> {
        let instruction = &self.function.insts[inst];
        let opcode = instruction.opcode;
        let sources = instruction.sources();
        let is_whole = |it: &MachineOperand| it.register().is_some_and(|register| register.subreg.is_empty());
        let result = instruction.operands[..instruction.results].first();
        if result.is_some_and(|it| !is_whole(it) || self.function.bank(it) == RegisterBank::Unknown) {
            return self
                .function
                .error(inst, format!("{opcode} must move to the vector ALU, but no vector class fits its result"));
        }
        if table::is_copy_like(opcode) {
            return Ok(());
        }
        let Some(&ScalarLowering { results, source_channels: widths, .. }) = table::entry(opcode) else {
            return self
                .function
                .error(inst, format!("{opcode} must move to the vector ALU, but no vector form of it is known"));
        };
        let fits = |(source, &width): (&MachineOperand, &usize)| match source {
            MachineOperand::Other(_) => width == 1,
            _ => source.virtual_register().is_none() || [0, width].contains(&self.function.channels(source)),
        };
        if instruction.results != results || sources.len() != widths.len() || !sources.iter().zip(widths).all(fits) {
            let bits: Vec<String> = widths.iter().map(|width| (32 * width).to_string()).collect();
            return self
                .function
                .error(inst, format!("{opcode} has {results} result(s), and sources of {} bits", bits.join(", ")));
        }
        Ok(())
    }

    /// Whether a reader of SCC takes a lane mask after the writer has moved. For any other reader, SCC is set again.
    fn follows_scc(&self, reader: InstrId) -> bool {
        let inst = &self.function.insts[reader];
        let Some(result) = inst.operands[..inst.results].first().and_then(MachineOperand::virtual_register) else {
            return is_branch_or_copy_of_scc(inst);
        };
        match table::entry(inst.opcode) {
            Some(ScalarLowering { source_channels: [2, 2], rule: LoweringRule::Select, .. }) => {
                !self.selects_lane_mask(inst, result)
            }
            entry => entry.is_some() || is_branch_or_copy_of_scc(inst),
        }
    }

    fn selects_lane_mask(&self, select: &MachineInstr, result: VirtualRegister) -> bool {
        let insts = &self.function.insts;
        let definition = |source: &MachineOperand| self.uses.definition(source.virtual_register()?);
        let is_read_as_mask = |&(user, index): &(InstrId, usize)| {
            table::reads_lane_mask(insts[user].opcode, index - insts[user].results)
                || insts[user]
                    .operands
                    .iter()
                    .any(|it| it.is_explicit() && (it.is_physical("exec") || it.is_physical(SCC)))
        };
        matches!(select.sources(), [MachineOperand::Immediate(-1), MachineOperand::Immediate(0)])
            || select.sources().iter().filter_map(definition).any(|inst| insts[inst].opcode.starts_with("V_CMP"))
            || self.uses.of(result).iter().any(is_read_as_mask)
    }
}

fn is_branch_or_copy_of_scc(inst: &MachineInstr) -> bool {
    table::vector_branch(inst.opcode).is_some() || (inst.opcode == "COPY" && reads_scc(inst))
}
