//! Cuts a module's text into functions, and finds the functions that differ between two modules.

use std::collections::{HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use super::assembly;
use super::tokens::{is_space, split};
use crate::model::{digest, limits};

/// The name under which the lines outside all functions are compared: types, globals and declarations.
pub(crate) const OUTSIDE: &str = "(outside functions)";
/// Definitions are compared through this many levels of references. There must be a limit, since metadata has cycles.
const REFERENCE_DEPTH: usize = 4;
/// A diff takes about 60 times the memory of its function. The part of a function beyond this size is only compared as
/// text.
pub(crate) const FUNCTION_BYTES: usize = 2 << 20;

pub(crate) struct ModuleText<'a> {
    functions: Vec<FunctionText<'a>>,
    definitions: HashMap<&'a str, Definition<'a>>,
    /// The names of the types, which start with `%` just as locals do.
    types: HashSet<&'a str>,
    pub(super) is_assembly: bool,
}

pub(super) struct FunctionText<'a> {
    name: &'a str,
    is_machine: bool,
    /// Each line with its number in the file.
    pub lines: Vec<(usize, &'a str)>,
    bytes: usize,
    /// The number and the digest of the lines beyond [`FUNCTION_BYTES`], which are not kept.
    rest: (usize, u64),
}

struct Definition<'a> {
    text: &'a str,
    digest: u64,
}

#[derive(Clone, Copy)]
pub(super) struct IrToken<'a> {
    pub text: &'a str,
    pub role: TokenRole<'a>,
}

#[derive(Clone, Copy)]
pub(super) enum TokenRole<'a> {
    Word,
    Local { name: &'a str },
    Reference { digest: u64, definition: &'a str },
}

/// A token without what may be renumbered.
#[derive(PartialEq, Eq, Hash)]
pub(super) enum TokenShape<'a> {
    Word(&'a str),
    Local,
    Reference(u64),
}

impl<'a> IrToken<'a> {
    pub(super) fn shape(&self) -> TokenShape<'a> {
        match self.role {
            TokenRole::Word if is_space(self.text) => TokenShape::Word(" "),
            TokenRole::Word => TokenShape::Word(self.text),
            TokenRole::Local { .. } => TokenShape::Local,
            TokenRole::Reference { digest, .. } => TokenShape::Reference(digest),
        }
    }

    pub(super) fn local(&self) -> Option<&'a str> {
        if let TokenRole::Local { name } = self.role { Some(name) } else { None }
    }
}

pub(super) fn digest_of<T: Hash>(parts: impl IntoIterator<Item = T>) -> u64 {
    let mut hasher = DefaultHasher::new();
    for part in parts {
        part.hash(&mut hasher);
    }
    hasher.finish()
}

fn is_label(line: &str) -> bool {
    matches!(Vec::from_iter(split(line).filter(|token| !is_space(token)))[..], [_, ":"])
}

impl<'a> FunctionText<'a> {
    fn opened_by(line: &'a str) -> Option<FunctionText<'a>> {
        let name = match line.strip_prefix("name:") {
            Some(name) => name.trim(),
            None => split(line.strip_prefix("define ")?).find_map(|token| token.strip_prefix('@'))?.trim_matches('"'),
        };
        Some(FunctionText::new(name, line.starts_with("name:")))
    }

    fn new(name: &'a str, is_machine: bool) -> FunctionText<'a> {
        FunctionText { name, is_machine, lines: Vec::new(), bytes: 0, rest: (0, 0) }
    }

    fn push(&mut self, number: usize, line: &'a str) {
        self.bytes += line.len() + 1;
        if self.bytes <= FUNCTION_BYTES {
            self.lines.push((number, line));
        } else {
            self.rest = (self.rest.0 + 1, digest_of([(self.rest.1, line)]));
        }
    }

    fn line_count(&self) -> usize {
        self.lines.len() + self.rest.0
    }
}

impl<'a> ModuleText<'a> {
    pub(crate) fn read(text: &'a str) -> ModuleText<'a> {
        let mut module = ModuleText::outline(text);
        module.digest_definitions();
        module
    }

    /// Only finds the functions, which is not enough to compare them.
    pub(crate) fn outline(text: &'a str) -> ModuleText<'a> {
        let is_assembly = assembly::is_assembly(text);
        let mut module =
            ModuleText { functions: Vec::new(), definitions: HashMap::new(), types: HashSet::new(), is_assembly };
        if is_assembly {
            module.add_symbols(text);
        } else {
            module.add_functions(text);
        }
        module
    }

    fn add_symbols(&mut self, text: &'a str) {
        let mut outside = FunctionText::new(OUTSIDE, false);
        for line in assembly::read(text) {
            if let Some(name) = line.symbol.filter(|&name| self.functions.last().is_none_or(|last| last.name != name)) {
                self.functions.push(FunctionText::new(name, false));
            }
            line.symbol.and(self.functions.last_mut()).unwrap_or(&mut outside).push(line.number, line.text);
        }
        self.functions.push(outside);
    }

    fn add_functions(&mut self, text: &'a str) {
        let mut outside = FunctionText::new(OUTSIDE, false);
        let mut open: Option<FunctionText> = None;
        for (line, number) in text.lines().zip(1..).filter(|(line, _)| !split(line).all(is_space)) {
            open = open.or_else(|| FunctionText::opened_by(line));
            match &mut open {
                // The first block has a label only if it has a name.
                Some(function) if function.lines.len() == 1 && is_label(line) => {}
                Some(function) => {
                    function.push(number, line);
                    if line.trim_end() == if function.is_machine { "..." } else { "}" } {
                        self.functions.extend(open.take());
                    }
                }
                None if self.define(line) => {}
                None => outside.push(number, line),
            }
        }
        self.functions.extend(open.into_iter().chain([outside]));
    }

    /// Records what a line outside the functions defines. Returns whether the line matters only where something refers
    /// to it.
    fn define(&mut self, line: &'a str) -> bool {
        let Some((name, text)) = line.strip_prefix("attributes ").unwrap_or(line).split_once(" = ") else {
            return false;
        };
        let is_numbered = name.strip_prefix(['!', '#']).is_some_and(|number| number.parse::<u64>().is_ok());
        if is_numbered || (name.starts_with('@') && text.starts_with("private ")) {
            self.definitions.insert(name, Definition { text, digest: 0 });
        } else if text.starts_with("type ") && name.strip_prefix('%').is_some_and(|name| name.parse::<u64>().is_err()) {
            self.types.insert(name);
        }
        is_numbered
    }

    /// Gives each definition a digest that includes the definitions it refers to. Debug information is not followed: it
    /// leads to the whole compile unit, so any change would make every line differ.
    fn digest_definitions(&mut self) {
        let is_debug = |text: &str| text.trim_start_matches("distinct ").starts_with("!DI");
        for round in 0..REFERENCE_DEPTH {
            let due = self.definitions.iter().filter(|(_, definition)| round == 0 || !is_debug(definition.text));
            let digests = due.map(|(name, definition)| {
                (*name, digest_of(self.tokens(definition.text, false).iter().map(IrToken::shape)))
            });
            for (name, digest) in Vec::from_iter(digests) {
                self.definitions.entry(name).and_modify(|definition| definition.digest = digest);
            }
        }
    }

    pub(super) fn function(&self, name: &str) -> Option<&FunctionText<'a>> {
        self.functions.iter().find(|function| function.name == name)
    }

    pub(crate) fn name_of(&self, key: &str) -> Option<&'a str> {
        self.functions.iter().map(|function| function.name).find(|name| function_key(name) == key)
    }

    pub(super) fn tokens_of(&self, function: &FunctionText<'a>) -> impl Iterator<Item = Vec<IrToken<'a>>> {
        function.lines.iter().map(|(_, line)| self.tokens(line, function.is_machine))
    }

    fn tokens(&self, line: &'a str, is_machine: bool) -> Vec<IrToken<'a>> {
        let mut tokens: Vec<IrToken> =
            split(line).map(|text| IrToken { text, role: self.role(text, is_machine) }).collect();
        tokens.pop_if(|last| is_space(last.text));
        if !is_machine
            && !self.is_assembly
            && let [label, IrToken { text: ":", .. }] = &mut tokens[..]
        {
            label.role = TokenRole::Local { name: label.text };
        }
        tokens
    }

    fn role(&self, text: &'a str, is_machine: bool) -> TokenRole<'a> {
        if self.is_assembly {
            return assembly::label_within(text).map_or(TokenRole::Word, |name| TokenRole::Local { name });
        }
        let name = text.strip_prefix('%');
        if is_machine && let Some(rest) = name.unwrap_or(text).strip_prefix("bb.") {
            let length = "bb.".len() + rest.find('.').unwrap_or(rest.len());
            return TokenRole::Local { name: &name.unwrap_or(text)[..length] };
        }
        match name {
            Some(name) if is_machine && name.parse::<u64>().is_err() => TokenRole::Word,
            Some(name) if !self.types.contains(text) => TokenRole::Local { name },
            _ if !text.starts_with(['!', '#', '@']) => TokenRole::Word,
            _ => (self.definitions.get(text))
                .map_or(TokenRole::Word, |found| TokenRole::Reference { digest: found.digest, definition: found.text }),
        }
    }

    /// A digest that is equal for functions that differ only in their numbering.
    fn fingerprint(&self, function: &FunctionText<'a>) -> u64 {
        let mut numbers = HashMap::new();
        digest_of(self.tokens_of(function).map(|line| {
            digest_of(line.iter().map(|token| {
                let next = numbers.len();
                (token.shape(), token.local().map(|name| *numbers.entry(name).or_insert(next)))
            }))
        }))
    }

    /// The size of the function called `name`, or 0 if there is none.
    pub(crate) fn bytes_of(&self, name: &str) -> usize {
        self.function(name).map_or(0, |function| function.bytes)
    }

    /// The name of each function, with the number of its lines.
    pub(crate) fn line_counts(&self) -> impl Iterator<Item = (&'a str, usize)> {
        let functions = self.functions.iter().filter(|function| function.name != OUTSIDE);
        functions.map(|function| (function.name, function.line_count()))
    }
}

/// Identifies a function in a link. The key is the function's name, or a digest if the name is too long or too odd, as
/// C++ names can be.
pub(crate) fn function_key(name: &str) -> String {
    if limits::check_name(name).is_ok() && name.trim() == name { name.into() } else { digest([name]) }
}

pub(crate) struct ChangedFunction {
    pub name: String,
    /// The function's lines or bytes on each side, or `None` on a side that lacks it.
    pub sizes: [Option<usize>; 2],
    /// The data in an object file has no diff.
    pub has_diff: bool,
}

impl ChangedFunction {
    pub(crate) fn growth(&self) -> i64 {
        let [old, new] = self.sizes.map(|size| size.unwrap_or(0) as i64);
        new.saturating_sub(old)
    }
}

/// Lists the functions that differ. Those whose length changed most come first, and the lines outside functions come
/// last.
pub(super) fn changed_functions(modules: [&ModuleText; 2]) -> Vec<ChangedFunction> {
    let [old, new] = modules;
    let mut before: HashMap<&str, &FunctionText> =
        old.functions.iter().map(|function| (function.name, function)).collect();
    let mut changed = Vec::new();
    for function in &new.functions {
        let earlier = before.remove(function.name);
        if earlier.is_none_or(|earlier| {
            earlier.rest != function.rest || old.fingerprint(earlier) != new.fingerprint(function)
        }) {
            let sizes = [earlier.map(FunctionText::line_count), Some(function.line_count())];
            changed.push(ChangedFunction { name: function.name.into(), sizes, has_diff: true });
        }
    }
    let gone = before.into_values();
    changed.extend(gone.map(|gone| ChangedFunction {
        name: gone.name.into(),
        sizes: [Some(gone.line_count()), None],
        has_diff: true,
    }));
    changed.sort_by_cached_key(|function| {
        (function.name == OUTSIDE, std::cmp::Reverse(function.growth().abs()), function.name.clone())
    });
    changed
}
