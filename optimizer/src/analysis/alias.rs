//! Whether two instructions of one block may trade places.

use super::alias_metadata::AliasMetadata;
use super::origins::{Origin, Origins};
use super::{Addresses, Effect};
use crate::ir::{Attributes, Function, Inst, Module};

pub(crate) struct Aliasing<'m, 's> {
    module: &'m Module<'s>,
    pub addresses: Addresses<'m, 's>,
    origins: Origins,
    metadata: AliasMetadata,
}

impl<'m, 's> Aliasing<'m, 's> {
    pub fn new(module: &'m Module<'s>, addresses: Addresses<'m, 's>) -> Self {
        Self { module, addresses, origins: Origins::default(), metadata: AliasMetadata::default() }
    }

    /// Whether their effects tie the two to their order. Operands are not looked at.
    pub fn must_keep_order(&mut self, function: &Function, a: (Inst, Effect), b: (Inst, Effect)) -> bool {
        use Effect::*;
        match (a.1, b.1) {
            (None, _) | (_, None) => false,
            (Anything, _) | (_, Anything) => true,
            (Guarded, _) | (_, Guarded) | (Read, Read) => false,
            _ => self.may_overlap(function, a, b),
        }
    }

    fn may_overlap(&mut self, function: &Function, a: (Inst, Effect), b: (Inst, Effect)) -> bool {
        let [first, second] = [a.0, b.0].map(|access| self.addresses.of_access(function, access));
        let are_sized = a.1 != Effect::Lifetime && b.1 != Effect::Lifetime;
        if first.base == second.base {
            let layout = &self.addresses.layout;
            let bytes = |access| layout.bits(function.accessed_type(access)).map(|bits| bits.div_ceil(8));
            // Offsets wrap at the index's width, so the distance is taken both ways round.
            let width = layout.index_bits(function.ty(function.accessed_pointer(a.0))).unwrap_or(64).clamp(1, 64);
            let ends_before = |access, from: i64, to: i64| {
                bytes(access).is_some_and(|bytes| bytes <= to.wrapping_sub(from) as u64 & (u64::MAX >> (64 - width)))
            };
            return !(are_sized
                && ends_before(a.0, first.offset, second.offset)
                && ends_before(b.0, second.offset, first.offset));
        }
        let module = self.module;
        let [first, second] = [first, second].map(|at| self.origins.of(function, module, &mut self.addresses, at.base));
        let is_constant = |origin| matches!(origin, Origin::Variable(global) if module.globals[global].attributes.contains(Attributes::CONSTANT));
        !is_constant(first)
            && !is_constant(second)
            && self.origins.may_meet(function, module, first, second)
            && !(are_sized && self.metadata.keeps_apart(function, module, a.0, b.0))
    }
}
