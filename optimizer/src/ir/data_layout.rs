//! The sizes, alignments and field offsets that a `target datalayout` gives to types.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{DerivedType, Type, Types};

/// The text lets named structs nest without limit. Past this depth, a type's size counts as unknown.
const MAX_DEPTH: u32 = 64;

/// The size and the alignment of a type, in bytes.
#[derive(Clone, Copy)]
pub(crate) struct SizeAndAlign {
    /// The size includes padding, so it is the distance between an array's elements.
    pub size: u64,
    pub align: u64,
}

/// One specification of the layout string, such as `i64:64` or `p1:64:64:64:32`. Sizes are in bits.
#[derive(Clone, Copy)]
struct LayoutSpec {
    letter: u8,
    /// A width or, for a pointer, an address space.
    subject: u64,
    numbers: [Option<u64>; 4],
}

/// A struct's size and alignment, and the offsets of its fields.
type StructLayout = (SizeAndAlign, Rc<[u64]>);

/// The specifications of a layout string. Later rules override earlier ones.
pub(crate) struct LayoutRules {
    rules: Vec<LayoutSpec>,
    /// The rule for the address space 0, which nearly every question is about.
    pointer: Option<LayoutSpec>,
}

pub(crate) struct DataLayout<'m, 's> {
    types: &'m Types<'s>,
    rules: &'m LayoutRules,
    structs: FxHashMap<Type, Option<StructLayout>>,
}

impl LayoutRules {
    pub fn parse(layout: &str) -> Self {
        const DEFAULTS: &str = "p:64:64-i8:8-i16:16-i32:32-i64:32";
        let rule = |part: &str| {
            let mut fields = part.get(1..)?.split(':');
            let subject = fields.next()?.split('(').next()?.trim_start_matches(char::is_alphabetic);
            let subject = if subject.is_empty() { 0 } else { subject.parse().ok()? };
            Some(LayoutSpec {
                letter: part.as_bytes()[0],
                subject,
                numbers: [(); 4].map(|()| fields.next()?.parse().ok()),
            })
        };
        let mut this =
            Self { rules: DEFAULTS.split('-').chain(layout.split('-')).filter_map(rule).collect(), pointer: None };
        this.pointer = this.find(b'p', 0).copied();
        this
    }

    fn find(&self, letter: u8, subject: u64) -> Option<&LayoutSpec> {
        self.rules.iter().rev().find(|rule| rule.letter == letter && rule.subject == subject)
    }
}

impl<'m, 's> DataLayout<'m, 's> {
    pub fn new(rules: &'m LayoutRules, types: &'m Types<'s>) -> Self {
        Self { types, rules, structs: FxHashMap::default() }
    }

    fn pointer_rule(&self, pointer: Type) -> Option<&LayoutSpec> {
        match pointer.address_space()? {
            0 => self.rules.pointer.as_ref(),
            space => self.rules.find(b'p', space.into()).or(self.rules.pointer.as_ref()),
        }
    }

    /// Returns the width in which offsets from a pointer of this type are computed.
    pub fn index_bits(&self, pointer: Type) -> Option<u64> {
        self.pointer_rule(pointer).and_then(|rule| rule.numbers[3].or(rule.numbers[0]))
    }

    /// Returns the width of a scalar or of a fixed vector, without padding.
    pub fn bits(&self, ty: Type) -> Option<u64> {
        if let Some(width) = ty.int_width().or(ty.float_width()) {
            return Some(width.into());
        }
        match self.types.derived(ty) {
            Some(&DerivedType::Vector { lanes, scalable: false, element }) => {
                self.bits(element)?.checked_mul(lanes.into())
            }
            _ => self.pointer_rule(ty)?.numbers[0],
        }
    }

    pub fn size_and_align(&mut self, ty: Type) -> Option<SizeAndAlign> {
        self.nested_size_and_align(ty, 0)
    }

    pub fn field_offset(&mut self, ty: Type, field: usize) -> Option<u64> {
        self.structure(ty, 0)?.1.get(field).copied()
    }

    fn nested_size_and_align(&mut self, ty: Type, depth: u32) -> Option<SizeAndAlign> {
        match self.types.derived(ty) {
            _ if depth > MAX_DEPTH => None,
            Some(&DerivedType::Array { len, element }) => {
                let SizeAndAlign { size, align } = self.nested_size_and_align(element, depth + 1)?;
                Some(SizeAndAlign { size: size.checked_mul(len)?, align })
            }
            Some(DerivedType::Struct { .. }) => Some(self.structure(ty, depth)?.0),
            _ => {
                let bits = self.bits(ty)?;
                let align = self.align_bits(ty, bits)?.div_ceil(8);
                Some(SizeAndAlign { size: bits.div_ceil(8).checked_next_multiple_of(align)?, align })
            }
        }
    }

    fn align_bits(&self, ty: Type, bits: u64) -> Option<u64> {
        if ty.is_pointer() {
            self.pointer_rule(ty)?.numbers[1]
        } else if ty.is_int() {
            // An integer type without a rule uses the rule of the next wider integer, or else of the widest.
            let widths = || self.rules.rules.iter().filter(|rule| rule.letter == b'i').map(|rule| rule.subject);
            self.rules.find(b'i', widths().filter(|&width| width >= bits).min().or_else(|| widths().max())?)?.numbers[0]
        } else {
            let rule = self.rules.find(if ty.is_float() { b'f' } else { b'v' }, bits);
            rule.map_or(bits.checked_next_power_of_two(), |rule| rule.numbers[0])
        }
    }

    fn structure(&mut self, ty: Type, depth: u32) -> Option<StructLayout> {
        if let Some(known) = self.structs.get(&ty) {
            return known.clone();
        }
        // This placeholder ends the recursion for a struct that contains itself.
        self.structs.insert(ty, None);
        let Some(DerivedType::Struct { packed, fields }) = self.types.derived(ty) else { return None };
        let mut size = 0_u64;
        let mut align = 1;
        let mut offsets = Vec::with_capacity(fields.len());
        for &field in fields {
            let field = self.nested_size_and_align(field, depth + 1)?;
            let field_align = if *packed { 1 } else { field.align };
            size = size.checked_next_multiple_of(field_align)?;
            offsets.push(size);
            size = size.checked_add(field.size)?;
            align = align.max(field_align);
        }
        let least =
            if *packed { 0 } else { self.rules.find(b'a', 0).and_then(|rule| rule.numbers[0]).unwrap_or(0) / 8 };
        let align = align.max(least);
        let laid_out = Some((SizeAndAlign { size: size.checked_next_multiple_of(align)?, align }, offsets.into()));
        self.structs.insert(ty, laid_out.clone());
        laid_out
    }
}
