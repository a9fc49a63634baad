//! Reads constants. Integers and other simple constants become values, and the rest are checked and kept as text.

use super::lexer::TokenKind;
use super::parser::{Parser, decimal};
use crate::diagnostic::{Result, error};
use crate::ir::{Constant, DerivedType, Flags, Opcode, Text, Type, unquote, wrapped};

/// Returns a decimal literal as an integer of `width` bits, sign-extended. Returns `None` if it needs more than 64
/// bits.
#[inline]
fn integer(literal: &[u8], width: u32) -> Option<i64> {
    let (negative, digits) = match literal {
        [sign @ (b'-' | b'+'), digits @ ..] => (*sign == b'-', digits),
        digits => (false, digits),
    };
    let magnitude = i128::from(decimal(digits)?);
    let value = if negative { -magnitude } else { magnitude };
    if width <= 64 { Some(wrapped(value as i64, width)) } else { value.try_into().ok() }
}

impl Parser<'_, '_> {
    #[inline]
    pub fn constant(&mut self, ty: Type) -> Result<Constant> {
        if let (TokenKind::Int, Some(width)) = (self.token.kind, ty.int_width()) {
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
            (TokenKind::Global, _) => (self.global()?.map(Constant::Global), ty.is_pointer()),
            (TokenKind::Punct(b'[' | b'{' | b'<'), _) => (None, self.aggregate(ty)?),
            (TokenKind::Int, _) => self.simple(None, false),
            (TokenKind::Float, _) => self.simple(None, ty.is_float()),
            (_, b"null") => self.simple(Some(Constant::Null), ty.is_pointer()),
            (_, b"true") => self.simple(Some(Constant::Int(-1)), ty == Type::BOOL),
            (_, b"false") => self.simple(Some(Constant::Int(0)), ty == Type::BOOL),
            (_, b"undef") => self.simple(Some(Constant::Undef), self.types.is_data(ty)),
            (_, b"poison") => self.simple(Some(Constant::Poison), self.types.is_data(ty)),
            (_, b"zeroinitializer") if ty.is_int() => self.simple(Some(Constant::Int(0)), true),
            (_, b"zeroinitializer") => self.simple(None, self.types.is_data(ty)),
            (_, b"none") => self.simple(None, ty == Type::TOKEN),
            (_, [b'u' | b's', b'0', b'x', _, ..]) => self.simple(None, ty.is_int()),
            (_, b"c") => {
                self.advance();
                let len = unquote(self.string()?.of(self.source)).len() as u64;
                (None, self.types.derived(ty) == Some(&DerivedType::Array { len, element: Type::int(8) }))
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

    /// Reads an array, a struct or a vector, and returns whether it has the type `ty`.
    fn aggregate(&mut self, ty: Type) -> Result<bool> {
        let types = self.types;
        let open = self.advance().of(self.source)[0];
        let is_packed = open == b'<' && self.eat(b'{');
        let (close, len) = match (open, types.derived(ty)) {
            (b'[', Some(DerivedType::Array { len, .. })) => (b']', *len),
            (b'<', Some(DerivedType::Vector { lanes, scalable: false, .. })) if !is_packed => (b'>', u64::from(*lanes)),
            (_, Some(DerivedType::Struct { packed, fields }))
                if *packed == is_packed && (is_packed || open == b'{') =>
            {
                (b'}', fields.len() as u64)
            }
            _ => return Ok(false),
        };
        let mut count = 0;
        let mut fits = true;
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

    /// Reads a constant that begins with a keyword, and returns whether it can have the type `ty`.
    pub fn expression(&mut self, ty: Type) -> Result<bool> {
        let keyword = self.token.text;
        let word = self.word();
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
                self.expect_kind(TokenKind::Local, "a label")?;
                self.expect(b')')?;
            }
            b"dso_local_equivalent" | b"no_cfi" => _ = self.global()?,
            b"ptrauth" => self.constant_operands()?,
            _ => return self.operation(keyword, opcode, ty),
        }
        Ok(ty.is_pointer())
    }

    /// Reads what follows the keyword of a constant expression. `opcode` is `None` for `splat`.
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
            Some(_) if self.at(b'(') || self.peek().kind == TokenKind::Punct(b'(') => {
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

    /// Reads any number of the `allowed` flags.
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
