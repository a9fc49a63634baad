//! What scalar and vector instructions cost on the target.

use super::form::Form;
use super::lane::{Lane, MAX_LANES, used, variant};
use crate::ir::{DataLayout, Function, Inst, Module, Opcode, Predicate, Type};
use crate::target::{Costs, Element, Operation, Target, Variant};

/// Stands for the cost of what the target cannot do.
pub(super) const PROHIBITIVE: i32 = 1 << 16;

#[derive(Clone, Copy)]
pub(super) struct Prices {
    pub target: &'static Target,
    costs: &'static Costs,
    pointer: Option<Element>,
}

impl Prices {
    pub fn new(target: &'static Target, layout: &DataLayout) -> Self {
        let bits = layout.bits(Type::pointer(0)).filter(|bits| [32, 64].contains(bits));
        Self { target, costs: target.costs(), pointer: bits.and_then(|bits| Element::of(Type::int(bits as u32))) }
    }

    /// `None` if no vectors are formed of this type.
    #[inline]
    pub fn element(&self, ty: Type) -> Option<Element> {
        if ty == Type::pointer(0) { self.pointer } else { Element::of(ty) }
    }

    /// The bytes from one lane to the next in memory, if accesses of this type can be packed.
    pub fn stride(&self, ty: Type) -> Option<i64> {
        self.element(ty).map(|element| i64::from(element.bits() / 8)).filter(|&bytes| bytes > 0)
    }

    pub fn bits(&self, ty: Type) -> u32 {
        self.element(ty).map_or(64, Element::bits)
    }

    /// How many lanes of this type a register has.
    pub fn register_lanes(&self, ty: Type) -> usize {
        (self.target.register_bits >> self.bits(ty).max(8).ilog2()) as usize
    }

    #[inline]
    pub fn of(&self, operation: Operation, variant: Variant, ty: Type, width: usize) -> i32 {
        let cost = self.element(ty).and_then(|element| self.costs.of(operation, variant, element, width));
        cost.unwrap_or(if width == 1 { 1 } else { PROHIBITIVE })
    }

    pub fn plain(&self, operation: Operation, ty: Type, width: usize) -> i32 {
        self.of(operation, Variant::Plain, ty, width)
    }

    /// `last` describes the last operand or, for a select, the condition. `follows_load` says that the first is loaded.
    pub fn form(&self, form: &Form, last: Variant, follows_load: bool, width: usize) -> i32 {
        use Opcode::*;
        let unknown = if width == 1 { 1 } else { PROHIBITIVE };
        let (Some(result), Some(input)) = (self.element(form.result), self.element(form.input)) else { return unknown };
        let operation = match form.opcode {
            GetElementPtr => return if width == 1 { 0 } else { self.plain(Operation::Add, form.result, width) },
            BitCast | PtrToInt | IntToPtr if result.bits() == input.bits() => {
                return i32::from(width == 1 && form.result.is_float() != form.input.is_float());
            }
            ZExt if follows_load && input != Element::I1 => Some(Operation::ZExtLoad),
            SExt if follows_load && input != Element::I1 => Some(Operation::SExtLoad),
            ICmp => Some(comparison(form.predicate)),
            opcode => form.intrinsic.map(|intrinsic| intrinsic.priced_as).or_else(|| operation(opcode)),
        };
        let variant = if form.opcode.is_cast() { Variant::To(result) } else { last };
        operation.map_or(unknown, |operation| self.of(operation, variant, form.input, width))
    }

    pub fn store(&self, function: &Function, ty: Type, lanes: &[Lane]) -> i32 {
        self.of(Operation::Store, variant(function, lanes, self.bits(ty)), ty, lanes.len())
    }

    /// The cost of an instruction of the function.
    pub fn inst(&self, function: &Function, module: &Module, inst: Inst) -> i32 {
        let operand = |index| function.operand(inst, index);
        match function[inst].opcode {
            Opcode::Phi | Opcode::GetElementPtr | Opcode::Freeze => 0,
            Opcode::Load => 1,
            Opcode::Store => self.store(function, function.ty(operand(0)), &[Lane::of(function, operand(0))]),
            opcode @ (Opcode::InsertElement | Opcode::ExtractElement) => {
                let vector = function.ty(operand(0));
                let index = function.as_int(operand(function.operand_count(inst) - 1));
                let Some(((ty, width), index)) = self.vector(module, vector).zip(index) else { return 1 };
                let (index, is_fresh) = (index as usize % width, Lane::of(function, operand(0)).is_constant());
                if opcode == Opcode::InsertElement {
                    self.insert(ty, width, index, is_fresh)
                } else {
                    self.extract(ty, width, index)
                }
            }
            _ => Form::of(function, module, inst).map_or(1, |form| {
                let count = function.operand_count(inst);
                let places = if form.commutes() { count - 2..count } else { count - 1..count };
                let constant = places
                    .rev()
                    .find_map(|index| function.as_int(operand(index)))
                    .filter(|_| form.opcode != Opcode::Select);
                let last =
                    constant.map_or(Variant::Plain, |int| variant(function, &[Lane::Int(int)], self.bits(form.input)));
                self.form(&form, last, function.defined_by(operand(0), Opcode::Load).is_some(), 1)
            }),
        }
    }

    /// The element and the lane count of a vector type that can take part.
    pub fn vector(&self, module: &Module, ty: Type) -> Option<(Type, usize)> {
        let (lanes, is_scalable) = module.types.lanes(ty)?;
        let (element, lanes) = (module.types.scalar(ty), lanes as usize);
        self.element(element).filter(|_| !is_scalable && (2..=MAX_LANES).contains(&lanes)).map(|_| (element, lanes))
    }

    /// Which of three rows prices a lane: that of a register's first, of the rest of its low 128 bits, or of those above.
    fn place(&self, rows: [Operation; 3], ty: Type, width: usize, index: usize) -> i32 {
        let lanes = self.register_lanes(ty);
        let index = index & (lanes - 1);
        let row = if index as u32 * self.bits(ty).max(8) >= 128 { 2 } else { index.min(1) };
        self.plain(rows[row], ty, width.min(lanes))
    }

    /// `is_fresh` says that the vector is all poison so far.
    pub fn insert(&self, ty: Type, width: usize, index: usize, is_fresh: bool) -> i32 {
        let first = if is_fresh { Operation::InsertFresh } else { Operation::InsertFirst };
        self.place([first, Operation::InsertLow, Operation::InsertHigh], ty, width, index)
    }

    pub fn extract(&self, ty: Type, width: usize, index: usize) -> i32 {
        self.place([Operation::ExtractFirst, Operation::ExtractLow, Operation::ExtractHigh], ty, width, index)
    }

    /// A shuffle of one or two vectors of `width` lanes.
    pub fn shuffle(&self, ty: Type, width: usize, mask: &[i8]) -> i32 {
        let all = |holds: &dyn Fn(usize, usize) -> bool| used(mask).all(|(index, from)| holds(index, from));
        let (len, has_one_source) = (mask.len(), all(&|_, from| from < width));
        let (operation, lanes) = match has_one_source {
            true if all(&|index, from| from == index) => return 0,
            true if len < width && all(&|index, from| from == index + width - len) => (Operation::Upper, width),
            true if all(&|_, from| from == 0) => (Operation::Splat, len.max(width)),
            true if len == width && all(&|index, from| from == width - 1 - index) => (Operation::Reverse, width),
            true => (Operation::Permute, len.max(width)),
            false if len == width && all(&|index, from| from % width == index) => (Operation::Blend, width),
            false if len == 2 * width && all(&|index, from| from == index) => (Operation::Concat, width),
            false => (Operation::Mix, len.max(width)),
        };
        self.plain(operation, ty, lanes)
    }

    /// What it costs to have a vector live across a call.
    pub fn spill(&self, ty: Type, width: usize) -> i32 {
        let ty = if ty == Type::BOOL { Type::int(8) } else { ty };
        if width as u32 * self.bits(ty) <= self.target.preserved_bits {
            return 0;
        }
        self.plain(Operation::Store, ty, width) + self.plain(Operation::Load, ty, width)
    }
}

fn comparison(predicate: Predicate) -> Operation {
    match predicate {
        Predicate::Eq => Operation::Equal,
        Predicate::Ne => Operation::Unequal,
        Predicate::Sgt | Predicate::Slt => Operation::Greater,
        Predicate::Sge | Predicate::Sle => Operation::GreaterOrEqual,
        Predicate::Ugt | Predicate::Ult => Operation::Above,
        _ => Operation::AboveOrEqual,
    }
}

fn operation(opcode: Opcode) -> Option<Operation> {
    macro_rules! alike {
        ($($name:ident)*) => {
            match opcode {
                $(Opcode::$name => Operation::$name,)*
                Opcode::Sub => Operation::Add,
                Opcode::Or | Opcode::Xor => Operation::And,
                Opcode::FSub => Operation::FAdd,
                _ => return None,
            }
        };
    }
    Some(alike!(Add And Mul UDiv SDiv URem SRem Shl LShr AShr FAdd FMul FDiv FNeg FCmp Select
        ZExt SExt Trunc FpToSi FpToUi SiToFp UiToFp FpExt FpTrunc))
}
