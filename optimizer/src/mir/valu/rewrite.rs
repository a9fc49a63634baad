//! Rebuilds each block by the plan, keeping track of where the condition that was in SCC now is.

use rustc_hash::FxHashMap;

use super::emit::Emitter;
use super::lower::reads_condition;
use super::plan::{Plan, SCC, reads_scc, writes_scc};
use super::table::{self, Entry};
use crate::diagnostic::Result;
use crate::mir::class::{Bank, Class};
use crate::mir::function::{Function, Inst};
use crate::mir::instruction::{Name, Operand};

const EXEC: Operand = Operand::read(Name::Physical("exec"));
const READS_SCC: Operand = Operand::flagged("implicit ", Name::Physical(SCC), false);
const WRITES_SCC: Operand = Operand::flagged("implicit-def ", Name::Physical(SCC), true);
const CLOBBERS_SCC: Operand = Operand::flagged("implicit-def dead ", Name::Physical(SCC), true);

/// Returns how many instructions were split into halves.
pub(super) fn apply(function: &mut Function, plan: &Plan) -> Result<u64> {
    let emitter = Emitter { function, out: Vec::new(), location: None };
    let mut rewriter = Rewriter { emitter, plan, mask: None, is_in_scc: true, split: 0 };
    let mut endings = rewriter.convert_phi_operands()?;
    for index in 0..rewriter.emitter.function.blocks.len() {
        let function = &mut *rewriter.emitter.function;
        let (insts, number) = (std::mem::take(&mut function.blocks[index].insts), function.blocks[index].number);
        let is_blank = |&&inst: &&Inst| {
            function.insts[inst].line.trim_ascii().is_empty() && function.insts[inst].opcode.is_empty()
        };
        let end = insts.iter().position(|&inst| table::is_terminator(function.insts[inst].opcode));
        let (body, branches) =
            insts.split_at(end.unwrap_or(insts.len() - insts.iter().rev().take_while(is_blank).count()));
        (rewriter.mask, rewriter.is_in_scc) = (None, true);
        body.iter().try_for_each(|&inst| rewriter.instruction(inst))?;
        rewriter.emitter.out.extend(endings.remove(&number).unwrap_or_default());
        branches.iter().try_for_each(|&inst| rewriter.instruction(inst))?;
        rewriter.emitter.function.blocks[index].insts = std::mem::take(&mut rewriter.emitter.out);
    }
    Ok(rewriter.split)
}

struct Rewriter<'a, 's> {
    emitter: Emitter<'a, 's>,
    plan: &'a Plan,
    /// The current condition as a lane mask, if there is one, and whether SCC has it. At least one of them does.
    mask: Option<Operand<'s>>,
    is_in_scc: bool,
    split: u64,
}

impl<'s> Rewriter<'_, 's> {
    /// Returns, by block's number, the instructions to add before its branches.
    fn convert_phi_operands(&mut self) -> Result<FxHashMap<u32, Vec<Inst>>> {
        let function = &*self.emitter.function;
        let mut endings: FxHashMap<u32, Vec<Inst>> =
            function.blocks.iter().map(|block| (block.number, Vec::new())).collect();
        for phi in function.all_insts().filter(|&inst| function.insts[inst].opcode == "PHI").collect::<Vec<_>>() {
            for index in (1..=self.emitter.function.insts[phi].sources().len()).step_by(2) {
                let number = match self.emitter.function.insts[phi].operands.get(index + 1) {
                    Some(Operand::Other(block)) => {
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

    /// Brings a register operand of an instruction that stays into the bank that the plan wants it in.
    fn convert_operand(&mut self, inst: Inst, index: usize) {
        let function = &*self.emitter.function;
        let (instruction, operand) = (&function.insts[inst], function.insts[inst].operands[index]);
        let gathers = matches!(instruction.opcode, "PHI" | "REG_SEQUENCE" | "INSERT_SUBREG");
        let converted = if self.plan.first_lanes.get(&inst).is_some_and(|indices| indices.contains(&index)) {
            self.emitter.first_lane(operand)
        } else if gathers && self.plan.moved.contains(inst) && function.bank(&operand) == Bank::Scalar {
            self.emitter.in_vector(operand, function.channels(&operand))
        } else {
            return;
        };
        self.set_operand(inst, index, converted);
    }

    fn set_operand(&mut self, inst: Inst, index: usize, mut operand: Operand<'s>) {
        let instruction = &mut self.emitter.function.insts[inst];
        if let (Operand::Register(new), Some(old)) = (&mut operand, instruction.operands[index].register()) {
            new.suffix = if old.suffix.contains("tied-def") { old.suffix } else { "" };
        }
        (instruction.operands[index], instruction.line) = (operand, "");
    }

    fn instruction(&mut self, inst: Inst) -> Result<()> {
        let instruction = &self.emitter.function.insts[inst];
        let (opcode, is_moved) = (instruction.opcode, self.plan.moved.contains(inst));
        self.emitter.location = instruction.location();
        if opcode != "PHI" && (is_moved || self.plan.first_lanes.contains_key(&inst)) {
            (instruction.results..instruction.operands.len()).for_each(|index| self.convert_operand(inst, index));
        }
        if let Some(entry) = is_moved.then(|| table::entry(opcode)).flatten() {
            return self.lower(inst, entry);
        }
        let instruction = &self.emitter.function.insts[inst];
        let (reads, writes) = (reads_scc(instruction), writes_scc(instruction));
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
                let (vcc, mask) = (Name::Physical("vcc"), self.condition());
                self.emitter.push(["S_AND_B64", ""], &[Operand::written(vcc)], &[EXEC, mask, CLOBBERS_SCC]);
                self.emitter.push([branch, ""], &[], &[target, Operand::flagged("implicit ", vcc, false)]);
            }
            _ => self.keep(inst, reads, writes),
        }
        Ok(())
    }

    fn keep(&mut self, inst: Inst, reads_scc: bool, writes_scc: bool) {
        if reads_scc {
            self.restore_scc();
        }
        let instruction = &self.emitter.function.insts[inst];
        // Both sources are scalar, and only `$m0` does not take the constant bus.
        if let ("V_WRITELANE_B32", 1, &[Operand::Register(_), lane, _]) =
            (instruction.opcode, instruction.results, instruction.sources())
            && lane.virtual_register().is_some()
        {
            self.emitter.push(["COPY", ""], &[Operand::written(Name::Physical("m0"))], &[lane]);
            self.set_operand(inst, 2, Operand::read(Name::Physical("m0")));
        }
        self.emitter.out.push(inst);
        if writes_scc {
            (self.mask, self.is_in_scc) = (None, true);
        }
    }

    /// `$scc = COPY mask` asks whether the mask is set in the active lanes.
    fn copy_to_scc(&mut self, inst: Inst, source: Operand<'s>) {
        if self.emitter.function.channels(&source) == 1 {
            (self.mask, self.is_in_scc) = (None, true);
            return self.emitter.push(["S_CMP_LG_U32", ""], &[], &[source, Operand::Immediate(0), WRITES_SCC]);
        }
        let is_plain = source.virtual_register().is_some() && self.emitter.function.bank(&source) == Bank::Scalar;
        (self.mask, self.is_in_scc) = (Some(if is_plain { source } else { self.emitter.lane_mask(source) }), false);
        let readers = self.plan.scc_readers.get(&inst);
        if !readers.is_some_and(|readers| readers.iter().all(|&reader| self.plan.moved.contains(reader))) {
            self.restore_scc();
        }
    }

    fn restore_scc(&mut self) {
        if let Some(mask) = self.mask.filter(|_| !self.is_in_scc) {
            self.emitter.define(["S_AND_B64", ""], Class::LANE_MASK, &[mask, EXEC, WRITES_SCC]);
            self.is_in_scc = true;
        }
    }

    /// The current condition as a lane mask.
    fn condition(&mut self) -> Operand<'s> {
        *self.mask.get_or_insert_with(|| {
            let operands = [Operand::Immediate(-1), Operand::Immediate(0), READS_SCC];
            self.emitter.define(["S_CSELECT_B64", ""], Class::LANE_MASK, &operands)
        })
    }

    fn lower(&mut self, inst: Inst, entry: &Entry) -> Result<()> {
        let instruction = &self.emitter.function.insts[inst];
        let (results, mut sources) =
            (instruction.operands[..instruction.results].to_vec(), instruction.sources().to_vec());
        let (opcode, writes) = (instruction.opcode, writes_scc(instruction));
        sources.extend(reads_condition(entry).then(|| self.condition()));
        let Some(lowered) = self.emitter.lower(entry, &sources) else {
            return self
                .emitter
                .function
                .error(inst, format!("{opcode} can move to the vector ALU only with a constant field"));
        };
        self.split += u64::from(lowered.is_split);
        if writes {
            (self.mask, self.is_in_scc) = (None, false);
        }
        if self.plan.scc_readers.contains_key(&inst) {
            self.mask = self.emitter.condition(entry.4, &sources, &lowered);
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
