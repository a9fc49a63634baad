//! Types, interned for the whole module. Any thread may add one; a type's id never reaches the output.

use std::sync::{OnceLock, PoisonError, RwLock};

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Symbol;

/// The id of a type. An integer or a pointer type holds its width or address space in the id itself, so it needs no
/// table entry.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub(crate) struct Type(u32);

const KEYWORDS: [&str; 12] = [
    "void",
    "label",
    "token",
    "metadata",
    "x86_amx",
    "half",
    "bfloat",
    "float",
    "double",
    "fp128",
    "ppc_fp128",
    "x86_fp80",
];
const FIRST_FLOAT: u32 = 5;
const FLOAT_BITS: [u32; 7] = [16, 16, 32, 64, 128, 128, 80];
const INTEGER: u32 = 1 << 30;
const POINTER: u32 = 2 << 30;
const DERIVED: u32 = 3 << 30;
const PAYLOAD: u32 = INTEGER - 1;

impl Type {
    pub const VOID: Self = Self(0);
    pub const LABEL: Self = Self(1);
    pub const TOKEN: Self = Self(2);
    pub const METADATA: Self = Self(3);
    pub const FLOAT: Self = Self(FIRST_FLOAT + 2);
    pub const DOUBLE: Self = Self(FIRST_FLOAT + 3);
    pub const BOOL: Self = Self::int(1);
    pub const MAX_WIDTH: u32 = 1 << 23;
    pub const MAX_ADDRESS_SPACE: u32 = (1 << 24) - 1;

    pub const fn int(width: u32) -> Self {
        Self(INTEGER | width)
    }

    pub const fn pointer(address_space: u32) -> Self {
        Self(POINTER | address_space)
    }

    pub fn from_keyword(word: &[u8]) -> Option<Self> {
        KEYWORDS.iter().position(|keyword| keyword.as_bytes() == word).map(|index| Self(index as u32))
    }

    fn payload(self, tag: u32) -> Option<u32> {
        if self.0 & !PAYLOAD == tag { Some(self.0 & PAYLOAD) } else { None }
    }

    pub fn int_width(self) -> Option<u32> {
        self.payload(INTEGER)
    }

    pub fn float_width(self) -> Option<u32> {
        FLOAT_BITS.get(self.0.checked_sub(FIRST_FLOAT)? as usize).copied()
    }

    pub fn address_space(self) -> Option<u32> {
        self.payload(POINTER)
    }

    pub fn is_int(self) -> bool {
        self.int_width().is_some()
    }

    pub fn is_float(self) -> bool {
        self.float_width().is_some()
    }

    pub fn is_pointer(self) -> bool {
        self.address_space().is_some()
    }
}

/// A type that is made of others.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub(crate) enum DerivedType<'s> {
    Vector {
        lanes: u32,
        scalable: bool,
        element: Type,
    },
    Array {
        len: u64,
        element: Type,
    },
    Struct {
        packed: bool,
        fields: SmallVec<[Type; 6]>,
    },
    Function {
        result: Type,
        params: SmallVec<[Type; 6]>,
        variadic: bool,
    },
    /// A named struct. Its fields are set later, since it may be used before it is defined.
    Named(Symbol<'s>),
    /// `target("name", …)`, in canonical spelling.
    Target(String),
}

struct TypeEntry<'s> {
    derived: DerivedType<'s>,
    spelling: Box<[u8]>,
    body: OnceLock<Type>,
}

#[derive(Default)]
pub(crate) struct Types<'s> {
    entries: boxcar::Vec<TypeEntry<'s>>,
    index: RwLock<FxHashMap<DerivedType<'s>, Type>>,
}

impl<'s> Types<'s> {
    pub fn find(&self, derived: &DerivedType<'s>) -> Option<Type> {
        self.index.read().unwrap_or_else(PoisonError::into_inner).get(derived).copied()
    }

    pub fn intern(&self, derived: DerivedType<'s>) -> Type {
        if let Some(known) = self.find(&derived) {
            return known;
        }
        let mut index = self.index.write().unwrap_or_else(PoisonError::into_inner);
        *index.entry(derived).or_insert_with_key(|derived| {
            let entry =
                TypeEntry { derived: derived.clone(), spelling: self.spell(derived).into(), body: OnceLock::new() };
            Type(DERIVED | self.entries.push(entry) as u32)
        })
    }

    /// Makes `name` another spelling of `ty`, as `%name = type i32` does. Returns false if the name is already in use.
    pub fn add_alias(&self, name: Symbol<'s>, ty: Type) -> bool {
        self.index.write().unwrap_or_else(PoisonError::into_inner).insert(DerivedType::Named(name), ty).is_none()
    }

    /// Gives a named struct its fields, or `void` if it is opaque. Returns false if it was already defined.
    pub fn define(&self, named: Type, body: Type) -> bool {
        matches!(self.entry(named), Some(entry @ TypeEntry { derived: DerivedType::Named(_), .. }) if entry.body.set(body).is_ok())
    }

    pub fn is_defined(&self, ty: Type) -> bool {
        !matches!(self.entry(ty), Some(TypeEntry { derived: DerivedType::Named(_), body, .. }) if body.get().is_none())
    }

    #[inline]
    fn entry(&self, ty: Type) -> Option<&TypeEntry<'s>> {
        self.entries.get(ty.payload(DERIVED)? as usize)
    }

    /// Returns the structure of `ty`. For a named struct, this is the structure of its body.
    #[inline]
    pub fn derived(&self, ty: Type) -> Option<&DerivedType<'s>> {
        let entry = self.entry(ty)?;
        Some(&entry.body.get().and_then(|&body| self.entry(body)).unwrap_or(entry).derived)
    }

    /// Returns the lane count of a vector, and whether it is scalable.
    pub fn lanes(&self, ty: Type) -> Option<(u32, bool)> {
        match self.derived(ty)? {
            DerivedType::Vector { lanes, scalable, .. } => Some((*lanes, *scalable)),
            _ => None,
        }
    }

    /// Returns the element type of a vector, or `ty` itself if it is not a vector.
    pub fn scalar(&self, ty: Type) -> Type {
        match self.derived(ty) {
            Some(DerivedType::Vector { element, .. }) => *element,
            _ => ty,
        }
    }

    /// Returns a vector of `element` with as many lanes as `like` has, or `element` itself if `like` is a scalar.
    pub fn with_lanes_of(&self, like: Type, element: Type) -> Type {
        self.lanes(like)
            .map_or(element, |(lanes, scalable)| self.intern(DerivedType::Vector { lanes, scalable, element }))
    }

    /// Returns the type of a struct's field or an array's element.
    pub fn member(&self, aggregate: Type, index: u64) -> Option<Type> {
        match self.derived(aggregate)? {
            DerivedType::Struct { fields, .. } => fields.get(usize::try_from(index).ok()?).copied(),
            DerivedType::Array { len, element } if index < *len => Some(*element),
            _ => None,
        }
    }

    /// Whether a value of this type can be held in memory or in an aggregate.
    #[inline]
    pub fn is_data(&self, ty: Type) -> bool {
        ![Type::VOID, Type::LABEL, Type::METADATA].contains(&ty)
            && !matches!(self.derived(ty), Some(DerivedType::Function { .. }))
    }

    #[inline]
    pub fn write(&self, ty: Type, out: &mut Vec<u8>) {
        const PTR: Type = Type::pointer(0);
        const I32: Type = Type::int(32);
        const I64: Type = Type::int(64);
        match ty {
            PTR => out.extend_from_slice(b"ptr"),
            I32 => out.extend_from_slice(b"i32"),
            I64 => out.extend_from_slice(b"i64"),
            _ => self.write_uncommon(ty, out),
        }
    }

    fn write_uncommon(&self, ty: Type, out: &mut Vec<u8>) {
        if let Some(width) = ty.int_width() {
            out.push(b'i');
            out.extend_from_slice(itoa::Buffer::new().format(width).as_bytes());
        } else if let Some(entry) = self.entry(ty) {
            out.extend_from_slice(&entry.spelling);
        } else if let Some(space) = ty.address_space() {
            out.extend_from_slice(format!("ptr addrspace({space})").as_bytes());
        } else {
            out.extend_from_slice(KEYWORDS[ty.0 as usize].as_bytes());
        }
    }

    /// Returns the type's spelling, for a message.
    pub fn display(&self, ty: Type) -> String {
        let mut out = Vec::new();
        self.write(ty, &mut out);
        String::from_utf8_lossy(&out).into_owned()
    }

    fn spell(&self, derived: &DerivedType<'s>) -> Vec<u8> {
        let list = |types: &[Type]| types.iter().map(|&ty| self.display(ty)).collect::<Vec<_>>().join(", ");
        let spelling = match derived {
            DerivedType::Vector { lanes, scalable, element } => {
                format!("<{}{lanes} x {}>", if *scalable { "vscale x " } else { "" }, self.display(*element))
            }
            DerivedType::Array { len, element } => format!("[{len} x {}]", self.display(*element)),
            DerivedType::Struct { packed, fields } => {
                let braced = if fields.is_empty() { "{}".to_owned() } else { format!("{{ {} }}", list(fields)) };
                if *packed { format!("<{braced}>") } else { braced }
            }
            DerivedType::Function { result, params, variadic } => {
                let rest = match (variadic, params.is_empty()) {
                    (false, _) => "",
                    (true, true) => "...",
                    (true, false) => ", ...",
                };
                format!("{} ({}{rest})", self.display(*result), list(params))
            }
            DerivedType::Named(symbol) => format!("%{symbol}"),
            DerivedType::Target(spelling) => spelling.clone(),
        };
        spelling.into_bytes()
    }
}
