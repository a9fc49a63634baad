//! Reads metadata. It stays in the text; the reader checks its syntax and that what it names exists.

use super::lexer::Kind;
use super::parser::{Parser, undefined};
use crate::diagnostic::Result;
use crate::ir::Text;

impl Parser<'_, '_> {
    /// `!0`, `!"text"`, `!{…}`, `!DIKind(…)`, or a typed constant.
    pub fn metadata(&mut self) -> Result<()> {
        match self.token.kind {
            Kind::MetadataNumber => self.metadata_reference(),
            Kind::MetadataName => {
                self.advance();
                self.nested(Self::metadata_fields)
            }
            Kind::Punct(b'!') => {
                self.advance();
                if self.token.kind == Kind::String { self.string().map(drop) } else { self.metadata_tuple() }
            }
            _ if self.at_type() => self.typed_constant().map(drop),
            _ => self.expected("metadata"),
        }
    }

    fn metadata_tuple(&mut self) -> Result<()> {
        self.expect(b'{')?;
        self.nested(|parser| {
            parser.list(b'}', |parser| if parser.eat_word("null") { Ok(()) } else { parser.metadata() })
        })
    }

    #[inline]
    fn metadata_reference(&mut self) -> Result<()> {
        let token = self.token;
        let number = self.number(token.text)?;
        match self.module {
            Some(module) if module.metadata.get(number).is_none() => return undefined(self.source, token.text),
            Some(_) => {}
            None => self.note_metadata(number),
        }
        self.advance();
        Ok(())
    }

    /// The parenthesized part of a specialized node.
    fn metadata_fields(&mut self) -> Result<()> {
        self.expect(b'(')?;
        self.list(b')', |parser| {
            if parser.token.kind == Kind::Label {
                parser.advance();
            }
            parser.metadata_field()?;
            while parser.eat(b'|') {
                parser.metadata_field()?;
            }
            Ok(())
        })
    }

    #[inline]
    fn metadata_field(&mut self) -> Result<()> {
        match self.token.kind {
            Kind::Int | Kind::String => _ = self.advance(),
            Kind::Word if self.word() == b"distinct" => {
                self.advance();
                self.metadata()?;
            }
            Kind::Word if self.word()[0].is_ascii_uppercase() || !self.at_type() => _ = self.advance(),
            Kind::Punct(b'{') => self.metadata_tuple()?,
            _ => self.metadata()?,
        }
        Ok(())
    }

    /// `!kind !0`
    #[inline]
    pub fn attachment(&mut self) -> Result<()> {
        self.expect_kind(Kind::MetadataName, "metadata such as `!dbg`")?;
        if self.token.kind == Kind::MetadataNumber { self.metadata_reference() } else { self.metadata() }
    }

    /// The attachments that end an instruction, each after a comma.
    #[inline]
    pub fn attachments(&mut self) -> Result<Text> {
        let start = self.token.text.start;
        while self.eat(b',') {
            self.attachment()?;
        }
        Ok(self.since(start))
    }
}
