//! The intrinsics that work on each lane of a vector by itself.

use crate::ir::{Function, Inst, Module, Opcode, Type};
use crate::target::Operation;

pub(crate) struct Intrinsic {
    /// Between `llvm.` and the type.
    pub name: &'static str,
    /// The row of the cost tables that prices it.
    pub priced_as: Operation,
    /// How many arguments have the result's type.
    pub arity: usize,
    /// Whether an `i1` follows them that makes some inputs poison.
    pub has_flag: bool,
    /// Whether the first two arguments can be swapped.
    pub commutes: bool,
}

const fn plain(name: &'static str, priced_as: Operation, arity: usize) -> Intrinsic {
    Intrinsic { name, priced_as, arity, has_flag: false, commutes: false }
}

const fn commuting(name: &'static str, priced_as: Operation, arity: usize) -> Intrinsic {
    Intrinsic { commutes: true, ..plain(name, priced_as, arity) }
}

const fn flagged(name: &'static str, priced_as: Operation) -> Intrinsic {
    Intrinsic { has_flag: true, ..plain(name, priced_as, 1) }
}

/// Sorted by name.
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

/// The name of the intrinsic that an instruction calls, after its `@llvm.`.
pub(super) fn intrinsic_name<'f>(function: &'f Function, module: &Module, inst: Inst) -> Option<&'f [u8]> {
    function.callee_name(inst, module)?.strip_prefix(b"@llvm.")
}

impl Intrinsic {
    /// The one that an instruction calls, with the right arguments and no operand bundles.
    pub fn called_by(function: &Function, module: &Module, inst: Inst) -> Option<&'static Self> {
        let name = intrinsic_name(function, module, inst).filter(|_| function[inst].opcode == Opcode::Call)?;
        let find = |name: &[u8]| INTRINSICS.binary_search_by(|each| each.name.as_bytes().cmp(name)).ok();
        let without_type = &name[..memchr::memrchr(b'.', name).unwrap_or(0)];
        let intrinsic = &INTRINSICS[find(without_type).or_else(|| find(name))?];
        let expected = std::iter::repeat_n(function[inst].ty, intrinsic.arity);
        let arguments = function.operands(inst).skip(1).map(|argument| function.ty(argument));
        arguments.eq(expected.chain(intrinsic.has_flag.then_some(Type::BOOL))).then_some(intrinsic)
    }
}

impl PartialEq for Intrinsic {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}
