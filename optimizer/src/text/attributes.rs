//! Reads attributes and calling conventions. They stay in the text, and only the few that passes ask about are
//! recorded.

use super::lexer::TokenKind;
use super::parser::Parser;
use crate::diagnostic::Result;
use crate::ir::Attributes;

/// What follows an attribute's keyword.
enum Argument {
    None,
    /// A number, written as `N` or `(N)`, or as `=N` in an attribute group.
    Number,
    Parentheses,
    OptionalParentheses,
    Type,
}

/// Returns what follows the attribute `word`, or `None` if LLVM 15 to 22 have no such attribute.
fn argument_of(word: &[u8]) -> Option<Argument> {
    Some(match word {
        b"align" | b"alignstack" => Argument::Number,
        b"allockind"
        | b"allocsize"
        | b"captures"
        | b"dereferenceable"
        | b"dereferenceable_or_null"
        | b"initializes"
        | b"memory"
        | b"nofpclass"
        | b"range"
        | b"vscale_range" => Argument::Parentheses,
        b"uwtable" | b"dead_on_return" => Argument::OptionalParentheses,
        b"byref" | b"byval" | b"elementtype" | b"inalloca" | b"preallocated" | b"sret" => Argument::Type,
        b"allocalign"
        | b"allocptr"
        | b"alwaysinline"
        | b"argmemonly"
        | b"builtin"
        | b"cold"
        | b"convergent"
        | b"coro_elide_safe"
        | b"coro_only_destroy_when_complete"
        | b"dead_on_unwind"
        | b"disable_sanitizer_instrumentation"
        | b"fn_ret_thunk_extern"
        | b"hot"
        | b"hybrid_patchable"
        | b"immarg"
        | b"inaccessiblemem_or_argmemonly"
        | b"inaccessiblememonly"
        | b"inlinehint"
        | b"inreg"
        | b"jumptable"
        | b"minsize"
        | b"mustprogress"
        | b"naked"
        | b"nest"
        | b"noalias"
        | b"nobuiltin"
        | b"nocallback"
        | b"nocapture"
        | b"nocf_check"
        | b"nocreateundeforpoison"
        | b"nodivergencesource"
        | b"noduplicate"
        | b"noext"
        | b"nofree"
        | b"noimplicitfloat"
        | b"noinline"
        | b"nomerge"
        | b"nonlazybind"
        | b"nonnull"
        | b"noprofile"
        | b"norecurse"
        | b"noredzone"
        | b"noreturn"
        | b"nosanitize_bounds"
        | b"nosanitize_coverage"
        | b"nosync"
        | b"noundef"
        | b"nounwind"
        | b"null_pointer_is_valid"
        | b"optdebug"
        | b"optforfuzzing"
        | b"optnone"
        | b"optsize"
        | b"presplitcoroutine"
        | b"readnone"
        | b"readonly"
        | b"returned"
        | b"returns_twice"
        | b"safestack"
        | b"sanitize_address"
        | b"sanitize_alloc_token"
        | b"sanitize_hwaddress"
        | b"sanitize_memory"
        | b"sanitize_memtag"
        | b"sanitize_numerical_stability"
        | b"sanitize_realtime"
        | b"sanitize_realtime_blocking"
        | b"sanitize_thread"
        | b"sanitize_type"
        | b"shadowcallstack"
        | b"signext"
        | b"skipprofile"
        | b"speculatable"
        | b"speculative_load_hardening"
        | b"ssp"
        | b"sspreq"
        | b"sspstrong"
        | b"strictfp"
        | b"swiftasync"
        | b"swifterror"
        | b"swiftself"
        | b"willreturn"
        | b"writable"
        | b"writeonly"
        | b"zeroext" => Argument::None,
        _ => return None,
    })
}

fn noted(word: &[u8]) -> Attributes {
    match word {
        b"convergent" => Attributes::CONVERGENT,
        b"noduplicate" => Attributes::NODUPLICATE,
        b"nosync" => Attributes::NOSYNC,
        b"optsize" => Attributes::OPTSIZE,
        b"minsize" => Attributes::MINSIZE,
        b"optnone" => Attributes::OPTNONE,
        b"noimplicitfloat" => Attributes::NOIMPLICITFLOAT,
        b"noalias" => Attributes::NOALIAS,
        _ => Attributes::empty(),
    }
}

fn is_calling_convention(word: &[u8]) -> bool {
    const FAMILIES: [&[u8]; 4] = [b"aarch64_", b"amdgpu_", b"ptx_", b"spir_"];
    word.ends_with(b"cc")
        || matches!(word, [b'c', b'c', b'0'..=b'9', ..])
        || FAMILIES.iter().any(|family| word.starts_with(family))
}

impl Parser<'_, '_> {
    pub fn calling_convention(&mut self) -> Result<()> {
        let word = self.word();
        if is_calling_convention(word) {
            self.advance();
            if word == b"cc" {
                self.unsigned("a calling convention", u32::MAX.into())?;
            } else if word == b"riscv_vls_cc" && self.at(b'(') {
                self.skip_parentheses()?;
            }
        }
        Ok(())
    }

    /// Reads any number of attributes of a parameter, a result or a function.
    pub fn attributes(&mut self) -> Result<Attributes> {
        let mut found = Attributes::empty();
        loop {
            if self.token.kind == TokenKind::String {
                let key = self.advance().of(self.source);
                let value = if self.eat(b'=') { self.string()? } else { continue };
                match key {
                    b"\"no-jump-tables\"" if value.of(self.source) == b"\"true\"" => {
                        found |= Attributes::NO_JUMP_TABLES
                    }
                    b"\"denormal-fp-math\"" | b"\"denormal-fp-math-f32\""
                        if !matches!(value.of(self.source), b"\"ieee\"" | b"\"ieee,ieee\"") =>
                    {
                        found |= Attributes::FLUSHES_SUBNORMALS
                    }
                    b"\"target-cpu\"" => self.processor.cpu = Some(value),
                    b"\"target-features\"" => self.processor.features = Some(value),
                    _ => {}
                }
                continue;
            }
            let Some(argument) = argument_of(self.word()) else { return Ok(found) };
            found |= noted(self.advance().of(self.source));
            match argument {
                Argument::Parentheses => self.skip_parentheses()?,
                Argument::Number | Argument::OptionalParentheses if self.at(b'(') => self.skip_parentheses()?,
                Argument::None | Argument::OptionalParentheses => {}
                Argument::Number => {
                    self.eat(b'=');
                    self.alignment()?;
                }
                Argument::Type => {
                    self.expect(b'(')?;
                    self.ty()?;
                    self.expect(b')')?;
                }
            }
        }
    }

    /// Reads the attributes of a function or a call, and passes the number of each `#N` among them to `group`.
    pub fn function_attributes(&mut self, mut group: impl FnMut(u32)) -> Result<Attributes> {
        let mut found = self.attributes()?;
        while self.token.kind == TokenKind::AttributeGroup {
            group(self.number(self.token.text)?);
            self.advance();
            found |= self.attributes()?;
        }
        Ok(found)
    }
}
