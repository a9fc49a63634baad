//! Finds where a function's body ends without reading it.

use memchr::{memchr, memchr2, memchr3, memmem, memrchr2};

use super::lexer::{TokenKind, tokens};

/// Returns the length of `text` up to and including the `}` that closes a brace that was opened just before `text`.
pub(super) fn body_length(text: &[u8]) -> Option<usize> {
    // The quick scan does not know `/* */` comments, which compilers never write.
    quick_scan(text).filter(|&length| memmem::find(&text[..length], b"/*").is_none()).or_else(|| token_scan(text))
}

fn quick_scan(text: &[u8]) -> Option<usize> {
    // `at` is never inside a string or a comment.
    let mut at = 0;
    let mut depth = 1_usize;
    while depth > 0 {
        let hit = at + memchr3(b'{', b'}', b'"', &text[at..])?;
        let line = memrchr2(b'\n', b'\r', &text[at..hit]).map_or(at, |newline| at + newline);
        at = hit + 1;
        if memchr(b';', &text[line..hit]).is_some() {
            at += memchr2(b'\n', b'\r', &text[at..])?;
            continue;
        }
        match text[hit] {
            b'{' => depth += 1,
            b'}' => depth -= 1,
            _ => at += memchr(b'"', &text[at..])? + 1,
        }
    }
    Some(at)
}

fn token_scan(text: &[u8]) -> Option<usize> {
    let mut depth = 1_usize;
    let closing = tokens(text).find(|token| {
        depth += usize::from(token.kind == TokenKind::Punct(b'{'));
        depth -= usize::from(token.kind == TokenKind::Punct(b'}'));
        depth == 0
    });
    closing.map(|token| token.text.end as usize)
}
