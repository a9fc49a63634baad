//! The patterns in a config: globs that select names, and placeholders such as `{input}`.

use anyhow::Result;
use globset::{Glob, GlobSet};

/// Returns a function that tells whether a name matches any of `globs`. An empty list matches every name.
pub(crate) fn glob_matcher(globs: &[String]) -> Result<impl Fn(&str) -> bool + use<>> {
    let globs = GlobSet::new(globs.iter().map(|glob| Glob::new(glob)).collect::<Result<Vec<_>, _>>()?)?;
    Ok(move |name: &str| globs.is_empty() || globs.is_match(name))
}

/// Fills the placeholders in one pass, so that a path that happens to contain a placeholder stays unchanged.
pub(super) fn fill_placeholders(mut word: &str, placeholders: &[(&str, &str)]) -> String {
    let mut filled = String::new();
    while let Some((at, name, text)) =
        placeholders.iter().filter_map(|&(name, text)| Some((word.find(name)?, name, text))).min()
    {
        filled += &word[..at];
        filled += text;
        word = &word[at + name.len()..];
    }
    filled + word
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_filled_path_is_not_filled_again() {
        let placeholders = [("{input}", "/s/{output}.ll"), ("{output}", "/o")];
        assert_eq!(fill_placeholders("-x={output},{input},${HOME}", &placeholders), "-x=/o,/s/{output}.ll,${HOME}");
    }
}
