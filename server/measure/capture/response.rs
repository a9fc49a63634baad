//! Response files: `@FILE` among a compiler's arguments stands for the words in that file.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::Path;

use anyhow::{Context, Result, ensure};

const MAX_NESTING: usize = 32;

/// As in clang, a word that names no file stays unchanged. An example is `-install_name @rpath/x.dylib`.
pub(crate) fn expand(args: &[OsString]) -> Result<Vec<OsString>> {
    let mut expanded = Vec::new();
    let mut pending: Vec<_> = args.iter().rev().map(|word| (word.clone(), 0)).collect();
    while let Some((word, depth)) = pending.pop() {
        let named = word.as_bytes().strip_prefix(b"@").map(|name| Path::new(OsStr::from_bytes(name)));
        let Some(file) = named.filter(|file| file.is_file()) else {
            expanded.push(word);
            continue;
        };
        ensure!(depth < MAX_NESTING, "response files nest more than {MAX_NESTING} deep at {}", file.display());
        let text = std::fs::read(file).with_context(|| format!("cannot read {}", file.display()))?;
        pending.extend(split(&text).into_iter().rev().map(|word| (word, depth + 1)));
    }
    Ok(expanded)
}

/// Splits by GCC's rules, which differ from a shell's: there are no comments, and a backslash escapes within any
/// quotes.
fn split(text: &[u8]) -> Vec<OsString> {
    let mut words = Vec::new();
    let mut word = Vec::new();
    let mut open_quote = None;
    let mut bytes = text.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(text).iter().copied();
    while let Some(byte) = bytes.next() {
        match (byte, open_quote) {
            (b'\\', _) => word.extend(bytes.next()),
            (b'"' | b'\'', None) => open_quote = Some(byte),
            (_, Some(quote)) if byte == quote => open_quote = None,
            (_, None) if byte.is_ascii_whitespace() => words.push(std::mem::take(&mut word)),
            _ => word.push(byte),
        }
    }
    words.into_iter().chain([word]).filter(|word| !word.is_empty()).map(OsString::from_vec).collect()
}
