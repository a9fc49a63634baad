//! What an instruction does to a lane, apart from its operands and flags. Instructions of one form can be packed.

use smallvec::SmallVec;

use super::lane::{Lane, Unit, log2};
use crate::analysis::Intrinsic;
use crate::ir::{Flags, Function, Inst, InstData, Module, Opcode, Predicate, Type};

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Form {
    pub opcode: Opcode,
    pub predicate: Predicate,
    pub intrinsic: Option<&'static Intrinsic>,
    pub result: Type,
    /// The type of a cast's or a comparison's operands, or of a `getelementptr`'s index. Else the result's.
    pub input: Type,
    pub indexed: Type,
}

/// One lane's part in an operation.
#[derive(Clone)]
pub(super) struct Row {
    pub operands: SmallVec<[Lane; 3]>,
    pub flags: Flags,
}

impl Form {
    pub fn binary(opcode: Opcode, ty: Type) -> Self {
        Self { opcode, predicate: Predicate::Eq, intrinsic: None, result: ty, input: ty, indexed: Type::VOID }
    }

    /// `freeze` has none: a scalar that is kept beside its vector could choose another value.
    pub fn of(function: &Function, module: &Module, inst: Inst) -> Option<Self> {
        use Opcode::*;
        let &InstData { opcode, predicate, ty, indexed, .. } = &function[inst];
        let (form, type_of) = (Self::binary(opcode, ty), |index| function.ty(function.operand(inst, index)));
        Some(match opcode {
            ICmp | FCmp => Self { predicate, input: type_of(0), ..form },
            GetElementPtr if function.operand_count(inst) == 2 => Self { indexed, input: type_of(1), ..form },
            Call => Self { intrinsic: Some(Intrinsic::called_by(function, module, inst)?), ..form },
            _ if opcode.is_cast() => Self { input: type_of(0), ..form },
            _ if opcode.is_binary() || matches!(opcode, FNeg | Select) => form,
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

    /// Whether both can be done on the same vectors, and the results blended.
    pub fn alternates_with(&self, other: &Self) -> bool {
        let kind = |form: &Self| match form.opcode {
            _ if form.can_trap() => None,
            opcode if opcode.is_binary() => Some(Opcode::Add),
            opcode if opcode.is_cast() => Some(Opcode::BitCast),
            Opcode::Call => {
                form.commutes().then_some(Opcode::Call).filter(|_| form.intrinsic.is_some_and(|it| it.arity == 2))
            }
            opcode => matches!(opcode, Opcode::ICmp | Opcode::FCmp).then_some(opcode),
        };
        kind(self).is_some() && kind(self) == kind(other) && self.input == other.input
    }

    /// The second operand with which it returns its first.
    pub fn identity(&self) -> Option<Lane> {
        use Opcode::*;
        Some(match self.opcode {
            Add | Sub | Or | Xor | Shl | LShr | AShr => Lane::Int(0),
            Mul | UDiv | SDiv if self.result != Type::BOOL => Lane::Int(1),
            And => Lane::Int(-1),
            FAdd => Lane::Float(Unit::NegativeZero),
            FSub => Lane::Float(Unit::Zero),
            FMul | FDiv => Lane::Float(Unit::One),
            _ => return None,
        })
    }

    /// The comparison that gives the same with its operands the other way round.
    pub fn mirrored(&self) -> Option<Self> {
        let is_comparison = matches!(self.opcode, Opcode::ICmp | Opcode::FCmp);
        is_comparison.then(|| Self { predicate: self.predicate.swapped(), ..*self })
    }
}

impl Row {
    /// The instruction's own, in an order that does not depend on how commutative operands were written.
    pub fn of(function: &Function, inst: Inst, form: &Form) -> Self {
        let operands = function.operands(inst).skip(usize::from(form.intrinsic.is_some()));
        let mut operands: SmallVec<[Lane; 3]> = operands.map(|operand| Lane::of(function, operand)).collect();
        if form.commutes() && operands[1].rank(function) < operands[0].rank(function) {
            operands.swap(0, 1);
        }
        Self { operands, flags: function[inst].flags }
    }

    /// The row with which `to` computes what `from` does with this one, for integers of `width` bits.
    pub fn interchanged(&self, from: Opcode, to: Opcode, width: u32) -> Option<Self> {
        use Opcode::*;
        if (from, to) == (Or, Add) && self.flags.contains(Flags::DISJOINT) {
            return Some(Self { operands: self.operands.clone(), flags: Flags::NUW | Flags::NSW });
        }
        let [other, Lane::Int(int)] = self.operands[..] else { return None };
        let least = i64::MIN >> (64 - width);
        let (constant, involves_least) = match (from, to) {
            (LShr, UDiv) | (Shl, Mul) if (0..i64::from(width)).contains(&int) => {
                let is_least = int == i64::from(width) - 1;
                (if is_least { least } else { 1 << int }, is_least)
            }
            (UDiv, LShr) | (Mul, Shl) => (log2(int, width)?.into(), int == least),
            (Add, Sub) | (Sub, Add) => (if int == least { least } else { -int }, int == least),
            _ => return None,
        };
        let mut flags = self.flags;
        // The least integer is a power of two and its own negation only when it is read without a sign.
        flags.set(Flags::NSW, self.flags.contains(Flags::NSW) && !involves_least);
        flags.set(Flags::NUW, self.flags.contains(Flags::NUW) && !matches!(to, Add | Sub));
        Some(Self { operands: [other, Lane::Int(constant)][..].into(), flags })
    }
}
