//! What an instruction does besides computing its result.

use super::intrinsics::{Intrinsic, intrinsic_name};
use crate::ir::{Function, Inst, Module, Opcode};

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Effect {
    None,
    /// The instruction touches no memory but can have undefined behaviour, so it must not be executed speculatively.
    NotSpeculatable,
    /// A load that is neither volatile nor atomic.
    Read,
    /// A store that is neither volatile nor atomic.
    Write,
    /// The instruction begins or ends the lifetime of the allocation that is its last operand.
    Lifetime,
    /// The instruction may touch any memory, have a visible effect, or never return.
    Unknown,
}

/// The name prefixes of other intrinsics that touch no memory and always return.
const WITHOUT_SIDE_EFFECTS: [&[u8]; 14] = [
    b"assume",
    b"donothing",
    b"pseudoprobe",
    b"sideeffect",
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
    #[inline(always)]
    pub fn of(function: &Function, module: &Module, inst: Inst) -> Self {
        use Opcode::*;
        let data = &function[inst];
        match data.opcode {
            Load if data.flags.is_empty() => Self::Read,
            Store if data.flags.is_empty() => Self::Write,
            UDiv | SDiv | URem | SRem => Self::NotSpeculatable,
            Call => Self::of_call(function, module, inst),
            GetElementPtr | ExtractElement | InsertElement | ShuffleVector | ExtractValue | InsertValue => Self::None,
            opcode if (Add..=Phi).contains(&opcode) => Self::None,
            _ => Self::Unknown,
        }
    }

    #[inline(never)]
    fn of_call(function: &Function, module: &Module, call: Inst) -> Self {
        let Some(name) = intrinsic_name(function, module, call) else { return Self::Unknown };
        if name.starts_with(b"lifetime.") {
            Self::Lifetime
        } else if Intrinsic::called_by(function, module, call).is_some()
            || WITHOUT_SIDE_EFFECTS.iter().any(|family| name.starts_with(family))
        {
            Self::NotSpeculatable
        } else {
            Self::Unknown
        }
    }

    /// Whether an instruction with this effect may be deleted once its result is unused.
    pub fn is_removable(self) -> bool {
        matches!(self, Self::None | Self::NotSpeculatable | Self::Read)
    }
}
