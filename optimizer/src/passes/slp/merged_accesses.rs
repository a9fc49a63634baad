//! Finds the narrow loads and stores that the back end merges into one access, with a byte swap if their order is
//! reversed. Most of their instructions cost nothing, so a vector cannot save them.
//!
//! A merged load is an `or` of `shl (zext (load))`. A merged store is a run of `store (trunc (lshr x))`.

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use crate::analysis::{Address, Addresses};
use crate::ir::{Function, Inst, Opcode, Value};

/// A merged access has at most 64 bits, and so at most this many parts.
const MAX_PARTS: usize = 8;

/// One narrow access, and the position of its bits in the wide value.
#[derive(Clone, Copy)]
struct Part {
    access: Inst,
    shift: i64,
    /// The extension or the truncation, and the shift if there is one.
    conversions: [Option<Inst>; 2],
}

type Parts = SmallVec<[Part; MAX_PARTS]>;

/// The instructions that cost nothing, because they are merged into others.
#[derive(Default)]
pub(super) struct MergedAccesses(FxHashSet<Inst>);

/// If `value` is shifted by a constant with one of these `opcodes`, returns its operand, the distance and the shift.
fn unshifted(function: &Function, value: Value, opcodes: &[Opcode]) -> (Value, i64, Option<Inst>) {
    let shift = function.as_inst(value).filter(|&inst| opcodes.contains(&function[inst].opcode));
    match shift.and_then(|shift| Some((shift, function.as_int(function.operand(shift, 1))?))) {
        Some((shift, distance)) => (function.operand(shift, 0), distance, Some(shift)),
        None => (value, 0, None),
    }
}

fn loaded_part(function: &Function, value: Value) -> Option<Part> {
    let (extended, shift, shifter) = unshifted(function, value, &[Opcode::Shl]);
    let extension = function.defined_by(extended, Opcode::ZExt)?;
    let load = function.defined_by(function.operand(extension, 0), Opcode::Load)?;
    // The back end merges only what nothing else uses.
    let is_private = [value, extended, function.result(load)].iter().all(|&value| function.only_user(value).is_some());
    if !is_private || !function[load].flags.is_empty() {
        return None;
    }
    Some(Part { access: load, shift, conversions: [Some(extension), shifter] })
}

/// Also returns the wide value.
fn stored_part(function: &Function, store: Inst) -> Option<(Value, Part)> {
    let truncation = function.defined_by(function.operand(store, 0), Opcode::Trunc)?;
    let (wide, shift, shifter) = unshifted(function, function.operand(truncation, 0), &[Opcode::LShr, Opcode::AShr]);
    Some((wide, Part { access: store, shift, conversions: [Some(truncation), shifter] }))
}

impl MergedAccesses {
    pub fn contains(&self, inst: Inst) -> bool {
        self.0.contains(&inst)
    }

    /// Notes the load that ends in the `or` `root`, if there is one.
    pub fn add_load(&mut self, function: &Function, addresses: &mut Addresses, root: Inst) {
        let mut parts = Parts::new();
        let mut inner_ors = SmallVec::<[Inst; MAX_PARTS]>::new();
        let mut work = SmallVec::<[Value; MAX_PARTS]>::from_iter(function.operands(root));
        while let Some(value) = work.pop() {
            match function.defined_by(value, Opcode::Or) {
                Some(or) if function.only_user(value).is_some() && inner_ors.len() + 2 < MAX_PARTS => {
                    inner_ors.push(or);
                    work.extend(function.operands(or));
                }
                _ => {
                    let Some(part) = loaded_part(function, value) else { return };
                    parts.push(part);
                }
            }
        }
        if let Some(is_swapped) = self.merge(function, addresses, &mut parts) {
            // If there is a byte swap, the root stands for it.
            self.0.extend(inner_ors.into_iter().chain(if is_swapped { None } else { Some(root) }));
        }
    }

    /// Notes the merged stores in a run of consecutive stores.
    pub fn add_stores(&mut self, function: &Function, addresses: &mut Addresses, mut run: &[Inst]) {
        while let [first, ..] = *run {
            let mut parts = Parts::new();
            if let Some((wide, _)) = stored_part(function, first) {
                let stored = run.iter().take(MAX_PARTS).map_while(|&store| stored_part(function, store));
                parts.extend(stored.take_while(|(other, _)| *other == wide).map(|(_, part)| part));
            }
            run = &run[parts.len().max(1)..];
            self.merge(function, addresses, &mut parts);
        }
    }

    /// If the parts make up one access, notes all their instructions but one access, and returns whether the order of the
    /// parts is reversed.
    fn merge(&mut self, function: &Function, addresses: &mut Addresses, parts: &mut Parts) -> Option<bool> {
        if parts.len() < 2 || !parts.len().is_power_of_two() {
            return None;
        }
        parts.sort_unstable_by_key(|part| part.shift);
        let lowest = parts[0];
        let ty = function.accessed_type(lowest.access);
        let bits = i64::from(ty.int_width().filter(|&bits| bits % 8 == 0 && bits as usize * parts.len() <= 64)?);
        let start = addresses.of_access(function, lowest.access);
        let mut lie_at_steps_of = |step: i64| {
            parts.iter().zip(0..).all(|(part, index)| {
                let expected = Address { offset: start.offset.wrapping_add(index * step), ..start };
                part.shift.wrapping_sub(lowest.shift) == index * bits
                    && function.accessed_type(part.access) == ty
                    && function.block_of(part.access) == function.block_of(lowest.access)
                    && addresses.of_access(function, part.access) == expected
            })
        };
        let is_swapped = !lie_at_steps_of(bits / 8);
        if is_swapped && (bits != 8 || !lie_at_steps_of(-1)) {
            return None;
        }
        self.0.extend(parts[1..].iter().map(|part| part.access));
        self.0.extend(parts.iter().flat_map(|part| part.conversions).flatten());
        Some(is_swapped)
    }
}
