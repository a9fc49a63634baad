//! Splits pointers into a symbolic base and a constant offset, which shows whether two accesses are consecutive.
//!
//! The split relies on wrap flags, so it holds only for pointers that are not poison. The pointer of an access that is
//! executed is never poison.

use cranelift_entity::{PrimaryMap, entity_impl};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::ir::{
    Constant, DataLayout, DerivedType, Flags, Function, Global, Inst, Module, Opcode, Type, Value, ValueKind, wrapped,
};

/// One query looks through at most this many `getelementptr`s that are not yet cached.
const MAX_CHAIN: u32 = 32;
/// One query looks at most this deep into the computation of an index.
const MAX_INDEX_DEPTH: u32 = 6;
const MAX_TERMS: usize = 8;
/// Factors and constants up to this size cannot overflow while they are summed up.
const LARGEST_EXACT_NUMBER: u64 = 1 << 24;

/// A pointer plus multiples of variables.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub(crate) struct Base(u32);
entity_impl!(Base);

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub(crate) struct Address {
    pub base: Base,
    pub offset: i64,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Root {
    Value(Value),
    Global(Global),
}

/// How a variable is extended to the width of an offset.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Extension {
    /// The variable already has that width, so arithmetic on it wraps as offsets do.
    None,
    Signed,
    Unsigned,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Sum {
    root: Root,
    /// Each variable with its factor.
    terms: SmallVec<[(Value, Extension, i64); 2]>,
}

pub(crate) struct Addresses<'m, 's> {
    module: &'m Module<'s>,
    pub layout: DataLayout<'m, 's>,
    sums: PrimaryMap<Base, Sum>,
    bases: FxHashMap<Sum, Base>,
    known: FxHashMap<Value, Split>,
}

#[derive(Clone, Copy)]
struct Split {
    address: Address,
    /// Whether the sum holds for whole numbers, and not only modulo the size of the address space.
    is_exact: bool,
}

impl<'m, 's> Addresses<'m, 's> {
    pub fn new(module: &'m Module<'s>, layout: DataLayout<'m, 's>) -> Self {
        Self { module, layout, sums: PrimaryMap::new(), bases: FxHashMap::default(), known: FxHashMap::default() }
    }

    /// Returns the address of a load or a store.
    pub fn of_access(&mut self, function: &Function, access: Inst) -> Address {
        self.of(function, function.accessed_pointer(access))
    }

    pub fn of(&mut self, function: &Function, pointer: Value) -> Address {
        self.follow(function, pointer, 0).address
    }

    /// For two pointers with the same root, returns a distance and a period. `second` lies that distance after `first`,
    /// plus an unknown multiple of the period. This tells apart the columns of an array whose rows are not known.
    pub(super) fn periodic_distance(&mut self, function: &Function, first: Value, second: Value) -> Option<(u64, u64)> {
        let [first, second] = [first, second].map(|pointer| self.follow(function, pointer, 0));
        let [from, to] = [first, second].map(|split| &self.sums[split.address.base]);
        if !first.is_exact || !second.is_exact || from.root != to.root {
            return None;
        }
        let factor_in = |sum: &Sum, value, extension| {
            sum.terms.iter().find(|term| (term.0, term.1) == (value, extension)).map_or(0, |term| term.2)
        };
        let differences =
            from.terms.iter().chain(&to.terms).map(|&(value, extension, _)| {
                factor_in(from, value, extension).abs_diff(factor_in(to, value, extension))
            });
        let period = differences.fold(0, greatest_common_divisor);
        let distance = (second.address.offset - first.address.offset).checked_rem_euclid(period as i64)?;
        Some((distance as u64, period))
    }

    pub(super) fn root(&self, base: Base) -> Root {
        self.sums[base].root
    }

    fn intern(&mut self, sum: Sum, offset: i64) -> Address {
        Address { base: *self.bases.entry(sum).or_insert_with_key(|sum| self.sums.push(sum.clone())), offset }
    }

    fn follow(&mut self, function: &Function, pointer: Value, depth: u32) -> Split {
        if let Some(&split) = self.known.get(&pointer) {
            return split;
        }
        let split = self.split(function, pointer, depth).unwrap_or_else(|| {
            let root = match function.kind(pointer) {
                ValueKind::Constant(Constant::Global(global)) => Root::Global(global),
                _ => Root::Value(pointer),
            };
            Split { address: self.intern(Sum { root, terms: SmallVec::new() }, 0), is_exact: true }
        });
        self.known.insert(pointer, split);
        split
    }

    fn split(&mut self, function: &Function, pointer: Value, depth: u32) -> Option<Split> {
        let (start, indexed, indices): (Split, Type, SmallVec<[Index; 4]>) = match function.kind(pointer) {
            ValueKind::Result(inst) if depth < MAX_CHAIN && function[inst].opcode == Opcode::GetElementPtr => {
                let indices = function.operands(inst).skip(1);
                let indices = indices.map(|index| function.as_int(index).map_or(Index::Variable(index), Index::Int));
                let mut start = self.follow(function, function.operand(inst, 0), depth + 1);
                start.is_exact &= function[inst].flags.intersects(Flags::INBOUNDS | Flags::NUSW);
                (start, function[inst].indexed, indices.collect())
            }
            ValueKind::Result(inst) if depth < MAX_CHAIN && function[inst].opcode == Opcode::BitCast => {
                let source = function.operand(inst, 0);
                return if function.ty(source).is_pointer() {
                    Some(self.follow(function, source, depth + 1))
                } else {
                    None
                };
            }
            ValueKind::Constant(Constant::Spelled(text)) => {
                let (indexed, global, indices) = crate::text::constant_element_pointer(self.module, text)?;
                let address = self.intern(Sum { root: Root::Global(global), terms: SmallVec::new() }, 0);
                (Split { address, is_exact: false }, indexed, indices.into_iter().map(Index::Int).collect())
            }
            _ => return None,
        };
        let bits = self.layout.index_bits(function.ty(pointer)).filter(|bits| (1..=64).contains(bits))? as u32;
        let is_exact = start.is_exact && bits == 64;
        let mut offset = Offset { function, bits, constant: start.address.offset, terms: SmallVec::new(), is_exact };
        self.add_indices(&mut offset, indexed, &indices)?;
        let constant = offset.wrap(offset.constant);
        offset.stay_exact_if_small(constant);
        if offset.terms.is_empty() {
            return Some(Split { address: Address { offset: constant, ..start.address }, is_exact: offset.is_exact });
        }
        let Sum { root, terms } = &self.sums[start.address.base];
        terms.iter().for_each(|&(value, extension, factor)| offset.add_term(value, extension, factor));
        offset.terms.retain(|term| term.2 != 0);
        offset.terms.sort_unstable();
        if offset.terms.len() > MAX_TERMS {
            return None;
        }
        let address = self.intern(Sum { root: *root, terms: offset.terms }, constant);
        Some(Split { address, is_exact: offset.is_exact })
    }

    fn add_indices(&mut self, offset: &mut Offset, mut ty: Type, indices: &[Index]) -> Option<()> {
        for (position, &index) in indices.iter().enumerate() {
            match (self.module.types.derived(ty), index) {
                _ if position == 0 => {}
                (Some(&DerivedType::Array { element, .. }), _) => ty = element,
                (Some(DerivedType::Struct { fields, .. }), Index::Int(field)) => {
                    let bytes = self.layout.field_offset(ty, field.try_into().ok()?)?;
                    offset.add_constant(bytes as i64, 1);
                    ty = fields[field as usize];
                    continue;
                }
                _ => return None,
            }
            let stride = if ty == Type::int(8) { 1 } else { self.layout.size_and_align(ty)?.size as i64 };
            match index {
                Index::Int(int) => offset.add_constant(int, stride),
                Index::Variable(value) => {
                    let width = offset.function.ty(value).int_width()?;
                    let is_narrow = width < offset.bits;
                    offset.is_exact &= width <= offset.bits;
                    offset.add(value, if is_narrow { Extension::Signed } else { Extension::None }, stride, 0)?;
                }
            }
        }
        Some(())
    }
}

fn greatest_common_divisor(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { greatest_common_divisor(b, a % b) }
}

#[derive(Clone, Copy)]
enum Index {
    Int(i64),
    Variable(Value),
}

/// One or two values, each with a factor.
type Parts = [Option<(Value, i64)>; 2];

/// The offset of one `getelementptr`, while it is summed up.
struct Offset<'f, 's> {
    function: &'f Function<'s>,
    bits: u32,
    constant: i64,
    terms: SmallVec<[(Value, Extension, i64); 2]>,
    is_exact: bool,
}

impl Offset<'_, '_> {
    fn stay_exact_if_small(&mut self, number: i64) {
        self.is_exact &= number.unsigned_abs() <= LARGEST_EXACT_NUMBER;
    }

    fn add_constant(&mut self, int: i64, factor: i64) {
        self.stay_exact_if_small(int);
        self.stay_exact_if_small(factor);
        self.constant = self.constant.wrapping_add(int.wrapping_mul(factor));
    }

    fn wrap(&self, number: i64) -> i64 {
        wrapped(number, self.bits)
    }

    fn add_term(&mut self, value: Value, extension: Extension, factor: i64) {
        let known = self.terms.iter().position(|term| (term.0, term.1) == (value, extension));
        let factor = factor.wrapping_add(known.map_or(0, |index| self.terms.swap_remove(index).2));
        self.stay_exact_if_small(factor);
        self.terms.push((value, extension, self.wrap(factor)));
    }

    /// Returns the extended value of an integer constant.
    fn int(&self, value: Value, extension: Extension) -> Option<i64> {
        let int = self.function.as_int(value)?;
        let width = self.function.ty(value).int_width()?;
        Some(if extension == Extension::Unsigned { int & (u64::MAX >> (64 - width)) as i64 } else { int })
    }

    /// Adds `factor` times the extended `value`. Returns `None` for `undef`, which may differ at each use.
    fn add(&mut self, value: Value, extension: Extension, factor: i64, depth: u32) -> Option<()> {
        self.stay_exact_if_small(factor);
        if let Some(int) = self.int(value, extension) {
            self.add_constant(int, factor);
            return Some(());
        }
        match self.function.kind(value) {
            ValueKind::Constant(Constant::Undef) => return None,
            ValueKind::Result(inst) if depth < MAX_INDEX_DEPTH => {
                if let Some((parts, inner)) = self.parts(inst, extension) {
                    let data = &self.function[inst];
                    self.is_exact &= inner != Extension::None || data.flags.intersects(Flags::NSW | Flags::DISJOINT);
                    return parts.into_iter().flatten().try_for_each(|(part, by)| {
                        self.stay_exact_if_small(by);
                        self.add(part, inner, factor.wrapping_mul(by), depth + 1)
                    });
                }
            }
            _ => {}
        }
        self.add_term(value, extension, factor);
        Some(())
    }

    /// Returns the scaled operands whose sum is the extended result of `inst`, and how those operands are extended.
    fn parts(&self, inst: Inst, extension: Extension) -> Option<(Parts, Extension)> {
        let function = self.function;
        let data = &self.function[inst];
        let operand = |index| function.operand(inst, index);
        if matches!(data.opcode, Opcode::SExt | Opcode::ZExt) {
            let is_signed = data.opcode == Opcode::SExt || data.flags.contains(Flags::NNEG);
            let inner = match (data.opcode, extension) {
                _ if function.ty(operand(0)).int_width()? >= self.bits => return None,
                (Opcode::SExt, Extension::Unsigned) => return None,
                // Both extensions are right for a `zext nneg`, so this picks the one that lets the search go further.
                (Opcode::ZExt, _) if self.wraps_only_signed(operand(0)) => Extension::Unsigned,
                _ if is_signed => Extension::Signed,
                _ => Extension::Unsigned,
            };
            return Some(([Some((operand(0), 1)), None], inner));
        }
        let needed = match extension {
            Extension::None => Flags::empty(),
            Extension::Signed => Flags::NSW,
            Extension::Unsigned => Flags::NUW,
        };
        let scaled = |index: usize| Some((operand(index), self.int(operand(1 - index), extension)?));
        let parts = match data.opcode {
            Opcode::Or if data.flags.contains(Flags::DISJOINT) => [Some((operand(0), 1)), Some((operand(1), 1))],
            _ if !data.flags.contains(needed) => return None,
            Opcode::Add => [Some((operand(0), 1)), Some((operand(1), 1))],
            Opcode::Sub => [Some((operand(0), 1)), Some((operand(1), -1))],
            Opcode::Mul => [Some(scaled(0).or_else(|| scaled(1))?), None],
            Opcode::Shl => {
                [Some((operand(0), 1_i64.checked_shl(function.as_int(operand(1))?.try_into().ok()?)?)), None]
            }
            _ => return None,
        };
        Some((parts, extension))
    }

    fn wraps_only_signed(&self, value: Value) -> bool {
        let flags = self.function.as_inst(value).map(|inst| self.function[inst].flags);
        flags.is_some_and(|flags| flags & (Flags::NUW | Flags::NSW) == Flags::NUW)
    }
}
