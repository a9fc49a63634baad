//! Simplifies the phis that a change of the graph leaves behind.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use cranelift_entity::EntitySet;

use crate::ir::{Function, Inst, Opcode, Role};

/// Replaces each of `phis` that has only one value by that value, and deletes the phis that nothing uses. Every block
/// must be reachable.
pub(crate) fn fold_trivial_phis(function: &mut Function, phis: Vec<Inst>) {
    // Phis with few entries go first, so that a large phi is not scanned again for each of its operands that folds.
    let entry = |function: &Function, phi| Reverse((function.operand_count(phi), function[phi].offset, phi));
    let mut is_queued = EntitySet::new();
    let mut queue: BinaryHeap<_> =
        phis.into_iter().filter(|&phi| is_queued.insert(phi)).map(|phi| entry(function, phi)).collect();
    while let Some(Reverse((_, _, phi))) = queue.pop() {
        is_queued.remove(phi);
        if !function.is_placed(phi) {
            continue;
        }
        let result = function.result(phi);
        let only = {
            let mut values = function.incoming(phi).map(|(value, _)| value).filter(|&value| value != result);
            match values.next() {
                Some(first) if values.all(|value| value == first) => Some(first),
                _ => None,
            }
        };
        if only.is_none() && function.is_used(result) {
            continue;
        }
        let users = function.uses(result, Role::Real).map(|operand| function.result(function.user(operand)));
        let neighbours =
            users.chain(function.operands(phi)).filter_map(|value| function.defined_by(value, Opcode::Phi));
        queue.extend(neighbours.filter(|&phi| is_queued.insert(phi)).map(|phi| entry(function, phi)));
        if let Some(value) = only {
            function.replace_uses(result, value);
        }
        function.erase(phi);
    }
}
