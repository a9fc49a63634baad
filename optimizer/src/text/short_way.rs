//! A short way through the commonest statements, for lines that are spaced exactly as LLVM prints them. It reads bytes
//! and not tokens, which saves a fifth of all instructions on `sqlite3.ll`.
//!
//! It reports no error. On anything that it does not expect, it returns `None`, and the general reader starts the
//! statement again. By then it has at most declared the values that the general reader declares too.

use super::body_reader::BodyReader;
use super::callee::with_callee_attributes;
use super::line::Line;
use super::parser::find_global;
use crate::ir::{
    Attributes, Constant, DerivedType, Flags, InstData, Opcode, Predicate, Role, Symbol, Type, Value, wrapped,
};

impl<'s> BodyReader<'_, 's> {
    /// Reads from the opcode through the attachments, filling in `data` and the operands.
    #[inline(always)]
    pub fn common_instruction(&mut self, line: &mut Line<'s>, data: &mut InstData) -> Option<()> {
        use Opcode::*;
        match line.rest().first()? {
            b'b' if line.eat(b"br ") => {
                data.opcode = Br;
                self.common_branch(line)?;
            }
            b'l' if line.eat(b"load ") => {
                data.opcode = Load;
                data.ty = self.common_type(line)?;
                self.common_address(line, data)?;
            }
            b'g' if line.eat(b"getelementptr ") => {
                data.opcode = GetElementPtr;
                self.common_get_element_ptr(line, data)?;
            }
            b'p' if line.eat(b"phi ") => {
                data.opcode = Phi;
                self.common_phi(line, data)?;
            }
            b's' if line.eat(b"store ") => {
                data.opcode = Store;
                self.common_typed(line)?;
                self.common_address(line, data)?;
            }
            b'c' | b't' if line.eat(b"call ") || line.eat(b"tail call ") => {
                data.opcode = Call;
                self.common_call(line, data)?;
            }
            b'r' if line.eat(b"ret ") => {
                data.opcode = Ret;
                if !line.eat(b"void") {
                    self.common_typed(line)?;
                }
            }
            b's' if line.eat(b"switch ") => {
                data.opcode = Switch;
                self.common_switch(line)?;
            }
            b'#' if line.eat(b"#dbg_value(") => return self.common_debug_value(line),
            _ => {
                data.opcode = if line.eat(b"icmp") { ICmp } else { Opcode::from_keyword(line.name())? };
                line.expect(b" ")?;
                self.common_computation(line, data)?;
            }
        }
        let start = line.offset();
        while line.eat(b", !") {
            let is_kind = line.eat(b"tbaa ") || line.name().first()?.is_ascii_alphabetic() && line.eat(b" ");
            if !is_kind {
                return None;
            }
            self.common_metadata(line)?;
            data.attachments = line.since(start);
        }
        Some(())
    }

    #[inline(always)]
    fn common_metadata(&self, line: &mut Line<'s>) -> Option<()> {
        line.expect(b"!")?;
        self.module.metadata.get(line.id()?).map(drop)
    }

    /// Reads a type that a value can have, and that is no vector. It may read only the `i8` of `i80`, so the caller must
    /// check what follows.
    #[inline(always)]
    fn common_type(&self, line: &mut Line<'s>) -> Option<Type> {
        if line.eat(b"ptr") {
            Some(Type::pointer(0))
        } else if line.eat(b"i32") {
            Some(Type::int(32))
        } else if line.eat(b"i64") {
            Some(Type::int(64))
        } else if line.eat(b"i8") {
            Some(Type::int(8))
        } else if line.eat(b"i") {
            line.id().filter(|width| (1..=Type::MAX_WIDTH).contains(width)).map(Type::int)
        } else {
            Type::from_keyword(line.name()).filter(|ty| ty.is_float())
        }
    }

    #[inline(always)]
    fn common_typed(&mut self, line: &mut Line<'s>) -> Option<Type> {
        let ty = self.common_type(line)?;
        line.expect(b" ")?;
        self.common_operand(line, ty, Role::Real)?;
        Some(ty)
    }

    #[inline(always)]
    fn common_operand(&mut self, line: &mut Line<'s>, ty: Type, role: Role) -> Option<Value> {
        let start = line.offset();
        let value = if line.eat(b"%") {
            let symbol = match line.rest().first()? {
                b'0'..=b'9' => Symbol::Number(line.id()?),
                _ => Symbol::Name(Some(line.name()).filter(|name| !name.is_empty())?.into()),
            };
            match self.lookup(&symbol) {
                Some(value) if self.function.ty(value) == ty => value,
                Some(_) => return None,
                None => self.declare_forward(symbol, ty, line.since(start)),
            }
        } else {
            let constant = self.common_constant(line, ty)?;
            self.function.constant(ty, constant)
        };
        self.operands.push((value, role));
        Some(value)
    }

    #[inline(always)]
    fn common_constant(&self, line: &mut Line<'s>, ty: Type) -> Option<Constant> {
        let start = line.offset();
        match ty.int_width() {
            Some(1) if line.eat(b"true") => Some(Constant::Int(-1)),
            Some(1) if line.eat(b"false") => Some(Constant::Int(0)),
            Some(width @ ..=64) => {
                let sign = if line.eat(b"-") { -1 } else { 1 };
                Some(Constant::Int(wrapped(sign * line.number()? as i64, width)))
            }
            None if ty.is_pointer() && line.eat(b"null") => Some(Constant::Null),
            None if ty.is_pointer() && line.eat(b"@") && !line.name().is_empty() => {
                find_global(self.module, line.since(start)).ok()?.map(Constant::Global)
            }
            None if ty == Type::pointer(0) && line.eat(b"getelementptr inbounds nuw (i8, ptr ") => {
                self.common_field_of_global(line).map(|()| Constant::Spelled(line.since(start)))
            }
            _ => None,
        }
    }

    /// Reads the end of a constant `getelementptr`, from its base on.
    #[inline(never)]
    fn common_field_of_global(&self, line: &mut Line<'s>) -> Option<()> {
        let start = line.offset();
        line.expect(b"@")?;
        line.name().first().filter(|first| !first.is_ascii_digit())?;
        find_global(self.module, line.since(start)).ok()??;
        line.expect(b", i64 ")?;
        line.number()?;
        line.expect(b")")
    }

    #[inline(never)]
    fn common_switch(&mut self, line: &mut Line<'s>) -> Option<()> {
        let mut value_and_target = |line: &mut Line<'s>| {
            self.common_typed(line)?;
            line.expect(b", label ")?;
            self.common_operand(line, Type::LABEL, Role::Real)
        };
        value_and_target(line)?;
        line.expect(b" [")?;
        while line.eat(b"\n    ") {
            value_and_target(line)?;
        }
        line.expect(b"\n  ]")
    }

    /// Reads an operand of an instruction that keeps the text around its operands.
    #[inline(never)]
    fn common_spelled_operand(&mut self, line: &mut Line<'s>, ty: Type, role: Role) -> Option<Value> {
        let start = line.offset();
        let value = self.common_operand(line, ty, role)?;
        self.operand_spans.push(line.since(start));
        Some(value)
    }

    #[inline(always)]
    fn common_branch(&mut self, line: &mut Line<'s>) -> Option<Value> {
        if line.eat(b"i1 ") {
            self.common_operand(line, Type::BOOL, Role::Real)?;
            line.expect(b", label ")?;
            self.common_operand(line, Type::LABEL, Role::Real)?;
            line.expect(b", ")?;
        }
        line.expect(b"label ")?;
        self.common_operand(line, Type::LABEL, Role::Real)
    }

    #[inline(always)]
    fn common_address(&mut self, line: &mut Line<'s>, data: &mut InstData) -> Option<()> {
        line.expect(b", ptr ")?;
        self.common_operand(line, Type::pointer(0), Role::Real)?;
        line.expect(b", align ")?;
        data.align_log2 = Some(line.alignment()?);
        Some(())
    }

    #[inline(always)]
    fn common_get_element_ptr(&mut self, line: &mut Line<'s>, data: &mut InstData) -> Option<()> {
        data.flags.set(Flags::INBOUNDS, line.eat(b"inbounds "));
        data.flags.set(Flags::NUW, line.eat(b"nuw "));
        data.indexed = if line.eat(b"%") {
            let name = Some(line.name()).filter(|name| name.first().is_some_and(u8::is_ascii_alphabetic))?;
            let types = self.parser.types;
            types.find(&DerivedType::Named(Symbol::Name(name.into()))).filter(|&ty| types.is_data(ty))?
        } else {
            self.common_type(line)?
        };
        data.ty = Type::pointer(0);
        line.expect(b", ptr ")?;
        self.common_operand(line, data.ty, Role::Real)?;
        while !line.rest().starts_with(b", !") && line.eat(b", ") {
            self.common_typed(line)?;
        }
        Some(())
    }

    /// Reads what follows the opcode of a comparison, a select, a binary operation or a cast.
    #[inline(always)]
    fn common_computation(&mut self, line: &mut Line<'s>, data: &mut InstData) -> Option<()> {
        // No common type starts with one of these letters, and the flags of integers do.
        while matches!(
            line.rest(),
            [b'n', b'u' | b's' | b'n', ..] | [b'd', b'i', ..] | [b'e', b'x', ..] | [b's', b'a', ..]
        ) {
            data.flags |=
                Flags::from_keyword(line.name()).filter(|&flag| data.opcode.allowed_flags().contains(flag))?;
            line.expect(b" ")?;
        }
        if data.opcode == Opcode::ICmp {
            data.predicate = Predicate::from_keyword(line.name()).filter(|predicate| predicate.fits(Opcode::ICmp))?;
            line.expect(b" ")?;
        } else if !(data.opcode.is_binary() || data.opcode.is_cast() || data.opcode == Opcode::Select) {
            return None;
        }
        let first = self.common_typed(line)?;
        data.ty = if data.opcode.is_cast() {
            line.expect(b" to ")?;
            self.common_type(line)?
        } else if data.opcode == Opcode::Select {
            let mut choice = || line.expect(b", ").and_then(|()| self.common_typed(line));
            choice().zip(choice())?.0
        } else {
            line.expect(b", ")?;
            self.common_operand(line, first, Role::Real)?;
            if data.opcode == Opcode::ICmp { Type::BOOL } else { first }
        };
        Some(())
    }

    #[inline(always)]
    fn common_phi(&mut self, line: &mut Line<'s>, data: &mut InstData) -> Option<()> {
        data.ty = self.common_type(line)?;
        line.expect(b" [ ")?;
        loop {
            self.common_operand(line, data.ty, Role::Real)?;
            line.expect(b", ")?;
            self.common_operand(line, Type::LABEL, Role::Incoming)?;
            if !line.eat(b" ], [ ") {
                return line.expect(b" ]");
            }
        }
    }

    fn common_call(&mut self, line: &mut Line<'s>, data: &mut InstData) -> Option<()> {
        self.spelled = true;
        line.eat(b"fastcc ");
        skip_common_attributes(line)?;
        data.ty = if line.eat(b"void") { Type::VOID } else { self.common_type(line)? };
        line.expect(b" ")?;
        if line.rest().starts_with(b"@llvm.dbg.") {
            return None;
        }
        let start = line.offset();
        let callee =
            self.common_spelled_operand(line, Type::pointer(self.parser.address_spaces.program), Role::Real)?;
        let callee_text = line.since(start);
        line.expect(b"(")?;
        while !line.eat(b")") {
            if self.operands.len() > 1 {
                line.expect(b", ")?;
            }
            let ty = self.common_type(line)?;
            line.expect(b" ")?;
            skip_common_attributes(line)?;
            self.common_spelled_operand(line, ty, Role::Real)?;
        }
        let mut attributes = Attributes::empty();
        if line.eat(b" #") {
            attributes = self.module.attribute_groups.get(&line.id()?).copied().unwrap_or_default();
        }
        data.attributes = with_callee_attributes(self.module, self.function.kind(callee), callee_text, attributes);
        Some(())
    }

    fn common_debug_value(&mut self, line: &mut Line<'s>) -> Option<()> {
        self.spelled = true;
        let ty = self.common_type(line)?;
        line.expect(b" ")?;
        self.common_spelled_operand(line, ty, Role::Debug)?;
        line.expect(b", ")?;
        self.common_metadata(line)?;
        line.expect(b", !DIExpression(), ")?;
        self.common_metadata(line)?;
        line.expect(b")")
    }
}

/// Steps over attributes that no pass asks about, and the space after each.
#[inline(always)]
fn skip_common_attributes(line: &mut Line) -> Option<()> {
    loop {
        if line.eat(b"align ") {
            line.alignment()?;
            line.expect(b" ")?;
        } else if line.eat(b"dereferenceable(") {
            line.number()?;
            line.expect(b") ")?;
        } else if !(line.eat(b"noundef ") || line.eat(b"nonnull ") || line.eat(b"zeroext ") || line.eat(b"signext ")) {
            return Some(());
        }
    }
}
