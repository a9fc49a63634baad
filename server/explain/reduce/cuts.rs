//! Finds the pieces that can be cut out of a text, without knowing its language. The statements and blocks are those of
//! a language with braces and semicolons.

use std::ops::Range;

/// Ranges of bytes that are removed together.
pub(super) type Cut = Vec<Range<usize>>;

/// Returns `text` without the `cuts`, which may be nested.
pub(super) fn apply<'a>(text: &[u8], cuts: impl Iterator<Item = &'a Cut>) -> Vec<u8> {
    let mut ranges = Vec::from_iter(cuts.flatten());
    ranges.sort_by_key(|range| range.start);
    let mut kept = Vec::new();
    let mut position = 0;
    for range in ranges {
        kept.extend(&text[position..range.start.max(position)]);
        position = position.max(range.end);
    }
    kept.extend(&text[position..]);
    kept
}

fn cut(range: Range<usize>) -> Cut {
    Vec::from([range])
}

pub(super) fn lines(text: &[u8]) -> Vec<Cut> {
    let mut end = 0;
    let ranges = text.split_inclusive(|&byte| byte == b'\n').map(|line| {
        end += line.len();
        cut(end - line.len()..end)
    });
    ranges.collect()
}

/// The cuts at one depth of nesting.
#[derive(Default)]
pub(super) struct Level {
    /// Each cut empties a block.
    pub contents: Vec<Cut>,
    pub statements: Vec<Cut>,
    /// Each cut removes a block's braces and what comes before them, such as a condition, and keeps the contents.
    pub wrappers: Vec<Cut>,
}

/// A statement that has not ended yet.
#[derive(Clone, Copy, Default)]
struct OpenStatement {
    start: usize,
    parentheses: usize,
    /// Where its latest block was opened.
    brace: usize,
}

/// Returns the cuts for each depth, outermost first. Deeper blocks than these come up as outer blocks are removed.
pub(super) fn levels(text: &[u8]) -> Vec<Level> {
    const MAX_LEVELS: usize = 16;
    let mut levels: Vec<Level> = Vec::new();
    let mut enclosing = Vec::new();
    let mut open = OpenStatement::default();
    let mut position = 0;
    while position < text.len() {
        let is_directive = text[position] == b'#' && text[open.start.min(position)..position].trim_ascii().is_empty();
        let end = if is_directive { end_of_directive(text, position) } else { end_of_token(text, position) };
        let mut ends_statement = is_directive;
        let mut block = None;
        match text[position] {
            b'(' | b'[' => open.parentheses += 1,
            b')' | b']' => open.parentheses = open.parentheses.saturating_sub(1),
            b';' => ends_statement = open.parentheses == 0,
            b'{' => {
                enclosing.push(OpenStatement { brace: position, ..open });
                open = OpenStatement { start: after_blank_rest(text, end), ..OpenStatement::default() };
            }
            b'}' => {
                if let Some(outer) = enclosing.pop() {
                    open = outer;
                    block = Some(outer.brace + 1..position);
                    ends_statement = open.parentheses == 0 && ends_with_block(text, outer.brace, end);
                }
            }
            _ => {}
        }
        let depth = enclosing.len();
        let statement = open.start..if is_directive || !ends_statement { end } else { after_blank_rest(text, end) };
        if depth < MAX_LEVELS && (ends_statement || block.is_some()) {
            levels.resize_with(levels.len().max(depth + 1), Level::default);
            if let Some(block) = block.filter(|block| !text[block.clone()].trim_ascii().is_empty()) {
                levels[depth].wrappers.push(vec![statement.start..block.start, block.end..statement.end]);
                levels[depth].contents.push(cut(block));
            }
            if ends_statement {
                levels[depth].statements.push(cut(statement.clone()));
            }
        }
        if ends_statement {
            open.start = statement.end;
        }
        position = end;
    }
    levels
}

/// Whether a statement ends with the block between `brace` and `end`. A structure's declaration goes on after it.
fn ends_with_block(text: &[u8], brace: usize, end: usize) -> bool {
    let rest = text[end..].trim_ascii_start();
    let goes_on = rest.starts_with(b"else") || rest.starts_with(b";") || rest.starts_with(b",");
    !goes_on && (after_blank_rest(text, end) > end || rest.is_empty() || text[..brace].trim_ascii_end().ends_with(b")"))
}

/// Returns the start of the next line if this line is blank from `position` on, and otherwise `position`.
fn after_blank_rest(text: &[u8], position: usize) -> usize {
    let blanks = text[position..].iter().take_while(|byte| b" \t\r".contains(byte)).count();
    if text.get(position + blanks) == Some(&b'\n') { position + blanks + 1 } else { position }
}

fn end_of_directive(text: &[u8], start: usize) -> usize {
    let is_end = |&index: &usize| text[index] == b'\n' && text[index - 1] != b'\\';
    (start + 1..text.len()).find(is_end).map_or(text.len(), |index| index + 1)
}

/// Comments and quoted text are one token each. Any other byte is a token by itself.
fn end_of_token(text: &[u8], start: usize) -> usize {
    let rest = &text[start..];
    let length = match rest {
        [b'/', b'/', ..] => rest.iter().position(|&byte| byte == b'\n').unwrap_or(rest.len()),
        [b'/', b'*', comment @ ..] => {
            comment.windows(2).position(|pair| pair == b"*/").map_or(rest.len(), |end| end + 4)
        }
        [b'\'', b'\\', _, b'\'', ..] => 4,
        [b'\'', _, b'\'', ..] => 3,
        [b'"', ..] => {
            let mut length = 1;
            while let Some(&byte) = rest.get(length).filter(|byte| !b"\"\n".contains(byte)) {
                length += if byte == b'\\' { 2 } else { 1 };
            }
            (length + 1).min(rest.len())
        }
        _ => 1,
    };
    start + length
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str = "#define A { \\\n  1\ntypedef struct { int x; } T;\nint f() {\n  for (;;) { g(\"};\", '}'); }\n  h(); // {\n}\n";

    fn without_each(cuts: &[Cut]) -> Vec<String> {
        cuts.iter().map(|cut| String::from_utf8(apply(TEXT.as_bytes(), [cut].into_iter())).unwrap()).collect()
    }

    #[test]
    fn blocks_and_statements_are_found_past_strings_comments_and_directives() {
        let levels = levels(TEXT.as_bytes());
        let texts = |cuts: &[Cut]| Vec::from_iter(cuts.iter().map(|cut| TEXT[cut[0].clone()].trim().to_owned()));
        assert_eq!(texts(&levels[0].statements)[..2], ["#define A { \\\n  1", "typedef struct { int x; } T;"]);
        assert_eq!(texts(&levels[1].statements), ["int x;", "for (;;) { g(\"};\", '}'); }", "h();"]);
        assert!(without_each(&levels[0].contents)[1].ends_with("T;\nint f() {}\n"));
        assert!(without_each(&levels[1].wrappers)[0].ends_with("int f() {\n g(\"};\", '}');   h(); // {\n}\n"));
    }

    #[test]
    fn any_text_can_be_cut() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let text = Vec::from_iter((0..random.usize(..24)).map(|_| *random.choice(b"{}();#\"'\\/*\n a").unwrap()));
            assert!(apply(&text, lines(&text).iter()).is_empty());
            for level in levels(&text) {
                for cut in level.contents.iter().chain(&level.statements).chain(&level.wrappers) {
                    assert!(apply(&text, [cut].into_iter()).len() < text.len());
                }
            }
        }
    }
}
