//! The functions of an output of any kind, and those that differ between two outputs.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result, bail};

use super::module::{ChangedFunction, ModuleText, changed_functions};
use super::symbols::{self, Symbols};

/// The first bytes of raw bitcode, and of bitcode in its wrapper.
const BITCODE_MAGICS: [&[u8]; 2] = [b"BC\xc0\xde", b"\xde\xc0\x17\x0b"];

pub(crate) fn is_bitcode(bytes: &[u8]) -> bool {
    BITCODE_MAGICS.iter().any(|magic| bytes.starts_with(magic))
}

pub(crate) enum Output<'a> {
    Text(&'a str),
    Object(Symbols<'a>),
}

pub(crate) struct ChangedFunctions {
    /// Those whose size changed most come first.
    pub changed: Vec<ChangedFunction>,
    /// How many functions the new side has in all. For assembly and object files, data counts too.
    pub count: usize,
    pub noun: &'static str,
    /// What the sizes are in.
    pub unit: &'static str,
}

impl<'a> Output<'a> {
    pub(crate) fn read(bytes: &'a [u8]) -> Result<Output<'a>> {
        match str::from_utf8(bytes) {
            Ok(text) if !text.contains('\0') => Ok(Output::Text(text)),
            _ => symbols::read(bytes).map(Output::Object).context("they are neither text, bitcode nor object files"),
        }
    }

    pub(crate) fn unit(&self) -> &'static str {
        match self {
            Output::Text(_) => "line",
            Output::Object(_) => "byte",
        }
    }

    /// The size of each function. This is much quicker than [`Output::changes_since`].
    pub(crate) fn sizes(&self) -> BTreeMap<&'a str, usize> {
        match self {
            Output::Text(text) => ModuleText::outline(text).line_counts().collect(),
            Output::Object(symbols) => symbols.iter().map(|(&name, symbol)| (name, symbol.bytes)).collect(),
        }
    }

    pub(crate) fn has_diff_of(&self, name: &str) -> bool {
        match self {
            Output::Text(_) => true,
            Output::Object(symbols) => symbols.get(name).is_none_or(|symbol| symbol.is_code),
        }
    }

    pub(crate) fn changes_since(&self, old: &Output) -> Result<ChangedFunctions> {
        let unit = self.unit();
        match (old, self) {
            (Output::Text(old), Output::Text(new)) => {
                let new = ModuleText::read(new);
                let changed = changed_functions([&ModuleText::read(old), &new]);
                let noun = if new.is_assembly { "symbol" } else { "function" };
                Ok(ChangedFunctions { changed, count: new.line_counts().count(), noun, unit })
            }
            (Output::Object(old), Output::Object(new)) => {
                Ok(ChangedFunctions { changed: changed_symbols([old, new]), count: new.len(), noun: "symbol", unit })
            }
            _ => bail!("one is text, and the other is an object file"),
        }
    }
}

fn changed_symbols(sides: [&Symbols; 2]) -> Vec<ChangedFunction> {
    let mut changed = Vec::new();
    for &name in BTreeSet::from_iter(sides.iter().flat_map(|symbols| symbols.keys())) {
        let symbols @ [old, new] = sides.map(|symbols| symbols.get(name));
        if old != new {
            let sizes = symbols.map(|symbol| symbol.map(|symbol| symbol.bytes));
            let has_diff = symbols.iter().flatten().all(|symbol| symbol.is_code);
            changed.push(ChangedFunction { name: name.into(), sizes, has_diff });
        }
    }
    changed.sort_by_key(|function| std::cmp::Reverse(function.growth().abs()));
    changed
}
