//! Extracts functions from a module, together with everything that they refer to. Other functions and variables become
//! declarations.

use rustc_hash::FxHashMap;

use super::lexer::{Token, TokenKind, tokens};
use super::module::read_module_noting;
use super::parser::Parser;
use super::{ReaderMemory, read_function};
use crate::diagnostic::Result;
use crate::ir::{Function, Module, Symbol, Text};

/// These linkages need a definition, or let an optimizer drop a definition that nothing uses.
const LINKAGES: [&[u8]; 9] = [
    b"internal",
    b"private",
    b"linkonce",
    b"linkonce_odr",
    b"weak",
    b"weak_odr",
    b"available_externally",
    b"common",
    b"appending",
];
/// The keywords that may follow the parameters of a definition, but not those of a declaration.
const OF_DEFINITIONS: [&[u8]; 7] = [b"section", b"partition", b"comdat", b"gc", b"prefix", b"prologue", b"personality"];
/// The lists through which a compile unit names the debug information of its whole source file.
const UNIT_LISTS: [&[u8]; 5] = [b"enums:", b"retainedTypes:", b"globals:", b"imports:", b"macros:"];

/// A sigil and what follows it.
type SigilName<'t> = (u8, Symbol<'t>);

fn name_of(token: Token, text: &[u8]) -> Option<SigilName<'_>> {
    let is_name = matches!(
        token.kind,
        TokenKind::Global | TokenKind::Local | TokenKind::MetadataNumber | TokenKind::AttributeGroup
    );
    if !is_name {
        return None;
    }
    let (&sigil, spelling) = token.text.of(text).split_first()?;
    Some((sigil, Symbol::from_spelling(spelling)?))
}

/// Returns a module with the functions in `names`, or else the first name that is not a function with a body. Each of
/// the functions is checked with `verify` first.
pub(crate) fn extract<'n>(
    source: &[u8],
    names: &'n [String],
    verify: fn(&Function, &Module) -> Result<()>,
) -> Result<std::result::Result<Vec<u8>, &'n str>> {
    let mut items = Vec::new();
    let module = read_module_noting(source, |item| items.push(item))?;
    let mut extractor = Extractor { module: &module, items: &items, kept: vec![None; items.len()], wanted: Vec::new() };
    for name in names {
        let bare = name.strip_prefix('@').unwrap_or(name);
        let spellings = [Some(Symbol::Name(bare.as_bytes().into())), Symbol::from_spelling(bare.as_bytes())];
        let global = spellings.iter().flatten().find_map(|symbol| module.symbols.get(symbol));
        let Some(definition) = module.definitions.iter().find(|definition| Some(&definition.global) == global) else {
            return Ok(Err(name));
        };
        // The function is verified before it is extracted, so that an error points into the user's file.
        verify(&read_function(&module, definition, &mut ReaderMemory::default())?, &module)?;
        extractor.wanted.push((items.partition_point(|item| item.start < definition.header.start), true));
    }
    match with_explicit_numbers(&module) {
        Some(numbered) => extract(&numbered, names, verify),
        None => Ok(Ok(extractor.finish())),
    }
}

/// Returns the source with a number in place of each `@""`, whose meaning would change when other globals are dropped.
/// Returns `None` if there is no such name.
fn with_explicit_numbers(module: &Module) -> Option<Vec<u8>> {
    let mut numbered = Vec::new();
    let mut copied = 0;
    for (name, number) in module.globals.values().filter_map(|global| Some((global.name, global.implicit_number?))) {
        numbered.extend(Text::new(copied, name.start).of(module.source));
        numbered.extend(format!("@{number}").bytes());
        copied = name.end;
    }
    if copied == 0 { None } else { Some([&numbered, &module.source[copied as usize..]].concat()) }
}

struct Extractor<'m, 's> {
    module: &'m Module<'s>,
    items: &'m [Text],
    /// The text to write for each item that is kept, and whether the item is a function with its body.
    kept: Vec<Option<(Vec<u8>, bool)>>,
    /// The items that are still to be kept, and whether each needs its body.
    wanted: Vec<(usize, bool)>,
}

impl<'s> Extractor<'_, 's> {
    fn text(&self, item: usize) -> &'s [u8] {
        self.items[item].of(self.module.source)
    }

    fn finish(mut self) -> Vec<u8> {
        let mut definers = FxHashMap::<SigilName, Vec<usize>>::default();
        let mut units = None;
        for item in 0..self.items.len() {
            let text = self.text(item);
            match tokens(text).next().map_or(&[][..], |first| first.text.of(text)) {
                b"source_filename" | b"target" | b"!llvm.module.flags" => self.wanted.push((item, false)),
                b"!llvm.dbg.cu" => units = Some(item),
                _ => defined_by(text).into_iter().for_each(|name| definers.entry(name).or_default().push(item)),
            }
        }
        while let Some((item, has_body)) = self.wanted.pop() {
            if self.kept[item].as_ref().is_none_or(|&(_, had_body)| has_body && !had_body) {
                let text = self.reduce(item, has_body);
                let mut previous: [&[u8]; 2] = [b""; 2];
                for token in tokens(&text) {
                    // A `blockaddress` needs the body of its function.
                    let needs_body = previous[0] == b"blockaddress";
                    let named = name_of(token, &text).and_then(|name| definers.get(&name));
                    self.wanted.extend(named.into_iter().flatten().map(|&item| (item, needs_body)));
                    previous = [previous[1], token.text.of(&text)];
                }
                self.kept[item] = Some((text, has_body));
            }
        }
        if let Some(item) = units {
            let text = self.text(item);
            let is_kept = |name| definers.get(&name).is_some_and(|items| self.kept[items[0]].is_some());
            let listed = tokens(text).filter(|&token| name_of(token, text).is_some_and(is_kept));
            let listed: Vec<&[u8]> = listed.map(|token| token.text.of(text)).collect();
            let list = [b"!llvm.dbg.cu = !{", &listed.join(&b", "[..])[..], b"}"].concat();
            self.kept[item] = if listed.is_empty() { None } else { Some((list, false)) };
        }
        join(self.kept.into_iter().flatten())
    }

    fn reduce(&self, item: usize, has_body: bool) -> Vec<u8> {
        let text = self.text(item);
        let all = ItemTokens { text, tokens: tokens(text).collect() };
        match (all.tokens[0].kind, all.word(0)) {
            (_, b"define") if has_body => all.definition(),
            (_, b"define") => all.declaration(),
            (TokenKind::Global, _) => self.variable(&all, self.items[item].start),
            (TokenKind::MetadataNumber, _) if all.find(0, |word| word == b"!DICompileUnit").is_some() => {
                all.without(|at| {
                    let is_list = |label: usize| {
                        UNIT_LISTS.contains(&all.word(label))
                            && all.word(label - 1) == b","
                            && all.tokens[label + 1].kind == TokenKind::MetadataNumber
                    };
                    (at.saturating_sub(1)..=at + 1).any(is_list)
                })
            }
            _ => text.into(),
        }
    }

    /// Turns a variable, an alias or an ifunc into a declaration. `start` is the offset of its text in the source.
    fn variable(&self, all: &ItemTokens, start: u32) -> Vec<u8> {
        let is_keyword = |word: &[u8]| matches!(word, b"global" | b"constant" | b"alias" | b"ifunc");
        let keyword = all.find(0, is_keyword).unwrap_or(all.tokens.len() - 1);
        let qualifiers = all.part(2..keyword).without_linkage();
        let is_external = all.word(2).starts_with(b"extern") && all.word(2) != b"externally_initialized";
        let mut out = [all.word(0), if is_external { b" = " } else { b" = external " }, &qualifiers].concat();
        if !qualifiers.is_empty() {
            out.push(b' ');
        }
        if matches!(all.word(keyword), b"alias" | b"ifunc") {
            return all.alias(keyword, out, self.module.address_spaces.program);
        }
        let Module { source, types, .. } = self.module;
        let mut parser = Parser::new(source, start + all.tokens[keyword].text.end, types, Some(self.module));
        // The module's reader has read this type before.
        _ = parser.data_type();
        out.extend(parser.since(start + all.tokens[keyword].text.start).of(source));
        if let Some(align) = all.find(keyword, |word| word == b"align") {
            out.extend([b", align ", all.word(align + 1)].concat());
        }
        out
    }
}

fn defined_by(text: &[u8]) -> Option<SigilName<'_>> {
    let first = tokens(text).next()?;
    let token = match first.text.of(text) {
        b"define" | b"declare" => tokens(text).find(|token| token.kind == TokenKind::Global)?,
        b"attributes" => tokens(text).nth(1)?,
        _ => first,
    };
    name_of(token, text)
}

/// Joins the items, with an empty line around each body and between items of different kinds.
fn join(items: impl Iterator<Item = (Vec<u8>, bool)>) -> Vec<u8> {
    let mut out = Vec::new();
    let mut previous = None;
    for (text, has_body) in items {
        // The first letter tells the kind. `source_filename` belongs with `target`.
        let sort = (if text[0] == b's' { b't' } else { text[0] }, has_body);
        if previous.replace(sort).is_some_and(|previous| previous != sort || has_body) {
            out.push(b'\n');
        }
        out.extend(text);
        out.push(b'\n');
    }
    out
}

/// The tokens of an item, or of a part of one.
struct ItemTokens<'t> {
    text: &'t [u8],
    tokens: Vec<Token>,
}

impl<'t> ItemTokens<'t> {
    /// Returns an empty word if `at` is past the end.
    fn word(&self, at: usize) -> &'t [u8] {
        self.tokens.get(at).map_or(&[], |token| token.text.of(self.text))
    }

    fn part(&self, range: std::ops::Range<usize>) -> ItemTokens<'t> {
        ItemTokens { text: self.text, tokens: self.tokens.get(range).unwrap_or_default().into() }
    }

    /// Finds the first wanted word, from `from` on, that is outside all brackets.
    fn find(&self, from: usize, is_wanted: impl Fn(&[u8]) -> bool) -> Option<usize> {
        let mut depth = 0;
        (from..self.tokens.len()).find(|&at| {
            let is_found = depth == 0 && is_wanted(self.word(at));
            match self.tokens[at].kind {
                TokenKind::Punct(b'(' | b'{' | b'[' | b'<') => depth += 1,
                TokenKind::Punct(b')' | b'}' | b']' | b'>') => depth -= 1,
                _ => {}
            }
            is_found
        })
    }

    /// Returns the text without the dropped words, and without the space before each of them.
    fn without(&self, is_dropped: impl Fn(usize) -> bool) -> Vec<u8> {
        let mut out = Vec::new();
        for at in (0..self.tokens.len()).filter(|&at| !is_dropped(at)) {
            let start = if out.is_empty() { self.tokens[at].text.start } else { self.tokens[at - 1].text.end };
            out.extend(Text::new(start, self.tokens[at].text.end).of(self.text));
        }
        out
    }

    fn without_linkage(&self) -> Vec<u8> {
        self.without(|at| at < 2 && LINKAGES.contains(&self.word(at)))
    }

    fn after_name(&self) -> usize {
        self.tokens.iter().position(|token| token.kind == TokenKind::Global).map_or(0, |name| name + 1)
    }

    fn definition(&self) -> Vec<u8> {
        let comdat = self.find(self.after_name(), |word| word == b"comdat");
        let comdat = comdat.map_or(0..0, |at| at..at + if self.word(at + 1) == b"(" { 4 } else { 1 });
        self.without(|at| comdat.contains(&at) || (at == 1 && LINKAGES.contains(&self.word(at))))
    }

    /// Declares the function or the variable that an alias or an ifunc stands for. For a variable, `start` is the text
    /// before `global`.
    fn alias(&self, keyword: usize, start: Vec<u8>, program_space: u32) -> Vec<u8> {
        let text = |range| self.part(range).without(|_| false);
        let comma = self.find(keyword, |word| word == b",").unwrap_or(keyword);
        let space = match (self.word(comma + 2), program_space) {
            (b"addrspace", _) => text(comma + 2..comma + 6),
            (_, 0) => Vec::new(),
            _ => b"addrspace(0)".into(),
        };
        let opening = |from: usize| self.find(from, |word| word == b"(").filter(|&at| at < comma);
        let after = |&at: &usize| self.find(at, |word| word != b"(");
        let openings = std::iter::successors(opening(keyword), |at| opening(after(at)?));
        let words = match openings.last().filter(|&at| !matches!(self.word(at - 1), b"addrspace" | b"target")) {
            Some(at) => [b"declare".into(), text(keyword + 1..at), [self.word(0), &text(at..comma)].concat(), space],
            None => [start.trim_ascii_end().into(), space, b"global".into(), text(keyword + 1..comma)],
        };
        Vec::from_iter(words.into_iter().filter(|words| !words.is_empty())).join(&b' ')
    }

    fn declaration(&self) -> Vec<u8> {
        let ends = |word: &[u8]| OF_DEFINITIONS.contains(&word) || word == b"{" || word.starts_with(b"!");
        let end = self.find(self.after_name(), ends).unwrap_or(self.tokens.len());
        [&b"declare "[..], &self.part(1..end).without_linkage()].concat()
    }
}
