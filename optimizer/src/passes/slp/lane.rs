//! What one lane of a planned vector holds.

use cranelift_entity::EntityRef;
use smallvec::SmallVec;

use crate::ir::{Constant, Function, Inst, Opcode, Value, ValueKind};
use crate::target::Variant;

/// The most lanes of a vector that is read or built. A set of lanes fits a `u64`.
pub(super) const MAX_LANES: usize = 64;

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub(super) enum Lane {
    /// Something that has to be in a register first: a result, a parameter or an address.
    Value(Value),
    /// Sign-extended from the element's width.
    Int(i64),
    /// Another constant of the function: a float, `null`, `undef` or `poison`.
    Literal(Value),
    /// A float that the function may not have.
    Float(Unit),
    /// Nothing reads it.
    Any,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub(super) enum Unit {
    Zero,
    NegativeZero,
    One,
}

pub(super) type Lanes = SmallVec<[Lane; 4]>;

/// For each lane of a result, the lane of a source that it takes, or [`UNUSED`].
pub(super) type Mask = SmallVec<[i8; 16]>;
pub(super) const UNUSED: i8 = -1;

impl Lane {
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

    /// The vector and the index that an `extractelement` reads it from.
    pub fn extracted_from(self, function: &Function) -> Option<(Value, i64)> {
        let extract = function.defined_by(self.value()?, Opcode::ExtractElement)?;
        Some((function.operand(extract, 0), function.as_int(function.operand(extract, 1))?))
    }

    /// A key for sorting that is the same whichever way round the function's operands are written.
    pub fn rank<'f>(self, function: &'f Function) -> (u8, i64, &'f [u8]) {
        let value = match self {
            Self::Value(value) | Self::Literal(value) => value,
            Self::Int(int) => return (7, int, &[]),
            Self::Float(unit) => return (8, unit as i64, &[]),
            Self::Any => return (9, 0, &[]),
        };
        match function.kind(value) {
            ValueKind::Result(inst) => (0, inst.index() as i64, &[]),
            ValueKind::Constant(Constant::Global(global)) => (2, global.index() as i64, &[]),
            ValueKind::Constant(Constant::Spelled(text)) => (3, 0, function.text(text)),
            ValueKind::Constant(Constant::Undef) => (4, 0, &[]),
            ValueKind::Constant(Constant::Poison) => (5, 0, &[]),
            ValueKind::Constant(_) => (6, 0, &[]),
            _ => (1, value.index() as i64, &[]),
        }
    }
}

/// The values among the lanes, each once, in their order.
pub(super) fn distinct(lanes: &[Lane]) -> Lanes {
    let is_first = |&(index, lane): &(usize, &Lane)| lane.value().is_some() && !lanes[..index].contains(lane);
    lanes.iter().enumerate().filter(is_first).map(|(_, &lane)| lane).collect()
}

/// Where in `source` each of the values among the lanes is.
pub(super) fn mask_into(lanes: &[Lane], source: &[Lane]) -> Mask {
    let find = |(index, lane): (usize, &Lane)| {
        lane.value()?;
        if source.get(index) == Some(lane) { Some(index) } else { source.iter().position(|other| other == lane) }
    };
    lanes.iter().enumerate().map(|lane| find(lane).map_or(UNUSED, |index| index as i8)).collect()
}

/// The lanes of a mask that are used, each with the lane of the source.
pub(super) fn used(mask: &[i8]) -> impl Iterator<Item = (usize, usize)> + Clone {
    mask.iter().enumerate().filter(|lane| *lane.1 != UNUSED).map(|(index, &from)| (index, from as usize))
}

/// `k`, if an integer of `width` bits is 2 to the `k` when read without a sign.
pub(super) fn log2(int: i64, width: u32) -> Option<u32> {
    let unsigned = int as u64 & (u64::MAX >> (64 - width));
    unsigned.is_power_of_two().then(|| unsigned.ilog2())
}

/// What the cost tables want to know of an operand with these lanes.
pub(super) fn variant(function: &Function, lanes: &[Lane], width: u32) -> Variant {
    let Some(first) = lanes.iter().find(|&&lane| lane != Lane::Any) else { return Variant::Plain };
    if lanes.iter().any(|lane| lane.value().is_some()) {
        return Variant::Plain;
    }
    let mut real = lanes.iter().filter(|&&lane| lane != Lane::Any);
    let is_uniform = real.clone().all(|lane| lane.rank(function) == first.rank(function));
    match (is_uniform, real.all(|lane| matches!(*lane, Lane::Int(int) if log2(int, width).is_some()))) {
        (true, true) => Variant::Power,
        (true, false) => Variant::Uniform,
        (false, true) => Variant::Powers,
        (false, false) => Variant::Constant,
    }
}
