//! The tree of a differential flame graph.
//!
//! callgrind records each caller's calls of a function, but not whole stacks. So below a function that has several
//! callers, the instructions are shared out in the proportions that the function has overall.

use std::collections::{BTreeMap, HashSet};

use crate::model::Profile;

const MAX_DEPTH: usize = 48;
/// Calls are followed while they have this share of all the differences, and this share of all the instructions. The
/// second bound keeps the tree small when next to nothing differs.
const LEAST_SHARE_OF_DIFFERENCES: f64 = 0.001;
const LEAST_SHARE_OF_INSTRUCTIONS: f64 = 0.000_05;

pub(crate) struct Frame {
    pub name: String,
    /// The old and the new instructions, with those of the children.
    pub instructions: [f64; 2],
    /// The sum of all gains and losses within the frame, without their signs.
    pub width: f64,
    /// The widest child comes first.
    pub children: Vec<Frame>,
}

#[derive(Default)]
struct Branch<'a> {
    own: [f64; 2],
    children: BTreeMap<&'a str, Branch<'a>>,
}

pub(super) struct FrameTree<'a> {
    root: Branch<'a>,
    /// These functions get no frames, because one side has them inlined.
    inlined: HashSet<&'a str>,
    differences: f64,
}

/// Adds one profile to the tree.
struct Walk<'a, 'w> {
    side: usize,
    profile: &'a Profile,
    names: &'a [String],
    inlined: &'w HashSet<&'a str>,
    least: f64,
    /// The nodes from the root down to the current node.
    stack: Vec<usize>,
}

impl<'a> FrameTree<'a> {
    pub(super) fn new(inlined: HashSet<&'a str>, differences: f64) -> FrameTree<'a> {
        FrameTree { root: Branch::default(), inlined, differences }
    }

    pub(super) fn add(&mut self, side: usize, profile: &'a Profile, names: &'a [String]) {
        let least = f64::max(
            LEAST_SHARE_OF_DIFFERENCES * self.differences,
            LEAST_SHARE_OF_INSTRUCTIONS * profile.instructions() as f64,
        );
        let mut walk = Walk { side, profile, names, inlined: &self.inlined, least, stack: Vec::new() };
        let called = HashSet::<usize>::from_iter(profile.nodes.iter().flat_map(|node| &node.calls).map(|c| c.callee));
        for (index, node) in profile.nodes.iter().enumerate().filter(|(index, _)| !called.contains(index)) {
            let instructions = node.own as f64 + node.calls.iter().map(|call| call.instructions as f64).sum::<f64>();
            walk.enter(index, instructions, &mut self.root);
        }
    }

    pub(super) fn finish(self) -> Frame {
        frame_of("all", self.root)
    }
}

impl<'a> Walk<'a, '_> {
    /// Shares out the `instructions` that a call of the node has taken.
    fn enter(&mut self, index: usize, instructions: f64, parent: &mut Branch<'a>) {
        if instructions <= self.least || self.stack.len() == MAX_DEPTH {
            parent.own[self.side] += instructions;
            return;
        }
        let name = self.names[index].as_str();
        let is_same_function = self.stack.last().is_some_and(|&caller| self.names[caller] == name);
        let branch = if is_same_function || self.inlined.contains(name) {
            parent
        } else {
            parent.children.entry(name).or_default()
        };
        self.stack.push(index);
        let node = &self.profile.nodes[index];
        let calls = Vec::from_iter(node.calls.iter().filter(|call| !self.stack.contains(&call.callee)));
        let weight = node.own as f64 + calls.iter().map(|call| call.instructions as f64).sum::<f64>();
        let scale = instructions / weight.max(1.0);
        branch.own[self.side] += scale * node.own as f64;
        for call in calls {
            self.enter(call.callee, scale * call.instructions as f64, branch);
        }
        self.stack.pop();
    }
}

fn frame_of(name: &str, branch: Branch) -> Frame {
    let mut children = Vec::from_iter(branch.children.into_iter().map(|(name, child)| frame_of(name, child)));
    children.sort_by(|a, b| b.width.total_cmp(&a.width));
    let [from, to] = branch.own;
    Frame {
        name: name.into(),
        instructions: [0, 1].map(|side| branch.own[side] + children.iter().map(|c| c.instructions[side]).sum::<f64>()),
        width: (to - from).abs() + children.iter().map(|child| child.width).sum::<f64>(),
        children,
    }
}
