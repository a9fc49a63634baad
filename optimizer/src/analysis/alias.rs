//! Decides whether two instructions of one block may be reordered.

use super::alias_metadata::AliasMetadata;
use super::underlying_objects::{UnderlyingObject, UnderlyingObjects};
use super::{Addresses, Effect};
use crate::ir::{Attributes, Function, Inst, Module};

/// An instruction, with its effect on memory.
#[derive(Clone, Copy)]
pub(crate) struct Access {
    pub inst: Inst,
    pub effect: Effect,
}

pub(crate) struct Aliasing<'m, 's> {
    module: &'m Module<'s>,
    pub addresses: Addresses<'m, 's>,
    objects: UnderlyingObjects,
    metadata: AliasMetadata,
}

impl<'m, 's> Aliasing<'m, 's> {
    pub fn new(module: &'m Module<'s>, addresses: Addresses<'m, 's>) -> Self {
        Self { module, addresses, objects: UnderlyingObjects::default(), metadata: AliasMetadata::default() }
    }

    /// Whether the effects of `a` and `b` forbid reordering them. This does not check whether one uses the other.
    pub fn must_keep_order(&mut self, function: &Function, a: Access, b: Access) -> bool {
        use Effect::*;
        match (a.effect, b.effect) {
            (None, _) | (_, None) => false,
            (Unknown, _) | (_, Unknown) => true,
            (NotSpeculatable, _) | (_, NotSpeculatable) | (Read, Read) => false,
            _ => self.may_overlap(function, a, b),
        }
    }

    fn may_overlap(&mut self, function: &Function, a: Access, b: Access) -> bool {
        let [first, second] = [a.inst, b.inst].map(|access| self.addresses.of_access(function, access));
        let are_sized = a.effect != Effect::Lifetime && b.effect != Effect::Lifetime;
        if first.base == second.base {
            let layout = &self.addresses.layout;
            let bytes = |access| layout.bits(function.accessed_type(access)).map(|bits| bits.div_ceil(8));
            // Offsets wrap at the width of the index, so the distance is checked in both directions.
            let width = layout.index_bits(function.ty(function.accessed_pointer(a.inst))).unwrap_or(64).clamp(1, 64);
            let ends_before = |access, from: i64, to: i64| {
                bytes(access).is_some_and(|bytes| bytes <= to.wrapping_sub(from) as u64 & (u64::MAX >> (64 - width)))
            };
            return !(are_sized
                && ends_before(a.inst, first.offset, second.offset)
                && ends_before(b.inst, second.offset, first.offset));
        }
        if are_sized && self.lie_in_different_columns(function, a.inst, b.inst) {
            return false;
        }
        let module = self.module;
        let [first, second] = [first, second].map(|at| self.objects.of(function, module, &mut self.addresses, at.base));
        let is_constant = |object| matches!(object, UnderlyingObject::Variable(global) if module.globals[global].attributes.contains(Attributes::CONSTANT));
        if is_constant(first) || is_constant(second) {
            return false;
        }
        self.objects.may_alias(function, module, first, second)
            && !(are_sized && self.metadata.proves_no_alias(function, module, a.inst, b.inst))
    }

    fn lie_in_different_columns(&mut self, function: &Function, first: Inst, second: Inst) -> bool {
        let [from, to] = [first, second].map(|access| function.accessed_pointer(access));
        let Some((distance, period)) = self.addresses.periodic_distance(function, from, to) else { return false };
        let fits = |access, room: u64| {
            self.addresses.layout.bits(function.accessed_type(access)).is_some_and(|bits| bits.div_ceil(8) <= room)
        };
        fits(first, distance) && fits(second, period - distance)
    }
}
