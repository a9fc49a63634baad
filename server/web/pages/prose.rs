//! Finds the code in a message or a description, so that a page can show it as code.

use pulldown_cmark::{Event, Parser};

pub(super) enum Inline<'a> {
    Text(&'a str),
    Code(String),
    /// A link to the element of the same page that has this id.
    Link(&'a str),
}

/// Splits `text` at its Markdown code spans. All other text stays exactly as written, because a message may repeat a
/// user's input, in which `*` or `<` is no markup.
pub(super) fn split_code(text: &str) -> Vec<Inline<'_>> {
    let mut parts = Vec::new();
    let mut position = 0;
    for (event, range) in Parser::new(text).into_offset_iter() {
        if let Event::Code(code) = event {
            parts.push(Inline::Text(&text[position..range.start]));
            parts.push(Inline::Code(code.into_string()));
            position = range.end;
        }
    }
    parts.push(Inline::Text(&text[position..]));
    parts
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_code_spans_are_markup() {
        let show = |part: Inline| match part {
            Inline::Text(text) | Inline::Link(text) => text.to_owned(),
            Inline::Code(code) => format!("{{{code}}}"),
        };
        for (text, expected) in [
            ("to: `<b>x` names no commit", "to: {<b>x} names no commit"),
            ("*a* &amp; <b> in [`size-*`] or `é`", "*a* &amp; <b> in [{size-*}] or {é}"),
            ("one ` alone", "one ` alone"),
        ] {
            assert_eq!(split_code(text).into_iter().map(show).collect::<String>(), expected);
        }
    }
}
