//! Alias analysis from `!tbaa`, `!alias.scope` and `!noalias`. Metadata in an unknown format proves nothing.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::ir::{Function, Inst, Module};
use crate::text::{attachment, tuple_items};

/// The longest supported chain of types between an access and the root of its type system.
const MAX_PATH: usize = 64;

/// The name of a struct that has only a `typedef`.
const ANONYMOUS: &[u8] = b"\"\"";

/// A type that an access goes through.
struct Level {
    /// The node's number, as in `!7`.
    node: Box<[u8]>,
    /// Types with different names are different.
    name: Box<[u8]>,
    /// Where the access is within this type.
    offset: u64,
}

/// A `!tbaa` tag: the types from the outermost struct through the accessed scalar up to the root.
struct TypePath {
    levels: Vec<Level>,
    /// The index of the accessed scalar.
    scalar: usize,
}

/// Returns a name for an anonymous struct, which consists of the names and the offsets of its fields.
fn name_from_fields(module: &Module, fields: &[&[u8]]) -> Option<Box<[u8]>> {
    let mut name = Vec::new();
    for field in fields.chunks(2) {
        name.extend_from_slice(tuple_items(module, field[0])?.first()?);
        name.extend_from_slice(field.get(1).copied().unwrap_or(b"0"));
    }
    Some(name.into())
}

impl TypePath {
    fn read(module: &Module, tag: &[u8]) -> Option<Self> {
        let number = |item: &[u8]| std::str::from_utf8(item).ok()?.parse::<u64>().ok();
        let &[mut node, scalar, offset, ..] = &tuple_items(module, tag)?[..] else { return None };
        let mut offset = number(offset)?;
        let mut levels = Vec::new();
        while levels.len() < MAX_PATH {
            let items = tuple_items(module, node)?;
            let (name, fields) = items.split_first().filter(|(name, _)| name.starts_with(b"\""))?;
            let name = if *name == ANONYMOUS { name_from_fields(module, fields)? } else { (*name).into() };
            levels.push(Level { node: node.into(), name, offset });
            if fields.is_empty() {
                return Some(Self { scalar: levels.iter().position(|level| *level.node == *scalar)?, levels });
            }
            // A scalar's parent is written as a field at offset 0.
            let starts = fields.chunks(2).map(|field| (field[0], field.get(1).map_or(Some(0), |start| number(start))));
            let (field, start) = starts.take_while(|field| field.1 <= Some(offset)).last()?;
            node = field;
            offset -= start?;
        }
        None
    }

    /// Whether this access may be to the object that `other` accesses, or to a part of it.
    fn may_be_within(&self, other: &Self) -> bool {
        let outer = &other.levels[0];
        // Two nodes with the same name may be one type that is written twice.
        let mut alike = self.levels.iter().enumerate().filter(|(_, level)| level.name == outer.name);
        alike.any(|(index, level)| {
            level.node != outer.node || level.offset == outer.offset || index >= self.scalar || other.scalar == 0
        })
    }

    fn may_overlap(&self, other: &Self) -> bool {
        let root = |path: &Self| path.levels.last().map(|root| root.name.clone());
        self.may_be_within(other) || other.may_be_within(self) || root(self) != root(other)
    }
}

/// The node of a scope, and the node of its domain.
type Scope = (Box<[u8]>, Box<[u8]>);

#[derive(Default)]
struct AccessMetadata {
    path: Option<TypePath>,
    scopes: Vec<Scope>,
    avoided_scopes: Vec<Scope>,
}

impl AccessMetadata {
    fn read(module: &Module, attachments: &[u8]) -> Self {
        let scopes = |kind: &[u8]| {
            let scope = |node: &[u8]| Some((node.into(), (*tuple_items(module, node)?.get(1)?).into()));
            tuple_items(module, attachment(attachments, kind)?)?.into_iter().map(scope).collect::<Option<_>>()
        };
        Self {
            path: attachment(attachments, b"!tbaa").and_then(|tag| TypePath::read(module, tag)),
            scopes: scopes(b"!alias.scope").unwrap_or_default(),
            avoided_scopes: scopes(b"!noalias").unwrap_or_default(),
        }
    }

    /// Whether there is a domain in which the `!noalias` of this access lists all scopes of `other`.
    fn avoids(&self, other: &Self) -> bool {
        let in_domain = |domain| other.scopes.iter().filter(move |scope| scope.1 == domain);
        other
            .scopes
            .iter()
            .any(|(_, domain)| in_domain(domain.clone()).all(|scope| self.avoided_scopes.contains(scope)))
    }
}

/// A cache of parsed metadata, keyed by the text of an instruction's attachments.
#[derive(Default)]
pub(super) struct AliasMetadata(FxHashMap<Box<[u8]>, Rc<AccessMetadata>>);

impl AliasMetadata {
    pub fn proves_no_alias(&mut self, function: &Function, module: &Module, a: Inst, b: Inst) -> bool {
        let [a, b] = [a, b].map(|access| {
            let text = function.text(function[access].attachments);
            let known = self.0.get(text).cloned();
            known.unwrap_or_else(|| {
                self.0.entry(text.into()).or_insert(AccessMetadata::read(module, text).into()).clone()
            })
        });
        a.path.as_ref().zip(b.path.as_ref()).is_some_and(|(a, b)| !a.may_overlap(b)) || a.avoids(&b) || b.avoids(&a)
    }
}
