//! Names as LLVM compares them, and new names that collide with none.

use std::borrow::Cow;
use std::fmt;

use super::{Function, Value};

/// LLVM refuses local names of more than 1,024 bytes; this leaves room for a suffix.
const LONGEST_STEM: usize = 900;

/// The identity of a name: `%x`, `%"x"` and `%"\78"` are one symbol, while `%0` and `%"0"` are two.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub(crate) enum Symbol<'s> {
    Number(u32),
    Name(Cow<'s, [u8]>),
}

impl<'s> Symbol<'s> {
    /// Reads a name as spelled after its sigil. `None` for a number too large to be one.
    #[inline]
    pub fn from_spelling(spelling: &'s [u8]) -> Option<Self> {
        match spelling {
            [b'0'..=b'9', ..] => {
                let digit =
                    |number: u32, &byte: &u8| number.checked_mul(10)?.checked_add(char::from(byte).to_digit(10)?);
                spelling.iter().try_fold(0, digit).filter(|&number| number < u32::MAX).map(Self::Number)
            }
            _ => Some(Self::Name(unquote(spelling))),
        }
    }
}

/// The canonical spelling, without a sigil.
impl fmt::Display for Symbol<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = match self {
            Self::Number(number) => return write!(f, "{number}"),
            Self::Name(name) => name,
        };
        let bare = name.first().is_some_and(|first| !first.is_ascii_digit())
            && name.iter().all(|byte| byte.is_ascii_alphanumeric() || b"-$._".contains(byte));
        let quote = if bare { "" } else { "\"" };
        f.write_str(quote)?;
        for &byte in name.iter() {
            match byte {
                b' '..=b'~' if byte != b'"' && byte != b'\\' => write!(f, "{}", char::from(byte))?,
                _ => write!(f, "\\{byte:02X}")?,
            }
        }
        f.write_str(quote)
    }
}

/// Strips the quotes, if there are any, and resolves `\\` and `\XX`.
pub(crate) fn unquote(spelling: &[u8]) -> Cow<'_, [u8]> {
    let [b'"', inner @ .., b'"'] = spelling else { return Cow::Borrowed(spelling) };
    if !inner.contains(&b'\\') {
        return Cow::Borrowed(inner);
    }
    let hex = |byte: u8| char::from(byte).to_digit(16).unwrap_or(0) as u8;
    let (mut name, mut rest) = (Vec::new(), inner);
    loop {
        let (byte, tail) = match rest {
            [] => return Cow::Owned(name),
            [b'\\', b'\\', tail @ ..] => (b'\\', tail),
            [b'\\', high, low, tail @ ..] if high.is_ascii_hexdigit() && low.is_ascii_hexdigit() => {
                (hex(*high) << 4 | hex(*low), tail)
            }
            [byte, tail @ ..] => (*byte, tail),
        };
        name.push(byte);
        rest = tail;
    }
}

/// The number after a name's last letter, if the name ends in `.letters123`.
fn suffix_number(name: &[u8]) -> Option<u64> {
    let digits = name.iter().rev().take_while(|byte| byte.is_ascii_digit()).count();
    let (stem, number) = name.split_at(name.len() - digits);
    // Longer numbers are out of the counter's reach.
    if digits > 18 || !stem.last()?.is_ascii_lowercase() || !stem.contains(&b'.') {
        return None;
    }
    std::str::from_utf8(number).ok()?.parse().ok()
}

impl Function<'_> {
    /// A suffix `.tagN` with which no name ends, for a `tag` of lower-case letters.
    pub fn fresh_suffix(&mut self, tag: &str) -> String {
        let last = self.last_suffix.unwrap_or_else(|| {
            let names = self.values.values().map(|value| unquote(self.text(value.name)));
            names.filter_map(|name| suffix_number(&name)).max().unwrap_or(0)
        });
        format!(".{tag}{}", self.last_suffix.insert(last + 1))
    }

    /// Names `value` after `original`, with a fresh suffix. What derives from something unnamed stays unnamed.
    pub fn derive_name(&mut self, value: Value, original: Value, suffix: &str) {
        let stem = self.text(self.name(original));
        if (1..=LONGEST_STEM).contains(&stem.len()) {
            let (stem, quote) = stem.split_at(stem.len() - usize::from(stem.ends_with(b"\"")));
            let name = self.add_text(&[stem, suffix.as_bytes(), quote].concat());
            self.set_name(value, name);
        }
    }
}
