//! Makes new names that collide with no existing name.

use super::{Function, Value, unquote};

/// LLVM refuses local names of more than 1,024 bytes; this leaves room for a suffix.
const LONGEST_STEM: usize = 900;
/// The counter of suffixes never reaches a number with more digits than this.
const MAX_SUFFIX_DIGITS: usize = 18;

/// Returns the number after a name's last letter, if the name ends in `.letters123`.
fn suffix_number(name: &[u8]) -> Option<u64> {
    let digits = name.iter().rev().take_while(|byte| byte.is_ascii_digit()).count();
    let (stem, number) = name.split_at(name.len() - digits);
    if digits > MAX_SUFFIX_DIGITS || !stem.last()?.is_ascii_lowercase() || !stem.contains(&b'.') {
        return None;
    }
    std::str::from_utf8(number).ok()?.parse().ok()
}

impl Function<'_> {
    /// Returns a suffix `.tagN` that no name ends with. `tag` must consist of lower-case letters.
    pub fn fresh_suffix(&mut self, tag: &str) -> String {
        let last = self.last_suffix.unwrap_or_else(|| {
            let names = self.values.values().map(|value| unquote(self.text(value.name)));
            names.filter_map(|name| suffix_number(&name)).max().unwrap_or(0)
        });
        format!(".{tag}{}", self.last_suffix.insert(last + 1))
    }

    /// Gives `value` the name of `original` followed by `suffix`. If `original` has no name, `value` gets none.
    pub fn derive_name(&mut self, value: Value, original: Value, suffix: &str) {
        let stem = self.text(self.name(original));
        if (1..=LONGEST_STEM).contains(&stem.len()) {
            let (stem, quote) = stem.split_at(stem.len() - usize::from(stem.ends_with(b"\"")));
            let name = self.add_text(&[stem, suffix.as_bytes(), quote].concat());
            self.set_name(value, name);
        }
    }
}
