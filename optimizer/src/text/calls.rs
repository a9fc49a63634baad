//! Reads calls, exception handling and debug records. All of them keep the text around their operands.

use smallvec::SmallVec;

use super::body::BodyReader;
use super::callee::with_callee_attributes;
use super::lexer::Kind;
use crate::diagnostic::{Result, error};
use crate::ir::{Attributes, InstData, Opcode, Role, Shape, Type};

impl BodyReader<'_, '_> {
    /// A `call`, `invoke` or `callbr`, after its flags. Returns the result's type.
    pub fn call(&mut self, data: &mut InstData) -> Result<Type> {
        self.spelled = true;
        self.p.calling_convention()?;
        data.attributes = self.p.attributes()? & Attributes::NOALIAS;
        let space = self.p.address_space()?.unwrap_or(self.p.address_spaces.program);
        let ty = self.p.ty()?;
        let start = self.p.token.text.start;
        let callee = self.operand(Type::pointer(space), Role::Real)?;
        let callee_text = self.p.since(start);
        let arguments = self.arguments()?;
        let result = match self.p.types.shape(ty) {
            Some(Shape::Function { result, params, variadic }) => {
                if !arguments.starts_with(params) || (!variadic && arguments.len() > params.len()) {
                    return error(
                        self.p.since(start),
                        format!("the arguments do not fit `{}`", self.p.types.display(ty)),
                    );
                }
                *result
            }
            _ => ty,
        };
        let (module, mut grouped) = (self.module, data.attributes);
        data.attributes = self.p.function_attributes(|group| {
            grouped |= module.attribute_groups.get(&group).copied().unwrap_or_default();
        })? | grouped;
        data.attributes = with_callee_attributes(module, self.function.kind(callee), callee_text, data.attributes);
        if self.p.eat(b'[') {
            self.list(b']', |reader| reader.p.string().and_then(|_| reader.arguments()).map(drop))?;
        }
        if data.opcode != Opcode::Call {
            self.p.expect_word("to")?;
            self.target()?;
            if data.opcode == Opcode::Invoke {
                self.p.expect_word("unwind").and_then(|()| self.target())
            } else {
                self.target_list()
            }?;
        } else if callee_text.of(self.p.source).starts_with(b"@llvm.dbg.")
            && result == Type::VOID
            && self.operands.iter().skip(1).all(|(_, role)| *role == Role::Debug)
        {
            // The older spelling of a debug record.
            data.opcode = Opcode::DebugRecord;
        }
        Ok(result)
    }

    /// Items separated by commas, through `close`.
    fn list(&mut self, close: u8, mut item: impl FnMut(&mut Self) -> Result<()>) -> Result<()> {
        let mut more = !self.p.at(close);
        while more {
            item(self)?;
            more = self.p.eat(b',');
        }
        self.p.end_list(close)
    }

    fn arguments(&mut self) -> Result<SmallVec<[Type; 8]>> {
        let mut types = SmallVec::new();
        self.p.expect(b'(')?;
        // A `musttail` call passes its caller's variable arguments on as `...`.
        self.list(
            b')',
            |reader| if reader.p.eat_word("...") { Ok(()) } else { reader.argument().map(|ty| types.push(ty)) },
        )?;
        Ok(types)
    }

    fn argument(&mut self) -> Result<Type> {
        if self.p.eat_word("metadata") {
            return self.metadata_operand().map(|()| Type::METADATA);
        }
        let ty = self.p.data_type()?;
        self.p.attributes()?;
        self.operand(ty, Role::Real).map(|_| ty)
    }

    /// Metadata that may wrap this function's values.
    fn metadata_operand(&mut self) -> Result<()> {
        if self.p.bytes() == b"!DIArgList" {
            self.p.advance();
            self.p.expect(b'(')?;
            self.list(b')', Self::wrapped_value)
        } else if self.p.at_type() {
            self.wrapped_value()
        } else {
            self.p.metadata()
        }
    }

    fn wrapped_value(&mut self) -> Result<()> {
        let ty = self.p.data_type()?;
        self.operand(ty, Role::Debug).map(drop)
    }

    pub fn debug_record(&mut self) -> Result<()> {
        if !matches!(
            self.p.bytes(),
            b"#dbg_value" | b"#dbg_declare" | b"#dbg_assign" | b"#dbg_label" | b"#dbg_declare_value"
        ) {
            return self.p.expected("a debug record such as `#dbg_value`");
        }
        self.spelled = true;
        self.p.advance();
        self.p.expect(b'(')?;
        self.list(b')', Self::metadata_operand)
    }

    /// `[label %a, label %b]`
    pub fn target_list(&mut self) -> Result<()> {
        self.p.expect(b'[')?;
        self.list(b']', Self::target)
    }

    pub fn exception_instruction(&mut self, opcode: Opcode) -> Result<Type> {
        match opcode {
            Opcode::LandingPad => {
                let ty = self.p.data_type()?;
                self.p.eat_word("cleanup");
                while self.p.eat_any(&["catch", "filter"]) {
                    self.typed_operand()?;
                }
                return Ok(ty);
            }
            Opcode::Resume => _ = self.typed_operand()?,
            Opcode::CatchRet => {
                self.pad_operand("from")?;
                self.p.expect_word("to")?;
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
                self.p.expect(b'[')?;
                return self.list(b']', |reader| reader.argument().map(drop)).map(|()| Type::TOKEN);
            }
        }
        Ok(Type::VOID)
    }

    fn pad_operand(&mut self, keyword: &str) -> Result<()> {
        self.p.expect_word(keyword)?;
        if self.p.token.kind != Kind::Local && self.p.word() != b"none" {
            return self.p.expected("a pad or `none`");
        }
        self.operand(Type::TOKEN, Role::Real).map(drop)
    }

    fn unwind_target(&mut self) -> Result<()> {
        self.p.expect_word("unwind")?;
        if self.p.eat_word("to") { self.p.expect_word("caller") } else { self.target() }
    }
}
