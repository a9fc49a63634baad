//! Reads calls, exception handling and debug records. All of them keep the text around their operands.

use smallvec::SmallVec;

use super::body_reader::BodyReader;
use super::callee::with_callee_attributes;
use super::lexer::TokenKind;
use crate::diagnostic::{Result, error};
use crate::ir::{Attributes, DerivedType, InstData, Opcode, Role, Type};

impl BodyReader<'_, '_> {
    /// Reads a `call`, `invoke` or `callbr` after its flags, and returns the result type.
    pub fn call(&mut self, data: &mut InstData) -> Result<Type> {
        self.spelled = true;
        self.parser.calling_convention()?;
        data.attributes = self.parser.attributes()? & Attributes::NOALIAS;
        let space = self.parser.address_space()?.unwrap_or(self.parser.address_spaces.program);
        let ty = self.parser.ty()?;
        let start = self.parser.token.text.start;
        let callee = self.operand(Type::pointer(space), Role::Real)?;
        let callee_text = self.parser.since(start);
        let arguments = self.arguments()?;
        let result = match self.parser.types.derived(ty) {
            Some(DerivedType::Function { result, params, variadic }) => {
                if !arguments.starts_with(params) || (!variadic && arguments.len() > params.len()) {
                    return error(
                        self.parser.since(start),
                        format!("the arguments do not fit `{}`", self.parser.types.display(ty)),
                    );
                }
                *result
            }
            _ => ty,
        };
        let module = self.module;
        let mut grouped = data.attributes;
        data.attributes = self.parser.function_attributes(|group| {
            grouped |= module.attribute_groups.get(&group).copied().unwrap_or_default();
        })? | grouped;
        data.attributes = with_callee_attributes(module, self.function.kind(callee), callee_text, data.attributes);
        if self.parser.eat(b'[') {
            self.list(b']', |reader| reader.parser.string().and_then(|_| reader.arguments()).map(drop))?;
        }
        if data.opcode != Opcode::Call {
            self.parser.expect_word("to")?;
            self.target()?;
            if data.opcode == Opcode::Invoke {
                self.parser.expect_word("unwind").and_then(|()| self.target())
            } else {
                self.target_list()
            }?;
        } else if callee_text.of(self.parser.source).starts_with(b"@llvm.dbg.")
            && result == Type::VOID
            && self.operands.iter().skip(1).all(|(_, role)| *role == Role::Debug)
        {
            // A call of `llvm.dbg.*` is the older spelling of a debug record.
            data.opcode = Opcode::DebugRecord;
        }
        Ok(result)
    }

    /// Reads items that are separated by commas, up to and including `close`.
    fn list(&mut self, close: u8, mut item: impl FnMut(&mut Self) -> Result<()>) -> Result<()> {
        let mut more = !self.parser.at(close);
        while more {
            item(self)?;
            more = self.parser.eat(b',');
        }
        self.parser.end_list(close)
    }

    fn arguments(&mut self) -> Result<SmallVec<[Type; 8]>> {
        let mut types = SmallVec::new();
        self.parser.expect(b'(')?;
        // A `musttail` call passes its caller's variable arguments on as `...`.
        self.list(b')', |reader| {
            if reader.parser.eat_word("...") { Ok(()) } else { reader.argument().map(|ty| types.push(ty)) }
        })?;
        Ok(types)
    }

    fn argument(&mut self) -> Result<Type> {
        if self.parser.eat_word("metadata") {
            return self.metadata_operand().map(|()| Type::METADATA);
        }
        let ty = self.parser.data_type()?;
        self.parser.attributes()?;
        self.operand(ty, Role::Real).map(|_| ty)
    }

    /// Reads a metadata operand, which may wrap values of this function.
    fn metadata_operand(&mut self) -> Result<()> {
        if self.parser.bytes() == b"!DIArgList" {
            self.parser.advance();
            self.parser.expect(b'(')?;
            self.list(b')', Self::wrapped_value)
        } else if self.parser.at_type() {
            self.wrapped_value()
        } else {
            self.parser.metadata()
        }
    }

    fn wrapped_value(&mut self) -> Result<()> {
        let ty = self.parser.data_type()?;
        self.operand(ty, Role::Debug).map(drop)
    }

    pub fn debug_record(&mut self) -> Result<()> {
        if !matches!(
            self.parser.bytes(),
            b"#dbg_value" | b"#dbg_declare" | b"#dbg_assign" | b"#dbg_label" | b"#dbg_declare_value"
        ) {
            return self.parser.expected("a debug record such as `#dbg_value`");
        }
        self.spelled = true;
        self.parser.advance();
        self.parser.expect(b'(')?;
        self.list(b')', Self::metadata_operand)
    }

    /// Reads `[label %a, label %b]`.
    pub fn target_list(&mut self) -> Result<()> {
        self.parser.expect(b'[')?;
        self.list(b']', Self::target)
    }

    pub fn exception_instruction(&mut self, opcode: Opcode) -> Result<Type> {
        match opcode {
            Opcode::LandingPad => {
                let ty = self.parser.data_type()?;
                self.parser.eat_word("cleanup");
                while self.parser.eat_any(&["catch", "filter"]) {
                    self.typed_operand()?;
                }
                return Ok(ty);
            }
            Opcode::Resume => _ = self.typed_operand()?,
            Opcode::CatchRet => {
                self.pad_operand("from")?;
                self.parser.expect_word("to")?;
                self.target()?;
            }
            Opcode::CleanupRet => {
                self.pad_operand("from")?;
                self.unwind_target()?;
            }
            Opcode::CatchSwitch => {
                self.pad_operand("within")?;
                self.target_list()?;
                return self.unwind_target().map(|()| Type::TOKEN);
            }
            _ => {
                self.pad_operand("within")?;
                self.parser.expect(b'[')?;
                return self.list(b']', |reader| reader.argument().map(drop)).map(|()| Type::TOKEN);
            }
        }
        Ok(Type::VOID)
    }

    fn pad_operand(&mut self, keyword: &str) -> Result<()> {
        self.parser.expect_word(keyword)?;
        if self.parser.token.kind != TokenKind::Local && self.parser.word() != b"none" {
            return self.parser.expected("a pad or `none`");
        }
        self.operand(Type::TOKEN, Role::Real).map(drop)
    }

    fn unwind_target(&mut self) -> Result<()> {
        self.parser.expect_word("unwind")?;
        if self.parser.eat_word("to") { self.parser.expect_word("caller") } else { self.target() }
    }
}
