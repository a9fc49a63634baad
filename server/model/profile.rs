//! A profile says in which functions a compiler executed its instructions. Two profiles give a difference.

use std::collections::HashMap;
use std::ops::Range;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// A profile from cachegrind has no calls.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Profile {
    pub nodes: Vec<ProfileNode>,
}

/// A function in one program or library.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct ProfileNode {
    /// Code without a symbol is named by its address, or `???`.
    pub name: String,
    /// The name of the program or library, without its folder and its version.
    pub object: String,
    /// A function has a second node for the calls that happen while it is already running. So the first node's calls
    /// count each instruction once.
    pub is_recursive: bool,
    /// The instructions of the function itself.
    pub own: u64,
    /// The part of `own` that comes from the repository's files, for each line.
    pub lines: Vec<(SourceLine, u64)>,
    pub calls: Vec<Call>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Call {
    /// An index into the profile's nodes.
    pub callee: usize,
    pub count: u64,
    /// The instructions of the callee and of all that it called in turn.
    pub instructions: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub(crate) struct SourceLine {
    /// The path within the repository.
    pub file: String,
    pub line: u32,
}

impl SourceLine {
    pub(crate) fn is_among(&self, changed: &ChangedLines) -> bool {
        changed.get(&self.file).is_some_and(|ranges| ranges.iter().any(|range| range.contains(&self.line)))
    }
}

/// What the name of all the code without symbols in one program or library starts with.
pub(crate) const UNNAMED: &str = "(code without symbols";

impl ProfileNode {
    /// Addresses change with every build, so all of an object's code without symbols counts as one function.
    pub(crate) fn function(&self) -> String {
        match (self.name.starts_with("0x") || self.name == "???", self.object.as_str()) {
            (false, _) => self.name.clone(),
            (true, "") => format!("{UNNAMED})"),
            (true, object) => format!("{UNNAMED} in {object})"),
        }
    }
}

impl Profile {
    pub(crate) fn instructions(&self) -> u64 {
        self.nodes.iter().map(|node| node.own).sum()
    }

    pub(crate) fn has_calls(&self) -> bool {
        self.nodes.iter().any(|node| !node.calls.is_empty())
    }

    /// Keeps the `count` costliest functions, each with only its costliest line, and adds up the others. Calls are
    /// dropped.
    pub(crate) fn abridged(mut self, count: usize) -> Profile {
        self.nodes.sort_by_key(|node| std::cmp::Reverse(node.own));
        let others: u64 = self.nodes.drain(count.min(self.nodes.len())..).map(|node| node.own).sum();
        for node in &mut self.nodes {
            node.calls.clear();
            node.lines = Vec::from_iter(node.lines.drain(..).max_by_key(|(_, instructions)| *instructions));
        }
        if others > 0 {
            self.nodes.push(ProfileNode { name: "(smaller functions)".into(), own: others, ..ProfileNode::default() });
        }
        self
    }
}

/// The lines that a diff removes from the old side, or adds on the new side, by file.
pub(crate) type ChangedLines = HashMap<String, Vec<Range<u32>>>;

#[derive(Clone, Debug, Default, Serialize, Deserialize, ToSchema)]
pub(crate) struct ProfileDifference {
    /// All the instructions of the old compiler.
    pub from: u64,
    pub to: u64,
    /// The largest difference in a function's own instructions comes first.
    pub functions: Vec<FunctionChange>,
    /// The functions whose source differs between the two commits. The largest difference with callees comes first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub touched: Vec<FunctionChange>,
    /// What would make the profile more useful.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub advice: Option<String>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, ToSchema)]
pub(crate) struct FunctionChange {
    pub name: String,
    /// The function's own instructions in the old compiler.
    pub from: u64,
    pub to: u64,
    /// The same two figures with all that the function calls.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub with_callees: Option<[u64; 2]>,
    /// The callers through which most of the difference came, outermost first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub path: Vec<String>,
    /// Its former name, and the functions that are counted here because one side has them inlined.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub includes: Vec<String>,
    /// Where it is in the new commit. For a touched function, this is its costliest touched line.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source: Option<SourceLine>,
    /// Whether its source differs between the two commits, or that of a function which is inlined into it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub touched: bool,
    /// The function that holds the touched line, if that function was inlined into this one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub touched_inlined: Option<String>,
}

impl FunctionChange {
    /// The name for a reader, who knows the source and not what was inlined.
    pub(crate) fn label(&self) -> String {
        match &self.touched_inlined {
            Some(inlined) => format!("{inlined}, inlined into {}", self.name),
            None => self.name.clone(),
        }
    }

    pub(crate) fn gain(&self) -> i128 {
        i128::from(self.to) - i128::from(self.from)
    }

    pub(crate) fn gain_with_callees(&self) -> Option<i128> {
        self.with_callees.map(|[from, to]| i128::from(to) - i128::from(from))
    }
}
