//! Finds the functions that have only changed their names.

use std::collections::HashMap;

use super::functions::{FunctionCosts, Functions, only_in, similarity};
use crate::model::UNNAMED;

/// How similar the instructions of two functions must be, if they are called equally often by the same caller.
const WITH_SAME_CALLER: f64 = 0.75;
/// The same if their callers are unknown, or may have been renamed too.
const WITHOUT_SAME_CALLER: f64 = 0.98;

/// Shortens `Parser::parse(int) const` to `Parser::parse`.
fn without_parameters(name: &str) -> &str {
    let mut depth = 0;
    for (index, parenthesis) in name.rmatch_indices(['(', ')']) {
        depth += if parenthesis == ")" { 1 } else { -1 };
        if depth == 0 && index > 0 && !name[index..].contains("::{") {
            return &name[..index];
        }
    }
    name
}

/// Returns the new name of each renamed function, by its old name.
pub(super) fn find_renames([old, new]: [&Functions; 2]) -> HashMap<String, String> {
    let is_same = |before: &FunctionCosts, after: &FunctionCosts| {
        let similarity = similarity(before.own, after.own);
        if similarity < WITH_SAME_CALLER || before.call_count() != after.call_count() {
            return false;
        }
        let has_same_caller = before.callers.keys().any(|caller| after.callers.contains_key(caller));
        has_same_caller || (similarity >= WITHOUT_SAME_CALLER && before.callers.keys().all(|c| !new.contains_key(c)))
    };
    let mut added =
        Vec::from_iter(only_in(new, old).into_iter().map(|name| (name, without_parameters(name), &new[name])));
    let mut renames = HashMap::new();
    for name in only_in(old, new).into_iter().filter(|name| !name.starts_with(UNNAMED)) {
        let before = &old[name];
        let stem = without_parameters(name);
        let found = added.iter().position(|&(_, new_stem, _)| new_stem == stem);
        if let Some(index) = found.or_else(|| added.iter().position(|(_, _, after)| is_same(before, after))) {
            renames.insert(name.to_owned(), added.remove(index).0.to_owned());
        }
    }
    renames
}
