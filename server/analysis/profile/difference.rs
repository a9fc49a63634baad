//! Lists the functions by the instructions that they gained or lost.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::flame::{Frame, FrameTree};
use super::functions::{Functions, by_function};
use super::inlining::OwnCosts;
use super::renames::find_renames;
use crate::model::{ChangedLines, FunctionChange, Profile, ProfileDifference, ProfileNode, UNNAMED};

const LISTED_FUNCTIONS: usize = 50;
const LISTED_TOUCHED: usize = 5;
const LISTED_INCLUDES: usize = 3;
/// A path has at most this many of the innermost callers.
const PATH_FUNCTIONS: usize = 12;
/// There is advice if this share of all the differences is in code without symbols.
const UNNAMED_SHARE: f64 = 0.25;

pub(crate) struct ProfilePair<'a> {
    profiles: [&'a Profile; 2],
    /// The function of each node, under its new name.
    names: [Vec<String>; 2],
    former_names: HashMap<String, String>,
}

impl<'a> ProfilePair<'a> {
    pub(crate) fn new(profiles: [&'a Profile; 2]) -> ProfilePair<'a> {
        let names = profiles.map(|profile| profile.nodes.iter().map(ProfileNode::function).collect());
        let mut pair = ProfilePair { profiles, names, former_names: HashMap::new() };
        let renames = find_renames(pair.functions().each_ref());
        for name in &mut pair.names[0] {
            if let Some(new_name) = renames.get(name) {
                name.clone_from(new_name);
            }
        }
        pair.former_names = renames.into_iter().map(|(old, new)| (new, old)).collect();
        pair
    }

    fn functions(&self) -> [Functions<'_>; 2] {
        [0, 1].map(|side| by_function(self.profiles[side], &self.names[side]))
    }

    fn has_calls(&self) -> bool {
        self.profiles.iter().all(|profile| profile.has_calls())
    }

    pub(crate) fn difference(&self, changed_lines: &[ChangedLines; 2]) -> ProfileDifference {
        let functions = self.functions();
        let sides = functions.each_ref();
        let has_calls = self.has_calls();
        let costs = OwnCosts::new(sides, has_calls);
        let inlined = costs.fully_inlined(sides);
        let touched_line = |name: &str, side: usize| {
            let touched =
                sides[side].get(name)?.lines.iter().filter(|(source, _)| source.is_among(&changed_lines[side]));
            touched.max_by_key(|(_, instructions)| instructions).map(|(source, _)| source)
        };
        let mut changes = Vec::new();
        for (&name, &[from, to]) in costs.own.iter().filter(|(name, _)| !inlined.contains(*name)) {
            let callees = costs.included.get(name).into_iter().flatten().map(|&callee| callee.to_owned());
            let first_line = || sides[1].get(name)?.lines.first().map(|(source, _)| source);
            let with_callees = sides.map(|side| side.get(name).map_or(0, |function| function.with_callees));
            changes.push(FunctionChange {
                name: name.into(),
                from,
                to,
                with_callees: if has_calls && !name.starts_with(UNNAMED) { Some(with_callees) } else { None },
                path: Vec::new(),
                includes: self
                    .former_names
                    .get(name)
                    .cloned()
                    .into_iter()
                    .chain(callees)
                    .take(LISTED_INCLUDES)
                    .collect(),
                source: touched_line(name, 1).or_else(first_line).cloned(),
                touched: touched_line(name, 0).or(touched_line(name, 1)).is_some(),
                touched_inlined: None,
            });
        }
        let advice = advice_on_symbols(&changes);
        let mut touched = Vec::from_iter(changes.iter().filter(|change| change.touched).cloned());
        touched.retain(|change| change.gain_with_callees().unwrap_or(0) != 0);
        touched.sort_by_key(|change| Reverse(change.gain_with_callees().map(i128::abs)));
        touched.truncate(LISTED_TOUCHED);
        changes.retain(|change| change.gain() != 0);
        changes.sort_by_key(|change| Reverse((change.gain().abs(), change.gain())));
        changes.truncate(LISTED_FUNCTIONS);
        for change in changes.iter_mut().chain(&mut touched) {
            change.path = call_path(&change.name, sides);
        }
        let [from, to] = self.profiles.map(Profile::instructions);
        ProfileDifference { from, to, functions: changes, touched, advice }
    }

    /// Returns the root of the differential flame graph.
    pub(crate) fn flame_graph(&self) -> Frame {
        let functions = self.functions();
        let costs = OwnCosts::new(functions.each_ref(), self.has_calls());
        let moved = costs.own.values().map(|&[from, to]| from.abs_diff(to) as f64).sum();
        let mut tree = FrameTree::new(costs.fully_inlined(functions.each_ref()), moved);
        for side in [0, 1] {
            tree.add(side, self.profiles[side], &self.names[side]);
        }
        tree.finish()
    }
}

/// Goes from the function to the caller whose calls of it differ most, and so on. The outermost caller comes first.
fn call_path(function: &str, sides: [&Functions; 2]) -> Vec<String> {
    let mut path = vec![function];
    while path.len() <= PATH_FUNCTIONS
        && let Some(&callee) = path.last().filter(|&&name| name != "main")
    {
        let callers = sides.map(|side| side.get(callee).map(|costs| &costs.callers));
        let weight = |caller: &&str| {
            let [from, to] = callers.map(|side| side.and_then(|side| side.get(caller)).map_or(0, |c| c.instructions));
            (sides[1].contains_key(caller), from.abs_diff(to), to)
        };
        let candidates = callers.into_iter().flatten().flat_map(|side| side.keys().copied());
        let Some(caller) = candidates.filter(|caller| !path.contains(caller)).max_by_key(weight) else { break };
        path.push(caller);
        // Code without symbols is called from everywhere, so its callers say nothing.
        if caller.starts_with(UNNAMED) {
            break;
        }
    }
    path.into_iter().skip(1).rev().map(String::from).collect()
}

fn advice_on_symbols(changes: &[FunctionChange]) -> Option<String> {
    let size = |change: &FunctionChange| change.gain().abs() as f64;
    let unnamed: f64 = changes.iter().filter(|change| change.name.starts_with(UNNAMED)).map(size).sum();
    let share = unnamed / changes.iter().map(size).sum::<f64>().max(1.0);
    if share < UNNAMED_SHARE {
        return None;
    }
    Some(format!(
        "{:.0}% of the difference is in code without symbols, so the compiler or one of its libraries is stripped. \
         Build it without `strip` and the linker's `-s`, or install its debug symbols. With `-g`, each function also \
         gets its source line.",
        share * 100.0
    ))
}
