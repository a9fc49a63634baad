//! Finds the calls that only one side has inlined. On the other side, the callee's instructions are then counted as its
//! caller's too.

use std::collections::{BTreeMap, HashSet};

use super::functions::{Functions, only_in, similarity};

/// Inlining may save this many instructions of each call.
const CALL_OVERHEAD: f64 = 12.0;
/// Apart from that, this share of a callee's instructions must turn up in the caller.
const LEAST_FOUND: f64 = 0.6;
/// In a profile without calls, any function may be the caller, so the numbers must agree more closely.
const LEAST_FOUND_WITHOUT_CALLS: f64 = 0.8;
const MAX_INLINING_DEPTH: usize = 8;

/// Each function's own instructions on the two sides, once inlining is allowed for.
pub(super) struct OwnCosts<'a> {
    pub own: BTreeMap<&'a str, [u64; 2]>,
    /// The callees that each function has taken in, costliest first.
    pub included: BTreeMap<&'a str, Vec<&'a str>>,
}

/// Instructions that `side` executes in `callee`, and that the other side may execute in `caller`.
struct Transfer<'a> {
    side: usize,
    callee: &'a str,
    caller: &'a str,
    instructions: u64,
    call_count: u64,
}

impl<'a> OwnCosts<'a> {
    pub(super) fn new(sides: [&Functions<'a>; 2], has_calls: bool) -> OwnCosts<'a> {
        let mut costs = OwnCosts { own: BTreeMap::new(), included: BTreeMap::new() };
        for (side, functions) in sides.iter().enumerate() {
            for (name, function) in *functions {
                costs.own.entry(name).or_default()[side] = function.own;
            }
        }
        if has_calls {
            costs.follow_calls(sides);
        } else {
            costs.match_amounts(sides);
        }
        costs
    }

    /// How many more instructions the function has on `side` than on the other side.
    fn surplus(&self, name: &str, side: usize) -> f64 {
        self.own[name][side] as f64 - self.own[name][1 - side] as f64
    }

    fn apply(&mut self, Transfer { side, callee, caller, instructions, .. }: Transfer<'a>) {
        self.own.entry(callee).or_default()[side] -= instructions;
        self.own.entry(caller).or_default()[side] += instructions;
        let included = self.included.entry(caller).or_default();
        if !included.contains(&callee) {
            included.push(callee);
        }
    }

    fn follow_calls(&mut self, sides: [&Functions<'a>; 2]) {
        let mut transfers = Vec::from_iter([0, 1].into_iter().flat_map(|side| calls_only_on(side, sides)));
        transfers.sort_by_key(|transfer| std::cmp::Reverse(transfer.instructions));
        for transfer in transfers {
            let least = LEAST_FOUND * transfer.instructions as f64;
            let found = self.surplus(transfer.caller, 1 - transfer.side) + CALL_OVERHEAD * transfer.call_count as f64;
            if found >= least && self.surplus(transfer.callee, transfer.side) >= least {
                self.apply(transfer);
            }
        }
    }

    fn match_amounts(&mut self, sides: [&Functions<'a>; 2]) {
        let on_both = Vec::from_iter(sides[0].keys().copied().filter(|name| sides[1].contains_key(name)));
        for side in [0, 1] {
            let mut gains = Vec::from_iter(on_both.iter().map(|&name| (name, self.surplus(name, 1 - side) as u64)));
            for callee in only_in(sides[side], sides[1 - side]) {
                let instructions = self.own[callee][side];
                let is_alike = |(_, gain): &(&str, u64)| similarity(*gain, instructions) >= LEAST_FOUND_WITHOUT_CALLS;
                if let Some(index) = gains.iter().position(is_alike) {
                    self.apply(Transfer {
                        side,
                        callee,
                        caller: gains.swap_remove(index).0,
                        instructions,
                        call_count: 0,
                    });
                }
            }
        }
    }

    /// The functions that one side has inlined into all their callers.
    pub(super) fn fully_inlined(&self, sides: [&Functions; 2]) -> HashSet<&'a str> {
        let callees = self.included.values().flatten().copied();
        callees.filter(|name| sides.iter().any(|side| !side.contains_key(name)) && self.own[name] == [0, 0]).collect()
    }
}

/// Lists the calls that `side` makes and the other side does not, each with its share of the callee's instructions.
fn calls_only_on<'a>(side: usize, sides: [&Functions<'a>; 2]) -> Vec<Transfer<'a>> {
    let [own, other] = [sides[side], sides[1 - side]];
    let mut transfers = Vec::new();
    for (&callee, function) in own {
        let mut weight_left: u128 = function.callers.values().map(|calls| u128::from(calls.instructions)).sum();
        let mut own_left = function.own;
        for (&caller, calls) in &function.callers {
            let instructions = (u128::from(own_left) * u128::from(calls.instructions) / weight_left.max(1)) as u64;
            weight_left -= u128::from(calls.instructions);
            own_left -= instructions;
            let Some(caller) = nearest_on_both_sides(caller, own, other) else { continue };
            let is_called_there = other.get(callee).is_some_and(|there| there.callers.contains_key(caller));
            if instructions > 0 && caller != callee && !is_called_there {
                transfers.push(Transfer { side, callee, caller, instructions, call_count: calls.count });
            }
        }
    }
    transfers
}

/// A caller may have been inlined in turn. This follows the costliest calls up to a function that both sides have.
fn nearest_on_both_sides<'a>(mut name: &'a str, own: &Functions<'a>, other: &Functions) -> Option<&'a str> {
    for _ in 0..MAX_INLINING_DEPTH {
        if other.contains_key(name) {
            return Some(name);
        }
        name = own[name].callers.iter().max_by_key(|(_, calls)| calls.instructions)?.0;
    }
    None
}
