//! Names, as LLVM compares and prints them.

use std::borrow::Cow;
use std::fmt;

/// The identity of a name: `%x`, `%"x"` and `%"\78"` are one symbol, while `%0` and `%"0"` are two.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub(crate) enum Symbol<'s> {
    Number(u32),
    Name(Cow<'s, [u8]>),
}

impl<'s> Symbol<'s> {
    /// Reads a name as it is spelled after its sigil. Returns `None` for a number that is too large.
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
    let mut name = Vec::new();
    let mut rest = inner;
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
