//! What an instruction does besides computing its result.

use super::intrinsics::{Intrinsic, intrinsic_name};
use crate::ir::{Function, Inst, Module, Opcode};

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Effect {
    None,
    /// It touches no memory but can be undefined, so it must not run where it would not have been reached.
    Guarded,
    /// A load that is neither volatile nor atomic.
    Read,
    /// Such a store.
    Write,
    /// It begins or ends the life of the allocation that is its last operand.
    Lifetime,
    /// It may touch any memory, be observed, or never return.
    Anything,
}

/// The starts of the names of further intrinsics that touch no memory and always return.
const HARMLESS: [&[u8]; 11] = [
    b"assume",
    b"expect.",
    b"experimental.noalias.scope.decl",
    b"vector.reduce.",
    b"sadd.with.",
    b"uadd.with.",
    b"ssub.with.",
    b"usub.with.",
    b"smul.with.",
    b"umul.with.",
    b"is.fpclass.",
];

impl Effect {
    #[inline]
    pub fn of(function: &Function, module: &Module, inst: Inst) -> Self {
        use Opcode::*;
        let data = &function[inst];
        match data.opcode {
            Load if data.flags.is_empty() => Self::Read,
            Store if data.flags.is_empty() => Self::Write,
            UDiv | SDiv | URem | SRem => Self::Guarded,
            Call => Self::of_call(function, module, inst),
            GetElementPtr | ExtractElement | InsertElement | ShuffleVector | ExtractValue | InsertValue => Self::None,
            opcode if (Add..=Phi).contains(&opcode) => Self::None,
            _ => Self::Anything,
        }
    }

    fn of_call(function: &Function, module: &Module, call: Inst) -> Self {
        let Some(name) = intrinsic_name(function, module, call) else { return Self::Anything };
        if name.starts_with(b"lifetime.") {
            Self::Lifetime
        } else if Intrinsic::called_by(function, module, call).is_some()
            || HARMLESS.iter().any(|family| name.starts_with(family))
        {
            Self::Guarded
        } else {
            Self::Anything
        }
    }

    /// Whether an instruction with this effect may be deleted once its result is unused.
    pub fn is_removable(self) -> bool {
        matches!(self, Self::None | Self::Guarded | Self::Read)
    }
}
