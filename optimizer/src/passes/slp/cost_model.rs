//! What scalar and vector instructions cost on the target.

use super::lane::{Lane, MAX_LANES, used, variant};
use super::signature::Signature;
use crate::ir::{DataLayout, Function, Inst, Module, Opcode, Predicate, Type};
use crate::target::{CostVariant, Costs, Element, Operation, Target};

/// The cost of an operation that the target does not have.
pub(super) const INVALID_COST: i32 = 1 << 16;

/// Lanes above the low 128 bits of a register have their own costs for inserts and extracts.
const LOW_PART_BITS: u32 = 128;

#[derive(Clone, Copy)]
pub(super) struct CostModel {
    pub target: &'static Target,
    costs: &'static Costs,
    pointer: Option<Element>,
}

impl CostModel {
    pub fn new(target: &'static Target, layout: &DataLayout) -> Self {
        let bits = layout.bits(Type::pointer(0)).filter(|bits| [32, 64].contains(bits));
        Self { target, costs: target.costs(), pointer: bits.and_then(|bits| Element::of(Type::int(bits as u32))) }
    }

    /// Returns `None` if the pass builds no vectors of this type.
    #[inline]
    pub fn element(&self, ty: Type) -> Option<Element> {
        if ty == Type::pointer(0) { self.pointer } else { Element::of(ty) }
    }

    /// Returns the distance in bytes between two lanes in memory, if accesses of this type can be vectorized.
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

    #[inline(always)]
    pub fn of(&self, operation: Operation, variant: CostVariant, ty: Type, width: usize) -> i32 {
        let cost = self.element(ty).and_then(|element| self.costs.of(operation, variant, element, width));
        cost.unwrap_or(if width == 1 { 1 } else { INVALID_COST })
    }

    pub fn plain(&self, operation: Operation, ty: Type, width: usize) -> i32 {
        self.of(operation, CostVariant::Plain, ty, width)
    }

    /// Returns the cost of an operation with this signature. `last` describes the last operand or, for a select, the
    /// condition. `follows_load` says that the first operand is a load.
    pub fn of_operation(&self, signature: &Signature, last: CostVariant, follows_load: bool, width: usize) -> i32 {
        use Opcode::*;
        let unknown = if width == 1 { 1 } else { INVALID_COST };
        let (Some(result), Some(input)) = (self.element(signature.result), self.element(signature.input)) else {
            return unknown;
        };
        let operation = match signature.opcode {
            GetElementPtr => return if width == 1 { 0 } else { self.plain(Operation::Add, signature.result, width) },
            BitCast | PtrToInt | IntToPtr if result.bits() == input.bits() => {
                return i32::from(width == 1 && signature.result.is_float() != signature.input.is_float());
            }
            ZExt if follows_load && input != Element::I1 => Some(Operation::ZExtLoad),
            SExt if follows_load && input != Element::I1 => Some(Operation::SExtLoad),
            ICmp => Some(comparison(signature.predicate)),
            opcode => signature.intrinsic.map(|intrinsic| intrinsic.cost_row).or_else(|| operation(opcode)),
        };
        let variant = if signature.opcode.is_cast() { CostVariant::To(result) } else { last };
        operation.map_or(unknown, |operation| self.of(operation, variant, signature.input, width))
    }

    pub fn store(&self, function: &Function, ty: Type, lanes: &[Lane]) -> i32 {
        let variant = variant(function, lanes, self.bits(ty));
        access_cost(lanes.len(), |width| self.of(Operation::Store, variant, ty, width))
    }

    pub fn load(&self, ty: Type, width: usize) -> i32 {
        access_cost(width, |width| self.plain(Operation::Load, ty, width))
    }

    /// Returns the cost of an instruction that is in the function.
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
                let index = index as usize % width;
                let is_poison = Lane::of(function, operand(0)).is_constant();
                if opcode == Opcode::InsertElement {
                    self.insert(ty, width, index, is_poison)
                } else {
                    self.extract(ty, width, index)
                }
            }
            _ => Signature::of(function, module, inst).map_or(1, |signature| {
                let count = function.operand_count(inst);
                let candidates = if signature.commutes() { count - 2..count } else { count - 1..count };
                let constant = if signature.opcode == Opcode::Select {
                    None
                } else {
                    candidates.filter_map(|index| function.as_int(operand(index))).max()
                };
                let last = constant
                    .map_or(CostVariant::Plain, |int| variant(function, &[Lane::Int(int)], self.bits(signature.input)));
                self.of_operation(&signature, last, function.defined_by(operand(0), Opcode::Load).is_some(), 1)
            }),
        }
    }

    /// Returns the element type and the lane count of a vector type, if the pass can work with that type.
    pub fn vector(&self, module: &Module, ty: Type) -> Option<(Type, usize)> {
        let (lanes, is_scalable) = module.types.lanes(ty)?;
        let element = module.types.scalar(ty);
        let lanes = lanes as usize;
        if is_scalable || !(2..=MAX_LANES).contains(&lanes) || self.element(element).is_none() {
            return None;
        }
        Some((element, lanes))
    }

    /// Returns the cost of inserting or extracting lane `index`. The three operations are the table's rows for the
    /// first lane of a register, for the other lanes of its low part, and for the lanes above those.
    fn lane_access(&self, [first, low, high]: [Operation; 3], ty: Type, width: usize, index: usize) -> i32 {
        let lanes = self.register_lanes(ty);
        let operation = match index & (lanes - 1) {
            0 => first,
            index if index as u32 * self.bits(ty).max(8) < LOW_PART_BITS => low,
            _ => high,
        };
        self.plain(operation, ty, width.min(lanes))
    }

    /// `is_poison` says that the vector is all poison so far.
    pub fn insert(&self, ty: Type, width: usize, index: usize, is_poison: bool) -> i32 {
        let first = if is_poison { Operation::InsertFresh } else { Operation::InsertFirst };
        self.lane_access([first, Operation::InsertLow, Operation::InsertHigh], ty, width, index)
    }

    pub fn extract(&self, ty: Type, width: usize, index: usize) -> i32 {
        self.lane_access([Operation::ExtractFirst, Operation::ExtractLow, Operation::ExtractHigh], ty, width, index)
    }

    /// Returns the cost of a shuffle of one or two vectors that have `width` lanes each.
    pub fn shuffle(&self, ty: Type, width: usize, mask: &[i8]) -> i32 {
        let all = |holds: &dyn Fn(usize, usize) -> bool| used(mask).all(|(index, from)| holds(index, from));
        let len = mask.len();
        let has_one_source = all(&|_, from| from < width);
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

    /// Returns the cost of keeping a vector live across a call.
    pub fn spill(&self, ty: Type, width: usize) -> i32 {
        let ty = if ty == Type::BOOL { Type::int(8) } else { ty };
        if width as u32 * self.bits(ty) <= self.target.preserved_bits {
            return 0;
        }
        self.plain(Operation::Store, ty, width) + self.plain(Operation::Load, ty, width)
    }
}

/// A load or a store is made of pieces whose widths are powers of two. Each piece after the first also costs a move
/// within the register.
fn access_cost(width: usize, cost_of_piece: impl Fn(usize) -> i32) -> i32 {
    let first = 1 << width.ilog2();
    cost_of_piece(first) + if first == width { 0 } else { 1 + access_cost(width - first, cost_of_piece) }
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
