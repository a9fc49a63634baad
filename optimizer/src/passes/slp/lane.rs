//! What one lane of a planned vector holds.

use smallvec::SmallVec;

use crate::ir::{Constant, Function, Global, Inst, Opcode, Value, ValueKind};
use crate::target::CostVariant;

/// The most lanes that a vector may have to be read or built. A set of lanes then fits in a `u64`.
pub(super) const MAX_LANES: usize = 64;

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub(super) enum Lane {
    /// A value that has to be in a register first: a result, a parameter or an address.
    Value(Value),
    /// An integer constant, sign-extended from the element's width.
    Int(i64),
    /// Another constant of the function: a float, `null`, `undef` or `poison`.
    Literal(Value),
    /// A float constant that may not exist in the function yet.
    Float(FloatIdentity),
    /// Nothing reads this lane.
    Any,
}

/// The identity elements of the float operations.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub(super) enum FloatIdentity {
    Zero,
    NegativeZero,
    One,
}

/// The canonical order of lanes, which is the order of these variants.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Rank<'f> {
    Result(Inst),
    Parameter(Value),
    Global(Global),
    Spelled(&'f [u8]),
    Undef,
    Poison,
    OtherConstant,
    Int(i64),
    Float(FloatIdentity),
    Any,
}

pub(super) type Lanes = SmallVec<[Lane; 4]>;

/// For each lane of a result, the lane of a source that it takes, or [`UNUSED`].
pub(super) type Mask = SmallVec<[i8; 16]>;
pub(super) const UNUSED: i8 = -1;

impl Lane {
    #[inline]
    pub fn of(function: &Function, value: Value) -> Self {
        match function.kind(value) {
            ValueKind::Constant(Constant::Int(int)) => Self::Int(int),
            ValueKind::Constant(Constant::Null | Constant::Undef | Constant::Poison) => Self::Literal(value),
            ValueKind::Constant(Constant::Spelled(text))
                if function.ty(value).is_float() && !function.text(text).contains(&b'(') =>
            {
                Self::Literal(value)
            }
            _ => Self::Value(value),
        }
    }

    pub fn value(self) -> Option<Value> {
        if let Self::Value(value) = self { Some(value) } else { None }
    }

    pub fn inst(self, function: &Function) -> Option<Inst> {
        function.as_inst(self.value()?)
    }

    pub fn is_constant(self) -> bool {
        !matches!(self, Self::Value(_) | Self::Any)
    }

    /// If the lane is the result of an `extractelement`, returns that instruction's vector and index.
    #[inline]
    pub fn extracted_from(self, function: &Function) -> Option<(Value, i64)> {
        let extract = function.defined_by(self.value()?, Opcode::ExtractElement)?;
        Some((function.operand(extract, 0), function.as_int(function.operand(extract, 1))?))
    }

    /// Returns a sort key that does not depend on the order in which the function's operands are written.
    pub fn rank<'f>(self, function: &'f Function) -> Rank<'f> {
        let value = match self {
            Self::Value(value) | Self::Literal(value) => value,
            Self::Int(int) => return Rank::Int(int),
            Self::Float(identity) => return Rank::Float(identity),
            Self::Any => return Rank::Any,
        };
        match function.kind(value) {
            ValueKind::Result(inst) => Rank::Result(inst),
            ValueKind::Constant(Constant::Global(global)) => Rank::Global(global),
            ValueKind::Constant(Constant::Spelled(text)) => Rank::Spelled(function.text(text)),
            ValueKind::Constant(Constant::Undef) => Rank::Undef,
            ValueKind::Constant(Constant::Poison) => Rank::Poison,
            ValueKind::Constant(_) => Rank::OtherConstant,
            _ => Rank::Parameter(value),
        }
    }
}

/// Returns the lanes that hold a value, without repeats and in their order.
pub(super) fn distinct(lanes: &[Lane]) -> Lanes {
    let is_first = |&(index, lane): &(usize, &Lane)| lane.value().is_some() && !lanes[..index].contains(lane);
    lanes.iter().enumerate().filter(is_first).map(|(_, &lane)| lane).collect()
}

/// Returns the mask that takes each value in `lanes` from `source`.
pub(super) fn mask_into(lanes: &[Lane], source: &[Lane]) -> Mask {
    let find = |(index, lane): (usize, &Lane)| {
        lane.value()?;
        if source.get(index) == Some(lane) { Some(index) } else { source.iter().position(|other| other == lane) }
    };
    lanes.iter().enumerate().map(|lane| find(lane).map_or(UNUSED, |index| index as i8)).collect()
}

/// Returns each used lane of a mask, with the source lane that it takes.
pub(super) fn used(mask: &[i8]) -> impl Iterator<Item = (usize, usize)> + Clone {
    mask.iter().enumerate().filter(|lane| *lane.1 != UNUSED).map(|(index, &from)| (index, from as usize))
}

/// Returns `k` if the unsigned value of an integer of `width` bits is 2 to the power of `k`.
pub(super) fn log2(int: i64, width: u32) -> Option<u32> {
    let unsigned = int as u64 & (u64::MAX >> (64 - width));
    if unsigned.is_power_of_two() { Some(unsigned.ilog2()) } else { None }
}

/// Classifies an operand with these lanes for the cost tables.
pub(super) fn variant(function: &Function, lanes: &[Lane], width: u32) -> CostVariant {
    let Some(first) = lanes.iter().find(|&&lane| lane != Lane::Any) else { return CostVariant::Plain };
    if lanes.iter().any(|lane| lane.value().is_some()) {
        return CostVariant::Plain;
    }
    let mut real = lanes.iter().filter(|&&lane| lane != Lane::Any);
    let is_uniform = real.clone().all(|lane| lane.rank(function) == first.rank(function));
    match (is_uniform, real.all(|lane| matches!(*lane, Lane::Int(int) if log2(int, width).is_some()))) {
        (true, true) => CostVariant::Power,
        (true, false) => CostVariant::Uniform,
        (false, true) => CostVariant::Powers,
        (false, false) => CostVariant::Constant,
    }
}
