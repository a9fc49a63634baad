//! A profile by function. A function may have several nodes: in different programs, and for its recursive calls.

use std::collections::BTreeMap;

use crate::model::{Profile, SourceLine};

#[derive(Clone, Copy, Default)]
pub(super) struct Calls {
    pub count: u64,
    pub instructions: u64,
}

#[derive(Default)]
pub(super) struct FunctionCosts<'a> {
    pub own: u64,
    pub with_callees: u64,
    pub callers: BTreeMap<&'a str, Calls>,
    pub lines: Vec<&'a (SourceLine, u64)>,
}

impl FunctionCosts<'_> {
    pub(super) fn call_count(&self) -> u128 {
        self.callers.values().map(|calls| u128::from(calls.count)).sum()
    }
}

pub(super) type Functions<'a> = BTreeMap<&'a str, FunctionCosts<'a>>;

/// `names` has the function of each node.
pub(super) fn by_function<'a>(profile: &'a Profile, names: &'a [String]) -> Functions<'a> {
    let mut functions = Functions::new();
    let all_instructions = profile.instructions();
    for (node, name) in profile.nodes.iter().zip(names) {
        let mut with_callees = node.own;
        for call in &node.calls {
            let is_own = names[call.callee] == *name;
            // Another node of this function adds its instructions itself, unless it is the recursive one.
            if !is_own || profile.nodes[call.callee].is_recursive {
                with_callees = with_callees.saturating_add(call.instructions);
            }
            if !is_own {
                let calls = functions.entry(&names[call.callee]).or_default().callers.entry(name).or_default();
                calls.count = calls.count.saturating_add(call.count);
                calls.instructions = calls.instructions.saturating_add(call.instructions);
            }
        }
        let function = functions.entry(name).or_default();
        function.own += node.own;
        function.lines.extend(&node.lines);
        if !node.is_recursive {
            function.with_callees = function.with_callees.saturating_add(with_callees).min(all_instructions);
        }
    }
    functions
}

/// The functions of `side` that `other` lacks, costliest first. There are at most 2,000, since they are compared in
/// pairs.
pub(super) fn only_in<'a>(side: &Functions<'a>, other: &Functions) -> Vec<&'a str> {
    const MOST_FUNCTIONS: usize = 2000;
    let mut names = Vec::from_iter(side.keys().copied().filter(|name| !other.contains_key(name)));
    names.sort_by_key(|name| std::cmp::Reverse(side[name].own));
    names.truncate(MOST_FUNCTIONS);
    names
}

/// The smaller number divided by the larger.
pub(super) fn similarity(a: u64, b: u64) -> f64 {
    a.min(b) as f64 / a.max(b).max(1) as f64
}
