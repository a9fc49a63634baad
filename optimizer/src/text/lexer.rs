//! Splits text into tokens, one at a time and without allocating.

use crate::ir::Text;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(super) enum TokenKind {
    /// A keyword, a type such as `i32`, or `...`.
    Word,
    /// A name, number or string, with the colon that follows it.
    Label,
    /// `%x`
    Local,
    /// `@x`
    Global,
    /// `$x`
    Comdat,
    /// `!x`
    MetadataName,
    /// `!0`
    MetadataNumber,
    /// `#0`
    AttributeGroup,
    /// `#dbg_value`
    Record,
    /// `^0`
    Summary,
    Int,
    /// A float in decimal, or in any of the hexadecimal formats.
    Float,
    String,
    Punct(u8),
    /// A string or comment that never ends.
    Unterminated,
    End,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token {
    pub kind: TokenKind,
    pub text: Text,
}

static IN_NAME: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0;
    while byte < 128 {
        table[byte] = (byte as u8).is_ascii_alphanumeric() || matches!(byte as u8, b'-' | b'$' | b'.' | b'_');
        byte += 1;
    }
    table
};

#[inline(always)]
fn skip(source: &[u8], mut at: usize, wanted: impl Fn(u8) -> bool) -> usize {
    while at < source.len() && wanted(source[at]) {
        at += 1;
    }
    at
}

#[inline(always)]
pub(super) fn name_end(source: &[u8], at: usize) -> usize {
    skip(source, at, |byte| IN_NAME[byte as usize])
}

#[inline(always)]
fn digits_end(source: &[u8], at: usize) -> usize {
    skip(source, at, |byte| byte.is_ascii_digit())
}

/// Scans a token that ends with the string whose opening quote is at `quote`.
fn quoted(source: &[u8], quote: usize, kind: TokenKind) -> (TokenKind, usize) {
    match memchr::memchr(b'"', &source[quote + 1..]) {
        Some(length) => (kind, quote + length + 2),
        None => (TokenKind::Unterminated, source.len()),
    }
}

/// Scans the sigil at `start`, and the name or the number after it.
#[inline(always)]
fn sigiled(source: &[u8], start: usize, kind: TokenKind) -> (TokenKind, usize) {
    match source.get(start + 1) {
        Some(b'0'..=b'9') => (kind, digits_end(source, start + 2)),
        Some(b'"') => quoted(source, start + 1, kind),
        Some(&byte) if IN_NAME[byte as usize] => (kind, name_end(source, start + 2)),
        _ => (TokenKind::Punct(source[start]), start + 1),
    }
}

/// Scans a token that begins with a digit or a sign.
#[inline(always)]
fn number(source: &[u8], start: usize) -> (TokenKind, usize) {
    let digits = digits_end(source, start + 1);
    let end = name_end(source, digits);
    if source.get(end) == Some(&b':') {
        return (TokenKind::Label, end + 1);
    }
    if !source[digits - 1].is_ascii_digit() {
        return (TokenKind::Word, end);
    }
    match &source[digits..end] {
        [] => (TokenKind::Int, end),
        [b'x', hex @ ..] if &source[start..digits] == b"0" => {
            let hex = if let [b'K' | b'L' | b'M' | b'H' | b'R', rest @ ..] = hex { rest } else { hex };
            (
                if !hex.is_empty() && hex.iter().all(u8::is_ascii_hexdigit) {
                    TokenKind::Float
                } else {
                    TokenKind::Word
                },
                end,
            )
        }
        [b'.', ..] => {
            let fraction = digits_end(source, digits + 1);
            match source[fraction..] {
                [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] | [b'e' | b'E', b'0'..=b'9', ..] => {
                    (TokenKind::Float, digits_end(source, fraction + 2))
                }
                _ => (TokenKind::Float, fraction),
            }
        }
        _ => (TokenKind::Int, digits),
    }
}

/// Returns the first token at or after `from`.
#[inline(always)]
pub(super) fn next_token(source: &[u8], from: u32) -> Token {
    let mut start = from as usize;
    let (kind, end) = loop {
        start = skip(source, start, |byte| byte == b' ');
        let Some(&first) = source.get(start) else { break (TokenKind::End, start) };
        break match first {
            b'\n' | b'\t' | b'\r' | 0 => {
                start += 1;
                continue;
            }
            b';' => {
                start = memchr::memchr2(b'\n', b'\r', &source[start..]).map_or(source.len(), |length| start + length);
                continue;
            }
            b'/' if source.get(start + 1) == Some(&b'*') => match memchr::memmem::find(&source[start + 2..], b"*/") {
                Some(length) => {
                    start += length + 4;
                    continue;
                }
                None => (TokenKind::Unterminated, source.len()),
            },
            b'a'..=b'z' | b'A'..=b'Z' | b'_' | b'.' => {
                let end = name_end(source, start + 1);
                if source.get(end) == Some(&b':') { (TokenKind::Label, end + 1) } else { (TokenKind::Word, end) }
            }
            b'%' => sigiled(source, start, TokenKind::Local),
            b'@' => sigiled(source, start, TokenKind::Global),
            b'0'..=b'9' | b'-' | b'+' => number(source, start),
            b'!' => match source.get(start + 1) {
                Some(b'0'..=b'9') => (TokenKind::MetadataNumber, digits_end(source, start + 2)),
                _ => match skip(source, start + 1, |byte| IN_NAME[byte as usize] || byte == b'\\') {
                    end if end > start + 1 => (TokenKind::MetadataName, end),
                    end => (TokenKind::Punct(b'!'), end),
                },
            },
            b'#' if source.get(start + 1).is_some_and(u8::is_ascii_digit) => {
                sigiled(source, start, TokenKind::AttributeGroup)
            }
            b'#' => sigiled(source, start, TokenKind::Record),
            b'^' => sigiled(source, start, TokenKind::Summary),
            b'$' => match name_end(source, start) {
                end if source.get(end) == Some(&b':') => (TokenKind::Label, end + 1),
                _ => sigiled(source, start, TokenKind::Comdat),
            },
            b'"' => match quoted(source, start, TokenKind::String) {
                (TokenKind::String, end) if source.get(end) == Some(&b':') => (TokenKind::Label, end + 1),
                string => string,
            },
            other => (TokenKind::Punct(other), start + 1),
        };
    };
    Token { kind, text: Text::new(start as u32, end as u32) }
}

/// Returns all tokens of a piece of text, with offsets from its start.
pub(super) fn tokens(text: &[u8]) -> impl Iterator<Item = Token> {
    std::iter::successors(Some(next_token(text, 0)), |token| Some(next_token(text, token.text.end)))
        .take_while(|token| token.kind != TokenKind::End)
}
