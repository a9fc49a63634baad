//! Checks the types of each instruction's operands.

use rustc_hash::FxHashSet;

use super::check::{Check, require};
use crate::ir::{Constant, DerivedType, Function, Inst, Opcode, Type, Types, ValueKind};

#[inline]
pub(super) fn check(function: &Function, types: &Types, inst: Inst) -> Check {
    use Opcode::*;
    let opcode = function[inst].opcode;
    let result = function[inst].ty;
    let operand = |index| function.ty(function.operand(inst, index));
    let is_vector = |ty| types.lanes(ty).is_some();
    match opcode {
        CmpXchg => require(
            operand(0).is_pointer() && operand(1) == operand(2),
            "expected a pointer and two values of one type",
        ),
        Alloca => {
            require(function.operands(inst).all(|count| function.ty(count).is_int()), "the count must be an integer")
        }
        Load | AtomicRmw | IndirectBr => require(operand(0).is_pointer(), "the address must be a pointer"),
        Store => require(operand(1).is_pointer(), "the address must be a pointer"),
        GetElementPtr => get_element_ptr(function, types, inst),
        Br => require(function.operand_count(inst) == 1 || operand(0) == Type::BOOL, "the condition must be an i1"),
        Switch => switch(function, inst),
        Ret => {
            let returned = function.operands(inst).next().map_or(Type::VOID, |value| function.ty(value));
            require(returned == function.result_type, "the returned value does not have the function's result type")
        }
        Phi => require(result != Type::TOKEN, "a token cannot pass through a phi"),
        ICmp => {
            let compared = types.scalar(operand(0));
            require(
                operand(0) == operand(1) && (compared.is_int() || compared.is_pointer()),
                "icmp takes integers or pointers",
            )
        }
        FCmp => require(operand(0) == operand(1) && types.scalar(operand(0)).is_float(), "fcmp takes floats"),
        Select => {
            require(
                operand(0) == Type::BOOL || operand(0) == types.with_lanes_of(result, Type::BOOL),
                "the condition must be an i1",
            )?;
            require(
                operand(1) == result && operand(2) == result && result != Type::TOKEN,
                "both choices must have one type",
            )
        }
        ExtractElement => {
            require(is_vector(operand(0)) && operand(1).is_int(), "expected a vector and an integer index")
        }
        InsertElement => require(
            is_vector(result) && operand(1) == types.scalar(result) && operand(2).is_int(),
            "expected a vector, an element of it and an integer index",
        ),
        ShuffleVector => require(
            is_vector(operand(0))
                && operand(0) == operand(1)
                && is_vector(operand(2))
                && types.scalar(operand(2)) == Type::int(32),
            "expected two vectors of one type and a mask of i32",
        ),
        FAdd | FSub | FMul | FDiv | FRem | FNeg => require(
            types.scalar(result).is_float() && function.operands(inst).all(|value| function.ty(value) == result),
            "this operation takes floats of one type",
        ),
        _ if opcode.is_binary() => require(
            types.scalar(result).is_int() && operand(0) == result && operand(1) == result,
            "this operation takes integers of one type",
        ),
        _ if opcode.is_cast() => {
            require(can_cast(types, opcode, operand(0), result), "this cast cannot convert between these types")
        }
        _ => Ok(()),
    }
}

fn can_cast(types: &Types, opcode: Opcode, from_whole: Type, to_whole: Type) -> bool {
    use Opcode::*;
    let from = types.scalar(from_whole);
    let to = types.scalar(to_whole);
    let narrows = |from: Option<u32>, to: Option<u32>| to.is_some() && from > to;
    if opcode == BitCast {
        let bits = |whole, scalar: Type| {
            let (lanes, scalable) = types.lanes(whole).unwrap_or((1, false));
            (scalar.int_width().or(scalar.float_width()).map(|width| u64::from(width) * u64::from(lanes)), scalable)
        };
        let from_bits = bits(from_whole, from);
        let to_bits = bits(to_whole, to);
        let lanes = |ty| types.lanes(ty).unwrap_or((1, false));
        let is_aggregate = |ty| {
            matches!(
                types.derived(ty),
                Some(DerivedType::Array { .. } | DerivedType::Struct { .. } | DerivedType::Named(_))
            )
        };
        return match (from_bits.0, to_bits.0) {
            (Some(_), Some(_)) => from_bits == to_bits,
            _ if from.is_pointer() || to.is_pointer() => from == to && lanes(from_whole) == lanes(to_whole),
            // The sizes of target extension types are not known here.
            _ => !is_aggregate(from) && !is_aggregate(to),
        };
    }
    types.lanes(from_whole) == types.lanes(to_whole)
        && match opcode {
            Trunc => narrows(from.int_width(), to.int_width()),
            ZExt | SExt => narrows(to.int_width(), from.int_width()),
            FpTrunc => narrows(from.float_width(), to.float_width()),
            FpExt => narrows(to.float_width(), from.float_width()),
            FpToUi | FpToSi => from.is_float() && to.is_int(),
            UiToFp | SiToFp => from.is_int() && to.is_float(),
            PtrToInt | PtrToAddr => from.is_pointer() && to.is_int(),
            IntToPtr => from.is_int() && to.is_pointer(),
            _ => from.is_pointer() && to.is_pointer() && from != to,
        }
}

fn get_element_ptr(function: &Function, types: &Types, inst: Inst) -> Check {
    require(types.scalar(function[inst].ty).is_pointer(), "the base must be a pointer")?;
    let mut indexed = function[inst].indexed;
    for (position, index) in function.operands(inst).enumerate().skip(1) {
        require(types.scalar(function.ty(index)).is_int(), "an index must be an integer")?;
        let lanes = types.lanes(function.ty(index));
        require(lanes.is_none() || lanes == types.lanes(function[inst].ty), "vector operands must have one length")?;
        if position == 1 {
            continue;
        }
        indexed = match (types.derived(indexed), function.as_int(index)) {
            (Some(DerivedType::Array { element, .. } | DerivedType::Vector { element, .. }), _) => *element,
            (Some(DerivedType::Struct { .. }), Some(field)) => {
                types.member(indexed, field as u64).ok_or("the struct has no such field")?
            }
            // A vector constant selects the field, and the text of that constant is not parsed.
            (Some(DerivedType::Struct { .. }), None) if matches!(function.kind(index), ValueKind::Constant(_)) => break,
            _ => return Err("an index must select a field by a constant, or an element"),
        };
    }
    Ok(())
}

fn switch(function: &Function, inst: Inst) -> Check {
    let ty = function.ty(function.operand(inst, 0));
    require(ty.is_int(), "a switch takes an integer")?;
    let mut seen = FxHashSet::with_capacity_and_hasher(function.operand_count(inst) / 2, Default::default());
    function.cases(inst).try_for_each(|(case, _)| {
        let is_constant = matches!(function.kind(case), ValueKind::Constant(Constant::Int(_) | Constant::Spelled(_)));
        require(is_constant && function.ty(case) == ty, "a case must be a constant of the switch's type")?;
        require(seen.insert(case), "a switch has two cases for one value")
    })
}
