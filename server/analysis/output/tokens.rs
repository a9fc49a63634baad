//! Cuts a line of IR into tokens without parsing it, so that the IR of any version of LLVM can be read.

/// The tokens of `line`, with its white space, up to its comment.
pub(super) fn split(mut line: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let length = match line.as_bytes() {
            [] | [b';', ..] => return None,
            [b' ' | b'\t', ..] => run(line, |byte| byte == b' ' || byte == b'\t'),
            // A number ends before a subregister, as in `%5.sub0`.
            [b'%', b'0'..=b'9', ..] => 1 + run(&line[1..], |byte| byte.is_ascii_digit()),
            [b'%' | b'@' | b'!' | b'#', ..] => 1 + name(&line[1..]),
            _ => name(line).max(1),
        };
        let token;
        (token, line) = line.split_at(length);
        Some(token)
    })
}

pub(super) fn is_space(token: &str) -> bool {
    token.starts_with([' ', '\t'])
}

fn run(text: &str, belongs: impl Fn(u8) -> bool) -> usize {
    text.bytes().position(|byte| !belongs(byte)).unwrap_or(text.len())
}

/// The length of the word or string that `text` starts with. IR writes a quote within a string as `\22`.
fn name(text: &str) -> usize {
    match text.strip_prefix('"') {
        Some(rest) => rest.find('"').map_or(text.len(), |end| end + 2),
        None => run(text, |byte| byte.is_ascii_alphanumeric() || !byte.is_ascii() || b"-$._".contains(&byte)),
    }
}
