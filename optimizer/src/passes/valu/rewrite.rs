//! Rewrites each block according to the plan, and tracks whether the current condition is in SCC or in a lane mask.
//!
//! When the writer of SCC moves, selects and carries move with it, a branch tests `$vcc`, and a copy takes the lane
//! mask. `$scc = COPY` becomes an `S_AND_B64` with `$exec`, unless all its readers have moved. Lane masks themselves
//! never move.

use rustc_hash::FxHashMap;

use super::emit::ValuEmitter;
use super::lower::reads_condition;
use super::plan::MovePlan;
use super::scc::{SCC, reads_scc, writes_scc};
use super::table::{self, ScalarLowering};
use crate::diagnostic::Result;
use crate::mir::class::{RegisterBank, RegisterClass};
use crate::mir::function::{InstrId, MachineFunction};
use crate::mir::instruction::{MachineOperand, RegisterName};

const EXEC: MachineOperand = MachineOperand::read(RegisterName::Physical("exec"));
const READS_SCC: MachineOperand = MachineOperand::flagged("implicit ", RegisterName::Physical(SCC), false);
const WRITES_SCC: MachineOperand = MachineOperand::flagged("implicit-def ", RegisterName::Physical(SCC), true);
const CLOBBERS_SCC: MachineOperand = MachineOperand::flagged("implicit-def dead ", RegisterName::Physical(SCC), true);

/// Returns how many instructions were split into halves.
pub(super) fn apply(function: &mut MachineFunction, plan: &MovePlan) -> Result<u64> {
    let emitter = ValuEmitter { function, out: Vec::new(), location: None };
    let mut rewriter = Rewriter { emitter, plan, mask: None, is_in_scc: true, split: 0 };
    let mut endings = rewriter.convert_phi_operands()?;
    for index in 0..rewriter.emitter.function.blocks.len() {
        let function = &mut *rewriter.emitter.function;
        let insts = std::mem::take(&mut function.blocks[index].insts);
        let number = function.blocks[index].number;
        let is_blank = |&&inst: &&InstrId| {
            function.insts[inst].line.trim_ascii().is_empty() && function.insts[inst].opcode.is_empty()
        };
        let end = insts.iter().position(|&inst| table::is_terminator(function.insts[inst].opcode));
        let (body, branches) =
            insts.split_at(end.unwrap_or(insts.len() - insts.iter().rev().take_while(is_blank).count()));
        rewriter.mask = None;
        rewriter.is_in_scc = true;
        body.iter().try_for_each(|&inst| rewriter.instruction(inst))?;
        rewriter.emitter.out.extend(endings.remove(&number).unwrap_or_default());
        branches.iter().try_for_each(|&inst| rewriter.instruction(inst))?;
        rewriter.emitter.function.blocks[index].insts = std::mem::take(&mut rewriter.emitter.out);
    }
    Ok(rewriter.split)
}

struct Rewriter<'a, 's> {
    emitter: ValuEmitter<'a, 's>,
    plan: &'a MovePlan,
    /// The current condition as a lane mask, if there is one.
    mask: Option<MachineOperand<'s>>,
    /// Whether SCC holds the current condition. If it does not, `mask` does.
    is_in_scc: bool,
    split: u64,
}

impl<'s> Rewriter<'_, 's> {
    /// Returns the instructions to add before the branches of each block, by the block's number.
    fn convert_phi_operands(&mut self) -> Result<FxHashMap<u32, Vec<InstrId>>> {
        let function = &*self.emitter.function;
        let mut endings: FxHashMap<u32, Vec<InstrId>> =
            function.blocks.iter().map(|block| (block.number, Vec::new())).collect();
        for phi in function.all_insts().filter(|&inst| function.insts[inst].opcode == "PHI").collect::<Vec<_>>() {
            for index in (1..=self.emitter.function.insts[phi].sources().len()).step_by(2) {
                let number = match self.emitter.function.insts[phi].operands.get(index + 1) {
                    Some(MachineOperand::Other(block)) => {
                        block.strip_prefix("%bb.").and_then(|it| it.split('.').next()?.parse().ok())
                    }
                    _ => None,
                };
                let Some(ending) = number.and_then(|number| endings.get_mut(&number)) else {
                    return self
                        .emitter
                        .function
                        .error(phi, "each value of a PHI needs a block of this function after it");
                };
                self.convert_operand(phi, index);
                ending.append(&mut self.emitter.out);
            }
        }
        Ok(endings)
    }

    /// For an instruction that is not replaced, brings one register operand into the bank that the plan requires.
    fn convert_operand(&mut self, inst: InstrId, index: usize) {
        let function = &*self.emitter.function;
        let instruction = &function.insts[inst];
        let operand = function.insts[inst].operands[index];
        let gathers = matches!(instruction.opcode, "PHI" | "REG_SEQUENCE" | "INSERT_SUBREG");
        let converted = if self.plan.first_lanes.get(&inst).is_some_and(|indices| indices.contains(&index)) {
            self.emitter.first_lane(operand)
        } else if gathers && self.plan.moved.contains(inst) && function.bank(&operand) == RegisterBank::Scalar {
            self.emitter.in_vector(operand, function.channels(&operand))
        } else {
            return;
        };
        self.set_operand(inst, index, converted);
    }

    fn set_operand(&mut self, inst: InstrId, index: usize, mut operand: MachineOperand<'s>) {
        let instruction = &mut self.emitter.function.insts[inst];
        if let (MachineOperand::Register(new), Some(old)) = (&mut operand, instruction.operands[index].register()) {
            new.suffix = if old.suffix.contains("tied-def") { old.suffix } else { "" };
        }
        instruction.operands[index] = operand;
        instruction.line = "";
    }

    fn instruction(&mut self, inst: InstrId) -> Result<()> {
        let instruction = &self.emitter.function.insts[inst];
        let opcode = instruction.opcode;
        let is_moved = self.plan.moved.contains(inst);
        self.emitter.location = instruction.location();
        if opcode != "PHI" && (is_moved || self.plan.first_lanes.contains_key(&inst)) {
            (instruction.results..instruction.operands.len()).for_each(|index| self.convert_operand(inst, index));
        }
        if is_moved && let Some(entry) = table::entry(opcode) {
            return self.lower(inst, entry);
        }
        let instruction = &self.emitter.function.insts[inst];
        let reads = reads_scc(instruction);
        let writes = writes_scc(instruction);
        match (opcode, &instruction.operands[..instruction.results], instruction.sources()) {
            ("COPY", _, &[source]) if writes && !reads => self.copy_to_scc(inst, source),
            ("COPY", &[result], _) if reads && self.emitter.function.channels(&result) != 1 => {
                let mask = self.condition();
                self.emitter.push(["COPY", ""], &[result], &[mask]);
            }
            (_, _, &[target])
                if reads
                    && !self.is_in_scc
                    && let Some(branch) = table::vector_branch(opcode) =>
            {
                let vcc = RegisterName::Physical("vcc");
                let mask = self.condition();
                self.emitter.push(["S_AND_B64", ""], &[MachineOperand::written(vcc)], &[EXEC, mask, CLOBBERS_SCC]);
                self.emitter.push([branch, ""], &[], &[target, MachineOperand::flagged("implicit ", vcc, false)]);
            }
            _ => self.keep(inst, reads, writes),
        }
        Ok(())
    }

    fn keep(&mut self, inst: InstrId, reads_scc: bool, writes_scc: bool) {
        if reads_scc {
            self.restore_scc();
        }
        let instruction = &self.emitter.function.insts[inst];
        // Both sources are scalar, and `$m0` is the only scalar register that does not occupy the constant bus.
        if let ("V_WRITELANE_B32", 1, &[MachineOperand::Register(_), lane, _]) =
            (instruction.opcode, instruction.results, instruction.sources())
            && lane.virtual_register().is_some()
        {
            self.emitter.push(["COPY", ""], &[MachineOperand::written(RegisterName::Physical("m0"))], &[lane]);
            self.set_operand(inst, 2, MachineOperand::read(RegisterName::Physical("m0")));
        }
        self.emitter.out.push(inst);
        if writes_scc {
            self.mask = None;
            self.is_in_scc = true;
        }
    }

    /// `$scc = COPY mask` tests whether the mask is set in the active lanes.
    fn copy_to_scc(&mut self, inst: InstrId, source: MachineOperand<'s>) {
        if self.emitter.function.channels(&source) == 1 {
            self.mask = None;
            self.is_in_scc = true;
            return self.emitter.push(["S_CMP_LG_U32", ""], &[], &[source, MachineOperand::Immediate(0), WRITES_SCC]);
        }
        let is_plain =
            source.virtual_register().is_some() && self.emitter.function.bank(&source) == RegisterBank::Scalar;
        self.mask = Some(if is_plain { source } else { self.emitter.lane_mask(source) });
        self.is_in_scc = false;
        let readers = self.plan.scc_readers.get(&inst);
        if !readers.is_some_and(|readers| readers.iter().all(|&reader| self.plan.moved.contains(reader))) {
            self.restore_scc();
        }
    }

    fn restore_scc(&mut self) {
        if !self.is_in_scc
            && let Some(mask) = self.mask
        {
            self.emitter.define(["S_AND_B64", ""], RegisterClass::LANE_MASK, &[mask, EXEC, WRITES_SCC]);
            self.is_in_scc = true;
        }
    }

    /// Returns the current condition as a lane mask.
    fn condition(&mut self) -> MachineOperand<'s> {
        *self.mask.get_or_insert_with(|| {
            let operands = [MachineOperand::Immediate(-1), MachineOperand::Immediate(0), READS_SCC];
            self.emitter.define(["S_CSELECT_B64", ""], RegisterClass::LANE_MASK, &operands)
        })
    }

    fn lower(&mut self, inst: InstrId, entry: &ScalarLowering) -> Result<()> {
        let instruction = &self.emitter.function.insts[inst];
        let results = instruction.operands[..instruction.results].to_vec();
        let mut sources = instruction.sources().to_vec();
        let opcode = instruction.opcode;
        let writes = writes_scc(instruction);
        if reads_condition(entry) {
            sources.push(self.condition());
        }
        let Some(lowered) = self.emitter.lower(entry, &sources) else {
            return self
                .emitter
                .function
                .error(inst, format!("{opcode} can move to the vector ALU only with a constant field"));
        };
        self.split += u64::from(lowered.is_split);
        if writes {
            self.mask = None;
            self.is_in_scc = false;
        }
        if self.plan.scc_readers.contains_key(&inst) {
            self.mask = self.emitter.condition(entry.scc, &sources, &lowered);
            if self.mask.is_none() {
                return self
                    .emitter
                    .function
                    .error(inst, format!("{opcode} cannot move to the vector ALU while its SCC is read"));
            }
        }
        for (result, value) in results.into_iter().zip([Some(lowered.value), lowered.mask].into_iter().flatten()) {
            self.emitter.assign(result, value);
        }
        Ok(())
    }
}
