//! A cursor over bytes for the [short way](super::short_way) through a line. It knows only the spacing that LLVM prints.

use super::lexer::name_end;
use super::parser::decimal;
use crate::ir::Text;

/// So many digits always fit in an `i64`.
const MAX_DIGITS: usize = 18;

/// Returns the number of one to seven digits at the start of `bytes`, and its length. It works on all bytes at once,
/// because the processor cannot predict the end of a loop over the digits.
#[inline(always)]
fn short_number(bytes: [u8; 8]) -> Option<(u64, usize)> {
    const EACH: u64 = 0x0101_0101_0101_0101;
    let values = u64::from_le_bytes(bytes) ^ (EACH * u64::from(b'0'));
    // Adding 0x76 sets the top bit of a byte that is above 9. A carry reaches only the bytes after such a byte.
    let others = (values.wrapping_add(EACH * 0x76) | values) & (EACH * 0x80);
    let digits = others.trailing_zeros() / 8;
    if !(1..8).contains(&digits) {
        return None;
    }
    // Each step joins neighbours: digits to pairs, pairs to groups of four, and those to the number.
    let padded = values << (64 - 8 * digits);
    let pairs = (padded * 10 + (padded >> 8)) & 0x00ff_00ff_00ff_00ff;
    let fours = (pairs.wrapping_mul(100) + (pairs >> 16)) & 0x0000_ffff_0000_ffff;
    Some(((fours & 0xffff) * 10_000 + (fours >> 32), digits as usize))
}

pub(super) struct Line<'s> {
    source: &'s [u8],
    /// The text that is not yet consumed.
    rest: &'s [u8],
}

impl<'s> Line<'s> {
    #[inline(always)]
    pub fn at(source: &'s [u8], offset: u32) -> Self {
        Self { source, rest: &source[offset as usize..] }
    }

    #[inline(always)]
    pub fn offset(&self) -> u32 {
        (self.source.len() - self.rest.len()) as u32
    }

    #[inline(always)]
    pub fn since(&self, start: u32) -> Text {
        Text::new(start, self.offset())
    }

    #[inline(always)]
    pub fn rest(&self) -> &'s [u8] {
        self.rest
    }

    #[inline(always)]
    pub fn eat<const N: usize>(&mut self, literal: &[u8; N]) -> bool {
        match self.rest.split_first_chunk::<N>() {
            Some((start, rest)) if start == literal => {
                self.rest = rest;
                true
            }
            _ => false,
        }
    }

    #[inline(always)]
    pub fn expect<const N: usize>(&mut self, literal: &[u8; N]) -> Option<()> {
        if self.eat(literal) { Some(()) } else { None }
    }

    /// Reads a keyword, or a name without quotes. The result is empty if there is none.
    #[inline(always)]
    pub fn name(&mut self) -> &'s [u8] {
        let (name, rest) = self.rest.split_at(name_end(self.rest, 0));
        self.rest = rest;
        name
    }

    #[inline(always)]
    pub fn number(&mut self) -> Option<u64> {
        if let Some((number, digits)) = self.rest.first_chunk().and_then(|&bytes| short_number(bytes)) {
            self.rest = &self.rest[digits..];
            return Some(number);
        }
        let digits = self.rest.iter().take_while(|byte| byte.is_ascii_digit()).count();
        let (number, rest) = self.rest.split_at(digits);
        self.rest = rest;
        if digits <= MAX_DIGITS { decimal(number) } else { None }
    }

    /// Reads the number of a value, a metadata node or an attribute group.
    #[inline(always)]
    pub fn id(&mut self) -> Option<u32> {
        self.number().filter(|&number| number < u64::from(u32::MAX)).map(|number| number as u32)
    }

    /// Reads the number after `align`, and returns its base-2 logarithm.
    #[inline(always)]
    pub fn alignment(&mut self) -> Option<u8> {
        self.id().filter(|bytes| bytes.is_power_of_two()).map(|bytes| bytes.ilog2() as u8)
    }

    /// Returns where the next statement of the block starts, if it follows on the next line, and if its first word
    /// cannot continue this statement.
    #[inline(always)]
    pub fn start_of_next_statement(&self) -> Option<u32> {
        let indent = match self.rest.strip_prefix(b"\n  ")? {
            [b'%', ..] => 3,
            [b' ', b' ', b'#', b'd', ..] => 5,
            next => {
                let keywords: [&[u8]; 7] = [b"br ", b"store ", b"call ", b"tail ", b"ret ", b"switch ", b"invoke "];
                keywords.iter().any(|keyword| next.starts_with(keyword)).then_some(3)?
            }
        };
        Some(self.offset() + indent)
    }

    /// Reads an empty line, and a line with a label and a comment. Returns the label with its colon, and where the
    /// block's first statement starts.
    #[inline(always)]
    pub fn next_label(mut self) -> Option<(Text, u32)> {
        self.expect(b"\n\n")?;
        let start = self.offset();
        self.name().first()?;
        self.expect(b":")?;
        let label = self.since(start);
        while self.eat(b"        ") {}
        while self.eat(b" ") {}
        self.expect(b";")?;
        self.rest = &self.rest[memchr::memchr2(b'\n', b'\r', self.rest)?..];
        self.expect(b"\n  ")?;
        Some((label, self.offset()))
    }

    /// Whether the body ends on the next line, or a label follows after an empty line.
    #[inline(always)]
    pub fn is_at_end_of_block(&self) -> bool {
        matches!(self.rest, [b'\n', b'}', ..] | [b'\n', b'\n', b'0'..=b'9' | b'a'..=b'z' | b'A'..=b'Z' | b'.' | b'_', ..])
    }
}
