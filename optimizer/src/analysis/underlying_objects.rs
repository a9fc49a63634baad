//! Finds the underlying object that a pointer is derived from, which tells whether two pointers can alias at all.

use rustc_hash::{FxHashMap, FxHashSet};

use super::addresses::Root;
use super::intrinsics::intrinsic_name;
use super::{Addresses, Base};
use crate::ir::{Attributes, Function, Global, Module, Opcode, Role, Value, ValueKind};

/// How many phis and selects are looked through for one pointer.
const MAX_MERGES: usize = 24;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum UnderlyingObject {
    /// An `alloca`, or a `noalias` parameter or result. Only pointers derived from it reach its memory.
    Local(Value),
    Variable(Global),
    /// A parameter, which existed before any local object.
    Argument,
    /// A pointer that was loaded or returned by a call. It can point to a local object only if that object is captured.
    EscapeSource,
    Unknown,
}

#[derive(Default)]
pub(super) struct UnderlyingObjects {
    known: FxHashMap<Base, UnderlyingObject>,
    captured: FxHashMap<Value, bool>,
    parameters: FxHashMap<Value, Attributes>,
}

impl UnderlyingObjects {
    pub fn of(
        &mut self,
        function: &Function,
        module: &Module,
        addresses: &mut Addresses,
        base: Base,
    ) -> UnderlyingObject {
        if let Some(&object) = self.known.get(&base) {
            return object;
        }
        let mut roots = vec![addresses.root(base)];
        let mut next = 0;
        let mut found = None;
        while let Some(&root) = roots.get(next) {
            next += 1;
            let merge = if let Root::Value(value) = root { function.as_inst(value) } else { None };
            let Some(merge) = merge.filter(|&inst| matches!(function[inst].opcode, Opcode::Phi | Opcode::Select))
            else {
                let object = self.of_root(function, module, root);
                found = Some(found.map_or(object, |other| join(object, other)));
                continue;
            };
            if roots.len() > MAX_MERGES || function.operand_count(merge) > 2 * MAX_MERGES || !function.is_placed(merge)
            {
                found = Some(UnderlyingObject::Unknown);
                break;
            }
            for pointer in function.operands(merge).filter(|&operand| function.ty(operand).is_pointer()) {
                let base = addresses.of(function, pointer).base;
                if !roots.contains(&addresses.root(base)) {
                    roots.push(addresses.root(base));
                }
            }
        }
        *self.known.entry(base).or_insert(found.unwrap_or(UnderlyingObject::Unknown))
    }

    fn of_root(&mut self, function: &Function, module: &Module, root: Root) -> UnderlyingObject {
        let value = match root {
            Root::Global(global) if module.globals[global].attributes.contains(Attributes::VARIABLE) => {
                return UnderlyingObject::Variable(global);
            }
            Root::Global(_) => return UnderlyingObject::Unknown,
            Root::Value(value) => value,
        };
        match function.kind(value) {
            ValueKind::Parameter => {
                if self.parameters.is_empty() {
                    let attributes = module.definition(function.global).parameters.iter().map(|each| each.attributes);
                    self.parameters = function.parameters.iter().copied().zip(attributes).collect();
                }
                if self.parameters[&value].contains(Attributes::NOALIAS) {
                    UnderlyingObject::Local(value)
                } else {
                    UnderlyingObject::Argument
                }
            }
            ValueKind::Result(inst) => match function[inst].opcode {
                Opcode::Alloca => UnderlyingObject::Local(value),
                Opcode::Call | Opcode::Invoke if function[inst].attributes.contains(Attributes::NOALIAS) => {
                    UnderlyingObject::Local(value)
                }
                Opcode::Load | Opcode::Call | Opcode::Invoke => UnderlyingObject::EscapeSource,
                _ => UnderlyingObject::Unknown,
            },
            _ => UnderlyingObject::Unknown,
        }
    }

    pub fn may_alias(
        &mut self,
        function: &Function,
        module: &Module,
        a: UnderlyingObject,
        b: UnderlyingObject,
    ) -> bool {
        use UnderlyingObject::*;
        match (a, b) {
            (Local(_) | Variable(_), Local(_) | Variable(_)) => a == b,
            (Local(_), Argument) | (Argument, Local(_)) => false,
            (Local(local), EscapeSource) | (EscapeSource, Local(local)) => {
                *self.captured.entry(local).or_insert_with(|| is_captured(function, module, local))
            }
            _ => true,
        }
    }
}

fn join(a: UnderlyingObject, b: UnderlyingObject) -> UnderlyingObject {
    match (a, b) {
        _ if a == b => a,
        (UnderlyingObject::Argument, UnderlyingObject::EscapeSource)
        | (UnderlyingObject::EscapeSource, UnderlyingObject::Argument) => UnderlyingObject::EscapeSource,
        _ => UnderlyingObject::Unknown,
    }
}

/// Whether the function uses the address for anything other than comparisons and accesses.
fn is_captured(function: &Function, module: &Module, local: Value) -> bool {
    let mut work = vec![local];
    let mut seen = FxHashSet::default();
    while let Some(pointer) = work.pop() {
        for operand in function.uses(pointer, Role::Real) {
            let user = function.user(operand);
            match function[user].opcode {
                Opcode::Load | Opcode::ICmp => {}
                Opcode::Store if function.operand(user, 0) != pointer => {}
                Opcode::GetElementPtr | Opcode::BitCast | Opcode::Phi | Opcode::Select => {
                    if seen.insert(user) {
                        work.push(function.result(user));
                    }
                }
                _ => {
                    const NOT_CAPTURING: [&[u8]; 4] = [b"lifetime.", b"memcpy.", b"memmove.", b"memset.p0"];
                    let name = intrinsic_name(function, module, user).unwrap_or_default();
                    if !NOT_CAPTURING.iter().any(|family| name.starts_with(family)) {
                        return true;
                    }
                }
            }
        }
    }
    false
}
