//! Which allocation a pointer is derived from, and so whether two pointers can meet at all.

use rustc_hash::{FxHashMap, FxHashSet};

use super::addresses::Root;
use super::intrinsics::intrinsic_name;
use super::{Addresses, Base};
use crate::ir::{Attributes, Function, Global, Module, Opcode, Role, Value, ValueKind};

/// How many phis and selects are looked through for one pointer.
const MAX_MERGES: usize = 24;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Origin {
    /// An `alloca`, or a `noalias` parameter or result. Only pointers derived from it reach its memory.
    Local(Value),
    Variable(Global),
    /// A parameter, which existed before any local.
    Caller,
    /// Loaded or returned, so it reaches only the locals whose address has got out.
    Fetched,
    Unknown,
}

#[derive(Default)]
pub(super) struct Origins {
    known: FxHashMap<Base, Origin>,
    captured: FxHashMap<Value, bool>,
    parameters: FxHashMap<Value, Attributes>,
}

impl Origins {
    pub fn of(&mut self, function: &Function, module: &Module, addresses: &mut Addresses, base: Base) -> Origin {
        if let Some(&origin) = self.known.get(&base) {
            return origin;
        }
        let (mut roots, mut next, mut found) = (vec![addresses.root(base)], 0, None);
        while let Some(&root) = roots.get(next) {
            next += 1;
            let merge = if let Root::Value(value) = root { function.as_inst(value) } else { None };
            let Some(merge) = merge.filter(|&inst| matches!(function[inst].opcode, Opcode::Phi | Opcode::Select))
            else {
                let origin = self.of_root(function, module, root);
                found = Some(found.map_or(origin, |other| join(origin, other)));
                continue;
            };
            if roots.len() > MAX_MERGES || function.operand_count(merge) > 2 * MAX_MERGES || !function.is_placed(merge)
            {
                found = Some(Origin::Unknown);
                break;
            }
            for pointer in function.operands(merge).filter(|&operand| function.ty(operand).is_pointer()) {
                let base = addresses.of(function, pointer).base;
                if !roots.contains(&addresses.root(base)) {
                    roots.push(addresses.root(base));
                }
            }
        }
        *self.known.entry(base).or_insert(found.unwrap_or(Origin::Unknown))
    }

    fn of_root(&mut self, function: &Function, module: &Module, root: Root) -> Origin {
        let value = match root {
            Root::Global(global) if module.globals[global].attributes.contains(Attributes::VARIABLE) => {
                return Origin::Variable(global);
            }
            Root::Global(_) => return Origin::Unknown,
            Root::Value(value) => value,
        };
        match function.kind(value) {
            ValueKind::Parameter => {
                if self.parameters.is_empty() {
                    let attributes = module.definition(function.global).parameters.iter().map(|each| each.attributes);
                    self.parameters = function.parameters.iter().copied().zip(attributes).collect();
                }
                if self.parameters[&value].contains(Attributes::NOALIAS) {
                    Origin::Local(value)
                } else {
                    Origin::Caller
                }
            }
            ValueKind::Result(inst) => match function[inst].opcode {
                Opcode::Alloca => Origin::Local(value),
                Opcode::Call | Opcode::Invoke if function[inst].attributes.contains(Attributes::NOALIAS) => {
                    Origin::Local(value)
                }
                Opcode::Load | Opcode::Call | Opcode::Invoke => Origin::Fetched,
                _ => Origin::Unknown,
            },
            _ => Origin::Unknown,
        }
    }

    pub fn may_meet(&mut self, function: &Function, module: &Module, a: Origin, b: Origin) -> bool {
        use Origin::*;
        match (a, b) {
            (Local(_) | Variable(_), Local(_) | Variable(_)) => a == b,
            (Local(_), Caller) | (Caller, Local(_)) => false,
            (Local(local), Fetched) | (Fetched, Local(local)) => {
                *self.captured.entry(local).or_insert_with(|| is_captured(function, module, local))
            }
            _ => true,
        }
    }
}

fn join(a: Origin, b: Origin) -> Origin {
    match (a, b) {
        _ if a == b => a,
        (Origin::Caller, Origin::Fetched) | (Origin::Fetched, Origin::Caller) => Origin::Fetched,
        _ => Origin::Unknown,
    }
}

/// Whether the address is put to any other use, anywhere in the function, than comparisons and accesses.
fn is_captured(function: &Function, module: &Module, local: Value) -> bool {
    let (mut work, mut seen) = (vec![local], FxHashSet::default());
    while let Some(pointer) = work.pop() {
        for operand in function.uses(pointer, Role::Real) {
            let user = function.user(operand);
            match function[user].opcode {
                Opcode::Load | Opcode::ICmp => {}
                Opcode::Store if function.operand(user, 0) != pointer => {}
                Opcode::GetElementPtr | Opcode::BitCast | Opcode::Phi | Opcode::Select => {
                    work.extend(seen.insert(user).then(|| function.result(user)));
                }
                _ => {
                    const BORROWERS: [&[u8]; 4] = [b"lifetime.", b"memcpy.", b"memmove.", b"memset.p0"];
                    let name = intrinsic_name(function, module, user).unwrap_or_default();
                    if !BORROWERS.iter().any(|family| name.starts_with(family)) {
                        return true;
                    }
                }
            }
        }
    }
    false
}
