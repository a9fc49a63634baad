//! Reads constants. Integers and the like become values; the rest is checked and kept as text.

use super::lexer::Kind;
use super::parser::{Parser, decimal};
use crate::diagnostic::{Result, error};
use crate::ir::{Constant, Flags, Opcode, Shape, Text, Type, unquote};

/// A decimal literal in `width` bits, sign-extended. `None` if it needs more than 64.
#[inline]
fn integer(literal: &[u8], width: u32) -> Option<i64> {
    let (negative, digits) = match literal {
        [sign @ (b'-' | b'+'), digits @ ..] => (*sign == b'-', digits),
        digits => (false, digits),
    };
    let magnitude = i128::from(decimal(digits)?);
    let value = if negative { -magnitude } else { magnitude };
    match 64_u32.checked_sub(width) {
        Some(spare) => Some((value as i64) << spare >> spare),
        None => value.try_into().ok(),
    }
}

impl Parser<'_, '_> {
    #[inline]
    pub fn constant(&mut self, ty: Type) -> Result<Constant> {
        if let (Kind::Int, Some(width)) = (self.token.kind, ty.int_width()) {
            let text = self.advance();
            return Ok(integer(text.of(self.source), width).map_or(Constant::Spelled(text), Constant::Int));
        }
        self.nested(|parser| parser.uncommon_constant(ty))
    }

    pub fn typed_constant(&mut self) -> Result<Type> {
        let ty = self.data_type()?;
        self.constant(ty)?;
        Ok(ty)
    }

    fn uncommon_constant(&mut self, ty: Type) -> Result<Constant> {
        let start = self.token.text.start;
        let (known, fits) = match (self.token.kind, self.word()) {
            (Kind::Global, _) => (self.global()?.map(Constant::Global), ty.is_pointer()),
            (Kind::Punct(b'[' | b'{' | b'<'), _) => (None, self.aggregate(ty)?),
            (Kind::Int, _) => self.simple(None, false),
            (Kind::Float, _) => self.simple(None, ty.is_float()),
            (_, b"null") => self.simple(Some(Constant::Null), ty.is_pointer()),
            (_, b"true") => self.simple(Some(Constant::Int(-1)), ty == Type::BOOL),
            (_, b"false") => self.simple(Some(Constant::Int(0)), ty == Type::BOOL),
            (_, b"undef") => self.simple(Some(Constant::Undef), self.types.is_data(ty)),
            (_, b"poison") => self.simple(Some(Constant::Poison), self.types.is_data(ty)),
            (_, b"zeroinitializer") => self.simple(ty.is_int().then_some(Constant::Int(0)), self.types.is_data(ty)),
            (_, b"none") => self.simple(None, ty == Type::TOKEN),
            (_, [b'u' | b's', b'0', b'x', _, ..]) => self.simple(None, ty.is_int()),
            (_, b"c") => {
                self.advance();
                let len = unquote(self.string()?.of(self.source)).len() as u64;
                (None, self.types.shape(ty) == Some(&Shape::Array { len, element: Type::int(8) }))
            }
            _ => (None, self.expression(ty)?),
        };
        let text = self.since(start);
        if !fits {
            return error(text, format!("{} is not a constant of type `{}`", self.quote(text), self.types.display(ty)));
        }
        Ok(known.unwrap_or(Constant::Spelled(text)))
    }

    fn simple(&mut self, known: Option<Constant>, fits: bool) -> (Option<Constant>, bool) {
        self.advance();
        (known, fits)
    }

    /// An array, struct or vector. Returns whether it has the type `ty`.
    fn aggregate(&mut self, ty: Type) -> Result<bool> {
        let types = self.types;
        let open = self.advance().of(self.source)[0];
        let is_packed = open == b'<' && self.eat(b'{');
        let (close, len) = match (open, types.shape(ty)) {
            (b'[', Some(Shape::Array { len, .. })) => (b']', *len),
            (b'<', Some(Shape::Vector { lanes, scalable: false, .. })) if !is_packed => (b'>', u64::from(*lanes)),
            (_, Some(Shape::Struct { packed, fields })) if *packed == is_packed && (is_packed || open == b'{') => {
                (b'}', fields.len() as u64)
            }
            _ => return Ok(false),
        };
        let (mut count, mut fits) = (0, true);
        self.list(close, |parser| {
            fits &= parser.typed_constant()? == types.member(ty, count).unwrap_or(types.scalar(ty));
            count += 1;
            Ok(())
        })?;
        if is_packed {
            self.expect(b'>')?;
        }
        Ok(fits && count == len)
    }

    /// A constant that begins with a keyword. Returns whether it can have the type `ty`.
    pub fn expression(&mut self, ty: Type) -> Result<bool> {
        let (keyword, word) = (self.token.text, self.word());
        let opcode = Opcode::from_keyword(word);
        let is_keyword =
            matches!(word, b"asm" | b"blockaddress" | b"dso_local_equivalent" | b"no_cfi" | b"ptrauth" | b"splat");
        if !is_keyword && opcode.is_none_or(|opcode| opcode.is_terminator() || opcode >= Opcode::Call) {
            return self.expected("a value");
        }
        self.advance();
        match word {
            b"asm" => {
                while self.eat_any(&["sideeffect", "alignstack", "inteldialect", "unwind"]) {}
                self.string()?;
                self.expect(b',')?;
                self.string()?;
            }
            b"blockaddress" => {
                self.expect(b'(')?;
                self.global()?;
                self.expect(b',')?;
                self.expect_kind(Kind::Local, "a label")?;
                self.expect(b')')?;
            }
            b"dso_local_equivalent" | b"no_cfi" => _ = self.global()?,
            b"ptrauth" => self.constant_operands()?,
            _ => return self.operation(keyword, opcode, ty),
        }
        Ok(ty.is_pointer())
    }

    /// What follows the keyword of an operation on constants; `splat` is the one that has no opcode.
    fn operation(&mut self, keyword: Text, opcode: Option<Opcode>, ty: Type) -> Result<bool> {
        use Opcode::*;
        self.flags(opcode.map_or(Flags::empty(), Opcode::allowed_flags));
        match opcode {
            Some(Trunc | PtrToInt | PtrToAddr | IntToPtr | BitCast | AddrSpaceCast) => {
                self.expect(b'(')?;
                self.typed_constant()?;
                self.expect_word("to")?;
                let to = self.ty()?;
                self.expect(b')')?;
                return Ok(to == ty || ty == Type::VOID);
            }
            Some(GetElementPtr) => {
                if self.eat_word("inrange") {
                    self.skip_parentheses()?;
                }
                self.expect(b'(')?;
                self.data_type()?;
                self.expect(b',')?;
                self.list(b')', |parser| parser.typed_constant().map(drop))?;
            }
            None | Some(Add | Sub | Xor | ExtractElement | InsertElement | ShuffleVector) => {
                self.constant_operands()?
            }
            Some(_) if self.at(b'(') || self.peek().kind == Kind::Punct(b'(') => {
                return error(
                    keyword,
                    format!("{} constant expressions are not supported by LLVM 22", self.quote(keyword)),
                );
            }
            Some(_) => return error(keyword, format!("expected a value, found {}", self.quote(keyword))),
        }
        Ok(self.types.is_data(ty) || ty == Type::VOID)
    }

    fn constant_operands(&mut self) -> Result<()> {
        self.expect(b'(')?;
        self.list(b')', |parser| parser.typed_constant().map(drop))
    }

    /// Any of the `allowed` flags.
    #[inline]
    pub fn flags(&mut self, allowed: Flags) -> Flags {
        let mut flags = Flags::empty();
        while !allowed.is_empty()
            && let Some(flag) = Flags::from_keyword(self.word()).filter(|&flag| allowed.contains(flag))
        {
            flags |= flag;
            self.advance();
        }
        flags
    }
}
