//! The *signature* of an instruction is its opcode, predicate and types, without its operands and flags. Instructions
//! with the same signature can become one vector instruction.

use arrayvec::ArrayVec;

use super::lane::{FloatIdentity, Lane, log2};
use crate::analysis::Intrinsic;
use crate::ir::{Flags, Function, Inst, InstData, Module, Opcode, Predicate, Type};

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Signature {
    pub opcode: Opcode,
    pub predicate: Predicate,
    pub intrinsic: Option<&'static Intrinsic>,
    pub result: Type,
    /// The type of the operands of a cast or a comparison, or of the index of a `getelementptr`. For other
    /// instructions, this is the result type.
    pub input: Type,
    pub indexed: Type,
}

/// The operands and flags that one lane gives to a vector operation.
#[derive(Clone)]
pub(super) struct LaneOperands {
    pub operands: ArrayVec<Lane, 3>,
    pub flags: Flags,
}

impl Signature {
    pub fn binary(opcode: Opcode, ty: Type) -> Self {
        Self { opcode, predicate: Predicate::Eq, intrinsic: None, result: ty, input: ty, indexed: Type::VOID }
    }

    /// Returns `None` for an instruction that cannot be vectorized. That includes `freeze`, because a scalar that is
    /// kept beside its vector could choose a different value.
    pub fn of(function: &Function, module: &Module, inst: Inst) -> Option<Self> {
        use Opcode::*;
        let &InstData { opcode, predicate, ty, indexed, .. } = &function[inst];
        let signature = Self::binary(opcode, ty);
        let type_of = |index| function.ty(function.operand(inst, index));
        Some(match opcode {
            ICmp | FCmp => Self { predicate, input: type_of(0), ..signature },
            GetElementPtr if function.operand_count(inst) == 2 => Self { indexed, input: type_of(1), ..signature },
            Call => Self { intrinsic: Some(Intrinsic::called_by(function, module, inst)?), ..signature },
            _ if opcode.is_cast() => Self { input: type_of(0), ..signature },
            _ if opcode.is_binary() || matches!(opcode, FNeg | Select) => signature,
            _ => return None,
        })
    }

    pub fn operand_type(&self, index: usize) -> Type {
        match self.opcode {
            Opcode::Select if index == 0 => Type::BOOL,
            Opcode::GetElementPtr if index == 0 => self.result,
            _ => self.input,
        }
    }

    pub fn commutes(&self) -> bool {
        use Opcode::*;
        match self.opcode {
            ICmp | FCmp => self.predicate.swapped() == self.predicate,
            Call => self.intrinsic.is_some_and(|intrinsic| intrinsic.commutes),
            opcode => matches!(opcode, Add | Mul | And | Or | Xor | FAdd | FMul),
        }
    }

    /// Whether a wrong second operand in one lane makes the whole vector's behaviour undefined.
    pub fn can_trap(&self) -> bool {
        matches!(self.opcode, Opcode::UDiv | Opcode::SDiv | Opcode::URem | Opcode::SRem)
    }

    /// Whether both operations can be applied to the same vectors, so that a shuffle can blend their results.
    pub fn alternates_with(&self, other: &Self) -> bool {
        let kind = |signature: &Self| match signature.opcode {
            _ if signature.can_trap() => None,
            opcode if opcode.is_binary() => Some(Opcode::Add),
            opcode if opcode.is_cast() => Some(Opcode::BitCast),
            Opcode::Call
                if signature.commutes() && signature.intrinsic.is_some_and(|intrinsic| intrinsic.arity == 2) =>
            {
                Some(Opcode::Call)
            }
            Opcode::ICmp | Opcode::FCmp => Some(signature.opcode),
            _ => None,
        };
        kind(self).is_some() && kind(self) == kind(other) && self.input == other.input
    }

    /// Returns the second operand with which the operation returns its first operand unchanged.
    pub fn identity(&self) -> Option<Lane> {
        use Opcode::*;
        Some(match self.opcode {
            Add | Sub | Or | Xor | Shl | LShr | AShr => Lane::Int(0),
            Mul | UDiv | SDiv if self.result != Type::BOOL => Lane::Int(1),
            And => Lane::Int(-1),
            FAdd => Lane::Float(FloatIdentity::NegativeZero),
            FSub => Lane::Float(FloatIdentity::Zero),
            FMul | FDiv => Lane::Float(FloatIdentity::One),
            _ => return None,
        })
    }

    /// For a comparison, returns the comparison that gives the same result with swapped operands.
    pub fn swapped_comparison(&self) -> Option<Self> {
        match self.opcode {
            Opcode::ICmp | Opcode::FCmp => Some(Self { predicate: self.predicate.swapped(), ..*self }),
            _ => None,
        }
    }
}

/// Whether some operands let `to` compute what `from` does.
pub(super) fn is_interchange(from: Opcode, to: Opcode) -> bool {
    use Opcode::*;
    matches!((from, to), (Or | Sub, Add) | (Add, Sub) | (LShr, UDiv) | (UDiv, LShr) | (Shl, Mul) | (Mul, Shl))
}

impl LaneOperands {
    pub fn pair(first: Lane, second: Lane, flags: Flags) -> Self {
        Self { operands: ArrayVec::from_iter([first, second]), flags }
    }

    /// Reads the operands and flags of `inst`. Commutative operands are sorted, so their order in the text does not
    /// matter.
    pub fn of(function: &Function, inst: Inst, signature: &Signature) -> Self {
        let operands = function.operands(inst).skip(usize::from(signature.intrinsic.is_some()));
        let mut operands: ArrayVec<Lane, 3> = operands.map(|operand| Lane::of(function, operand)).collect();
        if signature.commutes() && operands[1].rank(function) < operands[0].rank(function) {
            operands.swap(0, 1);
        }
        Self { operands, flags: function[inst].flags }
    }

    /// Returns the operands and flags with which `to` computes the same result as `from` does with these, for integers
    /// of `width` bits.
    pub fn interchanged(&self, from: Opcode, to: Opcode, width: u32) -> Option<Self> {
        use Opcode::*;
        if !is_interchange(from, to) {
            return None;
        }
        if (from, to) == (Or, Add) && self.flags.contains(Flags::DISJOINT) {
            return Some(Self { operands: self.operands.clone(), flags: Flags::NUW | Flags::NSW });
        }
        let [other, Lane::Int(int)] = self.operands[..] else { return None };
        let minimum = i64::MIN >> (64 - width);
        let (constant, involves_minimum) = match (from, to) {
            (LShr, UDiv) | (Shl, Mul) if (0..i64::from(width)).contains(&int) => {
                let is_minimum = int == i64::from(width) - 1;
                (if is_minimum { minimum } else { 1 << int }, is_minimum)
            }
            (UDiv, LShr) | (Mul, Shl) => (log2(int, width)?.into(), int == minimum),
            (Add, Sub) | (Sub, Add) => (if int == minimum { minimum } else { -int }, int == minimum),
            _ => return None,
        };
        let mut flags = self.flags;
        // The minimum signed integer is a power of two only when it is read as unsigned, and negating it overflows.
        flags.set(Flags::NSW, self.flags.contains(Flags::NSW) && !involves_minimum);
        flags.set(Flags::NUW, self.flags.contains(Flags::NUW) && !matches!(to, Add | Sub));
        Some(Self::pair(other, Lane::Int(constant), flags))
    }
}
