//! Answers questions about the parts of a module that are kept as text.

use memchr::memmem;

use super::lexer::{TokenKind, next_token, tokens};
use super::parser::{Parser, decimal};
use crate::ir::{Constant, Global, Module, Opcode, Symbol, Text, Type};

/// Returns the function and label of the `blockaddress(@f, %b)` whose keyword ends at `after`.
pub(super) fn block_address_at(text: &[u8], mut after: u32) -> Option<(Text, Text)> {
    let [_, function, _, label] = [TokenKind::Punct(b'('), TokenKind::Global, TokenKind::Punct(b','), TokenKind::Local]
        .map(|kind| {
            let token = next_token(text, after);
            after = token.text.end;
            if token.kind == kind { Some(token.text) } else { None }
        });
    function.zip(label)
}

/// Returns every `blockaddress`. The result may include text in strings and comments that looks like one.
pub(super) fn block_addresses(text: &[u8]) -> impl Iterator<Item = (Text, Text)> {
    const KEYWORD: &[u8] = b"blockaddress";
    let ends = memmem::find_iter(text, KEYWORD).map(|start| start + KEYWORD.len());
    ends.filter(|&end| matches!(text.get(end), Some(b'(' | 0 | b' ' | b'\t' | b'\n' | b'\r' | b';' | b'/')))
        .filter_map(|end| block_address_at(text, end as u32))
}

/// Whether `span` is a token, and is not inside a string or a comment that begins on the same line.
pub(super) fn is_token(source: &[u8], span: Text) -> bool {
    let line = memchr::memrchr(b'\n', &source[..span.start as usize]).unwrap_or(0);
    let before = &source[line..span.end as usize];
    tokens(before).last().is_some_and(|token| token.text.start as usize + line == span.start as usize)
}

/// Returns an instruction's attachments as pairs such as `!dbg` and `!7`.
pub(crate) fn split_attachments(text: &[u8]) -> Vec<(&[u8], &[u8])> {
    let mut pairs = Vec::<(Text, Text)>::new();
    let mut depth = 0;
    let mut begins = false;
    for token in tokens(text) {
        match token.kind {
            TokenKind::Punct(b'(' | b'{' | b'[') => depth += 1,
            TokenKind::Punct(b')' | b'}' | b']') => depth -= 1,
            _ => {}
        }
        if std::mem::take(&mut begins) {
            pairs.push((token.text, Text::new(token.text.end, token.text.end)));
        } else if depth == 0 && token.kind == TokenKind::Punct(b',') {
            begins = true;
        } else if let Some((_, node)) = pairs.last_mut() {
            node.end = token.text.end;
        }
    }
    pairs.into_iter().map(|(kind, node)| (kind.of(text), node.of(text).trim_ascii_start())).collect()
}

/// Returns the node attached as `kind`, which is spelled with its `!`.
pub(crate) fn attachment<'t>(attachments: &'t [u8], kind: &[u8]) -> Option<&'t [u8]> {
    split_attachments(attachments).into_iter().find(|pair| pair.0 == kind).map(|pair| pair.1)
}

/// Returns the text of the attachments whose kind is wanted.
pub(crate) fn filter_attachments(attachments: &[u8], wanted: impl Fn(&[u8]) -> bool) -> Vec<u8> {
    let kept = split_attachments(attachments).into_iter().filter(|pair| wanted(pair.0));
    kept.flat_map(|(kind, node)| [b", ", kind, b" ", node].concat()).collect()
}

/// Returns the numbers of the nodes that a piece of text names.
pub(crate) fn mentioned_nodes(text: &[u8]) -> impl Iterator<Item = u32> {
    let references = tokens(text).filter(|token| token.kind == TokenKind::MetadataNumber);
    references.filter_map(|token| decimal(&token.text.of(text)[1..])?.try_into().ok())
}

/// Returns the first token of the field `label` in the node that `reference` names.
fn field<'s>(module: &Module<'s>, reference: &[u8], label: &[u8]) -> Option<&'s [u8]> {
    let node = module.metadata.get(mentioned_nodes(reference).next()?)?.of(module.source);
    tokens(node).map(|token| token.text.of(node)).skip_while(|&token| token != label).nth(1)
}

/// Returns the file, line and column that an instruction's `!dbg` gives.
pub(crate) fn source_location(module: &Module, attachments: &[u8]) -> Option<(String, u64, u64)> {
    let location = attachment(attachments, b"!dbg")?;
    let file = field(module, field(module, location, b"scope:")?, b"file:")?;
    let Symbol::Name(name) = Symbol::from_spelling(field(module, file, b"filename:")?)? else { return None };
    let number = |label| field(module, location, label).and_then(decimal).unwrap_or(0);
    Some((String::from_utf8_lossy(&name).into_owned(), number(b"line:"), number(b"column:")))
}

/// Returns the last token of each item of a tuple, such as `!7`, `"int"` or `4`. `node` is the tuple or a reference to
/// it.
///
/// Returns `None` if `node` is not a tuple, or if another node is written inline in it.
pub(crate) fn tuple_items<'t>(module: &'t Module, mut node: &'t [u8]) -> Option<Vec<&'t [u8]>> {
    if next_token(node, 0).kind == TokenKind::MetadataNumber {
        node = module.metadata.get(mentioned_nodes(node).next()?)?.of(module.source);
    }
    let mut items = Vec::new();
    let mut last = None;
    for token in tokens(node).skip_while(|token| token.kind != TokenKind::Punct(b'{')).skip(1) {
        match token.kind {
            TokenKind::Punct(b'{' | b'(') => return None,
            TokenKind::Punct(b',') => items.extend(last.take()),
            TokenKind::Punct(b'}') => return Some(items.into_iter().chain(last).collect()),
            _ => last = Some(token.text.of(node)),
        }
    }
    None
}

/// Returns the parts of a constant `getelementptr (T, ptr @g, …)` whose indices are plain integers.
pub(crate) fn constant_element_pointer(module: &Module, constant: Text) -> Option<(Type, Global, Vec<i64>)> {
    if constant.start >= Text::OWNED {
        return None;
    }
    let mut parser = Parser::new(module.source, constant.start, &module.types, Some(module));
    if !parser.eat_word("getelementptr") {
        return None;
    }
    parser.flags(Opcode::GetElementPtr.allowed_flags());
    parser.expect(b'(').ok()?;
    let indexed = parser.data_type().ok()?;
    let mut operand =
        || if parser.eat(b',') { parser.data_type().and_then(|ty| parser.constant(ty)).ok() } else { None };
    let Constant::Global(global) = operand()? else { return None };
    let indices =
        std::iter::from_fn(operand).map(|index| if let Constant::Int(int) = index { Some(int) } else { None });
    Some((indexed, global, indices.collect::<Option<_>>()?))
}
