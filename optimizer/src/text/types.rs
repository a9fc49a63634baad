//! Reads types.

use smallvec::SmallVec;

use super::lexer::Kind;
use super::parser::{Parser, decimal, undefined};
use crate::diagnostic::{Result, error};
use crate::ir::{Shape, Symbol, Type};

impl Parser<'_, '_> {
    /// Any type. The typed pointers of older files are read as `ptr`.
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

    /// A type that a value in memory can have.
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
        let (mut params, mut variadic) = (SmallVec::new(), false);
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
        Ok(self.types.intern(Shape::Function { result, params, variadic }))
    }

    /// `addrspace(N)`, if that is next.
    #[inline]
    pub fn address_space(&mut self) -> Result<Option<u32>> {
        if self.eat_word("addrspace") { self.address_space_number().map(Some) } else { Ok(None) }
    }

    /// The address space that the data layout calls `name`: `A`, `G` and `P` are set as in `A5`, others as in `p2(name):64`.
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
        let space = if self.token.kind == Kind::String {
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
        let shape = match (token.kind, self.word()) {
            (Kind::Local, _) => return self.named_type(),
            (Kind::Punct(b'{'), _) => self.struct_shape(false)?,
            (Kind::Punct(b'['), _) => {
                self.advance();
                let len = self.unsigned("an array's length", u64::MAX)?;
                self.expect_word("x")?;
                let element = self.data_type()?;
                self.expect(b']')?;
                Shape::Array { len, element }
            }
            (Kind::Punct(b'<'), _) => {
                self.advance();
                let shape = if self.at(b'{') { self.struct_shape(true)? } else { self.vector_shape()? };
                self.expect(b'>')?;
                shape
            }
            (_, b"target") => self.target_shape()?,
            (_, b"x86_mmx") => Shape::Vector { lanes: 1, scalable: false, element: self.consuming(Type::int(64)) },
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
        Ok(self.types.intern(shape))
    }

    /// Whether the current token begins a type.
    pub fn at_type(&self) -> bool {
        match (self.token.kind, self.word()) {
            (Kind::Local | Kind::Punct(b'{' | b'[' | b'<'), _) => true,
            (_, b"ptr" | b"target" | b"x86_mmx" | [b'i', b'0'..=b'9', ..]) => true,
            (_, word) => Type::from_keyword(word).is_some(),
        }
    }

    fn named_type(&mut self) -> Result<Type> {
        let token = self.token;
        let shape = Shape::Named(self.symbol(token.text)?);
        self.advance();
        match self.types.find(&shape) {
            Some(ty) => Ok(ty),
            None if self.module.is_some() => undefined(self.source, token.text),
            None => {
                self.unchecked.push(token);
                Ok(self.types.intern(shape))
            }
        }
    }

    fn struct_shape(&mut self, packed: bool) -> Result<Shape<'static>> {
        let mut fields = SmallVec::new();
        self.advance();
        self.list(b'}', |parser| parser.data_type().map(|field| fields.push(field)))?;
        Ok(Shape::Struct { packed, fields })
    }

    fn vector_shape(&mut self) -> Result<Shape<'static>> {
        let start = self.token.text.start;
        let scalable = self.eat_word("vscale");
        if scalable {
            self.expect_word("x")?;
        }
        let lanes = self.unsigned("a vector's length", u32::MAX.into())? as u32;
        self.expect_word("x")?;
        let element = self.ty()?;
        let is_lane = element.is_int() || element.is_float() || element.is_pointer();
        if lanes == 0 || !(is_lane || matches!(self.types.shape(element), Some(Shape::Target(_)))) {
            return error(self.since(start), "a vector holds one or more integers, floats or pointers");
        }
        Ok(Shape::Vector { lanes, scalable, element })
    }

    fn target_shape(&mut self) -> Result<Shape<'static>> {
        self.advance();
        self.expect(b'(')?;
        let name = self.string()?.of(self.source);
        let name = Symbol::from_spelling(name).map(|name| name.to_string()).unwrap_or_default();
        let mut spelling = format!("target(\"{}\"", name.trim_matches('"'));
        while self.eat(b',') {
            spelling += ", ";
            spelling += &match self.token.kind {
                Kind::Int => self.unsigned("a type's parameter", u32::MAX.into())?.to_string(),
                _ => self.ty().map(|ty| self.types.display(ty))?,
            };
        }
        self.end_list(b')')?;
        Ok(Shape::Target(spelling + ")"))
    }
}
