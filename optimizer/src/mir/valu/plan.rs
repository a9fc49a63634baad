//! Finds all that has to move, and gives what it defines a vector class.

use std::collections::VecDeque;

use cranelift_entity::EntitySet;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::table::{self, Rule};
use super::{NUM_DUPLICATES_SKIPPED, NUM_MOVED, NUM_WORKLIST_PUSHES};
use crate::diagnostic::Result;
use crate::mir::class::{Bank, Class};
use crate::mir::function::{Function, Inst, Register, UseLists};
use crate::mir::instruction::{Instruction, Operand};

pub(super) const SCC: &str = "scc";

#[derive(Default)]
pub(super) struct Plan {
    pub moved: EntitySet<Inst>,
    /// By instruction, the operands that must stay scalar though their registers are not.
    pub first_lanes: FxHashMap<Inst, SmallVec<[usize; 2]>>,
    /// By instruction, those that read the SCC that it writes.
    pub scc_readers: FxHashMap<Inst, SmallVec<[Inst; 2]>>,
}

pub(super) fn reads_scc(inst: &Instruction) -> bool {
    inst.operands.iter().any(|operand| operand.is_physical(SCC) && !operand.is_definition())
}

pub(super) fn writes_scc(inst: &Instruction) -> bool {
    inst.operands.iter().any(|operand| operand.is_physical(SCC) && operand.is_definition())
}

pub(super) fn make(function: &mut Function, counters: &mut [u64]) -> Result<Plan> {
    let uses = UseLists::new(function)?;
    let worklist = Worklist { queue: VecDeque::new(), seen: EntitySet::new(), counters };
    let mut planner = Planner { function, uses: &uses, plan: Plan::default(), worklist };
    let stray_reader = planner.link_scc();
    let is_vector = |&register: &Register| planner.function.registers[register].class.bank == Bank::Vector;
    for register in planner.function.registers.keys().filter(is_vector).collect::<Vec<_>>() {
        planner.visit_users(register)?;
    }
    while let Some(inst) = planner.worklist.queue.pop_front() {
        planner.process(inst)?;
        if let Some(reader) = stray_reader.filter(|_| writes_scc(&planner.function.insts[inst])) {
            return planner.function.error(reader, "SCC is read in another block than it is written in");
        }
    }
    Ok(planner.plan)
}

/// An ordered set. What has been on it once never gets on it again.
struct Worklist<'c> {
    queue: VecDeque<Inst>,
    seen: EntitySet<Inst>,
    counters: &'c mut [u64],
}

impl Worklist<'_> {
    fn push(&mut self, inst: Inst) {
        let is_new = self.seen.insert(inst);
        self.queue.extend(is_new.then_some(inst));
        self.counters[if is_new { NUM_WORKLIST_PUSHES } else { NUM_DUPLICATES_SKIPPED }] += 1;
    }
}

/// What an instruction does about a vector register in one of its operands.
enum Response {
    Accepts,
    Moves,
    ReadsFirstLane,
}

struct Planner<'a, 's> {
    function: &'a mut Function<'s>,
    uses: &'a UseLists,
    plan: Plan,
    worklist: Worklist<'a>,
}

impl Planner<'_, '_> {
    /// Returns a reader of SCC whose block has not written it, which instruction selection never makes.
    fn link_scc(&mut self) -> Option<Inst> {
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

    fn visit_users(&mut self, register: Register) -> Result<()> {
        for &(user, index) in self.uses.of(register) {
            match self.response(user, index, self.function.registers[register].retyped)? {
                Response::Accepts => {}
                Response::Moves => self.worklist.push(user),
                Response::ReadsFirstLane => self.plan.first_lanes.entry(user).or_default().push(index),
            }
        }
        Ok(())
    }

    fn response(&self, user: Inst, index: usize, was_scalar: bool) -> Result<Response> {
        let inst = &self.function.insts[user];
        let (opcode, result) = (inst.opcode, inst.operands[..inst.results].first());
        let can_move = result.is_none_or(|it| it.virtual_register().is_some() && self.function.bank(it) != Bank::Bits);
        Ok(if !inst.operands[index].is_explicit() {
            Response::Accepts
        } else if table::is_arrangement(opcode) {
            match result
                .filter(|it| self.function.bank(it) != Bank::Vector || self.plan.moved.contains(user) && can_move)
            {
                None => Response::Accepts,
                Some(_) if can_move => Response::Moves,
                Some(_) => Response::ReadsFirstLane,
            }
        } else if table::needs_scalar(opcode, index - inst.results, was_scalar) {
            Response::ReadsFirstLane
        } else if opcode.starts_with("S_") {
            if can_move { Response::Moves } else { Response::ReadsFirstLane }
        } else if !was_scalar || table::takes_vectors(opcode) {
            Response::Accepts
        } else {
            let why = "its lanes may differ, and no loop over them is made";
            return self
                .function
                .error(user, format!("{opcode} needs in a scalar register what is in a vector one: {why}"));
        })
    }

    fn process(&mut self, inst: Inst) -> Result<()> {
        let instruction = &self.function.insts[inst];
        // These read a lane mask in place of SCC, and stay scalar.
        if is_branch_or_copy_of_scc(instruction) {
            return Ok(());
        }
        self.check_shape(inst)?;
        self.plan.moved.insert(inst);
        self.worklist.counters[NUM_MOVED] += 1;
        if let Some(register) = instruction.operands[..instruction.results].first().and_then(Operand::virtual_register)
        {
            let data = &mut self.function.registers[register];
            if data.class.bank != Bank::Vector {
                (data.class, data.retyped) = (Class::of(Bank::Vector, data.class.channels), true);
                self.visit_users(register)?;
            }
        }
        for reader in self.plan.scc_readers.get(&inst).cloned().unwrap_or_default() {
            if self.follows_scc(reader) {
                self.worklist.push(reader);
            }
        }
        Ok(())
    }

    fn check_shape(&self, inst: Inst) -> Result<()> {
        let instruction = &self.function.insts[inst];
        let (opcode, sources) = (instruction.opcode, instruction.sources());
        let is_whole = |it: &Operand| it.register().is_some_and(|register| register.part.is_empty());
        let result = instruction.operands[..instruction.results].first();
        if result.is_some_and(|it| !is_whole(it) || self.function.bank(it) == Bank::Unknown) {
            return self
                .function
                .error(inst, format!("{opcode} must move to the vector ALU, but no vector class fits its result"));
        }
        if table::is_arrangement(opcode) {
            return Ok(());
        }
        let Some(&(_, results, widths, ..)) = table::entry(opcode) else {
            return self
                .function
                .error(inst, format!("{opcode} must move to the vector ALU, but no vector form of it is known"));
        };
        let fits = |(source, &width): (&Operand, &usize)| match source {
            Operand::Other(_) => width == 1,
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

    /// Whether a reader of SCC takes a lane mask once the writer has moved. For any other, SCC is set again.
    fn follows_scc(&self, reader: Inst) -> bool {
        let inst = &self.function.insts[reader];
        let Some(result) = inst.operands[..inst.results].first().and_then(Operand::virtual_register) else {
            return is_branch_or_copy_of_scc(inst);
        };
        match table::entry(inst.opcode) {
            Some((_, _, [2, 2], Rule::Select, _)) => !self.selects_lane_mask(inst, result),
            entry => entry.is_some() || is_branch_or_copy_of_scc(inst),
        }
    }

    fn selects_lane_mask(&self, select: &Instruction, result: Register) -> bool {
        let insts = &self.function.insts;
        let definition = |source: &Operand| self.uses.definition(source.virtual_register()?);
        let is_read_as_mask = |&(user, index): &(Inst, usize)| {
            table::reads_lane_mask(insts[user].opcode, index - insts[user].results)
                || insts[user]
                    .operands
                    .iter()
                    .any(|it| it.is_explicit() && (it.is_physical("exec") || it.is_physical(SCC)))
        };
        matches!(select.sources(), [Operand::Immediate(-1), Operand::Immediate(0)])
            || select.sources().iter().filter_map(definition).any(|inst| insts[inst].opcode.starts_with("V_CMP"))
            || self.uses.of(result).iter().any(is_read_as_mask)
    }
}

fn is_branch_or_copy_of_scc(inst: &Instruction) -> bool {
    table::vector_branch(inst.opcode).is_some() || (inst.opcode == "COPY" && reads_scc(inst))
}
