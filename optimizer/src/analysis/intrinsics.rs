//! The intrinsics that work on each lane of a vector independently.

use crate::ir::{Attributes, Function, Inst, Module, Opcode, Type};
use crate::target::Operation;

pub(crate) struct Intrinsic {
    /// The part of the name between `llvm.` and the type.
    pub name: &'static str,
    /// The intrinsic's row in the cost tables.
    pub cost_row: Operation,
    /// How many arguments have the result's type.
    pub arity: usize,
    /// Whether those arguments are followed by an `i1` that makes the result poison for some inputs.
    pub has_flag: bool,
    /// Whether the first two arguments can be swapped.
    pub commutes: bool,
}

const fn plain(name: &'static str, cost_row: Operation, arity: usize) -> Intrinsic {
    Intrinsic { name, cost_row, arity, has_flag: false, commutes: false }
}

const fn commuting(name: &'static str, cost_row: Operation, arity: usize) -> Intrinsic {
    Intrinsic { commutes: true, ..plain(name, cost_row, arity) }
}

const fn flagged(name: &'static str, cost_row: Operation) -> Intrinsic {
    Intrinsic { has_flag: true, ..plain(name, cost_row, 1) }
}

/// The table is sorted by name.
static INTRINSICS: [Intrinsic; 32] = {
    use Operation::*;
    [
        flagged("abs", Abs),
        plain("bitreverse", BitReverse, 1),
        plain("bswap", ByteSwap, 1),
        plain("ceil", Floor, 1),
        plain("copysign", CopySign, 2),
        flagged("ctlz", LeadingZeros),
        plain("ctpop", Population, 1),
        flagged("cttz", TrailingZeros),
        plain("fabs", FAbs, 1),
        plain("floor", Floor, 1),
        commuting("fma", Fma, 3),
        commuting("fmuladd", FMulAdd, 3),
        plain("fshl", FunnelShift, 3),
        plain("fshr", FunnelShift, 3),
        commuting("maximum", Maximum, 2),
        commuting("maxnum", MaxNum, 2),
        commuting("minimum", Maximum, 2),
        commuting("minnum", MaxNum, 2),
        plain("nearbyint", Floor, 1),
        plain("rint", Floor, 1),
        plain("round", Round, 1),
        plain("roundeven", Floor, 1),
        commuting("sadd.sat", SAddSat, 2),
        commuting("smax", SMax, 2),
        commuting("smin", SMax, 2),
        plain("sqrt", Sqrt, 1),
        plain("ssub.sat", SAddSat, 2),
        plain("trunc", Floor, 1),
        commuting("uadd.sat", UAddSat, 2),
        commuting("umax", UMax, 2),
        commuting("umin", UMax, 2),
        plain("usub.sat", USubSat, 2),
    ]
};

/// Returns the name of the intrinsic that an instruction calls, after its `@llvm.`.
#[inline]
pub(super) fn intrinsic_name<'f>(function: &'f Function, module: &Module, inst: Inst) -> Option<&'f [u8]> {
    if !function[inst].attributes.contains(Attributes::INTRINSIC) {
        return None;
    }
    function.callee_name(inst, module)?.strip_prefix(b"@llvm.")
}

impl Intrinsic {
    /// Returns the intrinsic that `inst` calls, if the call has the right arguments and no operand bundles.
    pub fn called_by(function: &Function, module: &Module, inst: Inst) -> Option<&'static Self> {
        if function[inst].opcode != Opcode::Call {
            return None;
        }
        let name = intrinsic_name(function, module, inst)?;
        let find = |name: &[u8]| INTRINSICS.binary_search_by(|each| each.name.as_bytes().cmp(name)).ok();
        let without_type = &name[..memchr::memrchr(b'.', name).unwrap_or(0)];
        let intrinsic = &INTRINSICS[find(without_type).or_else(|| find(name))?];
        let expected = std::iter::repeat_n(function[inst].ty, intrinsic.arity);
        let arguments = function.operands(inst).skip(1).map(|argument| function.ty(argument));
        let flag = std::iter::repeat_n(Type::BOOL, intrinsic.has_flag.into());
        if arguments.eq(expected.chain(flag)) { Some(intrinsic) } else { None }
    }
}

impl PartialEq for Intrinsic {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}
