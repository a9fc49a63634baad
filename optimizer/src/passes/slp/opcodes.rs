//! Chooses the opcodes with which a bundle can become one vector operation, or two alternating operations.

use smallvec::SmallVec;

use super::builder::TreeBuilder;
use super::lane::Lane;
use super::signature::{LaneOperands, Signature, is_interchange};
use super::tree::VectorOp;
use crate::ir::{Attributes, Block, Flags, Inst, Opcode, Type};

/// A bundle with more signatures than this is not worth the search.
const MAX_SIGNATURES: usize = 4;

/// The main operation of a bundle, an alternate operation if there is one, and the operands of each lane.
pub(super) struct OpcodeChoice {
    pub ops: SmallVec<[VectorOp; 2]>,
    /// For each lane, its operands and whether the first two may be swapped. A lane that nothing reads has `None`.
    pub lane_ops: Vec<Option<(LaneOperands, bool)>>,
    /// The set of copyable lanes. Each passes through the operation unchanged, because its other operand is the
    /// identity.
    pub copied: u64,
}

/// A lane's instruction, if it can be replaced.
type Member = Option<(Inst, Signature)>;

impl TreeBuilder<'_, '_, '_> {
    pub fn opcode_choices(&mut self, ty: Type, lanes: &[Lane]) -> Vec<OpcodeChoice> {
        let function = self.function;
        let module = self.state.module;
        let member =
            |lane: &Lane| lane.inst(function).and_then(|inst| Some((inst, Signature::of(function, module, inst)?)));
        let mut members = SmallVec::<[Member; 8]>::new();
        members.extend(lanes.iter().map(member));
        if members.iter().all(Option::is_none) {
            return Vec::new();
        }
        // A lane that is an operand of another lane cannot be computed by the same instruction.
        for index in 0..members.len() {
            let Some((inst, _)) = members[index] else { continue };
            for operand in function.operands(inst) {
                let feeders = lanes.iter().enumerate().filter(|(_, lane)| **lane == Lane::Value(operand));
                feeders.for_each(|(feeder, _)| members[feeder] = None);
            }
        }
        let mut signatures: SmallVec<[(Signature, Block); 4]> = SmallVec::new();
        for &(inst, signature) in members.iter().flatten() {
            if !signatures.contains(&(signature, function.block_of(inst))) {
                signatures.push((signature, function.block_of(inst)));
            }
        }
        if signatures.len() > MAX_SIGNATURES {
            return Vec::new();
        }

        self.state.could_interchange =
            self.state.could_interchange || self.could_interchange(ty, &members, &signatures);
        // Shifts come first, so that they win a tie.
        let shifts = signatures.iter().filter_map(|&(signature, block)| match signature.opcode {
            _ if !self.tree_options.interchange => None,
            Opcode::UDiv | Opcode::LShr => Some((Signature::binary(Opcode::LShr, ty), block)),
            Opcode::Mul | Opcode::Shl => Some((Signature::binary(Opcode::Shl, ty), block)),
            _ => None,
        });
        let mut singles: SmallVec<[(Signature, Block); 4]> = SmallVec::new();
        for candidate in shifts.chain(signatures.iter().copied()) {
            if !singles.contains(&candidate) {
                singles.push(candidate);
            }
        }
        let mut choices: Vec<OpcodeChoice> = singles
            .iter()
            .filter_map(|&(signature, block)| self.try_signatures(lanes, &members, &[signature], block))
            .collect();
        if choices.iter().any(|choice| choice.copied == 0) {
            choices.retain(|choice| choice.copied == 0);
        }
        if choices.iter().all(|choice| choice.copied != 0 || choice.ops[0].interchanged > 0) {
            for (index, &(first, block)) in signatures.iter().enumerate() {
                let seconds = signatures[index + 1..]
                    .iter()
                    .filter(|second| second.1 == block && first.alternates_with(&second.0));
                choices.extend(
                    seconds.filter_map(|second| self.try_signatures(lanes, &members, &[first, second.0], block)),
                );
            }
        }
        // A way that needs no copyable lanes is tried first, while nodes are left, and wins a tie.
        choices.sort_by_key(|choice| choice.copied != 0);
        choices
    }

    /// Whether an interchange could give the bundle another choice of opcodes.
    fn could_interchange(&self, ty: Type, members: &[Member], signatures: &[(Signature, Block)]) -> bool {
        let Some(width) = ty.int_width() else { return false };
        let targets = || signatures.iter().map(|(signature, _)| signature.opcode).chain([Opcode::LShr, Opcode::Shl]);
        members.iter().flatten().any(|&(inst, own)| {
            let mut others = targets().filter(|&to| is_interchange(own.opcode, to));
            others.any(|to| LaneOperands::of(self.function, inst, &own).interchanged(own.opcode, to, width).is_some())
        })
    }

    fn try_signatures(
        &self,
        lanes: &[Lane],
        members: &[Member],
        signatures: &[Signature],
        block: Block,
    ) -> Option<OpcodeChoice> {
        let ops = signatures
            .iter()
            .map(|&signature| VectorOp { signature, flags: Flags::all(), members: 0, interchanged: 0 })
            .collect();
        let mut choice = OpcodeChoice { ops, lane_ops: Vec::with_capacity(lanes.len()), copied: 0 };
        for (index, (&lane, member)) in lanes.iter().zip(members).enumerate() {
            let member = member.filter(|&(inst, _)| self.function.block_of(inst) == block);
            let matched = member.and_then(|(inst, own)| self.match_lane(inst, own, signatures));
            let lane_op = if let Some((op, lane_op, is_interchanged)) = matched {
                let op = &mut choice.ops[op];
                op.flags &= lane_op.flags;
                op.members |= 1 << index;
                op.interchanged += u32::from(is_interchanged);
                Some((lane_op, op.signature.commutes()))
            } else if lane == Lane::Any {
                None
            } else {
                let [signature] = signatures else { return None };
                let identity = signature.identity()?;
                if !self.tree_options.copyable_elements || !self.is_available(lane, block) {
                    return None;
                }
                choice.copied |= 1 << index;
                // A copied value may be a NaN, an infinity or a zero of either sign, and must come out exact.
                choice.ops[0].flags -= Flags::NNAN | Flags::NINF | Flags::NSZ | Flags::ARCP | Flags::AFN;
                Some((LaneOperands::pair(lane, identity, Flags::empty()), signature.commutes()))
            };
            choice.lane_ops.push(lane_op);
        }
        let is_useful = choice.ops.iter().all(|op| op.members != 0) && self.copies_look_useful(&choice, lanes);
        if is_useful { Some(choice) } else { None }
    }

    /// Finds the signature in `signatures` that can replace `inst`, whose own signature is `own`. Returns its index,
    /// the lane's operands for it, and whether that takes an interchange.
    fn match_lane(&self, inst: Inst, own: Signature, signatures: &[Signature]) -> Option<(usize, LaneOperands, bool)> {
        let mut lane_op = LaneOperands::of(self.function, inst, &own);
        if let Some(op) = signatures.iter().position(|&signature| signature == own) {
            return Some((op, lane_op, false));
        }
        if let Some(op) = signatures.iter().position(|&signature| Some(signature) == own.swapped_comparison()) {
            lane_op.operands.swap(0, 1);
            return Some((op, lane_op, false));
        }
        if !self.tree_options.interchange {
            return None;
        }
        let width = own.result.int_width().filter(|&width| width > 1)?;
        let interchange = |(op, signature): (usize, &Signature)| {
            Some((op, lane_op.interchanged(own.opcode, signature.opcode, width)?, true))
        };
        signatures.iter().enumerate().find_map(interchange)
    }

    /// Whether `lane` can be used in `block`, which holds another lane of the same bundle. Both blocks dominate the
    /// bundle's user, so the block that a depth-first search finds first dominates the other.
    fn is_available(&self, lane: Lane, block: Block) -> bool {
        lane.inst(self.function).is_none_or(|inst| {
            let defining_block = self.function.block_of(inst);
            let graph = &self.state.control_flow.graph;
            if defining_block == block {
                !self.function[inst].opcode.is_terminator()
            } else {
                graph.preorder_index(defining_block) < graph.preorder_index(block)
            }
        })
    }

    /// If most lanes are copyable, the operation helps only if one of its operands has the same opcode as the copied
    /// values.
    fn copies_look_useful(&self, choice: &OpcodeChoice, lanes: &[Lane]) -> bool {
        let members = choice.ops[0].members;
        let opcode = |lane: &Lane| lane.inst(self.function).map(|inst| self.function[inst].opcode);
        choice.copied.count_ones() <= members.count_ones()
            || choice.lane_ops[members.trailing_zeros() as usize].iter().flat_map(|(lane_op, _)| &lane_op.operands).any(
                |operand| {
                    let copied = &lanes[choice.copied.trailing_zeros() as usize];
                    operand == copied || (opcode(operand).is_some() && opcode(operand) == opcode(copied))
                },
            )
    }

    /// Returns the `copied` float lanes that must be blended in from the operand, because the operation could change
    /// them.
    ///
    /// Arithmetic may change the bits of a NaN and flush a subnormal. That cannot be observed if the value is already a
    /// result of arithmetic, so only the other lanes are returned. If the function flushes subnormals, all lanes are
    /// returned, because a subnormal that is left in a result may still be read as zero.
    pub fn inexact_copies(&self, lanes: &[Lane], copied: u64) -> u64 {
        use Opcode::*;
        if self.state.module.globals[self.function.global].attributes.contains(Attributes::FLUSHES_SUBNORMALS) {
            return copied;
        }
        let is_computed = |lane: Lane| {
            let opcode = lane.inst(self.function).map(|inst| self.function[inst].opcode);
            matches!(opcode, Some(FAdd | FSub | FMul | FDiv | SiToFp | UiToFp))
        };
        (0..lanes.len()).filter(|&index| !is_computed(lanes[index])).fold(0, |set, index| set | 1 << index) & copied
    }
}
