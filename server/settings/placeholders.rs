//! Checks the placeholders in a command, such as `{input}`.

use anyhow::{Result, bail, ensure};

/// These placeholders stand for any number of arguments, so each must be an argument of its own.
const LISTS: [&str; 2] = ["{flags}", "{outputs}"];

/// Finds each name in braces. A shell's `${NAME}` and curl's `%{name}` are not placeholders.
fn placeholders_in(word: &str) -> impl Iterator<Item = &str> {
    word.match_indices('{').filter(|(start, _)| !word[..*start].ends_with(['$', '%'])).filter_map(|(start, _)| {
        let (name, _) = word[start + 1..].split_once('}')?;
        let is_name = name.starts_with(|c: char| c.is_ascii_alphabetic())
            && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_' || c == '-');
        if is_name { Some(&word[start..start + name.len() + "{}".len()]) } else { None }
    })
}

/// Checks that the `words` of the setting `key` have only `known` placeholders.
pub(super) fn check<'a>(key: &str, words: impl IntoIterator<Item = &'a String>, known: &[&str]) -> Result<()> {
    for word in words {
        for placeholder in placeholders_in(word) {
            if !known.contains(&placeholder) {
                let known = if known.is_empty() { "none".into() } else { known.join(", ") };
                bail!(
                    "{key}: {placeholder} is no placeholder here, where there are {known}; if the braces are meant \
                     for a script, write a space after the first"
                );
            }
            ensure!(
                !LISTS.contains(&placeholder) || word == placeholder,
                "{key}: {placeholder} stands for several arguments, so it must be an argument of its own"
            );
        }
    }
    Ok(())
}

pub(super) fn require(key: &str, words: &[String], placeholder: &str) -> Result<()> {
    ensure!(words.iter().any(|word| word.contains(placeholder)), "{key}: never uses {placeholder}");
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn braces_of_shells_and_scripts_are_no_placeholders() {
        let script = "f() { echo ${HOME} {a,b} {} {1}; }; awk '{ print }' {input} -o{out-put}";
        assert_eq!(Vec::from_iter(placeholders_in(script)), ["{input}", "{out-put}"]);
    }
}
