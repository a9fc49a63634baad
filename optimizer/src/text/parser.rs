//! The cursor over tokens that every part of the reader shares.

use super::lexer::{Token, TokenKind, next_token};
use crate::diagnostic::{Result, error};
use crate::ir::{AddressSpaces, Global, Module, Numbered, Processor, Symbol, Text, Types};

/// How deep types, constants and metadata may nest. The reader recurses on them.
pub(super) const MAX_NESTING: u32 = 256;

pub(super) struct Parser<'m, 's> {
    pub source: &'s [u8],
    pub token: Token,
    /// Where the last consumed token ended.
    pub consumed: u32,
    pub types: &'m Types<'s>,
    pub address_spaces: AddressSpaces,
    /// The CPU and the features from the attributes that were read since this field was last reset.
    pub processor: Processor,
    /// This is `None` while the module itself is being read.
    pub module: Option<&'m Module<'s>>,
    /// The globals, types and metadata that were referred to while `module` was `None`. They are checked after the
    /// module is read.
    pub unchecked: Vec<Token>,
    /// The metadata numbers that are in `unchecked`. Debug information names each node many times.
    noted_metadata: Numbered<()>,
    depth: u32,
}

impl<'m, 's> Parser<'m, 's> {
    pub fn new(source: &'s [u8], start: u32, types: &'m Types<'s>, module: Option<&'m Module<'s>>) -> Self {
        let address_spaces = module.map(|module| module.address_spaces).unwrap_or_default();
        let token = next_token(source, start);
        let unchecked = Vec::new();
        let noted_metadata = Numbered::for_text_of(source.len());
        let processor = Processor::default();
        Self {
            source,
            token,
            consumed: start,
            types,
            address_spaces,
            processor,
            module,
            unchecked,
            noted_metadata,
            depth: 0,
        }
    }

    /// Notes that the current token, `!number`, must be defined somewhere.
    #[inline]
    pub fn note_metadata(&mut self, number: u32) {
        if self.noted_metadata.insert(number, ()).is_none() {
            self.unchecked.push(self.token);
        }
    }

    /// Consumes the current token and returns its text.
    #[inline(always)]
    pub fn advance(&mut self) -> Text {
        let text = self.token.text;
        self.resume_at(text.end);
        text
    }

    #[inline(never)]
    pub fn resume_at(&mut self, offset: u32) {
        self.consumed = offset;
        self.token = next_token(self.source, offset);
    }

    /// Returns the token after the current one.
    #[inline(never)]
    pub fn peek(&self) -> Token {
        next_token(self.source, self.token.text.end)
    }

    #[inline(always)]
    pub fn bytes(&self) -> &'s [u8] {
        self.token.text.of(self.source)
    }

    /// Returns the current token if it is a word, and otherwise an empty slice.
    #[inline(always)]
    pub fn word(&self) -> &'s [u8] {
        if self.token.kind == TokenKind::Word { self.bytes() } else { &[] }
    }

    /// Returns the text from `start` through the last consumed token.
    #[inline]
    pub fn since(&self, start: u32) -> Text {
        Text::new(start, self.consumed.max(start))
    }

    #[inline(always)]
    pub fn at(&self, punct: u8) -> bool {
        self.token.kind == TokenKind::Punct(punct)
    }

    #[inline(always)]
    pub fn eat(&mut self, punct: u8) -> bool {
        let found = self.at(punct);
        if found {
            self.advance();
        }
        found
    }

    #[inline(always)]
    pub fn eat_word(&mut self, word: &str) -> bool {
        let found = self.word() == word.as_bytes();
        if found {
            self.advance();
        }
        found
    }

    pub fn eat_any(&mut self, words: &[&str]) -> bool {
        words.iter().any(|word| self.eat_word(word))
    }

    /// Consumes a comma that continues an instruction, but not the one that begins its metadata.
    #[inline]
    pub fn eat_comma(&mut self) -> bool {
        if !self.at(b',') {
            return false;
        }
        let comma = self.token;
        let consumed = self.consumed;
        self.advance();
        let continues = self.token.kind != TokenKind::MetadataName;
        if !continues {
            self.token = comma;
            self.consumed = consumed;
        }
        continues
    }

    #[inline(always)]
    pub fn expect(&mut self, punct: u8) -> Result<()> {
        if self.eat(punct) { Ok(()) } else { self.expected_literal(&[punct]) }
    }

    #[inline(always)]
    pub fn expect_word(&mut self, word: &str) -> Result<()> {
        if self.eat_word(word) { Ok(()) } else { self.expected_literal(word.as_bytes()) }
    }

    #[inline]
    pub fn expect_kind(&mut self, kind: TokenKind, what: &str) -> Result<Text> {
        if self.token.kind == kind { Ok(self.advance()) } else { self.expected(what) }
    }

    pub fn string(&mut self) -> Result<Text> {
        self.expect_kind(TokenKind::String, "a string")
    }

    #[cold]
    fn expected_literal<T>(&self, literal: &[u8]) -> Result<T> {
        self.expected(&format!("`{}`", literal.escape_ascii()))
    }

    #[cold]
    pub fn expected<T>(&self, what: &str) -> Result<T> {
        let found = match self.token.kind {
            TokenKind::End => "the end of the file".to_owned(),
            TokenKind::Unterminated => "a string or comment that never ends".to_owned(),
            _ => self.quote(self.token.text),
        };
        // At the very end there is no line to show, so point at the last token.
        let span =
            if self.token.kind == TokenKind::End { Text::new(self.consumed, self.consumed) } else { self.token.text };
        error(span, format!("expected {what}, found {found}"))
    }

    #[cold]
    pub fn redefined<T>(&self, name: Text) -> Result<T> {
        error(name, format!("{} is defined twice", self.quote(name)))
    }

    /// Returns a piece of the source, cut short and in backticks, for a message.
    pub fn quote(&self, text: Text) -> String {
        quote(text.of(self.source))
    }

    /// Reads a decimal number that is at most `max`.
    #[inline]
    pub fn unsigned(&mut self, what: &str, max: u64) -> Result<u64> {
        let text = self.expect_kind(TokenKind::Int, what)?;
        match decimal(text.of(self.source)) {
            Some(number) if number <= max => Ok(number),
            _ => error(text, format!("{what} must be between 0 and {max}")),
        }
    }

    /// Reads the number after `align`, and returns its base-2 logarithm.
    #[inline]
    pub fn alignment(&mut self) -> Result<u8> {
        let span = self.token.text;
        let bytes = self.unsigned("an alignment", 1 << 32)?;
        if bytes.is_power_of_two() {
            Ok(bytes.ilog2() as u8)
        } else {
            error(span, "an alignment must be a power of two")
        }
    }

    /// Returns the identity of a token that begins with a sigil.
    #[inline]
    pub fn symbol(&self, text: Text) -> Result<Symbol<'s>> {
        symbol(self.source, text)
    }

    /// Returns the number in a token such as `!12` or `#3`.
    #[inline]
    pub fn number(&self, text: Text) -> Result<u32> {
        match self.symbol(text)? {
            Symbol::Number(number) => Ok(number),
            Symbol::Name(_) => error(text, "expected a number"),
        }
    }

    /// Reads `@name`. Returns `None` if the module is still being read, or for an intrinsic that the module does not
    /// declare.
    pub fn global(&mut self) -> Result<Option<Global>> {
        let token = self.token;
        self.expect_kind(TokenKind::Global, "a global's name")?;
        match self.module {
            Some(module) => find_global(module, token.text),
            None => {
                self.unchecked.push(token);
                Ok(None)
            }
        }
    }

    /// Runs `read` one level deeper.
    pub fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth == MAX_NESTING {
            return error(self.token.text, format!("nested more than {MAX_NESTING} deep, which is the limit"));
        }
        self.depth += 1;
        let result = read(self);
        self.depth -= 1;
        result
    }

    /// Reads items separated by commas, through `close`.
    pub fn list(&mut self, close: u8, mut item: impl FnMut(&mut Self) -> Result<()>) -> Result<()> {
        if !self.at(close) {
            item(self)?;
            while self.eat(b',') {
                item(self)?;
            }
        }
        self.end_list(close)
    }

    pub fn end_list(&mut self, close: u8) -> Result<()> {
        if self.eat(close) { Ok(()) } else { self.expected(&format!("`,` or `{}`", char::from(close))) }
    }

    /// Steps over `(…)`, with any parentheses inside.
    pub fn skip_parentheses(&mut self) -> Result<()> {
        self.expect(b'(')?;
        while !self.eat(b')') {
            match self.token.kind {
                TokenKind::Punct(b'(') => self.nested(Self::skip_parentheses)?,
                TokenKind::End | TokenKind::Unterminated | TokenKind::Global | TokenKind::Local => {
                    return self.expected("`)`");
                }
                _ => _ = self.advance(),
            }
        }
        Ok(())
    }
}

fn quote(bytes: &[u8]) -> String {
    const MAX_SHOWN: usize = 80;
    let shown = String::from_utf8_lossy(&bytes[..bytes.len().min(MAX_SHOWN)]);
    format!("`{shown}{}`", if bytes.len() > MAX_SHOWN { "…" } else { "" })
}

#[inline]
pub(super) fn decimal(digits: &[u8]) -> Option<u64> {
    let digit = |number: u64, &byte: &u8| number.checked_mul(10)?.checked_add(char::from(byte).to_digit(10)?.into());
    if digits.is_empty() {
        return None;
    }
    digits.iter().try_fold(0, digit)
}

#[inline]
pub(super) fn symbol(source: &[u8], text: Text) -> Result<Symbol<'_>> {
    Symbol::from_spelling(&text.of(source)[1..]).map_or_else(|| error(text, "this number is too large"), Ok)
}

#[cold]
pub(super) fn undefined<T>(source: &[u8], name: Text) -> Result<T> {
    error(name, format!("{} is not defined", quote(name.of(source))))
}

pub(super) fn find_global(module: &Module, name: Text) -> Result<Option<Global>> {
    let symbol = symbol(module.source, name)?;
    match (module.symbols.get(&symbol), symbol) {
        (Some(&global), _) => Ok(Some(global)),
        (None, Symbol::Name(name)) if name.starts_with(b"llvm.") => Ok(None),
        _ => undefined(module.source, name),
    }
}
