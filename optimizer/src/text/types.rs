//! Reads types.

use smallvec::SmallVec;

use super::lexer::TokenKind;
use super::parser::{Parser, decimal, undefined};
use crate::diagnostic::{Result, error};
use crate::ir::{DerivedType, Symbol, Type};

impl Parser<'_, '_> {
    /// Reads any type. The typed pointers of older files are read as `ptr`.
    #[inline]
    pub fn ty(&mut self) -> Result<Type> {
        let ty = match self.word() {
            b"ptr" => {
                self.advance();
                Type::pointer(self.address_space()?.unwrap_or(0))
            }
            b"i64" => self.consuming(Type::int(64)),
            b"i32" => self.consuming(Type::int(32)),
            b"i8" => self.consuming(Type::int(8)),
            b"i1" => self.consuming(Type::BOOL),
            b"label" => self.consuming(Type::LABEL),
            _ => self.nested(Self::uncommon_type)?,
        };
        if self.at(b'*') || self.at(b'(') || self.word() == b"addrspace" { self.type_suffixes(ty) } else { Ok(ty) }
    }

    /// Reads a type that a value in memory can have.
    #[inline]
    pub fn data_type(&mut self) -> Result<Type> {
        let start = self.token.text.start;
        let ty = self.ty()?;
        if self.types.is_data(ty) { Ok(ty) } else { error(self.since(start), "this type is not allowed here") }
    }

    #[inline(always)]
    fn consuming(&mut self, ty: Type) -> Type {
        self.advance();
        ty
    }

    fn type_suffixes(&mut self, mut ty: Type) -> Result<Type> {
        loop {
            if self.at(b'(') {
                if ty != Type::VOID && !self.types.is_data(ty) {
                    return error(self.token.text, "a function cannot return this type");
                }
                ty = self.nested(|parser| parser.function_type(ty))?;
                continue;
            }
            let space = self.address_space()?;
            if space.is_none() && !self.at(b'*') {
                return Ok(ty);
            }
            self.expect(b'*')?;
            ty = Type::pointer(space.unwrap_or(0));
        }
    }

    fn function_type(&mut self, result: Type) -> Result<Type> {
        let mut params = SmallVec::new();
        let mut variadic = false;
        self.advance();
        self.list(b')', |parser| {
            if variadic {
                return parser.expected("nothing after `...`");
            }
            variadic = parser.eat_word("...");
            if !variadic {
                params.push(parser.ty()?);
            }
            Ok(())
        })?;
        Ok(self.types.intern(DerivedType::Function { result, params, variadic }))
    }

    /// Reads `addrspace(N)`, if that comes next.
    #[inline]
    pub fn address_space(&mut self) -> Result<Option<u32>> {
        if self.eat_word("addrspace") { self.address_space_number().map(Some) } else { Ok(None) }
    }

    /// Returns the address space that the data layout calls `name`. The layout sets `A`, `G` and `P` as in `A5`, and
    /// other names as in `p2(name):64`.
    pub fn named_address_space(&self, name: &str) -> Option<u32> {
        let layout = String::from_utf8_lossy(self.address_spaces.layout.of(self.source));
        let mut parts = layout.trim_matches('"').split('-');
        let number = match name {
            "A" | "G" | "P" => parts.find_map(|part| part.strip_prefix(name)),
            _ => Some(
                parts
                    .find_map(|part| part.strip_prefix('p')?.split_once(&format!("({name})")))?
                    .0
                    .trim_start_matches(['u', 'e']),
            ),
        };
        number
            .filter(|number| !number.is_empty())
            .unwrap_or("0")
            .parse()
            .ok()
            .filter(|&space| space <= Type::MAX_ADDRESS_SPACE)
    }

    fn address_space_number(&mut self) -> Result<u32> {
        self.expect(b'(')?;
        let space = if self.token.kind == TokenKind::String {
            let name = self.advance();
            let named = self.named_address_space(String::from_utf8_lossy(name.of(self.source)).trim_matches('"'));
            named.map_or_else(|| error(name, "the data layout has no address space of this name"), Ok)?
        } else {
            self.unsigned("an address space", Type::MAX_ADDRESS_SPACE.into())? as u32
        };
        self.expect(b')')?;
        Ok(space)
    }

    fn uncommon_type(&mut self) -> Result<Type> {
        let token = self.token;
        let derived = match (token.kind, self.word()) {
            (TokenKind::Local, _) => return self.named_type(),
            (TokenKind::Punct(b'{'), _) => self.struct_type(false)?,
            (TokenKind::Punct(b'['), _) => {
                self.advance();
                let len = self.unsigned("an array's length", u64::MAX)?;
                self.expect_word("x")?;
                let element = self.data_type()?;
                self.expect(b']')?;
                DerivedType::Array { len, element }
            }
            (TokenKind::Punct(b'<'), _) => {
                self.advance();
                let derived = if self.at(b'{') { self.struct_type(true)? } else { self.vector_type()? };
                self.expect(b'>')?;
                derived
            }
            (_, b"target") => self.target_type()?,
            (_, b"x86_mmx") => {
                DerivedType::Vector { lanes: 1, scalable: false, element: self.consuming(Type::int(64)) }
            }
            (_, [b'i', width @ ..]) if width.first().is_some_and(u8::is_ascii_digit) => {
                return match decimal(width).filter(|width| (1..=Type::MAX_WIDTH.into()).contains(width)) {
                    Some(width) => Ok(self.consuming(Type::int(width as u32))),
                    None => error(token.text, format!("an integer has 1 to {} bits", Type::MAX_WIDTH)),
                };
            }
            (_, word) => {
                return Type::from_keyword(word)
                    .map(|ty| self.consuming(ty))
                    .map_or_else(|| self.expected("a type"), Ok);
            }
        };
        Ok(self.types.intern(derived))
    }

    /// Whether the current token begins a type.
    pub fn at_type(&self) -> bool {
        match (self.token.kind, self.word()) {
            (TokenKind::Local | TokenKind::Punct(b'{' | b'[' | b'<'), _) => true,
            (_, b"ptr" | b"target" | b"x86_mmx" | [b'i', b'0'..=b'9', ..]) => true,
            (_, word) => Type::from_keyword(word).is_some(),
        }
    }

    fn named_type(&mut self) -> Result<Type> {
        let token = self.token;
        let derived = DerivedType::Named(self.symbol(token.text)?);
        self.advance();
        match self.types.find(&derived) {
            Some(ty) => Ok(ty),
            None if self.module.is_some() => undefined(self.source, token.text),
            None => {
                self.unchecked.push(token);
                Ok(self.types.intern(derived))
            }
        }
    }

    fn struct_type(&mut self, packed: bool) -> Result<DerivedType<'static>> {
        let mut fields = SmallVec::new();
        self.advance();
        self.list(b'}', |parser| parser.data_type().map(|field| fields.push(field)))?;
        Ok(DerivedType::Struct { packed, fields })
    }

    fn vector_type(&mut self) -> Result<DerivedType<'static>> {
        let start = self.token.text.start;
        let scalable = self.eat_word("vscale");
        if scalable {
            self.expect_word("x")?;
        }
        let lanes = self.unsigned("a vector's length", u32::MAX.into())? as u32;
        self.expect_word("x")?;
        let element = self.ty()?;
        let is_lane = element.is_int() || element.is_float() || element.is_pointer();
        if lanes == 0 || !(is_lane || matches!(self.types.derived(element), Some(DerivedType::Target(_)))) {
            return error(self.since(start), "a vector holds one or more integers, floats or pointers");
        }
        Ok(DerivedType::Vector { lanes, scalable, element })
    }

    fn target_type(&mut self) -> Result<DerivedType<'static>> {
        self.advance();
        self.expect(b'(')?;
        let name = self.string()?.of(self.source);
        let name = Symbol::from_spelling(name).map(|name| name.to_string()).unwrap_or_default();
        let mut spelling = format!("target(\"{}\"", name.trim_matches('"'));
        while self.eat(b',') {
            spelling += ", ";
            spelling += &match self.token.kind {
                TokenKind::Int => self.unsigned("a type's parameter", u32::MAX.into())?.to_string(),
                _ => self.ty().map(|ty| self.types.display(ty))?,
            };
        }
        self.end_list(b')')?;
        Ok(DerivedType::Target(spelling + ")"))
    }
}
