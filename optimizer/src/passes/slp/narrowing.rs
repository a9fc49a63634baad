//! Computes vectors with fewer bits in each lane, where that gives the same result and costs less. C widens bytes to
//! `int` for arithmetic, and 16 such lanes need two registers where one would do.
//!
//! A *region* is a connected set of new vector instructions of one integer type. It begins at extensions and constants,
//! and ends at truncations and comparisons. A narrowed instruction yields the low bits of its wide result. That is
//! enough for `add` or `xor`. A right shift, a minimum or a comparison also needs operands that fit the narrow type.

use super::cost_model::CostModel;
use super::lane::{Lane, variant};
use super::lowering::{NewInst, NewOperand, VectorCode};
use super::signature::Signature;
use super::value_ranges::{ValueRange, value_ranges};
use crate::ir::{Flags, Function, Opcode, Type, wrapped};
use crate::target::CostVariant;

/// `result` is the new instruction whose value replaces a seed, if there is one. Its type must stay.
pub(super) fn narrow(function: &Function, cost_model: &CostModel, code: &mut VectorCode, result: Option<usize>) {
    let has = |opcodes: [Opcode; 2]| code.new_insts.iter().any(|new_inst| opcodes.contains(&new_inst.signature.opcode));
    if !has([Opcode::ZExt, Opcode::SExt]) || !has([Opcode::Trunc, Opcode::ICmp]) {
        return;
    }
    let ranges = value_ranges(&code.new_insts);
    let mut is_seen = vec![false; code.new_insts.len()];
    for start in 0..code.new_insts.len() {
        if is_seen[start] || !matches!(code.new_insts[start].signature.opcode, Opcode::ZExt | Opcode::SExt) {
            continue;
        }
        let region = Region::around(&code.new_insts, start);
        region.members.iter().for_each(|&member| is_seen[member] = true);
        if result.is_some_and(|result| region.members.contains(&result)) {
            continue;
        }
        let narrower = Narrower { function, cost_model, new_insts: &code.new_insts, ranges: &ranges, region: &region };
        let candidates =
            [8, 16, 32].into_iter().filter(|&bits| bits < region.bits).filter_map(|bits| narrower.rewrite_region(bits));
        let cost = |changes: &Vec<(usize, NewInst)>| -> i32 {
            changes.iter().map(|(index, narrowed)| narrowed.cost - code.new_insts[*index].cost).sum()
        };
        if let Some(changes) = candidates.filter(|changes| cost(changes) < 0).min_by_key(cost) {
            changes.into_iter().for_each(|(index, narrowed)| code.new_insts[index] = narrowed);
            code.vectors.retain(|(_, index)| !region.members.contains(index));
        }
    }
}

struct Region {
    bits: u32,
    /// The instructions whose results get the narrow type.
    members: Vec<usize>,
    /// Their other users.
    ends: Vec<usize>,
}

fn changes_type(new_inst: &NewInst) -> bool {
    new_inst.signature.opcode.is_cast() || new_inst.signature.opcode == Opcode::ICmp
}

/// Returns the operands that have the type of the computation, and so leaves out a condition or a mask.
fn data_inputs(new_inst: &NewInst) -> &[NewOperand] {
    match new_inst.signature.opcode {
        Opcode::Select => &new_inst.inputs[1..],
        Opcode::ShuffleVector => &new_inst.inputs[..2],
        _ => &new_inst.inputs,
    }
}

fn used_insts(new_inst: &NewInst) -> impl Iterator<Item = usize> {
    data_inputs(new_inst)
        .iter()
        .filter_map(|input| if let NewOperand::NewInst(index) = input { Some(*index) } else { None })
}

impl Region {
    fn around(new_insts: &[NewInst], start: usize) -> Self {
        let bits = new_insts[start].signature.result.int_width().unwrap_or(0);
        let mut region = Self { bits, members: vec![start], ends: Vec::new() };
        let mut next = 0;
        while let Some(&member) = region.members.get(next) {
            next += 1;
            let mut found = Vec::new();
            if !changes_type(&new_insts[member]) {
                found.extend(used_insts(&new_insts[member]));
            }
            for (index, user) in new_insts.iter().enumerate() {
                if !used_insts(user).any(|used| used == member) {
                    continue;
                }
                if !changes_type(user) {
                    found.push(index);
                } else if !region.ends.contains(&index) {
                    region.ends.push(index);
                    found.extend(used_insts(user));
                }
            }
            for index in found {
                if !region.members.contains(&index) {
                    region.members.push(index);
                }
            }
        }
        region
    }
}

struct Narrower<'a> {
    function: &'a Function<'a>,
    cost_model: &'a CostModel,
    new_insts: &'a [NewInst],
    ranges: &'a [ValueRange],
    region: &'a Region,
}

impl Narrower<'_> {
    /// Returns each instruction of the region as it is with lanes of `bits`, or `None` if a result would change.
    fn rewrite_region(&self, bits: u32) -> Option<Vec<(usize, NewInst)>> {
        let Region { members, ends, .. } = self.region;
        if ends.iter().any(|end| members.contains(end)) {
            return None;
        }
        let members = members.iter().map(|&index| Some((index, self.rewrite_member(&self.new_insts[index], bits)?)));
        members
            .chain(ends.iter().map(|&index| Some((index, self.rewrite_end(&self.new_insts[index], bits)?))))
            .collect()
    }

    fn range(&self, input: &NewOperand) -> ValueRange {
        ValueRange::of_input(input, self.ranges, self.region.bits)
    }

    fn rewrite_member(&self, wide: &NewInst, bits: u32) -> Option<NewInst> {
        use Opcode::*;
        let ty = Type::int(bits);
        let opcode = wide.signature.opcode;
        if matches!(opcode, ZExt | SExt) {
            return Some(self.cast(wide, opcode, wide.signature.input, ty));
        }
        let range = |index: usize| self.range(&wide.inputs[index]);
        let is_short_shift = || range(1).is_within(0, i128::from(bits) - 1);
        let keeps_low_bits = match (opcode, wide.callee) {
            (Add | Sub | Mul | And | Or | Xor | Select | ShuffleVector, _) => true,
            (Shl, _) => is_short_shift(),
            (LShr, _) => is_short_shift() && range(0).fits_unsigned(bits),
            (AShr, _) => is_short_shift() && range(0).fits_signed(bits),
            (Call, Some("smin" | "smax")) => range(0).fits_signed(bits) && range(1).fits_signed(bits),
            (Call, Some("umin" | "umax")) => range(0).fits_unsigned(bits) && range(1).fits_unsigned(bits),
            _ => false,
        };
        if !keeps_low_bits {
            return None;
        }
        self.retype(wide, Signature { result: ty, input: ty, ..wide.signature })
    }

    fn rewrite_end(&self, wide: &NewInst, bits: u32) -> Option<NewInst> {
        let ty = Type::int(bits);
        // Sign extension keeps both the signed and the unsigned order.
        let fits = || wide.inputs.iter().all(|input| self.range(input).fits_signed(bits));
        match wide.signature.opcode {
            Opcode::ICmp if fits() => self.retype(wide, Signature { input: ty, ..wide.signature }),
            Opcode::Trunc if wide.signature.result.int_width()? <= bits || fits() => {
                Some(self.cast(wide, Opcode::SExt, ty, wide.signature.result))
            }
            _ => None,
        }
    }

    /// Replaces a cast. `extension` is used if `to` is wider than `from`.
    fn cast(&self, wide: &NewInst, extension: Opcode, from: Type, to: Type) -> NewInst {
        let opcode = match from.int_width().cmp(&to.int_width()) {
            std::cmp::Ordering::Less => extension,
            std::cmp::Ordering::Equal => Opcode::BitCast,
            std::cmp::Ordering::Greater => Opcode::Trunc,
        };
        let signature = Signature { input: from, ..Signature::binary(opcode, to) };
        let follows_load = used_insts(wide).any(|index| self.new_insts[index].signature.opcode == Opcode::Load);
        let cost = self.cost_model.of_operation(&signature, CostVariant::Plain, follows_load, wide.width);
        NewInst { signature, cost, flags: Flags::empty(), ..wide.clone() }
    }

    /// Returns `None` if an operand is neither a constant nor a member of the region.
    fn retype(&self, wide: &NewInst, signature: Signature) -> Option<NewInst> {
        let ty = signature.input;
        let bits = ty.int_width()?;
        let mut narrow = NewInst { signature, flags: Flags::empty(), ..wide.clone() };
        let first = usize::from(signature.opcode == Opcode::Select);
        for input in &mut narrow.inputs[first..first + data_inputs(wide).len()] {
            let low_bits = |lane: &Lane| match *lane {
                Lane::Int(int) => Some(Lane::Int(wrapped(int, bits))),
                Lane::Any => Some(Lane::Any),
                _ => None,
            };
            match input {
                NewOperand::NewInst(_) => {}
                NewOperand::Constants(_, lanes) => {
                    *input = NewOperand::Constants(ty, lanes.iter().map(low_bits).collect::<Option<_>>()?)
                }
                _ => return None,
            }
        }
        narrow.cost = match &narrow.inputs[..] {
            [source, _, NewOperand::Mask(mask)] => {
                let width = match source {
                    NewOperand::NewInst(index) => self.new_insts[*index].width,
                    NewOperand::Constants(_, lanes) => lanes.len(),
                    _ => return None,
                };
                self.cost_model.shuffle(ty, width, mask)
            }
            [.., NewOperand::Constants(_, lanes)] if signature.opcode != Opcode::Select => {
                self.cost_model.of_operation(&signature, variant(self.function, lanes, bits), false, wide.width)
            }
            _ => self.cost_model.of_operation(&signature, CostVariant::Plain, false, wide.width),
        };
        Some(narrow)
    }
}
