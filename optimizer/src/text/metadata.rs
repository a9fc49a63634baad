//! Reads metadata. It stays in the text, and the reader only checks its syntax and that the nodes it refers to exist.

use super::lexer::TokenKind;
use super::parser::{Parser, undefined};
use crate::diagnostic::Result;
use crate::ir::Text;

impl Parser<'_, '_> {
    /// Reads `!0`, `!"text"`, `!{…}`, `!DIKind(…)`, or a typed constant.
    pub fn metadata(&mut self) -> Result<()> {
        match self.token.kind {
            TokenKind::MetadataNumber => self.metadata_reference(),
            TokenKind::MetadataName => {
                self.advance();
                self.nested(Self::metadata_fields)
            }
            TokenKind::Punct(b'!') => {
                self.advance();
                if self.token.kind == TokenKind::String { self.string().map(drop) } else { self.metadata_tuple() }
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

    /// Reads the parenthesized part of a specialized node.
    fn metadata_fields(&mut self) -> Result<()> {
        self.expect(b'(')?;
        self.list(b')', |parser| {
            if parser.token.kind == TokenKind::Label {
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
            TokenKind::Int | TokenKind::String => _ = self.advance(),
            TokenKind::Word if self.word() == b"distinct" => {
                self.advance();
                self.metadata()?;
            }
            TokenKind::Word if self.word()[0].is_ascii_uppercase() || !self.at_type() => _ = self.advance(),
            TokenKind::Punct(b'{') => self.metadata_tuple()?,
            _ => self.metadata()?,
        }
        Ok(())
    }

    /// Reads `!kind !0`.
    #[inline]
    pub fn attachment(&mut self) -> Result<()> {
        self.expect_kind(TokenKind::MetadataName, "metadata such as `!dbg`")?;
        if self.token.kind == TokenKind::MetadataNumber { self.metadata_reference() } else { self.metadata() }
    }

    /// Reads the attachments at the end of an instruction. Each comes after a comma.
    #[inline]
    pub fn attachments(&mut self) -> Result<Text> {
        let start = self.token.text.start;
        while self.eat(b',') {
            self.attachment()?;
        }
        Ok(self.since(start))
    }
}
