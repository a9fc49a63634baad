//! Alias analysis from `!tbaa`, `!alias.scope` and `!noalias`. Metadata in an unknown format proves nothing.

use std::hash::BuildHasher;
use std::rc::Rc;

use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::ir::{Function, Inst, Module, unquote};
use crate::text::{attachment, tuple_items};

/// The longest supported chain of types between an access and the root of its type system.
const MAX_PATH: usize = 64;

/// The name of a struct that has only a `typedef`.
const ANONYMOUS: &[u8] = b"\"\"";

/// A type that an access goes through.
struct Level {
    /// The node's number, as in `!7`.
    node: Box<[u8]>,
    /// A hash of the type's name or, for an anonymous struct, of its fields. Types with different hashes are different.
    hash: u64,
    /// Where the access is within this type.
    offset: u64,
}

/// A `!tbaa` tag: the types from the outermost struct through the accessed scalar up to the root.
struct TypePath {
    levels: Vec<Level>,
    /// The index of the accessed scalar.
    scalar: usize,
}

/// The node of a struct or of a scalar type. A scalar's parent is written as a field at offset 0.
struct TypeNode {
    name_hash: u64,
    is_anonymous: bool,
    /// The node and the offset of each field.
    fields: Vec<(Box<[u8]>, u64)>,
}

fn number(item: &[u8]) -> Option<u64> {
    std::str::from_utf8(item).ok()?.parse().ok()
}

impl TypeNode {
    fn read(module: &Module, node: &[u8]) -> Option<Self> {
        let items = tuple_items(module, node)?;
        let (name, fields) = items.split_first().filter(|(name, _)| name.starts_with(b"\""))?;
        let field = |field: &[&[u8]]| Some((field[0].into(), field.get(1).map_or(Some(0), |start| number(start))?));
        let fields = fields.chunks(2).map(field).collect::<Option<_>>()?;
        Some(Self { name_hash: FxBuildHasher.hash_one(unquote(name)), is_anonymous: *name == ANONYMOUS, fields })
    }
}

/// Reads each type node and each tag only once, because a struct can have thousands of fields.
#[derive(Default)]
struct TypeCache {
    nodes: FxHashMap<Box<[u8]>, Option<Rc<TypeNode>>>,
    anonymous_hashes: FxHashMap<Box<[u8]>, u64>,
    paths: FxHashMap<Box<[u8]>, Option<Rc<TypePath>>>,
}

impl TypeCache {
    fn node(&mut self, module: &Module, node: &[u8]) -> Option<Rc<TypeNode>> {
        self.nodes.entry(node.into()).or_insert_with(|| TypeNode::read(module, node).map(Rc::new)).clone()
    }

    fn hash(&mut self, module: &Module, node: &[u8], ty: &TypeNode) -> Option<u64> {
        if !ty.is_anonymous {
            return Some(ty.name_hash);
        }
        if !self.anonymous_hashes.contains_key(node) {
            let fields = ty.fields.iter().map(|(field, offset)| Some((self.node(module, field)?.name_hash, *offset)));
            let hash = FxBuildHasher.hash_one(fields.collect::<Option<Vec<_>>>()?);
            self.anonymous_hashes.insert(node.into(), hash);
        }
        Some(self.anonymous_hashes[node])
    }

    fn path(&mut self, module: &Module, tag: &[u8]) -> Option<Rc<TypePath>> {
        if !self.paths.contains_key(tag) {
            let path = self.read_path(module, tag).map(Rc::new);
            self.paths.insert(tag.into(), path);
        }
        self.paths[tag].clone()
    }

    fn read_path(&mut self, module: &Module, tag: &[u8]) -> Option<TypePath> {
        let &[outermost, scalar, offset, ..] = &tuple_items(module, tag)?[..] else { return None };
        let mut node: Box<[u8]> = outermost.into();
        let mut offset = number(offset)?;
        let mut levels = Vec::new();
        while levels.len() < MAX_PATH {
            let ty = self.node(module, &node)?;
            levels.push(Level { hash: self.hash(module, &node, &ty)?, node, offset });
            if ty.fields.is_empty() {
                return Some(TypePath { scalar: levels.iter().position(|level| *level.node == *scalar)?, levels });
            }
            let (field, start) = ty.fields.iter().take_while(|field| field.1 <= offset).last()?;
            node = field.clone();
            offset -= start;
        }
        None
    }
}

impl TypePath {
    /// Whether this access may be to the object that `other` accesses, or to a part of it.
    fn may_be_within(&self, other: &Self) -> bool {
        let outer = &other.levels[0];
        // Two nodes with the same hash may be one type that is written twice.
        let mut alike = self.levels.iter().enumerate().filter(|(_, level)| level.hash == outer.hash);
        alike.any(|(index, level)| {
            level.node != outer.node || level.offset == outer.offset || index >= self.scalar || other.scalar == 0
        })
    }

    fn may_overlap(&self, other: &Self) -> bool {
        let root = |path: &Self| path.levels.last().map(|root| root.hash);
        self.may_be_within(other) || other.may_be_within(self) || root(self) != root(other)
    }
}

/// The node of a scope, and the node of its domain.
type Scope = (Box<[u8]>, Box<[u8]>);

#[derive(Default)]
struct AccessMetadata {
    path: Option<Rc<TypePath>>,
    scopes: Vec<Scope>,
    avoided_scopes: Vec<Scope>,
}

impl AccessMetadata {
    fn read(module: &Module, types: &mut TypeCache, attachments: &[u8]) -> Self {
        let scopes = |kind: &[u8]| {
            let scope = |node: &[u8]| Some((node.into(), (*tuple_items(module, node)?.get(1)?).into()));
            tuple_items(module, attachment(attachments, kind)?)?.into_iter().map(scope).collect::<Option<_>>()
        };
        Self {
            path: attachment(attachments, b"!tbaa").and_then(|tag| types.path(module, tag)),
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

/// A cache of parsed metadata.
#[derive(Default)]
pub(super) struct AliasMetadata {
    /// The key is the text of an instruction's attachments.
    accesses: FxHashMap<Box<[u8]>, Rc<AccessMetadata>>,
    types: TypeCache,
}

impl AliasMetadata {
    pub fn proves_no_alias(&mut self, function: &Function, module: &Module, a: Inst, b: Inst) -> bool {
        let [a, b] = [a, b].map(|access| {
            let text = function.text(function[access].attachments);
            let known = self.accesses.get(text).cloned();
            known.unwrap_or_else(|| {
                self.accesses
                    .entry(text.into())
                    .or_insert(AccessMetadata::read(module, &mut self.types, text).into())
                    .clone()
            })
        });
        a.path.as_ref().zip(b.path.as_ref()).is_some_and(|(a, b)| !a.may_overlap(b)) || a.avoids(&b) || b.avoids(&a)
    }
}
